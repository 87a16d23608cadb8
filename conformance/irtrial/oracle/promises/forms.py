"""Indices as sums of multiples of atoms: enough to see at a glance that most programs keep their promises."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from bufir import ir

_EXACT = (ir.INT32, ir.INT64)
"""Overflow in these is undefined, so their arithmetic is that of the integers."""
_SERIALS = count()


class Digit(NamedTuple):
    """`base % high // low`, or `base // low` with no `high`."""

    base: Form
    low: int
    high: int | None


@dataclass(eq=False, slots=True)
class Atom:
    """An integer that is not taken apart. Its bounds mention only older atoms."""

    depth: float
    """How many loops around it can change it. Infinite for one that reads memory."""
    least: Form | None = None
    most: Form | None = None
    digit: Digit | None = None
    serial: int = 0

    def __post_init__(self) -> None:
        self.serial = next(_SERIALS)


class Form(NamedTuple):
    terms: frozenset[tuple[Atom, int]] = frozenset()
    constant: int = 0

    @staticmethod
    def of(atom: Atom) -> Form:
        return Form(frozenset([(atom, 1)]))

    @property
    def depth(self) -> float:
        return max([atom.depth for atom, _ in self.terms], default=0)

    def plus(self, other: Form, factor: int = 1) -> Form:
        terms = dict(self.terms)
        for atom, each in other.terms:
            terms[atom] = terms.get(atom, 0) + each * factor
        return Form(frozenset([term for term in terms.items() if term[1]]), self.constant + other.constant * factor)

    def shifted(self, by: int) -> Form:
        return Form(self.terms, self.constant + by)

    def least(self) -> float:
        terms, total = dict(self.terms), self.constant
        while terms:
            atom = max(terms, key=lambda each: each.serial)
            if factor := terms.pop(atom):
                bound = atom.least if factor > 0 else atom.most
                if bound is None:
                    return -math.inf
                total += bound.constant * factor
                for older, each in bound.terms:
                    terms[older] = terms.get(older, 0) + each * factor
        return total

    def most(self) -> float:
        return -ZERO.plus(self, -1).least()


ZERO = Form()


def number(value: float) -> Form | None:
    return None if value in (math.inf, -math.inf) else Form(constant=int(value))


class Forms:
    """The forms of the expressions at one place of a walk through a function."""

    def __init__(self, fixed: Iterable[ir.Var]) -> None:
        self.depth = 0
        self._variables = {var: Form.of(Atom(0)) for var in fixed}
        self._atoms: dict[Hashable, Form] = {}

    def define(self, var: ir.Var, value: ir.Expr) -> None:
        form = self.of(value)
        if form.depth > self.depth:  # memory may change, and the variable will not
            form = Form.of(Atom(self.depth, number(form.least()), number(form.most())))
        self._variables[var] = form

    def define_counter(self, loop: ir.For) -> None:
        """`depth` already counts the loop."""
        first, last = self.of(loop.start), self.of(loop.stop).shifted(-1)
        least, most = [end if end.depth < self.depth else None for end in (first, last)]
        self._variables[loop.var] = least if least and least == most else Form.of(Atom(self.depth, least, most))

    def of(self, node: ir.Expr) -> Form:
        if isinstance(node, ir.Var):
            return self._variables.get(node) or self._variables.setdefault(node, Form.of(Atom(self.depth)))
        if isinstance(node, ir.IntImm):
            return Form(constant=node.value)
        if node.dtype not in _EXACT:
            return Form.of(Atom(math.inf))
        match node:
            case ir.Binary(a, b):
                return self._binary(type(node), self.of(a), self.of(b))
            case ir.Cast(value) if value.dtype in _EXACT:
                form = self.of(value)
                fits = node.dtype.bits >= value.dtype.bits
                fits = fits or (node.dtype.min_int <= form.least() and form.most() <= node.dtype.max_int)
                return form if fits else self._atom((ir.Cast, form), form.depth)
            case ir.Load() if node.predicate is None:
                return self._atom((node.buffer, *map(self.of, node.indices)), math.inf)
        return Form.of(Atom(math.inf))

    def _binary(self, op: type[ir.Binary], a: Form, b: Form) -> Form:
        if op in (ir.Add, ir.Sub):
            return a.plus(b, 1 if op is ir.Add else -1)
        if op is ir.Mul and not (a.terms and b.terms):
            return ZERO.plus(a, b.constant) if a.terms else ZERO.plus(b, a.constant)
        if op in (ir.FloorDiv, ir.FloorMod) and not b.terms and b.constant > 0:
            return self._divided(a, b.constant, remainder=op is ir.FloorMod)
        key, depth = (op.__name__, a, b), max(a.depth, b.depth)
        if op in (ir.Min, ir.Max):
            pick = min if op is ir.Min else max
            return self._atom(key, depth, pick(a.least(), b.least()), pick(a.most(), b.most()))
        return self._atom(key, depth)

    def _divided(self, form: Form, by: int, *, remainder: bool) -> Form:
        base, low, high = form, 1, None
        for atom, _ in form.terms:
            if atom.digit and form == Form.of(atom) and (atom.digit.high or 0) % (atom.digit.low * by) == 0:
                base, low, high = atom.digit
        low, high = (low, low * by) if remainder else (low * by, high)
        least, most = base.least(), base.most()
        if high and not 0 <= least <= most < high:
            least, most = 0, high - 1
        else:
            high = None
        if low == 1 and high is None:
            return base
        least, most = [end if math.isinf(end) else end // low for end in (least, most)]
        digit = Digit(base, low, high)
        return Form(constant=int(least)) if least == most else self._atom(digit, base.depth, least, most, digit)

    def _atom(
        self, key: Hashable, depth: float, least: float = -math.inf, most: float = math.inf, digit: Digit | None = None
    ) -> Form:
        if key not in self._atoms:
            self._atoms[key] = Form.of(Atom(depth, number(least), number(most), digit))
        return self._atoms[key]
