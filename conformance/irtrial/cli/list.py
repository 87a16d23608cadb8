"""List the ids of the selected cases, one a line, without running them."""

import argparse

from irtrial.cli.shared import common
from irtrial.cli.shared.selection import selected_cases
from irtrial.runner.reports.render import printable


def configure(parser: argparse.ArgumentParser) -> None:
    common.add_selection(parser)
    parser.add_argument("-v", "--verbose", action="store_true", help="add each case's place, tags and clauses")


def execute(args: argparse.Namespace) -> int:
    for case in selected_cases(args):
        details = [str(case.place), ",".join(case.tags), ",".join(case.clauses)] if args.verbose else []
        print(printable("\t".join([case.id, *details])))
    return common.PASSED
