"""Conditions, what they guard, and the undefined behaviour that lies in wait behind those that never hold."""

from typing import NamedTuple

from bufir import ir
from bufir.ir import BOOL, DType, build
from irtrial.fuzz.generator.constructs import expressions, intrinsics, places
from irtrial.fuzz.generator.state import terms
from irtrial.fuzz.generator.state.builder import ENCODING, Builder
from irtrial.fuzz.generator.state.terms import Grade, Term, anything, apply, constant, either, spread

COMPARISONS = (ir.LT, ir.LE, ir.GT, ir.GE, ir.EQ, ir.NE)


class Fork(NamedTuple):
    """A condition, with the scopes in which it holds and in which it does not."""

    condition: ir.Expr
    then: Builder
    otherwise: Builder


def fork(b: Builder) -> Fork:
    roll = b.dice.random()
    if roll < 0.15:
        condition = never(b)
        if b.dice.chance(0.6):
            return Fork(condition, b.inner(dead=True), b.inner())
        return Fork(ir.Not(condition), b.inner(), b.inner(dead=True))
    if roll < (0.7 if b.loops else 0.3):
        return _boundary(b)
    return Fork(expressions.value(b, BOOL, b.dice.randint(1, 2)).expr, b.inner(), b.inner())


def _boundary(b: Builder) -> Fork:
    """A comparison that changes within the loops, or just fails to. Each side knows the range that it leaves."""
    dice, dtype = b.dice, b.style.index_type
    term = terms.fit(dice, places.affine(b, dtype), -1000, 1000)
    cut = dice.randint(term.low, term.high + 1)
    limit = b.hidden if dice.chance(0.3) else constant
    below, above = b.inner(dead=cut == term.low), b.inner(dead=cut > term.high)
    below.terms.append(term._replace(high=max(cut - 1, term.low)))
    above.terms.append(term._replace(low=min(cut, term.high)))
    b.invite("partition-loops", "simplify")
    kind = dice.weighted({ir.LT: 4, ir.LE: 2, ir.GT: 2, ir.GE: 2, ir.EQ: 1, ir.NE: 1})
    condition = apply(kind, term, limit(cut - (kind in (ir.LE, ir.GT)), dtype)).expr
    if dice.chance(0.15):
        condition = ir.Call("likely", (condition,), dtype=BOOL)
    if kind in (ir.EQ, ir.NE):
        return Fork(condition, b.inner(), b.inner())
    then, otherwise = (below, above) if kind in (ir.LT, ir.LE) else (above, below)
    if dice.chance(0.25):
        other = apply(dice.choice(COMPARISONS), places.affine(b, dtype), dice.randint(0, 4)).expr
        if dice.chance(0.6):
            return Fork(ir.And(condition, other), then, b.inner())
        return Fork(ir.Or(condition, other), b.inner(), otherwise)
    return Fork(condition, then, otherwise)


def never(b: Builder) -> ir.Expr:
    """False on the program's inputs. In a loop it may seem to change."""
    dtype = b.style.index_type
    if b.loops and b.dice.chance(0.5):
        var = terms.fit(b.dice, terms.cast(b.dice.recent(b.loops), dtype), -1000, 1000)
        return apply(ir.GT, var, b.hidden(var.high, dtype)).expr
    return apply(b.dice.one_of(ir.NE, ir.GT), b.hidden(0, dtype), 0).expr


