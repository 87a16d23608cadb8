"""A machine that goes through a program once, for every size and all data. A loop's body stands for any iteration."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

from bufir import codes, ir
from bufir.errors import IRError
from bufir.ir.walk import statements
from irtrial.oracle import Jump, Layout, Machine, Monitor, Place, Pointer, Value, Window, buffers
from irtrial.oracle.machine import Action
from irtrial.symbolic import terms
from irtrial.symbolic.domain import Terms, real, unknown
from irtrial.symbolic.invariants import Carry
from irtrial.symbolic.memory import Carried, Held, Memory, cell_type
from irtrial.symbolic.records import Access, Entered, Loop, Obligation, Point, Storage, Trace
from irtrial.symbolic.terms import Inexpressible, Role, Sort, Symbol, Term, all_of, bounds, conjuncts, negation
from irtrial.symbolic.traversal import follows, is_about_arguments

_ENDLESS = 1 << 62

Effects = dict[ir.Node, set[Any]]
"""For each loop, the origins of the storages that it writes, and the kinds of jump that leave it."""


class Stopped(Exception):
    """No run gets past this point."""


class SymbolicMachine(Machine):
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
        self._carries: dict[Symbol, Carry] = {}
        self._returns: list[tuple[Value, Value]] = []
        self._call_depth = 0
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

    # Control

    def guarded(self, condition: Value, action: Action) -> Value:
        outer = self.path
        if follows(outer, negation(condition)):
            return None
        self.assume(condition)
        entered, result = len(self.path), None
        try:
            result = action()
            goes_on = all_of(self.path[entered:])
        except (Jump, Stopped):
            goes_on = False
        certain, self.path = entered == len(outer), outer
        self.assume(goes_on if certain else terms.implication(condition, goes_on))
        return result

    def jump(self, kind: type[ir.Break | ir.Continue | ir.Return], value: Value = None) -> None:
        if kind is ir.Return:
            self._returns.append((all_of(self.path), value))
            self._learn(kind, self.loops[self._call_depth :])
        elif kind is ir.Break:
            self._learn(kind, self.loops[-1:])
        raise Jump(kind, value)

    def call(self, function: ir.Function, args: Sequence[Value]) -> Value:
        outer, path = (self._returns, self._call_depth), self.path
        returns: list[tuple[Value, Value]] = []
        self._returns, self._call_depth = returns, len(self.loops)
        first_loop = len(self.trace.loops)
        try:
            self.follow(lambda m, _: m.bind_parameters(function, args), function, 0)
            self.run(function.body)
            returns.append((all_of(self.path), None))
        except (Jump, Stopped):
            pass
        finally:
            self._returns, self._call_depth = outer
        self.path = path
        if any(ir.Return in self.effects[loop.node] for loop in self.trace.loops[first_loop:]):
            return self._any_of(function, [value for _, value in returns if value is not None])
        self.assume(terms.any_of([where for where, _ in returns]))
        result = None
        for where, value in reversed(returns if function.returns else []):
            if value is not None:
                result = value if result is None else self._merged(function, where, value, result)
        return result

    def _merged(self, function: ir.Function, condition: Value, a: Value, b: Value) -> Value:
        assert function.returns
        if isinstance(a, list):
            return [self._merged(function, condition, *pair) for pair in zip(a, b, strict=True)]
        return self.domain.choose(function.returns.scalar, condition, a, b)

    def _any_of(self, function: ir.Function, values: list[Value]) -> Value:
        """What a function returns from within a loop."""
        dtype = function.returns
        if dtype is None:
            return None
        if dtype is ir.HANDLE:
            raise Inexpressible("it returns a pointer from a loop")
        flows = [real(lane) for value in values for lane in (value if isinstance(value, list) else [value])]
        ends = (min(bounds(each)[0] for each in flows), max(bounds(each)[1] for each in flows)) if flows else None
        counters = [loop.counter for loop in self.loops]
        lanes = [
            unknown(function.name, Role.ESTIMATE, dtype.scalar, ends, flows=flows)(*counters)
            for _ in range(dtype.lanes)
        ]
        return lanes if dtype.lanes > 1 else lanes[0]

    def inside(self, node: ir.Stmt, action: Action) -> None:
        outer = self.blocks
        if isinstance(node, ir.Block):
            self.blocks += (Entered(node, tuple([self.variables[axis.var] for axis in node.axes]), len(self.loops)),)
        try:
            super().inside(node, action)
        finally:
            self.blocks = outer

    def loop(self, var: ir.Var, start: Value, stop: Value, body: ir.Stmt) -> None:
        node: Any = self.node
        if self.monitor:
            self.monitor.start_loop(self, node, start, stop)
        if follows(self.path, stop <= start):
            return
        # A bound that does not fit its type has stopped the run.
        low, high = max(bounds(start)[0], var.dtype.min_int), min(bounds(stop)[1], var.dtype.max_int) - 1
        if low > high:
            return
        counter = Symbol(var.name, Role.COUNTER, Sort.INT, low, high, [start, stop])()

        def iteration() -> None:
            self.define(var, start if terms.identical(stop - start, 1) else counter)
            self.inside(node, lambda: self.run(body))

        self._iterate(Loop(node, var, counter, start, stop), body, iteration)

    def repeat(self, condition: ir.Expr, body: ir.Stmt) -> None:
        node, counter = self.node, Symbol("iteration", Role.COUNTER, Sort.INT, 0, _ENDLESS)()

        def iteration() -> None:
            holds = self.value(condition)
            counter.data.flows.append(holds)
            self.when(holds, lambda: self.run(body))

        self._iterate(Loop(node, None, counter, 0, _ENDLESS + 1), body, iteration)
        if ir.Break not in self.effects[node]:
            known = len(self.trace.obligations)  # the last test is one of the iterations above
            self.assume(negation(self.value(condition)))
            del self.trace.obligations[known:]

    def _iterate(self, loop: Loop, body: ir.Stmt, iteration: Action) -> None:
        effects, outside = self._effects_of(loop, body), self.here()
        written = [memory for storage, memory in self.memories.items() if storage.origin in effects]
        carries = {memory: self._carry(memory, outside) for memory in written}
        marks = {memory: (len(memory.history), len(memory.storage.accesses)) for memory in written}
        done, may_end_early = loop.counter - loop.start, loop.var is None or bool({ir.Break, ir.Return} & effects)
        self.trace.loops.append(loop)
        self.loops += (loop,)
        self.assume((loop.counter >= loop.start) & (loop.counter < loop.stop))
        entered = self.here()
        for memory, carry in carries.items():
            held = carry and Held((), memory.storage.origin.dtype, carry.after(done))
            memory.history.append(held or Carried(len(self.loops)))
        if may_end_early:
            self.assume((done == 0) | self._estimate(Sort.BOOL, 0, 1, entered))
        try:
            iteration()
        except (Jump, Stopped):
            pass
        finally:
            self.path, self.loops = outside.path, outside.loops
        trips = terms.choice(loop.stop > loop.start, loop.stop - loop.start, 0)
        if may_end_early:
            some = self._estimate(Sort.INT, 0, bounds(trips)[1], outside)
            trips = terms.choice(some < trips, some, trips)
        for memory, carry in carries.items():
            length, known = marks[memory]
            if carry:
                carry.conclude(loop, entered.reached, self._held(memory, entered), self._carries)
                self._carries[carry.symbol] = carry
            stores = [each for each in memory.storage.accesses[known:] if each.is_store]
            held = carry and Held(outside.path, memory.storage.origin.dtype, carry.after(trips))
            memory.history[length:] = [held or Carried(len(self.loops), stores)]
        if ir.Return in effects:
            self.assume(self._estimate(Sort.BOOL, 0, 1, outside))

    def _effects_of(self, loop: Loop, body: ir.Stmt) -> set[Any]:
        if loop.node not in self.effects:
            stored = [stmt.buffer for stmt in statements(body) if isinstance(stmt, ir.Store)]
            self.effects[loop.node] = {
                self.windows[each].pointer.storage.origin for each in stored if each in self.windows
            }
        return self.effects[loop.node]

    def _carry(self, memory: Memory, outside: Point) -> Carry | None:
        dtype = cell_type(memory.storage)
        if dtype is None or memory.storage.origin not in self.windows:
            return None
        first = self._held(memory, outside)
        memory.flows.append(first)
        return Carry(memory.storage.origin.name, dtype, outside, first, memory.flows)

    def _held(self, memory: Memory, point: Point) -> Value:
        buffer: Any = memory.storage.origin
        place = Place(buffer, [0] * len(buffer.shape), memory.storage, 0)
        return memory.read(Access(point, place, self.windows[buffer], False, None))

    def _estimate(self, sort: Sort, low: int, high: int, point: Point) -> Term:
        return Symbol("exit", Role.ESTIMATE, sort, low, high)(*point.counters)
