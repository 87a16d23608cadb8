"""The intrinsics that have a vector form. They are known by the C in their records; any other goes lane by lane."""

from collections.abc import Callable, Sequence

from bufir import ir
from bufir.codegen.headers import section
from bufir.codegen.syntax import Code, call
from bufir.codegen.vectors.counting import leading_zeros, popcount
from bufir.codegen.vectors.operations import Operations
from bufir.codegen.vectors.registers import Vector, each_lane, float_suffix, signed
from bufir.ir import INTRINSICS

_LIBRARY_GAIN = 20
_IN_LINE = ("exp", "tanh")
_ROUNDINGS = {"rint": 8, "floor": 9, "ceil": 10, "trunc": 11}
"""The operand of x86's rounding instruction."""
_PRODUCTS = {2.0: "a * a", 3.0: "a * a * a", 4.0: "(a * a) * (a * a)"}
_INSTRUCTION_SETS = {16: "b", 32: "d", 64: "e"}
"""As they stand in the names of glibc's vector functions, by the bytes of a vector."""


def vector_gain(node: ir.Call, vector_math: bool) -> int:
    """Roughly how many operations the call costs for one lane, or 0 if it has no vector form."""
    if not node.args or (node.intrinsic.is_inexact and not vector_math):
        return 0
    dtype = node.args[0].dtype.scalar
    if not (_is_in_library(node.intrinsic, dtype) or _spelling(node.intrinsic, dtype) in _FORMS):
        return 0
    return _LIBRARY_GAIN if node.intrinsic.is_inexact else 2


def vector_call(ops: Operations, node: ir.Call, args: Sequence[Vector]) -> Vector:
    intrinsic, dtype = node.intrinsic, node.args[0].dtype.scalar
    if intrinsic.is_hint:
        return args[0]
    wide = [ops.unpacked(arg) for arg in args]
    if _is_in_library(intrinsic, dtype) and intrinsic.libm == "pow" and (power := _small_power(ops, node, wide[0])):
        return ops.packed(power, dtype)
    if _is_in_library(intrinsic, dtype):
        return ops.packed(_from_library(ops, intrinsic, wide), dtype)
    return ops.packed(_FORMS[_spelling(intrinsic, dtype)](ops, intrinsic, wide), node.dtype.scalar)


def _spelling(intrinsic: ir.Intrinsic, dtype: ir.DType) -> str:
    return (intrinsic.c if isinstance(intrinsic.c, str) else intrinsic.c(dtype)) or intrinsic.libm


def _is_in_library(intrinsic: ir.Intrinsic, dtype: ir.DType) -> bool:
    return intrinsic.is_inexact and not intrinsic.last and _spelling(intrinsic, dtype) == intrinsic.libm


def _small_power(ops: Operations, node: ir.Call, base: Vector) -> Vector | None:
    """Products are within 3 ulp. The library takes a hundred times as long, for a negative base."""
    exponent = node.args[1].value if isinstance(node.args[1], ir.Broadcast) else node.args[1]
    if not isinstance(exponent, ir.FloatImm) or exponent.value not in _PRODUCTS:
        return None
    body = f"return {_PRODUCTS[exponent.value]};"
    return ops.call(f"power_{exponent.value:.0f}", base.dtype, base.lanes, [base], body)


def _scalar_calls(ops: Operations, intrinsic: ir.Intrinsic, args: Sequence[Vector]) -> str:
    name = ops.support.libm(intrinsic.name, args[0].dtype)
    return each_lane(args[0].lanes, call(name, *[Code(f"{each}[i]") for each in "abc"[: len(args)]]))


def _from_library(ops: Operations, intrinsic: ir.Intrinsic, args: Sequence[Vector]) -> Vector:
    _, dtype, lanes = args[0]
    size = dtype.size * lanes
    body = section(
        "vector_library_call",
        V=ops.type_of(args[0]),
        BYTES=str(size),
        SYMBOL=f"_ZGV{_INSTRUCTION_SETS[size]}N{lanes}{'v' * len(args)}_{intrinsic.libm}{dtype.c_suffix}",
        PARAMETERS=", ".join(map(ops.type_of, args)),
        ARGUMENTS=", ".join("abc"[: len(args)]),
        OTHERWISE=_scalar_calls(ops, intrinsic, args),
    )
    if dtype is ir.FLOAT32 and intrinsic.libm in _IN_LINE:
        ops.support.fixed("IR_MATH")
        words = {"V": ops.type_of(args[0]), "U": ops.ctype(ir.UINT32, lanes), "BYTES": str(size)}
        reduced = section("vector_reduced_exponent", **words)
        body = section(f"vector_{intrinsic.libm}", REDUCED=reduced, OTHERWISE=body, **words)
    return ops.call(intrinsic.libm, dtype, lanes, args, body)


