"""Vectors as C expressions: their types, the functions that take them, and moving their lanes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from bufir import ir
from bufir.codegen.headers import section
from bufir.codegen.operators import Operators
from bufir.codegen.syntax import Code, integer, memory_type
from bufir.ir import FLOAT32, INT32, DType

MIN_REGISTER_BYTES = 16
LETTERS = {1: "b", 2: "w", 4: "d", 8: "q"}
_MISPLACED = (2, 3)
"""When gcc 12 shuffles one vector of eight doubles, it may get these lanes wrong if they come from the upper half."""


class Vector(NamedTuple):
    """A C expression that needs no brackets. Lanes are as in memory, but a bool is a mask: 0 or -1, of any width."""

    text: str
    dtype: DType
    """Of a lane. That of a mask is a signed integer type."""
    lanes: int


def signed(dtype: DType) -> DType:
    return ir.dtype(f"int{8 * dtype.size}")


def unsigned(dtype: DType) -> DType:
    return ir.dtype(f"uint{8 * dtype.size}")


class Registers:
    def __init__(self, operators: Operators) -> None:
        self.operators = operators
        self.support = operators.support

    # Types and support functions

    def ctype(self, dtype: DType, lanes: int) -> str:
        name = f"ir_{_stem(dtype, lanes)}"
        if name not in self.support.parts:
            self.support.fixed("IR_VECTORS")
            size = str(dtype.size * lanes)
            self.support.parts[name] = section("vector_type", V=name, T=memory_type(dtype), BYTES=size)
        return name

    def type_of(self, vector: Vector) -> str:
        return self.ctype(vector.dtype, vector.lanes)

    def call(self, name: str, dtype: DType, lanes: int, args: Sequence[Vector], body: str) -> Vector:
        """Call a support function, whose parameters are `a` to `d`."""
        stems = dict.fromkeys([_stem(each.dtype, each.lanes) for each in (*args, Vector("", dtype, lanes))])
        name = self.define("_".join([name, *stems]), dtype, lanes, self.parameters(args), body)
        return Vector(f"{name}({', '.join([arg.text for arg in args])})", dtype, lanes)

    def parameters(self, args: Sequence[Vector]) -> str:
        return ", ".join([f"{self.type_of(arg)} {name}" for arg, name in zip(args, "abcd", strict=False)])

    def define(self, name: str, dtype: DType, lanes: int, parameters: str, body: str) -> str:
        name, result = f"ir_{name}", self.ctype(dtype, lanes)
        if name not in self.support.parts:
            self.support.parts[name] = section("vector_function", V=result, NAME=name, PARAMETERS=parameters, BODY=body)
        return name

    def instruction(
        self, name: str, dtype: DType, args: Sequence[Vector], asm: str, otherwise: str, condition: str = ""
    ) -> Vector:
        """One x86 instruction where there is one, and else the statement `otherwise`, which sets `r`."""
        lanes = args[0].lanes
        sizes = [each.size * lanes for each in (dtype, *[arg.dtype for arg in args])]
        condition = f"IR_AVX >= {max(sizes)}{condition}" if max(sizes) >= MIN_REGISTER_BYTES else "0"
        words = {"V": self.ctype(dtype, lanes), "FIRST": "a" if dtype is args[0].dtype else "{0}"}
        body = section("vector_instruction", CONDITION=condition, INSTRUCTION=asm, OTHERWISE=otherwise, **words)
        return self.call(name, dtype, lanes, args, body)

    # Making and moving lanes

    def splat(self, value: Code, dtype: DType, lanes: int) -> Vector:
        """`value`, which is as in memory, in every lane."""
        body = f"return ({self.ctype(dtype, lanes)}){{{', '.join(['a'] * lanes)}}};"
        name = self.define(f"splat_{_stem(dtype, lanes)}", dtype, lanes, f"{memory_type(dtype)} a", body)
        return Vector(f"{name}({value.text})", dtype, lanes)

    def constant(self, value: int, like: Vector) -> Vector:
        return self.splat(integer(value, INT32 if like.dtype.is_float else like.dtype), like.dtype, like.lanes)

    def listed(self, values: Sequence[str], dtype: DType) -> Vector:
        return Vector(f"(({self.ctype(dtype, len(values))}){{{', '.join(values)}}})", dtype, len(values))

    def of_scalars(self, values: Sequence[str], dtype: DType, may_be_casts: bool = True) -> Vector:
        """As `listed`, for values that may be lanes of eight doubles, or casts of such: gcc would shuffle those."""
        has_doubles = dtype is ir.FLOAT64 or (may_be_casts and f"ir_{_stem(ir.FLOAT64, 8)}" in self.support.parts)
        hidden = _MISPLACED if has_doubles and len(values) <= 8 and dtype.size >= 4 else ()
        texts = [f"IR_HIDDEN({memory_type(dtype)}, {each})" if at in hidden else each for at, each in enumerate(values)]
        return self.listed(texts, dtype)

    def bits_as(self, value: Vector, dtype: DType) -> Vector:
        if dtype is value.dtype:
            return value
        lanes = value.lanes * value.dtype.size // dtype.size
        return Vector(f"(({self.ctype(dtype, lanes)}){value.text})", dtype, lanes)

    def shuffle(self, a: Vector, b: Vector, picks: Sequence[int]) -> Vector:
        indices = self.ctype(signed(a.dtype), a.lanes)
        return a._replace(text=f"IR_SHUFFLE({indices}, {a.text}, {b.text}, {', '.join(map(str, picks))})")

    def every_other(self, a: Vector, b: Vector) -> Vector:
        """The even lanes of `a`, and then the odd ones of `b`. With eight lanes, AVX2 does this best in two steps."""
        x, y = (self.bits_as(each, FLOAT32) for each in (a, b))
        pairs = self.bits_as(self.shuffle(x, y, [0, 2, 9, 11, 4, 6, 13, 15]), ir.FLOAT64)
        return self.bits_as(self.reordered(pairs, [0, 2, 1, 3]), a.dtype)

    def reordered(self, value: Vector, picks: Sequence[int]) -> Vector:
        a = value._replace(text="a")
        name = "_".join(["order", *map(str, picks)])
        return self.call(name, a.dtype, a.lanes, [value], f"return {self.shuffle(a, a, picks).text};")

    def joined(self, parts: Sequence[Vector]) -> Vector:
        """The lanes of a power of two of vectors, one after another."""
        if len(parts) == 1:
            return parts[0]
        halves = [self.joined(parts[: len(parts) // 2]), self.joined(parts[len(parts) // 2 :])]
        _, dtype, lanes = halves[0]
        every = ", ".join([f"{half}[{lane}]" for half in "ab" for lane in range(lanes)])
        words = {"V": self.ctype(dtype, 2 * lanes), "BYTES": str(2 * lanes * dtype.size), "LANES": every}
        mnemonic = '"vinsertf128 $1, %2, %t1, %0"' if lanes * dtype.size == 16 else '"vinsertf64x4 $1, %2, %g1, %0"'
        return self.call("join", dtype, 2 * lanes, halves, section("vector_join", INSTRUCTION=mnemonic, **words))

    def gather(self, array: str, dtype: DType, places: Vector) -> Vector:
        lanes = places.lanes
        picked = self.of_scalars([f"a[b[{lane}]]" for lane in range(lanes)], dtype, may_be_casts=False)
        body = f"return {picked.text};"
        parameters = f"const {memory_type(dtype)} *a, {self.type_of(places)} b"
        name = self.define(f"gather_{_stem(dtype, lanes)}_by_{places.dtype}", dtype, lanes, parameters, body)
        return Vector(f"{name}({array}, {places.text})", dtype, lanes)

    def load_first(self, count: int, element: str, dtype: DType, lanes: int) -> Vector:
        """`count` lanes from a C lvalue on, and then zeros. Nothing past them is read."""
        words = {"V": self.ctype(dtype, lanes), "BYTES": str(count * dtype.size), "MASK": f"{(1 << count) - 1}ull"}
        body = section("vector_masked_load", MOVE=f'"vmovdqu{8 * dtype.size}"', SIZE=str(lanes * dtype.size), **words)
        name = self.define(f"first_{count}_of_{_stem(dtype, lanes)}", dtype, lanes, "const void *a", body)
        return Vector(f"{name}(&{element})", dtype, lanes)

    def half_from(self, first: int, value: Vector) -> Vector:
        """Half as many lanes as `value` has."""
        a, half = value._replace(text="a"), value.lanes // 2
        moved, ctype = self.shuffle(a, a, [*range(first, first + half)] * 2), self.ctype(a.dtype, half)
        body = f"a = {moved.text}; {ctype} r; __builtin_memcpy(&r, &a, sizeof r); return r;"
        return self.call(f"half_from_{first}", a.dtype, half, [value], body)

    # What C has an operator for

    def compare(self, a: Vector, symbol: str, b: Vector) -> Vector:
        mask = signed(a.dtype)
        self.support.fixed("comparisons")
        return Vector(f"(({self.ctype(mask, a.lanes)})({a.text} {symbol} {b.text}))", mask, a.lanes)

    def infix(self, a: Vector, symbol: str, b: Vector) -> Vector:
        return a._replace(text=f"({a.text} {symbol} {b.text})")

    def inverted(self, a: Vector) -> Vector:
        return a._replace(text=f"(~{a.text})")


def each_lane(lanes: int, value: Code) -> str:
    """A C statement that sets lane `i` of `r`."""
    return f"for (int i = 0; i < {lanes}; i++) r[i] = {value.text};"


def float_suffix(dtype: DType) -> str:
    return "ps" if dtype is FLOAT32 else "pd"


def _stem(dtype: DType, lanes: int) -> str:
    return f"{dtype.name}x{lanes}"
