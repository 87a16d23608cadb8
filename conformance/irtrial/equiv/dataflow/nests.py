"""A program as a tree of loops, branches and stores, from one pass of the oracle's rules over terms."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

from bufir import ir
from bufir.codes import ErrorCode
from bufir.extensions.threads.nodes import Operand
from irtrial.equiv.dataflow.values import Values, new_index, new_symbol
from irtrial.equiv.proof.unknowns import Unprovable
from irtrial.extensions.threads.steps import Tree
from irtrial.oracle import Jump, Machine, Place, Value, expanded
from irtrial.oracle.machine import Action
from irtrial.oracle.rewrites.nodes import bookkeeping
from irtrial.symbolic import Term, terms
from irtrial.symbolic.traversal import subterms

_MOST_ACCESSES = 20_000


@dataclass(eq=False)
class Memory:
    origin: ir.Buffer
    """The parameter or the allocation."""
    size: Value
    """In bytes."""
    accesses: list[Access] = field(default_factory=list)

    @cached_property
    def is_indexed(self) -> bool:
        """Whether indices tell its elements apart. They are easier to solve than addresses, in which sizes multiply."""
        if not self.accesses:
            return False
        buffer, copies = self.accesses[0].place.buffer, len(self.accesses[0].copy or ())
        return (
            not buffer.strides
            and buffer.dtype.lanes == 1
            and all(each.place.buffer is buffer and each.copy is not None for each in self.accesses)
            and all(len(each.copy or ()) == copies for each in self.accesses)
        )


class Version(NamedTuple):
    """What a memory holds after so many of the function's outermost items."""

    memory: Memory
    position: int


