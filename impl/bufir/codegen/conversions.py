"""The C that turns a packed type's bits into a value and back, worked out from its format."""

import re
import struct
from dataclasses import replace

from bufir.codegen.headers import section
from bufir.ir import FLOAT32, DType


def conversion_body(step: str, dtype: DType) -> str:
    """`step` is `unpack` or `pack`. Vectors have two quicker ways to pack, which may make any NaN of a NaN.

    They are `compute` for any value, and `combine` for the result of an operator on two values of the type.
    """
    if own := dtype.unpack if step == "unpack" else dtype.pack:
        return "  " + own
    if not dtype.is_float:
        return "  " + section(f"{step}_integer", MASK=_hex(dtype.max_int - dtype.min_int), SIGN=str(-dtype.min_int))
    layout, wide = dtype.format, FLOAT32.format
    dropped = wide.fraction_bits - layout.fraction_bits
    constants = {
        "DROPPED": str(dropped),
        "SIGN": str(layout.bits - 1),
        "SIZE_MASK": _hex(layout.sign_bit - 1),
        "FRACTION_MASK": _hex((1 << layout.fraction_bits) - 1),
        "REBIAS": _hex(wide.bias - layout.bias << wide.fraction_bits),
        "LEAST_NORMAL": _bits(2.0**layout.min_exponent),
        # The last place of this float32 is worth the least subnormal.
        "ALIGNER": _bits(layout.smallest * 2**wide.fraction_bits),
        "LARGEST": _hex(layout.largest_bits),
        "QUIET_NAN": _hex(layout.nan_bits),
    }
    if step != "unpack" and not is_cut_short(dtype):
        step = "pack"
    parts = ["upper_bits"] if is_cut_short(dtype) else ["finite", layout.specials]
    return "\n".join("  " + section(f"{step}_{part}", **constants) for part in parts)


def is_cut_short(dtype: DType) -> bool:
    """Whether a float is the upper bits of a float32."""
    return replace(dtype.format, fraction_bits=FLOAT32.format.fraction_bits) == FLOAT32.format


def vector_conversion_body(step: str, dtype: DType, words: str, floats: str, blend: str) -> str:
    """The same for a float's own format, where `x` is a vector. The rest name two vector types and a function."""
    body = conversion_body(step, dtype).replace("uint32_t", words)
    body = body.replace("ir_pick(", f"IR_PICK({words}, {blend}, ")
    return re.sub(r"\bir_(bits_of|float_of|less)\(", lambda call: f"IR_{call[1].upper()}({words}, {floats}, ", body)


def _hex(number: int) -> str:
    return f"{number:#x}u"


def _bits(value: float) -> str:
    return _hex(int.from_bytes(struct.pack(">f", value)))
