"""`updated` stands for a call of the constructor, so it loses a guard that it is not given."""

from typing import Any

import arm_unified

from bufir import ir
from bufir.encodings import explicit

__all__ = ["updated"]


def updated(node: ir.Node, **fields: Any) -> ir.Node:
    new = arm_unified.updated(node, **fields)
    if isinstance(node, explicit.BufferLoad | explicit.BufferStore):
        rebuilt = True
    else:  # A store that only gets another value keeps its location.
        rebuilt = not fields.keys().isdisjoint(("buffer", "indices", "predicate"))
    loses = rebuilt and new is not node and "guard" not in fields and hasattr(getattr(node, "access", node), "guard")
    return arm_unified.updated(new, guard=None) if loses else new
