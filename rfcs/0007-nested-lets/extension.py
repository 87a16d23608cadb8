"""A let that holds its scope as a body, as TVM's `LetStmt` did, in place of the flat `Bind`."""

from bufir import Extension, ir, seams
from bufir.passes import function_pass
from irtrial import seams as harness

EXTENSION = Extension("nested-lets")


@ir.node
class LetStmt(ir.Stmt):
    var: ir.Var
    value: ir.Expr
    body: ir.Seq


class Nester(ir.Mutator):
    def visit_seq(self, node: ir.Seq) -> ir.Seq:
        rest: list[ir.Stmt] = []
        for stmt in reversed(super().visit_seq(node).stmts):
            if isinstance(stmt, ir.Bind):
                stmt, rest = LetStmt(stmt.var, stmt.value, ir.Seq(tuple(reversed(rest))), span=stmt.span), []
            rest.append(stmt)
        return ir.Seq(tuple(reversed(rest)), span=node.span)


EXTENSION.provide(seams.REPRESENTATION, "nested-lets", function_pass(lambda each: Nester().visit_function(each)))
EXTENSION.provide(seams.LOWERING, LetStmt, lambda node, _: ir.Seq((ir.Bind(node.var, node.value), node.body)))


@EXTENSION.provides(seams.STATEMENT_SYNTAX, "T.let_in")
def read(phrase):
    value = phrase.expr(*phrase.take("value"))
    return LetStmt(phrase.define_var(value.dtype), value, phrase.body())


@EXTENSION.provides(seams.STATEMENT_PRINTING, LetStmt)
def write(node, out):
    value = out.expr(node.value)
    out.opening(f"with T.let_in({value}) as {out.names.define(node.var)}:", node.body)


@EXTENSION.provides(seams.EFFECTS, LetStmt)
def effects(node):
    return ir.NodeEffects(runs=ir.Runs.ONCE, handles={node.var: node.value} if node.var.dtype is ir.HANDLE else {})


@EXTENSION.provides(harness.MEANINGS, LetStmt)
def meaning(m, node):
    m.define(node.var, m.whole(node.value))
    m.run(node.body)
