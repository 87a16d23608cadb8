"""Prove that two TVMScript files compute the same, or show an input on which they do not.

Given a folder of dumps, compare each with the next by name, and name the first pass that is wrong.

Exit status: 0, every kernel is `proved`, `agree` or allowed `rounding`; 1, one is not; 2, a file is malformed.
"""

from __future__ import annotations

import argparse
import math
from collections import Counter
from pathlib import Path
from typing import Any

from bufir.collector import collector_paused
from irtrial.cli.shared import common, outputs
from irtrial.equiv import Comparison, Options, Verdict

_FORMAT = 1


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("before", metavar="BEFORE", type=Path, help="a TVMScript file: the reference; or a folder of dumps")
    add(
        "after", metavar="AFTER", type=Path, nargs="?", help="a TVMScript file: has to agree wherever BEFORE is defined"
    )
    add("--allow-rounding", action="store_true", help="accept programs that are equal as real numbers")
    add("--rtol", type=_tolerance, default=0.0, metavar="X", help="relative error to allow as well (default: none)")
    add("--atol", type=_tolerance, default=0.0, metavar="X", help="absolute error to allow as well (default: none)")
    add(
        "--inputs",
        type=common.positive_int,
        default=500,
        metavar="N",
        help="how many to try with no proof (default: 500)",
    )
    add(
        "--seconds",
        type=common.seconds,
        default=10.0,
        help="about how long to try inputs, as counted work (default: 10)",
    )
    add("--seed", type=_seed, default=0, metavar="S", help="another seed gives other inputs and fingerprints")
    add("--overlap", action="store_true", help="also pass one buffer for two parameters")
    add("--max-steps", type=common.positive_int, metavar="N", help="the oracle's step limit for one run")
    add("--out", type=outputs.NEW_FILE, metavar="FILE", help="save a difference as a new case file")
    add("--json", type=outputs.COMPARISON, metavar="FILE", help="write the verdicts as JSON")
    common.add_jobs(parser)


def _seed(text: str) -> int:
    return 0 if text == "0" else common.positive_int(text)


def _tolerance(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"`{text}` is not a finite number of 0 or more")
    return float(text)


def execute(args: argparse.Namespace) -> int:
    with collector_paused():
        from irtrial.cases import dumps
        from irtrial.files import write_json, write_text

    if args.rtol >= 1:
        raise common.UsageError("an `--rtol` of 1 or more lets zero pass for any value; 1e-6 is usual for float32")
    if args.before.is_dir() == (args.after is not None):
        raise common.UsageError("give two files, BEFORE and AFTER, or one folder of dumps")
    options = Options(**{name: getattr(args, name) for name in Options.__dataclass_fields__})
    comparisons, report = _files(args, options) if args.after else _folder(args, options)
    if args.json:
        write_json(args.json, {"format": _FORMAT, "command": "equiv", **report})
    verdicts = {each.verdict for each in comparisons}
    if Verdict.ROUNDING in verdicts and not options.accepts(Verdict.ROUNDING):
        print("--allow-rounding accepts `rounding`")
    if args.out and (shown := [each for each in comparisons if each.inputs]):
        if saved := {each.name: each.witness for each in reversed(shown) if each.witness}:
            write_text(args.out, dumps(list(reversed(saved.values()))))
        print(f"wrote {args.out}" if saved else f"the input is too large to write to {args.out}")
    return common.PASSED if verdicts and all(map(options.accepts, verdicts)) else common.FAILED


def _files(args: argparse.Namespace, options: Options) -> tuple[list[Comparison], dict[str, Any]]:
    with collector_paused():
        from irtrial.equiv.programs import compare_programs, load_program, not_compared

    before, after = (load_program(path).require_a_kernel(str(path)) for path in (args.before, args.after))
    comparisons = []
    for comparison in compare_programs(before, after, options, args.jobs):
        comparisons.append(comparison)
        _say(str(comparison))
    for line in not_compared(before, after):
        _say(line)
    if len(comparisons) > 1:
        _say(_tally("kernels", [each.verdict for each in comparisons]))
    return comparisons, {"functions": [each.as_json() for each in comparisons]}


def _folder(args: argparse.Namespace, options: Options) -> tuple[list[Comparison], dict[str, Any]]:
    with collector_paused():
        from irtrial.equiv.pipeline import compare_dumps, culprit, dumps_in

    steps = []
    for step in compare_dumps(dumps_in(args.before), options, args.jobs):
        steps.append(step)
        _say(f"{step.verdict:<9}  {step.before} -> {step.after}")
        for each in step.comparisons:
            if each.verdict is Verdict.UNDECIDED:
                _say(f"           {each.name}: {' '.join(each.reason.splitlines())}")
    if blamed := culprit(steps, options):
        _say(f"\n{blamed.blame()}\n")
    _say(_tally("steps", [step.verdict for step in steps]))
    comparisons = [each for step in steps for each in step.comparisons or [Comparison("", step.verdict, "")]]
    return comparisons, {"steps": [step.as_json() for step in steps]}


def _tally(noun: str, verdicts: list[Verdict]) -> str:
    counts = Counter(verdicts)
    noun = noun if len(verdicts) > 1 else noun.removesuffix("s")
    return f"{len(verdicts)} {noun}: " + ", ".join(f"{counts[each]} {each}" for each in Verdict if counts[each])


def _say(text: str) -> None:
    from irtrial.runner.reports.render import printable

    print(printable(text), flush=True)
