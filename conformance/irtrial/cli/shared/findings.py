"""What `fuzz`, `check-pass` and `reduce` share: their options, and turning findings into files."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from irtrial import files, fuzz
from irtrial.cases import Case, CaseError
from irtrial.cli.shared import common, outputs
from irtrial.cli.shared.progress import progress
from irtrial.cli.shared.rerun import rerun_command
from irtrial.runner import Failure, Options, Result, render_failure
from irtrial.runner.reports.render import printable

DEFAULT_PROGRAMS = 1000
_MOST_PROGRAM_LINES = 30


class Saved(NamedTuple):
    path: Path
    fault: fuzz.Fault


def add_output(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=outputs.folder,
        default="fuzz-failures",
        metavar="DIR",
        help="for reduced cases (default: %(default)s)",
    )


def add_campaign(parser: argparse.ArgumentParser, *, prove_every: int) -> None:
    group = parser.add_argument_group("campaign", "With both limits, it ends at the first.")
    group.add_argument(
        "--programs", type=common.positive_int, metavar="N", help=f"how many to generate (default: {DEFAULT_PROGRAMS})"
    )
    group.add_argument("--seconds", type=common.seconds, metavar="S", help="start no more programs after this long")
    group.add_argument("--seed", type=int, default=0, metavar="S", help="decides the programs (default: 0)")
    group.add_argument(
        "--prove-every",
        type=lambda text: 0 if text == "0" else common.positive_int(text),
        default=prove_every,
        metavar="N",
        help="try to prove the rewrites of one program in N, or with 0 of none (default: %(default)s)",
    )
    common.add_judging(parser)
    common.add_jobs(parser)
    add_output(parser)
    parser.add_argument("--json", type=outputs.CAMPAIGN, metavar="FILE", help="write the results as JSON")


def campaign(plan: fuzz.Plan, args: argparse.Namespace, cases: Sequence[Case] | None = None) -> fuzz.Tally:
    """Over the programs that the options of `add_campaign` ask for, or over all of `cases`."""
    programs = args.programs or (None if args.seconds else DEFAULT_PROGRAMS)
    programs, seconds = (len(cases), None) if cases is not None else (programs, args.seconds)
    with progress(programs, "program") as advance:
        return fuzz.run_campaign(
            plan, programs, seconds=seconds, workers=args.jobs, scheduler=args.scheduler, advance=advance, cases=cases
        )


def save_faults(
    findings: Iterable[fuzz.Finding], options: Options, args: argparse.Namespace, *, seconds: float | None
) -> tuple[list[Saved], bool]:
    """Reduce for up to `seconds` a fault, or not at all, then write and print. Also says if Ctrl-C cut it short."""
    faults: list[fuzz.Fault] = []
    interrupted = False

    def keep(standing: list[fuzz.Fault]) -> None:
        if standing and not faults and seconds:
            print("reducing; Ctrl-C keeps the cases as they stand", file=sys.stderr)
        faults[:] = standing

    try:
        fuzz.find_faults(findings, options, workers=args.jobs, seconds=seconds or 0, progress=keep)
    except KeyboardInterrupt:
        interrupted = True
    return [_save(fault, args) for fault in faults], interrupted


def _save(fault: fuzz.Fault, args: argparse.Namespace) -> Saved:
    from irtrial.cases import load_file
    from irtrial.fuzz.report import as_file, file_stem

    stem = file_stem(fault)
    for number in count(1):
        name = stem if number == 1 else f"{stem}-{number}"
        path = Path(os.path.relpath(args.out / f"{name}.yaml"))
        rerun = rerun_command(args, str(path))
        text = as_file(fault, name, rerun)
        # An earlier campaign's file may be the only record of another fault.
        if not path.exists() or path.read_bytes() == text.encode():
            break
    files.write_text(path, text)
    try:
        (case,) = load_file(path)
    except CaseError:
        case = fault.case
    print(render_failure(case, Result(case.id, fault.failure.kind.status, _brief(fault)), rerun), end="\n\n")
    if fault.case.program.count("\n") <= _MOST_PROGRAM_LINES:
        print(*(printable(f"    {line}") for line in fault.case.program.splitlines()), "", sep="\n")
    return Saved(path, fault)


def _brief(fault: fuzz.Fault) -> Failure:
    """Without the IR and the C, which the rerun shows. The span of a half-reduced case is of another text."""
    return replace(fault.failure, listings=(), place=None, span=fault.failure.span if fault.reduced else None)


def write_json(
    args: argparse.Namespace, plan: fuzz.Plan, tally: fuzz.Tally, saved: Sequence[Saved], **more: Any
) -> None:
    from irtrial.runner.reports.formats import environment

    failures = [
        {
            "file": path.as_posix(),
            "program": fault.case.id,
            "stage": fault.failure.stage,
            "kind": fault.failure.kind,
            "code": fault.failure.code,
            "message": fault.failure.message,
            "encoding": fault.failure.encoding,
            "target": fault.failure.target,
            "reduced": fault.reduced,
        }
        for path, fault in saved
    ]
    data = {
        "format": 1,
        "environment": environment(plan.options, args.scheduler),
        "seed": plan.seed,
        "summary": {**tally.summary(), "failures": len(saved), "interrupted": tally.interrupted},
        "failures": failures,
        "unsupported": dict(sorted(tally.unsupported.items())),
        "reach": tally.reach.as_json(),
    }
    files.write_json(args.json, data | more)


def files_line(saved: Sequence[Saved]) -> str:
    return f"{len(saved)} {'fault' if len(saved) == 1 else 'faults'} in {saved[0].path.parent}" if saved else "no fault"
