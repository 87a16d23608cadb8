"""The functions of `T` that give a value. Those with no node of their own are written out in simpler ones."""

import math
import struct
from collections.abc import Callable
from functools import lru_cache, partial, reduce

from bufir import codes, ir
from bufir.errors import IRError
from bufir.extension import on_change
from bufir.ir import FLOAT32, FLOAT64, HANDLE, INT32, INT64, INTRINSICS, DType, Expr
from bufir.script.parser.arguments import Arguments
from bufir.script.parser.calls import accesses, python, vectors
from bufir.script.parser.promotion import (
    as_condition,
    as_expr,
    binary,
    choose,
    common_type,
    convert,
    largest_literal,
    literal,
    promote,
    type_of,
)
from bufir.script.parser.values import TypeVariable, Value, as_dtype, as_items, as_str, expected, type_name, unsupported

_NODES = "Add Sub Mul Div Mod FloorDiv FloorMod Min Max EQ NE LT LE GT GE And Or"
_BINARY: dict[str, type[ir.Binary]] = {name: getattr(ir, name) for name in _NODES.split()}
for _operator, _names in (
    (ir.Add, "add"),
    (ir.Sub, "subtract"),
    (ir.Mul, "multiply"),
    (ir.Div, "div truncdiv"),
    (ir.Mod, "truncmod"),
    (ir.FloorDiv, "floordiv indexdiv"),
    (ir.FloorMod, "floormod indexmod"),
    (ir.BitAnd, "bitwise_and BitwiseAnd"),
    (ir.BitOr, "bitwise_or BitwiseOr"),
    (ir.BitXor, "bitwise_xor BitwiseXor"),
    (ir.ShiftLeft, "shift_left LShift"),
    (ir.ShiftRight, "shift_right RShift"),
):
    _BINARY |= dict.fromkeys(_names.split(), _operator)

_CHAINS: dict[str, type[ir.Binary]] = {"min": ir.Min, "max": ir.Max, "all": ir.And, "any": ir.Or}
_SYNONYMS = {"fabs": "abs", "power": "pow", "BitwiseNot": "bitwise_not"}


def intrinsic(name: str, operands: list[Value], call: Arguments) -> Expr:
    record = INTRINSICS[name]
    alike = operands[:-1] if record.last else operands
    dtype = reduce(common_type, map(type_of, alike))
    if record.kinds == ("float",) and (dtype.is_integer or dtype.is_bool):
        if record.on_integers == "unchanged":
            return as_expr(operands[0])
        if record.on_integers == "refused" and any(isinstance(each, Expr) for each in operands):
            raise IRError(codes.TYPE_MISMATCH, f"`{name}` takes floats, not {dtype}")
        dtype = FLOAT32.with_lanes(dtype.lanes)
    args = [convert(each, dtype) for each in alike]
    if record.last:
        last, wanted = as_expr(operands[-1]), record.operand_types(dtype)[-1]
        is_converted = last.dtype.scalar not in record.last and last.dtype.is_float <= wanted.is_float
        args.append(convert(last, wanted if is_converted else last.dtype.with_lanes(dtype.lanes)))
    result = record.result_type([arg.dtype for arg in args]) or dtype
    return ir.Call(name, tuple(args), dtype=result, span=call.span)


def _math(call: Arguments) -> Value:
    name = _SYNONYMS.get(call.name, call.name)
    record = INTRINSICS[name]
    signature = " ".join("xyzuvw"[: record.arity])
    *operands, asked = (
        call.take(f"{signature} dtype?") if record.cast_to else [*call.without_dtype().take(signature), None]
    )
    dtype = as_dtype(asked) if asked else record.cast_to
    if not operands:
        return ir.Call(name, (), dtype=record.result or dtype or INT32, span=call.span)
    value = intrinsic(name, operands, call)
    return convert(value, dtype if asked else dtype.with_lanes(value.dtype.lanes)) if dtype else value


def function(path: str) -> Callable[[Arguments], Value] | None:
    """What builds a call of `path`."""
    is_intrinsic = path.startswith("T.") and path[2:] in INTRINSICS
    return FUNCTIONS.get(path) or (_math if is_intrinsic else None)


@lru_cache(maxsize=1024)
def builder(path: str) -> Callable[[Arguments], Value] | None:
    """Like `function`, but the name of a type builds a value too."""
    if build := function(path):
        return build
    return partial(typed, ir.dtype(name)) if (name := type_name(path)) else None


