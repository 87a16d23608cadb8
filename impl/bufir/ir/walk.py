"""Flat listings of a tree, for questions too small for a visitor."""

from collections.abc import Iterator, KeysView

from bufir import seams
from bufir.ir.access import Load, Store
from bufir.ir.expr import Var
from bufir.ir.fields import bodies, is_extension
from bufir.ir.node import Expr, Stmt
from bufir.ir.stmt import Seq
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
        pending += reversed(bodies(stmt))


def is_concurrent(root: Stmt) -> bool:
    """Whether anything in `root` starts threads."""
    kinds = tuple(seams.CONCURRENCY)
    return bool(kinds) and any(isinstance(stmt, kinds) for stmt in statements(root))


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


def variables(*roots: Expr | Stmt) -> KeysView[Var]:
    """Each variable that an expression in `roots` mentions, once, in order of first use."""
    return dict.fromkeys([each for root in roots for each in subexpressions(root) if isinstance(each, Var)]).keys()


def extension_nodes(root: Stmt) -> list[Expr | Stmt]:
    return [*filter(is_extension, subexpressions(root)), *filter(is_extension, statements(root))]
