"""TVM's rules for the types of bare literals, and for the casts and broadcasts that operands get."""

import math
from functools import lru_cache

from bufir import codes, ir
from bufir.errors import IRError, Span
from bufir.ir import BOOL, FLOAT32, FLOAT64, HANDLE, INT32, INT64, UINT64, DType, Expr
from bufir.ir.build import broadcast, const
from bufir.script.parser.values import Number, Value, describe

FLOAT32_MAX = FLOAT32.format.largest
_PLAIN = {ir.Add, ir.Sub, ir.Mul, ir.Div, ir.FloorDiv, ir.FloorMod, ir.Min, ir.Max, ir.LT, ir.LE, ir.GT, ir.GE, ir.EQ}
"""Common operators that leave operands of one type as they are."""


def as_expr(value: Value) -> Expr:
    if isinstance(value, Expr):
        return value
    if isinstance(value, (int, float)):
        return literal(value, type_of(value))
    raise IRError(codes.NOT_AN_EXPRESSION, f"{describe(value)} is not an expression")


def type_of(value: Value) -> DType:
    if isinstance(value, Expr):
        return value.dtype
    if isinstance(value, bool):
        return BOOL
    if isinstance(value, int):
        return INT32 if -(1 << 31) <= value < 1 << 31 else INT64 if value < 1 << 63 else UINT64
    if isinstance(value, float):
        return FLOAT64 if FLOAT32_MAX < abs(value) < math.inf else FLOAT32
    return as_expr(value).dtype


def largest_literal(dtype: DType) -> float:
    """TVM gives bfloat16 the limits of float32, and prints them. They round to its infinities."""
    return FLOAT32_MAX if dtype.scalar.name == "bfloat16" else dtype.format.largest


def literal(value: Number, dtype: DType) -> Expr:
    """`value` in every lane of `dtype`, which has to hold it. A fraction is cut off, as TVM does."""
    if type(value) is int and dtype.is_integer and dtype.lanes == 1 and dtype.min_int <= value <= dtype.max_int:
        return _integer(value, dtype)
    scalar = dtype.scalar
    lane: Expr
    if scalar is HANDLE:
        raise IRError(codes.TYPE_MISMATCH, f"{value} is not a handle")
    if scalar.is_float:
        if abs(value) > largest_literal(scalar) and not scalar.format.fits(float(value)):
            raise IRError(codes.LITERAL_OUT_OF_RANGE, f"{scalar} cannot hold {value}")
        lane = ir.FloatImm(float(value), dtype=scalar)
    elif scalar is BOOL:
        lane = _integer(int(value != 0), BOOL)
    elif math.isfinite(value) and scalar.min_int <= int(value) <= scalar.max_int:
        lane = _integer(int(value), scalar)
    else:
        raise IRError(codes.LITERAL_OUT_OF_RANGE, f"{scalar} cannot hold {value}")
    return broadcast(lane, dtype.lanes)


@lru_cache(maxsize=4096)
def _integer(value: int, dtype: DType) -> Expr:
    return ir.IntImm(value, dtype=dtype)


def holds(dtype: DType, value: Value) -> bool:
    """Whether `value` is a bare literal that can take `dtype` without leaving its range or losing a fraction."""
    if dtype.is_float:
        return isinstance(value, (int, float)) and dtype.format.fits(float(value))
    return isinstance(value, int) and dtype is not HANDLE and dtype.min_int <= value <= dtype.max_int


def convert(value: Value, dtype: DType, span: Span | None = None) -> Expr:
    """`value` as `dtype`, cast and broadcast as needed."""
    if isinstance(value, Expr):
        expr = value
    elif isinstance(value, (int, float)):
        return literal(value, dtype)
    else:
        expr = as_expr(value)
    given = expr.dtype
    if given is dtype:
        return expr
    if HANDLE in (given, dtype) or given.lanes not in (1, dtype.lanes):
        raise IRError(codes.TYPE_MISMATCH, f"expected {dtype}, not {given}")
    if isinstance(expr, (ir.IntImm, ir.FloatImm)) and holds(dtype, expr.value) and abs(expr.value) < 1 << 53:
        return literal(expr.value, dtype)
    if given.scalar is not dtype.scalar:
        expr = ir.Cast(expr, dtype=dtype.with_lanes(given.lanes), span=span or expr.span)
    return broadcast(expr, dtype.lanes)


