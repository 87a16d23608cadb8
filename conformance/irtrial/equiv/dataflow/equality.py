"""Whether two terms have the same bits wherever a context holds."""

from irtrial.equiv.dataflow.algebra import Context, Fold
from irtrial.equiv.dataflow.values import COMMUTATIVE, new_index
from irtrial.oracle import Value
from irtrial.symbolic import Term
from irtrial.symbolic.terms import bounds, choice, identical, is_op, negation
from irtrial.symbolic.traversal import mentions


class Equality:
    def __init__(self) -> None:
        self.doubts: list[Context] = []
        """Where parts of the terms were found to differ, innermost first."""

    def holds(self, a: Value, b: Value, context: Context) -> bool:
        if identical(a, b):
            return True
        return self.of_decided(context.rewritten(a, decides=True), context.rewritten(b, decides=True), context)

    def of_decided(self, a: Value, b: Value, context: Context) -> bool:
        """For terms without a choice that the context settles."""
        if identical(a, b):
            return True
        for one, other in ((a, b), (b, a)):
            if is_op(one, "choice"):
                condition, then, otherwise = one.args
                cases = (then, context.given(condition)), (otherwise, context.given(negation(condition)))
                return all(self.holds(arm, other, within) for arm, within in cases) or self._by_solver(a, b, context)
        if not (is_op(a, "apply") and is_op(b, "apply") and a.data is b.data):
            return self._by_solver(a, b, context)
        if context.algebra.fold_of(a):
            return self._of_folds(a, b, context)
        orders = [b.args, b.args[::-1]] if context.algebra.values.key_of(a)[0] in COMMUTATIVE else [b.args]
        return any(all(self.of_decided(*pair, context) for pair in zip(a.args, each, strict=True)) for each in orders)

    def _by_solver(self, a: Value, b: Value, context: Context) -> bool:
        """It is told which folds are the same."""
        folds = context.algebra.folds_in
        for ours in folds(a):
            for theirs in folds(b):
                if ours is not theirs and ours.data is theirs.data and self.of_decided(ours, theirs, context):
                    context = context.given(ours == theirs)
        if not (holds := context.implies(a == b)):
            self.doubts.append(context.given(a != b))
        return holds

    def _of_folds(self, a: Term, b: Term, context: Context) -> bool:
        """Step by step. Past its last, the shorter one does nothing."""
        values, folds = context.algebra.values, (Fold(*a.args), Fold(*b.args))
        dtype, held = values.key_of(a)[1], folds[0].held.data.twin()()
        counter = new_index("step", max(bounds(each.trips)[1] for each in folds))
        within = context.given((counter < folds[0].trips) | (counter < folds[1].trips))

        def at_counter(fold: Fold, value: Value, idle: Value) -> Value:
            runs = counter < fold.trips
            return choice(runs, within.given(runs).rewritten(value, {fold.counter: counter, fold.held: held}), idle)

        if not self.holds(folds[0].first, folds[1].first, context):
            return False
        # A sum from +0.0 is never -0.0, so adding +0.0 to it does nothing. Padding relies on that.
        if dtype.is_float and folds[0].first is (zero := values.literal(dtype, 0.0)):
            ours, theirs = (_addend(each, zero, context) for each in folds)
            if ours is not None and theirs is not None:
                return self.holds(at_counter(folds[0], ours, zero), at_counter(folds[1], theirs, zero), within)
        return self.holds(at_counter(folds[0], folds[0].step, held), at_counter(folds[1], folds[1].step, held), within)


def unguarded(step: Value, held: Term) -> tuple[Value, Value]:
    """Where a step does something, and what."""
    if is_op(step, "choice") and step.args[2] is held:
        guard, inner = unguarded(step.args[1], held)
        return step.args[0] & guard, inner
    return True, step


def _addend(fold: Fold, zero: Value, context: Context) -> Value | None:
    """What each step adds, if the fold is a sum of floats."""
    guard, inner = unguarded(fold.step, fold.held)
    if context.algebra.values.key_of(inner)[0] != "add":
        return None
    held, addend = inner.args if inner.args[0] is fold.held else inner.args[::-1]
    addend = choice(guard, addend, zero)
    return addend if held is fold.held and not mentions(addend, [held]) else None
