"""Finding a race between the threads of a block, as they run [thread-races].

Two accesses race if they are of one element in one epoch, by two threads, and are not both loads or both stores of one
value. So it is enough to keep, for each element, who first loaded and stored it in the epoch, and one other of each.
"""

from __future__ import annotations

import operator
from collections.abc import Collection
from functools import partial
from typing import Any

import numpy as np

from bufir import codes, ir
from bufir.ir.walk import accesses, statements
from irtrial.extensions.threads import EXTENSION
from irtrial.extensions.threads.steps import EVERY_THREAD, MEMORIES, RUNNING, Kernel, Watch
from irtrial.oracle import Machine, Monitor, Place, Value, floats
from irtrial.oracle.arrays.integers import Unbatchable, array_of
from irtrial.oracle.arrays.selection import Selection
from irtrial.oracle.expansions import Run
from irtrial.oracle.promises.watcher import hint
from irtrial.seams import MONITORS

_HINT = hint("put a barrier between them, or give each thread its own element", codes.DATA_RACE)
_NODE_BITS, _THREAD_BITS = 14, 17
_EPOCH_SHIFT = _NODE_BITS + _THREAD_BITS
"""A stamp holds the epoch, the thread and the node of an access, from its high bits to its low ones."""
_LOADS, _STORES = 0, 2
"""The first of the two planes of stamps for each."""


@EXTENSION.provides(MONITORS, "threads")
def _monitor(run: Run) -> Monitor | None:
    watched: dict[ir.Load | ir.Store, None] = {}
    callees = {stmt.callee for f in run.module.functions for stmt in statements(f.body) if isinstance(stmt, ir.Invoke)}
    for function in run.module.functions if codes.DATA_RACE not in run.allow else ():
        for watch in [each.watch for each in statements(function.body) if isinstance(each, Kernel)]:
            watched |= dict.fromkeys([node for pair in watch.rivals for node in (pair.first, pair.second)])
            if watch.calls or run.overlapping or (function.name in callees and not function.noalias):
                watched |= dict.fromkeys(watch.accesses)
            if watch.calls:
                watched |= dict.fromkeys([each for name in callees for each in accesses(run.module[name].body)])
    return RaceDetector(watched, run) if watched else None


