"""Pointers, layouts and the rules for an address, in any domain."""

from __future__ import annotations

import math
import operator
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import pairwise
from typing import Any, NamedTuple

from bufir import codes, ir
from irtrial.oracle.domain import Domain, Value


class Ban(NamedTuple):
    """Why a store through a pointer is forbidden, where `applies`."""

    applies: Value
    code: codes.ErrorCode
    reason: str


class Pointer(NamedTuple):
    """The value of a handle: an address, and the bytes from `low` up to `high` that it may reach."""

    storage: Any
    """The machine's own object for a piece of memory. Pointers into different ones never meet."""
    address: Value
    low: Value
    high: Value
    root: str
    bans: tuple[Ban, ...] = ()
    copy: tuple[ir.Buffer, tuple[Value, ...]] | None = None
    """If the storage holds copies of one buffer side by side: that buffer, and the numbers that say which this is."""

    def moved(self, shift: Value) -> Pointer:
        return self._replace(address=self.address + shift)

    def overlaps(self, other: Pointer) -> Value:
        if self.storage is not other.storage:
            return False
        return every([low < high for low in (self.low, other.low) for high in (self.high, other.high)])


class Layout(NamedTuple):
    """A buffer's shape, strides and offset as values. None is negative."""

    shape: tuple[Value, ...]
    strides: tuple[Value, ...]
    offset: Value

    def is_empty(self) -> Value:
        return some([extent == 0 for extent in self.shape])

    def position(self, indices: Iterable[Value]) -> Value:
        return sum(map(operator.mul, indices, self.strides), self.offset)

    def end(self, d: Domain) -> Value:
        """One past the greatest position of an element."""
        last = self.position([extent - 1 for extent in self.shape])
        return d.choose(ir.INT64, self.is_empty(), self.offset, last + 1)

    def room(self, d: Domain) -> Value:
        """The elements that an allocation holds, with the gap after the last step of its first axis."""
        return greater(d, self.end(d), self.shape[0] * self.strides[0] if self.shape else 0)

    def steps_like(self, other: Layout) -> Value:
        """Whether the strides agree wherever a step can be taken."""
        axes = zip(self.shape, self.strides, other.strides, strict=True)
        return self.is_empty() | every([(extent == 1) | (ours == theirs) for extent, ours, theirs in axes])


class Window(NamedTuple):
    """Where a buffer lies, as of its latest definition."""

    pointer: Pointer
    layout: Layout


class Place(NamedTuple):
    """One lane of one element, which has been found to be in bounds. It formats as the program spells it."""

    buffer: ir.Buffer
    indices: Sequence[Value]
    storage: Any
    address: Value
    """In bytes from the start of `storage`."""

    def __str__(self) -> str:
        return f"`{self.buffer.name}{list(self.indices) or ''}`"


def every(conditions: Iterable[Value]) -> Value:
    return reduce(operator.and_, conditions, True)


def some(conditions: Iterable[Value]) -> Value:
    return reduce(operator.or_, conditions, False)


def greater(d: Domain, a: Value, b: Value) -> Value:
    return d.choose(ir.INT64, a > b, a, b)


def lesser(d: Domain, a: Value, b: Value) -> Value:
    return d.choose(ir.INT64, a < b, a, b)


def row_major(shape: Sequence[Value]) -> tuple[Value, ...]:
    return tuple([math.prod(shape[axis + 1 :]) for axis in range(len(shape))])


def declared_layout(d: Domain, buffer: ir.Buffer, values: tuple[Value, ...], *, separated: bool = True) -> Layout:
    """From the values of `buffer.layout`. Only a match target's strides ignore its separators."""
    rank, separators = len(buffer.shape), buffer.axis_separators
    shape, strides, offset = values[:rank], values[rank:-1], values[-1]
    d.require(
        every([value >= 0 for value in values]),
        codes.INVALID_LAYOUT,
        "`{}` has shape {}, strides {} and offset {}",
        *(buffer.name, shape, strides or "row-major", offset),
        hint="none may be negative",
    )
    if strides and separators and separated:
        # Declared strides count within their group of axes, and the groups are row-major.
        groups = [Layout(shape[a:b], strides[a:b], 0) for a, b in pairwise((0, *separators, rank))]
        scales = row_major([group.room(d) for group in groups])
        strides = tuple([stride * scales[bisect_right(separators, axis)] for axis, stride in enumerate(strides)])
    return Layout(shape, strides or row_major(shape), offset)


def locate(d: Domain, buffer: ir.Buffer, window: Window, indices: Sequence[Value], part: int, *, store: bool) -> Place:
    """Lane `part` of the element at `indices` [buffer-bounds, alignment, noalias]."""
    (storage, data, low, high, root, bans, _), layout, lane = *window, buffer.dtype.scalar
    size, verb = lane.size, "store to" if store else "load from"
    address = data + (layout.position(indices) * buffer.dtype.lanes + part) * size
    place = Place(buffer, indices, storage, address)
    for index, extent in zip(indices, layout.shape, strict=True):
        inside, message = (index >= 0) & (index < extent), "{} {}, but `{}` has shape {}"
        d.require(inside, codes.INDEX_OUT_OF_BOUNDS, message, verb, place, buffer.name, layout.shape)
    inside, message = (address >= low) & (address <= high - size), "{} {}, at byte {} of `{}`, which has {} bytes"
    d.require(inside, codes.INDEX_OUT_OF_BOUNDS, message, verb, place, address - low, root, high - low)
    message = "{} {}, at byte {} of `{}`, which is not aligned for {}"
    d.require(data % size == 0, codes.MISALIGNED_ACCESS, message, verb, place, address - low, root, lane)
    for ban in bans if store else ():
        d.require(d.negate(ban.applies), ban.code, "store to {}, but {}", place, ban.reason)
    return place


def parameter_window(d: Domain, buffer: ir.Buffer, first: Pointer, layout: Layout) -> Window:
    """A buffer parameter takes a pointer to its first element, and reaches only its own bytes."""
    data = first.address - layout.offset * buffer.dtype.size
    low, high = greater(d, first.address, first.low), lesser(d, data + layout.end(d) * buffer.dtype.size, first.high)
    return Window(Pointer(first.storage, data, low, high, buffer.name, first.bans), layout)
