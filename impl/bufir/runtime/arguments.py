"""Checking the arguments of a kernel against its signature."""

from __future__ import annotations

import numbers
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from bufir import codes, ir
from bufir.codegen.program import Signature
from bufir.errors import IRError
from bufir.ir import Buffer, DType, Expr, Var
from bufir.ir.layout import element_strides

_MAX_OVERLAP_WORK = 10_000


class Extent(NamedTuple):
    """The bytes of one array argument."""

    position: int
    size: int
    alignment: int
    offset: int
    """From the address that the kernel takes to the first element."""
    is_written: bool
    is_buffer: bool
    """Only buffers are promised not to overlap."""


class Layout(NamedTuple):
    """All that follows from the types, shapes and strides of the arguments, so one serves many calls."""

    extents: tuple[Extent, ...]
    sizes: tuple[int, ...]


def refused(name: str, reason: str, hint: str = "") -> IRError:
    return IRError(codes.BAD_ARGUMENT, f"argument `{name}` {reason}", hint=hint)


def scalar(var: Var, value: object) -> int | float:
    """`value` as a number of the variable's type. A float is rounded; nothing else is changed."""
    dtype = var.dtype
    if isinstance(value, (np.generic, np.ndarray)) and value.ndim == 0:
        value = value.item()
    if dtype.is_float and isinstance(value, (float, int, numbers.Real)):
        try:
            return dtype.nearest_float(float(value))
        except OverflowError:
            raise refused(var.name, f"is too large for {dtype}") from None
    if dtype.is_float or not isinstance(value, int):
        raise refused(var.name, f"must be a scalar of type {dtype}, not {type(value).__name__}")
    if not dtype.min_int <= value <= dtype.max_int:
        raise refused(var.name, f"is {value}, outside the range of {dtype}, {dtype.min_int} to {dtype.max_int}")
    return int(value)


def layout_of(signature: Signature, args: Sequence[Any]) -> Layout:
    """Check everything but addresses. The scalars among `args` have been through `scalar`."""
    given = list(zip(signature.parameters, args, strict=True))
    values = {each.declared: arg for each, arg in given if isinstance(each.declared, Var) and isinstance(arg, int)}
    for each, arg in given:
        if isinstance(each.declared, Buffer):
            _bind_sizes(each.declared, arg, values)

    extents = []
    for position, ((declared, is_written, alignment), arg) in enumerate(given):
        if isinstance(declared, Buffer):
            size, offset = _check_buffer(declared, arg, values)
            extents.append(Extent(position, size, alignment, offset, is_written, True))
        elif isinstance(arg, np.ndarray):
            if declared.dtype is not ir.HANDLE:
                _check_type(declared.name, arg, declared.dtype, 0)
            if not arg.flags.c_contiguous or arg.dtype.hasobject:
                raise refused(declared.name, "must be a contiguous array of numbers")
            extents.append(Extent(position, arg.nbytes, alignment, 0, is_written, False))
    return Layout(tuple(extents), tuple(values[size] for size in signature.sizes))


def meeting_pairs(extents: Sequence[Extent], starts: dict[int, int]) -> Iterator[tuple[int, int]]:
    """The positions of two buffers whose spans meet, if either is written."""
    open_spans: list[Extent] = []
    for each in sorted(
        [each for each in extents if each.is_buffer and each.size], key=lambda each: starts[each.position]
    ):
        open_spans = [other for other in open_spans if starts[other.position] + other.size > starts[each.position]]
        for other in open_spans:
            if each.is_written or other.is_written:
                yield min(other.position, each.position), max(other.position, each.position)
        open_spans.append(each)


def share_bytes(a: np.ndarray, b: np.ndarray) -> bool:
    """Whether two arrays have a byte in common. The time is bounded by the memory that they span."""
    try:
        return bool(np.shares_memory(a, b, max_work=_MAX_OVERLAP_WORK))  # type: ignore[arg-type]
    except np.exceptions.TooHardError:
        first = min(a.ctypes.data, b.ctypes.data)
        return bool(_bytes_of(a) << a.ctypes.data - first & _bytes_of(b) << b.ctypes.data - first)


