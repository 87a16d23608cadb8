"""How large and how deep a tree is, for passes that make code grow."""

from bufir.ir import Expr, Stmt, Visitor


class _Measure(Visitor):
    def __init__(self, root: Expr | Stmt) -> None:
        self.size = self.depth = self._level = 0
        if isinstance(root, Expr):
            self.visit_expr(root)
        else:
            self.visit_stmt(root)

    def _enter(self) -> None:
        self.size += 1
        self._level += 1
        self.depth = max(self.depth, self._level)

    def visit_expr(self, node: Expr) -> None:
        self._enter()
        super().visit_expr(node)
        self._level -= 1

    def visit_stmt(self, node: Stmt) -> None:
        self._enter()
        super().visit_stmt(node)
        self._level -= 1


def size(node: Expr | Stmt) -> int:
    """The number of statements and expressions in `node`."""
    return _Measure(node).size


def depth(node: Expr | Stmt) -> int:
    """The number of statements and expressions on the longest path down from `node`."""
    return _Measure(node).depth
