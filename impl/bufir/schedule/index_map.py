"""Index maps for `transform_layout`: reading one, and proving that it keeps elements apart."""

from __future__ import annotations

import ast
import inspect
import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partialmethod
from typing import Any

import numpy as np

from bufir import codes, ir
from bufir.errors import IRError
from bufir.ir import INT32, INT64, DType, Expr, IntImm, Var
from bufir.ir.build import add, cast
from bufir.ir.walk import variables

MAX_POINTS = 1 << 24
"""The most combinations of fixed indices that are tried to prove a map one-to-one."""
MAX_TEXT = 2000

_OPERATORS: dict[type[ir.Binary], tuple[type[ast.operator], Callable[[Any, Any], Any]]] = {
    ir.Add: (ast.Add, operator.add),
    ir.Sub: (ast.Sub, operator.sub),
    ir.Mul: (ast.Mult, operator.mul),
    ir.FloorDiv: (ast.FloorDiv, operator.floordiv),
    ir.FloorMod: (ast.Mod, operator.mod),
}
_NODES = {syntax: node for node, (syntax, _) in _OPERATORS.items()}


def illegal(reason: str) -> IRError:
    return IRError(codes.ILLEGAL_SCHEDULE, reason)


@dataclass(frozen=True)
class IndexMap:
    inputs: tuple[Var, ...]
    outputs: tuple[Expr, ...]

    @classmethod
    def of(cls, given: str | Callable[..., Any]) -> IndexMap:
        """From a lambda, or from its text, which is read and never executed."""
        if isinstance(given, str):
            return _read(given)
        if not callable(given):
            raise illegal("an index map must be a lambda")
        inputs = tuple(Var(name, dtype=INT64) for name in inspect.signature(given).parameters)
        result = given(*map(_Traced, inputs))
        return cls(inputs, tuple(map(_untraced, result if isinstance(result, (tuple, list)) else [result])))

    def apply(self, indices: Sequence[Expr], dtype: DType) -> tuple[Expr, ...]:
        values = dict(zip(self.inputs, indices, strict=True))

        def build(expr: Expr) -> Expr:
            if isinstance(expr, ir.Binary):
                return type(expr)(build(expr.a), build(expr.b))
            return cast(ir.substitute(values[expr], {}) if isinstance(expr, Var) else expr, dtype)

        return tuple(ir.substitute(values[each], {}) if isinstance(each, Var) else build(each) for each in self.outputs)

    def image(self, shape: Sequence[Expr]) -> tuple[tuple[Expr, ...], DType]:
        """The shape that holds every mapped index, and a type that computes them without overflow."""
        if len(shape) != len(self.inputs):
            raise illegal(f"the index map takes {len(self.inputs)} indices, but the buffer has {len(shape)} axes")
        extents = dict(zip(self.inputs, shape, strict=True))
        fixed = {var: extent.value for var, extent in extents.items() if isinstance(extent, IntImm)}
        enumerable = [each for each in self.outputs if variables(each) <= fixed.keys()]
        new, largest = _enumerate(enumerable, fixed)
        for var in extents.keys() - fixed.keys():
            new |= _split_extents(var, extents[var], [each for each in self.outputs if var in variables(each)])
        is_narrow = largest <= INT32.max_int and all(extent.dtype is INT32 for extent in shape)
        return tuple(new[each] for each in self.outputs), INT32 if is_narrow else INT64


