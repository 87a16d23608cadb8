"""Passing the same arguments to both programs, on any machine."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from bufir import codes, ir
from irtrial.equiv.proof.unknowns import Unprovable
from irtrial.oracle import Layout, Machine, Pointer, Value, operators
from irtrial.oracle.buffers import every
from irtrial.oracle.domain import Domain


class Region(NamedTuple):
    """The memory of an argument, and how BEFORE declares it."""

    storage: Any
    size: Value
    layout: Layout | None


def declared_layouts(m: Machine, function: ir.Function, values: Mapping[ir.Var, Value]) -> dict[ir.Buffer, Layout]:
    """`values` are those of its sizes and scalars."""
    for var, value in values.items():
        m.define(var, value)
    return {buffer: m.layout(buffer)._replace(offset=0) for buffer in function.buffer_params}


def enter(m: Machine, like: ir.Function, arguments: Sequence[Value]) -> Value:
    """Call the machine's entry with arguments that were made for `like`. Memory is a `Region`."""
    function = m.module.entry
    given = list(zip(like.params, function.params, arguments, strict=True))
    for _, param, argument in given:
        if isinstance(param, ir.Var) and not isinstance(argument, Region):
            m.define(param, argument)
    layouts = {new: _layout(old, new, region) for old, new, region in given if isinstance(new, ir.Buffer)}
    unbound = list(function.size_vars)
    for buffer, layout in layouts.items():
        m.bind_layout(buffer, layout, [var for var in unbound if var in buffer.layout], codes.BAD_ARGUMENT)
        unbound = [var for var in unbound if var not in buffer.layout]
    for buffer, layout in layouts.items():
        declared = m.layout(buffer)
        is_same = every([a == b for a, b in zip(declared.shape, layout.shape, strict=True)])
        m.require(is_same & declared.steps_like(layout), codes.BAD_ARGUMENT, "another layout")
    values = [
        Pointer(each.storage, 0, 0, each.size, param.name) if isinstance(each, Region) else each
        for _, param, each in given
    ]
    return m.call(function, values)


def _layout(old: ir.Var | ir.Buffer, new: ir.Buffer, region: Region) -> Layout:
    if region.layout and len(region.layout.shape) == len(new.shape) and old.dtype is new.dtype:
        return region.layout
    is_dense = not (isinstance(old, ir.Buffer) and old.strides)
    if region.layout and is_dense and len(new.shape) == 1 and old.dtype.lanes % new.dtype.lanes == 0:
        return Layout((math.prod(region.layout.shape) * (old.dtype.lanes // new.dtype.lanes),), (1,), 0)
    shape = tuple([each.value for each in new.shape if isinstance(each, ir.IntImm)])
    fits = isinstance(region.size, int) and math.prod(shape) * new.dtype.size == region.size
    if len(shape) < len(new.shape) or not fits or not is_dense:
        raise Unprovable(f"`{new.name}` has another layout")
    return Layout(shape, tuple([math.prod(shape[axis + 1 :]) for axis in range(len(shape))]), 0)


def retyped(d: Domain, dtype: ir.DType, source: ir.DType, value: Value, *, store: bool) -> Value:
    """A value of `source` as `dtype`, on its way into or out of memory that is held as one type."""
    if dtype is source:
        return value
    is_plain = all(each.bits == 8 * dtype.size and not each.is_bool for each in (dtype, source))
    # Storing a computed NaN is defined, though taking its bits is not.
    if not is_plain or (store and source.is_float):
        raise Unprovable(f"it uses one piece of memory as {source} and as {dtype}")
    return operators.reinterpret(d, dtype, source, [value], 0)
