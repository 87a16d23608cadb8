"""How cost grows with ten times the cases, and with ten times the statements in one function.

python benchmarks/scale.py [--cases 10000] [--statements 5000]
"""

import argparse
import gc
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from timing import measure

import bufir
from bufir.codegen import generate
from bufir.passes import PASSES
from irtrial.oracle import interpret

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

STATEMENTS = """\
    x{n} = A[{a}] * 3 + {n}
    B[{b}] = x{n} // 4 + A[{a}] * 3
    if x{n} % 2 == 0:
        B[{a}] = B[{b}] - 1
    for i{n} in T.unroll(2):
        B[i{n} + {a}] = A[i{n}] + x{n}
"""
STATEMENTS_IN_TEMPLATE = STATEMENTS.count("\n")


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


def cpu_seconds(work: Callable[[], object]) -> float:
    gc.collect()
    began = time.process_time()
    work()
    return time.process_time() - began


def stage_seconds(statements: int) -> dict[str, float]:
    body = [STATEMENTS.format(n=n, a=n % 7, b=n % 5) for n in range(statements // STATEMENTS_IN_TEMPLATE)]
    text = '@T.prim_func\ndef main(A: T.Buffer((8,), "int32"), B: T.Buffer((8,), "int32")):\n'
    text += '    T.func_attr({"tir.noalias": True})\n' + "".join(body)
    seconds = {"parser": cpu_seconds(partial(bufir.parse, text))}
    module = bufir.parse(text)
    stages: dict[str, Callable[[], object]] = {
        "printer": partial(str, module),
        "oracle": partial(interpret, module, [np.arange(8, dtype=np.int32), np.zeros(8, np.int32)]),
        **{name: partial(PASSES[name], module) for name in PASSES.names()},
        "lowering and C": partial(generate, module),
    }
    return seconds | {name: cpu_seconds(work) for name, work in stages.items()}


def long_function(statements: int) -> None:
    stage_seconds(STATEMENTS_IN_TEMPLATE)  # pays for the imports
    small, large = stage_seconds(statements // 10), stage_seconds(statements)
    print(f"| Stage | CPU ms, {statements // 10} statements | {statements} | Growth |\n| --- | --- | --- | --- |")
    for name in small:
        growth = f"{large[name] / small[name]:.1f}x" if small[name] > 1e-3 else "too quick to tell"
        print(f"| {name} | {small[name] * 1000:.1f} | {large[name] * 1000:.1f} | {growth} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--cases", type=int, default=10_000, help="0 leaves this part out")
    parser.add_argument("--statements", type=int, default=5_000, help="0 leaves this part out")
    parser.add_argument("-j", type=int, default=2)
    args = parser.parse_args()
    if args.cases:
        many_cases(args.cases, args.j)
    if args.statements:
        long_function(args.statements)


if __name__ == "__main__":
    main()
