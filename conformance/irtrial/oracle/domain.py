"""What a value is. The semantics is written once over these primitives, and each evaluator supplies its own."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

from bufir import ir
from bufir.codes import ErrorCode

Value: TypeAlias = Any
"""One lane, as a domain holds it."""


class Operation(NamedTuple):
    """An operator at the types of one lane."""

    key: Any
    """The class of the node, or the name of the intrinsic."""
    dtype: ir.DType
    operand_types: tuple[ir.DType, ...]

    @property
    def source(self) -> ir.DType:
        """The type of the first operand."""
        return self.operand_types[0]


class Domain(ABC):
    """Integers and bools use Python's own operators; floats go through the methods.

    An integer of any type is exact and unbounded, and has `+ - * // % << >> & | ^` and comparisons as Python's `int`
    does. A bool has `& | ^`. Python's own `int` and `bool` are values in every domain. A rule never asks Python whether
    a value is true: it calls `choose` or `require`.
    """

    @abstractmethod
    def require(self, holds: Value, code: ErrorCode, message: str, *shown: Any, hint: str = "") -> None:
        """The run stops with `code` unless `holds`. It never returns if that is Python's `False`.

        `message` is a template for `str.format`, of which `shown` are the arguments.
        """

    @abstractmethod
    def choose(self, dtype: ir.DType, condition: Value, then: Value, otherwise: Value) -> Value: ...

    def negate(self, condition: Value) -> Value:
        return condition ^ True

    # Integers

    def fits(self, dtype: ir.DType, value: Value) -> Value:
        return (value >= dtype.min_int) & (value <= dtype.max_int)

    def wrap(self, dtype: ir.DType, value: Value) -> Value:
        return (value - dtype.min_int) % (1 << dtype.bits) + dtype.min_int

    # Floats. Each result is rounded once, to `dtype`.

    @abstractmethod
    def literal(self, dtype: ir.DType, number: float) -> Value: ...

    @abstractmethod
    def add(self, dtype: ir.DType, a: Value, b: Value) -> Value: ...

    @abstractmethod
    def subtract(self, dtype: ir.DType, a: Value, b: Value) -> Value: ...

    @abstractmethod
    def multiply(self, dtype: ir.DType, a: Value, b: Value) -> Value: ...

    @abstractmethod
    def divide(self, dtype: ir.DType, a: Value, b: Value) -> Value: ...

    @abstractmethod
    def compare(self, dtype: ir.DType, relation: Callable[[Any, Any], Any], a: Value, b: Value) -> Value:
        """`relation` is one of the six in `operator`, such as `operator.lt`."""

    def extreme(self, dtype: ir.DType, relation: Callable[[Any, Any], Any], a: Value, b: Value) -> Value:
        """`a` if it stands in `relation` to `b`, and otherwise `b`: the minimum or the maximum."""
        return self.choose(dtype, self.compare(dtype, relation, a, b), a, b)

    @abstractmethod
    def is_finite(self, dtype: ir.DType, value: Value) -> Value: ...

    @abstractmethod
    def has_bits(self, dtype: ir.DType, value: Value) -> Value:
        """False for a NaN that was computed, and not just copied."""

    @abstractmethod
    def intrinsic(self, op: Operation, *operands: Value) -> Value:
        """What the record `ir.INTRINSICS[op.key]` means. A float is rounded to `op.dtype`, and an integer is exact."""

    # Conversions

    @abstractmethod
    def convert(self, dtype: ir.DType, source: ir.DType, value: Value) -> Value:
        """An integer or a float of type `source`, as a float."""

    @abstractmethod
    def truncate(self, source: ir.DType, value: Value) -> Value:
        """A finite float as an integer, rounded towards zero."""

    @abstractmethod
    def to_bits(self, source: ir.DType, value: Value) -> Value:
        """A float that has bits, as an unsigned integer."""

    @abstractmethod
    def from_bits(self, dtype: ir.DType, bits: Value) -> Value: ...
