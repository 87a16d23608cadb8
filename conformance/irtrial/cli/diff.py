"""Compare result files of `irtrial run --json`, case by case: their statuses and their outputs."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from irtrial.cli import common

if TYPE_CHECKING:
    from irtrial.runner.reports.result_files import SavedResult


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", type=Path, metavar="OLD")
    parser.add_argument("new", type=Path, nargs="+", metavar="NEW", help="each is compared with OLD")
    parser.add_argument("--common", action="store_true", help="ignore cases that only one of two files has")


def execute(args: argparse.Namespace) -> int:
    from irtrial.runner.reports.render import printable
    from irtrial.runner.reports.result_files import changes, read_results

    first = read_results(args.old)
    pairs = [(path, first, read_results(path)) for path in args.new]
    if args.common:
        pairs = [(path, _shared(old, new, path), _shared(new, old, path)) for path, old, new in pairs]
    status = common.PASSED
    for path, old, new in pairs:
        prefix = f"{args.old} and {path}: " if len(pairs) > 1 else ""
        found = [f"{case_id}: {change}" for case_id, change in changes(old, new)]
        total = len(old.keys() | new.keys())
        summary = f"{len(found)} of {total} cases differ" if found else f"all {total} cases agree in status and outputs"
        for line in (*found, summary):
            print(printable(prefix + line))
        if found:
            status = common.FAILED
    return status


def _shared(cases: dict[str, SavedResult], other: dict[str, SavedResult], path: Path) -> dict[str, SavedResult]:
    if cases.keys().isdisjoint(other):
        raise common.UsageError(f"{path} has no case in common with the first file")
    return {case_id: case for case_id, case in cases.items() if case_id in other}
