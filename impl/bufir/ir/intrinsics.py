"""The functions that a `Call` can name. Each is one record: its typing, its meaning and its C."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal, Protocol, TypeAlias

from bufir import codes
from bufir.errors import IRError
from bufir.extension import Seam
from bufir.ir.dtype import BOOL, HANDLE, INT32, INT64, INTEGER_KINDS, NUMBER_KINDS, DType, Kind

Range: TypeAlias = tuple[float, float]
"""The least and the greatest value."""

EVERYWHERE: Range = (-math.inf, math.inf)


class Machine(Protocol):
    """What an evaluator lends to the meaning of an intrinsic."""

    dtype: DType
    """The scalar type of the first operand, or with no operands of the result."""

    def libm(self, name: str, *operands: float) -> float:
        """What the C library gives for the intrinsic `name`, in the type that `dtype` is computed in."""

    def rounded(self, value: float) -> float:
        """`value` rounded to the type that `dtype` is computed in."""

    def divide(self, a: float, b: float) -> float:
        """As IEEE 754 does, by zero too."""

    def sign(self, value: float) -> float:
        """1.0 or -1.0. That of a computed NaN is unspecified, and raises an error."""


def always(dtype: DType) -> Range:
    """For `defined_on`: no operands make the call undefined."""
    return EVERYWHERE


def monotonic(operands: Sequence[Range], place: int) -> list[float]:
    """For `turns`: on each side of zero, the function only rises or only falls with each operand."""
    return []


@dataclass(frozen=True, eq=False)
class Intrinsic:
    """Takes `arity` operands of one type, of one of `kinds`, and works lane by lane. Defaults assume the worst."""

    name: str
    arity: int
    kinds: tuple[Kind, ...]
    _: KW_ONLY
    result: DType | None = None
    """The type of a lane of the result, if not the operands'. With no operands either, a call has any type."""
    last: tuple[DType, ...] = ()
    """The types that a lane of the last operand may have, if it is not like the others."""
    cast_to: DType | None = None
    """The type that the text of a call gives its result, unless it has a `dtype=`. TVM's `T.clz` is an int32."""
    on_integers: Literal["cast", "unchanged", "refused"] = "cast"
    """What the text of a call means if it gives integers to a function of floats. They are cast to float32."""

    meaning: Callable[..., Any] | None = None
    """For the oracle: from a `Machine` and a lane of each operand to the result, which is then rounded or wrapped.
    One that uses only operators and the machine, with no `if`, is given whole arrays, which is far quicker."""
    c: str | Callable[[DType], str] = ""
    """A C expression of the operands `a`, `b`, `c` and so on, or what gives one for a type. `$T` is their C type,
    `$bits` their width, `$mask` that many ones, and `$exp` the C library's function for `T.exp`, and so for others."""
    libm: str = ""
    """The C library's function on doubles. It gives the meaning and the C, where those are left out."""
    libm_on_macos: str = ""
    fold: Callable[..., Any] | None = None
    """For the compiler: like `meaning`, but from the type and constant operands."""

    is_hint: bool = False
    """Whether the result is just the operand."""
    is_inexact: bool = False
    """Whether it is, or rests on, a function of which glibc has a vector version. That may round differently."""
    is_builtin: bool = False
    """Whether the C compiler may fold `libm`, or use an instruction for it, since IEEE 754 fixes the result."""
    defined_on: Callable[[DType], Range | None] = lambda dtype: None
    """For a type, first operands that never make the call undefined. Only such calls are moved out of a condition."""
    domain: Range = EVERYWHERE
    """The first operands for which the result is a number. Made-up inputs keep to it."""
    turns: Callable[[Sequence[Range], int], list[float] | None] = lambda operands, place: None
    """Where, other than at zero, the function turns as the operand at `place` crosses its range. None if unknown."""

    def __post_init__(self) -> None:
        if not (self.libm or (self.meaning and self.c)):
            raise ValueError(f"the intrinsic `{self.name}` needs a `libm`, or both a `meaning` and a `c`")

    def operand_types(self, first: DType) -> list[DType]:
        """The usual types of the operands, given that of the first."""
        others = [each.with_lanes(first.lanes) for each in self.last[:1]]
        return [first] * (self.arity - len(others)) + others

    def result_type(self, operands: Sequence[DType]) -> DType | None:
        """The type of a call, or None if it does not take these operands or may have any type."""
        if len(operands) != self.arity:
            return None
        if not operands:
            return self.result
        first, alike = operands[0], operands[:-1] if self.last else operands
        if first.kind not in self.kinds or any(each is not first for each in alike):
            return None
        if self.last and (operands[-1].scalar not in self.last or operands[-1].lanes != first.lanes):
            return None
        return self.result.with_lanes(first.lanes) if self.result else first


INTRINSICS: Seam[str, Intrinsic] = Seam("intrinsics")
"""By name: `T.exp` is `INTRINSICS["exp"]`."""


def _define(name: str, arity: int, kinds: tuple[Kind, ...], **fields: Any) -> None:
    INTRINSICS.define(name, Intrinsic(name, arity, kinds, **{"defined_on": always, "turns": monotonic, **fields}))


def _exact(name: str, arity: int = 1, **fields: Any) -> None:
    _define(name, arity, ("float",), **{"libm": name, **fields})


