"""Random choices, and the numbers that programs are made of."""

import math
import random
from collections.abc import Mapping, Sequence
from typing import TypeVar

from bufir.ir import DType

_Item = TypeVar("_Item")

_EXTREMES = {16: (65504.0, 2.0**-14, 2.0**-24), 32: (3.4028234663852886e38, 2.0**-126, 2.0**-149)}
_EXTREMES[64] = (1.7976931348623157e308, 2.0**-1022, 2.0**-1074)
_DIGITS = {16: 11, 32: 24, 64: 53}


class Dice(random.Random):
    """Seeded by a text, so that neither the process nor its hash seed has a say."""

    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def one_of(self, *items: _Item) -> _Item:
        return self.choice(items)

    def weighted(self, weights: Mapping[_Item, float]) -> _Item:
        return self.choices(list(weights), list(weights.values()))[0]

    def recent(self, items: Sequence[_Item]) -> _Item:
        """Any of them, but most often one of the last."""
        return items[-1 - int(len(items) * self.random() ** 2.5)]

    def shuffled(self, items: Sequence[_Item]) -> list[_Item]:
        return self.sample(items, len(items))

    def integer(self, low: int, high: int, edges: float) -> int:
        """Small if it can be, but with the chance `edges` at an end of the range or of a narrower type."""
        if not self.chance(edges):
            centre = min(max(0, low), high)
            return self.randint(max(low, centre - 20), min(high, centre + 20))
        power = self.one_of(-1, 1) << self.one_of(7, 8, 15, 16, 24, 31, 32, 53, 63, self.randrange(64))
        value = self.one_of(low, high, low + 1, high - 1, power, power - 1, power + 1, 0, -1, low - 1)
        return value if low <= value <= high else self.randint(low, high)

    def real(self, dtype: DType, edges: float) -> float:
        """Most have a long fraction, so that another order of operations rounds another way."""
        if not self.chance(edges):
            return dtype.nearest_float(round(self.uniform(-1, 1) * self.one_of(1, 4, 4, 30), 3))
        if dtype.bits > 16 and self.chance(0.25):
            return self._near_tie(dtype)
        size = self.one_of(0.0, 0.0, math.inf, math.nan, math.nan, 0.5, 1.0, 1.5, 2.5, 2049.0, *_EXTREMES[dtype.bits])
        return size if math.isnan(size) else dtype.nearest_float(size * self.one_of(-1, 1))

    def _near_tie(self, dtype: DType) -> float:
        """Halfway between two floats of a narrower type, or one step off."""
        digits = _DIGITS[self.choice([bits for bits in _DIGITS if bits < dtype.bits])]
        tie = 1 + (2 * self.randrange(8) + 1) * 2.0**-digits
        return (tie + self.one_of(-1, 0, 1) * 2.0 ** (1 - _DIGITS[dtype.bits])) * self.one_of(-1, 1, 64)
