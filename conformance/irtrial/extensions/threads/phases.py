"""Cutting a body into phases, each of which runs for all threads, real or virtual, before the next starts.

A variable may be defined any number of times in an expansion. So each phase starts by making again the definitions that
it needs, and a value that was read from memory waits for it in a cell of the thread's own.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import replace
from functools import reduce

from bufir import codes, ir
from bufir.errors import IRError
from bufir.ir.build import all_of, cast, mul
from bufir.ir.layout import physical_shape
from irtrial.extensions.threads.grid import Grid, seq
from irtrial.extensions.threads.ownership import Scopes
from irtrial.extensions.threads.steps import Frame, Match, Owned
from irtrial.oracle.nodes import reduce_axes
from irtrial.oracle.rewrites.nodes import Portion, bookkeeping, number
from irtrial.oracle.rewrites.uses import Name, allocations, names, own_accesses

Context = ir.Stmt | ir.Expr
"""A definition, a frame, or a condition under which a thread takes part."""


class Phases(ABC):
    def __init__(self, grid: Grid, scopes: Scopes) -> None:
        self.grid, self.scopes, self.load, self.store = grid, scopes, grid.load, grid.store
        self.done: list[ir.Stmt] = []
        self.context: list[Context] = []
        self._phase: list[ir.Stmt] = []
        self._phase_context: list[Context] = []

    @abstractmethod
    def add_all(self, body: ir.Seq) -> None: ...

    @abstractmethod
    def for_each(self, body: ir.Stmt) -> ir.Stmt:
        """`body`, run by one thread after another."""

    @abstractmethod
    def allocate(self, stmt: ir.AllocBuffer) -> None: ...

    def cut_up(self, body: ir.Seq, *context: Context) -> ir.Seq:
        self.cut()
        outer = self.done, self.context
        self.done, self.context = [], [*self.context, *context]
        self.add_all(body)
        self.cut()
        made, (self.done, self.context) = self.done, outer
        return seq(*made)

    def run(self, *stmts: ir.Stmt) -> None:
        """Add to the phase in hand."""
        if not self._phase:
            self._phase_context = list(self.context)
        self._phase += stmts

    def cut(self) -> None:
        if stmts := _without_idle_definitions(self._phase):
            self.done.append(self.for_each(in_context(seq(*stmts), self._phase_context)))
        self._phase = []

    def define(self, stmt: ir.Stmt) -> None:
        """Run a statement that has no body, and make what it defines last."""
        defined = ir.definitions(stmt)
        if isinstance(stmt, ir.Bind | ir.DeclBuffer | Match | Portion) and not own_accesses(stmt):
            self.run(stmt)
            self.context.append(stmt)
        elif all(isinstance(each, ir.Var) and each.dtype is not ir.HANDLE for each in defined):
            cells = {var: self.new_cell(var.name, var.dtype) for var in defined if isinstance(var, ir.Var)}
            self.run(stmt, *[self.store(cell, (), var) for var, cell in cells.items()])
            self.context += [ir.Bind(var, self.load(cell, ())) for var, cell in cells.items()]
        else:
            self.define_with_kept_loads(stmt)

    def define_with_kept_loads(self, stmt: ir.Stmt) -> None:
        """A buffer or a handle fits no cell, but the numbers that place it do."""
        phases = self

        class Keeper(ir.Mutator):
            def visit_expr(self, node: ir.Expr) -> ir.Expr:
                if node.dtype is ir.HANDLE:
                    return super().visit_expr(node)
                return phases.keep(node) if own_accesses(ir.Evaluate(node)) else node

        again = Keeper().visit_stmt(stmt)
        if ir.definitions(again) != ir.definitions(stmt) or ir.declared_effects(again).writes:
            message = f"threads cannot meet while the definition of a `{type(stmt).__name__}` lasts"
            raise IRError(codes.UNSUPPORTED_CONSTRUCT, message, stmt.span)
        self.run(again)
        self.context.append(again)

    def keep(self, value: ir.Expr) -> ir.Var:
        var = ir.Var("kept", dtype=value.dtype)
        self.define(ir.Bind(var, value))
        return var

    def new_cell(self, name: str, dtype: ir.DType) -> ir.Buffer:
        cell = bookkeeping(name, dtype, "local")
        self.scopes[cell.data] = "local"
        self.allocate(ir.AllocBuffer(cell))
        return cell

    def pool(self, stmt: ir.AllocBuffer, copies: dict[ir.Var, ir.Expr], varying: set[Name]) -> None:
        """Allocate a copy for each value of these variables, whose extents are given."""
        buffer = stmt.buffer
        if not varying.isdisjoint(names(stmt)):
            message = f"the shape of `{buffer.name}` differs between threads that meet while it lasts"
            raise IRError(codes.UNSUPPORTED_CONSTRUCT, message, buffer.span)
        room = reduce(mul, physical_shape(buffer, ir.INT64), number(1))
        counts = [cast(extent, ir.INT64) for extent in copies.values()] or [number(1)]
        pool = bookkeeping(buffer.name, buffer.dtype, self.scopes[buffer.data], *counts, room)
        self.scopes[pool.data] = pool.scope
        self.done.append(ir.AllocBuffer(pool, span=stmt.span))
        self.define(Portion(buffer, pool, tuple(copies), span=stmt.span))


def _without_idle_definitions(stmts: list[ir.Stmt]) -> list[ir.Stmt]:
    """Less those that the phase does not use and that cannot be at fault. A kernel may start with dozens of buffers."""
    kept, needed = list[ir.Stmt](), set[Name]()
    for stmt in reversed(stmts):
        is_fixed = isinstance(stmt, Portion) and all(isinstance(each, ir.IntImm) for each in stmt.buffer.shape)
        is_copy = isinstance(stmt, ir.Bind) and isinstance(stmt.value, ir.Var | ir.IntImm)
        if not ((is_fixed or is_copy) and needed.isdisjoint(ir.definitions(stmt))):
            kept.append(stmt)
            needed |= names(stmt)
    return kept[::-1]


def in_context(body: ir.Seq, context: list[Context]) -> ir.Seq:
    needed = names(body)
    for item in reversed(context):
        if isinstance(item, ir.Expr):
            body = seq(ir.If(item, body))
        elif isinstance(item, Frame):
            body = seq(replace(item, body=seq(*[Portion(each) for each in item.own if each.data in needed], body)))
        elif needed.isdisjoint(ir.definitions(item)):
            continue
        else:
            body = seq(item, body)
        needed |= names(item)
    return body


def opened(block: ir.Block) -> ir.Seq:
    """`block` in plain statements and a frame."""
    starts = [ir.EQ(cast(axis.var, ir.INT64), cast(axis.domain.start, ir.INT64)) for axis in reduce_axes(block)]
    body = seq(ir.If(all_of(starts), block.init, span=block.span) if block.init.stmts else ir.EMPTY, block.body)
    if block.axes or block.reads or block.writes or block.states_both:
        axes = tuple([replace(a, var=replace(a.var), kind=ir.AxisKind.OPAQUE, value=a.var) for a in block.axes])
        frame = Frame(block.name, body, axes, reads=block.reads, writes=block.writes, span=block.span)
        body = seq(replace(frame, own=Owned(allocations(block)), states_both=block.states_both))
    body = seq(
        *[ir.Bind(axis.var, axis.value, span=axis.span) for axis in block.axes],
        *[ir.AllocBuffer(buffer, span=buffer.span) for buffer in block.allocs],
        *[Match(each, span=each.span) for each in block.matches],
        body,
    )
    return seq(ir.If(block.where, body, span=block.span)) if block.where else body


def closure(seeds: Iterable[Name], flows: list[tuple[set[Name], list[Name]]]) -> set[Name]:
    """`seeds`, and the sinks of every flow that has a source among them, and so on."""
    found = set(seeds)
    while gained := {sink for sources, sinks in flows if not found.isdisjoint(sources) for sink in sinks} - found:
        found |= gained
    return found
