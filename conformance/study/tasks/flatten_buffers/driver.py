from irtrial.study.programs import Arguments, Given, Program


def arguments(program: Program, given: Given) -> Arguments:
    return (program.function,)


def examples(program: Program) -> list[Arguments]:
    return [(program.function,)] if program.has_constant_shapes else []


def observe(program: Program, given: Given) -> object:
    return program.shapes
