"""Fold constants, shorten integer arithmetic, and settle the branches that the facts decide [pass-simplify]."""

from bufir import ir
from bufir.analysis.integers.fact_mutator import FactMutator
from bufir.analysis.integers.facts import Facts
from bufir.analysis.memory.effects import EffectTable
from bufir.ir import EMPTY, Expr, Function, Stmt, updated
from bufir.passes.manager import function_pass
from bufir.passes.promises import may_drop_stores
from bufir.passes.scalar.identities import is_constant, simplified


@function_pass
@may_drop_stores
def simplify(function: Function) -> Function:
    facts = Facts()
    facts.enter_function(function)
    # The layouts of parameters stay as written: `n + 0` there is a check, but a bare `n` a definition.
    return updated(function, body=Simplifier(facts).visit_seq(function.body))


class Simplifier(FactMutator, ir.AccessMutator):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        self.effects = EffectTable()

    def visit_expr(self, node: Expr) -> Expr:
        return node if type(node) is ir.IntImm else simplified(super().visit_expr(node), self.facts)

    def visit_access(self, node: ir.Access) -> ir.Access:
        node = node.mutate_children(self)
        return node.relocated(node.buffer, node.indices, None) if is_constant(node.predicate, 1) else node

    def visit_stmt(self, node: Stmt) -> Stmt:
        new = super().visit_stmt(node)
        match new:
            case ir.If(ir.IntImm(holds), then, otherwise):
                return then if holds else otherwise
            case ir.While(ir.IntImm(0)) | ir.Assert(ir.IntImm(1)) | ir.Block(where=ir.IntImm(0)):
                return EMPTY
            case ir.For(body=ir.Seq(())):
                return EMPTY
            case ir.Block(where=ir.IntImm(1)):
                return updated(new, where=None)
        return new

    def visit_for(self, node: ir.For) -> Stmt:
        start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
        trips = self.facts.linear(stop) - self.facts.linear(start)
        if self.facts.is_nonnegative(-trips):
            return EMPTY
        if trips.value != 1 or self.effects[node.body].breaks or self.effects[node.body].continues:
            return super().visit_for(updated(node, start=start, stop=stop))
        if isinstance(start, (ir.IntImm, ir.Var)):
            self.variables[node.var] = start
            return self.visit_seq(node.body)
        return ir.Seq((ir.Bind(self.define_as(node.var, start), start, span=node.span), self.visit_seq(node.body)))
