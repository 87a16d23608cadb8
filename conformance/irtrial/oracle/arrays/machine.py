"""The machine whose lanes are iterations, over any domain of arrays."""

from __future__ import annotations

import math
from abc import abstractmethod
from functools import partial
from typing import Any

import numpy as np

from bufir import ir
from irtrial.oracle import nodes
from irtrial.oracle.arrays import folds
from irtrial.oracle.arrays.batches import Axis, BatchRunner, Replan
from irtrial.oracle.arrays.domain import rearranged
from irtrial.oracle.arrays.integers import Array, Integers, Unbatchable, counter
from irtrial.oracle.arrays.order import Touch
from irtrial.oracle.arrays.selection import Selection
from irtrial.oracle.buffers import Place, Pointer, Window
from irtrial.oracle.domain import Value
from irtrial.oracle.limits import ACCESS_STEPS, LANES_PER_STEP, lane_cost
from irtrial.oracle.lookup import Rule
from irtrial.oracle.machine import Jump

__all__ = ["ArrayMachine", "Axis", "Replan"]

_MAX_PRIVATE_BYTES = 64 << 20
_MAX_TOUCHES = 4096
_ALIGNMENT = 8
_OPERATORS_PER_STORE = 12
"""About. So a step of a fold is worth its while with that many times fewer lanes than a whole store is."""


