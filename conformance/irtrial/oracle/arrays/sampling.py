"""Computing some of the outputs of a kernel that is too long to run whole.

Of a long loop only the first, the middle and the last iterations are run. The rest are skimmed: their footprint
marks the elements that they may write as unknown, which takes no longer for a long reduction than for a short one.
Whatever is then computed from an unknown element is unknown too. What is left is exactly what a whole run would give.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from bufir import codes, ir
from bufir.errors import IRError
from bufir.ir import walk
from irtrial.oracle import lookup, nodes
from irtrial.oracle.arguments import Arguments
from irtrial.oracle.arrays.folds import Link
from irtrial.oracle.arrays.integers import Array, Unbatchable
from irtrial.oracle.arrays.memory import NumberArrays, plane_of
from irtrial.oracle.arrays.numbers import ArrayNumbers
from irtrial.oracle.arrays.plan import Loop, Plan
from irtrial.oracle.arrays.selection import Selection
from irtrial.oracle.buffers import Place
from irtrial.oracle.domain import Value
from irtrial.oracle.limits import Budget, certain_steps
from irtrial.oracle.lookup import Rule
from irtrial.oracle.memory import UNKNOWN, UNWRITTEN, Storage
from irtrial.oracle.rewrites.footprint import Footprint
from irtrial.oracle.rewrites.uses import names

_STEPS_PER_ITERATION = 6
"""Of the budget, for each iteration of a nest that is run. That leaves room for dozens of nests."""
_TRIED_ITERATIONS = 64
_SKIMMED_LANES = 1 << 20
_DENSEST_FOOTPRINT = 4
"""Stores for each element. Past this, a footprint that is long as well is taken to cover its whole buffer."""

OneByOne = Callable[[int, int], bool]


class NeedsUnknown(Exception):
    """A branch, a bound or an address depends on a value that was not computed."""


class _Unwritten(Unbatchable):
    pass


def sample(module: ir.Module, args: Sequence[Any], budget: Budget) -> dict[str, Array]:
    m = _Sampler(module, ArrayNumbers(), budget)
    m.allowed = codes.PROMISES
    arguments = Arguments(module.entry, args, m)
    try:
        if module.entry.returns:
            raise NeedsUnknown
        with np.errstate(all="ignore"):
            m.call(module.entry, arguments.values)
    except _Unwritten:
        raise IRError(codes.UNINITIALISED_READ, "a sample reads what has not been written") from None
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
        self._longest = self.budget.max_steps // _STEPS_PER_ITERATION
        """If one iteration of a loop holds more, the loops within it are sampled in turn."""
        self._allowance: float = self._longest
        self._unknown: Any = None
        """Within a store to a place that depends on no memory: the lanes whose value is unknown."""

    def run_batches(self, var: ir.Var, start: int, stop: int, body: ir.Stmt, one_by_one: OneByOne) -> bool:
        allowance, extent = self._allowance, stop - start
        paths = self.plan_for(var, extent, body).paths
        iterations = sum([path.elements for path in paths])
        # A part of a reduction gives no result.
        most = max([path.elements for path in paths], default=0)
        is_whole = iterations <= allowance or all(var in path.reductions for path in paths if path.elements == most)
        is_long = not is_whole and iterations / extent > self._longest
        # An element may be computed from its neighbour, so a window is two wide if it can be.
        narrowest = 2 if 2 * iterations / extent <= allowance else 1
        width = extent if is_whole else max(int(allowance * extent // iterations // 3), narrowest)
        at, starts = start, [start, (start + stop - width) // 2, stop - width]
        for first, end in [(each, each + width) for each in starts] if 3 * width < extent else [(start, stop)]:
            self._skim(var, at, first, body)
            run = one_by_one if is_long else partial(super().run_batches, var, body=body, one_by_one=one_by_one)
            try:
                if not self._window(partial(run, first, end), allowance / min(extent, 3) if is_long else math.inf):
                    return False
            except NeedsUnknown:
                self._skim(var, first, end, body)
            at = end
        return True

    def _one_by_one(self, var: ir.Var, body: ir.Stmt, start: int, stop: int) -> bool:
        """This is slow here, so a loop that cannot finish is given up early."""
        before, end = self.budget.steps_left, min(start + _TRIED_ITERATIONS, stop)
        if not super()._one_by_one(var, body, start, end):
            return False
        if end < stop and certain_steps(body) is not None:
            self.budget.foresee((before - self.budget.steps_left) / _TRIED_ITERATIONS * (stop - end))
        return super()._one_by_one(var, body, end, stop)

    def _window(self, run: Callable[[], bool], allowance: float) -> bool:
        outer, self._allowance = self._allowance, allowance
        try:
            return run()
        finally:
            self._allowance = outer

    def _skim(self, var: ir.Var, start: int, stop: int, body: ir.Stmt) -> None:
        if start == stop:
            return
        footprint = Footprint(body, self.module.entry)
        if _may_end_loop(body) or not all(root in self.variables for root in footprint.written):
            raise NeedsUnknown
        storages = {root: self.variables[root].storage for root in footprint.written}
        for root, storage in storages.items():
            skimmer, program = _Skimmer(self, set(storages.values())), footprint.program(root)
            if program is None or not skimmer.marks(Loop(var, stop - start), start, program, storage, self._allowance):
                np.frombuffer(storage.marks, np.uint8)[:] = UNKNOWN
            skimmer.release()
        self.forget()

    def rule_for(self, node: ir.Node) -> Rule:
        rule = super().rule_for(node)
        is_store = isinstance(node, ir.Store) and lookup.meaning_of(node) is nodes.store
        return partial(_store, rule) if is_store else rule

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

    def scan(self, node: ir.Store, place: Place, load: ir.Load, link: Link) -> bool:
        is_done = super().scan(node, place, load, link)
        if is_done and np.any(self._unknown):  # all that follows such a lane is unknown too
            raise NeedsUnknown
        return is_done

    def unreadable(self, marks: Array, lanes: Array) -> None:
        if not np.all(marks[lanes] == _unknown_mark(marks)):
            raise _Unwritten if (marks[lanes].view(np.uint8) == UNWRITTEN).any() else Unbatchable
        if self._unknown is None:
            raise NeedsUnknown
        self._unknown = self._unknown | lanes

    def deposit(self, place: Place, selection: Selection, value: Value) -> None:
        super().deposit(place, selection, value)
        if self._unknown is not None and np.any(self._unknown):
            active = self._unknown & (True if selection.active is None else selection.active)
            marks = plane_of(place.storage.marks, place.buffer.dtype.scalar)
            unknown = Selection(selection.position, active, self.rank)
            self.forget()
            self.overwrite(place.storage, "marks", marks, unknown, _unknown_mark(marks))


class _Skimmer(NumberArrays):
    """Runs a footprint on a sampler's memory. A mark too many does no harm, so it keeps no order and undoes nothing."""

    def __init__(self, sampler: _Sampler, changing: set[Storage]) -> None:
        super().__init__(sampler.module, ArrayNumbers(), sampler.budget)
        self.variables, self.windows, self.node = dict(sampler.variables), dict(sampler.windows), sampler.node
        self._changing = changing

    def marks(self, loop: Loop, start: int, program: ir.Seq, storage: Storage, allowance: float) -> bool:
        """False if that would take long, or fails, as an arm that would not have been taken may."""
        stores = sum([path.elements for path in self.plan_for(*loop, program).paths])
        size = next(each.buffer.dtype.size for each in walk.statements(program) if isinstance(each, ir.Store))
        if stores > max(allowance / 3, _DENSEST_FOOTPRINT * len(storage.marks) // size):
            return False
        try:
            self.loop(loop.var, start, start + (loop.extent if loop.var in names(program) else 1), program)
        except (NeedsUnknown, Unbatchable, IRError):
            return False
        return True

    def plan_for(self, var: ir.Var, extent: int, body: ir.Stmt) -> Plan:
        return Plan(Loop(var, extent), body, self, _SKIMMED_LANES)

    def fetch(self, place: Place, selection: Selection) -> Value:
        if place.storage in self._changing:  # by another name
            raise NeedsUnknown
        return super().fetch(place, selection)

    def unreadable(self, marks: Array, lanes: Array) -> None:
        raise NeedsUnknown

    def write(self, place: Place, value: Value) -> None:
        marks = plane_of(place.storage.marks, place.buffer.dtype.scalar)
        self._select(place).put(marks, _unknown_mark(marks))


def _unknown_mark(marks: Array) -> Any:
    return np.frombuffer(bytes([UNKNOWN]) * marks.itemsize, marks.dtype)[0]


def _may_end_loop(body: ir.Stmt, is_nested: bool = False) -> bool:
    return any(
        isinstance(stmt, ir.Return)
        or (isinstance(stmt, ir.Break) and not is_nested)
        or any(_may_end_loop(each, is_nested or isinstance(stmt, ir.For | ir.While)) for each in ir.bodies(stmt))
        for stmt in ir.as_seq(body).stmts
    )


def _store(rule: Rule, m: Any, node: ir.Store) -> None:
    m.store_by(rule, node)
