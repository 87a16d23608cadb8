"""What an element of memory holds at some point of a run, as a term in the arguments. It follows stores backwards."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from irtrial.equiv.dataflow.algebra import Context, Lazy
from irtrial.equiv.dataflow.folds import folded
from irtrial.equiv.dataflow.nests import Access, Memory, NestBuilder, Requirement, Scope
from irtrial.equiv.dataflow.owners import Owner, owner_of
from irtrial.equiv.dataflow.values import new_index, new_symbol
from irtrial.equiv.proof.unknowns import Unprovable
from irtrial.oracle import Value
from irtrial.symbolic import Term, terms

_MOST_LOOKS_BACK = 3


class Element(NamedTuple):
    memory: Memory
    coordinates: Sequence[Value]

    def is_at(self, coordinates: Sequence[Value]) -> Value:
        return terms.all_of([a == b for a, b in zip(self.coordinates, coordinates, strict=True)])


class _Iteration(NamedTuple):
    """Of each loop around some point."""

    counters: Mapping[Term, Value]
    carried: Mapping[Scope, tuple[Element, Term] | None]
    """The element that a loop is being folded for, and what it holds as the iteration starts."""
    looks_back: int = 0
    """How many earlier iterations have been asked for in turn. In a scan there is no end to them."""
    is_settled: bool = False
    """Whether to give up on a value that a loop around is still accumulating."""

    def at(self, loop: Scope, counter: Value, carried: tuple[Element, Term] | None = None) -> "_Iteration":
        assert loop.counter is not None
        return self._replace(counters={**self.counters, loop.counter: counter}, carried={**self.carried, loop: carried})


class Dataflow:
    """`on_entry` gives what the parameters hold."""

    def __init__(self, nest: NestBuilder, on_entry: Mapping[Memory, Callable[[Sequence[Value]], Value]]) -> None:
        self.root, self.loads, self.on_entry = nest.root, nest.loads, on_entry
        self.requirements = nest.requirements
        self.summaries: dict[Access, Value] = {}
        """What some loads read, in terms of their counters. These need not be followed again."""
        self._owners: dict[tuple[Scope, Memory], Owner | None] = {}

    def held(self, element: Element, position: int, context: Context) -> Value:
        """After so many of the function's outermost items."""
        return self._before(self.root, position, _Iteration({}, {}), element, context)

    def place(self, load: Access, context: Context) -> tuple[list[Value], Context]:
        """Its coordinates in any iteration, and what is known there."""
        now, reached = self._entered(load.scope, {each: each for each in load.scope.counters}, context)
        context = context.given(reached)
        return [self._value(each, now, context) for each in load.coordinates], context

    def settled(self, load: Access, context: Context) -> Value:
        """What it reads in any iteration, unless that is a reduction under way."""
        now = self._entered(load.scope, {each: each for each in load.scope.counters}, context)[0]
        return self._loaded(load, now._replace(is_settled=True), context)

    def instance(self, what: Requirement, counters: Mapping[Term, Value], context: Context) -> tuple[Value, Value]:
        """Whether it is reached in one iteration of the loops around it, and whether it holds there."""
        now, reached = self._entered(what.scope, counters, context)
        return reached, self._value(what.holds, now, context.given(reached))

    def _entered(self, innermost: Scope, counters: Mapping[Term, Value], context: Context) -> tuple[_Iteration, Value]:
        now, reached = _Iteration({}, {}), list[Value]()
        for scope in reversed(list(innermost.outwards())):
            if scope.counter is None:
                reached.append(self._value(scope.condition, now, context))
            else:
                counter = counters[scope.counter]
                reached.append((counter >= 0) & (counter < self._value(scope.trips, now, context)))
                now = now.at(scope, counter)
            context = context.given(reached[-1])
        return now, terms.all_of(reached)

    def _value(self, value: Value, now: _Iteration, context: Context) -> Value:
        def lazy(unknown: Term) -> Lazy | None:
            return partial(self._loaded, self.loads[unknown], now) if unknown in self.loads else None

        return context.rewritten(value, now.counters, lazy)

    def _loaded(self, load: Access, now: _Iteration, context: Context) -> Value:
        if load in self.summaries:
            return context.rewritten(self.summaries[load], now.counters)
        element = Element(load.memory, [self._value(each, now, context) for each in load.coordinates])
        return self._before(load.scope, load.position, now, element, context)

    def _before(self, scope: Scope, position: int, now: _Iteration, element: Element, context: Context) -> Value:
        return self._after(scope, position, now, element, partial(self._at_start, scope, now, element), context)

    def _at_start(self, scope: Scope, now: _Iteration, element: Element, context: Context) -> Value:
        if scope.parent is None:
            entry = self.on_entry.get(element.memory)
            return entry(element.coordinates) if entry else _unwritten(element)
        outside = partial(self._before, scope.parent, scope.position, now, element)
        if scope.counter is None or element.memory not in scope.stores:
            return outside(context)
        carried = now.carried[scope]
        if not carried or carried[0].memory is not element.memory:
            if now.is_settled and not self._owner(scope, element.memory, context):
                raise Unprovable("a reduction is under way")
            earlier = now._replace(looks_back=now.looks_back + 1)
            return self._iterated(scope, now.counters[scope.counter], earlier, element, outside, context)
        if not context.implies(element.is_at(carried[0].coordinates)):
            raise Unprovable("a loop passes values from one element to another")
        return carried[1]

    def _after(self, scope: Scope, count: int, now: _Iteration, element: Element, old: Lazy, context: Context) -> Value:
        """After the first `count` items. `old` is what the element held before them."""
        for position in reversed(range(count)):
            item, earlier = scope.items[position], partial(self._after, scope, position, now, element, old)
            if item is element.memory:
                return _unwritten(element)
            if isinstance(item, Access) and item.memory is element.memory:
                is_stored = element.is_at([self._value(each, now, context) for each in item.coordinates])
                return context.branch(is_stored, partial(self._value, item.value, now), earlier)
            if isinstance(item, Scope) and element.memory in item.stores:
                if item.counter is not None:
                    return self._iterated(item, self._value(item.trips, now, context), now, element, earlier, context)
                within = partial(self._after, item, len(item.items), now, element, earlier)
                return context.branch(self._value(item.condition, now, context), within, earlier)
        return old(context)

    def _iterated(
        self, loop: Scope, trips: Value, now: _Iteration, element: Element, old: Lazy, context: Context
    ) -> Value:
        """After the first `trips` iterations."""

        def after(iteration: _Iteration, old: Lazy, context: Context) -> Value:
            if now.looks_back > _MOST_LOOKS_BACK:
                raise Unprovable("a loop passes values from one element to another")
            return self._after(loop, len(loop.items), iteration, element, old, context)

        if owner := self._owner(loop, element.memory, context):
            named = dict(zip(owner.coordinates, element.coordinates, strict=True))
            counter = context.rewritten(owner.counter, {**now.counters, **named})
            return context.branch((counter >= 0) & (counter < trips), partial(after, now.at(loop, counter), old), old)
        dtype = element.memory.origin.dtype.scalar
        counter, held = new_index("step", trips), new_symbol("held", dtype)()
        step = after(now.at(loop, counter, (element, held)), lambda _: held, context.given(counter < trips))
        return folded(dtype, counter, held, trips, step, old, context)

    def _owner(self, loop: Scope, memory: Memory, context: Context) -> Owner | None:
        if (loop, memory) not in self._owners:
            self._owners[loop, memory] = owner_of(context.algebra, loop, loop.stores[memory], self.loads)
        return self._owners[loop, memory]


def _unwritten(element: Element) -> Term:
    """It equals nothing else."""
    return new_symbol("unwritten", element.memory.origin.dtype.scalar)()
