from bufir.ir import FLOAT64, dtype
from irtrial.study.programs import Arguments, Given, Program


def arguments(program: Program, given: Given) -> Arguments:
    return program.function, program.buffer(given["buffer"]), dtype(given["dtype"])


def examples(program: Program) -> list[Arguments]:
    return [(program.function, buffer, FLOAT64) for buffer in program.buffers]


def observe(program: Program, given: Given) -> object:
    return {buffer: buffer.dtype.name for buffer in program.buffers}
