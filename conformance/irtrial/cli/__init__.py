"""The `irtrial` command. Each subcommand is a module here with `configure(parser)` and `execute(args)`."""

import argparse
import atexit
import gc
import importlib
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import ExitStack

import bufir
from bufir.collector import YOUNG_OBJECTS
from bufir.recursion import deep_recursion, in_one_piece
from irtrial.cli.shared import outputs, proposals
from irtrial.cli.shared.common import FAILED, INTERRUPTED, MISUSED, UsageError

COMMANDS = {
    "run": "judge cases: every encoding, compiled, against the oracle",
    "list": "list the cases that a selection holds",
    "show": "print a case's program after any pass, its node tree, or its C",
    "opt": "run passes over a TVMScript file and print the result",
    "equiv": "prove two TVMScript files the same, or show an input on which they differ",
    "fuzz": "judge generated programs, and reduce what fails",
    "reduce": "shrink a failing case",
    "check-pass": "try a pass on the suite and on generated programs",
    "init": "write a starter case file",
    "record": "write the oracle's outputs, or the IR, into cases",
    "schema": "print the JSON Schema of case files, for editors",
    "diff": "compare two result files of `irtrial run --json`",
    "spec": "count the cases that cite each clause of the specification",
    "study": "measure how easily passes are written against each encoding",
    "rfc": "start a proposal, run the evidence for its claims, and report it",
}


def main(argv: Sequence[str] | None = None) -> int:
    # NumPy's BLAS starts a thread for each core when it is imported, and nothing here calls it.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if argv is None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a cancelled CI job cleans up too
        gc.set_threshold(YOUNG_OBJECTS)
        atexit.register(gc.freeze)  # a last collection would only walk what the system is about to free
    words = sys.argv[1:] if argv is None else argv
    try:
        status = in_one_piece(lambda: _execute(words))
        sys.stdout.flush()
    except KeyboardInterrupt:
        print("interrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        # The reader has left, as `head` does. Python would try to flush again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAILED
    except Exception as error:
        message = _explain(error)
        if message is None:
            raise
        print(message, file=sys.stderr)
        return MISUSED
    return status


@deep_recursion
def _execute(words: Sequence[str]) -> int:
    if not words or words[0] not in COMMANDS:
        parser = _main_parser()
        parser.parse_args(words[:1])
        parser.print_help(sys.stderr)
        return MISUSED
    name, *rest = words
    command = importlib.import_module(f"irtrial.cli.{name.replace('-', '_')}")
    parser = argparse.ArgumentParser(f"irtrial {name}", description=command.__doc__, allow_abbrev=False)
    command.configure(parser)
    if name not in ("rfc", "diff"):
        summary = "change the IR by the `EXTENSION` of this Python file, or of this folder's extension.py"
        parser.add_argument("--extension", dest="extensions", action="append", default=[], metavar="PATH", help=summary)
        proposals.add_options(parser)
    # So that paths may stand on either side of options. argparse cannot do that for a command with subcommands.
    parse = parser.parse_intermixed_args if parser.get_default("takes_paths") else parser.parse_args
    args = parse(rest)
    outputs.require_distinct(args)
    with ExitStack() as active:
        if name not in ("rfc", "diff"):
            active.enter_context(proposals.in_force(args))
        for path in getattr(args, "extensions", ()):
            active.enter_context(bufir.load_extension(path).activated())
        status: int = command.execute(args)
    return status


def _main_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "irtrial",
        description="Settle tensor IR design reviews with evidence.",
        epilog="Exit status: 0, all passed; 1, something failed or is unsupported; 2, bad usage or a malformed file.",
    )
    parser.add_argument("--version", action=_PrintVersion, nargs=0, help="print the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


class _PrintVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("irtrial", version("irtrial"))
        parser.exit()


def _explain(error: Exception) -> str | None:
    """The message for an error that is the user's to fix, or nothing for a fault of ours."""
    from bufir.errors import IRError
    from irtrial.cases import CaseError
    from irtrial.errors import SetupError

    if isinstance(error, (IRError, CaseError, SetupError)):
        return str(error)
    if isinstance(error, UsageError):
        return f"error: {error}"
    if isinstance(error, OSError):
        return f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}"
    return None
