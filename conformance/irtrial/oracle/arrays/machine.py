"""The machine whose lanes are iterations, over any domain of arrays."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Callable, Collection
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from bufir import ir
from bufir.errors import IRError
from irtrial.oracle import nodes
from irtrial.oracle.arrays import folds
from irtrial.oracle.arrays.domain import ArrayDomain, rearranged
from irtrial.oracle.arrays.integers import Array, Integers, Unbatchable, counter
from irtrial.oracle.arrays.order import Log, Touch
from irtrial.oracle.arrays.plan import Loop, Plan
from irtrial.oracle.arrays.selection import Selection, are_distinct
from irtrial.oracle.buffers import Place, Pointer, Window
from irtrial.oracle.domain import Value
from irtrial.oracle.limits import ACCESS_STEPS, FOR_STEPS, LANES_PER_STEP, Budget, certain_steps
from irtrial.oracle.lookup import Rule
from irtrial.oracle.machine import Action, Jump, Machine
from irtrial.oracle.monitor import Monitor

_MAX_PRIVATE_BYTES = 64 << 20
_MAX_UNDO_BYTES = 256 << 20
_MAX_TOUCHES = 4096
_MAX_ROUNDS = 4096
_ALIGNMENT = 8
_OPERATORS_PER_STORE = 12
"""About. So a step of a fold is worth its while with that many times fewer lanes than a whole store is."""
# The last four come of an extension's rule that takes a value for one of Python's numbers.
_DOUBTS = (IRError, Unbatchable, TypeError, ValueError, AttributeError, OverflowError)


class Axis(NamedTuple):
    """A loop, of which a batch of iterations is under way."""

    var: ir.Var
    number: int
    extent: int
    log: Log
    private: list[Any]
    """The storages that have been allocated within it."""


class Replan(Exception):
    """The batch has to be undone and tried again, with these loops one iteration at a time."""

    def __init__(self, axes: Collection[Axis] = ()) -> None:
        self.loops = [axis.var for axis in axes]


class ArrayMachine(Machine):
    """A subclass supplies memory: `new_storage`, `fetch` and `deposit`.

    It can run a whole program, slowly where there are no lanes, or lend `run_batches` to another machine.
    """

    domain: ArrayDomain
    keeps_scratch = False
    """Whether it has `keep_last`."""

    def __init__(self, module: ir.Module, domain: ArrayDomain, budget: Budget, monitor: Monitor | None = None) -> None:
        super().__init__(module, domain, monitor)
        self.budget = budget
        self.axes: list[Axis] = []
        """Outermost first."""
        self.fewest_lanes = 2
        """A nest that gives fewer to a batch is left to go one by one."""
        self._plan: Plan | None = None
        self._plans: dict[tuple[ir.Var, int], Plan] = {}
        self._undo: dict[tuple[Any, ...], tuple[Array, Selection, Array]] = {}
        self._undo_bytes = 0
        self._stored_to: set[Any] = set()
        self._only_read: set[Any] = set()
        self._new: set[Any] = set()
        self._copied: set[Any] = set()
        """The storages of scratch buffers, which only the lanes' copies stand for."""
        self._clock = count()
        self._doubted: ir.Var | None = None

    # Memory, for a subclass to supply

    @abstractmethod
    def fetch(self, place: Place, selection: Selection) -> Value:
        """The elements of `place.storage`, counted in lanes of the buffer's type. It checks that they have values."""

    @abstractmethod
    def deposit(self, place: Place, selection: Selection, value: Value) -> None:
        """Store by `overwrite`. No two active lanes name one element."""

    def keep_last(self, copies: Any, original: Any, first: int, size: int) -> None:
        """Write back, from byte `first`, what the last lane has stored to its `size` bytes of `copies`."""
        raise NotImplementedError

    def overwrite(self, storage: Any, name: str, plane: Array, selection: Selection, values: Array) -> None:
        """Change `plane`, a flat array that has this name within `storage`, in a way that can be undone."""
        key = (storage, name, plane.itemsize, selection.key)
        if self._plan and storage not in self._new and key not in self._undo:
            old = selection.take(plane)
            self._undo[key] = plane, selection, old
            self._undo_bytes += old.nbytes + 16 * old.size * any(atom.axis is None for atom in selection.terms)
            if self._undo_bytes > _MAX_UNDO_BYTES:
                raise Replan(self.axes[:1])
        selection.put(plane, values)

    def undo(self) -> None:
        for plane, selection, old in reversed(self._undo.values()):
            selection.put(plane, old)

    # Trying batches

    def run_batches(
        self, var: ir.Var, start: int, stop: int, body: ir.Stmt, one_by_one: Callable[[int, int], bool]
    ) -> bool:
        """Run a range of a loop, and say whether the loop goes on. So does `one_by_one`, which takes no batches."""
        plan = self.plan_for(var, stop - start, body)
        self._stored_to = {
            self.windows[path.store.buffer].pointer.storage for path in plan.paths if path.store.buffer in self.windows
        }
        at, most = start, stop - start
        while at < stop:
            if plan.sizes.get(var, 1) == 1 or plan.lanes_per_batch < self.fewest_lanes:
                return one_by_one(at, stop)
            size, before = min(plan.sizes[var], most, stop - at), self.budget.steps_left
            if size == 1:
                doubted = self._doubted
                if not one_by_one(at, at + 1):
                    return False
                if most == 1:  # no fault after all, so it was the lockstep that went wrong
                    blamed = [] if plan.scratch else [var if doubted is None or doubted in plan.serial else doubted]
                    plan.give_up_scratch()
                    plan.revise(blamed)
                at, most = at + 1, stop - start
            elif (outcome := self._attempt(plan, var, at, size, body)) is None:
                at += size
                if at < stop and (within := certain_steps(body)) is not None:
                    self.budget.extrapolate(before - self.budget.steps_left, size, stop - at, within + FOR_STEPS)
                self.budget.advance(self.node, at - start, stop - start)
            elif isinstance(outcome, Replan):
                plan.revise(outcome.loops)
            else:
                most = size // 2
        return True

    def plan_for(self, var: ir.Var, extent: int, body: ir.Stmt) -> Plan:
        key = (var, extent.bit_length())
        return self._plans.get(key) or self._plans.setdefault(key, Plan(Loop(var, extent), body, self))

    def release(self) -> None:
        """Let go of the program's memory now, whatever cycles hold this machine."""
        self.variables, self.windows, self._stored_to, self._copied = {}, {}, set(), set()

    def _attempt(self, plan: Plan, var: ir.Var, first: int, size: int, body: ir.Stmt) -> Exception | None:
        self._plan, self._doubted, stored = plan, None, set(self.stored)
        self._copied = {self.windows[each.buffer].pointer.storage for each in plan.scratch}
        try:
            if len(self._copied) < len(plan.scratch):
                raise Unbatchable
            with np.errstate(all="ignore"):
                self._batch(var, first, size, partial(self._iterate, body))
        except (Replan, *_DOUBTS) as error:
            self.undo()
            self.stored &= stored
            return error.with_traceback(None)
        finally:
            self._plan, self._undo, self._undo_bytes = None, {}, 0
            self._only_read = set()
        return None

    def _batch(self, var: ir.Var, first: Value, size: int, action: Action) -> None:
        """Do `action` once, for `size` values of `var`."""
        plan = self._plan
        assert plan
        around = [each.number for each in self.axes]
        axis = Axis(var, next(number for number in plan.axes[var] if number not in around), size, Log(), [])
        self.define(var, counter(axis.number, plan.rank, size) + first)
        self.axes.append(axis)
        try:
            action()
        except Jump:
            raise Replan([axis]) from None
        except _DOUBTS:
            self._doubted = self._doubted or var
            raise
        finally:
            self.axes.pop()
            self._discard(axis.private)
        if not axis.log.is_in_order(axis.number, size, around):
            raise Replan([axis])
        if self.axes:
            axis.log.pass_on(self.axes[-1].log, self.axes[-1].private)

    # Control

    def guarded(self, condition: Value, action: Action) -> Value:
        outer = self.domain.active
        if not isinstance(condition, np.ndarray):
            raise Unbatchable
        if condition.all():
            return action()
        active = condition if outer is None else condition & outer
        if not active.any():
            return None
        self.domain.active = active
        try:
            return action()
        except Jump:
            raise Replan(self._axes_of(active)) from None
        finally:
            self.domain.active = outer

    def loop(self, var: ir.Var, start: Value, stop: Value, body: ir.Stmt) -> None:
        node: Any = self.node
        if self.monitor:
            self.monitor.start_loop(self, node, start, stop)
        if not self._plan:
            if stop - start > 1:
                self.run_batches(var, start, stop, body, partial(self._one_by_one, var, body))
            else:
                self._one_by_one(var, body, start, stop)
            return
        extent, most = stop - start, self._plan.sizes.get(var, 1)
        longest = extent
        iterate: Action = partial(self._iterate, body)
        if isinstance(extent, Integers):
            active = self.domain.active
            longest = int((extent.array if active is None else np.where(active, extent.array, 0)).max())
            iterate = lambda: self.when(self.variables[var] < stop, partial(self._iterate, body))  # noqa: E731
        for at in range(0, longest, most):
            if (size := min(most, longest - at)) > 1:
                self._batch(var, start + at, size, iterate)
                continue
            self.define(var, start + at)
            if not _goes_on(iterate):
                break

    def _one_by_one(self, var: ir.Var, body: ir.Stmt, start: int, stop: int) -> bool:
        for value in range(start, stop):
            self.define(var, value)
            if not _goes_on(partial(self._iterate, body)):
                return False
        return True

    def _iterate(self, body: ir.Stmt) -> None:
        node: Any = self.node
        self.budget.spend(ACCESS_STEPS // 8, node)
        scratch = [each.buffer for each in self._plan.scratch if each.body is body] if self._plan else []
        self.inside(node, partial(self._with_copies, scratch, body) if scratch else partial(self.run, body))

    def repeat(self, condition: ir.Expr, body: ir.Stmt) -> None:
        outer, rounds = self.domain.active, count()
        try:
            while np.any(going := self.value(condition) & (True if self.domain.active is None else self.domain.active)):
                if self.axes and next(rounds) > _MAX_ROUNDS:  # a lane may be waiting for an earlier iteration
                    raise Replan(self.axes)
                self.budget.spend(ACCESS_STEPS, self.node)
                self.domain.active = outer if np.all(going) else going
                try:
                    if not _goes_on(partial(self.run, body)):
                        break
                except Jump:
                    if self.domain.active is outer:
                        raise
                    raise Replan(self._axes_of(going)) from None
        finally:
            self.domain.active = outer

    def _axes_of(self, array: Array) -> list[Axis]:
        return [axis for axis in self.axes if array.shape[axis.number] > 1]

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
        start, total = 0, size + -size % _ALIGNMENT
        for axis in sorted(self.axes, key=lambda axis: -axis.number) if size else ():
            start, total = start + counter(axis.number, self.rank, axis.extent) * total, total * axis.extent
        if self._plan and self.axes and total > _MAX_PRIVATE_BYTES:
            self._plan.lanes = max(self._plan.lanes // 4, 1)
            raise Replan
        storage = self.new_storage(buffer, total)
        if self.axes:
            self.axes[-1].private.append(storage)
            self._new.add(storage)
            self._stored_to.add(storage)
        return storage, start

    def _discard(self, storages: list[Any]) -> None:
        self._new.difference_update(storages)
        self._stored_to.difference_update(storages)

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
        selection, only_at = self._select(place), dict[int, int]()
        for axis in self._still_axes(selection):
            if (at := self._only_iteration(axis)) is None:
                raise Replan([] if self._becomes_scratch(place.buffer) else [axis])
            only_at[axis.number] = at
            value = value if value is None else rearranged(value, partial(_slice, axis.number, at))
        self._put(place, selection, value, only_at)

    def _becomes_scratch(self, buffer: ir.Buffer) -> bool:
        assert self._plan
        data = self.windows[buffer].pointer
        if not self.keeps_scratch or data.storage in self._new or data.storage in self._copied:
            return False
        return self._plan.take_for_scratch(buffer, (data.high - data.low) // buffer.dtype.size)

    def _put(self, place: Place, selection: Selection, value: Value, only_at: dict[int, int]) -> None:
        if not selection.is_one_to_one():
            raise Replan([self._culprit(selection)])
        self._note(place, selection, True, only_at)
        self.deposit(place, selection, value)

    @property
    def rank(self) -> int:
        return self._plan.rank if self._plan else 0

    def spend_on(self, lanes: int) -> None:
        self.budget.spend(ACCESS_STEPS + lanes // LANES_PER_STEP, self.node)

    def _select(self, place: Place) -> Selection:
        self.spend_on(math.prod([axis.extent for axis in self.axes]))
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
        log.add(Touch(storage, place.buffer.dtype.scalar.size, selection, is_store, only_at), now, now)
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

    def _culprit(self, selection: Selection) -> Axis:
        """An axis without which the positions would be distinct, or else the outermost."""
        moving = [axis for axis in self.axes if selection.shape[axis.number] > 1]
        return next(
            (axis for axis in moving if are_distinct(_slice(axis.number, 0, selection.index).ravel())), moving[0]
        )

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
            nodes.store(self, node)
            return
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
            self._put(place, selections[lane], value, {})
        self.stored.add(node)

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


def _goes_on(iteration: Action) -> bool:
    try:
        iteration()
    except Jump as jump:
        return not jump.ends_loop()
    return True
