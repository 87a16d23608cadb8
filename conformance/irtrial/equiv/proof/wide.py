"""Every float as a float64. A difference that is due to rounding all but vanishes, and any other stays."""

from collections.abc import Callable
from typing import Any

from bufir import ir
from irtrial.equiv.proof.fingerprints import Fingerprints
from irtrial.oracle import Operation, Value
from irtrial.oracle.arrays.integers import Array


def _widened(op: Operation) -> Operation:
    dtype, *operand_types = [ir.FLOAT64 if each.is_float else each for each in (op.dtype, *op.operand_types)]
    return Operation(op.key, dtype, tuple(operand_types))


class Wide(Fingerprints):
    """For a run on data that is all known."""

    def add(self, dtype: ir.DType, a: Value, b: Value) -> Value:
        return super().add(ir.FLOAT64, a, b)

    def subtract(self, dtype: ir.DType, a: Value, b: Value) -> Value:
        return super().subtract(ir.FLOAT64, a, b)

    def multiply(self, dtype: ir.DType, a: Value, b: Value) -> Value:
        return super().multiply(ir.FLOAT64, a, b)

    def divide(self, dtype: ir.DType, a: Value, b: Value) -> Value:
        return super().divide(ir.FLOAT64, a, b)

    def compare(self, dtype: ir.DType, relation: Callable[[Any, Any], Any], a: Value, b: Value) -> Value:
        return super().compare(ir.FLOAT64, relation, a, b)

    def choose_float(self, dtype: ir.DType, condition: Array, then: Value, otherwise: Value) -> Value:
        return super().choose_float(ir.FLOAT64, condition, then, otherwise)

    def literal(self, dtype: ir.DType, number: float) -> Value:
        return super().literal(ir.FLOAT64, number)

    def intrinsic(self, op: Operation, *operands: Value) -> Value:
        return super().intrinsic(_widened(op), *operands)

    def convert(self, dtype: ir.DType, source: ir.DType, value: Value) -> Value:
        return value if source.is_float else super().convert(ir.FLOAT64, source, value)

    def to_bits(self, source: ir.DType, value: Value) -> Value:
        return super().to_bits(source, super().convert(source, ir.FLOAT64, value))

    def from_bits(self, dtype: ir.DType, bits: Value) -> Value:
        return super().convert(ir.FLOAT64, dtype, super().from_bits(dtype, bits))

    def fold(self, op: Operation, first: Value, operands: Value, active: Array | None) -> Value | None:
        return super().fold(_widened(op), first, operands, active)
