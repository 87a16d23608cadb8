"""Running the study, and its result as plain data."""

import ast
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from irtrial.cases import CaseError, Place, load
from irtrial.cases.yaml.document import read_text
from irtrial.study.agreement import agreement
from irtrial.study.attempts import scored, submissions, trial_record
from irtrial.study.claims import verdicts
from irtrial.study.costs import arm_costs, by_kind
from irtrial.study.folders import FORMAT
from irtrial.study.history import history
from irtrial.study.judge import Failure, judge
from irtrial.study.measures import port_tokens
from irtrial.study.model import EXPLICIT, UNIFIED, Json, Solution, Study, Task
from irtrial.study.slips import Mutant, classifier_check, mutants, slip_record, slip_totals
from irtrial.study.typecheck import type_checking

CATCH_RATE = 0.95
"""The least share of slips that the cases must catch for their verdicts to be worth having."""

LIMITS = (
    "The reference solutions, the cases and the census labels are model-written.",
    "The shipped trial's authors are fresh contexts of one model. They often write the same code, so they are far less "
    "independent than people, and they need not err as people do. They were told to stay blind, but not sandboxed.",
    "The tasks are few and reduced. Savings are shares of short passes, and would be less of real ones.",
    "Python is not C++. The references write each hook as a method, as C++ must. Python can also bind one function to "
    "both hooks; against `explicit` written that way, `unified` saves too little for T0.",
    "`explicit+util` has its helper in the base classes, and `unified` has no shortcut such as `load.buffer`. Other "
    "choices would move the figures.",
    'Possible slips show what can go wrong, not what does. "Nothing" grades the cases, not the design.',
)


def run_study(study: Study, corpus: Iterable[str | Path] = (), workers: int | None = None) -> Json:
    """Every measure and verdict. The result is the same on every run and machine."""
    foreign = load(paths) if (paths := list(corpus)) else None
    references = [reference for task in study.tasks.values() for reference in references_of(study, task)]
    made = {reference: mutants(study, reference) for reference in references}
    typed = [*references, *[mutant.solution for each in made.values() for mutant in each]]
    attempts = [solution for author in study.authors for solution in submissions(author).values()]
    with type_checking([solution.source for solution in typed], study.arms.values()) as wait:
        failures = judge(study, [*typed, *attempts], workers)
        type_errors = wait()

    problems: list[str] = []
    tasks = [_task_record(task, made, failures, type_errors, problems) for task in study.tasks.values()]
    slips = {arm: [task["arms"][arm]["slips"] for task in tasks if arm in task["arms"]] for arm in study.arms}
    arms = {
        name: {
            "encoding": arm.encoding,
            **arm_costs(study, tasks, arm),
            "slips": slip_totals(slips[name], study.slip_kinds),
        }
        for name, arm in study.arms.items()
    }
    totals = slip_totals([record for records in slips.values() for record in records], study.slip_kinds)
    if totals["tried"] and totals["case_catch_rate"] < CATCH_RATE:
        problems.append(
            f"the cases catch {totals['case_catch_rate']:.1%} of the slips, and must catch {CATCH_RATE:.0%}"
        )
    agreed = None if foreign is None else agreement(study, references, foreign, workers)
    if agreed:
        problems += [f"{d['task']}: the arms disagree on {d['case']}\n{d['message']}" for d in agreed["disagreements"]]
        problems += [] if agreed["compared"] else ["no program of the corpus could be compared"]
    kinds, trial = by_kind(study, tasks), trial_record(study, failures)
    result = {
        "format": FORMAT,
        "ok": not problems,
        "problems": problems,
        "claims": verdicts(tasks, trial["authors"]),
        "arms": arms,
        "kinds": kinds,
        "slips": totals,
        "agreement": agreed,
        "history": history(study.census, tasks, kinds, arms),
        "limits": LIMITS,
        "tasks": tasks,
        "trial": trial | {"classifier": classifier_check(tasks)},
    }
    return dict(_rounded(result))


def references_of(study: Study, task: Task) -> list[Solution]:
    found = []
    for arm in [arm for arm in study.arms if arm in task.solutions]:
        source = read_text(task.solutions[arm])
        try:
            statements = ast.parse(source).body
        except SyntaxError as error:
            raise CaseError(error.msg, Place(str(task.solutions[arm]), error.lineno or 1, error.offset or 1)) from None
        if not any(isinstance(stmt, ast.FunctionDef) and stmt.name == task.id for stmt in statements):
            raise CaseError(f"the file does not define the function `{task.id}`", Place(str(task.solutions[arm])))
        found.append(Solution(task.id, arm, source))
    return found


def figure(result: Json, path: str) -> Any:
    """The value at a dotted path, in which an item of a list goes by its id: `tasks.cache_read.arms.unified.tokens`."""
    value: Any = result
    for step in path.split("."):
        if isinstance(value, list):
            value = {item["id"]: item for item in value if isinstance(item, dict) and "id" in item}
        if not isinstance(value, dict) or step not in value:
            raise KeyError(path)
        value = value[step]
    return value


def _task_record(
    task: Task,
    made: Mapping[Solution, Sequence[Mutant]],
    failures: Mapping[Solution, Sequence[Failure]],
    type_errors: Mapping[str, Sequence[str]],
    problems: list[str],
) -> Json:
    arms: Json = {}
    for reference in [each for each in made if each.task == task.id]:
        faults = [f"fails case {failure.case}: {failure.message}" for failure in failures[reference][:1]]
        faults += [f"is not clean under mypy --strict: {error}" for error in type_errors[reference.source][:1]]
        # Whatever is wrong with a solution is wrong with its mutants, and would count as catching them.
        slips, listing = slip_record(task, reference.arm, made[reference], failures, type_errors)
        if faults:
            slips, listing = {"tried": 0, "caught": 0, "mutants": [], "equivalent": []}, []
        problems += [f"{task.id}: the `{reference.arm}` solution {fault}" for fault in faults]
        problems += [f"{task.id}, `{reference.arm}`: {fault}" for fault in listing]
        arms[reference.arm] = scored(reference, failures[reference]) | {"source": reference.source, "slips": slips}
    both = EXPLICIT in arms and UNIFIED in arms
    return {
        "id": task.id,
        "kind": task.kind,
        "stands_for": task.stands_for,
        "statement": task.statement,
        "cases": len(task.cases),
        "port_tokens": port_tokens(arms[EXPLICIT]["source"], arms[UNIFIED]["source"]) if both else None,
        "arms": arms,
    }


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(each) for each in value]
    return round(value, 4) + 0.0 if isinstance(value, float) else value
