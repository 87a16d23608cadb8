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
from irtrial.oracle import floats

ULPS = 8
"""How far from the scalar function a vector one may be: each is within 4 ulp of the exact result."""


class _Machine:
    """An `ir.Machine`, whose inexact functions are off by `ulps`."""

    def __init__(self, call: ir.Call, ulps: int) -> None:
        self.dtype = (call.args[0] if call.args else call).dtype.scalar
        self.call, self.ulps = call, ulps

    def libm(self, name: str, *operands: float) -> float:
        intrinsic, wide = ir.INTRINSICS[name], self.dtype.computed_in
        value = _function(intrinsic, wide)(*operands)
        # pow(1, NaN), pow(NaN, 0) and hypot(inf, NaN) are numbers, but libms differ if the NaN is signalling.
        if len(operands) > 1 and value == value and any(floats.is_signalling(x, self.dtype) for x in operands):
            raise IRError(codes.NAN_BITS, f"`T.{name}` of a signalling NaN is unspecified here")
        if self.ulps and intrinsic.is_inexact and math.isfinite(value):
            return self.rounded(math.copysign(max(abs(value) + self.ulps * wide.format.ulp(value), 0.0), value))
        return value

    def rounded(self, value: float) -> float:
        return floats.rounding(self.dtype.computed_in)(value)

    def sign(self, value: float) -> float:
        if isinstance(value, floats.KnownNaN):
            return -1.0 if value.bits & self.dtype.format.sign_bit else 1.0
        if value != value:
            use = f"the sign operand of `T.{self.call.name}`"
            message = f"a computed NaN, whose sign and payload are unspecified, is {use}"
            raise IRError(codes.NAN_BITS, message, hint="test for it with `T.isnan` first")
        return math.copysign(1.0, value)


def meaning_of(call: ir.Call, ulps: int = 0) -> Callable[..., Any]:
    """From a lane of each operand to the result, which has yet to be rounded or wrapped to the call's type."""
    intrinsic, machine = call.intrinsic, _Machine(call, ulps)
    meaning = partial(intrinsic.meaning, machine) if intrinsic.meaning else partial(machine.libm, call.name)
    as_computed = floats.rounding(call.dtype.computed_in) if call.dtype.is_float else lambda value: value

    def apply(*operands: Any) -> Any:
        try:
            return as_computed(meaning(*operands))
        except IRError as error:
            raise IRError(error.code, error.message, error.span or call.span, error.hint) from None

    return apply


def bounds_of(call: ir.Call) -> Callable[..., list[float]]:
    """From a lane of each operand to the extremes that vector math may give, in the call's type."""
    ends, rounded = [meaning_of(call, ulps) for ulps in (-ULPS, ULPS)], floats.rounding(call.dtype)
    return lambda *operands: [rounded(end(*operands)) for end in ends]


@cache
def _function(intrinsic: ir.Intrinsic, dtype: ir.DType) -> Callable[..., float]:
    types = [as_ctypes_type(each.numpy) for each in (dtype, *intrinsic.operand_types(dtype))]
    name = (sys.platform == "darwin" and intrinsic.libm_on_macos) or intrinsic.libm
    library = ctypes.CDLL("libm.so.6" if sys.platform == "linux" else None)
    function: Callable[..., float] = ctypes.PYFUNCTYPE(*types)((name + dtype.c_suffix, library))
    return function
