"""Floats, one for each lane, and rounding them to the types that NumPy is slow at."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from bufir import ir
from irtrial.oracle import floats
from irtrial.oracle.arrays.integers import Array

_SINGLE = ir.FLOAT32.format
_EXPONENT = np.uint32(0xFF << _SINGLE.fraction_bits)
_SIGN = np.uint32(_SINGLE.sign_bit)
_FEW = 1 << 12
"""With fewer lanes, NumPy's own conversion of a small float is quick enough."""


class Floats:
    """Held as memory holds them, or in the type that they are computed in, until the other is needed."""

    __slots__ = ("_stored", "_wide", "computed", "dtype")

    def __init__(self, dtype: ir.DType, computed: Any, wide: Array | None = None, stored: Array | None = None) -> None:
        self.dtype, self._wide, self._stored = dtype, wide, stored
        self.computed = computed
        """A bool, or one for each lane: whether a NaN there has unspecified bits."""

    @classmethod
    def of(cls, dtype: ir.DType, value: Floats | float) -> Floats:
        if isinstance(value, Floats):
            return value
        stored = np.frombuffer(floats.to_bytes(value, dtype), dtype.numpy).reshape(())
        return cls(dtype, not floats.has_bits(value), stored=stored)

    @property
    def wide(self) -> Array:
        if self._wide is None:
            self._wide = _widened(self.dtype, self.stored)
        return self._wide

    @property
    def stored(self) -> Array:
        """Only this is sure to keep the bits of a NaN."""
        if self._stored is None:
            self._stored = _packed(self.dtype, self.wide)
        return self._stored

    @property
    def is_only_stored(self) -> bool:
        return self._wide is None

    @property
    def bits(self) -> Array:
        return self.stored.view(f"u{self.dtype.size}")

    def loose(self) -> Any:
        """Where the value is a computed NaN. False if that is nowhere."""
        if self.computed is False:
            return False
        nans = np.isnan(self.wide)
        return bool(nans.any()) and nans & self.computed

    def rearranged(self, arrange: Callable[[Array], Array]) -> Floats:
        def moved(array: Any) -> Any:
            return arrange(array) if np.ndim(array) else array

        if self.computed is True:
            return Floats(self.dtype, True, moved(self.wide))
        return Floats(self.dtype, moved(self.computed), stored=moved(self.stored))


def _is_top_half(dtype: ir.DType) -> bool:
    """Whether its bits are the high ones of a float32, as those of a bfloat16 are."""
    layout = dtype.format
    is_alike = layout.min_exponent == _SINGLE.min_exponent and layout.exponent_bits == 8 and layout.has_infinity
    return is_alike and dtype.bits == 16


def _is_looked_up(dtype: ir.DType, values: Array) -> bool:
    return dtype.is_packed and dtype.size <= 2 and values.size >= _FEW


def _widened(dtype: ir.DType, stored: Array) -> Array:
    if not _is_looked_up(dtype, stored):
        return stored.astype(dtype.computed_in.numpy, copy=False)
    bits = stored.view(f"u{dtype.size}")
    return (
        np.left_shift(bits, 16, dtype=np.uint32).view(np.float32) if _is_top_half(dtype) else _table(dtype).take(bits)
    )


@cache
def _table(dtype: ir.DType) -> Array:
    with np.errstate(invalid="ignore"):
        return np.arange(256**dtype.size, dtype=f"u{dtype.size}").view(dtype.numpy).astype(np.float32)


def _packed(dtype: ir.DType, wide: Array) -> Array:
    """Every value is one of `dtype` already, so the high bits of each tell which."""
    if not _is_looked_up(dtype, wide) or np.isnan(wide).any():
        return wide.astype(dtype.numpy, copy=False)
    if _is_top_half(dtype):
        return (wide.view(np.uint32) >> 16).astype(np.uint16).view(dtype.numpy)
    return _codes(dtype).take(wide.view(np.uint32) >> _SINGLE.digits - dtype.format.digits)


@cache
def _codes(dtype: ir.DType) -> Array:
    """The inverse of `_table`."""
    dropped = _SINGLE.digits - dtype.format.digits
    codes = np.full(1 << 32 - dropped, dtype.format.nan_bits, f"u{dtype.size}")
    codes[_table(dtype).view(np.uint32) >> dropped] = np.arange(256**dtype.size)
    return codes.view(dtype.numpy)


def rounded(dtype: ir.DType, values: Array) -> Floats:
    """The results of an operation, which are in the type that `dtype` is computed in, and are not used again.

    A NaN among them must have come of NaNs of `dtype`, or of none, so that it has no low bits to carry out of.
    """
    values = np.asarray(values)
    if not dtype.is_packed:
        return Floats(dtype, True, values)
    layout, bits = dtype.format, values.view(np.uint32)
    dropped = _SINGLE.digits - layout.digits
    if layout.min_exponent == _SINGLE.min_exponent and layout.exponent_bits == 8 and layout.has_infinity:
        half = bits >> dropped
        half &= 1
        half += (1 << dropped - 1) - 1
        bits += half
        bits &= 2**32 - (1 << dropped)
        return Floats(dtype, True, values)
    if layout.largest >= 2.0**64:
        return Floats(dtype, True, np.vectorize(floats.rounding(dtype), [np.float32])(values.astype(float)))
    # Adding a power of two that is just large enough pushes the unwanted digits out of the sum.
    sign, size = bits & _SIGN, np.abs(values, out=values)
    may_overflow = not size.max() <= layout.largest
    if may_overflow:
        np.minimum(size, np.float32(2 * layout.largest), out=size)
    aligner = np.asarray(bits & _EXPONENT).view(np.float32)
    aligner.clip(np.float32(2.0**layout.min_exponent), np.float32(np.inf), out=aligner)
    aligner *= np.float32(2.0**dropped)
    size += aligner
    size -= aligner
    if may_overflow:
        size[size > np.float32(layout.largest)] = np.inf if layout.has_infinity else np.nan
    bits |= sign if layout.has_negative_zero else sign * (size != 0)
    return Floats(dtype, True, values)


def narrowed(dtype: ir.DType, values: Array) -> Floats:
    """Any float32 or float64 values, rounded once."""
    wide = np.array(values, dtype.computed_in.numpy)
    if dtype.is_packed:
        if values.dtype != wide.dtype:
            # Rounding to odd on the way leaves no false tie behind.
            away = (wide != values) & (wide.view(np.uint32) & 1 == 0)
            towards = np.where(values > wide, np.float32(np.inf), np.float32(-np.inf))
            wide = np.where(away, np.nextafter(wide, towards), wide)
        wide[np.isnan(wide)] = np.nan
    return rounded(dtype, wide)
