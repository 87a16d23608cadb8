"""Nests whose statements share a few buffers at small offsets, and so carry dependences of any direction."""

from typing import NamedTuple

from bufir import ir
from bufir.ir import DType, build
from irtrial.fuzz.generator import expressions, places, tiling
from irtrial.fuzz.generator.builder import Builder
from irtrial.fuzz.generator.memory import Array, Place
from irtrial.fuzz.generator.terms import Grade, Term, apply, combine, constant, plus, spread

_MARGIN = 2
_PASSES = ("interchange", "sink-reductions", "jam-loops", "promote-accumulators")


class _Operand(NamedTuple):
    array: Array
    axes: tuple[int, ...]
    """The axis of the nest that indexes each of its own."""
    lanes: int
    """The elements that an iteration takes along its last axis."""


def recurrences(b: Builder, budget: int) -> None:
    dice, dtype = b.dice, b.style.dtype()
    rank = dice.one_of(2, 2, 2, 3)
    sizes = [dice.one_of(2, 3, 4, 4, *[5, 6, 9] * (rank == 2)) for _ in range(rank)]
    extents = [b.extent(size, b.style.index_type) for size in sizes]
    operands = _operands(b, dtype, sizes)
    match dice.weighted({"one": 5, "two": 1.5, "strips": 1.5}):
        case "one":
            _nest(b, extents, operands, dice.one_of(1, 2, 2))
            b.invite(*_PASSES * 8)
        case "two":
            _nest(b, extents, operands, 1)
            _nest(b, extents, operands, 1)
            b.invite(*["fuse-loops"] * 20)
        case _:
            _strips(b, sizes, operands)
            b.invite(*["join-split-loops"] * 20, *_PASSES)


def _operands(b: Builder, dtype: DType, sizes: list[int]) -> list[_Operand]:
    """One with every axis, perhaps under two names, and one that some loop reduces into."""
    assert b.signature is not None
    dice, every, operands = b.dice, tuple(range(len(sizes))), []
    lanes = dice.one_of(1, 1, 1, 2)
    for axes in (every, tuple(dice.sample(every, len(sizes) - 1))):
        storage = b.style.storage(dtype, punned=0)
        storage.grade = Grade.NUMBER if dtype.is_float else Grade.BITS
        dims = tuple(constant(sizes[axis] * (lanes if axis == axes[-1] else 1) + _MARGIN) for axis in axes)
        operands.append(_Operand(b.signature.buffer(dtype, dims, storage, plain=True, tame=True), axes, lanes))
    whole = operands[0].array
    if b.signature.can_overlap(whole) and dice.chance(0.7):
        operands.append(_Operand(b.signature.overlapping(whole, dtype, whole.dims, 0), every, lanes))
    return operands


def _place(b: Builder, operand: _Operand, points: list[Term], drift: float) -> Place:
    offsets = [b.dice.randint(0, _MARGIN) if b.dice.chance(drift) else _MARGIN // 2 for _ in operand.axes]
    *outer, last = [points[axis] for axis in operand.axes]
    last = apply(ir.Mul, last, operand.lanes) if operand.lanes > 1 else last
    indices = [plus(index, offset) for index, offset in zip((*outer, last), offsets, strict=True)]
    if operand.lanes > 1:
        indices[-1] = places.ramp(indices[-1], constant(1, last.dtype), operand.lanes)
    return Place(operand.array, tuple(index.expr for index in indices))


def _update(b: Builder, target: _Operand, operands: list[_Operand], points: list[Term]) -> None:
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


def _nest(b: Builder, extents: list[Term], operands: list[_Operand], count: int) -> None:
    nest = tiling.nest_over(b, extents, in_order=False)
    inner = tiling.inside(b, nest.loops)
    for target in b.dice.sample(operands, count):
        _update(inner, target, operands, nest.points)
    b.emit(tiling.wrapped(b, nest.loops, ir.If(build.all_of(nest.guards), inner.body) if nest.guards else inner.body))


def _strips(b: Builder, sizes: list[int], operands: list[_Operand]) -> None:
    """Two stages that take turns along the first axis, a strip at a time."""
    index_type, width = b.style.index_type, b.dice.randint(1, sizes[0] // 2)
    outer = tiling.counting(b, constant(sizes[0] // width, index_type))
    stages = []
    for _ in range(2):
        loops = [tiling.counting(b, constant(size, index_type)) for size in (width, *sizes[1:])]
        first = apply(ir.Add, apply(ir.Mul, outer.term, width), loops[0].term)
        inner = tiling.inside(b, [outer, *loops])
        _update(inner, b.dice.choice(operands), operands, [first, *[loop.term for loop in loops[1:]]])
        stages.append(tiling.wrapped(b, loops, inner.body))
    b.emit(tiling.wrapped(b, [outer], ir.Seq(tuple(stages))))
