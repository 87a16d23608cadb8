"""Values that depend on the data. Each stands for a term, and a subclass of `Unknowns` says how a term is held.

What does not depend on the data is computed as the oracle computes it.
"""

from __future__ import annotations

import math
import operator
from abc import abstractmethod
from collections.abc import Callable
from contextlib import suppress
from types import SimpleNamespace
from typing import Any, NoReturn, TypeAlias

from bufir import codes, ir
from bufir.codes import ErrorCode
from irtrial.oracle import Operation, Value, ranges
from irtrial.oracle.arrays.integers import Array, Integers, ends
from irtrial.oracle.arrays.numbers import ArrayNumbers

Kind: TypeAlias = "ir.DType | tuple[int, int]"
"""A float type, `BOOL`, or the least and the greatest value of an integer."""

SATURATED = 1 << 65
"""Stands for the whole part of any float that fits no integer type."""
_NODES: dict[str, type[ir.Binary]] = {
    "add": ir.Add,
    "sub": ir.Sub,
    "mul": ir.Mul,
    "floordiv": ir.FloorDiv,
    "mod": ir.FloorMod,
    "lshift": ir.ShiftLeft,
    "rshift": ir.ShiftRight,
    "and": ir.BitAnd,
    "or": ir.BitOr,
    "xor": ir.BitXor,
}
_MOST_BITS = 4096


class Unprovable(Exception):
    """The program does something that this way of proving cannot follow."""


def kind_of(dtype: ir.DType) -> Kind:
    return dtype if dtype.is_float or dtype.is_bool else (dtype.min_int, dtype.max_int)


class Unknown:
    """A float. Integers and bools, which have operators, are subclasses."""

    __array_ufunc__ = None
    truth: bool | None = None
    """Of a bool that the ranges of integers settle."""

    def __init__(self, domain: Unknowns, kind: Any, term: Any) -> None:
        self.domain, self.kind, self.term = domain, kind, term

    def rearranged(self, arrange: Callable[[Array], Array]) -> Any:
        return type(self)(self.domain, self.kind, arrange(self.term) if self.term.size > 1 else self.term.reshape(()))

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise Unprovable("a loop, a layout or the meaning of a node needs a value that depends on the data")

    # `np.any` and `np.all` call the last two.
    __bool__ = __index__ = __int__ = __float__ = any = all = _refuse


class UnknownBool(Unknown):
    def __and__(self, other: Value) -> Value:
        return self.domain.both(self, other)

    def __or__(self, other: Value) -> Value:
        return self.domain.both(self ^ True, other ^ True) ^ True

    def __xor__(self, other: Value) -> Value:
        if isinstance(other, int):
            return self.domain.apply("not", ir.BOOL, self) if other else self
        return self.domain.choose(ir.BOOL, other, self ^ True, self)

    __rand__, __ror__, __rxor__ = __and__, __or__, __xor__


def _operators(name: str) -> tuple[Any, Any]:
    return lambda a, b: a.domain.integer(name, a, b), lambda b, a: b.domain.integer(name, a, b)


class UnknownInteger(Unknown, Integers):
    """As a subclass, its operators come before those of the `Integers` that it meets."""

    def __init__(self, domain: Unknowns, kind: Any, term: Any) -> None:
        Unknown.__init__(self, domain, kind, term)
        self.low, self.high = kind

    array = property(Unknown._refuse)
    __add__, __radd__ = _operators("add")
    __sub__, __rsub__ = _operators("sub")
    __mul__, __rmul__ = _operators("mul")
    __floordiv__, __rfloordiv__ = _operators("floordiv")
    __mod__, __rmod__ = _operators("mod")
    __lshift__, __rlshift__ = _operators("lshift")
    __rshift__, __rrshift__ = _operators("rshift")
    __and__, __rand__ = _operators("and")
    __or__, __ror__ = _operators("or")
    __xor__, __rxor__ = _operators("xor")

    def __abs__(self) -> Value:
        return self.domain.choose(ir.INT64, self < 0, -self, self)

    def __lt__(self, other: Value) -> Value:
        return self.domain.less(self, other)

    def __gt__(self, other: Value) -> Value:
        return self.domain.less(other, self)

    def __le__(self, other: Value) -> Value:
        return (self > other) ^ True

    def __ge__(self, other: Value) -> Value:
        return (self < other) ^ True

    def __eq__(self, other: Value) -> Value:
        low, high = ends(other)
        return low <= self.high and self.low <= high and self.domain.on_integers("equal", ir.BOOL, self, other)

    def __ne__(self, other: Value) -> Value:
        return (self == other) ^ True


