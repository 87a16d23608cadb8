"""Whether the element that is accessed tells which iteration accesses it."""

import math
from collections.abc import Collection, Iterator, Sequence

from irtrial.oracle.promises.forms import ONE, Atom, Digit, Form


def determine(accesses: Collection[Sequence[Form]], goals: Sequence[Form], depth: int) -> bool:
    """Whether each goal has one value wherever two of `accesses` have equal indices, in one run of a loop at `depth`.

    Each access is the indices of one and the same buffer.
    """
    if len(accesses) == 1 and set(goals).issubset(*accesses):
        return True
    pending = [_common(set(axis), depth) for axis in zip(*accesses, strict=True)]
    forms: set[Form] = set()
    atoms: set[Atom] = set()
    while pending:
        forms.update(pending)
        atoms.update([atom for form in pending for atom in _separable(form, depth)])
        digits = [atom.digit for atom in atoms if atom.digit]
        pending = [base for base in {digit.base for digit in digits} - forms if _spell(digits, base)]
    return all(goal in forms or all(atom in atoms or atom.depth < depth for atom, _ in goal.terms) for goal in goals)


def _common(forms: set[Form], depth: int) -> Form:
    """One form that takes all the values of these. Where they differ, a new atom stands for the difference."""
    if len(forms) == 1:
        return forms.pop()
    shared = frozenset.intersection(*[form.terms for form in forms])
    rests = [Form(form.terms - shared, form.constant) for form in forms]
    step = math.gcd(*[factor for rest in rests for _, factor in rest.terms], *[rest.constant for rest in rests])
    least, most = min([rest.least() for rest in rests]), max([rest.most() for rest in rests])
    ends = [None if math.isinf(end) else Form(constant=int(end) // step) for end in (least, most)]
    bases = set(map(_guarded_base, rests))
    is_alike = None not in bases and len({factor for rest in rests for _, factor in rest.terms}) == 1
    digit = Digit(_common(set(filter(None, bases)), depth), ONE, None) if is_alike else None
    return Form(shared | {(Atom(depth, ends[0], ends[1], digit), step)})


def _guarded_base(form: Form) -> Form | None:
    """If `form` is a multiple of one atom that stands for a whole form under a guard, that form."""
    match [atom.digit for atom, _ in form.terms]:
        case [Digit(base, low, None)] if low == ONE and not form.constant:
            return base
    return None


def _separable(form: Form, depth: int) -> Iterator[Atom]:
    """The atoms that can be read off the value of `form`, as digits are off a number."""
    terms = sorted([(abs(factor), atom.serial, atom) for atom, factor in form.terms if atom.depth >= depth])
    below: float = 0
    for place, (factor, _, atom) in enumerate(terms):
        above = math.gcd(*[each for each, _, _ in terms[place + 1 :]])
        reach = below + factor * max((alone := Form.of(atom)).most() - alone.least(), 0) if above else 0
        if below < factor and (not above or reach < above):
            yield atom
        below = reach


def _spell(digits: Sequence[Digit], base: Form) -> bool:
    """Whether the digits of `base` among these leave it one value."""
    modulus, known = ONE, [each for each in digits if each.base == base]
    for _ in known:
        for _, low, high in known:
            if modulus.over(low) and high is None:
                return True
            if modulus.over(low) and high and high.over(modulus):
                modulus = high
    return not modulus.sizes and base.most() - base.least() < modulus.number
