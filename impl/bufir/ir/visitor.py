"""The one read-only traversal."""

from __future__ import annotations

from bufir.ir import expr as e
from bufir.ir import stmt as s
from bufir.ir.access import Load, Store
from bufir.ir.buffer import Buffer, MatchBuffer, Range, Region
from bufir.ir.module import Function
from bufir.ir.node import Expr, Stmt
from bufir.recursion import deep_recursion, deep_threads


class Visitor:
    """Walks a tree in the order of evaluation. Override a hook, and call `super()` to go on below it.

    A buffer's shape, strides and offset are visited where it is defined and never where it is used.
    `visit_var` sees uses only; definitions go to `visit_var_def`.
    """

    def visit_function(self, function: Function) -> None:
        for var in (*function.params, *function.size_vars):
            if isinstance(var, e.Var):
                self.visit_var_def(var)
        for buffer in function.buffer_params:
            self.visit_buffer_def(buffer, alloc_data=True)
        self.visit_seq(function.body)

    # Definitions and uses

    def visit_var_def(self, var: e.Var) -> None:
        pass

    def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
        """`alloc_data` says that `buffer.data` is defined here too, and not just declared again."""
        for each in buffer.layout:
            self.visit_expr(each)

    def visit_buffer_use(self, buffer: Buffer) -> None:
        pass

    # Expressions

    def visit_expr(self, node: Expr) -> None:
        if not deep_threads:
            deep_recursion(Visitor.visit_expr)(self, node)
        # Commonest first: this is the hottest code in the compiler.
        elif isinstance(node, e.Var):
            self.visit_var(node)
        elif isinstance(node, e.Binary):
            self.visit_binary(node)
        elif isinstance(node, (e.IntImm, e.FloatImm)):
            pass
        elif isinstance(node, Load):
            self.visit_load(node)
        elif isinstance(node, (e.Conversion, e.Broadcast, e.Not)):
            self.visit_expr(node.value)
        elif isinstance(node, e.Ramp):
            self.visit_exprs((node.base, node.stride))
        elif isinstance(node, e.Call):
            self.visit_call(node)
        elif isinstance(node, e.Conditional):
            self.visit_conditional(node)
        elif isinstance(node, e.Let):
            self.visit_let(node)
        elif isinstance(node, e.Shuffle):
            self.visit_exprs(node.vectors)
        else:
            node.visit_children(self)

    def visit_exprs(self, nodes: tuple[Expr, ...]) -> None:
        for node in nodes:
            self.visit_expr(node)

    def visit_optional(self, node: Expr | None) -> None:
        if node is not None:
            self.visit_expr(node)

    def visit_var(self, node: e.Var) -> None:
        pass

    def visit_load(self, node: Load) -> None:
        node.visit_children(self)

    def visit_binary(self, node: e.Binary) -> None:
        self.visit_expr(node.a)
        self.visit_expr(node.b)

    def visit_call(self, node: e.Call) -> None:
        self.visit_exprs(node.args)

    def visit_conditional(self, node: e.Conditional) -> None:
        self.visit_exprs((node.condition, node.then, node.otherwise))

    def visit_let(self, node: e.Let) -> None:
        self.visit_expr(node.value)
        self.visit_var_def(node.var)
        self.visit_expr(node.body)

    # Statements

    def visit_stmt(self, node: Stmt) -> None:
        if not deep_threads:
            deep_recursion(Visitor.visit_stmt)(self, node)
        elif isinstance(node, Store):
            self.visit_store(node)
        elif isinstance(node, s.For):
            self.visit_for(node)
        elif isinstance(node, s.Bind):
            self.visit_bind(node)
        elif isinstance(node, s.Block):
            self.visit_block(node)
        elif isinstance(node, s.If):
            self.visit_if(node)
        elif isinstance(node, (s.AllocBuffer, s.DeclBuffer)):
            self.visit_buffer_def(node.buffer, alloc_data=isinstance(node, s.AllocBuffer))
        elif isinstance(node, s.Seq):
            self.visit_seq(node)
        elif isinstance(node, s.View):
            self.visit_view(node)
        elif isinstance(node, s.While):
            self.visit_while(node)
        elif isinstance(node, s.Invoke):
            self.visit_invoke(node)
        elif isinstance(node, s.Attr):
            self.visit_seq(node.body)
        elif isinstance(node, s.Assert):
            self.visit_expr(node.condition)
        elif isinstance(node, (s.Evaluate, s.Return)):
            self.visit_optional(node.value)
        elif not isinstance(node, (s.Break, s.Continue, s.Barrier)):
            raise TypeError(f"{type(node).__name__} is not a statement")

    def visit_seq(self, node: s.Seq) -> None:
        for stmt in node.stmts:
            self.visit_stmt(stmt)

    def visit_store(self, node: Store) -> None:
        node.visit_children(self)

    def visit_bind(self, node: s.Bind) -> None:
        self.visit_expr(node.value)
        self.visit_var_def(node.var)

    def visit_view(self, node: s.View) -> None:
        self.visit_buffer_use(node.source)
        self.visit_expr(node.byte_shift)
        self.visit_buffer_def(node.buffer, alloc_data=True)

    def visit_for(self, node: s.For) -> None:
        self.visit_expr(node.start)
        self.visit_expr(node.stop)
        self.visit_var_def(node.var)
        self.visit_seq(node.body)

    def visit_while(self, node: s.While) -> None:
        self.visit_expr(node.condition)
        self.visit_seq(node.body)

    def visit_if(self, node: s.If) -> None:
        self.visit_expr(node.condition)
        self.visit_seq(node.then)
        self.visit_seq(node.otherwise)

    def visit_invoke(self, node: s.Invoke) -> None:
        self.visit_exprs(node.args)
        if node.result is not None:
            self.visit_var_def(node.result)

    # Blocks

    def visit_block(self, node: s.Block) -> None:
        self.visit_optional(node.where)
        for axis in node.axes:
            self.visit_axis(axis)
        for buffer in node.allocs:
            self.visit_buffer_def(buffer, alloc_data=True)
        for match in node.matches:
            self.visit_match_buffer(match)
        for region in (*node.reads, *node.writes):
            self.visit_region(region)
        self.visit_seq(node.init)
        self.visit_seq(node.body)

    def visit_axis(self, node: s.Axis) -> None:
        self.visit_range(node.domain)
        self.visit_expr(node.value)
        self.visit_var_def(node.var)

    def visit_match_buffer(self, node: MatchBuffer) -> None:
        self.visit_region(node.source)
        for var in node.binds:
            self.visit_var_def(var)
        self.visit_buffer_def(node.buffer, alloc_data=True)

    def visit_region(self, node: Region) -> None:
        self.visit_buffer_use(node.buffer)
        for each in node.ranges:
            self.visit_range(each)

    def visit_range(self, node: Range) -> None:
        self.visit_expr(node.start)
        self.visit_optional(node.stop)
