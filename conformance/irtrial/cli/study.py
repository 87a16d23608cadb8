"""Measure what passes cost to write and to keep right under each design, and which slips each lets through."""

from __future__ import annotations

import argparse
import re
from pathlib import Path
from typing import TYPE_CHECKING

from irtrial.cli.shared import outputs
from irtrial.cli.shared.common import FAILED, PASSED, UsageError, add_command, add_jobs
from irtrial.cli.study_tickets import check_tickets, one_of, simulate, take_ticket
from irtrial.files import write_json, write_text

if TYPE_CHECKING:
    from irtrial.study.model import Json, Solution, Study

RECORDS = Path("irtrial-study")


def configure(parser: argparse.ArgumentParser) -> None:
    _add_folders(parser, "folders")
    parser.add_argument(
        "--only", action="append", default=[], metavar="TASK", help="run this task alone; may be repeated"
    )
    parser.add_argument(
        "--corpus",
        action="append",
        default=[],
        type=Path,
        metavar="PATH",
        help="cases on which the arms' solutions must agree; may be repeated",
    )
    parser.add_argument("--slips", action="store_true", help="list every mutant, and the equivalent ones with reasons")
    parser.add_argument("--json", type=outputs.STUDY, metavar="FILE", help="write the whole result")
    parser.add_argument("--chart", type=outputs.CHART, metavar="FILE", help="write the chart, as SVG")
    add_jobs(parser)
    parser.set_defaults(action=_run, more_folders=[])
    actions = parser.add_subparsers(title="instead of running the study", metavar="[COMMAND]")

    summary = "score solutions of your own, and record the attempt"
    attempt = add_command(actions, "try", _try, summary)
    attempt.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a solution, or a folder of them")
    attempt.add_argument("--task", help="default: the file's name, or else the function that it defines")
    attempt.add_argument("--arm", help="default: the arm whose module the file imports")
    attempt.add_argument("--author", type=_author, default="anonymous", metavar="NAME")
    attempt.add_argument("--written-by", choices=("person", "model"), help="default: person")
    attempt.add_argument(
        "--blind",
        action="store_true",
        help="the author saw only the packet, so first attempts are counted",
    )
    _add_record(attempt)
    attempt.add_argument(
        "--json", type=outputs.SCORES, default=argparse.SUPPRESS, metavar="FILE", help="write the scores"
    )

    summary = "print all that an author gets: instructions, one arm's guide and the statements"
    packet = add_command(actions, "packet", _packet, summary)
    packet.add_argument("arm", metavar="ARM")

    summary = "hand out a maintenance ticket in an assigned arm, time it, and record the attempt"
    ticket = add_command(actions, "ticket", take_ticket, summary)
    ticket.add_argument("--author", type=_author, required=True, metavar="NAME")
    ticket.add_argument("--written-by", choices=("person", "model"), help="default: person")
    ticket.add_argument("--dir", type=outputs.folder, help="an empty folder to work in (default: AUTHOR-TICKET)")
    ticket.add_argument("--round", metavar="ID", help="hand out all of this round's tickets at once")
    ticket.add_argument("--arm", help="for whoever runs a trial: the arm of a new author")
    ticket.add_argument("--give-up", action="store_true", help="hand a ticket back unchanged, as a failure")
    _add_record(ticket)

    summary = "check that each ticket is still to be solved, can be solved, and catches a slip of direction"
    check = add_command(actions, "check-tickets", check_tickets, summary)
    check.add_argument("rounds", nargs="*", metavar="ROUND", help="default: all")
    for each in (attempt, packet, ticket, check):
        _add_folders(each, "more_folders")

    summary = "show the error rate and the power of the ticket trial's test, on made-up trials"
    simulation = add_command(actions, "simulate", simulate, summary)
    simulation.add_argument("--trials", type=int, default=1000, metavar="N", help="default: 1000")


def execute(args: argparse.Namespace) -> int:
    from irtrial.study import load_study

    status: int = args.action(load_study([*args.folders, *args.more_folders]), args)
    return status


