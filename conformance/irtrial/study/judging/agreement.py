"""On other people's programs, all arms' solutions to a task give the same answer or the same C."""

import difflib
from collections.abc import Callable, Iterable, Sequence
from itertools import zip_longest

from bufir import ir
from bufir.codegen import generate
from bufir.errors import IRError
from bufir.passes.manager import run_passes
from irtrial.cases import Case
from irtrial.runner.workers.pool import Lost, checkpoint, map_jobs
from irtrial.study.judging.judge import TIME_LIMIT
from irtrial.study.judging.running import Stopped, call, load_solution, observed, represented, rewritten_module
from irtrial.study.model import Arm, Json, Solution, Study, Task
from irtrial.study.programs import Arguments, Program

EXAMPLES = 2
"""How many choices of arguments are tried for one task on one program."""

_LOWERING = ("lower-init", "lower-match-buffer", "lower-views", "lower-blocks")  # the tasks' programs have no blocks
_STOPPED = "stopped: "


def agreement(study: Study, references: Sequence[Solution], cases: Sequence[Case], workers: int | None) -> Json:
    compared, outside = dict.fromkeys(study.tasks, 0), 0
    disagreements, unread = [], []
    done = dict(
        map_jobs(
            lambda at: _outcomes(study, references, cases[at]),
            range(len(cases)),
            workers=workers,
            timeout=TIME_LIMIT * 6,
        )
    )
    for at, case in enumerate(cases):
        found = done[at]
        if found is None:
            unread.append(case.id)
        elif isinstance(found, Lost):
            disagreements.append({"case": case.id, "task": found.label, "message": found.reason})
        else:
            for task, message in found:
                if message is None:
                    outside += 1
                    continue
                compared[task] += 1
                disagreements += [{"case": case.id, "task": task, "message": message}] if message else []
    return {
        "programs": len(cases) - len(unread),
        "unread": unread,
        "compared": sum(compared.values()),
        "by_task": compared,
        "stopped_in_every_arm": outside,
        "disagreements": disagreements,
    }


def _outcomes(study: Study, references: Sequence[Solution], case: Case) -> list[tuple[str, str | None]] | None:
    """For each comparison: how the arms differ, "" if they do not, or None if none of them came to a result."""
    prepared: dict[object, tuple[ir.Module, Program]] = {}
    try:
        for arm in {study.arms[each.arm].representation: study.arms[each.arm] for each in references}.values():
            with arm.in_force():
                module = run_passes(case.parse(arm.encoding), _LOWERING)
                prepared[arm.representation] = module, represented(module, arm)
    except IRError:
        return None
    found = []
    for task in study.tasks.values():
        results = {}
        for solution in [each for each in references if each.task == task.id]:
            checkpoint(f"{task.id} ({solution.arm})")
            arm = study.arms[solution.arm]
            with arm.in_force():
                results[arm.name] = _results(task, arm, solution, *prepared[arm.representation])
        if len(results) > 1:
            found += [(task.id, _difference(results, texts)) for texts in zip_longest(*results.values(), fillvalue="")]
    return found


def _results(task: Task, arm: Arm, solution: Solution, module: ir.Module, program: Program) -> list[str]:
    if hasattr(task.driver, "prepare"):
        program = task.driver.prepare(program)
    if hasattr(task.driver, "examples"):
        examples = list(task.driver.examples(program))[:EXAMPLES]
    else:
        examples = [] if any(case.arguments for case in task.cases) else [task.driver.arguments(program, {})]

    def result(arguments: Arguments, function: Callable[..., object]) -> str:
        value = call(function, arguments)
        if not task.rewrites:
            return observed(task, program, value, {})
        return generate(rewritten_module(module, program, arm, arguments, value), "c -O0").source

    texts = []
    for arguments in examples:
        try:
            texts.append(result(arguments, load_solution(solution.source, task, arm)))
        except Stopped as stop:
            texts.append(f"{_STOPPED}{stop.stage}: {stop.message}")
        except IRError as error:
            texts.append(f"{_STOPPED}{error.code}")
    return texts


def _difference(arms: Iterable[str], texts: Sequence[str]) -> str | None:
    if all(text.startswith(_STOPPED) for text in texts):
        return None
    (first, wanted), *others = zip(arms, texts, strict=True)
    for arm, text in others:
        if text != wanted:
            lines = difflib.unified_diff(wanted.splitlines(), text.splitlines(), first, arm, n=0, lineterm="")
            return "\n".join([line[:200] for line in lines][:12])
    return ""
