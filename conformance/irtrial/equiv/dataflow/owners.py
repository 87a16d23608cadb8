"""Which iteration of a loop stores to an element, or reads one: a guess from the digits of its index, to be proved."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, islice, pairwise, product
from typing import NamedTuple

from irtrial.equiv.dataflow.algebra import Algebra, Context, monomials, product_of, times
from irtrial.equiv.dataflow.nests import Access, Scope
from irtrial.equiv.dataflow.values import new_symbol
from irtrial.oracle import Value
from irtrial.symbolic import Symbol, Term, terms
from irtrial.symbolic.traversal import applications, mentions, subterms

_MOST_GUESSES = 16
_MOST_PAIRINGS = 3
_UNITS = ((1, 1), (-1, -1))


class Owner(NamedTuple):
    """No iteration but `counter` stores to the element at `coordinates`, which are unknowns of its own."""

    coordinates: list[Term]
    counter: Value


class _Equation(NamedTuple):
    """`known` and each unknown times its weight add up to 0."""

    known: Value
    weights: dict[Term, Value]


def owner_of(algebra: Algebra, loop: Scope, stores: Sequence[Access], loads: Collection[Term]) -> Owner | None:
    coordinates = [new_symbol("coordinate")() for _ in stores[0].coordinates]
    contexts = [_context(algebra, store) for store in stores]

    def guesses(store: Access, context: Context) -> Iterator[Value]:
        scopes = list(store.scope.outwards())
        inner = scopes[: scopes.index(loop) + 1]
        zeros = [ours - theirs for ours, theirs in zip(store.coordinates, coordinates, strict=True)]
        zeros += [each.args[0] for scope in inner for each in terms.conjuncts(scope.condition) if each.op == "is_zero"]
        varying = {each for each in applications(*zeros) if each in loads}
        varying.update(scope.counter for scope in inner if scope.counter is not None)
        for axis, (first, *others) in enumerate(zip(store.coordinates, *[e.coordinates for e in stores], strict=True)):
            for place in _places([each - first for each in others]):
                varying.add(digit := new_symbol("unrolled", (0, 1))())
                zeros[axis] += place * digit
        assert loop.counter is not None
        return _solutions(loop.counter, zeros, varying, context)

    def is_right(guess: Value, store: Access, context: Context) -> bool:
        named = dict(zip(coordinates, map(context.rewritten, store.coordinates), strict=True))
        return context.implies(context.rewritten(guess, named) == loop.counter)

    for guess in islice(chain.from_iterable(map(guesses, stores, contexts)), _MOST_GUESSES):
        if all(is_right(guess, *each) for each in zip(stores, contexts, strict=True)):
            return Owner(coordinates, guess)
    return None


def _places(offsets: Sequence[Value]) -> list[int]:
    """The strides of the loops that may have been unrolled to give stores at these offsets."""
    known = sorted({0, *[each for each in offsets if isinstance(each, int) and each > 0]})
    return [offset for below, offset in pairwise(known) if offset > 2 * below]


def _context(algebra: Algebra, store: Access) -> Context:
    context = Context(algebra)
    for scope in reversed(list(store.scope.outwards())):
        context = context.given(context.rewritten(scope.condition))
    return context


def reading_alike(
    unknowns: Sequence[Term], general: Value, term: Value, context: Context
) -> Iterator[dict[Term, Value]]:
    """Guesses at the unknowns of `general` for which it reads the elements that `term` does."""
    theirs, ours = _first_reads(general, context), _first_reads(term, context)
    if theirs.keys() == ours.keys():
        for pairing in islice(product(*[ours[each] for each in theirs]), _MOST_PAIRINGS):
            pairs = zip([each[0] for each in theirs.values()], pairing, strict=True)
            yield solved(unknowns, [a - b for pair in pairs for a, b in zip(*pair, strict=True)], context)


def _first_reads(term: Value, context: Context) -> dict[Symbol, list[list[Value]]]:
    """The indices at which it reads each input and stage, in the first step of every fold; the plainest first."""
    starts = {fold.counter: 0 for each in applications(term) if (fold := context.algebra.fold_of(each))}
    outside, found = set(context.algebra.down_to_folds(term)), dict[Symbol, list[list[Value]]]()
    for read in sorted(context.algebra.values.data_in(term), key=lambda e: (e not in outside, _irregularity(e))):
        found.setdefault(read.data, []).append([context.rewritten(each, starts) for each in read.args])
    return found


def _irregularity(read: Term) -> int:
    return sum(each.op in ("choice", "quotient") for each in subterms(*read.args))


def solved(unknowns: Sequence[Term], zeros: Sequence[Value], context: Context) -> dict[Term, Value]:
    """One guess at each, where each of `zeros` is 0."""
    found: dict[Term, Value] = {}
    for at, unknown in enumerate(unknowns):
        guesses = _solutions(unknown, [context.rewritten(each, found) for each in zeros], set(unknowns[at:]), context)
        found[unknown] = context.rewritten(next(guesses, 0))
    return found


def _solutions(counter: Term, zeros: Sequence[Value], varying: set[Term], context: Context) -> Iterator[Value]:
    """What `counter` may be where each of `zeros` is 0, in terms of nothing that is `varying`. They are guesses."""
    return (_digit(each, counter) for each in _equations(counter, zeros, varying, context) if counter in each.weights)


def _equations(counter: Term, zeros: Sequence[Value], varying: set[Term], context: Context) -> Iterator[_Equation]:
    """As they are spelt, and then with one unknown after another eliminated."""
    spelt = [_equation(each, varying) for each in zeros]
    yield from spelt
    yield from _eliminated(counter, zeros, varying, context)
    # An address may hold the quotient and the remainder of one number, as digits far apart.
    digits = [unknown - _digit(each, unknown) for each in spelt for unknown in each.weights]
    yield from _eliminated(counter, digits, varying, context)


def _eliminated(counter: Term, zeros: Sequence[Value], varying: set[Term], context: Context) -> Iterator[_Equation]:
    pending = [_equation(context.rewritten(each), varying) for each in zeros]
    yield from pending
    unknowns = dict.fromkeys(unknown for each in pending for unknown in each.weights if unknown is not counter)
    for unknown in sorted(unknowns, key=lambda each: each.op != "quotient"):
        pivots = [at for at, each in enumerate(pending) if terms.bounds(each.weights.get(unknown, 0)) in _UNITS]
        if pivots:
            pivot = pending.pop(pivots[0])
            pending = [_equation(_without(each, pivot, unknown), varying) for each in pending]
            yield from pending


def _equation(zero: Value, varying: set[Term]) -> _Equation:
    known: Value = 0
    weights: dict[Term, Value] = {}
    for weight, parts in monomials(zero):
        moving = {each for each in parts if mentions(each, varying)}
        steady = weight * product_of([each for each in parts if each not in moving])
        if moving:
            unknown = product_of([each for each in parts if each in moving])
            weights[unknown] = weights.get(unknown, 0) + steady
        else:
            known += steady
    return _Equation(known, weights)


def _without(equation: _Equation, pivot: _Equation, unknown: Term) -> Value:
    ours, theirs = (each.known + sum(map(times, each.weights, each.weights.values())) for each in (equation, pivot))
    return ours - times(theirs, equation.weights.get(unknown, 0) * pivot.weights[unknown])


def _digit(equation: _Equation, counter: Term) -> Value:
    """The counter, if the unknowns are the digits of a number."""
    sign = 1 if terms.bounds(equation.weights[counter])[1] > 0 else -1
    weights = {unknown: sign * weight for unknown, weight in equation.weights.items()}
    number, own = -sign * equation.known, weights.pop(counter)
    for unknown, weight in weights.items():
        number -= weight * (unknown.low if terms.bounds(weight)[1] > 0 else unknown.high)
    places = [each if terms.bounds(each)[1] > 0 else -each for each in weights.values()]
    for place in sorted(places, key=lambda each: -terms.bounds(each)[1]):
        if terms.bounds(place)[1] > terms.bounds(own)[1]:
            number = terms.remainder(number, place)
    return terms.quotient(number, own)
