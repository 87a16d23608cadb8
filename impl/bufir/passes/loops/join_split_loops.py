"""Make one loop of `for o: for i:` where only `o * width + i` is used [pass-join-split-loops]."""

from collections import Counter
from dataclasses import replace
from functools import reduce

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.memory.dependence import Dependences
from bufir.analysis.memory.nests import NestMutator, each_loop, has_nested_loops, nested, perfect_nest
from bufir.ir import Expr, For, Function, IntImm, LoopKind, Seq, Stmt, Var
from bufir.ir.build import add, const, is_const, mul
from bufir.ir.walk import statements, variables
from bufir.passes.manager import function_pass
from bufir.passes.promises import PROMISING


@function_pass
def join_split_loops(function: Function) -> Function:
    """With one inner loop the iterations keep their order. With several, the outer loop must be independent."""
    return _Joiner(function).visit_function(function) if has_nested_loops(function.body) else function


class _Joiner(NestMutator):
    def __init__(self, function: Function) -> None:
        super().__init__()
        self.dependences = Dependences(function)
        self.originals = {each.var: each for each in statements(function.body) if isinstance(each, For)}
        self.parts: dict[Var, tuple[For, For]] = {}
        self.counters = {var for var, loop in self.originals.items() if is_const(loop.start, 0)}

    def is_free_of_races(self, loop: For) -> bool:
        if loop.kind in PROMISING:
            return True
        if loop.var not in self.originals:
            return all(map(self.is_free_of_races, self.parts[loop.var]))
        return self.dependences.is_independent(self.originals[loop.var])

    def visit_nest(self, nest: For) -> Stmt:
        return self.rewritten(nest)

    def rewritten(self, stmt: For) -> Stmt:
        """Inner loops go first, so that a nest of any depth can become one loop."""
        loop = ir.updated(stmt, body=each_loop(stmt.body, self.rewritten))
        return self.joined(loop, stmt) or _unguarded(loop)

    def joined(self, outer: For, original: For) -> Stmt | None:
        pieces = []
        for inner in outer.body.stmts:
            if not isinstance(inner, For) or (piece := _joined(outer, inner, self.counters)) is None:
                return None
            # The joined loop promises that no two iterations of the whole nest conflict.
            self.parts[piece.var] = outer, inner
            self.counters.add(piece.var)
            may_race = piece.kind in PROMISING and not all(map(self.is_free_of_races, (outer, inner)))
            pieces.append(replace(piece, kind=LoopKind.SERIAL) if may_race else piece)
        if not pieces or (len(pieces) > 1 and not self.dependences.is_independent(original)):
            return None
        return Seq(tuple(pieces))


def _joined(outer: For, inner: For, counters: set[Var]) -> For | None:
    dtype, tiles, width = outer.var.dtype, trips(outer), trips(inner)
    if not (tiles and width and is_const(outer.start, 0) and is_const(inner.start, 0)):
        return None
    if outer.kind is LoopKind.UNROLLED or inner.var.dtype is not dtype or tiles * width > dtype.max_int:
        return None
    whole = Var(inner.var.name, dtype=dtype)
    body = _Replacer(outer.var, width, inner.var, whole, counters).visit_seq(inner.body)
    if body is inner.body or variables(body) & {outer.var, inner.var}:
        return None
    kind = inner.kind if inner.kind is LoopKind.VECTORIZED else outer.kind
    return _unguarded(replace(inner, var=whole, stop=IntImm(tiles * width, dtype=dtype), body=body, kind=kind))


def _unguarded(loop: For) -> For:
    """A split that does not divide the extent leaves a guard, which becomes the end of the loop again."""
    first, *rest = nest = perfect_nest(loop)
    match nest[-1].body.stmts:
        case [ir.If(ir.LT(var, IntImm(end) as stop), body, Seq(()))] if var is loop.var and end < (trips(loop) or 0):
            if is_const(loop.start, 0):
                return replace(first, stop=stop, body=ir.as_seq(nested(rest, body)))
    return loop


class _Replacer(ir.Mutator):
    def __init__(self, outer: Var, width: int, inner: Var, whole: Var, counters: set[Var]) -> None:
        super().__init__()
        self.parts = outer, width, inner
        self.whole = whole
        self.counters = counters
        """Variables that are never negative."""

    def visit_binary(self, node: ir.Binary) -> Expr:
        match node:
            case ir.Add(ir.Mul(outer, IntImm(width)), inner) if (outer, width, inner) == self.parts:
                return self.whole
            case ir.Add(ir.Add(rest, ir.Mul(outer, IntImm(width))), inner) if (outer, width, inner) == self.parts:
                return ir.Add(self.visit_expr(rest), self.whole)
        return self.regrouped(node) or super().visit_binary(node)

    def regrouped(self, node: Expr) -> Expr | None:
        """A sum such as `o * 64 + k + i * 4`. No term is negative, so no order of them overflows sooner."""
        outer, width, inner = self.parts
        factors = self.factors(node)
        if not factors or inner not in factors or factors.pop(outer, 0) != factors[inner] * width:
            return None
        if max(factors.values()) > node.dtype.max_int:
            return None
        terms = [
            const(factor, node.dtype)
            if var is None
            else mul(self.whole if var is inner else var, const(factor, var.dtype))
            for var, factor in factors.items()
        ]
        return reduce(add, terms)

    def factors(self, node: Expr) -> Counter[Var | None] | None:
        match node:
            case Var() if node in self.counters and not node.dtype.wraps:
                return Counter({node: 1})
            case IntImm(value) if value >= 0:
                return Counter({None: value})
            case ir.Add(a, b) if (left := self.factors(a)) and (right := self.factors(b)):
                return left + right
            case ir.Mul(a, IntImm(scale)) if scale > 0 and (left := self.factors(a)):
                return Counter({var: factor * scale for var, factor in left.items()})
        return None
