"""Putting expressions in the place of variables, or of other expressions."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from bufir.ir.buffer import Buffer
from bufir.ir.expr import Var
from bufir.ir.mutator import Mutator
from bufir.ir.node import Expr, Stmt
from bufir.ir.stmt import Seq, as_seq


class Replacer(Mutator):
    """Puts in the place of each expression what `replacement` gives for it. With None, it goes on within."""

    def __init__(self, replacement: Callable[[Expr], Expr | None]) -> None:
        super().__init__()
        self.replacement = replacement

    def visit_expr(self, node: Expr) -> Expr:
        return self.replacement(node) or super().visit_expr(node)


class _Renewer(Mutator):
    """Defines new variables and buffers, since each may be defined only once in a function."""

    def __init__(self, values: Mapping[Var, Expr]) -> None:
        super().__init__()
        self.variables.update(values)

    def visit_var_def(self, var: Var) -> Var:
        return replace(var)

    def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> Buffer:
        buffer = super().visit_buffer_def(buffer, alloc_data)
        return replace(buffer, data=replace(buffer.data) if alloc_data else buffer.data)


def substitute(expr: Expr, values: Mapping[Var, Expr]) -> Expr:
    """`expr` with `values` for its variables. The result can stand beside the original."""
    return _Renewer(values).visit_expr(expr)


def instantiate(stmt: Stmt, values: Mapping[Var, Expr]) -> Seq:
    """`stmt` with `values` for its variables. The result can stand beside the original."""
    return as_seq(_Renewer(values).visit_stmt(stmt))
