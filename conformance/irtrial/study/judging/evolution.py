"""The cost of change: the IR changes under finished passes, which stay right, fail loudly or go silently wrong."""

import sys
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from irtrial.cases import CaseError, Place
from irtrial.cases.yaml.document import read_text
from irtrial.study.code import load_module
from irtrial.study.edits import applied
from irtrial.study.judging.judge import Failure, judge
from irtrial.study.judging.running import RESULT, parsed
from irtrial.study.measures import port_tokens
from irtrial.study.model import Arm, Change, Json, Solution, Study, Task
from irtrial.study.programs import Program

RIGHT, LOUD, SILENT = OUTCOMES = ("right", "loud", "silent")


def evolution(
    study: Study,
    change: Change,
    references: Mapping[tuple[str, str], Solution],
    submissions: Sequence[Solution],
    workers: int | None,
) -> tuple[Json, list[str]]:
    """The change's record, and its problems. Every solution given was right before; `references` go by task and arm."""
    with _changed(study, change) as (arms, code):
        wanted = {each.task for each in (*references.values(), *submissions)}
        tickets = study.trial.tickets.values() if study.trial else ()
        everything = [*study.tasks.values(), *[ticket.task for ticket in tickets]]
        exercising = [_exercising(task, change, code) for task in everything if task.id in wanted]
        tasks = {task.id: task for task in exercising if task.cases}
        changed = replace(study, arms=arms, tasks=tasks)

        def judged(within: Study, represent: object, solutions: Sequence[Solution]) -> dict[Solution, list[Failure]]:
            for arm in arms.values():
                vars(arm.module).update(represent=represent, expand=code["expand"])
            linked = {each: _linked(each, arms[each.arm], code) for each in solutions}
            failures = judge(within, list(linked.values()), workers, compiled=False)
            return {each: failures[linked[each]] for each in solutions}

        reached = {key: each for key, each in references.items() if each.task in tasks and key[1] in arms}
        submitted = [each for each in submissions if each.task in tasks and each.arm in arms]
        outcomes = {
            each: _outcome(failures)
            for each, failures in judged(changed, code["represent"], [*reached.values(), *submitted]).items()
        }
        repairs = {
            each: each._replace(source=applied(each.source, change.repairs[each.task, each.arm]))
            for each in reached.values()
            if outcomes[each] != RIGHT and (each.task, each.arm) in change.repairs
        }
        # A repair must also be right where the program makes no use of the change.
        trials = [judged(changed, code["represent"], list(repairs.values()))]
        trials += [judged(replace(study, arms=arms), code.get("adopt"), list(repairs.values()))]

    problems = [
        f"{each.task}: the `{each.arm}` repair for `{change.name}` fails case {failure.case}: {failure.message}"
        for failures in trials
        for each in failures
        for failure in failures[each][:1]
    ]

    def row(solution: Solution) -> Json:
        repair, broken = repairs.get(solution), outcomes[solution] != RIGHT
        return {
            "outcome": outcomes[solution],
            "edits": len(change.repairs[solution.task, solution.arm]) if repair else None if broken else 0,
            "edit_tokens": port_tokens(solution.source, repair.source) if repair else None if broken else 0,
        }

    rows = {each: row(each) for each in reached.values()}
    names = list(dict.fromkeys(task for task, _ in reached))
    records = {
        name: _totals([rows[reached[task, name]] for task in names])
        | {
            "ir_edits": _ir_edits(change, arm),
            "submissions": _counted([outcomes[s] for s in submitted if s.arm == name and s.task in study.tasks]),
            "tickets": _counted([outcomes[s] for s in submitted if s.arm == name and s.task not in study.tasks]),
            "tasks": {task: rows[reached[task, name]] for task in names},
        }
        for name, arm in arms.items()
        if names and all((task, name) in reached for task in names)
    }
    record = {"id": change.name, "change": change.name, "summary": change.summary, "variant_of": change.variant_of}
    return record | {"passes": len(names), "arms": records}, problems


def _outcome(failures: Sequence[Failure]) -> str:
    """A wrong result that nothing warned of outweighs a crash on another program."""
    return SILENT if any(each.stage == RESULT for each in failures) else LOUD if failures else RIGHT


def _counted(outcomes: Sequence[str]) -> dict[str, int]:
    return dict.fromkeys(OUTCOMES, 0) | Counter(outcomes)


def _totals(rows: Sequence[Json]) -> Json:
    """With a repair missing, the cost of the repairs is unknown."""
    sizes = {key: [row[key] for row in rows] for key in ("edits", "edit_tokens")}
    costs = {key: None if None in each else sum(each) for key, each in sizes.items()}
    return {**_counted([row["outcome"] for row in rows]), **costs}


def _ir_edits(change: Change, arm: Arm | None) -> int:
    return len(change.ir_edits.get(arm.name, ())) + _ir_edits(change, arm.extends) if arm else 0


def _exercising(task: Task, change: Change, code: Mapping[str, Any]) -> Task:
    """The task with just those cases that hold what is new, and that ask only for a right result."""
    own = change.cases is not None and not any(case.same_outputs for case in task.cases)
    cases = (change.cases or {}).get(task.id, ()) if own else task.cases
    return replace(
        task,
        cases=tuple(
            replace(case, at_most={}, answer=None if task.id in change.optimisations else case.answer)
            for case in cases
            if code["holds"](Program(parsed(case.case).entry))
        ),
    )


def _linked(solution: Solution, arm: Arm, code: Mapping[str, Any]) -> Solution:
    """With the imports that a repair may need, and with what the change puts in the place of the library's names."""
    names = [name for name in arm.module.__all__ if not name.startswith("changed_")]
    names += [f"changed_{name} as {name}" for name in code.get("__all__", ())]
    imports = f"from bufir.ir import Expr, Stmt\nfrom {arm.module.__name__} import {', '.join(names)}"
    return solution._replace(source=f"{solution.source}\n{imports}\n")


@contextmanager
def _changed(study: Study, change: Change) -> Iterator[tuple[dict[str, Arm], dict[str, Any]]]:
    """The arms for which the change has edits, with these made, and the names that the change's code defines."""
    before = {arm.module.__name__: arm.module for arm in study.arms.values()}
    arms: dict[str, Arm] = {}

    def edited(arm: Arm) -> Arm:
        if arm.name not in arms:
            base, name = arm.extends and edited(arm.extends), arm.module.__name__
            path = arm.folder / f"{name}.py"
            module = load_module(path, name, (), applied(read_text(path), change.ir_edits.get(arm.name, ())))
            if base:  # Its solutions get the nodes that the change adds to the arm which it extends.
                added = [key for key in base.module.__all__ if key not in before[base.module.__name__].__all__]
                vars(module).update({key: getattr(base.module, key) for key in added}, __all__=module.__all__ + added)
            arms[arm.name] = replace(arm, module=module, extends=base)
        return arms[arm.name]

    try:
        listed = {name: edited(arm) for name, arm in study.arms.items() if name in change.ir_edits}
        code: dict[str, Any] = {}
        for path in change.files:
            code |= vars(load_module(path, f"irtrial_change_{path.parent.name}", ()))
        if missing := [name for name in ("holds", "represent", "expand") if name not in code]:
            raise CaseError(f"the file does not define `{missing[0]}`", Place(str(change.files[-1])))
        stand_ins = {f"changed_{name}": code[name] for name in code.get("__all__", ())}
        for arm in listed.values():
            vars(arm.module).update(stand_ins, __all__=[*arm.module.__all__, *stand_ins])
        yield listed, code
    finally:
        sys.modules.update(before)
