"""How far apart in each loop two accesses must be to touch the same byte.

That the addresses meet is one equation. Like a number in mixed radix it splits into an equation for each
digit, wherever the lower digits cannot carry. An equation in one atom gives that atom's distance. Where all
the quotients and remainders of a number are equal, so is the number, which is a new equation.
"""

from __future__ import annotations

from contextlib import suppress
from itertools import accumulate
from math import gcd
from typing import NamedTuple

from bufir.analysis.integers.linear import Atom, Interval, Linear
from bufir.analysis.integers.polynomials import ONE, Digit, as_digit, divide, divides, leading, strides, unfolded
from bufir.analysis.memory.footprints import Footprints, Touch, Varies
from bufir.ir import Var

MAX_ROUNDS = 12
EXACTLY = Interval(0, 0)


class Equation(NamedTuple):
    """`second - first` lies in `gap`. Each form is evaluated at its own access, in its own iteration."""

    first: Linear
    second: Linear
    gap: Interval = EXACTLY


class _NeverMeet(Exception):
    pass


def distances(first: Touch, second: Touch, footprints: Footprints, varies: Varies, goal: Var) -> dict[Var, int] | None:
    """None if the two never meet. Else, for some variables, the value at `second` less that at `first`.

    Variables that `varies` rejects are the same at both. The search ends once `goal`, a loop's variable, is too.
    """
    if first.location is None or second.location is None or first.root is not second.root:
        return {}
    gap = Interval(1 - second.location.size, first.location.size - 1)
    starts, facts = (first.location.start, second.location.start), footprints.facts
    axes = zip(first.indices, second.indices, strict=True) if _share_axes(first, second, footprints, varies) else ()
    with facts.at(footprints.iterations[goal].place), suppress(_NeverMeet):
        equations = [
            *[Equation(*pair) for pair in axes],
            Equation(*starts, gap),
            Equation(unfolded(starts[0], facts), unfolded(starts[1], facts), gap),
        ]
        return _System(first, second, footprints, varies).solve(list(dict.fromkeys(equations)), goal)
    return None


def _share_axes(first: Touch, second: Touch, footprints: Footprints, varies: Varies) -> bool:
    """Whether the two can meet only at equal indices. Each index lies within its axis, or the program is undefined."""
    if first.access is None or second.access is None or first.access.buffer is not second.access.buffer:
        return False
    buffer = first.access.buffer
    return len(buffer.shape) > 1 and footprints.is_row_major(buffer) and not varies(buffer)


