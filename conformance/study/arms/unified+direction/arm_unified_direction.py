"""The access hook, with a flag that tells it whether it is in a store."""

import arm_unified
from arm_unified import AccessLoad, AccessStore, BufferAccess, updated

from bufir.ir import Expr, Load, Stmt, Store

__all__ = ["AccessLoad", "AccessStore", "BufferAccess", "Mutator", "Visitor", "updated"]


# The flag is set on the way to the load and store hooks, so it is right whichever of them a pass overrides.
class Visitor(arm_unified.Visitor):
    writing = False

    def visit_load(self, node: Load) -> None:
        outer, self.writing = self.writing, False
        super().visit_load(node)
        self.writing = outer

    def visit_store(self, node: Store) -> None:
        self.writing = True
        super().visit_store(node)


class Mutator(arm_unified.Mutator):
    writing = False

    def visit_load(self, node: Load) -> Expr:
        outer, self.writing = self.writing, False
        result = super().visit_load(node)
        self.writing = outer
        return result

    def visit_store(self, node: Store) -> Stmt:
        self.writing = True
        return super().visit_store(node)
