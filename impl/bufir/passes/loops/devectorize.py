"""Turn stores of vectors back into loops over their lanes, which the other passes can reshape [pass-devectorize]."""

from __future__ import annotations

from collections.abc import Sequence

from bufir import ir
from bufir.analysis.memory.dependence import Dependences
from bufir.analysis.memory.nests import NestMutator, has_loops
from bufir.ir import Bind, Expr, For, Function, IntImm, Load, LoopKind, Seq, Stmt, Store, Var, updated
from bufir.ir.build import add, cast, const, mul
from bufir.ir.walk import statements, subexpressions
from bufir.passes.manager import function_pass

_LANEWISE = (ir.Binary, ir.Not, ir.Conditional, ir.Cast, ir.Call, ir.Broadcast)


@function_pass
def devectorize(function: Function) -> Function:
    """A vector store evaluates all lanes before it writes any. So does an independent loop, in effect."""
    if not has_loops(function.body):
        return function
    trial = _Devectorizer(function, set())
    new = trial.visit_function(function)
    if not trial.firsts:
        return function
    dependences = Dependences(new)
    loops = [each for each in statements(new.body) if isinstance(each, For) and each.var in trial.firsts]
    kept = {trial.firsts[each.var] for each in loops if not dependences.is_independent(each)}
    return _Devectorizer(function, kept).visit_function(function) if kept else new


class _Devectorizer(NestMutator):
    def __init__(self, function: Function, kept: set[Stmt]) -> None:
        super().__init__(function)
        self.kept = kept
        self.firsts: dict[Var, Stmt] = {}
        """By the variable of each new loop, the first statement that it stands for."""

    def rewritten(self, stmt: Stmt) -> Stmt:
        if isinstance(stmt, For):
            return updated(stmt, body=self.sequence(stmt.body))
        if isinstance(stmt, ir.If):
            return updated(stmt, then=self.sequence(stmt.then), otherwise=self.sequence(stmt.otherwise))
        return self.looped([stmt]) or stmt

    def sequence(self, body: Seq) -> Seq:
        """A let of a vector takes all that may use it into its loop."""
        stmts = body.stmts
        cut = next((at for at, each in enumerate(stmts) if isinstance(each, Bind) and _lanes(each) > 1), len(stmts))
        loop = self.looped(stmts[cut:]) if stmts[cut:] else None
        return updated(body, stmts=(*map(self.rewritten, stmts[:cut]), *([loop] if loop else stmts[cut:])))

    def looped(self, stmts: Sequence[Stmt]) -> For | None:
        lanes = _lanes(stmts[0])
        if lanes == 1 or stmts[0] in self.kept or any(_lanes(each) != lanes for each in stmts):
            return None
        parts = [part for each in stmts for part in subexpressions(each)]
        stores = [each for each in stmts if isinstance(each, Store)]
        own = {each.var for each in (*stmts, *parts) if isinstance(each, (Bind, ir.Let))}
        if not stores or not all(map(_is_plain_access, stores)) or not all(_has_lanes(e, lanes, own) for e in parts):
            return None
        dtype = next((each.dtype.scalar for each in parts if isinstance(each, ir.Ramp)), ir.INT32)
        lane = Var("lane", dtype=dtype if dtype is ir.INT64 else ir.INT32)
        self.firsts[lane] = stmts[0]
        body = _OneLane(lane, self.encoding).visit_seq(Seq(tuple(stmts)))
        return For(lane, const(0, lane.dtype), const(lanes, lane.dtype), body, LoopKind.VECTORIZED, span=stmts[0].span)


def _lanes(stmt: Stmt) -> int:
    return stmt.value.dtype.lanes if isinstance(stmt, (Store, Bind)) else 1


def _is_plain_access(access: ir.Access) -> bool:
    return access.predicate is None and access.buffer.dtype.lanes == 1


def _has_lanes(node: Expr, lanes: int, own: set[Var]) -> bool:
    """Whether each lane of `node` comes from the same lane of its operands."""
    match node:
        case ir.Shuffle():
            return False
        case ir.Reinterpret(value):
            return value.dtype.lanes == node.dtype.lanes
        case ir.Let(var):
            return var.dtype.lanes in (1, node.dtype.lanes)
        case _ if node.dtype.lanes != lanes:
            return node.dtype.lanes == 1
        case ir.Ramp(_, IntImm(step)):
            return abs(step) * lanes <= node.dtype.max_int and lanes <= node.dtype.max_int
        case Load():
            return _is_plain_access(node)
    return node in own or isinstance(node, _LANEWISE)


class _OneLane(ir.Mutator):
    def __init__(self, lane: Var, encoding: ir.Encoding) -> None:
        super().__init__()
        self.lane, self.encoding = lane, encoding

    def visit_var_def(self, var: Var) -> Var:
        return Var(var.name, dtype=var.dtype.scalar, span=var.span)

    def visit_store(self, node: Store) -> Stmt:
        value = self.visit_expr(node.value)
        return self.encoding.store(node.buffer, self.visit_exprs(node.indices), value, span=node.span)

    def visit_expr(self, node: Expr) -> Expr:
        dtype = node.dtype.scalar
        match node:
            case ir.Broadcast(value):
                return self.visit_expr(value)
            case ir.Ramp(base, step):
                return add(self.visit_expr(base), mul(cast(self.lane, dtype), step))
            case Load() if node.dtype.lanes > 1:
                return self.encoding.load(node.buffer, self.visit_exprs(node.indices), span=node.span)
            case ir.Conversion(value):
                return updated(node, value=self.visit_expr(value), dtype=dtype)
            case ir.Call(args=args):
                return updated(node, args=self.visit_exprs(args), dtype=dtype)
        return super().visit_expr(node)
