"""What each operator, conversion and intrinsic does to one lane, in C that is never undefined by itself."""

import re

from bufir import ir
from bufir.codegen.support import Support
from bufir.codegen.syntax import LOOSE, UNARY, Code, call, cast, infix, integer, value_type
from bufir.ir import BOOL, FLOAT64, UINT16, DType, Expr

_RING = (ir.Add, ir.Sub, ir.Mul)
_CONSTANT = re.compile(
    r"(?:[^A-Za-z_]++|(?<=[0-9])[uLfe]++|INT\d\d_MIN|u?int\d+_t|int|float|double|_Bool|__builtin_\w+)*+"
)
"""C text that names no variable."""
_GLANCE = 64  # nodes


class Operators:
    def __init__(self, support: Support) -> None:
        self.support = support
        self.least_values: dict[ir.Var, Expr] = {}
        """The start of each counter, and the value of each let."""

    def binary(self, node: ir.Binary, a: Code, b: Code) -> Code:
        dtype = node.a.dtype.scalar
        if type(node) in _RING and not dtype.is_float:
            return self.ring(a, node.symbol, b, dtype)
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
        if isinstance(node, ir.Logical):
            return _chained(a, "&&" if isinstance(node, ir.And) else "||", b, type(node.a) is type(node))
        if isinstance(node, (ir.ShiftLeft, ir.ShiftRight)):
            count = _constant(node.b)
            if isinstance(node, ir.ShiftRight) and count is not None and 0 <= count < dtype.bits:
                return infix(a, ">>", integer(count))
            return self.rounded(self._typed("shl" if isinstance(node, ir.ShiftLeft) else "shr", dtype, a, b), dtype)
        if isinstance(node, ir.Bitwise):
            if dtype is BOOL:
                return infix(cast("int", a), node.symbol, cast("int", b))
            # In decimal, `2 ^ 8` draws a warning that a power may have been meant.
            return infix(
                cast(value_type(dtype), a) if node.symbol == "^" and a.text.rstrip("uL").isdigit() else a,
                node.symbol,
                b,
            )
        return self.rounded(self._division(node, a, b, dtype), dtype)

    def ring(self, a: Code, symbol: str, b: Code, dtype: DType) -> Code:
        """An integer sum, difference or product. C widens narrow types to `int`, in which 65535 squared overflows."""
        if dtype.bits >= 32:
            if len(a.text) + len(b.text) > 9 and _CONSTANT.fullmatch(a.text) and _CONSTANT.fullmatch(b.text):
                self.support.fixed("constants")
            return infix(a, symbol, b)
        exact = infix(cast("uint32_t", a) if dtype is UINT16 else a, symbol, b)
        return self.rounded(cast(value_type(dtype), exact), dtype)

    def _division(self, node: ir.Binary, a: Code, b: Code, dtype: DType) -> Code:
        quotient = isinstance(node, (ir.Div, ir.FloorDiv))
        floors = dtype.kind == "int" and isinstance(node, (ir.FloorDiv, ir.FloorMod))
        divisor = _constant(node.b) or 0
        if divisor > 0 and (not floors or (divisor.bit_count() > 1 and self._is_nonnegative(node.a))):
            return infix(a, "/" if quotient else "%", b)
        if not floors:
            return self._typed("div" if quotient else "mod" if dtype.kind == "int" else "umod", dtype, a, b)
        if divisor > 0 and divisor.bit_count() == 1:
            if quotient:
                return infix(a, ">>", integer(divisor.bit_length() - 1))
            return infix(a, "&", integer(divisor - 1, dtype))
        operation = "floordiv" if quotient else "floormod"
        return self._typed(f"{operation}_positive" if divisor > 0 else operation, dtype, a, b)

    def _is_nonnegative(self, node: Expr) -> bool:
        """At a glance. C's own division then serves, which compiles and runs more quickly."""
        parts = [node]
        for count, part in enumerate(parts):
            if count > _GLANCE:
                return False
            if isinstance(part, ir.Var) and part in self.least_values:
                parts.append(self.least_values[part])
            elif isinstance(part, (ir.Add, ir.Mul, ir.FloorDiv)) and not part.dtype.wraps:
                parts += part.a, part.b
            elif isinstance(part, ir.FloorMod):
                parts.append(part.b)
            elif not (isinstance(part, ir.IntImm) and part.value >= 0):
                return False
        return True

    def select(self, condition: Code, a: Code, b: Code, dtype: DType) -> Code:
        """Both arms are evaluated, so the C compiler may load either ahead of the condition."""
        return self._typed("select", dtype, condition, a, b)

    def convert(self, value: Code, source: DType, target: DType) -> Code:
        if source is target or source.held_in is target:
            return value
        if target is BOOL:
            self.support.fixed("comparisons")
            return infix(value, "!=", Code("0"))
        if target.is_float and target.is_packed and may_round_twice(source, target):
            if not source.is_float and source.bits > FLOAT64.format.digits:
                value = self._typed("odd_integer", source, value)
            return self.rounded(call(self.support.fixed("ir_odd_float"), value), target)
        if source.is_float and not target.is_float and self.support.casts_to_floats:
            value = self._typed("zero_if_small", source, value)
        return self.rounded(cast(value_type(target), value), target)

    def intrinsic(self, node: ir.Call, args: list[Code]) -> Code:
        intrinsic, result = node.intrinsic, node.dtype.scalar
        operands = [each.dtype.scalar for each in node.args]
        dtype = (*operands, result)[0]
        text = intrinsic.c if isinstance(intrinsic.c, str) else intrinsic.c(dtype)
        if text == "a" and result is dtype:
            return args[0]
        name = (
            self.support.intrinsic(intrinsic, text, operands, result) if text else self.support.libm(node.name, dtype)
        )
        return self.rounded(call(name, *args), result)

    def rounded(self, value: Code, dtype: DType) -> Code:
        """`value`, of the type that `dtype` is computed in, rounded or wrapped to `dtype`."""
        if not dtype.is_packed:
            return value
        return call(self.support.conversion("round", dtype), value)._replace(unrounded=value.text)

    def from_memory(self, stored: Code, dtype: DType) -> Code:
        if dtype.is_packed:
            unpacked = call(self.support.conversion("unpack", dtype), stored)
            # A narrow integer may come with stray high bits, which are not stored again.
            return unpacked._replace(stored=stored.text) if dtype.is_float else unpacked
        return infix(stored, "!=", Code("0")) if dtype is BOOL else stored

    def to_memory(self, value: Code, dtype: DType) -> Code:
        if not dtype.is_packed:
            return value
        return Code(value.stored or f"{self.support.conversion('pack', dtype)}({value.unrounded or value.text})")

    def _typed(self, operation: str, dtype: DType, *args: Code) -> Code:
        return call(self.support.typed(operation, dtype), *args)


def may_round_twice(source: DType, target: DType) -> bool:
    """Whether a value that `target` can hold could be rounded on its way there, by the type that holds `target`."""
    wide = target.computed_in.format
    if source.is_float:
        return not wide.holds(source.format)
    return min(source.max_int, target.format.largest) >= 1 << wide.digits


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
