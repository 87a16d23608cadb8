"""How a ticket's pass is called, and the figures of its result on which a case may set limits."""

from collections import Counter
from math import prod

from bufir import ir
from irtrial.study.programs import Arguments, Given, Program
from irtrial.study.toolkit import extents

FIGURES = ("loops", "binds", "masks", "allocated", "branches", "operators")
"""The first four count what the program holds. The last two, like a buffer's name, count what runs."""


def arguments(program: Program, given: Given) -> Arguments:
    return (program.function,)


def figures(program: Program) -> Counter[str]:
    found = _Work(program.body).counts
    found["loops"] = len(program.loops)
    found["binds"] = sum(isinstance(stmt, ir.Bind) for stmt in program.statements)
    found["masks"] = sum(access.predicate is not None for access in program.accesses)
    allocations = [stmt.buffer for stmt in program.statements if isinstance(stmt, ir.AllocBuffer)]
    found["allocated"] = sum(prod(extents(buffer)) for buffer in allocations)
    return found


class _Work(ir.Visitor):
    """Both arms of a branch count, and a loop whose bounds are not constants counts once."""

    def __init__(self, body: ir.Stmt) -> None:
        self.counts = Counter[str]()
        self.times = 1
        self.visit_stmt(body)

    def visit_for(self, node: ir.For) -> None:
        self.visit_exprs((node.start, node.stop))
        outer = self.times
        if isinstance(node.start, ir.IntImm) and isinstance(node.stop, ir.IntImm):
            self.times *= max(node.stop.value - node.start.value, 0)
        self.visit_seq(node.body)
        self.times = outer

    def visit_if(self, node: ir.If) -> None:
        super().visit_if(node)
        self.counts["branches"] += self.times

    def visit_binary(self, node: ir.Binary) -> None:
        super().visit_binary(node)
        self.counts["operators"] += self.times

    def visit_buffer_use(self, buffer: ir.Buffer) -> None:
        self.counts[buffer.name] += self.times
