"""Compute ahead of a loop what is the same in every iteration [pass-hoist-invariants]."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace

from bufir import ir
from bufir.analysis.axes import MAX_COPIED
from bufir.analysis.integers.fact_mutator import FactMutator
from bufir.analysis.integers.speculation import can_speculate
from bufir.analysis.memory.aliases import Aliases
from bufir.analysis.memory.effects import EffectTable
from bufir.analysis.size import LevelledMutator, depth, size
from bufir.ir import Bind, Buffer, Expr, For, Function, Load, Module, Seq, Stmt, Var, While, updated
from bufir.ir.walk import statements
from bufir.passes.promises import PROMISING, declares_reads, may_drop_stores, whole_region


def hoist_invariants(module: Module) -> Module:
    stmts = [stmt for function in module.functions for stmt in statements(function.body)]
    called = {stmt.callee for stmt in stmts if isinstance(stmt, ir.Invoke)}

    @may_drop_stores
    def rewrite(function: Function) -> Function:
        return _Hoister(function, function.name in called).visit_function(function)

    return updated(module, functions=tuple(map(rewrite, module.functions)))


class _Hoister(FactMutator, LevelledMutator):
    """Inner loops go first, so a let that leaves one is then tried against the next."""

    def __init__(self, function: Function, is_called: bool) -> None:
        super().__init__()
        self.aliases = Aliases(function)
        self.effects = EffectTable()
        self.readable = set(() if is_called else function.buffer_params)
        self.contested: set[Var] = set()
        """What other iterations of the promising loops round here may write."""

    def visit_expr(self, node: Expr) -> Expr:
        return node

    def visit_for(self, node: For) -> Stmt:
        outer = self.contested
        if node.kind in PROMISING:
            self.contested = outer.union(self.aliases.roots(self.effects[node].writes))
        loop, self.contested = super().visit_for(node), outer
        assert isinstance(loop, For)
        runs = self.facts.is_nonnegative(self.facts.linear(node.stop) - self.facts.linear(node.start) - 1)
        extractor = _Extractor(self, node, is_certain=runs)
        extractor.define_var(loop.var)
        return extractor.ahead_of(updated(loop, body=extractor.visit_seq(loop.body)))

    def visit_block(self, node: ir.Block) -> Stmt:
        """A load that never ran need not have been declared."""
        outer = self.readable
        if declares_reads(node):
            self.readable = {each.buffer for each in node.reads if ir.structural_equal(each, whole_region(each.buffer))}
            self.readable &= outer
        block, self.readable = super().visit_block(node), outer
        return block

    def visit_while(self, node: While) -> Stmt:
        loop = super().visit_while(node)
        assert isinstance(loop, While)
        extractor = _Extractor(self, node, is_certain=True)
        condition = extractor.visit_expr(loop.condition)
        with extractor.uncertain():
            return extractor.ahead_of(updated(loop, condition=condition, body=extractor.visit_seq(loop.body)))

    def can_load(self, load: Load) -> bool:
        """Only a parameter that comes from outside the module is sure to be initialised, and as large as it says."""
        may_race = any(self.aliases.may_alias(load.buffer.data, root) for root in self.contested)
        return load.buffer in self.readable and self.facts.in_bounds(load) and not may_race


def _is_worth_a_let(expr: Expr) -> bool:
    """Not so a condition or a vector of indices, which tell the analyses more where they stand."""
    if isinstance(expr, (Var, ir.IntImm, ir.FloatImm, ir.Broadcast)):
        return False
    return isinstance(expr, Load) or expr.dtype.is_float or (expr.dtype.is_integer and expr.dtype.lanes == 1)


class _Survey(ir.Visitor):
    """Sorts the parts of an expression into those that vary, and those that are made of constants alone."""

    def __init__(self, extractor: _Extractor, root: Expr) -> None:
        self.extractor = extractor
        self.varying: set[Expr] = set()
        self.constant: set[Expr] = set()
        self.leaves = self.varying_leaves = 0
        self.visit_expr(root)

    def visit_expr(self, node: Expr) -> None:
        leaves, varying_leaves = self.leaves, self.varying_leaves
        super().visit_expr(node)
        if isinstance(node, (Var, Load, ir.Let)) or ir.is_extension(node):
            self.leaves += 1
            self.varying_leaves += self.extractor.varies(node)
        if self.varying_leaves > varying_leaves:
            self.varying.add(node)
        elif self.leaves == leaves:
            self.constant.add(node)

    def visit_var_def(self, var: Var) -> None:
        self.extractor.define_var(var)


class _Extractor(ir.Mutator):
    """Takes the invariants out of one loop's own statements. The facts are those just ahead of that loop."""

    def __init__(self, hoister: _Hoister, loop: For | While, is_certain: bool) -> None:
        super().__init__()
        self.hoister = hoister
        self.is_certain = is_certain
        """Whether the first iteration is sure to evaluate what is being visited."""
        self.written: dict[Var, list[Var]] = {}
        for root in hoister.aliases.roots(hoister.effects[loop].writes):
            self.written.setdefault(hoister.aliases.region(root), []).append(root)
        self.local: set[Var | Buffer] = set()
        self.outside = ir.Mutator()
        """Puts each invariant axis's value in its place."""
        self.lets: list[Bind] = []
        self.by_value: dict[Hashable, Var] = {}
        self.survey: _Survey | None = None

    def ahead_of(self, loop: Stmt) -> Stmt:
        return Seq((*self.lets, loop)) if self.lets else loop

    # What may move

    def varies(self, node: Expr) -> bool:
        if not isinstance(node, Load):
            return node in self.local or not isinstance(node, Var)
        aliases, data = self.hoister.aliases, node.buffer.data
        writers = self.written.get(aliases.region(data), ())
        return node.buffer in self.local or any(aliases.may_alias(data, root) for root in writers)

    def movable(self, node: Expr, survey: _Survey) -> Expr | None:
        """`node` as it reads ahead of the loop, if it has the same value there and adds no undefined behaviour."""
        if node in survey.varying:
            return None
        value = self.outside.visit_expr(node)
        if value is not node and not self.hoister.has_room(depth(value) + 1):
            return None
        return value if self.is_certain or can_speculate(value, self.hoister.facts, self.hoister.can_load) else None

    def hoist(self, let: Bind) -> Var:
        self.lets.append(let)
        self.hoister.facts.bind(let.var, let.value)
        return self.by_value.setdefault(ir.structural_key(let.value), let.var)

    def visit_bind(self, node: Bind) -> Stmt:
        value = None if node.var.dtype is ir.HANDLE else self.movable(node.value, _Survey(self, node.value))
        if value is None:
            return super().visit_bind(node)
        self.hoist(updated(node, value=value))
        return ir.EMPTY

    def visit_expr(self, node: Expr) -> Expr:
        if self.survey is None:
            self.survey = _Survey(self, node)
            node, self.survey = self.visit_expr(node), None
            return node
        if _is_worth_a_let(node) and node not in self.survey.constant and (value := self.movable(node, self.survey)):
            name = f"{node.buffer.name}_value" if isinstance(node, Load) else "invariant"
            known = self.by_value.get(ir.structural_key(value))
            return known or self.hoist(Bind(Var(name, dtype=node.dtype), value, span=node.span))
        return super().visit_expr(node)

    # Definitions

    def visit_var_def(self, var: Var) -> Var:
        self.local.add(var)
        return var

    def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> Buffer:
        self.local.add(buffer)
        return buffer

    def visit_axis(self, node: ir.Axis) -> ir.Axis:
        """An axis whose value is invariant stays, but what uses it can leave."""
        value = self.movable(node.value, _Survey(self, node.value))
        if value is not None and size(value) <= MAX_COPIED:
            self.outside.variables[node.var] = value
        else:
            self.define_var(node.var)
        return node

    def visit_range(self, node: ir.Range) -> ir.Range:
        return node

    # What is sure to be evaluated

    @contextmanager
    def uncertain(self) -> Iterator[None]:
        was_certain, self.is_certain = self.is_certain, False
        yield
        self.is_certain = was_certain

    def visit_stmt(self, node: Stmt) -> Stmt:
        new = super().visit_stmt(node)
        self.is_certain = self.is_certain and self.hoister.effects[node].falls_through
        return new

    def visit_for(self, node: For) -> Stmt:
        # What is still in an inner loop could not leave even that one.
        return updated(node, start=self.visit_expr(node.start), stop=self.visit_expr(node.stop))

    def visit_while(self, node: While) -> Stmt:
        return node

    def visit_extension_stmt(self, node: Stmt) -> Stmt:
        self.local.update(ir.definitions(node))
        return node

    def visit_extension_expr(self, node: Expr) -> Expr:
        return node

    def visit_if(self, node: ir.If) -> Stmt:
        condition = self.visit_expr(node.condition)
        with self.uncertain():
            then, otherwise = self.visit_seq(node.then), self.visit_seq(node.otherwise)
        return updated(node, condition=condition, then=then, otherwise=otherwise)

    def visit_block(self, node: ir.Block) -> Stmt:
        with self.uncertain() if node.where is not None else nullcontext():
            super().visit_block(replace(node, where=None, init=ir.EMPTY, body=ir.EMPTY))
            with self.uncertain():
                init = self.visit_seq(node.init)
            self.is_certain = self.is_certain and self.hoister.effects[node.init].falls_through
            return updated(node, init=init, body=self.visit_seq(node.body))

    def visit_binary(self, node: ir.Binary) -> Expr:
        if not isinstance(node, ir.Logical):
            return super().visit_binary(node)
        a = self.visit_expr(node.a)
        with self.uncertain():
            return updated(node, a=a, b=self.visit_expr(node.b))

    def visit_conditional(self, node: ir.Conditional) -> Expr:
        condition = self.visit_expr(node.condition)
        with self.uncertain() if isinstance(node, ir.IfThenElse) else nullcontext():
            then, otherwise = self.visit_exprs((node.then, node.otherwise))
        return updated(node, condition=condition, then=then, otherwise=otherwise)