def _bytes_of(array: np.ndarray) -> int:
    """A bit for each byte of the array, from its first on."""
    bits = (1 << array.itemsize) - 1
    for extent, stride in zip(array.shape, array.strides, strict=True):
        copies = 1
        while copies < extent:
            more = min(copies, extent - copies)
            bits |= bits << more * stride
            copies += more
    return bits


def _check_type(name: str, array: np.ndarray, dtype: DType, rank: int) -> None:
    if array.dtype != dtype.numpy:
        raise refused(name, f"must have dtype {dtype.scalar}, not {array.dtype}", f"use `.astype({dtype.array})`")
    if dtype.lanes == 1 and array.ndim != rank:
        raise refused(name, f"must have rank {rank}, but has shape {array.shape}")
    if dtype.lanes > 1 and array.shape[rank:] != (dtype.lanes,):
        raise refused(
            name, f"must have rank {rank + 1} and a last axis of {dtype.lanes} lanes, not shape {array.shape}"
        )


def _bind_sizes(buffer: Buffer, array: np.ndarray, values: dict[Var, int]) -> None:
    _check_type(buffer.name, array, buffer.dtype, len(buffer.shape))
    strides = [stride // buffer.dtype.size for stride in array.strides[: len(buffer.strides)]]
    actual = (*array.shape[: len(buffer.shape)], *strides, 0)
    for declared, value in zip(buffer.layout, actual, strict=True):
        if isinstance(declared, Var) and declared not in values:
            if not 0 <= value <= declared.dtype.max_int:
                raise refused(
                    buffer.name, f"makes `{declared.name}` {value}, which is no size of type {declared.dtype}"
                )
            values[declared] = value


def _check_buffer(buffer: Buffer, array: np.ndarray, values: dict[Var, int]) -> tuple[int, int]:
    """The bytes that the array spans, and those that its declared offset stands for."""
    name, rank, size = buffer.name, len(buffer.shape), buffer.dtype.size
    *layout, offset = [_evaluate(each, values, name) for each in buffer.layout]
    shape, strides = tuple(layout[:rank]), tuple(layout[rank:])
    if array.shape[:rank] != shape:
        bound = ", ".join(f"{var.name} = {value}" for var, value in values.items())
        raise refused(name, f"must have shape {shape}, not {array.shape[:rank]}", bound and f"here {bound}")
    if min((*strides, offset)) < 0:
        raise refused(name, "would have a negative stride or offset")
    if not strides or not array.size:
        if not array.flags.c_contiguous:
            raise refused(name, "must be C-contiguous", "use `np.ascontiguousarray`")
        return array.nbytes, offset * size
    if buffer.axis_separators:
        strides = tuple(_evaluate(each, values, name) for each in element_strides(buffer, ir.INT64))
    wanted = (*[stride * size for stride in strides], array.itemsize)
    if any(extent > 1 and a != b for extent, a, b in zip(array.shape, array.strides, wanted, strict=False)):
        raise refused(name, f"must have strides of {wanted[: array.ndim]} bytes, not {array.strides}")
    return size * (1 + sum((extent - 1) * stride for extent, stride in zip(shape, strides, strict=True))), offset * size


def _evaluate(expr: Expr, values: dict[Var, int], name: str) -> int:
    if isinstance(expr, Var) and expr in values:
        return values[expr]
    if not isinstance(expr, ir.IntImm):
        from bufir.analysis.integers.folding import Folder

        folder = Folder()
        folder.variables.update({var: ir.IntImm(value, dtype=var.dtype) for var, value in values.items()})
        expr = folder.visit_expr(expr)
    if not isinstance(expr, ir.IntImm):
        raise refused(name, "has a layout that is undefined for these sizes")
    return expr.value
