"""Nests whose statements share a few buffers at small offsets, and so carry dependences of any direction."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from bufir import ir
from bufir.ir import DType, build
from irtrial.fuzz.generator.constructs import expressions, places
from irtrial.fuzz.generator.sections import tiling
from irtrial.fuzz.generator.state.builder import Builder
from irtrial.fuzz.generator.state.known_buffers import Array, Place
from irtrial.fuzz.generator.state.terms import Grade, Term, apply, combine, constant, plus, spread

PASSES = ("interchange", "sink-reductions", "jam-loops", "promote-accumulators")


class Operand(NamedTuple):
    array: Array
    axes: tuple[int, ...]
    """The axis of the nest that indexes each of its own."""
    lanes: int
    """The elements that an iteration takes along its last axis."""

    def at(self, points: list[Term], shifts: Sequence[int] = ()) -> Place:
        """An iteration's own elements, or those up to one away along each axis."""
        *outer, last = [points[axis] for axis in self.axes]
        last = apply(ir.Mul, last, self.lanes) if self.lanes > 1 else last
        indices = [
            plus(index, 1 + shift) for index, shift in zip((*outer, last), shifts or [0] * len(self.axes), strict=True)
        ]
        if self.lanes > 1:
            indices[-1] = places.ramp(indices[-1], constant(1, last.dtype), self.lanes)
        return Place(self.array, tuple(index.expr for index in indices))


def operand_over(b: Builder, dtype: DType, sizes: list[int], axes: tuple[int, ...], lanes: int) -> Operand:
    """A new parameter, with an element to spare at each end of each axis."""
    storage = b.style.storage(dtype, punned=0)
    storage.grade = Grade.NUMBER if dtype.is_float else Grade.BITS
    dims = tuple(constant(sizes[axis] * (lanes if axis == axes[-1] else 1) + 2) for axis in axes)
    return Operand(b.entry.buffer(dtype, dims, storage, plain=True, tame=True), axes, lanes)


def recurrences(b: Builder, budget: int) -> None:
    dice, dtype = b.dice, b.style.dtype()
    rank = dice.one_of(2, 2, 2, 3)
    sizes = [dice.one_of(2, 3, 4, 4, *[5, 6, 9] * (rank == 2)) for _ in range(rank)]
    extents = [b.extent(size, b.style.index_type) for size in sizes]
    operands = _operands(b, dtype, sizes)
    match dice.weighted({"one": 5, "two": 1.5, "strips": 1.5}):
        case "one":
            _nest(b, extents, operands, dice.one_of(1, 2, 2))
            b.invite(*PASSES * 8)
        case "two":
            _nest(b, extents, operands, 1)
            _nest(b, extents, operands, 1)
            b.invite(*["fuse-loops"] * 20)
        case _:
            strips(b, sizes, [lambda inner, points: _update(inner, dice.choice(operands), operands, points)] * 2)
            b.invite(*["join-split-loops"] * 20, *PASSES)


def _operands(b: Builder, dtype: DType, sizes: list[int]) -> list[Operand]:
    """One with every axis, perhaps under two names, and one that some loop reduces into."""
    dice, every = b.dice, tuple(range(len(sizes)))
    lanes = dice.one_of(1, 1, 1, 2)
    operands = [
        operand_over(b, dtype, sizes, axes, lanes) for axes in (every, tuple(dice.sample(every, len(sizes) - 1)))
    ]
    whole = operands[0].array
    if b.entry.can_overlap(whole) and dice.chance(0.7):
        operands.append(Operand(b.entry.overlapping(whole, dtype, whole.dims, 0), every, lanes))
    return operands


def _place(b: Builder, operand: Operand, points: list[Term], drift: float) -> Place:
    return operand.at(points, [b.dice.randint(-1, 1) if b.dice.chance(drift) else 0 for _ in operand.axes])


def _update(b: Builder, target: Operand, operands: list[Operand], points: list[Term]) -> None:
    dice, dtype = b.dice, target.array.dtype
    place = _place(b, target, points, 0.1)
    source = target if dice.chance(0.6 if len(target.axes) == len(points) else 0.25) else dice.choice(operands)
    value = places.load(_place(b, source, points, 0.8))
    kind = ir.BitXor if dtype.is_bool else dice.one_of(ir.Add, ir.Add, ir.Sub)
    if dice.chance(0.3):
        value = combine(dice, kind, value, spread(expressions.converted(b, dice.choice(points), dtype), target.lanes))
    if len(target.axes) < len(points) or dice.chance(0.6):
        value = combine(dice, kind, places.load(place), value)
    places.store(b, place, value)


def _nest(b: Builder, extents: list[Term], operands: list[Operand], count: int) -> None:
    nest = tiling.nest_over(b, extents, in_order=False)
    inner = tiling.inside(b, nest.loops)
    for target in b.dice.sample(operands, count):
        _update(inner, target, operands, nest.points)
    b.emit(tiling.wrapped(b, nest.loops, ir.If(build.all_of(nest.guards), inner.body) if nest.guards else inner.body))


def strips(b: Builder, sizes: list[int], bodies: Sequence[Callable[[Builder, list[Term]], None]]) -> None:
    """Stages that take turns along the first axis, a strip at a time."""
    index_type, width = b.style.index_type, b.dice.randint(1, sizes[0] // 2)
    outer = tiling.counting(b, constant(sizes[0] // width, index_type))
    stages = []
    for emit in bodies:
        loops = [tiling.counting(b, constant(size, index_type)) for size in (width, *sizes[1:])]
        first = apply(ir.Add, apply(ir.Mul, outer.term, width), loops[0].term)
        inner = tiling.inside(b, [outer, *loops])
        emit(inner, [first, *[loop.term for loop in loops[1:]]])
        stages.append(tiling.wrapped(b, loops, inner.body))
    b.emit(tiling.wrapped(b, [outer], ir.Seq(tuple(stages))))
