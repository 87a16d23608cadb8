"""The domain of intervals, which bound what a kernel may compute when its math functions are inexact.

Rounding never reverses an order, so an operator that is monotonic in each operand takes its extremes
at the corners of its operands, rounding included.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bufir import ir
from bufir.errors import IRError
from irtrial.errors import INEXACT_DECISION
from irtrial.oracle import meanings
from irtrial.oracle.domain import Operation
from irtrial.oracle.floats import Interval
from irtrial.oracle.numbers import NUMBERS, Numbers


class Bounds(NamedTuple):
    """For each element, the least and the greatest value that it may have."""

    low: NDArray[Any]
    high: NDArray[Any]

    def admits(self, actual: Any) -> NDArray[np.bool_]:
        inside = (self.low <= actual) & (actual <= self.high)
        if (dtype := ir.type_of_array(self.low.dtype)) and dtype.is_float:
            wrong_zero = (actual == 0) & (np.signbit(actual) != np.signbit(self.low))
            inside &= ~(wrong_zero & (np.signbit(self.low) == np.signbit(self.high)))
            inside |= np.isnan(self.low) & np.isnan(actual)
        return np.asarray(inside)


class Intervals(Numbers):
    """Numbers, but a float may be an `Interval`. What it would take one to decide stops the run."""

    def add(self, dtype: ir.DType, a: float, b: float) -> float:
        return _hull(_at_corners(partial(NUMBERS.add, dtype), (a, b)))

    def subtract(self, dtype: ir.DType, a: float, b: float) -> float:
        return _hull(_at_corners(partial(NUMBERS.subtract, dtype), (a, b)))

    def multiply(self, dtype: ir.DType, a: float, b: float) -> float:
        return _hull(_at_corners(partial(NUMBERS.multiply, dtype), (a, b)))

    def divide(self, dtype: ir.DType, a: float, b: float) -> float:
        return _hull(_at_corners(partial(NUMBERS.divide, dtype), (a, b)))

    def extreme(self, dtype: ir.DType, relation: Callable[[Any, Any], Any], a: float, b: float) -> float:
        return _hull(_at_corners(partial(NUMBERS.extreme, dtype, relation), (a, b)))

    def convert(self, dtype: ir.DType, source: ir.DType, value: float) -> float:
        return _hull(_at_corners(partial(NUMBERS.convert, dtype, source), (value,)))

    def compare(self, dtype: ir.DType, relation: Callable[[Any, Any], Any], a: float, b: float) -> Any:
        crossings = [*ends(a), *ends(b)]
        return _decided(_at_corners(relation, (a, b), lambda ranges, place: crossings))

    def is_finite(self, dtype: ir.DType, value: float) -> Any:
        return _decided(_at_corners(math.isfinite, (value,)))

    def truncate(self, source: ir.DType, value: float) -> Any:
        return _decided(_at_corners(int, (value,)))

    def has_bits(self, dtype: ir.DType, value: float) -> bool:
        if isinstance(value, Interval):
            raise IRError(INEXACT_DECISION, "the bits of a result of vector math are observed")
        return super().has_bits(dtype, value)

    def intrinsic(self, op: Operation, *operands: Any) -> Any:
        record = ir.INTRINSICS[str(op.key)]
        if record.is_inexact:
            return _hull([end for pair in _at_corners(meanings.bounds_of(op), operands, record.turns) for end in pair])
        results = _at_corners(meanings.meaning_of(op), operands, record.turns)
        return _hull(results) if op.dtype.is_float else _decided(results)


INTERVALS = Intervals()


def ends(value: Any) -> tuple[Any, Any]:
    return (value.low, value.high) if isinstance(value, Interval) else (value, value)


def _at_corners(
    function: Callable[..., Any],
    operands: Sequence[Any],
    turns: Callable[[Sequence[tuple[float, float]], int], list[float] | None] = lambda ranges, place: [],
) -> list[Any]:
    """The results at enough points that `function` is monotonic between each and the next."""
    ranges, points = [ends(operand) for operand in operands], [[operand] for operand in operands]
    for place, (low, high) in enumerate(ranges):
        if isinstance(operands[place], Interval):
            if (others := turns(ranges, place)) is None:
                raise _undecided()
            zeros = [-0.0, 0.0] if low <= 0 <= high and _order(low)[1] != _order(high)[1] else []
            points[place] = [low, high, *zeros, *[each for each in others if low <= each <= high]]
    return [function(*point) for point in product(*points)]


def _hull(values: list[float]) -> float:
    numbers = [value for value in values if value == value]
    if len(values) == 1 or not numbers:
        return values[0] if all(value is values[0] for value in values) else math.nan
    if len(numbers) < len(values):
        raise _undecided()
    low, high = min(numbers, key=_order), max(numbers, key=_order)
    return low if _order(low) == _order(high) else Interval(low, high)


def _decided(values: list[Any]) -> Any:
    if len(set(values)) > 1:
        raise _undecided()
    return values[0]


def _order(value: float) -> tuple[float, float]:
    return value, math.copysign(1.0, value)


def _undecided() -> IRError:
    message = "the error allowed in vector math can change this result altogether"
    return IRError(INEXACT_DECISION, message, hint="use a target below -O3, which is compared exactly")
