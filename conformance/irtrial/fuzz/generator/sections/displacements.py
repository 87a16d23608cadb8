"""Loops in which every access is at its own iteration's elements but one, so that all hangs on a single dependence.

Where there are many, any one of them holds a pass back, and hides that it overlooked another.
"""

from collections.abc import Sequence
from functools import partial

from bufir import ir
from bufir.ir import LoopKind
from irtrial.fuzz.generator.constructs import expressions, places
from irtrial.fuzz.generator.sections import recurrences, tiling
from irtrial.fuzz.generator.sections.recurrences import Operand, operand_over
from irtrial.fuzz.generator.state.builder import Builder
from irtrial.fuzz.generator.state.terms import Term, combine, constant, spread


def wavefront(b: Builder, budget: int) -> None:
    """An element follows from a diagonal neighbour, perhaps beside a reduction."""
    dice, dtype = b.dice, b.style.dtype()
    sizes = [dice.randint(3, 6) for _ in range(2)]
    grid = operand_over(b, dtype, sizes, (0, 1), dice.one_of(1, 1, 1, 2))
    loops = [tiling.counting(b, b.extent(size, b.style.index_type)) for size in sizes]
    points, order = [loop.term for loop in loops], dice.shuffled((0, 1))
    inner = tiling.inside(b, loops)
    _assign(grid, grid, dice.one_of((-1, 1), (-1, 1), (1, -1), (1, -1), (-1, -1), (1, 1)), inner, points)
    if dice.chance(0.6):
        total = operand_over(b, dtype, sizes, (order[dice.chance(0.8)],), grid.lanes).at(points)
        addends = places.load(total), places.load(grid.at(points))
        places.store(inner, total, combine(dice, _sum(dtype), *addends))
        b.insist(dice.one_of("sink-reductions", "sink-reductions", "jam-loops"))
    else:
        b.insist("interchange")
    b.emit(tiling.wrapped(b, [loops[axis] for axis in order], inner.body))
    b.invite(*recurrences.PASSES * 4)


def exchange(b: Builder, budget: int) -> None:
    """One stage copies a row out and another copies it back, whole or in strips. Vectors may straddle."""
    dice, dtype = b.dice, b.style.dtype()
    sizes, lanes = [dice.one_of(4, 6, 8)], dice.one_of(1, 2, 2, 4)
    home, away = (operand_over(b, dtype, sizes, (0,), lanes) for _ in range(2))
    shifts = dice.shuffled((0, dice.one_of(-1, -1, 1)))
    stages = [partial(_assign, away, home, shifts[:1]), partial(_assign, home, away, shifts[1:])]
    if dice.chance(0.6):
        recurrences.strips(b, sizes, stages)
        b.insist("join-split-loops")
        return
    extent = b.extent(sizes[0], b.style.index_type)
    for emit in stages:
        with tiling.repeated(b, extent) as (inner, point):
            emit(inner, [point])
    b.insist("fuse-loops")


def stream(b: Builder, budget: int) -> None:
    """A marked loop that is long enough for vector instructions. Its input may be its output, under any name."""
    dice, dtype, index_type = b.dice, b.style.dtype(), b.style.index_type
    sizes = [2] * dice.chance(0.5) + [dice.one_of(7, 13, 18, 21, 35)]
    axes = tuple(range(len(sizes)))
    source = target = operand_over(b, dtype, sizes, axes, 1)
    if b.entry.can_overlap(source.array):
        target = source._replace(array=b.entry.overlapping(source.array, dtype, source.array.dims, 0))
    elif dice.chance(0.5):
        target = operand_over(b, dtype, sizes, axes, 1)
    # The code generator takes a loop of unknown length to be worth its while.
    first = (b.hidden if dice.chance(0.8 if sizes[1:] else 0.55) else constant)(sizes[0], index_type)
    stops = [first, *[constant(size, index_type) for size in sizes[1:]]]
    *rows, row = loops = [tiling.counting(b, stop) for stop in stops]
    inner = tiling.inside(b, loops)
    _assign(target, source, (*[0] * len(rows), dice.one_of(-1, -1, -1, 0, 0, 1)), inner, [loop.term for loop in loops])
    kind = LoopKind.VECTORIZED if dice.chance(0.85) else LoopKind.PARALLEL
    b.emit(tiling.wrapped(b, rows, ir.For(row.var, constant(0, index_type).expr, row.stop.expr, inner.body, kind)))
    if dice.chance(0.5):
        b.insist("vectorize")


def _sum(dtype: ir.DType) -> type[ir.Binary]:
    return ir.BitXor if dtype.is_bool else ir.Add


def _assign(target: Operand, source: Operand, shifts: Sequence[int], b: Builder, points: list[Term]) -> None:
    value = places.load(source.at(points, shifts))
    if b.dice.chance(0.5):
        position = spread(expressions.converted(b, points[-1], value.dtype.scalar), source.lanes)
        value = combine(b.dice, _sum(value.dtype), value, position)
    places.store(b, target.at(points), value)
