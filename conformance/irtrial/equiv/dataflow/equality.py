"""Whether two terms have the same bits wherever a context holds."""

from collections.abc import Iterable
from functools import partial

from bufir import ir
from irtrial.equiv.dataflow.algebra import Context, Fold
from irtrial.equiv.dataflow.values import COMMUTATIVE, new_index
from irtrial.oracle import Value
from irtrial.symbolic import Term
from irtrial.symbolic.terms import bounds, choice, identical, is_op, negation
from irtrial.symbolic.traversal import mentions, subterms

_MOST_UNROLLED = 64
_OF_FLOATS = ("add", "subtract", "multiply", "divide", "extreme", "convert", "literal", "join")
"""The solver knows nothing of these, so it cannot show one to equal anything else."""


class Equality:
    def __init__(self) -> None:
        self.doubts: list[Context] = []
        """Where parts of the terms were found to differ, innermost first."""
        self._known: dict[tuple[Value, Value, Context], bool] = {}

    def holds(self, a: Value, b: Value, context: Context) -> bool:
        if identical(a, b):
            return True
        return self.of_decided(context.rewritten(a, decides=True), context.rewritten(b, decides=True), context)

    def of_decided(self, a: Value, b: Value, context: Context) -> bool:
        """For terms without a choice that the context settles."""
        if identical(a, b):
            return True
        if (key := (a, b, context)) not in self._known:
            self._known[key] = self._anew(a, b, context)
        return self._known[key]

    def _anew(self, a: Value, b: Value, context: Context) -> bool:
        for one, other in ((a, b), (b, a)):
            if is_op(one, "choice"):
                condition, then, otherwise = one.args
                cases = (then, context.given(condition)), (otherwise, context.given(negation(condition)))
                return all(self.holds(arm, other, within) for arm, within in cases)
        ours, theirs = context.algebra.fold_of(a), context.algebra.fold_of(b)
        if ours and theirs:
            return a.data is b.data and self._of_folds(ours, theirs, context.algebra.values.key_of(a)[1], context)
        if (fold := ours or theirs) and isinstance(fold.trips, int) and fold.trips <= _MOST_UNROLLED:
            return self.holds(stepped(fold, fold.first, range(fold.trips), context), b if ours else a, context)
        if not (is_op(a, "apply") and is_op(b, "apply") and a.data is b.data):
            return self._by_solver(a, b, context)
        orders = [b.args, b.args[::-1]] if context.algebra.values.key_of(a)[0] in COMMUTATIVE else [b.args]
        return any(all(self.of_decided(*pair, context) for pair in zip(a.args, each, strict=True)) for each in orders)

    def _by_solver(self, a: Value, b: Value, context: Context) -> bool:
        """It is told which folds are the same."""
        folds, key_of = context.algebra.folds_in, context.algebra.values.key_of
        if any(key_of(each)[0] in _OF_FLOATS for each in (a, b)):
            self.doubts.append(context)
            return False
        for each in context.algebra.down_to_folds(a, b):
            if each.op == "choice" and folds(each) and context.decided(condition := each.args[0]) is condition:
                return all(self.holds(a, b, context.given(case)) for case in (condition, negation(condition)))
        for ours in folds(a):
            for theirs in folds(b):
                if ours is not theirs and ours.data is theirs.data and self.of_decided(ours, theirs, context):
                    context = context.given(ours == theirs)
        if not (holds := context.implies(a == b)):
            self.doubts.append(context.given(a != b))
        return holds

    def _of_folds(self, a: Fold, b: Fold, dtype: ir.DType, context: Context) -> bool:
        """Where a loop has been cut in pieces or unrolled, the other is taken likewise."""
        if self.holds(a.first, b.first, context):
            return self._of_steps(_in_step(a, b, context), _in_step(b, a, context), dtype, context)
        for one, other in ((a, b), (b, a)):
            if is_op(one.first, "choice") and context.algebra.folds_in(one.first):
                condition, then, otherwise = one.first.args
                cases = (then, context.given(condition)), (otherwise, context.given(negation(condition)))
                return all(self._of_folds(one._replace(first=arm), other, dtype, within) for arm, within in cases)
            if earlier := context.algebra.fold_of(one.first):
                return self._of_folds(_chained(earlier, one, context), other, dtype, context)
        return False

    def _of_steps(self, a: Fold, b: Fold, dtype: ir.DType, context: Context) -> bool:
        """From one start. Past its last step, the shorter one does nothing."""
        values, folds, held = context.algebra.values, (a, b), a.held.data.twin()()
        counter = new_index("step", max(bounds(each.trips)[1] for each in folds))
        within = context.given((counter < a.trips) | (counter < b.trips))

        def at_counter(fold: Fold, value: Value, idle: Value) -> Value:
            runs = counter < fold.trips
            return choice(runs, within.given(runs).rewritten(value, {fold.counter: counter, fold.held: held}), idle)

        # A sum from +0.0 is never -0.0, so adding +0.0 to it does nothing. Padding relies on that.
        if dtype.is_float and a.first is (zero := values.literal(dtype, 0.0)):
            ours, theirs = (_addend(each, zero, context) for each in folds)
            if ours is not None and theirs is not None:
                return self.holds(at_counter(a, ours, zero), at_counter(b, theirs, zero), within)
        return self.holds(at_counter(a, a.step, held), at_counter(b, b.step, held), within)


def stepped(fold: Fold, held: Value, counters: Iterable[Value], context: Context) -> Value:
    for counter in counters:
        held = context.rewritten(fold.step, {fold.counter: counter, fold.held: held})
    return held


def _in_step(fold: Fold, other: Fold, context: Context) -> Fold:
    """With as many of its steps to one as give it the trips of `other`, if `other` has that many to one."""
    if not (isinstance(fold.trips, int) and isinstance(other.trips, int) and other.trips > 0):
        return fold
    count, rest = divmod(fold.trips, other.trips)
    if rest or not 1 < count <= _MOST_UNROLLED or _depth(other) != count * _depth(fold):
        return fold
    counter, held = new_index("step", other.trips), fold.held.data.twin()()
    step = stepped(fold, held, [counter * count + each for each in range(count)], context)
    return Fold(counter, held, other.trips, fold.first, step)


def _depth(fold: Fold) -> int:
    """How many operations a step does to what is held."""
    return sum(
        each.op == "apply" and each is not fold.held and mentions(each, [fold.held]) for each in subterms(fold.step)
    )


def _chained(a: Fold, b: Fold, context: Context) -> Fold:
    """One, and then the other from where that ends."""
    done, more = (context.rewritten(choice(each.trips > 0, each.trips, 0), decides=True) for each in (a, b))
    counter, held = new_index("step", done + more), a.held.data.twin()()
    step = context.given(counter < done + more).branch(
        counter < done, partial(stepped, a, held, [counter]), partial(stepped, b, held, [counter - done])
    )
    return Fold(counter, held, done + more, a.first, step)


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
