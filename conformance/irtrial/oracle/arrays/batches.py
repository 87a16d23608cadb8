"""Control flow for many lanes at once: trying a batch, undoing it, and masks."""

from __future__ import annotations

from collections.abc import Callable, Collection
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from bufir import ir
from bufir.errors import IRError
from irtrial.oracle.arrays.domain import ArrayDomain
from irtrial.oracle.arrays.integers import Array, Integers, Unbatchable, counter
from irtrial.oracle.arrays.order import Log
from irtrial.oracle.arrays.plan import Loop, Plan
from irtrial.oracle.arrays.selection import Selection, are_distinct
from irtrial.oracle.domain import Value
from irtrial.oracle.limits import ACCESS_STEPS, FOR_STEPS, Budget, certain_steps
from irtrial.oracle.machine import Action, Jump, Machine
from irtrial.oracle.monitor import Monitor

_MAX_UNDO_BYTES = 256 << 20
_MAX_ROUNDS = 4096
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


class BatchRunner(Machine):
    """The half of `ArrayMachine` that decides what runs, in which lanes."""

    domain: ArrayDomain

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
        self._must_agree = False
        """Whether the lanes of the store under way may meet, as long as they store the same."""
        self._repeating: set[ir.Node] = set()
        self._clock = count()
        self._doubted: ir.Var | None = None

    @property
    def rank(self) -> int:
        return self._plan.rank if self._plan else 0

    # Undoing

    def _discard(self, storages: list[Any]) -> None:
        self._new.difference_update(storages)
        self._stored_to.difference_update(storages)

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
        if self._must_agree:
            wanted = selection.wanted()
            if np.any((selection.take(plane) != values) & (True if wanted is None else wanted)):
                raise Replan([self._culprit(selection)])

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
                    certain = sum([path.iterations for path in plan.paths if path.is_certain]) // (stop - start)
                    within = max(within, certain * FOR_STEPS)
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
            raise Replan(self.axes if self.axes and axis.log.has_repeats() else [axis])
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
        self.inside(node, partial(self.run_iteration, body))

    def run_iteration(self, body: ir.Stmt) -> None:
        self.run(body)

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

    def _culprit(self, selection: Selection) -> Axis:
        """An axis without which the positions would be distinct, or else the outermost."""
        moving = self._axes_of(selection.index)
        return next((axis for axis in moving if are_distinct(selection.index.take(0, axis.number).ravel())), moving[0])

    def _axes_of(self, array: Array) -> list[Axis]:
        return [axis for axis in self.axes if array.shape[axis.number] > 1]


def _goes_on(iteration: Action) -> bool:
    try:
        iteration()
    except Jump as jump:
        return not jump.ends_loop()
    return True
