"""Statements in TVM's own TVMScript.

TVM's parser evaluates the text as Python, and some of its annotations name code to link. So nothing of a case gets
into the text but identifiers, numbers and the names of types: no message, label, scope or annotation.
"""

from collections.abc import Mapping
from dataclasses import replace

from bufir import ir
from bufir.extensions.assume import Assume
from bufir.ir import INT64, Buffer, Expr, Seq, Stmt, Var
from bufir.ir.build import add, cast, const, is_const, mul, new_buffer
from bufir.ir.layout import element_strides, index_type, physical_shape
from bufir.ir.walk import statements
from bufir.script.parser.values import Wordings
from bufir.script.printer.spelling import Names, tupled
from irtrial.plugins.tvm.expressions import Expressions
from irtrial.runner.implementation import Unsupported

ASSERTION = "an assert of the program failed"
_MAX_INDENT = 95  # Python reads 100 levels
_DEFINES_BUFFER = (ir.AllocBuffer, ir.DeclBuffer, ir.View, ir.Invoke)
_SCOPES = ("local", "shared")
_LOOP_PRAGMAS = ("pragma_auto_unroll_max_step", "pragma_unroll_explicit", "pragma_loop_partition_hint")


class Statements:
    def __init__(self, callees: Mapping[str, tuple[str, ir.Function]], indent: int, wordings: Wordings) -> None:
        self.callees = callees
        self.names = Names()
        self.expr = Expressions(self.names, wordings)
        self.lines: list[str] = []
        self.indent = indent
        self.result: Buffer | None = None
        """Where a callee leaves its value, since TVM lets only the entry return one."""

    def line(self, text: str) -> None:
        if self.indent > _MAX_INDENT:
            raise Unsupported(f"TVM's parser cannot read statements that are nested over {_MAX_INDENT} deep")
        self.lines += [f"{'    ' * self.indent}{each}" for each in (*self.expr.prelude, text)]
        self.expr.prelude.clear()

    def nested(self, head: str, body: Seq, block: ir.Block | None = None) -> None:
        self.line(f"{head}:")
        self.indent += 1
        with self.names:
            if block:
                self._block_header(block)
            self.body(body)
        self.indent -= 1

    def body(self, body: Seq) -> None:
        count = len(self.lines)
        for stmt in body.stmts:
            self._statement(stmt)
        if len(self.lines) == count:
            self.line("T.evaluate(0)")

    def _statement(self, stmt: Stmt) -> None:
        expr = self.expr
        match stmt:
            case ir.Store():
                self._store(stmt)
            case ir.Bind(var, value):
                self.let(var, expr.typed(value))
            case ir.AllocBuffer(buffer):
                self._allocate(buffer, "alloc_buffer")
            case ir.DeclBuffer(buffer):
                self.declare(buffer, self.names[buffer.data])
            case ir.View():
                self._view(stmt)
            case ir.For():
                self._for(stmt)
            case ir.While(condition, inner):
                self.nested(f"while {expr(condition)}", inner)
            case ir.If(condition, then, otherwise):
                self.nested(f"if {expr(condition)}", then)
                if otherwise.stmts:
                    self.nested("else", otherwise)
            case ir.Block():
                self.nested(f'with T.sblock("{self.names.fresh(stmt.name)}")', stmt.body, stmt)
            case ir.Attr(body=inner):
                self.body(inner)
            case ir.Invoke():
                self._invoke(stmt)
            case ir.Assert(condition):
                self.line(f'assert {expr(condition)}, "{ASSERTION}"')
            case Assume(condition):
                self.line(f"T.assume({expr(condition)})")
            case ir.Evaluate(value):
                self.line(f"T.evaluate({expr(value)})")
            case ir.Return(Expr() as value) if self.result:
                self.line(f"{self.names[self.result]}[0] = {expr(value)}")
                self.line("return 0")
            case ir.Return(returned):
                self.line(f"return {'0' if returned is None else expr(returned)}")
            case ir.Break() | ir.Continue():
                self.line(type(stmt).__name__.lower())
            case ir.Barrier():
                pass
            case _:
                raise Unsupported(f"TVM has no {type(stmt).__name__} statement")

    def let(self, var: Var, value: str) -> Var:
        self.line(f"{self.names.define(var)}: T.let = {value}")
        return var

    def _store(self, store: ir.Store) -> None:
        expr = self.expr
        if store.predicate is None:
            wording = expr.wordings.get(store)
            value = expr.as_typed(wording.operands[0]) if wording else expr(store.value)
            self.line(f"{expr.element(store.buffer, store.indices)} = {value}")
        elif store.value.dtype.lanes == 1:
            self.nested(f"if {expr(store.predicate)}", Seq((store.relocated(store.buffer, store.indices, None),)))
        else:
            operands = (self.names[store.buffer], expr(store.value), expr.masked_indices(store), expr(store.predicate))
            self.line(f"T.masked_store({', '.join(operands)})")

    def _for(self, loop: ir.For) -> None:
        var, body, wordings = loop.var, loop.body, self.expr.wordings
        match body.stmts:
            case [ir.Bind(stepped), *rest] if stepped in wordings:  # the IR counts the rounds of a loop with a step
                var, body = stepped, Seq(tuple(rest))
        if var in wordings:
            start, stop, *step = [self.expr.as_typed(each) for each in wordings[var].operands]
            arguments = [start, stop, *[f"step={each}" for each in step]]
        else:
            arguments = self.expr.each((loop.start, loop.stop))
        if pragmas := {key: value for key, value in loop.annotations if key in _LOOP_PRAGMAS and type(value) is int}:
            arguments.append(f"annotations={pragmas}")
        with self.names:
            self.nested(f"for {self.names.define(var)} in T.{loop.kind}({', '.join(arguments)})", body)

    def _invoke(self, call: ir.Invoke) -> None:
        name, callee = self.callees[call.callee]
        arguments = [self.expr.typed(each) for each in call.args]
        if callee.returns:
            result = new_buffer("result", callee.returns, (ir.IntImm(1),), "local")
            self._allocate(result, "alloc_buffer")
            arguments.append(self.names[result.data])
        # A failed assert makes a function return -1, and it is for the caller to look.
        status = self.let(Var("status", dtype=ir.INT32), f"Module.{name}({', '.join(arguments)})")
        self._statement(ir.Assert(ir.EQ(status, ir.IntImm(0)), ASSERTION))
        if call.result:
            self.let(call.result, f"{self.names[result]}[0]")

    # Buffers

    def layout(self, buffer: Buffer, *extras: str) -> str:
        parts = [tupled(self.expr.each(buffer.shape)), f'"{buffer.dtype}"']
        if buffer.strides:  # TVM has no axis separators, within whose groups the strides count
            strides = element_strides(buffer, index_type(buffer)) if buffer.axis_separators else buffer.strides
            parts.append(f"strides={tupled(self.expr.each(tuple(strides)))}")
        if not is_const(buffer.elem_offset, 0):
            parts.append(f"elem_offset={self.expr(buffer.elem_offset)}")
        if buffer.scope in _SCOPES:
            parts.append(f'scope="{buffer.scope}"')
        return ", ".join([*parts, *extras])

    def define(self, buffer: Buffer, call: str) -> None:
        """Write the definition of a buffer that brings its own `data`."""
        self.line(f"{self.name_buffer(buffer)} = {call}")

    def name_buffer(self, buffer: Buffer) -> str:
        name = self.names.define(buffer)
        self.names.of[buffer.data] = f"{name}.data"
        return name

    def declare(self, buffer: Buffer, data: str) -> None:
        layout = self.layout(buffer, f"data={data}")
        self.line(f"{self.names.define(buffer)} = T.decl_buffer({layout})")

    def _allocate(self, buffer: Buffer, function: str) -> None:
        if _has_room(buffer):
            self.define(buffer, f"T.{function}({self.layout(buffer)})")
        elif function == "alloc_buffer":
            room = physical_shape(buffer, index_type(buffer))
            self._allocate(Buffer(f"{buffer.name}_room", buffer.data, buffer.dtype, room, scope=buffer.scope), function)
            self.declare(buffer, self.names[buffer.data])
        else:
            raise Unsupported(f"TVM may leave too little room for the strides or the offset of `{buffer.name}`")

    def _view(self, view: ir.View) -> None:
        shift = cast(view.byte_shift, view.byte_shift.dtype if view.byte_shift.dtype is ir.INT32 else INT64)
        size = view.buffer.dtype.size
        if isinstance(shift, ir.IntImm):
            offset = const(shift.value // size, shift.dtype)
        else:
            shift = self.let(Var("shift", dtype=shift.dtype), self.expr(shift))
            offset = ir.FloorDiv(shift, const(size, shift.dtype))
        source = self.names[view.source.data]
        start = self.names.of[view.buffer.data] = f"T.handle_add_byte_offset({source}, {self.expr(shift)})"
        if view.buffer.dtype.lanes > 1:  # TVM declares no vector elements directly on scalar ones
            self.declare(view.buffer, start)
        else:  # an offset and not a moved pointer, so that TVM can see that the two buffers are aliases
            self.declare(shifted := replace(view.buffer, elem_offset=offset), source)
            self.names.of[view.buffer] = self.names[shifted]

    # Blocks

    def _block_header(self, block: ir.Block) -> None:
        """All but `reads` and `writes`: TVM trusts them and we do not, so it is left to work them out."""
        for axis in block.axes:
            start, stop, dtype = axis.domain.start, axis.domain.stop, axis.var.dtype
            ends = (cast(start, dtype), add(cast(start, dtype), const(1, dtype)) if stop is None else cast(stop, dtype))
            arguments = f'{tupled(self.expr.each(ends))}, {self.expr(axis.value)}, dtype="{dtype}"'
            self.line(f"{self.names.define(axis.var)} = T.axis.{axis.kind}({arguments})")
        if block.where is not None:
            self.line(f"T.where({self.expr(block.where)})")
        for buffer in block.allocs:
            self._allocate(buffer, "sblock_alloc_buffer")
        for match in block.matches:
            self._match(match)
        if not block.init.stmts and any(isinstance(each, _DEFINES_BUFFER) for each in statements(block)):
            self.line("T.reads()")  # or TVM would list a buffer ahead of its definition, and refuse that
            self.line("T.writes()")
        if block.init.stmts:
            self.nested("with T.init()", block.init)

    def _match(self, match: ir.MatchBuffer) -> None:
        source = match.source.buffer
        ranges = [
            ":".join(self.expr.each((each.start,) if each.stop is None else (each.start, each.stop)))
            for each in match.source.ranges
        ]
        for var in match.binds:
            self.expr.variable(var)
        # Without an offset factor, TVM matches only a region that starts at the source's first element.
        extras = ["offset_factor=1"] * is_const(match.buffer.elem_offset, 0)
        layout = self.layout(replace(match.buffer, scope=source.scope), *extras)
        self.define(match.buffer, f"T.match_buffer({self.names[source]}[{', '.join(ranges) or '()'}], {layout})")


def _has_room(buffer: Buffer) -> bool:
    """Whether TVM allocates enough: it leaves out the offset, and takes the first stride to span the others."""
    if not is_const(buffer.elem_offset, 0) or (buffer.strides and buffer.axis_separators):
        return False
    if not buffer.strides:
        return True
    (needed,), given = physical_shape(buffer, INT64), mul(cast(buffer.shape[0], INT64), cast(buffer.strides[0], INT64))
    return isinstance(needed, ir.IntImm) and is_const(given, needed.value)
