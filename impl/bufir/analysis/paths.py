"""A visitor that knows the way from the root to the node in hand."""

from itertools import pairwise

from bufir.analysis.scopes import ScopedVisitor
from bufir.ir import Expr, Function, Node, Seq, Stmt, field_names


class PathVisitor(ScopedVisitor):
    """Keeps `ancestors`, from the root down to the node being visited. The path is spelt only on demand."""

    def __init__(self) -> None:
        super().__init__()
        self.ancestors: list[Node] = []

    @property
    def path(self) -> str:
        """Such as `main.body[0].then[1].value.a`."""
        root = self.ancestors[0]
        steps = [_steps_to(child, parent) or "" for parent, child in pairwise(self.ancestors)]
        return "".join([root.name if isinstance(root, Function) else type(root).__name__, *steps])

    def visit_function(self, function: Function) -> None:
        self.ancestors.append(function)
        super().visit_function(function)
        self.ancestors.pop()

    def visit_stmt(self, node: Stmt) -> None:
        self.ancestors.append(node)
        super().visit_stmt(node)
        self.ancestors.pop()

    def visit_expr(self, node: Expr) -> None:
        self.ancestors.append(node)
        super().visit_expr(node)
        self.ancestors.pop()


def _steps_to(child: Node, parent: Node) -> str | None:
    """The fields and positions from `parent` to `child`, through the parts that have no visit of their own."""
    pending = _parts(parent, "")
    for steps, value in pending:
        if value is child:
            return steps
        if isinstance(value, (tuple, Seq)) or not isinstance(value, (Expr, Stmt)):
            pending += _parts(value, steps)
    return None


def _parts(value: object, steps: str) -> list[tuple[str, object]]:
    if isinstance(value, Seq):
        value = value.stmts
    if isinstance(value, tuple):
        return [(f"{steps}[{position}]", each) for position, each in enumerate(value)]
    if isinstance(value, Node):
        return [(f"{steps}.{name}", getattr(value, name)) for name in field_names(type(value))]
    return []
