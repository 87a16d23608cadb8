"""All-reduces [all-reduce] and shuffles [warp-shuffles]: threads put their values down, meet, and pick others up."""

from collections.abc import Callable, Sequence
from typing import Any

from bufir import ir
from bufir.extensions.threads.nodes import WARP_SIZE, ActiveMask, AllReduce, Operand, ShuffleMode, WarpShuffle
from bufir.ir.build import FALSE, TRUE, add, cast, const, mul
from bufir.ir.walk import statements
from irtrial.extensions.threads.grid import Grid, seq
from irtrial.extensions.threads.lanes import Flags
from irtrial.extensions.threads.steps import Meeting, Shares, Tree
from irtrial.oracle.rewrites.nodes import bookkeeping, number

_WARP = number(WARP_SIZE)


def with_exchanges(body: ir.Seq, flags: Flags, grid: Grid) -> ir.Seq:
    return _Expander(body, flags, grid).visit_seq(body)


def _each(count: ir.Expr, name: str, body: Callable[[ir.Var], ir.Stmt]) -> ir.Stmt:
    var = ir.Var(name, dtype=ir.INT64)
    return ir.For(var, number(0), count, seq(body(var)))


class _Expander(ir.Mutator):
    def __init__(self, body: ir.Seq, flags: Flags, grid: Grid) -> None:
        super().__init__()
        self.flags, self.grid, self.load, self.store = flags, grid, grid.load, grid.store
        self.thread = grid.rank(grid.threads)
        self.lane = ir.FloorMod(self.thread, _WARP)
        self.warp_start = mul(ir.FloorDiv(self.thread, _WARP), _WARP)
        self.lanes = add(grid.count(grid.threads), _WARP)
        lets = [stmt for stmt in statements(body) if isinstance(stmt, ir.Bind)]
        self.index_of = {let.var: let.value.value if isinstance(let.value, ir.Cast) else let.value for let in lets}

    def visit_expr(self, node: ir.Expr) -> ir.Expr:
        return node

    def visit_extension_stmt(self, node: ir.Stmt) -> ir.Stmt:
        match node:
            case AllReduce():
                return self.all_reduce(node)
            case WarpShuffle():
                return self.shuffle(node)
            case ActiveMask():
                return self.active_mask(node)
        return super().visit_extension_stmt(node)

    def table(self, dtype: ir.DType, blank: ir.Expr) -> tuple[ir.Buffer, ir.Stmt]:
        """With an element for every lane of the block's warps, and what sets it up."""
        table = bookkeeping("lanes", dtype, "table", self.lanes)
        clear = _each(self.lanes, "lane", lambda lane: self.store(table, (lane,), blank))
        return table, Meeting(seq(ir.AllocBuffer(table), clear))

    def all_reduce(self, node: AllReduce) -> ir.Stmt:
        grid, named = self.grid, [self.index_of.get(each) for each in node.threads if isinstance(each, ir.Var)]
        across = [tag for tag in grid.threads if grid.indices[tag] in named]
        apart = [tag for tag in grid.threads if tag not in across]
        count, groups = grid.count(across), grid.count(apart)
        assert isinstance(count, ir.IntImm)
        tables = [bookkeeping("shares", value.dtype, "table", groups, count) for value in node.values]
        steps: list[ir.Stmt] = [Meeting(seq(*map(ir.AllocBuffer, tables)))]
        takes_part = ir.Var("takes_part", dtype=ir.BOOL)
        steps.append(ir.Bind(takes_part, node.condition))
        for table, value, identity in zip(tables, node.values, node.identities, strict=True):
            steps.append(
                self.store(table, (grid.rank(apart), grid.rank(across)), ir.IfThenElse(takes_part, value, identity))
            )
        tree = [self.step(node, tables, groups, count.value, *each) for each in _steps(count.value)]
        combined = Tree((), seq(*tree), Shares(tables, node.combiner))
        steps.append(Meeting(seq(combined), "this reduction across threads", span=node.span))
        for table, result in zip(tables, node.results, strict=True):
            total = self.load(table, (grid.rank(apart), number(0)))
            steps.append(self.store(result.buffer, result.indices, total, span=node.span))
        return seq(*steps)

    def step(
        self, node: AllReduce, tables: list[ir.Buffer], groups: ir.Expr, count: int, gap: int, half: int
    ) -> ir.Stmt:
        """In each run of 32 parties that lie `gap` apart, each of the first `half` takes in the one `half` on."""

        def join(group: ir.Expr, run: ir.Expr, lane: ir.Expr) -> ir.Stmt:
            left = mul(add(mul(run, _WARP), lane), number(gap))
            right, load = add(left, number(half * gap)), self.load

            class Parties(ir.Mutator):
                def visit_extension_expr(self, node: ir.Expr) -> ir.Expr:
                    assert isinstance(node, Operand)
                    return load(tables[node.place], (group, right if node.is_right else left))

            lets = [ir.Bind(ir.Var("joined", dtype=each.dtype), Parties().visit_expr(each)) for each in node.combiner]
            stores = [self.store(table, (group, left), let.var) for table, let in zip(tables, lets, strict=True)]
            return ir.If(ir.LT(right, number(count)), seq(*lets, *stores))

        runs = number(-(-count // (gap * WARP_SIZE)))
        return _each(
            groups,
            "group",
            lambda g: _each(runs, "warp", lambda r: _each(number(half), "lane", lambda n: join(g, r, n))),
        )

    def shuffle(self, node: WarpShuffle) -> ir.Stmt:
        values, set_values = self.table(node.value.dtype, const(0, node.value.dtype))
        lane, width, by = self.lane, number(node.width), ir.FloorMod(cast(node.lane, ir.INT64), _WARP)
        first = mul(ir.FloorDiv(lane, width), width)
        wanted = {
            ShuffleMode.INDEX: ir.Add(first, ir.FloorMod(by, width)),
            ShuffleMode.UP: ir.Sub(lane, by),
            ShuffleMode.DOWN: ir.Add(lane, by),
            ShuffleMode.XOR: ir.BitXor(lane, by),
        }[node.mode]
        is_within = ir.GE(wanted, first) if node.mode is ShuffleMode.UP else ir.LT(wanted, ir.Add(first, width))
        source, here = ir.Var("source", dtype=ir.INT64), (self.thread,)
        there = (ir.Add(self.warp_start, source),)
        before = [set_values, ir.Evaluate(node.mask), self.store(values, here, node.value)]
        after: list[ir.Stmt] = [ir.Bind(node.result, self.load(values, there))]
        if node in self.flags:
            (is_real, result_is_real), (reals, set_reals) = self.flags[node], self.table(ir.BOOL, FALSE)
            is_named = ir.NE(ir.BitAnd(node.mask, _bit(source)), const(0, ir.UINT32))
            before = [set_reals, *before, self.store(reals, here, is_real)]
            after.append(ir.Bind(result_is_real, ir.And(is_named, self.load(reals, there))))
        return seq(*before, Meeting(), ir.Bind(source, ir.Select(is_within, wanted, lane)), *after)

    def active_mask(self, node: ActiveMask) -> ir.Stmt:
        present, set_up = self.table(ir.BOOL, FALSE)
        masks = bookkeeping("masks", ir.UINT32, "table", self.lanes)

        def gather(warp: ir.Expr) -> ir.Stmt:
            def take(lane: ir.Expr) -> ir.Stmt:
                bit = ir.Select(self.load(present, (add(mul(warp, _WARP), lane),)), _bit(lane), const(0, ir.UINT32))
                return self.store(masks, (warp,), ir.BitOr(self.load(masks, (warp,)), bit))

            return seq(self.store(masks, (warp,), const(0, ir.UINT32)), _each(_WARP, "lane", take))

        meeting = Meeting(seq(ir.AllocBuffer(masks), _each(ir.FloorDiv(self.lanes, _WARP), "warp", gather)))
        result = ir.Bind(node.result, self.load(masks, (ir.FloorDiv(self.thread, _WARP),)))
        return seq(set_up, self.store(present, (self.thread,), TRUE), meeting, result)


def _bit(lane: ir.Expr) -> ir.Expr:
    return ir.ShiftLeft(const(1, ir.UINT32), cast(lane, ir.UINT32))


def joined(shares: Sequence[Any], combine: Callable[[Any, Any], Any]) -> Any:
    """What the tree of an all-reduce makes of one row."""
    row = list(shares)
    for gap, half in _steps(len(row)):
        for left in range(0, len(row) - half * gap, gap):
            if left // gap % WARP_SIZE < half:
                row[left] = combine(row[left], row[left + half * gap])
    return row[0]


def _steps(count: int) -> list[tuple[int, int]]:
    gaps = [WARP_SIZE**level for level in range(count.bit_length())]
    return [(gap, half) for gap in gaps for half in (16, 8, 4, 2, 1) if half * gap < count]
