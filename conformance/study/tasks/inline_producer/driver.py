from functools import reduce

from bufir.ir import Cast, Seq, Var
from irtrial.study.programs import Arguments, Given, Program
from irtrial.study.toolkit import add, mul


def arguments(program: Program, given: Given) -> Arguments:
    """The program's first statement defines the buffer, and the solution gets the rest."""
    definition = program.stores[0]
    return Seq(program.body.stmts[1:]), definition.buffer, definition.indices, definition.value


def examples(program: Program) -> list[Arguments]:
    vectors = {access.buffer for access in program.accesses if any(index.dtype.lanes > 1 for index in access.indices)}
    found: list[Arguments] = []
    for buffer, load in {load.buffer: load for load in program.loads if load.buffer not in vectors}.items():
        index_vars = tuple(Var("v", dtype=index.dtype) for index in load.indices)
        weighted = reduce(lambda total, var: add(mul(total, 3), var), index_vars, program.index(1))
        found.append((program.body, buffer, index_vars, Cast(weighted, dtype=buffer.dtype)))
    return found
