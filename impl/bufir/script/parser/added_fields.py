"""The fields that an extension adds to a built-in node, which are spelt as keyword arguments."""

from collections.abc import Callable
from typing import Any, TypeVar

from bufir import codes, ir, seams
from bufir.errors import IRError
from bufir.ir.fields import added_names, added_values, children
from bufir.script.parser.annotations import constant
from bufir.script.parser.arguments import Arguments

_Node = TypeVar("_Node", bound=ir.Node)


def added_fields(call: Arguments, base: type[_Node]) -> Callable[[_Node], _Node]:
    """Take the added fields out of `call`. What is returned gives them to a node."""
    extended: Any = seams.FIELDS.get(base)
    if extended is None:
        return lambda node: node
    if len(children(extended)) > len(children(base)):
        message = f"{extended.__name__} adds a field that holds nodes, which no pass on a {base.__name__} would see"
        raise IRError(codes.BROKEN_PLUG_IN, message, hint="declare a node of its own")
    names = [name for name in added_names(extended, base) if name in call.keywords]
    given = {name: constant(call.context, call.keywords.pop(name)) for name in names}

    def extend(node: _Node) -> _Node:
        fields = {name: getattr(node, name) for name in ir.field_names(base)}
        wider: _Node = extended(**fields, **given, span=node.span)
        # A node whose added fields have their defaults is the built-in one, so that both print and compare alike.
        return wider if added_values(wider, base) else node

    return extend
