"""The access hook, which cannot see direction, and load and store hooks where direction matters."""

from typing import Any, TypeVar

from bufir import ir
from bufir.encodings.unified import AccessLoad, AccessStore, BufferAccess, UnifiedMutator, UnifiedVisitor
from irtrial.study.traversal import PlainMutator

__all__ = ["AccessLoad", "AccessStore", "BufferAccess", "Mutator", "Visitor", "updated"]

AnyNode = TypeVar("AnyNode", bound=ir.Node)


def updated(node: AnyNode, **fields: Any) -> AnyNode:
    if isinstance(node, AccessLoad | AccessStore):
        own = {name: fields.pop(name) for name in ir.field_names(BufferAccess) if name in fields}
        fields["access"] = ir.updated(fields.get("access", node.access), **own)
    return ir.updated(node, **fields)


class Visitor(UnifiedVisitor):
    pass


class Mutator(PlainMutator, UnifiedMutator):
    pass
