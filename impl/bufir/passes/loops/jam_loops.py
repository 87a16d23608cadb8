"""Run several iterations of an independent loop side by side through the reduction within it [pass-jam-loops].

A reduction must add its terms in order, so each step waits for the last. Many reductions at once fill vectors,
hide that wait and share loads, and each still adds in its own order.
"""

from __future__ import annotations

from dataclasses import replace
from math import inf, prod
from typing import NamedTuple

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.memory.nests import (
    MIN_SHARED,
    NEAR,
    SHORT_REDUCTION,
    NestMutator,
    accumulations,
    each_loop,
    has_loops,
    has_nested_loops,
    is_register_tile,
    loads,
    reorders_freely,
    shares_a_load,
    stride,
    widest_stride,
)
from bufir.ir import Buffer, Expr, For, Function, IntImm, LoopKind, Seq, Stmt, Store, Var, instantiate
from bufir.ir.build import add, const, is_const, mul, sub
from bufir.ir.layout import fits_layout
from bufir.ir.walk import statements, variables
from bufir.limits import MAX_RANK
from bufir.passes.manager import function_pass

VECTOR_BYTES = 64
VECTOR_REGISTERS = 16
SCALAR_REGISTERS = 8
HALF_LANES = 16
ROWS = 16
"""Long rows that are reduced side by side. The code generator turns their columns into vectors."""
RUN = 4
"""Steps that it transposes at once, of elements of 4 bytes."""
LONG_ROW = 64
STREAM_BYTES = 4096
"""Of a strip that shares no loads, and so gains more from long runs of memory than from registers."""
MAX_SPREAD_BYTES = 1 << 16


@function_pass
def jam_loops(function: Function) -> Function:
    return _Jammer(function).visit_function(function) if has_nested_loops(function.body) else function


class _Reduction(NamedTuple):
    """An update, the loops that repeat it, and the loops within those that spread it over several elements."""

    update: Store
    repeats: list[For]
    strips: list[For]

    @property
    def steps(self) -> int:
        return prod([trips(loop) or 1024 for loop in self.repeats])

    @property
    def width(self) -> int:
        return prod([trips(loop) or 1024 for loop in self.strips])


def _busiest_reduction(body: Seq) -> _Reduction | None:
    found: dict[Store, _Reduction] = {}
    for loop in statements(body):
        if isinstance(loop, For):
            own = accumulations(loop)
            for update in own:
                found.setdefault(update, _Reduction(update, [], [])).repeats.append(loop)
            for stmt in statements(loop.body):
                if isinstance(stmt, Store) and stmt in found and stmt not in own:
                    found[stmt].strips.append(loop)
    return max(found.values(), key=lambda each: each.steps * each.width, default=None)


class _Jammer(NestMutator):
    def rewritten(self, stmt: For) -> Stmt:
        """Inner loops go first: they make the vectors, and outer ones then use up the registers."""
        loop = ir.updated(stmt, body=each_loop(stmt.body, self.rewritten))
        reduction = _busiest_reduction(loop.body) if _can_strip(loop) else None
        if reduction is None or is_register_tile(reduction.update, reduction.strips):
            return loop
        if not self.dependences.is_independent(stmt):
            return loop
        if reduction.steps <= SHORT_REDUCTION and not reduction.strips:
            in_columns = _jammed(loop, ROWS, LoopKind.UNROLLED) if _has_short_rows(loop, reduction) else None
            return in_columns or _written_out(loop, reduction)
        width, kind = _strip(loop, reduction)
        in_columns = _jammed(loop, ROWS, kind) if kind is LoopKind.UNROLLED and _has_rows(loop, reduction) else None
        return in_columns or (_jammed(loop, width, kind) if width > 1 else None) or loop


def _can_strip(loop: For) -> bool:
    start = loop.start
    is_simple = isinstance(start, IntImm) and start.value >= 0 and fits_layout(loop.stop) and not start.dtype.wraps
    return is_simple and trips(loop) not in (0, 1) and not accumulations(loop)


def _written_out(loop: For, reduction: _Reduction) -> For:
    class Marker(ir.Mutator):
        def visit_for(self, node: For) -> Stmt:
            new = super().visit_for(node)
            return ir.updated(new, kind=LoopKind.UNROLLED) if node in reduction.repeats else new

    return ir.updated(loop, body=Marker().visit_seq(loop.body))


