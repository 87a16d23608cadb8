"""How a binary float lays out its bits, and so which values it has."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal


@dataclass(frozen=True)
class FloatFormat:
    """A sign bit, a biased exponent and a fraction, with subnormals."""

    exponent_bits: int
    fraction_bits: int
    bias: int
    specials: Literal["ieee", "fn", "fnuz"] = "ieee"
    """`ieee`: the top exponent is for infinities and NaNs. The others have no infinity, and overflow to NaN.
    `fn`: NaN is all ones, with either sign. `fnuz`: NaN has the bits of -0.0, which does not exist."""

    @property
    def bits(self) -> int:
        return 1 + self.exponent_bits + self.fraction_bits

    @property
    def has_infinity(self) -> bool:
        return self.specials == "ieee"

    @property
    def has_negative_zero(self) -> bool:
        return self.specials != "fnuz"

    @cached_property
    def digits(self) -> int:
        """Significant bits in a normal number."""
        return self.fraction_bits + 1

    @cached_property
    def min_exponent(self) -> int:
        """The least normal number is 2 to this power."""
        return 1 - self.bias

    @cached_property
    def smallest(self) -> float:
        return math.ldexp(1.0, self.min_exponent - self.fraction_bits)

    @cached_property
    def largest(self) -> float:
        exponent, fraction = divmod(self.largest_bits, 1 << self.fraction_bits)
        return math.ldexp(fraction + (1 << self.fraction_bits), exponent - self.bias - self.fraction_bits)

    @cached_property
    def sign_bit(self) -> int:
        return 1 << self.bits - 1

    @cached_property
    def largest_bits(self) -> int:
        reserved = {"ieee": 1 << self.fraction_bits, "fn": 1, "fnuz": 0}[self.specials]
        return self.sign_bit - 1 - reserved

    @cached_property
    def nan_bits(self) -> int:
        """The bits of the literal NaN."""
        return self.largest_bits + 1 + (1 << self.fraction_bits - 1 if self.has_infinity else 0)

    def holds(self, other: FloatFormat) -> bool:
        """Whether every value of `other` is one of this format's."""
        return (
            self.digits >= other.digits
            and self.smallest <= other.smallest
            and self.largest >= other.largest
            and self.has_infinity >= other.has_infinity
            and self.has_negative_zero >= other.has_negative_zero
        )

    def ulp(self, value: float) -> float:
        """The gap above the size of a finite `value`."""
        return max(math.ldexp(1.0, math.frexp(value)[1] - self.digits), self.smallest) if value else self.smallest

    def nearest(self, value: float) -> float:
        """`value` rounded, ties to even."""
        size = abs(value)
        if size < self.largest * 2:
            gap = self.ulp(size)
            size = round(size / gap) * gap
        if size > self.largest:
            size = math.inf if self.has_infinity else math.nan
        return math.copysign(size, value) if size or self.has_negative_zero else 0.0

    def fits(self, value: float) -> bool:
        """Whether rounding leaves a number a number, and an infinity an infinity."""
        rounded = self.nearest(value)
        return math.isfinite(rounded) or rounded == value or math.isnan(value)
