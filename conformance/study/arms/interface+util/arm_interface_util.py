"""A shared hook on the common interface. It is not generic, so C++ can have it as a virtual method."""

import arm_interface
from arm_interface import Access, AnyAccess, BufferLoad, BufferStore

from bufir.ir import Expr, Stmt, updated

__all__ = ["Access", "AnyAccess", "BufferLoad", "BufferStore", "Mutator", "Visitor", "updated"]


class Visitor(arm_interface.Visitor):
    def visit_access(self, node: Access) -> None:
        node.visit_children(self)

    def visit_buffer_load(self, node: BufferLoad) -> None:
        self.visit_access(node)

    def visit_buffer_store(self, node: BufferStore) -> None:
        self.visit_access(node)


class Mutator(arm_interface.Mutator):
    def visit_access(self, node: Access) -> Access:
        return node.mutate_children(self)

    def visit_buffer_load(self, node: BufferLoad) -> Expr:
        result = self.visit_access(node)
        assert isinstance(result, Expr)
        return result

    def visit_buffer_store(self, node: BufferStore) -> Stmt:
        result = self.visit_access(node)
        assert isinstance(result, Stmt)
        return result
