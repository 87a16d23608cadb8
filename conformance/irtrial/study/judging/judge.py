"""Judging solutions by behaviour: their answers, and what the programs that they make compute."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from bufir import ir
from bufir.codes import PROMISES
from bufir.errors import IRError
from irtrial.cases import Case, CaseError, Expect, bind
from irtrial.oracle import interpret
from irtrial.runner import Options, check_options, run_cases
from irtrial.runner.judging.compare import expected_difference
from irtrial.runner.workers.pool import Lost, Pool, checkpoint
from irtrial.study.code import describe
from irtrial.study.judging.running import (
    COMPILED,
    CRASH,
    REFUSED,
    RESULT,
    UNDONE,
    Stopped,
    call,
    load_solution,
    observed,
    parsed,
    represented,
    rewritten_module,
)
from irtrial.study.model import DIRECTION, EXPLICIT, PROBES, Arm, Solution, Study, Task, TaskCase
from irtrial.study.programs import Contents, Program

TIME_LIMIT = 10.0
"""Seconds for one solution on one case. A reference solution takes about a millisecond."""

MAX_STEPS = 1_000_000


class Failure(NamedTuple):
    case: str
    stage: str
    message: str


def judge(
    study: Study,
    solutions: Sequence[Solution],
    workers: int | None = None,
    time_limit: float = TIME_LIMIT,
    *,
    compiled: bool = True,
) -> dict[Solution, list[Failure]]:
    """The cases that each solution fails. One that crashes or hangs costs only itself.

    A rewritten program runs in the oracle and, if `compiled`, as C.
    """
    distinct = list(dict.fromkeys(solutions))
    examiner = _Examiner(study, distinct, compiled)
    failures: dict[Solution, dict[str, Failure]] = {solution: {} for solution in distinct}
    # Solutions that are right mostly make the same programs, so few are left to compile.
    rewritten: dict[object, dict[tuple[str, str, str], tuple[Case, list[Solution]]]] = {}
    with Pool(examiner.examine, workers, time_limit) as pool:
        for solution, outcomes in pool.run(distinct):
            cases = study.tasks[solution.task].cases
            if isinstance(outcomes, Lost):
                where = f"on case {outcomes.label}" if outcomes.label else "while loading"
                outcomes = [Failure(case.id, CRASH, f"{outcomes.reason}, {where}") for case in cases]
            for case, outcome in zip(cases, outcomes, strict=True):
                if isinstance(outcome, Failure):
                    failures[solution][case.id] = outcome
                elif outcome is not None:
                    programs = rewritten.setdefault(study.arms[solution.arm].own("EXTENSION"), {})
                    programs.setdefault((solution.task, case.id, outcome.program), (outcome, []))[1].append(solution)
    for programs in rewritten.values():
        made = list(programs.values())
        with study.arms[made[0][1][0].arm].in_force():
            results = _compiled([program for program, _ in made], workers)
        for failure, (_, makers) in zip(results, made, strict=True):
            for solution in makers:
                failures[solution] |= {failure.case: failure} if failure else {}
    return {s: [found[c.id] for c in study.tasks[s.task].cases if c.id in found] for s, found in failures.items()}


def _compiled(cases: Sequence[Case], workers: int | None) -> list[Failure | None]:
    check_options(options := Options(encodings=(EXPLICIT,), blame=False))
    results = run_cases([replace(case, id=str(at)) for at, case in enumerate(cases)], options, workers=workers)
    return [None if r.ok else Failure(c.id, COMPILED, r.message) for c, r in zip(cases, results, strict=True)]


def classify(task: Task, failures: Sequence[Failure]) -> str | None:
    """The kind of mistake that fails just these cases, by the rule in the trial's protocol."""
    if any(failure.stage == REFUSED for failure in failures):
        return REFUSED
    ids = {failure.case for failure in failures}
    failed = [case for case in task.cases if case.id in ids]
    if any(case.probe == DIRECTION and ids.isdisjoint(case.controls) for case in failed):
        return DIRECTION
    return min([case.probe for case in failed if case.probe != DIRECTION], key=PROBES.index, default=None)


