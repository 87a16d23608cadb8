from bufir.ir import IntImm
from irtrial.study.programs import Arguments, Given, Program
from irtrial.study.toolkit import const, extents


def arguments(program: Program, given: Given) -> Arguments:
    table = program.buffer(given["table"])
    return program.body, table, [const(value, table.dtype) for value in given["values"]]


def examples(program: Program) -> list[Arguments]:
    tables = {load.buffer for load in program.loads if len(load.indices) == 1 and isinstance(load.indices[0], IntImm)}
    return [
        (program.body, table, [const(at % 2, table.dtype) for at in range(extents(table)[0])])
        for table in program.buffers
        if table in tables and program.has_constant_shapes
    ]


def observe(program: Program, given: Given) -> object:
    """The buffers of the stores that are left."""
    return [store.buffer for store in program.stores]
