"""Arithmetic on whole vectors, as C. Each lane gets the bits that `Operators` gives a scalar."""

from __future__ import annotations

from bufir import ir
from bufir.codegen.vectors.conversions import Conversions
from bufir.codegen.vectors.registers import (
    LETTERS,
    MIN_REGISTER_BYTES,
    Vector,
    float_suffix,
    unsigned,
)
from bufir.ir import BOOL, INT32, DType

_SYMBOLS = {"and": "&", "or": "|", "//": "/", "truncmod": "%"}
_PREDICATES = {"==": 0, "<": 1, "<=": 2, "!=": 4, ">=": 5, ">": 6}
_FLOAT_PREDICATES = _PREDICATES | {">=": 13, ">": 14}
"""As x86 numbers them. Its 5 and 6 are "not less" and "not at most", which hold for a NaN."""


class Operations(Conversions):
    def wrapping(self, a: Vector, symbol: str, b: Vector) -> Vector:
        bits = unsigned(a.dtype)
        return self.bits_as(self.infix(self.bits_as(a, bits), symbol, self.bits_as(b, bits)), a.dtype)

    def binary(self, kind: type[ir.Binary], dtype: DType, a: Vector, b: Vector) -> Vector:
        """`dtype` is that of the operands. An integer is divided only by a positive number."""
        symbol = _SYMBOLS.get(kind.symbol, kind.symbol)
        if dtype is BOOL:
            return self.infix(a, symbol, self.resized(b, a.dtype))
        if issubclass(kind, ir.Compare):
            return self.compare(self.unpacked(a), kind.symbol, self.unpacked(b))
        if kind in (ir.Min, ir.Max):
            return self.extreme(kind, a, b)
        if dtype.is_float:
            return self.packed(self.infix(self.unpacked(a), kind.symbol, self.unpacked(b)), dtype, "combine")
        if kind in (ir.Add, ir.Sub, ir.Mul, ir.ShiftLeft):
            return self.wrapping(a, kind.symbol, b)
        if kind in (ir.FloorDiv, ir.FloorMod) and dtype.kind == "int":
            x, y = a._replace(text="a"), b._replace(text="b")
            sign = self.infix(x, ">>", self.constant(dtype.bits - 1, x))
            quotient = self.infix(self.wrapping(self.infix(x, "^", sign), "/", y), "^", sign)
            result = quotient if kind is ir.FloorDiv else self.wrapping(x, "-", self.wrapping(quotient, "*", y))
            return self.call(kind.__name__.lower(), dtype, a.lanes, [a, b], f"return {result.text};")
        return self.infix(a, symbol, b)

    def extreme(self, kind: type[ir.Binary], a: Vector, b: Vector) -> Vector:
        """Like x86's instructions, `min` and `max` copy the second operand unless the first is strictly beyond it."""
        x, y, dtype = a._replace(text="a"), b._replace(text="b"), a.dtype
        chosen = self.choose(ir.LT if kind is ir.Min else ir.GT, x, y, x, y)
        if dtype.is_packed or (dtype.is_integer and dtype.size == 8):
            return self.call(kind.symbol, dtype, a.lanes, [a, b], f"return {chosen.text};")
        if dtype.is_float:
            mnemonic = f"v{kind.symbol}{float_suffix(dtype)}"
        else:
            mnemonic = f"vp{kind.symbol}{'s' if dtype.kind == 'int' else 'u'}{LETTERS[dtype.size]}"
        asm = f'"{mnemonic} %2, %1, %0" : "=v"(r) : "v"(a), "v"(b)'
        return self.instruction(kind.symbol, dtype, [a, b], asm, f"r = {chosen.text};")

    def choose(self, kind: type[ir.Compare], a: Vector, b: Vector, then: Vector, otherwise: Vector) -> Vector:
        """A blend by a comparison. gcc 12 takes an instruction more than AVX-512 needs, or several if blends nest."""
        a, b = self.unpacked(a), self.unpacked(b)
        dtype, size = a.dtype, then.dtype.size
        if min(dtype.size, size) * a.lanes < MIN_REGISTER_BYTES:
            return self.blend(self.binary(kind, dtype, a, b), then, otherwise)
        args = [each._replace(text=name) for each, name in zip((a, b, then, otherwise), "abcd", strict=True)]
        portable = self.blend(self.binary(kind, dtype, *args[:2]), *args[2:])
        if dtype.is_float:
            compare = f"vcmp{float_suffix(dtype)} ${_FLOAT_PREDICATES[kind.symbol]}"
        else:
            compare = f"vpcmp{'u' * (dtype.kind == 'uint')}{LETTERS[dtype.size]} ${_PREDICATES[kind.symbol]}"
        text = f'"{compare}, %3, %2, %1\\n\\tvpblendm{LETTERS[size]} %4, %5, %0%{{%1%}}"'
        asm = f'{text} : "=v"(r), "=Yk"((uint64_t){{0}}) : "v"(a), "v"(b), "v"(c), "v"(d)'
        name, operands = f"choose_{kind.__name__.lower()}", [a, b, then, otherwise]
        return self.instruction(name, then.dtype, operands, asm, f"r = {portable.text};", " && IR_AVX == 64")

    def dot(self, total: Vector, a: Vector, b: Vector) -> Vector:
        """Add two neighbouring products of int16 lanes to each int32 lane of `total`."""
        a, b = self.bits_as(a, INT32), self.bits_as(b, INT32)
        x, y, z = (total._replace(text=name) for name in "abc")
        half = self.constant(16, total)
        low_x, low_y = (self.infix(self.wrapping(each, "<<", half), ">>", half) for each in (x, y))
        high_x, high_y = (self.infix(each, ">>", half) for each in (x, y))
        products = self.wrapping(self.infix(low_x, "*", low_y), "+", self.infix(high_x, "*", high_y))
        asm = '"vpmaddwd %2, %1, %0" : "=v"(r) : "v"(a), "v"(b)'
        pairs = self.instruction("pairs", INT32, [y, z], asm, f"r = {products.text};")
        asm, otherwise = '"vpdpwssd %2, %1, %0" : "+v"(r) : "v"(b), "v"(c)', f"r = {self.wrapping(x, '+', pairs).text};"
        return self.instruction("dot", INT32, [total, a, b], asm, otherwise, " && defined(__AVX512VNNI__)")
