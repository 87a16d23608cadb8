"""Exact integers, one for each lane.

An index is kept as a sum of multiples of arrays, and not multiplied out. So most index arithmetic and most checks
touch no lane, and an address that steps evenly is known to.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bufir import ir
from irtrial.oracle import ranges

Array: TypeAlias = NDArray[Any]
Integer: TypeAlias = "Integers | int"
Terms: TypeAlias = "dict[Atom, int]"

_LONGEST_SHIFT = 128


class Unbatchable(Exception):
    """This cannot be done for many lanes at once."""


class Atom:
    """An array of integers from `low` to `high`. One that counts along an axis knows which."""

    __slots__ = ("array", "axis", "high", "low")

    def __init__(self, array: Array, low: int, high: int, axis: int | None = None) -> None:
        self.array, self.low, self.high, self.axis = array, low, high, axis


class Integers:
    """`constant` plus each atom times its factor. Every lane, active or not, lies from `low` to `high`."""

    __slots__ = ("_array", "constant", "high", "low", "terms")
    __array_ufunc__ = None
    __hash__ = None  # type: ignore[assignment]

    def __init__(self, constant: int, terms: Terms, low: int, high: int) -> None:
        self.constant, self.terms, self.low, self.high = constant, terms, low, high
        self._array: Array | None = None

    @property
    def array(self) -> Array:
        if self._array is None:
            self._array = multiplied_out(self.constant, self.terms, carrier(self.low, self.high))
        return self._array

    @property
    def form(self) -> frozenset[tuple[Atom, int]]:
        return frozenset(self.terms.items())

    def tighten(self) -> None:
        """Narrow the bounds to the values that there are."""
        self.low, self.high = int(self.array.min()), int(self.array.max())

    def rearranged(self, arrange: Callable[[Array], Array]) -> Integer:
        return of_array(arrange(self.array), self.low, self.high)

    def __bool__(self) -> bool:
        raise Unbatchable

    def __add__(self, other: Integer) -> Integer:
        if not isinstance(other, Integers):
            return Integers(self.constant + other, self.terms, self.low + other, self.high + other) if other else self
        terms = dict(self.terms)
        for atom, factor in other.terms.items():
            if total := terms.pop(atom, 0) + factor:
                terms[atom] = total
        constant, low, high = self.constant + other.constant, self.low + other.low, self.high + other.high
        if len(terms) == len(self.terms) + len(other.terms):
            return Integers(constant, terms, low, high)
        least, greatest = bounds(constant, terms)
        return _linear(constant, terms, max(low, least), min(high, greatest))

    def __sub__(self, other: Integer) -> Integer:
        return self + other * -1

    def __rsub__(self, other: int) -> Integer:
        return self * -1 + other

    def __neg__(self) -> Integer:
        return self * -1

    def __abs__(self) -> Integer:
        least, most = ranges.magnitude(ends(self))
        return of_array(np.abs(self.array.astype(carrier(-most, most), copy=False)), least, most)

    def __mul__(self, other: Integer) -> Integer:
        if isinstance(other, Integers):
            return _at_corners(operator.mul, self, other)
        if other in (0, 1):
            return self if other else 0
        terms = {atom: factor * other for atom, factor in self.terms.items()}
        low, high = (self.low, self.high) if other > 0 else (self.high, self.low)
        return Integers(self.constant * other, terms, low * other, high * other)

    def __floordiv__(self, other: Integer) -> Integer:
        return _floor_divide(self, other)

    def __rfloordiv__(self, other: int) -> Integer:
        return _floor_divide(other, self)

    def __mod__(self, other: Integer) -> Integer:
        return _modulo(self, other)

    def __rmod__(self, other: int) -> Integer:
        return _modulo(other, self)

    def __lshift__(self, other: Integer) -> Integer:
        return _shift(operator.lshift, self, other) if isinstance(other, Integers) else self * (1 << other)

    def __rlshift__(self, other: int) -> Integer:
        return _shift(operator.lshift, other, self)

    def __rshift__(self, other: Integer) -> Integer:
        return _shift(operator.rshift, self, other) if isinstance(other, Integers) else self // (1 << other)

    def __rrshift__(self, other: int) -> Integer:
        return _shift(operator.rshift, other, self)

    def __and__(self, other: Integer) -> Integer:
        return _bitwise(operator.and_, ir.BitAnd, self, other)

    def __or__(self, other: Integer) -> Integer:
        return _bitwise(operator.or_, ir.BitOr, self, other)

    def __xor__(self, other: Integer) -> Integer:
        return _bitwise(operator.xor, ir.BitXor, self, other)

    __radd__, __rmul__, __rand__, __ror__, __rxor__ = __add__, __mul__, __and__, __or__, __xor__

    def __lt__(self, other: Integer) -> Any:
        return _less(self, other)

    def __le__(self, other: Integer) -> Any:
        return _less(self, other + 1)

    def __gt__(self, other: Integer) -> Any:
        return _less(other, self)

    def __ge__(self, other: Integer) -> Any:
        return _less(other - 1, self)

    def __eq__(self, other: Any) -> Any:
        difference = self - other
        if not isinstance(difference, Integers):
            return difference == 0
        return difference.low <= 0 <= difference.high and difference.array == 0

    def __ne__(self, other: Any) -> Any:
        return (self == other) ^ True


def carrier(low: int, high: int) -> Any:
    """The narrowest array type worth using. Past 64 bits that is Python's own integers."""
    return np.int32 if low >= -(2**31) and high < 2**31 else np.int64 if low >= -(2**63) and high < 2**63 else object


