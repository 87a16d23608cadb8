"""Bytes, pointers to them, and the windows that buffers open on them."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from bufir import codes, ir
from bufir.errors import IRError
from irtrial.oracle import floats
from irtrial.oracle.operators import unspecified_bits

UNWRITTEN = 255
_LOOSE_MARKS = {size: bytes(range(size, 2 * size)) for size in (2, 4, 8)}
_UNSIGNED = {1: "B", 2: "H", 4: "I", 8: "Q"}


class Storage:
    """Bytes, and a mark for each: 0 if it is known, `UNWRITTEN`, or its place in a loose float.

    A loose float is one without definite bits: a computed NaN or an `Interval`.
    """

    def __init__(self, size: int) -> None:
        padded = size + -size % 8
        self.data = bytearray(padded)
        self.marks = bytearray([UNWRITTEN]) * padded
        self.loose: dict[int, float] = {}

    def read(self, address: int, dtype: ir.DType, what: Callable[[], str], node: ir.Node) -> Any:
        end = address + dtype.size
        marks = self.marks[address:end]
        if not any(marks):
            return floats.from_bytes(self.data[address:end], dtype)
        if UNWRITTEN in marks:
            raise IRError(codes.UNINITIALISED_READ, f"load from {what()}, which has not been written", node.span)
        if dtype.is_float and marks == _LOOSE_MARKS[dtype.size]:
            return self.loose[address]
        at, mark = next((at, mark) for at, mark in enumerate(marks, address) if mark)
        place_in_float = mark - (1 << mark.bit_length() - 1)
        raise unspecified_bits(self.loose[at - place_in_float], f"seen as {dtype} in {what()}", node)

    def write(self, address: int, dtype: ir.DType, value: Any) -> None:
        end = address + dtype.size
        self.data[address:end] = floats.to_bytes(value, dtype)
        if floats.has_bits(value):
            self.marks[address:end] = bytes(dtype.size)
        else:
            self.marks[address:end] = _LOOSE_MARKS[dtype.size]
            self.loose[address] = value


class Pointer(NamedTuple):
    """The value of a handle: an address, and the bytes from `low` up to `high` that it may reach."""

    storage: Storage
    address: int
    low: int
    high: int
    root: str
    ban: tuple[codes.ErrorCode, str] | None = None
    """The error code and the reason, if a store through this pointer is forbidden."""

    def moved(self, shift: int) -> "Pointer":
        return self._replace(address=self.address + shift)

    def overlaps(self, other: "Pointer") -> bool:
        return self.storage is other.storage and max(self.low, other.low) < min(self.high, other.high)


class Layout(NamedTuple):
    """A buffer's shape, strides and offset as numbers."""

    shape: tuple[int, ...]
    strides: tuple[int, ...]
    offset: int

    def reach(self) -> tuple[int, int]:
        """The least element position, and one past the greatest."""
        if 0 in self.shape:
            return self.offset, self.offset
        spans = [(extent - 1) * stride for extent, stride in zip(self.shape, self.strides, strict=True)]
        backwards = sum([span for span in spans if span < 0])
        return self.offset + backwards, self.offset + sum(spans) - backwards + 1

    def room(self) -> int:
        """The elements that an allocation holds, with the gap after the last step of its first axis."""
        return max(self.reach()[1], self.shape[0] * self.strides[0] if self.shape else 0)

    def steps_like(self, other: "Layout") -> bool:
        """Whether the strides agree wherever a step can be taken."""
        axes = zip(self.shape, self.strides, other.strides, strict=True)
        return 0 in self.shape or all(extent == 1 or ours == theirs for extent, ours, theirs in axes)


class Window:
    """Where a buffer lies, as of its latest definition. `read` and `write` say what an access means."""

    def __init__(self, buffer: ir.Buffer) -> None:
        self.buffer = buffer
        self.lane_type = buffer.dtype.scalar

    def place(self, pointer: Pointer, layout: Layout) -> None:
        self.pointer, self.layout = pointer, layout
        self.shape, self.strides = layout.shape, layout.strides
        self._open_short_cut()

    def read(self, indices: Sequence[int], lane: int, node: ir.Load) -> Any:
        address = self.address(indices, lane, "load from", node)
        return self.pointer.storage.read(address, self.lane_type, lambda: self.spell(indices), node)

    def write(self, indices: Sequence[int], lane: int, value: Any, node: ir.Store) -> None:
        address = self.address(indices, lane, "store to", node)
        if self.pointer.ban:
            code, reason = self.pointer.ban
            raise IRError(code, f"store to {self.spell(indices)}, but {reason}", node.span)
        self.pointer.storage.write(address, self.lane_type, value)

    def address(self, indices: Sequence[int], lane: int, verb: str, node: ir.Node) -> int:
        position, pointer, size = self.layout.offset, self.pointer, self.lane_type.size
        for index, extent, stride in zip(indices, self.shape, self.strides, strict=True):
            if not 0 <= index < extent:
                message = f"{verb} {self.spell(indices)}, but `{self.buffer.name}` has shape {self.shape}"
                raise IRError(codes.INDEX_OUT_OF_BOUNDS, message, node.span)
            position += index * stride
        address = pointer.address + (position * self.buffer.dtype.lanes + lane) * size
        if not pointer.low <= address <= pointer.high - size:
            where = f"byte {address - pointer.low} of `{pointer.root}`, which has {pointer.high - pointer.low} bytes"
            raise IRError(codes.INDEX_OUT_OF_BOUNDS, f"{verb} {self.spell(indices)}, at {where}", node.span)
        if address % size:
            where = f"byte {address - pointer.low} of `{pointer.root}`, which is not aligned for {self.lane_type}"
            raise IRError(codes.MISALIGNED_ACCESS, f"{verb} {self.spell(indices)}, at {where}", node.span)
        return address

    def spell(self, indices: Sequence[int]) -> str:
        return f"`{self.buffer.name}{list(indices) or ''}`"

    def _open_short_cut(self) -> None:
        """Let indices within the shape go straight to `values` and `marks`, if nothing else can go wrong."""
        pointer, size = self.pointer, self.buffer.dtype.size
        first, last = self.layout.reach()
        inside = pointer.low <= pointer.address + first * size and pointer.address + last * size <= pointer.high
        ordinary = self.buffer.dtype is self.lane_type and self.lane_type not in (ir.BOOL, ir.FLOAT16)
        self.quick = inside and ordinary and pointer.address % size == 0 and not pointer.ban
        if self.quick:
            self.origin = pointer.address // size + self.layout.offset
            self.values: Any = _typed(pointer.storage.data, floats.struct_format(self.lane_type))
            self.marks: Any = _typed(pointer.storage.marks, _UNSIGNED[size])


def _typed(data: bytearray, item_format: Any) -> Any:
    return memoryview(data).cast(item_format)
