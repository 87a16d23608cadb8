"""Indices as sums of multiples of atoms: enough to see at a glance that most programs keep their promises."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from operator import attrgetter
from typing import NamedTuple

from bufir import ir

_EXACT = (ir.INT32, ir.INT64)
"""Overflow in these is undefined, so their arithmetic is that of the integers."""
_SERIALS = count()
_SERIAL = attrgetter("serial")


class Radix(NamedTuple):
    """A divisor: a positive number times some sizes, none of which is negative."""

    number: int = 1
    sizes: tuple[Atom, ...] = ()

    def times(self, other: Radix) -> Radix:
        return Radix(self.number * other.number, tuple(sorted(self.sizes + other.sizes, key=_SERIAL)))

    def over(self, other: Radix) -> Radix | None:
        """None unless `other` plainly divides this one."""
        left = list(self.sizes)
        for size in other.sizes:
            if size not in left:
                return None
            left.remove(size)
        return None if self.number % other.number else Radix(self.number // other.number, tuple(left))


ONE = Radix()


class Digit(NamedTuple):
    """`base % high // low`, or `base // low` with no `high`."""

    base: Form
    low: Radix
    high: Radix | None


@dataclass(eq=False, slots=True)
class Atom:
    """An integer that is not taken apart. Its bounds mention only older atoms."""

    depth: float
    """How many loops around it can change it. Infinite for one that reads memory."""
    least: Form | None = None
    most: Form | None = None
    digit: Digit | None = None
    factors: tuple[Atom, ...] = ()
    """If it is a product of sizes."""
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
        return max([atom.depth for atom, _ in self.terms]) if self.terms else 0

    def plus(self, other: Form, factor: int = 1) -> Form:
        if not other.terms:
            return Form(self.terms, self.constant + other.constant * factor)
        terms = dict(self.terms)
        for atom, each in other.terms:
            terms[atom] = terms.get(atom, 0) + each * factor
        return Form(frozenset([term for term in terms.items() if term[1]]), self.constant + other.constant * factor)

    def shifted(self, by: int) -> Form:
        return Form(self.terms, self.constant + by) if self.terms else _constant(self.constant + by)

    def least(self) -> float:
        return self._end(-1)

    def most(self) -> float:
        return self._end(1)

    def _end(self, side: int) -> float:
        terms, total = dict(self.terms), self.constant
        while terms:
            atom = max(terms, key=_SERIAL)
            if factor := terms.pop(atom):
                bound = atom.most if factor * side > 0 else atom.least
                if bound is None:
                    return side * math.inf
                total += bound.constant * factor
                for older, each in bound.terms:
                    terms[older] = terms.get(older, 0) + each * factor
        return total

    def without_digits(self) -> Form:
        """With `(i * n + j) // n` as `i` and `(i * n + j) % n` as `j`, where `j` lies from 0 up to `n`."""
        plain = Form(constant=self.constant)
        for atom, factor in self.terms:
            plain = plain.plus((atom.digit and _value_of(atom.digit)) or Form.of(atom), factor)
        return plain


ZERO = Form()


def _value_of(digit: Digit) -> Form | None:
    form: Form | None = digit.base
    for radix, part in ((digit.high, 1), (digit.low, 0)):
        if form and radix and radix != ONE:
            whole = frozenset([(atom, k // radix.number) for atom, k in form.terms if k % radix.number == 0])
            rest = form.plus(Form(whole), -radix.number)
            form = (
                (Form(whole), rest)[part]
                if not radix.sizes and 0 <= rest.least() <= rest.most() < radix.number
                else None
            )
    return form


def number(value: float) -> Form | None:
    return None if value in (math.inf, -math.inf) else _constant(int(value))


@lru_cache(maxsize=1024)
def _constant(value: int) -> Form:
    return Form(constant=value)


class Forms:
    """The forms of the expressions at one place of a walk through a function."""

    def __init__(self, fixed: Iterable[ir.Var], function: ir.Function) -> None:
        self.depth = 0
        extents = {extent for buffer in function.buffer_params for extent in buffer.shape}
        self._variables = {var: Form.of(Atom(0, ZERO if var in extents else None)) for var in fixed}
        self._atoms: dict[Hashable, Form] = {}
        self._results: dict[tuple[type[ir.Binary], Form, Form], Form] = {}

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
        if type(node) is ir.Var:
            return self._variables.get(node) or self._variables.setdefault(node, Form.of(Atom(self.depth)))
        if type(node) is ir.IntImm:
            return _constant(node.value)
        if node.dtype not in _EXACT:
            return Form.of(Atom(math.inf))
        if isinstance(node, ir.Binary):  # an index is mostly made of the parts of others
            key = type(node), self.of(node.a), self.of(node.b)
            return self._results.get(key) or self._results.setdefault(key, self._binary(*key))
        match node:
            case ir.Cast(value) if value.dtype in _EXACT:
                form = self.of(value)
                fits = node.dtype.bits >= value.dtype.bits
                fits = fits or (node.dtype.min_int <= form.least() and form.most() <= node.dtype.max_int)
                return form if fits else self._atom((ir.Cast, form), form.depth)
            case ir.Load() if node.predicate is None:
                return self._atom((node.buffer, *map(self.of, node.indices)), math.inf)
        return Form.of(Atom(math.inf))

    def of_index(self, node: ir.Expr) -> Form:
        """Like `of`, but the lane of a ramp is a counter, which changes within any loop."""
        if not (isinstance(node, ir.Ramp) and node.dtype.scalar in _EXACT and isinstance(node.stride, ir.IntImm)):
            return self.of(node)
        return self.of(node.base).plus(
            self._atom((ir.Ramp, node.lanes), math.inf, 0, node.lanes - 1), node.stride.value
        )

    def given(self, form: Form, margin: Form) -> Form:
        """`form` where `margin` is not negative: one atom, with that bound, stands for the terms that they share."""
        if not margin.terms or margin.depth == math.inf:  # memory may have changed since the test
            return form
        bounded, (first, factor) = ZERO.plus(Form(margin.terms), -1), next(iter(margin.terms))
        times = dict(form.terms).get(first, 0) // -factor
        if not times or not form.terms >= ZERO.plus(bounded, times).terms:
            return form
        least, most, digit = bounded.least(), min(bounded.most(), margin.constant), Digit(bounded, ONE, None)
        return form.plus(bounded, -times).plus(self._atom((digit, most), bounded.depth, least, most, digit), times)

    def _binary(self, op: type[ir.Binary], a: Form, b: Form) -> Form:
        if op in (ir.Add, ir.Sub):
            return a.plus(b, 1 if op is ir.Add else -1)
        if op is ir.Mul and not (a.terms and b.terms):
            return ZERO.plus(a, b.constant) if a.terms else ZERO.plus(b, a.constant)
        if op in (ir.FloorDiv, ir.FloorMod) and (by := _as_radix(b)):
            return self._divided(a, by, remainder=op is ir.FloorMod)
        if op is ir.Mul and (left := _as_radix(a)) and (right := _as_radix(b)):
            return self._product(left.times(right))
        key, depth = (op.__name__, a, b), max(a.depth, b.depth)
        if op in (ir.Min, ir.Max):
            pick = min if op is ir.Min else max
            return self._atom(key, depth, pick(a.least(), b.least()), pick(a.most(), b.most()))
        return self._atom(key, depth)

    def _product(self, radix: Radix) -> Form:
        if len(radix.sizes) < 2:
            return ZERO.plus(Form.of(radix.sizes[0]), radix.number) if radix.sizes else Form(constant=radix.number)
        product = self._atoms.setdefault(radix.sizes, Form.of(Atom(0, ZERO, factors=radix.sizes)))
        return ZERO.plus(product, radix.number)

    def _divided(self, form: Form, by: Radix, *, remainder: bool) -> Form:
        base, low, high = form, ONE, None
        for atom, _ in form.terms:
            inner = atom.digit if form == Form.of(atom) else None
            if inner and (inner.high is None or inner.high.over(inner.low.times(by))):
                base, low, high = inner
        low, high = (low, low.times(by)) if remainder else (low.times(by), high)
        least, most = base.least(), base.most()
        if high and not high.sizes and 0 <= least <= most < high.number:
            high = None
        if low == ONE and high is None:
            return base
        digit = Digit(base, low, high)
        if high:
            last = self._product(high.over(low) or high).shifted(-1)
            return last if last == ZERO else self._atoms.setdefault(digit, Form.of(Atom(base.depth, ZERO, last, digit)))
        if low.sizes:
            return self._atom(digit, base.depth, 0 if least >= 0 else -math.inf, math.inf, digit)
        least, most = [end if math.isinf(end) else end // low.number for end in (least, most)]
        return Form(constant=int(least)) if least == most else self._atom(digit, base.depth, least, most, digit)

    def _atom(
        self, key: Hashable, depth: float, least: float = -math.inf, most: float = math.inf, digit: Digit | None = None
    ) -> Form:
        if key not in self._atoms:
            self._atoms[key] = Form.of(Atom(depth, number(least), number(most), digit))
        return self._atoms[key]


def _as_radix(form: Form) -> Radix | None:
    if not form.terms:
        return Radix(form.constant) if form.constant > 0 else None
    (atom, factor), *others = form.terms
    is_size = not others and not form.constant and factor > 0 and atom.depth == 0 and form.least() >= 0
    return Radix(factor, atom.factors or (atom,)) if is_size else None
