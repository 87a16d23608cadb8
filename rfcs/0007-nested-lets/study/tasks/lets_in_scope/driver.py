def arguments(program, given):
    return (program.body,)
