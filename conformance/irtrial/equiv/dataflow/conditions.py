"""Whether a condition that AFTER sets its caller is one that BEFORE sets too."""

from collections.abc import Iterator

from irtrial.equiv.dataflow.algebra import Context
from irtrial.equiv.dataflow.elements import Dataflow
from irtrial.equiv.dataflow.equality import Equality
from irtrial.equiv.dataflow.nests import Requirement
from irtrial.equiv.dataflow.owners import solutions
from irtrial.oracle import Value
from irtrial.symbolic import Term
from irtrial.symbolic.terms import conjuncts, is_op


def is_shared(wanted: Requirement, new: Dataflow, old: Dataflow, context: Context) -> bool:
    reached, holds = new.instance(wanted, {each: each for each in wanted.scope.counters}, context)
    context = context.given(reached)
    if context.implies(holds):
        return True
    for known in [each for each in old.requirements if each.code == wanted.code]:
        for counters in _instances(known, wanted, holds, old, context):
            is_reached, is_known = old.instance(known, counters, context)
            if not context.implies(is_reached):
                continue
            if Equality().holds(is_known, holds, context) or context.given(is_known).implies(holds):
                return True
    return False


def _instances(
    known: Requirement, wanted: Requirement, holds: Value, old: Dataflow, context: Context
) -> Iterator[dict[Term, Value]]:
    """The same iteration, if the loops may be the same; and the one that reads the same elements."""
    counters = known.scope.counters
    if len(counters) == len(wanted.scope.counters):
        yield dict(zip(counters, wanted.scope.counters, strict=True))
    ours, theirs = _operands(holds, context), _operands(_generic(known, old, context), context)
    if ours.keys() == theirs.keys():
        zeros, found = [ours[kind] - operand for kind, operand in theirs.items()], dict[Term, Value]()
        for at, counter in enumerate(counters):
            guesses = solutions(counter, [context.rewritten(z, found) for z in zeros], set(counters[at:]), context)
            found[counter] = context.rewritten(next(guesses, 0))
        yield found


def _generic(requirement: Requirement, flow: Dataflow, context: Context) -> Value:
    return flow.instance(requirement, {each: each for each in requirement.scope.counters}, context)[1]


def _operands(condition: Value, context: Context) -> dict[object, Value]:
    """The address of each input that it reads. If it reads none, what it compares with 0."""
    algebra = context.algebra
    read = [each for each in algebra.down_to_folds(condition) if algebra.values.key_of(each)[0] == "input"]
    compared = [each.args[0] for each in conjuncts(condition) if is_op(each, "not_negative")]
    return {each.data: each.args[0] for each in read} or dict(enumerate(compared))
