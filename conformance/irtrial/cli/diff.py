"""Compare result files of `irtrial run --json`, case by case: their statuses and their outputs."""

import argparse
from pathlib import Path

from irtrial.cli.shared import common
from irtrial.runner import Kind, Status
from irtrial.runner.reports.render import printable
from irtrial.runner.reports.result_files import SavedResult, changes, read_result_file


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", type=Path, metavar="OLD")
    parser.add_argument("new", type=Path, nargs="+", metavar="NEW", help="each is compared with OLD")
    parser.add_argument("--common", action="store_true", help="ignore cases that only one of two files has")


def execute(args: argparse.Namespace) -> int:
    first = read_result_file(args.old).cases
    pairs = [(path, first, read_result_file(path).cases) for path in args.new]
    if args.common:
        pairs = [(path, _shared(old, new, path), _shared(new, old, path)) for path, old, new in pairs]
    status = common.PASSED
    for path, old, new in pairs:
        prefix = f"{args.old} and {path}: " if len(pairs) > 1 else ""
        lines, agree = _compared(old, new)
        for line in lines:
            print(printable(prefix + line))
        if not agree:
            status = common.FAILED
    return status


def _compared(old: dict[str, SavedResult], new: dict[str, SavedResult]) -> tuple[list[str], bool]:
    """What to print, and whether the runs agree. That a case ran in neither says nothing of what it computes."""
    found = dict(changes(old, new))
    total = len(old.keys() | new.keys())
    alike = {case_id: case for case_id, case in new.items() if case_id not in found}
    unrun = {case_id: case for case_id, case in alike.items() if not case.outputs and case.status is not Status.PASSED}
    uncompiled = [
        f"{case_id}: compiled in neither run ({case.message})"
        for case_id, case in unrun.items()
        if case.status is Status.FAILED and case.message.startswith(Kind.COMPILE_FAILED)
    ]
    lines = [*(f"{case_id}: {change}" for case_id, change in found.items()), *uncompiled]
    rest = f"{len(unrun)} of {total} cases gave outputs in neither run"
    if found:
        return [*lines, f"{len(found)} of {total} cases differ" + f"; {rest}" * bool(unrun)], False
    if not unrun:
        return [f"all {total} cases agree in status and outputs"], True
    if not any(case.outputs for case in alike.values()):
        return [*lines, f"no outputs were compared: {rest}"], False
    return [*lines, f"{total - len(unrun)} cases agree in status and outputs; {rest}"], not uncompiled


def _shared(cases: dict[str, SavedResult], other: dict[str, SavedResult], path: Path) -> dict[str, SavedResult]:
    if cases.keys().isdisjoint(other):
        raise common.UsageError(f"{path} has no case in common with the first file")
    return {case_id: case for case_id, case in cases.items() if case_id in other}
