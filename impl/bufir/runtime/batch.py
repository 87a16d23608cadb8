"""Compiling many programs at once. Starting the compiler costs as much as ten small kernels."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from bufir.codegen.program import Source, translation_unit
from bufir.errors import IRError
from bufir.runtime.cache import Cache, symbol_of
from bufir.runtime.compiler import Compiler
from bufir.target import DEFAULT_TARGET, Target

_MAX_BATCH_CHARACTERS = 300_000


class Compiled(NamedTuple):
    library: str
    symbol: str
    target: Target
    cached: bool


def compile_programs(
    programs: Sequence[Source], target: Target | str = DEFAULT_TARGET, *, cache: Cache | None = None, jobs: int = 1
) -> list[Compiled | IRError]:
    """Where the code of each program is, or why it did not compile. Each distinct text is compiled at most once."""
    target, cache = Target.of(target), cache or Cache.default()
    usual = Compiler.of(target)
    compilers = {False: usual, True: usual.for_light_kernels()}
    texts = [f"{compilers[each.is_light].identity}{each.source}{each.call}" for each in programs]
    keys = [hashlib.sha256(text.encode()).hexdigest()[:40] for text in texts]
    distinct = dict(zip(keys, programs, strict=True))
    results: dict[str, Compiled | IRError] = {
        key: Compiled(library, symbol_of(key), target, cached=True) for key, library in cache.find(distinct).items()
    }

    def compile_batch(batch: list[str], is_whole: bool = True) -> None:
        compiler = compilers[distinct[batch[0]].is_light]
        try:
            content = compiler.compile(translation_unit({symbol_of(key): distinct[key] for key in batch}))
        except IRError as error:
            if len(batch) == 1 or (is_whole and not _works(compiler)):
                results.update(dict.fromkeys(batch, error))
            else:
                compile_batch(batch[: len(batch) // 2], is_whole=False)
                compile_batch(batch[len(batch) // 2 :], is_whole=False)
            return
        library = cache.store(batch, content)
        results.update({key: Compiled(library, symbol_of(key), target, cached=False) for key in batch})

    sizes: dict[Compiler, dict[str, int]] = {}
    for key in [key for key in distinct if key not in results]:
        sizes.setdefault(compilers[distinct[key].is_light], {})[key] = len(distinct[key].functions)
    batches = [batch for each in sizes.values() for batch in _batches(each, jobs)]
    # Light and heavy kernels compile side by side, so that a worker with the heavy ones does not finish alone.
    if (threads := min(max(jobs, len(sizes)), len(batches))) > 1:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(compile_batch, batches))
    else:
        for batch in batches:
            compile_batch(batch)
    return [results[key] for key in keys]


def _batches(sizes: dict[str, int], jobs: int) -> list[list[str]]:
    limit = min(_MAX_BATCH_CHARACTERS, sum(sizes.values()) / jobs)
    batches: list[list[str]] = []
    filled = limit
    for key, size in sizes.items():
        if filled >= limit:
            batches.append([])
            filled = 0
        batches[-1].append(key)
        filled += size
    return batches


def _works(compiler: Compiler) -> bool:
    """A compiler that refuses everything, for a bad flag say, is not worth bisecting."""
    try:
        compiler.compile("int kernel(void) { return 0; }\n")
    except IRError:
        return False
    return True
