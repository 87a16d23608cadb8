"""The scalar machine's memory: bytes, and what is known of each."""

import math
from functools import cache, lru_cache
from typing import Any

import numpy as np

from bufir import ir
from irtrial.oracle import floats, operators
from irtrial.oracle.buffers import Layout, Pointer
from irtrial.oracle.domain import Domain, Value
from irtrial.oracle.numbers import NUMBERS

UNWRITTEN = 255
UNKNOWN = 254
"""The mark of what a sample has left out."""
_UNSIGNED = {1: "B", 2: "H", 4: "I", 8: "Q"}
_WIDEST = 8
_LARGE = 1 << 16
_LOOSE_TYPES: list[ir.DType] = []


@cache
def loose_marks(dtype: ir.DType) -> bytes:
    """Each says the type of the loose value that its byte is part of, and which part."""
    _LOOSE_TYPES.append(dtype)
    return bytes([len(_LOOSE_TYPES) * _WIDEST + place for place in range(dtype.size)])


class Storage:
    """Bytes, and a mark for each: 0 if it is known, `UNWRITTEN`, or one of `loose_marks`.

    A loose value is one without definite bits, which is unequal to itself: a computed NaN or an `Interval`.
    """

    def __init__(self, size: int, *, is_written: bool = False) -> None:
        padded = size + -size % _WIDEST
        self.data, self.marks = _zeros(padded), _zeros(padded)
        if not is_written and size < _LARGE:
            self.marks[:size] = bytes([UNWRITTEN]) * size
        elif not is_written:
            np.frombuffer(self.marks, np.uint8)[:size] = UNWRITTEN
        self.loose: dict[int, Value] = {}
        """By address, those that are not just NaN."""

    def is_all_known(self) -> bool:
        if len(self.marks) < _LARGE:
            return bool(self.marks.count(0) == len(self.marks))
        return not np.frombuffer(self.marks, np.uint64).max()

    def read(self, d: Domain, address: int, dtype: ir.DType, what: object) -> Value:
        end = address + dtype.size
        marks = self.marks[address:end]
        if not any(marks):
            return floats.from_bytes(self.data[address:end], dtype)
        if UNWRITTEN in marks:
            return operators.uninitialised(d, dtype, "load from {}, which has not been written", what)
        at, mark = next((at, mark) for at, mark in enumerate(marks, address) if mark)
        stored_as, value = _LOOSE_TYPES[mark // _WIDEST - 1], self.loose.get(at - mark % _WIDEST, math.nan)
        if marks != loose_marks(stored_as) or stored_as is not dtype:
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
            self.data[address:end] = floats.to_bytes(math.nan if dtype.is_float else 0, dtype)
            self.marks[address:end] = loose_marks(dtype)
            self.loose.pop(address, None)
            if type(value) is not float:
                self.loose[address] = value


def _zeros(size: int) -> Any:
    """NumPy takes large memory from the system already cleared, so pages that are never written cost nothing."""
    return bytearray(size) if size < _LARGE else np.zeros(size, np.uint8).data


class Elements:
    """Lets indices within a buffer's shape go straight to `values` and `marks`, if nothing else can go wrong."""

    def __init__(self, buffer: ir.Buffer) -> None:
        self._dtype = dtype = buffer.dtype
        self._is_native = not (dtype.is_bool or dtype.is_packed or dtype.is_opaque)
        self.readable = self.writable = False

    def place(self, pointer: Pointer, layout: Layout) -> None:
        size = self._dtype.size
        first, end = pointer.address + layout.offset * size, pointer.address + layout.end(NUMBERS) * size
        self.readable = self._dtype.lanes == 1 and pointer.low <= first and end <= pointer.high and first % size == 0
        self.writable = self.readable and not pointer.bans
        if self.readable:
            self.origin: int = first // size
            self.shape: tuple[int, ...] = layout.shape
            self.strides: tuple[int, ...] = layout.strides
            item_format = floats.struct_format(self._dtype) if self._is_native else _UNSIGNED[size]
            items = _typed(pointer.storage.data, item_format)
            self.values: Any = items if self._is_native else _Coded(items, self._dtype)
            self.marks: Any = _typed(pointer.storage.marks, _UNSIGNED[size])


class _Coded:
    """Elements of a type that `memoryview` does not know, or reads otherwise."""

    def __init__(self, bits: Any, dtype: ir.DType) -> None:
        self._bits, self._dtype = bits, dtype

    def __getitem__(self, at: int) -> Value:
        return _decoded(self._dtype, self._bits[at])

    def __setitem__(self, at: int, value: Value) -> None:
        self._bits[at] = int.from_bytes(floats.to_bytes(value, self._dtype), "little")


@lru_cache(maxsize=1 << 16)
def _decoded(dtype: ir.DType, bits: int) -> Value:
    return floats.from_bytes(bits.to_bytes(dtype.size, "little"), dtype)


def _typed(data: bytearray, item_format: Any) -> Any:
    return memoryview(data).cast(item_format)
