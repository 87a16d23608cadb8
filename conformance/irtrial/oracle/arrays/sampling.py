"""Computing some of the outputs of a kernel that is too long to run whole.

Of a long loop only the first, the middle and the last iterations are run. The rest are skimmed: their stores evaluate
no value and only mark their elements as unknown, which takes no longer for a long reduction than for a short one.
Whatever is then computed from an unknown element is unknown too. What is left is exactly what a whole run would give.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from bufir import codes, ir
from bufir.errors import IRError
from bufir.ir import walk
from irtrial.oracle import lookup, nodes
from irtrial.oracle.arguments import Arguments
from irtrial.oracle.arrays.integers import Array, Unbatchable
from irtrial.oracle.arrays.memory import NumberArrays, plane_of
from irtrial.oracle.arrays.numbers import ArrayNumbers
from irtrial.oracle.arrays.plan import Loop, Plan
from irtrial.oracle.arrays.selection import Selection
from irtrial.oracle.buffers import Place
from irtrial.oracle.domain import Value
from irtrial.oracle.limits import Budget
from irtrial.oracle.lookup import Rule
from irtrial.oracle.memory import UNKNOWN

_STEPS_PER_ITERATION = 2
"""Of the budget, for each iteration of a nest that is run. That leaves room for a dozen nests."""
_SKIMMED_LANES = 1 << 24


class NeedsUnknown(Exception):
    """A branch, a bound or an address depends on a value that was not computed."""


def sample(module: ir.Module, args: Sequence[Any], budget: Budget) -> dict[str, Array]:
    m = _Sampler(module, ArrayNumbers(), budget)
    m.allowed = codes.PROMISES
    arguments = Arguments(module.entry, args, m)
    try:
        if module.entry.returns:
            raise NeedsUnknown
        with np.errstate(all="ignore"):
            m.call(module.entry, arguments.values)
    except (NeedsUnknown, Unbatchable):
        message = "the program is too long to run, and what it does depends on its data too much to take a sample"
        raise IRError(codes.LIMIT_EXCEEDED, message, hint="use smaller sizes, or raise `--max-steps`") from None
    finally:
        m.release()
    known = {param.name: arguments.lacks_mark(param, UNKNOWN) for param in arguments.arrays}
    for pointer in arguments.pointers.values():
        marks = np.frombuffer(pointer.storage.marks, np.uint8)
        marks[marks == UNKNOWN] = 0
    arguments.copy_back()
    return known


class _Sampler(NumberArrays):
    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        self._allowance = self.budget.max_steps // _STEPS_PER_ITERATION
        self._is_skimming = False
        self._unknown: Any = None
        """Within a store to a place that depends on no memory: the lanes whose value is unknown."""

    def run_batches(self, var: ir.Var, start: int, stop: int, body: ir.Stmt, one_by_one: Any) -> bool:
        if self._is_skimming:
            return super().run_batches(var, start, stop, body, one_by_one)
        allowance, extent = self._allowance, stop - start
        iterations = sum([path.iterations for path in self.plan_for(var, extent, body).paths])
        width = max(allowance * extent // max(iterations, 1) // 3, 1)
        starts = [start, (start + stop - width) // 2, stop - width]
        windows = [(at, at + width) for at in starts] if 3 * width < extent else [(start, stop)]
        # Where one iteration is too long already, the loops within it are sampled in turn.
        self._allowance = allowance if iterations <= allowance else allowance // min(extent, 3)
        at = start
        for first, end in windows:
            self._skim(var, at, first, body, one_by_one)
            try:
                if iterations > allowance and width == 1:
                    goes_on = one_by_one(first, end)
                else:
                    goes_on = super().run_batches(var, first, end, body, one_by_one)
            except NeedsUnknown:
                self._skim(var, first, end, body, one_by_one)
                goes_on = True
            if not goes_on:
                break
            at = end
        self._allowance = allowance
        return bool(goes_on)

    def _skim(self, var: ir.Var, start: int, stop: int, body: ir.Stmt, one_by_one: Any) -> None:
        if start == stop:
            return
        if any(isinstance(each, ir.Break | ir.Return) for each in walk.statements(body)):
            raise NeedsUnknown
        self._is_skimming = True
        try:
            super().run_batches(var, start, stop, body, one_by_one)
        finally:
            self._is_skimming = False

    def plan_for(self, var: ir.Var, extent: int, body: ir.Stmt) -> Plan:
        if self._is_skimming:
            return Plan(Loop(var, extent), body, self, _SKIMMED_LANES)
        return super().plan_for(var, extent, body)

    def rule_for(self, node: ir.Node) -> Rule:
        rule = super().rule_for(node)
        if isinstance(node, ir.Store) and lookup.meaning_of(node) is nodes.store:
            return _skimmed_store if self._is_skimming else partial(_store, rule)
        return rule

    def store_by(self, rule: Rule, node: ir.Store) -> None:
        location = (*node.indices, *filter(None, [node.predicate]))
        is_fixed = not any(isinstance(part, ir.Load) for each in location for part in walk.subexpressions(each))
        self._unknown = False if is_fixed else None
        try:
            rule(self, node)
        except IRError as error:
            if error.code != codes.LIMIT_EXCEEDED and self._unknown is not None and np.any(self._unknown):
                raise NeedsUnknown from None  # what stands in for an unknown value may be all that is wrong
            raise
        finally:
            self._unknown = None

    def fetch(self, place: Place, selection: Selection) -> Value:
        if self._is_skimming:
            raise NeedsUnknown
        return super().fetch(place, selection)

    def unreadable(self, marks: Array, lanes: Array) -> None:
        if not np.all(marks[lanes] == np.frombuffer(bytes([UNKNOWN]) * marks.itemsize, marks.dtype)):
            raise Unbatchable
        if self._unknown is None:
            raise NeedsUnknown
        self._unknown = self._unknown | lanes

    def write(self, place: Place, value: Value) -> None:
        if self._is_skimming:
            self._mark(place, Selection(place.address // place.buffer.dtype.scalar.size, self.domain.active, self.rank))
        else:
            super().write(place, value)

    def deposit(self, place: Place, selection: Selection, value: Value) -> None:
        super().deposit(place, selection, value)
        if self._unknown is not None and np.any(self._unknown):
            active = self._unknown & (True if selection.active is None else selection.active)
            self._mark(place, Selection(selection.position, active, self.rank))

    def _mark(self, place: Place, selection: Selection) -> None:
        marks = plane_of(place.storage.marks, place.buffer.dtype.scalar)
        self.spend_on(int(np.prod(selection.shape)))
        self.forget()
        unknown = np.frombuffer(bytes([UNKNOWN]) * marks.itemsize, marks.dtype)[0]
        self.overwrite(place.storage, "marks", marks, selection, unknown)


def _store(rule: Rule, m: Any, node: ir.Store) -> None:
    m.store_by(rule, node)


def _skimmed_store(m: Any, node: ir.Store) -> None:
    for indices, part, enabled in m.each_lane(node.value.dtype.lanes, partial(nodes.location, m, node)):
        m.when(
            enabled, lambda indices=indices, part=part: m.write(m.locate(node.buffer, indices, part, store=True), None)
        )
