"""Values of any type that are defined wherever they are evaluated."""

from collections.abc import Callable

from bufir import ir
from bufir.ir import BOOL, DType, build
from bufir.ir.walk import subexpressions
from irtrial.fuzz.generator.constructs import conditions, draft, identities, intrinsics, places
from irtrial.fuzz.generator.state import terms
from irtrial.fuzz.generator.state.builder import Builder
from irtrial.fuzz.generator.state.dice import usual_types
from irtrial.fuzz.generator.state.terms import Grade, Term, anything, apply, combine, constant, either, fit, spread
from irtrial.seams import FUZZ_EXPRESSIONS

Production = Callable[[Builder, DType, int], Term]

_INTEGER_OPERATORS = {ir.Add: 4, ir.Sub: 4, ir.Mul: 3, ir.FloorDiv: 2, ir.FloorMod: 2}
_INTEGER_OPERATORS |= dict.fromkeys((ir.Div, ir.Mod, ir.Min, ir.Max, ir.BitAnd, ir.BitOr, ir.BitXor, *terms.SHIFTS), 1)
_FLOAT_OPERATORS = {ir.Add: 4, ir.Sub: 4, ir.Mul: 4, ir.Div: 2, ir.Min: 1, ir.Max: 1}
_TOPS = (6, 96, 127, 255, 448, 2**15 - 16, 65504, 2**31 - 128, 3 << 30, 3 << 62)
_MOST_REPEATED = 25
"""Nodes in an expression that may come again."""


def value(b: Builder, dtype: DType, depth: int) -> Term:
    if b.is_dead and b.dice.chance(0.3):
        return conditions.hazard(b, dtype)
    b.style.fuel -= depth > 0
    if b.style.fuel < -30:  # even a leaf can hold an index that holds a leaf
        return literal(b, dtype)
    if depth <= 0 or b.style.fuel < 0:
        return _leaf(b, dtype)
    produce = b.style.pick(_productions(dtype))
    depth -= b.dice.one_of(1, 1, 1, 2)
    term = _from_extension(b, dtype, depth) or produce(b, dtype, depth)
    if len(subexpressions(term.expr)) <= _MOST_REPEATED:
        b.terms.append(term)
    return term


def _from_extension(b: Builder, dtype: DType, depth: int) -> Term | None:
    makers = draft.makers(FUZZ_EXPRESSIONS)
    if not makers or b.style.pick({"built-in": 12, "extension": 1}) == "built-in":
        return None
    term = draft.expression(b, b.dice.choice(makers), dtype.scalar, depth)
    return term and spread(term, dtype.lanes)


def exact(b: Builder, dtype: DType, depth: int) -> Term:
    before, b.is_exact = b.is_exact, True
    term = value(b, dtype, depth)
    b.is_exact = before
    return term


def literal(b: Builder, dtype: DType) -> Term:
    edges = b.style.edges + 0.05
    if dtype.is_float:
        return Term(build.const(b.dice.real(dtype.scalar, edges), dtype))
    return constant(b.dice.integer(dtype.min_int, dtype.max_int, edges), dtype)


def operator_for(b: Builder, dtype: DType) -> type[ir.Binary]:
    if dtype.is_bool:
        return b.dice.one_of(ir.BitXor, ir.BitXor, ir.NE, ir.EQ, ir.Or, ir.And)
    return b.style.pick(_FLOAT_OPERATORS if dtype.is_float else _INTEGER_OPERATORS)


def settled(b: Builder, term: Term) -> Term:
    """An exact `term`, with a number in the place of a NaN whose bits are unspecified."""
    assert term.grade is not Grade.ROUGH
    if term.grade is Grade.BITS:
        return term
    var, _ = b.variable("y", term)
    chosen = ir.Select(ir.EQ(var, var), var, build.const(0.75, term.dtype))
    return Term(ir.Let(var, term.expr, chosen))


