"""How many iterations a second the oracle judges, as arrays and one by one, side by side.

    python benchmarks/oracle.py FILE... [--only TEXT] [--size N] [--most N]

Each file is a case file, or a module of kernels. An iteration is one pass through a store outside any `T.init()`, and
time is the processor's. One by one, a kernel is run only for its first 50,000 iterations.
"""

import argparse
import statistics
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from bufir import ir
from irtrial import oracle
from irtrial.cases import bind, load
from irtrial.oracle.limits import Budget
from irtrial.oracle.numbers import NUMBERS
from irtrial.oracle.promises.rules import Bookkeeping
from irtrial.oracle.scalar import ScalarMachine

FEWEST_ITERATIONS = 250_000
SCALAR_ITERATIONS = 50_000


def iterations(body: ir.Stmt, m: ScalarMachine) -> int:
    total = 0
    for stmt in ir.as_seq(body).stmts:
        within = sum(iterations(each, m) for each in ([stmt.body] if isinstance(stmt, ir.Block) else ir.bodies(stmt)))
        trips = m.value(stmt.stop) - m.value(stmt.start) if isinstance(stmt, ir.For) else 1
        total += (isinstance(stmt, ir.Store) and not isinstance(stmt.buffer, Bookkeeping)) + trips * within
    return total


class Stopwatch(set[ir.Node]):
    """Times the stores as they are noted, from the first, and ends the run when it has seen enough."""

    count, began = 0, 0.0

    def add(self, node: ir.Node) -> None:
        self.began = self.began or time.process_time()
        self.count += 1
        if self.count == SCALAR_ITERATIONS:
            raise TimeoutError


def scalar_rate(module: ir.Module, arguments: Sequence[Any]) -> float:
    watch = Stopwatch()
    with suppress(TimeoutError):
        oracle.interpret(module, arguments, batches=None, stored=watch, max_steps=10**15)
    return watch.count / (time.process_time() - watch.began)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+")
    parser.add_argument("--only", default="", help="kernels whose id holds this")
    parser.add_argument("--size", type=int, default=4, help="the value of each symbolic size")
    parser.add_argument("--most", type=float, default=7e8, help="leave out kernels with more iterations")
    args = parser.parse_args()
    rates, total, seconds = [], 0, 0.0
    print(f"{'kernel':64}{'iterations':>14}{'arrays, M/s':>13}{'one by one':>12}")
    for case in load(args.files):
        if args.only not in case.id or case.is_relax:
            continue
        module = case.parse()
        m = ScalarMachine(module, NUMBERS, Budget(0))
        m.variables.update(dict.fromkeys(module.entry.size_vars, args.size))
        count = iterations(oracle.expanded(module).entry.body, m)
        if not FEWEST_ITERATIONS <= count <= args.most:
            continue
        sizes = {var.name: args.size for var in module.entry.size_vars}
        arguments = bind(replace(case, inputs={**sizes, **case.inputs}), module).arguments()
        began = time.process_time()
        oracle.interpret(module, arguments, max_steps=10**12)
        taken = time.process_time() - began
        rates.append(count / taken / 1e6)
        total, seconds = total + count, seconds + taken
        slow = scalar_rate(module, arguments) / 1e6
        print(f"{case.id[-63:]:64}{count:14,}{rates[-1]:13.1f}{slow:12.2f}", flush=True)
    print(f"{len(rates)} kernels: median {statistics.median(rates):.0f}, least {min(rates):.0f}, ", end="")
    print(f"and {total / seconds / 1e6:.0f} million iterations a second in all")


if __name__ == "__main__":
    main()
