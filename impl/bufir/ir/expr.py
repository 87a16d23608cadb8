"""The expressions that all encodings share."""

from __future__ import annotations

from dataclasses import field
from typing import ClassVar

from bufir.ir.dtype import BOOL, INT32, DType
from bufir.ir.intrinsics import INTRINSICS, Intrinsic
from bufir.ir.node import Expr, fill_dtype, node


@node
class Var(Expr):
    """Defined once and never assigned again. The name is for readers: the object is the variable."""

    __match_args__ = ("name", "dtype")
    dtype: DType = field(kw_only=True)
    name: str


@node
class IntImm(Expr):
    """An integer or bool constant."""

    __match_args__ = ("value", "dtype")
    dtype: DType = field(default=INT32, kw_only=True)
    value: int


@node
class FloatImm(Expr):
    """A float constant, rounded to its type."""

    __match_args__ = ("value", "dtype")
    dtype: DType = field(kw_only=True)
    value: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "value", self.dtype.nearest_float(self.value))


@node
class Binary(Expr):
    """An operator on two operands of one type."""

    symbol: ClassVar[str]
    a: Expr
    b: Expr

    def __post_init__(self) -> None:
        fill_dtype(self, self.a.dtype)


class Compare(Binary):
    __slots__ = ()

    def __post_init__(self) -> None:
        self.set_dtype(BOOL.with_lanes(self.a.dtype.lanes))


class Logical(Binary):
    """Evaluates `b` only in the lanes that `a` leaves undecided."""

    __slots__ = ()


class Bitwise(Binary):
    __slots__ = ()


class Add(Binary):
    symbol = "+"


class Sub(Binary):
    symbol = "-"


class Mul(Binary):
    symbol = "*"


class Div(Binary):
    """IEEE division of floats; of integers, the quotient rounded towards zero."""

    symbol = "/"


class Mod(Binary):
    """The remainder of integer `Div`, with the sign of the dividend."""

    symbol = "truncmod"


class FloorDiv(Binary):
    symbol = "//"


class FloorMod(Binary):
    symbol = "%"


class Min(Binary):
    """`a` if `a < b`, else `b`."""

    symbol = "min"


class Max(Binary):
    """`a` if `a > b`, else `b`."""

    symbol = "max"


class BitAnd(Bitwise):
    symbol = "&"


class BitOr(Bitwise):
    symbol = "|"


class BitXor(Bitwise):
    symbol = "^"


class ShiftLeft(Bitwise):
    symbol = "<<"


class ShiftRight(Bitwise):
    symbol = ">>"


class EQ(Compare):
    symbol = "=="


class NE(Compare):
    symbol = "!="


class LT(Compare):
    symbol = "<"


class LE(Compare):
    symbol = "<="


class GT(Compare):
    symbol = ">"


class GE(Compare):
    symbol = ">="


class And(Logical):
    symbol = "and"


class Or(Logical):
    symbol = "or"


@node
class Not(Expr):
    value: Expr

    def __post_init__(self) -> None:
        self.set_dtype(self.value.dtype)


@node
class Conversion(Expr):
    """Its operand as another type."""

    __match_args__ = ("value", "dtype")
    dtype: DType = field(kw_only=True)
    value: Expr


class Cast(Conversion):
    """Keeps the number, as nearly as the type allows."""


class Reinterpret(Conversion):
    """Keeps the bits."""


@node
class Conditional(Expr):
    """Chooses lane by lane. A scalar condition chooses for all lanes."""

    condition: Expr
    then: Expr
    otherwise: Expr

    def __post_init__(self) -> None:
        self.set_dtype(self.then.dtype)


class Select(Conditional):
    """Evaluates both arms."""


class IfThenElse(Conditional):
    """Evaluates only the chosen arm."""


@node
class Call(Expr):
    """A function from `INTRINSICS`. A function of the module is called by `Invoke`, a statement."""

    dtype: DType = field(kw_only=True)
    name: str
    args: tuple[Expr, ...]

    @property
    def intrinsic(self) -> Intrinsic:
        return INTRINSICS[self.name]


@node
class Let(Expr):
    order = ("value", "var", "body")
    var: Var
    value: Expr
    body: Expr

    def __post_init__(self) -> None:
        self.set_dtype(self.body.dtype)


@node
class Ramp(Expr):
    """The vector whose lane `k` is `base + k * stride`."""

    base: Expr
    stride: Expr
    lanes: int

    def __post_init__(self) -> None:
        self.set_dtype(self.base.dtype.with_lanes(self.lanes))


@node
class Broadcast(Expr):
    value: Expr
    lanes: int

    def __post_init__(self) -> None:
        self.set_dtype(self.value.dtype.with_lanes(self.lanes))


@node
class Shuffle(Expr):
    """The lanes at `picks`, counting through all of `vectors` laid end to end."""

    vectors: tuple[Expr, ...]
    picks: tuple[int, ...]

    def __post_init__(self) -> None:
        self.set_dtype(self.vectors[0].dtype.with_lanes(len(self.picks)))
