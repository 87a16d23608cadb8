"""Compute a repeated expression once, in a let [pass-cse].

The let goes just ahead of a statement that is sure to evaluate the expression, so nothing is speculated.
"""

from collections import Counter
from collections.abc import Container, Hashable, Iterable
from dataclasses import dataclass

from bufir import ir
from bufir.analysis.memory.aliases import Aliases
from bufir.analysis.memory.effects import EffectTable
from bufir.ir import Buffer, Expr, Function, Seq, Stmt, Var, field_names, structural_key, updated
from bufir.passes.manager import function_pass


@function_pass
def cse(function: Function) -> Function:
    # One walk finds which values come up again. A second, which meets them in the same order, names those.
    aliases, effects = Aliases(function), EffectTable()
    survey = _Sharer(aliases, effects, ())
    survey.visit_seq(function.body)
    if not survey.reused:
        return function
    return updated(function, body=_Sharer(aliases, effects, survey.reused).visit_seq(function.body))


def is_worth_naming(expr: Expr) -> bool:
    if isinstance(expr, (Var, ir.IntImm, ir.FloatImm, ir.Broadcast)) or expr.dtype is ir.HANDLE:
        return False
    if ir.is_extension(expr):
        return False
    if isinstance(expr, ir.Call) and (expr.intrinsic.is_hint or not expr.args):
        return False
    # Behind a name, a vector of indices would no longer be seen to be contiguous.
    return isinstance(expr, ir.Load) or not (expr.dtype.is_integer and expr.dtype.lanes > 1)


class _Numbering:
    """Gives two expressions one number if they are spelt alike and nothing they load is written in between."""

    def __init__(self, aliases: Aliases) -> None:
        self.aliases = aliases
        self.writes: Counter[Var] = Counter()
        self.by_key: dict[Hashable, int] = {}
        self.by_node: dict[Expr, int] = {}

    def written(self, handles: Iterable[Var]) -> None:
        self.writes.update(self.aliases.regions(handles))
        self.by_node = {}

    def number(self, expr: Expr) -> int:
        if expr not in self.by_node:
            self.by_node[expr] = self.by_key.setdefault(self.key(expr), len(self.by_key))
        return self.by_node[expr]

    def key(self, part: object) -> Hashable:
        match part:
            case Var() | Buffer():
                return part
            case ir.FloatImm():
                return structural_key(part)
            case ir.Load(buffer, indices, predicate):
                return buffer, self.writes[self.aliases.region(buffer.data)], self.key((*indices, predicate))
            case Expr() if ir.is_extension(part):
                return object()  # equal to no other
            case Expr():
                fields = [getattr(part, name) for name in field_names(type(part))]
                return self.key((type(part), *fields))
            case tuple():
                return tuple([self.number(each) if isinstance(each, Expr) else self.key(each) for each in part])
        return part


@dataclass
class _Value:
    serial: int
    name: Var | None = None


class _Sharer(ir.Mutator):
    def __init__(self, aliases: Aliases, effects: EffectTable, to_name: Container[int]) -> None:
        super().__init__()
        self.numbering, self.effects, self.to_name = _Numbering(aliases), effects, to_name
        self.available: dict[int, _Value] = {}
        self.reused: set[int] = set()
        self.values = self.names = 0
        self.lets: list[Stmt] | None = None
        """What goes ahead of the current statement; None in a part that it may not evaluate."""

    def visit_expr(self, node: Expr, name: Var | None = None) -> Expr:
        if not is_worth_naming(node):
            return super().visit_expr(node)
        number = self.numbering.number(node)
        if known := self.available.get(number):
            self.reused.add(known.serial)
            return known.name or node
        new = super().visit_expr(node)
        if self.lets is None:
            return new
        self.values += 1
        value = self.available[number] = _Value(self.values, name)
        if name is None and value.serial in self.to_name:
            self.names += 1
            value.name = Var(f"cse_{self.names}", dtype=node.dtype, span=node.span)
            self.lets.append(ir.Bind(value.name, new, span=node.span))
            return value.name
        return new

    def visit_bind(self, node: ir.Bind) -> Stmt:
        return updated(node, value=self.visit_expr(node.value, node.var))

    def visit_seq(self, node: Seq) -> Seq:
        outer_lets, outer_count = self.lets, len(self.available)
        stmts: list[Stmt] = []
        for stmt in node.stmts:
            may_repeat = isinstance(stmt, ir.While) or ir.is_extension(stmt)
            if may_repeat:
                self.numbering.written(self.effects[stmt].writes)
            # A block's parts see its axes, and a `while` evaluates its condition again and again.
            self.lets = None if may_repeat or isinstance(stmt, ir.Block) else stmts
            stmts.append(self.visit_stmt(stmt))
            if isinstance(stmt, (ir.Store, ir.Invoke)):
                self.numbering.written(self.effects[stmt].writes)
        while len(self.available) > outer_count:
            self.available.popitem()
        self.lets = outer_lets
        return updated(node, stmts=tuple(stmts))

    def visit_for(self, node: ir.For) -> Stmt:
        start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
        self.numbering.written(self.effects[node.body].writes)
        return updated(node, start=start, stop=stop, body=self.visit_seq(node.body))

    # Parts that may use a name, but give no reason to make one

    def perhaps(self, node: Expr) -> Expr:
        lets, self.lets = self.lets, None
        new = self.visit_expr(node)
        self.lets = lets
        return new

    def visit_binary(self, node: ir.Binary) -> Expr:
        if isinstance(node, ir.Logical):
            return updated(node, a=self.visit_expr(node.a), b=self.perhaps(node.b))
        return super().visit_binary(node)

    def visit_conditional(self, node: ir.Conditional) -> Expr:
        if isinstance(node, ir.IfThenElse):
            condition = self.visit_expr(node.condition)
            return updated(
                node, condition=condition, then=self.perhaps(node.then), otherwise=self.perhaps(node.otherwise)
            )
        return super().visit_conditional(node)

    def visit_let(self, node: ir.Let) -> Expr:
        return updated(node, value=self.visit_expr(node.value), body=self.perhaps(node.body))

    def visit_extension_expr(self, node: Expr) -> Expr:
        return node

    # Declarations stay as they are

    def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> Buffer:
        return buffer

    def visit_range(self, node: ir.Range) -> ir.Range:
        return node
