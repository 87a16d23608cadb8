"""What a piece of a program names, accesses and allocates."""

from bufir import ir
from bufir.ir.walk import statements

Name = ir.Var | ir.Buffer


class AccessLister(ir.Visitor):
    def __init__(self) -> None:
        self.accesses: list[ir.Load | ir.Store] = []

    def visit_load(self, node: ir.Load | ir.Store) -> None:
        node.visit_children(self)
        self.accesses.append(node)

    visit_store = visit_load


class _Uses(AccessLister):
    def __init__(self, deep: bool) -> None:
        super().__init__()
        self.deep = deep
        self.names: set[Name] = set()

    def visit_var(self, node: ir.Var) -> None:
        self.names.add(node)

    def visit_buffer_use(self, buffer: ir.Buffer) -> None:
        self.names |= {buffer, buffer.data}

    def visit_buffer_def(self, buffer: ir.Buffer, alloc_data: bool) -> None:
        super().visit_buffer_def(buffer, alloc_data)
        self.names |= set() if alloc_data else {buffer.data}

    def visit_region(self, node: ir.Region) -> None:
        if self.deep:
            known = len(self.accesses)
            super().visit_region(node)
            del self.accesses[known:]

    def visit_match_buffer(self, node: ir.MatchBuffer) -> None:
        self.visit_fields(node.source)
        super().visit_match_buffer(node)

    def visit_seq(self, node: ir.Seq) -> None:
        if self.deep:
            super().visit_seq(node)


def _uses(node: ir.Stmt | ir.Expr, deep: bool) -> _Uses:
    uses = _Uses(deep)
    uses.visit_expr(node) if isinstance(node, ir.Expr) else uses.visit_stmt(node)
    return uses


def names(node: ir.Stmt | ir.Expr) -> set[Name]:
    """All that must be defined for `node` and its promises. A buffer brings its `data`."""
    return _uses(node, deep=True).names


def own_names(stmt: ir.Stmt) -> set[Name]:
    """What `stmt` itself evaluates, its bodies aside."""
    return _uses(stmt, deep=False).names


def own_accesses(stmt: ir.Stmt) -> list[ir.Load | ir.Store]:
    """Likewise its loads, and then its store."""
    return _uses(stmt, deep=False).accesses


def allocations(root: ir.Stmt) -> list[ir.Buffer]:
    found: list[ir.Buffer] = []
    for stmt in statements(root):
        found += (
            [stmt.buffer] if isinstance(stmt, ir.AllocBuffer) else stmt.allocs if isinstance(stmt, ir.Block) else []
        )
    return found
