"""The ways to define a buffer, as closures that place its window."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from bufir import codes, ir
from bufir.errors import IRError
from irtrial.oracle.expressions import Expressions
from irtrial.oracle.limits import DEFINITION_STEPS, Budget
from irtrial.oracle.memory import Layout, Pointer, Storage

Action = Callable[[], Any]


def row_major(shape: Sequence[int]) -> tuple[int, ...]:
    return tuple([math.prod(shape[axis + 1 :]) for axis in range(len(shape))])


def _physical_shape(shape: Sequence[int], strides: Sequence[int], separators: Sequence[int]) -> list[int]:
    """The elements that each group of strided axes takes, gaps included."""
    groups = [Layout(tuple(shape[a:b]), tuple(strides[a:b]), 0) for a, b in pairwise((0, *separators, len(shape)))]
    return [group.room() for group in groups]


def _across_groups(shape: Sequence[int], strides: Sequence[int], separators: Sequence[int]) -> tuple[int, ...]:
    """Declared strides count within their group of axes, and the groups are row-major."""
    scales = row_major(_physical_shape(shape, strides, separators))
    return tuple([stride * scales[bisect_right(separators, axis)] for axis, stride in enumerate(strides)])


def layout_of(buffer: ir.Buffer, exprs: Expressions, *, separated: bool = True) -> Callable[[], Layout]:
    """Evaluates the layout that `buffer` declares. Only a match target's strides ignore its separators."""
    exprs.steps += DEFINITION_STEPS
    parts, rank = [exprs.scalar(part) for part in buffer.layout], len(buffer.shape)

    def layout() -> Layout:
        values = tuple([part() for part in parts])
        shape, strides, offset = values[:rank], values[rank:-1], values[-1]
        if min(values) < 0:
            message = f"`{buffer.name}` has shape {shape}, strides {strides or 'row-major'} and offset {offset}"
            raise IRError(codes.INVALID_LAYOUT, message, buffer.span, "none may be negative")
        if strides and buffer.axis_separators and separated:
            strides = _across_groups(shape, strides, buffer.axis_separators)
        return Layout(shape, strides or row_major(shape), offset)

    return layout


def allocation(buffer: ir.Buffer, exprs: Expressions, budget: Budget) -> Action:
    declared, data, window = layout_of(buffer, exprs), exprs.cells[buffer.data], exprs.window(buffer)

    def allocate() -> None:
        layout = declared()
        size = layout.room() * buffer.dtype.size
        budget.allocate(buffer, size)
        data[0] = Pointer(Storage(size), 0, 0, size, buffer.name)
        window.place(data[0], layout)

    return allocate


def declaration(buffer: ir.Buffer, exprs: Expressions) -> Action:
    declared, data, window = layout_of(buffer, exprs), exprs.cells[buffer.data], exprs.window(buffer)
    return lambda: window.place(data[0], declared())


def view(node: ir.View, exprs: Expressions) -> Action:
    buffer, source, byte_shift = node.buffer, exprs.window(node.source), exprs.scalar(node.byte_shift)
    declared, data, window = layout_of(buffer, exprs), exprs.cells[buffer.data], exprs.window(buffer)

    def make_view() -> None:
        shift, layout = byte_shift(), declared()
        end = shift + math.prod(layout.shape) * buffer.dtype.size
        if shift < 0 or end > source.shape[0]:
            message = (
                f"`{buffer.name}` takes bytes {shift} to {end} of `{node.source.name}`, which has {source.shape[0]}"
            )
            raise IRError(codes.VIEW_OUT_OF_BOUNDS, message, node.span)
        if shift % buffer.dtype.size:
            message = f"`{buffer.name}` is shifted by {shift} bytes, but a {buffer.dtype} takes {buffer.dtype.size}"
            raise IRError(codes.VIEW_MISALIGNED, message, node.span)
        data[0] = source.pointer.moved(source.layout.offset + shift)
        window.place(data[0], layout)

    return make_view


