"""Whether a condition that AFTER sets its caller is one that BEFORE sets too."""

from collections.abc import Iterator
from functools import cache

from irtrial.equiv.dataflow.algebra import Context
from irtrial.equiv.dataflow.elements import Dataflow
from irtrial.equiv.dataflow.equality import Equality
from irtrial.equiv.dataflow.nests import Requirement
from irtrial.equiv.dataflow.owners import reading_alike, solved
from irtrial.oracle import Value
from irtrial.symbolic import Symbol, Term
from irtrial.symbolic.terms import conjuncts, is_op


class Conditions:
    """Of BEFORE."""

    def __init__(self, flow: Dataflow, context: Context) -> None:
        self.flow, self.context = flow, context
        self._generic = cache(self._in_any_iteration)

    def _in_any_iteration(self, number: int) -> tuple[Value, set[Symbol]]:
        """What a requirement asks, and of which data."""
        self.context.algebra.allow_more()
        known = self.flow.requirements[number]
        holds = self.flow.instance(known, {each: each for each in known.scope.counters}, self.context)[1]
        return holds, self.context.algebra.values.read_by(holds)

    def include(self, wanted: Requirement, new: Dataflow) -> bool:
        old, algebra = self.flow, self.context.algebra
        algebra.allow_more()
        reached, holds = new.instance(wanted, {each: each for each in wanted.scope.counters}, self.context)
        context, reads = self.context.given(reached), algebra.values.read_by(holds)
        if context.implies(holds):
            return True
        numbers = [
            at for at, each in enumerate(old.requirements) if each.code == wanted.code and each.holds is not True
        ]
        for number in sorted(numbers, key=lambda each: self._generic(each)[1] != reads):
            known = old.requirements[number]
            for counters in _instances(known, self._generic(number)[0], wanted, holds, context):
                is_reached, is_known = old.instance(known, counters, context)
                if not context.implies(is_reached):
                    continue
                if Equality().holds(is_known, holds, context) or context.given(is_known).implies(holds):
                    return True
        return False


def _instances(
    known: Requirement, generic: Value, wanted: Requirement, holds: Value, context: Context
) -> Iterator[dict[Term, Value]]:
    """The same iteration, if the loops may be the same; and those that read, or else compare with 0, the same."""
    counters = known.scope.counters
    if len(counters) == len(wanted.scope.counters):
        yield dict(zip(counters, wanted.scope.counters, strict=True))
    if context.algebra.values.read_by(holds):
        yield from reading_alike(counters, generic, holds, context)
        return
    ours, theirs = ([e.args[0] for e in conjuncts(each) if is_op(e, "not_negative")] for each in (holds, generic))
    if len(ours) == len(theirs):
        yield solved(counters, [a - b for a, b in zip(ours, theirs, strict=True)], context)
