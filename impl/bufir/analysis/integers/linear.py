"""Exact integers as sums of atoms. Nothing here overflows or wraps: types are the business of `Facts`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import gcd
from operator import attrgetter
from typing import NamedTuple, final

from bufir.ir import Binary, DType, Var


class Interval(NamedTuple):
    """The integers from `low` to `high`, both included."""

    low: int
    high: int

    @staticmethod
    @cache
    def of(dtype: DType) -> Interval:
        return Interval(dtype.min_int, dtype.max_int)

    @staticmethod
    def around(*values: int) -> Interval:
        return Interval(min(values), max(values))

    @property
    def is_point(self) -> bool:
        return self.low == self.high

    def within(self, other: Interval) -> bool:
        return other.low <= self.low and self.high <= other.high

    def narrowed(self, other: Interval) -> Interval:
        """The intersection. An empty one describes code that never runs, for which any answer is right."""
        if other.low <= self.low <= self.high <= other.high:
            return self
        low, high = max(self.low, other.low), min(self.high, other.high)
        return Interval(low, high) if low <= high else other


@dataclass(slots=True, eq=False)
class Atom:
    """A term that is not a sum: a variable, an operator on other forms, or an opaque value."""

    order: tuple[int, int]
    """An atom is described in terms of those that sort before it."""
    var: Var | None = None
    op: type[Binary] | None = None
    operands: tuple[Linear, ...] = ()
    range: Interval | None = None
    """Given for all but operators, whose range follows from their operands'."""
    constraints: tuple[Linear, ...] = ()
    """Forms that hold this atom and are never negative."""
    multiple: Linear | None = None
    """Of the remainder `a % b`: the form of `a // b * b`."""
    variables: frozenset[Var] = frozenset()
    size: int = 1
    is_opaque: bool = False
    """Whether only its range is known, as of a load or a lane. It may differ at each evaluation."""

    def __repr__(self) -> str:
        if self.op:
            return f"{self.op.__name__}{self.operands}"
        return self.var.name if self.var else f"?{self.order[1]}"


_ORDER, _IS_OPAQUE = attrgetter("order"), attrgetter("is_opaque")


@final
class Linear:
    """`constant` plus each atom of `terms` times its coefficient, which is never zero. Immutable."""

    __slots__ = ("constant", "terms")

    def __init__(self, terms: dict[Atom, int], constant: int = 0) -> None:
        self.terms = terms
        self.constant = constant

    @staticmethod
    def of(value: int | Atom) -> Linear:
        return Linear({value: 1}) if isinstance(value, Atom) else Linear({}, value)

    @property
    def value(self) -> int | None:
        return None if self.terms else self.constant

    @property
    def atom(self) -> Atom | None:
        """The one term, if there is just one and its coefficient is 1. The constant may be anything."""
        return next(iter(self.terms)) if list(self.terms.values()) == [1] else None

    @property
    def latest(self) -> Atom:
        return max(self.terms, key=_ORDER)

    @property
    def divisor(self) -> int:
        """The greatest number that the value is plainly a multiple of, or 0 if the value is 0."""
        return gcd(self.constant, *self.terms.values())

    @property
    def variables(self) -> frozenset[Var]:
        return frozenset().union(*[atom.variables for atom in self.terms])

    @property
    def is_opaque(self) -> bool:
        return any(map(_IS_OPAQUE, self.terms))

    @property
    def size(self) -> int:
        return sum([atom.size for atom in self.terms])

    def without(self, atom: Atom) -> Linear:
        terms = self.terms.copy()
        terms.pop(atom, None)
        return Linear(terms, self.constant)

    def partition(self, is_chosen: Callable[[Atom], bool]) -> tuple[Linear, Linear]:
        """The sum of the chosen terms, and the rest with the constant."""
        chosen = {atom: factor for atom, factor in self.terms.items() if is_chosen(atom)}
        others = {atom: factor for atom, factor in self.terms.items() if atom not in chosen}
        return Linear(chosen), Linear(others, self.constant)

    def reduced(self) -> Linear:
        """The form with the least coefficients that is negative just when this one is."""
        return self.split(gcd(*self.terms.values()) or 1)[0]

    def split(self, divisor: int) -> tuple[Linear, Linear]:
        """`(whole, rest)` such that this is `whole * divisor + rest`, with all that divides in `whole`."""
        whole = {atom: factor // divisor for atom, factor in self.terms.items() if factor % divisor == 0}
        rest = {atom: factor for atom, factor in self.terms.items() if atom not in whole}
        return Linear(whole, self.constant // divisor), Linear(rest, self.constant % divisor)

    def __add__(self, other: Linear | int) -> Linear:
        if type(other) is not Linear:
            return Linear(self.terms, self.constant + other)
        return self._plus(other, 1)._rejoined() if other.terms else Linear(self.terms, self.constant + other.constant)

    def __sub__(self, other: Linear | int) -> Linear:
        if type(other) is not Linear:
            return Linear(self.terms, self.constant - other)
        return self._plus(other, -1)._rejoined() if other.terms else Linear(self.terms, self.constant - other.constant)

    def __mul__(self, scale: int) -> Linear:
        if scale == 1:
            return self
        terms = {atom: factor * scale for atom, factor in self.terms.items()} if scale and self.terms else {}
        return Linear(terms, self.constant * scale)

    def __neg__(self) -> Linear:
        return self * -1

    def _plus(self, other: Linear, scale: int) -> Linear:
        terms = self.terms.copy()
        for atom, factor in other.terms.items():
            if total := terms.get(atom, 0) + factor * scale:
                terms[atom] = total
            else:
                del terms[atom]
        return Linear(terms, self.constant + other.constant * scale)

    def _rejoined(self) -> Linear:
        """With `a` for each `a // b * b + a % b`."""
        for atom, factor in self.terms.items():
            multiple = atom.multiple
            if multiple and all(self.terms.get(each) == times * factor for each, times in multiple.terms.items()):
                return self.without(atom)._plus(multiple, -factor)._plus(atom.operands[0], factor)._rejoined()
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Linear) and self.constant == other.constant and self.terms == other.terms

    def __hash__(self) -> int:
        return hash((frozenset(self.terms.items()), self.constant)) if self.terms else hash(self.constant)

    def __repr__(self) -> str:
        return " + ".join([*[f"{factor}*{atom}" for atom, factor in self.terms.items()], str(self.constant)])
