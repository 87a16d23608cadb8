"""Terms: numbers and truths that depend on what a run is given. Each knows its range, which settles most questions.

A function here returns Python's own number or bool where the answer is constant. Equal terms are one object.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from fractions import Fraction
from itertools import count
from operator import attrgetter
from typing import Any

from irtrial.oracle import Value, ranges

Number = int | Fraction
_MOST_EXPANDED_BITS = 8
_serials = count()
_serial = attrgetter("serial")


class Inexpressible(Exception):
    """A rule did something with a term that only a number allows."""


class Sort(Enum):
    INT = "Int"
    REAL = "Real"
    BOOL = "Bool"


class Role(Enum):
    SIZE = auto()
    COUNTER = auto()
    INPUT = auto()
    """What a parameter holds on entry, where the case does not say."""
    GIVEN = auto()
    """An array that the case gives."""
    ESTIMATE = auto()
    """A value of which only something is known. A model that rests on one may stand for no run."""


@dataclass(eq=False)
class Symbol:
    """An unknown function. With no arguments it is an unknown."""

    name: str
    role: Role
    sort: Sort
    low: Number = 0
    high: Number = 1
    flows: list[Value] | None = field(default_factory=list)
    """The values that its own come from. None for its arguments."""
    fact: Callable[[Term], Value] | None = None
    """What is true of an application."""
    ideal: Callable[[Term], Value] | None = None
    """What is most likely true of one, which a search for inputs assumes first."""
    lemmas: list[tuple[Value, Callable[[Term], Value]]] = field(default_factory=list)
    """More facts, each after the formula that must be valid for it to hold."""
    rank: int = 0
    """Its lemmas are proved from those of lower rank, as a loop's are from those of the loops in and before it."""

    def __post_init__(self) -> None:
        self._plain = Term("apply", self, (), self.sort, self.low, self.high)

    def twin(self) -> Symbol:
        """Another unknown of which the same is known."""
        return replace(self)

    def __call__(self, *args: Value) -> Term:
        return _make("apply", self, args, self.sort, self.low, self.high, self._plain) if args else self._plain


