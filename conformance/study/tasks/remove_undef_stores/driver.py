from bufir.ir import Call, Expr, FloatImm, Mutator, Store
from irtrial.study.programs import Arguments, Given, Program


def arguments(program: Program, given: Given) -> Arguments:
    return (program.body,)


def observe(program: Program, given: Given) -> object:
    """The statements that are left."""
    return [
        f"store {stmt.buffer.name}" if isinstance(stmt, Store) else type(stmt).__name__ for stmt in program.statements
    ]


def prepare(program: Program) -> Program:
    """Other people's programs have no markers, so put one in the place of each zero that is a float."""

    class Marker(Mutator):
        def visit_expr(self, node: Expr) -> Expr:
            is_zero = isinstance(node, FloatImm) and node.value == 0
            return Call("undef", (), dtype=node.dtype) if is_zero else super().visit_expr(node)

    return Program(Marker().visit_function(program.function))
