"""Make one loop of `for o: for i:` where only `o * width + i` is used [pass-join-split-loops]."""

from dataclasses import replace

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.memory.nests import NestMutator, each_loop, has_nested_loops, nested, perfect_nest
from bufir.ir import Expr, For, Function, IntImm, LoopKind, Seq, Stmt, Var
from bufir.ir.build import is_const
from bufir.ir.layout import fits_layout
from bufir.ir.walk import statements
from bufir.passes.loops.digits import with_joined_digits
from bufir.passes.manager import function_pass
from bufir.passes.promises import PROMISING


@function_pass
def join_split_loops(function: Function) -> Function:
    """With one inner loop the iterations keep their order. With several, the outer loop must be independent."""
    return _Joiner(function).visit_function(function) if has_nested_loops(function.body) else function


class _Joiner(NestMutator):
    def __init__(self, function: Function) -> None:
        super().__init__(function)
        self.originals = {each.var: each for each in statements(function.body) if isinstance(each, For)}
        self.parts: dict[Var, tuple[For, For]] = {}
        self.counters = {var for var, loop in self.originals.items() if is_const(loop.start, 0)}

    def is_free_of_races(self, loop: For) -> bool:
        if loop.kind in PROMISING:
            return True
        if loop.var not in self.originals:
            return all(map(self.is_free_of_races, self.parts[loop.var]))
        return self.dependences.is_independent(self.originals[loop.var])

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
    if not (tiles != 0 and width and is_const(outer.start, 0) and is_const(inner.start, 0)):
        return None
    if outer.kind is LoopKind.UNROLLED or inner.var.dtype is not dtype or (tiles or 1) * width > dtype.max_int:
        return None
    whole = Var(inner.var.name, dtype=dtype)
    body = with_joined_digits(inner.body, outer.var, width, inner.var, whole, counters)
    if body is None:
        return None
    kind = inner.kind if inner.kind is LoopKind.VECTORIZED else outer.kind
    loop = replace(inner, var=whole, body=body, kind=kind)
    if tiles:
        return _unguarded(replace(loop, stop=IntImm(tiles * width, dtype=dtype)))
    ended = _ended_at_guard(loop)
    return ended if ended and _is_rounded_up(outer.stop, ended.stop, width) else None


def _is_rounded_up(tiles: Expr, count: Expr, width: int) -> bool:
    """Whether `tiles` is `count / width`, rounded up."""
    match tiles:
        case ir.FloorDiv(ir.Add(total, IntImm(extra)), IntImm(divisor)) if fits_layout(total) and not total.dtype.wraps:
            return (extra, divisor) == (width - 1, width) and ir.structural_equal(total, count)
    return False


def _unguarded(loop: For) -> For:
    """A split that does not divide the extent leaves a guard, which becomes the end of the loop again."""
    ended = _ended_at_guard(loop) if is_const(loop.start, 0) else None
    return ended if ended and isinstance(ended.stop, IntImm) and ended.stop.value < (trips(loop) or 0) else loop


def _ended_at_guard(loop: For) -> For | None:
    first, *rest = nest = perfect_nest(loop)
    match nest[-1].body.stmts:
        case [ir.If(ir.LT(var, stop), body, Seq(()))] if var is loop.var:
            return replace(first, stop=stop, body=ir.as_seq(nested(rest, body)))
    return None
