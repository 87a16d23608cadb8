"""Remove statements that change nothing, and definitions that nothing uses [pass-remove-no-op]."""

from bufir import ir
from bufir.analysis.integers.fact_mutator import FactMutator
from bufir.analysis.integers.facts import Facts
from bufir.ir import EMPTY, Buffer, Expr, Function, Seq, Stmt, Store, Var, structural_equal, updated
from bufir.passes.manager import function_pass
from bufir.passes.promises import may_drop_stores


@function_pass
@may_drop_stores
def remove_no_op(function: Function) -> Function:
    return updated(function, body=_Sweeper().visit_seq(_Pruner().visit_function(function).body))


def is_idle(stmt: Stmt, facts: Facts) -> bool:
    match stmt:
        case ir.Evaluate():
            return True
        case ir.Assert(condition):
            return facts.proves(condition)
        case ir.While(condition) | ir.Block(where=Expr() as condition):
            return facts.decide(condition) is False
        case ir.For(_, start, stop):
            return facts.is_nonnegative(facts.linear(start) - facts.linear(stop))
        case Store(predicate=mask):
            return _stores_what_is_there(stmt) or (mask is not None and facts.decide(mask) is False)
    return False


def _stores_what_is_there(store: Store) -> bool:
    load = store.value
    # Loading and storing a bool turns any true byte into 1, which an alias would see.
    if not isinstance(load, ir.Load) or load.buffer is not store.buffer or load.dtype.is_bool:
        return False
    # A lane that is not loaded is zero, so it must not be stored.
    if load.predicate is not None and not (store.predicate and structural_equal(load.predicate, store.predicate)):
        return False
    return all(map(structural_equal, load.indices, store.indices))


def _only_defines(stmt: Stmt) -> bool:
    effects = ir.declared_effects(stmt)
    return bool(ir.definitions(stmt)) and not (ir.bodies(stmt) or effects.writes or effects.may_stop)


class _Pruner(FactMutator):
    """Goes forwards, with the facts."""

    def visit_expr(self, node: Expr) -> Expr:
        return node

    def visit_stmt(self, node: Stmt) -> Stmt:
        if isinstance(node, ir.If) and (holds := self.facts.decide(node.condition)) is not None:
            return self.visit_seq(node.then if holds else node.otherwise)
        return EMPTY if is_idle(node, self.facts) else super().visit_stmt(node)


class _Sweeper(ir.Mutator):
    """Goes backwards, so that a use in a statement that is itself removed keeps nothing alive."""

    def __init__(self) -> None:
        super().__init__()
        self.used: set[Var | Buffer] = set()

    def visit_var(self, node: Var) -> Expr:
        self.used.add(node)
        return node

    def visit_buffer_use(self, buffer: Buffer) -> Buffer:
        self.used.update((buffer, buffer.data))
        return buffer

    def visit_seq(self, node: Seq) -> Seq:
        stmts = tuple([self.visit_stmt(stmt) for stmt in reversed(node.stmts)][::-1])
        return updated(node, stmts=stmts)

    def visit_stmt(self, node: Stmt) -> Stmt:
        match node:
            case ir.Bind(var) if var not in self.used:
                return EMPTY
            case ir.DeclBuffer(buffer) if buffer not in self.used:
                return EMPTY
            case ir.AllocBuffer(buffer) if buffer.data not in self.used:
                return EMPTY
            case _ if ir.is_extension(node) and _only_defines(node) and self.used.isdisjoint(ir.definitions(node)):
                return EMPTY
            case ir.For() | ir.Attr():
                return self.sweep(node, body=self.visit_seq(node.body))
            case ir.If():
                return self.sweep(node, then=self.visit_seq(node.then), otherwise=self.visit_seq(node.otherwise))
            case ir.Block():
                return self.sweep(node, body=self.visit_seq(node.body), init=self.visit_seq(node.init))
        return super().visit_stmt(node)

    def sweep(self, node: Stmt, **bodies: Seq) -> Stmt:
        """`node` with these bodies, unless they are all empty. Only then does the rest of it count as a use."""
        if not any(body.stmts for body in bodies.values()):
            return EMPTY
        super().visit_stmt(updated(node, **dict.fromkeys(bodies, EMPTY)))
        if isinstance(node, ir.Block):
            node = updated(node, allocs=tuple([buffer for buffer in node.allocs if buffer.data in self.used]))
        return updated(node, **bodies)
