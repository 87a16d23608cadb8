"""Do work once that the program does many times. Three steps run in turn:

1. An index that is the same in all iterations of a loop is computed before the loop.
2. A variable that is bound to what an earlier variable holds gives way to that variable.
3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
"""

from collections import Counter
from collections.abc import Mapping

from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated

from bufir.ir import Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal


class Summary(Visitor):
    """What some code uses and defines."""

    def __init__(self, *nodes: Expr | Stmt) -> None:
        self.uses: Counter[Var] = Counter()
        self.defined: set[Var] = set()
        self.places: list[tuple[Buffer, tuple[Expr, ...]]] = []
        for node in nodes:
            if isinstance(node, Expr):
                self.visit_expr(node)
            else:
                self.visit_stmt(node)

    @property
    def buffers(self) -> set[Buffer]:
        return {buffer for buffer, _ in self.places}

    def visit_var(self, node: Var) -> None:
        self.uses[node] += 1

    def visit_bind(self, node: Bind) -> None:
        super().visit_bind(node)
        self.defined.add(node.var)

    def visit_for(self, node: For) -> None:
        super().visit_for(node)
        self.defined.add(node.var)

    def visit_access(self, node: LoadOrStore) -> None:
        node.visit_children(self)
        self.places.append((node.buffer, node.indices))


def is_arithmetic(expr: Expr) -> bool:
    return not Summary(expr).places


def is_trivial(expr: Expr) -> bool:
    return isinstance(expr, Var | IntImm)


def always_runs(loop: For) -> bool:
    return isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm) and loop.start.value < loop.stop.value


class Substituter(Mutator):
    def __init__(self, values: Mapping[Var, Expr]) -> None:
        self.values = values

    def visit_var(self, node: Var) -> Expr:
        return self.values.get(node, node)


class IndexExtractor(Mutator):
    """Puts variables in the place of the invariant parts of one loop's indices.

    What stands under a branch or a mask stays there, since it may be undefined where that is off.
    """

    def __init__(self, loop: For) -> None:
        self.inside = Summary(loop)
        self.bindings: list[Bind] = []

    def is_invariant(self, expr: Expr) -> bool:
        return is_arithmetic(expr) and self.inside.defined.isdisjoint(Summary(expr).uses)

    def name_for(self, expr: Expr) -> Var:
        for binding in self.bindings:
            if structural_equal(binding.value, expr):
                return binding.var
        self.bindings.append(Bind(Var("offset", dtype=expr.dtype), expr))
        return self.bindings[-1].var

    def extract(self, index: Expr) -> Expr:
        if is_trivial(index):
            return index
        if self.is_invariant(index):
            return self.name_for(index)
        if isinstance(index, Binary):
            return type(index)(self.extract(index.a), self.extract(index.b))
        return self.visit_expr(index)

    def visit_if(self, node: If) -> Stmt:
        return updated(node, condition=self.visit_expr(node.condition))

    def visit_for(self, node: For) -> Stmt:
        return super().visit_for(node) if always_runs(node) else node

    def visit_access(self, node: LoadOrStore) -> LoadOrStore:
        node = node.mutate_children(self)
        if node.predicate is not None:
            return node
        return updated(node, indices=tuple(map(self.extract, node.indices)))


class Hoister(Mutator):
    """Step 1. The outermost loop goes first, so that an index moves as far as it can."""

    def visit_for(self, node: For) -> Stmt:
        if not always_runs(node):
            return super().visit_for(node)
        extractor = IndexExtractor(node)
        body = self.visit_seq(extractor.visit_seq(node.body))
        return Seq((*extractor.bindings, updated(node, body=body)))


class Deduplicator(Mutator):
    """Step 2."""

    def __init__(self) -> None:
        self.available: list[Bind] = []
        self.twins: dict[Var, Var] = {}

    def visit_var(self, node: Var) -> Expr:
        return self.twins.get(node, node)

    def visit_seq(self, node: Seq) -> Seq:
        outer = self.available
        node = super().visit_seq(node)
        self.available = outer
        return node

    def visit_bind(self, node: Bind) -> Stmt:
        binding = updated(node, value=self.visit_expr(node.value))
        for earlier in self.available:
            if structural_equal(earlier.value, binding.value):
                self.twins[binding.var] = earlier.var
                return Seq()
        if is_arithmetic(binding.value):
            self.available = [*self.available, binding]
        return binding


class Inliner(Mutator):
    """Step 3. A value never moves into a loop, where it would be computed more often."""

    def visit_seq(self, node: Seq) -> Seq:
        rest: list[Stmt] = []
        for stmt in reversed(super().visit_seq(node).stmts):
            if not isinstance(stmt, Bind):
                rest.insert(0, stmt)
                continue
            users = [each for each in rest for _ in range(Summary(each).uses[stmt.var])]
            if len(users) == 1 and not isinstance(users[0], For | If) and is_arithmetic(stmt.value):
                rest = [Substituter({stmt.var: stmt.value}).visit_stmt(each) for each in rest]
            elif users:
                rest.insert(0, stmt)
        return Seq(tuple(rest))


def hoist_invariants(function: Function) -> Function:
    for step in (Hoister, Deduplicator, Inliner):
        function = step().visit_function(function)
    return function
