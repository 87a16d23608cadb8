"""What each promise covers and what it exempts, as far as the text of a program decides that [promises]."""

from collections.abc import Iterable
from functools import cached_property

from bufir import ir
from bufir.ir.node_effects import base_handle
from bufir.ir.walk import statements, subexpressions, variables

_CONCURRENT = (ir.LoopKind.PARALLEL, ir.LoopKind.VECTORIZED)


class Bookkeeping(ir.Buffer):
    """A buffer that an expansion adds. The program promises nothing of it."""


def is_concurrent(node: ir.Node) -> bool:
    """Whether `node` is a loop that promises that its iterations do not conflict."""
    return isinstance(node, ir.For) and node.kind in _CONCURRENT


def racers(loop: ir.Node) -> str:
    """What a message calls the iterations of a concurrent loop."""
    if "thread" in dict(getattr(loop, "annotations", ())):
        return "blocks of threads"
    return f"iterations of a `T.{getattr(loop, 'kind', 'parallel')}` loop"


def spatial_axes(block: ir.Block) -> list[ir.Axis]:
    return [axis for axis in block.axes if axis.kind is ir.AxisKind.SPATIAL]


def _reduces(stmt: ir.Stmt) -> bool:
    return isinstance(stmt, ir.Block) and any(axis.kind is ir.AxisKind.REDUCE for axis in stmt.axes)


class Rules:
    """For one function. A piece of memory goes by its root: the handle of its allocation, or of its parameter."""

    def __init__(self, function: ir.Function) -> None:
        self.function = function
        self._top = [stmt for stmt in function.body.stmts if not isinstance(stmt, ir.DeclBuffer)]
        self._sources: dict[ir.Var, ir.Var] = {}
        for stmt in statements(function.body):
            match stmt:
                case ir.Bind(var, value) if var.dtype is ir.HANDLE:
                    self._sources[var] = base_handle(value)
                case ir.Block(matches=matches):
                    self._sources |= {each.buffer.data: each.source.buffer.data for each in matches}
                case _ if ir.is_extension(stmt):
                    self._sources |= {var: base_handle(at) for var, at in ir.declared_effects(stmt).handles.items()}

    def root(self, memory: ir.Buffer | ir.Var) -> ir.Var:
        handle = memory.data if isinstance(memory, ir.Buffer) else memory
        while handle in self._sources:
            handle = self._sources[handle]
        return handle

    def written(self, stmts: Iterable[ir.Stmt]) -> set[ir.Var]:
        """The roots that these statements themselves may write. `ir.ANY_MEMORY` stands for all."""
        return {self.root(handle) for stmt in stmts for handle in ir.declared_effects(stmt).written_handles()}

    # Declared regions

    def promised_regions(self, block: ir.Block, *, store: bool) -> tuple[ir.Region, ...] | None:
        """Where the block promises that its stores, or its loads, lie. None if it promises nothing of them."""
        is_root = not block.axes and (block.name == "root" or self._top == [block])
        regions, others = (block.writes, block.reads) if store else (block.reads, block.writes)
        return regions if not is_root and (regions or (others and block.states_both)) else None

    def accumulators(self, block: ir.Block) -> set[ir.Var]:
        """The roots that `block` may read undeclared: those that it, or a block in it, writes and has an init for."""
        reductions = [each for each in statements(block) if isinstance(each, ir.Block) and each.init.stmts]
        # A reduction that has been decomposed keeps its init in a block beside it.
        updates = {stmt for each in statements(block.body) if _reduces(each) for stmt in statements(each)}
        decomposed = self.written(updates) & self.written(set(statements(block)) - updates)
        within = self.written(stmt for each in reductions for stmt in statements(each))
        lowered = [self._lowered_init(each) for each in statements(block) if isinstance(each, ir.Block)]
        return decomposed.union(within, *lowered, self._declared_by_update(block))

    def _lowered_init(self, block: ir.Block) -> set[ir.Var]:
        """`LowerInitBlock` puts the init at the head of the body, under a condition that may later fold away."""
        match block.body.stmts:
            case [ir.If(_, init, ir.Seq([])) | (ir.Store() as init), *rest]:
                read = {self.root(each.buffer) for each in subexpressions(init) if isinstance(each, ir.Load)}
                updated = self.written(stmt for each in rest for stmt in statements(each))
                return (self.written(statements(init)) & updated) - read
        return set()

    def _declared_by_update(self, init: ir.Block) -> set[ir.Var]:
        """`decompose_reduction` makes a block of the init, but leaves what that reads in the list of the update."""
        targets = {region.buffer for region in init.writes}
        if init.reads or not targets or _reduces(init):
            return set()
        updates = [each for each in self._updates if {region.buffer for region in each.writes} == targets]
        return {self.root(region.buffer) for each in updates for region in each.reads}

    @cached_property
    def _updates(self) -> list[ir.Block]:
        blocks = [each for each in statements(self.function.body) if isinstance(each, ir.Block)]
        return [each for each in blocks if _reduces(each) and not each.init.stmts]

    def is_fixed(self, block: ir.Block, bounds: ir.Range) -> bool:
        """Whether a range of a region means the same throughout the block. Any other stands for its whole axis."""
        ends = [end for end in (bounds.start, bounds.stop) if end is not None]
        if any(end.dtype.lanes > 1 for end in ends):
            return False
        read = {self.root(each.buffer) for end in ends for each in subexpressions(end) if isinstance(each, ir.Load)}
        return not read or self.written(statements(block)).isdisjoint((*read, ir.ANY_MEMORY))

    # Races

    def sunk(self) -> dict[ir.Stmt, set[ir.Var]]:
        """For each concurrent loop, the roots of blocks' buffers of which TVM gives every iteration its own copy."""
        finder = _Uses(self)
        finder.visit_stmt(self.function.body)
        private: dict[ir.Stmt, set[ir.Var]] = {}
        for root, loops in finder.around.items():
            for loop in filter(is_concurrent, loops or ()):
                private.setdefault(loop, set()).add(root)
        return private