def _inexact(name: str, arity: int = 1, **fields: Any) -> None:
    _exact(name, arity, is_inexact=True, **fields)


def _quarter_turns(operands: Sequence[Range], place: int, has_poles: bool = False) -> list[float] | None:
    low, high = operands[place]
    if max(-low, high) > 2**20 or high - low > 7:
        return None
    quarters = range(math.ceil(low / (math.pi / 2)), math.floor(high / (math.pi / 2)) + 1)
    return None if has_poles and any(each % 2 for each in quarters) else [each * math.pi / 2 for each in quarters]


def _undefined(m: Machine) -> None:
    raise IRError(codes.UNINITIALISED_READ, "`T.undef()` has no value")


_POSITIVE: Range = (0, math.inf)

for _name in ("asinh", "atan", "cosh", "erf", "exp", "exp2", "sinh", "tanh"):
    _inexact(_name)
for _name in ("log", "log10", "log2"):
    _inexact(_name, domain=_POSITIVE)
for _name in ("acos", "asin", "atanh"):
    _inexact(_name, domain=(-1, 1))
_inexact("acosh", domain=(1, math.inf))
_inexact("log1p", domain=(-1, math.inf))
_inexact("exp10", libm_on_macos="__exp10")
_inexact("cos", turns=_quarter_turns)
_inexact("sin", turns=_quarter_turns)
_inexact("tan", turns=lambda operands, place: _quarter_turns(operands, place, has_poles=True))
_inexact("atan2", 2)
_inexact("hypot", 2)
_inexact(
    "pow",
    2,
    domain=_POSITIVE,
    turns=lambda operands, place: [] if place == 0 or operands[0][0] > 0 else None,
    on_integers="refused",
)
_inexact("sigmoid", libm="", meaning=lambda m, x: 1 / m.rounded(1 + m.libm("exp", -x)), c="1 / (1 + $exp(-a))")

for _name in ("ceil", "floor", "nearbyint", "trunc"):
    _exact(_name, libm=_name.replace("nearbyint", "rint"), is_builtin=True, on_integers="unchanged")
_exact("round", libm="rint", is_builtin=True, on_integers="unchanged")  # C's `round` ties away from zero
_exact("sqrt", is_builtin=True, domain=_POSITIVE)
_exact(
    "rsqrt",
    libm="",
    meaning=lambda m, x: m.divide(1.0, m.libm("sqrt", x)),
    c="1 / $sqrt(a)",
    domain=_POSITIVE,
)
_exact("fma", 3, is_builtin=True)
_exact("fmod", 2, turns=lambda operands, place: None)
_exact("nextafter", 2)
_exact("ldexp", 2, last=(INT32,))
_exact(
    "copysign",
    2,
    is_builtin=True,
    meaning=lambda m, size, sign: size if math.isnan(size) else math.copysign(size, m.sign(sign)),
    defined_on=lambda dtype: None,
)

_TESTS: dict[str, Callable[..., Any]] = {
    "isfinite": lambda m, x: abs(x) < math.inf,
    "isinf": lambda m, x: abs(x) == math.inf,
    "isnan": lambda m, x: x != x,
}
for _name, _test in _TESTS.items():
    _define(_name, 1, ("float",), result=BOOL, meaning=_test, c=f"__builtin_{_name}(a) != 0")

_define(
    "abs",
    1,
    NUMBER_KINDS,
    libm="fabs",
    is_builtin=True,
    meaning=lambda m, x: abs(x),
    c=lambda dtype: {"float": "", "uint": "a", "int": "a < 0 ? -a : a"}[dtype.kind],
    fold=lambda dtype, x: abs(x),
    defined_on=lambda dtype: EVERYWHERE if dtype.is_float or dtype.wraps else (dtype.min_int + 1, math.inf),
)
_define(
    "bitwise_not",
    1,
    ("bool", *INTEGER_KINDS),
    meaning=lambda m, x: not x if m.dtype.is_bool else -1 - x,
    c=lambda dtype: "!a" if dtype.is_bool else "~a",
    fold=lambda dtype, x: not x if dtype.is_bool else ~x,
)
_define(
    "clz",
    1,
    INTEGER_KINDS,
    meaning=lambda m, x: m.dtype.bits - (x % 2**m.dtype.bits).bit_length(),
    cast_to=INT32,
    c="a ? __builtin_clzll((uint64_t)a & $mask) + $bits - 64 : $bits",
)
_define(
    "popcount",
    1,
    INTEGER_KINDS,
    meaning=lambda m, x: (x % 2**m.dtype.bits).bit_count(),
    c="__builtin_popcountll((uint64_t)a & $mask)",
)
_define("likely", 1, ("bool",), meaning=lambda m, x: x, c="a", fold=lambda dtype, x: x, is_hint=True)
_define("undef", 0, (), cast_to=INT32, meaning=_undefined, c="0", defined_on=lambda dtype: None)
_define(
    "handle_add_byte_offset",
    2,
    (HANDLE.kind,),
    last=(INT64, INT32),
    meaning=lambda m, pointer, shift: pointer.moved(shift),
    c="(char *)a + b",  # written in line by `Expressions.address`, which also follows the memory
    defined_on=lambda dtype: None,
)
