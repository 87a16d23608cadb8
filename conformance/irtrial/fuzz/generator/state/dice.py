"""Random choices, and the numbers that programs are made of."""

import math
import random
from collections.abc import Mapping, Sequence
from typing import TypeVar

from bufir.ir import DType, FloatFormat, scalar_types

_Item = TypeVar("_Item")


def usual_types() -> list[DType]:
    """Those that any construct may use. The others are too narrow for its constants, or have no operators."""
    return [each for each in scalar_types() if each.bits >= 8 and not each.is_opaque]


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
            scale = min(self.one_of(1, 4, 4, 30), dtype.format.largest)
            return dtype.nearest_float(round(self.uniform(-1, 1) * scale, 3))
        layout = dtype.format
        narrower = [each.format for each in scalar_types() if each.is_float and each.format.digits < layout.digits - 1]
        if narrower and self.chance(0.25):
            return self._near_tie(layout, self.choice(narrower))
        extremes = (layout.largest, 2.0**layout.min_exponent, layout.smallest)
        size = self.one_of(0.0, 0.0, math.inf, math.nan, math.nan, 0.5, 1.0, 1.5, 2.5, 2049.0, *extremes)
        return layout.nearest(size * self.one_of(-1, 1)) if layout.fits(size) and not math.isnan(size) else math.nan

    def _near_tie(self, layout: FloatFormat, narrower: FloatFormat) -> float:
        """Halfway between two floats of a narrower type, or one step off."""
        tie = 1 + (2 * self.randrange(4) + 1) * 2.0**-narrower.digits
        value = (tie + self.one_of(-1, 0, 1) * layout.ulp(1.0)) * self.one_of(-1, 1, 64)
        return layout.nearest(min(value, layout.largest))
