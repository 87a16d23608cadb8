"""Values for the inputs that a case leaves out: small, varied, the same everywhere, and fit for their use."""

import hashlib
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from bufir import ir
from irtrial.cases.inputs.intervals import Interval
from irtrial.cases.inputs.probe import Probe, Value
from irtrial.cases.inputs.values import Array

_FLOAT_RANGES: list[Interval] = [(-4.0, 4.0), (0.01, 4.0), (-0.99, 0.99), (0.01, 2.0), (0.01, 0.99), (1.0, 4.0)]
_TOPS = (63, 31, 20, 15, 11, 9, 7, 6, 5, 4, 3, 2, 1)
LARGEST_COUNT = 16
"""Of a seeded integer scalar."""
_PERIOD = 1_000_003
"""Larger buffers repeat their values. It is prime, so that no two rows are alike."""


def noise(seed: str, count: int) -> Array:
    """Uniform 32-bit numbers. A hash gives the same ones in every release of Python and NumPy."""
    return np.frombuffer(hashlib.shake_128(seed.encode()).digest(4 * count), "<u4").astype(np.int64)


class Recipe(NamedTuple):
    """How to draw one parameter's values."""

    dtype: ir.DType
    range: Interval
    nonzero: bool = False
    multiple: int = 1

    def draw(self, seed: str, count: int) -> Array:
        return np.resize(self._distinct(seed, min(count, _PERIOD)), count)

    def _distinct(self, seed: str, count: int) -> Array:
        low, high = self.range
        if self.dtype.is_float:
            # Thousandths are short to print but inexact in binary, so rounding twice or in another order shows.
            thousandths = round(low * 1000) + noise(seed, count) % (round((high - low) * 1000) + 1)
            return np.asarray(np.where(thousandths == 0, 1, thousandths) / 1000, self.dtype.numpy)
        choices = [each for each in range(int(low), int(high) + 1) if each % self.multiple == 0]
        choices = [each for each in choices if each or not self.nonzero] or [int(self.nonzero)]
        return np.asarray(np.take(np.array(choices, self.dtype.numpy), noise(seed, count) % len(choices)))


def _ranges(dtype: ir.DType, is_scalar: bool) -> list[Interval]:
    """From the most varied to the most timid."""
    if dtype.is_float:
        return _FLOAT_RANGES
    if dtype.is_bool:
        return [(0, 1), (1, 1)]
    if is_scalar:  # often a count, which should not leave its loop empty
        return [(3, 7), (3, 5), (3, 4), (2, 3), (2, 2), (1, 1), (8, 8), (LARGEST_COUNT, LARGEST_COUNT), (0, 0)]
    top = {1: dtype.max_int, 2: 200}.get(dtype.scalar.size, 20)
    narrower = [(low, high) for high in (top, *(each for each in _TOPS if each < top)) for low in (0, 1)]
    return [(max(dtype.min_int, -top), top), *narrower, (0, 0)]


def recipes(
    module: ir.Module, entry: ir.Function, known: Mapping[ir.Var, Interval], wanted: Mapping[ir.Var, ir.DType]
) -> dict[ir.Var, Recipe]:
    """For each wanted scalar or data variable, the widest range in which the probe sees no trouble."""
    functions = {function.name: function for function in module.functions}
    untried = {var: list(_ranges(dtype, var.dtype is not ir.HANDLE)) for var, dtype in wanted.items()}
    chosen = {var: ranges.pop(0) for var, ranges in untried.items()}
    widest, settled, divisors = dict(chosen), set[ir.Var](), set[ir.Var]()
    while True:
        seeded = {var: Value(each, frozenset([var])) for var, each in chosen.items()}
        probe = Probe(functions, {var: Value(each) for var, each in known.items()} | seeded)
        probe.visit_function(entry)
        divisors |= probe.divisors
        if not probe.too_wide - settled:
            break
        for var in probe.too_wide - settled:
            if untried[var]:
                chosen[var] = untried[var].pop(0)
            else:  # no range satisfies the probe, which may just be too rough
                timid = var in probe.indices and wanted[var].is_integer
                chosen[var] = ((0, 1) if var.dtype is ir.HANDLE else (1, 1)) if timid else widest[var]
                settled.add(var)
    alignment = max((buffer.dtype.scalar.size for each in probe.aliases.values() for buffer in each), default=1)
    return {
        var: _as_viewed(dtype, probe.aliases.get(var, []))
        or Recipe(dtype, chosen[var], var in divisors, alignment if var in probe.shifts else 1)
        for var, dtype in wanted.items()
    }


def _as_viewed(dtype: ir.DType, aliases: list[ir.Buffer]) -> Recipe | None:
    """Random bytes would make huge integers and NaNs, so memory that is read as a wider type is drawn as that."""
    wider = [buffer.dtype.scalar for buffer in aliases if buffer.dtype.bits > dtype.bits]
    if not wider or not dtype.is_integer:
        return None
    viewed = min(wider, key=lambda each: (each.wraps or each.is_float, each.bits))
    return Recipe(viewed, _FLOAT_RANGES[0] if viewed.is_float else (1, 20))
