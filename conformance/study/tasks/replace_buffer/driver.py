from irtrial.study.programs import Arguments, Given, Program


def arguments(program: Program, given: Given) -> Arguments:
    return program.body, {program.buffer(old): program.buffer(new) for old, new in given["replacements"].items()}


def examples(program: Program) -> list[Arguments]:
    return [(program.body, {old: new, new: old}) for old, new in program.lookalikes]
