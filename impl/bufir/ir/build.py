"""Constructors for the index arithmetic that passes write, which leave out what is plainly idle."""

from collections.abc import Iterable
from functools import reduce

from bufir.ir.buffer import Buffer
from bufir.ir.dtype import BOOL, HANDLE, DType
from bufir.ir.expr import Add, And, Broadcast, Cast, FloatImm, IntImm, Mul, Sub, Var
from bufir.ir.node import Expr

TRUE = IntImm(1, dtype=BOOL)
FALSE = IntImm(0, dtype=BOOL)


def const(value: float, dtype: DType) -> Expr:
    """`value` in every lane of `dtype`."""
    scalar = dtype.scalar
    lane = FloatImm(value, dtype=scalar) if dtype.is_float else IntImm(int(value), dtype=scalar)
    return broadcast(lane, dtype.lanes)


def broadcast(value: Expr, lanes: int) -> Expr:
    return value if value.dtype.lanes == lanes else Broadcast(value, lanes, span=value.span)


def cast(value: Expr, dtype: DType) -> Expr:
    if value.dtype is dtype:
        return value
    if isinstance(value, IntImm) and dtype.is_integer and _fits(value.value, dtype):
        return IntImm(value.value, dtype=dtype, span=value.span)
    return Cast(value, dtype=dtype, span=value.span)


def add(a: Expr, b: Expr) -> Expr:
    """The sum of two integers of one type."""
    if type(b) is IntImm:
        if b.value == 0:
            return a
        if type(a) is IntImm and _fits(a.value + b.value, a.dtype):
            return IntImm(a.value + b.value, dtype=a.dtype)
    return b if is_const(a, 0) else Add(a, b)


def sub(a: Expr, b: Expr) -> Expr:
    """The difference of two integers of one type."""
    if isinstance(a, IntImm) and isinstance(b, IntImm) and _fits(a.value - b.value, a.dtype):
        return IntImm(a.value - b.value, dtype=a.dtype)
    return a if is_const(b, 0) else Sub(a, b)


def mul(a: Expr, b: Expr) -> Expr:
    """The product of two integers of one type."""
    if type(b) is IntImm:
        if b.value == 1:
            return a
        if type(a) is IntImm and _fits(a.value * b.value, a.dtype):
            return IntImm(a.value * b.value, dtype=a.dtype)
    return Mul(a, b) if type(a) is not IntImm or a.value not in (0, 1) else b if a.value else a


def all_of(conditions: Iterable[Expr]) -> Expr:
    terms = list(conditions)
    return reduce(And, terms) if terms else TRUE


def is_const(expr: Expr, value: int) -> bool:
    return type(expr) is IntImm and expr.value == value


def new_buffer(name: str, dtype: DType, shape: tuple[Expr, ...], scope: str = "global") -> Buffer:
    """A row-major buffer with a `data` variable of its own."""
    return Buffer(name, Var(name, dtype=HANDLE), dtype, shape, scope=scope)


def _fits(value: int, dtype: DType) -> bool:
    return dtype.min_int <= value <= dtype.max_int
