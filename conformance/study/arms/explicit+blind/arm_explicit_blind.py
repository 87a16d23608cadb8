"""The helper as the review of TVM's RFC 42 asked for it: it is given a location, and cannot see direction."""

from typing import TypeVar

import arm_explicit
from arm_explicit import BufferLoad, BufferStore

from bufir import ir
from bufir.ir import Buffer, Expr, Stmt, updated

__all__ = ["BufferLoad", "BufferStore", "Location", "Mutator", "Visitor", "location", "placed", "updated"]

AnyNode = TypeVar("AnyNode", bound=ir.Node)


@ir.node
class Location(ir.Node):
    buffer: Buffer
    indices: tuple[Expr, ...]
    predicate: Expr | None = None

    def mutate_children(self, mutator: ir.Mutator) -> "Location":
        return mutator.visit_fields(self)


def location(node: ir.Node) -> Location:
    return Location(*[getattr(node, name) for name in ir.field_names(Location)])


def placed(node: AnyNode, at: Location) -> AnyNode:
    return updated(node, **{name: getattr(at, name) for name in ir.field_names(Location)})


class Visitor(arm_explicit.Visitor):
    def visit_access(self, node: Location) -> None:
        node.visit_children(self)

    def visit_buffer_load(self, node: BufferLoad) -> None:
        self.visit_access(location(node))

    def visit_buffer_store(self, node: BufferStore) -> None:
        self.visit_expr(node.value)
        self.visit_access(location(node))


class Mutator(arm_explicit.Mutator):
    def visit_access(self, node: Location) -> Location:
        return node.mutate_children(self)

    def visit_buffer_load(self, node: BufferLoad) -> Expr:
        return placed(node, self.visit_access(location(node)))

    def visit_buffer_store(self, node: BufferStore) -> Stmt:
        return placed(updated(node, value=self.visit_expr(node.value)), self.visit_access(location(node)))
