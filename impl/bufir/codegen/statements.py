"""Statements as C."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bufir import codes, ir
from bufir.analysis.cost import trips
from bufir.codegen.loops import LoopPlanner, Plan
from bufir.codegen.operators import negated
from bufir.codegen.program import Failure
from bufir.codegen.storage import Storage
from bufir.codegen.syntax import cast, value_type
from bufir.codegen.threads import Tasks
from bufir.codegen.unit import Unit
from bufir.errors import IRError
from bufir.ir import Stmt, Var
from bufir.ir.walk import holds
from bufir.limits import MAX_NESTED_LOOPS

if TYPE_CHECKING:
    from bufir.codegen.vectors.strip_writer import StripWriter


class Statements(Storage):
    """Writes the body of one function, which returns 0 or the status of a failure."""

    def __init__(self, planner: LoopPlanner, unit: Unit) -> None:
        super().__init__(planner, unit)
        self.tasks = Tasks(self.writer, unit)
        self.strip: StripWriter | None = None
        """Set within a loop that is being written as vector code."""
        self.nested_loops = 0
        self.has_jumps = holds(planner.function.body, ir.Break, ir.Continue)

    def seq(self, node: ir.Seq) -> None:
        for stmt in node.stmts:
            if not (self.strip and self.strip.write(stmt)):
                self.stmt(stmt)

    def stmt(self, node: Stmt) -> None:
        writer, code = self.writer, self.exprs.code
        if isinstance(node, ir.Store):
            self.store(node)
        elif isinstance(node, (ir.For, ir.While)):
            self.nested(node)
        elif isinstance(node, ir.Bind):
            self.bind(node.var, node.value)
        elif isinstance(node, ir.If):
            self.branch(node)
        elif isinstance(node, ir.DeclBuffer):
            self.alias(node.buffer)
        elif isinstance(node, ir.AllocBuffer):
            self.allocate(node.buffer)
        elif isinstance(node, ir.Attr):
            self.seq(node.body)
        elif isinstance(node, ir.Assert):
            status = self.unit.status(Failure(codes.ASSERTION_FAILED, node.message, node.span))
            writer.line(f"if ({negated(code(node.condition)).text}) return {status};")
        elif isinstance(node, ir.Invoke):
            self.invoke(node)
        elif isinstance(node, ir.Return):
            if node.value is not None and self.result is not None:
                self.assign(self.result, node.value)
            writer.line("return 0;")
        elif isinstance(node, (ir.Break, ir.Continue)):
            writer.line("break;" if isinstance(node, ir.Break) else "continue;")
        elif not isinstance(node, ir.Evaluate):
            raise TypeError(f"{type(node).__name__} must be lowered before it is compiled")

    def nested(self, node: ir.For | ir.While) -> None:
        if self.nested_loops == MAX_NESTED_LOOPS:
            raise IRError(codes.LIMIT_EXCEEDED, f"at most {MAX_NESTED_LOOPS} nested loops can be compiled", node.span)
        self.nested_loops += 1
        if isinstance(node, ir.For):
            self.loop(node)
        else:
            with self.writer.block(f"while ({self.exprs.code(node.condition).text})"):
                self.seq(node.body)
        self.nested_loops -= 1

    def loop(self, node: ir.For) -> None:
        writer, ctype = self.writer, value_type(node.var.dtype)
        if node.var.dtype.wraps:
            self.unit.support.fixed("comparisons")
        start, stop = self.exprs.code(node.start), node.stop
        if not isinstance(stop, (ir.IntImm, Var)):
            stop = Var(f"{node.var.name}_stop", dtype=stop.dtype)
            self.bind(stop, node.stop)
        first, last = start.text, self.exprs.code(stop).text
        self.exprs.operators.least_values[node.var] = node.start
        self.loops.append(node)
        plan = self.planner.plan(node, self.loops[0], writer.captured is None and not self.strip, not self.strip)
        if trips(node) == 1 and not (self.strip or plan.strip or self.has_jumps):
            with writer.block(""):  # the C compiler would take long to find that this is no loop
                self.bind(node.var, node.start)
                self.seq(node.body)
        elif plan.work is None:
            self.iterations(node, first, last, plan)
        else:
            with self.tasks.outlined(first, last, self.exprs.code(plan.work).text) as (begin, end):
                self.iterations(node, f"({ctype}){begin}", f"({ctype}){end}", plan)
        self.loops.pop()

    def iterations(self, node: ir.For, start: str, stop: str, plan: Plan) -> None:
        if plan.strip:
            from bufir.codegen.vectors.columns import write_blocks
            from bufir.codegen.vectors.strip_writer import StripWriter

            self.strip = StripWriter(plan.strip, self.exprs, self.seq)
            if plan.strip.loop is node:
                start = self.strip.write_strips(start, stop, is_whole=plan.work is None)
            else:
                start = write_blocks(node, start, stop, self.strip)
            self.strip = None
            if start == stop:
                return
        if plan.pragma:
            self.writer.line(f"#pragma {plan.pragma}")
        with self.writer.loop(node.var.name, value_type(node.var.dtype), start, stop) as variable:
            self.exprs.variables[node.var] = variable
            self.seq(node.body)

    def branch(self, node: ir.If) -> None:
        writer, heading = self.writer, "if"
        while True:
            writer.line(f"{heading} ({self.exprs.code(node.condition).text}) {{")
            with writer.scope():
                self.seq(node.then)
            rest = node.otherwise.stmts
            if len(rest) != 1 or not isinstance(rest[0], ir.If):
                break
            node, heading = rest[0], "} else if"
        if rest:
            writer.line("} else {")
            with writer.scope():
                self.seq(node.otherwise)
        writer.line("}")

    def invoke(self, node: ir.Invoke) -> None:
        callee, writer = self.unit.callees[node.callee], self.writer
        args = []
        for arg, param in zip(node.args, callee.params, strict=True):
            if param.memory is not None:
                address, memory = self.exprs.address(arg)
                memory.written |= param.memory.written
                memory.alignment = max(memory.alignment, param.memory.alignment)
                args.append(cast("void *", address).text)
            elif param.is_array:
                args.append(writer.use(self.bind(Var(param.name, dtype=arg.dtype), arg)))
            else:
                args.append(self.exprs.code(arg).text)
        if callee.returns is not None:
            result = self.define(node.result or Var("ignored", dtype=callee.returns))
            size = f"[{callee.returns.lanes}] = {{0}}" if result.is_array else " = 0"
            writer.line(f"{result.ctype} {result.name}{size};")
            args.append(result.name if result.is_array else f"&{result.name}")
        status = writer.variable("status", "int").name
        writer.line(f"int {status} = {callee.name}({', '.join(args)});")
        writer.line(f"if ({status}) return {status};")
