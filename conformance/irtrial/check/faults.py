"""Settling what the kernel answers for: a proof, a witness that the oracle bears out, or a doubt."""

import math
from collections.abc import Sequence
from itertools import chain, islice

from bufir import codes
from bufir.errors import IRError
from irtrial.check.findings import Finding, fault_by_proof
from irtrial.check.inputs import MOST_REPLAYS, Solution
from irtrial.check.messages import message_of
from irtrial.check.subject import SAMPLE_STEPS, SEARCH_STEPS, Subject, Suspect, stops_at
from irtrial.check.unrolled import unrolled_inputs
from irtrial.oracle import Value
from irtrial.symbolic import Always, Model, Obligation, Trace
from irtrial.symbolic.search import smallest
from irtrial.symbolic.terms import any_of, negation
from irtrial.symbolic.traversal import is_exact

_MOST_PURSUED = 6
_MOST_PER_SITE = 2
_SMALL = 128
_MOST_POINTS = 1 << 18


def doubts_of(subject: Subject) -> list[Obligation]:
    """Raises the first fault that a run bears out, or else the first that is certain but too large to run."""
    first, doubts, unrun = subject.first, list[Suspect](), list[Finding]()
    if not subject.trace.sizes and subject.shows_fault(first):
        raise subject.finding(first)

    def settle(suspect: Suspect) -> None:
        if subject.solver.is_spent:
            doubts.append(suspect)
            return
        exactly = suspect.obligation.exactly() if suspect.obligation.exactly else []
        known = [*exactly, *_met_before(subject, suspect)]
        if not (known and subject.solver.refutes(suspect.fails, always=known)):
            unrun.extend(filter(None, [_witness(subject, suspect, exactly)]))
            doubts.append(suspect)

    by_site: dict[object, list[Suspect]] = {}
    for suspect in subject.suspects:
        by_site.setdefault((suspect.obligation.point.node, suspect.obligation.code), []).append(suspect)
    searched = [suspect for alike in by_site.values() for suspect in alike[:_MOST_PER_SITE]]
    for suspect in _smallest_first(subject, searched):
        if not unrun:  # what follows is no smaller
            settle(suspect)
    # The further ways for one node to fail are searched only if none of the first is left in doubt.
    unsettled, doubted = [], {each.obligation.point.node for each in doubts}
    for alike in () if unrun else by_site.values():
        for suspect in alike[_MOST_PER_SITE:]:
            if suspect.obligation.point.node in doubted:
                unsettled.append(suspect)
            else:
                settle(suspect)
                doubted.update(each.obligation.point.node for each in doubts[-1:])
    if subject.shows_fault(first):
        raise subject.finding(first)
    if unrun:
        raise unrun[0]
    # Where two stores are sure to meet, only their values are in doubt, and no larger size tells more of those.
    pursued = [each for each in doubts if not _surely_meet(each.obligation)]
    for suspect in pursued[:_MOST_PURSUED]:
        if not subject.has_searched_long:
            _pursue(subject, suspect)
    return [each.obligation for each in (*doubts, *unsettled)]


def _surely_meet(obligation: Obligation) -> bool:
    if obligation.partner is None:
        return False
    return is_exact(obligation.point.reached, obligation.partner.reached, *(obligation.operands or ()))


def _smallest_first(subject: Subject, suspects: list[Suspect]) -> list[Suspect]:
    """Of two alike, a read of nothing comes last, since it may only follow from the other."""
    sizes, totals = list(subject.trace.sizes.values()), dict[int, float]()
    total, most = sum(sizes), None
    for at, suspect in enumerate(suspects if sizes and len(suspects) > 1 else ()):
        # A large size takes many questions to pin down, which are spent only on one that may be the smallest.
        model = smallest(subject.solver, sizes, suspect.fails, most is None or total <= max(most, _SMALL))
        totals[at] = model(total) if isinstance(model, Model) else math.inf
        if totals[at] < math.inf and is_exact(suspect.fails):
            most = min(totals[at] - 1, math.inf if most is None else most)
    order = sorted(
        range(len(suspects)), key=lambda at: (totals.get(at, 0), suspects[at].obligation.exactly is not None)
    )
    return [suspects[at] for at in order]


