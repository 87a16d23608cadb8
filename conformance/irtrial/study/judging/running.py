"""Running one solution on one program, and taking in its result."""

import ast
import re
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from bufir import ir
from bufir.analysis.verifying.verifier import verify
from bufir.errors import IRError
from bufir.extension import Extension, active_extensions
from irtrial.cases import Case, CaseError
from irtrial.study.code import describe, execute, line_in
from irtrial.study.judging.rules import SOLUTION_FILE, Refused, check_source
from irtrial.study.model import EXPLICIT, Arm, Task
from irtrial.study.programs import Arguments, Given, Program

REFUSED, CRASH, VERIFIER, RESULT, COMPILED = "refused", "crash", "verifier", "result", "compiled"
UNDONE = "undone"
"""The program is right, but was not improved as it should be."""


class Stopped(Exception):
    """A solution went wrong on one program."""

    def __init__(self, stage: str, message: str) -> None:
        super().__init__(stage, message)
        self.stage = stage
        self.message = re.sub(r" at 0x[0-9a-f]+", "", message)[:500]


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
