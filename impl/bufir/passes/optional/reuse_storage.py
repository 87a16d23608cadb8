"""Let temporaries whose lifetimes are apart share one allocation [pass-reuse-storage]."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import reduce
from heapq import heappop, heappush

from bufir import ir
from bufir.analysis.integers.fact_mutator import FactMutator
from bufir.analysis.integers.linear import Linear
from bufir.analysis.memory.aliases import Aliases
from bufir.analysis.memory.effects import EffectTable
from bufir.analysis.undefined import undefined_vars
from bufir.ir import AllocBuffer, Block, Buffer, DeclBuffer, Function, Seq, Stmt, Var
from bufir.ir.build import is_const
from bufir.passes.manager import function_pass
from bufir.passes.promises import confined_allocs

MAX_POOLS_TRIED = 16


@function_pass
def reuse_storage(function: Function) -> Function:
    planner = _Planner(function)
    planner.visit_function(function)
    return _Sharer(planner.hosts).visit_function(function) if planner.hosts else function


@dataclass
class _Pool:
    """Buffers that are never live together. `host` is the largest, and the one that is still allocated."""

    host: Buffer
    size: Linear
    members: list[Buffer]


def _can_share(buffer: Buffer) -> bool:
    """A scalar is better left to a register. The others would not take just the room of their elements."""
    return bool(buffer.shape) and not buffer.strides and not buffer.axis_separators and is_const(buffer.elem_offset, 0)


def _can_host(host: Buffer, guest: Buffer) -> bool:
    """Apart from its size: the memory must be of the same scope, and aligned for the guest."""
    return host.scope == guest.scope and host.dtype.size % guest.dtype.size == 0


def _has_constant_shape(buffer: Buffer) -> bool:
    return all(isinstance(extent, ir.IntImm) and extent.value >= 0 for extent in buffer.shape)


def _movable_allocs(block: Block) -> list[Buffer]:
    """The allocations that nothing but the block's body mentions."""
    header = set(undefined_vars(replace(block, body=ir.EMPTY, allocs=())))
    return [buffer for buffer in block.allocs if buffer.data not in header]


class _Planner(FactMutator):
    """Pools the allocations of each scope. Time is counted in the statements of that scope."""

    def __init__(self, function: Function) -> None:
        super().__init__()
        self.aliases = Aliases(function)
        self.effects = EffectTable()
        self.confined = confined_allocs(function)
        self.sizes: dict[Buffer, Linear] = {}
        self.hosts: dict[Buffer, Buffer] = {}

    def visit_expr(self, node: ir.Expr) -> ir.Expr:
        return node

    def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> Buffer:
        extents = [self.facts.linear(extent) for extent in buffer.shape]
        self.sizes[buffer] = reduce(self.facts.product, extents, Linear.of(buffer.dtype.size))
        return buffer

    def visit_block(self, node: Block) -> Stmt:
        super().visit_block(node)
        if len(node.allocs) > 1:
            self.plan([each for each in _movable_allocs(node) if each.data not in self.confined], node.body)
        return node

    def visit_seq(self, node: Seq) -> Seq:
        super().visit_seq(node)
        self.plan([stmt.buffer for stmt in node.stmts if isinstance(stmt, AllocBuffer)], node)
        return node

    def plan(self, buffers: list[Buffer], scope: Seq) -> None:
        if len(buffers) < 2:
            return
        lifetimes = self.lifetimes(scope)
        order = {buffer: rank for rank, buffer in enumerate(buffers) if _can_share(buffer) and buffer.data in lifetimes}
        pools: list[_Pool] = []
        busy: list[tuple[int, int]] = []
        free: list[int] = []
        for buffer in sorted(order, key=lambda each: lifetimes[each.data].start):
            lifetime = lifetimes[buffer.data]
            while busy and busy[0][0] <= lifetime.start:
                free.append(heappop(busy)[1])
            for position in range(len(free))[: -MAX_POOLS_TRIED - 1 : -1]:
                if self.admit(pools[free[position]], buffer, order):
                    number = free.pop(position)
                    break
            else:
                number = len(pools)
                pools.append(_Pool(buffer, self.sizes[buffer], [buffer]))
            heappush(busy, (lifetime.stop, number))
        self.hosts.update({member: pool.host for pool in pools if len(pool.members) > 1 for member in pool.members})

    def lifetimes(self, scope: Seq) -> dict[Var, range]:
        """For each root, from the first statement that touches it through any alias to the last."""
        lifetimes: dict[Var, range] = {}
        for time, stmt in enumerate(scope.stmts):
            effects = self.effects[stmt]
            for root in self.aliases.roots(effects.reads | effects.writes):
                lifetimes[root] = range(lifetimes[root].start if root in lifetimes else time, time + 1)
        return lifetimes

    def admit(self, pool: _Pool, buffer: Buffer, order: dict[Buffer, int]) -> bool:
        """The host is allocated in the place of the first member, so its shape must make sense there."""
        size = self.sizes[buffer]
        host_is_ready = order[pool.host] < order[buffer] or _has_constant_shape(pool.host)
        if not (host_is_ready and _can_host(pool.host, buffer) and self.facts.is_nonnegative(pool.size - size)):
            fits = _has_constant_shape(buffer) and self.facts.is_nonnegative(size - pool.size)
            if not (fits and _can_host(buffer, pool.host)):
                return False
            pool.host, pool.size = buffer, size
        pool.members.append(buffer)
        return True


class _Sharer(ir.Mutator):
    def __init__(self, hosts: dict[Buffer, Buffer]) -> None:
        super().__init__()
        self.hosts = hosts
        self.allocated: set[Buffer] = set()

    def visit_stmt(self, node: Stmt) -> Stmt:
        if not isinstance(node, AllocBuffer) or node.buffer not in self.hosts:
            return super().visit_stmt(node)
        host, stmts = self.hosts[node.buffer], []
        if host not in self.allocated:
            self.allocated.add(host)
            stmts.append(super().visit_stmt(AllocBuffer(host, span=host.span)))
        if node.buffer is not host:
            self.variables[node.buffer.data] = host.data
            stmts.append(super().visit_stmt(DeclBuffer(node.buffer, span=node.span)))
        return Seq(tuple(stmts))

    def visit_block(self, node: Block) -> Stmt:
        guests = dict.fromkeys([buffer for buffer in node.allocs if self.hosts.get(buffer, buffer) is not buffer])
        if guests:
            self.allocated.update(node.allocs)
            body = Seq((*[AllocBuffer(guest, span=guest.span) for guest in guests], node.body))
            node = replace(node, allocs=tuple([each for each in node.allocs if each not in guests]), body=body)
        return super().visit_block(node)