@dataclass(eq=False)
class Access:
    place: Place
    shape: Sequence[Value]
    copy: Sequence[Value] | None
    """Which copy of its buffer this is, if the memory holds nothing but that buffer."""
    scope: Scope
    position: int
    """How many of the scope's items come before it."""
    value: Value
    """What a store writes, or the unknown that stands for what a load reads."""

    @property
    def memory(self) -> Memory:
        return self.place.storage  # type: ignore[no-any-return]

    @property
    def coordinates(self) -> list[Value]:
        if self.memory.is_indexed:
            return [*(self.copy or ()), *self.place.indices]
        return [self.place.address // self.memory.origin.dtype.scalar.size]

    @property
    def extents(self) -> Sequence[Value]:
        """Of the coordinates, if the memory has no copies."""
        return self.shape if self.memory.is_indexed else [self.memory.size // self.memory.origin.dtype.scalar.size]

    @cached_property
    def version(self) -> Version | None:
        """What a load reads from, if no loop or branch around it changes that."""
        *inner, root = self.scope.outwards()
        if self.copy or (inner and self.memory in inner[-1].stores):
            return None
        ends = [each.outermost + 1 for each in root.stores.get(self.memory, ()) if each.outermost < self.outermost]
        return Version(self.memory, max(ends)) if ends else None

    @cached_property
    def outermost(self) -> int:
        """The position of the function's item that holds it."""
        return [self.position, *[each.position for each in self.scope.outwards()]][-2]


@dataclass(eq=False)
class Scope:
    """A function, a branch or a loop. A loop counts from 0."""

    parent: Scope | None = None
    position: int = 0
    condition: Value = True
    counter: Term | None = None
    trips: Value = 1
    items: list[Scope | Access | Memory] = field(default_factory=list)
    """Of the accesses, only stores. A memory stands for its allocation."""
    stores: dict[Memory, list[Access]] = field(default_factory=dict)
    """At any depth."""

    def outwards(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    @property
    def counters(self) -> list[Term]:
        """Of the loops around, outermost first."""
        return [scope.counter for scope in self.outwards() if scope.counter is not None][::-1]


class Requirement(NamedTuple):
    """The run stops at `node`, with `code`, unless this holds."""

    holds: Value
    code: ErrorCode
    node: ir.Node
    scope: Scope


class NestBuilder(Machine):
    domain: Values

    def __init__(self, module: ir.Module, domain: Values) -> None:
        super().__init__(expanded(module), domain)
        self.requirements: list[Requirement] = []
        domain.on_require = self._note
        self.root = self._scope = Scope()
        self.loads: dict[Term, Access] = {}
        self._count = 0
        self._past: set[Term] = set()
        """The counters and the loads of loops that have ended."""

    def _note(self, holds: Value, code: ErrorCode) -> None:
        self.requirements.append(Requirement(holds, code, self.node, self._scope))

    def new_storage(self, buffer: ir.Buffer, size: Value) -> Memory:
        self._scope.items.append(memory := Memory(buffer, size))
        return memory

    def read(self, place: Place) -> Value:
        unknown = new_symbol(place.buffer.name, place.buffer.dtype.scalar)()
        self.loads[unknown] = self._access(place, unknown)
        return unknown

    def write(self, place: Place, value: Value) -> None:
        if value is None:
            raise Unprovable("it makes memory uninitialised again")
        self._scope.items.append(store := self._access(place, value))
        for scope in self._scope.outwards():
            scope.stores.setdefault(store.memory, []).append(store)

    def _access(self, place: Place, value: Value) -> Access:
        memory, buffer = place.storage, place.buffer
        if buffer.dtype.scalar is not memory.origin.dtype.scalar:
            raise Unprovable(f"it uses one piece of memory as {memory.origin.dtype} and as {buffer.dtype}")
        self._count += 1
        if self._count > _MOST_ACCESSES:
            raise Unprovable("it is too long")
        self._require_current(place.address, value)
        window, scope = self.windows[buffer], self._scope
        copied, which = window.pointer.copy or (memory.origin, ())
        access = Access(place, window.layout.shape, which if copied is buffer else None, scope, len(scope.items), value)
        memory.accesses.append(access)
        return access

    def _require_current(self, *values: Value) -> None:
        """An expansion may define a variable in a loop, and use it after."""
        if not self._past.isdisjoint(subterms(*values)):
            raise Unprovable("a variable outlives its loop")

    def guarded(self, condition: Value, action: Action) -> Value:
        return self._within(Scope(condition=condition), action)

    def loop(self, var: ir.Var, start: Value, stop: Value, body: ir.Stmt) -> None:
        def iteration(counter: Value) -> None:
            self.define(var, start + counter)
            self.run(body)

        self._counted(var.name, stop - start, iteration)

    def _counted(self, name: str, trips: Value, iteration: Callable[[Value], None]) -> None:
        if terms.bounds(trips)[1] <= 0:
            return
        if terms.bounds(trips)[1] == 1:
            self._within(Scope(condition=trips > 0), partial(iteration, 0))
            return
        counter, known = new_index(name, trips), len(self.loads)
        self._within(Scope(condition=counter < trips, counter=counter, trips=trips), partial(iteration, counter))
        self._past.update([counter, *islice(reversed(self.loads), len(self.loads) - known)])

    def run(self, node: ir.Stmt) -> None:
        if isinstance(node, Tree) and (join := self._join(node)):
            groups = self.windows[node.shares.tables[0]].layout.shape[0]
            self._counted("group", groups, partial(self._reduce, node.shares.tables[0], join))
        else:
            super().run(node)

    def _join(self, tree: Tree) -> Callable[[Value, Value], Value] | None:
        """A tree is too large a term. It stands as a list of its shares, in a function that only a like tree has."""
        node, *others = tree.shares.combiner
        if others or not isinstance(node, ir.Add | ir.Max | ir.Min) or not node.dtype.is_float or node.dtype.lanes > 1:
            return None
        if not (isinstance(node.a, Operand) and isinstance(node.b, Operand) and node.a.is_right != node.b.is_right):
            return None
        relation = operator.gt if isinstance(node, ir.Max) else operator.lt
        key = ("add", node.dtype) if isinstance(node, ir.Add) else ("extreme", node.dtype, relation)
        count = self.windows[tree.shares.tables[0]].layout.shape[1]
        return self.domain.function(("join", key, count, node.a.is_right), node.dtype)

    def _reduce(self, table: ir.Buffer, join: Callable[[Value, Value], Value], group: Value) -> None:
        def take(share: Value) -> None:
            self.store(total, (), join(self.load(total, ()), self.load(table, (group, share))))

        self.allocate(total := bookkeeping("total", table.dtype, "table"))
        self.store(total, (), self.domain.nothing)
        self._counted("share", self.windows[table].layout.shape[1], take)
        self.store(table, (group, 0), self.load(total, ()))

    def _within(self, scope: Scope, action: Action) -> Value:
        self._require_current(scope.condition, scope.trips)
        outer = scope.parent = self._scope
        scope.position, self._scope = len(outer.items), scope
        outer.items.append(scope)
        try:
            return action()
        except Jump:
            raise Unprovable("it jumps") from None
        finally:
            self._scope = outer

    def repeat(self, condition: ir.Expr, body: ir.Stmt) -> None:
        raise Unprovable("it has a `while`")