def converted(b: Builder, term: Term, dtype: DType) -> Term:
    """A cast. A float that becomes an integer is first brought into range, and a NaN with it."""
    if not (term.dtype.is_float and dtype.is_integer):
        return terms.cast(term, dtype)
    tops = [top for top in _TOPS if top <= dtype.max_int]
    top = b.dice.recent([top for top in tops if term.dtype.nearest_float(float(top)) == top] or [1])
    bounded = ir.Min(term.expr, build.const(top, term.dtype))
    bounded_below = ir.Max(bounded, build.const(-top if dtype.min_int else -0.75, term.dtype))
    return Term(ir.Cast(bounded_below, dtype=dtype), -top if dtype.min_int else 0, top)


# Leaves


def _leaf(b: Builder, dtype: DType) -> Term:
    return b.style.pick({_load: 7, _known: 4, literal: 2, _argument: 0.7})(b, dtype)


def _argument(b: Builder, dtype: DType) -> Term:
    if b.signature is None:
        return _known(b, dtype)
    b.terms.append(term := b.signature.argument(dtype if b.dice.chance(0.3) else dtype.scalar))
    return spread(term, dtype.lanes)


def _is_allowed(b: Builder, grade: Grade) -> bool:
    return grade is not Grade.ROUGH or not b.is_exact


def _known(b: Builder, dtype: DType) -> Term:
    """A variable, or an expression that has come before."""
    known = [each for each in b.terms if each.dtype in (dtype, dtype.scalar) and _is_allowed(b, each.grade)]
    if known and b.dice.chance(0.8):
        term = b.dice.recent(known)
        if not isinstance(term.expr, ir.Var):
            b.invite("cse")
        return spread(term.copy(), dtype.lanes)
    return spread(terms.cast(b.dice.recent(b.loops), dtype.scalar), dtype.lanes) if b.loops else _load(b, dtype)


def _load(b: Builder, dtype: DType) -> Term:
    dice, lanes = b.dice, dtype.lanes
    arrays = [each for each in b.usable() if places.can_give(each, lanes) and _is_allowed(b, each.storage.grade)]
    alike = [each for each in arrays if each.dtype.scalar is dtype.scalar]
    others = [each for each in arrays if each.storage.grade is not Grade.ROUGH]
    if others and dice.chance(0.15 if alike else 0.4):
        return converted(b, places.load(places.place_in(b, dice.recent(others), lanes)), dtype)
    if not alike or (len(alike) == 1 and dice.chance(0.2)):
        if b.signature is None:
            return literal(b, dtype)
        storage = b.style.storage(dtype)
        storage.grade = min(storage.grade, Grade.NUMBER)
        dims = [dice.randint(2, 4)] * dice.chance(0.2) + [dice.randint(4, 12)]
        extents = tuple(b.extent(each, b.style.index_type) for each in dims)
        alike = [b.signature.buffer(dtype if dice.chance(0.15) else dtype.scalar, extents, storage)]
        b.signature.arrays += alike
    return places.load(places.place_in(b, dice.recent(alike), lanes))


# For any type


def _cast(b: Builder, dtype: DType, depth: int) -> Term:
    source = b.style.dtype() if b.dice.chance(0.5) else b.dice.choice(usual_types())
    return converted(b, (value if dtype.is_float else exact)(b, source.with_lanes(dtype.lanes), depth), dtype)


def _choice(b: Builder, dtype: DType, depth: int) -> Term:
    condition = value(b, BOOL.with_lanes(dtype.lanes if b.dice.chance(0.7) else 1), max(depth, 1))
    then, otherwise = value(b, dtype, depth), value(b, dtype, depth - 1)
    return either(b.dice.one_of(ir.Select, ir.IfThenElse)(condition.expr, then.expr, otherwise.expr), then, otherwise)


def _let(b: Builder, dtype: DType, depth: int) -> Term:
    bound, inner = value(b, dtype, depth), b.inner()
    var, term = b.variable("y", bound)
    inner.terms.append(term)
    body = combine(b.dice, operator_for(b, dtype), term, value(inner, dtype, depth))
    b.invite("inline-lets")
    return body._replace(expr=ir.Let(var, bound.expr, body.expr))


