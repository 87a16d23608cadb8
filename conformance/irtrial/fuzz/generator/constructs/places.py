"""Indices that stay in bounds, and the loads and stores at them."""

from bufir import ir
from bufir.ir import DType
from bufir.ir.layout import fits_layout
from irtrial.fuzz.generator.constructs import expressions
from irtrial.fuzz.generator.state.builder import ENCODING, Builder
from irtrial.fuzz.generator.state.known_buffers import Array, Place
from irtrial.fuzz.generator.state.terms import Grade, Term, apply, attempt, cast, constant, fit, plus


def affine(b: Builder, dtype: DType) -> Term:
    """Index arithmetic on the loops' variables. It reads no memory, so it may stand in a layout."""
    dice = b.dice
    known = [each for each in b.terms if each.dtype is dtype and each.high - each.low < 200 and fits_layout(each.expr)]
    if known and dice.chance(0.25 if b.loops else 0.6):
        return dice.recent(known)
    if not b.loops:
        return (b.hidden if dice.chance(0.3) else constant)(dice.randint(0, 5), dtype)
    term = cast(dice.recent(b.loops), dtype)
    while dice.chance(0.35):
        kind = dice.weighted({ir.Add: 5, ir.Sub: 2, ir.Mul: 3, ir.FloorDiv: 1, ir.FloorMod: 1})
        other = constant(dice.randint(1, 4), dtype)
        if kind in (ir.Add, ir.Sub) and dice.chance(0.6):
            other = cast(dice.choice(b.loops), dtype) if dice.chance(0.75) else b.hidden(dice.randint(0, 3), dtype)
        pair = (other, term) if kind is ir.Sub and dice.chance(0.5) else (term, other)
        term = attempt(kind, *pair) or term
    return term


def index(b: Builder, extent: int, *, pure: bool = False) -> Term:
    """From 0 to below `extent`."""
    dice, dtype = b.dice, b.style.integer_type()
    last = min(extent - 1, dtype.max_int)
    if last == 0 or dice.chance(0.12 if b.loops else 0.7):
        return constant(dice.randint(0, min(last, dice.one_of(2, last))), dtype)
    term = affine(b, dtype) if pure or dice.chance(0.9) else expressions.value(b, dtype, 1)
    term = fit(dice, term, 0, last)
    return plus(term, dice.randint(-min(term.low, 2), min(last - term.high, 2))) if dice.chance(0.4) else term


def ramp(base: Term, stride: Term, lanes: int) -> Term:
    reach = (0, stride.low * (lanes - 1), stride.high * (lanes - 1))
    return Term(ir.Ramp(base.expr, stride.expr, lanes), base.low + min(reach), base.high + max(reach))


def _vector_index(b: Builder, extent: int, lanes: int) -> Term:
    step = b.dice.one_of(1, 1, 1, 1, 1, 2, -1, 0)
    span = abs(step) * (lanes - 1)
    if span >= extent or b.dice.chance(0.15):
        return fit(b.dice, expressions.value(b, b.style.integer_type().with_lanes(lanes), 1), 0, extent - 1)
    base = index(b, min(extent, 100) - span)
    step = step if base.dtype.min_int else abs(step)
    stride = (b.hidden if b.dice.chance(0.1) else constant)(step, base.dtype)
    return ramp(plus(base, span if step < 0 else 0), stride, lanes)


def can_give(array: Array, lanes: int) -> bool:
    """Whether some access to `array` has this many lanes."""
    return lanes == array.dtype.lanes or (bool(array.dims) and lanes % array.dtype.lanes == 0)


def place_in(b: Builder, array: Array, lanes: int | None = None) -> Place:
    lanes = lanes or array.dtype.lanes * (b.lanes() if array.dims and array.dtype.lanes < 4 else 1)
    dice, count = b.dice, lanes // array.dtype.lanes
    earlier = [each for each in b.places if each.array is array and each.dtype.lanes == lanes]
    if earlier and dice.chance(0.5):
        indices = tuple(ir.substitute(each, {}) for each in dice.recent(earlier).indices)
    else:
        scalars = array.extents[:-1] if count > 1 else array.extents
        indices = tuple(index(b, extent).expr for extent in scalars)
        if count > 1:
            indices += (_vector_index(b, array.extents[-1], count).expr,)
            array.storage.is_aliased = True  # as far as a schedule is concerned: its layout must stay
        b.places.append(Place(array, indices))
    if not dice.chance(0.2 if lanes > 1 else 0.03):
        return Place(array, indices)
    if array.dims and array.dtype.lanes == 1 and dice.chance(0.5):
        return overhanging(b, array, lanes)
    return Place(array, indices, expressions.value(b, ir.BOOL.with_lanes(lanes), 1).expr)


def overhanging(b: Builder, array: Array, lanes: int) -> Place:
    """A place whose last index may leave the buffer, with the predicate that holds where it does not."""
    dice, dtype, extent = b.dice, b.style.index_type, array.extents[-1]
    last = plus(fit(dice, affine(b, dtype), 0, extent + 1), dice.one_of(-2, -1, 0, 1, 1 << 28))
    if lanes > 1:
        last = ramp(last, constant(1, dtype), lanes)
        array.storage.is_aliased = True  # so that its layout stays
    inside = apply(ir.LT, last, extent)
    if last.low < 0:
        inside = apply(ir.And, apply(ir.GE, last, 0), inside)
    return Place(array, (*[index(b, each).expr for each in array.extents[:-1]], last.expr), inside.expr)


def load(place: Place) -> Term:
    term = place.array.holding(ENCODING.load(place.array.buffer, place.indices, place.predicate))
    return term._replace(low=min(term.low, 0), high=max(term.high, 0)) if place.predicate else term


def value_for(b: Builder, array: Array, dtype: DType, depth: int) -> Term:
    """A value that is exact enough for `array`."""
    generate = expressions.value if array.storage.grade is Grade.ROUGH else expressions.exact
    return generate(b, dtype, depth)


def store(b: Builder, place: Place, value: Term) -> None:
    storage = place.array.storage
    if storage.is_punned:
        value = expressions.settled(b, value)
    else:
        assert value.grade <= storage.grade
        value = fit(b.dice, value, storage.low, storage.high)
    b.emit(ENCODING.store(place.array.buffer, place.indices, value.expr, place.predicate))


def write(b: Builder, place: Place) -> None:
    """A store of any simple value."""
    store(b, again(place), value_for(b, place.array, place.dtype, b.dice.randint(0, 1)))


def again(place: Place) -> Place:
    """The same place, to stand beside the first."""
    predicate = place.predicate and ir.substitute(place.predicate, {})
    return Place(place.array, tuple(ir.substitute(each, {}) for each in place.indices), predicate)
