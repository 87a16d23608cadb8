"""Compare two result files of `irtrial run --json`, case by case: their statuses and their outputs."""

import argparse
from pathlib import Path

from irtrial.cli import common


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", type=Path, metavar="OLD")
    parser.add_argument("new", type=Path, metavar="NEW")
    parser.add_argument("--common", action="store_true", help="ignore cases that only one file has")


def execute(args: argparse.Namespace) -> int:
    from irtrial.runner.render import printable
    from irtrial.runner.stored import changes, read_results

    old, new = read_results(args.old), read_results(args.new)
    both = old.keys() & new.keys()
    if args.common:
        if not both:
            raise common.UsageError("the two files have no case in common")
        old, new = ({key: value for key, value in side.items() if key in both} for side in (old, new))
    found = list(changes(old, new))
    for case_id, change in found:
        print(printable(f"{case_id}: {change}"))
    total = len(old.keys() | new.keys())
    print(f"{len(found)} of {total} cases differ" if found else f"all {total} cases agree in status and outputs")
    return common.FAILED if found else common.PASSED
