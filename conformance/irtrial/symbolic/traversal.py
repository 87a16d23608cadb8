"""Looking into terms, and putting values in place of their unknowns."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from irtrial.oracle import Value
from irtrial.symbolic import terms
from irtrial.symbolic.terms import Role, Symbol, Term

_NEAREST_CONDITIONS = 24


def subterms(*roots: Value, parts: Callable[[Term], Sequence[Value]] = lambda term: term.args) -> list[Term]:
    """Each once, after its own parts."""
    seen, order = set[Term](), []
    pending = [(root, False) for root in reversed(roots)]
    while pending:
        term, is_done = pending.pop()
        if is_done:
            order.append(term)
        elif type(term) is Term and term not in seen:
            seen.add(term)
            pending.append((term, True))
            pending += [(part, False) for part in reversed(parts(term))]
    return order


def applications(*roots: Value, role: Role | None = None) -> list[Term]:
    return [each for each in subterms(*roots) if each.op == "apply" and role in (None, each.data.role)]


def mentions(value: Value, unknowns: Iterable[Term]) -> bool:
    return not set(subterms(value)).isdisjoint(unknowns)


def _operands(term: Term) -> Sequence[Value]:
    if term.op == "apply":
        return term.args if term.data.flows is None else term.data.flows
    return term.args[1:] if term.op == "choice" else term.args


def origins(*values: Value) -> list[Term]:
    """The unknowns that values are computed from. What only chooses among them, or indexes them, is none."""
    return [each for each in subterms(*values, parts=_operands) if each.op == "apply"]


def sources(*values: Value) -> list[Symbol]:
    """The inputs that values are computed from."""
    return list(dict.fromkeys(each.data for each in origins(*values) if each.data.role is Role.INPUT))


def is_about_arguments(value: Value) -> bool:
    """Whether it names a size or an input, other than as the bound of a counter."""
    found = applications(value)
    return any(each.data.role in (Role.SIZE, Role.INPUT) for each in found) or bool(
        sources(*[each for each in found if each.data.role is Role.ESTIMATE])
    )


def is_closed(*values: Value) -> bool:
    """Whether they are the same in every run, so that one run says all there is to say of them."""
    return all(
        each.data.role in (Role.COUNTER, Role.GIVEN) or each.data.flows is None for each in applications(*values)
    )


def is_exact(*values: Value, rounding: bool = False) -> bool:
    """Whether every model of these stands for a run. With `rounding`, but for where results are only near."""
    for each in subterms(*values):
        is_estimate = each.op == "apply" and each.data.role is Role.ESTIMATE
        if each.op == "common_bits" or (
            is_estimate and not (rounding and each.sort is terms.Sort.REAL and each.data.flows is None)
        ):
            return False
    return True


_REBUILD: dict[str, Any] = {
    "apply": lambda symbol, *args: symbol(*args),
    "sum": lambda data, *args: terms.combination((1, data[0]), *zip(data[1], args, strict=True)),
    "product": lambda _, a, b: a * b,
    "quotient": lambda _, a, b: terms.quotient(a, b),
    "remainder": lambda _, a, b: terms.remainder(a, b),
    "wrap": lambda ends, a: terms.wrapped(a, *ends),
    "magnitude": lambda _, a: terms.magnitude(a),
    "floor": lambda _, a: terms.floor(a),
    "common_bits": lambda _, a, b: terms.common_bits(a, b),
    "not_negative": lambda _, a: terms.not_negative(a),
    "is_zero": lambda _, a: terms.is_zero(a),
    "not": lambda _, a: terms.negation(a),
    "all": lambda _, *args: terms.all_of(args),
    "choice": lambda within, condition, a, b: terms.choice(condition, a, b, within),
}


def rebuilt(term: Term, args: Sequence[Value]) -> Value:
    """The same operation on other operands."""
    return _REBUILD[term.op](term.data, *args)


class Substitution:
    """Terms were simplified by the ranges of their unknowns, so the result means something only within those."""

    def __init__(self, values: Mapping[Term, Value]) -> None:
        self._done: dict[Term, Value] = dict(values)

    def __call__(self, value: Value) -> Any:
        done = self._done
        if type(value) is not Term:
            return value
        for term in subterms(value, parts=lambda term: () if term in done else term.args):
            if term not in done:
                args = [done[each] if type(each) is Term else each for each in term.args]
                is_same = all(new is old for new, old in zip(args, term.args, strict=True))
                done[term] = term if is_same else rebuilt(term, args)
        return done[value]


def within_range(unknown: Term, value: Value) -> Value:
    return (value >= unknown.low) & (value <= unknown.high)


def follows(path: Sequence[Term], claim: Value) -> bool:
    """Whether one condition of `path` plainly implies `claim`."""
    if type(claim) is not Term:
        return bool(claim)
    if any(each is claim for each in path):
        return True
    if claim.op != "not_negative":
        return False
    atoms = {atom for _, atom in terms.summands(claim.args[0])[1]}
    return any(
        not atoms.isdisjoint(bound.args if bound.op == "sum" else [bound])
        and terms.bounds(claim.args[0] - bound)[0] >= 0
        for bound in [each.args[0] for each in path[-_NEAREST_CONDITIONS:] if each.op == "not_negative"]
    )
