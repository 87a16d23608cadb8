"""Load and store hooks, and one common helper that both hand their node to."""

from typing import TypeVar

import arm_explicit
from arm_explicit import BufferLoad, BufferStore

from bufir.ir import Expr, Stmt, updated

__all__ = ["BufferLoad", "BufferStore", "LoadOrStore", "Mutator", "Visitor", "updated"]

LoadOrStore = TypeVar("LoadOrStore", BufferLoad, BufferStore)


class Visitor(arm_explicit.Visitor):
    def visit_access(self, node: LoadOrStore) -> None:
        node.visit_children(self)

    def visit_buffer_load(self, node: BufferLoad) -> None:
        self.visit_access(node)

    def visit_buffer_store(self, node: BufferStore) -> None:
        self.visit_access(node)


class Mutator(arm_explicit.Mutator):
    def visit_access(self, node: LoadOrStore) -> LoadOrStore:
        return node.mutate_children(self)

    def visit_buffer_load(self, node: BufferLoad) -> Expr:
        return self.visit_access(node)

    def visit_buffer_store(self, node: BufferStore) -> Stmt:
        return self.visit_access(node)
