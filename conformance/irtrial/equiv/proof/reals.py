"""Floats as real numbers: elements of a prime field, in which sums and products do not depend on their order."""

from typing import Any

import numpy as np

from bufir import ir
from irtrial.equiv.proof import field
from irtrial.equiv.proof.field import Word, key_of, mixed
from irtrial.equiv.proof.fingerprints import Fingerprints, name_of
from irtrial.equiv.proof.unknowns import Kind, Unknown, Unprovable
from irtrial.oracle import Value
from irtrial.oracle.arrays.floats import Floats
from irtrial.oracle.arrays.integers import Array

_ARITHMETIC = {"fadd": field.add, "fsub": field.subtract, "fmul": field.multiply}
_ELEMENT = Word((1 << 50) - 1)
_TAGS = {"fmax": Word(1 << 60), "fmin": Word(1 << 61)}
"""Marks the extreme of several values. Its element is the sum of their hashes, so their order does not show."""


class Reals(Fingerprints):
    """Values with one fingerprint are equal as real numbers.

    With `keeps_casts`, a conversion between floats is any function at all, so both did each sum in the same type.
    """

    def __init__(self, seed: int, *, keeps_casts: bool = True) -> None:
        super().__init__(seed)
        self.keeps_casts = keeps_casts
        self.roundings: dict[tuple[str, ir.DType], int] = {}
        """How often each operation rounds to each type."""
        self.has_casts = False
        self.has_long_extreme = False
        """Whether some maximum or minimum is of more than two values."""

    def _as_term(self, kind: Kind, words: Array) -> Array:
        return words if kind is ir.BOOL else field.element(words)

    def _as_word(self, operand: Unknown) -> Array:
        return mixed(operand.term + key_of("operand"))

    def constant(self, kind: Kind, value: Value) -> Array:
        if isinstance(kind, tuple) or kind is ir.BOOL:
            return super().constant(kind, value)
        numbers = np.asarray(Floats.of(kind, value).wide)
        is_finite = np.isfinite(numbers)
        others = np.where(np.isnan(numbers), key_of("nan"), np.where(numbers > 0, key_of("inf"), key_of("-inf")))
        return np.where(is_finite, field.of_floats(np.where(is_finite, numbers, 0)), field.element(others))

    def term(self, key: Any, kind: Any, *operands: Unknown) -> Array:
        name, terms = name_of(key), [each.term for each in operands]
        if name in _TAGS:
            return self._extreme(name, kind, *terms)
        if name in ("to_bits", "has_bits"):
            raise Unprovable("it looks at the bits of a float")
        if name in _ARITHMETIC:
            result = _ARITHMETIC[name](*map(self._element, terms))
        elif name == "fdiv":
            divisor = self._element(terms[1])
            result = field.multiply(
                self._element(terms[0]), field.inverse(np.where(divisor, divisor, _ELEMENT >> Word(2)))
            )
        elif name == "call" and ir.INTRINSICS[key[1].key].libm == "fma":
            a, b, c = map(self._element, terms)
            result = field.add(field.multiply(a, b), c)
        elif name == "convert":
            self.has_casts = True
            # Zero stays zero, as padding needs.
            result = np.where(terms[0], super().term(key, kind, *operands), terms[0]) if self.keeps_casts else terms[0]
            if kind.format.holds(key[2].format):
                return result
        else:
            result = super().term(key, kind, *operands)
            if name not in ("call", "from_integer") or isinstance(kind, tuple) or not kind.is_float:
                return result
        self._count(name, kind, result.size)
        return result

    def _count(self, name: str, dtype: ir.DType, lanes: int) -> None:
        self.roundings[name, dtype] = self.roundings.get((name, dtype), 0) + lanes

    def _element(self, term: Array) -> Array:
        return np.asarray(term & _ELEMENT)

    def _extreme(self, name: str, dtype: ir.DType, a: Array, b: Array) -> Array:
        tag, sign = _TAGS[name], -1.0 if name == "fmax" else 1.0
        neutral = [self.constant(dtype, sign * end) for end in (dtype.format.largest, np.inf)]
        are_sets = [(each & tag) != 0 for each in (a, b)]
        self.has_long_extreme |= any(each.any() for each in are_sets)
        parts = [
            np.where(is_set, each & _ELEMENT, field.element(mixed(each + key_of(self.seed, name))))
            for is_set, each in zip(are_sets, (a, b), strict=True)
        ]
        result = np.where((a == neutral[0]) | (a == neutral[1]), b, field.add(*parts) | tag)
        return np.where((b == neutral[0]) | (b == neutral[1]) | (a == b), a, result)

    def _sum(self, dtype: ir.DType, held: Array, steps: Array, active: Array | None) -> Array:
        self._count("fadd", dtype, steps.size)
        total = field.total(self._element(held), self._element(steps if active is None else np.where(active, steps, 0)))
        return total if active is None else np.where(active.any(axis=0), total, held)
