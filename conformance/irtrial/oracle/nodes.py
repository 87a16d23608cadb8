"""What each statement does, and each expression that is not a plain operator, on any machine."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from bufir import codes, ir
from irtrial.oracle import buffers, operators
from irtrial.oracle.buffers import Layout, every
from irtrial.oracle.domain import Value
from irtrial.oracle.machine import Machine
from irtrial.seams import MEANINGS

# Expressions


@MEANINGS.defines(ir.Var)
def variable(m: Machine, node: ir.Var) -> Value:
    return m.variables[node] if node.dtype.lanes == 1 else m.variables[node][m.lane]


@MEANINGS.defines(ir.IntImm, ir.FloatImm)
def constant(m: Machine, node: ir.IntImm | ir.FloatImm) -> Value:
    return _number(m, node.dtype, node.value)


@MEANINGS.defines(ir.Logical)
def logical(m: Machine, node: ir.Logical) -> Value:
    a, b = m.value(node.a), partial(m.value, node.b)
    return m.choose(ir.BOOL, a, b, lambda: False) if isinstance(node, ir.And) else m.choose(ir.BOOL, a, lambda: True, b)


@MEANINGS.defines(ir.IfThenElse)
def if_then_else(m: Machine, node: ir.IfThenElse) -> Value:
    then, otherwise = partial(m.value, node.then), partial(m.value, node.otherwise)
    return m.choose(node.dtype.scalar, m.value(node.condition), then, otherwise)


@MEANINGS.defines(ir.Let)
def let(m: Machine, node: ir.Let) -> Value:
    lanes = node.value.dtype.lanes
    first = m.lane_of(node.value, m.lane) if lanes in (1, node.dtype.lanes) else m.lanes(node.value)
    m.define(node.var, _LanesOnDemand(m, node.value) if 1 < lanes == node.dtype.lanes else first)
    return m.value(node.body)


@MEANINGS.defines(ir.Broadcast)
def broadcast(m: Machine, node: ir.Broadcast) -> Value:
    return m.lane_of(node.value, 0)


@MEANINGS.defines(ir.Shuffle)
def shuffle(m: Machine, node: ir.Shuffle) -> Value:
    pick = node.picks[m.lane]
    for lanes in [m.lanes(vector) for vector in node.vectors]:
        if pick < len(lanes):
            break
        pick -= len(lanes)
    return lanes[pick]


@MEANINGS.defines(ir.Reinterpret)
def reinterpret(m: Machine, node: ir.Reinterpret) -> Value:
    source, target = node.value.dtype.scalar, node.dtype.scalar
    if source.size == target.size:
        return operators.reinterpret(m.domain, target, source, [m.value(node.value)], 0)
    first, byte = divmod(m.lane * target.size, source.size)
    lanes = m.lanes(node.value)[first : first + max(target.size // source.size, 1)]
    return operators.reinterpret(m.domain, target, source, lanes, byte // target.size)


@MEANINGS.defines(ir.Load)
def load(m: Machine, node: ir.Load) -> Value:
    indices, part, enabled = location(m, node)
    read, zero = partial(m.load, node.buffer, indices, part), partial(_number, m, node.dtype.scalar, 0)
    return read() if enabled is True else m.choose(node.dtype.scalar, enabled, read, zero)


class _LanesOnDemand:
    """A let within a lazy operand evaluates only the lanes of its value that are needed."""

    def __init__(self, m: Machine, value: ir.Expr) -> None:
        self._lane_of = partial(m.lane_of, value)

    def __getitem__(self, lane: int) -> Value:
        return self._lane_of(lane)


def _number(m: Machine, dtype: ir.DType, value: float) -> Value:
    return m.domain.literal(dtype, float(value)) if dtype.is_float else bool(value) if dtype.is_bool else value


def location(m: Machine, node: ir.Access) -> tuple[Sequence[Value], int, Value]:
    """For the wanted lane of an access: its indices, its lane within that element, and its predicate."""
    element, part = divmod(m.lane, node.buffer.dtype.lanes)
    indices = [m.value(index) if element == m.lane else m.lane_of(index, element) for index in node.indices]
    return indices, part, m.value(node.predicate) if node.predicate else True


# Statements


@MEANINGS.defines(ir.Store)
def store(m: Machine, node: ir.Store) -> None:
    values = m.lanes(node.value)
    locations = m.each_lane(len(values), partial(location, m, node))
    for value, (indices, part, enabled) in zip(values, locations, strict=True):
        m.when(enabled, partial(m.store, node.buffer, indices, value, part))


@MEANINGS.defines(ir.Seq)
def sequence(m: Machine, node: ir.Seq) -> None:
    for stmt in node.stmts:
        m.run(stmt)


@MEANINGS.defines(ir.If)
def conditional(m: Machine, node: ir.If) -> None:
    m.when(m.value(node.condition), partial(m.run, node.then), partial(m.run, node.otherwise))


@MEANINGS.defines(ir.For)
def loop(m: Machine, node: ir.For) -> None:
    m.loop(node.var, m.value(node.start), m.value(node.stop), node.body)


@MEANINGS.defines(ir.Bind)
def bind(m: Machine, node: ir.Bind) -> None:
    m.define(node.var, m.whole(node.value))


@MEANINGS.defines(ir.Invoke)
def invoke(m: Machine, node: ir.Invoke) -> None:
    result = m.call(m.module[node.callee], [m.whole(arg) for arg in node.args])
    if node.result:
        m.define(node.result, result)


@MEANINGS.defines(ir.Assert)
def assertion(m: Machine, node: ir.Assert) -> None:
    m.require(m.value(node.condition), codes.ASSERTION_FAILED, "{}", node.message or "an assertion failed")


@MEANINGS.defines(ir.DeclBuffer)
def declaration(m: Machine, node: ir.DeclBuffer) -> None:
    m.define_buffer(node.buffer, m.value(node.buffer.data), m.layout(node.buffer))


MEANINGS.define(ir.AllocBuffer, lambda m, node: m.allocate(node.buffer))
MEANINGS.define(ir.Evaluate, lambda m, node: m.whole(node.value))
MEANINGS.define(ir.While, lambda m, node: m.repeat(node.condition, node.body))
MEANINGS.define(ir.Break, lambda m, node: m.jump(ir.Break))
MEANINGS.define(ir.Continue, lambda m, node: m.jump(ir.Continue))
MEANINGS.define(ir.Return, lambda m, node: m.jump(ir.Return, m.whole(node.value) if node.value else None))
MEANINGS.define(ir.Attr, lambda m, node: m.run(node.body))
MEANINGS.define(ir.Barrier, lambda m, node: None)

# Blocks


@MEANINGS.defines(ir.Block)
def block(m: Machine, node: ir.Block) -> None:
    def enter() -> None:
        for axis in node.axes:
            m.define(axis.var, m.value(axis.value))
        define_buffers(m, node)
        m.inside(node, run)

    def run() -> None:
        if node.init.stmts:
            _at_start(m, reduce_axes(node), partial(m.run, node.init))
        m.run(node.body)

    m.when(m.value(node.where) if node.where else True, enter)


def reduce_axes(node: ir.Block) -> list[ir.Axis]:
    return [axis for axis in node.axes if axis.kind is ir.AxisKind.REDUCE]


def _at_start(m: Machine, axes: list[ir.Axis], action: Any) -> None:
    if axes:
        m.when(m.value(axes[0].var) == m.value(axes[0].domain.start), partial(_at_start, m, axes[1:], action))
    else:
        action()


def define_buffers(m: Machine, node: ir.Block) -> None:
    for buffer in node.allocs:
        m.allocate(buffer)
    for each in node.matches:
        m.follow(match, each, 0)


def match(m: Machine, node: ir.MatchBuffer) -> None:
    def require(holds: Value, message: str, *shown: Any) -> None:
        m.require(holds, codes.INVALID_MATCH, "`{}` " + message, buffer.name, *shown)

    buffer, ranges, (data, source) = node.buffer, node.source.ranges, m.window(node.source.buffer)
    starts = [m.value(each.start) for each in ranges]
    extents = tuple([m.value(each.stop) - at if each.stop else 1 for at, each in zip(starts, ranges, strict=True)])
    inside = [(at >= 0) & (n >= 0) & (at + n <= end) for at, n, end in zip(starts, extents, source.shape, strict=True)]
    corner = buffers.Place(node.source.buffer, starts, None, 0)
    require(every(inside), "matches extents {} at {}, whose shape is {}", extents, corner, source.shape)

    dropped = len(ranges) - len(buffer.shape)
    actual = Layout(extents[dropped:], source.strides[dropped:], source.position(starts))
    m.bind_layout(buffer, actual, node.binds, codes.INVALID_MATCH)
    values = tuple([m.value(part) for part in buffer.layout])
    stated = buffers.declared_layout(m.domain, buffer, values, separated=False)
    same = every([a == b for a, b in zip(extents, (1,) * dropped + stated.shape, strict=True)])
    require(same, "has shape {}, but its region has extents {}", stated.shape, extents)
    if buffer.strides:
        require(stated.steps_like(actual), "has strides {}, but its source has {}", stated.strides, actual.strides)
    if not (isinstance(buffer.elem_offset, ir.IntImm) and buffer.elem_offset.value == 0):
        message = "has offset {}, but its region starts at element {}"
        require(stated.offset == actual.offset, message, stated.offset, actual.offset)
    m.define_buffer(buffer, data, actual)
