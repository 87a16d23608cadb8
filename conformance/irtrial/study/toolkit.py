"""What a pass gets from its compiler's library, the same in every arm: index arithmetic and intervals."""

from collections.abc import Iterable
from typing import TypeAlias

from bufir import ir
from bufir.ir import Buffer, Expr, For, IntImm, build
from bufir.ir.build import const
from bufir.ir.substitute import instantiate
from irtrial.oracle import ranges

__all__ = ["Interval", "add", "allocation", "const", "extents", "floormod", "fresh_copy", "interval", "mul"]

Interval: TypeAlias = tuple[int, int]
"""The least and the greatest value, both included."""


def add(a: Expr | int, b: Expr | int) -> Expr:
    return build.add(*_in_one_type(a, b))


def mul(a: Expr | int, b: Expr | int) -> Expr:
    return build.mul(*_in_one_type(a, b))


def floormod(a: Expr | int, b: Expr | int) -> Expr:
    return ir.FloorMod(*_in_one_type(a, b))


def extents(buffer: Buffer) -> tuple[int, ...]:
    """The shape of a buffer whose extents are all constants."""
    constant = tuple(extent.value for extent in buffer.shape if isinstance(extent, IntImm))
    if len(constant) != len(buffer.shape):
        raise ValueError(f"the shape of `{buffer.name}` is not constant")
    return constant


def allocation(name: str, dtype: ir.DType, shape: Iterable[int]) -> Buffer:
    """A new buffer, for an `AllocBuffer` to define."""
    return build.new_buffer(name, dtype, tuple(IntImm(extent) for extent in shape))


def fresh_copy(stmt: ir.Stmt) -> ir.Seq:
    """`stmt` with new variables and buffers for those that it defines, so that it can stand beside the original."""
    return instantiate(stmt, {})


def interval(expr: Expr, loops: Iterable[For]) -> Interval | None:
    """Bounds on all lanes of `expr` while the variables of `loops` run through their ranges, if it has any."""
    return _interval(expr, {loop.var: loop for loop in loops})


def _interval(expr: Expr, loops: dict[ir.Var, For]) -> Interval | None:
    match expr:
        case IntImm(value):
            return value, value
        case ir.Var() if expr in loops:
            start, stop = _interval(loops[expr].start, loops), _interval(loops[expr].stop, loops)
            return start and stop and (start[0], stop[1] - 1)
        case ir.Broadcast(value):
            return _interval(value, loops)
        case ir.Cast(value, dtype) if dtype.is_integer:
            inner = _interval(value, loops)
            return inner if inner and dtype.min_int <= inner[0] and inner[1] <= dtype.max_int else None
        case ir.Ramp(base, stride, lanes):
            first, last = _interval(base, loops), _interval(add(base, mul(stride, lanes - 1)), loops)
            return first and last and ranges.hull(first, last)
        case ir.Binary(a, b):
            left, right = _interval(a, loops), _interval(b, loops)
            return left and right and _combined(expr, left, right)
    return None


def _combined(operator: ir.Binary, a: Interval, b: Interval) -> Interval | None:
    match operator:
        case ir.FloorDiv() | ir.FloorMod() if b[0] <= 0:
            return None
        case ir.FloorMod():
            return 0, b[1] - 1
        case ir.Add() | ir.Sub() | ir.Mul() | ir.Min() | ir.Max() | ir.FloorDiv():
            return ranges.OF_OPERATOR[type(operator)](a, b)
    return None


def _in_one_type(a: Expr | int, b: Expr | int) -> tuple[Expr, Expr]:
    types = [each.dtype for each in (a, b) if isinstance(each, Expr)] or [ir.INT32]
    scalar = max(types, key=lambda dtype: dtype.bits).scalar
    lanes = max(dtype.lanes for dtype in types)

    def converted(operand: Expr | int) -> Expr:
        value = operand if isinstance(operand, Expr) else const(operand, scalar)
        return build.broadcast(build.cast(value, scalar.with_lanes(value.dtype.lanes)), lanes)

    return converted(a), converted(b)
