"""The barriers of a kernel: those that are written, and those that TVM's `ThreadSync` pass would add [barriers]."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bufir import ir
from bufir.extensions.threads import kernels
from bufir.ir.build import is_const
from irtrial.extensions.threads.grid import seq
from irtrial.extensions.threads.steps import MEMORIES, Meeting
from irtrial.extensions.threads.survey import Survey
from irtrial.oracle.promises.forms import Form
from irtrial.oracle.rewrites.indices import Touch

_WRITTEN, _ADDED = "this barrier", "the barrier that TVM adds ahead of this statement"


def with_barriers(body: ir.Seq, survey: Survey, function: ir.Function) -> ir.Seq:
    """Where a barrier is needed and none will be, the threads are still kept in step, so that the race shows."""
    is_opencl = "opencl" in repr(dict(function.annotations).get("target"))
    block_wide = ("shared", "warp") if is_opencl else MEMORIES
    orders = {"shared": block_wide, "shared.dyn": block_wide, "warp": block_wide if is_opencl else ("warp",)}
    plans = {kind: _Planner(survey, kind) for kind in ("shared", "warp")}
    for plan in plans.values():
        plan.summary(body, may_add=not kernels.is_device_kernel(function))

    class Adder(ir.Mutator):
        def visit_expr(self, node: ir.Expr) -> ir.Expr:
            return node

        def visit_stmt(self, node: ir.Stmt) -> ir.Stmt:
            if isinstance(node, ir.Barrier):
                return Meeting(ir.EMPTY, _WRITTEN, orders[node.scope], span=node.span)
            ahead = [Meeting(ir.EMPTY, _ADDED, orders[k], span=node.span) for k, p in plans.items() if node in p.added]
            ahead += [Meeting() for plan in plans.values() if node in plan.lacking]
            new = super().visit_stmt(node)
            return seq(*ahead, new) if ahead else new

    return Adder().visit_seq(body)


class _Access(NamedTuple):
    root: ir.Var
    is_store: bool
    point: tuple[Form, ...] | None
    """What it has in common with an access that TVM takes to be this same thread's. None if there is no such."""


_Event = _Access | None
"""None is a barrier, which counts wherever it stands in the text."""


class _Planner:
    def __init__(self, survey: Survey, kind: str) -> None:
        self.survey, self.kind = survey, kind
        self.added: set[ir.Stmt] = set()
        self.lacking: set[ir.Stmt] = set()

    def summary(self, body: ir.Seq, may_add: bool, repeats: bool = False) -> list[_Event]:
        """Plan the barriers in `body`. Gives the accesses before the first of them, and those after the last."""
        entries = list(self.entries(body, may_add))
        pending: list[_Access] = []
        events: list[_Event] = []
        for stmt, own, is_open in entries:
            if _has_hazard(pending, own):
                (self.added if is_open else self.lacking).add(stmt)
                pending = [] if is_open else pending
            pending = _after_last_barrier([*pending, *own])
        for stmt, own, is_open in entries if repeats else ():
            if stmt in self.added:
                break
            if _has_hazard(pending, own):
                (self.added if is_open else self.lacking).add(stmt)
                break
            pending = [] if None in own else pending
        for stmt, own, _ in entries:
            events += [None, *own] if stmt in self.added else own
        if None in events:
            return [*events[: events.index(None)], None, *_after_last_barrier(events)]
        return list(dict.fromkeys(events))

    def entries(self, body: ir.Seq, may_add: bool) -> Iterator[tuple[ir.Stmt, list[_Event], bool]]:
        """The statements that are left side by side once blocks are gone, each with all that it does."""
        for stmt in body.stmts:
            own: list[_Event] = [
                self.access(r, touch) for r, kind, touch in self.survey.common(stmt) if kind == self.kind
            ]
            inner: list[tuple[ir.Seq, bool]] = []
            match stmt:
                case ir.Barrier(scope):
                    own = [None] * (scope != "warp")
                case ir.Attr(notes):
                    inner = [(stmt.body, may_add and "hand_threaded" not in dict(notes))]
                case ir.Block(where=None):
                    own += self.summary(stmt.init, may_add)
                    inner = [(stmt.body, may_add)]
                case ir.Block(where=ir.Expr() as condition) | ir.If(condition) | ir.While(condition):
                    # TVM cannot put a barrier where only some of the threads go.
                    is_open = may_add and not self.divides(condition)
                    own += [event for each in ir.bodies(stmt) for event in self.summary(each, is_open)]
                case ir.For(_, start, stop) if is_const(start, 0) and is_const(stop, 1):
                    inner = [(stmt.body, may_add)]
                case ir.For(kind=ir.LoopKind.VECTORIZED):
                    inner = [(stmt.body, may_add)]
                case ir.For():
                    events = self.summary(stmt.body, may_add, repeats=True)
                    counter = self.survey.forms.of(stmt.var).terms
                    own += [each and _over_all_iterations(each, counter) for each in events]
                case _:
                    own += [event for each in ir.bodies(stmt) for event in self.summary(each, may_add)]
            yield stmt, own, may_add
            for each, is_open in inner:
                yield from self.entries(each, is_open)

    def divides(self, condition: ir.Expr) -> bool:
        grid = self.survey.grid
        return not self.survey.counters_in(condition).isdisjoint([grid.indices[tag] for tag in grid.threads])

    def access(self, root: ir.Var, touch: Touch) -> _Access:
        survey, indices = self.survey, touch.indices
        for loop in touch.vectorized:
            if isinstance(loop.stop, ir.IntImm):
                lane, counter = survey.forms.lane(loop.stop.value), survey.forms.of(loop.var)
                indices = tuple([_replaced(index, counter, lane) for index in indices])
        is_own = survey.grid.innermost in survey.counters_in(*touch.node.indices)
        return _Access(root, touch.is_store, indices if is_own else None)


def _replaced(form: Form, old: Form, new: Form) -> Form:
    factor = sum([dict(form.terms).get(atom, 0) for atom, _ in old.terms])
    return form.plus(old, -factor).plus(new, factor)


def _over_all_iterations(access: _Access, counter: frozenset[tuple[object, int]]) -> _Access:
    """Seen from outside its loop, an access that moves with it is a range."""
    atoms = {atom for atom, _ in counter}
    moves = any(atom in atoms for form in access.point or () for atom, _ in form.terms)
    return access._replace(point=None) if moves else access


def _after_last_barrier(events: Sequence[_Event]) -> list[_Access]:
    kept: dict[_Access, None] = {}
    for event in events:
        kept = {} if event is None else kept
        if event:
            kept[event] = None
    return list(kept)


def _has_hazard(pending: Sequence[_Access], events: Sequence[_Event]) -> bool:
    """A read of what was written, or a write of what was read. Whether the elements meet is not asked."""
    for event in events:
        if event is None:
            break
        for other in pending:
            is_same = event.point is not None and event.point == other.point
            if other.root is event.root and other.is_store != event.is_store and not is_same:
                return True
    return False
