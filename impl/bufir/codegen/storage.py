"""Variables, allocations and stores as C."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from bufir import codes, ir
from bufir.codegen.expressions import Expressions, Lane, crosses_lanes
from bufir.codegen.program import Failure
from bufir.codegen.scope import Memory, Variable, Writer
from bufir.codegen.syntax import Code, cast, infix, memory_type, value_type
from bufir.codegen.unit import Unit
from bufir.ir import Buffer, Expr, Var
from bufir.ir.walk import subexpressions

_MAX_ON_STACK = 32 << 10


class Storage:
    """Writes the statements that define or change something, and hold no other statement."""

    def __init__(self, unit: Unit) -> None:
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
            variable = self.define(var)
            self.writer.declare(variable, f"{variable.ctype} {variable.name} = {text};")
        else:
            variable = self.define(var)
            self.writer.declare(variable, f"{variable.ctype} {variable.name}[{var.dtype.lanes}];")
            self.assign(variable, value)
        return variable

    def assign(self, variable: Variable, value: Expr) -> None:
        """Store `value` through a pointer, or in an array."""
        name = self.writer.use(variable, is_read=variable is self.result)
        if value.dtype.lanes == 1:
            self.writer.line(f"*{name} = {self.exprs.code(value).text};")
            return
        with self.lanes(value.dtype.lanes, independent=True) as lane:
            self.writer.line(f"{name}[{lane.text}] = {self.stored(value, lane)};")

    def stored(self, value: Expr, lane: Lane) -> str:
        return self.exprs.operators.to_memory(self.exprs.code(value, lane), value.dtype.scalar).text

    @contextmanager
    def lanes(self, count: int, independent: bool = False) -> Iterator[Code]:
        if independent and self.unit.target.level == 3:
            self.writer.line("#pragma omp simd")
        with self.writer.loop("lane", "int", "0", str(count)) as lane:
            yield Code(lane.name)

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
        ctype, unit, writer = memory_type(buffer.dtype), self.unit, self.writer
        is_array = bool(buffer.shape) or buffer.dtype.lanes > 1
        variable = writer.variable(buffer.name, ctype, is_array, Memory(exclusive=True))
        self.exprs.buffers[buffer] = self.exprs.variables[buffer.data] = variable
        name, variable.is_storage = variable.name, True
        if not is_array:
            writer.declare(variable, f"{ctype} {name} = 0;")
            return
        unit.support.fixed("allocations")
        count = _constant_count(buffer)
        size = count * buffer.dtype.size
        if 0 < size <= min(_MAX_ON_STACK, unit.stack_left):
            unit.stack_left -= size
            alignment = 64 if size >= 64 else 8
            writer.declare(variable, f"_Alignas({alignment}) {ctype} {name}[{count * buffer.dtype.lanes}];")
            return
        total, *extents = [self.exprs.code(extent) for extent in buffer.shape] or [Code("1")]
        for extent in extents:
            total = infix(cast("uint64_t", total), "*", cast("uint64_t", extent))
        status = unit.status(Failure(codes.LIMIT_EXCEEDED, f"there is no memory for `{buffer.name}`", buffer.span))
        allocate, release = unit.support.fixed("ir_allocate"), unit.support.fixed("ir_release")
        writer.line(
            f"__attribute__((cleanup({release}))) {ctype} *{name} = {allocate}({total.text}, {buffer.dtype.size});"
        )
        writer.line(f"if (!{name}) return {status};")

    def store(self, node: ir.Store) -> None:
        memory = self.exprs.memory(node.buffer)
        memory.written = True
        count = node.value.dtype.lanes
        if count == 1:
            self.store_lane(node, 0, self.dot_product_step(node) or self.stored(node.value, 0))
        elif not self.reads_other_lanes(node):
            with self.lanes(count, independent=_has_distinct_lanes(node)) as lane:
                self.store_lane(node, lane, self.stored(node.value, lane))
        else:
            self.staged_store(node, count)

    def dot_product_step(self, node: ir.Store) -> str | None:
        """The value of `sum + int32(byte) * int32(byte)`, spelt so that its loop becomes vector dot products."""
        match node.value if self.unit.target.level == 3 else None:
            case ir.Add(ir.Load() as total, ir.Mul(ir.Cast(a, ir.INT32), ir.Cast(b))) if total.buffer is node.buffer:
                rolled = [loop.kind for loop in self.loops if loop.kind is not ir.LoopKind.UNROLLED]
                if {a.dtype, b.dtype} <= {ir.INT8, ir.UINT8} and rolled[-1:] == [ir.LoopKind.SERIAL]:
                    code, widen = self.exprs.code, self.unit.support.fixed("ir_widen")
                    return f"{code(total).text} + {widen}({code(a).text}) * {widen}({code(b).text})"
        return None

    def store_lane(self, node: ir.Store, lane: Lane, value: str) -> None:
        guard = "" if node.predicate is None else f"if ({self.exprs.code(node.predicate, lane).text}) "
        self.writer.line(f"{guard}{self.exprs.element(node, lane)} = {value};")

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

    def staged_store(self, node: ir.Store, count: int) -> None:
        """Evaluate every lane, and only then write."""
        writer, ctype = self.writer, memory_type(node.buffer.dtype)
        moves = any(isinstance(each, ir.Load) for operand in _location(node) for each in subexpressions(operand))
        with writer.block(""):
            values = writer.variable("values", ctype).name
            places = writer.variable("places", ctype).name
            writer.line(f"{ctype} {values}[{count}]{f', *{places}[{count}]' if moves else ''};")
            with self.lanes(count, independent=True) as lane:
                writer.line(f"{values}[{lane.text}] = {self.stored(node.value, lane)};")
                if moves:
                    place = f"({ctype} *)&{self.exprs.element(node, lane)}"
                    if node.predicate is not None:
                        place = f"({self.exprs.code(node.predicate, lane).text}) ? {place} : 0"
                    writer.line(f"{places}[{lane.text}] = {place};")
            with self.lanes(count) as lane:
                if moves:
                    writer.line(f"if ({places}[{lane.text}]) *{places}[{lane.text}] = {values}[{lane.text}];")
                else:
                    self.store_lane(node, lane, f"{values}[{lane.text}]")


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
