"""Plant each fault of faults.yaml in turn, and see whether the suite and the fuzzer catch it.

Exits with 1 unless the control is clean, the fuzzer catches 90% of the faults, and the suite the rest.
"""

import argparse
import multiprocessing
import os
import statistics
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from typing import Any, TypeVar

import trials
from planting import Fault, read_faults
from trials import Catch

_Result = TypeVar("_Result")


def in_new_process(function: Callable[..., _Result], *arguments: Any) -> _Result:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def main() -> int:
    known = {fault.name: fault for fault in read_faults()}
    parser = argparse.ArgumentParser(prog="python benchmarks/planted", description=__doc__)
    parser.add_argument("faults", nargs="*", metavar="FAULT", help="by name (default: all)")
    parser.add_argument("--programs", type=int, default=2000, help="the most to generate for a fault")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-j", "--jobs", type=int, default=os.cpu_count(), help="worker processes")
    args = parser.parse_args()
    if unknown := set(args.faults) - known.keys():
        parser.error(f"faults.yaml has no {', '.join(sorted(unknown))}")
    faults = [known[name] for name in args.faults or known]

    suite, cases = in_new_process(trials.suite_control, faults, args.jobs)
    print(f"Control: {len(suite.failed)} of {suite.total} cases fail", *[cases[at].id for at in suite.failed])
    fuzzer = in_new_process(trials.fuzzer_control, faults, args.seed, args.programs, args.jobs)
    print(f"Control: {len(fuzzer.failed)} of {fuzzer.total} programs of seed {args.seed} fail", *fuzzer.failed)

    def attempt(fault: Fault) -> tuple[Catch | None, Catch | None]:
        chosen = {at: cases[at] for at in suite.reaching.get(fault.name, [])}
        return in_new_process(trials.catches, fault, chosen, args.seed, fuzzer.reaching.get(fault.name, []))

    print("\n| Area | Fault | Suite | Fuzzer | After programs | Programs that reach it |\n" + "| --- " * 6 + "|")
    by_suite, by_either, counts = 0, 0, []
    with ThreadPoolExecutor(args.jobs) as threads:
        for fault, (case, program) in zip(faults, threads.map(attempt, faults), strict=True):
            by_suite += case is not None
            by_either += case is not None or program is not None
            counts += [program.position + 1] if program else []
            cells = [
                fault.area,
                f"`{fault.name}`",
                f"`{case.id}`" if case else "missed",
                program.symptom if program else "missed",
                program.position + 1 if program else "",
                len(fuzzer.reaching.get(fault.name, [])),
            ]
            print("|", " | ".join(map(str, cells)), "|", flush=True)
    print(f"\nOf {len(faults)} faults the suite catches {by_suite}, the fuzzer {len(counts)}, and either {by_either}.")
    if counts:
        print(f"Programs to a catch: median {statistics.median(counts):g}, most {max(counts)}.")
    is_clean = not suite.failed and not fuzzer.failed
    return 0 if is_clean and by_either == len(faults) and len(counts) >= 0.9 * len(faults) else 1


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        os.environ["IRTRIAL_CACHE"] = cache
        sys.exit(main())
