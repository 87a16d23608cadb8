"""bfloat16 and two 8-bit floats, in the arrays of `ml_dtypes`."""

from bufir.extension import Extension
from bufir.ir import TYPES, FloatFormat, small_float

EXTENSION = Extension("small-floats")

# It is the top half of a float32, so it has shorter conversions than those that follow from its format.
BFLOAT16 = small_float(
    "bfloat16",
    FloatFormat(8, 7, bias=127),
    "ml_dtypes.bfloat16",
    unpack="return ir_float_of(x << 16);",
    pack="""uint32_t bits = ir_bits_of(x), top = bits >> 16;
  return ir_pick(x == x, (bits + 0x7fffu + (top & 1)) >> 16, ir_pick(top & 0x7fu, top, top | 0x40u));""",
)
FLOAT8_E4M3FN = small_float("float8_e4m3fn", FloatFormat(4, 3, bias=7, specials="fn"), "ml_dtypes.float8_e4m3fn")
FLOAT8_E5M2 = small_float("float8_e5m2", FloatFormat(5, 2, bias=15), "ml_dtypes.float8_e5m2")

for _each in (BFLOAT16, FLOAT8_E4M3FN, FLOAT8_E5M2):
    EXTENSION.provide(TYPES, _each.name, _each)
