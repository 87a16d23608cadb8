"""Variables, allocations and stores as C."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from bufir import codes, ir
from bufir.codegen.expressions import Expressions, Lane, crosses_lanes
from bufir.codegen.loops import LoopPlanner
from bufir.codegen.program import Failure
from bufir.codegen.scope import Memory, Variable, Writer
from bufir.codegen.syntax import Code, cast, infix, memory_type, value_type
from bufir.codegen.unit import Unit
from bufir.ir import Buffer, Expr, Var
from bufir.ir.walk import subexpressions

if TYPE_CHECKING:
    from bufir.codegen.vectors.lanes import LaneWriter

_MAX_BYTES = 2.0**40


class Storage:
    """Writes the statements that define or change something, and hold no other statement."""

    def __init__(self, planner: LoopPlanner, unit: Unit) -> None:
        self.planner = planner
        self.unit = unit
        self.writer = Writer()
        self.exprs = Expressions(self.writer, unit.support)
        self.result: Variable | None = None
        self.loops: list[ir.For] = []
        """Those round the statement being written, outermost first."""

    def define(self, var: Var) -> Variable:
        """A C variable for `var`. A vector is an array, laid out as in memory."""
        is_vector = var.dtype.lanes > 1
        ctype = memory_type(var.dtype) if is_vector else value_type(var.dtype)
        variable = self.exprs.variables[var] = self.writer.variable(var.name, ctype, is_vector)
        return variable

    def bind(self, var: Var, value: Expr) -> Variable:
        if var.dtype is ir.HANDLE:
            address, memory = self.exprs.address(value)
            variable = self.exprs.variables[var] = self.writer.variable(var.name, "void", True, memory)
            pointer = cast("void *", address) if isinstance(value, Var) else address
            self.writer.declare(variable, f"void *{variable.name} = {pointer.text};")
        elif var.dtype.lanes == 1:
            text = self.exprs.code(value).text
            self.exprs.operators.least_values[var] = value
            variable = self.define(var)
            self.writer.declare(variable, f"{variable.ctype} {variable.name} = {text};")
        else:
            variable = self.define(var)
            self.declare_array(variable, var, var.dtype.lanes, var.dtype.size)
            self.assign(variable, value)
        return variable

    def assign(self, variable: Variable, value: Expr) -> None:
        """Store `value` through a pointer, or in an array."""
        name = self.writer.use(variable, is_read=variable is self.result)
        if value.dtype.lanes == 1:
            self.writer.line(f"*{name} = {self.exprs.code(value).text};")
            return
        vectors = self.lane_writer(value)
        done = vectors.fill(name, value) if vectors else 0
        self.each_lane(done, value, lambda lane: f"{name}[{lane.text}] = {self.stored(value, lane)};")

    def lane_writer(self, whole: ir.Store | Expr) -> LaneWriter | None:
        """For a vector or its store, if vector code is worth its compile time here."""
        lanes = (whole.value if isinstance(whole, ir.Store) else whole).dtype.lanes
        if lanes < 4 or not self.planner.optimises(self.loops[0] if self.loops else None):
            return None
        from bufir.codegen.vectors.lanes import LaneWriter

        return LaneWriter(self.exprs, self.planner, self.loops[-1] if self.loops else None, whole)

    def stored(self, value: Expr, lane: Lane) -> str:
        return self.exprs.operators.to_memory(self.exprs.code(value, lane), value.dtype.scalar).text

    def each_lane(self, first: int, value: Expr, statement: Callable[[Code], str]) -> None:
        if first < value.dtype.lanes:
            with self.writer.loop("lane", "int", str(first), str(value.dtype.lanes)) as lane:
                self.writer.line(statement(Code(lane.name)))

    def alias(self, buffer: Buffer) -> None:
        data, ctype = self.exprs.variables[buffer.data], memory_type(buffer.dtype)
        assert data.memory is not None
        data.memory.alignment = max(data.memory.alignment, buffer.dtype.scalar.size)
        if data.ctype == ctype and data.is_array:
            self.exprs.buffers[buffer] = data
            return
        address, memory = self.exprs.address(buffer.data)
        variable = self.exprs.buffers[buffer] = self.writer.variable(buffer.name, ctype, True, memory)
        self.writer.declare(variable, f"{ctype} *{variable.name} = {cast(f'{ctype} *', address).text};")

    def allocate(self, buffer: Buffer) -> None:
        ctype, writer = memory_type(buffer.dtype), self.writer
        is_array = bool(buffer.shape) or buffer.dtype.lanes > 1
        variable = writer.variable(buffer.name, ctype, is_array, Memory(exclusive=True))
        self.exprs.buffers[buffer] = self.exprs.variables[buffer.data] = variable
        name, variable.is_storage = variable.name, True
        if not is_array:
            writer.declare(variable, f"{ctype} {name} = 0;")
            return
        self.unit.support.fixed("allocations")
        if count := _constant_count(buffer):
            self.declare_array(variable, buffer, count * buffer.dtype.lanes, count * buffer.dtype.size)
            return
        # The size is first taken in floats, since the extents' own type may overflow.
        size, total = Code(str(buffer.dtype.size)), Code(str(buffer.dtype.size))
        for extent in buffer.shape:
            size = infix(size, "*", self.exprs.code(_in_floats(extent)))
            total = infix(total, "*", cast("uint64_t", self.exprs.code(extent)))
        self.unit.support.fixed("constants")
        self.on_heap(variable, buffer, f"{size.text} > {_MAX_BYTES} ? UINT64_MAX : {total.text}")

    def declare_array(self, variable: Variable, owner: Buffer | Var, count: int, size: int) -> None:
        """`count` elements, which take `size` bytes."""
        if self.unit.takes_stack(size):
            alignment = 64 if size >= 64 else 8
            self.writer.declare(variable, f"_Alignas({alignment}) {variable.ctype} {variable.name}[{count}];")
        else:
            self.on_heap(variable, owner, str(size) if size <= _MAX_BYTES else "UINT64_MAX")

    def on_heap(self, variable: Variable, owner: Buffer | Var, size: str) -> None:
        unit, name = self.unit, variable.name
        status = unit.status(Failure(codes.LIMIT_EXCEEDED, f"there is no memory for `{owner.name}`", owner.span))
        allocate, release = unit.support.fixed("ir_allocate"), unit.support.fixed("ir_release")
        self.writer.line(f"__attribute__((cleanup({release}))) {variable.ctype} *{name} = {allocate}({size});")
        self.writer.line(f"if (!{name}) return {status};")

    def store(self, node: ir.Store) -> None:
        self.exprs.memory(node.buffer).written = True
        if node.value.dtype.lanes == 1:
            self.writer.line(self.lane_store(node, 0, self.stored(node.value, 0)))
        elif self.reads_other_lanes(node):
            self.staged_store(node)
        else:
            self.direct_store(node)

    def direct_store(self, node: ir.Store) -> None:
        vectors = self.lane_writer(node)
        done = vectors.store(node) if vectors else 0
        self.each_lane(done, node.value, lambda lane: self.lane_store(node, lane, self.stored(node.value, lane)))

    def lane_store(self, node: ir.Store, lane: Lane, value: str) -> str:
        guard = "" if node.predicate is None else f"if ({self.exprs.code(node.predicate, lane).text}) "
        return f"{guard}{self.exprs.element(node, lane)} = {value};"

    def reads_other_lanes(self, node: ir.Store) -> bool:
        """Whether writing one lane could change what is computed for another."""
        memory = self.exprs.memory(node.buffer)
        parts = [each for operand in (node.value, *_location(node)) for each in subexpressions(operand)]
        loads = [
            each for each in parts if isinstance(each, ir.Load) and memory.may_overlap(self.exprs.memory(each.buffer))
        ]
        if not loads:
            return False
        if not _has_distinct_lanes(node) or any(map(crosses_lanes, (node.value, *_location(node)))):
            return True
        return not all(load.buffer is node.buffer and self.same_place(load, node) for load in loads)

    def same_place(self, load: ir.Load, store: ir.Store) -> bool:
        lane = Code("lane")
        return load.dtype is store.value.dtype and self.exprs.element(load, lane) == self.exprs.element(store, lane)

    def staged_store(self, node: ir.Store) -> None:
        """Evaluate every lane, and only then write."""

        def held(name: str, value: Expr) -> Expr:
            var = Var(name, dtype=value.dtype, span=node.span)
            self.bind(var, value)
            return var

        def settled(value: Expr) -> Expr:
            reads = any(isinstance(each, ir.Load) for each in subexpressions(value))
            return held("place", value) if reads else value

        with self.writer.block(""):
            indices, predicate = tuple(map(settled, node.indices)), node.predicate and settled(node.predicate)
            staged = node.relocated(node.buffer, indices, predicate)
            self.direct_store(ir.updated(staged, value=held("values", node.value)))


def _in_floats(extent: Expr) -> Expr:
    if isinstance(extent, (ir.Add, ir.Sub, ir.Mul, ir.Max)) and not extent.dtype.wraps:
        return type(extent)(_in_floats(extent.a), _in_floats(extent.b))
    return ir.Cast(extent, dtype=ir.FLOAT64)


def _constant_count(buffer: Buffer) -> int:
    """How many elements `buffer` has, or 0 if that is not a positive constant."""
    count = 1
    for extent in buffer.shape:
        count *= max(extent.value, 0) if isinstance(extent, ir.IntImm) else 0
    return count


def _location(node: ir.Store) -> tuple[Expr, ...]:
    return node.indices if node.predicate is None else (*node.indices, node.predicate)


def _has_distinct_lanes(node: ir.Store) -> bool:
    if not node.indices or node.indices[-1].dtype.lanes == 1:
        return True
    index = node.indices[-1]
    if not isinstance(index, ir.Ramp) or not isinstance(index.stride, ir.IntImm):
        return False
    return 0 < abs(index.stride.value) * index.lanes <= index.dtype.max_int
