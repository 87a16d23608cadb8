"""Whether a condition that AFTER sets its caller is one that BEFORE sets too."""

from irtrial.equiv.dataflow.algebra import Context
from irtrial.equiv.dataflow.elements import Dataflow
from irtrial.equiv.dataflow.equality import Equality
from irtrial.equiv.dataflow.nests import Requirement
from irtrial.equiv.dataflow.owners import solutions
from irtrial.oracle import Value
from irtrial.symbolic import Term
from irtrial.symbolic.traversal import applications


def is_shared(wanted: Requirement, new: Dataflow, old: Dataflow, context: Context) -> bool:
    """It is held against the iteration of BEFORE that reads the same elements."""
    reached, holds = new.instance(wanted, {each: each for each in wanted.scope.counters}, context)
    context = context.given(reached)
    if context.implies(holds):
        return True
    for known in [each for each in old.requirements if each.code == wanted.code]:
        counters = known.scope.counters
        ours, theirs = _inputs(holds, context), _inputs(_generic(known, old, context), context)
        if {each.data for each in ours} != {each.data for each in theirs}:
            continue
        zeros = [next(a.args[0] for a in ours if a.data is b.data) - b.args[0] for b in theirs]
        found: dict[Term, Value] = {}
        for at, counter in enumerate(counters):
            guesses = solutions(counter, [context.rewritten(z, found) for z in zeros], set(counters[at:]), context)
            found[counter] = context.rewritten(next(guesses, 0))
        is_reached, is_known = old.instance(known, found, context)
        if not context.implies(is_reached):
            continue
        if context.given(is_known).implies(holds) or Equality().holds(is_known, holds, context):
            return True
    return False


def _generic(requirement: Requirement, flow: Dataflow, context: Context) -> Value:
    return flow.instance(requirement, {each: each for each in requirement.scope.counters}, context)[1]


def _inputs(value: Value, context: Context) -> list[Term]:
    return [each for each in applications(value) if context.algebra.values.key_of(each)[0] == "input"]
