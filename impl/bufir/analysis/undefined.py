"""The variables that a piece of a program takes from outside."""

from collections.abc import Iterable

from bufir.analysis.scopes import ScopedVisitor
from bufir.ir import Buffer, Expr, Function, Stmt, Var


class UndefinedVars(ScopedVisitor):
    """Using a buffer uses its `data` alone: its shape, strides and offset count where it is defined."""

    def __init__(self, known: Iterable[Var] = ()) -> None:
        super().__init__()
        self.in_scope.update(dict.fromkeys(known))
        self.found: dict[Var, None] = {}

    def visit_var(self, node: Var) -> None:
        if node not in self.in_scope:
            self.found[node] = None

    def visit_buffer_use(self, buffer: Buffer) -> None:
        self.visit_var(buffer.data)


def undefined_vars(node: Function | Stmt | Expr, known: Iterable[Var] = ()) -> list[Var]:
    """Each variable that `node` uses outside the scope of a definition, once, in order of first use."""
    finder = UndefinedVars(known)
    if isinstance(node, Function):
        finder.visit_function(node)
    elif isinstance(node, Stmt):
        finder.visit_stmt(node)
    else:
        finder.visit_expr(node)
    return list(finder.found)
