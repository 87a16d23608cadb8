"""Where a buffer's elements lie."""

import math
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import pairwise

from bufir.ir.access import Load
from bufir.ir.buffer import Buffer
from bufir.ir.build import add, broadcast, cast, const, is_const, mul, sub
from bufir.ir.dtype import INT32, INT64, DType
from bufir.ir.expr import IntImm, Let, Max, Ramp, Var
from bufir.ir.fields import is_extension
from bufir.ir.node import Expr
from bufir.ir.walk import subexpressions


def fits_layout(expr: Expr) -> bool:
    """Whether `expr` can be copied to any place in its scope and mean the same."""
    return isinstance(expr, (IntImm, Var)) or not any(
        isinstance(each, (Load, Let)) or is_extension(each) for each in subexpressions(expr)
    )


def axis_groups(buffer: Buffer) -> list[range]:
    """The logical axes that make up each physical axis."""
    if not buffer.axis_separators:
        return [range(len(buffer.shape))]
    return [range(*ends) for ends in pairwise((0, *buffer.axis_separators, len(buffer.shape)))]


def index_type(buffer: Buffer, indices: Iterable[Expr] = ()) -> DType:
    """A signed type that holds the offset of every element, and every value of these indices' types."""
    if set(map(type, buffer.layout)) != {IntImm}:
        return INT64
    for each in (*indices, *buffer.shape):
        if each.dtype.max_int > INT32.max_int:
            return INT64
    size = reduce(mul, physical_shape(buffer, INT64))
    return INT32 if isinstance(size, IntImm) and size.value <= INT32.max_int else INT64


def group_strides(buffer: Buffer, group: range, dtype: DType) -> list[Expr]:
    """The strides of these axes within their physical axis."""
    if buffer.strides:
        return [cast(buffer.strides[axis], dtype) for axis in group]
    return _row_major([cast(buffer.shape[axis], dtype) for axis in group], dtype)


def physical_shape(buffer: Buffer, dtype: DType) -> tuple[Expr, ...]:
    """The extent of each physical axis, with room for the offset and for the gaps that strides leave."""
    if not (buffer.strides or buffer.axis_separators):
        constants = [each.value for each in buffer.layout if type(each) is IntImm and each.value >= 0]
        if len(constants) > len(buffer.shape) and (count := math.prod(constants[:-1]) + constants[-1]) <= dtype.max_int:
            return (IntImm(count, dtype=dtype),)
    offset, one = cast(buffer.elem_offset, dtype), const(1, dtype)
    shape = []
    for group in axis_groups(buffer):
        extents = [cast(buffer.shape[axis], dtype) for axis in group]
        if buffer.strides and group:
            strides = group_strides(buffer, group, dtype)
            last = offset_of([sub(extent, one) for extent in extents], strides, offset)
            shape.append(_larger(add(last, one), mul(extents[0], strides[0])))
        else:
            shape.append(add(reduce(mul, extents, one), offset))
    return tuple(shape)


def element_strides(buffer: Buffer, dtype: DType) -> list[Expr]:
    """How many elements apart in memory the neighbours along each axis are."""
    groups = axis_groups(buffer)
    if len(groups) == 1:
        return group_strides(buffer, groups[0], dtype)
    scales = _row_major(physical_shape(buffer, dtype), dtype)
    return [
        mul(stride, scale)
        for group, scale in zip(groups, scales, strict=True)
        for stride in group_strides(buffer, group, dtype)
    ]


def offset_of(indices: Sequence[Expr], strides: Sequence[Expr], origin: Expr) -> Expr:
    """`origin + sum(index * stride)`, in the type of `origin`. A ramp stays a ramp where it can."""
    dtype = origin.dtype
    offset = origin
    for index, stride in zip(indices, strides, strict=True):
        lanes = index.dtype.lanes
        if lanes == 1:
            offset = add(offset, mul(cast(index, dtype), stride))
        elif isinstance(index, Ramp) and not index.dtype.wraps:
            base, step = mul(cast(index.base, dtype), stride), mul(cast(index.stride, dtype), stride)
            offset = Ramp(add(offset, base), step, lanes, span=index.span)
        else:
            term = cast(index, dtype.with_lanes(lanes))
            term = term if is_const(stride, 1) else mul(term, broadcast(stride, lanes))
            offset = term if is_const(offset, 0) else add(broadcast(offset, lanes), term)
    return offset


def _row_major(shape: Sequence[Expr], dtype: DType) -> list[Expr]:
    strides: list[Expr] = [IntImm(1, dtype=dtype)] if shape else []
    for extent in reversed(shape[1:]):
        strides.insert(0, mul(extent, strides[0]))
    return strides


def _larger(a: Expr, b: Expr) -> Expr:
    if isinstance(a, IntImm) and isinstance(b, IntImm):
        return a if a.value > b.value else b
    return Max(a, b)
