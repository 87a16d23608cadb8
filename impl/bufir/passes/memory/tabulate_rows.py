"""Work out once, in a table, a costly value that depends on the column but not on the row [pass-tabulate-rows].

Fused operators have them: the scale of a batch norm, or the frequencies of a rotary embedding.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeGuard

from bufir import ir
from bufir.analysis.cost import UNKNOWN_TRIPS, trips
from bufir.analysis.memory.effects import effects
from bufir.analysis.memory.nests import MIN_LANES, NestMutator, each_loop, flat_step, has_loops, has_nested_loops, loads
from bufir.ir import Expr, For, Function, LoopKind, Seq, Stmt
from bufir.ir.build import is_const, new_buffer
from bufir.ir.layout import fits_layout
from bufir.ir.substitute import Replacer
from bufir.ir.walk import statements, subexpressions, variables
from bufir.passes.loops.tiling import serial
from bufir.passes.manager import function_pass

MAX_ROW = 2048
MIN_REUSE = 8
MAX_TABLES = 8
"""Ahead of one loop."""


@function_pass
def tabulate_rows(function: Function) -> Function:
    """Only what the loop is certain to evaluate is moved, so nothing becomes undefined."""
    return _Tabulator(function).visit_function(function) if has_nested_loops(function.body) else function


class _Tabulator(NestMutator):
    def rewritten(self, loop: For) -> Stmt | None:
        count = trips(loop)
        if count == 0 or loop.kind is LoopKind.UNROLLED or not (fits_layout(loop.start) and fits_layout(loop.stop)):
            return None
        rows = _repeated_rows(loop.body, count or UNKNOWN_TRIPS)
        found = [(row, value) for row in rows for value in self.invariants(row, loop)][:MAX_TABLES]
        if not found:
            return None
        ahead: list[Stmt] = []
        lookups: dict[Expr, Expr] = {}
        for row, value in found:
            table = new_buffer("table", value.dtype, (row.stop,))
            fill = replace(serial(row), body=ir.as_seq(self.encoding.store(table, (row.var,), value)))
            ahead += [ir.AllocBuffer(table), ir.instantiate(fill, {})]
            lookups[value] = self.encoding.load(table, (row.var,))
        body = each_loop(loop.body, {row: _looking_up(row, lookups) for row, _ in found}.get)
        whole = Seq((*ahead, replace(loop, body=ir.as_seq(each_loop(body, self.rewritten)))))
        return whole if count else ir.If(ir.LT(loop.start, loop.stop), whole, span=loop.span)

    def invariants(self, row: For, loop: For) -> list[Expr]:
        """The largest costly values in `row` that are the same each time `loop` comes to it."""
        inner, aliases = statements(loop), self.dependences.footprints.aliases
        varying = {each.var for each in inner if isinstance(each, (For, ir.Bind))} - {row.var}
        own = {each.buffer for each in inner if isinstance(each, (ir.AllocBuffer, ir.DeclBuffer))}
        varying |= {each.buffer.data for each in inner if isinstance(each, ir.AllocBuffer)}
        written = effects(loop).writes

        def is_steady(load: ir.Load) -> bool:
            return load.buffer not in own and not any(aliases.may_alias(load.buffer.data, each) for each in written)

        found = []
        pending = [each.value for each in row.body.stmts if _has_certain_value(each)]
        for value in pending:
            if not any(_is_costly(each, row) for each in subexpressions(value)):
                continue
            is_number = value.dtype.lanes == 1 and value.dtype is not ir.HANDLE
            if is_number and varying.isdisjoint(variables(value)) and all(map(is_steady, loads(value))):
                found.append(value)
            else:
                pending += _eager_operands(value)
        return list(dict.fromkeys(found))


def _repeated_rows(body: Seq, times: int) -> Iterator[For]:
    """The innermost loops that `body`, run so many times, is certain to come to often enough."""
    for loop in body.stmts:
        if not isinstance(loop, For) or not (count := trips(loop)):
            continue
        if has_loops(loop.body):
            yield from _repeated_rows(loop.body, times * count)
        elif times >= MIN_REUSE and MIN_LANES <= count <= MAX_ROW and is_const(loop.start, 0):
            yield loop


def _has_certain_value(stmt: Stmt) -> TypeGuard[ir.Store | ir.Bind]:
    return isinstance(stmt, ir.Bind) or (isinstance(stmt, ir.Store) and stmt.predicate is None)


def _looking_up(row: For, lookups: dict[Expr, Expr]) -> For:
    """Only values change. The same node may stand in a layout, where no load may."""
    replaced = Replacer(lookups.get).visit_expr
    stmts = [
        ir.updated(each, value=replaced(each.value)) if _has_certain_value(each) else each for each in row.body.stmts
    ]
    return replace(row, body=Seq(tuple(stmts)))


def _is_costly(node: Expr, row: For) -> bool:
    if isinstance(node, ir.Load):  # neighbouring stores share the vectors that such loads lie in
        return abs(flat_step(node, row.var)) > 1 and len(row.body.stmts) == 1
    is_division = isinstance(node, ir.Div) and node.dtype.is_float
    return (is_division or isinstance(node, ir.Call)) and row.var in variables(node)


def _eager_operands(node: Expr) -> tuple[Expr, ...]:
    match node:
        case ir.Logical(first, _) | ir.IfThenElse(first) | ir.Let(_, first) | ir.Conversion(first) | ir.Not(first):
            return (first,)
        case ir.Binary(a, b):
            return a, b
        case ir.Select(test, then, otherwise):
            return test, then, otherwise
    return node.args if isinstance(node, ir.Call) else ()
