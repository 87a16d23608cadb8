"""Settling what the kernel answers for: a proof, a witness that the oracle bears out, or a doubt."""

from collections.abc import Sequence
from itertools import chain

from bufir.errors import IRError
from irtrial.check.findings import Finding, fault_by_proof, message_of
from irtrial.check.inputs import MOST_REPLAYS, Solution
from irtrial.check.subject import SEARCH_STEPS, Subject, Suspect, stops_at
from irtrial.symbolic import Always, Obligation
from irtrial.symbolic.terms import negation
from irtrial.symbolic.traversal import is_exact


def doubts_of(subject: Subject) -> list[Obligation]:
    """Raises the first fault that a run bears out, or else the first that is certain but too large to run."""
    first, doubts, certain = subject.first, [], None
    if not subject.trace.sizes and subject.shows_fault(first):
        raise subject.finding(first)
    # What a load finds in memory is harder to be sure of, and may only follow from another fault.
    for suspect in sorted(subject.suspects, key=lambda each: each.obligation.exactly is not None):
        exactly = suspect.obligation.exactly() if suspect.obligation.exactly else []
        known = [*exactly, *_met_before(subject, suspect)]
        if not (known and subject.solver.refutes(suspect.fails, always=known)):
            unrun = _witness(subject, suspect, exactly)
            certain = certain or unrun
            doubts.append(suspect.obligation)
    if subject.shows_fault(first):
        raise subject.finding(first)
    if certain:
        raise certain
    return doubts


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
            trial, replays = subject.run(binding, SEARCH_STEPS), replays + 1
            if trial.error and (subject.shows_fault(trial) or _bears_out(subject, suspect, solution, trial.error)):
                raise subject.finding(trial, solved=inputs.data(solution, binding))
            fits = not trial.is_too_long
            if not fits or replays >= MOST_REPLAYS:
                break
        if not fits and _is_certain(subject, suspect, solution, exactly):
            sizes, data = inputs.sizes(solution.model), inputs.data(solution, None)
            return fault_by_proof(subject.case, suspect.obligation, solution.model, sizes, data)
        if not fits or replays >= MOST_REPLAYS:
            break
    return None


def _bears_out(subject: Subject, suspect: Suspect, solution: Solution, error: IRError) -> bool:
    """An access may fail by the kernel's fault in one index and the caller's in another."""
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
    if suspect.obligation.partner:  # seeded data differs from element to element, as the model's is free to
        formulas = [
            suspect.obligation.point.reached,
            suspect.obligation.partner.reached,
            *(suspect.obligation.operands or ()),
        ]
    return solution.is_whole and not subject.trace.gaps and is_exact(*formulas)
