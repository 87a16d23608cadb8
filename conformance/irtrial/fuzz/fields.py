"""A node's parts, from its declared fields, so that a node of any extension is taken apart like the rest."""

from collections.abc import Iterable
from typing import Any

from bufir import ir
from bufir.ir.node import field_names


def parts(node: ir.Node) -> list[ir.Node]:
    return _nodes_among([getattr(node, name) for name in field_names(type(node))])


def _nodes_among(values: Iterable[Any]) -> list[ir.Node]:
    found = []
    for value in values:
        if isinstance(value, ir.Node):
            found.append(value)
        elif isinstance(value, tuple):
            found += _nodes_among(value)
    return found


def descendants(root: ir.Node) -> list[ir.Node]:
    """With `root`, and with buffers and their layouts."""
    found: dict[int, ir.Node] = {}
    pending = [root]
    while pending:
        if id(node := pending.pop()) not in found:
            found[id(node)] = node
            pending += parts(node)
    return list(found.values())
