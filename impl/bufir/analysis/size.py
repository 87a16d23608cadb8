"""How large and how deep a tree is, for passes that make code grow."""

import sys
from contextlib import suppress

from bufir.ir import Binary, Expr, IntImm, Mutator, Stmt, Var, Visitor
from bufir.limits import MAX_DEPTH


def size(node: Expr | Stmt, limit: int | None = None) -> int:
    """The number of statements and expressions in `node`. Counting stops once it is past `limit`."""
    return _Measure(node, limit).size


def depth(node: Expr | Stmt) -> int:
    """The number of statements and expressions on the longest path down from `node`."""
    return _Measure(node).depth


class LevelledMutator(Mutator):
    """Knows how deep in the function the node being visited is."""

    level = 1

    def has_room(self, levels: int) -> bool:
        """Whether a tree of this depth may take the place of the node being visited."""
        return self.level + levels <= MAX_DEPTH

    def visit_expr(self, node: Expr) -> Expr:
        self.level += 1
        new = super().visit_expr(node)
        self.level -= 1
        return new

    def visit_stmt(self, node: Stmt) -> Stmt:
        self.level += 1
        new = super().visit_stmt(node)
        self.level -= 1
        return new


class _PastLimit(Exception):
    pass


class _Measure(Visitor):
    def __init__(self, root: Expr | Stmt, limit: int | None = None) -> None:
        self.size = self.depth = self._level = 0
        self._limit = sys.maxsize if limit is None else limit
        with suppress(_PastLimit):
            self.visit_expr(root)

    def visit_expr(self, node: Expr | Stmt) -> None:
        self.size += 1
        if self._level == self.depth:
            self.depth += 1
        if self.size > self._limit:
            raise _PastLimit
        if type(node) is not Var and type(node) is not IntImm:
            self._level += 1
            if isinstance(node, Binary):
                self.visit_expr(node.a)
                self.visit_expr(node.b)
            elif isinstance(node, Expr):
                Visitor.visit_expr(self, node)
            else:
                Visitor.visit_stmt(self, node)
            self._level -= 1

    visit_stmt = visit_expr
