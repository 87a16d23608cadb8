"""Tracing a module's entry, on arguments of which all that is not given is unknown."""

import math
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bufir import ir
from bufir.collector import collector_paused
from bufir.ir.walk import variables
from bufir.recursion import deep_recursion
from irtrial.oracle import Layout, Monitor, Pointer, Value, expanded
from irtrial.symbolic import terms
from irtrial.symbolic.floats import real, unknown
from irtrial.symbolic.machine import SymbolicMachine
from irtrial.symbolic.recorder import Effects, Stopped
from irtrial.symbolic.records import Storage, Trace
from irtrial.symbolic.terms import Inexpressible, Role, Symbol, Term
from irtrial.symbolic.traversal import applications
from irtrial.symbolic.unrolling import UnrollingMachine

Param = ir.Var | ir.Buffer
_LARGEST_TABLE = 256
"""A given array of more elements is known only by its range."""
_UNBOUNDED = 1 << 2000


@dataclass(frozen=True)
class Given:
    """What is known of the arguments."""

    values: Mapping[ir.Var, Any] = field(default_factory=dict)
    """Of sizes and scalars."""
    memory: Mapping[Param, NDArray[Any]] = field(default_factory=dict)
    """Bytes, from the first element."""
    aliases: Mapping[Param, tuple[Param, int]] = field(default_factory=dict)
    """The parameter in whose memory another lies, and at which byte."""
    ranges: Mapping[Param, tuple[Any, Any]] = field(default_factory=dict)
    """Of the numbers in parameters that are not given. With any, the trace is a guide to choosing inputs and no proof:
    it takes each element to be loaded before it is stored, and to be stored once."""
    filled: Mapping[Param, NDArray[Any]] = field(default_factory=dict)
    """The one number that a buffer of any size is full of."""
    may_be_empty: bool = False
    """Whether an extent may be 0."""


def most_elements(dtype: ir.DType) -> int:
    """In the largest buffer that a kernel is held to, where its extents have this type."""
    return min(1 << 40 if dtype.bits == 64 else 1 << 30, dtype.max_int)


@deep_recursion
@collector_paused()
def trace(
    module: ir.Module,
    given: Given | None = None,
    monitor: Callable[[], Monitor] | None = None,
    allow: Collection[str] = (),
    *,
    unrolled: bool = False,
) -> Trace:
    effects: Effects = {}
    while True:
        m = (UnrollingMachine if unrolled else SymbolicMachine)(expanded(module), effects, monitor and monitor())
        m.allowed = frozenset(allow)
        with suppress(Stopped, Inexpressible):
            m.call(module.entry, _arguments(m, given or Given()))
        if m.trace.gaps or not m.has_learnt:
            return m.trace


def evaluated(expr: ir.Expr, known: Mapping[ir.Var, int]) -> int | None:
    """The value of an integer expression that reads no memory, if `known` settles it and it is defined."""
    m = SymbolicMachine(ir.Module(()), {})
    m.variables.update(known)
    try:
        return int(m.value(expr))
    except (Stopped, Inexpressible, KeyError):
        return None


def _arguments(m: SymbolicMachine, given: Given) -> list[Value]:
    function, m.is_guess = m.module.entry, bool(given.ranges)
    for var, value in _sizes(function, given).items():
        m.define(var, value)
        if type(value) is Term:
            m.trace.sizes[var] = value
    layouts = {buffer: m.layout(buffer) for buffer in function.buffer_params}
    # A caller cannot pass a buffer whose layout is undefined.
    m.trace.premises += [each.holds for each in m.trace.obligations]
    m.trace.obligations.clear()
    for buffer, layout in layouts.items():
        m.trace.premises += [extent >= 1 for extent in layout.shape if type(extent) is Term and not given.may_be_empty]
        m.trace.premises += [_is_not_too_large(m, buffer, layout), *_rows_are_apart(layout, buffer)]
    m.trace.premises = [each for premise in m.trace.premises for each in terms.conjuncts(premise)]
    m.on_allocation = partial(_limit_allocation, m)
    m.whole_buffers.update(layouts)
    owners = [p for p in function.params if p not in given.aliases and (p in layouts or p.dtype is ir.HANDLE)]
    pointers = {param: _pointer(m, param, layouts.get(param), given) for param in owners}  # type: ignore[arg-type]
    for param, (owner, shift) in given.aliases.items():
        pointers[param] = pointers[owner].moved(shift)._replace(root=param.name)
    return [pointers.get(param) or _value(m, param, given) for param in function.params]


def _sizes(function: ir.Function, given: Given) -> dict[ir.Var, Value]:
    buffers = function.buffer_params
    in_offsets = variables(*[buffer.elem_offset for buffer in buffers])
    in_shapes = variables(*[each for buffer in buffers for each in (*buffer.shape, *buffer.strides)])
    sizes: dict[ir.Var, Value] = {}
    for var in {**dict.fromkeys(in_shapes), **dict.fromkeys(in_offsets)}:
        if var in given.values:
            sizes[var] = given.values[var]
        elif var in function.size_vars and any(buffer.elem_offset is var for buffer in buffers):
            sizes[var] = 0  # a buffer is passed by its first element
        elif var.dtype.is_integer:
            rows = [[each.value for each in b.shape if isinstance(each, ir.IntImm)] for b in buffers if var in b.shape]
            most = most_elements(var.dtype) // max([1, *map(math.prod, rows)])
            least = int(var in in_shapes and not given.may_be_empty)
            sizes[var] = unknown(var.name, Role.SIZE, var.dtype, (least, max(most, 1)))()
        else:
            sizes[var] = unknown(var.name, Role.SIZE, var.dtype)()
    return sizes