class _System:
    def __init__(self, first: Touch, second: Touch, footprints: Footprints, varies: Varies) -> None:
        self.places = first.place, second.place
        self.facts = footprints.facts
        self.iterations = footprints.iterations
        self.varies = varies
        self.distances: dict[Var, int] = {}
        self.equal_atoms: dict[Atom, Digit | None] = {}
        self.equal_bases: set[Linear] = set()

    def solve(self, equations: list[Equation], goal: Var) -> dict[Var, int]:
        for _ in range(MAX_ROUNDS):
            known = len(self.distances) + len(self.equal_atoms)
            pending, equations = equations[::-1], []
            while pending:
                parts = self.refined(equation := pending.pop())
                if parts is None:
                    equations.append(equation)
                pending += parts or self.rejoined()
                if self.distances.get(goal) == 0:
                    return self.distances
            if known == len(self.distances) + len(self.equal_atoms):
                break
        values = self.span(Equation(self.facts.variable(goal), self.facts.variable(goal)))
        return self.distances | {goal: values.low} if values.is_point else self.distances

    def refined(self, equation: Equation) -> list[Equation] | None:
        """Simpler equations that say as much, or None if there are none yet."""
        first, second, gap = bare = self.cancelled(equation)
        values = self.span(bare)
        if values.high < gap.low or gap.high < values.low:
            raise _NeverMeet
        if not first.terms and not second.terms:
            return []
        if first.terms == second.terms and len(first.terms) == 1:
            [(atom, scale)] = first.terms.items()
            offset = second.constant - first.constant
            steps = _multiples(abs(scale), gap.low - offset, gap.high - offset)
            if steps.is_point:
                return self.learn(atom, steps.low if scale > 0 else -steps.low)
        coefficients = sorted({abs(each) for form in (first, second) for each in form.terms.values()}, reverse=True)
        for radix in dict.fromkeys(accumulate(coefficients, gcd)):
            if radix > 1 and (parts := self.split(equation, radix)):
                return parts
        for stride in dict.fromkeys([each for form in (first, second) for each in self.symbolic_strides(form)]):
            if parts := self.split_symbolic(equation, stride) or self.split_symbolic(bare, stride):
                return parts
        return None

    # What is known

    def distance(self, atom: Atom) -> int | None:
        if atom.var in self.distances:
            return self.distances[atom.var]
        if atom in self.equal_atoms or (atom.range is not None and atom.range.is_point):
            return 0
        if atom.is_opaque or any(self.varies(var) and self.distances.get(var) != 0 for var in atom.variables):
            return None
        return 0

    def is_equal(self, form: Linear) -> bool:
        return all(self.distance(atom) == 0 for atom in form.terms)

    def learn(self, atom: Atom, distance: int) -> list[Equation]:
        if atom.var is None:
            if distance == 0:
                with self.facts.at(self.places[0]):
                    self.equal_atoms[atom] = as_digit(atom, self.facts)
            return []
        self.distances[atom.var] = distance
        loop = self.iterations.get(atom.var)
        if loop is None or not loop.start.terms:
            return []
        # A loop over a tile, as in `range(4 * i, 4 * i + 4)`, is never far from its start.
        with self.facts.at(loop.place):
            reach = max(self.facts.bounds(loop.count).high - 1, 0)
        return [Equation(loop.start, loop.start, Interval(distance - reach, distance + reach))]

    def cancelled(self, equation: Equation) -> Equation:
        """Without the terms that are on both sides at a known distance."""
        first, second, gap = equation
        for atom, coefficient in equation.first.terms.items():
            if second.terms.get(atom) == coefficient and (distance := self.distance(atom)) is not None:
                first, second = first.without(atom), second.without(atom) + coefficient * distance
        return Equation(first, second, gap)

    def span(self, equation: Equation) -> Interval:
        """The values that `second - first` can take."""
        first, second = self.bounds(equation.first, 0), self.bounds(equation.second, 1)
        return Interval(second.low - first.high, second.high - first.low)

    def bounds(self, form: Linear, side: int) -> Interval:
        if not form.terms:
            return Interval(form.constant, form.constant)
        with self.facts.at(self.places[side]):
            return self.facts.bounds(form)

    # Splitting into digits

    def split(self, equation: Equation, radix: int) -> list[Equation]:
        (first_high, first_low), (second_high, second_low) = equation.first.split(radix), equation.second.split(radix)
        low, gap = Equation(first_low, second_low), equation.gap
        # A term that cancels only widens the span, unless a guard bounds it together with the others.
        for form in dict.fromkeys((self.cancelled(low), low)):
            values = self.span(form)
            carry = _multiples(radix, gap.low - values.high, gap.high - values.low)
            if carry.is_point:
                return [
                    Equation(first_low, second_low + carry.low * radix, gap),
                    Equation(first_high + carry.low, second_high),
                ]
        return []

    def symbolic_strides(self, form: Linear) -> list[Linear]:
        found = strides(form, lambda atom: self.distance(atom) == 0, self.facts)
        return [each if each.terms[leading(each)] > 0 else -each for each in found if each.terms and not each.is_opaque]

    def split_symbolic(self, equation: Equation, stride: Linear) -> list[Equation]:
        first_high, first_low = divide(equation.first, stride, self.facts)
        second_high, second_low = divide(equation.second, stride, self.facts)
        if first_high.value == second_high.value == 0:
            return []
        reaches = (first_low, equation.gap.high), (second_low, -equation.gap.low)
        for place, (low, reach) in zip(self.places, reaches, strict=True):
            with self.facts.at(place):
                if not (self.facts.is_nonnegative(low) and self.facts.is_nonnegative(stride - low - reach - 1)):
                    return []
        return [Equation(first_low, second_low, equation.gap), Equation(first_high, second_high)]

    # Joining digits again

    def rejoined(self) -> list[Equation]:
        digits = [digit for digit in self.equal_atoms.values() if digit]
        digits = [digit for digit in digits if self.is_equal(digit.low) and self.is_equal(digit.high or ONE)]
        bases = dict.fromkeys(digit.base for digit in digits if digit.base not in self.equal_bases)
        whole = [base for base in bases if self.determine(base, digits)]
        self.equal_bases.update(whole)
        return [Equation(base, base) for base in whole]

    def determine(self, base: Linear, digits: list[Digit]) -> bool:
        """Whether two values of `base` that agree in those of `digits` that are its own are equal."""
        digits = [digit for digit in digits if digit.is_of(base, self.facts)]
        modulus = ONE
        for _ in digits:
            for digit in digits:
                if divides(digit.low, modulus, self.facts):
                    if digit.high is None:
                        return True
                    if divides(modulus, digit.high, self.facts):
                        modulus = digit.high
        values = self.span(self.cancelled(Equation(base, base)))
        if max(-values.low, values.high) < self.bounds(modulus, 0).low:
            return True
        return all(self.is_below(base, modulus, side) for side in (0, 1))

    def is_below(self, form: Linear, limit: Linear, side: int) -> bool:
        with self.facts.at(self.places[side]):
            return self.facts.is_nonnegative(form) and self.facts.is_nonnegative(limit - form - 1)


def _multiples(step: int, low: int, high: int) -> Interval:
    """The `k` for which `low <= k * step <= high`."""
    least, most = -(-low // step), high // step
    if least > most:
        raise _NeverMeet
    return Interval(least, most)