def _strip(loop: For, reduction: _Reduction) -> tuple[int, LoopKind]:
    """How many iterations to run side by side, and how."""
    update, count = reduction.update, trips(loop)
    size, shares = update.value.dtype.size, shares_a_load(update, loop.var)
    in_vectors = update.value.dtype.lanes > 1 or any(each.kind is LoopKind.VECTORIZED for each in reduction.strips)
    if in_vectors:
        used = -(-reduction.width * size // VECTOR_BYTES)
        return _fitted(min(VECTOR_REGISTERS // used, 4) if shares else 4 // used, count), LoopKind.UNROLLED
    if reorders_freely(update, reduction.repeats[-1]):
        return _fitted(min(VECTOR_REGISTERS // reduction.width, 4) if shares else 1, count), LoopKind.UNROLLED
    if not reduction.strips and widest_stride(update, loop.var) <= NEAR and (count or 4) >= 4:
        most = (4 * VECTOR_BYTES if shares else STREAM_BYTES) // size
        if not shares and count and count * size >= STREAM_BYTES // 4 and count * reduction.steps >= MIN_SHARED:
            most = _in_even_strips(count, most, VECTOR_BYTES // size)
        return min(most, count or most), LoopKind.VECTORIZED
    if not reduction.strips and any(load.dtype is ir.FLOAT16 for load in loads(update)):
        # Converting one at a time costs more than gathering the lanes.
        return min(HALF_LANES, count or HALF_LANES), LoopKind.VECTORIZED
    return _fitted(SCALAR_REGISTERS // reduction.width, count), LoopKind.UNROLLED


def _in_even_strips(count: int, most: int, lanes: int) -> int:
    """A width of whole vectors, up to `most`, of which `count` holds an even number, with little left over."""
    strips = 2 * -(-count // (2 * most))
    return count // strips // lanes * lanes


def _has_rows(loop: For, reduction: _Reduction) -> bool:
    update, along = reduction.update, reduction.repeats[-1]
    is_long = (trips(along) or LONG_ROW) >= LONG_ROW and (trips(loop) or ROWS) >= ROWS
    is_plain = not reduction.strips and all(load.dtype.size in (4, 8) for load in loads(update))
    return is_long and is_plain and not reorders_freely(update, along) and widest_stride(update, along.var) == 1


def _has_short_rows(loop: For, reduction: _Reduction) -> bool:
    """Whether the rows lie too far apart for a vector to be picked from them, and hold whole runs of steps."""
    update, along = reduction.update, reduction.repeats[-1]
    is_plain = len(reduction.repeats) == 1 and all(load.dtype.size == 4 for load in loads(update))
    is_whole = reduction.steps > NEAR and reduction.steps % RUN == 0 and (trips(loop) or ROWS) >= ROWS
    is_far = any(stride(load, loop.var) > NEAR and stride(load, along.var) == 1 for load in loads(update))
    return is_plain and is_whole and is_far and along in loop.body.stmts


def _fitted(most: int, count: int | None) -> int:
    """A width near `most` that leaves no remainder, if there is one."""
    if count is None or most < 2:
        return most
    return next((width for width in range(most, most // 2, -1) if count % width == 0), min(most, count))


def _jammed(loop: For, width: int, kind: LoopKind) -> Stmt | None:
    """Whole strips, and then one for what is left over."""
    dtype, count = loop.var.dtype, trips(loop)
    step = const(width, dtype)
    if count is None:
        tiles: Expr = ir.FloorDiv(sub(ir.Max(loop.stop, loop.start), loop.start), step)
    else:
        tiles = const(count // width, dtype)
    tile = Var(f"{loop.var.name}_tile", dtype=dtype)
    done = add(mul(tiles, step), loop.start)
    whole = _Strip(loop, add(mul(tile, step), loop.start), step, width, kind).jam()
    if whole is None:
        return None
    main = replace(loop, var=tile, start=const(0, dtype), stop=tiles, body=whole)
    if count is not None and count % width == 0:
        return main
    if kind is LoopKind.UNROLLED and count is None:
        return Seq((main, instantiate(replace(loop, start=done), {})))
    rest = _Strip(loop, done, sub(loop.stop, done), width, kind).jam()
    assert rest is not None
    # The branch also keeps what the strip defines out of the enclosing scope.
    return Seq((main, ir.If(ir.LT(done, loop.stop), rest)))


class _Strip:
    """The iterations of `loop` from `first` on, `count` of them and at most `capacity`, run side by side."""

    def __init__(self, loop: For, first: Expr, count: Expr, capacity: int, kind: LoopKind) -> None:
        self.lane = Var(f"{loop.var.name}_lane", dtype=loop.var.dtype)
        self.body = instantiate(loop.body, {loop.var: add(first, self.lane)})
        self.header = For(self.lane, const(0, count.dtype), count, Seq(), kind, span=loop.span)
        self.spreader = _Spreader(self.lane, capacity)
        self.is_possible = True

    def jam(self) -> Seq | None:
        new = self.sunk(self.body)
        return instantiate(new, {}) if self.is_possible else None

    def sunk(self, body: Seq) -> Seq:
        """`body` with the strip's loop moved into each loop that holds a reduction, and round all else."""
        entered = [each for each in body.stmts if self.can_enter(each)]
        pieces: list[Stmt] = []
        run: list[Stmt] = []
        for stmt in body.stmts:
            if entered and isinstance(stmt, (ir.Bind, ir.AllocBuffer, ir.DeclBuffer)):
                pieces += [*self.looped(run), self.shared(stmt)]
                run = []
            elif stmt in entered:
                pieces += [*self.looped(run), self.inside(stmt)]
                run = []
            else:
                run.append(stmt)
        return Seq((*pieces, *self.looped(run)))

    def can_enter(self, stmt: Stmt) -> bool:
        if isinstance(stmt, For):
            header = [stmt.start, stmt.stop]
        elif isinstance(stmt, ir.If):
            header = [stmt.condition]
        else:
            return False
        if not any(isinstance(each, For) and accumulations(each) for each in statements(stmt)):
            return False
        self.is_possible &= all(map(fits_layout, header)) and self.lane not in variables(*header)
        return True

    def inside(self, stmt: Stmt) -> Stmt:
        if isinstance(stmt, ir.If):
            return replace(stmt, then=self.sunk(stmt.then), otherwise=self.sunk(stmt.otherwise))
        assert isinstance(stmt, For)
        return replace(stmt, body=self.sunk(stmt.body))

    def shared(self, definition: Stmt) -> Stmt:
        """A definition that several of the strip's loops will see."""
        if isinstance(definition, ir.AllocBuffer) and self.can_spread(definition.buffer):
            return ir.AllocBuffer(self.spreader.spread(definition.buffer))
        is_uniform = isinstance(definition, ir.Bind) and definition.var.dtype is not ir.HANDLE
        value = definition.value if isinstance(definition, ir.Bind) else self.lane
        self.is_possible &= is_uniform and fits_layout(value) and self.lane not in variables(value)
        return definition

    def can_spread(self, buffer: Buffer) -> bool:
        declared = [each.buffer.data for each in statements(self.body) if isinstance(each, ir.DeclBuffer)]
        is_aliased = buffer.data in declared or buffer.data in variables(self.body)
        count = prod([each.value if isinstance(each, IntImm) else inf for each in buffer.shape])
        is_small = 0 < count * buffer.dtype.size * self.spreader.capacity <= MAX_SPREAD_BYTES
        is_plain = len(buffer.shape) < MAX_RANK and is_const(buffer.elem_offset, 0)
        return is_small and is_plain and not (is_aliased or buffer.strides or buffer.axis_separators)

    def looped(self, stmts: list[Stmt]) -> list[Stmt]:
        if not stmts:
            return []
        body = self.spreader.visit_seq(Seq(tuple(stmts)))
        is_strip = all(each.kind is not LoopKind.SERIAL for each in statements(body) if isinstance(each, For))
        kind = self.header.kind if not has_loops(body) or (is_strip and self.header.kind is LoopKind.UNROLLED) else None
        return [instantiate(replace(self.header, body=body, kind=kind or LoopKind.SERIAL), {})]


class _Spreader(ir.AccessMutator):
    """Gives each lane its own copy of what one iteration allocates."""

    def __init__(self, lane: Var, capacity: int) -> None:
        super().__init__()
        self.lane = lane
        self.capacity = capacity
        self.copies: dict[Buffer, Buffer] = {}

    def spread(self, buffer: Buffer) -> Buffer:
        self.copies[buffer] = replace(buffer, shape=(IntImm(self.capacity), *buffer.shape))
        return self.copies[buffer]

    def visit_access(self, node: ir.Access) -> ir.Access:
        access = node.mutate_children(self)
        if access.buffer not in self.copies:
            return access
        return access.relocated(self.copies[access.buffer], (self.lane, *access.indices), access.predicate)
