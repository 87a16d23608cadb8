"""The domain of the reference: Python's own integers, bools and floats."""

import math
from collections.abc import Callable
from typing import Any

from bufir import ir
from bufir.codes import ErrorCode
from bufir.errors import IRError
from irtrial.oracle import floats, meanings
from irtrial.oracle.domain import Domain, Operation


class Numbers(Domain):
    def require(self, holds: bool, code: ErrorCode, message: str, *shown: Any, hint: str = "") -> None:
        if not holds:
            raise IRError(code, message.format(*shown), hint=hint)

    def choose(self, dtype: ir.DType, condition: bool, then: Any, otherwise: Any) -> Any:
        return then if condition else otherwise

    def literal(self, dtype: ir.DType, number: float) -> float:
        return floats.literal(number, dtype)

    def add(self, dtype: ir.DType, a: float, b: float) -> float:
        return floats.rounding(dtype)(a + b)

    def subtract(self, dtype: ir.DType, a: float, b: float) -> float:
        return floats.rounding(dtype)(a - b)

    def multiply(self, dtype: ir.DType, a: float, b: float) -> float:
        return floats.rounding(dtype)(a * b)

    def divide(self, dtype: ir.DType, a: float, b: float) -> float:
        return floats.rounding(dtype)(floats.divide(a, b))

    def compare(self, dtype: ir.DType, relation: Callable[[Any, Any], Any], a: float, b: float) -> Any:
        return relation(a, b)

    def is_finite(self, dtype: ir.DType, value: float) -> Any:
        return math.isfinite(value)

    def has_bits(self, dtype: ir.DType, value: float) -> bool:
        return floats.has_bits(value)

    def intrinsic(self, op: Operation, *operands: Any) -> Any:
        return meanings.meaning_of(op)(*operands)

    def convert(self, dtype: ir.DType, source: ir.DType, value: Any) -> float:
        return floats.rounding(dtype)(value) if source.is_float else floats.float_of_int(value, dtype)

    def truncate(self, source: ir.DType, value: float) -> Any:
        return int(value)

    def to_bits(self, source: ir.DType, value: float) -> int:
        return int.from_bytes(floats.to_bytes(value, source), "little")

    def from_bits(self, dtype: ir.DType, bits: int) -> float:
        return floats.from_bytes(bits.to_bytes(dtype.size, "little"), dtype)


NUMBERS = Numbers()
