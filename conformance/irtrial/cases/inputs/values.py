"""From the numbers that a case writes to an array, refusing what the dtype cannot hold."""

import math
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from bufir.ir import DType, type_of_array
from irtrial.cases.errors import CaseError, quoted
from irtrial.cases.model import Case

Array: TypeAlias = NDArray[Any]
Shape: TypeAlias = tuple[int, ...]


def array_of(values: Any, dtype: DType) -> Array:
    """Numbers as lanes of `dtype`. A float is rounded once, which an array type of another library may not do."""
    if dtype.is_float and dtype.is_packed:
        exact = np.asarray(values, float)
        values = np.reshape([*map(dtype.nearest_float, exact.ravel().tolist())], exact.shape)
    with np.errstate(over="ignore"):
        return np.asarray(values, dtype.numpy)


def holds_floats(array: Array) -> bool:
    """`array.dtype.kind` does not tell, for a type that NumPy lacks."""
    dtype = type_of_array(array.dtype)
    return dtype is not None and dtype.is_float


def with_lanes(shape: Shape, dtype: DType) -> Shape:
    return (*shape, dtype.lanes) if dtype.lanes > 1 else shape


class Written(NamedTuple):
    """A value as a case gives it."""

    case: Case
    section: str
    name: str
    shape: Shape
    flat: list[Any] | Array

    @classmethod
    def of(cls, case: Case, section: str, name: str, value: Any) -> "Written":
        if isinstance(value, np.ndarray | np.generic):
            return cls(case, section, name, value.shape, np.ravel(value))
        written = cls(case, section, name, (), [value])
        while not {list, tuple}.isdisjoint(map(type, written.flat)):
            rows, first = written.flat, written.flat[0]
            is_even = {list}.issuperset(map(type, rows)) and len(set(map(len, rows))) == 1
            for index, row in enumerate(() if is_even else rows):
                if _length(row) != _length(first):
                    found = f"{written.element(index)} is {_describe(row)}, but {written.element(0)} is"
                    raise written.error(f"the shape of {quoted(name)} is ragged: {found} {_describe(first)}")
            written = written._replace(shape=(*written.shape, len(first)), flat=list(chain.from_iterable(rows)))
        return written

    def error(self, message: str, hint: str = "") -> CaseError:
        return self.case.error(f"{self.section}.{self.name}", message, hint)

    def element(self, index: int) -> str:
        where = "".join(f"[{each}]" for each in np.unravel_index(index, self.shape)) if self.shape else ""
        return quoted(self.name + where)

    def array(self, dtype: DType, shape: Shape) -> Array:
        """In `shape`, which includes any lanes. A flat list is folded to it, and one number fills it."""
        flat = self.numbers(dtype)
        if not self.shape:
            return np.full(shape, flat[0])
        empty = 0 in shape and self.shape == shape[: shape.index(0) + 1]
        if self.shape not in (shape, (math.prod(shape),)) and not empty:
            message = f"{quoted(self.name)} is given with shape {self.shape}, but the program's has shape {shape}"
            raise self.error(message, f"nest the lists so, or give a flat list of {math.prod(shape)}")
        return flat.reshape(shape)

    def numbers(self, dtype: DType) -> Array:
        """Flat, and in `dtype`."""
        flat = self.flat
        if isinstance(flat, np.ndarray):
            if flat.dtype == dtype.numpy:
                return flat
            flat = flat.tolist()
        if dtype.is_float and set(map(type, flat)) <= {float} and np.isfinite(array := array_of(flat, dtype)).all():
            return array
        if (
            dtype.is_integer
            and set(map(type, flat)) == {int}
            and dtype.min_int <= min(flat) <= max(flat) <= dtype.max_int
        ):
            return array_of(flat, dtype)
        for index, value in enumerate(flat):
            if reason := _objection(value, dtype.scalar):
                shown = "empty" if value is None else quoted(value)
                raise self.error(f"{self.element(index)} is {shown}, which {dtype.scalar} cannot hold", reason)
        return array_of(flat if dtype.is_float else [int(value) for value in flat], dtype)


def _length(value: object) -> int | None:
    return len(value) if isinstance(value, (list, tuple)) else None


def _describe(value: object) -> str:
    return quoted(value) if _length(value) is None else f"a list of {_length(value)}"


def _objection(value: Any, dtype: DType) -> str:
    """Why `dtype` cannot hold `value`, if it cannot. A float is rounded, but never out of its range."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, str) and len(value.split()) > 1:
        return "put commas between numbers"
    if dtype.is_bool:
        return "" if isinstance(value, int | float) and value in (0, 1) else "write true, false, 1 or 0"
    if isinstance(value, bool) or not isinstance(value, int | float):
        return "write a number without quotes, such as -3, 0.25, 1e-6, inf or nan"
    if dtype.is_float:
        fits = (isinstance(value, float) or abs(value) < 2**1024 - 2**970) and dtype.format.fits(float(value))
        ending = "" if dtype.format.has_infinity else ", and it has no infinity"
        return "" if fits else f"its largest finite value is {dtype.numpy.type(dtype.format.largest)}{ending}"
    if isinstance(value, float) and not value.is_integer():
        return "it holds whole numbers"
    if not dtype.min_int <= value <= dtype.max_int:
        return f"its range is {dtype.min_int} to {dtype.max_int}"
    if isinstance(value, float) and abs(value) >= 2**53:
        return "write so large an integer in digits alone, since a float loses the last of them"
    return ""
