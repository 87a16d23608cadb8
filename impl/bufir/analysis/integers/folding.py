"""Constant folding. What is undefined, what gives a NaN, and what libm computes are left for run time."""

import math
import operator
from collections.abc import Callable
from typing import Any

from bufir import ir
from bufir.ir import DType, Expr, FloatImm, IntImm


def _truncated(a: int, b: int) -> int:
    return a // b if (a < 0) == (b < 0) else -(-a // b)


_FOR_ALL_TYPES: dict[type[Expr], Callable[[Any, Any], Any]] = {
    ir.Add: operator.add,
    ir.Sub: operator.sub,
    ir.Mul: operator.mul,
    ir.Min: lambda a, b: a if a < b else b,
    ir.Max: lambda a, b: a if a > b else b,
    ir.EQ: operator.eq,
    ir.NE: operator.ne,
    ir.LT: operator.lt,
    ir.LE: operator.le,
    ir.GT: operator.gt,
    ir.GE: operator.ge,
}
# A double has over twice the digits of a float32, so rounding its result again gives the correctly rounded one.
_FOR_FLOATS = _FOR_ALL_TYPES | {ir.Div: operator.truediv}
_FOR_INTEGERS = _FOR_ALL_TYPES | {
    ir.Div: _truncated,
    ir.Mod: lambda a, b: a - _truncated(a, b) * b,
    ir.FloorDiv: operator.floordiv,
    ir.FloorMod: operator.mod,
    ir.BitAnd: operator.and_,
    ir.BitOr: operator.or_,
    ir.BitXor: operator.xor,
    ir.And: operator.and_,
    ir.Or: operator.or_,
    ir.ShiftLeft: operator.lshift,
    ir.ShiftRight: operator.rshift,
}
DIVISIONS = (ir.Div, ir.Mod, ir.FloorDiv, ir.FloorMod)
SHIFTS = (ir.ShiftLeft, ir.ShiftRight)


def wrap(value: int, dtype: DType) -> int:
    """The value of this integer type that has the low bits of `value`."""
    return (value - dtype.min_int) % (1 << dtype.bits) + dtype.min_int


def fold(expr: Expr) -> Expr:
    """The constant that `expr` is, if its operands are scalar constants; otherwise `expr`."""
    value = _value(expr)
    if value is None:
        return expr
    if expr.dtype.is_float:
        constant = FloatImm(float(value), dtype=expr.dtype, span=expr.span)
        return expr if math.isnan(constant.value) else constant
    value = wrap(int(value), expr.dtype) if expr.dtype.wraps else int(value)
    fits = expr.dtype.min_int <= value <= expr.dtype.max_int
    return IntImm(value, dtype=expr.dtype, span=expr.span) if fits else expr


class Folder(ir.Mutator):
    """Folds at every level."""

    def visit_expr(self, node: Expr) -> Expr:
        return fold(super().visit_expr(node))


def _value(expr: Expr) -> float | None:
    match expr:
        case ir.Binary(IntImm(a) | FloatImm(a), IntImm(b) | FloatImm(b)):
            if (isinstance(expr, DIVISIONS) and b == 0) or (isinstance(expr, SHIFTS) and not 0 <= b < expr.dtype.bits):
                return None
            result = (_FOR_FLOATS if expr.a.dtype.is_float else _FOR_INTEGERS)[type(expr)](a, b)
            return wrap(result, expr.dtype) if isinstance(expr, ir.ShiftLeft) else result
        case ir.Cast(IntImm(a) | FloatImm(a), dtype):
            return _cast(a, dtype)
        case ir.Not(IntImm(a)):
            return not a
        case ir.Call(args=args) if fold_call := expr.intrinsic.fold:
            constants = [each.value for each in args if isinstance(each, (IntImm, FloatImm))]
            if len(constants) == len(args):
                value: float | None = fold_call((*args, expr)[0].dtype, *constants)
                return value
    return None


def _cast(value: float, dtype: DType) -> float | None:
    if dtype.is_bool:
        return value != 0
    if dtype.is_float:
        # An integer that no double holds would be rounded twice on its way to a narrower float.
        return value if float(value) == value else None
    if isinstance(value, int):
        return wrap(value, dtype)
    return int(value) if math.isfinite(value) and dtype.min_int <= int(value) <= dtype.max_int else None
