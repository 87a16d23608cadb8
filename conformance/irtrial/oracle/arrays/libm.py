"""Intrinsics on arrays, with the very bits that the scalar machine gets."""

import ctypes
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from bufir import ir
from irtrial.oracle import floats, meanings
from irtrial.oracle.arrays.floats import Floats, narrowed
from irtrial.oracle.arrays.integers import Array, Integers, Unbatchable, array_of, carrier, ends, of_array
from irtrial.oracle.domain import Operation, Value

_WANTS_NUMBERS = (TypeError, ValueError, AttributeError, Unbatchable)
_LOOPS = {(ir.FLOAT64, 1): 5, (ir.FLOAT32, 1): 6, (ir.FLOAT32, 2): 14, (ir.FLOAT64, 2): 15}
"""The places of `PyUFunc_d_d`, `_f_f`, `_ff_f` and `_dd_d` in NumPy's C API. Each maps a C function over arrays."""


def intrinsic(op: Operation, operands: Sequence[Value]) -> Value:
    """The record's meaning, on whole arrays if it takes them, and otherwise on each distinct set of operands."""
    record = ir.INTRINSICS[op.key]
    if all(dtype is op.source and dtype.is_float for dtype in op.operand_types):
        given = [Floats.of(op.source, operand) for operand in operands]
        # With two operands, the bits of a NaN may matter.
        if len(given) == 1 or not any(np.isnan(each.wide).any() for each in given):
            machine = _Machine(op.source)
            with suppress(*_WANTS_NUMBERS):
                if not record.meaning:
                    return narrowed(op.dtype, machine.mapped(record, [each.wide for each in given]))
                result = record.meaning(machine, *[each.wide.astype(float) for each in given])
                if isinstance(result, np.ndarray) and op.dtype.is_bool and result.dtype == bool:
                    return result
                if isinstance(result, np.ndarray) and op.dtype.is_float and result.dtype == float:
                    return narrowed(op.dtype, result.astype(op.dtype.computed_in.numpy))
    elif record.meaning and op.dtype.is_integer and all(dtype.is_integer for dtype in op.operand_types):
        with suppress(*_WANTS_NUMBERS):
            return record.meaning(_Machine(op.source), *operands)
    return lane_by_lane(meanings.meaning_of(op), op, operands)


class _Machine:
    """An `ir.Machine` for arrays of float64."""

    def __init__(self, dtype: ir.DType) -> None:
        self.dtype = dtype

    def libm(self, name: str, *operands: Any) -> Any:
        return self.mapped(ir.INTRINSICS[name], operands).astype(float)

    def rounded(self, value: Any) -> Any:
        return np.asarray(value).astype(self.dtype.computed_in.numpy).astype(float)

    def divide(self, a: Any, b: Any) -> Any:
        return a / b

    def sign(self, value: Any) -> Any:
        if np.isnan(value).any():
            raise Unbatchable
        return np.copysign(1.0, value)

    def mapped(self, record: ir.Intrinsic, operands: Sequence[Array]) -> Array:
        """NumPy's own `exp` and the like round differently from the C library's."""
        wide = self.dtype.computed_in
        if record.libm == "fma" and wide is ir.FLOAT32:
            return _fused(*[np.asarray(each, float) for each in operands])
        if (wide, len(operands)) not in _LOOPS or record.last:
            raise Unbatchable
        arrays = [np.array(each, wide.numpy, order="C") for each in np.broadcast_arrays(*operands)]
        arrays.append(np.empty_like(arrays[0]))
        _loop(_LOOPS[wide, len(operands)])(
            (ctypes.c_void_p * len(arrays))(*[each.ctypes.data for each in arrays]),
            (ctypes.c_ssize_t * 1)(arrays[0].size),
            (ctypes.c_ssize_t * len(arrays))(*[wide.size] * len(arrays)),
            meanings.library_function(record, wide),
        )
        return arrays[-1]


def _fused(a: Array, b: Array, c: Array) -> Array:
    """`fmaf`, which no such loop can call. The product is exact in float64, and the sum is rounded to odd."""
    product = a * b
    total = np.asarray(product + c)
    part = total - product
    lost = (product - (total - part)) + (c - part)
    is_even = np.isfinite(total) & (lost != 0) & (total.view(np.uint64) & 1 == 0)
    return np.where(is_even, np.nextafter(total, np.copysign(np.inf, lost)), total).astype(np.float32)


@cache
def _loop(place: int) -> Callable[..., None]:
    core = "numpy._core" if np.lib.NumpyVersion(np.__version__) >= "2.0.0" else "numpy.core"
    capsule = import_module(core + "._multiarray_umath")._UFUNC_API
    pointer_in = ctypes.PYFUNCTYPE(ctypes.POINTER(ctypes.c_void_p), ctypes.py_object, ctypes.c_char_p)
    table = pointer_in(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, None)
    loop: Callable[..., None] = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 4)(table[place])
    return loop


def lane_by_lane(function: Callable[..., Any], op: Operation, operands: Sequence[Value]) -> Value:
    """Apply a function of the scalar machine's values."""
    columns = [_distinct(dtype, operand) for dtype, operand in zip(op.operand_types, operands, strict=True)]
    choice: Any = 0
    rows: list[tuple[Any, ...]] = [()]
    for values, which in columns:
        pairs = np.asarray(choice * len(values) + which)
        kept, inverse = np.unique(pairs, return_inverse=True)
        rows = [(*rows[pair // len(values)], values[pair % len(values)]) for pair in kept.tolist()]
        choice = inverse.reshape(pairs.shape)
    results = [function(*row) for row in rows]
    if len(results) == 1:
        return results[0]
    if op.dtype.is_float:
        return Floats(op.dtype, True, np.array(results, op.dtype.computed_in.numpy)[choice])
    if op.dtype.is_bool:
        return np.array(results, bool)[choice]
    low, high = min(results), max(results)
    return of_array(np.array(results, carrier(low, high))[choice], low, high)


def _distinct(dtype: ir.DType, operand: Value) -> tuple[list[Any], Any]:
    """The values that `operand` takes, and which of them each lane has."""
    if isinstance(operand, int | float):
        return [operand], 0
    keys = array_of(operand, carrier(*ends(operand))) if isinstance(operand, Integers) else operand
    keys = operand.bits if isinstance(operand, Floats) else keys
    kept, inverse = np.unique(keys, return_inverse=True)
    values, which = kept.tolist(), inverse.reshape(keys.shape)
    if not isinstance(operand, Floats):
        return values, which
    numbers = [floats.from_bytes(bits.to_bytes(dtype.size, "little"), dtype) for bits in values]
    return [*numbers, float("nan")], np.where(operand.loose(), len(numbers), which)
