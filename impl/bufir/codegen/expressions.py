"""Expressions as C, one lane at a time.

A vector can be computed by a loop over its lanes. So any lane count works, and `?:`, `&&` and `||` are lazy lane
by lane.
"""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from bufir import ir
from bufir.codegen.operators import Operators, negated
from bufir.codegen.scope import Memory, Variable, Writer
from bufir.codegen.support import Support
from bufir.codegen.syntax import UNARY, Code, cast, choice, floating, infix, integer, memory_type, value_type
from bufir.ir import Buffer, Expr, Var
from bufir.ir.walk import subexpressions

Lane: TypeAlias = "int | Code"


class _LetLane(NamedTuple):
    """A vector that a `Let` binds. Only one lane is held; any other is computed where it is asked for."""

    value: Expr
    lane: Lane
    held: Variable


class Expressions:
    def __init__(self, writer: Writer, support: Support) -> None:
        self.writer = writer
        self.support = support
        self.operators = Operators(support)
        self.variables: dict[Var, Variable] = {}
        self.buffers: dict[Buffer, Variable] = {}
        self.held: dict[Var, Code] = {}
        """Variables that stand for a piece of C."""
        self.lets: dict[Var, _LetLane] = {}
        self._lazy_depth = 0

    def code(self, node: Expr, lane: Lane = 0) -> Code:
        """One lane of `node`. A scalar stands for all lanes."""
        if node.dtype.lanes == 1:
            lane = 0
        if type(node) is Var:
            return self._var(node, lane)
        if type(node) is ir.IntImm:
            return integer(node.value, node.dtype)
        if isinstance(node, ir.Binary):
            second = self._lazily if isinstance(node, ir.Logical) else self.code
            return self.operators.binary(node, self.code(node.a, lane), second(node.b, lane))
        if isinstance(node, ir.Load):
            return self._load(node, lane)
        if isinstance(node, ir.FloatImm):
            return floating(node.value, node.dtype)
        if isinstance(node, ir.Cast):
            return self.operators.convert(self.code(node.value, lane), node.value.dtype.scalar, node.dtype.scalar)
        if isinstance(node, ir.Broadcast):
            return self.code(node.value)
        if isinstance(node, ir.Ramp):
            return self._ramp(node, lane)
        if isinstance(node, ir.Conditional):
            condition = self.code(node.condition, lane)
            arms = self._lazily(node.then, lane), self._lazily(node.otherwise, lane)
            if isinstance(node, ir.Select) and self.support.vector_math:
                return self.operators.select(condition, *arms, node.dtype.scalar)
            return choice(condition, *arms)
        if isinstance(node, ir.Call):
            return self.operators.intrinsic(node, [self.code(arg, lane) for arg in node.args])
        if isinstance(node, ir.Not):
            return negated(self.code(node.value, lane))
        if isinstance(node, ir.Let):
            return self._let(node, lane)
        if isinstance(node, ir.Shuffle):
            return self._shuffle(node, lane)
        if isinstance(node, ir.Reinterpret):
            return self._reinterpret(node, lane)
        raise TypeError(f"{type(node).__name__} cannot be compiled")

    def address(self, handle: Expr) -> tuple[Code, Memory]:
        """A handle as a pointer, and the memory that it points into."""
        if isinstance(handle, ir.Call):
            base, memory = self.address(handle.args[0])
            return infix(cast("char *", base), "+", self.code(handle.args[1])), memory
        assert isinstance(handle, Var)
        variable = self.variables[handle]
        assert variable.memory is not None
        name = self.writer.use(variable)
        return (Code(name) if variable.is_array else Code(f"&{name}", UNARY)), variable.memory

    def memory(self, buffer: Buffer) -> Memory:
        memory = self.buffers[buffer].memory
        assert memory is not None
        return memory

    def element(self, access: ir.Access, lane: Lane) -> str:
        """The C lvalue of one lane of an access."""
        buffer, indices = access.buffer, access.indices
        variable = self.buffers[buffer]
        is_read = isinstance(access, ir.Load) or not variable.is_storage
        name = self.writer.use(variable, is_read)
        if not variable.is_array:
            return name
        width = buffer.dtype.lanes
        outer, inner = _split(lane, width) if indices and indices[-1].dtype.lanes > 1 else (0, lane)
        offset = self.code(indices[0], outer) if indices else None
        if offset and (len(indices) > 1 or width > 1):
            offset = cast("int64_t", offset)
            for extent, index in zip(buffer.shape[1:], indices[1:], strict=True):
                row = infix(offset, "*", cast("int64_t", self.code(extent)))
                offset = infix(row, "+", cast("int64_t", self.code(index, outer)))
            if width > 1:
                offset = infix(infix(offset, "*", integer(width)), "+", _code(inner))
        return f"{name}[{(offset or _code(inner)).text}]"

    def _var(self, node: Var, lane: Lane) -> Code:
        if node in self.held:
            return self.held[node]
        if bound := self.lets.get(node):
            if bound.lane != lane:
                return self.code(bound.value, lane)
            return Code(self.writer.use(bound.held))
        variable = self.variables[node]
        name = self.writer.use(variable)
        if not variable.is_array:
            return Code(name)
        return self.operators.from_memory(Code(f"{name}[{_code(lane).text}]"), node.dtype.scalar)

    def _load(self, node: ir.Load, lane: Lane) -> Code:
        value = self.operators.from_memory(Code(self.element(node, lane)), node.dtype.scalar)
        return value if node.predicate is None else choice(self.code(node.predicate, lane), value, Code("0"))

    def _ramp(self, node: ir.Ramp, lane: Lane) -> Code:
        dtype, base = node.dtype.scalar, self.code(node.base)
        if lane == 0:
            return base
        if isinstance(node.stride, ir.IntImm) and dtype.bits >= 32 and abs(node.stride.value) < 1 << 20:
            step = _code(lane) if node.stride.value == 1 else infix(_code(lane), "*", self.code(node.stride))
            return infix(base, "+", cast(value_type(dtype), step) if dtype.wraps else step)
        # The lane can be in range although `lane * stride` is not.
        step = infix(cast("uint64_t", _code(lane)), "*", cast("uint64_t", self.code(node.stride)))
        return self.operators.rounded(cast(value_type(dtype), infix(cast("uint64_t", base), "+", step)), dtype)

    def _let(self, node: ir.Let, lane: Lane) -> Code:
        var, lanes = node.var, node.var.dtype.lanes
        # Computing other lanes on demand would double the text at each link of a chain of lets.
        if lanes > 1 and (lanes != node.dtype.lanes or (not self._lazy_depth and crosses_lanes(node.body))):
            with self.writer.scope():
                whole = self.variables[var] = self.writer.variable(var.name, memory_type(var.dtype), is_array=True)
                self.lets.pop(var, None)
                fill, body = self._copy_lanes(whole.name, node.value, 0, lanes), self.code(node.body, lane)
            return Code(f"({{ {whole.ctype} {whole.name}[{lanes}]; {fill} (void){whole.name}; {body.text}; }})")
        value = self.code(node.value, lane)
        with self.writer.scope():
            held = self.writer.variable(var.name, value_type(var.dtype))
            self.lets[var] = _LetLane(node.value, lane if var.dtype.lanes > 1 else 0, held)
            body = self.code(node.body, lane)
        return _with_local(held, value, body)

    def _shuffle(self, node: ir.Shuffle, lane: Lane) -> Code:
        if isinstance(lane, int):
            pick = node.picks[lane]
            for vector in node.vectors:
                if pick < vector.dtype.lanes:
                    break
                pick -= vector.dtype.lanes
            return self.code(vector, pick)
        with self.writer.scope():
            held = self.writer.variable("pick", "int")
            end = sum(vector.dtype.lanes for vector in node.vectors)
            result = None
            for vector in reversed(node.vectors):
                start = end - vector.dtype.lanes
                value = self.code(vector, infix(Code(held.name), "-", integer(start)) if start else Code(held.name))
                result = choice(infix(Code(held.name), "<", integer(end)), value, result) if result else value
                end = start
        assert result is not None
        table = Code(f"(const int[]){{{', '.join(map(str, node.picks))}}}[{lane.text}]")
        return _with_local(held, table, result)

    def _reinterpret(self, node: ir.Reinterpret, lane: Lane) -> Code:
        source, target, operators = node.value.dtype.scalar, node.dtype.scalar, self.operators
        before, after = memory_type(source), memory_type(target)
        if source.size >= target.size:
            count = source.size // target.size
            whole, part = _split(lane, count)
            size, pick = (f"[{count}]", f"[{_code(part).text}]") if count > 1 else ("", "")
            stored = operators.to_memory(self.code(node.value, whole), source).text
            bits = f"(union {{ {before} from; {after} to{size}; }}){{{stored}}}.to{pick}"
        else:
            count = target.size // source.size
            first = lane * count if isinstance(lane, int) else infix(lane, "*", integer(count))
            with self.writer.scope():
                name = self.writer.variable("bits", "").name
                fill = self._copy_lanes(f"{name}.from", node.value, first, count)
            bits = f"({{ union {{ {before} from[{count}]; {after} to; }} {name}; {fill} {name}.to; }})"
        return operators.from_memory(Code(bits), target)

    def _copy_lanes(self, array: str, vector: Expr, first: Lane, count: int) -> str:
        """A C statement that fills `array` with `count` lanes of `vector`, as they would be in memory."""
        with self.writer.scope():
            step = self.writer.variable("part", "int").name
            lane = Code(step) if first == 0 else infix(_code(first), "+", Code(step))
            value = self.operators.to_memory(self.code(vector, lane), vector.dtype.scalar)
        return f"for (int {step} = 0; {step} < {count}; {step}++) {{ {array}[{step}] = {value.text}; }}"

    def _lazily(self, node: Expr, lane: Lane) -> Code:
        self._lazy_depth += 1
        code = self.code(node, lane)
        self._lazy_depth -= 1
        return code


def crosses_lanes(node: Expr) -> bool:
    """Whether a lane of `node` may depend on other lanes of its operands."""
    return any(isinstance(each, (ir.Shuffle, ir.Reinterpret)) for each in subexpressions(node))


def _with_local(local: Variable, value: Code, body: Code) -> Code:
    unused = "" if local.is_read else f" (void){local.name};"
    return Code(f"({{ {local.ctype} {local.name} = {value.text};{unused} {body.text}; }})")


def _code(lane: Lane) -> Code:
    return integer(lane) if isinstance(lane, int) else lane


def _split(lane: Lane, width: int) -> tuple[Lane, Lane]:
    if width == 1:
        return lane, 0
    if isinstance(lane, int):
        return divmod(lane, width)
    return infix(lane, "/", integer(width)), infix(lane, "%", integer(width))
