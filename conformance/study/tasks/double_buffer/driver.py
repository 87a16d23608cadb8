from bufir.ir import Buffer, For
from irtrial.study.programs import Arguments, Given, Program


def arguments(program: Program, given: Given) -> Arguments:
    return program.function, program.buffer(given["buffer"]), program.loop(given["loop"])


def examples(program: Program) -> list[Arguments]:
    def uses(part: Program, buffer: Buffer) -> int:
        return sum(access.buffer is buffer for access in part.accesses)

    nests = [(loop, program.with_body(loop.body)) for loop in program.body.stmts if isinstance(loop, For)]
    return [
        (program.function, buffer, loop)
        for loop, inside in nests
        for buffer in program.buffers
        if uses(inside, buffer) == uses(program, buffer) > 0
    ]


def observe(program: Program, given: Given) -> object:
    return program.shapes
