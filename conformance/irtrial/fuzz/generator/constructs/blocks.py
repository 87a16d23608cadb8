"""Blocks with any mixture of axes, `where`, allocations, matches, declared regions and `init`."""

from bufir import ir
from bufir.ir import AxisKind
from irtrial.fuzz.generator.constructs import buffers, conditions, expressions, places, statements
from irtrial.fuzz.generator.state.builder import Builder
from irtrial.fuzz.generator.state.terms import constant, fit

_KINDS = {AxisKind.SPATIAL: 5, AxisKind.REDUCE: 4, AxisKind.OPAQUE: 0.5, AxisKind.SCAN: 0.5}


def block(b: Builder, budget: int) -> None:
    dice = b.dice
    where, inner, _ = conditions.fork(b) if dice.chance(0.3) else (None, b.inner(), None)
    axes = _axes(inner)
    allocs = [buffers.any_temporary(inner) for _ in range(dice.chance(0.25))]
    matches: list[ir.MatchBuffer] = []
    while inner.usable() and not b.is_plain and dice.chance(0.25 if matches else 0.5):
        match, array = buffers.window(inner.inner(), dice.recent(inner.usable()))
        matches.append(match)
        inner.arrays.append(array)
    reads, writes = _regions(inner), _regions(inner)
    init = ir.EMPTY
    if dice.chance(0.4):
        statements.store(first := inner.inner())
        init = first.body
    for array in allocs:
        buffers.introduce(inner, array)
    body = statements.scope(inner, budget)
    annotations: ir.Annotations = (("hint", True),) if dice.chance(0.05) else ()
    allocated = tuple(each.buffer for each in allocs)
    b.emit(ir.Block(b.style.name("b"), body, axes, where, allocated, tuple(matches), reads, writes, init, annotations))
    b.invite("lower-blocks", *["lower-init"] * bool(init.stmts), *["lower-match-buffer"] * len(matches))


def _axes(b: Builder) -> tuple[ir.Axis, ...]:
    """A domain is only a declaration, so some are too short."""
    dice, dtype = b.dice, b.style.index_type
    axes, bound = [], []
    for _ in range(dice.randint(0, 2)):
        value = places.affine(b, dtype) if dice.chance(0.9) else expressions.value(b.inner(), dtype, 0)
        value = fit(dice, value, -50, 50)
        var, term = b.variable("v", value)
        start = value.low + dice.chance(0.15)
        stop = max(value.high + 1 - dice.chance(0.15), start + 1)
        domain = ir.Range(constant(start, dtype).expr, constant(stop, dtype).expr)
        axes.append(ir.Axis(var, dice.weighted(_KINDS), domain, value.expr))
        bound.append(term)
    b.terms += bound
    return tuple(axes)


def _regions(b: Builder) -> tuple[ir.Region, ...]:
    """What a block claims to read or write, which has nothing to do with what it does."""
    if not b.usable() or b.dice.chance(0.7):
        return ()
    array = b.dice.recent(b.usable())
    whole = [ir.Range(constant(0, dim.dtype).expr, dim.expr) for dim in array.dims]
    points = [ir.Range(places.index(b, extent, pure=True).expr) for extent in array.extents]
    return (ir.Region(array.buffer, tuple(b.dice.one_of(whole, points))),)
