"""Scoring the attempts at tickets."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from statistics import median

from irtrial.study.edits import applied
from irtrial.study.judging.judge import Failure, classify, judge
from irtrial.study.model import DIRECTION, WRITERS, Json, Solution, Study, Trial
from irtrial.study.tickets.analysis import Mark, difference, next_step, upper_bound
from irtrial.study.tickets.desk import in_arm


def judge_tickets(study: Study, solutions: Sequence[Solution], workers: int | None) -> dict[Solution, list[Failure]]:
    assert study.trial
    tasks = {name: ticket.task for name, ticket in study.trial.tickets.items()}
    return judge(replace(study, tasks=tasks), solutions, workers, compiled=False)


def ticket_faults(study: Study, names: Iterable[str], arms: Iterable[str], workers: int | None) -> list[str]:
    """How these tickets fall short of being solvable, still to be solved, and at the hazard."""
    assert study.trial
    tickets = [study.trial.tickets[name] for name in names]
    versions = [
        (ticket, [Solution(ticket.task.id, arm, in_arm(study, text, arm)) for text in texts])
        for arm in arms
        for ticket in tickets
        for texts in [(ticket.source, ticket.solution, ticket.slip)]
    ]
    failures = judge_tickets(study, [each for _, solutions in versions for each in solutions], workers)
    faults = []
    for ticket, (untouched, solved, slipped) in versions:
        found = [f"the solution fails {each.case}: {each.message}" for each in failures[solved]]
        found += [] if failures[untouched] else ["the pass closes it as it is"]
        found += [f"the pass fails {f.case}: {f.message}" for f in failures[untouched] if f.case.startswith("existing")]
        if classify(ticket.task, failures[slipped]) != DIRECTION:
            found.append("the slip must pass the goal's cases and fail a hazard")
        faults += [f"ticket {ticket.task.id}, `{solved.arm}`: {fault}" for fault in found]
    return faults


def tickets_record(study: Study, workers: int | None) -> tuple[Json, list[Solution]]:
    """The trial's record, and the attempts that passed."""
    trial = study.trial
    assert trial
    given = {(each.ticket, each.arm) for each in trial.attempts}
    before = {(name, arm): in_arm(study, trial.tickets[name].source, arm) for name, arm in given}
    solutions = [Solution(a.ticket, a.arm, applied(before[a.ticket, a.arm], a.edits)) for a in trial.attempts]
    failures = judge_tickets(study, solutions, workers)
    attempts = [
        {
            "ticket": attempt.ticket,
            "round": trial.tickets[attempt.ticket].round,
            "arm": attempt.arm,
            "author": attempt.author,
            "written_by": attempt.written_by,
            "seconds": attempt.seconds,
            "passed": not failures[solution],
            "mistake": classify(trial.tickets[attempt.ticket].task, failures[solution]),
            "failures": [failure._asdict() for failure in failures[solution]],
        }
        for attempt, solution in zip(trial.attempts, solutions, strict=True)
    ]
    models = [each for each in attempts if each["written_by"] == "model"]
    rounds = [
        {"id": name, "calibration": each.calibration, "summary": each.summary, **_totals(trial, own)}
        for name, each in trial.rounds.items()
        if (own := [attempt for attempt in models if attempt["round"] == name])
    ]
    record = {
        **_totals(trial, attempts),
        "compared": trial.compared,
        "rounds": rounds,
        "next_step": next_step([(each["failed"], each["attempts"]) for each in rounds if each["calibration"]]),
        "by_writer": {writer: _group(trial, own) for writer in WRITERS if (own := _where(attempts, written_by=writer))},
        "first_attempts": attempts,
    }
    return record, [each for each in solutions if not failures[each]]


def _group(trial: Trial, attempts: Sequence[Json]) -> Json:
    """Calibration tunes its tickets to the models, so their attempts at those tickets are not tested."""
    tested = [a for a in attempts if a["written_by"] != "model" or not trial.rounds[a["round"]].calibration]
    arms = [_where(tested, arm=arm) for arm in trial.compared]
    marks = [[Mark(each["ticket"], each["author"], not each["passed"]) for each in own] for own in arms]
    estimate = difference(*marks)
    return _totals(trial, attempts) | {"difference": estimate and estimate._asdict()}


def _totals(trial: Trial, attempts: Sequence[Json]) -> Json:
    arms = dict.fromkeys([*trial.compared, *[each["arm"] for each in attempts]])
    return _counts(attempts) | {"arms": {arm: _arm_totals(_where(attempts, arm=arm)) for arm in arms}}


def _counts(attempts: Sequence[Json]) -> Json:
    return {
        "tickets": len({each["ticket"] for each in attempts}),
        "authors": len({each["author"] for each in attempts}),
        "attempts": len(attempts),
        "failed": sum(not each["passed"] for each in attempts),
        "direction_mistakes": sum(each["mistake"] == DIRECTION for each in attempts),
    }


def _arm_totals(attempts: Sequence[Json]) -> Json:
    counts, hit = _counts(attempts), len({each["ticket"] for each in attempts if not each["passed"]})
    times = [each["seconds"] for each in attempts if each["seconds"] is not None]
    return counts | {
        "tickets_failed": hit,
        "upper_bound": upper_bound(hit, counts["tickets"]) if attempts else None,
        "median_seconds": median(times) if times else None,
    }


def _where(attempts: Iterable[Mapping[str, object]], **wanted: object) -> list[Json]:
    return [dict(each) for each in attempts if all(each[key] == value for key, value in wanted.items())]
