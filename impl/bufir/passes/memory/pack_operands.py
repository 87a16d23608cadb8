"""Compute a contraction in tiles that fit registers, from packed copies of its operands [pass-pack-operands].

One spatial loop, the row, fills the vectors. It is cut into panels, and what a panel reads is copied so that the
reduction walks straight through it. The loops that read the same copy then go a few iterations at a time.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from math import prod

from bufir import ir
from bufir.analysis.cost import UNKNOWN_TRIPS, trips
from bufir.analysis.memory.contractions import MAX_TRIPS, Contraction, as_contraction
from bufir.analysis.memory.nests import (
    NEAR,
    NestMutator,
    certain_loads,
    has_nested_loops,
    is_same_element,
    loads,
    nested,
    reorders_freely,
    stride,
)
from bufir.ir import Expr, For, Function, Load, LoopKind, Seq, Stmt, Var, instantiate
from bufir.ir.build import add, all_of, const, new_buffer
from bufir.ir.layout import fits_layout
from bufir.ir.substitute import Replacer
from bufir.ir.walk import subexpressions, variables
from bufir.passes.loops.digits import with_joined_digits
from bufir.passes.loops.tiling import VECTOR_BYTES, fresh_nest, in_groups, new_loop, serial
from bufir.passes.manager import function_pass

MIN_REUSE = 8
MIN_ROW = 6
MIN_PADDED_STEPS = 12
"""Of a reduction, to pay for copying a row that does not fill its one panel."""
LONG_ROW = 64
MAX_BYTES = 16 << 20
PANEL_BYTES = 128
TILE_BYTES = 384
"""Twelve vectors of AVX2, which leaves four registers for operands. Six of AVX-512 still hide each sum's latency."""
MAX_HEIGHT = 8
CACHED_BYTES = 16 << 10
"""An operand this small stays in the first cache however its rows lie."""

# Rough costs for one element, in steps of the reduction.
_CONTIGUOUS_COPY = 2
_STRIDED_COPY = 10
_NARROW_PANEL = {VECTOR_BYTES: 1.6, 2 * VECTOR_BYTES: 1.2}


@function_pass
def pack_operands(function: Function) -> Function:
    """Each result takes the same steps in the same order. A copy reads just the elements that the nest would."""
    return _Packer(function).visit_function(function) if has_nested_loops(function.body) else function


class _Packer(NestMutator):
    def rewritten(self, loop: For) -> Stmt | None:
        found = as_contraction(loop, self.dependences)
        if found is None or _is_dot_product(found):
            return None
        found = _untiled(found)
        tilings = [_Tiling(found, row, self.encoding) for row in reversed(found.spatial)]
        best = min([each for each in tilings if each.is_possible], key=lambda each: each.cost, default=None)
        if best is None:
            return None
        tiled = instantiate(Seq((best.tiled(), found.epilogue)), {})
        return ir.If(all_of(best.guards), tiled, Seq((loop,)), span=loop.span) if best.guards else tiled


def _untiled(found: Contraction) -> Contraction:
    """With one loop for any two spatial ones that a schedule made of one. Their order is free."""
    for outer, inner in permutations(found.spatial, 2):
        width, count, dtype = trips(inner), trips(outer), inner.var.dtype
        if not (width and count) or width * count > MAX_TRIPS or outer.var.dtype is not dtype:
            continue
        whole = new_loop(inner.var.name, width * count, dtype, LoopKind.SERIAL)
        body = Seq((found.update, *([ir.Evaluate(found.init)] if found.init else [])))
        counters = {each.var for each in (*found.spatial, *found.steps)}
        if joined := with_joined_digits(body, outer.var, width, inner.var, whole.var, counters):
            update, *start = joined.stmts
            assert isinstance(update, ir.Store)
            init = next((each.value for each in start if isinstance(each, ir.Evaluate)), None)
            spatial = [whole if each is inner else each for each in found.spatial if each is not outer]
            return _untiled(found._replace(spatial=spatial, init=init, update=update))
    return found


def _is_dot_product(found: Contraction) -> bool:
    """Vectors along the reduction of narrow integers take two steps in each lane."""
    return reorders_freely(found.update, found.steps[-1]) and bool(_widened_loads(found.update.value))


def _widened_loads(value: Expr) -> dict[Expr, Expr]:
    """The casts to a wider number of the same sort, which are never undefined, by what they cast."""
    casts = [each for each in subexpressions(value) if isinstance(each, ir.Cast)]
    return {
        each.value: each
        for each in casts
        if each.dtype.bits > each.value.dtype.bits and each.dtype.is_float == each.value.dtype.is_float
    }


def _points(loops: Sequence[For]) -> int:
    return prod([trips(each) or UNKNOWN_TRIPS for each in loops])