def hazard(b: Builder, dtype: DType) -> Term:
    """Undefined, and the same in every iteration, so that a pass would like to evaluate it early."""
    dice, wide = b.dice, b.style.index_type
    b.invite("hoist-invariants", "cse")
    arrays = [each for each in b.usable() if each.dims and each.dtype.lanes == 1 and not each.dtype.is_float]
    expr: ir.Expr
    match dice.weighted({"divide": 4, "bounds": 3 * bool(arrays), "overflow": 2, "shift": 1, "cast": 1, "fresh": 2}):
        case "bounds":
            array = dice.choice(arrays)
            outside = (b.hidden if dice.chance(0.5) else constant)(dice.one_of(-1, array.dims[-1].high, 1 << 28), wide)
            expr = ENCODING.load(array.buffer, (*[ir.IntImm(0) for _ in array.dims[1:]], outside.expr))
        case "overflow":
            expr = dice.one_of(ir.Add, ir.Mul)(b.hidden(wide.max_int, wide).expr, build.const(2, wide))
        case "shift":
            expr = dice.choice(terms.SHIFTS)(build.const(5, wide), b.hidden(dice.one_of(-1, wide.bits), wide).expr)
        case "cast":
            expr = ir.Cast(ir.Cast(b.hidden(wide.max_int, wide).expr, dtype=ir.FLOAT32), dtype=ir.INT16)
        case "fresh" if b.signature and dice.chance(0.7):
            fresh = build.new_buffer(b.style.name("U"), wide, (ir.IntImm(2),))
            b.signature.prologue.append(ir.AllocBuffer(fresh))
            expr = ENCODING.load(fresh, (ir.IntImm(1),))
        case "fresh":
            expr = ir.Call("undef", (), dtype=wide)
        case _:
            expr = dice.choice(terms.DIVISIONS)(build.const(12, wide), b.hidden(0, wide).expr)
    return spread(terms.cast(Term(expr, 0, 1), dtype.scalar), dtype.lanes)


def guarded(b: Builder, dtype: DType, depth: int) -> Term:
    """A lazy choice, one arm of which may be defined only where it is chosen."""
    arrays = [each for each in b.usable() if each.dims and each.dtype is dtype.scalar]
    arrays = [each for each in arrays if each.storage.grade is not Grade.ROUGH]
    roll = b.dice.random()
    if arrays and roll < 0.35:
        place = places.overhanging(b, b.dice.recent(arrays), dtype.lanes)
        assert place.predicate is not None
        condition, then = place.predicate, places.load(place._replace(predicate=None))
        otherwise = expressions.value(b, dtype, 0)
        b.invite("partition-loops")
    elif dtype.is_integer and roll < 0.6:
        dividend = terms.fit(b.dice, expressions.value(b, dtype, depth), -dtype.max_int, dtype.max_int)
        divisor = expressions.value(b, dtype, 0)
        condition = apply(ir.NE, divisor.copy(), 0).expr
        then = anything(b.dice.choice(terms.DIVISIONS)(dividend.expr, divisor.expr))
        otherwise = expressions.literal(b, dtype)
    else:
        condition, holds, fails = fork(b)
        then, otherwise = expressions.value(holds, dtype, depth), expressions.value(fails, dtype, depth - 1)
    if dtype.is_bool and b.dice.chance(0.7):
        test = build.broadcast(condition, dtype.lanes)
        return anything(ir.And(test, then.expr) if b.dice.chance(0.5) else ir.Or(ir.Not(test), then.expr))
    return either(ir.IfThenElse(condition, then.expr, otherwise.expr), then, otherwise)


def _comparison(b: Builder, dtype: DType, depth: int) -> Term:
    dice = b.dice
    compared = (b.style.dtype() if dice.chance(0.7) else b.style.index_type).with_lanes(dtype.lanes)
    left = expressions.exact(b, compared, depth)
    if compared.is_integer and left.high - left.low < 300 and dice.chance(0.7):
        right = constant(dice.one_of(left.low, left.high, dice.randint(left.low, left.high)), compared)
    else:
        right = left.copy() if dice.chance(0.07) else expressions.exact(b, compared, depth - 1)
    term = apply(dice.choice(COMPARISONS), *dice.shuffled((left, right)))
    return anything(ir.Not(term.expr)) if dice.chance(0.15) else term


def _connective(b: Builder, dtype: DType, depth: int) -> Term:
    kind = b.dice.one_of(ir.And, ir.And, ir.Or, ir.Or, ir.BitAnd, ir.BitOr, ir.BitXor, ir.Min, ir.Max)
    return apply(kind, expressions.value(b, dtype, max(depth, 1)), expressions.value(b, dtype, depth))


def _negation(b: Builder, dtype: DType, depth: int) -> Term:
    return anything(ir.Not(expressions.value(b, dtype, depth + 1).expr))


def _call(b: Builder, dtype: DType, depth: int) -> Term:
    return intrinsics.giving(b, dtype, depth)


PRODUCTIONS: dict["expressions.Production", float] = {_comparison: 16, _connective: 2, _negation: 0.6, _call: 1.4}