def _pursue(subject: Subject, suspect: Suspect) -> None:
    """The solver's witness rested on an estimate. The fault may need other data, or show only at a larger size."""
    site = suspect.obligation.point.node, suspect.obligation.code

    def exactly(trace: Trace) -> Value:
        return any_of(each.fails for each in trace.obligations if (each.point.node, each.code) == site)

    for binding in unrolled_inputs(subject, suspect.fails, exactly):
        subject.attempt(binding, SEARCH_STEPS)
    sizes = list(subject.trace.sizes.values())
    model = smallest(subject.solver, sizes, suspect.fails) if sizes else None
    for factor in (2, 4, 16, 256) if isinstance(model, Model) else ():
        assert isinstance(model, Model)
        if math.prod([model(each) for each in sizes]) * factor > _MOST_POINTS:
            break
        larger = sum(sizes) >= factor * model(sum(sizes)) + 3
        for solution in islice(subject.inputs.solutions(suspect.fails, larger), 1):
            for binding in islice(subject.inputs.bindings(solution), 2):
                subject.attempt(binding, SAMPLE_STEPS)


def _met_before(subject: Subject, suspect: Suspect) -> list[Always]:
    """A fault that only a caller who has already broken a condition can reach is none."""
    if suspect.obligation in subject.conditions:
        return []
    earlier = [each for each in subject.conditions if each.point.order < suspect.obligation.point.order]
    exact = [each for each in earlier if is_exact(each.fails)]
    ground = [each for each in earlier if each not in exact]
    return [
        *[Always(each.counters, negation(each.fails)) for each in exact],
        *[Always((), negation(each.fails)) for each in ground],
    ]


def _witness(subject: Subject, suspect: Suspect, exactly: Sequence[Always]) -> Finding | None:
    """Raises a fault that the oracle bears out. Returns one that is certain, if its witness is too large to run."""
    inputs, replays = subject.inputs, 0
    loosely = inputs.solutions(suspect.fails) if exactly else ()
    for solution in chain(inputs.solutions(suspect.fails, always=exactly), loosely):
        fits = False
        for binding in inputs.bindings(solution):
            if subject.has_searched_long and (replays or not is_exact(suspect.fails, rounding=True)):
                return None
            trial, replays = subject.run(binding, SEARCH_STEPS), replays + 1
            if trial.error and (subject.shows_fault(trial) or _bears_out(subject, suspect, solution, trial.error)):
                raise subject.finding(trial, solved=inputs.data(solution, binding))
            fits = not trial.is_too_long
            if not fits or replays >= MOST_REPLAYS:
                break
        if not fits and _is_certain(subject, suspect, solution, exactly):
            sizes, data = inputs.sizes(solution.model), inputs.data(solution, None)
            obligation = _first_to_fail(subject, suspect, solution.model)
            message = message_of(subject.case, obligation, solution.model)
            return fault_by_proof(obligation, message, solution.model, sizes, data)
        if not fits or replays >= MOST_REPLAYS:
            break
    return None


def _first_to_fail(subject: Subject, suspect: Suspect, model: Model) -> Obligation:
    """A run would stop at an operand that has overflowed already."""
    ours = suspect.obligation
    alike = [each for each in subject.suspects if each.obligation.code == ours.code == codes.INTEGER_OVERFLOW]
    earlier = [each for each in alike if each.obligation.point.order < ours.point.order and is_exact(each.fails)]
    return next((each.obligation for each in earlier if model(each.fails)), ours)


def _bears_out(subject: Subject, suspect: Suspect, solution: Solution, error: IRError) -> bool:
    """Where the caller may be at fault in the same place, the run must have stopped on the solver's own values."""
    if not stops_at(error, suspect.obligation):
        return False
    others = [each for each in subject.conditions if each is not suspect.obligation and stops_at(error, each)]
    if solution.is_whole and all(is_exact(each.holds) for each in others):
        return True
    return error.message.startswith(message_of(subject.case, suspect.obligation, solution.model))


def _is_certain(subject: Subject, suspect: Suspect, solution: Solution, exactly: Sequence[Always]) -> bool:
    if suspect.obligation.exactly and not (exactly and solution.always[:1] and solution.always[0] is exactly[0]):
        return False
    formulas = [*solution.formulas, *[each.holds for each in exactly]]
    # Seeded data differs from element to element, so two stores of results that may differ as a rule do.
    rounding = suspect.obligation.partner is not None
    return solution.is_whole and not subject.trace.gaps and is_exact(*formulas, rounding=rounding)
