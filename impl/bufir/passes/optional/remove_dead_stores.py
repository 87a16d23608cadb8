"""Remove the stores whose value nothing reads [pass-remove-dead-stores]."""

from __future__ import annotations

from contextlib import nullcontext

from bufir import ir
from bufir.analysis.integers.linear import Linear
from bufir.analysis.memory.effects import EffectTable
from bufir.analysis.memory.footprints import Footprints, Touch
from bufir.analysis.memory.locations import Location
from bufir.analysis.memory.window import Window
from bufir.ir import Buffer, For, Function, Seq, Stmt, Store, Var
from bufir.ir.walk import statements
from bufir.passes.manager import function_pass
from bufir.passes.promises import may_drop_stores

_ALL_BYTES = 1 << 256


@function_pass
@may_drop_stores
def remove_dead_stores(function: Function) -> Function:
    footprints = Footprints(function)
    finder = _DeadStores(footprints)
    finder.visit_seq(footprints.function.body)
    return _Remover(finder.dead).visit_function(footprints.function) if finder.dead else function


def _observed_roots(footprints: Footprints) -> set[Var]:
    """Parameters, and the allocations whose contents can reach a parameter, a result or control flow."""
    sources: dict[Var | None, list[Var]] = {None: []}
    for stmt in statements(footprints.function.body):
        touches = footprints.own_touches(stmt)
        target = touches[-1].root if isinstance(stmt, Store) else None
        if target is not None and not footprints.aliases.is_allocation(target):
            target = None
        sources.setdefault(target, []).extend(touch.root for touch in touches)
    observed: set[Var] = set()
    pending = sources.pop(None)
    while pending:
        observed.add(root := pending.pop())
        pending += sources.pop(root, ())
    return observed


class _DeadStores:
    """Walks backwards. `doomed` holds bytes that will be overwritten or freed before they are next read."""

    def __init__(self, footprints: Footprints) -> None:
        self.footprints = footprints
        self.facts = footprints.facts
        self.effects = EffectTable()
        self.observed = _observed_roots(footprints)
        self.doomed = Window[None](footprints.aliases, self.facts)
        self.dead: set[Stmt] = set()

    def visit_seq(self, seq: Seq, allocs: tuple[Buffer, ...] = ()) -> None:
        for buffer in (*allocs, *[stmt.buffer for stmt in seq.stmts if isinstance(stmt, ir.AllocBuffer)]):
            self.doomed.remember(Location(buffer.data, Linear.of(-_ALL_BYTES), 2 * _ALL_BYTES), None)
        for stmt in reversed(seq.stmts):
            self.visit_stmt(stmt)

    def visit_stmt(self, stmt: Stmt) -> None:
        touches = self.footprints.own_touches(stmt)
        match stmt:
            case Store():
                *touches, write = touches
                if self.is_dead(write):
                    self.dead.add(stmt)
                    return
                if write.location and write.location.is_filled_by(stmt):
                    self.doomed.remember(write.location, None)
            case ir.Break() | ir.Continue() | ir.Return():
                self.doomed.forget_all()
            case For() | ir.While():
                self.visit_loop(stmt)
            case ir.Attr():
                self.visit_seq(stmt.body)
            case ir.Block():
                with nullcontext() if stmt.where is None else self.doomed.scope():
                    self.visit_seq(stmt.body, stmt.allocs)
                    self.visit_branch(stmt.init)
            case ir.If(_, then, otherwise):
                overwritten_otherwise = set(self.visit_branch(otherwise))
                for location in self.visit_branch(then):
                    if location in overwritten_otherwise:
                        self.doomed.remember(location, None)
            case _ if ir.is_extension(stmt):
                for body in ir.bodies(stmt):
                    self.visit_repeated(body, stmt)
        for touch in touches:
            self.note_read(touch)

    def visit_repeated(self, body: Seq, owner: Stmt) -> list[Location]:
        """What follows a store in `body` may be any part of its `owner`, as the next iteration of a loop is."""
        self.doomed.forget_aliases(self.effects[owner].reads)
        if self.effects[owner].jumps or self.effects[body].jumps:
            self.doomed.forget_all()
        return self.visit_branch(body)

    def visit_branch(self, body: Seq) -> list[Location]:
        """Returns what the branch overwrites, if it is taken."""
        with self.doomed.scope() as overwritten:
            self.visit_seq(body)
        return overwritten

    def visit_loop(self, loop: For | ir.While) -> None:
        overwritten = self.visit_repeated(loop.body, loop)
        if isinstance(loop, For) and not self.effects[loop.body].jumps:
            for location in overwritten:
                if swept := self.swept(location, loop):
                    self.doomed.remember(swept, None)
            self.doomed.forget_aliases(self.effects[loop].reads)

    def swept(self, location: Location, loop: For) -> Location | None:
        """What all iterations overwrite together, if each overwrites `location` and they leave no gap."""
        iterations = self.footprints.iterations[loop.var]
        count, atom = iterations.count.value, self.facts.variable(loop.var).latest
        step, rest = location.start.terms.get(atom, 0), location.start.without(atom)
        varies = self.footprints.defined_in(loop)
        if count is None or count < 1 or abs(step) > location.size or any(map(varies, rest.variables)):
            return None
        lowest = iterations.start + (count - 1 if step < 0 else 0)
        return Location(location.root, rest + lowest * step, location.size + (count - 1) * abs(step))

    def is_dead(self, write: Touch) -> bool:
        assert write.location
        if write.root not in self.observed:
            return True
        self.facts.restore(write.place)
        return any(each.covers(write.location, self.facts) for each in self.doomed.near(write.root))

    def note_read(self, touch: Touch) -> None:
        if touch.location is None:
            self.doomed.forget_aliases([touch.root])
        else:
            self.facts.restore(touch.place)
            self.doomed.forget_overlapping(touch.location)


class _Remover(ir.Mutator):
    def __init__(self, dead: set[Stmt]) -> None:
        super().__init__()
        self.dead = dead

    def visit_store(self, node: Store) -> Stmt:
        return ir.EMPTY if node in self.dead else node
