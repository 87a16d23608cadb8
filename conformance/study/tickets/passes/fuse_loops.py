"""Join neighbouring loops that run over the same range, and shrink the temporaries between them.

Two loops can be joined if each iteration keeps to a slice of its own in every buffer that both use. A
statement that stands between them moves ahead of the first, if the two have nothing in common. Afterwards,
an allocation whose every element lives within one iteration loses that axis.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated

from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal


@dataclass(frozen=True)
class Place:
    buffer: Buffer
    indices: tuple[Expr, ...]

    def slices(self, counter: Var) -> set[tuple[int, int]]:
        """Each axis whose index is `counter` plus a constant, with that constant."""
        shifts = [shift_of(index, counter) for index in self.indices]
        return {(axis, shift) for axis, shift in enumerate(shifts) if shift is not None}


def shift_of(index: Expr, counter: Var) -> int | None:
    if index is counter:
        return 0
    if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
        inner = shift_of(index.a, counter)
        if inner is not None:
            return inner + (index.b.value if isinstance(index, Add) else -index.b.value)
    return None


class Footprint(Visitor):
    """The places that some code touches."""

    def __init__(self, *nodes: Expr | Stmt) -> None:
        self.places: list[Place] = []
        for node in nodes:
            if isinstance(node, Expr):
                self.visit_expr(node)
            else:
                self.visit_stmt(node)

    @property
    def buffers(self) -> set[Buffer]:
        return {place.buffer for place in self.places}

    def of(self, buffer: Buffer) -> list[Place]:
        return [place for place in self.places if place.buffer is buffer]

    def visit_access(self, node: LoadOrStore) -> None:
        node.visit_children(self)
        self.places.append(Place(node.buffer, node.indices))


class Renamer(Mutator):
    def __init__(self, old: Var, new: Expr) -> None:
        self.old, self.new = old, new

    def visit_var(self, node: Var) -> Expr:
        return self.new if node is self.old else node


def common_slices(places: Sequence[Place], counter: Var) -> set[tuple[int, int]]:
    """The ways in which all these places keep each value of `counter` to a slice of its own."""
    return set.intersection(*[place.slices(counter) for place in places])


def same_range(first: For, second: For) -> bool:
    if Footprint(first.start, first.stop).places:
        return False
    return structural_equal(first.start, second.start) and structural_equal(first.stop, second.stop)


def interleavable(first: Seq, second: Seq, counter: Var) -> bool:
    """Whether the two bodies, both in terms of `counter`, may take turns."""
    early, late = Footprint(first), Footprint(second)
    for buffer in early.buffers & late.buffers:
        places = [*early.of(buffer), *late.of(buffer)]
        if not common_slices(places, counter):
            return False
    return True


def joined(first: For, second: For) -> For | None:
    if not same_range(first, second):
        return None
    body = Renamer(second.var, first.var).visit_seq(second.body)
    if not interleavable(first.body, body, first.var):
        return None
    return updated(first, body=Seq((first.body, body)))


def can_overtake(stmt: Stmt, loop: For) -> bool:
    """Whether `stmt`, which follows `loop`, may run before it."""
    if isinstance(stmt, For):
        return False
    return Footprint(stmt).buffers.isdisjoint(Footprint(loop).buffers)


class Fuser(Mutator):
    def visit_seq(self, node: Seq) -> Seq:
        done: list[Stmt] = []
        for stmt in node.stmts:
            if not (isinstance(stmt, For) and self.absorb(done, stmt)):
                done.append(stmt)
        return super().visit_seq(Seq(tuple(done)))

    def absorb(self, done: list[Stmt], loop: For) -> bool:
        """Join `loop` to the nearest loop in `done` that will have it."""
        for at in reversed(range(len(done))):
            first, between = done[at], done[at + 1 :]
            if isinstance(first, For) and all(can_overtake(stmt, first) for stmt in between):
                both = joined(first, loop)
                if both is not None:
                    done[at:] = [*between, both]
                    return True
        return False


class Contractor(Mutator):
    """Takes one axis off a buffer."""

    def __init__(self, buffer: Buffer, axis: int) -> None:
        self.old, self.axis = buffer, axis
        self.new = updated(buffer, shape=self.without_axis(buffer.shape))

    def without_axis(self, parts: tuple[Expr, ...]) -> tuple[Expr, ...]:
        return (*parts[: self.axis], *parts[self.axis + 1 :])

    def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> Buffer:
        return self.new if buffer is self.old else buffer

    def visit_access(self, node: LoadOrStore) -> LoadOrStore:
        node = node.mutate_children(self)
        if node.buffer is not self.old:
            return node
        return updated(node, buffer=self.new, indices=self.without_axis(node.indices))


def private_axis(buffer: Buffer, body: Seq) -> int | None:
    """An axis along which each slice of `buffer` is used by one iteration of one loop alone."""
    users = [stmt for stmt in body.stmts if buffer in Footprint(stmt).buffers]
    if len(users) != 1 or not isinstance(users[0], For):
        return None
    slices = common_slices(Footprint(users[0]).of(buffer), users[0].var)
    return min(axis for axis, _ in slices) if slices else None


def fuse_loops(function: Function) -> Function:
    body = Fuser().visit_seq(function.body)
    for buffer in [stmt.buffer for stmt in body.stmts if isinstance(stmt, AllocBuffer)]:
        axis = private_axis(buffer, body)
        if axis is not None:
            body = Contractor(buffer, axis).visit_seq(body)
    return updated(function, body=body)
