"""Whether a batch met each element in the order in which its iterations, run one by one, would have.

Of two accesses, the serial order is decided by the outermost loop in which their iterations differ. So each axis is
checked by itself, for lanes that agree in the axes around it: if two accesses meet, and one is a store, the one that
came first in the batch must not belong to a later iteration.
"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from irtrial.oracle.arrays.integers import Array, bounds, counter
from irtrial.oracle.arrays.selection import Selection, is_one_to_one


class Touch(NamedTuple):
    """One load or store, by all its lanes."""

    storage: Any
    size: int
    """Of an element, in bytes."""
    selection: Selection
    is_store: bool
    only_at: Mapping[int, int]
    """For an axis that the position does not depend on, the one iteration that touches it, if it is not all."""
    repeats: bool = False
    """Whether it is a store whose lanes may meet. Those that do have stored one and the same value."""


class Log:
    """The touches within one batch of one loop. Of those that repeat, the first and the last say all there is."""

    def __init__(self) -> None:
        self._entries: dict[tuple[Any, ...], tuple[Touch, int, int]] = {}

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, touch: Touch, first: int, last: int) -> None:
        key = (touch.storage, touch.size, touch.selection.key, touch.is_store, touch.repeats, *touch.only_at.items())
        known, began, _ = self._entries.get(key, (touch, first, last))
        self._entries[key] = known, began, last

    def pass_on(self, outer: "Log", private: Iterable[Any]) -> None:
        """The loop around this one cares for all but what it has allocated for each of its lanes."""
        gone = set(private)
        for touch, first, last in self._entries.values():
            if touch.storage not in gone:
                outer.add(touch, first, last)

    def has(self, storage: Any) -> bool:
        return any(touch.storage is storage for touch, _, _ in self._entries.values())

    def has_repeats(self) -> bool:
        return any(touch.repeats for touch, _, _ in self._entries.values())

    def is_in_order(self, axis: int, extent: int, outer_axes: Sequence[int]) -> bool:
        timed: dict[Any, dict[int, Touch]] = defaultdict(dict)
        for touch, first, last in self._entries.values():
            timed[touch.storage].update({first: touch, last: touch})
        for by_time in timed.values():
            touches = [by_time[time] for time in sorted(by_time)]
            if not _are_in_order(touches, axis, extent, outer_axes):
                return False
        return True


def _are_in_order(touches: list[Touch], axis: int, extent: int, outer_axes: Sequence[int]) -> bool:
    if not any(touch.is_store for touch in touches) or _take_turns(touches, axis, extent):
        return True
    if len({touch.size for touch in touches}) > 1:
        return False
    selections = [touch.selection for touch in touches]
    return (
        _all_alike(selections, axis)
        or _keep_apart(selections, axis, extent, outer_axes)
        or _is_scan(touches, axis)
        or _element_by_element(touches, axis, extent, is_outermost=not outer_axes)
    )


def _iterations(touch: Touch, axis: int, extent: int) -> tuple[int, int]:
    return (touch.only_at[axis],) * 2 if axis in touch.only_at else (0, extent - 1)


def _take_turns(touches: list[Touch], axis: int, extent: int) -> bool:
    """In order even if all were of one element, as an init in the first iteration and then a fold are."""
    stored = touched = 0
    for touch in touches:
        first, last = _iterations(touch, axis, extent)
        if first < (touched if touch.is_store else stored):
            return False
        stored, touched = max(stored, last * touch.is_store), max(touched, last)
    return True


def _all_alike(selections: list[Selection], axis: int) -> bool:
    """Each iteration has elements of its own, the same in every access."""
    first = selections[0]
    alike = all(each.constant == first.constant and each.form == first.form for each in selections)
    return alike and first.shape[axis] > 1 and is_one_to_one(first.form)


def _keep_apart(selections: list[Selection], axis: int, extent: int, outer_axes: Sequence[int]) -> bool:
    """Each iteration stays within a band of its own, which may recur at some period."""
    outer_parts, steps, rests = set(), set(), []
    for each in selections:
        outer, step, rest = {}, 0, {}
        for atom, factor in each.terms.items():
            axes = {at for at, length in enumerate(atom.array.shape) if length > 1}
            if atom.axis == axis:
                step += factor
            elif axis in axes:
                return False
            elif axes.issubset(outer_axes):
                outer[atom] = factor
            else:
                rest[atom] = factor
        outer_parts.add(frozenset(outer.items()))
        steps.add(step)
        rests.append((each.constant - selections[0].constant, rest))
    if len(outer_parts) > 1 or len(steps) > 1 or not (width := abs(steps.pop())):
        return False
    leaps = [number for shift, rest in rests for number in (shift, *rest.values()) if abs(number) >= width * extent]
    period, ends = math.gcd(*leaps), list[int]()
    for shift, rest in rests:
        near = {atom: factor for atom, factor in rest.items() if abs(factor) < width * extent}
        ends += bounds(shift if abs(shift) < width * extent else 0, near)
    return max(ends) - min(ends) < width and (not period or width * extent <= period)


def _is_scan(touches: list[Touch], axis: int) -> bool:
    """The first iteration loads an element that none stores, and each other loads what the one before it has stored."""
    if [(each.is_store, dict(each.only_at)) for each in touches] != [(False, {axis: 0}), (True, {}), (False, {})]:
        return False
    start, store, load = [each.selection for each in touches]
    across = {atom: factor for atom, factor in store.terms.items() if atom.axis != axis}
    step = store.constant - load.constant
    if load.form != store.form or (start.terms, start.constant) != (across, load.constant):
        return False
    along = [(atom, factor) for atom, factor in store.terms.items() if atom not in across]
    if [factor for _, factor in along] != [step] or any(atom.axis is None for atom in across):
        return False
    (longer,) = counter(axis, len(store.shape), store.shape[axis] + 1).terms
    return is_one_to_one(frozenset([*across.items(), (longer, step)]))


def _element_by_element(touches: list[Touch], axis: int, extent: int, *, is_outermost: bool) -> bool:
    lanes = [_lanes(touch, axis, extent) for touch in touches]
    positions = np.concatenate([where for where, _, _ in lanes])
    if not positions.size:
        return True
    positions -= positions.min()
    if positions.max() > 8 * len(positions):
        positions = np.unique(positions, return_inverse=True)[1]
    stored, touched = np.zeros((2, positions.max() + 1), np.int32)
    start = 0
    for touch, (where, first, last) in zip(touches, lanes, strict=True):
        at, start = positions[start : start + len(where)], start + len(where)
        if np.any(first < (touched if touch.is_store else stored)[at]):
            return False
        np.maximum.at(touched, at, last)
        if touch.is_store:
            stored[at] = last
        if touch.repeats:
            # A load need only follow the first of them. Within another axis, this one does not show which that is.
            (np.minimum if is_outermost else np.maximum).at(stored, at, last)
    return True


def _lanes(touch: Touch, axis: int, extent: int) -> tuple[Array, Any, Any]:
    """The positions that are touched, and the first and the last iteration that touches each."""
    selection, wanted = touch.selection, touch.selection.wanted()

    def flat(array: Array) -> Array:
        whole = np.broadcast_to(array, selection.shape)
        return whole.ravel() if wanted is None else whole[wanted]

    if selection.shape[axis] == 1:
        return flat(selection.index), *map(np.int32, _iterations(touch, axis, extent))  # type: ignore[return-value]
    along = [extent if at == axis else 1 for at in range(len(selection.shape))]
    iteration = flat(np.arange(extent, dtype=np.int32).reshape(along))
    return flat(selection.index), iteration, iteration
