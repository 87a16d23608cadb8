"""bfloat16 and two 8-bit floats, in the arrays of `ml_dtypes`."""

from bufir.extension import Extension
from bufir.ir import TYPES, FloatFormat, small_float

EXTENSION = Extension("small-floats")

BFLOAT16 = small_float("bfloat16", FloatFormat(8, 7, bias=127), "ml_dtypes.bfloat16")
FLOAT8_E4M3FN = small_float("float8_e4m3fn", FloatFormat(4, 3, bias=7, specials="fn"), "ml_dtypes.float8_e4m3fn")
FLOAT8_E5M2 = small_float("float8_e5m2", FloatFormat(5, 2, bias=15), "ml_dtypes.float8_e5m2")

for _each in (BFLOAT16, FLOAT8_E4M3FN, FLOAT8_E5M2):
    EXTENSION.provide(TYPES, _each.name, _each)
