"""All-reduces and shuffles as accesses to shared memory, at each of which the threads are kept in step."""

from collections.abc import Iterator

from bufir import ir
from bufir.extensions.threads.lowering.grid import UNCUT, Grid, wide
from bufir.extensions.threads.nodes import WARP_SIZE, ActiveMask, AllReduce, Operand, ShuffleMode, WarpShuffle
from bufir.ir.build import add, all_of, cast, const, mul, new_buffer
from bufir.ir.substitute import Replacer
from bufir.ir.walk import variables


def through_shared_memory(body: ir.Seq, grid: Grid) -> ir.Seq:
    return _Lowerer(grid).visit_seq(body)


class _Lowerer(ir.Mutator):
    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self.grid, self.load, self.store = grid, grid.encoding.load, grid.encoding.store
        self.thread = grid.position(grid.threads)

    def visit_extension_stmt(self, node: ir.Stmt) -> ir.Stmt:
        match node:
            case AllReduce():
                return ir.Seq(tuple(self.all_reduce(node)))
            case WarpShuffle():
                return ir.Seq(tuple(self.shuffle(node)))
            case ActiveMask():
                return ir.Seq(tuple(self.active_mask(node)))
        return super().visit_extension_stmt(node)

    def staging(self, dtype: ir.DType) -> ir.Buffer:
        """With an element for each lane of each warp."""
        return new_buffer("lanes", dtype, (add(self.grid.count(self.grid.threads), wide(WARP_SIZE)),), "shared")

    def all_reduce(self, node: AllReduce) -> Iterator[ir.Stmt]:
        grid, named = self.grid, variables(*node.threads)
        across = [tag for tag in grid.threads if grid.indices[tag] in named]
        count, rank = grid.count(across), grid.position(across)
        assert isinstance(count, ir.IntImm)
        first = mul(grid.position([tag for tag in grid.threads if tag not in across]), count)
        own, stages = add(first, rank), [self.staging(each.dtype) for each in node.values]
        for stage, value, identity in zip(stages, node.values, node.identities, strict=True):
            yield ir.AllocBuffer(stage)
            yield self.store(stage, (own,), ir.IfThenElse(node.condition, value, identity))
        for stride, half in _tree(count.value):
            lane = ir.FloorMod(ir.FloorDiv(rank, wide(stride)), wide(WARP_SIZE))
            has_partner = ir.LT(add(rank, wide(half * stride)), count)
            is_left = all_of([ir.EQ(ir.FloorMod(rank, wide(stride)), wide(0)), ir.LT(lane, wide(half)), has_partner])
            step = self.combined(node, stages, own, add(own, wide(half * stride)))
            yield ir.Attr(UNCUT, ir.Seq((ir.If(is_left, step),)))
        for stage, result in zip(stages, node.results, strict=True):
            yield self.store(result.buffer, result.indices, self.load(stage, (first,)))

    def combined(self, node: AllReduce, stages: list[ir.Buffer], left: ir.Expr, right: ir.Expr) -> ir.Seq:
        def loaded(part: ir.Expr) -> ir.Expr | None:
            if not isinstance(part, Operand):
                return None
            return self.load(stages[part.place], (right if part.is_right else left,))

        lets = [ir.Bind(ir.Var("both", dtype=each.dtype), Replacer(loaded).visit_expr(each)) for each in node.combiner]
        return ir.Seq((*lets, *[self.store(stage, (left,), let.var) for stage, let in zip(stages, lets, strict=True)]))

    def shuffle(self, node: WarpShuffle) -> Iterator[ir.Stmt]:
        stage, width, operand = self.staging(node.value.dtype), wide(node.width), cast(node.lane, ir.INT64)
        lane = ir.FloorMod(self.thread, wide(WARP_SIZE))
        group = ir.Sub(lane, ir.FloorMod(lane, width))
        operand = ir.FloorMod(operand, wide(WARP_SIZE))
        source: ir.Expr
        if node.mode is ShuffleMode.INDEX:
            source = ir.Add(group, ir.FloorMod(operand, width))
        elif node.mode is ShuffleMode.UP:
            source = ir.Select(ir.LT(ir.Sub(lane, operand), group), lane, ir.Sub(lane, operand))
        else:
            source = ir.Add(lane, operand) if node.mode is ShuffleMode.DOWN else ir.BitXor(lane, operand)
            source = ir.Select(ir.LT(source, ir.Add(group, width)), source, lane)
        yield ir.AllocBuffer(stage)
        yield self.store(stage, (self.thread,), node.value)
        yield ir.Bind(node.result, self.load(stage, (ir.Add(ir.Sub(self.thread, lane), source),)))

    def active_mask(self, node: ActiveMask) -> Iterator[ir.Stmt]:
        words, warp = self.staging(ir.UINT32), (ir.FloorDiv(self.thread, wide(WARP_SIZE)),)
        bit = ir.ShiftLeft(const(1, ir.UINT32), cast(ir.FloorMod(self.thread, wide(WARP_SIZE)), ir.UINT32))
        yield ir.AllocBuffer(words)
        yield self.store(words, warp, const(0, ir.UINT32))
        yield self.store(words, warp, ir.BitOr(self.load(words, warp), bit))
        yield ir.Bind(node.result, self.load(words, warp))


def _tree(count: int) -> Iterator[tuple[int, int]]:
    """The steps of an all-reduce: how far apart its parties lie, and half their number in a group [all-reduce]."""
    stride = 1
    while stride < count:
        yield from [(stride, half) for half in (16, 8, 4, 2, 1) if half * stride < count]
        stride *= WARP_SIZE
