"""Expressions that a simplifier may rewrite, and their neighbours that it may not."""

import math

from bufir import ir
from bufir.ir import DType, build
from irtrial.fuzz.generator.constructs import expressions, places
from irtrial.fuzz.generator.state.builder import Builder
from irtrial.fuzz.generator.state.terms import DIVISIONS, Term, apply, attempt, combine, constant, fit, spread


def tempting(b: Builder, dtype: DType, depth: int) -> Term:
    b.invite("simplify")
    if b.dice.chance(0.15):
        left, right = expressions.literal(b, dtype), expressions.literal(b, dtype)
        return combine(b.dice, expressions.operator_for(b, dtype), left, right)
    if dtype.is_float:
        return _float(b, expressions.value(b, dtype, depth))
    is_index = b.loops and b.dice.chance(0.6)
    x = spread(places.affine(b, dtype.scalar), dtype.lanes) if is_index else expressions.value(b, dtype, depth)
    return b.dice.one_of(_neutral, _at_the_limit, _at_the_limit, _rejoined, _scaled, _scaled, _cancelled)(b, x)


def _float(b: Builder, x: Term) -> Term:
    dice, dtype = b.dice, x.dtype
    kind = dice.one_of(*[ir.Add, ir.Sub, ir.Mul] * 2, ir.Div, ir.Min, ir.Max)
    if dice.chance(0.15):
        return apply(kind, x, x.copy())
    if dice.chance(0.25):  # regrouping these would round another way
        return apply(kind, apply(kind, x, expressions.literal(b, dtype)), expressions.literal(b, dtype))
    if dice.chance(0.4):  # a zero of either sign
        x = apply(ir.Mul, x, Term(build.const(0.0, dtype)))
    neutral = 0.0 if kind in (ir.Add, ir.Sub) else 1.0
    others = (0.0, -0.0, 1.0, -1.0, 2.0, 3.0, math.inf, math.nan)
    special = Term(build.const(dice.choice((neutral, -neutral) if dice.chance(0.6) else others), dtype))
    return apply(kind, x, special) if dice.chance(0.7) else apply(kind, special, x)


def _neutral(b: Builder, x: Term) -> Term:
    special = constant(b.dice.one_of(0, 0, 1, 1, 2, -1 if x.dtype.min_int else x.dtype.max_int), x.dtype)
    left, right = b.dice.shuffled((x, special if b.dice.chance(0.8) else x.copy()))
    return combine(b.dice, expressions.operator_for(b, x.dtype), left, right)


def _at_the_limit(b: Builder, x: Term) -> Term:
    """An operator that does nothing if `x` stays within its range, or would if that were one shorter."""
    if x.high - x.low > 200:
        x = fit(b.dice, x, b.dice.one_of(0, 0, -3), b.dice.randint(1, 8))
    kind = b.dice.one_of(*DIVISIONS, ir.FloorMod, ir.FloorDiv, ir.Min, ir.Max, ir.BitAnd)
    limit = (x.low if kind is ir.Max else x.high) + b.dice.one_of(-1, 0, 0, 1, 1)
    return combine(b.dice, kind, x, constant(min(max(limit, x.dtype.min_int), x.dtype.max_int), x.dtype))


def _rejoined(b: Builder, x: Term) -> Term:
    """`x // c * c + x % c`, or nearly."""
    dice, divisor = b.dice, b.dice.one_of(2, 3, 4, 8)
    quotient = apply(dice.one_of(ir.FloorDiv, ir.FloorDiv, ir.FloorDiv, ir.Div), x, divisor)
    whole = combine(dice, ir.Mul, quotient, constant(divisor + dice.chance(0.15), x.dtype))
    if dice.chance(0.25):
        return combine(dice, ir.Sub, x.copy(), whole)
    rest = apply(dice.one_of(ir.FloorMod, ir.FloorMod, ir.Mod), x.copy(), divisor * dice.one_of(1, 1, 1, 2))
    return combine(dice, ir.Add, whole, rest)


def _scaled(b: Builder, x: Term) -> Term:
    """`(x * a + y) // c` and its kin, where `c` may or may not divide `a`, and `y` may or may not be less."""
    dice, dtype = b.dice, x.dtype
    divisor = dice.one_of(2, 3, 4, 4, 8)
    factor = dice.one_of(divisor, divisor, 2 * divisor, divisor + 1, 2)
    term = combine(dice, ir.Mul, x, constant(factor, dtype))
    if dice.chance(0.8):
        rest = spread(places.affine(b, dtype.scalar), dtype.lanes)
        term = combine(dice, dice.one_of(ir.Add, ir.Add, ir.Sub), term, rest)
    for _ in range(dice.one_of(1, 1, 2)):
        sign = -1 if dtype.min_int and dice.chance(0.15) else 1
        term = apply(dice.one_of(*DIVISIONS, ir.FloorDiv, ir.FloorMod), term, sign * divisor)
        divisor = dice.one_of(2, 3, 4)
    return term


def _cancelled(b: Builder, x: Term) -> Term:
    """A sum with like terms. Its steps may come close to overflowing, which those of another order would."""
    dice, dtype = b.dice, x.dtype
    parts = [x, expressions.value(b, dtype, 0), expressions.literal(b, dtype)]
    if dice.chance(0.5):
        parts += [spread(b.hidden(dtype.max_int - dice.randint(20, 40), dtype.scalar), dtype.lanes)] * 2
        parts += [constant(dtype.max_int - dice.randint(20, 40), dtype)]
    total = dice.choice(parts).copy()
    for _ in range(dice.randint(2, 4)):
        part, (kind, other) = dice.choice(parts).copy(), dice.shuffled((ir.Add, ir.Sub))
        total = attempt(kind, total, part) or attempt(other, total, part) or total
    return total
