"""Holding a block to the domains and regions that it declares [axis-domain, block-regions], in any domain."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from bufir import codes, ir
from bufir.errors import IRError
from irtrial.oracle.buffers import Place, Window, every, greater, some
from irtrial.oracle.domain import Domain, Value
from irtrial.oracle.machine import Machine
from irtrial.oracle.promises.plan import Plan
from irtrial.oracle.promises.watcher import LineOf, Watcher, batched_loops, hint, storages

_DOMAIN_HINT = hint("widen the domain, or guard the block with `T.where`", codes.AXIS_OUT_OF_DOMAIN)
_REGION_HINT = hint("declare it, or leave the list out", codes.UNDECLARED_ACCESS)


class _Box(NamedTuple):
    """A region, evaluated."""

    buffer: ir.Buffer
    window: Window
    ranges: Sequence[tuple[Value, Value]]

    def __str__(self) -> str:
        ranges = [f"{start}" if (stop == start + 1) is True else f"{start}:{stop}" for start, stop in self.ranges]
        return f"`{self.buffer.name}[{', '.join(ranges) or '()'}]`"

    def holds(self, d: Domain, place: Place) -> Value:
        if place.buffer is self.buffer:
            return self._holds_indices(place.indices)
        size = place.buffer.dtype.scalar.size
        last = [size - 1] if size > self.buffer.dtype.size else []
        return every([self._holds_byte(d, place.address + byte) for byte in (0, *last)])

    def _holds_indices(self, indices: Sequence[Value]) -> Value:
        return every([(i >= start) & (i < stop) for i, (start, stop) in zip(indices, self.ranges, strict=True)])

    def _holds_byte(self, d: Domain, address: Value) -> Value:
        """For an access by another name. Where strides leave its indices unclear, the region's span has to do."""
        pointer, layout = self.window
        position = (address - pointer.address) // self.buffer.dtype.size
        first, last = [start for start, _ in self.ranges], [stop - 1 for _, stop in self.ranges]
        in_span = (position >= layout.position(first)) & (position <= layout.position(last))
        axes = [*zip(layout.shape, layout.strides, strict=True), (1, 1)]
        is_nested = every([outer >= extent * stride for (_, outer), (extent, stride) in pairwise(axes)])
        indices, rest = [], position - layout.offset
        for stride in [greater(d, each, 1) for each in layout.strides]:
            indices.append(rest // stride)
            rest = rest % stride
        return in_span & (d.negate(is_nested) | (self._holds_indices(indices) & (rest == 0)))


class _Boxes(list[_Box]):
    def __str__(self) -> str:
        return ", ".join(map(str, self)) or "nothing of it"


class _Entered(NamedTuple):
    block: ir.Block
    allocations: int
    reads: list[_Box] | None
    writes: list[_Box] | None
    accumulators: list[object]


class DeclarationMonitor(Watcher):
    def __init__(self, plan: Plan, line_of: LineOf | None = None) -> None:
        super().__init__(plan, line_of)
        self._entered: list[_Entered] = []
        self._accumulators = {block: plan.rules[block].accumulators(block) for block in plan.regions}
        self._is_fixed = {
            bounds: plan.rules[block].is_fixed(block, bounds)
            for block in plan.regions
            for region in (*block.reads, *block.writes)
            for bounds in region.ranges
        }

    def watches(self, node: ir.Load | ir.Store | ir.For | ir.Block) -> bool:
        if isinstance(node, ir.For | ir.Block):
            return node in self.plan.domains or node in self.plan.regions
        return bool(self.plan.regions) and self.plan.may_break(node, codes.UNDECLARED_ACCESS)

    def stated(self, m: Machine, node: ir.Expr) -> Value | None:
        """The value of a declared bound. None if it has none, which is no fault: the program never evaluates it."""
        try:
            with m.unobserved():
                return m.value(node)
        except IRError:
            if batched_loops(m):  # it may have one in other iterations
                raise
            return None

    def enter(self, m: Machine, node: ir.Stmt) -> None:
        if not isinstance(node, ir.Block):
            return
        for axis in node.axes if node in self.plan.domains else ():
            m.follow(self._check_domain, axis, 0)
        if node in self.plan.regions:
            reads, writes = self._boxes(m, node, store=False), self._boxes(m, node, store=True)
            accumulators = storages(m, self._accumulators[node])
            self._entered.append(_Entered(node, self.allocations_before(node), reads, writes, accumulators))

    def leave(self, m: Machine, node: ir.Stmt) -> None:
        if self._entered and self._entered[-1].block is node:
            self._entered.pop()

    def load(self, m: Machine, place: Place, value: Value) -> None:
        for entered in reversed(self._entered):
            if not any(place.storage is each for each in entered.accumulators):
                self._check_access(m, place, entered, entered.reads, "load from", "T.reads")

    def store(self, m: Machine, place: Place, value: Value) -> None:
        for entered in reversed(self._entered):
            self._check_access(m, place, entered, entered.writes, "store to", "T.writes")

    def _ends(self, m: Machine, bounds: ir.Range) -> tuple[Value, Value] | None:
        if (start := self.stated(m, bounds.start)) is None:
            return None
        stop = start + 1 if bounds.stop is None else self.stated(m, bounds.stop)
        return None if stop is None else (start, stop)

    def _check_domain(self, m: Machine, axis: ir.Axis) -> None:
        if ends := self._ends(m, axis.domain):
            value, message = m.variables[axis.var], "axis `{}` is {}, but its domain is {}:{}"
            inside = (value >= ends[0]) & (value < ends[1])
            m.require(inside, codes.AXIS_OUT_OF_DOMAIN, message, axis.var.name, value, *ends, hint=_DOMAIN_HINT)

    def _boxes(self, m: Machine, block: ir.Block, *, store: bool) -> list[_Box] | None:
        regions = self.plan.rules[block].promised_regions(block, store=store)
        return None if regions is None else [self._box(m, region) for region in regions]

    def _box(self, m: Machine, region: ir.Region) -> _Box:
        window = m.window(region.buffer)
        ranges = [
            (self._is_fixed[bounds] and self._ends(m, bounds)) or (0, extent)
            for bounds, extent in zip(region.ranges, window.layout.shape, strict=True)
        ]
        return _Box(region.buffer, window, ranges)

    def _check_access(
        self, m: Machine, place: Place, entered: _Entered, boxes: list[_Box] | None, verb: str, name: str
    ) -> None:
        if boxes is None or self.is_newer(place.storage, entered.allocations):
            return
        if not self.plan.may_break(m.node, codes.UNDECLARED_ACCESS):
            return
        near = _Boxes([box for box in boxes if box.window.pointer.storage is place.storage])
        m.require(
            some([box.holds(m.domain, place) for box in near]),
            codes.UNDECLARED_ACCESS,
            "{} {}, but `{}` of block `{}` declares {}",
            *(verb, place, name, entered.block.name, near),
            hint=_REGION_HINT,
        )
