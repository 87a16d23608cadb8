"""Rough ranges of expressions, for choosing arguments. Exact where every variable is known.

It is kept apart from the compiler's analyses, so that a change in those never changes a case's inputs.
"""

import math
import operator
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from bufir import ir

Interval: TypeAlias = tuple[float, float]
ANY: Interval = (-math.inf, math.inf)


def _truncated(a: int, b: int) -> int:
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1)


# Each takes its extremes at the corners of its operands' ranges.
_MONOTONE: dict[type, Callable[[Any, Any], Any]] = {
    ir.Add: operator.add,
    ir.Sub: operator.sub,
    ir.Mul: operator.mul,
    ir.FloorDiv: operator.floordiv,
    ir.Div: lambda a, b: a / b if isinstance(a, float) else _truncated(a, b),
    ir.Min: min,
    ir.Max: max,
    ir.ShiftLeft: lambda a, b: a << min(max(b, 0), 64),
    ir.ShiftRight: lambda a, b: a >> max(b, 0),
    ir.LT: operator.lt,
    ir.LE: operator.le,
    ir.GT: operator.gt,
    ir.GE: operator.ge,
    ir.And: min,
    ir.Or: max,
}
_POINTWISE: dict[type, Callable[[Any, Any], Any]] = {
    ir.FloorMod: operator.mod,
    ir.Mod: lambda a, b: a - b * _truncated(a, b),
    ir.BitAnd: operator.and_,
    ir.BitOr: operator.or_,
    ir.BitXor: operator.xor,
    ir.EQ: operator.eq,
    ir.NE: operator.ne,
}


def join(a: Interval, b: Interval) -> Interval:
    return min(a[0], b[0]), max(a[1], b[1])


def combine(kind: type, a: Interval, b: Interval) -> Interval:
    """The range of a binary operator's result."""
    divides = kind in (ir.Div, ir.FloorDiv, ir.Mod, ir.FloorMod)
    try:
        if kind in _POINTWISE and a[0] == a[1] and b[0] == b[1]:
            value = _POINTWISE[kind](a[0], b[0])
            return value, value
        if kind in (ir.FloorMod, ir.Mod) and b[0] > 0:
            return 0 if kind is ir.FloorMod or a[0] >= 0 else 1 - b[1], b[1] - 1
        if kind is ir.BitAnd and max(a[0], b[0]) >= 0:
            return 0, min(each[1] for each in (a, b) if each[0] >= 0)
        if kind not in _MONOTONE or (divides and b[0] <= 0 <= b[1]):
            return ANY
        corners = [_MONOTONE[kind](x, y) for x in a for y in b]
    except (ArithmeticError, TypeError):  # a zero divisor, or a shift of an infinite bound
        return ANY
    if any(corner != corner for corner in corners):
        return ANY
    low, high = min(corners), max(corners)
    return low if abs(low) < 1e30 else -math.inf, high if abs(high) < 1e30 else math.inf


def value_of(expr: ir.Expr, known: Mapping[ir.Var, int]) -> int | None:
    """The value of an integer expression that reads no memory, if `known` settles it."""
    match expr:
        case ir.IntImm(value):
            return value
        case ir.Var():
            return known.get(expr)
        case ir.Cast(inner) if not expr.dtype.is_float:
            return value_of(inner, known)
        case ir.Not(inner):
            flag = value_of(inner, known)
            return None if flag is None else int(not flag)
        case ir.Conditional(condition, then, otherwise):
            flag = value_of(condition, known)
            return None if flag is None else value_of(then if flag else otherwise, known)
        case ir.Binary():
            a, b = value_of(expr.a, known), value_of(expr.b, known)
            if a is not None and b is not None:
                low, high = combine(type(expr), (a, a), (b, b))
                return int(low) if low == high else None
    return None
