"""Operations on whole vectors, as C. Each lane gets the bits that `Operators` gives a scalar."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from bufir import ir
from bufir.codegen.conversions import vector_conversion_body
from bufir.codegen.headers import section
from bufir.codegen.operators import Operators
from bufir.codegen.syntax import Code, integer, memory_type
from bufir.ir import BOOL, FLOAT16, FLOAT32, INT32, UINT32, DType

MIN_REGISTER_BYTES = 16
_LETTERS = {1: "b", 2: "w", 4: "d", 8: "q"}
_SYMBOLS = {"and": "&", "or": "|", "//": "/", "truncmod": "%"}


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


class Operations:
    def __init__(self, operators: Operators) -> None:
        self.operators = operators
        self.support = operators.support
        self._words: dict[str, Vector] = {}
        """By the text of a vector that has just been packed, its bits before they were narrowed."""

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
        """Call a support function, whose parameters are `a`, `b` and `c`."""
        stems = dict.fromkeys([_stem(each.dtype, each.lanes) for each in (*args, Vector("", dtype, lanes))])
        name = self.define("_".join([name, *stems]), dtype, lanes, self.parameters(args), body)
        return Vector(f"{name}({', '.join([arg.text for arg in args])})", dtype, lanes)

    def parameters(self, args: Sequence[Vector]) -> str:
        return ", ".join([f"{self.type_of(arg)} {name}" for arg, name in zip(args, "abc", strict=False)])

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
        fills_registers = min(sizes[:1] if name == "resize" else sizes) >= MIN_REGISTER_BYTES
        condition = f"IR_AVX >= {max(sizes)}{condition}" if fills_registers else "0"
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
        body = f"return {self.listed([f'a[b[{lane}]]' for lane in range(lanes)], dtype).text};"
        parameters = f"const {memory_type(dtype)} *a, {self.type_of(places)} b"
        name = self.define(f"gather_{_stem(dtype, lanes)}", dtype, lanes, parameters, body)
        return Vector(f"{name}({array}, {places.text})", dtype, lanes)

    # Masks

    def compare(self, a: Vector, symbol: str, b: Vector) -> Vector:
        mask = signed(a.dtype)
        self.support.fixed("comparisons")
        return Vector(f"(({self.ctype(mask, a.lanes)})({a.text} {symbol} {b.text}))", mask, a.lanes)

    def resized(self, mask: Vector, like: DType) -> Vector:
        """`mask`, with lanes as wide as those of `like`."""
        has_instruction = _resizing_instruction(mask.dtype, signed(like), mask.lanes)
        if (has_instruction and (like.size == 1 or like.size > mask.dtype.size)) or _can_narrow_in_two_steps(
            mask, signed(like)
        ):
            return self.convert(mask, mask.dtype, signed(like))
        for dtype in _steps(mask.dtype, signed(like)):
            mask = Vector(f"__builtin_convertvector({mask.text}, {self.ctype(dtype, mask.lanes)})", dtype, mask.lanes)
        return mask

    def blend(self, mask: Vector, a: Vector, b: Vector) -> Vector:
        mask = self.resized(mask, a.dtype)
        bits, ctype = self.type_of(mask), self.type_of(a)
        otherwise = f"r = ({ctype})((a & ({bits})b) | (~a & ({bits})c));"
        asm, size = '"vpblendvb %1, %2, %3, %0" : "=x"(r) : "x"(a), "x"(b), "x"(c)', a.dtype.size * a.lanes
        return self.instruction("blend", a.dtype, [mask, a, b], asm, otherwise, f" && {size} < 64")

    def from_memory(self, stored: Vector) -> Vector:
        return self.compare(stored, "!=", self.constant(0, stored)) if stored.dtype is BOOL else stored

    def to_memory(self, value: Vector, dtype: DType) -> Vector:
        if dtype is not BOOL:
            return value
        mask = self.resized(value, BOOL)
        return self.bits_as(self.infix(mask, "&", self.constant(1, mask)), BOOL)

    # Arithmetic

    def infix(self, a: Vector, symbol: str, b: Vector) -> Vector:
        return a._replace(text=f"({a.text} {symbol} {b.text})")

    def inverted(self, a: Vector) -> Vector:
        return a._replace(text=f"(~{a.text})")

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
        chosen = self.blend(self.compare(self.unpacked(x), "<" if kind is ir.Min else ">", self.unpacked(y)), x, y)
        if dtype.is_packed or (dtype.is_integer and dtype.size == 8):
            return self.call(kind.symbol, dtype, a.lanes, [a, b], f"return {chosen.text};")
        if dtype.is_float:
            mnemonic = f"v{kind.symbol}{float_suffix(dtype)}"
        else:
            mnemonic = f"vp{kind.symbol}{'s' if dtype.kind == 'int' else 'u'}{_LETTERS[dtype.size]}"
        asm = f'"{mnemonic} %2, %1, %0" : "=v"(r) : "v"(a), "v"(b)'
        return self.instruction(kind.symbol, dtype, [a, b], asm, f"r = {chosen.text};")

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

    # Conversions

    def unpacked(self, value: Vector) -> Vector:
        """`value` in the type that computes with it."""
        dtype = value.dtype
        if not dtype.is_packed:
            return value
        if dtype.unpack:
            unpacked = self.operators.from_memory(Code("a[i]"), dtype)
            return self.by_lane("unpack", FLOAT32, [value], each_lane(value.lanes, unpacked))
        if dtype is not FLOAT16:
            return self._unpacked_by_format(value)
        otherwise = f"r = {self._unpacked_by_format(value._replace(text='a')).text};"
        return self.instruction("unpack", FLOAT32, [value], '"vcvtph2ps %1, %0" : "=v"(r) : IR_ANYWHERE(a)', otherwise)

    def packed(self, value: Vector, dtype: DType, step: str = "pack") -> Vector:
        """`value` rounded to `dtype`. The steps are those of `conversion_body`."""
        if not dtype.is_packed:
            return value
        if dtype.pack:
            packed = self.operators.to_memory(Code("a[i]"), dtype)
            return self.by_lane("pack", dtype, [value], each_lane(value.lanes, packed))
        if dtype is not FLOAT16:
            return self._packed_by_format(value, dtype, step)
        otherwise = f"r = {self._packed_by_format(value._replace(text='a'), dtype, step).text};"
        return self.instruction(step, dtype, [value], '"vcvtps2ph $0, %1, %0" : "=" IR_ANYWHERE(r) : "v"(a)', otherwise)

    def _unpacked_by_format(self, value: Vector) -> Vector:
        bits = self.bits_as(value, unsigned(value.dtype))
        words = self._words.get(value.text) or self.convert(bits, bits.dtype, UINT32)
        return self._by_format("unpack", value.dtype, words, FLOAT32)

    def _packed_by_format(self, value: Vector, dtype: DType, step: str) -> Vector:
        words = self._by_format(step, dtype, value, UINT32)
        packed = self.bits_as(self.convert(words, UINT32, unsigned(dtype)), dtype)
        self._words[packed.text] = words
        return packed

    def _by_format(self, step: str, dtype: DType, value: Vector, result: DType) -> Vector:
        self.support.fixed("IR_BITS_OF")
        words = Vector("", UINT32, value.lanes)
        blend = self.blend(words._replace(dtype=INT32), words, words).text.partition("(")[0]
        body = vector_conversion_body(step, dtype, self.type_of(words), self.ctype(FLOAT32, value.lanes), blend)
        return self.call(f"{step}_{dtype}", result, value.lanes, [value], f"{self.type_of(value)} x = a;\n{body}")

    def by_lane(self, name: str, dtype: DType, args: Sequence[Vector], statement: str) -> Vector:
        lanes = args[0].lanes
        return self.call(name, dtype, lanes, args, f"{self.ctype(dtype, lanes)} r = {{0}}; {statement} return r;")

    def convert(self, value: Vector, source: DType, target: DType) -> Vector:
        """Only a float32 is converted to a packed type."""
        if source is target:
            return value
        if source is BOOL:
            mask = self.resized(value, target)
            one = self.splat(self.operators.to_memory(Code("1"), target), target, value.lanes)
            return self.bits_as(self.infix(mask, "&", self.bits_as(one, mask.dtype)), target)
        value = self.unpacked(value)
        if target is BOOL:
            return self.compare(value, "!=", self.splat(Code("0"), value.dtype, value.lanes))
        if target.is_packed:
            return self.packed(value, target, "compute")
        if value.dtype.is_float and target.is_integer and target.size < INT32.size:
            value = self._converted(value, INT32)
        if value.dtype.is_integer and value.dtype.size < INT32.size and target.is_float:
            value = self.convert(value, value.dtype, INT32)
        if _can_narrow_in_two_steps(value, target):
            return self._narrowed(value, target)
        return self._resized(value, target)

    def _narrowed(self, value: Vector, target: DType) -> Vector:
        ratio, kept = value.dtype.size // target.size, 16 * target.size // value.dtype.size
        picks = [(byte // target.size * ratio * target.size + byte % target.size) % 16 for byte in range(16)] * 2
        words = [*range(kept // 4), *range(4, 4 + kept // 4)] * ratio
        constants = {
            "BYTES": self.listed(list(map(str, picks)), ir.INT8).text,
            "WORDS": self.listed(list(map(str, words)), INT32).text,
            "OTHERWISE": self._resized(value._replace(text="a"), target).text,
        }
        body = section("vector_narrowing", V=self.ctype(target, value.lanes), **constants)
        return self.call("narrow", target, value.lanes, [value], body)

    def _resized(self, value: Vector, target: DType) -> Vector:
        if mnemonic := _resizing_instruction(value.dtype, target, value.lanes):
            otherwise = f"r = {self._converted(value._replace(text='a'), target).text};"
            narrows = target.size < value.dtype.size
            # clang has no register for a vector of 8 bytes.
            source = "*(double *)&a" if value.dtype.size * value.lanes == 8 else "a"
            asm = f'"{mnemonic} %1, %0" : "=v"(r) : ' + ('"v"(a)' if narrows else f"IR_ANYWHERE({source})")
            needs = " && IR_AVX == 64" * (narrows and target.is_integer)
            return self.instruction("resize", target, [value], asm, otherwise, needs)
        return self._converted(value, target)

    def _converted(self, value: Vector, target: DType) -> Vector:
        for dtype in _steps(value.dtype, target):
            if dtype.is_float or value.dtype.is_float:
                body = section(
                    "vector_conversion", V=self.ctype(dtype, value.lanes), BYTES=str(dtype.size * value.lanes)
                )
            else:
                body = f"return __builtin_convertvector(a, {self.ctype(dtype, value.lanes)});"
            value = self.call("convert", dtype, value.lanes, [value], body)
        return value


def each_lane(lanes: int, value: Code) -> str:
    """A C statement that sets lane `i` of `r`."""
    return f"for (int i = 0; i < {lanes}; i++) r[i] = {value.text};"


def float_suffix(dtype: DType) -> str:
    return "ps" if dtype is FLOAT32 else "pd"


def _stem(dtype: DType, lanes: int) -> str:
    return f"{dtype.name}x{lanes}"


def _can_narrow_in_two_steps(value: Vector, target: DType) -> bool:
    is_whole_register = value.dtype.size * value.lanes == 2 * MIN_REGISTER_BYTES
    return (
        value.dtype.is_integer and target.is_integer and is_whole_register and value.dtype.size // target.size in (2, 4)
    )


def _resizing_instruction(source: DType, target: DType, lanes: int) -> str:
    """That of x86, from at least half a register to a whole one. gcc would convert each half apart."""
    if source.size == target.size or min(2 * source.size, target.size) * lanes < MIN_REGISTER_BYTES:
        return ""
    if source.is_float and target.is_float:
        return f"vcvt{float_suffix(source)}2{float_suffix(target)}"
    if source.is_float or target.is_float:
        return ""
    extension = "" if target.size < source.size else "sx" if source.kind == "int" else "zx"
    return f"vpmov{extension}{_LETTERS[source.size]}{_LETTERS[target.size]}"


def _steps(source: DType, target: DType) -> list[DType]:
    """The types on the way from `source` to `target`. gcc converts lane by lane where one step is too long."""
    if source is target:
        return []
    if source.is_float and target.is_float:
        return [target]
    if source.is_float:
        return [target] if target.size >= 4 else [INT32, *_steps(INT32, target)]
    if target.is_float:
        return [target] if source.size >= 4 else [*_steps(source, INT32), target]
    if target.size in (source.size // 2, source.size, source.size * 2):
        return [target]
    between = ir.dtype(f"{source.kind}{source.bits * 2 if target.size > source.size else source.bits // 2}")
    return [between, *_steps(between, target)]