def _instruction(ops: Operations, intrinsic: ir.Intrinsic, args: Sequence[Vector]) -> Vector:
    name, suffix = intrinsic.libm, float_suffix(args[0].dtype)
    if name == "fma":
        asm = f'"vfmadd213{suffix} %2, %1, %0" : "+v"(r) : "v"(b), "v"(c)'
    else:
        start = f'"vsqrt{suffix}' if name == "sqrt" else f'IR_ROUND "{suffix} ${_ROUNDINGS[name]},'
        asm = f'{start} %1, %0" : "=v"(r) : "v"(a)'
    return ops.instruction(name, args[0].dtype, args, asm, _scalar_calls(ops, intrinsic, args))


def _magnitude(ops: Operations, value: Vector) -> Vector:
    bits = ops.bits_as(value, signed(value.dtype))
    return ops.bits_as(ops.infix(bits, "&", ops.constant(bits.dtype.max_int, bits)), value.dtype)


def _copysign(ops: Operations, _: ir.Intrinsic, args: Sequence[Vector]) -> Vector:
    size, sign = (ops.bits_as(each, signed(each.dtype)) for each in (_magnitude(ops, args[0]), args[1]))
    sign = ops.infix(sign, "&", ops.constant(sign.dtype.min_int, sign))
    return ops.bits_as(ops.infix(size, "|", sign), args[0].dtype)


def _integer_abs(ops: Operations, _: ir.Intrinsic, args: Sequence[Vector]) -> Vector:
    a = args[0]._replace(text="a")
    result = ops.extreme(ir.Max, a, ops.wrapping(ops.constant(0, a), "-", a))
    return ops.call("abs", a.dtype, a.lanes, args, f"return {result.text};")


def _is_nan(ops: Operations, _: ir.Intrinsic, args: Sequence[Vector]) -> Vector:
    a = args[0]._replace(text="a")
    return ops.call("isnan", signed(a.dtype), a.lanes, args, f"return {ops.compare(a, '!=', a).text};")


def _beside_infinity(ops: Operations, value: Vector, symbol: str) -> Vector:
    return ops.compare(_magnitude(ops, value), symbol, ops.splat(Code("__builtin_inff()"), value.dtype, value.lanes))


def _reciprocal(ops: Operations, value: Vector) -> Vector:
    return ops.infix(ops.constant(1, value), "/", value)


def _sigmoid(ops: Operations, _: ir.Intrinsic, args: Sequence[Vector]) -> Vector:
    power = _from_library(ops, INTRINSICS["exp"], [args[0]._replace(text=f"(-{args[0].text})")])
    return _reciprocal(ops, ops.infix(ops.constant(1, power), "+", power))


_FORMS: dict[str, Callable[[Operations, ir.Intrinsic, Sequence[Vector]], Vector]] = {
    **dict.fromkeys([*_ROUNDINGS, "sqrt", "fma"], _instruction),
    **dict.fromkeys(["~a", "!a"], lambda ops, _, args: ops.inverted(args[0])),
    "a": lambda ops, _, args: args[0],
    "a < 0 ? -a : a": _integer_abs,
    "fabs": lambda ops, _, args: _magnitude(ops, args[0]),
    "copysign": _copysign,
    "__builtin_isnan(a) != 0": _is_nan,
    "__builtin_isinf(a) != 0": lambda ops, _, args: _beside_infinity(ops, args[0], "=="),
    "__builtin_isfinite(a) != 0": lambda ops, _, args: _beside_infinity(ops, args[0], "<"),
    "__builtin_popcountll((uint64_t)a & $mask)": lambda ops, _, args: popcount(ops, args[0]),
    "a ? __builtin_clzll((uint64_t)a & $mask) + $bits - 64 : $bits": lambda ops, _, args: leading_zeros(ops, args[0]),
    "1 / $sqrt(a)": lambda ops, _, args: _reciprocal(ops, _instruction(ops, INTRINSICS["sqrt"], args)),
    "1 / (1 + $exp(-a))": _sigmoid,
}