def _binary(b: Builder, dtype: DType, depth: int) -> Term:
    kind, left = operator_for(b, dtype), value(b, dtype, depth)
    if kind in terms.DIVISIONS and dtype.is_integer and b.dice.chance(0.6):
        divisor = b.dice.one_of(1, 2, 2, 3, 4, 4, 7, 8) * (-1 if dtype.min_int and b.dice.chance(0.3) else 1)
        right = spread((b.hidden if b.dice.chance(0.25) else constant)(divisor, dtype.scalar), dtype.lanes)
    elif kind in terms.SHIFTS and b.dice.chance(0.6):
        right = constant(b.dice.one_of(0, 1, 2, 3, dtype.bits - 1, b.dice.randrange(dtype.bits)), dtype)
    else:
        right = value(b, dtype, depth)
    return combine(b.dice, kind, left, right)


def _reinterpret(b: Builder, dtype: DType, depth: int) -> Term:
    fitting = [each for each in usual_types() if not each.is_bool and dtype.size % each.size == 0]
    alike = [each for each in fitting if each.bits == dtype.bits]
    source = b.dice.choice(fitting if b.lanes() > 1 and dtype.size <= 16 else alike)
    operand = settled(b, exact(b, source.with_lanes(dtype.size // source.size), depth))
    return anything(ir.Reinterpret(operand.expr, dtype=dtype))


# Integers


def _index_arithmetic(b: Builder, dtype: DType, depth: int) -> Term:
    return spread(places.affine(b, dtype.scalar), dtype.lanes)


# Vectors


def _broadcast(b: Builder, dtype: DType, depth: int) -> Term:
    return spread(value(b, dtype.scalar, depth), dtype.lanes)


def _ramp(b: Builder, dtype: DType, depth: int) -> Term:
    scalar = dtype.scalar if dtype.is_integer else b.style.index_type
    base, stride = value(b, scalar, depth), value(b, scalar, 0) if b.dice.chance(0.3) else constant(1, scalar)
    term = places.ramp(base, stride, dtype.lanes)
    if not term.within(scalar.min_int, scalar.max_int):
        narrowed = fit(b.dice, base, -1000, 1000), fit(b.dice, stride, -9, 9)
        term = anything(term.expr) if scalar.wraps else places.ramp(*narrowed, dtype.lanes)
    if dtype.is_bool:
        return apply(ir.LT, term, b.dice.randint(term.low, term.high))
    return terms.cast(term, dtype)


def _shuffle(b: Builder, dtype: DType, depth: int) -> Term:
    if b.is_plain or not b.style.vectors:
        return value(b, dtype, depth)
    first, second = (value(b, dtype.with_lanes(b.dice.one_of(least, 2, 4)), depth) for least in (3, 1))
    sources = (first, second)[: b.dice.randint(1, 2)]
    picks = [b.dice.randrange(sum(each.dtype.lanes for each in sources)) for _ in range(dtype.lanes)]
    return either(ir.Shuffle(tuple(each.expr for each in sources), tuple(picks)), first, second)


def _productions(dtype: DType) -> dict[Production, float]:
    """Modules of this folder import each other, so their functions are looked up late."""
    if dtype.is_bool:
        own = conditions.PRODUCTIONS
    elif dtype.is_float:
        own = {_binary: 10, identities.tempting: 1.5, intrinsics.giving: 6, _reinterpret: 0.3}
    else:
        own = {_binary: 12, identities.tempting: 2.5, intrinsics.giving: 1.2, _index_arithmetic: 1, _reinterpret: 0.5}
    own = own | {_cast: 2, _choice: 1.2, _let: 0.4, conditions.guarded: 1.2}
    return own | ({_broadcast: 1.5, _ramp: 2, _shuffle: 1.2} if dtype.lanes > 1 else {_shuffle: 0.5})
