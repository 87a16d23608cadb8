"""A machine that follows each iteration by itself. It is exact on the runs that it keeps, and so proves nothing."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from bufir import ir
from irtrial.oracle import Jump, Value
from irtrial.oracle.machine import Action
from irtrial.symbolic.machine import SymbolicMachine
from irtrial.symbolic.recorder import Stopped
from irtrial.symbolic.terms import Term, all_of, any_of, negation

_MOST_TRIPS = 6
"""Of a loop that data bounds. A run in which it takes more is left out."""


class UnrollingMachine(SymbolicMachine):
    most_nodes = 30_000
    _jumps: dict[type[ir.Stmt], list[Value]]

    def jump(self, kind: type[ir.Break | ir.Continue | ir.Return], value: Value = None) -> None:
        if kind is not ir.Return:
            self._jumps[kind].append(all_of(self.path))
        super().jump(kind, value)

    def loop(self, var: ir.Var, start: Value, stop: Value, body: ir.Stmt) -> None:
        trips = stop - start
        if type(trips) is Term:
            self.assume(trips <= _MOST_TRIPS)

        def iteration(step: int) -> None:
            self.define(var, start + step)
            self.when(step < trips, partial(self.run, body))

        self._in_turn(partial(iteration, step) for step in range(_MOST_TRIPS if type(trips) is Term else trips))

    def repeat(self, condition: ir.Expr, body: ir.Stmt) -> None:
        def iteration() -> None:
            self.when(self.value(condition), partial(self.run, body))

        self._in_turn([*[iteration] * _MOST_TRIPS, lambda: self.assume(negation(self.value(condition)))])

    def _in_turn(self, iterations: Iterable[Action]) -> None:
        outer, entry, ends = getattr(self, "_jumps", {}), self.path, list[Value]()
        try:
            with suppress(Stopped):
                for iteration in iterations:
                    self._jumps, before = {ir.Break: ends, ir.Continue: []}, self.path
                    with suppress(Jump, Stopped):
                        iteration()
                        self._jumps[ir.Continue].append(all_of(self.path))
                    self.path = before
                    self.assume(any_of(self._jumps[ir.Continue]))
                ends.append(all_of(self.path))
        finally:
            self._jumps, self.path = outer, entry
        self.assume(any_of(ends))
