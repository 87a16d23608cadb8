"""Whose each buffer of a kernel is, and how much of it an owner needs."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from typing import NamedTuple

from bufir import ir
from bufir.analysis.integers.fact_mutator import FactMutator
from bufir.analysis.integers.facts import Checkpoint
from bufir.analysis.integers.linear import Linear
from bufir.analysis.integers.spelling import express
from bufir.extensions.threads import kernels
from bufir.extensions.threads.lowering.grid import MEETING, Grid, Roots
from bufir.extensions.threads.lowering.spreading import dependents
from bufir.extensions.threads.nodes import BLOCK_TAGS, THREAD_TAGS, VIRTUAL_TAGS, ThreadLoop, WarpShuffle
from bufir.ir.build import cast, is_const
from bufir.ir.walk import statements, subexpressions


def move_into_kernels(function: ir.Function, movable: Collection[ir.Var]) -> ir.Function:
    """Move each of a block's allocations into the innermost thread-bound loop that holds all its uses."""
    finder = _Homes()
    finder.visit_seq(function.body)
    guests: dict[ThreadLoop, list[ir.AllocBuffer]] = defaultdict(list)
    for alloc, around in finder.allocations.items():
        loops = finder.around_uses.get(alloc.buffer.data, [])
        if alloc.buffer.data in movable and len(loops) > around:
            guests[loops[-1]].append(alloc)
    moved = {alloc for allocs in guests.values() for alloc in allocs}

    class Mover(ir.Mutator):
        def visit_stmt(self, node: ir.Stmt) -> ir.Stmt:
            new = ir.EMPTY if node in moved else super().visit_stmt(node)
            if isinstance(node, ThreadLoop) and isinstance(new, ThreadLoop):
                return replace(new, body=ir.Seq((*guests[node], new.body)))
            return new

    return Mover().visit_function(function)


class _Homes(ir.Visitor):
    def __init__(self) -> None:
        self.loops: list[ThreadLoop] = []
        self.allocations: dict[ir.AllocBuffer, int] = {}
        self.around_uses: dict[ir.Var, list[ThreadLoop]] = {}

    def visit_stmt(self, node: ir.Stmt) -> None:
        outer = self.loops
        if isinstance(node, ir.AllocBuffer):
            self.allocations[node] = len(outer)
        elif isinstance(node, ir.DeclBuffer):
            self.visit_var(node.buffer.data)
        elif isinstance(node, ThreadLoop):
            self.loops = [*outer, node]
        super().visit_stmt(node)
        self.loops = outer

    def visit_var(self, node: ir.Var) -> None:
        if node.dtype is ir.HANDLE:
            self.around_uses[node] = [each for each in self.around_uses.get(node, self.loops) if each in self.loops]

    def visit_buffer_use(self, buffer: ir.Buffer) -> None:
        self.visit_var(buffer.data)


def unify(kernel: ThreadLoop, grid: Grid) -> ir.Seq:
    """What one thread runs. The thread-bound loops that are left are virtual, and go around all of it."""
    body = ir.as_seq(_Unifier(grid).visit_stmt(kernel))
    grid.starts_at_zero = any(isinstance(each, WarpShuffle) for each in statements(body))
    for tag in reversed(kernels.tags(kernel)):
        if tag in VIRTUAL_TAGS and not is_const(grid.extents[tag], 1):
            body = ir.Seq((ThreadLoop(grid.indices[tag], tag, grid.extents[tag], body),))
    return body


class _Unifier(ir.Mutator):
    def __init__(self, grid: Grid) -> None:
        super().__init__()
        self.grid = grid
        self.bound: set[str] = set()

    def visit_buffer_def(self, buffer: ir.Buffer, alloc_data: bool) -> ir.Buffer:
        """Global scratch belongs to whoever runs its allocation."""
        buffer = super().visit_buffer_def(buffer, alloc_data)
        is_private = alloc_data and buffer.scope == "global" and not self.bound.isdisjoint(THREAD_TAGS)
        return replace(buffer, scope="local") if is_private else buffer

    def visit_stmt(self, node: ir.Stmt) -> ir.Stmt:
        if isinstance(node, ir.Barrier):
            return ir.Attr(MEETING, ir.EMPTY)
        if isinstance(node, ir.Attr):
            return self.visit_seq(node.body)
        if not isinstance(node, ThreadLoop):
            return super().visit_stmt(node)
        is_one = is_const(self.grid.extents[node.tag], 1) and node.tag in VIRTUAL_TAGS
        self.variables[node.var] = cast(ir.IntImm(0) if is_one else self.grid.indices[node.tag], node.var.dtype)
        outer, self.bound = self.bound, {*self.bound, node.tag}
        body, self.bound = self.visit_seq(node.body), outer
        return body


