"""Judging several cases at once, so that they share a run of the compiler."""

from collections.abc import Iterable, Iterator, Sequence

from irtrial.cases import Case
from irtrial.runner.implementation import Implementation, Kernel
from irtrial.runner.judging.judgement import Judgement
from irtrial.runner.judging.stages import BATCH, Cursor
from irtrial.runner.result import Result

_MAX_HELD = 64 << 20
"""Bytes of arguments and answers that may wait for the compiler."""


def judge_batch(cases: Iterable[tuple[int, Case]], impl: Implementation) -> Iterator[tuple[int, Result]]:
    """Each case's number with its result, before blame, as soon as it is known."""
    waiting: list[Judgement] = []
    held = 0
    for index, case in cases:
        judgement = Judgement(index, case, impl)
        judgement.prepare()
        if not judgement.variants:
            yield index, judgement.result()
            continue
        waiting.append(judgement)
        held += judgement.held_bytes
        if held > _MAX_HELD:
            yield from _finish(waiting, impl)
            waiting, held = [], 0
    yield from _finish(waiting, impl)


def _finish(judgements: Sequence[Judgement], impl: Implementation) -> Iterator[tuple[int, Result]]:
    # Each case keeps its own kernels: programs of one text may still differ in their shapes and messages.
    kernels: dict[Judgement, dict[tuple[str, str], Kernel | Exception]] = {judgement: {} for judgement in judgements}
    for target in impl.targets:
        distinct = {
            (judgement, each.key): each.translation
            for judgement in judgements
            for each in judgement.variants
            if each.target == target
        }
        if not distinct:
            continue
        cursor = Cursor(judgements[0].cursor.index if len(judgements) == 1 else BATCH, target=target)
        cursor.encoding = impl.options.encodings[0]
        cursor.enter("compile")
        try:
            built = dict(zip(distinct, impl.compile(list(distinct.values()), target), strict=True))
        except Exception as error:
            built = dict.fromkeys(distinct, error)
        for (judgement, key), kernel in built.items():
            kernels[judgement][key] = kernel
    for judgement in judgements:
        judgement.run(kernels[judgement])
        yield judgement.cursor.index, judgement.result()
