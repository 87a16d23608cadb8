"""The C declarations and support functions that programs share. A program gets only those that it uses."""

from functools import cached_property

from bufir.codegen.byte_gathers import ByteGathers
from bufir.codegen.headers import needed_by, section
from bufir.codegen.syntax import value_type
from bufir.ir import Cast, DType, Module
from bufir.ir.walk import subexpressions

_PREAMBLE = """\
/* Compile with -std=c11 -ffp-contract=off -fno-builtin -fno-strict-aliasing. */
#include <stdint.h>"""

_IN_LIBMVEC = frozenset(
    [
        "acos",
        "acosh",
        "asin",
        "asinh",
        "atan",
        "atan2",
        "atanh",
        "cos",
        "cosh",
        "erf",
        "exp",
        "exp10",
        "exp2",
        "hypot",
        "log",
        "log10",
        "log1p",
        "log2",
        "pow",
        "sin",
        "sinh",
        "tan",
        "tanh",
    ]
)


class Support:
    """Collects what one program needs. Each method returns the name to call."""

    def __init__(self, module: Module, vector_math: bool) -> None:
        self.module = module
        self.vector_math = vector_math
        self.parts = {"": _PREAMBLE}
        self.byte_gathers = ByteGathers(module)

    @cached_property
    def casts_to_floats(self) -> bool:
        """Whether an integer may become a float anywhere in the program."""
        parts = (each for function in self.module.functions for each in subexpressions(function.body))
        return any(isinstance(each, Cast) and each.dtype.is_float and not each.value.dtype.is_float for each in parts)

    def fixed(self, name: str) -> str:
        if name not in self.parts:
            for needed in needed_by(name):
                self.fixed(needed)
            self.parts[name] = section(name)
        return name

    def typed(self, operation: str, dtype: DType) -> str:
        ctype = value_type(dtype)
        name = f"ir_{operation}_{ctype.removesuffix('_t').strip('_').lower()}"
        if name not in self.parts:
            self.parts[name] = section(operation, NAME=name, T=ctype, U=f"uint{dtype.bits}_t", BITS=str(dtype.bits))
        return name

    def libm(self, function: str, dtype: DType, arity: int) -> str:
        """Declared here, since <math.h> takes longer to compile than most kernels."""
        ctype = value_type(dtype)
        name = function if ctype == "double" else f"{function}f"
        if name not in self.parts:
            operands = f"{ctype}, int" if function == "ldexp" else ", ".join([ctype] * arity)
            simd = f" {self.fixed('IR_VECTOR_MATH')}" if self.vector_math and function in _IN_LIBMVEC else ""
            self.parts[name] = f"{ctype} {name}({operands}) __attribute__((const)){simd};"
        return name
