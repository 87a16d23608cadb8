"""Value types. There is one object for each type, so `is` compares them."""

from __future__ import annotations

import math
import re
import struct
from dataclasses import dataclass
from functools import cache
from typing import Literal

from bufir import codes
from bufir.errors import IRError, suggestion
from bufir.limits import MAX_LANES

Kind = Literal["bool", "int", "uint", "float", "handle"]


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class DType:
    """A scalar or vector type. Get one from `dtype` or from the constants below."""

    name: str
    kind: Kind
    bits: int
    """Of one lane as it is stored: a bool takes a byte."""
    lanes: int = 1

    @property
    def scalar(self) -> DType:
        return self if self.lanes == 1 else _scalar_of(self)

    def with_lanes(self, lanes: int) -> DType:
        return self if lanes == self.lanes else _vector_of(self.scalar, lanes)

    @property
    def size(self) -> int:
        """Bytes in one value, all lanes together."""
        return self.bits // 8 * self.lanes

    @property
    def is_bool(self) -> bool:
        return self.kind == "bool"

    @property
    def is_integer(self) -> bool:
        return self.kind in ("int", "uint")

    @property
    def is_float(self) -> bool:
        return self.kind == "float"

    @property
    def wraps(self) -> bool:
        """Whether integer arithmetic wraps. In int32 and int64, overflow is undefined."""
        return self.kind == "uint" or (self.kind == "int" and self.bits < 32)

    @property
    def min_int(self) -> int:
        return -(1 << self.bits - 1) if self.kind == "int" else 0

    @property
    def max_int(self) -> int:
        return 1 if self.kind == "bool" else self.min_int + (1 << self.bits) - 1

    def nearest_float(self, value: float) -> float:
        """`value` rounded to this float type, ties to even."""
        layout = {16: "<e", 32: "<f", 64: "<d"}[self.bits]
        try:
            return float(struct.unpack(layout, struct.pack(layout, value))[0])
        except OverflowError:
            return math.copysign(math.inf, value)

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return dtype, (self.name,)


BOOL = DType("bool", "bool", 8)
INT8, INT16, INT32, INT64 = (DType(f"int{bits}", "int", bits) for bits in (8, 16, 32, 64))
UINT8, UINT16, UINT32, UINT64 = (DType(f"uint{bits}", "uint", bits) for bits in (8, 16, 32, 64))
FLOAT16, FLOAT32, FLOAT64 = (DType(f"float{bits}", "float", bits) for bits in (16, 32, 64))
HANDLE = DType("handle", "handle", 64)

SCALAR_TYPES = (BOOL, INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64, FLOAT16, FLOAT32, FLOAT64)
_BY_NAME = {scalar.name: scalar for scalar in (*SCALAR_TYPES, HANDLE)} | {"uint1": BOOL}


@cache
def dtype(name: str) -> DType:
    """The type that `name` spells, such as `int32` or `float32x4`."""
    vector = re.fullmatch(r"(\w+)x([0-9]{1,9})", name)
    scalar = _BY_NAME.get(vector[1] if vector else name)
    if scalar is None or (vector and scalar is HANDLE):
        raise IRError(codes.UNSUPPORTED_DTYPE, f"there is no type `{name}`", hint=suggestion(name, _BY_NAME))
    return scalar.with_lanes(int(vector[2])) if vector else scalar


@cache
def _scalar_of(vector: DType) -> DType:
    return _BY_NAME[vector.name.rpartition("x")[0]]


@cache
def _vector_of(scalar: DType, lanes: int) -> DType:
    if lanes < 1:
        raise IRError(codes.TYPE_MISMATCH, f"a vector cannot have {lanes} lanes")
    if lanes > MAX_LANES:
        raise IRError(codes.LIMIT_EXCEEDED, f"{lanes} lanes is past the limit of {MAX_LANES}")
    return scalar if lanes == 1 else DType(f"{scalar.name}x{lanes}", scalar.kind, scalar.bits, lanes)