on_change(builder.cache_clear)


def _extern(call: Arguments) -> Value:
    result, symbol, *operands = call.with_dtype_first().take_all(2)
    name = as_str(symbol)
    if call.name == "call_intrin" and name.partition(".")[0] in ("tir", "tirx"):
        path = f"T.{name.partition('.')[2]}"
        if build := function(path):
            return convert(build(Arguments(call.context, path, call.span, operands, {})), as_dtype(result))
    libm = {each.libm: key for key, each in reversed(INTRINSICS.items()) if each.libm} | {"nearbyint": "nearbyint"}
    known, dtype = (libm[name], FLOAT64) if name in libm else (libm.get(name.removesuffix("f")), FLOAT32)
    if known is None:
        raise unsupported(f"a call of the external function `{name}`", "only libm's math functions can be called")
    if as_dtype(result) is not dtype or len(operands) != INTRINSICS[known].arity:
        raise call.misused(f"does not match the C declaration of `{name}`")
    return intrinsic(known, [convert(operands[0], dtype), *operands[1:]], call)


def typed(dtype: DType, call: Arguments) -> Value:
    """`T.float32(1)`, a literal; `T.float32(x)`, a cast; `T.int32()`, a variable that is yet to be bound."""
    value = call.take("dtype? storage_scope? is_size_var?" if dtype is HANDLE else "expr? is_size_var?")[0]
    if value is None or dtype is HANDLE:
        return call.context.declare("", dtype, call.span)
    return convert(_float(value) if isinstance(value, str) and dtype.is_float else value, dtype, call.span)


def _float(text: str) -> float:
    try:
        if text.startswith("nan:"):  # a NaN with a payload, as the bits of a float64
            return float(struct.unpack(">d", bytes.fromhex(text[4:]))[0])
        return float(text)
    except (ValueError, struct.error):
        raise expected("a number", text) from None


def _declare(call: Arguments) -> Value:
    if call.name == "var":
        dtype, _ = call.take("dtype name?")
    else:
        _, dtype = call.take("name dtype")
    return call.context.declare("", as_dtype(dtype), call.span)


def _conversion(call: Arguments) -> Value:
    if call.name == "cast":
        first, second = call.take("value dtype")
        return convert(first, as_dtype(second), call.span)
    first, second = call.with_dtype_first().take("dtype value")
    if call.name == "reinterpret" and isinstance(second, str):
        first, second = second, first
    dtype, value = as_dtype(first), as_expr(second)
    if call.name == "reinterpret":
        return ir.Reinterpret(value, dtype=dtype, span=call.span)
    if value.dtype.lanes == 1 and dtype.lanes != 1:
        return convert(value, dtype, call.span)
    return ir.Cast(value, dtype=dtype, span=call.span)


def _immediate(call: Arguments) -> Value:
    if call.name == "const":
        value, dtype = call.take("value dtype?")
    else:
        dtype, value = call.take("dtype value")
    return convert(value, as_dtype(dtype) if dtype else type_of(value))


def _extreme(call: Arguments) -> Value:
    dtype = as_dtype(call.take("dtype")[0])
    if call.name == "infinity":
        return literal(math.inf, dtype)
    if not dtype.is_float:
        return literal(dtype.min_int if call.name == "min_value" else dtype.max_int, dtype)
    return literal(-largest_literal(dtype) if call.name == "min_value" else largest_literal(dtype), dtype)


def _chain(call: Arguments) -> Value:
    operands = call.without_dtype().take_all(1 if call.name in ("all", "any") else 2)
    return reduce(lambda a, b: binary(_CHAINS[call.name], a, b, call.span), operands)


def _ceildiv(call: Arguments) -> Value:
    a, b = promote(*call.without_dtype().take("lhs rhs"))
    top = ir.Sub(ir.Add(a, b, span=call.span), literal(1, a.dtype), span=call.span)
    return ir.FloorDiv(top, call.context.copy(b), span=call.span)


