"""What `show` and `opt` share: the forms in which a program prints, and reporting why it cannot."""

import argparse
import sys

from bufir.encodings import ENCODINGS
from bufir.ir import Module
from bufir.passes.pipeline import pass_names
from bufir.target import Target
from irtrial.cases import Case
from irtrial.cli.shared import common
from irtrial.runner import Result, render_failure
from irtrial.runner.judging.stages import Cursor


def add_forms(parser: argparse.ArgumentParser) -> None:
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--tree", action="store_true", help="print the encoding's own nodes, not TVMScript")
    form.add_argument("--c", action="store_true", help="lower the program, and print its C")
    parser.add_argument("--encoding", default="explicit", metavar="NAME", help="(default: explicit)")
    parser.add_argument("--target", default="c -O2", metavar="TEXT", help='decides the lowering (default: "c -O2")')


def lowering(args: argparse.Namespace) -> tuple[str, ...]:
    """The target's passes. Refuses a bad `--target` or `--encoding` before any program is read."""
    ENCODINGS.require(args.encoding)
    return pass_names(Target.of(args.target))


def printed(module: Module, args: argparse.Namespace) -> str:
    """In the form that the options ask for. For C, `module` is already lowered."""
    from bufir.script import node_tree

    if args.c:
        from bufir.codegen import emit

        return emit(module, Target.of(args.target)).source.rstrip()
    return (node_tree(module) if args.tree else str(module)).rstrip()


def report(case: Case, cursor: Cursor, error: Exception) -> int:
    """Print why a program could not be printed, and give the exit status."""
    failure = cursor.failure_of(error)
    print(render_failure(case, Result(case.id, failure.kind.status, failure)), file=sys.stderr)
    return common.MISUSED if cursor.stage in ("parse", "schedule") else common.FAILED
