"""How much work and memory a run may take."""

from collections.abc import Callable
from typing import NamedTuple

from bufir import codes, ir
from bufir.errors import IRError

MAX_STEPS = 200_000_000
"""A step is one lane of one node in the body of a loop, on each iteration, or of a function, on each call.

It stands for a length of time, so iterations that run together as arrays take a small fraction of a step each.
"""

MAX_MEMORY = 3 << 29
"""Bytes in the latest instances of all of a program's allocations together."""

FOR_STEPS = 4
WHILE_STEPS = 40
"""More than an iteration costs, so that an endless loop is given up in seconds."""
DEFINITION_STEPS = 60
BYTES_PER_STEP = 256
ACCESS_STEPS = 400
LANES_PER_STEP = 64
"""What a load or a store costs in a batch of iterations, and for how many of them it costs one step more."""
_ROUNDING_COST = 3
"""How many times slower a small float is, which is rounded after each operation."""
_GRACE_STEPS = 1_000_000

IN_ORDER = ("in order", True)
"""An expansion's annotation of a loop that is not worth trying in batches."""

Progress = Callable[[ir.Node, float], object]
"""Is told of a loop, and the share of it that is done."""


class Batches(NamedTuple):
    """When to run a nest as arrays. With fewer lanes to a batch, or fewer steps in all, one by one is quicker."""

    fewest_lanes: int = 96
    fewest_steps: int = 40_000


WHERE_QUICKER = Batches()
WHEREVER_POSSIBLE = Batches(0, 0)


class Budget:
    def __init__(self, max_steps: int, progress: Progress | None = None) -> None:
        self.progress = progress
        self.max_steps = self.steps_left = max_steps
        self.is_one_by_one = True
        """Whether the run has taken no batches, and has had no screen in the place of the exact checks."""
        self._forgone = 0
        self._sizes: dict[ir.Buffer, int] = {}
        self._allocated = 0

    @property
    def spent(self) -> int:
        return self.max_steps - self.steps_left - self._forgone

    def spend(self, steps: int, node: ir.Node) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise self.exhausted(node)

    def advance(self, loop: ir.Node, done: int, total: int) -> None:
        if self.progress:
            self.progress(loop, done / total)

    def foresee(self, steps: float) -> None:
        """These steps are certain to come. If they are too many, go on only far enough to find an early fault."""
        if steps > self.steps_left:
            self._forgone += max(self.steps_left - _GRACE_STEPS, 0)
            self.steps_left = min(self.steps_left, _GRACE_STEPS)

    def extrapolate(self, steps: int, done: int, to_come: int, certain: int) -> None:
        """`done` iterations have taken `steps`. One by one, each of those to come would take at least `certain`."""
        self.foresee(to_come * min(steps / done / 2, certain))

    def exhausted(self, node: ir.Node) -> IRError:
        message = f"the program takes more than the oracle's limit of {self.max_steps:,} steps"
        return IRError(codes.LIMIT_EXCEEDED, message, node.span, "use smaller sizes, or raise `--max-steps`")

    def allocate(self, buffer: ir.Buffer, size: int) -> None:
        self._allocated += size - self._sizes.get(buffer, 0)
        self._sizes[buffer] = size
        if self._allocated > MAX_MEMORY:
            message = f"`{buffer.name}`, of {size:,} bytes, takes the program past the limit of {MAX_MEMORY:,} bytes"
            raise IRError(codes.LIMIT_EXCEEDED, message, buffer.span, "use smaller sizes")
        self.spend(size // BYTES_PER_STEP, buffer)


def lane_cost(buffer: ir.Buffer) -> int:
    """How many lanes each lane of an access in a batch counts for."""
    return _ROUNDING_COST if buffer.dtype.is_packed else 1


def certain_steps(node: ir.Stmt) -> int | None:
    """A lower bound on what the loops within `node` spend, or None if something in it may end a loop early."""
    match node:
        case ir.Store() | ir.Bind() | ir.AllocBuffer() | ir.DeclBuffer() | ir.Evaluate() | ir.Barrier():
            return 0
        case ir.Seq(stmts):
            return _sum([certain_steps(stmt) for stmt in stmts])
        case ir.For(_, ir.IntImm(start), ir.IntImm(stop), body):
            steps = certain_steps(body)
            return None if steps is None else max(stop - start, 0) * (FOR_STEPS + steps)
        case ir.Attr(body=body):
            return certain_steps(body)
        case ir.Block(where=where, init=init, body=body):
            return _sum([_uncertain(init), _uncertain(body) if where else certain_steps(body)])
        case ir.If(_, then, otherwise):
            return _sum([_uncertain(then), _uncertain(otherwise)])
        case ir.For(body=body) | ir.While(body=body):
            return _uncertain(body)
    return None


def likely_iterations(body: ir.Stmt) -> int:
    """Of the loops within `body`, if every branch is taken and a loop of unknown length goes round once."""
    total = 0
    for stmt in ir.as_seq(body).stmts:
        within = sum([likely_iterations(each) for each in ir.bodies(stmt)])
        match stmt:
            case ir.For(_, ir.IntImm(start), ir.IntImm(stop)):
                total += max(stop - start, 0) * max(within, 1)
            case _:
                total += within
    return total


def _uncertain(node: ir.Stmt) -> int | None:
    return None if certain_steps(node) is None else 0


def _sum(steps: list[int | None]) -> int | None:
    return None if None in steps else sum([each or 0 for each in steps])
