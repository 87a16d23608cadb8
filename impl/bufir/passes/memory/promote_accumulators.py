"""Keep what a reduction updates in a small local buffer, and so in registers [pass-promote-accumulators]."""

from math import prod

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.memory.nests import (
    MIN_LANES,
    NestMutator,
    accumulations,
    certain_loads,
    each_loop,
    has_loops,
    init_of,
    is_rectangular,
    is_register_tile,
    is_same_element,
    loads,
    nested,
    perfect_nest,
)
from bufir.ir import Expr, For, Function, IntImm, LoopKind, Seq, Stmt, Store, instantiate
from bufir.ir.build import add, all_of, const, is_const, mul, new_buffer
from bufir.ir.layout import fits_layout
from bufir.ir.substitute import Replacer
from bufir.ir.walk import variables
from bufir.passes.loops.tiling import new_loop
from bufir.passes.manager import function_pass

MAX_BYTES = 1024


@function_pass
def promote_accumulators(function: Function) -> Function:
    return _Promoter(function).visit_function(function) if has_loops(function.body) else function


class _Promoter(NestMutator):
    def visit_nest(self, nest: For) -> Stmt:
        return each_loop(each_loop(nest, self.with_inits), self.promoted)

    def with_inits(self, loop: For) -> For:
        """Join each loop of unrolled reductions with the loop before it, if that only sets their first values."""
        body = ir.as_seq(each_loop(loop.body, self.with_inits))
        stmts = list(body.stmts[:1])
        for stmt in body.stmts[1:]:
            joined = _after_init(stmts[-1], stmt)
            if joined and isinstance(stmt, For) and self.dependences.is_independent(stmt):
                stmts[-1] = joined
            else:
                stmts.append(stmt)
        return ir.updated(loop, body=body if len(stmts) == len(body.stmts) else Seq(tuple(stmts)))

    def promoted(self, loop: For) -> Stmt | None:
        nest = perfect_nest(loop)
        update = nest[-1].body.stmts[0] if len(nest[-1].body.stmts) == 1 else None
        if not isinstance(update, Store) or update.predicate is not None or update not in accumulations(loop):
            return None
        place = variables(*update.indices)
        strips = [each for each in nest if each.var in place]
        repeats = [each for each in nest if each.var not in place]
        if not (
            all(map(fits_layout, update.indices))
            and not is_register_tile(update, strips)
            and is_rectangular(nest, self.dependences.footprints)
            and all(is_const(each.start, 0) and trips(each) for each in strips)
            and prod([trips(each) or 0 for each in strips]) * update.value.dtype.size <= MAX_BYTES
            and self.is_sole_use(update)
            and all(map(self.dependences.is_independent, strips))
        ):
            return None

        if nest[-1] in strips and _is_ragged(nest[-1]) and update.value.dtype.lanes == 1:
            halves, update = _in_overlapping_halves(nest[-1])
            nest, strips = [*nest[:-1], *halves], [*strips[:-1], *halves]
        shape, slot = tuple(each.stop for each in strips), tuple(each.var for each in strips)
        held = new_buffer(f"{update.buffer.name}_held", update.value.dtype, shape, "local")
        encoding, total = self.encoding, self.encoding.load(held, slot)
        fetch = encoding.store(held, slot, encoding.load(update.buffer, update.indices))
        swaps: dict[Expr, Expr] = {each: total for each in loads(update.value) if each.buffer is update.buffer}
        step = encoding.store(held, slot, Replacer(swaps.get).visit_expr(update.value))
        put_back = encoding.store(update.buffer, update.indices, total)
        body = Seq(
            (
                ir.AllocBuffer(held),
                instantiate(nested(strips, fetch), {}),
                nested(nest, step),
                instantiate(nested(strips, put_back), {}),
            )
        )
        # If the reduction has no steps, the elements need not exist.
        runs = [ir.LT(each.start, each.stop) for each in repeats if not trips(each)]
        return ir.If(all_of(runs), body, span=loop.span) if runs else body

    def is_sole_use(self, update: Store) -> bool:
        """Whether the update always reads the element that it writes, and nothing else that may overlap it."""
        related = self.overlapping_loads(update)
        if not all(is_same_element(each, update) for each in related) or not _has_distinct_lanes(update):
            return False
        # An element that is read only under a condition may be uninitialised.
        return any(is_same_element(each, update) for each in certain_loads(update.value))


def _is_ragged(row: For) -> bool:
    """Whether a short row would take more than two registers, as vectors of falling widths and then scalars."""
    vectors, scalars = divmod(trips(row) or 0, MIN_LANES)
    return row.kind is LoopKind.VECTORIZED and 0 < vectors < 4 and vectors.bit_count() + scalars > 2


def _in_overlapping_halves(row: For) -> tuple[list[For], Store]:
    """An element in both halves is held twice, and both copies take the same steps."""
    count, dtype = trips(row) or 0, row.var.dtype
    width = 1 << count.bit_length() - 1
    half = new_loop(f"{row.var.name}_half", 2, dtype, LoopKind.UNROLLED)
    lanes = new_loop(row.var.name, width, dtype, LoopKind.VECTORIZED)
    (moved,) = instantiate(row.body, {row.var: add(mul(half.var, const(count - width, dtype)), lanes.var)}).stmts
    assert isinstance(moved, Store)
    return [half, lanes], moved


def _after_init(first: Stmt, loop: Stmt) -> For | None:
    """Each iteration of `loop` updates the element that `first` sets, so if it is independent no other touches that."""
    if not (isinstance(first, For) and isinstance(loop, For)):
        return None
    _, *steps = nest = perfect_nest(loop)
    if not steps or not all(each.kind is LoopKind.UNROLLED and trips(each) for each in steps):
        return None
    match nest[-1].body.stmts:
        case [Store() as update] if init := init_of(first, loop, update):
            return ir.updated(loop, body=Seq((init, loop.body)))
    return None


def _has_distinct_lanes(store: Store) -> bool:
    match store.indices:
        case [*_, ir.Ramp(_, IntImm(step), lanes) as ramp]:
            strides = store.buffer.strides  # a stride of zero puts all lanes in one place
            is_spread = not strides or (isinstance(strides[-1], IntImm) and strides[-1].value > 0)
            return is_spread and 0 < abs(step) * lanes <= ramp.dtype.max_int
    return all(index.dtype.lanes == 1 for index in store.indices)
