"""What each operator does to one lane."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from bufir import codes, ir
from bufir.errors import IRError
from irtrial.errors import INEXACT_DECISION
from irtrial.oracle import floats

Operator = Callable[..., Any]
Operation = ir.Binary | ir.Not | ir.Cast | ir.Call


def _truncated_quotient(a: int, b: int) -> int:
    return a // b if (a < 0) == (b < 0) else -(-a // b)


_NEVER_ROUNDED: dict[type[ir.Binary], Operator] = {
    ir.EQ: operator.eq,
    ir.NE: operator.ne,
    ir.LT: operator.lt,
    ir.LE: operator.le,
    ir.GT: operator.gt,
    ir.GE: operator.ge,
    ir.BitAnd: operator.and_,
    ir.BitOr: operator.or_,
    ir.BitXor: operator.xor,
    ir.Min: lambda a, b: a if a < b else b,
    ir.Max: lambda a, b: a if a > b else b,
}
ON_INTEGERS: dict[type[ir.Binary], Operator] = {
    ir.Add: operator.add,
    ir.Sub: operator.sub,
    ir.Mul: operator.mul,
    ir.FloorDiv: operator.floordiv,
    ir.FloorMod: operator.mod,
    ir.Div: _truncated_quotient,
    ir.Mod: lambda a, b: a - b * _truncated_quotient(a, b),
}
_ON_FLOATS: dict[type[ir.Binary], Operator] = {
    ir.Add: operator.add,
    ir.Sub: operator.sub,
    ir.Mul: operator.mul,
    ir.Div: floats.divide,
}
_FLOAT_TESTS: dict[str, Operator] = {"isnan": math.isnan, "isinf": math.isinf, "isfinite": math.isfinite}


def operands_of(node: Operation) -> tuple[ir.Expr, ...]:
    if isinstance(node, ir.Binary):
        return node.a, node.b
    return node.args if isinstance(node, ir.Call) else (node.value,)


def operator_of(node: Operation) -> Operator:
    """The function from one lane of each operand to that lane of the result."""
    if isinstance(node, ir.Not):
        return operator.not_
    if isinstance(node, ir.Cast):
        return _cast(node)
    if isinstance(node, ir.Call):
        return _call(node)
    if type(node) in _NEVER_ROUNDED:
        return _NEVER_ROUNDED[type(node)]
    if isinstance(node, ir.ShiftLeft | ir.ShiftRight):
        return _shift(node)
    if node.dtype.is_float:
        exact, rounded = _ON_FLOATS[type(node)], floats.rounding(node.dtype)
        return lambda a, b: rounded(exact(a, b))
    return _integer_arithmetic(node)


def wrap(value: int, dtype: ir.DType) -> int:
    return (value - dtype.min_int) % (1 << dtype.bits) + dtype.min_int


def fit(value: int, node: ir.Expr, spelling: str) -> int:
    """The result of `node`, whose exact value is `value`."""
    dtype = node.dtype.scalar
    if dtype.wraps or dtype.min_int <= value <= dtype.max_int:
        return wrap(value, dtype)
    hint = "compute in a wider type, or in an unsigned one, which wraps"
    raise IRError(codes.INTEGER_OVERFLOW, f"{spelling} is {value}, which does not fit {dtype}", node.span, hint)


def reinterpret(lanes: Sequence[Any], node: ir.Reinterpret) -> list[Any]:
    """Lanes of the operand as lanes of the result."""
    source, target = node.value.dtype.scalar, node.dtype.scalar
    if source is target:
        return list(lanes)
    for lane in lanes:
        if not floats.has_bits(lane):
            raise unspecified_bits(lane, f"reinterpreted as {target}", node)
    data = b"".join([floats.to_bytes(lane, source) for lane in lanes])
    return [floats.from_bytes(data[at : at + target.size], target) for at in range(0, len(data), target.size)]


def unspecified_bits(value: float, use: str, node: ir.Node) -> IRError:
    if isinstance(value, floats.Interval):
        return IRError(INEXACT_DECISION, f"a result of vector math is {use}", node.span)
    message = f"a computed NaN, whose sign and payload are unspecified, is {use}"
    return IRError(codes.NAN_BITS, message, node.span, "test for it with `T.isnan` first")


def _integer_arithmetic(node: ir.Binary) -> Operator:
    exact, least, greatest = ON_INTEGERS[type(node)], node.dtype.min_int, node.dtype.max_int

    def apply(a: int, b: int) -> int:
        try:
            value: int = exact(a, b)
        except ZeroDivisionError:
            raise IRError(codes.DIVISION_BY_ZERO, f"{a} {node.symbol} {b} divides by zero", node.span) from None
        return value if least <= value <= greatest else fit(value, node, f"{a} {node.symbol} {b}")

    return apply


def _shift(node: ir.ShiftLeft | ir.ShiftRight) -> Operator:
    dtype, leftwards = node.dtype.scalar, isinstance(node, ir.ShiftLeft)

    def apply(a: int, count: int) -> int:
        if not 0 <= count < dtype.bits:
            message = f"{a} {node.symbol} {count}, but {dtype} shifts by 0 to {dtype.bits - 1}"
            raise IRError(codes.SHIFT_OUT_OF_RANGE, message, node.span)
        return wrap(a << count, dtype) if leftwards else a >> count

    return apply


def _cast(node: ir.Cast) -> Operator:
    source, target = node.value.dtype.scalar, node.dtype.scalar

    def truncate(value: float) -> int:
        if math.isfinite(value) and target.min_int <= int(value) <= target.max_int:
            return int(value)
        raise IRError(codes.CAST_OUT_OF_RANGE, f"{value} does not fit {target}", node.span, "clamp it first")

    if source is target:
        return lambda value: value
    if target.is_bool:
        return bool
    if target.is_float:
        return floats.rounding(target) if source.is_float else lambda value: floats.float_of_int(value, target)
    return truncate if source.is_float else lambda value: wrap(value, target)


def _call(node: ir.Call) -> Operator:
    dtype = node.dtype.scalar

    def undefined() -> None:
        raise IRError(codes.UNINITIALISED_READ, "`T.undef()` has no value", node.span)

    match node.name:
        case "undef":
            return undefined
        case "likely":
            return bool
        case "handle_add_byte_offset":
            return lambda pointer, shift: pointer.moved(shift)
        case "bitwise_not":
            return operator.not_ if dtype.is_bool else lambda value: wrap(~value, dtype)
        case "popcount":
            return lambda value: (value % (1 << dtype.bits)).bit_count()
        case "clz":
            return lambda value: dtype.bits - (value % (1 << dtype.bits)).bit_length()
        case "abs" if dtype.is_integer:
            return lambda value: fit(abs(value), node, f"abs({value})")
        case name if name in _FLOAT_TESTS:
            return _FLOAT_TESTS[name]
    wide, rounded = math_function(node), floats.rounding(dtype)
    return lambda *operands: rounded(wide(*operands))


def math_function(node: ir.Call) -> Callable[..., float]:
    """A math function in the type that it is computed in, which for float16 is float32."""
    bits = node.dtype.bits
    rounded = floats.rounding(ir.FLOAT64 if bits == 64 else ir.FLOAT32)
    if node.name == "rsqrt":
        sqrt = floats.libm("sqrt", 1, bits)
        return lambda x: rounded(floats.divide(1.0, sqrt(x)))
    if node.name == "sigmoid":
        exp = floats.libm("exp", 1, bits)
        return lambda x: rounded(1.0 / rounded(1.0 + exp(-x)))
    function = floats.libm(node.name, len(node.args), bits)

    def copysign(magnitude: float, sign: float) -> float:
        if isinstance(sign, floats.KnownNaN):
            return function(magnitude, -1.0 if sign.bits >> bits - 1 else 1.0)
        if sign != sign and magnitude == magnitude:
            raise unspecified_bits(sign, "the sign operand of `T.copysign`", node)
        return function(magnitude, sign)

    def absorbing_nan(a: float, b: float) -> float:
        # pow(1, NaN), pow(NaN, 0) and hypot(inf, NaN) are numbers, but libms differ if the NaN is signalling.
        value, quiet = function(a, b), floats.QUIET_BIT[bits]
        if value == value and any(isinstance(x, floats.KnownNaN) and not x.bits & quiet for x in (a, b)):
            raise IRError(codes.NAN_BITS, f"`T.{node.name}` of a signalling NaN is unspecified here", node.span)
        return value

    return {"copysign": copysign, "pow": absorbing_nan, "hypot": absorbing_nan}.get(node.name, function)