def _fixed_point_product(call: Arguments) -> Value:
    """`x * y * 2**(shift - q)` in 64 bits, with halves rounded up."""

    def apply(operator: type[ir.Binary], a: Value, b: Value) -> Expr:
        return binary(operator, a, b, call.span)

    def wide(value: Value) -> Expr:
        return convert(value, INT64.with_lanes(type_of(value).lanes))

    if call.name == "q_multiply_shift":
        x, y, q, s = map(as_expr, call.without_dtype().take("x y q s"))
        left, right = apply(ir.Max, s, 0), apply(ir.Max, apply(ir.Sub, 0, call.context.copy(s)), 0)
    else:
        x, y, left, right, q, shifts_left, _ = map(
            as_expr, call.without_dtype().take("x y ls rs q is_lshift is_rshift")
        )
        left = choose(ir.Select, shifts_left, left, 0, call.span)
    product = apply(ir.Mul, apply(ir.ShiftLeft, wide(x), wide(left)), wide(y))
    total = wide(apply(ir.Add, right, q))
    half = apply(ir.ShiftLeft, 1, apply(ir.Sub, call.context.copy(total), 1))
    rounded = apply(ir.ShiftRight, apply(ir.Add, product, half), total)
    return convert(rounded, INT32.with_lanes(rounded.dtype.lanes))


def _byte_offset(call: Arguments) -> Value:
    return intrinsic("handle_add_byte_offset", call.take("handle offset dtype?")[:2], call)


def _python(call: Arguments) -> Value:
    """One of Python's own functions. On constants it gives a constant."""
    if call.path in ("min", "max") and len(call.positional) == 1 and (items := as_items(call.positional[0])):
        call.positional = [*items]
        if len(items) == 1:
            return items[0]
    if call.path in ("min", "max", "abs") and any(isinstance(each, Expr) for each in call.positional):
        return _math(call) if call.path == "abs" else _chain(call)
    return python.called(call)


def _type_variable(call: Arguments) -> Value:
    call.take("name bound?")
    return TypeVariable()


def _conditional(kind: type[ir.Conditional], signature: str, call: Arguments) -> Value:
    condition, then, otherwise = call.without_dtype().take(signature)
    return choose(kind, condition, then, otherwise, call.span)


def _binary(call: Arguments) -> Value:
    a, b = call.without_dtype().take("a b")
    result = binary(_BINARY[call.name], a, b, call.span)
    if isinstance(result, ir.Mod) and result.dtype.is_float:
        return intrinsic("fmod", [result.a, result.b], call)
    return result


def _each(names: str, build: Callable[[Arguments], Value]) -> dict[str, Callable[[Arguments], Value]]:
    return {f"T.{name}": build for name in names.split()}


FUNCTIONS: dict[str, Callable[[Arguments], Value]] = {
    **_each(" ".join(_SYNONYMS), _math),
    **_each(" ".join(_BINARY), _binary),
    **_each(" ".join(_CHAINS), _chain),
    **_each("call_extern call_pure_extern call_intrin", _extern),
    **_each("cast Cast reinterpret", _conversion),
    **_each("const IntImm FloatImm", _immediate),
    **_each("min_value max_value infinity", _extreme),
    **_each("var Var SizeVar", _declare),
    **_each("q_multiply_shift q_multiply_shift_per_axis", _fixed_point_product),
    **_each("Ramp ramp", vectors.ramp),
    **_each("Broadcast broadcast", vectors.broadcast),
    **_each("vectorlow vectorhigh vectorcombine", vectors.vector_part),
    **_each("handle_add_byte_offset ptr_byte_offset", _byte_offset),
    **_each("ignore_loop_partition tvm_thread_invariant", lambda call: call.take("value")[0]),
    **dict.fromkeys(python.FUNCTIONS, _python),
    "TypeVar": _type_variable,
    "T.ceildiv": _ceildiv,
    "T.Not": lambda call: ir.Not(as_condition(call.take("a")[0]), span=call.span),
    "T.Select": partial(_conditional, ir.Select, "condition true_value false_value"),
    "T.if_then_else": partial(_conditional, ir.IfThenElse, "cond t f"),
    "T.Shuffle": vectors.shuffle,
    "T.get_active_lane_mask": vectors.active_lanes,
    "T.type_annotation": lambda call: as_dtype(call.take("dtype")[0]),
    "T.Range": lambda call: tuple(call.take_all(1)) if len(call.positional) > 1 else (0, *call.take("end")),
    "T.target": lambda call: call.take("target host?")[0],
    "T.iter_var": lambda call: call.take("v dom? iter_type? thread_tag?")[0],
    "T.StringImm": lambda call: as_str(call.take("value")[0]),
    "T.access": accesses.location,
    "T.address_of": accesses.address_of,
    "T.tvm_access_ptr": accesses.tvm_access_ptr,
    "T.masked_load": accesses.masked_load,
    "T.BufferLoad": accesses.buffer_load,
}
