"""Floats: rounding and bit patterns.

A float of any type is a Python float that its type can hold. A NaN with known bits is a `KnownNaN`.
Python's arithmetic turns one into a plain NaN, which is just the rule for when bits are unspecified.
"""

import ctypes
import math
import struct
from collections.abc import Callable
from functools import cache, partial

from bufir.ir import FLOAT32, FLOAT64, DType, FloatFormat

_FORMATS = {"bool": "B", "float16": "e", "float32": "f", "float64": "d"}
_FORMATS |= {f"int{8 << size}": letter for size, letter in enumerate("bhiq")}
_FORMATS |= {f"uint{8 << size}": letter for size, letter in enumerate("BHIQ")}


class KnownNaN(float):
    """A NaN that has only been copied."""

    bits: int

    def __new__(cls, bits: int) -> "KnownNaN":
        self = super().__new__(cls, math.nan)
        self.bits = bits
        return self


class Interval(float):
    """A float that vector math could put anywhere from `low` to `high`."""

    low: float
    high: float

    def __new__(cls, low: float, high: float) -> "Interval":
        # As a NaN, it stays off the short cuts that loads and stores take for ordinary numbers.
        self = super().__new__(cls, math.nan)
        self.low, self.high = low, high
        return self


def literal(value: float, dtype: DType) -> float:
    return KnownNaN(dtype.format.nan_bits) if value != value else value


def has_bits(value: float) -> bool:
    return value == value or isinstance(value, KnownNaN)


def struct_format(dtype: DType) -> str:
    return _FORMATS[dtype.scalar.name]


def is_signalling(value: float, dtype: DType) -> bool:
    layout = dtype.format
    return isinstance(value, KnownNaN) and layout.has_infinity and not value.bits >> layout.fraction_bits - 1 & 1


def to_bytes(value: float, dtype: DType) -> bytes:
    dtype = dtype.scalar
    if isinstance(value, KnownNaN):
        bits = value.bits
    elif dtype.name in _FORMATS:
        return struct.pack("<" + _FORMATS[dtype.name], value)
    else:
        bits = _encoded(value, dtype.format) if dtype.is_float else int(value) % (1 << dtype.bits)
    return bits.to_bytes(dtype.size, "little")


def from_bytes(data: bytes | bytearray, dtype: DType) -> float:
    value: float
    if letter := _FORMATS.get(dtype.scalar.name):
        value = struct.unpack("<" + letter, data)[0]
    elif dtype.is_float:
        value = _decoded(int.from_bytes(data, "little"), dtype.format)
    else:
        value = (int.from_bytes(data, "little") - dtype.min_int) % (1 << dtype.bits) + dtype.min_int
    if dtype.is_bool:
        return value != 0
    return value if value == value else KnownNaN(int.from_bytes(data, "little"))


def _decoded(bits: int, layout: FloatFormat) -> float:
    negative, size = divmod(bits, layout.sign_bit)
    if size > layout.largest_bits or bits == layout.nan_bits:
        value = math.inf if layout.has_infinity and size == layout.largest_bits + 1 else math.nan
    else:
        exponent, fraction = divmod(size, 1 << layout.fraction_bits)
        significand = fraction + (1 << layout.fraction_bits if exponent else 0)
        value = math.ldexp(significand, max(exponent, 1) - layout.bias - layout.fraction_bits)
    return -value if negative else value


def _encoded(value: float, layout: FloatFormat) -> int:
    if value != value:
        return layout.nan_bits
    size = layout.largest_bits + 1
    if not math.isinf(value):
        exponent = max(math.frexp(value)[1] - 1, layout.min_exponent) if value else layout.min_exponent
        significand = int(math.ldexp(abs(value), layout.fraction_bits - exponent))
        size = (exponent - layout.min_exponent << layout.fraction_bits) + significand
    return size | (layout.sign_bit if math.copysign(1.0, value) < 0 else 0)


@cache
def rounding(dtype: DType) -> Callable[[float], float]:
    """Rounds to `dtype`. Doing + - * / in float64 first is harmless, as it has over twice the digits."""
    if dtype.scalar is FLOAT32:
        return lambda value: ctypes.c_float(value).value
    return float if dtype.scalar is FLOAT64 else partial(_rounded, dtype.format)


def _rounded(layout: FloatFormat, value: float) -> float:
    """By the processor's own rounding of a sum, which is not how the compiler folds constants."""
    size = abs(value)
    if size < 2 * layout.largest:
        exponent = max(math.frexp(size)[1] - 1, layout.min_exponent)
        aligner = math.ldexp(1.0, exponent - layout.fraction_bits + 52)
        size = size + aligner - aligner
    if size > layout.largest:
        size = math.inf if layout.has_infinity else math.nan
    return math.copysign(size, value) if size or layout.has_negative_zero else 0.0


def float_of_int(value: int, dtype: DType) -> float:
    """`value` rounded once. On the way through float64, lost digits leave a 1 behind so that no false tie forms."""
    excess = abs(value).bit_length() - 53
    if excess > 0 and dtype is not FLOAT64:
        value = (value >> excess | bool(value % (1 << excess))) << excess
    return rounding(dtype)(float(value))


def divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)
