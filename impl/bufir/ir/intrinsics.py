"""The fixed list of functions that a `Call` can name, with their types."""

from collections.abc import Sequence
from typing import NamedTuple

from bufir.ir.dtype import BOOL, HANDLE, INT32, INT64, DType, Kind


class Intrinsic(NamedTuple):
    """Takes `arity` operands of one type, of one of `kinds`, and works lane by lane."""

    arity: int
    kinds: tuple[Kind, ...]
    is_test: bool = False
    """Whether the result is a bool and not of the operands' type."""


_FLOAT: tuple[Kind, ...] = ("float",)
_INTEGER: tuple[Kind, ...] = ("int", "uint")
_UNARY_MATH = (
    "acos acosh asin asinh atan atanh ceil cos cosh erf exp exp10 exp2 floor log log10 log1p log2 "
    "nearbyint round rsqrt sigmoid sin sinh sqrt tan tanh trunc"
)

INTRINSICS: dict[str, Intrinsic] = {
    **dict.fromkeys(_UNARY_MATH.split(), Intrinsic(1, _FLOAT)),
    **dict.fromkeys(("atan2", "copysign", "fmod", "hypot", "nextafter", "pow"), Intrinsic(2, _FLOAT)),
    **dict.fromkeys(("isfinite", "isinf", "isnan"), Intrinsic(1, _FLOAT, is_test=True)),
    **dict.fromkeys(("clz", "popcount"), Intrinsic(1, _INTEGER)),
    "abs": Intrinsic(1, (*_FLOAT, *_INTEGER)),
    "bitwise_not": Intrinsic(1, ("bool", *_INTEGER)),
    "fma": Intrinsic(3, _FLOAT),
    "likely": Intrinsic(1, ("bool",)),
    # These three do not fit the pattern; `result_type` and the verifier know them by name.
    "ldexp": Intrinsic(2, _FLOAT),
    "handle_add_byte_offset": Intrinsic(2, ("handle",)),
    "undef": Intrinsic(0, ()),
}


def result_type(name: str, operands: Sequence[DType]) -> DType | None:
    """The type of a call, or None if it does not take these operands. `undef` has any type it is given."""
    intrinsic = INTRINSICS[name]
    if len(operands) != intrinsic.arity or not operands or operands[0].kind not in intrinsic.kinds:
        return None
    first = operands[0]
    if name == "ldexp":
        return first if operands[1] is INT32.with_lanes(first.lanes) else None
    if name == "handle_add_byte_offset":
        return HANDLE if operands[1] in (INT32, INT64) else None
    if any(operand is not first for operand in operands):
        return None
    return BOOL.with_lanes(first.lanes) if intrinsic.is_test else first
