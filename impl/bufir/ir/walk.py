"""Flat listings of a tree, for questions too small for a visitor."""

from collections.abc import Iterator

from bufir.ir.access import Load, Store
from bufir.ir.node import Expr, Stmt
from bufir.ir.stmt import Attr, Block, For, If, Seq, While
from bufir.ir.visitor import Visitor


def statements(root: Stmt) -> Iterator[Stmt]:
    """Every statement in `root` but the `Seq`s, in source order. It skips expressions, so it is quick."""
    pending = [root]
    while pending:
        stmt = pending.pop()
        if isinstance(stmt, Seq):
            pending += reversed(stmt.stmts)
            continue
        yield stmt
        if isinstance(stmt, (For, While, Attr)):
            pending.append(stmt.body)
        elif isinstance(stmt, Block):
            pending += (stmt.body, stmt.init)
        elif isinstance(stmt, If):
            pending += (stmt.otherwise, stmt.then)


class _Lister(Visitor):
    def __init__(self) -> None:
        self.found: list[Expr] = []

    def visit_expr(self, node: Expr) -> None:
        self.found.append(node)
        super().visit_expr(node)


def subexpressions(root: Expr | Stmt) -> list[Expr]:
    """Every expression in `root`, each ahead of its operands."""
    lister = _Lister()
    if isinstance(root, Expr):
        lister.visit_expr(root)
    else:
        lister.visit_stmt(root)
    return lister.found


def accesses(root: Stmt) -> list[Load | Store]:
    """Every load in `root`, and then every store."""
    return [each for each in (*subexpressions(root), *statements(root)) if isinstance(each, (Load, Store))]
