"""Arrays of numbers, on the scalar machine's own memory."""

from collections import Counter
from typing import Any

import numpy as np

from bufir import ir
from irtrial.oracle.arrays.floats import Floats
from irtrial.oracle.arrays.integers import Array, Integers, Unbatchable, counter, of_array
from irtrial.oracle.arrays.invariants import Invariants
from irtrial.oracle.arrays.machine import ArrayMachine
from irtrial.oracle.arrays.selection import Selection
from irtrial.oracle.buffers import Place
from irtrial.oracle.domain import Value
from irtrial.oracle.memory import UNWRITTEN, Storage, loose_marks

_SCAN_SPEEDUP = 16
"""Looking through all of a storage's marks is about this much quicker, for each, than picking some out."""


class NumberArrays(ArrayMachine):
    keeps_scratch = True

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self._all_known: set[Storage] = set()
        self._marks_seen: Counter[Storage] = Counter()
        self._invariants = Invariants()

    def value(self, node: ir.Expr) -> Value:
        return self._invariants.value(self, node, self.domain.active)

    def forget(self) -> None:
        """Memory may have changed behind this machine's back."""
        self._all_known.clear()
        self._marks_seen.clear()

    def undo(self) -> None:
        super().undo()
        self.forget()

    def release(self) -> None:
        super().release()
        self._invariants.clear()
        self.forget()

    def new_storage(self, buffer: ir.Buffer, size: int) -> Storage:
        return Storage(size)

    def fetch(self, place: Place, selection: Selection) -> Value:
        dtype, storage = place.buffer.dtype.scalar, place.storage
        bits, computed = selection.take(plane_of(storage.data, dtype)), False
        if not self._is_all_known(storage, bits.nbytes):
            marks, wanted = selection.take(plane_of(storage.marks, dtype)), selection.wanted()
            if marks.any():
                computed = marks == _loose(dtype) if dtype.is_float and not storage.loose else False
                if np.any(lanes := (marks != 0) & (computed ^ True) & (True if wanted is None else wanted)):
                    self.unreadable(marks, lanes)
        if dtype.is_float:
            return Floats(dtype, computed, stored=bits.view(dtype.numpy))
        if dtype.is_bool:
            return bits != 0 if bits.size > 1 else bool(bits.any())
        if dtype.is_packed:
            return self.domain.wrap(dtype, of_array(bits, 0, 255))
        return of_array(bits.view(dtype.numpy), dtype.min_int, dtype.max_int)

    def unreadable(self, marks: Array, lanes: Array) -> None:
        """In these lanes, what is loaded has no plain value."""
        raise Unbatchable

    def deposit(self, place: Place, selection: Selection, value: Value) -> None:
        dtype, storage, loose = place.buffer.dtype.scalar, place.storage, False
        data = plane_of(storage.data, dtype)
        if value is None or storage.loose:
            raise Unbatchable
        if dtype.is_float:
            value = Floats.of(dtype, value)
            bits, loose = value.bits, value.loose()
        else:
            bits = _integer_bits(value, dtype).astype(data.dtype, copy=False)
        self.overwrite(storage, "data", data, selection, bits)
        if loose is not False:
            self._all_known.discard(storage)
        if loose is not False or not self._is_all_known(storage, bits.nbytes):
            marks = np.where(loose, _loose(dtype), data.dtype.type(0)) if dtype.is_float else data.dtype.type(0)
            self.overwrite(storage, "marks", plane_of(storage.marks, dtype), selection, marks)

    def keep_last(self, copies: Storage, original: Storage, first: int, size: int) -> None:
        data, marks = (np.frombuffer(each, np.uint8).reshape(-1, size) for each in (copies.data, copies.marks))
        written = marks[-1] != UNWRITTEN
        if original.loose or (marks[:, ~written] != UNWRITTEN).any():
            raise Unbatchable
        selection = Selection(counter(0, 1, size) + first, None if written.all() else written, 1)
        self.overwrite(original, "data", np.frombuffer(original.data, np.uint8), selection, data[-1])
        self.overwrite(original, "marks", np.frombuffer(original.marks, np.uint8), selection, marks[-1])
        self._all_known.discard(original)

    def _is_all_known(self, storage: Storage, size: int) -> bool:
        """Whether no byte has a mark. It looks again only when it would by now have saved the cost of that."""
        if storage not in self._all_known and storage not in self._new:
            self._marks_seen[storage] += size
            if self._marks_seen[storage] * _SCAN_SPEEDUP >= len(storage.marks):
                self._marks_seen[storage] = 0
                if storage.is_all_known():
                    self._all_known.add(storage)
        return storage in self._all_known


def plane_of(memory: Any, dtype: ir.DType) -> Array:
    return np.frombuffer(memory, f"u{dtype.size}")


def _loose(dtype: ir.DType) -> Any:
    return plane_of(loose_marks(dtype), dtype)[0]


def _integer_bits(value: Value, dtype: ir.DType) -> Array:
    if not isinstance(value, Integers):
        return np.asarray(value) if dtype.is_bool else np.array(value % 2**dtype.bits, np.uint64)
    return (
        value.array % 2**dtype.bits
        if value.array.dtype == object
        else value.array & 2**dtype.bits - 1
        if dtype.is_packed
        else value.array
    )
