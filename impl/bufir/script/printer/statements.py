"""Statements as text."""

from collections.abc import Callable, Mapping
from typing import Any

from bufir import ir, seams
from bufir.ir import FLOAT32, Buffer, Expr, LoopKind, Seq, Stmt, Var
from bufir.ir.build import is_const
from bufir.ir.fields import added_values
from bufir.script.printer.expressions import ExpressionPrinter, is_bare
from bufir.script.printer.spelling import NESTED, Names, annotations_text, constant_text, quoted, tupled

_MAX_INDENT = 80
"""Python reads 100 levels of indentation, so a deeper body goes into a macro."""

_LETTERS = {ir.AxisKind.SPATIAL: "S", ir.AxisKind.REDUCE: "R"}


class StatementPrinter:
    def __init__(self, names: Names, callees: Mapping[str, str], scalars: set[Buffer], macros: list[str]) -> None:
        self.names = names
        self.callees = callees
        self.expr = ExpressionPrinter(names)
        self.expr.scalars = scalars
        self.lines: list[str] = []
        self.macros = macros
        self.indent = 0
        self._loops: dict[Expr, ir.For] = {}

    constant = staticmethod(constant_text)
    annotations = staticmethod(annotations_text)

    def line(self, text: str) -> None:
        self.lines += [f"{'    ' * self.indent}{each}" for each in (*self.expr.prelude, text)]
        self.expr.prelude.clear()

    def body(self, body: Seq, block: ir.Block | None = None) -> None:
        """An indented body, after the header lines of its `block`."""
        self.indent += 1
        count = len(self.lines)
        with self.names:
            if block is not None:
                self._block_header(block)
            if self.indent > _MAX_INDENT and body.stmts:
                self._spill(body)
            else:
                self.statements(body)
        if len(self.lines) == count:
            self.line("pass")
        self.indent -= 1

    def _spill(self, body: Seq) -> None:
        slot = len(self.macros)
        self.macros.append("")
        name = f"{NESTED}{slot}"
        outer = self.lines, self.indent
        self.lines, self.indent = ["@T.macro(hygienic=False)", f"def {name}():"], 0
        self.body(body)
        self.macros[slot] = "\n".join(self.lines)
        self.lines, self.indent = outer
        self.line(f"{name}()")

    def statements(self, body: Seq) -> None:
        for stmt in body.stmts:
            write = seams.STATEMENT_PRINTING.for_class(type(stmt))
            if write is None:
                raise TypeError(f"{type(stmt).__name__} is no statement that can be printed")
            write(stmt, self)

    def opening(self, header: str, body: Seq) -> None:
        self.line(header)
        self.body(body)

    def _store(self, store: ir.Store) -> None:
        buffer, indices, expr = store.buffer, store.indices, self.expr
        if store.predicate is None:
            self.line(f"{expr.element(buffer, indices)} = {expr(store.value)}")
        else:
            operands = expr.each((store.value, *indices, store.predicate))
            self.line(f"T.masked_store({', '.join([self.names[buffer], *operands])})")

    def _allocation(self, buffer: Buffer) -> str:
        if buffer in self.expr.scalars:
            return f"{self.names.define(buffer)}: T.{buffer.dtype}"
        if buffer.scope in ("local", "shared"):
            return self.definition(buffer, f"alloc_{buffer.scope}", self.layout(buffer, scope=buffer.scope))
        return self.definition(buffer, "alloc_buffer", self.layout(buffer))

    def _declaration(self, buffer: Buffer) -> str:
        arguments = self.layout(buffer, data=self.names[buffer.data])
        return f"{self.names.define(buffer)} = T.decl_buffer({arguments})"

    def _invoke(self, stmt: ir.Invoke) -> str:
        call = f"Module.{self.callees.get(stmt.callee, stmt.callee)}({', '.join(self.expr.each(stmt.args))})"
        return call if stmt.result is None else self.let(stmt.result, call)

    def let(self, var: Var, value: str) -> str:
        annotation = "T.let" if var.dtype is ir.HANDLE else f"T.let[T.{var.dtype}]"
        return f"{self.names.define(var)}: {annotation} = {value}"

    # Buffers

    def name_buffer(self, buffer: Buffer) -> str:
        """Name a buffer that brings its own `data`."""
        name = self.names.define(buffer)
        self.names.of[buffer.data] = f"{name}.data"
        return name

    def definition(self, buffer: Buffer, function: str, arguments: str) -> str:
        return f"{self.name_buffer(buffer)} = T.{function}({arguments})"

    def layout(self, buffer: Buffer, data: str = "", scope: str | None = "global", with_dtype: bool = False) -> str:
        """The arguments that describe `buffer`, where the scope is `scope` unless they say otherwise."""
        parts = [tupled(self.expr.each(buffer.shape))]
        if with_dtype or buffer.dtype is not FLOAT32:
            parts.append(quoted(buffer.dtype.name))
        if data:
            parts.append(f"data={data}")
        if buffer.strides:
            parts.append(f"strides={tupled(self.expr.each(buffer.strides))}")
        if not is_bare(buffer.elem_offset) or not is_const(buffer.elem_offset, 0):
            parts.append(f"elem_offset={self.expr(buffer.elem_offset)}")
        if buffer.scope != scope:
            parts.append(f"scope={quoted(buffer.scope)}")
        if buffer.axis_separators:
            parts.append(f"axis_separators={list(buffer.axis_separators)}")
        return ", ".join([*parts, *_keywords(buffer, Buffer)])

    def declare(self, var: Var) -> None:
        self.line(f"{self.names.define(var)} = T.{var.dtype}()")

    # Control flow

    def _for(self, loop: ir.For) -> None:
        nest = _grid(loop)
        bounds = [self.expr(each.stop) for each in nest]
        if not is_const(loop.start, 0):
            bounds.insert(0, self.expr(loop.start))
        if loop.annotations:
            bounds.append(f"annotations={annotations_text(loop.annotations)}")
        # `range(n)` counts in 32 bits at least
        is_range = _is_plain(loop) and loop.var.dtype.bits >= 32
        bounds += _keywords(loop, ir.For)
        function = "T.grid" if len(nest) > 1 else "range" if is_range else f"T.{loop.kind.value}"
        with self.names:
            targets = ", ".join([self.names.define(each.var) for each in nest])
            self._loops |= {each.var: each for each in nest}
            self.opening(f"for {targets} in {function}({', '.join(bounds)}):", nest[-1].body)

    def _if(self, first: ir.If) -> None:
        chain = [first]
        while len(rest := chain[-1].otherwise.stmts) == 1 and isinstance(rest[0], ir.If):
            chain.append(rest[0])
        # All conditions first, since nothing can be written between an `if` and its `elif`.
        conditions = [self.expr(each.condition) for each in chain]
        for each, condition in zip(chain, conditions, strict=True):
            self.opening(f"{'if' if each is first else 'elif'} {condition}:", each.then)
        if chain[-1].otherwise.stmts:
            self.opening("else:", chain[-1].otherwise)

    # Blocks

    def _block(self, block: ir.Block) -> None:
        self.line(f"with T.sblock({', '.join([quoted(block.name), *_keywords(block, ir.Block)])}):")
        self.body(block.body, block)

    def _block_header(self, block: ir.Block) -> None:
        if len(block.axes) > 1 and all(self._follows_loop(axis) for axis in block.axes):
            letters = "".join(_LETTERS[axis.kind] for axis in block.axes)
            loops = ", ".join([self.expr(axis.value) for axis in block.axes])
            targets = ", ".join([self.names.define(axis.var) for axis in block.axes])
            self.line(f'{targets} = T.axis.remap("{letters}", [{loops}])')
        else:
            for axis in block.axes:
                self._axis(axis)
        if block.where is not None:
            self.line(f"T.where({self.expr(block.where)})")
        self.allocations(block)
        for match in block.matches:
            self._match(match)
        for function, regions in (("reads", block.reads), ("writes", block.writes)):
            if regions or block.states_both:
                self.line(f"T.{function}({', '.join([self.region(region) for region in regions])})")
        if block.annotations:
            self.line(f"T.sblock_attr({annotations_text(block.annotations)})")
        if block.init.stmts:
            self.opening("with T.init():", block.init)

    def allocations(self, block: ir.Block) -> None:
        for buffer in block.allocs:
            self.line(self.definition(buffer, "sblock_alloc_buffer", self.layout(buffer)))

    def _follows_loop(self, axis: ir.Axis) -> bool:
        loop = self._loops.get(axis.value)
        if loop is None or axis.kind not in _LETTERS or axis.domain.stop is None:
            return False
        return ir.structural_equal(axis.domain.start, loop.start) and ir.structural_equal(axis.domain.stop, loop.stop)

    def _axis(self, axis: ir.Axis) -> None:
        start, stop = axis.domain.start, axis.domain.stop
        if stop is None:
            domain = f"({self.expr(start)}, None)"
        elif is_const(start, 0) and start.dtype is stop.dtype:
            domain = self.expr(stop)
        else:
            domain = tupled(self.expr.ends(start, stop))
        arguments = [domain, self.expr(axis.value)]
        if (stop or start).dtype is not axis.var.dtype:
            arguments.append(f'dtype="{axis.var.dtype}"')
        self.line(f"{self.names.define(axis.var)} = T.axis.{axis.kind.value}({', '.join(arguments)})")

    def _match(self, match: ir.MatchBuffer) -> None:
        source = self.region(match.source)
        for var in match.binds:
            self.declare(var)
        scope = "global" if match.source.buffer.scope == "global" else None
        self.line(self.definition(match.buffer, "match_buffer", f"{source}, {self.layout(match.buffer, scope=scope)}"))

    def region(self, region: ir.Region) -> str:
        return self.expr.region(region)


