"""The oracle's values as terms.

Integers are exact. The result of an operation on floats is an unknown that lies within a rounding error of the exact
one, which is all that a proof relies on.
"""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from bufir import ir
from bufir.codes import ErrorCode
from bufir.errors import IRError
from irtrial.oracle import Domain, Operation, Pointer, Value
from irtrial.oracle.numbers import NUMBERS
from irtrial.symbolic import terms
from irtrial.symbolic.floats import (
    EXACT,
    INFINITY,
    as_float,
    is_finite,
    is_float,
    is_nan,
    nearest_float,
    ratio,
    real,
    scaled,
    towards_zero,
    unknown,
)
from irtrial.symbolic.terms import Inexpressible, Role, Term, bounds, choice
from irtrial.symbolic.traversal import sources

Require = Callable[[Value, ErrorCode, str, tuple[Any, ...], str], None]


def _are_numbers(*values: Value) -> bool:
    return not any(isinstance(each, Term | Fraction) for each in values)


def _finite_ends(value: Value) -> tuple[float, float] | None:
    low, high = bounds(value)
    return (float(low), float(high)) if low > -INFINITY and high < INFINITY else None


class Terms(Domain):
    def __init__(self, require: Require, prefer: Callable[[Value], None]) -> None:
        self._require, self._prefer = require, prefer
        self._results: dict[Any, Term] = {}

    def require(self, holds: Value, code: ErrorCode, message: str, *shown: Any, hint: str = "") -> None:
        if holds is not True:
            self._require(holds, code, message, shown, hint)

    def choose(self, dtype: ir.DType, condition: Value, then: Value, otherwise: Value) -> Value:
        if type(condition) is not Term:
            return then if condition else otherwise
        if isinstance(then, Pointer):
            raise Inexpressible("it chooses between pointers")
        return choice(condition, real(then), real(otherwise))

    def negate(self, condition: Value) -> Value:
        return terms.negation(condition)

    def wrap(self, dtype: ir.DType, value: Value) -> Value:
        return terms.wrapped(value, dtype.min_int, dtype.max_int)

    # Floats

    def literal(self, dtype: ir.DType, number: float) -> Value:
        return NUMBERS.literal(dtype, number)

    def add(self, dtype: ir.DType, a: Value, b: Value) -> Value:
        return self._arithmetic(NUMBERS.add, operator.add, dtype, a, b)

    def subtract(self, dtype: ir.DType, a: Value, b: Value) -> Value:
        return self._arithmetic(NUMBERS.subtract, operator.sub, dtype, a, b)

    def multiply(self, dtype: ir.DType, a: Value, b: Value) -> Value:
        return self._arithmetic(NUMBERS.multiply, operator.mul, dtype, a, b)

    def divide(self, dtype: ir.DType, a: Value, b: Value) -> Value:
        return self._arithmetic(NUMBERS.divide, ratio, dtype, a, b)

    def _arithmetic(self, rounded: Callable[..., float], exact: Any, dtype: ir.DType, a: Value, b: Value) -> Value:
        if _are_numbers(a, b):
            return rounded(dtype, a, b)
        if exact is operator.mul and (product := scaled(dtype, a, b) or scaled(dtype, b, a)):
            return product[0]
        key, a, b = (exact, dtype, _identity(a), _identity(b)), real(a), real(b)
        ends, left, right = None, _finite_ends(a), _finite_ends(b)
        if left and right and not (exact is ratio and right[0] <= 0 <= right[1]):
            corners = [rounded(dtype, x, y) for x in left for y in right]
            is_square = exact is operator.mul and a is b
            ends = _hull([max(each, 0.0) for each in corners] + [0.0] if is_square else corners)
        return self._rounded(key, dtype, exact, (a, b), ends)

    def _rounded(self, key: Any, dtype: ir.DType, exact: Any, operands: tuple[Value, ...], ends: Any) -> Term:
        def fact(result: Term) -> Value:
            value = exact(*result.args)
            ordinary = terms.all_of([(each > -INFINITY) & (each < INFINITY) for each in result.args])
            ordinary &= is_finite(dtype, value) & (result.args[1] != 0 if exact is ratio else True)
            error = terms.magnitude(value) * Fraction(2, 1 << dtype.format.digits) + Fraction(dtype.format.smallest)
            near = (result <= value + error) & (result >= value - error) & is_finite(dtype, result)
            near &= terms.implication(value >= 0, result >= 0) & terms.implication(value <= 0, result <= 0)
            spreads = terms.implication(terms.any_of(map(is_nan, result.args)), is_nan(result))
            return is_float(dtype, result) & terms.implication(ordinary, near) & spreads

        return self._result(key, dtype, operands, ends, fact=fact, ideal=lambda result: result == exact(*result.args))

    def _result(self, key: Any, dtype: ir.DType, operands: tuple[Value, ...], ends: Any = None, **fields: Any) -> Term:
        """Each has a function of its own, since operands that are equal as reals may differ in their bits."""
        if key not in self._results:
            self._results[key] = unknown("result", Role.ESTIMATE, dtype, ends, flows=None, **fields)(*operands)
        return self._results[key]

    def compare(self, dtype: ir.DType, relation: Callable[[Any, Any], Any], a: Value, b: Value) -> Value:
        if _are_numbers(a, b):
            return relation(a, b)
        a, b = real(a), real(b)
        unordered = is_nan(a) | is_nan(b)
        return unordered | (a != b) if relation is operator.ne else terms.negation(unordered) & relation(a, b)

    def extreme(self, dtype: ir.DType, relation: Callable[[Any, Any], Any], a: Value, b: Value) -> Value:
        condition = self.compare(dtype, relation, a, b)
        if type(condition) is not Term:
            return a if condition else b
        (low, high), (least, most) = bounds(real(a)), bounds(real(b))
        if most > INFINITY:
            return choice(condition, real(a), real(b))
        if relation is operator.lt:
            return choice(condition, real(a), real(b), (min(low, least), most if high > INFINITY else min(high, most)))
        floor = least if high > INFINITY else max(low, least)
        return choice(condition, real(a), real(b), (floor, max(min(high, INFINITY), most)))

    def is_finite(self, dtype: ir.DType, value: Value) -> Value:
        return is_finite(dtype, real(value))

    def has_bits(self, dtype: ir.DType, value: Value) -> Value:
        if _are_numbers(value):
            return NUMBERS.has_bits(dtype, value)
        is_copied = terms.is_op(value, "apply") and value.data.role in (Role.INPUT, Role.GIVEN)
        return is_copied or terms.negation(is_nan(value))

    def intrinsic(self, op: Operation, *operands: Value) -> Value:
        if _are_numbers(*operands):
            try:
                return NUMBERS.intrinsic(op, *operands)
            except IRError as error:
                self.require(False, error.code, "{}", error.message, hint=error.hint)
        key, values = (op, *map(_identity, operands)), tuple(map(real, operands))
        record = ir.INTRINSICS[str(op.key)]
        is_whole_power = len(operands) == 2 and isinstance(operands[1], float) and operands[1].is_integer()
        if op.source.is_float and record.domain != (-math.inf, math.inf) and not is_whole_power:
            self._prefer((values[0] >= real(float(record.domain[0]))) & (values[0] <= real(float(record.domain[1]))))
        if exact := EXACT.get(record.name):
            return exact(op.source, *values)
        if record.name in ("clz", "popcount"):
            return self._result(key, op.dtype, values, (0, op.source.bits))
        return self._result(key, op.dtype, values, _image(op, record, values) if op.dtype.is_float else None)

    # Conversions

    def convert(self, dtype: ir.DType, source: ir.DType, value: Value) -> Value:
        if _are_numbers(value):
            return NUMBERS.convert(dtype, source, value)
        low, high = bounds(value)
        if dtype.format.holds(source.format) if source.is_float else max(-low, high) <= 1 << dtype.format.digits:
            return value
        if not source.is_float and dtype.format.has_infinity and not sources(value):
            return nearest_float(dtype, value)
        ends = _finite_ends(value) if source.is_float else (low, high)
        image = ends and _hull([NUMBERS.convert(dtype, source, end) for end in ends])
        return self._rounded((dtype, _identity(value)), dtype, lambda same: same, (value,), image)

    def truncate(self, source: ir.DType, value: Value) -> Value:
        return towards_zero(real(value))

    def to_bits(self, source: ir.DType, value: Value) -> Value:
        if _are_numbers(value):
            return NUMBERS.to_bits(source, value)
        return self._result(("bits", source, _identity(value)), ir.UINT64, (value,), (0, (1 << source.bits) - 1))

    def from_bits(self, dtype: ir.DType, bits: Value) -> Value:
        if _are_numbers(bits):
            return NUMBERS.from_bits(dtype, bits)
        return self._result(("float", dtype, _identity(bits)), dtype, (bits,))


def _identity(value: Value) -> Any:
    return value.serial if type(value) is Term else repr(value)


def _hull(values: list[float]) -> tuple[float, float] | None:
    return None if any(map(math.isnan, values)) else (min(values), max(values))


def _image(op: Operation, record: ir.Intrinsic, operands: tuple[Value, ...]) -> tuple[float, float] | None:
    """The range of a function of one operand, from its values at the ends and wherever it turns."""
    low, high = map(as_float, bounds(operands[0]))
    if len(operands) > 1 or not record.domain[0] <= low <= high <= record.domain[1]:
        return None
    turns = record.turns([(low, high)], 0)
    if turns is None:
        return None
    points = [low, high, *turns, *[0.0, -0.0] * (low <= 0 <= high)]
    ends = _hull([NUMBERS.intrinsic(op, NUMBERS.literal(op.source, point)) for point in points])
    # A library's function is only monotonic to within its own error.
    slack = 2.0 ** (2 - op.dtype.format.digits) if record.is_inexact else 0.0
    return ends and _hull([ends[0] - abs(ends[0]) * slack, ends[1] + abs(ends[1]) * slack])
