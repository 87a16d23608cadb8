"""Rewriting terms to a normal form, and asking what follows from the conditions under which they matter.

In normal form, products are multiplied out and a remainder is spelt by its quotient. So the digits of an index that
has been split add up to it again, and most questions never reach the solver.
"""

from __future__ import annotations

import math
from collections import ChainMap, Counter
from collections.abc import Callable, Mapping, MutableMapping, Sequence
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

from irtrial.equiv.dataflow.values import Values
from irtrial.equiv.proof.unknowns import Unprovable
from irtrial.oracle import Value
from irtrial.symbolic import Solver, Substitution, Term, terms
from irtrial.symbolic.solver import TOTAL_WORK
from irtrial.symbolic.terms import choice, combination, conjuncts, identical, is_op, negation, summands
from irtrial.symbolic.traversal import follows, rebuilt, subterms

_MOST_REWRITES = 150_000
_MOST_QUESTIONS = 700
_MOST_WORK = 4_000_000
_LOADS_TO_A_BUDGET = 20

Lazy = Callable[["Context"], Value]
"""Gives a value that is right wherever the context holds."""


class Fold(NamedTuple):
    """What `held` comes to, if it starts as `first` and becomes `step` for each `counter` from 0 below `trips`."""

    counter: Term
    held: Term
    trips: Value
    first: Value
    step: Value


