"""Run all iterations of a `vectorized` loop at once, one to a lane [pass-vectorize]."""

from __future__ import annotations

from contextlib import suppress

from bufir.analysis.integers.fact_mutator import FactMutator
from bufir.analysis.memory.dependence import Dependence, Dependences
from bufir.analysis.size import LevelledMutator, depth
from bufir.ir import Expr, For, Function, LoopKind, Stmt
from bufir.ir.layout import fits_layout
from bufir.ir.walk import statements
from bufir.limits import MAX_LANES
from bufir.passes.manager import function_pass
from bufir.passes.optional.widening import CannotWiden, Widener


@function_pass
def vectorize(function: Function) -> Function:
    if any(isinstance(stmt, For) and stmt.kind is LoopKind.VECTORIZED for stmt in statements(function.body)):
        return _Vectorizer(function).visit_function(function)
    return function


def _keeps_its_order(dependence: Dependence, loop: For) -> bool:
    """In straight-line vector code, an access runs in all lanes before the next, and a store's lanes ascend."""
    first, second, distances = dependence
    if first.access is None or second.access is None:
        return False
    return first is second or distances.get(loop.var, -1) > 0


class _Vectorizer(FactMutator, LevelledMutator):
    def __init__(self, function: Function) -> None:
        super().__init__()
        self.encoding = function.encoding
        self.dependences = Dependences(function)

    def visit_expr(self, node: Expr) -> Expr:
        return node

    def visit_for(self, node: For) -> Stmt:
        if node.kind is LoopKind.VECTORIZED and (lanes := self.lanes_of(node)):
            with suppress(CannotWiden):
                vector_code = Widener(node, lanes, self.facts, self.encoding).widen_loop()
                if self.is_legal(node) and self.has_room(depth(vector_code)):
                    return vector_code
        return super().visit_for(node)

    def lanes_of(self, loop: For) -> int | None:
        count = (self.facts.linear(loop.stop) - self.facts.linear(loop.start)).value
        return count if count is not None and 1 < count <= MAX_LANES and fits_layout(loop.start) else None

    def is_legal(self, loop: For) -> bool:
        if any(isinstance(stmt, For) for stmt in statements(loop.body)):
            return self.dependences.is_independent(loop)
        return all(_keeps_its_order(each, loop) for each in self.dependences.carried(loop))
