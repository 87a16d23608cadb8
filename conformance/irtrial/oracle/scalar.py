"""The reference machine: one iteration at a time, on Python's numbers."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from bufir import ir
from bufir.errors import IRError
from bufir.ir.node import field_names
from bufir.ir.walk import statements
from irtrial.oracle.buffers import Layout, Place, Pointer, declared_layout
from irtrial.oracle.domain import Domain, Value
from irtrial.oracle.limits import (
    DEFINITION_STEPS,
    FOR_STEPS,
    WHERE_QUICKER,
    WHILE_STEPS,
    Batches,
    Budget,
    certain_steps,
    likely_iterations,
)
from irtrial.oracle.lookup import expansion_in, meaning_of
from irtrial.oracle.machine import Action, Jump, Machine, located
from irtrial.oracle.memory import Elements, Storage
from irtrial.oracle.monitor import Monitor
from irtrial.oracle.shortcuts import SHORTCUTS

if TYPE_CHECKING:
    from irtrial.oracle.arrays.memory import NumberArrays

_OFTEN = 1000
_SIMPLE = (ir.Store, ir.AllocBuffer, ir.DeclBuffer, ir.Bind, ir.Assert, ir.Evaluate)
"""Statements that run no others."""
_BATCH_STEPS_PER_NODE = 1000
"""What planning and trying batches costs, however few the iterations."""
_STEPS_PER_BODY = 20
"""A guess at an inner loop's, of which only the number of iterations is known beforehand."""