def _add_folders(parser: argparse.ArgumentParser, name: str) -> None:
    purpose = "a folder with more tasks, arms, changes, tickets or attempts, whose code is run; may be repeated"
    parser.add_argument("--with", dest=name, action="append", default=[], type=Path, metavar="DIR", help=purpose)


def _add_record(parser: argparse.ArgumentParser) -> None:
    purpose = f"the study folder that keeps the attempt (default: {RECORDS})"
    parser.add_argument("--record", type=outputs.folder, default=RECORDS, metavar="DIR", help=purpose)


def _author(text: str) -> str:
    if not re.fullmatch(r"[^\W_][\w .@+-]{0,63}", text):
        raise argparse.ArgumentTypeError(f"`{text}` cannot name a folder; use letters, digits and hyphens")
    return text


def _run(study: Study, args: argparse.Namespace) -> int:
    from irtrial.study import render_chart, render_text, run_study

    if args.only:
        names = [*study.tasks, *(study.trial.tickets if study.trial else ())]
        study = study.only([one_of("task", task, names) for task in args.only])
    result = run_study(study, args.corpus, args.jobs)
    if args.json:
        write_json(args.json, result)
    if args.chart:
        write_text(args.chart, render_chart(result))
    print(render_text(result, every_slip=args.slips), end="")
    return PASSED if result["ok"] else FAILED


def _packet(study: Study, args: argparse.Namespace) -> int:
    print(study.packet(one_of("arm", args.arm, list(study.arms))), end="")
    return PASSED


def _try(study: Study, args: argparse.Namespace) -> int:
    from irtrial.study.judging.attempts import attempt_record, keep
    from irtrial.study.judging.judge import judge
    from irtrial.study.measures import effort
    from irtrial.study.report import references_of
    from irtrial.study.tables import render_attempt

    files = [file for path in args.paths for file in (sorted(path.glob("*.py")) if path.is_dir() else [path])]
    if not files:
        raise UsageError(f"there is no .py file in {', '.join(map(str, args.paths))}")
    solutions = [_solution(study, file, args.task, args.arm) for file in files]
    kept = [keep(args.record, each, args.author, args.written_by, args.blind) for each in solutions]
    failures = judge(study, solutions, args.jobs)
    attempts: list[Json] = []
    texts = []
    for solution, (path, number) in zip(solutions, kept, strict=True):
        task = study.tasks[solution.task]
        references = {each.arm: effort(each.source)._asdict() for each in references_of(study, task)}
        attempt = attempt_record(task, solution, failures[solution])
        attempts.append(attempt | {"arm": solution.arm, "attempt": number, "file": str(path), "references": references})
        texts.append(f"{render_attempt(attempt, solution.arm, references)}\n  attempt {number}, kept as {path}\n")
    if args.json:
        write_json(args.json, {"format": 1, "author": args.author, "attempts": attempts})
    passed = sum(attempt["passed"] for attempt in attempts)
    print(*texts, f"{passed} of {len(attempts)} passed", sep="\n")
    return PASSED if passed == len(attempts) else FAILED


def _solution(study: Study, file: Path, task: str | None, arm: str | None) -> Solution:
    from irtrial.cases.yaml.document import read_text
    from irtrial.study.model import Solution

    source = read_text(file)

    def only(noun: str, found: list[str]) -> str:
        if len(found) != 1:
            raise UsageError(f"{file}: cannot tell which {noun} this is for; give --{noun}")
        return found[0]

    # By the text, since a file with a syntax error is an attempt too.
    defined, imported = (re.findall(rf"^{word} +(\w+)", source, re.MULTILINE) for word in ("def", "from"))
    stem = file.name.partition(".")[0]
    task = task or (stem if stem in study.tasks else only("task", [each for each in study.tasks if each in defined]))
    arm = arm or only("arm", [name for name, each in study.arms.items() if each.module.__name__ in imported])
    return Solution(one_of("task", task, list(study.tasks)), one_of("arm", arm, list(study.arms)), source)
