"""Guesses at what stays true of an integer that a loop carries. The solver proves a guess before it uses it."""

from collections.abc import Callable, Iterator
from functools import partial

from bufir import ir
from irtrial.oracle import Value
from irtrial.symbolic import terms
from irtrial.symbolic.floats import unknown
from irtrial.symbolic.records import Loop, Point
from irtrial.symbolic.terms import Role, Term, bounds, implication
from irtrial.symbolic.traversal import Substitution, applications, is_exact, mentions, subterms

_MOST_EDGES = 2

Guess = Callable[[Value, Value], Value]
"""Of the value after some number of iterations."""


class Carry:
    """The value of one integer, as a function of the outer counters and of how many iterations are done."""

    def __init__(self, name: str, dtype: ir.DType, outside: Point, first: Value, flows: list[Value]) -> None:
        self.outside, self.first = outside, first
        self.symbol = unknown(name, Role.ESTIMATE, dtype, flows=flows)
        self.steps: list[Value] = []
        """The least and the most that an iteration adds."""

    def after(self, done: Value) -> Term:
        return self.symbol(*self.outside.counters, done)

    def conclude(self, loop: Loop, entered: Value, last: Value, inner: dict[terms.Symbol, "Carry"]) -> None:
        """`last` is the value at the end of an iteration that is begun where `entered` holds."""
        done = loop.counter - loop.start
        value = self.after(done)
        self.symbol.rank = len(inner) + 1
        self.steps = [_extreme(last - value, sign, loop.counter, inner) for sign in (-1, 1)]
        for guess in self._guesses(loop, last):
            at_first = implication(self.outside.reached, guess(self.first, 0))
            is_kept = implication(entered & guess(value, done), guess(last, done + 1))
            self.symbol.lemmas.append((at_first & is_kept, self._fact(loop, guess)))

    def _guesses(self, loop: Loop, last: Value) -> Iterator[Guess]:
        first, (low, high), (least, most) = self.first, bounds(last), self.steps
        yield lambda value, done: value >= first
        yield lambda value, done: value <= first
        yield lambda value, done: value >= min(bounds(first)[0], low)
        yield lambda value, done: value <= max(bounds(first)[1], high)
        yield lambda value, done: value >= min(bounds(first)[0], 0)
        for edge in _edges(self.after(loop.counter - loop.start), last, loop.counter)[:_MOST_EDGES]:
            for bound in (edge - 1, edge, edge + 1):
                yield partial(_at_most, bound)
                yield partial(_at_least, bound)
        if loop.var is not None:
            yield lambda value, done: (value <= first) | (value < loop.start + done)
        if bounds(least)[0] > self.symbol.low // 2:
            yield lambda value, done: value >= first + least * done
        if bounds(most)[1] < self.symbol.high // 2 + 2:
            yield lambda value, done: value <= first + most * done

    def _fact(self, loop: Loop, guess: Guess) -> Callable[[Term], Value]:
        def fact(value: Term) -> Value:
            *outer, done = value.args
            result, count = (unknown("any", Role.ESTIMATE, ir.INT64)() for _ in range(2))
            happens = self.outside.reached & (count >= 0) & ((count == 0) | (count <= loop.stop - loop.start))
            instance = Substitution(
                {result: value, count: done, **dict(zip(self.outside.counters, outer, strict=True))}
            )
            return instance(implication(happens, guess(result, count)))

        return fact


def _at_most(bound: Value, value: Value, done: Value) -> Value:
    return value <= bound


def _at_least(bound: Value, value: Value, done: Value) -> Value:
    return value >= bound


def _edges(value: Term, last: Value, counter: Term) -> list[Value]:
    """What the loop compares `value` with on its way to `last`, where that is the same in every iteration."""
    tested = [each.args[0] for each in subterms(last) if each.op in ("not_negative", "is_zero")]
    edges = [
        value - k * each for each in tested for k, atom in terms.summands(each)[1] if atom is value and abs(k) == 1
    ]
    return [edge for edge in edges if not mentions(edge, [counter]) and is_exact(edge)]


def _extreme(change: Value, sign: int, counter: Term, inner: dict[terms.Symbol, Carry], depth: int = 0) -> Value:
    """The most that `change` can be, or the least, as a value that is the same in every iteration."""
    parts = terms.summands(change)[1]
    for weight, atom in parts if depth < 8 else ():
        rest = change - weight * atom
        if atom.op == "choice":
            a, b = (_extreme(rest + weight * arm, sign, counter, inner, depth + 1) for arm in atom.args[1:])
            return terms.choice(sign * a >= sign * b, a, b)
        if atom.op == "apply" and (carry := inner.get(atom.data)) and carry.steps:
            step = carry.steps[sign * weight > 0]
            return _extreme(rest + weight * (carry.first + step * atom.args[-1]), sign, counter, inner, depth + 1)
    varying = [
        (weight, atom) for weight, atom in parts if mentions(atom, [counter]) or applications(atom, role=Role.ESTIMATE)
    ]
    return change + sum([bounds(weight * atom)[sign > 0] - weight * atom for weight, atom in varying])
