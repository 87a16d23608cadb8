"""A mutator that knows the facts at each point of its walk."""

from bufir import ir
from bufir.analysis.integers.facts import Facts
from bufir.ir import Expr, Seq, Stmt, updated

_JUMPS = (ir.Break, ir.Continue, ir.Return)


class FactMutator(ir.Mutator):
    """At every hook, `facts` holds what is known there, in terms of the rewritten code."""

    def __init__(self, facts: Facts | None = None) -> None:
        super().__init__()
        self.facts = facts or Facts()

    def visit_function(self, function: ir.Function) -> ir.Function:
        with self.facts.scope():
            self.facts.enter_function(function)
            return super().visit_function(function)

    def visit_seq(self, node: Seq) -> Seq:
        with self.facts.scope():
            return super().visit_seq(node)

    def visit_stmt(self, node: Stmt) -> Stmt:
        new = super().visit_stmt(node)
        if isinstance(new, ir.Assert):
            self.facts.assume(new.condition)
        elif isinstance(new, ir.If) and new.then.stmts and isinstance(new.then.stmts[-1], _JUMPS):
            self.facts.assume(new.condition, holds=False)
        return new

    def define_as(self, var: ir.Var, value: Expr) -> ir.Var:
        """The definition of a let or of a block axis, whose `value` is already rewritten."""
        var = self.define_var(var)
        self.facts.bind(var, value)
        return var

    def visit_bind(self, node: ir.Bind) -> Stmt:
        value = self.visit_expr(node.value)
        return updated(node, value=value, var=self.define_as(node.var, value))

    def visit_let(self, node: ir.Let) -> Expr:
        value = self.visit_expr(node.value)
        return updated(node, value=value, var=self.define_as(node.var, value), body=self.visit_expr(node.body))

    def visit_axis(self, node: ir.Axis) -> ir.Axis:
        domain, value = self.visit_range(node.domain), self.visit_expr(node.value)
        return updated(node, domain=domain, value=value, var=self.define_as(node.var, value))

    def visit_for(self, node: ir.For) -> Stmt:
        start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
        loop = updated(node, start=start, stop=stop, var=self.define_var(node.var))
        with self.facts.scope():
            self.facts.assume_nonnegative(self.facts.linear(stop) - self.facts.linear(start) - 1)
            self.facts.bind_loop(loop.var, start, stop)
            return updated(loop, body=self.visit_loop_body(loop))

    def visit_loop_body(self, loop: ir.For) -> Seq:
        """Runs inside `loop`, whose variable and bounds are already rewritten."""
        return self.visit_seq(loop.body)

    def visit_while(self, node: ir.While) -> Stmt:
        condition = self.visit_expr(node.condition)
        with self.facts.assuming(condition):
            return updated(node, condition=condition, body=self.visit_seq(node.body))

    def visit_if(self, node: ir.If) -> Stmt:
        condition = self.visit_expr(node.condition)
        with self.facts.assuming(condition):
            then = self.visit_seq(node.then)
        if not node.otherwise.stmts:
            return updated(node, condition=condition, then=then)
        with self.facts.assuming(condition, holds=False):
            return updated(node, condition=condition, then=then, otherwise=self.visit_seq(node.otherwise))

    def visit_block(self, node: ir.Block) -> Stmt:
        if node.where is None:
            return super().visit_block(node)
        where = self.visit_expr(node.where)
        with self.facts.assuming(where):
            unguarded = updated(node, where=None)
            inside = super().visit_block(unguarded)
        return updated(node if inside is unguarded else inside, where=where)

    def visit_binary(self, node: ir.Binary) -> Expr:
        if not isinstance(node, ir.Logical):
            return super().visit_binary(node)
        a = self.visit_expr(node.a)
        with self.facts.assuming(a, holds=isinstance(node, ir.And)):
            return updated(node, a=a, b=self.visit_expr(node.b))

    def visit_conditional(self, node: ir.Conditional) -> Expr:
        if not isinstance(node, ir.IfThenElse):
            return super().visit_conditional(node)
        condition = self.visit_expr(node.condition)
        with self.facts.assuming(condition):
            then = self.visit_expr(node.then)
        with self.facts.assuming(condition, holds=False):
            return updated(node, condition=condition, then=then, otherwise=self.visit_expr(node.otherwise))
