"""Expressions and stores as vector code."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from bufir import ir
from bufir.analysis.integers.folding import DIVISIONS
from bufir.codegen.expressions import Expressions, Lane
from bufir.codegen.scope import Variable
from bufir.codegen.syntax import Code, cast, infix, integer, memory_type, value_type
from bufir.codegen.vectors.calls import vector_call
from bufir.codegen.vectors.neighbours import Margin, margins
from bufir.codegen.vectors.operations import Operations
from bufir.codegen.vectors.picking import Source, column_of, merged, windows
from bufir.codegen.vectors.registers import MIN_REGISTER_BYTES, Vector
from bufir.codegen.vectors.variation import MAX_SHUFFLED_STRIDE, Form, Periodic, Variation, constant
from bufir.ir import BOOL, INT32, Buffer, Expr, Load, Var


class Values:
    """Writes `lanes` lanes at once: iterations of a loop, or the lanes of vectors from `first` on.

    A variable that is uniform or affine stays a scalar in the C, and holds its value in the first lane.
    """

    def __init__(self, exprs: Expressions, variation: Variation, lanes: int, first: Lane = 0) -> None:
        self.exprs, self.writer = exprs, exprs.writer
        self.variation = variation
        self.lanes, self.first = lanes, first
        self.ops = Operations(exprs.operators)
        self.variables: dict[Var, tuple[Variable, ir.DType]] = {}
        """Those that are vectors in the C, with the type of a lane."""
        self.order: Sequence[int] = range(lanes)
        """The iteration in each lane. Only code without steps for single lanes may change it."""
        self.used = lanes
        """The lanes past these touch no memory. Only code whose accesses all move by one may have any."""
        self.private: dict[Buffer, Variable] = {}
        self.column: Callable[[Load], str] | None = None
        """The C for one of the variation's columns."""
        self.margins: dict[Load, Margin] = {}

    def vector(self, node: Expr) -> Vector:
        ops, dtype, form = self.ops, node.dtype.scalar, self.variation.form(node)
        if form is Form.BY_LANE:
            return ops.from_memory(self.gathered(node))
        if form is Form.WHOLE:
            return self.whole(node)
        if dtype is BOOL:
            return ops.splat(Code(f"({self.exprs.code(node, self.first).text}) ? -1 : 0"), self.mask_type, self.lanes)
        return self.counted(node, dtype)

    def counted(self, node: Expr, dtype: ir.DType) -> Vector:
        """A value that is uniform or affine. An integer may lose its high bits to `dtype`."""
        ops, value = self.ops, self.exprs.code(node, self.first)
        value = value if dtype is node.dtype.scalar else cast(value_type(dtype), value)
        base = ops.splat(self.exprs.operators.to_memory(value, dtype), dtype, self.lanes)
        if stride := self.variation.stride(node):
            return ops.wrapping(base, "+", ops.listed([str(lane * stride) for lane in self.order], dtype))
        return base

    @property
    def mask_type(self) -> ir.DType:
        return ir.dtype(f"int{8 * self.variation.widest}")

    def whole(self, node: Expr) -> Vector:
        ops, dtype, vector = self.ops, node.dtype.scalar, self.vector
        match node:
            case Var() if node in self.variables:
                variable, lane_type = self.variables[node]
                return Vector(self.writer.use(variable), lane_type, self.lanes)
            case Var():
                array = self.writer.use(self.exprs.variables[node])
                return ops.from_memory(self.at(f"{array}[{_code(self.first).text}]", dtype))
            case Load():
                return ops.from_memory(self.loaded(node))
            case ir.Cast(value) if self.variation.has_narrow_counters(node):
                return ops.convert(self.counted(value, INT32), INT32, dtype)
            case ir.Compare(a, b) if self.variation.has_narrow_counters(node):
                return ops.binary(type(node), INT32, self.counted(a, INT32), self.counted(b, INT32))
            case ir.Logical(a, b) if self.variation.stride(a) == 0:
                rest = vector(b)
                settled = ops.constant(0 if isinstance(node, ir.And) else -1, rest)
                return self.branch(a, *((rest, settled) if isinstance(node, ir.And) else (settled, rest)))
            case ir.Binary(a, b) if isinstance(node, DIVISIONS) and dtype.is_integer and dtype.size == 1:
                wide = ops.convert(vector(a), dtype, ir.dtype(f"{dtype.kind}16"))  # gcc divides bytes one at a time
                result = ops.binary(type(node), wide.dtype, wide, ops.constant(constant(b) or 0, wide))
                return ops.convert(result, wide.dtype, dtype)
            case ir.Binary(a, b):
                return ops.binary(type(node), a.dtype.scalar, vector(a), vector(b))
            case ir.Not(value):
                return ops.inverted(vector(value))
            case ir.Conditional(test, then, otherwise) if kind := self.variation.extreme_of(test, then, otherwise):
                return self.extreme(test, kind, vector(then), vector(otherwise))
            case ir.Conditional(test, then, otherwise):
                first, second = vector(then), vector(otherwise)
                second = ops.resized(second, first.dtype) if dtype is BOOL else second
                if self.variation.stride(test) == 0:
                    return self.branch(test, first, second)
                return self.chosen(test, first, second)
            case ir.Cast(value):
                return ops.convert(vector(value), value.dtype.scalar, dtype)
            case ir.Reinterpret(value):
                return ops.bits_as(vector(value), dtype)
            case ir.Let(var, value, body):
                with self.writer.scope():
                    declaration = self.declaration(var, value)
                    result = vector(body)
                return result._replace(text=f"({{ {declaration} {result.text}; }})")
        assert isinstance(node, ir.Call)
        return vector_call(ops, node, [vector(arg) for arg in node.args])

    def extreme(self, test: Expr, kind: type[ir.Binary], then: Vector, otherwise: Vector) -> Vector:
        """In a reduction, each step then waits for one instruction in place of a comparison and its masks."""
        if not isinstance(test, ir.Logical):
            return self.ops.extreme(kind, then, otherwise)
        rest = self.extreme(test.b, kind, then, otherwise)
        return self.chosen(test.a, *((rest, otherwise) if isinstance(test, ir.And) else (then, rest)))

    def chosen(self, test: Expr, then: Vector, otherwise: Vector) -> Vector:
        is_plain = self.variation.form(test) is Form.WHOLE and not self.variation.has_narrow_counters(test)
        if is_plain and isinstance(test, ir.Compare) and not test.a.dtype.is_bool:
            return self.ops.choose(type(test), self.vector(test.a), self.vector(test.b), then, otherwise)
        return self.ops.blend(self.vector(test), then, otherwise)

    def by_comparisons(self, test: Expr, then: Vector, otherwise: Vector) -> Vector | None:
        """With AVX-512 a comparison picks bytes at once, where its mask would take two steps to narrow."""
        if self.variation.form(test) is not Form.WHOLE or self.variation.has_narrow_counters(test):
            return None
        match test:
            case ir.Compare(a) if not a.dtype.is_bool:
                return self.chosen(test, then, otherwise)
            case ir.Call(args=(a,)) if test.intrinsic.name == "isnan":
                return self.ops.choose(ir.NE, self.vector(a), self.vector(a), then, otherwise)
            case ir.Not(inner):
                return self.by_comparisons(inner, otherwise, then)
            case ir.And(a, b) if self.variation.stride(a) != 0 and (rest := self.by_comparisons(b, then, otherwise)):
                return self.by_comparisons(a, rest, otherwise)
        return None

    def branch(self, test: Expr, then: Vector, otherwise: Vector) -> Vector:
        return then._replace(text=f"(({self.exprs.code(test, self.first).text}) ? {then.text} : {otherwise.text})")

    def declaration(self, var: Var, value: Expr) -> str:
        if self.variation.stride(value) is not None:
            text = self.exprs.code(value).text
            self.exprs.lets.pop(var, None)
            variable = self.exprs.variables[var] = self.writer.variable(var.name, value_type(var.dtype))
        else:
            text, lane_type, _ = self.vector(value)
            variable = self.writer.variable(var.name, self.ops.ctype(lane_type, self.lanes))
            self.variables[var] = variable, lane_type
        return f"{variable.ctype} {variable.name} = {text}; (void){variable.name};"

    def held(self, value: Vector) -> Vector:
        """`value` as it is now, in a C variable."""
        variable = self.writer.variable("values", self.ops.type_of(value))
        self.writer.line(f"{variable.ctype} {variable.name} = {value.text};")
        return value._replace(text=variable.name)

    def stand_for(self, var: Var, named: Vector) -> None:
        """From here on `var` is `named`, which the C already holds."""
        self.variables[var] = Variable(named.text, "", depth=self.writer.depth), named.dtype

    # Memory

    def at(self, element: str, dtype: ir.DType, offset: int = 0) -> Vector:
        """The vector that starts `offset` elements past a C lvalue."""
        address = f"(&{element} + {offset})" if offset else f"&{element}"
        return Vector(f"(*({self.ops.ctype(dtype, self.lanes)} *){address})", dtype, self.lanes)

    def in_private(self, access: ir.Access) -> Vector:
        index = self.exprs.code(access.indices[0]).text if access.indices else "0"
        return Vector(f"{self.writer.use(self.private[access.buffer])}[{index}]", access.buffer.dtype, self.lanes)

    def loaded(self, node: Load) -> Vector:
        if node.buffer in self.private:
            return self.in_private(node)
        if self.column and node in self.variation.columns:
            return Vector(self.column(self.variation.columns[node]), node.dtype, self.lanes)
        step, element = self.variation.step(node), self.exprs.element(node, self.first)
        assert step is not None
        below, above = self.margins.get(node, Margin())
        if below + above + 1 == step > 1:
            rows = [self.at(element, node.dtype.scalar, each * self.lanes - below) for each in range(step)]
            return column_of(rows, below, self.order, self.ops)
        if step > max(MAX_SHUFFLED_STRIDE, self.lanes // 2):  # a whole vector would be loaded for each lane or two
            return self.gathered(node)
        if self.used < self.lanes:
            return self.ops.load_first(self.used, element, node.dtype, self.lanes)
        if step == 1 and list(self.order) == sorted(self.order):
            return self.at(element, node.dtype.scalar)
        offsets = [lane * step for lane in self.order]
        low, high = min(offsets) - below, max(offsets) + above
        return merged(self.holding(element, node.dtype.scalar, dict(enumerate(offsets)), low, high), self.ops)

    def holding(self, element: str, dtype: ir.DType, wanted: dict[int, int], low: int, high: int) -> list[Source]:
        """Loads of the `windows` round a C lvalue. A whole vector of elements must exist up to `high`."""
        found = windows(wanted, low, high, self.lanes)
        return [Source(self.at(element, dtype, start), picks) for start, picks in found]

    @contextmanager
    def within(self, found: dict[Load, Margin]) -> Iterator[None]:
        """With these margins too, for loads that have none yet."""
        outer, self.margins = self.margins, found | self.margins
        yield
        self.margins = outer

    def stored(self, value: Expr) -> Vector:
        if value.dtype is BOOL and self.variation.has_avx512 and self.lanes * self.variation.widest == 64:
            one, zero = (self.ops.splat(Code(each), ir.INT8, self.lanes) for each in "10")
            if picked := self.by_comparisons(value, one, zero):
                return self.ops.bits_as(picked, BOOL)
        return self.ops.to_memory(self.vector(value), value.dtype.scalar)

    def store(self, node: ir.Store) -> None:
        with self.within(margins([node], self.variation)):
            self.put(node, self.stored(node.value))

    def put(self, node: ir.Store, value: Vector) -> None:
        writer = self.writer
        if node.buffer in self.private:
            writer.line(f"{self.in_private(node).text} = {value.text};")
            return
        self.exprs.memory(node.buffer).written = True
        if self.used < self.lanes:
            value, element = self.held(value), self.exprs.element(node, self.first)
            for first in (0, self.used - self.lanes // 2):
                half = self.ops.half_from(first, value)
                writer.line(f"*({self.ops.type_of(half)} *)(&{element} + {first}) = {half.text};")
            return
        if self.variation.step(node) == 1:
            if list(self.order) != sorted(self.order):
                value = self.ops.reordered(value, [self.order.index(lane) for lane in range(self.lanes)])
            place = self.at(self.exprs.element(node, self.first), value.dtype)
            writer.line(f"{place.text} = {value.text};")
            return
        with writer.block(""):
            held = self.held(value)
            with self.each_lane() as (heading, counter, lane, scalar):
                one = node.relocated(node.buffer, tuple(map(scalar, node.indices)), None)
                writer.line(f"{heading} {self.exprs.element(one, lane)} = {held.text}[{counter}];")

    # One lane at a time

    def gathered(self, node: Expr) -> Vector:
        """`node` as in memory, from scalar code for each lane."""
        dtype = node.dtype.scalar
        if isinstance(node, Load) and node.dtype is dtype is not BOOL and (runs := self.interleaved(node)):
            return runs
        if isinstance(node, Load) and self.variation.has_vector_index(node):
            return self.indexed(node)
        with self.writer.scope():
            array = self.writer.variable("lanes", memory_type(dtype)).name
            with self.each_lane() as (heading, counter, lane, scalar):
                value = self.exprs.operators.to_memory(self.exprs.code(scalar(node), lane), dtype)
        result = self.ops.of_scalars([f"{array}[{each}]" for each in range(self.lanes)], dtype)
        fill = f"{memory_type(dtype)} {array}[{self.lanes}]; {heading} {array}[{counter}] = {value.text};"
        return result._replace(text=f"({{ {fill} {result.text}; }})")

    def indexed(self, node: Load) -> Vector:
        """A load whose places are computed all at once."""
        array = self.writer.use(self.exprs.buffers[node.buffer])
        return self.ops.gather(array, node.dtype, self.vector(node.indices[0]))

    def interleaved(self, node: Load) -> Vector | None:
        """A load such as `A[i // 2]`, in which every second or fourth lane reads a run of elements."""
        for period in (2, 4):
            length = self.lanes // period
            if length * node.dtype.size >= MIN_REGISTER_BYTES and Periodic(self.variation, period).step(node) == 1:
                firsts = [_OneLane(self, integer(lane)).visit_expr(node) for lane in range(period)]
                elements = [self.exprs.element(each, 0) for each in firsts if isinstance(each, Load)]
                ctype = self.ops.ctype(node.dtype, length)
                runs = self.ops.joined([Vector(f"(*({ctype} *)&{each})", node.dtype, length) for each in elements])
                return self.ops.reordered(runs, [lane % period * length + lane // period for lane in range(self.lanes)])
        return None

    @contextmanager
    def each_lane(self) -> Iterator[tuple[str, str, Lane, Callable[[Expr], Expr]]]:
        """The heading of a C loop, its counter, the lane, and what makes an expression one of that lane."""
        with self.writer.scope():
            counter = self.writer.variable("lane", "int").name
            heading = f'_Pragma("GCC unroll 16") for (int {counter} = 0; {counter} < {self.lanes}; {counter}++)'
            lane = Code(counter) if self.first == 0 else infix(_code(self.first), "+", Code(counter))
            yield heading, counter, lane, _OneLane(self, Code(counter)).visit_expr


class _OneLane(ir.Mutator):
    """Puts a piece of C in the place of each variable and private element that differs between lanes."""

    def __init__(self, values: Values, lane: Code) -> None:
        super().__init__()
        self.values = values
        self.lane = lane
        self.own: set[Var] = set()

    def visit_expr(self, node: Expr) -> Expr:
        values, exprs = self.values, self.values.exprs
        if isinstance(node, ir.Let):
            self.own.add(node.var)
        if isinstance(node, Load) and node.buffer in values.private:
            code = self.of_vector(values.in_private(node), node.dtype)
        elif not isinstance(node, Var) or node in self.own or node.dtype.lanes > 1:
            return super().visit_expr(node)
        elif node in values.variables:
            code = self.of_vector(values.vector(node), node.dtype)
        elif stride := values.variation.stride(node):
            code = infix(exprs.code(node), "+", self.lane if stride == 1 else infix(self.lane, "*", integer(stride)))
        else:
            return node
        stand_in = Var("lane", dtype=node.dtype)
        exprs.held[stand_in] = code
        return stand_in

    def of_vector(self, vector: Vector, dtype: ir.DType) -> Code:
        return self.values.exprs.operators.from_memory(Code(f"{vector.text}[{self.lane.text}]"), dtype)


def _code(lane: Lane) -> Code:
    return integer(lane) if isinstance(lane, int) else lane