def any_unknown(*values: Value) -> bool:
    return any(isinstance(value, Unknown) for value in values)


class Unknowns(ArrayNumbers):
    def __init__(self) -> None:
        super().__init__()
        self.path: Value = True
        """The condition on the data under which the machine is at work."""

    @abstractmethod
    def constant(self, kind: Kind, value: Value) -> Any:
        """The term for a value that is known."""

    @abstractmethod
    def term(self, key: Any, kind: Kind, *operands: Unknown) -> Any: ...

    @abstractmethod
    def oblige(self, holds: Value, code: ErrorCode) -> None:
        """Where `path` holds, the run stops with `code` unless `holds` does."""

    def unknown(self, kind: Kind, term: Any) -> Any:
        cls = UnknownInteger if isinstance(kind, tuple) else UnknownBool if kind is ir.BOOL else Unknown
        return cls(self, kind, term)

    def lifted(self, dtype: ir.DType, value: Value) -> Any:
        if isinstance(value, Unknown):
            return value
        kind = dtype if dtype.is_float or dtype.is_bool else ends(value)
        return self.unknown(kind, self.constant(kind, value))

    def apply(self, key: Any, kind: Kind, *operands: Unknown) -> Value:
        if isinstance(kind, tuple):
            if kind[0] == kind[1]:
                return kind[0]
            if (kind[1] - kind[0]).bit_length() > _MOST_BITS:
                raise Unprovable("an integer grows too large")
        return self.unknown(kind, self.term(key, kind, *operands))

    def require(self, holds: Value, code: ErrorCode, message: str, *shown: Any, hint: str = "") -> None:
        if isinstance(holds, Unknown):
            self.oblige(holds, code)
        else:
            super().require(holds, code, "it is undefined, or fails an assertion")

    def can_scan(self, op: Operation) -> bool:
        """NumPy's running sums take only numbers, in the type as written."""
        return False

    # Bools and integers

    def both(self, a: UnknownBool, b: Value) -> Value:
        if isinstance(b, int):
            return a if b else False
        return self.apply("both", ir.BOOL, a, self.lifted(ir.BOOL, b))

    def choose(self, dtype: ir.DType, condition: Value, then: Value, otherwise: Value) -> Value:
        if isinstance(condition, int) or not any_unknown(condition, then, otherwise):
            return super().choose(dtype, condition, then, otherwise)
        if dtype is ir.HANDLE:
            raise Unprovable("the data chooses between pointers")
        if dtype.is_bool and (isinstance(then, int) or isinstance(otherwise, int)):
            if not isinstance(then, int):
                condition, then, otherwise = condition ^ True, otherwise, then
            return condition | otherwise if then else (condition ^ True) & otherwise
        a, b = self.lifted(dtype, then), self.lifted(dtype, otherwise)
        kind = ranges.hull(ends(a), ends(b)) if isinstance(a, UnknownInteger) else dtype
        return self.apply("choose", kind, self.lifted(ir.BOOL, condition), a, b)

    def on_integers(self, key: Any, kind: Kind, *operands: Value) -> Value:
        return self.apply(key, kind, *[self.lifted(ir.INT64, each) for each in operands])

    def integer(self, name: str, a: Value, b: Value) -> Value:
        if isinstance(a, int) and name in ("add", "mul"):
            a, b = b, a
        if isinstance(b, int):
            if name in ("lshift", "rshift"):
                return a * (1 << b) if name == "lshift" else a // (1 << b)
            if b == {"add": 0, "sub": 0, "mul": 1, "floordiv": 1}.get(name):
                return a
        return self.on_integers(name, ranges.OF_OPERATOR[_NODES[name]](ends(a), ends(b)), a, b)

    def less(self, a: Value, b: Value) -> Value:
        truth = settled_order(a, b)
        return self.on_integers("less", ir.BOOL, a, b) if truth is None else truth

    def fits(self, dtype: ir.DType, value: Value) -> Value:
        if not isinstance(value, UnknownInteger):
            return super().fits(dtype, value)
        return _is_inside(dtype, value) or self.apply(("fits", dtype), ir.BOOL, value)

    def wrap(self, dtype: ir.DType, value: Value) -> Value:
        if not isinstance(value, UnknownInteger):
            return super().wrap(dtype, value)
        return value if _is_inside(dtype, value) else self.apply(("wrap", dtype), kind_of(dtype), value)

    def fitted(self, dtype: ir.DType, value: UnknownInteger) -> Value:
        """The value of an expression of `dtype`. Wherever it does not fit, the run has stopped."""
        return self.wrap(dtype, value)

    # Floats

    def on_floats(self, name: str, dtype: ir.DType, kind: Kind, *operands: Value) -> Value:
        return self.apply((name, dtype), kind, *[self.lifted(dtype, each) for each in operands])

    def add(self, dtype: ir.DType, a: Value, b: Value) -> Value:
        return self.on_floats("fadd", dtype, dtype, a, b) if any_unknown(a, b) else super().add(dtype, a, b)

    def subtract(self, dtype: ir.DType, a: Value, b: Value) -> Value:
        return self.on_floats("fsub", dtype, dtype, a, b) if any_unknown(a, b) else super().subtract(dtype, a, b)

    def multiply(self, dtype: ir.DType, a: Value, b: Value) -> Value:
        return self.on_floats("fmul", dtype, dtype, a, b) if any_unknown(a, b) else super().multiply(dtype, a, b)

    def divide(self, dtype: ir.DType, a: Value, b: Value) -> Value:
        return self.on_floats("fdiv", dtype, dtype, a, b) if any_unknown(a, b) else super().divide(dtype, a, b)

    def compare(self, dtype: ir.DType, relation: Callable[[Any, Any], Any], a: Value, b: Value) -> Value:
        if not any_unknown(a, b):
            return super().compare(dtype, relation, a, b)
        if relation is operator.ne:
            return self.compare(dtype, operator.eq, a, b) ^ True
        if relation in (operator.gt, operator.ge):
            relation, a, b = operator.lt if relation is operator.gt else operator.le, b, a
        return self.on_floats(f"f{relation.__name__}", dtype, ir.BOOL, a, b)

    def is_finite(self, dtype: ir.DType, value: Value) -> Value:
        return (
            self.on_floats("finite", dtype, ir.BOOL, value) if any_unknown(value) else super().is_finite(dtype, value)
        )

    def has_bits(self, dtype: ir.DType, value: Value) -> Value:
        return (
            self.on_floats("has_bits", dtype, ir.BOOL, value) if any_unknown(value) else super().has_bits(dtype, value)
        )

    def intrinsic(self, op: Operation, *operands: Value) -> Value:
        """Any function at all of its operands, unless its meaning is integer arithmetic."""
        if not any_unknown(*operands):
            return super().intrinsic(op, *operands)
        record = ir.INTRINSICS[op.key]
        if record.meaning and not any(dtype.is_float or dtype.is_bool for dtype in (op.dtype, *op.operand_types)):
            with suppress(Unprovable, TypeError, AttributeError):
                return record.meaning(SimpleNamespace(dtype=op.source), *operands)
        lifted = [self.lifted(dtype, each) for dtype, each in zip(op.operand_types, operands, strict=True)]
        if record.defined_on(op.source) != (-math.inf, math.inf):
            self.oblige(self.apply(("defined", op), ir.BOOL, *lifted), codes.NAN_BITS)
        return self.apply(("call", op), (-SATURATED, SATURATED) if op.dtype.is_integer else op.dtype, *lifted)

    # Conversions

    def convert(self, dtype: ir.DType, source: ir.DType, value: Value) -> Value:
        if not any_unknown(value):
            return super().convert(dtype, source, value)
        return self.apply(("convert", dtype, source) if source.is_float else ("from_integer", dtype), dtype, value)

    def truncate(self, source: ir.DType, value: Value) -> Value:
        if not any_unknown(value):
            return super().truncate(source, value)
        most = min(int(source.format.largest), SATURATED)
        return self.on_floats("truncate", source, (-most, most), value)

    def to_bits(self, source: ir.DType, value: Value) -> Value:
        if not any_unknown(value):
            return super().to_bits(source, value)
        return self.on_floats("to_bits", source, (0, (1 << source.bits) - 1), value)

    def from_bits(self, dtype: ir.DType, bits: Value) -> Value:
        return self.apply(("from_bits", dtype), dtype, bits) if any_unknown(bits) else super().from_bits(dtype, bits)


def settled_order(a: Value, b: Value) -> bool | None:
    """Whether `a < b`, if their ranges say."""
    (a_low, a_high), (b_low, b_high) = ends(a), ends(b)
    return a_high < b_low if a_high < b_low or a_low >= b_high else None


def _is_inside(dtype: ir.DType, value: Integers) -> bool:
    return dtype.min_int <= value.low and value.high <= dtype.max_int
