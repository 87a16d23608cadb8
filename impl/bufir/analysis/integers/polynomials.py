"""Linear forms read as polynomials, for the strides and divisors that symbolic shapes bring."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable
from functools import reduce
from typing import NamedTuple

from bufir.analysis.integers.atoms import divided
from bufir.analysis.integers.facts import Facts
from bufir.analysis.integers.linear import Atom, Interval, Linear
from bufir.ir import INT64, FloorDiv, FloorMod, Mul

ONE = Linear.of(1)


def factors(atom: Atom) -> list[Atom]:
    return [operand.latest for operand in atom.operands] if atom.op is Mul else [atom]


def product(atoms: Iterable[Atom], facts: Facts) -> Linear:
    return reduce(facts.product, map(Linear.of, atoms), ONE)


def leading(form: Linear) -> Atom:
    return max(form.terms, key=lambda atom: (len(factors(atom)), atom.order))


def divide(form: Linear, divisor: Linear, facts: Facts) -> tuple[Linear, Linear]:
    """`(whole, rest)` such that `form` is `whole * divisor + rest`. The divisor is not the constant 0."""
    if divisor.value is not None:
        return form.split(divisor.value)
    lead = leading(divisor)
    needed, scale = Counter(factors(lead)), divisor.terms[lead]
    whole = Linear.of(0)
    for atom, coefficient in form.terms.items():
        if coefficient % scale == 0 and needed <= (present := Counter(factors(atom))):
            whole += product((present - needed).elements(), facts) * (coefficient // scale)
    return whole, form - facts.product(whole, divisor)


def divides(divisor: Linear, form: Linear, facts: Facts) -> bool:
    return divisor == form or (divisor.value != 0 and divide(form, divisor, facts)[1].value == 0)


def strides(form: Linear, is_fixed: Callable[[Atom], bool], facts: Facts) -> list[Linear]:
    """What each varying part of `form` is multiplied by, as 1 and `n + 2` in `i * n + i * 2 + j`, and the rest."""
    found: dict[tuple[Atom, ...], Linear] = {}
    for atom, coefficient in form.terms.items():
        varying = tuple([factor for factor in factors(atom) if not is_fixed(factor)])
        stride = product(filter(is_fixed, factors(atom)), facts) * coefficient
        found[varying] = found[varying] + stride if varying in found else stride
    return list(found.values())


def unfolded(form: Linear, facts: Facts) -> Linear:
    """With `a - a // b * b` for each `a % b`, at any depth. All the digits of a number then add up to it."""
    total = Linear.of(form.constant)
    for atom, coefficient in form.terms.items():
        value = Linear.of(atom)
        if atom.op in (FloorDiv, FloorMod):
            dividend, divisor = unfolded(atom.operands[0], facts), atom.operands[1]
            if isinstance(quotient := _quotient(dividend, divisor, facts), Linear):
                value = quotient if atom.op is FloorDiv else dividend - facts.product(quotient, divisor)
        total += (Linear.of(atom) if value.is_opaque else value) * coefficient
    return total


def _quotient(dividend: Linear, divisor: Linear, facts: Facts) -> Linear | Interval | None:
    """As one division where it can be: `(a + b // c) // d` is `(a * c + b) // (c * d)`."""
    for atom, coefficient in dividend.terms.items():
        if coefficient == 1 and (divisor.value or 0) > 0 and (inner := divided(atom, FloorDiv)):
            return _quotient(dividend.without(atom) * inner[1] + inner[0], divisor * inner[1], facts)
    return facts.apply(FloorDiv, dividend, divisor, INT64)


class Digit(NamedTuple):
    """`base % high // low`, where `low` divides `high` and both are positive. With no `high`, `base // low`."""

    base: Linear
    low: Linear
    high: Linear | None

    def is_of(self, number: Linear, facts: Facts) -> bool:
        """Whether `number` has this digit too, as `f % 18 * 4 + j` has the last digits of `f * 4 + j` in base 6."""
        if number == self.base:
            return True
        return self.high is not None and divides(self.high, unfolded(number - self.base, facts), facts)


def as_digit(atom: Atom, facts: Facts) -> Digit | None:
    """A quotient or remainder as a digit of the number it is taken from, such as a fused loop's variable."""
    if atom.op not in (FloorDiv, FloorMod) or not facts.is_nonnegative(atom.operands[1]):
        return None
    dividend, divisor = atom.operands
    inner = as_digit(dividend.atom, facts) if dividend.atom and not dividend.constant else None
    if inner is not None:
        place = facts.product(inner.low, divisor)
        if not place.is_opaque and (inner.high is None or divides(place, inner.high, facts)):
            return inner._replace(low=place) if atom.op is FloorDiv else inner._replace(high=place)
    return Digit(dividend, divisor, None) if atom.op is FloorDiv else Digit(dividend, ONE, divisor)