class Term:
    """Has the operators of Python's `int` or `bool`, and so cannot be tested with `if` or compared with `==`."""

    __slots__ = ("args", "data", "high", "low", "op", "serial", "sort", "users")
    __hash__ = object.__hash__

    def __init__(self, op: str, data: Any, args: tuple[Value, ...], sort: Sort, low: Number, high: Number) -> None:
        self.op, self.data, self.args, self.sort, self.low, self.high = op, data, args, sort, low, high
        self.serial = next(_serials)
        self.users: dict[Any, Term] = {}

    def __bool__(self) -> bool:
        raise Inexpressible("its meaning needs the value of an operand")

    def __index__(self) -> int:
        raise Inexpressible("its meaning needs the value of an operand")

    def __repr__(self) -> str:
        return f"{self.data.name if self.op == 'apply' else self.op}{list(self.args) or ''}"

    def __add__(self, other: Value) -> Value:
        return combination((1, self), (1, other))

    def __sub__(self, other: Value) -> Value:
        return combination((1, self), (-1, other))

    def __rsub__(self, other: Value) -> Value:
        return combination((-1, self), (1, other))

    def __neg__(self) -> Value:
        return combination((-1, self))

    def __mul__(self, other: Value) -> Value:
        return product(self, other)

    def __floordiv__(self, other: Value) -> Value:
        return quotient(self, other)

    def __rfloordiv__(self, other: Value) -> Value:
        return quotient(other, self)

    def __mod__(self, other: Value) -> Value:
        return remainder(self, other)

    def __rmod__(self, other: Value) -> Value:
        return remainder(other, self)

    def __lshift__(self, other: Value) -> Value:
        return _by_count(other, lambda n: self * (1 << n))

    def __rlshift__(self, other: Value) -> Value:
        return _by_count(self, lambda n: other << n)

    def __rshift__(self, other: Value) -> Value:
        return _by_count(other, lambda n: self // (1 << n))

    def __rrshift__(self, other: Value) -> Value:
        return _by_count(self, lambda n: other >> n)

    def __and__(self, other: Value) -> Value:
        return all_of([self, other]) if self.sort is Sort.BOOL else common_bits(self, other)

    def __or__(self, other: Value) -> Value:
        return any_of([self, other]) if self.sort is Sort.BOOL else self + other - common_bits(self, other)

    def __xor__(self, other: Value) -> Value:
        if self.sort is Sort.BOOL:
            return choice(other, negation(self), self)
        return self + other - 2 * common_bits(self, other)

    def __ge__(self, other: Value) -> Value:
        return _at_least(self, other)

    def __le__(self, other: Value) -> Value:
        return _at_least(other, self)

    def __lt__(self, other: Value) -> Value:
        return _above(other, self)

    def __gt__(self, other: Value) -> Value:
        return _above(self, other)

    def __eq__(self, other: Value) -> Value:
        return negation(self ^ other) if self.sort is Sort.BOOL else is_zero(self - other)

    def __ne__(self, other: Value) -> Value:
        return negation(self == other)

    __radd__, __rmul__, __rand__, __ror__, __rxor__ = __add__, __mul__, __and__, __or__, __xor__


def _make(op: str, data: Any, args: Sequence[Value], sort: Sort, low: Number = 0, high: Number = 1, *also: Term) -> Any:
    """The youngest operand keeps the term, so that there is no table to outlive a trace."""
    if low == high and op != "apply":
        return low
    keeper = max([each for each in (*args, *also) if type(each) is Term], key=_serial)
    key = (op, data, *[(each.serial,) if type(each) is Term else each for each in args])
    term = keeper.users.get(key)
    if term is None:
        term = keeper.users[key] = Term(op, data, tuple(args), sort, low, high)
    return term


def bounds(value: Value) -> tuple[Any, Any]:
    return (value.low, value.high) if type(value) is Term else (value, value)


def sort_of(value: Value) -> Sort:
    if type(value) is Term:
        return value.sort
    return Sort.BOOL if isinstance(value, bool) else Sort.INT if isinstance(value, int) else Sort.REAL


def is_op(value: Value, op: str) -> bool:
    return type(value) is Term and value.op == op


def identical(a: Value, b: Value) -> bool:
    return a is b or (type(a) is not Term and type(b) is not Term and a == b)


# Sums and products


def summands(value: Value) -> tuple[Any, list[tuple[Any, Term]]]:
    """The constant, and each other part after its coefficient."""
    if type(value) is not Term:
        return value, []
    return (value.data[0], [*zip(value.data[1], value.args, strict=True)]) if value.op == "sum" else (0, [(1, value)])


def combination(*parts: tuple[Any, Value]) -> Value:
    constant: Any = 0
    weights: dict[Term, Any] = {}
    for scale, value in parts:
        if type(value) is not Term:
            constant += scale * value
        elif value.op == "sum":
            constant += scale * value.data[0]
            for weight, atom in zip(value.data[1], value.args, strict=True):
                weights[atom] = weights.get(atom, 0) + scale * weight
        else:
            weights[value] = weights.get(value, 0) + scale
    atoms = sorted([atom for atom, weight in weights.items() if weight], key=_serial)
    if not atoms:
        return constant
    if len(atoms) == 1 and not constant and weights[atoms[0]] == 1:
        return atoms[0]
    low, high = ranges.weighted_sum(constant, weights.items())
    is_real = type(constant) is Fraction
    for atom in atoms:
        is_real = is_real or atom.sort is Sort.REAL or type(weights[atom]) is Fraction
    data = constant, tuple([weights[atom] for atom in atoms]), is_real
    return _make("sum", data, atoms, Sort.REAL if is_real else Sort.INT, low, high)


def product(a: Value, b: Value) -> Value:
    if type(a) is not Term or type(b) is not Term:
        return combination((b, a) if type(a) is Term else (a, b))
    for one, other in ((a, b), (b, a)):
        if one.op == "sum" and len(one.args) == 1 and not one.data[0]:
            return one.data[1][0] * product(one.args[0], other)
    low, high = ranges.product(bounds(a), bounds(b))
    sort = Sort.REAL if Sort.REAL in (a.sort, b.sort) else Sort.INT
    return _make("product", None, sorted((a, b), key=_serial), sort, max(low, 0) if a is b else low, high)


def _multiples(a: Value, divisor: Value) -> tuple[Value, Value]:
    """`whole` and `rest`, where `a` is `whole * divisor + rest`."""
    constant, parts = summands(a)
    if type(divisor) is Term:
        factors = [(k, atom, atom.args if atom.op == "product" else (atom, 1)) for k, atom in parts]
        found = [(k, atom, y if x is divisor else x) for k, atom, (x, y) in factors if x is divisor or y is divisor]
        return sum([k * other for k, _, other in found]), a - sum([k * atom for k, atom, _ in found])
    whole = combination((1, constant // divisor), *[(k // divisor, atom) for k, atom in parts if k % divisor == 0])
    return whole, a - whole * divisor


def quotient(a: Value, b: Value) -> Value:
    """Rounded down. A zero divisor gives some value."""
    if type(b) is not Term:
        if type(a) is not Term or b == 0:
            return a // b if b else 0
        if b < 0:
            return quotient(-a, -b)
        whole, rest = _multiples(a, b)
        low, high = bounds(rest)
        return whole + _make("quotient", None, (rest, b), Sort.INT, low // b, high // b)
    whole, a = _multiples(a, b) if b.low > 0 else (0, a)
    ends = ranges.quotient(bounds(a), bounds(b))
    return whole + _make(
        "quotient", None, (a, b), Sort.INT, *(ranges.hull(ends, (0, 0)) if b.low <= 0 <= b.high else ends)
    )


def remainder(a: Value, b: Value) -> Value:
    if type(b) is not Term:
        if type(a) is not Term or b == 0:
            return a % b if b else 0
        if b < 0:
            return -remainder(-a, -b)
        rest = _multiples(a, b)[1]
        low, high = bounds(rest)
        return rest - low // b * b if low // b == high // b else _make("remainder", None, (rest, b), Sort.INT, 0, b - 1)
    a = _multiples(a, b)[1] if b.low > 0 else a
    return _make("remainder", None, (a, b), Sort.INT, *ranges.remainder(bounds(a), bounds(b)))


def wrapped(value: Value, low: int, high: int) -> Value:
    """Not a plain remainder, since a type's wrapping is no clamp of the kernel's."""
    if type(value) is not Term:
        return (value - low) % (high - low + 1) + low
    fits = low <= value.low and value.high <= high
    return value if fits else _make("wrap", (low, high), (value,), Sort.INT, low, high)


def magnitude(value: Value) -> Value:
    if type(value) is not Term:
        return abs(value)
    if value.low >= 0 or value.high <= 0:
        return value if value.low >= 0 else -value
    return _make("magnitude", None, (value,), value.sort, *ranges.magnitude(bounds(value)))


def floor(value: Value) -> Value:
    if type(value) is not Term:
        return math.floor(value)
    if value.sort is Sort.INT:
        return value
    return _make("floor", None, (value,), Sort.INT, math.floor(value.low), math.floor(value.high))


# Bits


def _by_count(shift: Value, shifted: Callable[[int], Value]) -> Value:
    low, high = (min(max(end, 0), 63) for end in bounds(shift))
    if type(shift) is not Term:
        return shifted(max(shift, 0))
    result = shifted(high)
    for each in reversed(range(low, high)):
        result = choice(shift <= each, shifted(each), result)
    return result


def common_bits(a: Value, b: Value) -> Value:
    a, b = sorted((a, b), key=lambda each: (type(each) is Term, max(map(abs, bounds(each)))))
    if type(a) is not Term:
        if type(b) is not Term or a < 0:
            return a & b if type(b) is not Term else b - common_bits(~a, b)
        starts = [bit for bit in range(a.bit_length() + 1) if (a ^ a << 1) >> bit & 1]
        runs = zip(starts[::2], starts[1::2], strict=True)
        return sum([b // (1 << first) % (1 << end - first) * (1 << first) for first, end in runs])
    if a.low >= 0 and a.high < 1 << _MOST_EXPANDED_BITS:
        places = [1 << bit for bit in range(int(a.high).bit_length())]
        return sum([choice((a // place % 2 >= 1) & (b // place % 2 >= 1), place, 0) for place in places])
    return _make("common_bits", None, (a, b), Sort.INT, *ranges.common_bits(bounds(a), bounds(b)))


# Truths


def _at_least(a: Value, b: Value, gap: int = 0) -> Value:
    """Most comparisons are of a value with the ends of its type, and need no term."""
    return bounds(a)[0] >= bounds(b)[1] + gap or not_negative(combination((1, a), (-1, b), (-1, gap)))


def _above(a: Value, b: Value) -> Value:
    return _at_least(a, b, 1) if sort_of(a) is sort_of(b) is Sort.INT else negation(_at_least(b, a))


def not_negative(value: Value) -> Value:
    low, high = bounds(value)
    if low >= 0 or high < 0:
        return low >= 0
    if value.op == "sum" and value.sort is Sort.INT and (factor := math.gcd(*value.data[1])) > 1:
        return not_negative(quotient(value, factor))
    return _make("not_negative", None, (value,), Sort.BOOL)


def is_zero(value: Value) -> Value:
    low, high = bounds(value)
    if low == high or low > 0 or high < 0:
        return low == high == 0
    return _make("is_zero", None, (-value if summands(value)[1][0][0] < 0 else value,), Sort.BOOL)


def negation(value: Value) -> Value:
    if type(value) is not Term:
        return not value
    if value.op == "not_negative" and value.args[0].sort is Sort.INT:
        return not_negative(-1 - value.args[0])
    return value.args[0] if value.op == "not" else _make("not", None, (value,), Sort.BOOL)


def conjuncts(value: Value) -> tuple[Value, ...]:
    return value.args if is_op(value, "all") else () if value is True else (value,)


def all_of(values: Iterable[Value]) -> Value:
    parts: dict[Term, None] = {}
    for value in values:
        if type(value) is Term:
            parts.update(dict.fromkeys(conjuncts(value)))
        elif not value:
            return False
    if len(parts) < 2:
        return next(iter(parts), True)
    return _make("all", None, sorted(parts, key=_serial), Sort.BOOL)


def any_of(values: Iterable[Value]) -> Value:
    return negation(all_of(map(negation, values)))


def implication(premise: Value, conclusion: Value) -> Value:
    return any_of([negation(premise), conclusion])


def choice(condition: Value, a: Value, b: Value, within: tuple[Number, Number] | None = None) -> Value:
    if type(condition) is not Term or identical(a, b):
        return a if type(condition) is Term or condition else b
    if sort_of(a) is Sort.BOOL:
        if type(a) is Term and type(b) is Term:
            return (condition & a) | (negation(condition) & b)
        condition, fixed, other = (negation(condition), b, a) if type(a) is Term else (condition, a, b)
        return condition | other if fixed else negation(condition) & other
    sort = Sort.REAL if Sort.REAL in (sort_of(a), sort_of(b)) else Sort.INT
    lows, highs = zip(bounds(a), bounds(b), strict=True)
    low, high = within or (min(lows), max(highs))
    if condition.op == "not_negative" and sort is Sort.INT and _mirrors(condition.args[0], a, b):
        if bounds(combination((1, a), (-1, b), (-1, condition.args[0]))) in ((0, 0), (1, 1)):
            low = max(lows)
        elif bounds(combination((1, b), (-1, a), (-1, condition.args[0]))) in ((0, 0), (1, 1)):
            high = min(highs)
    return _make("choice", within, (condition, a, b), sort, low, high)


def _mirrors(tested: Term, a: Value, b: Value) -> bool:
    """A quick look at whether `tested` may be the difference of the two, as in a minimum or a maximum."""
    ours, left, right = ({*each.args} if is_op(each, "sum") else {each} for each in (tested, a, b))
    return all(type(each) is not Term or each in ours for each in left ^ right)
