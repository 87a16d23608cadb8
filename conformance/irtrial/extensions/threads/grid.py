"""The threads of one kernel."""

from collections.abc import Iterable
from functools import reduce

from bufir import ir
from bufir.extensions.threads import kernels
from bufir.extensions.threads.nodes import BLOCK_TAGS, THREAD_TAGS, VIRTUAL_TAGS, ThreadLoop
from bufir.ir.build import add, cast, is_const, mul
from irtrial.oracle.rewrites.nodes import number


def zero(like: ir.Expr) -> ir.Expr:
    return ir.IntImm(0, dtype=like.dtype)


def seq(*stmts: ir.Stmt) -> ir.Seq:
    return ir.Seq(stmts)


class Grid:
    def __init__(self, kernel: ThreadLoop, function: ir.Function) -> None:
        self.function, self.load, self.store = function, function.encoding.load, function.encoding.store
        self.extents = kernels.extents(kernel)
        self.indices = {tag: ir.Var(tag, dtype=n.dtype) for tag, n in self.extents.items() if not is_const(n, 1)}
        """Of those that take more than one value."""
        self.blocks = [tag for tag in BLOCK_TAGS if tag in self.indices]
        self.threads = [tag for tag in THREAD_TAGS if tag in self.indices]
        launched = kernels.tags(kernel)
        self.virtual = [tag for tag in launched if tag in VIRTUAL_TAGS and tag in self.indices]
        self.innermost = self.indices.get(next((tag for tag in reversed(launched) if tag not in VIRTUAL_TAGS), ""))

    def owners(self, scope: str) -> list[str]:
        """The thread indices for each value of which an allocation in the kernel has a copy [thread-memory]."""
        return [tag for tag in self.threads if scope == "local" or (scope == "warp" and tag != "threadIdx.x")]

    def count(self, tags: Iterable[str]) -> ir.Expr:
        return reduce(mul, [cast(self.extents[tag], ir.INT64) for tag in tags], number(1))

    def rank(self, tags: Iterable[str]) -> ir.Expr:
        """Counts through these indices, the last fastest."""
        total = number(0)
        for tag in tags:
            total = add(mul(total, cast(self.extents[tag], ir.INT64)), cast(self.indices[tag], ir.INT64))
        return total
