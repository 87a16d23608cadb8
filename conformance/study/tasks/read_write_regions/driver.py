from bufir.ir import Buffer
from irtrial.study.programs import Arguments, Given, Program


def arguments(program: Program, given: Given) -> Arguments:
    return (program.body,)


def examples(program: Program) -> list[Arguments]:
    return [(program.body,)] if program.has_constant_shapes else []


def observe(answer: tuple[dict[Buffer, object], dict[Buffer, object]], given: Given) -> object:
    """A control, whose reads and writes coincide, does not ask which of the two a box was filed under."""
    reads, writes = answer
    if given.get("either"):
        return {**reads, **writes}
    return {"reads": reads, "writes": writes}
