"""Evaluating an intrinsic by the meaning in its record."""

import ctypes
import math
import sys
from collections.abc import Callable
from functools import cache, partial
from typing import Any

from numpy.ctypeslib import as_ctypes_type

from bufir import codes, ir
from bufir.errors import IRError
from bufir.extension import on_change
from irtrial.oracle import floats
from irtrial.oracle.domain import Operation

ULPS = 8
"""How far from the scalar function a vector one may be: each is within 4 ulp of the exact result."""


class _Machine:
    """An `ir.Machine`, whose inexact functions are off by `ulps`."""

    def __init__(self, op: Operation, ulps: int) -> None:
        self.dtype = op.source if op.operand_types else op.dtype
        self.name, self.ulps = op.key, ulps

    def libm(self, name: str, *operands: float) -> float:
        intrinsic, wide = ir.INTRINSICS[name], self.dtype.computed_in
        value = library_function(intrinsic, wide)(*operands)
        # pow(1, NaN), pow(NaN, 0) and hypot(inf, NaN) are numbers, but libms differ if the NaN is signalling.
        if len(operands) > 1 and value == value and any(floats.is_signalling(x, self.dtype) for x in operands):
            raise IRError(codes.NAN_BITS, f"`T.{name}` of a signalling NaN is unspecified here")
        if self.ulps and intrinsic.is_inexact and math.isfinite(value):
            return self.rounded(math.copysign(max(abs(value) + self.ulps * wide.format.ulp(value), 0.0), value))
        return value

    def rounded(self, value: float) -> float:
        return floats.rounding(self.dtype.computed_in)(value)

    def divide(self, a: float, b: float) -> float:
        return floats.divide(a, b)

    def sign(self, value: float) -> float:
        if isinstance(value, floats.KnownNaN):
            return -1.0 if value.bits > self.dtype.format.sign_bit else 1.0
        if value != value:
            use = f"the sign operand of `T.{self.name}`"
            message = f"a computed NaN, whose sign and payload are unspecified, is {use}"
            raise IRError(codes.NAN_BITS, message, hint="test for it with `T.isnan` first")
        return math.copysign(1.0, value)


@cache
def meaning_of(op: Operation, ulps: int = 0) -> Callable[..., Any]:
    """From a lane of each operand to the result. A float is rounded to its type, and an integer is exact."""
    intrinsic, machine = ir.INTRINSICS[str(op.key)], _Machine(op, ulps)
    meaning = partial(intrinsic.meaning, machine) if intrinsic.meaning else partial(machine.libm, intrinsic.name)
    if not op.dtype.is_float:
        return meaning
    as_computed, rounded = floats.rounding(op.dtype.computed_in), floats.rounding(op.dtype)
    return lambda *operands: rounded(as_computed(meaning(*operands)))


on_change(meaning_of.cache_clear)


def bounds_of(op: Operation) -> Callable[..., list[float]]:
    """From a lane of each operand to the extremes that vector math may give."""
    ends = [meaning_of(op, ulps) for ulps in (-ULPS, ULPS)]
    return lambda *operands: [end(*operands) for end in ends]


@cache
def library_function(intrinsic: ir.Intrinsic, dtype: ir.DType) -> Callable[..., float]:
    types = [as_ctypes_type(each.numpy) for each in (dtype, *intrinsic.operand_types(dtype))]
    name = (sys.platform == "darwin" and intrinsic.libm_on_macos) or intrinsic.libm
    library = ctypes.CDLL("libm.so.6" if sys.platform == "linux" else None)
    function: Callable[..., float] = ctypes.PYFUNCTYPE(*types)((name + dtype.c_suffix, library))
    return function
