"""What commands share: exit statuses and options. Importing this costs nothing."""

from __future__ import annotations

import argparse
import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from irtrial.runner import Options

PASSED, FAILED, MISUSED, INTERRUPTED = 0, 1, 2, 130
_ANY_PATH = "a case file, a TVMScript .py file, or a folder of them (default: the built-in suite)"


class UsageError(Exception):
    """The command line asks for something that cannot be done."""


def positive_int(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"`{text}` is not a whole number above 0")
    return int(text)


def seconds(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"`{text}` is not a number of seconds above 0")
    return float(text)


def shard(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d+)/(\d+)", text)
    if not found or not 1 <= int(found[1]) <= int(found[2]):
        raise argparse.ArgumentTypeError(f"`{text}` is not I/N with I from 1 to N")
    return int(found[1]), int(found[2])


def comma_separated(text: str) -> list[str]:
    return text.replace(",", " ").split()


def add_command(commands: Any, name: str, action: Callable[..., int], summary: str) -> argparse.ArgumentParser:
    """A subcommand. `commands` is what `add_subparsers` gave."""
    parser: argparse.ArgumentParser = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
    parser.set_defaults(action=action)
    return parser


def add_jobs(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-j", "--jobs", type=positive_int, metavar="N", help="worker processes (default: the usable cores)"
    )


def add_scheduler(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on the workers of this Dask scheduler")


def add_selection(parser: argparse.ArgumentParser, paths: str = _ANY_PATH) -> None:
    parser.set_defaults(takes_paths=True, paths_after_encodings=[])
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help=paths)
    parser.add_argument(
        "--load-pass",
        dest="own_passes",
        action="append",
        default=[],
        metavar="FILE.py:NAME",
        help="execute FILE.py, so that cases can name its pass",
    )
    group = parser.add_argument_group("selection", "Repeat an option to allow more. Different options must all hold.")
    for flag, name, metavar, what in (
        ("-k", "keywords", "TEXT", "whose id contains TEXT"),
        ("--id", "ids", "ID", "with exactly this id"),
        ("--tag", "tags", "TAG", "with this tag"),
        ("--clause", "clauses", "ANCHOR", "that cite this clause of the spec"),
    ):
        group.add_argument(flag, dest=name, action="append", default=[], metavar=metavar, help=f"cases {what}")
    group.add_argument("--last-failed", "--lf", action="store_true", help="cases that did not pass when last run")
    group.add_argument("--shard", type=shard, metavar="I/N", help="part I of N, counted from 1")


class _Encodings(argparse.Action):
    """Takes several names, and gives back the path that follows them in `--encoding unified cases/`."""

    def __call__(
        self, parser: argparse.ArgumentParser, args: argparse.Namespace, values: Any, option_string: str | None = None
    ) -> None:
        from bufir.encodings import ENCODINGS

        names = list(values)
        while len(names) > 1 and parser.get_default("takes_paths") and Path(names[-1]).exists():
            if names[-1] in ENCODINGS:
                break
            args.paths_after_encodings = [Path(names.pop()), *args.paths_after_encodings]
        args.encodings = [*(args.encodings or ()), *names]


def add_judging(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("judging")
    group.add_argument(
        "--encoding",
        dest="encodings",
        action=_Encodings,
        nargs="+",
        metavar="NAME",
        help="the encodings to compare (default: explicit unified)",
    )
    group.add_argument("--impl", default="bufir", metavar="NAME", help="the compiler to judge (default: bufir)")
    group.add_argument(
        "--target", dest="targets", action="append", metavar="TEXT", help='may be repeated (default: "c -O2")'
    )
    group.add_argument("--no-cache", action="store_true", help="neither read nor keep compiled objects")
    group.add_argument("--timeout", type=seconds, metavar="SECONDS", help="for any one stage of a case (default: 60)")
    group.add_argument("--max-steps", type=positive_int, metavar="N", help="the oracle's step limit for a case")
    group.add_argument("--verify-each", action="store_true", help="also verify after each pass of the lowering")


def options_from(args: argparse.Namespace) -> Options:
    """The options of `add_judging`."""
    from irtrial.runner import Options

    default = Options()
    encodings = comma_separated(",".join(args.encodings or default.encodings))
    return Options(
        encodings=tuple(dict.fromkeys(encodings)),
        targets=tuple(args.targets or default.targets),
        impl=args.impl,
        cache=not args.no_cache,
        timeout=args.timeout or default.timeout,
        max_steps=args.max_steps,
        verify_each=args.verify_each,
    )
