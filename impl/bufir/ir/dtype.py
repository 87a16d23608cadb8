"""Value types. A type is one record, and there is one object for each, so `is` compares them."""

from __future__ import annotations

import re
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cache, partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeAlias

from bufir import codes
from bufir.errors import IRError, suggestion
from bufir.extension import Seam, on_change
from bufir.ir.float_format import FloatFormat
from bufir.limits import MAX_LANES

if TYPE_CHECKING:
    import numpy as np

Kind: TypeAlias = str
"""`bool`, `int`, `uint`, `float` or `handle`. A type of any other kind is bits that no operator takes."""

INTEGER_KINDS: tuple[Kind, ...] = ("int", "uint")
NUMBER_KINDS: tuple[Kind, ...] = (*INTEGER_KINDS, "float")
OPERAND_KINDS: tuple[Kind, ...] = (*NUMBER_KINDS, "bool")


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class DType:
    """A scalar or vector type. Get one from `dtype` or the constants below; add one to `TYPES`."""

    name: str
    kind: Kind
    bits: int
    """Of one lane. A bool counts as a byte."""
    lanes: int = 1
    _: KW_ONLY
    array: str = ""
    """The type of a lane in a NumPy array, as `module.name`. The module is imported when an array is needed."""
    c_type: str = ""
    """Of a lane in a C variable."""
    c_suffix: str = ""
    """What ends a C literal of this type, and for a float the name of a math function too."""
    float_format: FloatFormat | None = None
    held_in: DType | None = None
    """Set if C has no such type. A value is then bits in memory and this wider type in a variable."""
    unpack: str = ""
    """The body of the C function from those bits, `x`, to the value. Left empty, it follows from the format."""
    pack: str = ""
    """The body of the C function that rounds or wraps `x`, of the wider type, and returns the bits. Likewise."""
    element: DType | None = None
    """Of a vector, the type of a lane."""

    # These follow from the above. They are stored, since every walk asks for them at every node.
    scalar: DType = field(init=False)
    computed_in: DType = field(init=False)
    """The scalar type in which an operation is done, before its result is rounded to this one."""
    size: int = field(init=False)
    """Bytes in one value, all lanes together. A lane takes whole bytes."""
    is_bool: bool = field(init=False)
    is_integer: bool = field(init=False)
    is_float: bool = field(init=False)
    is_packed: bool = field(init=False)
    is_modular: bool = field(init=False)
    """Whether the spec has integer arithmetic wrap. In int32 and int64, overflow is undefined."""
    min_int: int = field(init=False)
    max_int: int = field(init=False)

    def __post_init__(self) -> None:
        derive, kind, bits = partial(object.__setattr__, self), self.kind, self.bits
        derive("scalar", self.element or self)
        derive("computed_in", self.held_in or self.scalar)
        derive("size", (bits + 7) // 8 * self.lanes)
        derive("is_bool", kind == "bool")
        derive("is_integer", kind in INTEGER_KINDS)
        derive("is_float", kind == "float")
        derive("is_packed", self.held_in is not None)
        derive("is_modular", kind == "uint" or (kind == "int" and bits < 32))
        derive("min_int", -(1 << bits - 1) if kind == "int" else 0)
        derive("max_int", 1 if kind == "bool" else self.min_int + (1 << bits) - 1)

    def with_lanes(self, lanes: int) -> DType:
        return self if lanes == self.lanes else _vector_of(self.scalar, lanes)

    @property
    def is_opaque(self) -> bool:
        """Whether values can only be moved, reinterpreted and given to intrinsics."""
        return self.kind not in OPERAND_KINDS and self.kind != "handle"

    @property
    def fills_its_bytes(self) -> bool:
        """Whether any bits in memory are a value of their own, so that it can be reinterpreted."""
        return self.bits % 8 == 0 and self.kind not in ("bool", "handle")

    @property
    def format(self) -> FloatFormat:
        assert self.float_format, f"{self} is not a float"
        return self.float_format

    @property
    def numpy(self) -> np.dtype[Any]:
        """The type of a lane in an array."""
        return _numpy_type(self.array)

    @property
    def wraps(self) -> bool:
        """Whether the compiler must have integer arithmetic wrap. The oracle never asks this."""
        return self.is_modular or (self.kind == "int" and bool(WRAPPING.get(self.scalar)))

    def nearest_float(self, value: float) -> float:
        """`value` rounded to this float type, ties to even."""
        return self.format.nearest(value)

    def __repr__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return dtype, (self.name,)


def _integer(kind: Kind, bits: int, suffix: str = "") -> DType:
    return DType(f"{kind}{bits}", kind, bits, array=f"numpy.{kind}{bits}", c_type=f"{kind}{bits}_t", c_suffix=suffix)


def _float(name: str, layout: FloatFormat, c_type: str, suffix: str) -> DType:
    return DType(name, "float", layout.bits, array=f"numpy.{name}", c_type=c_type, c_suffix=suffix, float_format=layout)


BOOL = DType("bool", "bool", 8, array="numpy.bool_", c_type="_Bool")
INT8, INT16, INT32, INT64 = _integer("int", 8), _integer("int", 16), _integer("int", 32), _integer("int", 64, "LL")
UINT8, UINT16 = _integer("uint", 8), _integer("uint", 16)
UINT32, UINT64 = _integer("uint", 32, "u"), _integer("uint", 64, "uLL")
FLOAT32 = _float("float32", FloatFormat(8, 23, bias=127), "float", "f")
FLOAT64 = _float("float64", FloatFormat(11, 52, bias=1023), "double", "")
HANDLE = DType("handle", "handle", 64)


def small_float(name: str, layout: FloatFormat, array: str, unpack: str = "", pack: str = "") -> DType:
    """A float type of 8 or 16 bits, which is computed in float32."""
    # With fewer digits to spare, or less range, rounding a float32 result again would not be correct rounding.
    fits = 2 * layout.digits + 2 <= FLOAT32.format.digits and layout.min_exponent >= FLOAT32.format.min_exponent
    if layout.bits not in (8, 16) or layout.fraction_bits < 1 or not (fits and FLOAT32.format.holds(layout)):
        raise ValueError(f"`{name}` must have 8 or 16 bits, 1 to 10 of them fraction, and no more range than float32")
    return replace(_float(name, layout, "float", "f"), array=array, held_in=FLOAT32, unpack=unpack, pack=pack)


def small_integer(name: str, bits: int, signed: bool, array: str) -> DType:
    """An integer type of 2 to 7 bits, which wraps. In memory it is the low bits of a byte."""
    if not 2 <= bits <= 7:
        raise ValueError(f"`{name}` must have 2 to 7 bits")
    byte = INT8 if signed else UINT8
    return replace(byte, name=name, bits=bits, array=array, held_in=byte)


def opaque_type(name: str, bits: int) -> DType:
    """A type of its own kind, whose operations are intrinsics. Literals, cases and arrays give its bits."""
    if bits not in (8, 16, 32, 64):
        raise ValueError(f"`{name}` must have 8, 16, 32 or 64 bits")
    return replace(dtype(f"uint{bits}"), name=name, kind=name)


FLOAT16 = small_float("float16", FloatFormat(5, 10, bias=15), "numpy.float16")

WRAPPING: Seam[DType, bool] = Seam("wrapping")
"""True for `INT32` or `INT64` has every pass take its arithmetic to wrap, and `+`, `-` and `*` do so in C."""

TYPES: Seam[str, DType] = Seam("types")
"""By name. A name other than the type's own is an alias."""
for _each in (BOOL, INT8, INT16, INT32, INT64, UINT8, UINT16, UINT32, UINT64, FLOAT16, FLOAT32, FLOAT64, HANDLE):
    TYPES.define(_each.name, _each)
TYPES.define("uint1", BOOL)


@cache
def scalar_types() -> tuple[DType, ...]:
    """Every type that a lane can have."""
    return tuple(each for name, each in TYPES.items() if name == each.name and each is not HANDLE)


@cache
def dtype(name: str) -> DType:
    """The type that `name` spells, such as `int32` or `float32x4`."""
    if name in TYPES:
        return TYPES[name]
    vector = re.fullmatch(r"(\w+)x([0-9]{1,9})", name)
    scalar = TYPES.get(vector[1]) if vector else None
    if not vector or scalar is None or scalar is HANDLE or scalar.lanes > 1:
        raise IRError(codes.UNSUPPORTED_DTYPE, f"there is no type `{name}`", hint=suggestion(name, list(TYPES)))
    return scalar.with_lanes(int(vector[2]))


@cache
def type_of_array(array_type: np.dtype[Any]) -> DType | None:
    """The first type whose lanes are held in such arrays."""
    named = (each for each in scalar_types() if each.array.rpartition(".")[2].rstrip("_") == array_type.name)
    return next((each for each in named if each.numpy == array_type), None)


for _cached in (scalar_types, dtype, type_of_array):
    on_change(_cached.cache_clear)


@cache
def _numpy_type(path: str) -> np.dtype[Any]:
    import numpy as np

    module, _, name = path.rpartition(".")
    found: np.dtype[Any] = np.dtype(getattr(import_module(module), name))
    return found


@cache
def _vector_of(scalar: DType, lanes: int) -> DType:
    if lanes < 1:
        raise IRError(codes.TYPE_MISMATCH, f"a vector cannot have {lanes} lanes")
    if lanes > MAX_LANES:
        raise IRError(codes.LIMIT_EXCEEDED, f"{lanes} lanes is past the limit of {MAX_LANES}")
    return scalar if lanes == 1 else replace(scalar, name=f"{scalar.name}x{lanes}", lanes=lanes, element=scalar)
