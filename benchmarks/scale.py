"""How cost grows with ten times the cases, or with ten times the lines in one program.

    python benchmarks/scale.py cases [10000]
    python benchmarks/scale.py lines [5000]

Times for lines are means over the programs of shapes.py.
"""

import argparse
import gc
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import mean
from typing import TypeVar

import numpy as np
from shapes import SHAPES
from timing import measure

import bufir
from bufir.codegen import emit
from bufir.passes import PASSES, run_passes
from bufir.passes.pipeline import OPTIMISED_LOWERING, lower
from irtrial.oracle import interpret

_Value = TypeVar("_Value")

SMALL_RUNS = 3
NOISE_SECONDS = 0.03
CASES_PER_FILE = 100

CASE = """\
- id: scale/{n}
  program: |
    @T.prim_func
    def main(A: T.Buffer((4, 2), "int32"), B: T.Buffer((4,), "int32")):
        for i, k in T.grid(4, 2):
            with T.sblock("sum"):
                vi, vk = T.axis.remap("SR", [i, k])
                with T.init():
                    B[vi] = {n}
                B[vi] = B[vi] + A[vi, vk]
  inputs: {{A: [[0, 1], [2, 3], [4, 5], [6, 7]]}}
  expect: {{outputs: {{B: {sums}}}}}
"""


def write_cases(folder: Path, count: int) -> None:
    """Cases whose C all differs, so that none is spared its compilation."""
    folder.mkdir()
    for first in range(0, count, CASES_PER_FILE):
        numbers = range(first, min(count, first + CASES_PER_FILE))
        cases = [CASE.format(n=n, sums=[n + 1, n + 5, n + 9, n + 13]) for n in numbers]
        (folder / f"{first}.yaml").write_text("cases:\n" + "".join(cases))


def many_cases(count: int, jobs: int) -> None:
    print("| Cases | Seconds | CPU seconds | Largest process, MB |\n| --- | --- | --- | --- |")
    costs = []
    for size in (count // 10, count):
        with tempfile.TemporaryDirectory() as scratch:
            write_cases(Path(scratch, "cases"), size)
            cost = measure(["-m", "irtrial", "run", Path(scratch, "cases"), "-j", jobs], Path(scratch, "cache"))
        costs.append(cost)
        print(f"| {size} | {cost.wall:.1f} | {cost.cpu:.1f} | {cost.peak_megabytes:.0f} |", flush=True)
    small, large = costs
    print(f"| growth | {large.wall / small.wall:.1f}x | {large.cpu / small.cpu:.1f}x | |\n")


def stage_seconds(text: str) -> dict[str, float]:
    """The CPU time of each stage, with the cycle collector on as users have it."""
    seconds: dict[str, float] = defaultdict(float)
    gc.collect()
    gc.freeze()  # so that this program does not pay for what earlier ones left

    def timed(stage: str, work: Callable[..., _Value], *arguments: object) -> _Value:
        began = time.process_time()
        value = work(*arguments)
        seconds[stage] += time.process_time() - began
        return value

    module = lowered = timed("parser", bufir.parse, text)
    timed("verifier", bufir.verify, module)
    timed("printer", str, module)
    timed("oracle", interpret, module, [np.arange(8, dtype=np.int32), np.zeros(8, np.int32)])
    for name in PASSES.standard():
        if name not in OPTIMISED_LOWERING:
            timed(name, run_passes, module, [name])
    timed("C at -O2", emit, lower(module, "c -O2"), "c -O2")
    for name in OPTIMISED_LOWERING:
        lowered = timed(name, run_passes, lowered, [name])
    timed("C at -O3", emit, lowered, "c -O3")
    return seconds


def shape_seconds(shape: str, lines: int) -> tuple[dict[str, float], dict[str, float]]:
    """For a tenth of the lines, as the mean of several runs, and for all of them."""
    texts = [f"{SHAPES[shape](lines // 10)}# {run}" for run in range(SMALL_RUNS)]  # the parser remembers a text
    runs = [stage_seconds(text) for text in texts]
    return {stage: mean(run[stage] for run in runs) for stage in runs[0]}, stage_seconds(SHAPES[shape](lines))


def long_programs(lines: int) -> None:
    for shape in SHAPES.values():
        stage_seconds(shape(10))  # pays for the imports
    times = {shape: shape_seconds(shape, lines) for shape in SHAPES}
    print(f"| Stage | CPU ms, {lines // 10} lines | {lines} lines | Growth | Worst shape |")
    print("| --- | --- | --- | --- | --- |")
    for stage in times["stores"][0]:
        pairs = {shape: (small[stage], large[stage]) for shape, (small, large) in times.items()}
        short, long = map(mean, zip(*pairs.values(), strict=True))
        growths = [(large / small, shape) for shape, (small, large) in pairs.items() if large > NOISE_SECONDS]
        worst = "{:.1f}x, {}".format(*max(growths)) if growths else "too quick to tell"
        print(f"| {stage} | {short * 1000:.1f} | {long * 1000:.1f} | {long / short:.1f}x | {worst} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=("cases", "lines"))
    parser.add_argument("count", type=int, nargs="?", help="the larger size (default: 10000 cases, 5000 lines)")
    parser.add_argument("-j", type=int, default=2)
    args = parser.parse_args()
    if args.what == "cases":
        many_cases(args.count or 10_000, args.j)
    else:
        long_programs(args.count or 5_000)


if __name__ == "__main__":
    main()
