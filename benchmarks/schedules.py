"""Applies random schedule steps in TVM to small kernels, and compares each result with the program before it.

    python benchmarks/schedules.py [--schedules N] [--seed S] [--compile] [-j N]

It prints the first examples of each kind of step that is `different` or `undecided`. With `--compile`, TVM's passes are
compared too. A third of the kernels have an open size. They run in worker processes, since TVM may crash.
"""

import argparse
import random
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import tvm
from tvm import te

from irtrial.cases import CaseError
from irtrial.equiv import Comparison, Options, Verdict, compare
from irtrial.equiv.instrument import CheckPasses
from irtrial.runner.workers.pool import Lost, map_jobs

STEPS_PER_SCHEDULE = 6
REFUSALS = (RuntimeError, ValueError, LookupError, TypeError, AssertionError, tvm.s_tir.schedule.ScheduleError)
OPTIONS = {"inputs": 6, "allow_rounding": True}


def rows(rng: random.Random, *choices: int) -> Any:
    return te.var("n") if rng.random() < 1 / 3 else rng.choice(choices)


def dense(rng: random.Random) -> list[Any]:
    m, n, p = rows(rng, 4, 6, 7), rng.choice([4, 6, 7]), rng.choice([4, 6, 7])
    a, b, bias, k = te.placeholder((m, p)), te.placeholder((p, n)), te.placeholder((m, n)), te.reduce_axis((0, p))
    product = te.compute((m, n), lambda i, j: te.sum(a[i, k] * b[k, j], k), "product")
    finish = rng.choice([lambda x, y: x + y, lambda x, y: te.max(x + y, 0.0), lambda x, y: x * y])
    return [a, b, bias, te.compute((m, n), lambda i, j: finish(product[i, j], bias[i, j]), "finish")]


def softmax(rng: random.Random) -> list[Any]:
    shape = rng.choice([3, 4]), rows(rng, 5, 8)
    a, j, k = te.placeholder(shape), te.reduce_axis((0, shape[1])), te.reduce_axis((0, shape[1]))
    top = te.compute(shape[:1], lambda i: te.max(a[i, j], j), "top")
    power = te.compute(shape, lambda i, j: te.exp(a[i, j] - top[i]), "power")
    total = te.compute(shape[:1], lambda i: te.sum(power[i, k], k), "total")
    return [a, te.compute(shape, lambda i, j: power[i, j] / total[i], "share")]


def convolution(rng: random.Random) -> list[Any]:
    n, stride = rows(rng, 7, 8), rng.choice([1, 2])
    a, w, k = te.placeholder((2, n)), te.placeholder((3,)), te.reduce_axis((0, 3))
    padded = te.compute((2, n + 2), lambda c, x: te.if_then_else(te.all(x >= 1, x <= n), a[c, x - 1], 0.0), "padded")
    shape = 2, (n - 1) // stride + 1
    out = te.compute(shape, lambda c, x: te.sum(padded[c, x * stride + k] * w[k], k), "out")
    return [a, w, te.compute(shape, lambda c, x: out[c, x] * 2.0, "scaled")]


