"""What a name or a phrase can stand for while a program is read, besides nodes and Python's constants."""

from __future__ import annotations

import ast
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from bufir import codes, ir
from bufir.errors import IRError, Span
from bufir.ir import DType, Expr

Value: TypeAlias = object
Number: TypeAlias = int | float
"""A bare literal. It has no type until it meets an operand that has one."""


@dataclass(slots=True)
class Symbol:
    """A dotted name from outside the program, such as `T.axis.spatial`."""

    path: str


@dataclass(slots=True, eq=False, repr=False)
class Scalar:
    """A mutable scalar: its name reads it, and assigning to its name writes it."""

    buffer: ir.Buffer


@dataclass(slots=True, eq=False, repr=False)
class Method:
    owner: Value
    name: str


@dataclass(slots=True, eq=False, repr=False)
class Inlined:
    """An expression that is copied to each use of its name."""

    value: Expr
    is_used: bool = False


@dataclass(slots=True, eq=False, repr=False)
class Macro:
    definition: ast.FunctionDef
    position: int
    closure: dict[str, Value] | None
    """The local names it sees. With None, it sees its caller's."""


@dataclass(slots=True, eq=False, repr=False)
class Callee:
    definition: ast.FunctionDef
    position: int


@dataclass(slots=True, eq=False, repr=False)
class Namespace:
    """The members of an `@I.ir_module` class."""

    name: str
    members: dict[str, Value]


class Slice(NamedTuple):
    start: Value
    stop: Value
    step: Value


class Wording(NamedTuple):
    """How the program spelt a node, before its operands were cast or it was written out in simpler ones."""

    form: str
    """An operator such as `+`, a function such as `T.exp`, `=` for a store, or `for` for a loop's variable."""
    operands: tuple[Expr | Number, ...]


Wordings: TypeAlias = dict[ir.Node, Wording]


class TypeVariable:
    """`TypeVar("n")`, which is an int64 size variable in each function that names it."""


def describe(value: Value) -> str:
    match value:
        case Symbol(path):
            return f"`{path}`"
        case ir.Buffer(name) | Scalar(ir.Buffer(name)):
            return f"the buffer `{name}`"
        case Expr():
            return f"a value of type {value.dtype}"
        case None | bool() | int() | float() | str():
            return f"`{value!r:.60}`"
    return f"a {type(value).__name__}"


def unsupported(what: str, hint: str = "", span: Span | None = None) -> IRError:
    return IRError(codes.UNSUPPORTED_CONSTRUCT, f"{what} is not supported", span, hint)


def expected(wanted: str, value: Value) -> IRError:
    return IRError(codes.TYPE_MISMATCH, f"expected {wanted}, not {describe(value)}")


_SHORT_TYPES = {"f": "float", "i": "int", "u": "uint"}


def type_name(path: str) -> str | None:
    """The type that a name such as `T.float32x4` or `T.i32` spells, supported or not."""
    name = path.removeprefix("T.")
    if name == path:
        return None
    if name in ir.TYPES or name.rpartition("x")[0] in ir.TYPES:
        return name
    if name[:1] in _SHORT_TYPES and name[1:2].isdigit():
        return _SHORT_TYPES[name[0]] + name[1:]
    if name == "boolean":
        return "bool"
    stem = name.rstrip("x0123456789").partition("8_")[0]
    is_type = stem != name and (stem in ("int", "uint", "bool", "bf") or stem.startswith(("float", "bfloat")))
    return name if is_type else None


def as_dtype(value: Value) -> DType:
    if isinstance(value, DType):
        return value
    if isinstance(value, str):
        return ir.dtype({"float": "float32", "int": "int32"}.get(value, value))
    if isinstance(value, Symbol) and (name := type_name(value.path)):
        return ir.dtype(name)
    if isinstance(value, ir.Var):
        return value.dtype  # an annotation such as `T.handle("float32")` or `T.int32()`
    raise expected("a type", value)


def as_int(value: Value) -> int:
    if isinstance(value, ir.IntImm):
        return value.value
    if isinstance(value, int):
        return int(value)
    raise expected("a constant integer", value)


def as_str(value: Value) -> str:
    if isinstance(value, str):
        return value
    raise expected("a string", value)


def as_buffer(value: Value) -> ir.Buffer:
    if isinstance(value, ir.Buffer):
        return value
    if isinstance(value, Scalar):
        return value.buffer
    raise expected("a buffer", value)


def as_name(target: ast.expr) -> ast.Name:
    if isinstance(target, ast.Name):
        return target
    raise unsupported("this target for a definition", "give it one name")


def unpacked(target: ast.Tuple | ast.List, value: Value) -> list[tuple[ast.expr, Value]]:
    """Each target with its item. One with a star takes those that the others leave."""
    targets, stars = target.elts, [at for at, each in enumerate(target.elts) if isinstance(each, ast.Starred)]
    if type(value) is tuple and len(stars) == 1 and len(value) >= len(targets) - 1:
        start, stop = stars[0], len(value) - len(targets) + stars[0] + 1
        value = (*value[:start], value[start:stop], *value[stop:])
    if type(value) is not tuple or len(value) != len(targets) or len(stars) > 1:
        raise IRError(codes.RANK_MISMATCH, f"this value does not unpack into {len(targets)} names")
    return list(zip([each.value if isinstance(each, ast.Starred) else each for each in targets], value, strict=True))


def as_items(value: Value) -> tuple[Value, ...]:
    """The items of a tuple or list. Anything else stands for a tuple of one, and None for an empty one."""
    return value if type(value) is tuple else () if value is None else (value,)
