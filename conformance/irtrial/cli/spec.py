"""Count the built-in cases that cite each clause. Fails on a clause with no case, or a citation of no clause."""

import argparse
import sys

from irtrial.cli.shared import common, outputs
from irtrial.files import write_json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-v", "--verbose", action="store_true", help="list each clause's cases")
    parser.add_argument("--json", metavar="FILE", type=outputs.CLAUSES, help="write the clauses and their cases")


def execute(args: argparse.Namespace) -> int:
    from irtrial.spec import coverage

    cited_by, faults = coverage()
    if args.json:
        rows = [{"id": c.id, "number": c.number, "title": c.title, "cases": ids} for c, ids in cited_by.items()]
        write_json(args.json, {"format": 1, "clauses": rows, "faults": faults})
    width = max([len(clause.id) for clause in cited_by], default=0)
    for clause, ids in cited_by.items():
        print(f"{clause.number:<6}{clause.id:<{width}} {len(ids):>4}  {clause.title}")
        for case_id in ids if args.verbose else ():
            print(f"{'':<8}{case_id}")
    cases = {case_id for ids in cited_by.values() for case_id in ids}
    print(f"{len(cited_by)} clauses, {sum(map(bool, cited_by.values()))} with cases, cited by {len(cases)} cases")
    for fault in faults:
        print(f"error: {fault}", file=sys.stderr)
    return common.FAILED if faults or not cited_by else common.PASSED
