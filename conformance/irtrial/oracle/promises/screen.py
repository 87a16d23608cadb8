"""A screen for conflicts that takes many iterations at once. What it lets through has none.

It knows neither values nor lines, nor that TVM copies some buffers for each iteration. So at the first suspicion the
run is handed to the exact monitor.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from bufir import codes, ir
from irtrial.oracle.buffers import Place
from irtrial.oracle.domain import Value
from irtrial.oracle.machine import Machine
from irtrial.oracle.promises.plan import Plan
from irtrial.oracle.promises.rules import spatial_axes
from irtrial.oracle.promises.watcher import ConflictWatcher, batched_loops, one_by_one

Array = NDArray[np.int64]
_ACTOR_BITS = 32
_ACTORS = (1 << _ACTOR_BITS) - 1
_MOST_RUNS = 1 << 30


class Suspicion(Exception):
    """Two iterations, or two instances of a block, may have met."""


class _Shadow:
    """For each lane of a storage, the greatest and the least actor that touched it in the latest run that did.

    A mark is the number of a run above that of an actor. A maximum does not depend on the order of accesses, and the
    marks of a batch that is undone can only add suspicion.
    """

    def __init__(self, place: Place) -> None:
        self.size = place.buffer.dtype.scalar.size
        self.greatest, self.least, self.written = np.zeros((3, len(place.storage.data) // self.size), np.int64)


@dataclass(slots=True)
class _Actors:
    """The iterations of one loop, or the values of one spatial axis."""

    var: ir.Var
    shadows: WeakKeyDictionary[Any, _Shadow] = field(default_factory=WeakKeyDictionary)
    marks: Any = 0


@dataclass(slots=True)
class _Runs:
    """The runs of a loop that are under way: one for each lane of the batches `around` it."""

    node: ir.Stmt
    actors: list[_Actors]
    numbers: Any = 0
    around: Sequence[Any] = ()
    allocations: int = 0


class ConflictScreen(ConflictWatcher):
    def __init__(self, plan: Plan) -> None:
        super().__init__(plan)
        self._all = {node: _Runs(node, list(map(_Actors, _counters(node)))) for node in (*plan.races, *plan.spatial)}
        self._entered: list[_Runs] = []
        self._started = 1

    def start_loop(self, m: Machine, node: ir.Stmt, start: Value, stop: Value) -> None:
        for each in (*[node] * (node in self.plan.races), *self.repeated.get(node, ())):
            runs, lane, lanes = self._all[each], _array(0), 1
            runs.around = tuple(batched_loops(m))
            for axis in runs.around:
                counter = _array(m.variables[axis.var])
                lane = lane * axis.extent + counter - counter.min(axis.number, keepdims=True)
                lanes *= axis.extent
            runs.numbers, self._started = self._started + lane, self._started + lanes
            if self._started > _MOST_RUNS:
                raise Suspicion

    def enter(self, m: Machine, node: ir.Stmt) -> None:
        if (runs := self._all.get(node)) is None:
            return
        runs.allocations = self.allocations_before(node) if isinstance(node, ir.Block) else self.allocations
        for actors in runs.actors:
            value = m.variables[actors.var]
            low, high = (value, value) if isinstance(value, int) else (value.low, value.high)
            if not ir.INT32.min_int <= low <= high <= ir.INT32.max_int:
                raise Suspicion
            actors.marks = (runs.numbers << _ACTOR_BITS) + (_array(value) - ir.INT32.min_int)
        self._entered.append(runs)

    def leave(self, m: Machine, node: ir.Stmt) -> None:
        if self._entered and self._entered[-1].node is node:
            self._entered.pop()

    def load(self, m: Machine, place: Place, value: Value) -> None:
        for runs in self._entered if self.plan.may_break(m.node, codes.DATA_RACE) else ():
            if isinstance(runs.node, ir.For):
                self._touch(m, runs, place, is_store=False)

    def store(self, m: Machine, place: Place, value: Value) -> None:
        for runs in self._entered:
            promise = codes.DATA_RACE if isinstance(runs.node, ir.For) else codes.SPATIAL_AXIS_CONFLICT
            if self.plan.may_break(m.node, promise):
                self._touch(m, runs, place, is_store=True)

    def _touch(self, m: Machine, runs: _Runs, place: Place, *, is_store: bool) -> None:
        if self.is_newer(place.storage, runs.allocations):
            return
        for actors in runs.actors:
            shadow = actors.shadows.get(place.storage) or actors.shadows.setdefault(place.storage, _Shadow(place))
            if shadow.size != place.buffer.dtype.scalar.size:
                raise Suspicion
            at, marks = _active(m, _array(place.address) // shadow.size, actors.marks)
            _mark(shadow, at, marks, is_store, runs.around)


def _counters(node: Any) -> list[ir.Var]:
    return [axis.var for axis in spatial_axes(node)] if isinstance(node, ir.Block) else [node.var]


def _mark(shadow: _Shadow, at: Array, marks: Array, is_store: bool, around: Sequence[Any]) -> None:
    numbers = marks >> _ACTOR_BITS
    np.maximum.at(shadow.greatest, at, marks)
    np.maximum.at(shadow.least, at, marks ^ _ACTORS)
    greatest = shadow.greatest[at]
    if is_store:
        if np.count_nonzero(greatest >> _ACTOR_BITS != numbers):  # a later run of the batch hides this one's marks
            one_by_one(around)
            raise Suspicion
        shadow.written[at] = numbers
    if np.count_nonzero((shadow.written[at] == numbers) & (greatest ^ _ACTORS != shadow.least[at])):
        raise Suspicion


def _array(value: Value) -> Array:
    return np.asarray(getattr(value, "array", value), np.int64)


def _active(m: Machine, lanes: Array, marks: Array) -> Sequence[Array]:
    """The lanes that are not masked off, flat, with their marks. A lone one stays a scalar, which is far quicker."""
    mask = getattr(m.domain, "active", None)
    if mask is None:
        return (
            [each.ravel() for each in np.broadcast_arrays(lanes, marks)] if lanes.ndim or marks.ndim else (lanes, marks)
        )
    *spread, mask = np.broadcast_arrays(lanes, marks, mask)
    return [each[mask] for each in spread]