def common_type(a: DType, b: DType) -> DType:
    """A float beats an integer, which beats a bool; then the wider type wins, and then the unsigned one."""
    if a is b:
        return a
    if HANDLE in (a, b) or (a.lanes != b.lanes and min(a.lanes, b.lanes) != 1):
        raise IRError(codes.TYPE_MISMATCH, f"cannot combine {a} with {b}")
    if a.scalar is not b.scalar and _rank(a) == _rank(b):
        raise IRError(codes.TYPE_MISMATCH, f"cannot combine {a} with {b}", hint="cast one of them, or both")
    return max(a, b, key=_rank).with_lanes(max(a.lanes, b.lanes))


def _rank(dtype: DType) -> tuple[int, ...]:
    # In TVM float16 beats bfloat16, and neither of two 8-bit floats beats the other.
    return dtype.is_float, not dtype.is_bool, dtype.bits, dtype.kind == "uint", dtype.scalar is ir.FLOAT16


def promote(a: Value, b: Value) -> tuple[Expr, Expr]:
    """The operands of arithmetic: a bare literal counts as an int32 or a float32, so `int8 + 1` is an int32."""
    dtype = common_type(type_of(a), type_of(b))
    return convert(a, dtype), convert(b, dtype)


def adapt(a: Value, b: Value) -> tuple[Expr, Expr]:
    """The operands of a comparison or a bit operation: a bare literal takes the other's type if it can."""
    if isinstance(a, Expr):
        if holds(a.dtype, b):
            return a, convert(b, a.dtype)
    elif isinstance(b, Expr) and holds(b.dtype, a):
        return convert(a, b.dtype), b
    return promote(a, b)


def as_condition(value: Value) -> Expr:
    """A bool as it is, and an integer as `value != 0`."""
    expr = as_expr(value)
    return ir.NE(expr, const(0, expr.dtype), span=expr.span) if expr.dtype.is_integer else expr


def binary(operator: type[ir.Binary], a: Value, b: Value, span: Span | None) -> Expr:
    if operator in _PLAIN and isinstance(a, Expr):
        if type(b) is int and (a.dtype is INT32 or a.dtype is INT64) and INT32.min_int <= b <= INT32.max_int:
            return operator(a, _integer(b, a.dtype), span=span)
        if isinstance(b, Expr) and b.dtype is a.dtype:
            return operator(a, b, span=span)
    if issubclass(operator, ir.Logical):
        a, b = as_condition(a), as_condition(b)
    if issubclass(operator, ir.Bitwise):
        a, b = _as_mask(a, b), _as_mask(b, a)
    left, right = adapt(a, b) if issubclass(operator, (ir.Compare, ir.Bitwise)) else promote(a, b)
    return operator(left, right, span=span)


def _as_mask(value: Value, other: Value) -> Value:
    """TVM cuts the literal of a bit operation to 32 bits, so `int32 & 0xFFFFFFFF` is an int32."""
    if isinstance(value, int) and isinstance(other, Expr) and other.dtype.kind == "int" and other.dtype.bits <= 32:
        return (value - INT32.min_int) % (1 << 32) + INT32.min_int
    return value


def choose(kind: type[ir.Conditional], condition: Value, then: Value, otherwise: Value, span: Span) -> Expr:
    test = as_condition(condition)
    # TVM refuses arms of two types in a `Select`, so there a bare literal is free to take the other's.
    a, b = adapt(then, otherwise) if kind is ir.Select else promote(then, otherwise)
    if a.dtype.lanes == 1:
        a, b = broadcast(a, test.dtype.lanes), broadcast(b, test.dtype.lanes)
    return kind(test, a, b, span=span)
