"""Making what a program computes show in its outputs."""

from bufir import ir
from irtrial.fuzz.generator.constructs import buffers, expressions, places
from irtrial.fuzz.generator.state.builder import ENCODING, Builder
from irtrial.fuzz.generator.state.known_buffers import Array, Place
from irtrial.fuzz.generator.state.terms import Grade, Term, combine, constant, plus


def observe(b: Builder, term: Term) -> None:
    """Keep `term` for each iteration, in a buffer of its own: that hides nothing and adds no dependence."""
    if b.signature is None:
        _fold_in(b, term)
        return
    dims = tuple(constant(var.high - var.low + 1) for var in b.loops)
    indices = tuple(_from_zero(var) for var in b.loops)
    b.emit(ENCODING.store(b.signature.result(term.dtype, dims), indices, term.expr))


def _from_zero(var: Term) -> ir.Expr:
    return (
        plus(var, -var.low).expr
        if -var.low <= var.dtype.max_int
        else ir.Sub(var.expr, constant(var.low, var.dtype).expr)
    )


def _fold_in(b: Builder, term: Term) -> None:
    """A callee has no outputs of its own, so it adds to its caller's memory."""
    arrays = [each for each in b.usable() if each.storage.is_writable and places.can_give(each, term.dtype.lanes)]
    arrays = [each for each in arrays if Grade.ROUGH not in (term.grade, each.storage.grade)]
    if not arrays:
        b.emit(ir.Evaluate(term.expr))
        return
    place = places.place_in(b, arrays[0], term.dtype.lanes)
    kind = ir.BitXor if place.dtype.is_bool else ir.Add
    before = places.load(places.again(place))
    places.store(b, place, combine(b.dice, kind, before, expressions.converted(b, term, place.dtype)))


def drain(b: Builder, array: Array) -> None:
    buffers.for_each(b, array.dims, lambda inner, indices: observe(inner, places.load(Place(array, indices))))


def closed(b: Builder) -> ir.Seq:
    """The statements of a scope, and then what shows its lets and allocations. A few are left for dead."""
    for each in b.unobserved:
        if b.is_dead or b.dice.chance(0.12):
            continue
        if isinstance(each, Array):
            drain(b, each)
        else:
            observe(b, each)
    return b.body
