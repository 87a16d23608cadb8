"""`irtrial study ticket` and `irtrial study simulate`: taking part in the trial of T1, and checking its test."""

from __future__ import annotations

import argparse
import contextlib
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from irtrial.cases.errors import alternatives
from irtrial.cli.shared.common import FAILED, PASSED, UsageError
from irtrial.study.tickets.simulation import AUTHORS, TICKETS, WORLDS, detection_rate

if TYPE_CHECKING:
    from irtrial.study.model import Study
    from irtrial.study.tickets.desk import Desk


def take_ticket(study: Study, args: argparse.Namespace) -> int:
    from irtrial.study.tickets.desk import Desk
    from irtrial.study.tickets.folders import with_attempts

    if study.trial is None:
        raise UsageError("a study with a `study.yaml` has no tickets")
    study = replace(study, trial=with_attempts(study.trial, args.record, study.arms))
    desk = Desk(args.record, args.author)
    if desk.folder is None:
        if args.give_up:
            raise UsageError(f"{args.author} has no ticket out")
        _hand_out(study, desk, args)
        print("When you are done, " + ("press Enter, or " * sys.stdin.isatty()) + "run this command again.", flush=True)
        if not _entered():
            return PASSED
    return _hand_in(study, desk, args)


def _entered() -> bool:
    with contextlib.suppress(KeyboardInterrupt):
        return sys.stdin.isatty() and bool(sys.stdin.readline())
    return False


def _hand_out(study: Study, desk: Desk, args: argparse.Namespace) -> None:
    from irtrial.study.tickets.desk import PACKET, assigned_arm, next_ticket
    from irtrial.study.tickets.spelling import can_spell

    trial = study.trial
    assert trial
    earlier = [each for each in trial.attempts if each.author == args.author]
    if earlier and not desk.record:
        raise UsageError(f"the study already has an author `{args.author}`; choose another name")
    for key, given in (("arm", args.arm), ("written_by", args.written_by)):
        if given and desk.record.get(key, given) != given:
            raise UsageError(f"{args.author} is recorded with `{key}: {desk.record[key]}`; use another --author")
    writer = desk.record.get("written_by") or args.written_by or "person"
    arm = desk.record.get("arm") or args.arm or assigned_arm(trial, args.author, writer, desk.waiting_arms())
    one_of("arm with a shared hook named", arm, [name for name, each in study.arms.items() if can_spell(each)])
    if args.round:
        seen, name = {each.ticket for each in earlier}, one_of("round", args.round, list(trial.rounds))
        tickets = [each for each in trial.tickets.values() if each.round == name and each.task.id not in seen]
    else:
        tickets = list(filter(None, [next_ticket(trial, args.author, arm, writer)]))
    if not tickets:
        raise UsageError(f"{args.author} has tried every ticket{f' of round {args.round}' if args.round else ''}")
    folder = args.dir or Path(f"{args.author}-{f'round-{args.round}' if args.round else tickets[0].task.id}")
    desk.hand_out(study, tickets, arm, writer, folder)
    print(f"Your arm is `{arm}`, and the clock is running. Start with {folder / PACKET}.")


def _hand_in(study: Study, desk: Desk, args: argparse.Namespace) -> int:
    from irtrial.study.tickets.report import judge_tickets

    solutions = desk.hand_in(study, args.give_up)
    failures = judge_tickets(study, solutions, args.jobs)
    # The failing cases would tell the author what to look out for in the next ticket.
    for solution in solutions:
        seconds = desk.record["attempts"][solution.task].get("seconds")
        took = "" if seconds is None else f", in {seconds // 60} min {seconds % 60} s"
        print(f"{solution.task}: {'FAILED' if failures[solution] else 'passed'}{took}")
    print(f"Kept in {desk.path}. `irtrial study --with {args.record}` counts it.")
    return FAILED if any(failures.values()) else PASSED


def check_tickets(study: Study, args: argparse.Namespace) -> int:
    from irtrial.study.tickets.report import ticket_faults

    trial = study.trial
    if trial is None:
        raise UsageError("a study with a `study.yaml` has no tickets")
    rounds = [one_of("round", name, list(trial.rounds)) for name in args.rounds] or trial.rounds
    names = [name for name, ticket in trial.tickets.items() if ticket.round in rounds]
    faults = ticket_faults(study, names, trial.compared, args.jobs)
    print(*faults, f"{len(names)} tickets, {len(faults)} faults", sep="\n")
    return FAILED if faults else PASSED


def simulate(study: Study, args: argparse.Namespace) -> int:
    from irtrial.study.tables import table

    if args.trials < 1:
        raise UsageError("--trials must be at least 1")
    print(f"Differences found in {args.trials} trials of {TICKETS} tickets, with {AUTHORS} authors an arm")
    for differs, title in ((False, "The arms are equal (should be 5% or less)"), (True, "The arms differ")):
        worlds = [world for world in WORLDS if world.differs == differs]
        print(title, *table([[f"  {w.name}", f"{detection_rate(w, args.trials):.1%}"] for w in worlds]), sep="\n")
    return PASSED


def one_of(noun: str, name: str, known: list[str]) -> str:
    if name not in known:
        raise UsageError(f"there is no {noun} `{name}`; {alternatives(name, known)}")
    return name
