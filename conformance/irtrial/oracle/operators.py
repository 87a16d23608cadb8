"""What each operator does to one lane, in any domain."""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from bufir import codes, ir
from irtrial.oracle.domain import Domain, Operation, Value
from irtrial.seams import OPERATORS, OUTCOMES

_RELATIONS: dict[Any, Callable[[Any, Any], Any]] = {
    ir.EQ: operator.eq,
    ir.NE: operator.ne,
    ir.LT: operator.lt,
    ir.LE: operator.le,
    ir.GT: operator.gt,
    ir.GE: operator.ge,
    ir.Min: operator.lt,
    ir.Max: operator.gt,
}

# Undefined behaviour


def fit(d: Domain, dtype: ir.DType, exact: Value, spelling: str, *shown: Value) -> Value:
    """The result of integer arithmetic whose exact value is `exact` [int-wrap, int-overflow]."""
    if dtype.is_modular:
        return d.wrap(dtype, exact)
    if outcome := OUTCOMES.get(codes.INTEGER_OVERFLOW):
        return d.choose(dtype, d.fits(dtype, exact), exact, outcome(d, dtype, exact))
    message = spelling + " is {}, which does not fit {}"
    hint = "compute in a wider type, or in an unsigned one, which wraps"
    d.require(d.fits(dtype, exact), codes.INTEGER_OVERFLOW, message, *shown, exact, dtype, hint=hint)
    return exact


def divisor(d: Domain, symbol: str, a: Value, b: Value) -> Value:
    d.require(b != 0, codes.DIVISION_BY_ZERO, "{} {} {} divides by zero", a, symbol, b)
    return b


def shift_count(d: Domain, dtype: ir.DType, symbol: str, a: Value, count: Value) -> Value:
    message, most = "{} {} {}, but {} shifts by 0 to {}", dtype.bits - 1
    d.require((count >= 0) & (count <= most), codes.SHIFT_OUT_OF_RANGE, message, a, symbol, count, dtype, most)
    return count


def truncated(d: Domain, dtype: ir.DType, source: ir.DType, value: Value) -> Value:
    fault = (codes.CAST_OUT_OF_RANGE, "{} does not fit {}", value, dtype)
    d.require(d.is_finite(source, value), *fault, hint="clamp it first")
    whole = d.truncate(source, value)
    d.require(d.fits(dtype, whole), *fault, hint="clamp it first")
    return whole


def require_bits(d: Domain, has_bits: Value, use: str, *shown: Any) -> None:
    message = "a computed NaN, whose sign and payload are unspecified, is " + use
    d.require(has_bits, codes.NAN_BITS, message, *shown, hint="test for it with `T.isnan` first")


def uninitialised(d: Domain, dtype: ir.DType, message: str, *shown: Any) -> Value:
    """The value of what has none."""
    outcome = OUTCOMES.get(codes.UNINITIALISED_READ)
    d.require(outcome is not None, codes.UNINITIALISED_READ, message, *shown)
    return outcome and outcome(d, dtype)


# Arithmetic


@OPERATORS.defines(ir.Add)
def add(d: Domain, op: Operation, a: Value, b: Value) -> Value:
    return d.add(op.dtype, a, b) if op.dtype.is_float else fit(d, op.dtype, a + b, "{} + {}", a, b)


@OPERATORS.defines(ir.Sub)
def subtract(d: Domain, op: Operation, a: Value, b: Value) -> Value:
    return d.subtract(op.dtype, a, b) if op.dtype.is_float else fit(d, op.dtype, a - b, "{} - {}", a, b)


@OPERATORS.defines(ir.Mul)
def multiply(d: Domain, op: Operation, a: Value, b: Value) -> Value:
    return d.multiply(op.dtype, a, b) if op.dtype.is_float else fit(d, op.dtype, a * b, "{} * {}", a, b)


@OPERATORS.defines(ir.Div)
def divide(d: Domain, op: Operation, a: Value, b: Value) -> Value:
    if op.dtype.is_float:
        return d.divide(op.dtype, a, b)
    return fit(d, op.dtype, _towards_zero(d, op, a, divisor(d, "/", a, b)), "{} / {}", a, b)


@OPERATORS.defines(ir.Mod)
def remainder(d: Domain, op: Operation, a: Value, b: Value) -> Value:
    return a - b * _towards_zero(d, op, a, divisor(d, "truncmod", a, b))


