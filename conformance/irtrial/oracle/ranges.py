"""The least and the greatest value that exact arithmetic can give, from those of its operands.

Arrays of lanes, terms, the fuzzer's generator and the study's toolkit all take their bounds from here. The compiler
does not, since they have to find its faults. A divisor of zero stops a run, so no range allows for one.
"""

import operator
from collections.abc import Callable, Iterable
from typing import Any, Protocol, TypeAlias

from bufir import ir

Range: TypeAlias = tuple[Any, Any]
"""Both ends are included. They are integers, or for sums and products any exact numbers."""

_LONGEST_SHIFT = 63


class Bounded(Protocol):
    @property
    def low(self) -> Any: ...
    @property
    def high(self) -> Any: ...


def at_corners(function: Callable[[Any, Any], Any], firsts: Iterable[Any], seconds: Iterable[Any]) -> Range:
    """Of a function that is monotonic in each operand, from each of the values given to the next."""
    corners = [function(x, y) for x in firsts for y in seconds]
    return min(corners), max(corners)


def hull(a: Range, b: Range) -> Range:
    return min(a[0], b[0]), max(a[1], b[1])


def weighted_sum(constant: Any, parts: Iterable[tuple[Bounded, Any]]) -> Range:
    low = high = constant
    for part, weight in parts:
        low += weight * (part.low if weight > 0 else part.high)
        high += weight * (part.high if weight > 0 else part.low)
    return low, high


def magnitude(a: Range) -> Range:
    return max(a[0], -a[1], 0), max(-a[0], a[1])


def product(a: Range, b: Range) -> Range:
    return at_corners(operator.mul, a, b)


def quotient(a: Range, b: Range) -> Range:
    """Rounded down."""
    return at_corners(operator.floordiv, a, _divisors(b))


def remainder(a: Range, b: Range) -> Range:
    """With the sign of the divisor."""
    high = max(b[1] - 1, 0)
    return min(b[0] + 1, 0), min(high, a[1]) if a[0] >= 0 else high


def common_bits(a: Range, b: Range) -> Range:
    masks = [high for low, high in (a, b) if low >= 0]
    return (0, min(masks)) if masks else (_any_bits(a, b)[0], max(a[1], b[1]))


def _any_bits(a: Range, b: Range) -> Range:
    """Of any operator that works bit by bit and keeps two zeros zero."""
    size = 1 << max(a[1], b[1], ~a[0], ~b[0]).bit_length()
    return -size if min(a[0], b[0]) < 0 else 0, size - 1


def _truncated_quotient(a: Range, b: Range) -> Range:
    return at_corners(lambda x, y: abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1), a, _divisors(b))


def _truncated_remainder(a: Range, b: Range) -> Range:
    most = max(magnitude(b)[1] - 1, 0)
    return max(min(a[0], 0), -most), min(max(a[1], 0), most)


def _divisors(b: Range) -> list[int]:
    return [each for each in (*b, -1, 1) if each and b[0] <= each <= b[1]] or [1]


def _counts(b: Range) -> list[int]:
    """A shift by any other count stops the run."""
    return [min(max(end, 0), _LONGEST_SHIFT) for end in b]


OF_OPERATOR: dict[type[ir.Binary], Callable[[Range, Range], Range]] = {
    ir.Add: lambda a, b: (a[0] + b[0], a[1] + b[1]),
    ir.Sub: lambda a, b: (a[0] - b[1], a[1] - b[0]),
    ir.Mul: product,
    ir.FloorDiv: quotient,
    ir.FloorMod: remainder,
    ir.Div: _truncated_quotient,
    ir.Mod: _truncated_remainder,
    ir.Min: lambda a, b: at_corners(min, a, b),
    ir.Max: lambda a, b: at_corners(max, a, b),
    ir.ShiftLeft: lambda a, b: at_corners(operator.lshift, a, _counts(b)),
    ir.ShiftRight: lambda a, b: at_corners(operator.rshift, a, _counts(b)),
    ir.BitAnd: common_bits,
    ir.BitOr: _any_bits,
    ir.BitXor: _any_bits,
}
"""Before the result is wrapped to its type."""
