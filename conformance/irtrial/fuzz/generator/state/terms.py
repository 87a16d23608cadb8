"""Expressions with what is known of their values, which is how the generator keeps clear of undefined behaviour.

It shares nothing with the compiler's analyses, whose faults it has to find.
"""

from enum import IntEnum
from typing import NamedTuple

from bufir import ir
from bufir.ir import DType, Expr, build
from irtrial.fuzz.generator.state.dice import Dice
from irtrial.oracle import ranges


class Grade(IntEnum):
    """How much of a float the spec settles."""

    BITS = 0
    NUMBER = 1
    """It may be a NaN whose bits are unspecified."""
    ROUGH = 2
    """It depends on a function that vector math may round another way, so nothing may be decided by it."""


class Term(NamedTuple):
    """Every lane of an integer or a bool is from `low` to `high`."""

    expr: Expr
    low: int = 0
    high: int = 0
    grade: Grade = Grade.BITS

    @property
    def dtype(self) -> DType:
        return self.expr.dtype

    def copy(self) -> "Term":
        """One that can stand beside this, though it holds a let."""
        return self._replace(expr=ir.substitute(self.expr, {}))

    def within(self, low: int, high: int) -> bool:
        return low <= self.low and self.high <= high


def constant(value: int, dtype: DType = ir.INT32) -> Term:
    return Term(build.const(value, dtype), value, value)


def anything(expr: Expr) -> Term:
    return Term(expr) if expr.dtype.is_float else Term(expr, expr.dtype.min_int, expr.dtype.max_int)


def unknown(expr: Expr) -> Term:
    """Like `anything`, and a float may be a NaN whose bits are unspecified."""
    return anything(expr)._replace(grade=Grade(expr.dtype.is_float))


def spread(term: Term, lanes: int) -> Term:
    return term._replace(expr=build.broadcast(term.expr, lanes))


def either(expr: Expr, a: Term, b: Term) -> Term:
    """`expr`, which gives the value of `a` or of `b`."""
    return Term(expr, min(a.low, b.low), max(a.high, b.high), max(a.grade, b.grade))


def cast(term: Term, dtype: DType) -> Term:
    """Of anything but a float to an integer, which `expressions.converted` makes safe first."""
    if term.dtype is dtype:
        return term
    expr = ir.Cast(term.expr, dtype=dtype)
    if dtype.is_float:
        # Where a format has no infinity, an integer past its range becomes a NaN.
        most = int(dtype.format.largest)
        may_be_nan = term.dtype.is_float or not (dtype.format.has_infinity or term.within(-most, most))
        return Term(expr, grade=max(term.grade, Grade.NUMBER) if may_be_nan else Grade.BITS)
    keeps = not term.dtype.is_float and term.within(dtype.min_int, dtype.max_int)
    return Term(expr, term.low, term.high) if keeps else anything(expr)


DIVISIONS = (ir.FloorDiv, ir.FloorMod, ir.Div, ir.Mod)
SHIFTS = (ir.ShiftLeft, ir.ShiftRight)


def attempt(kind: type[ir.Binary], a: Term, b: Term) -> Term | None:
    """`a` and `b` under an operator, unless that could be undefined."""
    expr, dtype = kind(a.expr, b.expr), a.dtype
    if expr.dtype.is_bool:
        return anything(expr)
    if dtype.is_float:
        return Term(expr, grade=max(a.grade, b.grade, Grade.BITS if kind in (ir.Min, ir.Max) else Grade.NUMBER))
    if (kind in DIVISIONS and b.low <= 0 <= b.high) or (kind in SHIFTS and not b.within(0, dtype.bits - 1)):
        return None
    term = Term(expr, *ranges.OF_OPERATOR[kind]((a.low, a.high), (b.low, b.high)))
    if term.within(dtype.min_int, dtype.max_int):
        return term
    return anything(expr) if dtype.wraps or kind is ir.ShiftLeft else None


def apply(kind: type[ir.Binary], a: Term, b: Term | int) -> Term:
    """Like `attempt`, for operands that are known to be safe."""
    term = attempt(kind, a, b if isinstance(b, Term) else constant(b, a.dtype))
    assert term is not None, f"`{kind.symbol}` could be undefined on {a} and {b}"
    return term


def plus(term: Term, amount: int) -> Term:
    return apply(ir.Add if amount > 0 else ir.Sub, term, abs(amount)) if amount else term


def fit(dice: Dice, term: Term, low: int, high: int) -> Term:
    """Something from `low` to `high` that still depends on `term`."""
    dtype = term.dtype
    low, high = max(low, dtype.min_int), min(high, dtype.max_int)
    if dtype.is_float or term.within(low, high):
        return term
    if term.high - term.low > high - low:
        size = min(high - low + 1, dtype.max_int)
        if term.low < high and low < term.high and dice.chance(0.3 if size < 100 else 0.05):
            return clamp(term, low, high)
        if size > 1 and dice.chance(0.2):
            term = apply(ir.BitAnd, term, (1 << size.bit_length() - 1) - 1)
        else:
            term = apply(ir.FloorMod, term, size if size < 100 else size - 1 | 1)
    least, most = low - term.low, high - term.high
    amount = min(max(0, least), most)
    return plus(term, amount) if abs(amount) <= dtype.max_int else clamp(term, low, high)


def clamp(term: Term, low: int, high: int) -> Term:
    term = apply(ir.Min, term, high) if term.high > high else term
    return apply(ir.Max, term, low) if term.low < low else term


def combine(dice: Dice, kind: type[ir.Binary], a: Term, b: Term) -> Term:
    """`a` and `b` under an operator, narrowed as far as it takes to be defined."""
    dtype = a.dtype
    if kind in SHIFTS:
        b = fit(dice, b, 0, dtype.bits - 1)
    elif kind in DIVISIONS and dtype.is_integer and b.low <= 0 <= b.high:
        b = fit(dice, b, -9, -2) if dtype.min_int and dice.chance(0.4) else fit(dice, b, 1, 9)
    if term := attempt(kind, a, b):
        return term
    limit = 1 << (dtype.bits // 2 - 1 if kind is ir.Mul else dtype.bits - 3)
    return apply(kind, fit(dice, a, -limit, limit), b if kind in DIVISIONS else fit(dice, b, -limit, limit))
