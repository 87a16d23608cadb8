"""A condition on every iteration, written out for each. At small sizes a solver does far better with that."""

from collections.abc import Mapping

from irtrial.oracle import Value
from irtrial.symbolic import Always, Role, Substitution, Term
from irtrial.symbolic.terms import all_of, bounds, implication
from irtrial.symbolic.traversal import applications, within_range

_MOST_INSTANCES = 400


def instances(rule: Always, largest: Mapping[Term, int], most_trips: int) -> Value | None:
    """Implies `rule` at sizes up to `largest`, by also holding loops on data to `most_trips`. None if too many."""
    at_largest, parts = Substitution(largest), []
    choices: list[dict[Term, Value]] = [{}]
    for counter in rule.counters:
        if len(counter.data.flows) != 2:
            return None
        longer: list[dict[Term, Value]] = []
        for chosen in choices:
            start, stop = map(Substitution(chosen), counter.data.flows)
            if applications(start, stop, role=Role.COUNTER):
                return None
            trips = bounds(at_largest(stop - start))[1]
            trips = min(trips, most_trips) if applications(stop - start, role=Role.INPUT) else trips
            if len(longer) + trips > _MOST_INSTANCES:
                return None
            parts.append(stop - start <= max(trips, 0))
            longer += [chosen | {counter: start + step} for step in range(trips)]
        choices = longer
    for chosen in choices:
        exists = all_of(within_range(counter, value) for counter, value in chosen.items())
        parts.append(exists is False or implication(exists, Substitution(chosen)(rule.holds)))
    return all_of(parts)
