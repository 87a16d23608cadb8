"""The domain of numbers, for many lanes at once."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from bufir import codes, ir
from irtrial.oracle import floats, operators
from irtrial.oracle.arrays import libm
from irtrial.oracle.arrays.domain import ArrayDomain
from irtrial.oracle.arrays.floats import Floats, narrowed, rounded
from irtrial.oracle.arrays.integers import Array, Integers, array_of, carrier, ends, of_array
from irtrial.oracle.domain import Operation, Value
from irtrial.oracle.numbers import NUMBERS
from irtrial.seams import OUTCOMES

_SCANS: dict[Any, np.ufunc] = {ir.Add: np.add, ir.Mul: np.multiply}
_FEW_LANES = 256
"""With fewer, a call into NumPy for each step of a fold costs more than the step."""


class ArrayNumbers(ArrayDomain):
    """A float is `Floats`, or the scalar machine's own if all lanes agree."""

    def literal(self, dtype: ir.DType, number: float) -> Value:
        return floats.literal(number, dtype)

    def add(self, dtype: ir.DType, a: Value, b: Value) -> Value:
        return _arithmetic(np.add, NUMBERS.add, dtype, a, b)

    def subtract(self, dtype: ir.DType, a: Value, b: Value) -> Value:
        return _arithmetic(np.subtract, NUMBERS.subtract, dtype, a, b)

    def multiply(self, dtype: ir.DType, a: Value, b: Value) -> Value:
        return _arithmetic(np.multiply, NUMBERS.multiply, dtype, a, b)

    def divide(self, dtype: ir.DType, a: Value, b: Value) -> Value:
        return _arithmetic(np.divide, NUMBERS.divide, dtype, a, b)

    def compare(self, dtype: ir.DType, relation: Callable[[Any, Any], Any], a: Value, b: Value) -> Value:
        return _bools(relation(_wide(dtype, a), _wide(dtype, b)))

    def choose_float(self, dtype: ir.DType, condition: Array, then: Value, otherwise: Value) -> Value:
        a, b = Floats.of(dtype, then), Floats.of(dtype, otherwise)
        if a.computed is False and b.computed is False and a.is_only_stored and b.is_only_stored:
            return Floats(dtype, False, stored=np.where(condition, a.bits, b.bits).view(dtype.numpy))
        wide = np.where(condition, a.wide, b.wide)
        if (a.computed is True and b.computed is True) or not np.isnan(wide).any():
            return Floats(dtype, True, wide)
        stored = np.where(condition, a.bits, b.bits).view(dtype.numpy)
        return Floats(dtype, np.where(condition, a.computed, b.computed), stored=stored)

    def is_finite(self, dtype: ir.DType, value: Value) -> Value:
        return _bools(np.isfinite(_wide(dtype, value)))

    def has_bits(self, dtype: ir.DType, value: Value) -> Value:
        return _bools(Floats.of(dtype, value).loose() ^ True)

    def intrinsic(self, op: Operation, *operands: Value) -> Value:
        if all(isinstance(operand, int | float) for operand in operands):
            return NUMBERS.intrinsic(op, *operands)
        return libm.intrinsic(op, operands)

    def convert(self, dtype: ir.DType, source: ir.DType, value: Value) -> Value:
        if isinstance(value, int | float):
            return NUMBERS.convert(dtype, source, value)
        if isinstance(value, Floats):
            return narrowed(dtype, value.wide)
        if max(-value.low, value.high) > 2**dtype.format.digits:
            value.tighten()
        most = max(-value.low, value.high)
        if most <= min(2**dtype.format.digits, dtype.format.largest) and dtype.format.smallest <= 1:
            return Floats(dtype, True, value.array.astype(dtype.computed_in.numpy))
        if most <= 2**ir.FLOAT64.format.digits:
            return narrowed(dtype, value.array.astype(np.float32 if most <= 2**ir.FLOAT32.format.digits else float))
        return libm.lane_by_lane(partial(NUMBERS.convert, dtype, source), Operation(ir.Cast, dtype, (source,)), [value])

    def truncate(self, source: ir.DType, value: Value) -> Value:
        wide = _wide(source, value)
        whole = np.trunc(np.where(np.isfinite(wide), wide, 0))
        low, high = int(whole.min()), int(whole.max())
        held_in = carrier(low, high)
        exact = np.vectorize(int, [object])(whole) if held_in is object else np.asarray(whole).astype(held_in)
        return of_array(exact, low, high)

    def to_bits(self, source: ir.DType, value: Value) -> Value:
        return of_array(Floats.of(source, value).bits, 0, 2**source.bits - 1)

    def from_bits(self, dtype: ir.DType, bits: Value) -> Value:
        if not isinstance(bits, Integers):
            return NUMBERS.from_bits(dtype, bits)
        return Floats(dtype, False, stored=array_of(bits, f"u{dtype.size}").view(dtype.numpy))

    def fold(self, op: Operation, first: Value, operands: Value, active: Array | None) -> Value | None:
        if isinstance(operands, Integers) and op.key is ir.Add:
            return self._integer_sum(op.dtype, first, operands, active)
        if isinstance(operands, Floats) and op.key is ir.Add:
            return _float_sum(op.dtype, _wide(op.dtype, first), _padded(operands.wide, active, -0.0))
        if isinstance(operands, Floats) and op.key in (ir.Min, ir.Max):
            pick, neutral = (np.minimum, math.inf) if op.key is ir.Min else (np.maximum, -math.inf)
            result = pick(pick.reduce(_padded(operands.wide, active, neutral)), _wide(op.dtype, first))
            # The order of the steps shows only in a NaN, or in the sign of a zero.
            return Floats(op.dtype, True, result) if np.all(np.abs(result) > 0) else None
        return None

    def can_scan(self, op: Operation) -> bool:
        if op.dtype.is_float:
            return op.key in _SCANS
        return op.key is ir.Add and op.dtype.is_integer and codes.INTEGER_OVERFLOW not in OUTCOMES

    def scan(self, op: Operation, first: Value, operands: Value, axis: int, shape: tuple[int, ...]) -> Value:
        dtype = op.dtype
        if dtype.is_float:
            terms = np.array(np.broadcast_to(Floats.of(dtype, operands).stored, shape))
            head = terms[(slice(None),) * axis + (slice(1),)]
            _SCANS[op.key](Floats.of(dtype, first).stored, head, out=head)
            return Floats(dtype, True, stored=_SCANS[op.key].accumulate(terms, axis, dtype.numpy))
        if isinstance(operands, Integers):
            operands.tighten()
        low, high = min(ends(operands)[0], 0) * shape[axis], max(ends(operands)[1], 0) * shape[axis]
        sums = np.broadcast_to(array_of(operands, carrier(low, high)), shape).cumsum(axis, carrier(low, high))
        return operators.fit(self, dtype, first + of_array(sums, low, high), "a running sum")

    def _integer_sum(self, dtype: ir.DType, first: Value, operands: Integers, active: Array | None) -> Value | None:
        steps, (first_low, first_high) = len(operands.array), ends(first)
        low, high = min(operands.low, 0) * steps, max(operands.high, 0) * steps
        if not (dtype.is_modular or dtype.min_int <= first_low + low <= first_high + high <= dtype.max_int):
            for each in (first, operands):
                if isinstance(each, Integers):
                    each.tighten()
            low, high = min(operands.low, 0) * steps, max(operands.high, 0) * steps
            if not dtype.min_int <= ends(first)[0] + low <= ends(first)[1] + high <= dtype.max_int:
                return None
        total = _padded(operands.array, active, 0).sum(axis=0, dtype=carrier(low, high))
        return self.wrap(dtype, first + of_array(total, low, high))


