from bufir.ir import Evaluate
from irtrial.study.programs import Arguments, Given, Program


def arguments(program: Program, given: Given) -> Arguments:
    """The expression is what the program's one statement evaluates."""
    [evaluate] = program.body.stmts
    assert isinstance(evaluate, Evaluate)
    return evaluate.value, program.buffer(given["excluded"])


def examples(program: Program) -> list[Arguments]:
    return [(store.value, store.buffer) for store in program.stores]
