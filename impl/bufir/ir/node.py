"""What all nodes share: they are immutable, compare by identity and know their place in the source."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import MISSING, FrozenInstanceError, dataclass, field, fields
from functools import cache
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias, TypeVar, dataclass_transform

from bufir.errors import Span
from bufir.ir.dtype import DType
from bufir.recursion import deep_recursion

if TYPE_CHECKING:
    from bufir.ir.mutator import Mutator
    from bufir.ir.visitor import Visitor

_Node = TypeVar("_Node")
_Result = TypeVar("_Result")

Constant: TypeAlias = "bool | int | float | str | tuple[Constant, ...] | None"
Annotations: TypeAlias = "tuple[tuple[str, Constant], ...]"
"""Key and value pairs, sorted by key. They are plain data and hold no nodes."""


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
def node(cls: type[_Node]) -> type[_Node]:
    """Declare a node class. Constructors check nothing: that is the verifier's job."""
    made: Any = dataclass(init=False, slots=True, eq=False, repr=False)(cls)
    made.__init__ = _constructor(made)
    return made  # type: ignore[no-any-return]


def _constructor(cls: Any) -> Callable[..., None]:
    """It fills the slots directly. A frozen dataclass takes three times as long to declare, and longer to build."""
    scope: dict[str, Any] = {"_MISSING": MISSING}
    positional, keywords, lines = list[str](), list[str](), list[str]()
    for each in fields(cls):
        name, has_factory = each.name, each.default_factory is not MISSING
        is_optional, value = has_factory or each.default is not MISSING, name if each.init else f"_default_{name}"
        scope |= {f"_set_{name}": getattr(cls, name).__set__, f"_default_{name}": each.default}
        if has_factory:
            scope[f"_make_{name}"] = each.default_factory
            value = f"_make_{name}() if {value} is _MISSING else {value}"
        if each.init:
            (keywords if each.kw_only else positional).append(f"{name}=_default_{name}" if is_optional else name)
        if each.init or is_optional:
            lines.append(f"_set_{name}(_node, {value})")
    lines += ["_node.__post_init__()"] * hasattr(cls, "__post_init__")
    exec(f"def __init__({', '.join(['_node', *positional, '*', *keywords])}): {'; '.join(lines)}", scope)
    scope["__init__"].__qualname__ = f"{cls.__qualname__}.__init__"
    return scope["__init__"]  # type: ignore[no-any-return]


@node
class Node:
    """An immutable part of a program."""

    order: ClassVar[tuple[str, ...]] = ()
    """The fields that hold nodes, in the order of evaluation, where that is not uses, definitions, bodies."""

    span: Span | None = field(default=None, kw_only=True)

    if not TYPE_CHECKING:

        def __setattr__(self, name, value=None):
            raise FrozenInstanceError(f"cannot change `{name}`: a node is immutable")

        __delattr__ = __setattr__

    def __setstate__(self, state: tuple[dict[str, Any] | None, dict[str, Any]]) -> None:
        for name, value in ((state[0] or {}) | state[1]).items():
            object.__setattr__(self, name, value)

    def visit_children(self, visitor: Visitor) -> None:
        visitor.visit_fields(self)

    def mutate_children(self, mutator: Mutator) -> Node:
        """Returns this same object if no child changed."""
        return mutator.visit_fields(self)

    @deep_recursion
    def __repr__(self) -> str:
        return _shown(self)


def _shown(value: object) -> str:
    """It does not recurse through `repr`: Python 3.12 has a limit on calls from C, which cannot be raised."""
    if isinstance(value, Node) and type(value).__repr__ is Node.__repr__:
        parts = [_shown(getattr(value, name)) for name in field_names(type(value))]
        return f"{type(value).__name__}({', '.join(parts)})"
    if type(value) is tuple:
        return f"({', '.join([_shown(each) for each in value])}{',' * (len(value) == 1)})"
    return repr(value)


@node
class Expr(Node):
    """A value. Evaluating one never writes memory, though it can be undefined."""

    dtype: DType = field(init=False)

    def set_dtype(self, dtype: DType) -> None:
        fill_dtype(self, dtype)

    _set_dtype = set_dtype  # its name in 0.1.0's example encoding, which the manual has users copy

    def mutate_children(self, mutator: Mutator) -> Expr:
        return mutator.visit_fields(self)


fill_dtype = vars(Expr)["dtype"].__set__


class Stmt(Node):
    """An action. What it defines is in scope until the end of the `Seq` that holds it, or only in its bodies."""

    __slots__ = ()

    def mutate_children(self, mutator: Mutator) -> Stmt:
        return mutator.visit_fields(self)


def per_class(compute: Callable[[type[Any]], _Result]) -> Callable[[type[Any]], _Result]:
    """`functools.cache`, for a function of a node class."""
    cached: Callable[..., _Result] = cache(compute)
    return cached


@per_class
def field_names(cls: type[Node]) -> tuple[str, ...]:
    """The fields that a node of this class is built from, less its span."""
    given = [each for each in fields(cls) if each.init and each.name != "span"]
    return tuple(each.name for each in sorted(given, key=lambda each: bool(each.kw_only)))