def of_array(array: Array, low: int, high: int) -> Integer:
    if array.size == 1 or low == high:
        return int(array.flat[0])
    return Integers(0, {Atom(array, low, high): 1}, low, high)


def array_of(value: Integer, dtype: Any) -> Any:
    """`dtype` must hold the value."""
    return value.array.astype(dtype, copy=False) if isinstance(value, Integers) else np.array(value, dtype)


@lru_cache(maxsize=64)
def counter(axis: int, rank: int, extent: int) -> Integers:
    """0, 1, 2 and so on along one axis. Loops alike share it, so that addresses alike are seen to be."""
    array = np.arange(extent, dtype=np.int32).reshape([extent if each == axis else 1 for each in range(rank)])
    return Integers(0, {Atom(array, 0, extent - 1, axis): 1}, 0, extent - 1)


def ends(value: Integer) -> tuple[int, int]:
    return (value.low, value.high) if isinstance(value, Integers) else (value, value)


def bounds(constant: int, terms: Terms) -> tuple[int, int]:
    return ranges.weighted_sum(constant, terms.items())


def multiplied_out(constant: int, terms: Terms, dtype: Any) -> Array:
    """The sum may wrap on the way, since it ends within `dtype`. Small arrays are added first."""
    exact = dtype is object or any(atom.array.dtype == object for atom in terms)
    working = object if exact else dtype

    def wrapped(number: int) -> Any:
        return number if exact else np.array(number % 2**64, np.uint64).astype(dtype)

    by_shape: dict[tuple[int, ...], Array] = {}
    for atom, factor in terms.items():
        term = atom.array.astype(working, copy=False)
        term = term if factor == 1 else term * wrapped(factor)
        by_shape[term.shape] = by_shape[term.shape] + term if term.shape in by_shape else term
    parts = sorted(by_shape.values(), key=np.size)
    total = sum(parts[1:], parts[0] + wrapped(constant) if constant else parts[0])
    return np.asarray(total).astype(dtype, copy=False)


def _linear(constant: int, terms: Terms, low: int, high: int) -> Integer:
    return Integers(constant, terms, low, high) if low < high else low


def _apply(function: Callable[[Any, Any], Any], a: Integer, b: Integer, low: int, high: int) -> Integer:
    every_end = (low, high, *ends(a), *ends(b))
    dtype = carrier(min(every_end), max(every_end))
    return of_array(function(array_of(a, dtype), array_of(b, dtype)), low, high)


def _at_corners(function: Callable[[Any, Any], Any], a: Integer, b: Integer) -> Integer:
    """Apply a function that takes its extremes where its operands do."""
    if carrier(*ranges.at_corners(function, ends(a), ends(b))) is object:
        for each in (a, b):
            if isinstance(each, Integers):
                each.tighten()
    return _apply(function, a, b, *ranges.at_corners(function, ends(a), ends(b)))


def _less(a: Integer, b: Integer) -> Any:
    (a_low, a_high), (b_low, b_high) = ends(a), ends(b)
    if a_high < b_low or a_low >= b_high:
        return a_high < b_low
    if isinstance(a, Integers) and isinstance(b, Integers):
        return _less(a - b, 0)
    return (a.array if isinstance(a, Integers) else a) < (b.array if isinstance(b, Integers) else b)


def _floor_divide(a: Integer, b: Integer) -> Integer:
    if isinstance(a, Integers) and not isinstance(b, Integers) and b > 0:
        low, high = a.low // b, a.high // b
        if low == high:
            return low
        whole = {atom: factor // b for atom, factor in a.terms.items() if factor % b == 0}
        rest = frozenset((atom, factor) for atom, factor in a.terms.items() if factor % b)
        quotient, remainder = divmod(a.constant, b)
        fraction = _quotient(remainder, rest, b) if rest else 0
        total = Integers(quotient, whole, *bounds(quotient, whole)) + fraction if whole else fraction + quotient
        if not isinstance(total, Integers):
            return total
        return _linear(total.constant, total.terms, max(low, total.low), min(high, total.high))
    most = ranges.magnitude(ends(a))[1]
    # A lane that divides by zero is inactive.
    return _apply(lambda x, y: x // np.where(y == 0, 1, y).astype(y.dtype), a, b, -most, most)


@lru_cache(maxsize=16)
def _quotient(constant: int, form: frozenset[tuple[Atom, int]], divisor: int) -> Integer:
    """Kept, because the index of a fused loop is taken apart again in every statement."""
    low, high = bounds(constant, dict(form))
    if low // divisor == high // divisor:
        return low // divisor
    numerator = Integers(constant, dict(form), low, high)
    return _apply(operator.floordiv, numerator, divisor, low // divisor, high // divisor)


def _modulo(a: Integer, b: Integer) -> Integer:
    remainder, (low, high) = a - a // b * b, ends(b)
    if not isinstance(remainder, Integers) or low <= 0:
        return remainder
    return _linear(remainder.constant, remainder.terms, max(remainder.low, 0), min(remainder.high, high - 1))


def _shift(function: Callable[[Any, Any], Any], a: Integer, count: Integers) -> Integer:
    if count.high > _LONGEST_SHIFT or count.low < 0:
        count.tighten()
        if count.high > _LONGEST_SHIFT:
            raise Unbatchable
    # A lane with a negative count is inactive.
    counts = count if count.low >= 0 else of_array(np.maximum(count.array, 0), 0, max(count.high, 0))
    return _at_corners(function, a, counts)


def _bitwise(function: Callable[[Any, Any], Any], kind: type[ir.Binary], a: Integer, b: Integer) -> Integer:
    return _apply(function, a, b, *ranges.OF_OPERATOR[kind](ends(a), ends(b)))
