"""What a name means, and what follows the dot after it."""

import ast
import math
from functools import lru_cache

from bufir import codes, ir
from bufir.errors import IRError, suggestion
from bufir.ir import INT32, INT64, Buffer, Expr
from bufir.script.parser.context import MISSING, Context
from bufir.script.parser.text.source import short_path, span_of
from bufir.script.parser.values import Inlined, Method, Namespace, Symbol, TypeVariable, Value, describe, unsupported

_CONSTANTS = {f"math.{name}": getattr(math, name) for name in ("pi", "e", "tau", "inf", "nan")}


def lookup(context: Context, node: ast.Name) -> Value:
    name = node.id
    value = context.scope.names.get(name, MISSING)
    if value is MISSING:
        value = context.unit.global_value(name, context.position)
        if value is MISSING:
            raise IRError(codes.UNDEFINED_NAME, f"`{name}` is not defined", hint=suggestion(name, context.scope.names))
        if isinstance(value, TypeVariable) and context.definition:
            if name not in context.size_vars:
                context.size_vars[name] = context.declare(name, INT64, span_of(node))
            return context.size_vars[name]
    return _uninlined(context, value) if type(value) is Inlined or type(value) is tuple else value


def dotted(context: Context, node: ast.expr) -> Symbol | None:
    """A short cut for the likes of `T.axis.remap`, which nearly every statement spells."""
    path = ""
    while type(node) is ast.Attribute:
        path, node = f".{node.attr}{path}", node.value
    if type(node) is not ast.Name or node.id in context.scope.names:
        return None
    key = node.id + path, context.position
    if key not in context.symbols:
        value = context.unit.global_value(node.id, context.position)
        for name in path.split(".")[1:]:
            value = attribute(value, name) if type(value) is Symbol else None
        context.symbols[key] = value if type(value) is Symbol else None
    return context.symbols[key]


def _uninlined(context: Context, value: Value) -> Value:
    if isinstance(value, Inlined):
        context.has_loaded = True
        is_first, value.is_used = not value.is_used, True
        return value.value if is_first else context.copy(value.value)
    if type(value) is tuple:
        context.expand(len(value))
        return tuple([_uninlined(context, item) for item in value])
    return value


def inlined(value: Value) -> Value:
    """`value`, as what a name holds that has no variable behind it."""
    if type(value) is tuple:
        return tuple([inlined(item) for item in value])
    is_atom = isinstance(value, (ir.Var, ir.IntImm, ir.FloatImm))
    return Inlined(value) if isinstance(value, Expr) and not is_atom else value


@lru_cache(maxsize=1024)
def symbol(path: str) -> Value:
    short = short_path(path)
    return _CONSTANTS[short] if short in _CONSTANTS else Symbol(short)


def attribute(owner: Value, name: str) -> Value:
    if type(owner) is Symbol:
        return symbol(f"{owner.path}.{name}")
    match owner, name:
        case Buffer(data=data), "data":
            return data
        case Buffer(), "shape" | "strides":
            return tuple([_plain(each) for each in getattr(owner, name)])
        case Buffer(elem_offset=offset), "elem_offset":
            return _plain(offset)
        case Buffer(dtype=dtype) | Expr(dtype=dtype), "dtype":
            return dtype.name
        case (Buffer(), "vload" | "vstore" | "view" | "access_ptr" | "scope") | (Expr(), "astype"):
            return Method(owner, name)
        case Namespace(module, members), _:
            if name not in members:
                raise IRError(codes.UNDEFINED_NAME, f"`{module}` has no `{name}`", hint=suggestion(name, members))
            return members[name]
    raise unsupported(f"`.{name}` of {describe(owner)}")


def _plain(extent: Expr) -> Value:
    """A constant extent as a bare literal, so that `A.shape[0] * 2` is a constant too."""
    return extent.value if isinstance(extent, ir.IntImm) and extent.dtype is INT32 else extent
