"""A look at the text of a kernel, which leaves to the race detector only the accesses that it cannot tell apart."""

from collections import defaultdict
from typing import NamedTuple

from bufir import ir
from bufir.ir.build import is_const
from bufir.ir.walk import statements
from irtrial.extensions.threads.agreement import influences
from irtrial.extensions.threads.steps import Meeting, Rivals, Watch
from irtrial.extensions.threads.survey import THREAD_DEPTH, Survey
from irtrial.oracle.promises.injectivity import determine
from irtrial.oracle.promises.rules import Bookkeeping
from irtrial.oracle.rewrites.indices import Touch
from irtrial.oracle.rewrites.uses import allocations

_MOST_PAIRS = 4000
"""Beyond this many, the rest are left to the detector untried."""


class _Access(NamedTuple):
    root: ir.Var
    memory: str
    touch: Touch
    is_carried: bool = False


def find_rivals(body: ir.Seq, survey: Survey, watch: Watch) -> None:
    """What it settles holds for all sizes and all data."""
    if not survey.grid.threads:
        return
    pairs = _Pairs(survey)
    pairs.after(body, frozenset())
    every = pairs.within(body)
    watch.accesses = {each.touch.node: each.memory for each in every}
    watch.calls = any(map(_is_opaque, statements(body)))
    steady = {*survey.rules.function.buffer_params, *allocations(survey.rules.function.body), *allocations(body)}
    for stmt in statements(survey.rules.function.body):
        if isinstance(stmt, ir.DeclBuffer) and survey.rules.root(stmt.buffer) is stmt.buffer.data:
            is_fixed = all(survey.forms.of(part).depth < THREAD_DEPTH for part in stmt.buffer.shape[1:])
            steady |= {stmt.buffer} if is_fixed and is_const(stmt.buffer.elem_offset, 0) else set()
    verdicts: dict[object, bool] = {}
    for one, other in pairs.found:
        key = one.touch[1:3], other.touch[1:3], one.touch.node.buffer, other.touch.node.buffer
        if key not in verdicts:
            is_plain = one.touch.node.buffer in steady and len(verdicts) < _MOST_PAIRS
            verdicts[key] = is_plain and _are_one_thread(one, other, survey)
        if not verdicts[key]:
            watch.rivals.append(Rivals(one.touch.node, other.touch.node, one.is_carried))
    if not watch.calls and any(each.first is each.second for each in watch.rivals):
        watch.influences = influences(body, survey)


def _is_opaque(stmt: ir.Stmt) -> bool:
    effects = ir.declared_effects(stmt)
    return not isinstance(stmt, ir.Store) and bool(effects.reads or effects.writes)


def _are_one_thread(one: _Access, other: _Access, survey: Survey) -> bool:
    """Whether the two can meet at an element only if one and the same thread makes both."""
    grid, buffer = survey.grid, one.touch.node.buffer
    if buffer is not other.touch.node.buffer or not all(
        is_const(each, 1) and len(buffer.shape) == 1 for each in buffer.strides
    ):
        return False
    fixed = {form for form, _ in one.touch.equalities & other.touch.equalities}
    sharers = [survey.forms.of(grid.indices[tag]) for tag in grid.threads if tag not in grid.owners(one.memory)]
    # What both conditions fix is as good as one more index.
    indices = {(*each.touch.indices, *fixed) for each in (one, other)}
    return determine(indices, sharers, THREAD_DEPTH)


class _Pairs:
    """Finds the accesses to one piece of memory, not both loads, that no barrier is sure to come between."""

    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self.found: dict[tuple[_Access, _Access], None] = {}

    def own(self, stmt: ir.Stmt) -> list[_Access]:
        return [_Access(*each) for each in self.survey.common(stmt) if not isinstance(each[2].node.buffer, Bookkeeping)]

    def within(self, root: ir.Stmt) -> list[_Access]:
        return [access for stmt in statements(root) for access in self.own(stmt)]

    def meet(self, live: frozenset[_Access], new: list[_Access]) -> frozenset[_Access]:
        by_root = defaultdict[ir.Var, list[_Access]](list)
        for access in (*sorted(live, key=lambda each: each.touch.node.span or ()), *new):
            by_root[access.root].append(access)
        for later in new:
            for each in by_root[later.root]:
                is_known = not each.is_carried and (later, each) in self.found
                if (each.touch.is_store or later.touch.is_store) and not is_known:
                    self.found[each, later] = None
        return live.union(new)

    def after(self, body: ir.Seq, live: frozenset[_Access]) -> frozenset[_Access]:
        """The accesses that may be in the epoch that `body` ends in, given those that it starts in."""
        for stmt in body.stmts:
            if isinstance(stmt, Meeting):
                live = frozenset([each for each in live if each.memory not in stmt.orders])
            elif not any(isinstance(each, Meeting) and each.orders for each in statements(stmt)):
                live = self.meet(live, self.within(stmt))
            else:
                live = self.through(stmt, self.meet(live, self.own(stmt)))
        return live

    def through(self, stmt: ir.Stmt, live: frozenset[_Access]) -> frozenset[_Access]:
        match stmt:
            case ir.Attr():
                return self.after(stmt.body, live)
            case ir.If(_, then, otherwise):
                return self.after(then, live) | self.after(otherwise, live)
            case ir.Block(where=where):
                return self.after(stmt.body, live | self.after(stmt.init, live)).union(live if where else ())
        end = live
        for body in ir.bodies(stmt):
            end = self.after(body, live)
            if not (isinstance(stmt, ir.For) and is_const(stmt.start, 0) and is_const(stmt.stop, 1)):
                carried = frozenset([each._replace(is_carried=True) for each in end])
                end |= self.after(body, self.meet(carried, self.own(stmt)))
        match stmt:
            case ir.For(_, ir.IntImm(start), ir.IntImm(stop)) if start < stop:
                return end
        return self.meet(live | end, self.own(stmt))
