"""Take out tests that cannot change anything: the conditions of branches, and the masks of accesses.

A mask is an access's predicate. Three steps run in turn:

1. A branch whose condition is the same in all iterations moves out of its loop.
2. Neighbouring branches on one condition become one.
3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
"""

from collections.abc import Sequence

from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated

from bufir.ir import (
    GE,
    GT,
    LE,
    LT,
    And,
    Bind,
    Buffer,
    Expr,
    For,
    Function,
    If,
    IntImm,
    Not,
    Seq,
    Stmt,
    Var,
    structural_equal,
)
from irtrial.study.toolkit import fresh_copy, interval


class Uses(Visitor):
    """The variables and buffers that some code mentions, and the variables that it defines."""

    def __init__(self, *nodes: Expr | Stmt) -> None:
        self.variables: set[Var] = set()
        self.defined: set[Var] = set()
        self.buffers: set[Buffer] = set()
        for node in nodes:
            if isinstance(node, Expr):
                self.visit_expr(node)
            else:
                self.visit_stmt(node)

    def visit_var(self, node: Var) -> None:
        self.variables.add(node)

    def visit_bind(self, node: Bind) -> None:
        super().visit_bind(node)
        self.defined.add(node.var)

    def visit_for(self, node: For) -> None:
        super().visit_for(node)
        self.defined.add(node.var)

    def visit_access(self, node: LoadOrStore) -> None:
        node.visit_children(self)
        self.buffers.add(node.buffer)


def is_arithmetic(expr: Expr) -> bool:
    return not Uses(expr).buffers


def always_runs(loop: For) -> bool:
    return isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm) and loop.start.value < loop.stop.value


def terms(condition: Expr) -> list[Expr]:
    """The parts of a conjunction."""
    if isinstance(condition, And):
        return [*terms(condition.a), *terms(condition.b)]
    return [condition]


def by_ranges(condition: Expr, loops: Sequence[For]) -> bool | None:
    """What a comparison gives in all iterations of `loops`, if that is always the same."""
    if not isinstance(condition, LT | LE | GT | GE):
        return None
    less, more = (condition.a, condition.b) if isinstance(condition, LT | LE) else (condition.b, condition.a)
    left, right = interval(less, loops), interval(more, loops)
    if left is None or right is None:
        return None
    gap = 1 if isinstance(condition, LT | GT) else 0
    if left[1] + gap <= right[0]:
        return True
    return False if left[0] + gap > right[1] else None


class Unswitcher(Mutator):
    """Step 1."""

    def visit_for(self, node: For) -> Stmt:
        loop = updated(node, body=self.visit_seq(node.body))
        if not always_runs(loop):
            return loop
        for at, stmt in enumerate(loop.body.stmts):
            if isinstance(stmt, If) and self.is_fixed(stmt.condition, loop):
                then, otherwise = (self.with_arm(loop, at, arm) for arm in (stmt.then, stmt.otherwise))
                return If(stmt.condition, then, otherwise)
        return loop

    def is_fixed(self, condition: Expr, loop: For) -> bool:
        return is_arithmetic(condition) and Uses(condition).variables.isdisjoint(Uses(loop).defined)

    def with_arm(self, loop: For, at: int, arm: Seq) -> Seq:
        stmts = loop.body.stmts
        body = Seq((*stmts[:at], arm, *stmts[at + 1 :]))
        return fresh_copy(updated(loop, body=body)) if body.stmts else Seq()


class Merger(Mutator):
    """Step 2."""

    def visit_seq(self, node: Seq) -> Seq:
        merged: list[Stmt] = []
        for stmt in node.stmts:
            last = merged[-1] if merged else None
            if isinstance(last, If) and isinstance(stmt, If) and self.agree(last, stmt):
                merged[-1] = If(last.condition, Seq((last.then, stmt.then)), Seq((last.otherwise, stmt.otherwise)))
            else:
                merged.append(stmt)
        return super().visit_seq(Seq(tuple(merged)))

    def agree(self, first: If, second: If) -> bool:
        return is_arithmetic(first.condition) and structural_equal(first.condition, second.condition)


class Decider(Mutator):
    """Step 3."""

    def __init__(self) -> None:
        self.loops: list[For] = []
        self.facts: list[tuple[Expr, bool]] = []

    def decide(self, condition: Expr) -> bool | None:
        for fact, value in self.facts:
            if structural_equal(fact, condition):
                return value
        if isinstance(condition, Not):
            inner = self.decide(condition.value)
            return None if inner is None else not inner
        if isinstance(condition, And):
            parts = [self.decide(term) for term in terms(condition)]
            return False if False in parts else None if None in parts else True
        return by_ranges(condition, self.loops)

    def given(self, condition: Expr, value: bool, arm: Seq) -> Seq:
        """`arm`, simplified in the knowledge that `condition` gave `value`."""
        outer = self.facts
        learnt = terms(condition) if value else [condition]
        self.facts = [*outer, *[(fact, value) for fact in learnt if is_arithmetic(fact)]]
        arm = self.visit_seq(arm)
        self.facts = outer
        return arm

    def visit_for(self, node: For) -> Stmt:
        start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
        self.loops.append(node)
        body = self.visit_seq(node.body)
        self.loops.pop()
        return updated(node, start=start, stop=stop, body=body)

    def visit_if(self, node: If) -> Stmt:
        condition = self.visit_expr(node.condition)
        known = self.decide(condition)
        if known is not None:
            return self.visit_seq(node.then if known else node.otherwise)
        return If(condition, self.given(condition, True, node.then), self.given(condition, False, node.otherwise))

    def visit_access(self, node: LoadOrStore) -> LoadOrStore:
        node = node.mutate_children(self)
        if node.predicate is not None and self.decide(node.predicate):
            return updated(node, predicate=None)
        return node


def simplify_guards(function: Function) -> Function:
    for step in (Unswitcher, Merger, Decider):
        function = step().visit_function(function)
    return function
