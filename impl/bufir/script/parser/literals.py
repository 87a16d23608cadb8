"""Arithmetic on bare literals, which Python does before TVM sees anything: `7 / 2` is 3.5."""

import ast
import operator
from collections.abc import Callable
from typing import Any

from bufir import codes, ir
from bufir.errors import IRError
from bufir.script.parser.values import Value, describe

_MAX_BITS = 1000
_MAX_ITEMS = 1 << 16

OPERATORS: dict[type[ast.AST], tuple[Callable[[Any, Any], Value], type[ir.Binary] | None]] = {
    ast.Add: (operator.add, ir.Add),
    ast.Sub: (operator.sub, ir.Sub),
    ast.Mult: (operator.mul, ir.Mul),
    ast.Div: (operator.truediv, ir.Div),
    ast.FloorDiv: (operator.floordiv, ir.FloorDiv),
    ast.Mod: (operator.mod, ir.FloorMod),
    ast.Pow: (operator.pow, None),
    ast.LShift: (operator.lshift, ir.ShiftLeft),
    ast.RShift: (operator.rshift, ir.ShiftRight),
    ast.BitAnd: (operator.and_, ir.BitAnd),
    ast.BitOr: (operator.or_, ir.BitOr),
    ast.BitXor: (operator.xor, ir.BitXor),
    ast.Eq: (operator.eq, ir.EQ),
    ast.NotEq: (operator.ne, ir.NE),
    ast.Lt: (operator.lt, ir.LT),
    ast.LtE: (operator.le, ir.LE),
    ast.Gt: (operator.gt, ir.GT),
    ast.GtE: (operator.ge, ir.GE),
}
"""What each of Python's operators does to literals, and the node that it makes of expressions."""


def checked(value: Value) -> Value:
    """`value`, if it is a constant that a program can use."""
    if isinstance(value, int) and value.bit_length() > _MAX_BITS:
        raise IRError(codes.LITERAL_OUT_OF_RANGE, "no type holds this integer")
    if isinstance(value, (str, tuple)) and len(value) > _MAX_ITEMS:
        raise IRError(codes.LIMIT_EXCEEDED, f"this constant is past the limit of {_MAX_ITEMS} items")
    if isinstance(value, (complex, bytes)):
        raise IRError(codes.UNSUPPORTED_CONSTRUCT, f"a {type(value).__name__} constant is not supported")
    return value


def fold(kind: type[ast.AST], a: Value, b: Value) -> Value:
    numbers = isinstance(a, (int, float)) and isinstance(b, (int, float))
    joins = kind is ast.Add and type(a) is type(b) and type(a) in (str, tuple)
    repeats = kind is ast.Mult and type(a) is tuple and isinstance(b, int) and b * len(a) <= _MAX_ITEMS
    compares = kind in (ast.Eq, ast.NotEq) and isinstance(a, str) and isinstance(b, str)
    if kind in (ast.Pow, ast.LShift) and isinstance(a, int) and isinstance(b, int) and b > _MAX_BITS:
        raise IRError(codes.LITERAL_OUT_OF_RANGE, "no type holds this integer")
    try:
        if numbers or joins or repeats or compares:
            return checked(OPERATORS[kind][0](a, b))
    except ZeroDivisionError:
        raise IRError(codes.DIVISION_BY_ZERO, "this constant is divided by zero") from None
    except (OverflowError, ValueError) as error:
        raise IRError(codes.LITERAL_OUT_OF_RANGE, f"this constant has no value: {error}") from None
    except TypeError:
        pass
    code = codes.TYPE_MISMATCH if numbers else codes.NOT_AN_EXPRESSION
    raise IRError(code, f"this operator does not take {describe(a)} and {describe(b)}")


def tested(kind: type[ast.AST], a: Value, b: Value) -> bool:
    """`x is None` and `x in (1, 2)`, with their negations."""
    plain = (int, float, str)
    if kind in (ast.Is, ast.IsNot) and (a is None or b is None):
        return (a is b) == (kind is ast.Is)
    is_searchable = (type(b) is tuple and all(isinstance(each, plain) for each in b)) or type(a) is type(b) is str
    if kind in (ast.In, ast.NotIn) and isinstance(a, plain) and isinstance(b, (tuple, str)) and is_searchable:
        return operator.contains(b, a) == (kind is ast.In)
    message = f"`in` and `is` take constants, not {describe(a)} and {describe(b)}"
    raise IRError(codes.UNSUPPORTED_CONSTRUCT, message)
