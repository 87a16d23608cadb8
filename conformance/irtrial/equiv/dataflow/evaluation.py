"""The number that a term comes to on one input. One output of a large kernel takes only its own operations."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from bufir.errors import IRError
from irtrial.equiv.dataflow.algebra import Fold
from irtrial.equiv.dataflow.values import Values
from irtrial.equiv.proof.unknowns import Unprovable
from irtrial.extensions.threads.exchanges import joined
from irtrial.oracle import Domain, Value
from irtrial.oracle.arrays.integers import Array
from irtrial.symbolic import Term
from irtrial.symbolic.traversal import rebuilt, subterms

_MOST_STEPS = 1_500_000


class Evaluator:
    def __init__(self, values: Values, domain: Domain) -> None:
        self.values, self.domain, self.steps = values, domain, 0
        self._known: dict[Term, Value] = {}
        self._inputs: Mapping[int, Array] = {}

    def value(self, term: Value, unknowns: Mapping[Term, Value], inputs: Mapping[int, Array]) -> Any:
        """`inputs` has the elements of each buffer, by the position of its parameter."""
        self._known, self._inputs = {**unknowns, self.values.nothing: ()}, inputs
        try:
            return self._of(term)
        except (IRError, IndexError, OverflowError, ValueError):
            raise Unprovable("it is undefined on this input") from None

    def _of(self, term: Value) -> Value:
        if type(term) is not Term:
            return term
        if term not in self._known:
            self.steps += 1
            if self.steps > _MOST_STEPS:
                raise Unprovable("it is too long")
            self._known[term] = self._anew(term)
        return self._known[term]

    def _anew(self, term: Term) -> Value:
        if term.op == "choice":
            return self._of(term.args[1 if self._of(term.args[0]) else 2])
        if term.op != "apply":
            return rebuilt(term, [self._of(each) for each in term.args])
        name, *types = self.values.key_of(term)
        if name == "fold":
            return self._folded(Fold(*term.args))
        operands = [self._of(each) for each in term.args]
        match name:
            case None:
                raise Unprovable("it loads what it has not written")
            case "input":
                return self._inputs[types[0]].item(operands[0])
            case "literal":
                return self.domain.literal(types[0], self.values.number_of(term))
            case "join":
                return self._joined((*operands[0], operands[1]), *types)
        return getattr(self.domain, name)(*types, *operands)

    def _folded(self, fold: Fold) -> Value:
        moving = {fold.counter, fold.held}
        for each in subterms(fold.step):
            if any(type(arg) is Term and arg in moving for arg in each.args):
                moving.add(each)
        held = self._of(fold.first)
        for counter in range(self._of(fold.trips)):
            for each in moving:
                self._known.pop(each, None)
            self._known |= {fold.counter: counter, fold.held: held}
            held = self._of(fold.step)
        return held

    def _joined(self, shares: Sequence[Value], key: tuple[Any, ...], count: int, is_swapped: bool) -> Value:
        if len(shares) < count:
            return shares
        combine = partial(getattr(self.domain, key[0]), *key[1:])
        return joined(shares, lambda a, b: combine(b, a) if is_swapped else combine(a, b))
