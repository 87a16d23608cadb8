"""Index arithmetic that a loop within a batch does not change is worked out, and checked, only once."""

from typing import Any, NamedTuple

from bufir import ir
from irtrial.oracle import lookup, nodes
from irtrial.oracle.arrays.integers import Array
from irtrial.oracle.domain import Value
from irtrial.oracle.machine import Machine

_MOST_KEPT = 512
"""Each may hold an array as large as a batch."""


class _Kept(NamedTuple):
    inputs: list[Value]
    active: Array | None
    """The lanes in which its checks were made."""
    value: Value


class Invariants:
    """The latest value of each expression of integers and bools that reads no memory."""

    def __init__(self) -> None:
        self._variables: dict[ir.Expr, tuple[ir.Var, ...] | None] = {}
        self._kept: dict[ir.Expr, _Kept] = {}

    def clear(self) -> None:
        self._kept.clear()

    def value(self, m: Machine, node: ir.Expr, active: Array | None) -> Value:
        variables = self._variables_of(m, node)
        if variables is None:
            return Machine.value(m, node)
        inputs = [m.variables[var] for var in variables]
        if variables and variables[0] is node:
            return inputs[0]
        kept = self._kept.get(node)
        if kept and (kept.active is None or kept.active is active) and all(map(_is_same, kept.inputs, inputs)):
            return kept.value
        value = Machine.value(m, node)
        if len(self._kept) >= _MOST_KEPT:
            self.clear()
        self._kept[node] = _Kept(inputs, active, value)
        return value

    def _variables_of(self, m: Machine, node: ir.Expr) -> tuple[ir.Var, ...] | None:
        """All that its value depends on, or None if that is more than variables."""
        if node not in self._variables:
            rule = m.rule_for(node)
            found: tuple[ir.Var, ...] | None = None
            if node.dtype.lanes == 1 and not node.dtype.is_float:
                if rule is nodes.variable and isinstance(node, ir.Var):
                    found = (node,)
                elif rule is nodes.constant or rule is nodes.logical or rule is lookup.operate:
                    parts = [self._variables_of(m, operand) for operand in lookup.operands_of(node)]
                    if None not in parts:
                        found = tuple(dict.fromkeys([var for part in parts for var in part or ()]))
            self._variables[node] = found
        return self._variables[node]


def _is_same(a: Any, b: Any) -> bool:
    return a is b or (type(a) is type(b) is int and a == b)
