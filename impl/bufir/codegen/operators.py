"""What each operator, conversion and intrinsic does to one lane, in C that is never undefined by itself."""

import re

from bufir import ir
from bufir.codegen.support import Support
from bufir.codegen.syntax import LOOSE, UNARY, Code, call, cast, floating, infix, integer, value_type
from bufir.ir import BOOL, FLOAT16, FLOAT64, UINT16, DType, Expr

# IEEE 754 fixes the results of these, so the compiler may fold them or use an instruction.
_EXACT = {name: name for name in ("ceil", "copysign", "floor", "fma", "sqrt", "trunc")} | {
    "abs": "fabs",
    "nearbyint": "rint",
    "round": "rint",
}

_CONSTANT = re.compile(
    r"(?:[^A-Za-z_]++|(?<=[0-9])[uLfe]++|INT\d\d_MIN|u?int\d+_t|int|float|double|_Bool|__builtin_\w+)*+"
)
"""C text that names no variable."""


class Operators:
    def __init__(self, support: Support) -> None:
        self.support = support

    def binary(self, node: ir.Binary, a: Code, b: Code) -> Code:
        dtype = node.a.dtype.scalar
        if isinstance(node, ir.Compare):
            if not dtype.is_float:
                self.support.fixed("comparisons")
            if dtype is BOOL:
                a, b = _bracketed(a), _bracketed(b)
            return infix(a, node.symbol, b)
        if isinstance(node, (ir.Min, ir.Max)):
            return self._typed(node.symbol, dtype, a, b)
        if dtype.is_float:
            if isinstance(node, (ir.Add, ir.Sub)) and not (_is_safe_term(node.b) or _is_safe_term(node.a)):
                return self.rounded(self._typed("add" if node.symbol == "+" else "sub", dtype, a, b), dtype)
            return self.rounded(infix(a, node.symbol, b), dtype)
        if isinstance(node, (ir.Add, ir.Sub, ir.Mul)):
            return self.ring(a, node.symbol, b, dtype)
        if isinstance(node, ir.Logical):
            return _chained(a, "&&" if isinstance(node, ir.And) else "||", b, type(node.a) is type(node))
        if isinstance(node, (ir.ShiftLeft, ir.ShiftRight)):
            count = _constant(node.b)
            if isinstance(node, ir.ShiftRight) and count is not None and 0 <= count < dtype.bits:
                return infix(a, ">>", integer(count))
            return self._typed("shl" if isinstance(node, ir.ShiftLeft) else "shr", dtype, a, b)
        if isinstance(node, ir.Bitwise):
            if dtype is BOOL:
                return infix(cast("int", a), node.symbol, cast("int", b))
            # In decimal, `2 ^ 8` draws a warning that a power may have been meant.
            return infix(
                cast(value_type(dtype), a) if node.symbol == "^" and a.text.rstrip("uL").isdigit() else a,
                node.symbol,
                b,
            )
        return self._division(node, a, b, dtype)

    def ring(self, a: Code, symbol: str, b: Code, dtype: DType) -> Code:
        """An integer sum, difference or product. C widens narrow types to `int`, in which 65535 squared overflows."""
        if dtype.bits >= 32:
            if len(a.text) + len(b.text) > 9 and _CONSTANT.fullmatch(b.text) and _CONSTANT.fullmatch(a.text):
                self.support.fixed("constants")
            return infix(a, symbol, b)
        return cast(value_type(dtype), infix(cast("uint32_t", a) if dtype is UINT16 else a, symbol, b))

    def _division(self, node: ir.Binary, a: Code, b: Code, dtype: DType) -> Code:
        quotient = isinstance(node, (ir.Div, ir.FloorDiv))
        floors = dtype.kind == "int" and isinstance(node, (ir.FloorDiv, ir.FloorMod))
        divisor = _constant(node.b) or 0
        if not floors and divisor > 0:
            return infix(a, "/" if quotient else "%", b)
        if not floors:
            return self._typed("div" if quotient else "mod" if dtype.kind == "int" else "umod", dtype, a, b)
        if divisor > 0 and divisor.bit_count() == 1:
            if quotient:
                return infix(a, ">>", integer(divisor.bit_length() - 1))
            return infix(a, "&", integer(divisor - 1, dtype))
        operation = "floordiv" if quotient else "floormod"
        return self._typed(f"{operation}_positive" if divisor > 0 else operation, dtype, a, b)

    def select(self, condition: Code, a: Code, b: Code, dtype: DType) -> Code:
        """Both arms are evaluated, so the C compiler may load either ahead of the condition."""
        return self._typed("select", dtype, condition, a, b)

    def convert(self, value: Code, source: DType, target: DType) -> Code:
        if source is target or (source is FLOAT16 and target is ir.FLOAT32):
            return value
        if target is BOOL:
            self.support.fixed("comparisons")
            return infix(value, "!=", Code("0"))
        if target is FLOAT16 and source is FLOAT64:
            return call(self.support.fixed("ir_half_of_double"), value)
        if source.is_float and not target.is_float and self.support.casts_to_floats:
            value = self._typed("zero_if_small", source, value)
        # An integer that a float cannot hold exactly is infinite as a float16, so it rounds only once.
        return self.rounded(cast(value_type(target), value), target)

    def intrinsic(self, name: str, dtype: DType, args: list[Code]) -> Code:
        """`dtype` is that of the first operand."""
        if name == "likely" or (name == "abs" and dtype.kind == "uint"):
            return args[0]
        if name == "bitwise_not" and dtype is BOOL:
            return negated(args[0])
        if not dtype.is_float:
            return self._typed(name, dtype, *args)
        if ir.INTRINSICS[name].is_test:
            return infix(call(f"__builtin_{name}", *args), "!=", Code("0"))
        one = floating(1.0, dtype)
        if name == "rsqrt":
            result = infix(one, "/", self._math("sqrt", dtype, args))
        elif name == "sigmoid":
            result = infix(one, "/", infix(one, "+", self._math("exp", dtype, [Code(f"-({args[0].text})", UNARY)])))
        else:
            result = self._math(name, dtype, args)
        return self.rounded(result, dtype)

    def _math(self, name: str, dtype: DType, args: list[Code]) -> Code:
        if name in _EXACT:
            return call(f"__builtin_{_EXACT[name]}{'' if dtype is FLOAT64 else 'f'}", *args)
        return call(self.support.libm(name, dtype, len(args)), *args)

    def rounded(self, value: Code, dtype: DType) -> Code:
        if dtype is not FLOAT16:
            return value
        return call(self.support.fixed("ir_half"), value)._replace(unrounded=value.text)

    def from_memory(self, stored: Code, dtype: DType) -> Code:
        if dtype is FLOAT16:
            return call(self.support.fixed("ir_unpack_half"), stored)._replace(stored=stored.text)
        return infix(stored, "!=", Code("0")) if dtype is BOOL else stored

    def to_memory(self, value: Code, dtype: DType) -> Code:
        if dtype is not FLOAT16:
            return value
        return Code(value.stored or f"{self.support.fixed('ir_pack_half')}({value.unrounded or value.text})")

    def _typed(self, operation: str, dtype: DType, *args: Code) -> Code:
        return call(self.support.typed(operation, dtype), *args)


def negated(condition: Code) -> Code:
    return Code(f"!{condition.at(UNARY)}", UNARY)


def _bracketed(value: Code) -> Code:
    return Code(f"({value.text})") if value.text.startswith("!") and value.precedence == UNARY else value


def _chained(a: Code, symbol: str, b: Code, continues: bool) -> Code:
    return Code(f"{a.text if continues else a.at(UNARY)} {symbol} {b.at(UNARY)}", LOOSE)


def _constant(node: Expr) -> int | None:
    node = node.value if isinstance(node, ir.Broadcast) else node
    return node.value if isinstance(node, ir.IntImm) else None


def _is_safe_term(node: Expr) -> bool:
    """Whether a sum with this term is out of the reach of gcc's wrong fold of `0.0 - x`."""
    return (isinstance(node, ir.FloatImm) and node.value != 0) or _is_opaque(node)


def _is_opaque(node: Expr) -> bool:
    """Whether a C front end can neither fold this float to zero nor tell that it is not -0.0."""
    if isinstance(node, (ir.Add, ir.Sub, ir.Mul, ir.Div)):
        return _is_opaque(node.b) or _is_opaque(node.a)
    return isinstance(node, (ir.Var, ir.Load, ir.Min, ir.Max))
