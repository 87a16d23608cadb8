"""The scalar machine's memory: bytes, and what is known of each."""

from typing import Any

from bufir import ir
from irtrial.oracle import floats, operators
from irtrial.oracle.buffers import Layout, Pointer
from irtrial.oracle.domain import Domain, Value
from irtrial.oracle.numbers import NUMBERS

UNWRITTEN = 255
LOOSE_MARKS = {size: bytes(range(size, 2 * size)) for size in (1, 2, 4, 8)}
_UNSIGNED = {1: "B", 2: "H", 4: "I", 8: "Q"}


class Storage:
    """Bytes, and a mark for each: 0 if it is known, `UNWRITTEN`, or its place in a loose value.

    A loose value is one without definite bits, which is unequal to itself: a computed NaN or an `Interval`.
    """

    def __init__(self, size: int) -> None:
        padded = size + -size % 8
        self.data = bytearray(padded)
        self.marks = bytearray([UNWRITTEN]) * padded
        self.loose: dict[int, tuple[ir.DType, Value]] = {}

    def read(self, d: Domain, address: int, dtype: ir.DType, what: object) -> Value:
        end = address + dtype.size
        marks = self.marks[address:end]
        if not any(marks):
            return floats.from_bytes(self.data[address:end], dtype)
        if UNWRITTEN in marks:
            return operators.uninitialised(d, dtype, "load from {}, which has not been written", what)
        at, mark = next((at, mark) for at, mark in enumerate(marks, address) if mark)
        place_in_value = mark - (1 << mark.bit_length() - 1)
        stored_as, value = self.loose[at - place_in_value]
        if stored_as is not dtype or marks != LOOSE_MARKS[dtype.size]:
            operators.require_bits(d, d.has_bits(stored_as, value), "seen as {} in {}", dtype, what)
        return value

    def write(self, address: int, dtype: ir.DType, value: Value) -> None:
        end = address + dtype.size
        if value is None:
            self.marks[address:end] = bytes([UNWRITTEN]) * dtype.size
        elif floats.has_bits(value):
            self.data[address:end] = floats.to_bytes(value, dtype)
            self.marks[address:end] = bytes(dtype.size)
        else:
            self.data[address:end] = floats.to_bytes(float("nan") if dtype.is_float else 0, dtype)
            self.marks[address:end] = LOOSE_MARKS[dtype.size]
            self.loose[address] = dtype, value


class Elements:
    """Lets indices within a buffer's shape go straight to `values` and `marks`, if nothing else can go wrong."""

    def __init__(self, buffer: ir.Buffer) -> None:
        self._dtype = dtype = buffer.dtype
        self._is_ordinary = dtype.lanes == 1 and not (dtype.is_bool or dtype.is_packed or dtype.is_opaque)
        self.readable = self.writable = False

    def place(self, pointer: Pointer, layout: Layout) -> None:
        size = self._dtype.size
        first, end = pointer.address + layout.offset * size, pointer.address + layout.end(NUMBERS) * size
        self.readable = self._is_ordinary and pointer.low <= first and end <= pointer.high and first % size == 0
        self.writable = self.readable and not pointer.bans
        if self.readable:
            self.origin: int = first // size
            self.shape: tuple[int, ...] = layout.shape
            self.strides: tuple[int, ...] = layout.strides
            self.values: Any = _typed(pointer.storage.data, floats.struct_format(self._dtype))
            self.marks: Any = _typed(pointer.storage.marks, _UNSIGNED[size])


def _typed(data: bytearray, item_format: Any) -> Any:
    return memoryview(data).cast(item_format)