@OPERATORS.defines(ir.FloorDiv)
def floor_divide(d: Domain, op: Operation, a: Value, b: Value) -> Value:
    return fit(d, op.dtype, a // divisor(d, "//", a, b), "{} // {}", a, b)


@OPERATORS.defines(ir.FloorMod)
def floor_modulo(d: Domain, op: Operation, a: Value, b: Value) -> Value:
    return a % divisor(d, "%", a, b)


@OPERATORS.defines(ir.Ramp)
def ramp(d: Domain, op: Operation, base: Value, stride: Value, lane: Value) -> Value:
    return fit(d, op.dtype, base + lane * stride, "{} + {} * {}", base, lane, stride)


def _towards_zero(d: Domain, op: Operation, a: Value, b: Value) -> Value:
    return d.choose(op.dtype, (a < 0) ^ (b < 0), -1 * (-1 * a // b), a // b)


# Comparison and choice


@OPERATORS.defines(ir.EQ, ir.NE, ir.LT, ir.LE, ir.GT, ir.GE)
def compare(d: Domain, op: Operation, a: Value, b: Value) -> Value:
    if op.source.is_float:
        return d.compare(op.source, _RELATIONS[op.key], a, b)
    return _RELATIONS[op.key](_integer(d, op.source, a), _integer(d, op.source, b))


@OPERATORS.defines(ir.Min, ir.Max)
def extreme(d: Domain, op: Operation, a: Value, b: Value) -> Value:
    if op.dtype.is_float:
        return d.extreme(op.dtype, _RELATIONS[op.key], a, b)
    return d.choose(op.dtype, compare(d, op, a, b), a, b)


@OPERATORS.defines(ir.Select)
def select(d: Domain, op: Operation, condition: Value, then: Value, otherwise: Value) -> Value:
    return d.choose(op.dtype, condition, then, otherwise)


def _integer(d: Domain, dtype: ir.DType, value: Value) -> Value:
    return d.choose(ir.INT32, value, 1, 0) if dtype.is_bool else value


# Bits

OPERATORS.define(ir.Not, lambda d, op, a: d.negate(a))
OPERATORS.define(ir.BitAnd, lambda d, op, a, b: a & b)
OPERATORS.define(ir.BitOr, lambda d, op, a, b: a | b)
OPERATORS.define(ir.BitXor, lambda d, op, a, b: a ^ b)
OPERATORS.define(ir.ShiftLeft, lambda d, op, a, n: d.wrap(op.dtype, a << shift_count(d, op.dtype, "<<", a, n)))
OPERATORS.define(ir.ShiftRight, lambda d, op, a, n: a >> shift_count(d, op.dtype, ">>", a, n))


def unsigned(dtype: ir.DType, value: Value) -> Value:
    """The two's complement bits of an integer."""
    return value % (1 << dtype.bits)


# Intrinsics

OPERATORS.define("undef", lambda d, op: uninitialised(d, op.dtype, "`T.undef()` has no value"))
OPERATORS.define("handle_add_byte_offset", lambda d, op, pointer, shift: pointer.moved(shift))


def call(d: Domain, op: Operation, *operands: Value) -> Value:
    """The rule for an intrinsic that has none of its own."""
    if ir.INTRINSICS[str(op.key)].is_hint:
        return operands[0]
    result, spelling = d.intrinsic(op, *operands), f"{op.key}({', '.join(['{}'] * len(operands))})"
    return fit(d, op.dtype, result, spelling, *operands) if op.dtype.is_integer else result


# Conversions


@OPERATORS.defines(ir.Cast)
def cast(d: Domain, op: Operation, value: Value) -> Value:
    source, target = op.source, op.dtype
    if source is target:
        return value
    if target.is_bool:
        return d.compare(source, operator.ne, value, d.literal(source, 0.0)) if source.is_float else value != 0
    if target.is_float:
        return d.convert(target, ir.INT32 if source.is_bool else source, _integer(d, source, value))
    return truncated(d, target, source, value) if source.is_float else d.wrap(target, _integer(d, source, value))


def reinterpret(d: Domain, target: ir.DType, source: ir.DType, lanes: Sequence[Value], part: int) -> Value:
    """The lane numbered `part` among those of type `target` in the bytes of `lanes`."""
    if source is target:
        return lanes[part]
    if source.is_float:
        for lane in lanes:
            require_bits(d, d.has_bits(source, lane), "reinterpreted as {}", target)
    words = [d.to_bits(source, lane) if source.is_float else unsigned(source, lane) for lane in lanes]
    bits = sum([word << place * source.bits for place, word in enumerate(words)]) >> part * target.bits
    return d.from_bits(target, unsigned(target, bits)) if target.is_float else d.wrap(target, bits)
