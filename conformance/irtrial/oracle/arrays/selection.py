"""The elements that the lanes of one access name, and getting at them."""

from __future__ import annotations

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from irtrial.oracle.arrays.integers import Array, Atom, Integer, Integers, bounds, carrier, ends, multiplied_out

Form = frozenset[tuple[Atom, int]]


class Selection:
    """Positions in a flat array. Those of inactive lanes may lie outside it."""

    def __init__(self, position: Integer, active: Array | None, rank: int) -> None:
        self.position, self.active = position, active
        self.constant, self.terms = (
            (position.constant, position.terms) if isinstance(position, Integers) else (position, {})
        )
        self.form: Form = frozenset(self.terms.items())
        self.shape = tuple(map(max, (1,) * rank, (1,) * rank, *[atom.array.shape for atom in self.terms]))
        self._index: Array | None = None

    @property
    def key(self) -> tuple[Any, ...]:
        """The same for selections of the same elements by the same lanes, as long as they live."""
        return self.constant, self.form, id(self.active)

    @property
    def index(self) -> Array:
        if self._index is None:
            self._index = (
                multiplied_out(self.constant, self.terms, np.intp) if self.terms else np.full(self.shape, self.constant)
            )
        return self._index

    def wanted(self) -> Array | None:
        """In `shape`: whether any active lane names that position."""
        if self.active is None:
            return None
        others = tuple([axis for axis, extent in enumerate(self.shape) if extent == 1])
        return np.broadcast_to(self.active.any(axis=others, keepdims=True), self.shape)

    def spread(self, extents: Mapping[int, int]) -> Selection:
        """The same positions, with lanes along these axes too."""
        shape = [extents.get(axis, extent) for axis, extent in enumerate(self.shape)]
        index, (low, high) = np.broadcast_to(self.index, shape), ends(self.position)
        return Selection(Integers(0, {Atom(index, low, high): 1}, low, high), self.active, len(shape))

    def take(self, plane: Array) -> Array:
        view = self._view(plane)
        return plane.take(self.index, mode="clip") if view is None else view.copy()

    def put(self, plane: Array, values: Array) -> None:
        view, wanted = self._view(plane), self.wanted()
        if view is not None:
            np.copyto(view, values, where=True if wanted is None else wanted)
        elif wanted is None:
            plane[self.index] = values
        else:
            plane[self.index[wanted]] = np.broadcast_to(values, self.shape)[wanted]

    def is_one_to_one(self) -> bool:
        """Whether no two of the positions that are wanted are the same."""
        if is_one_to_one(self.form):
            return True
        wanted = self.wanted()
        return wanted is not None and are_distinct(self.index[wanted])

    def _view(self, plane: Array) -> Array | None:
        """If the positions step evenly, and all lie in `plane`."""
        strides = [0] * len(self.shape)
        for atom, factor in self.terms.items():
            if atom.axis is None:
                return None
            strides[atom.axis] += factor * plane.itemsize
        low, high = bounds(self.constant, self.terms)
        if low < 0 or high >= len(plane):
            return None
        return np.ndarray(self.shape, plane.dtype, plane.data, self.constant * plane.itemsize, strides)


@lru_cache(maxsize=16)
def is_one_to_one(form: Form) -> bool:
    if all(atom.axis is not None for atom, _ in form):
        reach = 0
        for step, count in sorted((abs(factor), atom.high) for atom, factor in form):
            if step <= reach:
                break
            reach += step * count
        else:
            return True
    terms = dict(form)
    return are_distinct(multiplied_out(0, terms, carrier(*bounds(0, terms))).ravel())


def are_distinct(positions: Array) -> bool:
    if not np.all(positions[1:] > positions[:-1]):
        positions = np.sort(positions)
        return not np.any(positions[1:] == positions[:-1])
    return True
