"""Bounds of linear forms, under assumptions that can be taken back."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import reduce
from typing import TypeAlias

from bufir import seams
from bufir.analysis.integers.atoms import Atoms, divided
from bufir.analysis.integers.linear import Atom, Interval, Linear
from bufir.ir import Binary, FloorDiv, FloorMod, Max, Min, Mul

MAX_STEPS = 48
"""Eliminations tried for one bound. Past them the answer is only less sharp."""
MAX_ASSUMPTIONS = 6
"""Kept for each atom, newest first, so that a thousand asserts do not slow each other down."""


_Assumed: TypeAlias = tuple[Interval, tuple[Linear, ...]]


class _Answers:
    """What has been worked out under one set of assumptions. An analysis comes back to a place many times."""

    def __init__(self) -> None:
        self.ranges: dict[Atom, Interval] = {}
        self.constraints: dict[Atom, tuple[Linear, ...]] = {}
        self.searches: dict[tuple[Linear, int], int] = {}


@dataclass(slots=True, eq=False)
class Assumptions:
    """The newest assumption, which changed what is known of `atom`, on top of the `earlier` ones."""

    earlier: Assumptions | None
    count: int
    atom: Atom
    before: _Assumed | None
    after: _Assumed
    answers: _Answers = field(default_factory=_Answers)


class Solver:
    """Eliminates atoms from the latest to the earliest, each by its range or by a constraint that holds it."""

    def __init__(self, atoms: Atoms) -> None:
        self.assumptions: Assumptions | None = None
        self._atoms = atoms
        self._assumed: dict[Atom, _Assumed] = {}
        self._answers = self._unassumed = _Answers()
        self._steps = 0

    # Assumptions

    def restore(self, target: Assumptions | None) -> None:
        """Undo assumptions back to those shared with `target`, then redo the rest of its."""
        here, there, redo = self.assumptions, target, []
        while here is not there:
            if here and (not there or here.count >= there.count):
                if here.before is None:
                    del self._assumed[here.atom]
                else:
                    self._assumed[here.atom] = here.before
                here = here.earlier
            elif there:
                redo.append(there)
                there = there.earlier
        self._assumed.update([(each.atom, each.after) for each in reversed(redo)])
        self.assumptions, self._answers = target, target.answers if target else self._unassumed

    def assume_nonnegative(self, form: Linear) -> None:
        if not form.terms or form.is_opaque or self.rough(form).low >= 0:
            return
        form = form.reduced()
        atom = form.latest
        before, values = self._assumed.get(atom), self._range(atom)
        constraints = before[1] if before else ()
        if len(form.terms) > 1:
            constraints = (form, *constraints)[:MAX_ASSUMPTIONS]
        factor, most = form.terms[atom], self.rough(form.without(atom)).high
        allowed = Interval(-(most // factor), values.high) if factor > 0 else Interval(values.low, most // -factor)
        after = self._assumed[atom] = allowed.narrowed(values), constraints
        count = self.assumptions.count + 1 if self.assumptions else 1
        self.assumptions = Assumptions(self.assumptions, count, atom, before, after)
        self._answers = self.assumptions.answers
        if (undivided := without_quotient(form, atom)) is not None:
            self.assume_nonnegative(undivided)

    # Bounds

    def rough(self, form: Linear) -> Interval:
        """From the range of each atom alone."""
        low = high = form.constant
        ranges = self._answers.ranges
        for atom, factor in form.terms.items():
            least, most = ranges.get(atom) or self._range(atom)
            low += factor * (least if factor > 0 else most)
            high += factor * (most if factor > 0 else least)
        return tuple.__new__(Interval, (low, high))  # in half the time of `Interval(...)`

    def bounds(self, form: Linear) -> Interval:
        rough = self.rough(form)
        if not any(atom.op or atom.constraints or atom in self._assumed for atom in form.terms):
            return rough
        return Interval(self._search(form, rough.high), -self._search(-form, -rough.low)).narrowed(rough)

    def is_nonnegative(self, form: Linear) -> bool:
        low, high = self.rough(form)
        if low >= 0 or high < 0:
            return low >= 0
        return self._search(form, 0) >= 0 or any(
            seams.PROVERS[name](form, self._premises(form)) for name in seams.PROVERS
        )

    def _premises(self, goal: Linear) -> list[Linear]:
        """Forms that are not negative here: all that is known of the atoms of `goal`, and of those they lead to."""
        atoms, premises = list(goal.terms), []
        for atom in atoms:
            low, high = self._range(atom)
            known = [Linear.of(atom) - low, -Linear.of(atom) + high, *self._constraints(atom)]
            known += [each for _, assumed in self._assumed.values() for each in assumed if atom in each.terms]
            premises += known
            atoms += dict.fromkeys([other for form in known for other in form.terms if other not in atoms])
        return list(dict.fromkeys(premises))

    def _range(self, atom: Atom) -> Interval:
        ranges = self._answers.ranges
        if atom not in ranges:
            if atom.range is not None:
                values = atom.range
            else:
                assert atom.op is not None
                op = atom.op
                values = reduce(lambda a, b: operator_range(op, a, b), [self.rough(each) for each in atom.operands])
            ranges[atom] = self._assumed[atom][0].narrowed(values) if atom in self._assumed else values
        return ranges[atom]

    def _search(self, form: Linear, goal: int) -> int:
        found = self._answers.searches.get((form, goal))
        if found is None:
            self._steps = MAX_STEPS
            found = self._answers.searches[form, goal] = self._lower_bound(form, goal)
        return found

    def _lower_bound(self, form: Linear, goal: int) -> int:
        """A value that `form` is never below. The search stops at one that reaches `goal`."""
        best = self.rough(form).low
        if best >= goal or not form.terms or self._steps <= 0:
            return best
        self._steps -= 1
        atom = form.latest
        factor, rest = form.terms[atom], form.without(atom)
        for constraint in self._constraints(atom):
            weight = constraint.terms.get(atom, 0)
            if weight * factor > 0 and best < goal:
                scale = abs(weight)
                scaled = self._lower_bound(form * scale - constraint * abs(factor), (goal - 1) * scale + 1)
                best = max(best, -(-scaled // scale))
        if best < goal and rest.terms:
            least = self.rough(Linear({atom: factor})).low
            best = max(best, least + self._lower_bound(rest, goal - least))
        if best < goal and (cases := _cases(atom, factor)):
            best = max(best, min([self._lower_bound(rest + case * factor, goal) for case in cases]))
        return best

    def _constraints(self, atom: Atom) -> tuple[Linear, ...]:
        known = self._answers.constraints
        return known[atom] if atom in known else known.setdefault(atom, self._find_constraints(atom))

    def _find_constraints(self, atom: Atom) -> tuple[Linear, ...]:
        known = (*self._assumed[atom][1], *atom.constraints) if atom in self._assumed else atom.constraints
        if atom.op is Mul:
            *others, last = atom.operands
            scale = reduce(self._atoms.product, others)
            if self.rough(scale).low >= 0:
                low, high = self.rough(last)
                limits = (*self._constraints(last.latest), last - low, -last + high)
                return (*known, *[self._atoms.product(limit, scale) for limit in limits])
        if atom.op is FloorMod and atom.operands[1].terms and self.rough(atom.operands[1]).low >= 0:
            return (*known, atom.operands[1] - Linear.of(atom) - 1)
        return known


def without_quotient(constraint: Linear, atom: Atom) -> Linear | None:
    """`constraint >= 0` said of the dividend of `atom`, if that is a quotient by a constant that it holds once."""
    quotient, factor = divided(atom, FloorDiv), constraint.terms[atom]
    if quotient is None or abs(factor) != 1:
        return None
    dividend, divisor = quotient
    return constraint.without(atom) * divisor + (dividend if factor > 0 else -dividend + (divisor - 1))


def _cases(atom: Atom, factor: int) -> tuple[Linear, ...]:
    """Forms of earlier atoms, one of which `atom` equals."""
    if atom.op is (Min if factor > 0 else Max):
        return atom.operands
    return (atom.operands[0] - atom.multiple,) if atom.multiple else ()


def operator_range(op: type[Binary], a: Interval, b: Interval) -> Interval:
    """Of `Mul`, `Min`, `Max`, `FloorDiv` or `FloorMod`, where it is defined."""
    if op is Mul:
        return Interval.around(*[x * y for x in a for y in b])
    if op is Min or op is Max:
        pick = min if op is Min else max
        return Interval(pick(a.low, b.low), pick(a.high, b.high))
    if op is FloorDiv:
        divisors = [y for y in (*b, -1, 1) if y and b.low <= y <= b.high] or [1]
        return Interval.around(*[x // y for x in a for y in divisors])
    high = max(b.high - 1, 0)
    return Interval(min(b.low + 1, 0), min(high, a.high) if a.low >= 0 else high)