class _Tiling:
    def __init__(self, found: Contraction, row: For, encoding: ir.Encoding) -> None:
        self.found, self.row, self.encoding = found, row, encoding
        update, self.count = found.update, trips(row) or 0
        self.size = update.value.dtype.computed_in.size
        self.width = min(PANEL_BYTES // self.size, self.padded(self.count))
        self.moving = [
            each
            for each in loads(update.value)
            if row.var in variables(*each.indices) and not is_same_element(each, update)
        ]
        used = variables(*self.moving)
        self.outer = [each for each in found.spatial if each.var in used and each is not row]
        self.sharing = [each for each in found.spatial if each.var not in used]
        """The loops whose iterations all read the same panel."""

    def padded(self, count: int) -> int:
        return count + -count % (VECTOR_BYTES // self.size)

    @property
    def is_possible(self) -> bool:
        certain = certain_loads(self.found.update.value)
        return (
            self.count >= MIN_ROW
            and bool(self.moving)
            and (self.count >= self.width or _points(self.found.steps) >= MIN_PADDED_STEPS)
            and all(each in certain and each.predicate is None for each in self.moving)
            and all(fits_layout(index) for each in self.moving for index in each.indices)
            and _points(self.sharing) >= self.least_reuse
            and _points(self.found.steps) * PANEL_BYTES <= MAX_BYTES
        )

    @property
    def least_reuse(self) -> int:
        """Long strided rows must be transposed anyway, and a copy does that only once."""
        is_strided = all(stride(each, self.row.var) > NEAR for each in self.moving)
        return 2 if is_strided and min(self.count, _points(self.found.steps)) >= LONG_ROW else MIN_REUSE

    @property
    def guards(self) -> list[Expr]:
        """Tests that loops of unknown length make a copy pay. With no iterations, its elements need not exist."""
        least = -(-self.least_reuse // prod([trips(each) or 1 for each in self.sharing]))
        return [ir.GE(each.stop, const(least, each.var.dtype)) for each in self.sharing if trips(each) is None]

    @property
    def cost(self) -> float:
        """For one step of one result."""

        def copy(access: ir.Access) -> int:
            return _CONTIGUOUS_COPY if stride(access, self.row.var) == 1 else _STRIDED_COPY

        # A vector that was stored in parts is slow to load.
        is_in_parts = self.count < self.width and self.width * self.size in _NARROW_PANEL
        copies = _STRIDED_COPY * len(self.moving) if is_in_parts else sum(map(copy, self.moving))
        step = _NARROW_PANEL.get(self.width * self.size, 1) + copies / _points(self.sharing)
        return step * self.padded(self.count) / self.count + copy(self.found.update) / _points(self.found.steps)

    def tiled(self) -> Stmt:
        return nested(list(map(serial, self.outer)), in_groups(self.row, self.width, self.panel))

    def panel(self, first: Expr, count: int) -> Stmt:
        """`count` iterations of the row. The lanes that round them up to whole vectors repeat the last one."""
        lanes = new_loop(f"{self.row.var.name}_lane", self.padded(count), first.dtype, LoopKind.VECTORIZED)
        lane = lanes.var if self.padded(count) == count else ir.Min(lanes.var, const(count - 1, first.dtype))
        position, widened = {self.row.var: add(first, lane)}, _widened_loads(self.found.update.value)
        copies: list[Stmt] = []
        packed: dict[Expr, Expr] = {}
        for load in self.moving:
            operand, used = widened.get(load, load), variables(load)
            axes = [*[serial(each) for each in self.found.steps if each.var in used], lanes]
            if operand is load and lane is lanes.var and self.is_handy(load, axes[:-1]):
                continue
            buffer = new_buffer(f"{load.buffer.name}_packed", operand.dtype, tuple([each.stop for each in axes]))
            slot = tuple([each.var for each in axes])
            fill = self.encoding.store(buffer, slot, operand)
            copies += [ir.AllocBuffer(buffer), *self.filled(fill, axes, first, count)]
            packed[operand] = self.encoding.load(buffer, slot)

        def tile(top: Expr, height: int) -> Stmt:
            rows = new_loop(f"{last.var.name}_lane", height, top.dtype, LoopKind.UNROLLED)
            return self.tile(rows, lanes, count, packed, {**position, last.var: add(top, rows.var)}, first)

        *others, last = self.sharing
        height = min(TILE_BYTES // (self.padded(count) * self.size), MAX_HEIGHT)
        return Seq((*copies, nested(list(map(serial, others)), in_groups(last, height, tile))))

    def filled(self, fill: Stmt, axes: list[For], first: Expr, count: int) -> list[Stmt]:
        """The lanes that repeat have a nest of their own, so that the others can be read as a run."""
        *steps, lanes = axes
        end, last = const(count, first.dtype), add(first, const(count - 1, first.dtype))
        nests = [fresh_nest([*steps, replace(lanes, stop=end)], fill, {self.row.var: add(first, lanes.var)})]
        if self.padded(count) > count:
            nests.append(fresh_nest([*steps, replace(lanes, start=end)], fill, {self.row.var: last}))
        return nests

    def is_handy(self, load: Load, steps: list[For]) -> bool:
        """Whether a copy would be no quicker to read."""
        is_near = self.count * _points(steps) * self.size <= CACHED_BYTES or self.count == self.width
        return stride(load, self.row.var) == 1 and is_near

    def tile(
        self, rows: For, lanes: For, count: int, packed: dict[Expr, Expr], position: dict[Var, Expr], first: Expr
    ) -> Stmt:
        (_, steps, init, update, _), encoding = self.found, self.encoding
        held = new_buffer(f"{update.buffer.name}_held", update.value.dtype, (rows.stop, lanes.stop), "local")
        slot = rows.var, lanes.var
        total = encoding.load(held, slot)
        swaps = packed | {each: total for each in loads(update.value) if is_same_element(each, update)}
        start = encoding.store(held, slot, init or encoding.load(update.buffer, update.indices))
        step = encoding.store(held, slot, Replacer(swaps.get).visit_expr(update.value))
        real = replace(lanes, stop=const(count, first.dtype))
        order = [rows, real] if stride(update, self.row.var) == 1 else [serial(real), rows]
        put_back = encoding.store(update.buffer, update.indices, total)
        return Seq(
            (
                ir.AllocBuffer(held),
                fresh_nest([rows, lanes], start, position),
                fresh_nest([*map(serial, steps), rows, lanes], step, position),
                fresh_nest(order, put_back, position | {self.row.var: add(first, lanes.var)}),
            )
        )
