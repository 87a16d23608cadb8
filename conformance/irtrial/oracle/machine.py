"""What the meaning of a node is written against. It walks a program over any domain."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NoReturn, TypeVar

from bufir import codes, ir
from bufir.errors import IRError
from irtrial.oracle import buffers
from irtrial.oracle.buffers import Ban, Layout, Place, Pointer, Window
from irtrial.oracle.domain import Domain, Value
from irtrial.oracle.lookup import Rule, meaning_of
from irtrial.oracle.monitor import Monitor

_Result = TypeVar("_Result")
Action = Callable[[], Any]


class Jump(Exception):
    """A `break`, `continue` or `return` on its way out, through whatever rules stand between."""

    def __init__(self, kind: type[ir.Stmt], value: Value = None) -> None:
        self.kind, self.value = kind, value

    def ends_loop(self) -> bool:
        """For the loop that has caught it. A `return` goes on its way."""
        if self.kind is ir.Return:
            raise self
        return self.kind is ir.Break


class Machine(ABC):
    """The state of a run. A subclass says how control flows and what memory is.

    A vector is evaluated a lane at a time, so the rule for an expression deals with one lane, and a lazy operand is
    just one that is not asked for. No function calls itself, so one slot for each variable and buffer will do.
    """

    def __init__(self, module: ir.Module, domain: Domain, monitor: Monitor | None = None) -> None:
        self.module, self.domain, self.monitor = module, domain, monitor
        self.require = domain.require
        self.node: ir.Node = module
        """The node whose rule is at work."""
        self.lane = 0
        """The lane that is wanted of that node."""
        self.variables: dict[ir.Var, Value] = {}
        self.windows: dict[ir.Buffer, Window] = {}
        self.allowed: Collection[str] = ()
        """The codes of the promises that the program may break."""
        self.stored: set[ir.Node] = set()
        """The nodes that have written something."""
        self._rules: dict[ir.Node, Rule] = {}
        self._known_lanes: dict[tuple[ir.Expr, int], Value] | None = None

    # Evaluating

    def value(self, node: ir.Expr) -> Value:
        """The value of a scalar, or the wanted lane of a vector."""
        return self.follow(self.rule_for(node), node, self.lane if node.dtype.lanes > 1 else 0)

    def run(self, node: ir.Stmt) -> None:
        self.follow(self.rule_for(node), node, 0)

    def lane_of(self, node: ir.Expr, lane: int) -> Value:
        """Another lane than the wanted one. It is worked out once, however many lanes ask for it."""
        known, key = self._known_lanes, (node, lane if node.dtype.lanes > 1 else 0)
        if known is not None and key in known:
            return known[key]
        wanted, self.lane = self.lane, key[1]
        self._known_lanes = lanes = {} if known is None else known
        try:
            value = lanes[key] = self.value(node)
        finally:
            self.lane, self._known_lanes = wanted, known
        return value

    def lanes(self, node: ir.Expr) -> list[Value]:
        """Every lane of `node`. A scalar has one."""
        if node.dtype.lanes == 1:
            return [self.value(node)]
        known = self._known_lanes
        if known is not None and (node, -1) in known:
            return known[node, -1]  # type: ignore[no-any-return]
        values = self.each_lane(node.dtype.lanes, partial(self.value, node))
        if known is not None:
            known[node, -1] = values
        return values

    def whole(self, node: ir.Expr) -> Value:
        """What a variable holds: a scalar's value, or the list of a vector's lanes."""
        return self.value(node) if node.dtype.lanes == 1 else self.lanes(node)

    def each_lane(self, count: int, evaluate: Callable[[], _Result]) -> list[_Result]:
        wanted, known, results = self.lane, self._known_lanes, []
        self._known_lanes = {} if known is None else known
        try:
            for self.lane in range(count):
                results.append(evaluate())
        finally:
            self.lane, self._known_lanes = wanted, known
        return results

    def rule_for(self, node: ir.Node) -> Rule:
        return self._rules.get(node) or self._rules.setdefault(node, meaning_of(node))

    def follow(self, rule: Rule, node: ir.Node, lane: int) -> Value:
        """Apply a rule. A fault that has no place in the text yet takes that of `node`."""
        outer, wanted = self.node, self.lane
        self.node, self.lane = node, lane
        try:
            return rule(self, node)
        except IRError as error:
            raise located(error, node) from None
        finally:
            self.node, self.lane = outer, wanted

    def stop(self, code: codes.ErrorCode, message: str, *shown: Any) -> NoReturn:
        self.require(False, code, message, *shown)
        raise AssertionError("`require(False)` returned")

    # Definitions

    def define(self, var: ir.Var, value: Value) -> None:
        self.variables[var] = value

    def layout(self, buffer: ir.Buffer) -> Layout:
        """The layout that `buffer` declares."""
        return buffers.declared_layout(self.domain, buffer, tuple([self.value(part) for part in buffer.layout]))

    def window(self, buffer: ir.Buffer) -> Window:
        return self.windows[buffer]

    def define_buffer(self, buffer: ir.Buffer, data: Pointer, layout: Layout) -> None:
        """Define `buffer`, and its `data`, on memory that exists."""
        self.variables[buffer.data] = data
        self.windows[buffer] = Window(data, layout)

    def allocate(self, buffer: ir.Buffer) -> None:
        """Define `buffer` on new, uninitialised memory."""
        layout = self.layout(buffer)
        size = layout.room(self.domain) * buffer.dtype.size
        self.define_buffer(buffer, Pointer(self.new_storage(buffer, size), 0, 0, size, buffer.name), layout)
        if self.monitor:
            self.monitor.allocate(self, buffer)

    def bind_layout(self, buffer: ir.Buffer, actual: Layout, unknown: Sequence[ir.Var], code: codes.ErrorCode) -> None:
        """Give each of `unknown` the value at its first place in the buffer's layout."""
        values = (*actual.shape, *actual.strides[: len(buffer.strides)], actual.offset)
        for var in unknown:
            value, message = values[buffer.layout.index(var)], "`{}` of `{}` would be {}, which does not fit {}"
            self.require(self.domain.fits(var.dtype, value), code, message, var.name, buffer.name, value, var.dtype)
            self.define(var, value)

    def bind_parameters(self, function: ir.Function, args: Sequence[Value]) -> None:
        """A buffer takes a pointer to its first element. The function's size variables are already defined."""
        given = dict(zip(function.params, args, strict=True))
        for param, arg in given.items():
            if isinstance(param, ir.Var):
                self.define(param, arg)
        windows = {
            buffer: buffers.parameter_window(self.domain, buffer, given[buffer], self.layout(buffer))
            for buffer in function.buffer_params
        }
        for buffer, (data, layout) in windows.items():
            for other, (neighbour, _) in windows.items() if function.noalias else ():
                if other is not buffer and (overlap := data.overlaps(neighbour)) is not False:
                    reason = f"`{buffer.name}` overlaps `{other.name}`, and `{function.name}` is declared noalias"
                    data = data._replace(bans=(Ban(overlap, codes.FORBIDDEN_ALIAS, reason), *data.bans))
            self.define_buffer(buffer, data, layout)

    # Memory

    def load(self, buffer: ir.Buffer, indices: Sequence[Value], part: int = 0) -> Value:
        """The element at `indices`, or lane `part` of it if elements are vectors."""
        place = self.locate(buffer, indices, part, store=False)
        value = self.read(place)
        if self.monitor:
            self.monitor.load(self, place, value)
        return value

    def store(self, buffer: ir.Buffer, indices: Sequence[Value], value: Value, part: int = 0) -> None:
        """With None for `value`, the element becomes uninitialised."""
        place = self.locate(buffer, indices, part, store=True)
        if self.monitor:
            self.monitor.store(self, place, value)
        self.write(place, value)
        self.stored.add(self.node)

    def locate(self, buffer: ir.Buffer, indices: Sequence[Value], part: int, *, store: bool) -> Place:
        return buffers.locate(self.domain, buffer, self.windows[buffer], indices, part, store=store)

    @abstractmethod
    def new_storage(self, buffer: ir.Buffer, size: Value) -> Any: ...

    @abstractmethod
    def read(self, place: Place) -> Value: ...

    @abstractmethod
    def write(self, place: Place, value: Value) -> None: ...

    # Control

    def when(self, condition: Value, then: Action, otherwise: Action | None = None) -> None:
        self._only_where(condition, then)
        if otherwise:
            self._only_where(self.domain.negate(condition), otherwise)

    def choose(self, dtype: ir.DType, condition: Value, then: Action, otherwise: Action) -> Value:
        """Evaluates only the arm that is chosen."""
        a, b = self._only_where(condition, then), self._only_where(self.domain.negate(condition), otherwise)
        return b if a is None else a if b is None else self.domain.choose(dtype, condition, a, b)

    def _only_where(self, condition: Value, action: Action) -> Value:
        if isinstance(condition, int):
            return action() if condition else None
        # What is worked out under a condition holds only there.
        known, self._known_lanes = self._known_lanes, None if self._known_lanes is None else dict(self._known_lanes)
        try:
            return self.guarded(condition, action)
        finally:
            self._known_lanes = known

    def guarded(self, condition: Value, action: Action) -> Value:
        """Do `action` where a condition holds that is not Python's own bool. None if that is nowhere."""
        return action() if condition else None

    @abstractmethod
    def loop(self, var: ir.Var, start: Value, stop: Value, body: ir.Stmt) -> None:
        """Run `body` for each value of `var`. It catches `break` and `continue`, and tells the monitor."""

    @abstractmethod
    def repeat(self, condition: ir.Expr, body: ir.Stmt) -> None:
        """Run `body` while `condition` holds."""

    def jump(self, kind: type[ir.Break | ir.Continue | ir.Return], value: Value = None) -> None:
        raise Jump(kind, value)

    def call(self, function: ir.Function, args: Sequence[Value]) -> Value:
        self.follow(lambda m, _: m.bind_parameters(function, args), function, 0)
        try:
            self.run(function.body)
        except Jump as jump:
            return jump.value
        return None

    def inside(self, node: ir.Stmt, action: Action) -> None:
        """Do `action` as one iteration of a loop, or as the inside of a block."""
        if not self.monitor:
            action()
            return
        self.monitor.enter(self, node)
        try:
            action()
        except Jump:
            self.monitor.leave(self, node)
            raise
        except Exception:
            self.monitor.abandon(self, node)
            raise
        self.monitor.leave(self, node)

    @contextmanager
    def unobserved(self) -> Iterator[None]:
        """What is read in order to check a promise is no access of the program, so the monitor is not told."""
        monitor, self.monitor = self.monitor, None
        try:
            yield
        finally:
            self.monitor = monitor


def located(error: IRError, node: ir.Node) -> IRError:
    return error if error.span or not node.span else IRError(error.code, error.message, node.span, error.hint)
