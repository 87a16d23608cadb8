"""Arithmetic on arrays of 64-bit words: a hash, and the field of integers modulo a prime."""

import hashlib
from functools import lru_cache
from typing import Any

import numpy as np

from irtrial.oracle.arrays.integers import Array

PRIME = 1_072_397_514_863_011
"""Below 2^50, so that a float64 gives the quotient of a product by it to within one."""
_SUMMANDS = 1 << 13
"""So many elements add up without overflow."""
_FIRST_FACTOR, _SECOND_FACTOR, _MASK = 0xBF58476D1CE4E5B9, 0x94D049BB133111EB, (1 << 64) - 1

Word = np.uint64


@lru_cache(maxsize=4096)
def key_of(*name: Any) -> Word:
    """An odd number that has nothing to do with that of any other name."""
    return Word(int.from_bytes(hashlib.blake2b(repr(name).encode(), digest_size=8).digest(), "little") | 1)


def chained(held: int, words: list[int]) -> int:
    """`mixed(held + word)`, for each word in turn."""
    for word in words:
        held = held + word & _MASK
        held = (held ^ held >> 30) * _FIRST_FACTOR & _MASK
        held = (held ^ held >> 27) * _SECOND_FACTOR & _MASK
        held ^= held >> 31
    return held


def mixed(words: Any) -> Array:
    """One to one, and each bit of the result depends on every bit. It is SplitMix64's last step."""
    result: Array = words ^ (words >> Word(30))
    result *= Word(_FIRST_FACTOR)
    result ^= result >> Word(27)
    result *= Word(_SECOND_FACTOR)
    result ^= result >> Word(31)
    return result


def element(words: Array) -> Array:
    """Of a hash."""
    return words >> Word(15)


def reduced(words: Array) -> Array:
    return np.asarray(words - words // Word(PRIME) * Word(PRIME))


def of_integers(numbers: Any) -> Array:
    wide = numbers if isinstance(numbers, int) or numbers.dtype in (object, Word) else numbers.astype(np.int64)
    return np.asarray(wide % PRIME).astype(Word)


def of_floats(numbers: Array) -> Array:
    """Finite ones, each as the fraction that it is."""
    fractions, exponents = np.frexp(numbers.astype(np.float64))
    distinct, places = np.unique(exponents, return_inverse=True)
    powers = np.array([pow(2, int(each) - 53, PRIME) for each in distinct], Word)
    return multiply(
        of_integers(np.asarray(np.ldexp(fractions, 53)).astype(np.int64)), powers[places].reshape(numbers.shape)
    )


def add(a: Array, b: Array) -> Array:
    total = a + b
    return np.asarray(np.minimum(total, total - Word(PRIME)))


def subtract(a: Array, b: Array) -> Array:
    return add(a, Word(PRIME) - b)


def multiply(a: Array, b: Array) -> Array:
    x, y = np.asarray(a).view(np.int64), np.asarray(b).view(np.int64)
    x, y = (x, y) if x.size >= y.size else (y, x)
    rest = x * y - (x * (y / PRIME)).astype(np.int64) * PRIME
    return np.asarray(rest - rest // PRIME * PRIME).view(Word)


def total(first: Array, steps: Array) -> Array:
    for at in range(0, len(steps), _SUMMANDS):
        first = reduced(first + steps[at : at + _SUMMANDS].sum(axis=0, dtype=Word))
    return first


def inverse(words: Array) -> Array:
    """None may be zero. The inverse of a product of two gives those of both, so one power does for all."""
    flat = np.ravel(words)
    if flat.size == 1:
        return np.full(np.shape(words), pow(int(flat[0]), -1, PRIME), Word)
    half = (flat.size + 1) // 2
    left, right = flat[:half], np.append(flat[half:], np.ones(flat.size % 2, Word))
    both = inverse(multiply(left, right))
    return np.concatenate([multiply(both, right), multiply(both, left)])[: flat.size].reshape(words.shape)