def match(node: ir.MatchBuffer, exprs: Expressions) -> Action:
    buffer, source = node.buffer, exprs.window(node.source.buffer)
    ranges = [(exprs.scalar(each.start), exprs.scalar(each.stop) if each.stop else None) for each in node.source.ranges]
    declared, data, window = layout_of(buffer, exprs, separated=False), exprs.cells[buffer.data], exprs.window(buffer)
    dropped = len(ranges) - len(buffer.shape)
    has_offset = not (isinstance(buffer.elem_offset, ir.IntImm) and buffer.elem_offset.value == 0)

    def refuse(reason: str) -> IRError:
        return IRError(codes.INVALID_MATCH, f"`{buffer.name}` {reason}", node.span or buffer.span)

    def make_match() -> None:
        starts = [start() for start, _ in ranges]
        extents = tuple([stop() - at if stop else 1 for at, (_, stop) in zip(starts, ranges, strict=True)])
        if not all(0 <= at <= at + n <= limit for at, n, limit in zip(starts, extents, source.shape, strict=True)):
            raise refuse(f"matches extents {extents} at {source.spell(starts)}, whose shape is {source.shape}")
        origin = source.layout.offset + sum([at * step for at, step in zip(starts, source.strides, strict=True)])
        actual = Layout(extents[dropped:], source.strides[dropped:], origin)
        bind_layout(buffer, actual, node.binds, exprs, codes.INVALID_MATCH)
        stated = declared()
        if extents != (1,) * dropped + stated.shape:
            raise refuse(f"has shape {stated.shape}, but its region has extents {extents}")
        if buffer.strides and not stated.steps_like(actual):
            raise refuse(f"has strides {stated.strides}, but its source has {actual.strides}")
        if has_offset and stated.offset != origin:
            raise refuse(f"has offset {stated.offset}, but its region starts at element {origin}")
        data[0] = source.pointer
        window.place(source.pointer, actual)

    return make_match


def bind_layout(
    buffer: ir.Buffer, actual: Layout, variables: Sequence[ir.Var], exprs: Expressions, code: codes.ErrorCode
) -> None:
    """Give each of `variables` the value at its first place in the buffer's layout."""
    values = (*actual.shape, *actual.strides[: len(buffer.strides)], actual.offset)
    for var in variables:
        value = exprs.cells[var][0] = values[buffer.layout.index(var)]
        if not var.dtype.min_int <= value <= var.dtype.max_int:
            message = f"`{var.name}` of `{buffer.name}` would be {value}, which does not fit {var.dtype}"
            raise IRError(code, message, buffer.span)


def parameters(function: ir.Function, exprs: Expressions) -> Callable[[Sequence[Any]], None]:
    """Binds a function's parameters. A buffer takes a pointer to its first element, and reaches only its own bytes."""
    layouts = {buffer: layout_of(buffer, exprs) for buffer in function.buffer_params}

    def bind(args: Sequence[Any]) -> None:
        given = dict(zip(function.params, args, strict=True))
        for param, arg in given.items():
            if isinstance(param, ir.Var):
                exprs.cells[param][0] = arg
        placed = {buffer: _narrowed(buffer, given[buffer], declared()) for buffer, declared in layouts.items()}
        for buffer, (pointer, layout) in placed.items():
            for other, (neighbour, _) in placed.items() if function.noalias else ():
                if other is not buffer and pointer.overlaps(neighbour):
                    reason = f"`{buffer.name}` overlaps `{other.name}`, and `{function.name}` is declared noalias"
                    pointer = pointer._replace(ban=(codes.FORBIDDEN_ALIAS, reason))
            exprs.cells[buffer.data][0] = pointer
            exprs.window(buffer).place(pointer, layout)

    return bind


def _narrowed(buffer: ir.Buffer, first: Pointer, layout: Layout) -> tuple[Pointer, Layout]:
    data, size = first.address - layout.offset * buffer.dtype.size, buffer.dtype.size
    low, high = (data + position * size for position in layout.reach())
    return Pointer(first.storage, data, max(low, first.low), min(high, first.high), buffer.name, first.ban), layout
