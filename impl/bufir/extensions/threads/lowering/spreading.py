"""Distribute a loop over threads, real or virtual, into the statements that they run.

A body is cut into phases, each with a loop of its own. What a phase needs of earlier ones comes in two ways: a
definition that reads no memory is made again, and any other value waits in a pool with a place for each thread.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import reduce

from bufir import codes, ir
from bufir.analysis.memory.effects import EffectTable
from bufir.errors import IRError
from bufir.extensions.threads.lowering.grid import MEETING, UNCUT, Grid, Roots, names_in, trips, wide
from bufir.extensions.threads.nodes import ThreadLoop
from bufir.ir.build import FALSE, cast, const, mul, new_buffer
from bufir.ir.layout import physical_shape
from bufir.ir.node_effects import handles_passed
from bufir.ir.walk import statements, variables

_Name = ir.Var | ir.Buffer


class _Spreader(ABC):
    def __init__(self, grid: Grid, loops: Sequence[tuple[ir.Var, ir.Expr]]) -> None:
        self.grid, self.loops = grid, loops
        self.load, self.store = grid.encoding.load, grid.encoding.store
        self.effects = EffectTable()
        self.varying: set[_Name] = {var for var, _ in loops}
        self.pools: list[ir.Stmt] = []
        self.done: list[ir.Stmt] = []
        self.phase: list[ir.Stmt] = []
        self.context: list[ir.Stmt | ir.Expr] = []
        """The definitions that are made again, and the conditions under which a thread takes part."""

    @abstractmethod
    def add(self, stmt: ir.Stmt) -> None: ...

    @abstractmethod
    def new_cell(self, name: str, dtype: ir.DType) -> ir.Buffer:
        """A scalar of which each thread has its own."""

    def spread(self, body: ir.Seq, *context: ir.Stmt | ir.Expr) -> ir.Seq:
        with self.collecting(*context) as made:
            for stmt in body.stmts:
                self.add(stmt)
        return ir.Seq(tuple(made))

    @contextmanager
    def collecting(self, *context: ir.Stmt | ir.Expr) -> Iterator[list[ir.Stmt]]:
        self.cut()
        outer = self.done, self.context
        self.done, self.context = [], [*self.context, *context]
        yield self.done
        self.cut()
        self.done, self.context = outer

    def cut(self) -> None:
        """End the phase in hand."""
        if not self.phase:
            return
        body, self.phase = ir.Seq(tuple(self.phase)), []
        if self.effects[body].jumps:
            message = "a jump out of a loop whose threads meet is not supported"
            raise IRError(codes.UNSUPPORTED_CONSTRUCT, message, body.stmts[-1].span, "use a condition")
        needed = names_in(body)
        for item in reversed(self.context):
            if isinstance(item, ir.Expr):
                body = ir.Seq((ir.If(item, body),))
            elif not needed.isdisjoint(ir.definitions(item)):
                body = ir.Seq((item, body))
            else:
                continue
            needed |= names_in(item)
        for var, extent in reversed(self.loops):
            body = ir.Seq((ir.For(var, const(0, var.dtype), extent, body),))
        self.done.append(ir.instantiate(body, {}))

    def define(self, stmt: ir.Stmt) -> None:
        self.varying.update(ir.definitions(stmt))
        self.context.append(stmt)

    def keep(self, value: ir.Expr, name: str = "kept") -> ir.Expr:
        """Evaluate `value` now, and give what stands for it in any later phase."""
        if not self.effects[value].reads:
            return value
        if isinstance(value, ir.Call) and value.dtype is ir.HANDLE:
            return replace(value, args=tuple([self.keep(each) for each in value.args]))
        cell = self.new_cell(name, value.dtype)
        self.phase.append(self.store(cell, (), value))
        self.cut()
        return self.load(cell, ())

    def define_kept(self, stmt: ir.Bind | ir.Invoke) -> None:
        if isinstance(stmt, ir.Bind):
            self.define(replace(stmt, value=self.keep(stmt.value, stmt.var.name)))
            return
        assert stmt.result
        cell, result = self.new_cell(stmt.result.name, stmt.result.dtype), replace(stmt.result)
        self.phase += [replace(stmt, result=result), self.store(cell, (), result)]
        self.cut()
        self.define(ir.Bind(stmt.result, self.load(cell, ())))

    def pooled(self, buffer: ir.Buffer, count: ir.Expr, position: ir.Expr) -> tuple[ir.Buffer, list[ir.Stmt]]:
        """A pool of `count` copies, and what defines `buffer` as one of them."""
        room = reduce(mul, physical_shape(buffer, ir.INT64), wide(1))
        pool = new_buffer(f"{buffer.name}_pool", buffer.dtype, (mul(count, room),), buffer.scope)
        shift = mul(position, mul(room, wide(buffer.dtype.size)))
        start = ir.Call("handle_add_byte_offset", (pool.data, shift), dtype=ir.HANDLE)
        return pool, [ir.Bind(buffer.data, start), ir.DeclBuffer(buffer)]


def _require_fixed(buffer: ir.Buffer, moving: set[_Name]) -> None:
    if not moving.isdisjoint(variables(*buffer.layout)):
        message = f"`{buffer.name}` outlasts a meeting of threads, so its shape must be known before they start"
        raise IRError(codes.UNSUPPORTED_CONSTRUCT, message, buffer.span)


# Virtual threads


def dependents(loop: ThreadLoop, root: Roots) -> set[_Name]:
    """The variables and the memory that depend on a virtual thread [virtual-threads]."""
    found: set[_Name] = {loop.var}
    flows: list[tuple[set[_Name], list[_Name]]] = []
    for stmt in statements(loop.body):
        if isinstance(stmt, ir.Store | ir.Bind | ir.Invoke | ir.DeclBuffer):
            sources = {root(each) if isinstance(each, ir.Var) else each for each in names_in(stmt)} | names_in(stmt)
            handles = [stmt.buffer.data] if isinstance(stmt, ir.Store) else []
            handles += handles_passed(stmt) if isinstance(stmt, ir.Invoke) else []
            flows.append((sources, [*ir.definitions(stmt), *map(root, handles)]))
        elif isinstance(stmt, ir.For):
            flows.append((names_in(stmt.start, stmt.stop), [stmt.var]))
    while gained := {each for sources, sinks in flows if not found.isdisjoint(sources) for each in sinks} - found:
        found |= gained
    return found


def spread_virtual_threads(body: ir.Seq, grid: Grid) -> ir.Seq:
    class InnermostFirst(ir.Mutator):
        def visit_extension_stmt(self, node: ir.Stmt) -> ir.Stmt:
            assert isinstance(node, ThreadLoop)
            loop = replace(node, body=self.visit_seq(node.body))
            return _VirtualThreads(grid, loop, Roots(ir.Seq((body, loop)))).spread(loop.body)

    return InnermostFirst().visit_seq(body)


class _VirtualThreads(_Spreader):
    def __init__(self, grid: Grid, loop: ThreadLoop, root: Roots) -> None:
        super().__init__(grid, [(loop.var, loop.extent)])
        self.loop, self.root = loop, root
        self.varying = dependents(loop, root)

    def depends(self, *nodes: ir.Stmt | ir.Expr) -> bool:
        names = names_in(*nodes)
        return not self.varying.isdisjoint([*names, *[self.root(each) for each in names if isinstance(each, ir.Var)]])

    def new_cell(self, name: str, dtype: ir.DType) -> ir.Buffer:
        cell = new_buffer(name, dtype, (), "local")
        self.allocate(cell)
        return cell

    def allocate(self, buffer: ir.Buffer) -> None:
        _require_fixed(buffer, self.varying)
        pool, definitions = self.pooled(buffer, trips(self.loop.extent), cast(self.loop.var, ir.INT64))
        self.done.append(ir.AllocBuffer(pool))
        for each in definitions:
            self.define(each)

    def add(self, stmt: ir.Stmt) -> None:
        if isinstance(stmt, ir.AllocBuffer) and (stmt.buffer.data in self.varying or self.depends(stmt)):
            self.allocate(stmt.buffer)
        elif not self.depends(stmt):
            self.done.append(stmt)
        elif isinstance(stmt, ir.DeclBuffer):
            self.define(stmt)
        elif isinstance(stmt, ir.Bind) or (isinstance(stmt, ir.Invoke) and stmt.result):
            self.define_kept(stmt)
        elif isinstance(stmt, ir.For) and not self.depends(stmt.start, stmt.stop):
            self.done.append(replace(stmt, body=self.spread(stmt.body), kind=ir.LoopKind.SERIAL))
        elif isinstance(stmt, ir.While) and not self.depends(stmt.condition):
            self.done.append(replace(stmt, body=self.spread(stmt.body)))
        elif isinstance(stmt, ir.If) and not self.depends(stmt.condition):
            self.done.append(replace(stmt, then=self.spread(stmt.then), otherwise=self.spread(stmt.otherwise)))
        else:
            self.phase.append(stmt)
            self.cut()


# Real threads


def spread_threads(body: ir.Seq, grid: Grid) -> ir.Seq:
    spreader = _Threads(grid, body)
    phases = spreader.spread(body)
    return ir.Seq((*spreader.pools, phases))


class _Threads(_Spreader):
    """It cuts ahead of every statement that touches shared memory, and so wherever TVM would add a barrier."""

    def __init__(self, grid: Grid, body: ir.Seq) -> None:
        super().__init__(grid, [(grid.indices[tag], grid.extents[tag]) for tag in grid.threads])
        self.root = Roots(body)
        self.inner: set[_Name] = {each for stmt in statements(body) for each in ir.definitions(stmt)} | self.varying
        allocated = [stmt.buffer for stmt in statements(body) if isinstance(stmt, ir.AllocBuffer)]
        self.shared = {buffer.data for buffer in allocated if len(grid.owners(buffer)) < len(grid.threads)}

    def shared_among(self, handles: frozenset[ir.Var]) -> set[ir.Var]:
        return self.shared.intersection(map(self.root, handles))

    def must_open(self, stmt: ir.Stmt) -> bool:
        if not ir.bodies(stmt) or (isinstance(stmt, ir.Attr) and stmt.annotations == UNCUT):
            return False
        effects = self.effects[stmt]
        return bool(self.shared_among(effects.reads) & self.shared_among(effects.writes)) or any(
            (isinstance(each, ir.Attr) and each.annotations == MEETING)
            or (isinstance(each, ir.AllocBuffer) and each.buffer.data in self.shared)
            for each in statements(stmt)
        )

    def is_uniform(self, *nodes: ir.Stmt | ir.Expr) -> bool:
        """Whether these can be evaluated once for the block."""
        is_masked = any(isinstance(item, ir.Expr) for item in self.context)
        is_plain = all(isinstance(node, ir.IntImm | ir.Var) for node in nodes)
        is_pure = not any(self.effects[node].reads for node in nodes)
        return is_pure and (is_plain or not is_masked) and self.varying.isdisjoint(names_in(*nodes))

    def new_cell(self, name: str, dtype: ir.DType) -> ir.Buffer:
        cell = new_buffer(name, dtype, (), "local")
        self.allocate(cell, self.grid.threads)
        return cell

    def allocate(self, buffer: ir.Buffer, owners: Sequence[str]) -> None:
        _require_fixed(buffer, self.inner)
        if owners or self.grid.starts_at_zero:
            buffer, definitions = self.pooled(buffer, self.grid.count(owners), self.grid.position(owners))
            for each in definitions:
                self.define(each)
        self.pools.append(ir.AllocBuffer(buffer))
        if self.grid.starts_at_zero:
            at = ir.Var("at", dtype=ir.INT64)
            clear = self.store(buffer, (at,), const(0, buffer.dtype))
            self.pools.append(ir.For(at, wide(0), buffer.shape[0], ir.Seq((clear,))))

    def spread(self, body: ir.Seq, *context: ir.Stmt | ir.Expr) -> ir.Seq:
        """What follows the last meeting is one phase, which keeps its own definitions."""
        last = max([at + 1 for at, stmt in enumerate(body.stmts) if self.is_meeting(stmt)], default=0)
        with self.collecting(*context) as made:
            for stmt in body.stmts[:last]:
                self.add(stmt)
            self.phase += body.stmts[last:]
        return ir.Seq(tuple(made))

    def is_meeting(self, stmt: ir.Stmt) -> bool:
        effects = self.effects[stmt]
        if isinstance(stmt, ir.AllocBuffer):
            return stmt.buffer.data in self.shared or self.grid.starts_at_zero
        return bool(self.shared_among(effects.reads | effects.writes)) or self.must_open(stmt)

    def add(self, stmt: ir.Stmt) -> None:
        if self.is_meeting(stmt):
            self.cut()
        if isinstance(stmt, ir.AllocBuffer):
            self.allocate(stmt.buffer, self.grid.owners(stmt.buffer))
        elif isinstance(stmt, ir.Bind | ir.DeclBuffer) and self.is_uniform(stmt):
            self.done.append(stmt)
        elif isinstance(stmt, ir.DeclBuffer):
            self.define(stmt)
        elif isinstance(stmt, ir.Bind) or (isinstance(stmt, ir.Invoke) and stmt.result):
            self.define_kept(stmt)
        elif not self.must_open(stmt):
            self.phase.append(stmt)
        elif isinstance(stmt, ir.For):
            self.add_for(stmt)
        elif isinstance(stmt, ir.While):
            self.add_while(stmt)
        elif isinstance(stmt, ir.If):
            self.add_if(stmt)

    def add_if(self, stmt: ir.If) -> None:
        if self.is_uniform(stmt.condition):
            self.done.append(replace(stmt, then=self.spread(stmt.then), otherwise=self.spread(stmt.otherwise)))
        else:
            taken = self.keep(stmt.condition, "taken")
            arms = self.spread(stmt.then, taken), self.spread(stmt.otherwise, ir.Not(taken))
            self.done += arms

    def add_for(self, loop: ir.For) -> None:
        if self.is_uniform(loop.start, loop.stop):
            self.done.append(replace(loop, body=self.spread(loop.body), kind=ir.LoopKind.SERIAL))
            return
        start, stop = [cast(self.keep(each), ir.INT64) for each in (loop.start, loop.stop)]
        most, turn = self.new_total("rounds", wide(0)), ir.Var("round", dtype=ir.INT64)
        self.phase.append(self.store(most, (), ir.Max(self.load(most, ()), ir.Sub(stop, start))))
        counter = ir.Bind(loop.var, cast(ir.Add(start, turn), loop.var.dtype))
        self.varying.add(loop.var)
        body = self.spread(loop.body, ir.LT(turn, ir.Sub(stop, start)), counter)
        self.done.append(ir.For(turn, wide(0), self.load(most, ()), body))

    def add_while(self, loop: ir.While) -> None:
        cell, any_going = self.new_cell("going", ir.BOOL), self.new_total("any_going", FALSE)
        going = self.load(cell, ())
        test = self.store(cell, (), loop.condition), self.store(any_going, (), ir.Or(self.load(any_going, ()), going))
        self.phase += test
        body = self.spread(loop.body, going)
        with self.collecting(going) as again:
            self.phase += test
        self.done.append(ir.While(self.load(any_going, ()), ir.Seq((body, self.store(any_going, (), FALSE), *again))))

    def new_total(self, name: str, first: ir.Expr) -> ir.Buffer:
        """A scalar of the block's."""
        total = new_buffer(name, first.dtype, (), "local")
        self.done += [ir.AllocBuffer(total), self.store(total, (), first)]
        return total
