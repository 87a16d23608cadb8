"""The harness's range arithmetic, against every value of small ranges."""

import math
import operator
from itertools import combinations_with_replacement, product
from types import SimpleNamespace

import pytest

from bufir import ir
from irtrial.oracle import ranges

RANGES = list(combinations_with_replacement((-9, -4, -1, 0, 1, 3, 8), 2))
EXACT = {
    ir.Add: operator.add,
    ir.Sub: operator.sub,
    ir.Mul: operator.mul,
    ir.FloorDiv: operator.floordiv,
    ir.Div: lambda x, y: int(x / y),
    ir.Min: min,
    ir.Max: max,
    ir.ShiftLeft: operator.lshift,
    ir.ShiftRight: operator.rshift,
}
ENCLOSED = {
    ir.FloorMod: operator.mod,
    ir.Mod: lambda x, y: int(math.fmod(x, y)),
    ir.BitAnd: operator.and_,
    ir.BitOr: operator.or_,
    ir.BitXor: operator.xor,
}


def members(ends):
    return range(ends[0], ends[1] + 1)


def defined_results(function, a, b):
    for x, y in product(members(a), members(b)):
        try:
            yield function(x, y)
        except (ZeroDivisionError, ValueError):
            continue


@pytest.mark.parametrize("kind", ranges.OF_OPERATOR, ids=lambda kind: kind.__name__)
def test_a_range_holds_every_defined_result(kind):
    for a, b in product(RANGES, RANGES):
        if results := list(defined_results((EXACT | ENCLOSED)[kind], a, b)):
            low, high = ranges.OF_OPERATOR[kind](a, b)
            assert low <= min(results) and max(results) <= high, (a, b)
            assert kind in ENCLOSED or (low, high) == (min(results), max(results)), (a, b)


def test_magnitudes_and_sums_are_exact():
    for a, b in product(RANGES, RANGES):
        sizes = [abs(x) for x in members(a)]
        assert ranges.magnitude(a) == (min(sizes), max(sizes))
        sums = list(defined_results(lambda x, y: 5 + 3 * x - 2 * y, a, b))
        first, second = (SimpleNamespace(low=low, high=high) for low, high in (a, b))
        assert ranges.weighted_sum(5, [(first, 3), (second, -2)]) == (min(sums), max(sums))
