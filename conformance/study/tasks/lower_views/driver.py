from irtrial.study.programs import Arguments, Given, Program


def arguments(program: Program, given: Given) -> Arguments:
    views = {
        program.buffer(name): (program.buffer(view["source"]), tuple(map(program.index, view["offsets"])))
        for name, view in given["views"].items()
    }
    return program.body, views


def examples(program: Program) -> list[Arguments]:
    return [
        (program.body, {view: (source, (program.index(1),) * len(view.shape))}) for view, source in program.lookalikes
    ]
