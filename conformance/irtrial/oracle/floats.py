"""Floats: rounding, bit patterns and the C math library.

A float of any type is a Python float that its type can hold. A NaN with known bits is a `KnownNaN`.
Python's arithmetic turns one into a plain NaN, which is just the rule for when bits are unspecified.
"""

import ctypes
import math
import struct
import sys
from collections.abc import Callable
from functools import cache

from bufir.ir import DType

QUIET_BIT = {16: 1 << 9, 32: 1 << 22, 64: 1 << 51}
_QUIET_NAN = {16: 0x7E00, 32: 0x7FC0_0000, 64: 0x7FF8_0000_0000_0000}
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
    return KnownNaN(_QUIET_NAN[dtype.bits]) if value != value else value


def has_bits(value: float) -> bool:
    return value == value or isinstance(value, KnownNaN)


def struct_format(dtype: DType) -> str:
    return _FORMATS[dtype.scalar.name]


def to_bytes(value: float, dtype: DType) -> bytes:
    if isinstance(value, KnownNaN):
        return value.bits.to_bytes(dtype.bits // 8, "little")
    return struct.pack("<" + struct_format(dtype), value)


def from_bytes(data: bytes | bytearray, dtype: DType) -> float:
    value: float = struct.unpack("<" + struct_format(dtype), data)[0]
    if dtype.is_bool:
        return value != 0
    return value if value == value else KnownNaN(int.from_bytes(data, "little"))


def rounding(dtype: DType) -> Callable[[float], float]:
    """Rounds to `dtype`. Doing + - * / in float64 first is harmless, as it has over twice the digits."""
    if dtype.bits != 32:
        return float if dtype.bits == 64 else dtype.nearest_float
    single = ctypes.c_float()

    def to_single(value: float) -> float:
        single.value = value
        return single.value

    return to_single


def float_of_int(value: int, dtype: DType) -> float:
    """`value` rounded once. On the way through float64, lost digits leave a 1 behind so that no false tie forms."""
    excess = abs(value).bit_length() - 53
    if excess > 0 and dtype.bits < 64:
        value = (value >> excess | bool(value % (1 << excess))) << excess
    return dtype.nearest_float(float(value))


def divide(a: float, b: float) -> float:
    return a / b if b else a * math.copysign(math.inf, b)


@cache
def libm(name: str, arity: int, bits: int) -> Callable[..., float]:
    """The function that a kernel calls for floats of this width. float16 uses float32's."""
    real = ctypes.c_double if bits == 64 else ctypes.c_float
    operands = (real, ctypes.c_int) if name == "ldexp" else (real,) * arity
    symbol = ("fabs" if name == "abs" else "nearbyint" if name == "round" else name) + ("" if bits == 64 else "f")
    function: Callable[..., float] = ctypes.PYFUNCTYPE(real, *operands)((symbol, _library()))
    return function


@cache
def _library() -> ctypes.CDLL:
    return ctypes.CDLL("libm.so.6" if sys.platform == "linux" else None)
