"""Which thread indices a stored value may depend on. Threads that agree in those store one value, which is no race.

Threads that load one element at one point of a kernel get the same value, or else that load is in a race of its own.
"""

from collections.abc import Iterable

from bufir import ir
from bufir.ir.build import is_const
from bufir.ir.walk import statements
from irtrial.extensions.threads.steps import Meeting
from irtrial.extensions.threads.survey import Survey
from irtrial.oracle.rewrites.nodes import Portion
from irtrial.oracle.rewrites.uses import Name, names, own_names

Tags = frozenset[str]
_Known = dict[Name, Tags]
"""For a variable, its value; for a buffer, where it lies; and for the root of a thread's own memory, what it holds."""


def influences(body: ir.Seq, survey: Survey) -> dict[ir.Store, Tags]:
    """For a kernel that calls nothing. Where a store is left out, its value may depend on any index."""
    if any(isinstance(stmt, ir.Break | ir.Continue | ir.Return) for stmt in statements(body)):
        return {}
    flow = _Flow(body, survey)
    flow.run(body, {survey.grid.indices[tag]: frozenset([tag]) for tag in survey.grid.threads}, frozenset())
    return flow.found


class _Flow:
    def __init__(self, body: ir.Seq, survey: Survey) -> None:
        self.survey, self.root = survey, survey.rules.root
        self.whole = {stmt.buffer for stmt in statements(body) if type(stmt) is ir.AllocBuffer}
        self.found: dict[ir.Store, Tags] = {}

    def of(self, used: Iterable[Name], known: _Known) -> Tags:
        tags = set[str]()
        for name in used:
            root = self.root(name)
            tags.update(known.get(name, ()), known.get(root, ()))
            tags.update(self.survey.grid.owners("warp") if self.survey.memory(root) == "warp" else ())
        return frozenset(tags)

    def run(self, body: ir.Seq, known: _Known, control: Tags) -> None:
        """`control` has the indices that decide whether a thread gets here."""
        for stmt in body.stmts:
            own = self.of(own_names(stmt), known)
            match stmt:
                case Meeting():
                    pass
                case ir.Store():
                    self.store(stmt, known, control, replaces=self.covers(stmt, None))
                case ir.For(body=ir.Seq([ir.Store() as store])) if self.covers(store, stmt):
                    self.store(store, known, control, replaces=True)
                case ir.Attr():
                    self.run(stmt.body, known, control)
                case ir.Block():
                    self.block(stmt, known, control)
                case _:
                    # A portion is placed anew in each phase, and keeps what it holds.
                    kept = self.of([stmt.buffer.data], known) if isinstance(stmt, Portion) else frozenset()
                    known |= dict.fromkeys(ir.definitions(stmt), own | kept)
                    if ir.bodies(stmt):
                        self.any_number_of_times(stmt, ir.bodies(stmt), known, control)

    def block(self, block: ir.Block, known: _Known, control: Tags) -> None:
        known |= {axis.var: self.of(names(axis.value), known) for axis in block.axes}
        if block.where is None and not block.init.stmts and not block.matches and not block.allocs:
            self.run(block.body, known, control)
        else:
            known |= dict.fromkeys(ir.definitions(block), self.of(own_names(block), known))
            self.any_number_of_times(block, [block.init, block.body], known, control)

    def any_number_of_times(self, stmt: ir.Stmt, bodies: Iterable[ir.Seq], known: _Known, control: Tags) -> None:
        before, bodies = None, list(bodies)
        while before != known:
            before = dict(known)
            for body in bodies:
                after = dict(known)
                self.run(body, after, control | self.of(own_names(stmt), known))
                known |= {name: tags.union(known.get(name, ())) for name, tags in after.items()}

    def store(self, store: ir.Store, known: _Known, control: Tags, *, replaces: bool) -> None:
        root, value = self.root(store.buffer), self.of(names(store.value), known)
        if self.survey.memory(root):
            self.found[store] = value.union(self.found.get(store, ()))
        else:
            known[root] = control | (value if replaces else self.of(own_names(store), known))

    def covers(self, store: ir.Store, loop: ir.For | None) -> bool:
        """Whether it writes all of a thread's own buffer: by itself, or as the whole body of `loop`."""
        if store.buffer not in self.whole or store.predicate or self.survey.memory(store.buffer.data):
            return False
        match store.buffer.shape, store.indices:
            case [ir.IntImm(count)], [index] if loop:
                return index is loop.var and is_const(loop.start, 0) and is_const(loop.stop, count)
            case [ir.IntImm(count)], [ir.Ramp() as ramp]:
                return ramp.lanes == count and is_const(ramp.base, 0) and is_const(ramp.stride, 1)
        return loop is None and all(is_const(extent, 1) for extent in store.buffer.shape)
