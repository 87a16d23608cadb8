"""The C that turns a packed type's bits into a value and back, worked out from its format."""

import struct

from bufir.codegen.headers import section
from bufir.ir import FLOAT32, DType


def conversion_body(step: str, dtype: DType) -> str:
    """`step` is `pack` or `unpack`."""
    if own := dtype.pack if step == "pack" else dtype.unpack:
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
    return "\n".join("  " + section(part, **constants) for part in (f"{step}_finite", f"{step}_{layout.specials}"))


def _hex(number: int) -> str:
    return f"{number:#x}u"


def _bits(value: float) -> str:
    return _hex(int.from_bytes(struct.pack(">f", value)))
