"""The half of the symbolic machine that notes what must hold and what is accessed, under the current path."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

from bufir import codes, ir
from bufir.errors import IRError
from irtrial.oracle import Layout, Machine, Monitor, Place, Pointer, Value, Window, buffers
from irtrial.symbolic.domain import Terms
from irtrial.symbolic.memory import Memory
from irtrial.symbolic.records import Access, Entered, Loop, Obligation, Point, Storage, Trace
from irtrial.symbolic.terms import Inexpressible, Sort, Symbol, Term, conjuncts
from irtrial.symbolic.traversal import follows, is_about_arguments

Effects = dict[ir.Node, set[Any]]
"""For each loop, the origins of the storages that it writes, and the kinds of jump that leave it."""


class Stopped(Exception):
    """No run gets past this point."""


class Recorder(Machine):
    """What a loop writes must be known as it starts. A run that learns more sets `has_learnt`, and is done again."""

    most_nodes = 400_000
    """Calls are followed each time, so a small module can ask for very many."""

    def __init__(self, module: ir.Module, effects: Effects, monitor: Monitor | None = None) -> None:
        super().__init__(module, Terms(self._oblige, self._prefer), monitor)
        self.trace, self.effects, self.has_learnt = Trace(module), effects, False
        self.is_guess = self._is_aside = False
        self.path: tuple[Term, ...] = ()
        self.loops: tuple[Loop, ...] = ()
        self.blocks: tuple[Entered, ...] = ()
        self.memories: dict[Storage, Memory] = {}
        self.whole_buffers: set[ir.Buffer] = set()
        """Those in which an index that is in bounds is sure to have an address that is."""
        self.on_allocation: Callable[[ir.Buffer, Layout], None] = lambda buffer, layout: None
        self._order, self._nodes_left = count(), self.most_nodes
        self._overflows: defaultdict[Term, dict[Obligation, None]] = defaultdict(dict)
        self._operand_overflows: dict[Obligation, None] = {}

    def here(self) -> Point:
        return Point(self.node, self.path, self.loops, self.blocks, next(self._order))

    def assume(self, condition: Value) -> None:
        """The run goes on only where `condition` holds."""
        if condition is False:
            raise Stopped
        self.path += tuple([each for each in conjuncts(condition) if not follows(self.path, each)])

    def aside(self, node: ir.Expr) -> Value | None:
        """The value of an expression that the program itself does not evaluate, or None if it never has one."""
        before = self.path, self.monitor, self.trace
        self.monitor, self.trace, self._is_aside = None, Trace(self.module, inputs=self.trace.inputs), True
        try:
            return self.value(node)
        except Stopped:
            return None
        finally:
            before[2].gaps += self.trace.gaps
            self.path, self.monitor, self.trace = before
            self._is_aside = False

    def _oblige(self, holds: Value, code: codes.ErrorCode, message: str, shown: tuple[Any, ...], hint: str) -> None:
        is_stated = code == codes.ASSERTION_FAILED or (code == codes.FALSE_ASSUMPTION and is_about_arguments(holds))
        for part in conjuncts(holds):
            if not follows(self.path, part):
                obligation = Obligation(self.here(), part, code, message, shown, hint)
                self.trace.obligations.append(obligation)
                if is_stated:
                    self.trace.preconditions.append(obligation)
                elif code == codes.INTEGER_OVERFLOW:
                    self._operand_overflows[obligation] = None
        if holds is False or is_stated:
            self.assume(holds)

    def _prefer(self, holds: Value) -> None:
        self.trace.preferences += [(self.here(), part) for part in conjuncts(holds) if not follows(self.path, part)]

    # Evaluating

    def value(self, node: ir.Expr) -> Value:
        self._nodes_left -= 1
        if self._nodes_left < 0:
            raise Inexpressible(f"it takes more than {self.most_nodes:,} steps to follow")
        outer, self._operand_overflows = self._operand_overflows, {}
        try:
            value = super().value(node)
            if type(value) is Term and value.sort is Sort.INT:
                if self._operand_overflows and not isinstance(node, ir.Load | ir.Conditional):
                    self._overflows[value] |= self._operand_overflows
                outer |= self._overflows.get(value, {})
            return value
        finally:
            self._operand_overflows = outer

    def run(self, node: ir.Stmt) -> None:
        self._operand_overflows = {}
        super().run(node)

    def follow(self, rule: Any, node: ir.Node, lane: int) -> Value:
        try:
            return super().follow(rule, node, lane)
        except (Inexpressible, IRError, TypeError, AttributeError) as reason:
            # The last two come of a rule that hands a term to what takes only a number.
            if not self.trace.gaps:
                self.trace.gaps.append((node, reason.message if isinstance(reason, IRError) else str(reason)))
            raise Inexpressible from reason

    # Memory

    def add_storage(self, storage: Storage, on_entry: Callable[[ir.DType], Symbol] | None = None) -> Storage:
        self.trace.storages.append(storage)
        self.memories[storage] = Memory(storage, on_entry, self.is_guess)
        return storage

    def new_storage(self, buffer: ir.Buffer, size: Value) -> Storage:
        self.whole_buffers.add(buffer)
        return self.add_storage(Storage(buffer, size, not buffer.strides, self.here()))

    def define_buffer(self, buffer: ir.Buffer, data: Pointer, layout: Layout) -> None:
        super().define_buffer(buffer, data, layout)
        self.trace.windows.append((buffer, self.windows[buffer]))
        if data.storage.allocated and data.storage.origin is buffer:
            self.on_allocation(buffer, layout)
        if isinstance(self.node, ir.MatchBuffer) and self.node.source.buffer in self.whole_buffers:
            self.whole_buffers.add(buffer)

    def locate(self, buffer: ir.Buffer, indices: Sequence[Value], part: int, *, store: bool) -> Place:
        pointer, layout = self.windows[buffer]
        if buffer in self.whole_buffers or (pointer.copy and pointer.copy[0] is buffer):
            pointer = pointer._replace(low=-(1 << 2000), high=1 << 2000)
        return buffers.locate(self.domain, buffer, Window(pointer, layout), indices, part, store=store)

    def _access(self, place: Place, is_store: bool, value: Value = None) -> Access:
        access = Access(self.here(), place, self.windows[place.buffer], is_store, value)
        if self._is_aside:
            return access
        place.storage.accesses.append(access)
        for index in place.indices:
            for overflow in self._overflows.get(index, ()) if type(index) is Term else ():
                overflow.feeds.append(access)
        return access

    def read(self, place: Place) -> Value:
        access = self._access(place, False)
        access.value = self.memories[place.storage].read(access)
        return access.value

    def write(self, place: Place, value: Value) -> None:
        if value is None:
            raise Inexpressible("it makes memory uninitialised again")
        self.memories[place.storage].write(self._access(place, True, value))
        allocated = place.storage.allocated
        self._learn(place.storage.origin, self.loops[len(allocated.loops) if allocated else 0 :])

    def _learn(self, effect: Any, loops: Sequence[Loop]) -> None:
        for loop in loops:
            if effect not in self.effects[loop.node]:
                self.effects[loop.node].add(effect)
                self.has_learnt = True