def _arithmetic(on_arrays: np.ufunc, on_numbers: Callable[..., float], dtype: ir.DType, a: Value, b: Value) -> Value:
    if isinstance(a, float) and isinstance(b, float):
        return on_numbers(dtype, a, b)
    return rounded(dtype, on_arrays(_wide(dtype, a), _wide(dtype, b)))


def _float_sum(dtype: ir.DType, first: Array, operands: Array) -> Floats:
    """In order. `np.sum` adds in pairs."""
    shape = np.broadcast_shapes(first.shape, operands.shape[1:])
    if math.prod(shape) < _FEW_LANES:
        terms = np.empty((len(operands) + 1, *shape), dtype.numpy)
        terms[0], terms[1:] = first, operands
        return Floats(dtype, True, stored=np.add.accumulate(terms, dtype=dtype.numpy)[-1])
    total = np.array(np.broadcast_to(first, shape), order="C")
    for operand in operands:
        total += operand
        if dtype.is_packed:
            total = rounded(dtype, total).wide
    return Floats(dtype, True, total)


def _padded(operands: Array, active: Array | None, neutral: float) -> Array:
    return operands if active is None else np.where(active, operands, np.array(neutral, operands.dtype))


def _wide(dtype: ir.DType, value: Floats | float) -> Array:
    return value.wide if isinstance(value, Floats) else np.array(value, dtype.computed_in.numpy)


def _bools(values: Any) -> Value:
    return values if np.size(values) > 1 else bool(np.all(values))
