"""Terms as 64-bit fingerprints, one to a lane. Integers are polynomials in a prime field, and the rest is hashed."""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from bufir import codes, ir
from bufir.codes import ErrorCode
from irtrial.equiv.proof import field
from irtrial.equiv.proof.field import Word, key_of, mixed
from irtrial.equiv.proof.unknowns import Kind, Unknown, UnknownInteger, Unknowns, Unprovable, any_unknown, settled_order
from irtrial.oracle import Operation, Value
from irtrial.oracle.arrays.floats import Floats
from irtrial.oracle.arrays.integers import Array, Integers

_FALSE, _TRUE = key_of(False), key_of(True)
_RING = {"add": field.add, "sub": field.subtract, "mul": field.multiply}
COMMUTATIVE = ("and", "or", "xor", "equal", "both", "fadd", "fmul", "feq")
_MOST_OBLIGATIONS = 1 << 25
_NARROW = 6
_MOST_NARROW_STEPS = 1 << 23
"""A sum of no more lanes than `_NARROW` is hashed a number at a time, which takes half a microsecond for each."""


def name_of(key: Any) -> str:
    return str(key if isinstance(key, str) else key[0])


class Fingerprints(Unknowns):
    """Values with one fingerprint have the same bits on all data, or are both NaN."""

    def __init__(self, seed: int) -> None:
        super().__init__()
        self.seed = seed
        self.obligations: list[tuple[int, Array | None]] = []
        """The conditions on the data under which the run is defined: their digest, and all of them if they are few."""
        self._obliged = self._narrow_steps = 0

    def inputs(self, position: int, kind: Kind, addresses: Array) -> Value:
        """What the parameter at `position` holds on entry."""
        words = mixed(addresses * key_of(self.seed, position) + key_of(self.seed, position, "entry"))
        return self.unknown(kind, self._as_term(kind, words))

    def _as_term(self, kind: Kind, words: Array) -> Array:
        return field.element(words) if isinstance(kind, tuple) else words

    def constant(self, kind: Kind, value: Value) -> Array:
        if isinstance(kind, tuple):
            return field.of_integers(value.array if isinstance(value, Integers) else int(value))
        if kind is ir.BOOL:
            return np.where(value, _TRUE, _FALSE)
        floats = Floats.of(kind, value)
        return mixed(np.where(floats.loose(), key_of("nan"), floats.bits.astype(Word)) + key_of(self.seed, kind))

    def term(self, key: Any, kind: Kind, *operands: Unknown) -> Array:
        terms = [each.term for each in operands]
        if key in _RING:
            return _RING[key](*terms)
        if key == "not":
            return np.asarray(terms[0] ^ (_TRUE ^ _FALSE))
        if key == "choose":
            return self._chosen(kind, *terms)
        hashed = self._hashed(key, kind, [self._as_word(each) for each in operands])
        if key == "both":
            a, b = terms
            return np.where((a == _FALSE) | (b == _TRUE), a, np.where((b == _FALSE) | (a == _TRUE), b, hashed))
        return hashed

    def _as_word(self, operand: Unknown) -> Array:
        """Elements of the field add up to one another, so they are mixed before a hash adds them."""
        return (
            mixed(operand.term + _TRUE) if isinstance(operand.kind, tuple) or operand.kind is ir.BOOL else operand.term
        )

    def _hashed(self, key: Any, kind: Kind, words: list[Array]) -> Array:
        if name_of(key) not in COMMUTATIVE:
            words = [word * key_of(self.seed, key, place) if place else word for place, word in enumerate(words)]
        first, *others = sorted(words, key=np.size)
        return self._as_term(kind, mixed(sum(others, first + key_of(self.seed, key))))

    def _chosen(self, kind: Kind, condition: Array, a: Array, b: Array) -> Array:
        is_true = condition == _TRUE
        is_settled, picked = is_true | (condition == _FALSE), np.where(is_true, a, b)
        if is_settled.all():
            return picked
        # The same with the condition negated and the arms swapped.
        arms = mixed(mixed(condition) + a) + mixed(mixed(condition ^ (_TRUE ^ _FALSE)) + b)
        return np.where(is_settled | (a == b), picked, self._as_term(kind, mixed(arms)))

    def fitted(self, dtype: ir.DType, value: UnknownInteger) -> Value:
        low, high = max(value.low, dtype.min_int), min(value.high, dtype.max_int)
        return self.unknown((low, high), value.term) if low <= high else value

    def extreme(self, dtype: ir.DType, relation: Callable[[Any, Any], Any], a: Value, b: Value) -> Value:
        if not any_unknown(a, b):
            return super().extreme(dtype, relation, a, b)
        return self.on_floats("fmin" if relation is operator.lt else "fmax", dtype, dtype, a, b)

    def oblige(self, holds: Value, code: ErrorCode) -> None:
        if code == codes.ASSERTION_FAILED:
            raise Unprovable("it asserts something of the data")
        if isinstance(holds, Unknown) and holds.truth:
            return
        terms = (holds if self.path is True else holds | (self.path ^ True)).term
        terms = np.ravel(terms if self.active is None else np.where(self.active, terms, _TRUE))
        self._obliged += terms.size
        self.obligations.append((int((terms - _TRUE).sum()), terms if self._obliged <= _MOST_OBLIGATIONS else None))

    def needs_no_more_than(self, other: "Fingerprints") -> bool:
        """Whether this run is defined wherever the other is."""
        digests = [sum(digest for digest, _ in d.obligations) % (1 << 64) for d in (self, other)]
        if digests[0] in (0, digests[1]):
            return True
        if self._obliged > _MOST_OBLIGATIONS:
            return False
        ours, theirs = (
            np.sort(np.concatenate([np.array([_TRUE]), *[terms for _, terms in d.obligations if terms is not None]]))
            for d in (self, other)
        )
        return bool(np.all(theirs.take(np.searchsorted(theirs, ours), mode="clip") == ours))

    def less(self, a: Value, b: Value) -> Value:
        """Ranges differ with the batch, so they must not decide what the term is."""
        result = self.on_integers("less", ir.BOOL, a, b)
        result.truth = settled_order(a, b)
        return result

    def apply(self, key: Any, kind: Kind, *operands: Unknown) -> Value:
        result, truths = super().apply(key, kind, *operands), [each.truth for each in operands]
        if key in ("not", "both") and None not in truths:
            result.truth = all(truths) != (key == "not")
        return result

    def fold(self, op: Operation, first: Value, operands: Value, active: Array | None) -> Value | None:
        if not any_unknown(first, operands):
            return super().fold(op, first, operands, active)
        if op.key is not ir.Add or not op.dtype.is_float or not isinstance(operands, Unknown) or not operands.term.ndim:
            return None
        return self.unknown(op.dtype, self._sum(op.dtype, self.lifted(op.dtype, first).term, operands.term, active))

    def _sum(self, dtype: ir.DType, held: Array, steps: Array, active: Array | None) -> Array:
        steps, shape = steps + key_of(self.seed, ("fadd", dtype)), np.broadcast_shapes(held.shape, steps.shape[1:])
        if active is None and math.prod(shape) <= _NARROW:
            self._narrow_steps += len(steps) * math.prod(shape)
            if self._narrow_steps > _MOST_NARROW_STEPS:
                raise Unprovable("a sum is too long")
            columns = np.broadcast_to(steps, (len(steps), *shape)).reshape(len(steps), -1).T.tolist()
            return np.array(
                [*map(field.chained, np.broadcast_to(held, shape).ravel().tolist(), columns)], Word
            ).reshape(shape)
        for step, words in enumerate(steps):
            held = mixed(held + words) if active is None else np.where(active[step], mixed(held + words), held)
        return held
