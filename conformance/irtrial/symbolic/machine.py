"""A machine that goes through a program once, for every size and all data. A loop's body stands for any iteration."""

from collections.abc import Sequence
from typing import Any

from bufir import ir
from bufir.ir.walk import statements
from irtrial.oracle import Jump, Monitor, Place, Value
from irtrial.oracle.machine import Action
from irtrial.symbolic import terms
from irtrial.symbolic.floats import real, unknown
from irtrial.symbolic.invariants import Carry
from irtrial.symbolic.memory import Carried, Held, Memory, cell_type
from irtrial.symbolic.recorder import Effects, Recorder, Stopped
from irtrial.symbolic.records import Access, Entered, Loop, Point
from irtrial.symbolic.terms import Inexpressible, Role, Sort, Symbol, Term, all_of, bounds, negation
from irtrial.symbolic.traversal import follows

_ENDLESS = 1 << 62


class SymbolicMachine(Recorder):
    def __init__(self, module: ir.Module, effects: Effects, monitor: Monitor | None = None) -> None:
        super().__init__(module, effects, monitor)
        self._carries: dict[Symbol, Carry] = {}
        self._returns: list[tuple[Value, Value]] = []
        self._call_depth = 0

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

    def choose(self, dtype: ir.DType, condition: Value, then: Action, otherwise: Action) -> Value:
        if (value := super().choose(dtype, condition, then, otherwise)) is None:
            raise Stopped  # the path rules out both arms
        return value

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