def _enumerate(outputs: list[Expr], extents: dict[Var, int]) -> tuple[dict[Expr, Expr], int]:
    """The extent of each output, and the largest value on the way, by trying every index."""
    count = math.prod(max(extent, 1) for extent in extents.values())
    if count > MAX_POINTS:
        raise illegal(f"{count} elements is past the limit of {MAX_POINTS} for checking an index map")
    grids = np.indices([max(extent, 1) for extent in extents.values()], dtype=np.int64, sparse=True)
    values = dict(zip(extents, grids, strict=True))
    largest = 0

    def evaluate(expr: Expr) -> Any:
        nonlocal largest
        if isinstance(expr, ir.Binary):
            a, b = evaluate(expr.a), evaluate(expr.b)
            if isinstance(expr, (ir.FloorDiv, ir.FloorMod)) and not np.all(b):
                raise illegal("the index map divides by zero")
            result = _OPERATORS[type(expr)][1](a, b)
        else:
            result = values[expr] if isinstance(expr, Var) else np.int64(getattr(expr, "value"))  # noqa: B009
        largest = max(largest, int(np.abs(result).max()))
        if largest > INT32.max_int:
            raise illegal(f"the index map reaches {largest}, past the limit of int32")
        return result

    columns = [evaluate(each) for each in outputs]
    if any(column.min() < 0 for column in columns):
        raise illegal("the index map gives a negative index")
    shape = [int(column.max()) + 1 for column in columns]
    if math.prod(shape) > 16 * MAX_POINTS:
        raise illegal(f"the new shape {tuple(shape)} is past the limit of {16 * MAX_POINTS} elements")
    if len(np.unique(np.ravel_multi_index(columns, shape)) if columns else [0]) != count:
        raise illegal("the index map sends two elements to one place")
    return {each: IntImm(extent) for each, extent in zip(outputs, shape, strict=True)}, largest


def _split_extents(var: Var, extent: Expr, outputs: list[Expr]) -> dict[Expr, Expr]:
    """An axis of run-time size can only move whole, or as a quotient and a remainder."""
    match sorted(outputs, key=lambda each: isinstance(each, ir.FloorMod)):
        case [Var()]:
            return {var: extent}
        case [ir.FloorDiv(Var(), IntImm(by)) as outer, ir.FloorMod(Var(), IntImm(also)) as inner] if by == also > 0:
            rounded_up = add(cast(extent, INT64), IntImm(by - 1, dtype=INT64))
            return {outer: ir.FloorDiv(rounded_up, IntImm(by, dtype=INT64)), inner: IntImm(by)}
    name = var.name
    raise illegal(
        f"axis `{name}` has a run-time size, so it must appear as `{name}`, or as `{name} // c` and `{name} % c`"
    )


def _read(text: str) -> IndexMap:
    try:
        tree = ast.parse(text.strip(), mode="eval").body if len(text) <= MAX_TEXT else None
    except (SyntaxError, ValueError):
        tree = None
    if not isinstance(tree, ast.Lambda) or ast.unparse(tree.args) != ", ".join(arg.arg for arg in tree.args.args):
        raise illegal(f"an index map must be like `lambda i, j: (j, i)`, within the limit of {MAX_TEXT} characters")
    inputs = {arg.arg: Var(arg.arg, dtype=INT64) for arg in tree.args.args}

    def build(term: ast.expr) -> Expr:
        match term:
            case ast.Name(name) if name in inputs:
                return inputs[name]
            case ast.Constant(int(value)):
                return _untraced(value)
            case ast.BinOp(left, op, right) if type(op) in _NODES:
                return _NODES[type(op)](build(left), build(right))
        raise illegal(f"an index map takes its indices, integers and + - * // %, not `{ast.unparse(term)}`")

    terms = tree.body.elts if isinstance(tree.body, (ast.Tuple, ast.List)) else [tree.body]
    return IndexMap(tuple(inputs.values()), tuple(map(build, terms)))


@dataclass(frozen=True)
class _Traced:
    """Stands for an index in a caller's lambda, and records what is done with it."""

    expr: Expr

    def _forward(self, node: type[ir.Binary], other: object) -> _Traced:
        return _Traced(node(self.expr, _untraced(other)))

    def _reflected(self, node: type[ir.Binary], other: object) -> _Traced:
        return _Traced(node(_untraced(other), self.expr))

    __add__, __radd__ = partialmethod(_forward, ir.Add), partialmethod(_reflected, ir.Add)
    __sub__, __rsub__ = partialmethod(_forward, ir.Sub), partialmethod(_reflected, ir.Sub)
    __mul__, __rmul__ = partialmethod(_forward, ir.Mul), partialmethod(_reflected, ir.Mul)
    __floordiv__ = partialmethod(_forward, ir.FloorDiv)
    __mod__ = partialmethod(_forward, ir.FloorMod)


def _untraced(value: object) -> Expr:
    if isinstance(value, _Traced):
        return value.expr
    if type(value) is not int or abs(value) > INT32.max_int:
        raise illegal(f"an index map takes int32 constants, not {value!r}")
    return IntImm(value, dtype=INT64)
