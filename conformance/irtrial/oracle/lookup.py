"""Finding the rule for a node, among the expansions, meanings and operators in force."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from bufir import codes, ir
from bufir.errors import IRError
from bufir.extension import on_change
from bufir.ir.node import field_names
from bufir.ir.walk import statements
from irtrial.oracle import operators
from irtrial.oracle.domain import Operation, Value
from irtrial.seams import EXPANSIONS, MEANINGS, OPERATORS

if TYPE_CHECKING:
    from irtrial.oracle.machine import Machine

Rule = Callable[["Machine", Any], Any]


def meaning_of(node: ir.Node) -> Rule:
    """The rule for the node's class, or else for its nearest base. A node that has none is refused."""
    cls: type = type(node)
    expansions, rule = _rules_of(cls)
    for expand in expansions:
        if (expansion := expand(node)) is not None:
            return partial(_expanded, _Placer(node).visit_stmt(expansion) if isinstance(node, ir.Stmt) else expansion)
    if rule is None:
        message = f"a `{type(node).__name__}` has no meaning"
        raise IRError(codes.FOREIGN_NODE, message, node.span, "give it a meaning or an expansion")
    return rule


@cache
def _rules_of(cls: type[ir.Node]) -> tuple[list[Callable[[Any], Any]], Rule | None]:
    expansions = []
    for base in cls.__mro__:
        if base in EXPANSIONS:
            expansions.append(EXPANSIONS[base])
        if base in MEANINGS:
            return expansions, MEANINGS[base]
        if base in OPERATORS or base is ir.Call:
            return expansions, operate
    return expansions, None


class _Placer(ir.Mutator):
    """Gives the new statements of an expansion the place of its node, which then counts as storing when they do."""

    def __init__(self, expanded: ir.Stmt) -> None:
        super().__init__()
        self._span, self._kept = expanded.span, set(statements(expanded))

    def visit_expr(self, node: ir.Expr) -> ir.Expr:
        return node

    def visit_stmt(self, node: ir.Stmt) -> ir.Stmt:
        if node in self._kept:
            return node
        new = super().visit_stmt(node)
        return new if new.span or isinstance(new, ir.Seq) else ir.updated(new, span=self._span)


def expansion_in(rule: Rule) -> ir.Expr | ir.Stmt | None:
    return rule.args[0] if isinstance(rule, partial) and rule.func is _expanded else None


def _expanded(expansion: ir.Expr | ir.Stmt, m: Machine, node: ir.Node) -> Value:
    if isinstance(expansion, ir.Expr):
        return m.value(expansion)
    m.run(expansion)
    return None


def operate(m: Machine, node: ir.Expr) -> Value:
    """The meaning of an operator: evaluate every operand, then apply its rule. A ramp also takes its lane."""
    operands = operands_of(node)
    op, values = operation_of(node, operands), [m.value(operand) for operand in operands]
    return operator_of(op.key)(m.domain, op, *values, *([m.lane] if isinstance(node, ir.Ramp) else []))


def operation_of(node: ir.Expr, operands: tuple[ir.Expr, ...]) -> Operation:
    key = node.name if isinstance(node, ir.Call) else type(node)
    return Operation(key, node.dtype.scalar, tuple([operand.dtype.scalar for operand in operands]))


def operands_of(node: ir.Expr) -> tuple[ir.Expr, ...]:
    if isinstance(node, ir.Binary):
        return node.a, node.b
    fields = [getattr(node, name) for name in field_names(type(node))]
    parts = [part for field in fields for part in (field if isinstance(field, tuple) else (field,))]
    return tuple([part for part in parts if isinstance(part, ir.Expr)])


@cache
def operator_of(key: type[ir.Expr] | str) -> Callable[..., Value]:
    if not isinstance(key, str):
        return next(OPERATORS[base] for base in key.__mro__ if base in OPERATORS)
    intrinsic = ir.INTRINSICS.get(key)
    if key not in OPERATORS and not (intrinsic and (intrinsic.meaning or intrinsic.libm)):
        raise IRError(codes.FOREIGN_NODE, f"`T.{key}` has no meaning", hint="give its record a `meaning`")
    return OPERATORS.get(key) or operators.call


on_change(_rules_of.cache_clear)
on_change(operator_of.cache_clear)