class _Use(NamedTuple):
    access: ir.Access
    indices: tuple[Linear, ...]
    place: Checkpoint


def shrink(body: ir.Seq, grid: Grid) -> ir.Seq:
    """A scheduled buffer has the shape of the whole problem, of which each owner's copy holds only a tile."""
    uses = _Uses(body, grid)
    shapes: dict[ir.Buffer, tuple[ir.Expr, ...]] = {}
    indices: dict[ir.Node, list[ir.Expr]] = {}
    for buffer, found in uses.found.items():
        extents = list(buffer.shape)
        indices |= {use.access: list(use.access.indices) for use in found}
        for axis in range(len(extents) if found else 0):
            if tile := uses.tile(buffer, axis):
                extents[axis] = ir.IntImm(tile[0], dtype=extents[axis].dtype)
                for use, index in zip(found, tile[1], strict=True):
                    indices[use.access][axis] = index
        shapes[buffer] = tuple(extents)

    class Shrinker(ir.AccessMutator):
        def visit_buffer_def(self, buffer: ir.Buffer, alloc_data: bool) -> ir.Buffer:
            return ir.updated(buffer, shape=shapes.get(buffer, buffer.shape))

        def visit_access(self, node: ir.Access) -> ir.Access:
            shifted = node.relocated(node.buffer, tuple(indices[node]), node.predicate) if node in indices else node
            return shifted.mutate_children(self)

    return Shrinker().visit_seq(body)


class _Uses(FactMutator, ir.AccessMutator):
    def __init__(self, body: ir.Seq, grid: Grid) -> None:
        super().__init__()
        self.found: dict[ir.Buffer, list[_Use]] = {}
        stmts = statements(body)
        aliased = {*subexpressions(body), *[each.buffer.data for each in stmts if isinstance(each, ir.DeclBuffer)]}
        inner = {each for stmt in stmts for each in ir.definitions(stmt)}
        moving = inner.union([var for tag, var in grid.indices.items() if tag not in BLOCK_TAGS])
        self.moving: dict[ir.Buffer, set[ir.Var | ir.Buffer]] = {}
        """For each buffer, what may differ between two accesses to one copy."""
        for buffer in [each.buffer for each in stmts if isinstance(each, ir.AllocBuffer)]:
            if buffer.data not in aliased and not buffer.strides and is_const(buffer.elem_offset, 0):
                self.found[buffer] = []
                self.moving[buffer] = moving.difference([grid.indices[tag] for tag in grid.owners(buffer)])
        for loop in [each for each in stmts if isinstance(each, ThreadLoop) and each.tag in VIRTUAL_TAGS]:
            copied = dependents(loop, Roots(body))
            for each in statements(loop):
                if isinstance(each, ir.AllocBuffer) and each.buffer.data in copied and each.buffer in self.moving:
                    self.moving[each.buffer].discard(loop.var)
        for tag, var in grid.indices.items():
            self.facts.bind_loop(var, ir.IntImm(0, dtype=var.dtype), grid.extents[tag])
        self.visit_seq(body)

    def visit_access(self, node: ir.Access) -> ir.Access:
        if node.buffer in self.found:
            indices = tuple(map(self.facts.linear, node.indices))
            self.found[node.buffer].append(_Use(node, indices, self.facts.checkpoint()))
        return node.mutate_children(self)

    def tile(self, buffer: ir.Buffer, axis: int) -> tuple[int, list[ir.Expr]] | None:
        """The extent that is used on this axis, and each use's index within that."""
        uses, whole = self.found[buffer], buffer.shape[axis]
        common = set.intersection(*[set(use.indices[axis].terms.items()) for use in uses])
        steady = [
            (atom, n) for atom, n in common if not atom.is_opaque and self.moving[buffer].isdisjoint(atom.variables)
        ]
        origin, ends = Linear(dict(steady)), list[int]()
        for use in uses:
            with self.facts.at(use.place):
                ends += self.facts.bounds(use.indices[axis] - origin)
        extent = max(ends) - min(ends) + 1
        if not steady or extent >= (whole.value if isinstance(whole, ir.IntImm) else 1 << 16):
            return None
        indices = []
        for use in uses:
            old = use.access.indices[axis]
            with self.facts.at(use.place):
                base = self.facts.linear(old.base) if isinstance(old, ir.Ramp) else use.indices[axis]
                new = express(base - origin - min(ends), old.dtype.scalar, self.facts)
            if new is None or (old.dtype.lanes > 1 and not isinstance(old, ir.Ramp)):
                return None
            indices.append(replace(old, base=new) if isinstance(old, ir.Ramp) else new)
        return extent, indices
