"""Shrink failing cases to one small case file for each fault. The files that are given stay as they are.

Exits with 0 if every failure was reduced, and with 1 if nothing fails or a failure is not the compiler's.
"""

import argparse

from irtrial.cli.shared import common, findings
from irtrial.cli.shared.selection import selected_cases


def configure(parser: argparse.ArgumentParser) -> None:
    common.add_selection(parser)
    common.add_judging(parser)
    common.add_jobs(parser)
    findings.add_output(parser)
    parser.add_argument("--seconds", type=common.seconds, metavar="S", help="for each fault (default: 60)")


def execute(args: argparse.Namespace) -> int:
    from irtrial.fuzz import Finding
    from irtrial.fuzz.faults import SECONDS, is_reducible, without_expectations
    from irtrial.fuzz.reach import traits_of
    from irtrial.runner import Kind, render_failure, run_cases

    options, cases = common.options_from(args), selected_cases(args)
    results = run_cases(cases, options, workers=args.jobs)
    failed = [(case, result) for case, result in zip(cases, results, strict=True) if not result.ok]
    if not failed:
        print(f"nothing to reduce: {'the case passes' if len(cases) == 1 else f'all {len(cases)} cases pass'}")
        return common.FAILED
    bare = [without_expectations(case) for case, _ in failed]
    found, status = [], common.PASSED
    for index, again in enumerate(run_cases(bare, options, workers=args.jobs)):
        case, result = failed[index]
        if again.failure and is_reducible(again.failure):
            found.append(Finding(index, bare[index], again.failure, traits_of(case.parse(), case)))
            continue
        print(render_failure(case, result))
        why = "the compiler agrees with the oracle" if again.ok else "the program does not run as it is written"
        print(f"not reduced: {why}, so a smaller one would not show the same thing\n")
        is_malformed = result.failure is not None and result.failure.kind is Kind.MALFORMED
        status = max(status, common.MISUSED if is_malformed else common.FAILED)
    saved, interrupted = findings.save_faults(found, options, args, seconds=args.seconds or SECONDS)
    print(f"{len(failed)} of {len(cases)} cases failed; {findings.files_line(saved)}")
    if interrupted:
        raise KeyboardInterrupt
    return status if all(each.fault.reduced for each in saved) else max(status, common.FAILED)