class Algebra:
    """What all contexts of one proof share. Its work is counted, so that an answer repeats."""

    def __init__(self, values: Values, premises: Sequence[Value]) -> None:
        self.values, self.solver = values, Solver(premises)
        self.rewrites = self._questions = 0
        self._answers: dict[Term, bool] = {}
        self._names: dict[Term, Term] = {}

    @property
    def is_spent(self) -> bool:
        work = TOTAL_WORK - self.solver.work_left
        return self.rewrites > _MOST_REWRITES or self._questions >= _MOST_QUESTIONS or work >= _MOST_WORK

    def allow_more(self) -> None:
        """For one more load. So the whole may grow with the program, and no part of it may take longer for that."""
        self.rewrites = max(self.rewrites - _MOST_REWRITES // _LOADS_TO_A_BUDGET, 0)
        self._questions = max(self._questions - _MOST_QUESTIONS // _LOADS_TO_A_BUDGET, 0)
        self.solver.work_left = min(self.solver.work_left + _MOST_WORK // _LOADS_TO_A_BUDGET, TOTAL_WORK)

    def fold_of(self, value: Value) -> Fold | None:
        return Fold(*value.args) if self.values.key_of(value)[0] == "fold" else None

    def down_to_folds(self, *values: Value) -> list[Term]:
        """Their parts, less what is within a fold."""
        return subterms(*values, parts=lambda term: () if self.fold_of(term) else term.args)

    def folds_in(self, value: Value) -> list[Term]:
        return [each for each in self.down_to_folds(value) if self.fold_of(each)]

    def is_impossible(self, formula: Value) -> bool:
        if type(formula) is not Term:
            return not formula
        if formula not in self._answers:
            if self.is_spent:
                raise Unprovable("it is too long for the solver")
            self._questions += 1
            self.rewrites += len(subterms(formula))
            self._answers[formula] = self.solver.refutes(self.for_solver(formula))
        return self._answers[formula]

    def for_solver(self, formula: Value) -> Value:
        """A fold binds variables, so to the solver it is only a name."""
        for fold in [each for each in self.folds_in(formula) if each not in self._names]:
            self._names[fold] = fold.data.twin()()
        return Substitution(self._names)(formula)


class Context:
    def __init__(self, algebra: Algebra, conditions: tuple[Term, ...] = ()) -> None:
        self.algebra, self.conditions = algebra, conditions

    def given(self, condition: Value) -> Context:
        """`False` adds nothing, which is safe."""
        added = conjuncts(condition) if type(condition) is Term else ()
        return Context(self.algebra, (*self.conditions, *added)) if added else self

    def implies(self, claim: Value) -> bool:
        parts = [each for each in conjuncts(claim) if not self._is_plain(each)]
        return not parts or self.algebra.is_impossible(terms.all_of([*self.conditions, negation(terms.all_of(parts))]))

    def _is_plain(self, claim: Value) -> bool:
        """Whether it takes no solver to see."""
        if is_op(claim, "not_negative") and ends(claim.args[0])[0] >= 0:
            return True
        if is_op(claim, "is_zero") and ends(claim.args[0]) == (0, 0):
            return True
        if is_op(claim, "not") and is_op(claim.args[0], "is_zero"):
            low, high = ends(claim.args[0].args[0])
            constant, parts = summands(claim.args[0].args[0])
            if low > 0 or high < 0 or constant % math.gcd(*[weight for weight, _ in parts]):
                return True
        return follows(self.conditions, claim)

    def decided(self, condition: Value) -> Value:
        if type(condition) is not Term:
            return condition
        if any(self._is_plain(negation(each)) for each in conjuncts(condition)):
            return False
        return True if self.implies(condition) else False if self.implies(negation(condition)) else condition

    def branch(self, condition: Value, then: Lazy, otherwise: Lazy) -> Value:
        """An arm that cannot be taken is not asked for."""
        condition = self.decided(condition)
        if type(condition) is not Term:
            return then(self) if condition else otherwise(self)
        a, b = then(self.given(condition)), otherwise(self.given(negation(condition)))
        if is_op(a, "choice") and identical(a.args[2], b):
            return choice(condition & a.args[0], a.args[1], b)
        return choice(condition, a, b)

    def rewritten(
        self,
        value: Value,
        values: Mapping[Term, Value] | None = None,
        lazy: Callable[[Term], Lazy | None] = lambda unknown: None,
        *,
        decides: bool = False,
    ) -> Value:
        """With `values`, and those that `lazy` gives, in place of unknowns. With `decides`, less what is ruled out."""

        def visit(term: Value, known: MutableMapping[Term, Value], context: Context) -> Any:
            if type(term) is not Term:
                return term
            if term not in known:
                self.algebra.rewrites += 1
                if self.algebra.rewrites > _MOST_REWRITES:
                    raise Unprovable("it is too long")
                known[term] = anew(term, known, context)
            return known[term]

        def anew(term: Term, known: MutableMapping[Term, Value], context: Context) -> Value:
            def arm(value: Value) -> Lazy:
                return lambda within: visit(value, known if within is context else ChainMap({}, known), within)

            if not term.args:
                return make(context) if (make := lazy(term)) else term
            if decides and (fold := self.algebra.fold_of(term)):
                return visit(fold.first, known, context) if context.implies(fold.trips <= 0) else term
            if term.op != "choice":
                return context._rebuilt(term, [visit(each, known, context) for each in term.args])
            condition, then, otherwise = visit(term.args[0], known, context), arm(term.args[1]), arm(term.args[2])
            if decides or type(condition) is not Term:
                return context.branch(condition, then, otherwise)
            return choice(condition, then(context.given(condition)), otherwise(context.given(negation(condition))))

        return visit(value, dict(values or {}), self)

    def _rebuilt(self, term: Term, args: list[Value]) -> Value:
        match term.op:
            case "apply":
                if self.algebra.fold_of(term) and not (args[0] is term.args[0] and args[1] is term.args[1]):
                    raise Unprovable("a fold holds a copy of itself")
                return self.algebra.values.applied(term.data, *args)
            case "product":
                return times(*args)
            case "quotient":
                return self.quotient(*args)
            case "remainder":
                return args[0] - times(args[1], self.quotient(*args))
        return rebuilt(term, args)

    def quotient(self, a: Value, b: Value) -> Value:
        if (type(a) is not Term and type(b) is not Term) or not self.implies(b > 0):
            return terms.quotient(a, b)
        whole = _whole_part(a, b)
        rest = a - times(whole, b)
        if type(b) is not Term:
            # The lowest digits, which stay below a factor of the divisor, carry nothing into the quotient.
            for factor in sorted({b, *[math.gcd(weight, b) for weight, _ in summands(rest)[1]]} - {1}, reverse=True):
                upper = _whole_part(rest, factor)
                low, high = ends(rest - upper * factor)
                if low // factor == high // factor:
                    return whole + self.quotient(upper + low // factor, b // factor)
        for weight, part in summands(rest)[1]:
            if weight == 1 and part.op == "quotient" and self.implies(part.args[1] > 0):
                above, below = part.args
                return whole + self.quotient(times(rest - part, below) + above, times(b, below))
        if type(b) is Term and self.implies((rest >= 0) & (rest < b)):
            return whole
        return whole + terms.quotient(rest, b)


def ends(value: Value) -> tuple[int, int]:
    """Of an integer. A quotient is taken for an exact one less a fraction, so it cancels against its dividend."""
    constant, parts = summands(value)
    least = most = constant
    weights = {part: weight for weight, part in parts}
    while weights:
        weight = weights.pop(part := max(weights, key=lambda each: each.serial))
        low, high = part.low, part.high
        if part.op == "quotient" and type(divisor := part.args[1]) is not Term:
            offset, inner = summands(part.args[0])
            low, high = Fraction(offset - divisor + 1, divisor), Fraction(offset, divisor)
            for scale, each in inner:
                weights[each] = weights.get(each, 0) + Fraction(weight * scale, divisor)
        least, most = least + min(weight * low, weight * high), most + max(weight * low, weight * high)
    low, high = terms.bounds(value)
    return max(low, math.ceil(least)), min(high, math.floor(most))


def factors(part: Term) -> list[Term]:
    return [each for arg in part.args for each in factors(arg)] if part.op == "product" else [part]


def monomials(value: Value) -> list[tuple[int, list[Term]]]:
    constant, parts = summands(value)
    return [(constant, []), *[(weight, factors(part)) for weight, part in parts]]


def product_of(parts: Sequence[Term]) -> Value:
    return reduce(terms.product, sorted(parts, key=lambda each: each.serial), 1)


def times(a: Value, b: Value) -> Value:
    if type(a) is not Term or type(b) is not Term:
        return a * b
    pairs = [(j * k, ours + theirs) for j, ours in monomials(a) for k, theirs in monomials(b) if j * k]
    return combination(*[(weight, product_of(parts)) for weight, parts in pairs])


def _whole_part(a: Value, b: Value) -> Value:
    """What the parts of `a` that the leading part of `b` divides come to, over that."""
    scale, leading = max(monomials(b), key=lambda each: (len(each[1]), math.prod(part.serial for part in each[1])))
    found = []
    for weight, parts in monomials(a):
        if scale and weight % scale == 0 and not Counter(leading) - Counter(parts):
            found.append((weight // scale, product_of(list((Counter(parts) - Counter(leading)).elements()))))
    return combination(*found)
