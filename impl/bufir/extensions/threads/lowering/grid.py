"""The threads of one kernel."""

from collections.abc import Iterable, Sequence
from functools import reduce

from bufir import ir
from bufir.extensions.threads.nodes import THREAD_TAGS
from bufir.ir.build import add, cast, mul
from bufir.ir.node_effects import base_handle
from bufir.ir.walk import statements

MEETING: ir.Annotations = (("threads meet", True),)
"""Marks what is left of a barrier."""
UNCUT: ir.Annotations = (("uncut", True),)
"""Marks statements that each thread can run whole, although they read and write shared memory."""


def wide(value: int) -> ir.Expr:
    return ir.IntImm(value, dtype=ir.INT64)


def trips(extent: ir.Expr) -> ir.Expr:
    count = cast(extent, ir.INT64)
    return wide(max(count.value, 0)) if isinstance(count, ir.IntImm) else ir.Max(count, wide(0))


class Grid:
    def __init__(self, extents: dict[str, ir.Expr], encoding: ir.Encoding) -> None:
        self.extents, self.encoding = extents, encoding
        self.indices = {tag: ir.Var(tag.replace(".", "_"), dtype=extent.dtype) for tag, extent in extents.items()}
        self.threads = [tag for tag in THREAD_TAGS if tag in extents]
        self.starts_at_zero = False
        """A shuffle may move what was never written, so then nothing is left unwritten."""

    def owners(self, buffer: ir.Buffer) -> Sequence[str]:
        """For an allocation in the kernel, the thread indices whose values each have a copy."""
        rows = [tag for tag in self.threads if tag != "threadIdx.x"]
        return {"local": self.threads, "warp": rows}.get(buffer.scope, ())

    def count(self, tags: Iterable[str]) -> ir.Expr:
        return reduce(mul, [trips(self.extents[tag]) for tag in tags], wide(1))

    def position(self, tags: Iterable[str]) -> ir.Expr:
        """The number of this thread among those that differ from it only in these indices."""
        return reduce(
            lambda at, tag: add(mul(at, trips(self.extents[tag])), cast(self.indices[tag], ir.INT64)), tags, wide(0)
        )


class Roots:
    """Names memory by the handle of its allocation or its parameter."""

    def __init__(self, body: ir.Stmt) -> None:
        lets = [stmt for stmt in statements(body) if isinstance(stmt, ir.Bind) and stmt.var.dtype is ir.HANDLE]
        self._sources = {let.var: base_handle(let.value) for let in lets}

    def __call__(self, handle: ir.Var) -> ir.Var:
        while handle in self._sources:
            handle = self._sources[handle]
        return handle


class _Names(ir.Visitor):
    def __init__(self) -> None:
        self.found: set[ir.Var | ir.Buffer] = set()

    def visit_var(self, node: ir.Var) -> None:
        self.found.add(node)

    def visit_buffer_use(self, buffer: ir.Buffer) -> None:
        self.found.update((buffer, buffer.data))

    def visit_buffer_def(self, buffer: ir.Buffer, alloc_data: bool) -> None:
        super().visit_buffer_def(buffer, alloc_data)
        if not alloc_data:
            self.found.add(buffer.data)


def names_in(*nodes: ir.Stmt | ir.Expr) -> set[ir.Var | ir.Buffer]:
    """The variables and buffers that these use. A buffer brings its `data`."""
    names = _Names()
    for node in nodes:
        names.visit_expr(node) if isinstance(node, ir.Expr) else names.visit_stmt(node)
    return names.found