class _Uses(ir.Visitor):
    """Finds the loops around all uses of each buffer that a block allocates."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.around: dict[ir.Var, list[ir.For] | None] = {}
        self.loops: list[ir.For] = []
        self.outermost: dict[ir.Var, int] = {}
        """For a variable, how many loops lie outside the first that it depends on."""
        self.deepest_use: list[int] = []
        self.deepest_store: list[int] = []

    def use(self, memory: ir.Buffer | ir.Var, *limits: int) -> None:
        if (root := self.rules.root(memory)) in self.around:
            loops, before = self.loops[: min((len(self.loops), *self.deepest_use, *limits))], self.around[root]
            self.around[root] = loops if before is None else [each for each in loops if each in before]

    def define(self, var: ir.Var, value: ir.Expr) -> None:
        if depths := [self.outermost[each] for each in variables(value) if each in self.outermost]:
            self.outermost[var] = min(depths)

    def visit_for(self, node: ir.For) -> None:
        self.visit_expr(node.start)
        self.visit_expr(node.stop)
        self.outermost[node.var] = len(self.loops)
        self.loops.append(node)
        self.visit_stmt(node.body)
        self.loops.pop()

    def visit_bind(self, node: ir.Bind) -> None:
        self.define(node.var, node.value)
        super().visit_bind(node)

    def visit_block(self, node: ir.Block) -> None:
        self.around |= dict.fromkeys([buffer.data for buffer in node.allocs])
        uses, stores = len(self.deepest_use), len(self.deepest_store)
        for axis in node.axes:
            self.define(axis.var, axis.value)
            # Values pass between the iterations that such an axis spans, so the buffer stays outside them.
            if axis.kind is not ir.AxisKind.SPATIAL and axis.var in self.outermost:
                limits = self.deepest_store if axis.kind is ir.AxisKind.REDUCE else self.deepest_use
                limits.append(self.outermost[axis.var])
        super().visit_block(node)
        del self.deepest_use[uses:], self.deepest_store[stores:]

    def visit_region(self, node: ir.Region) -> None:
        """A declaration is no use."""

    def visit_var(self, node: ir.Var) -> None:
        self.use(node)

    def visit_buffer_use(self, buffer: ir.Buffer) -> None:
        self.use(buffer)

    def visit_store(self, node: ir.Store) -> None:
        self.use(node.buffer, *self.deepest_store)
        super().visit_store(node)