class _Examiner:
    """Made before the workers are forked, so that each program is parsed once for each representation."""

    def __init__(self, study: Study, solutions: Sequence[Solution], compiled: bool) -> None:
        self.study, self.compiled = study, compiled
        self.programs: dict[tuple[object, str], tuple[ir.Module, Program]] = {}
        self.outcomes: dict[object, Case | None] = {}
        self.interpreted: dict[tuple[str, str, str], Case | str | None] = {}
        self.before: dict[str, dict[str, Any]] = {}
        for name, task in dict.fromkeys((each.arm, each.task) for each in solutions):
            arm = study.arms[name]
            with arm.in_force():
                for case in study.tasks[task].cases:
                    if (key := (arm.representation, case.case.program)) not in self.programs:
                        self.programs[key] = _prepared(case.case, arm)
                    _check_arguments(study.tasks[task], case, self.programs[key][1])

    def examine(self, solution: Solution) -> Iterator[list[Case | Failure | None]]:
        """For each case a failure, or else the rewritten program if there is one to compile."""
        task, arm = self.study.tasks[solution.task], self.study.arms[solution.arm]
        with arm.in_force():
            try:
                function = load_solution(solution.source, task, arm)
            except Stopped as stop:
                yield [Failure(case.id, stop.stage, stop.message) for case in task.cases]
            else:
                yield [self.outcome(function, task, arm, case) for case in task.cases]

    def outcome(self, function: Callable[..., object], task: Task, arm: Arm, case: TaskCase) -> Case | Failure | None:
        checkpoint(case.id)
        original, program = self.programs[arm.representation, case.case.program]
        arguments = task.driver.arguments(program, case.arguments)
        try:
            result = call(function, arguments)
            if not task.rewrites:
                _check_answer(task, case, program, result)
                return None
            # Most solutions and mutants make a tree that another has made.
            key = task.id, case.id, arm.representation, _fingerprint(result)
            if key not in self.outcomes:
                module = rewritten_module(original, program, arm, arguments, result)
                self.outcomes[key] = self.judged(task, case, original, module)
        except Stopped as stop:
            return Failure(case.id, stop.stage, stop.message)
        return self.outcomes[key]

    def judged(self, task: Task, given: TaskCase, original: ir.Module, module: ir.Module) -> Case | None:
        """The verified `module` as a case to compile, if that is wanted and the oracle finds it right."""
        program = Program(module.entry)
        _check_answer(task, given, program, program)
        key = task.id, given.id, str(module)
        if key not in self.interpreted:
            case = given.case
            buffers = [buffer.name for buffer in module.entry.buffer_params]
            wanted = {name: case.inputs[name] for name in buffers if not isinstance(case.inputs.get(name, {}), Mapping)}
            wanted |= self.outputs_before(case, original) if given.same_outputs else case.expect.outputs
            case = Case(case.id, key[-1], inputs=case.inputs, expect=Expect(wanted))
            fault = _fault(case, module)
            self.interpreted[key] = fault or (_as_printed(case, module) if self.compiled else None)
        if isinstance(found := self.interpreted[key], str):
            raise Stopped(RESULT, found)
        _check_limits(task, given, program)
        return found

    def outputs_before(self, case: Case, original: ir.Module) -> dict[str, Any]:
        if case.program not in self.before:
            self.before[case.program] = {name: each.tolist() for name, each in _outputs(case, original)[0].items()}
        return self.before[case.program]


def _fingerprint(result: Any) -> object:
    """Equal only for results that nothing could tell apart."""
    try:
        contents = Contents(result)
        names = [each.name for each in contents.buffers] + [each.name for each in contents.variables]
        return ir.structural_key(result), *names
    except Exception:  # it is no tree of nodes
        return object()


def _check_answer(task: Task, case: TaskCase, program: Program, result: object) -> None:
    if case.answer is not None and (answer := observed(task, program, result, case.arguments)) != case.answer:
        raise Stopped(RESULT, f"the answer is {answer}, not {case.answer}")


def _fault(case: Case, module: ir.Module) -> str:
    try:
        difference = expected_difference(*_outputs(case, module), None)
    except CaseError as error:
        return f"the case does not fit the rewritten program: {error.message}"
    except IRError as error:
        return f"[{error.code}] {error.message}"
    return difference.describe("the case expects") if difference else ""


def _prepared(case: Case, arm: Arm) -> tuple[ir.Module, Program]:
    module = parsed(case, arm.encoding)
    try:
        return module, represented(module, arm)
    except Exception as error:
        raise case.error("program", f"the arm `{arm.name}` cannot represent this: {describe(error)}") from None


def _check_arguments(task: Task, case: TaskCase, program: Program) -> None:
    try:
        task.driver.arguments(program, case.arguments)
    except Exception as error:
        raise case.case.error("arguments", f"the driver cannot make the arguments: {describe(error)}") from None


def _check_limits(task: Task, case: TaskCase, program: Program) -> None:
    found = task.driver.figures(program) if case.at_most else {}
    for figure, limit in case.at_most.items():
        if found[figure] > limit:
            raise Stopped(UNDONE, f"the count of `{figure}` is {found[figure]}, where the goal allows {limit}")


def _outputs(case: Case, module: ir.Module) -> tuple[Any, Any]:
    """What the oracle computes, and what the case expects."""
    binding = bind(case, module)
    arguments = binding.arguments()
    return binding.outputs(
        arguments, interpret(module, arguments, max_steps=MAX_STEPS, allow=PROMISES)
    ), binding.expected


def _as_printed(case: Case, module: ir.Module) -> Case:
    """The printer renames a parameter whose name is reserved, such as `I`."""
    printed = {old.name: new.name for old, new in zip(module.entry.params, case.parse().entry.params, strict=True)}
    inputs, wanted = (
        {printed.get(name, name): v for name, v in part.items()} for part in (case.inputs, case.expect.outputs)
    )
    return replace(case, inputs=inputs, expect=Expect(outputs=wanted))
