"""How much work and memory a run may take."""

from bufir import codes, ir
from bufir.errors import IRError

MAX_STEPS = 200_000_000
"""A step is one lane of one node in the body of a loop, on each iteration, or of a function, on each call."""

MAX_MEMORY = 256 << 20
"""Bytes in the latest instances of all of a program's allocations together."""

FOR_STEPS = 4
WHILE_STEPS = 40
"""More than an iteration costs, so that an endless loop is given up in seconds."""
DEFINITION_STEPS = 60
BYTES_PER_STEP = 256
_GRACE_STEPS = 1_000_000


class Budget:
    def __init__(self, max_steps: int) -> None:
        self.max_steps = self.steps_left = max_steps
        self._sizes: dict[ir.Buffer, int] = {}
        self._allocated = 0

    def spend(self, steps: int, node: ir.Node) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise self.exhausted(node)

    def foresee(self, steps: int) -> None:
        """These steps are certain to come. If they are too many, go on only far enough to find an early fault."""
        if steps > self.steps_left:
            self.steps_left = min(self.steps_left, _GRACE_STEPS)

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


def _uncertain(node: ir.Stmt) -> int | None:
    return None if certain_steps(node) is None else 0


def _sum(steps: list[int | None]) -> int | None:
    return None if None in steps else sum([each or 0 for each in steps])
