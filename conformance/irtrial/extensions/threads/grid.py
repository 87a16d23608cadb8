"""The threads of one kernel, and what a piece of it names."""

from collections.abc import Iterable
from functools import reduce

from bufir import ir
from bufir.extensions.threads import kernels
from bufir.extensions.threads.nodes import BLOCK_TAGS, THREAD_TAGS, VIRTUAL_TAGS, ThreadLoop
from bufir.ir.build import add, cast, is_const, mul
from bufir.ir.walk import statements

Name = ir.Var | ir.Buffer


def number(value: int) -> ir.Expr:
    return ir.IntImm(value, dtype=ir.INT64)


def zero(like: ir.Expr) -> ir.Expr:
    return ir.IntImm(0, dtype=like.dtype)


def seq(*stmts: ir.Stmt) -> ir.Seq:
    return ir.Seq(stmts)


class Grid:
    def __init__(self, kernel: ThreadLoop, function: ir.Function) -> None:
        self.function, self.load, self.store = function, function.encoding.load, function.encoding.store
        self.extents = kernels.extents(kernel)
        self.indices = {tag: ir.Var(tag, dtype=n.dtype) for tag, n in self.extents.items() if not is_const(n, 1)}
        """Of those that take more than one value."""
        self.blocks = [tag for tag in BLOCK_TAGS if tag in self.indices]
        self.threads = [tag for tag in THREAD_TAGS if tag in self.indices]
        launched = kernels.tags(kernel)
        self.virtual = [tag for tag in launched if tag in VIRTUAL_TAGS and tag in self.indices]
        self.innermost = self.indices.get(next((tag for tag in reversed(launched) if tag not in VIRTUAL_TAGS), ""))

    def owners(self, scope: str) -> list[str]:
        """The thread indices for each value of which an allocation in the kernel has a copy [thread-memory]."""
        return [tag for tag in self.threads if scope == "local" or (scope == "warp" and tag != "threadIdx.x")]

    def count(self, tags: Iterable[str]) -> ir.Expr:
        return reduce(mul, [cast(self.extents[tag], ir.INT64) for tag in tags], number(1))

    def rank(self, tags: Iterable[str]) -> ir.Expr:
        """Counts through these indices, the last fastest."""
        total = number(0)
        for tag in tags:
            total = add(mul(total, cast(self.extents[tag], ir.INT64)), cast(self.indices[tag], ir.INT64))
        return total


class _Uses(ir.Visitor):
    def __init__(self, deep: bool) -> None:
        self.deep = deep
        self.names: set[Name] = set()
        self.accesses: list[ir.Load | ir.Store] = []

    def visit_var(self, node: ir.Var) -> None:
        self.names.add(node)

    def visit_buffer_use(self, buffer: ir.Buffer) -> None:
        self.names |= {buffer, buffer.data}

    def visit_buffer_def(self, buffer: ir.Buffer, alloc_data: bool) -> None:
        super().visit_buffer_def(buffer, alloc_data)
        self.names |= set() if alloc_data else {buffer.data}

    def visit_load(self, node: ir.Load) -> None:
        super().visit_load(node)
        self.accesses.append(node)

    def visit_store(self, node: ir.Store) -> None:
        super().visit_store(node)
        self.accesses.append(node)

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