class RaceDetector(Monitor):
    takes_arrays = True

    def __init__(self, watched: Collection[ir.Load | ir.Store], run: Run) -> None:
        self._watched, self._line_of = set(watched), run.line_of
        self._unit = min([each.buffer.dtype.scalar.size for each in watched])
        self._nodes: dict[ir.Node, int] = {}
        self._shadows: dict[Any, Any] = {}
        self._latest: dict[ir.Buffer, Any] = {}
        self._memories: dict[Any, str | None] = {}

    def watches(self, node: ir.Load | ir.Store | ir.For | ir.Block) -> bool:
        return node in self._watched

    def allocate(self, m: Machine, buffer: ir.Buffer) -> None:
        earlier = self._latest.get(buffer)
        self._shadows.pop(earlier, None)
        self._memories.pop(earlier, None)
        storage = self._latest[buffer] = m.window(buffer).pointer.storage
        if m.variables.get(RUNNING):
            scope = buffer.scope.removesuffix(".dyn")
            self._memories[storage] = scope if scope in MEMORIES else None

    def load(self, m: Machine, place: Place, value: Value) -> None:
        self._access(m, place, _LOADS, None)

    def store(self, m: Machine, place: Place, value: Value) -> None:
        self._access(m, place, _STORES, value)

    def _access(self, m: Machine, place: Place, kind: int, value: Value) -> None:
        watch: Watch | None = m.variables.get(RUNNING)
        if watch is None or not (m.node in self._watched or watch.calls) or not watch.grid.threads:
            return
        if (memory := self._memories.get(place.storage, "global")) is None:
            return
        if place.storage not in self._shadows:
            self._shadows[place.storage] = np.zeros((4, len(place.storage.data) // self._unit + 1), np.int64)
        node = self._nodes.setdefault(m.node, len(self._nodes)) % (1 << _NODE_BITS)
        epoch, thread = m.variables[watch.epochs[memory]], m.variables[watch.thread]
        stamp = (epoch << _EPOCH_SHIFT | node) + (thread - EVERY_THREAD) * (1 << _NODE_BITS)
        note = self._note_lanes if getattr(m, "axes", None) else self._note
        for part in range(max(place.buffer.dtype.scalar.size // self._unit, 1)):
            note(m, place, place.address // self._unit + part, kind, stamp, value)

    def _note(self, m: Machine, place: Place, at: int, kind: int, stamp: int, value: Value) -> None:
        shadow = self._shadows[place.storage]
        stamps, start, ours = shadow[:, at].tolist(), stamp >> _EPOCH_SHIFT << _EPOCH_SHIFT, stamp >> _NODE_BITS
        for plane in range(_STORES if kind == _LOADS else _LOADS, 4):
            is_rival = stamps[plane] >= start and (
                stamps[plane] >> _NODE_BITS != ours or _thread(stamp) == EVERY_THREAD
            )
            if is_rival and not (plane >= _STORES == kind and _holds_already(m, place, value)):
                self._report(m, place, (stamps[plane], plane >= _STORES), (stamp, kind == _STORES))
        if stamps[kind] < start:
            shadow[kind, at] = stamp
        elif stamps[kind] >> _NODE_BITS != ours:
            shadow[kind + 1, at] = stamp

    def _note_lanes(self, m: Any, place: Place, at: Value, kind: int, stamp: Value, value: Value) -> None:
        """Any doubt undoes the batch, and in the end leaves the verdict to `_note`."""
        shadow, active, stamps = self._shadows[place.storage], m.domain.active, array_of(stamp, np.int64)
        shape = np.broadcast_shapes(np.shape(array_of(at, np.int64)), np.shape(stamps), (1,) * m.rank)
        selection = Selection(at, active, m.rank)
        if selection.shape != shape:  # several threads name each element
            selection = selection.spread(dict(enumerate(shape)))
        start, ours = int(np.min(stamps)) >> _EPOCH_SHIFT << _EPOCH_SHIFT, stamps >> _NODE_BITS
        wanted = True if active is None else active

        def others(plane: int) -> Any:
            seen = selection.take(shadow[plane])
            return (seen >= start) & ((seen >> _NODE_BITS != ours) | (_thread(stamps) == EVERY_THREAD)) & wanted

        stored = others(_STORES) | others(_STORES + 1)
        if (kind == _LOADS and stored.any()) or (kind == _STORES and (others(_LOADS) | others(_LOADS + 1)).any()):
            raise Unbatchable
        if stored.any():
            m.when(stored, partial(_require_same, m, place, value))
        first = selection.take(shadow[kind])
        m.overwrite(place.storage, f"stamps {kind}", shadow[kind], selection, np.where(first >= start, first, stamps))
        if (again := (selection.take(shadow[kind]) >> _NODE_BITS != ours) & wanted).any():
            second = Selection(selection.position, again, m.rank)
            m.overwrite(place.storage, f"stamps {kind + 1}", shadow[kind + 1], second, stamps)

    def _report(self, m: Machine, place: Place, *both: tuple[int, bool]) -> None:
        grid, nodes, deeds = m.variables[RUNNING].grid, list(self._nodes), []
        for stamp, is_store in both:
            rank, indices = _thread(stamp), list[str]()
            for tag in reversed(grid.threads) if rank != EVERY_THREAD else ():
                rank, index = divmod(rank, m.value(grid.extents[tag]))
                indices.append(f"{tag} = {index}")
            span = nodes[stamp % (1 << _NODE_BITS)].span
            line = f" on line {self._line_of(span) if self._line_of else span.line}" if span else ""
            deeds.append(f"{', '.join(indices) or 'every thread'} {'writes' if is_store else 'reads'} it{line}")
        message = "threads race on {}: {}, and {}, with no barrier between"
        m.require(False, codes.DATA_RACE, message, place, *deeds, hint=_HINT)


def _thread(stamp: Any) -> Any:
    return (stamp >> _NODE_BITS) % (1 << _THREAD_BITS) + EVERY_THREAD


def _holds_already(m: Machine, place: Place, value: Value) -> bool:
    """The same bits, or both a computed NaN."""
    dtype = place.buffer.dtype.scalar
    both = [floats.to_bytes(each, dtype) if floats.has_bits(each) else None for each in (m.read(place), value)]
    return both[0] == both[1]


def _require_same(m: Machine, place: Place, value: Value) -> None:
    dtype, d, held = place.buffer.dtype.scalar, m.domain, m.read(place)
    if dtype.is_float:
        known = d.has_bits(dtype, held), d.has_bits(dtype, value)
        same = operator.eq(*known) & (d.negate(known[0]) | (d.to_bits(dtype, held) == d.to_bits(dtype, value)))
    else:
        same = held == value
    m.require(same, codes.DATA_RACE, "threads store different values")