def _grid(loop: ir.For) -> list[ir.For]:
    """`loop`, and the loops that are all of its body and can share a `T.grid` with it."""
    nest: list[ir.For] = []
    inner = loop
    while _is_plain(inner) and is_const(inner.start, 0):
        if nest and (not isinstance(inner.stop, (ir.IntImm, Var)) or any(inner.stop is each.var for each in nest)):
            break
        nest.append(inner)
        if len(inner.body.stmts) != 1 or not isinstance(inner.body.stmts[0], ir.For):
            break
        inner = inner.body.stmts[0]
    return nest or [loop]


def _is_plain(loop: ir.For) -> bool:
    return loop.kind is LoopKind.SERIAL and not loop.annotations and type(loop) is ir.For


def _keywords(node: ir.Node, base: type[ir.Node]) -> list[str]:
    return [f"{name}={constant_text(value)}" for name, value in added_values(node, base).items()]


def _one_line(text: Callable[[Any, StatementPrinter], str]) -> Callable[[Any, StatementPrinter], None]:
    return lambda stmt, out: out.line(text(stmt, out))


_BUILT_IN: dict[type[Stmt], Callable[[Any, StatementPrinter], None]] = {
    ir.Store: lambda stmt, out: out._store(stmt),
    ir.For: lambda stmt, out: out._for(stmt),
    ir.If: lambda stmt, out: out._if(stmt),
    ir.Block: lambda stmt, out: out._block(stmt),
    ir.While: lambda stmt, out: out.opening(f"while {out.expr(stmt.condition)}:", stmt.body),
    ir.Attr: lambda stmt, out: out.opening(f"with T.attr({annotations_text(stmt.annotations)}):", stmt.body),
    ir.Bind: _one_line(lambda stmt, out: out.let(stmt.var, out.expr(stmt.value))),
    ir.AllocBuffer: _one_line(lambda stmt, out: out._allocation(stmt.buffer)),
    ir.DeclBuffer: _one_line(lambda stmt, out: out._declaration(stmt.buffer)),
    ir.Invoke: _one_line(lambda stmt, out: out._invoke(stmt)),
    ir.Assert: _one_line(lambda stmt, out: f"assert {out.expr(stmt.condition)}, {quoted(stmt.message)}"),
    ir.Evaluate: _one_line(lambda stmt, out: f"T.evaluate({out.expr(stmt.value)})"),
    ir.Return: _one_line(lambda stmt, out: "return" if stmt.value is None else f"return {out.expr(stmt.value)}"),
    ir.Break: _one_line(lambda stmt, out: "break"),
    ir.Continue: _one_line(lambda stmt, out: "continue"),
}
for _class, _write in _BUILT_IN.items():
    seams.STATEMENT_PRINTING.define(_class, _write)