def shuffle(rng: random.Random) -> list[Any]:
    m, n = rows(rng, 4, 6), rng.choice([3, 4])
    a = te.placeholder((m, n))
    first = te.compute((m, n), lambda i, j: a[i, j] + 1.0, "first")
    picks = [lambda i, j: first[m - 1 - i, j], lambda i, j: first[i // 2, j], lambda i, j: first[(i + 1) % m, j]]
    second = te.compute((m, n), rng.choice([*picks, lambda i, j: first[i, j] + first[i, 0]]), "second")
    return [a, te.compute((n * m,), lambda x: second[x % m, x // m], "flat")]


def stencil(rng: random.Random) -> list[Any]:
    m, n = rows(rng, 4, 5), rng.choice([4, 6])
    a, y, x = te.placeholder((m + 4, n + 2)), te.reduce_axis((0, 3)), te.reduce_axis((0, 3))
    blurred = te.compute((m + 2, n + 2), lambda i, j: a[i, j] + a[i + 1, j] + a[i + 2, j], "blurred")
    reduce = rng.choice([te.max, te.sum])
    return [a, te.compute((m, n), lambda i, j: reduce(blurred[i + y, j + x], [y, x]), "pooled")]


def normalisation(rng: random.Random) -> list[Any]:
    m, n = rows(rng, 2, 3), rng.choice([6, 8])
    a, j, k = te.placeholder((m, n), "float16"), te.reduce_axis((0, n)), te.reduce_axis((0, n))
    wide = te.compute((m, n), lambda i, j: a[i, j].astype("float32"), "wide")
    total = te.compute((m,), lambda i: te.sum(wide[i, j], j), "total")
    squares = te.compute((m,), lambda i: te.sum(wide[i, k] * wide[i, k], k), "squares")
    scaled = te.compute((m, n), lambda i, j: (wide[i, j] - total[i]) * te.rsqrt(squares[i] + 1.0), "scaled")
    return [a, te.compute((m, n), lambda i, j: scaled[i, j].astype("float16"), "narrow")]


def steps(s: Any, rng: random.Random) -> dict[str, Callable[[], object]]:
    blocks = s.get_child_blocks(s.get_sblock("root"))
    block, other = rng.choice(blocks), rng.choice(blocks)
    loops, factor = list(s.get_loops(block)), rng.choice([2, 3, 4])
    at, place = rng.randrange(max(len(loops), 1)), lambda: rng.choice(list(s.get_loops(other)))

    rank = len(s.get(block).iter_vars)

    def tiled(*axes: Any) -> list[Any]:
        return [*axes[:-1], axes[-1] // factor, axes[-1] % factor]

    def reverse(*axes: Any) -> list[Any]:
        return list(axes[::-1])

    def inner() -> Any:
        """The buffer that the block writes. A parameter with another layout would be another signature."""
        if not s.get_consumers(block):
            raise ValueError
        return s.get(block).writes[0].source

    return {
        "split": lambda: s.split(loops[at], rng.choice([[None, factor], [factor, None]])),
        "fuse": lambda: s.fuse(loops[at], loops[at + 1]),
        "reorder": lambda: s.reorder(*rng.sample(loops, len(loops))),
        "loop_partition": lambda: s.loop_partition(loops[at], [factor, None]),
        "parallel": lambda: s.parallel(loops[at]),
        "vectorize": lambda: s.vectorize(loops[-1]),
        "compute_at": lambda: s.compute_at(block, place(), rng.random() < 0.5),
        "reverse_compute_at": lambda: s.reverse_compute_at(block, place(), rng.random() < 0.5),
        "compute_inline": lambda: s.compute_inline(block),
        "reverse_compute_inline": lambda: s.reverse_compute_inline(block),
        "cache_read": lambda: s.cache_read(block, 0, "global"),
        "cache_write": lambda: s.cache_write(block, 0, "global"),
        "reindex": lambda: s.reindex(block, (rng.choice(["read", "write"]), 0)),
        "rfactor": lambda: s.rfactor(loops[at], 0),
        "decompose_reduction": lambda: s.decompose_reduction(block, loops[at]),
        "decompose_padding": lambda: s.decompose_padding(block, loops[at]),
        "fuse_reduction_epilogue": lambda: s.fuse_reduction_epilogue(block, other),
        "rolling_buffer": lambda: s.rolling_buffer(block, 0),
        "pad_einsum": lambda: s.pad_einsum(block, [factor] * rank),
        "blockize": lambda: s.blockize(loops[at]),
        "transform_block_layout": lambda: s.transform_block_layout(block, index_map(tiled, rank)),
        "transform_layout": lambda: s.transform_layout(block, ("write", 0), index_map(tiled, len(inner().shape))),
        "storage_align": lambda: s.storage_align(block, 0, len(inner().shape) - 2, factor, 1),
        "unroll": lambda: s.unroll(loops[at]),
        "merge": lambda: s.merge(loops[0], s.get_loops(other)[0]),
        "cache_index": lambda: s.cache_index(block, "global"),
        "reindex_cache_read": lambda: s.reindex_cache_read(block, 0, "global", index_map(reverse, rank)),
        "reindex_cache_write": lambda: s.reindex_cache_write(block, 0, "global", index_map(reverse, rank)),
        "reorder_block_iter_var": lambda: s.reorder_block_iter_var(block, rng.sample(range(rank), rank)),
    }


def index_map(function: Callable[..., list[Any]], rank: int) -> Any:
    return tvm.tirx.IndexMap.from_func(function, ndim=rank)


def tried(seed: int, compiles: bool, index: int) -> list[tuple[str, str, str]]:
    """Each step of one schedule, with its verdict and what to show of it."""
    rng, found = random.Random(f"{seed}/{index}"), list[tuple[str, str, str]]()
    workload = rng.choice([dense, softmax, convolution, shuffle, stencil, normalisation])
    s, taken = tvm.s_tir.Schedule(te.create_prim_func(workload(rng)), error_render_level="none"), list[str]()
    for _ in range(10 * STEPS_PER_SCHEDULE):
        trial = s.copy()
        name, step = rng.choice(list(steps(trial, rng).items()))
        try:
            step()
        except REFUSALS:
            continue
        try:
            (result,) = compare(s.mod, trial.mod, Options(**OPTIONS))  # type: ignore[arg-type]
        except CaseError as error:
            result = Comparison("main", Verdict.UNDECIDED, str(error))
        shown = [f"{index}: {workload.__name__} after {taken}", *str(result).splitlines()[:2]]
        found.append((name, result.verdict, "\n".join(shown)))
        if result.verdict not in (Verdict.DIFFERENT, Verdict.UNDECIDED):
            s, taken = trial, [*taken, name]
        if len(taken) == STEPS_PER_SCHEDULE:
            break
    passes = CheckPasses(**OPTIONS)
    if compiles:
        with suppress(*REFUSALS), tvm.transform.PassContext(instruments=[passes]):
            tvm.compile(s.mod, target="llvm")
    for each in [each for each in passes.steps if "MakePackedAPI" not in each.after]:
        shown = [f"{index}: {workload.__name__} after {taken}", each.comparisons[0].reason]
        found.append((each.after, each.verdict, "\n".join(shown)))
    return found


def main(schedules: int, seed: int, compiles: bool, workers: int) -> None:
    counts: Counter[tuple[str, str]] = Counter()
    for index, found in map_jobs(partial(tried, seed, compiles), range(schedules), workers=workers):
        if isinstance(found, Lost):
            print(f"## schedule {index} was lost: {found.reason}\n", flush=True)
            continue
        for name, verdict, example in found:
            counts[name, verdict] += 1
            if verdict in (Verdict.DIFFERENT, Verdict.UNDECIDED) and counts[name, verdict] <= 2:
                print(f"## {name}\n{example}\n", flush=True)
    verdicts = Counter(verdict for _, verdict in counts.elements())
    print(f"{counts.total()} steps: {', '.join(f'{verdicts[each]} {each}' for each in Verdict)}")
    print("different:", {name: count for (name, verdict), count in counts.items() if verdict == Verdict.DIFFERENT})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--schedules", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--compile", action="store_true")
    parser.add_argument("-j", type=int, default=1)
    args = parser.parse_args()
    main(args.schedules, args.seed, args.compile, args.j)
