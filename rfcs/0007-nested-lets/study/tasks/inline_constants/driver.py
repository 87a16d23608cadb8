from bufir import ir


def arguments(program, given):
    return (program.body,)


def observe(result, given):
    """Each let, with the number of loops around it."""
    return sorted(f"{name}@{depth}" for name, depth in lets(result.body, 0))


def lets(body, depth):
    for stmt in body.stmts:
        if not isinstance(stmt, ir.For):
            yield from ((var.name, depth) for var in ir.definitions(stmt))
        for inner in ir.bodies(stmt):
            yield from lets(inner, depth + isinstance(stmt, ir.For))
