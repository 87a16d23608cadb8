"""Bringing a reduction to one form, however its loops are split and wherever its init stands."""

from functools import partial

from bufir import ir
from irtrial.equiv.dataflow.algebra import Context, Fold, Lazy, times
from irtrial.equiv.dataflow.equality import Equality, stepped, unguarded
from irtrial.equiv.dataflow.values import new_index
from irtrial.oracle import Value
from irtrial.symbolic import Term
from irtrial.symbolic.terms import all_of, any_of, bounds, choice, conjuncts, is_op, negation
from irtrial.symbolic.traversal import mentions, subterms

_MOST_STAGES = 5


def folded(
    dtype: ir.DType, counter: Term, held: Term, trips: Value, step: Value, first: Lazy, context: Context
) -> Value:
    """What a `Fold` of these comes to."""
    if step is held:
        return first(context)
    again, own = partial(folded, dtype, counter, held, trips), (counter, held)
    guard, inner = unguarded(step, held)
    if steady := [each for each in conjuncts(guard) if not mentions(each, own)]:
        rest = all_of([each for each in conjuncts(guard) if mentions(each, own)])
        return context.branch(all_of(steady), partial(again, choice(rest, inner, held), first), first)
    if not mentions(guard, [held]) and not mentions(inner, [held]):
        lasts = [trips - back for back in range(1, _MOST_STAGES + 1)]
        # In a ring of buffers, one of the last few steps has stored to each.
        for count in range(1, len(lasts) + 1):
            if context.implies(any_of([context.rewritten(guard, {counter: each}) for each in lasts[:count]])):
                return _last_stored(counter, guard, inner, lasts[:count], first, context)
    if found := _without_init(counter, held, step, context.given(counter < trips)):
        return context.branch(trips > 0, partial(again, found[1], lambda _: found[0]), first)
    nested = _as_fold(inner, held, context)
    if nested and not any(mentions(each, [held]) for each in (nested.trips, nested.step)):
        width = (
            _most(nested.trips, context.given(counter < trips)) if mentions(nested.trips, [counter]) else nested.trips
        )
        if not mentions(guard, [held]) and context.implies(width >= 0) and context.implies(trips >= 0):
            fused = new_index("step", total := times(trips, width))
            within = context.given(fused < total)
            row = within.quotient(fused, width)
            column = fused - times(row, width)
            runs = within.rewritten(guard, {counter: row}) & (column < within.rewritten(nested.trips, {counter: row}))
            both = {counter: row, nested.counter: column}
            step = within.branch(runs, lambda inside: inside.rewritten(nested.step, both), lambda _: nested.held)
            return folded(dtype, fused, nested.held, total, step, first, context)
    return context.algebra.values.function(("fold", dtype), dtype)(counter, held, trips, first(context), step)


def _as_fold(step: Value, held: Term, context: Context) -> Fold | None:
    """As one that goes on from `held`. A choice of two is one, as where whole tiles have a loop of their own."""
    if not is_op(step, "choice"):
        return fold if (fold := context.algebra.fold_of(step)) and fold.first is held else None
    condition, arms = step.args[0], [_as_fold(each, held, context) for each in step.args[1:]]
    folds = [each for each in arms if each]
    if not folds or any(fold is None and arm is not held for fold, arm in zip(arms, step.args[1:], strict=True)):
        return None
    trips = choice(condition, arms[0].trips if arms[0] else 0, arms[1].trips if arms[1] else 0)
    counter, inner = new_index("step", trips), held.data.twin()()
    then, otherwise = (stepped(each, inner, [counter], context) if each else inner for each in arms)
    return Fold(counter, inner, trips, held, choice(condition, then, otherwise))


def _most(trips: Value, context: Context) -> int:
    """Of a loop whose last tile may be short, as with `T.min(8, n - i * 8)`."""
    numbers = [arm for each in subterms(trips) if each.op == "choice" for arm in each.args[1:] if type(arm) is int]
    return next((each for each in sorted(numbers) if context.implies(trips <= each)), bounds(trips)[1])


def _last_stored(counter: Term, guard: Value, value: Value, steps: list[Value], first: Lazy, context: Context) -> Value:
    """By the first of `steps` that is taken and stores."""
    if not steps:
        return first(context)
    at, earlier = {counter: steps[0]}, partial(_last_stored, counter, guard, value, steps[1:], first)
    stores = (steps[0] >= 0) & context.given(steps[0] >= 0).rewritten(guard, at)
    return context.branch(stores, lambda within: within.rewritten(value, at), earlier)


def _without_init(counter: Term, held: Term, step: Value, context: Context) -> tuple[Value, Value] | None:
    """If the first step sets what is held, and no other does: that value, and the step less its setting."""
    for term in [each for each in subterms(step) if each.op == "choice" and any(arm is held for arm in each.args)]:
        condition, start, otherwise = term.args
        if start is held:
            condition, start, otherwise = negation(condition), otherwise, start
        around = [each for each in subterms(step) if context.algebra.fold_of(each) and mentions(each, [term])]
        bound = [counter, held, *[unknown for each in around for unknown in each.args[:2]]]
        if otherwise is not held or mentions(start, bound) or term is step:
            continue
        if context.given(counter > 0).implies(negation(condition)):
            plain = context.rewritten(step, {term: held})
            at_first = context.rewritten(step, {counter: 0}), context.rewritten(plain, {counter: 0, held: start})
            if Equality().holds(*at_first, context):
                return start, plain
    return None
