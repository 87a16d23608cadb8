from extension import EXTENSION, LetStmt

from bufir import ir
from bufir.ir import Store

__all__ = ["EXTENSION", "LetStmt", "Mutator", "Store", "Visitor"]


class Visitor(ir.Visitor):
    def visit_extension_stmt(self, node: ir.Stmt) -> None:
        self.visit_let_stmt(node) if isinstance(node, LetStmt) else node.visit_children(self)

    def visit_let_stmt(self, node: LetStmt) -> None:
        node.visit_children(self)


class Mutator(ir.Mutator):
    def visit_extension_stmt(self, node: ir.Stmt) -> ir.Stmt:
        return self.visit_let_stmt(node) if isinstance(node, LetStmt) else node.mutate_children(self)

    def visit_let_stmt(self, node: LetStmt) -> ir.Stmt:
        return node.mutate_children(self)
