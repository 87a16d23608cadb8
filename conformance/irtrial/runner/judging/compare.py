"""Comparing and hashing outputs."""

import hashlib
from collections.abc import Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from irtrial.cases import Tolerance
from irtrial.cases.inputs.values import Array, holds_floats

Outputs: TypeAlias = Mapping[str, Array]


class Difference(NamedTuple):
    """The first element of an output that is wrong."""

    name: str
    position: tuple[int, ...]
    got: str
    wanted: str
    wrong: int
    size: int

    def describe(self, whose: str) -> str:
        element = f"{self.name}[{', '.join(map(str, self.position))}]" if self.position else self.name
        extent = f" ({self.wrong} of {self.size} elements differ)" if self.size > 1 else ""
        return f"`{element}` is {self.got}, but {whose} {self.wanted}{extent}"


def difference(name: str, got: Array, wanted: Array, agree: Array) -> Difference | None:
    if agree.all():
        return None
    at = tuple(int(each) for each in np.unravel_index(int(agree.argmin()), agree.shape))
    return Difference(name, at, _spell(got, at), _spell(wanted, at), agree.size - int(agree.sum()), agree.size)


def identical(got: Array, wanted: Array) -> Array:
    """Element by element: the same bits, or both NaN."""
    bits = f"u{got.itemsize}"
    same = got.view(bits) == wanted.view(bits)
    with np.errstate(invalid="ignore"):  # ml_dtypes warns of a signalling NaN
        return np.asarray(same | (np.isnan(got) & np.isnan(wanted)) if holds_floats(got) and not same.all() else same)


def as_expected(got: Array, wanted: Array, tolerance: Tolerance | None) -> Array:
    """Element by element, against values that a case gives."""
    agree = identical(got, wanted) if got.dtype.kind != "b" else np.asarray(got == wanted)
    if agree.all() or got.dtype.kind == "b":
        return agree
    if tolerance is None:
        # People write 0 for either zero. Nobody writes -0.0 without meaning it.
        return np.asarray(agree | ((got == wanted) & ~np.signbit(wanted)))
    error: Array
    with np.errstate(all="ignore"):
        if holds_floats(got):
            error = abs(got.astype(np.float64) - wanted.astype(np.float64))
        else:  # exact, where a subtraction of floats would lose the low bits of an int64
            error = np.maximum(got, wanted).astype(np.uint64) - np.minimum(got, wanted).astype(np.uint64)
        near = error <= tolerance.atol + tolerance.rtol * abs(wanted.astype(np.float64))
    return np.asarray(agree | (near & np.isfinite(got) & np.isfinite(wanted)))


def exact_difference(got: Outputs, wanted: Outputs, only: Outputs | None = None) -> Difference | None:
    """`only` has a mask for each output, if not all its elements count."""
    for name in wanted:
        if _are_small_twins(got[name], wanted[name]):
            continue
        agree = identical(got[name], wanted[name])
        if found := difference(name, got[name], wanted[name], agree if only is None else agree | ~only[name]):
            return found
    return None


def expected_difference(got: Outputs, wanted: Outputs, tolerance: Tolerance | None) -> Difference | None:
    unlike = [name for name in wanted if not _are_small_twins(got[name], wanted[name])]
    found = (difference(n, got[n], wanted[n], as_expected(got[n], wanted[n], tolerance)) for n in unlike)
    return next(filter(None, found), None)


def _are_small_twins(got: Array, wanted: Array) -> bool:
    """Copying a few bytes is quicker than any call of NumPy."""
    is_alike = got.size < 1 << 12 and got.shape == wanted.shape and got.dtype == wanted.dtype
    return is_alike and got.tobytes() == wanted.tobytes()


def output_hash(outputs: Outputs) -> str:
    """Equal for identical outputs. Compilers may choose a NaN's bits, so all NaNs hash alike."""
    digest = hashlib.sha256()
    for name, array in outputs.items():
        digest.update(f"{name}\0{array.dtype.str}\0{array.shape}\0".encode())
        if holds_floats(array) and (nans := np.isnan(array)).any():
            array = np.where(nans, array.dtype.type("nan"), array)
        digest.update(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
    return digest.hexdigest()


def _spell(array: Array, at: tuple[int, ...]) -> str:
    if array.dtype.kind != "b":
        return str(array[at])
    byte = int(array.view(np.uint8)[at])
    return {0: "false", 1: "true"}.get(byte, f"the byte {byte}")
