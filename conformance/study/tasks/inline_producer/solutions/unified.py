from arm_unified import AccessLoad, Mutator

from bufir.ir import Buffer, Expr, IfThenElse, Stmt, Var, substitute
from irtrial.study.toolkit import const


def inline_producer(body: Stmt, buffer: Buffer, index_vars: tuple[Var, ...], value: Expr) -> Stmt:
    class Inliner(Mutator):
        def visit_access_load(self, node: AccessLoad) -> Expr:
            node = node.mutate_children(self)
            if node.buffer is not buffer:
                return node
            inlined = substitute(value, dict(zip(index_vars, node.indices, strict=True)))
            return IfThenElse(node.predicate, inlined, const(0, node.dtype)) if node.predicate else inlined

    return Inliner().visit_stmt(body)
