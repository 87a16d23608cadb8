"""How large and how deep a tree is, for passes that make code grow."""

from contextlib import suppress

from bufir.ir import Expr, Mutator, Stmt, Visitor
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
        self._limit = limit
        with suppress(_PastLimit):
            if isinstance(root, Expr):
                self.visit_expr(root)
            else:
                self.visit_stmt(root)

    def _enter(self) -> None:
        self.size += 1
        self._level += 1
        self.depth = max(self.depth, self._level)
        if self._limit is not None and self.size > self._limit:
            raise _PastLimit

    def visit_expr(self, node: Expr) -> None:
        self._enter()
        super().visit_expr(node)
        self._level -= 1

    def visit_stmt(self, node: Stmt) -> None:
        self._enter()
        super().visit_stmt(node)
        self._level -= 1