def _is_not_too_large(m: SymbolicMachine, buffer: ir.Buffer, layout: Layout) -> Value:
    open_types = [each.dtype for each in (*buffer.shape, *buffer.strides) if not isinstance(each, ir.IntImm)]
    count = layout.position([n - 1 for n in layout.shape]) + 1 if buffer.strides else math.prod(layout.shape)
    if type(count) is not Term or any(each.data.role is not Role.SIZE for each in applications(count)):
        return True
    most = 1 << 40 if all(each.bits == 64 for each in open_types) else 1 << 30
    return count <= max(most, count.low)


def _limit_allocation(m: SymbolicMachine, buffer: ir.Buffer, layout: Layout) -> None:
    if all(each.data.role is Role.SIZE for each in applications(*m.path)):
        m.trace.premises += terms.conjuncts(
            terms.implication(terms.all_of(m.path), _is_not_too_large(m, buffer, layout))
        )


def _has_open_strides(buffer: ir.Buffer, layout: Layout) -> bool:
    return (
        bool(buffer.strides)
        and all(terms.is_op(each, "apply") for each in layout.strides[:-1])
        and (terms.bounds(layout.strides[-1])[0] >= 1)
    )


def _rows_are_apart(layout: Layout, buffer: ir.Buffer) -> list[Value]:
    if not _has_open_strides(buffer, layout):
        return []
    steps = zip(layout.strides, layout.shape[1:], layout.strides[1:], strict=False)
    return [outer >= extent * inner for outer, extent, inner in steps]


def _pointer(m: SymbolicMachine, param: Param, layout: Layout | None, given: Given) -> Pointer:
    held = given.memory.get(param)
    if layout is None:
        size = held.size if held is not None else unknown(f"size of {param.name}", Role.INPUT, ir.INT64, (0, 1 << 43))()
        storage = Storage(param, size, has_distinct_elements=False)
    else:
        assert isinstance(param, ir.Buffer)
        is_apart = not param.strides or _has_open_strides(param, layout)
        storage = Storage(param, (layout.end(m.domain) - layout.offset) * param.dtype.size, is_apart)
    if param in given.filled:
        m.add_storage(
            storage, partial(_table, param.name, np.tile(given.filled[param], 8).view(np.uint8), is_tiled=True)
        )
    elif held is None:
        m.add_storage(storage, partial(_input, m, param, given))
    else:
        m.add_storage(storage, partial(_table, param.name, held))
    m.trace.arguments[param] = storage
    return Pointer(storage, 0, 0, storage.size if layout is None else _UNBOUNDED, param.name)


def _input(m: SymbolicMachine, param: Param, given: Given, dtype: ir.DType) -> Symbol:
    is_as_declared = param.dtype is ir.HANDLE or param.dtype.scalar is dtype
    symbol = unknown(param.name, Role.INPUT, dtype, given.ranges.get(param) if is_as_declared else None)
    m.trace.inputs[symbol] = param
    return symbol


def _table(name: str, held: NDArray[Any], dtype: ir.DType, *, is_tiled: bool = False) -> Symbol:
    array = held[: held.size - held.size % dtype.size].view(dtype.numpy)
    numbers = array.astype(float) if dtype.is_float else array
    ends = (numbers.min().item(), numbers.max().item()) if array.size else None
    ends = None if ends and math.isnan(ends[0]) else ends
    if ends and ends[0] == ends[1]:
        return unknown(name, Role.GIVEN, dtype, ends, fact=lambda element: element == real(ends[0]))
    if is_tiled or array.size > _LARGEST_TABLE:
        return unknown(name, Role.ESTIMATE, dtype, ends, flows=None)

    def fact(element: Term) -> Value:
        entries = enumerate(numbers.tolist())
        return terms.all_of(terms.implication(element.args[0] == at, element == real(each)) for at, each in entries)

    return unknown(name, Role.GIVEN, dtype, ends, fact=fact)


def _value(m: SymbolicMachine, param: Param, given: Given) -> Value:
    assert isinstance(param, ir.Var)
    if param in m.variables or param in given.values:
        return m.variables[param] if param in m.variables else given.values[param]
    dtype = param.dtype.scalar
    if param in given.memory:
        lanes = given.memory[param].view(dtype.numpy)
        return (lanes.astype(float) if dtype.is_float else lanes).tolist()
    symbol = _input(m, param, given, dtype)
    if param.dtype.lanes == 1:
        m.trace.scalars[param] = symbol()
        return symbol()
    m.trace.arguments[param] = Storage(param, param.dtype.size, True, contents={dtype: symbol})
    return [symbol(lane) for lane in range(param.dtype.lanes)]
