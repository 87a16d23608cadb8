"""Running the study, and its result as plain data."""

import ast
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from irtrial.cases import CaseError, Place, load
from irtrial.cases.yaml.document import read_text
from irtrial.study.judging.agreement import agreement
from irtrial.study.judging.attempts import scored, submissions, trial_record
from irtrial.study.judging.evolution import evolution
from irtrial.study.judging.judge import Failure, judge
from irtrial.study.judging.slips import Mutant, classifier_check, mutants, slip_record, slip_totals
from irtrial.study.judging.typecheck import type_checking
from irtrial.study.measures import port_tokens
from irtrial.study.model import EXPLICIT, UNIFIED, Arm, Json, Solution, Study, Task
from irtrial.study.reading.records import FORMAT
from irtrial.study.tickets.report import tickets_record
from irtrial.study.verdicts.claims import Evidence, verdicts
from irtrial.study.verdicts.costs import arm_costs, by_kind, compared_tasks, solution, solutions
from irtrial.study.verdicts.history import history

CATCH_RATE = 0.95
"""The least share of slips that the cases must catch for their verdicts to be worth having."""

LIMITS = (
    "The reference solutions, the repairs, the tickets, the cases and the census labels are model-written.",
    "The shipped attempts are by fresh contexts of one model, which are far more alike than people and need not err as "
    "people do. They were told to stay blind, but not sandboxed. An author's tickets all hold the same kind of hazard.",
    "The tasks are few and reduced, and Python is not C++. Savings are shares of short passes, and would be less of "
    "real ones.",
    "A change to the IR is judged by running the passes. A type checker or a default hook that refuses would turn some "
    "silent failures into loud ones, in any arm.",
    'Possible slips show what can go wrong, not what does. "Nothing" grades the cases, not the design.',
)


def run_study(study: Study, corpus: Iterable[str | Path] = (), workers: int | None = None) -> Json:
    """Every measure and verdict. The result is the same on every run and machine."""
    foreign = load(paths) if (paths := list(corpus)) else None
    references = [reference for task in study.tasks.values() for reference in references_of(study, task)]
    made = {reference: mutants(study, reference) for reference in references}
    typed = [*references, *[mutant.solution for each in made.values() for mutant in each]]
    attempts = [each for author in study.authors for each in submissions(author).values()]
    common = compared_tasks(study)
    problems: list[str] = []
    with type_checking([each.source for each in typed], study.arms.values()) as wait:
        failures = judge(study, [*typed, *attempts], workers)
        tickets, closed = tickets_record(study, workers) if study.trial else (None, [])
        sound, passed = ([each for each in group if not failures[each]] for group in (references, attempts))
        changes = _evolution(
            study, [each for each in sound if each.task in common], [*passed, *closed], workers, problems
        )
        type_errors = wait()

    tasks = [_task_record(study, task, made, failures, type_errors, problems) for task in study.tasks.values()]
    compared = [task for task in tasks if task["id"] in common]
    arms = {name: _arm_record(study, arm, tasks, compared) for name, arm in study.arms.items()}
    totals = slip_totals([each["slips"] for task in tasks for each in task["arms"].values()], study.slip_kinds)
    if totals["tried"] and totals["case_catch_rate"] < CATCH_RATE:
        problems.append(
            f"the cases catch {totals['case_catch_rate']:.1%} of the slips, and must catch {CATCH_RATE:.0%}"
        )
    agreed = None if foreign is None else agreement(study, references, foreign, workers)
    if agreed:
        problems += [f"{d['task']}: the arms disagree on {d['case']}\n{d['message']}" for d in agreed["disagreements"]]
        problems += [] if agreed["compared"] else ["no program of the corpus could be compared"]
    kinds = by_kind(study, compared)
    result = {
        "format": FORMAT,
        "ok": not problems,
        "problems": problems,
        "claims": verdicts(Evidence(compared, study.weights, changes, tickets)) if study.census else [],
        "baseline": study.baseline,
        "compared_tasks": common,
        "arms": arms,
        "kinds": kinds,
        "evolution": changes,
        "tickets": tickets,
        "slips": totals,
        "agreement": agreed,
        "history": history(study.census, compared, kinds) if study.census else None,
        "limits": LIMITS if study.census else LIMITS[-1:],
        "tasks": tasks,
        "trial": trial_record(study, failures) | {"classifier": classifier_check(tasks)},
    }
    return dict(_rounded(result))


def _evolution(
    study: Study, references: list[Solution], submissions: list[Solution], workers: int | None, problems: list[str]
) -> list[Json]:
    own = {(each.task, each.arm): each for each in references}
    by_arm = {
        (task, arm): own[task, solver]
        for task in study.tasks
        for arm in study.arms
        if (solver := study.solver(arm, task)) and (task, solver) in own
    }
    records = []
    for change in study.changes.values():
        record, faults = evolution(study, change, by_arm, [] if change.variant_of else submissions, workers)
        records.append(record)
        problems += faults
    return records


def _arm_record(study: Study, arm: Arm, tasks: Sequence[Json], compared: Sequence[Json]) -> Json:
    solved = solutions(compared, arm.name)
    return {
        "summary": arm.summary,
        "encoding": arm.encoding,
        "solved": sum(solution(task, arm.name) is not None for task in tasks),
        **arm_costs(study, compared, arm),
        "slips": solved and slip_totals([each["slips"] for each in solved], study.slip_kinds),
    }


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


def _task_record(
    study: Study,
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
        "inherited": {arm: by for arm in study.arms if (by := study.solver(arm, task.id)) not in (None, arm)},
    }


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(each) for each in value]
    return round(value, 4) + 0.0 if isinstance(value, float) else value
