"""What all nodes share: they are immutable, compare by identity and know their place in the source."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, TypeAlias, TypeVar, dataclass_transform

from bufir.errors import Span
from bufir.ir.dtype import DType
from bufir.recursion import deep_recursion

if TYPE_CHECKING:
    from bufir.ir.mutator import Mutator
    from bufir.ir.visitor import Visitor

_Node = TypeVar("_Node")

Constant: TypeAlias = "bool | int | float | str | tuple[Constant, ...] | None"
Annotations: TypeAlias = "tuple[tuple[str, Constant], ...]"
"""Key and value pairs, sorted by key. They are plain data and hold no nodes."""


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def node(cls: type[_Node]) -> type[_Node]:
    """Declare a node class. Constructors check nothing: that is the verifier's job."""
    return dataclass(frozen=True, slots=True, eq=False, repr=False)(cls)


@node
class Node:
    span: Span | None = field(default=None, kw_only=True)

    @deep_recursion
    def __repr__(self) -> str:
        parts = ", ".join([repr(getattr(self, name)) for name in field_names(type(self))])
        return f"{type(self).__name__}({parts})"


@node
class Expr(Node):
    """A value. Evaluating one never writes memory, though it can be undefined."""

    dtype: DType = field(init=False)

    def _set_dtype(self, dtype: DType) -> None:
        object.__setattr__(self, "dtype", dtype)

    def visit_children(self, visitor: Visitor) -> None:
        """The traversal of an expression that an encoding adds."""
        raise NotImplementedError

    def mutate_children(self, mutator: Mutator) -> Expr:
        """Like `visit_children`. Returns this same object if no child changed."""
        raise NotImplementedError


class Stmt(Node):
    """An action. What it defines is in scope until the end of the `Seq` that holds it."""

    __slots__ = ()


_FIELD_NAMES: dict[type[Node], tuple[str, ...]] = {}


def field_names(cls: type[Node]) -> tuple[str, ...]:
    """The fields that a node of this class is built from, less its span."""
    if cls not in _FIELD_NAMES:
        given = [each for each in fields(cls) if each.init and each.name != "span"]
        _FIELD_NAMES[cls] = tuple(each.name for each in sorted(given, key=lambda each: bool(each.kw_only)))
    return _FIELD_NAMES[cls]
