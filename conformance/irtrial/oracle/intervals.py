"""Operators on intervals, which bound what a kernel may compute when its math functions are inexact.

Rounding never reverses an order, so an operator that is monotonic in each operand takes its extremes
at the corners of its operands, rounding included.
"""

import math
from collections.abc import Callable, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bufir import ir
from bufir.errors import IRError
from irtrial.errors import INEXACT_DECISION
from irtrial.oracle import floats, operators
from irtrial.oracle.floats import Interval
from irtrial.oracle.operators import Operation, Operator

ULPS = 8
"""How far from the scalar function a vector one may be: each is within 4 ulp of the exact result."""

INEXACT = frozenset(
    "acos acosh asin asinh atan atan2 atanh cos cosh erf exp exp10 exp2 hypot log log10 log1p log2 pow "  # noqa: SIM905
    "sigmoid sin sinh tan tanh".split()
)


class Bounds(NamedTuple):
    """For each element, the least and the greatest value that it may have."""

    low: NDArray[Any]
    high: NDArray[Any]

    def admits(self, actual: Any) -> NDArray[np.bool_]:
        inside = (self.low <= actual) & (actual <= self.high)
        if self.low.dtype.kind == "f":
            wrong_zero = (actual == 0) & (np.signbit(actual) != np.signbit(self.low))
            inside &= ~(wrong_zero & (np.signbit(self.low) == np.signbit(self.high)))
            inside |= np.isnan(self.low) & np.isnan(actual)
        return np.asarray(inside)


def operator_of(node: Operation) -> Operator:
    exact = operators.operator_of(node)
    if not any(operand.dtype.is_float for operand in operators.operands_of(node)):
        return exact
    inexact = _inexact_function(node) if isinstance(node, ir.Call) and node.name in INEXACT else None

    def apply(*operands: Any) -> Any:
        if not inexact and not any(isinstance(operand, Interval) for operand in operands):
            return exact(*operands)
        points = list(product(*[_telling_points(node, operand, operands) for operand in operands]))
        if inexact:
            return _hull([end for point in points for end in inexact(*point)], node)
        results = [exact(*point) for point in points]
        if node.dtype.is_float:
            return _hull(results, node)
        if len(set(results)) > 1:
            raise _undecided(node)
        return results[0]

    return apply


def _telling_points(node: Operation, operand: Any, operands: Sequence[Any]) -> list[Any]:
    """Values of `operand` such that `node` is monotonic between each and the next."""
    if not isinstance(operand, Interval):
        return [operand]
    low, high = operand.low, operand.high
    name = node.name if isinstance(node, ir.Call) else ""
    turns = [-0.0, 0.0] if low <= 0 <= high and _order(low)[1] != _order(high)[1] else []
    if isinstance(node, ir.Compare):
        turns += [other for other in operands if low <= other <= high]
        turns += [
            end
            for other in operands
            if isinstance(other, Interval)
            for end in (other.low, other.high)
            if low <= end <= high
        ]
    elif name in ("sin", "cos", "tan"):
        if max(-low, high) > 2**20 or high - low > 7:
            raise _undecided(node)
        quarters = range(math.ceil(low / (math.pi / 2)), math.floor(high / (math.pi / 2)) + 1)
        if name == "tan" and any(quarter % 2 for quarter in quarters):
            raise _undecided(node)
        turns += [quarter * math.pi / 2 for quarter in quarters]
    elif name == "fmod" or (name == "pow" and operand is operands[1] and not _is_positive(operands[0])):
        raise _undecided(node)
    return [low, high, *turns]


def _is_positive(value: float) -> bool:
    return (value.low if isinstance(value, Interval) else value) > 0


def _inexact_function(node: ir.Call) -> Callable[..., list[float]]:
    """The least and the greatest result for one set of operands."""
    wide = ir.FLOAT64 if node.dtype.bits == 64 else ir.FLOAT32
    in_wide, in_type = floats.rounding(wide), floats.rounding(node.dtype)
    if node.name == "sigmoid":
        exp = floats.libm("exp", 1, wide.bits)
        return lambda x: [in_type(in_wide(1.0 / in_wide(1.0 + end))) for end in _widened(exp(-x), wide)]
    function = operators.math_function(node)
    return lambda *operands: [in_type(end) for end in _widened(function(*operands), wide)]


def _widened(value: float, dtype: ir.DType) -> list[float]:
    """What is within `ULPS` of `value`, on the same side of zero. Infinities and NaN are exact."""
    if not math.isfinite(value):
        return [value]
    ulp = math.ulp(value) if dtype.bits == 64 else max(math.ulp(value) * 2.0**29, 2.0**-149)
    sizes = (max(abs(value) - ULPS * ulp, 0.0), abs(value) + ULPS * ulp)
    return [dtype.nearest_float(math.copysign(size, value)) for size in sizes]


def _hull(values: list[float], node: Operation) -> float:
    numbers = [value for value in values if value == value]
    if not numbers:
        return math.nan
    if len(numbers) < len(values):
        raise _undecided(node)
    low, high = min(numbers, key=_order), max(numbers, key=_order)
    return low if _order(low) == _order(high) else Interval(low, high)


def _order(value: float) -> tuple[float, float]:
    return value, math.copysign(1.0, value)


def _undecided(node: Operation) -> IRError:
    message = "the error allowed in vector math can change this result altogether"
    return IRError(INEXACT_DECISION, message, node.span, "use a target below -O3, which is compared exactly")
