from irtrial.study.programs import Arguments, Given, Program


def arguments(program: Program, given: Given) -> Arguments:
    return (program.body,)


def examples(program: Program) -> list[Arguments]:
    return [(program.body,)] if program.has_constant_shapes else []


def observe(answer: tuple[object, object]) -> object:
    reads, writes = answer
    return {"reads": reads, "writes": writes}
