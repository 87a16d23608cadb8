"""Values as terms. Integers are exact, and a float is only a name for its bits, on which any function may act."""

import math
import struct
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from bufir import codes, ir
from bufir.codes import ErrorCode
from bufir.errors import IRError
from irtrial.equiv.proof.unknowns import Unprovable
from irtrial.oracle import Domain, Operation, Pointer, Value
from irtrial.oracle.numbers import NUMBERS
from irtrial.symbolic import Role, Symbol, Term, terms
from irtrial.symbolic.traversal import applications

ANY_INTEGER = (-1 << 70, 1 << 70)
"""Holds every value of every type, and a name for every float."""
COMMUTATIVE = ("add", "multiply")


def new_symbol(name: str, kind: ir.DType | tuple[int, int] = ANY_INTEGER, role: Role = Role.ESTIMATE) -> Symbol:
    if isinstance(kind, tuple):
        return Symbol(name, role, terms.Sort.INT, *kind)
    if kind.is_bool:
        return Symbol(name, Role.ESTIMATE, terms.Sort.BOOL)
    return new_symbol(name, ANY_INTEGER if kind.is_float else (kind.min_int, kind.max_int))


def new_index(name: str, extent: Value) -> Term:
    return new_symbol(name, (0, max(terms.bounds(extent)[1] - 1, 0)))()


class Values(Domain):
    """It takes every run to be defined. Both programs share one, and so their functions."""

    def __init__(self) -> None:
        self.keys: dict[Symbol, tuple[Any, ...]] = {}
        """What each function is. One that `Domain` has goes by the name of its method, and that method's types."""
        self.on_require: Callable[[Value, ErrorCode], None] = lambda holds, code: None
        self.nothing = new_symbol("nothing")()
        """What a reduction across threads starts from."""
        self._symbols: dict[tuple[Any, ...], Symbol] = {}
        self._numbers: dict[Term, float] = {}
        self._results: dict[Symbol, ir.DType] = {}

    def function(self, key: tuple[Any, ...], kind: ir.DType | tuple[int, int]) -> Symbol:
        if key not in self._symbols:
            symbol = self._symbols[key] = new_symbol(str(key[0]), kind)
            self.keys[symbol] = key
            if key[0] in COMMUTATIVE:
                symbol.fact = lambda term: term == symbol(*reversed(term.args))
        return self._symbols[key]

    def key_of(self, value: Value) -> tuple[Any, ...]:
        return self.keys.get(value.data, (None,)) if terms.is_op(value, "apply") else (None,)

    def data_in(self, *values: Value) -> list[Term]:
        """The elements that they read, of inputs and of stages that have a name."""
        return [each for each in applications(*values) if self.key_of(each)[0] in ("input", "cut")]

    def read_by(self, value: Value) -> set[Symbol]:
        return {each.data for each in self.data_in(value)}

    def applied(self, symbol: Symbol, *operands: Value) -> Value:
        """On numbers it is worked out, unless that takes a NaN's bits."""
        if symbol in self._results and all(type(each) is not Term or each in self._numbers for each in operands):
            (method, *types), dtype = self.keys[symbol], self._results[symbol]
            with suppress(IRError, OverflowError, ValueError):
                result = getattr(NUMBERS, method)(*types, *[self._numbers.get(each, each) for each in operands])
                if not dtype.is_float or not math.isnan(result):
                    return self.literal(dtype, result) if dtype.is_float else result
        return symbol(*operands)

    def _call(self, key: tuple[Any, ...], dtype: ir.DType, *operands: Value) -> Value:
        symbol = self.function(key, dtype if dtype.is_bool else ANY_INTEGER)
        self._results[symbol] = dtype
        return self.applied(symbol, *operands)

    def require(self, holds: Value, code: ErrorCode, message: str, *shown: Any, hint: str = "") -> None:
        if holds is False or (holds is not True and code == codes.ASSERTION_FAILED):
            raise Unprovable("it may fail an assertion, or is undefined")
        # A check knows only wide bounds on what a late stage holds, and must be told that a result plainly fits.
        if holds is not True or code == codes.INTEGER_OVERFLOW:
            self.on_require(holds, code)

    def choose(self, dtype: ir.DType, condition: Value, then: Value, otherwise: Value) -> Value:
        if type(condition) is Term and isinstance(then, Pointer):
            raise Unprovable("it chooses between pointers")
        return terms.choice(condition, then, otherwise)

    def negate(self, condition: Value) -> Value:
        return terms.negation(condition)

    def wrap(self, dtype: ir.DType, value: Value) -> Value:
        return terms.wrapped(value, dtype.min_int, dtype.max_int)

    def literal(self, dtype: ir.DType, number: float) -> Value:
        number = NUMBERS.literal(dtype, number)
        term = self.function(("literal", dtype, struct.pack("d", number)), dtype)()
        if not math.isnan(number):
            self._numbers[term] = number
        return term

    def number_of(self, literal: Term) -> float:
        return self._numbers.get(literal, math.nan)

    def add(self, dtype: ir.DType, a: Value, b: Value) -> Value:
        return self._call(("add", dtype), dtype, a, b)

    def subtract(self, dtype: ir.DType, a: Value, b: Value) -> Value:
        return self._call(("subtract", dtype), dtype, a, b)

    def multiply(self, dtype: ir.DType, a: Value, b: Value) -> Value:
        return self._call(("multiply", dtype), dtype, a, b)

    def divide(self, dtype: ir.DType, a: Value, b: Value) -> Value:
        return self._call(("divide", dtype), dtype, a, b)

    def compare(self, dtype: ir.DType, relation: Callable[[Any, Any], Any], a: Value, b: Value) -> Value:
        return self._call(("compare", dtype, relation), ir.BOOL, a, b)

    def extreme(self, dtype: ir.DType, relation: Callable[[Any, Any], Any], a: Value, b: Value) -> Value:
        return self._call(("extreme", dtype, relation), dtype, a, b)

    def is_finite(self, dtype: ir.DType, value: Value) -> Value:
        return self._call(("is_finite", dtype), ir.BOOL, value)

    def has_bits(self, dtype: ir.DType, value: Value) -> Value:
        return self._call(("has_bits", dtype), ir.BOOL, value)

    def intrinsic(self, op: Operation, *operands: Value) -> Value:
        return self._call(("intrinsic", op), op.dtype, *operands)

    def convert(self, dtype: ir.DType, source: ir.DType, value: Value) -> Value:
        return self._call(("convert", dtype, source), dtype, value)

    def truncate(self, source: ir.DType, value: Value) -> Value:
        return self._call(("truncate", source), ir.INT64, value)

    def to_bits(self, source: ir.DType, value: Value) -> Value:
        return self._call(("to_bits", source), ir.UINT64, value)

    def from_bits(self, dtype: ir.DType, bits: Value) -> Value:
        return self._call(("from_bits", dtype), dtype, bits)
