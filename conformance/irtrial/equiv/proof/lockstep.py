"""The machine that builds terms for the solver, one iteration at a time.

A loop that it does not unroll is cut: its body runs once, for any iteration, on memory that may hold anything. Cuts of
the same number in two programs share those unknowns. So if both enter each cut alike, and leave its body alike, they
stay alike throughout, by induction.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from bufir import codes, ir
from irtrial.equiv.proof.entry import retyped
from irtrial.equiv.proof.terms import Contents, Stopped, Terms, unknown_contents
from irtrial.equiv.proof.unknowns import Unknown, UnknownInteger, Unprovable
from irtrial.oracle import Machine, Place, Value, expanded
from irtrial.oracle.arrays.integers import ends
from irtrial.oracle.buffers import greater, some
from irtrial.oracle.machine import Action
from irtrial.seams import OUTCOMES

_MOST_GUARDED = 64
"""A loop whose length depends on the data is unrolled if it cannot be longer than this."""
_MOST_TRIPS = (1 << 64) - 1


class Memory:
    def __init__(self, name: Any, contents: Contents) -> None:
        self.name, self.contents = name, contents


class Cut(NamedTuple):
    trips: Value
    """0 where the loop is not reached."""
    entering: dict[Any, Contents]
    leaving: dict[Any, Contents]


class TermMachine(Machine):
    """`written` has, for each cut, the memories that either program stores to in it. A run adds to it."""

    domain: Terms

    def __init__(
        self, module: ir.Module, domain: Terms, written: dict[int, set[Any]], unrolls: bool, steps: int
    ) -> None:
        super().__init__(expanded(module), domain)
        self.written, self.unrolls, self.steps_left = written, unrolls, steps
        self.memories: list[Memory] = []
        self.cuts: list[Cut] = []
        self._open_cuts: list[int] = []
        self._allocations: Counter[str] = Counter()
        self._jumps: dict[type, list[tuple[Value, Value]]] = {ir.Break: [], ir.Continue: [], ir.Return: []}

    def value(self, node: ir.Expr) -> Value:
        self._spend()
        value = super().value(node)
        return self.domain.fitted(node.dtype.scalar, value) if type(value) is UnknownInteger else value

    def _spend(self) -> None:
        self.steps_left -= 1
        if self.steps_left < 0:
            raise Unprovable("it is too long for the solver")

    # Memory

    def new_storage(self, buffer: ir.Buffer, size: Value) -> Memory:
        self._allocations[buffer.name] += 1
        name = buffer.name, self._allocations[buffer.name], buffer.dtype.scalar
        self.memories.append(Memory(name, unknown_contents(self.domain, "garbage", buffer.dtype.scalar, False)))
        return self.memories[-1]

    def read(self, place: Place) -> Value:
        contents = place.storage.contents
        self.steps_left -= len(contents.later) + (0 if isinstance(place.address, int) else len(contents.fixed))
        cell = contents.read(self.domain, place.address)
        if codes.UNINITIALISED_READ in OUTCOMES and cell.is_written is not True:
            raise Unprovable("it loads what it may not have written")
        self.require(cell.is_written, codes.UNINITIALISED_READ, "")
        return retyped(self.domain, place.buffer.dtype.scalar, contents.dtype, cell.value, store=False)

    def write(self, place: Place, value: Value) -> None:
        if value is None:
            raise Unprovable("it makes memory uninitialised again")
        d, contents = self.domain, place.storage.contents
        contents.write(d, place.address, retyped(d, contents.dtype, place.buffer.dtype.scalar, value, store=True))
        for number in self._open_cuts:
            self.written[number].add(place.storage.name)

    # Control

    def guarded(self, condition: Value, action: Action) -> Value:
        d, result = self.domain, None
        outer = d.path
        entered = d.path = outer & condition
        with suppress(Stopped):
            result = None if entered is False else action()
        self._go_on(outer if d.path is entered else outer & (condition ^ True) | d.path)
        return result

    def _go_on(self, path: Value) -> None:
        self.domain.path = path
        if path is False:
            raise Stopped

    def jump(self, kind: type[ir.Break | ir.Continue | ir.Return], value: Value = None) -> None:
        self._jumps[kind].append((self.domain.path, value))
        self._go_on(False)

    def _catching(self, kind: type, action: Callable[[], object]) -> list[tuple[Value, Value]]:
        """Do `action`, and go on from its end and from each jump of this kind."""
        d, outer = self.domain, self._jumps[kind]
        entered, self._jumps[kind] = d.path, []
        escapes = self._escapes(kind)
        with suppress(Stopped):
            action()
        jumps, self._jumps[kind] = self._jumps[kind], outer
        self._go_on(entered if escapes == self._escapes(kind) else some([d.path, *[path for path, _ in jumps]]))
        return jumps

    def _escapes(self, but: type | None) -> int:
        return len(self.domain.failed) + sum(len(jumps) for kind, jumps in self._jumps.items() if kind is not but)

    def _iterate(self, body: ir.Stmt) -> None:
        self._spend()
        self._catching(ir.Continue, partial(self.run, body))

    def loop(self, var: ir.Var, start: Value, stop: Value, body: ir.Stmt) -> None:
        trips = stop - start
        if (isinstance(trips, Unknown) and not (self.unrolls and trips.kind[1] <= _MOST_GUARDED)) or (
            not self.unrolls and trips > 1
        ):
            self._cut(var, start, trips, body)
        else:
            self._catching(ir.Break, partial(self._unroll, var, start, trips, body))

    def _unroll(self, var: ir.Var, start: Value, trips: Value, body: ir.Stmt) -> None:
        if ends(trips)[1] > self.steps_left:
            raise Unprovable("it is too long for the solver")
        for step in range(ends(trips)[1]):
            self.define(var, start + step)
            self.when(step < trips, partial(self._iterate, body))

    def _cut(self, var: ir.Var, start: Value, trips: Value, body: ir.Stmt) -> None:
        d, number = self.domain, len(self.cuts)
        written = self.written.setdefault(number, set())
        changed = [memory for memory in self.memories if memory.name in written]
        cut = Cut(d.choose(ir.INT64, d.path, greater(d, trips, 0), 0), self._forget(changed, number, "within"), {})
        self.cuts.append(cut)
        # Two programs may know different bounds on one number of trips, and each must see the same step.
        step = d.free(("step", number), (0, _MOST_TRIPS))
        counter = d.apply("within", (0, max(ends(trips)[1] - 1, 1)), step) + start
        self.define(var, d.wrap(var.dtype, counter))
        escapes = self._escapes(None)
        self._open_cuts.append(number)
        self.when(step < trips, partial(self._iterate, body))
        self._open_cuts.pop()
        if self._escapes(None) != escapes:
            raise Unprovable("a loop that is too long to unroll may end early")
        cut.leaving.update(self._forget(changed, number, "after"))

    def _forget(self, memories: list[Memory], number: int, when: str) -> dict[Any, Contents]:
        """Returns what they held."""
        held = {memory.name: memory.contents for memory in memories}
        for memory in memories:
            is_written = True if isinstance(memory.name, int) else None
            memory.contents = unknown_contents(
                self.domain, (memory.name, number, when), memory.contents.dtype, is_written
            )
        return held

    def repeat(self, condition: ir.Expr, body: ir.Stmt) -> None:
        def iterate() -> None:
            for _ in range(self.steps_left):
                holds = self.value(condition)
                if isinstance(holds, Unknown):
                    raise Unprovable("the data decides when a `while` ends")
                if not holds:
                    return
                self._iterate(body)
            raise Unprovable("it is too long for the solver")

        self._catching(ir.Break, iterate)

    def call(self, function: ir.Function, args: Sequence[Value]) -> Value:
        self.follow(lambda m, _: m.bind_parameters(function, args), function, 0)
        returns = self._catching(ir.Return, partial(self.run, function.body))
        if function.returns is None:
            return None
        if not returns:
            self._go_on(False)
        dtype, result = function.returns, returns[-1][1]
        for path, value in returns[:-1]:
            choose = partial(self.domain.choose, dtype.scalar, path)
            result = choose(value, result) if dtype.lanes == 1 else list(map(choose, value, result))
        return result
