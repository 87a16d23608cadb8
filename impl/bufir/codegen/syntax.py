"""How C spells types, constants and operators."""

import math
from functools import lru_cache
from typing import NamedTuple

from bufir.ir import INT32, DType

ATOM, UNARY, PRODUCT, SUM, LOOSE = range(5)
"""Precedence. All that binds more loosely than a sum is bracketed when it is an operand, as readers expect."""


class Code(NamedTuple):
    """A C expression."""

    text: str
    precedence: int = ATOM
    unrounded: str = ""
    """Of a packed type that has just been rounded, the value that it was before."""
    stored: str = ""
    """Of a packed type that comes from memory, its bits."""

    def at(self, precedence: int) -> str:
        """The text, in brackets unless it binds at least this tightly."""
        return self.text if self.precedence <= precedence else f"({self.text})"


def value_type(dtype: DType) -> str:
    """The type of one lane in a variable. A float16 is a `float` that has been rounded to half precision."""
    return dtype.c_type


def memory_type(dtype: DType) -> str:
    """The type of one lane in memory."""
    return f"uint{8 * dtype.scalar.size}_t" if dtype.is_bool or dtype.is_packed else dtype.c_type


@lru_cache(maxsize=1024)
def integer(value: int, dtype: DType = INT32) -> Code:
    if dtype.bits >= 32 and dtype.kind == "int" and value == dtype.min_int:
        return Code(f"INT{dtype.bits}_MIN")
    return Code(f"{value}{dtype.c_suffix}", UNARY if value < 0 else ATOM)


def floating(value: float, dtype: DType) -> Code:
    if math.isnan(value):
        return Code(f'__builtin_nan{dtype.c_suffix}("")')
    text = f"__builtin_inf{dtype.c_suffix}()" if math.isinf(value) else _decimal(abs(value), dtype)
    return Code(f"-{text}", UNARY) if math.copysign(1, value) < 0 else Code(text)


@lru_cache(maxsize=1024)
def _decimal(size: float, dtype: DType) -> str:
    """The shortest that reads back as `size`."""
    # Only a decimal well inside the rounding interval is taken, so C's one rounding cannot land elsewhere.
    margin = 0.24 * dtype.computed_in.format.ulp(size)
    decimals = (float(f"{size:.{digits}g}") for digits in range(1, 10))
    return repr(next((each for each in decimals if abs(each - size) < margin), size)) + dtype.c_suffix


def cast(ctype: str, value: Code) -> Code:
    return Code(f"({ctype}){value.at(UNARY)}", UNARY)


def call(function: str, *args: Code) -> Code:
    return Code(f"{function}({', '.join([arg.text for arg in args])})")


def infix(a: Code, symbol: str, b: Code) -> Code:
    if symbol in ("+", "-"):
        return Code(f"{a.at(SUM)} {symbol} {b.at(PRODUCT)}", SUM)
    if symbol in ("*", "/", "%"):
        return Code(f"{a.at(PRODUCT)} {symbol} {b.at(UNARY)}", PRODUCT)
    operand = SUM if symbol in ("==", "!=", "<", "<=", ">", ">=") else UNARY
    return Code(f"{a.at(operand)} {symbol} {b.at(operand)}", LOOSE)


def choice(condition: Code, then: Code, otherwise: Code) -> Code:
    return Code(f"{condition.at(UNARY)} ? {then.at(SUM)} : {otherwise.at(SUM)}", LOOSE)
