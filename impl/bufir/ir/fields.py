"""What the declared fields of a node class say: its children, their roles, and the order in which they are walked."""

from collections.abc import Iterator
from dataclasses import fields
from enum import Enum, auto
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, Union, get_args, get_origin, get_type_hints

from bufir.ir import access, expr, stmt
from bufir.ir.buffer import Buffer, Defines, MatchBuffer, Range, Region
from bufir.ir.node import Constant, Expr, Node, Stmt, field_names, per_class


class Role(Enum):
    OPERAND = auto()
    BUFFER_USE = auto()
    RANGE = auto()
    REGION = auto()
    AXIS = auto()
    MATCH = auto()
    PART = auto()
    """A node that is neither a statement nor an expression, and is walked by its own fields."""
    VAR_DEF = auto()
    NEW_BUFFER = auto()
    DECLARED_BUFFER = auto()
    BODY = auto()


class Child(NamedTuple):
    """A field that holds one node, an optional one, or a tuple of them."""

    name: str
    role: Role


_ROLES: dict[type, Role] = {
    expr.Var: Role.VAR_DEF,
    Expr: Role.OPERAND,
    stmt.Seq: Role.BODY,
    Buffer: Role.BUFFER_USE,
    Range: Role.RANGE,
    Region: Role.REGION,
    stmt.Axis: Role.AXIS,
    MatchBuffer: Role.MATCH,
    Node: Role.PART,
}
_LATER = {Role.VAR_DEF: 1, Role.NEW_BUFFER: 1, Role.DECLARED_BUFFER: 1, Role.BODY: 2}


@per_class
def children(cls: type[Node]) -> tuple[Child, ...]:
    """In the class's `order`, or else what it uses, then what it defines, then its bodies."""
    hints = get_type_hints(cls, localns={"Constant": object}, include_extras=True)
    found = [Child(name, role) for name in field_names(cls) if (role := _role(hints[name], f"{cls.__name__}.{name}"))]
    if cls.order:
        return tuple(sorted(found, key=lambda child: cls.order.index(child.name)))
    return tuple(sorted(found, key=lambda child: _LATER.get(child.role, 0)))


def _role(hint: Any, field: str) -> Role | None:
    origin, parts = get_origin(hint), [each for each in get_args(hint) if each not in (NoneType, ...)]
    if origin is Annotated and isinstance(parts[1], Defines):
        return Role.NEW_BUFFER if parts[1].data else Role.DECLARED_BUFFER
    if origin is not None:
        roles = {_role(each, field) for each in parts} - {None}
        is_flat = origin in (tuple, Union, UnionType) and len(parts) == 1 and get_origin(parts[0]) in (None, Annotated)
        if roles and not is_flat:
            raise TypeError(f"`{field}` must hold one kind of node, an optional one or a tuple of them")
        return roles.pop() if roles else None
    if not isinstance(hint, type):
        return None
    if issubclass(hint, Stmt) and hint is not stmt.Seq:
        raise TypeError(f"`{field}` must be a `Seq`, as every body is")
    return next((_ROLES[base] for base in hint.__mro__ if base in _ROLES), None)


def held(node: Node, *roles: Role) -> Iterator[Any]:
    """The children of `node` in these roles, also those of its parts, in the order of the walk."""
    for name, role in children(type(node)):
        value = getattr(node, name)
        for child in value if type(value) is tuple else () if value is None else (value,):
            if role in roles:
                yield child
            elif role not in (Role.OPERAND, Role.BUFFER_USE, *_LATER):
                yield from held(child, *roles)


def bodies(node: Stmt) -> list[stmt.Seq]:
    names = _body_fields(type(node))
    if names is None:
        return list(held(node, Role.BODY))
    return [getattr(node, name) for name in names] if names else []


@per_class
def _body_fields(cls: type[Stmt]) -> list[str] | None:
    """A short cut for the built-in statements, each of whose bodies is a field."""
    if is_extension_class(cls):
        return None
    return (
        [] if issubclass(cls, (access.Store, stmt.Seq)) else [name for name, role in children(cls) if role is Role.BODY]
    )


def definitions(node: Node) -> list[expr.Var | Buffer]:
    """The variables and buffers that `node` itself defines. A new buffer brings its `data`."""
    if isinstance(node, (stmt.Seq, access.Store, stmt.If)):
        return []
    found = list(held(node, Role.VAR_DEF, Role.NEW_BUFFER, Role.DECLARED_BUFFER))
    return [*found, *[buffer.data for buffer in held(node, Role.NEW_BUFFER)]]


def is_extension(node: Node) -> bool:
    """Whether `node` is a statement or an expression that neither the core nor an encoding declares."""
    return is_extension_class(type(node))


@per_class
def is_extension_class(cls: type) -> bool:
    core = (expr.__name__, stmt.__name__, access.__name__)
    is_known = cls in access.ENCODING_NODES or any(base.__module__ in core for base in cls.__mro__)
    return issubclass(cls, (Expr, Stmt)) and not is_known


def added_names(cls: type[Node], base: type[Node]) -> tuple[str, ...]:
    return tuple([name for name in field_names(cls) if name not in field_names(base)])


def added_values(node: Node, base: type[Node]) -> dict[str, Constant]:
    """The fields that `node` has beyond those of `base`, less those that have their defaults."""
    if type(node) is base:
        return {}
    added = [each for each in fields(node) if each.name in added_names(type(node), base)]
    return {each.name: getattr(node, each.name) for each in added if getattr(node, each.name) != each.default}