class ScalarMachine(Machine):
    """Turns each node into a closure, once. The closure follows the node's rule, or a shortcut to the same end."""

    def __init__(
        self,
        module: ir.Module,
        domain: Domain,
        budget: Budget,
        monitor: Monitor | None = None,
        batches: Batches | None = None,
    ) -> None:
        super().__init__(module, domain, monitor)
        self.batches = batches if monitor is None or monitor.takes_arrays else None
        self.arrays: NumberArrays | None = None
        self.budget = budget
        self.loop_values: list[str] = []
        """After an error, the variables of the loops that it came out of, innermost first."""
        self.repeats = 1
        """A guess at how often what is being staged will run."""
        self._steps = self._staged = 0
        self._most_steps: dict[ir.Stmt, float] = {}
        """For a staged body, an upper bound on the steps of one run, with its loops."""
        self._loop_steps = 0.0
        self._expressions: dict[ir.Expr, Action] = {}
        self._bodies: dict[ir.Stmt, tuple[Action, int]] = {}
        self._certain_steps: dict[ir.Stmt, int | None] = {}
        self._nests: dict[ir.Stmt, int] = {}
        """The bodies of loops that may hold further loops."""
        self._elements: dict[ir.Buffer, Elements] = {}
        self._constant_layouts: dict[ir.Buffer, Layout] = {}

    def release(self) -> None:
        """The closures refer back to the machine, and that cycle would keep the program's memory."""
        self._expressions.clear()
        self._bodies.clear()
        self.variables.clear()
        if self.arrays:
            self.arrays.release()

    # Staging

    def stage(self, node: ir.Expr | ir.Stmt) -> Action:
        rule, lanes = meaning_of(node), node.dtype.lanes if isinstance(node, ir.Expr) else 1
        self._steps += lanes
        self._staged += 1
        shortcut = SHORTCUTS.get(rule)
        if shortcut and (action := shortcut(self, node)):
            return action
        if isinstance(node, ir.Stmt) and not isinstance(node, _SIMPLE):
            self._loop_steps = math.inf
        # Its parts are staged now, so that one with no meaning is refused even if it never runs.
        outer, self.repeats = self.repeats, self.repeats * _repeats_within(node)
        for part in _parts([expansion] if (expansion := expansion_in(rule)) else _fields(node), self.module.encoding):
            if isinstance(part, ir.Expr):
                self._expressions[part] = self.stage(part)
            else:
                self._body(part)
        self.repeats = outer
        if lanes == 1:  # no `partial`: Python 3.12 has a limit on calls from C, which cannot be raised
            return lambda: self.follow(rule, node, 0)
        return lambda: self.follow(rule, node, self.lane)

    def is_watched(self, node: ir.Node) -> bool:
        if self.monitor is None:
            return False
        return not isinstance(node, (ir.Load, ir.Store, ir.For, ir.Block)) or self.monitor.watches(node)

    def elements(self, buffer: ir.Buffer) -> Elements:
        if buffer not in self._elements:
            self._elements[buffer] = Elements(buffer)
            if buffer in self.windows:
                self._elements[buffer].place(*self.windows[buffer])
        return self._elements[buffer]

    def _body(self, node: ir.Stmt) -> tuple[Action, int]:
        """A closure and its steps. Whoever runs it pays for those, so what holds it does not."""
        if node not in self._bodies:
            outer, self._steps, self._loop_steps = (self._steps, self._loop_steps), 0, 0
            self._bodies[node] = self.stage(node), self._steps
            self._most_steps[node] = self._steps + self._loop_steps
            self._steps, self._loop_steps = outer
        return self._bodies[node]

    def stage_loop(self, node: ir.For) -> Action | None:
        """A loop that its text shows to be too short for batches needs none of the forecasts that `loop` makes."""
        if type(node.start) is not ir.IntImm or type(node.stop) is not ir.IntImm or self.is_watched(node):
            return None
        start, stop, staged = node.start.value, node.stop.value, self._staged
        outer, self.repeats = self.repeats, self.repeats * _repeats_within(node)
        action, steps = self._body(node.body)
        self.repeats = outer
        most = max(stop - start, 1) * (self._most_steps[node.body] + FOR_STEPS)
        fewest = (self.batches or WHERE_QUICKER).fewest_steps
        if not fewest or most >= fewest + (self._staged - staged) * _BATCH_STEPS_PER_NODE:
            return None
        self._steps += 2
        self._loop_steps += most
        return partial(self._iterate, node, node.var, action, steps + FOR_STEPS, start, stop)

    def value(self, node: ir.Expr) -> Value:
        return (self._expressions.get(node) or self._expressions.setdefault(node, self.stage(node)))()

    def run(self, node: ir.Stmt) -> None:
        action, steps = self._body(node)
        self.budget.spend(steps, self.node)
        action()

    # Memory

    def layout(self, buffer: ir.Buffer) -> Layout:
        self.budget.spend(DEFINITION_STEPS, buffer)
        if buffer in self._constant_layouts:
            return self._constant_layouts[buffer]
        constants = tuple([part.value for part in buffer.layout if type(part) is ir.IntImm])
        try:
            if len(constants) < len(buffer.layout):
                return super().layout(buffer)
            return self._constant_layouts.setdefault(buffer, declared_layout(self.domain, buffer, constants))
        except IRError as error:
            raise located(error, buffer) from None

    def define_buffer(self, buffer: ir.Buffer, data: Pointer, layout: Layout) -> None:
        super().define_buffer(buffer, data, layout)
        if buffer in self._elements:
            self._elements[buffer].place(data, layout)

    def new_storage(self, buffer: ir.Buffer, size: int) -> Storage:
        self.budget.allocate(buffer, size)
        return Storage(size)

    def read(self, place: Place) -> Value:
        return place.storage.read(self.domain, place.address, place.buffer.dtype.scalar, place)

    def write(self, place: Place, value: Value) -> None:
        place.storage.write(place.address, place.buffer.dtype.scalar, value)

    # Control

    def loop(self, var: ir.Var, start: int, stop: int, body: ir.Stmt) -> None:
        node: Any = self.node
        if body not in self._certain_steps:
            self._certain_steps[body] = certain_steps(body)
            if self.batches and any(isinstance(each, ir.For) or ir.is_extension(each) for each in statements(body)):
                self._nests[body] = likely_iterations(body)
        within, has_loops, is_watched = self._certain_steps[body], body in self._nests, self.is_watched(node)
        if self.monitor and is_watched:
            self.monitor.start_loop(self, node, start, stop)
        steps = self._body(body)[1] + FOR_STEPS
        if not self.batches or stop - start < (2 if has_loops else max(self.batches.fewest_lanes, 2)):
            self._one_by_one(var, body, is_watched, start, stop)
            return
        steps += max((within or 0) // FOR_STEPS, self._nests.get(body, 0)) * _STEPS_PER_BODY
        count = 1
        while (stop - start) * steps < self.batches.fewest_steps:
            # The loops within may be longer than the text shows, and may grow.
            before, end = self.budget.steps_left, min(start + count, stop)
            if not self._one_by_one(var, body, is_watched, start, end) or end == stop:
                return
            steps, start, count = (before - self.budget.steps_left) // count, end, 8 * count
        arrays = self._lend()
        plan = arrays.plan_for(var, stop - start, body)
        if within is not None and not plan.is_used:  # by its next use, the bounds within may have changed
            self.budget.foresee(sum([path.least_steps for path in plan.paths if path.is_certain]))
        plan.is_used = True
        arrays.run_batches(var, start, stop, body, partial(self._take_back, var, body, is_watched))

    def _one_by_one(self, var: ir.Var, body: ir.Stmt, is_watched: bool, start: int, stop: int) -> bool:
        """Whether the loop goes on."""
        node: Any = self.node
        (action, steps), budget = self._body(body), self.budget
        steps += FOR_STEPS
        if (within := self._certain_steps[body]) is not None:
            budget.foresee((stop - start) * (steps + (0 if self.batches else within)))
        if within and self.batches and stop - start > 2 and (stop - start) * within > budget.steps_left:
            # The first iteration may pay for finding out how the loops within can run.
            for at in (start, start + 1):
                before = budget.steps_left
                self._one_by_one(var, body, is_watched, at, at + 1)
            start += 2
            budget.extrapolate(before - budget.steps_left, 1, stop - start, within)
        if is_watched:
            action = partial(self.inside, node, action)
        return self._iterate(node, var, action, steps, start, stop)

    def _iterate(self, node: ir.Stmt, var: ir.Var, action: Action, steps: int, start: int, stop: int) -> bool:
        budget, variables = self.budget, self.variables
        try:
            for variables[var] in range(start, stop):
                budget.steps_left -= steps
                if budget.steps_left < 0:
                    raise budget.exhausted(node)
                try:
                    action()
                except Jump as jump:
                    if jump.ends_loop():
                        return False
        except IRError as error:
            self.loop_values.append(f"{var.name} = {variables[var]}")
            raise located(error, node) from None
        return True

    def _lend(self) -> NumberArrays:
        """The machine for batches, in this one's state."""
        from irtrial.oracle.arrays.memory import NumberArrays
        from irtrial.oracle.arrays.numbers import ArrayNumbers

        assert self.batches
        self.budget.is_one_by_one = False
        arrays = self.arrays = self.arrays or NumberArrays(self.module, ArrayNumbers(), self.budget, self.monitor)
        arrays.allowed = self.allowed
        arrays.variables, arrays.windows, arrays.stored = dict(self.variables), dict(self.windows), self.stored
        arrays.node, arrays.fewest_lanes = self.node, self.batches.fewest_lanes
        arrays.forget()
        return arrays

    def _take_back(self, var: ir.Var, body: ir.Stmt, is_watched: bool, start: int, stop: int) -> bool:
        goes_on = self._one_by_one(var, body, is_watched, start, stop)
        self._lend()
        return goes_on

    def repeat(self, condition: ir.Expr, body: ir.Stmt) -> None:
        before = self._steps
        self._expressions[condition] = test = self._expressions.get(condition) or self.stage(condition)
        action, steps = self._body(body)
        steps += self._steps - before + WHILE_STEPS
        while test():
            self.budget.spend(steps, self.node)
            try:
                action()
            except Jump as jump:
                if jump.ends_loop():
                    break

    def call(self, function: ir.Function, args: Sequence[Value]) -> Value:
        self.budget.spend(FOR_STEPS, function)
        self.repeats = _OFTEN if self._bodies else 1
        return super().call(function, args)


def _repeats_within(node: ir.Expr | ir.Stmt) -> int:
    if isinstance(node, ir.For) and isinstance(node.start, ir.IntImm) and isinstance(node.stop, ir.IntImm):
        return max(node.stop.value - node.start.value, 1)
    return _OFTEN if isinstance(node, (ir.For, ir.While)) or ir.is_extension(node) else 1


def _fields(node: ir.Node) -> list[Any]:
    return [getattr(node, name) for name in field_names(type(node))]


def _parts(fields: Sequence[Any], encoding: ir.Encoding) -> Iterator[ir.Expr | ir.Stmt]:
    """The expressions and statements among `fields`, but for those that only describe a buffer or a location."""
    for field in fields:
        is_location = type(field) in encoding.nodes and not isinstance(field, (ir.Load, ir.Store))
        if isinstance(field, (ir.Expr, ir.Stmt)) and not is_location:
            yield field
        elif isinstance(field, tuple):
            yield from _parts(field, encoding)
        elif isinstance(field, ir.Node) and not isinstance(field, (ir.Buffer, ir.Region)):
            yield from _parts(_fields(field), encoding)
