"""Vectors from one type of lane to another, masks among them."""

from __future__ import annotations

from collections.abc import Sequence

from bufir import ir
from bufir.codegen.conversions import vector_conversion_body
from bufir.codegen.headers import section
from bufir.codegen.operators import Operators
from bufir.codegen.syntax import Code
from bufir.codegen.vectors.registers import (
    LETTERS,
    MIN_REGISTER_BYTES,
    Registers,
    Vector,
    each_lane,
    float_suffix,
    signed,
    unsigned,
)
from bufir.ir import BOOL, FLOAT16, FLOAT32, INT32, UINT32, DType

_BETWEEN_KINDS = {
    ("float32", "int64"): "vcvttps2qq",
    ("float64", "int32"): "vcvttpd2dq",
    ("int32", "float64"): "vcvtdq2pd",
    ("int64", "float32"): "vcvtqq2ps",
}


class Conversions(Registers):
    def __init__(self, operators: Operators) -> None:
        super().__init__(operators)
        self._words: dict[str, Vector] = {}
        """By the text of a vector that has just been packed, its bits before they were narrowed."""

    # Masks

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

    # Numbers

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
        asm = f'"vcvtph2ps %1, %0" : "=v"(r) : {_source(value)}'
        return self.instruction("unpack", FLOAT32, [value], asm, otherwise)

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
        asm = f'"vcvtps2ph $0, %1, %0" : "=" IR_ANYWHERE({_whole("r", dtype, value.lanes)}) : "v"(a)'
        return self.instruction(step, dtype, [value], asm, otherwise)

    def _unpacked_by_format(self, value: Vector) -> Vector:
        bits = self.bits_as(value, unsigned(value.dtype))
        words = self._words.get(value.text) or self.convert(bits, bits.dtype, UINT32)
        return self._by_format("unpack", value.dtype, words, FLOAT32)

    def _packed_by_format(self, value: Vector, dtype: DType, step: str) -> Vector:
        words = self._by_format(step, dtype, value, UINT32)
        bits = unsigned(dtype)
        is_half = bits is ir.UINT16 and _can_narrow_in_two_steps(words, bits)
        packed = self.bits_as(
            self._narrowed(words, bits, True) if is_half else self.convert(words, UINT32, bits), dtype
        )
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
        """A value goes to a packed type by way of float32, which must not round it twice."""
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
            return self.packed(self.convert(value, value.dtype, FLOAT32), target, "compute")
        if value.dtype.is_float and target.is_integer and target.size < INT32.size:
            value = self._converted(value, INT32)
        if value.dtype.is_integer and value.dtype.size < INT32.size and target.is_float:
            value = self.convert(value, value.dtype, INT32)
        if _can_narrow_in_two_steps(value, target):
            return self._narrowed(value, target)
        return self._resized(value, target)

    def _narrowed(self, value: Vector, target: DType, fits: bool = False) -> Vector:
        """`fits` says that the lanes are of 32 bits, and each holds an unsigned number of 16."""
        ratio = value.dtype.size // target.size
        picks = [(byte // target.size * ratio * target.size + byte % target.size) % 16 for byte in range(16)] * 2
        words = {
            "GATHER": "" if fits else '"vpshufb %2, %0, %0\\n\\t"',
            "JOIN": '"vpackusdw"' if fits else '"vpunpcklqdq"' if ratio == 2 else '"vpunpckldq"',
            "BYTES": self.listed(list(map(str, picks)), ir.INT8).text,
            "OTHERWISE": self._resized(value._replace(text="a"), target).text,
        }
        body = section("vector_narrowing", V=self.ctype(target, value.lanes), **words)
        return self.call("fit" if fits else "narrow", target, value.lanes, [value], body)

    def _resized(self, value: Vector, target: DType) -> Vector:
        if mnemonic := _resizing_instruction(value.dtype, target, value.lanes):
            otherwise = f"r = {self._converted(value._replace(text='a'), target).text};"
            narrows = target.size < value.dtype.size
            result, source = _whole("r", target, value.lanes), '"v"(a)' if narrows else _source(value)
            asm = f'"{mnemonic} %1, %0" : "=v"({result}) : {source}'
            needs = " && IR_AVX == 64" * ((narrows and not value.dtype.is_float) or "qq" in mnemonic)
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


def _source(value: Vector) -> str:
    """The operand `a` of an instruction that widens it."""
    return f"IR_ANYWHERE({_whole('a', value.dtype, value.lanes)})"


def _whole(name: str, dtype: DType, lanes: int) -> str:
    """A C variable as an instruction's operand. clang has no register for a vector of 4 or 8 bytes."""
    scalar = {4: "float", 8: "double"}.get(dtype.size * lanes)
    return f"*({scalar} *)&{name}" if scalar else name


def _can_narrow_in_two_steps(value: Vector, target: DType) -> bool:
    is_whole_register = value.dtype.size * value.lanes == 2 * MIN_REGISTER_BYTES
    return (
        value.dtype.is_integer and target.is_integer and is_whole_register and value.dtype.size // target.size in (2, 4)
    )


def _resizing_instruction(source: DType, target: DType, lanes: int) -> str:
    """That of x86, from at least a quarter of a register to a whole one. gcc would convert each half apart."""
    is_to_bytes = source.is_integer and (source.size, target.size, lanes) == (8, 1, 8)
    is_wide = min(4 * source.size, target.size) * lanes >= MIN_REGISTER_BYTES
    if source.size == target.size or not (is_wide or is_to_bytes):
        return ""
    if source.is_float and target.is_float:
        return f"vcvt{float_suffix(source)}2{float_suffix(target)}"
    if source.is_float or target.is_float:
        return _BETWEEN_KINDS.get((source.name, target.name), "")
    extension = "" if target.size < source.size else "sx" if source.kind == "int" else "zx"
    return f"vpmov{extension}{LETTERS[source.size]}{LETTERS[target.size]}"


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
