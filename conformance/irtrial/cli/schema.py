"""Print the JSON Schema of case files, which gives an editor completion and checks."""

import argparse
import json

from irtrial.cli.shared import common, outputs
from irtrial.files import write_json


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=outputs.SCHEMA, metavar="FILE", help="write it here instead")


def execute(args: argparse.Namespace) -> int:
    from irtrial.cases.format.schema import schema

    if args.out:
        write_json(args.out, schema())
    else:
        print(json.dumps(schema(), indent=1))
    return common.PASSED
