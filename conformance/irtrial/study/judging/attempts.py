"""Actual slips: scoring authors' attempts, and keeping them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path
from statistics import median

import yaml

from irtrial.cases import CaseError, Place
from irtrial.cases.yaml.document import read_text
from irtrial.files import write_text
from irtrial.study.judging.judge import Failure, classify
from irtrial.study.measures import Effort, effort, tokens
from irtrial.study.model import BLIND, DIRECTION, Author, Json, Solution, Study, Task
from irtrial.study.reading.folders import SUBMISSION
from irtrial.study.reading.records import FORMAT, read_record
from irtrial.study.verdicts.costs import median_saving

MISSING = "missing"


def submissions(author: Author) -> dict[str, Solution]:
    return {task: Solution(task, author.arm, read_text(path)) for task, path in author.first_attempts.items() if path}


def scored(solution: Solution, failures: Sequence[Failure]) -> Json:
    try:
        measures: Json = effort(solution.source)._asdict()
    except (SyntaxError, ValueError):
        measures = dict.fromkeys(Effort._fields)
    return {"passed": not failures, **measures, "failures": [failure._asdict() for failure in failures]}


def attempt_record(task: Task, solution: Solution | None, failures: Sequence[Failure]) -> Json:
    if solution is None:
        return {"task": task.id, "mistake": MISSING, "passed": False, **dict.fromkeys(Effort._fields), "failures": []}
    return {"task": task.id, "mistake": classify(task, failures), **scored(solution, failures)}


def trial_record(study: Study, failures: Mapping[Solution, Sequence[Failure]]) -> Json:
    authors = []
    for author in study.authors:
        handed_in = submissions(author)
        attempts = [
            attempt_record(study.tasks[task], solution := handed_in.get(task), failures[solution] if solution else ())
            for task in author.first_attempts
        ]
        authors.append(
            {
                "id": author.id,
                "arm": author.arm,
                "written_by": author.written_by,
                "blind": author.blind,
                "attempts": attempts,
            }
        )
    blind = {arm: own for arm in study.arms if (own := [a for a in authors if a["arm"] == arm and a["blind"]])}
    arms = {arm: _summary(study, own) for arm, own in blind.items()}
    for arm, summary in arms.items():
        writers = [author for author in study.authors if author.arm == arm and author.blind]
        summary["distinct_attempts"] = len(
            {_shape(each) for author in writers for each in submissions(author).values()}
        )
    # The median author stands in for the reference solution, as a check on how that was written.
    as_tasks = [
        {"arms": {arm: {"tokens": size} for arm in arms if (size := arms[arm]["median_tokens"].get(task.id))}}
        for task in study.tasks.values()
        if task.kind == BLIND
    ]
    for arm, summary in arms.items():
        summary["median_saving"] = median_saving(as_tasks, arm, study.baseline)
    return {"arms": arms, "authors": authors}


def _shape(solution: Solution) -> tuple[str, ...]:
    """Equal for attempts that differ only in layout, comments and names."""
    try:
        return solution.task, *tokens(solution.source)
    except (SyntaxError, ValueError):
        return solution.task, solution.source


def _summary(study: Study, authors: Sequence[Json]) -> Json:
    attempts = [attempt for author in authors for attempt in author["attempts"]]
    aware = [attempt for attempt in attempts if study.tasks[attempt["task"]].kind != BLIND]
    sizes = {task: [a["tokens"] for a in attempts if a["task"] == task and a["passed"]] for task in study.tasks}
    return {
        "authors": len(authors),
        "attempts": len(attempts),
        "passed": sum(attempt["passed"] for attempt in attempts),
        "direction_attempts": len(aware),
        "direction_mistakes": sum(attempt["mistake"] == DIRECTION for attempt in aware),
        "mistakes": dict(sorted(Counter(attempt["mistake"] for attempt in attempts if attempt["mistake"]).items())),
        "median_tokens": {task: median(each) for task, each in sizes.items() if each},
    }


def keep(root: Path, solution: Solution, author: str, written_by: str | None, blind: bool) -> tuple[Path, int]:
    """Store an attempt beside the author's earlier ones. Gives its file and its number, counted from 1."""
    folder = root / "trial" / solution.arm / author
    label = folder / "author.yaml"
    if not label.exists():
        record = {"format": FORMAT, "written_by": written_by or "person", "blind": blind}
        write_text(label, yaml.safe_dump(record, sort_keys=False))
    fields = read_record(label, ("written_by", "blind"), ("tasks", "note"))
    for number in count(1):
        path = folder / f"{solution.task}{f'.{number}' if number > 1 else ''}{SUBMISSION}"
        if not path.exists():
            break
        if read_text(path) == solution.source:
            return path, number
    if written_by not in (None, fields["written_by"].text()) or (number == 1 and blind != fields["blind"].boolean()):
        stated = f"a {fields['written_by'].text()} and {'' if fields['blind'].boolean() else 'not '}blind"
        raise CaseError(
            f"the author is recorded as {stated}", Place(str(label)), "say the same, or use another --author"
        )
    write_text(path, solution.source)
    return path, number