class ArrayMachine(BatchRunner):
    """A subclass supplies memory: `new_storage`, `fetch` and `deposit`.

    It can run a whole program, slowly where there are no lanes, or lend `run_batches` to another machine.
    """

    keeps_scratch = False
    """Whether it has `keep_last`."""

    # For a subclass to supply

    @abstractmethod
    def fetch(self, place: Place, selection: Selection) -> Value:
        """The elements of `place.storage`, counted in lanes of the buffer's type. It checks that they have values."""

    @abstractmethod
    def deposit(self, place: Place, selection: Selection, value: Value) -> None:
        """Store by `overwrite`. It sees to lanes that name one element."""

    def keep_last(self, copies: Any, original: Any, first: int, size: int) -> None:
        """Write back, from byte `first`, what the last lane has stored to its `size` bytes of `copies`."""
        raise NotImplementedError

    # Memory

    def allocate(self, buffer: ir.Buffer) -> None:
        """Each lane has memory of its own, side by side in one storage."""
        layout = self.layout(buffer)
        size = layout.room(self.domain) * buffer.dtype.size
        if isinstance(size, Integers):
            raise Replan(self._axes_of(size.array))
        self.budget.allocate(buffer, size)
        if (
            self.axes
            and buffer in self.windows
            and (old := self.windows[buffer].pointer.storage) in self.axes[-1].private
        ):
            self.axes[-1].private.remove(old)
            self._discard([old])
        storage, start = self._for_each_lane(buffer, size)
        self.define_buffer(buffer, Pointer(storage, start, start, start + size, buffer.name), layout)
        if self.monitor:
            self.monitor.allocate(self, buffer)

    def _for_each_lane(self, buffer: ir.Buffer, size: int) -> tuple[Any, Value]:
        """New storage with `size` bytes for each lane, and where those start."""
        start: Value = 0
        total = size + -size % _ALIGNMENT
        for axis in sorted(self.axes, key=lambda axis: -axis.number) if size else ():
            start, total = start + counter(axis.number, self.rank, axis.extent) * total, total * axis.extent
        if self._plan and self.axes and total > _MAX_PRIVATE_BYTES:
            self._plan.lanes = max(self._plan.lanes // 4, 1)
            raise Replan
        storage = self.new_storage(buffer, total)
        if self.axes:
            self.spend_on(total // 2)
            self.axes[-1].private.append(storage)
            self._new.add(storage)
            self._stored_to.add(storage)
        return storage, start

    def run_iteration(self, body: ir.Stmt) -> None:
        if scratch := self._plan and [each.buffer for each in self._plan.scratch if each.body is body]:
            self._with_copies(scratch, body)
        else:
            self.run(body)

    def _with_copies(self, buffers: list[ir.Buffer], body: ir.Stmt) -> None:
        """Run an iteration with scratch buffers on memory of each lane's own."""
        windows, copies = {buffer: self.windows[buffer] for buffer in buffers}, []
        try:
            for buffer, (data, layout) in windows.items():
                first = data.low - data.low % _ALIGNMENT
                storage, start = self._for_each_lane(buffer, data.high - first)
                copies.append((storage, data.storage, first, data.high - first))
                address, low, high = (each - first + start for each in (data.address, data.low, data.high))
                self.windows[buffer] = Window(Pointer(storage, address, low, high, data.root, data.bans), layout)
            self.run(body)
        except Jump:
            raise Unbatchable from None
        finally:
            self.windows.update(windows)
        for storage, original, first, size in copies:
            self.keep_last(storage, original, first, size + -size % _ALIGNMENT)
            self.axes[-1].private.remove(storage)
            self._discard([storage])

    def read(self, place: Place) -> Value:
        selection = self._select(place)
        self._note(place, selection, False, {})
        return self.fetch(place, selection)

    def write(self, place: Place, value: Value) -> None:
        selection, only_at, crowded = self._select(place), dict[int, int](), list[Axis]()
        for axis in self._still_axes(selection):
            if (at := self._only_iteration(axis)) is None:
                crowded.append(axis)
                continue
            only_at[axis.number] = at
            value = value if value is None else rearranged(value, partial(_slice, axis.number, at))
        if crowded:
            self._write_crowded(place, selection, value, crowded, only_at)
            return
        # A producer that is computed within its consumer's loops stores the overlap of their windows again and again.
        self._must_agree = self.node in self._repeating or not selection.is_one_to_one()
        try:
            if self._must_agree:
                self._repeating.add(self.node)
            self._note(place, selection, True, only_at)
            self.deposit(place, selection, value)
        finally:
            self._must_agree = False

    def _write_crowded(
        self, place: Place, selection: Selection, value: Value, crowded: list[Axis], only_at: dict[int, int]
    ) -> None:
        """All iterations of these loops store to one element, as threads do that have worked out the same value."""
        if self._becomes_scratch(place.buffer):
            raise Replan
        if not selection.is_one_to_one() or self.axes[-1].log.has(place.storage):
            raise Replan(crowded[:1])
        self._note(place, selection, True, only_at)
        self._must_agree = True
        try:
            self.deposit(place, selection.spread({axis.number: axis.extent for axis in crowded}), value)
        except Replan:
            raise Replan(crowded[:1]) from None
        finally:
            self._must_agree = False

    def _becomes_scratch(self, buffer: ir.Buffer) -> bool:
        assert self._plan
        data = self.windows[buffer].pointer
        if not self.keeps_scratch or data.storage in self._new or data.storage in self._copied:
            return False
        return self._plan.take_for_scratch(buffer, (data.high - data.low) // buffer.dtype.size)

    def spend_on(self, lanes: int) -> None:
        self.budget.spend(ACCESS_STEPS + lanes // LANES_PER_STEP, self.node)

    def _select(self, place: Place) -> Selection:
        lanes = math.prod([axis.extent for axis in self.axes])
        self.spend_on(lanes * lane_cost(place.buffer))
        return Selection(place.address // place.buffer.dtype.scalar.size, self.domain.active, self.rank)

    def _note(self, place: Place, selection: Selection, is_store: bool, only_at: dict[int, int]) -> None:
        """Loads from memory that the nest never stores to are most of them, and need no order."""
        storage = place.storage
        if not self.axes or storage in self.axes[-1].private:
            return
        if storage in self._copied:
            raise Unbatchable
        if storage not in self._stored_to:
            if not is_store:
                self._only_read.add(storage)
                return
            self._stored_to.add(storage)
            if storage in self._only_read:
                raise Replan
        now, log = next(self._clock), self.axes[-1].log
        log.add(
            Touch(storage, place.buffer.dtype.scalar.size, selection, is_store, only_at, self._must_agree), now, now
        )
        if len(log) > _MAX_TOUCHES:
            raise Replan(self.axes[-1:])

    def _still_axes(self, selection: Selection) -> list[Axis]:
        return [axis for axis in self.axes if selection.shape[axis.number] == 1]

    def _only_iteration(self, axis: Axis) -> int | None:
        active = self.domain.active
        if active is None or active.shape[axis.number] == 1:
            return None
        iterations = np.flatnonzero(active.any(axis=tuple(each for each in range(active.ndim) if each != axis.number)))
        return int(iterations[0]) if len(iterations) == 1 else None

    # Folds

    def rule_for(self, node: ir.Node) -> Rule:
        if node not in self._rules and super().rule_for(node) is nodes.store and isinstance(node, ir.Store):
            chain = node.predicate is None and folds.chain_of(node.value, node.buffer)
            if chain and chain[1]:
                self._rules[node] = partial(_update, *chain)
        return self._rules[node]

    def update(self, node: ir.Store, load: ir.Load, links: list[folds.Link]) -> None:
        """A store whose value comes of `load`, by way of `links`. Every lane of a vector reads before any writes."""
        lanes = node.value.dtype.lanes
        places = self.each_lane(lanes, partial(self._place, node, store=True))
        selections = [self._select(place) for place in places]
        extents = [{axis.number: axis.extent for axis in self._still_axes(each)} for each in selections]
        sources = self.each_lane(lanes, partial(self._place, load, store=False)) if all(extents) else []
        if not sources or any(
            a.storage is not b.storage or not np.all(a.address == b.address)
            for a, b in zip(places, sources, strict=True)
        ):
            if not (lanes == 1 and len(links) == 1 and self.scan(node, places[0], load, links[0])):
                nodes.store(self, node)
            return
        for selection in selections:
            if not selection.is_one_to_one():
                raise Replan([self._culprit(selection)])
        operands = self.each_lane(
            lanes,
            lambda: [
                [None if at == link.place else self.value(each) for at, each in enumerate(link.operands)]
                for link in links
            ],
        )
        firsts = [self.fetch(place, selection) for place, selection in zip(places, selections, strict=True)]
        for lane, place in enumerate(places):
            check = partial(self._before_stepping, selections[lane])
            value = folds.fold(self.domain, links, firsts[lane], operands[lane], extents[lane], check)
            if self.monitor:
                self.follow(lambda m, _, lane=lane: m.monitor.load(m, sources[lane], firsts[lane]), load, lane)  # type: ignore[misc]
                self.monitor.store(self, place, value)
            self._note(place, selections[lane], True, {})
            self.deposit(place, selections[lane], value)
        self.stored.add(node)

    def scan(self, node: ir.Store, place: Place, load: ir.Load, link: folds.Link) -> bool:
        """Run `B[i] = B[i - 1] + f(i)`, or say that this store is not of a kind that the domain can scan."""
        is_watched = self.monitor and (self.monitor.watches(node) or self.monitor.watches(load))
        if is_watched or self.domain.active is not None or not folds.can_scan(self.domain, link):
            return False
        source, address = self._place(load, store=False), place.address
        step = address - source.address
        if source.storage is not place.storage or not isinstance(address, Integers) or not isinstance(step, int):
            return False
        along = next((atom for atom, factor in address.terms.items() if factor == step and atom.axis is not None), None)
        if along is None or along.axis is None:
            return False
        origin = source._replace(address=source.address - Integers(0, {along: 1}, along.low, along.high) * step)
        selection, start = self._select(place), self._select(origin)
        if start.shape[along.axis] > 1 or self._still_axes(selection) or not selection.is_one_to_one():
            return False
        operands = self.value(link.operands[1 - link.place])
        self._note(origin, start, False, {along.axis: 0})
        value = self.domain.scan(link.op, self.fetch(origin, start), operands, along.axis, selection.shape)
        if self.monitor:
            self.monitor.store(self, place, value)
        self._note(place, selection, True, {})
        self.deposit(place, selection, value)
        self._note(source, self._select(source), False, {})  # nothing else may come between a store and the next load
        self.stored.add(node)
        return True

    def _before_stepping(self, selection: Selection, operators: int) -> None:
        width = math.prod(selection.shape)
        if width * _OPERATORS_PER_STORE < self.fewest_lanes:
            raise Replan(self._still_axes(selection))
        self.budget.spend(operators * (ACCESS_STEPS // 4 + width // LANES_PER_STEP), self.node)

    def _place(self, node: ir.Access, *, store: bool) -> Place:
        indices, part, _ = nodes.location(self, node)
        return self.locate(node.buffer, indices, part, store=store)


def _update(load: ir.Load, links: list[folds.Link], m: Any, node: ir.Store) -> None:
    m.update(node, load, links)


def _slice(axis: int, at: int, array: Array) -> Array:
    return array.take([at], axis) if array.shape[axis] > 1 else array
