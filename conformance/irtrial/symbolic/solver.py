"""Asking z3. It is imported at the first question, and is bounded by work, so that an answer repeats."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from enum import Enum, auto
from fractions import Fraction
from typing import Any

from irtrial.oracle import Value
from irtrial.symbolic import terms
from irtrial.symbolic.floats import INFINITY
from irtrial.symbolic.records import Always
from irtrial.symbolic.smtlib import Script
from irtrial.symbolic.terms import Role, Sort, Symbol, Term
from irtrial.symbolic.traversal import Substitution, applications, mentions, sources, subterms

QUESTION_WORK = 600_000
TOTAL_WORK = 12_000_000
"""In z3's own units, of which a second holds about a million. Once half is spent, a question gets a tenth, so
that a few hard ones do not starve the many easy ones."""
_CHARACTERS_PER_UNIT = 2
"""Writing a question and reading it take time too, which z3 does not count."""
_UNKNOWNS = ("apply", "common_bits")


class Answer(Enum):
    NEVER = auto()
    UNKNOWN = auto()


class Model:
    """Values for the unknowns that make a question's formulas true."""

    def __init__(self, model: Any, script: Script) -> None:
        self._model, self._functions = model, script.functions
        self._values: dict[Term, Value] = {}

    def __call__(self, value: Value) -> Any:
        for each in applications(value):
            if each not in self._values:
                self._values[each] = self.applied(each.data, *map(Substitution(self._values), each.args))
        return Substitution(self._values)(value)

    def knows(self, symbol: Symbol) -> bool:
        return symbol in self._functions

    def applied(self, symbol: Symbol, *args: Any) -> Any:
        import z3

        if symbol not in self._functions:
            return False if symbol.sort is Sort.BOOL else max(symbol.low, min(symbol.high, 1))
        (name, sorts), context = self._functions[symbol], self._model.ctx
        kinds = {Sort.INT: z3.IntSort(context), Sort.REAL: z3.RealSort(context), Sort.BOOL: z3.BoolSort(context)}
        function = z3.Function(name, *[kinds[each] for each in (*sorts, symbol.sort)])
        given = [
            kinds[sort].cast(arg if sort is Sort.BOOL else str(arg)) for sort, arg in zip(sorts, args, strict=True)
        ]
        result = self._model.eval(function(*given), model_completion=True)
        if symbol.sort is Sort.BOOL:
            return bool(z3.is_true(result))
        number = Fraction((result.approx(20) if z3.is_algebraic_value(result) else result).as_string())
        return max(symbol.low, min(symbol.high, int(number) if symbol.sort is Sort.INT else number))


class Solver:
    """Every question takes `premises` for granted."""

    def __init__(self, premises: Sequence[Value] = ()) -> None:
        self.premises, self.work_left = premises, TOTAL_WORK
        self._context: Any = None
        self._spent, self._rank = 0, math.inf
        self._lemmas: dict[Symbol, list[Callable[[Term], Value]]] = {}
        self._facts: dict[tuple[Term, Any], Value] = {}

    @property
    def is_spent(self) -> bool:
        return self.work_left <= 0

    def refutes(self, *formulas: Value, always: Sequence[Always] = (), unclamped: bool = False) -> bool:
        return self.solve(*formulas, always=always, unclamped=unclamped) is Answer.NEVER

    def solve(
        self, *formulas: Value, always: Sequence[Always] = (), ideal: bool = False, unclamped: bool = False
    ) -> Model | Answer:
        """With `ideal`, floats are not rounded and estimates take their likeliest values, so `NEVER` proves nothing.

        With `unclamped`, an input may be any number at all but NaN.
        """
        if any(each is False for each in (*formulas, *self.premises)):
            return Answer.NEVER
        if self.is_spent:
            return Answer.UNKNOWN
        # Products of sizes and the rounding of floats are slow, and seldom matter to a proof.
        script = self._script(formulas, always, ideal, unclamped, is_rough=not ideal)
        answer = self._check(script)
        if answer is Answer.NEVER or script.is_whole:
            return answer
        return self._check(self._script(formulas, always, ideal, unclamped, is_rough=False))

    def _script(
        self, formulas: Sequence[Value], always: Sequence[Always], ideal: bool, unclamped: bool, is_rough: bool
    ) -> Script:
        script, seen = Script(unclamped), set[Term]()
        premises = [each for each in self.premises if not (is_rough and _has_products(each))]
        script.is_whole = len(premises) == len(self.premises)
        pending = [each for each in (*formulas, *premises) if each is not True]
        free = []
        for counters, holds in always:
            script.add_for_all(counters, holds)
            for each in applications(holds):
                if not mentions(each, counters):
                    free.append(each)
                elif each.data.role is Role.GIVEN and each.data.fact:
                    script.add_for_all(counters, each.data.fact(each))
        while pending or free:
            for formula in pending:
                script.add(formula)
            found = subterms(*pending, *free, parts=lambda term: () if term in seen else term.args)
            found = [each for each in found if each not in seen]
            seen.update(found)
            pending, free = [], []
            for term in found:
                is_loose = unclamped and term.sort is Sort.INT and term.op in _UNKNOWNS and sources(term)
                if term.op in _UNKNOWNS and term.sort is not Sort.BOOL and not is_loose:
                    script.add_range(term)
                if term.op == "apply" and is_rough and term.sort is Sort.REAL:
                    script.is_whole = False
                elif term.op == "apply":
                    pending += [each for each in self._known_of(term, ideal, unclamped) if each is not True]
        return script

    def _known_of(self, term: Term, ideal: bool, unclamped: bool) -> list[Value]:
        symbol = term.data
        makers = [
            symbol.fact,
            symbol.ideal if ideal else None,
            *([] if unclamped and sources(term) else self._proved(symbol)),
        ]
        for make in filter(None, makers):
            if (term, make) not in self._facts:
                self._facts[term, make] = make(term)
        known = [self._facts[term, make] for make in makers if make]
        return [*known, term <= INFINITY] if unclamped and term.sort is Sort.REAL else known

    def _proved(self, symbol: Symbol) -> list[Callable[[Term], Value]]:
        if symbol not in self._lemmas and symbol.rank < self._rank:
            self._lemmas[symbol] = proved = []
            outer, self._rank = self._rank, symbol.rank
            for proof, fact in symbol.lemmas:
                if self.refutes(terms.negation(proof)):
                    proved.append(fact)
            self._rank = outer
        return self._lemmas.get(symbol, [])

    def _check(self, script: Script) -> Model | Answer:
        import z3

        if self.is_spent:
            return Answer.UNKNOWN
        self._context = self._context or z3.Context()
        solver = z3.SimpleSolver(ctx=self._context)
        solver.set(rlimit=QUESTION_WORK // (1 if 2 * self.work_left > TOTAL_WORK else 10), ctrl_c=False)
        solver.from_string(text := str(script))
        answer = solver.check()
        spent = solver.statistics().get_key_value("rlimit count")
        self.work_left -= spent - self._spent + len(text) // _CHARACTERS_PER_UNIT
        self._spent = spent
        if answer == z3.sat:
            return Model(solver.model(), script)
        return Answer.NEVER if answer == z3.unsat else Answer.UNKNOWN


def _has_products(formula: Value) -> bool:
    return any(each.op == "product" for each in subterms(formula))
