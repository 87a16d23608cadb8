from irtrial.study.programs import Arguments, Given, Program


def arguments(program: Program, given: Given) -> Arguments:
    return program.body, program.buffer(given["buffer"]), program.buffer(given["cache"])


def examples(program: Program) -> list[Arguments]:
    return [(program.body, buffer, cache) for buffer, cache in program.lookalikes]
