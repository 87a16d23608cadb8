"""A float as a term: a real number, with `INFINITY` and `NAN` beyond those of any type."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

from bufir import ir
from irtrial.oracle import Value
from irtrial.symbolic import terms
from irtrial.symbolic.terms import Number, Role, Sort, Symbol, Term, bounds, choice

INFINITY = 1 << 1030
NAN = 2 * INFINITY
_ANY: tuple[Number, Number] = (-INFINITY, NAN)


def real(value: Value) -> Value:
    if not isinstance(value, float):
        return value
    if math.isfinite(value):
        return Fraction(value)
    return Fraction(NAN if math.isnan(value) else INFINITY if value == math.inf else -INFINITY)


def as_float(number: Any) -> float:
    if abs(number) < 1 << 1024:
        return float(number)
    return math.nan if number > INFINITY else math.inf if number > 0 else -math.inf


def is_finite(dtype: ir.DType, value: Value) -> Value:
    largest = int(dtype.format.largest)
    return (value >= -largest) & (value <= largest)


def is_nan(value: Value) -> Value:
    return value > INFINITY


def is_float(dtype: ir.DType, value: Term) -> Value:
    return is_finite(dtype, value) | (value == INFINITY) | (value == -INFINITY) | (value == NAN)


def unknown(name: str, role: Role, dtype: ir.DType, ends: tuple[Any, Any] | None = None, **fields: Any) -> Symbol:
    """Any value of a scalar type, or any between `ends`."""
    if dtype.is_float:
        low, high = map(real, ends or _ANY)
        return Symbol(name, role, Sort.REAL, low, high, **{"fact": partial(is_float, dtype), **fields})
    low, high = ends or (dtype.min_int, dtype.max_int)
    return Symbol(name, role, Sort.BOOL if dtype.is_bool else Sort.INT, int(low), int(high), **fields)


def scaled(dtype: ir.DType, whole: Value, factor: Value) -> list[Value]:
    """The product of a whole number and a power of two, if it is exact."""
    if type(whole) is not Term or whole.sort is not Sort.INT or not isinstance(factor, float):
        return []
    is_power = math.frexp(factor)[0] == 0.5 and factor >= 2.0**dtype.format.min_exponent
    return [whole * Fraction(factor)] if is_power and is_finite(dtype, whole * Fraction(factor)) is True else []


def ratio(a: Value, b: Value) -> Value:
    if type(b) is not Term:
        return a * (1 / Fraction(b)) if b else 0
    return _RATIO(a, b)


def towards_zero(value: Value) -> Value:
    return choice(value >= 0, terms.floor(value), -terms.floor(-value))


def _nearest(value: Value) -> Value:
    up = terms.floor(value + Fraction(1, 2))
    return choice((up - value == Fraction(1, 2)) & (up % 2 == 1), up - 1, up)


def nearest_float(dtype: ir.DType, whole: Value) -> Value:
    """Exactly, since an index that goes through a float goes wrong at one particular size."""
    size, digits = terms.magnitude(whole), dtype.format.digits
    most = min(int(bounds(size)[1]).bit_length(), int(dtype.format.largest).bit_length() + 1, 64)
    rounded = size
    for bits in range(1, most - digits + 1):
        halved = size + (1 << bits - 1) - 1 + size // (1 << bits) % 2
        rounded = choice(size >= 1 << digits + bits - 1, halved // (1 << bits) * (1 << bits), rounded)
    rounded = choice(rounded > int(dtype.format.largest), INFINITY, rounded)
    return choice(whole < 0, -rounded, rounded)


_RATIO = Symbol(
    "ratio",
    Role.ESTIMATE,
    Sort.REAL,
    -(NAN**3),
    NAN**3,
    flows=None,
    fact=lambda r: terms.implication(terms.magnitude(r.args[1]) * NAN >= 1, r * r.args[1] == r.args[0]),
)
EXACT: dict[str, Callable[..., Value]] = {
    "abs": lambda dtype, x: terms.magnitude(x),
    "bitwise_not": lambda dtype, x: terms.negation(x) if dtype.is_bool else -1 - x,
    "ceil": lambda dtype, x: -terms.floor(-x),
    "floor": lambda dtype, x: terms.floor(x),
    "isfinite": is_finite,
    "isinf": lambda dtype, x: terms.magnitude(x) == INFINITY,
    "isnan": lambda dtype, x: is_nan(x),
    "nearbyint": lambda dtype, x: _nearest(x),
    "round": lambda dtype, x: _nearest(x),
    "trunc": lambda dtype, x: towards_zero(x),
}
"""Intrinsics that a solver can follow. Any other is an unknown within the range that its record gives."""
