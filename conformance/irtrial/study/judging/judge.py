"""Judging solutions by behaviour: their answers, and what the programs that they make compute."""

import ast
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from bufir import ir
from bufir.analysis.verifying.verifier import verify
from bufir.codes import PROMISES
from bufir.errors import IRError
from bufir.extension import Extension, active_extensions
from irtrial.cases import Case, CaseError, Expect, bind
from irtrial.oracle import interpret
from irtrial.runner import Options, check_options, run_cases
from irtrial.runner.judging.compare import expected_difference
from irtrial.runner.workers.pool import Lost, Pool, checkpoint
from irtrial.study.code import describe, execute, line_in
from irtrial.study.judging.rules import SOLUTION_FILE, Refused, check_source
from irtrial.study.model import DIRECTION, EXPLICIT, PROBES, Arm, Solution, Study, Task, TaskCase
from irtrial.study.programs import Arguments, Given, Program

TIME_LIMIT = 10.0
"""Seconds for one solution on one case. A reference solution takes about a millisecond."""

MAX_STEPS = 1_000_000
REFUSED, CRASH, VERIFIER, RESULT, COMPILED = "refused", "crash", "verifier", "result", "compiled"
UNDONE = "undone"
"""The program is right, but was not improved as it should be."""


class Failure(NamedTuple):
    case: str
    stage: str
    message: str


class Stopped(Exception):
    """A solution went wrong on one program."""

    def __init__(self, stage: str, message: str) -> None:
        super().__init__(stage, message)
        self.stage = stage
        self.message = re.sub(r" at 0x[0-9a-f]+", "", message)[:500]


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


def load_solution(source: str, task: Task, arm: Arm) -> Callable[..., object]:
    try:
        tree = ast.parse(source, SOLUTION_FILE)
        check_source(tree, arm)
        module = execute(tree, "irtrial_solution", SOLUTION_FILE)
    except (Exception, SystemExit) as error:
        raise Stopped(REFUSED, _located(error)) from None
    function: Callable[..., object] | None = getattr(module, task.function, None)
    if not callable(function):
        raise Stopped(REFUSED, f"the file does not define the function `{task.function}`")
    return function


def call(function: Callable[..., object], arguments: Arguments) -> Any:
    try:
        return function(*arguments)
    except (Exception, SystemExit) as error:
        raise Stopped(CRASH, _located(error)) from None


def represented(module: ir.Module, arm: Arm) -> Program:
    """The entry of `module`, in the nodes that the arm's solutions work on."""
    represent = arm.own("represent")
    return Program(represent(module.entry) if represent else module.entry)


def rewritten_module(module: ir.Module, program: Program, arm: Arm, arguments: Arguments, result: object) -> ir.Module:
    """`module` with a solution's result for its entry, verified. A solution returns what it was first given."""
    wanted = ir.Function if isinstance(arguments[0], ir.Function) else ir.Stmt
    if not isinstance(result, ir.Function | ir.Stmt) or not isinstance(result, wanted):
        raise Stopped(VERIFIER, f"the result is a {type(result).__name__}, not a {wanted.__name__}")
    try:
        function = result if isinstance(result, ir.Function) else replace(program.function, body=ir.as_seq(result))
        entry, expand = module.entry, arm.own("expand")
        function = expand(function) if expand else function
        module = ir.Module(tuple(function if each is entry else each for each in module.functions))
        verify(module)
    except IRError as error:
        raise Stopped(VERIFIER, f"[{error.code}] {error.message}") from None
    except Exception as error:  # a field that holds no node at all
        raise Stopped(VERIFIER, f"the result is not a tree of nodes ({describe(error)})") from None
    return module


def _located(error: BaseException) -> str:
    line = line_in(error, SOLUTION_FILE)
    message = str(error) if isinstance(error, Refused) else describe(error)
    return f"line {line}: {message}" if line else message


class _Examiner:
    """Made before the workers are forked, so that each program is parsed once for each representation."""

    def __init__(self, study: Study, solutions: Sequence[Solution], compiled: bool) -> None:
        self.study, self.compiled = study, compiled
        self.programs: dict[tuple[object, str], tuple[ir.Module, Program]] = {}
        self.computed: dict[tuple[str, str, str], Case | Failure | None] = {}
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
            if task.rewrites:
                module = rewritten_module(original, program, arm, arguments, result)
                result = program = Program(module.entry)
            if case.answer is not None and (answer := observed(task, program, result, case.arguments)) != case.answer:
                raise Stopped(RESULT, f"the answer is {answer}, not {case.answer}")
            if not task.rewrites:
                return None
            key = task.id, case.id, str(module)
            if key not in self.computed:
                self.computed[key] = self.interpreted(case, original, module, key[-1])
            if not isinstance(self.computed[key], Failure):
                _check_limits(task, case, program)
        except Stopped as stop:
            return Failure(case.id, stop.stage, stop.message)
        return self.computed[key]

    def interpreted(self, given: TaskCase, original: ir.Module, module: ir.Module, text: str) -> Case | Failure | None:
        case = given.case
        buffers = [buffer.name for buffer in module.entry.buffer_params]
        unchanged = {name: case.inputs[name] for name in buffers if not isinstance(case.inputs.get(name, {}), Mapping)}
        wanted = {name: a.tolist() for name, a in _outputs(case, original)[0].items()} if given.same_outputs else {}
        case = Case(case.id, text, inputs=case.inputs, expect=Expect({**unchanged, **wanted, **case.expect.outputs}))
        try:
            difference = expected_difference(*_outputs(case, module), None)
        except CaseError as error:
            return Failure(case.id, RESULT, f"the case does not fit the rewritten program: {error.message}")
        except IRError as error:
            return Failure(case.id, RESULT, f"[{error.code}] {error.message}")
        if difference:
            return Failure(case.id, RESULT, difference.describe("the case expects"))
        return _as_printed(case, module) if self.compiled else None


def observed(task: Task, program: Program, result: object, given: Given) -> str:
    try:
        return program.spell(task.driver.observe(result, given) if hasattr(task.driver, "observe") else result)
    except Exception as error:
        raise Stopped(RESULT, f"the result does not have the form that the task asks for ({describe(error)})") from None


def parsed(case: Case, encoding: str = EXPLICIT) -> ir.Module:
    try:
        return _parsed(case.program, encoding, tuple(active_extensions()))
    except IRError as error:
        raise CaseError(f"[{error.code}] {error.message}", case.locate(error.span), error.hint) from None


@lru_cache(maxsize=4096)
def _parsed(program: str, encoding: str, extensions: tuple[Extension, ...]) -> ir.Module:
    """Each change to the IR goes over the same programs again."""
    return Case("", program).parse(encoding)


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
