"""What a load gives: the value of an earlier store, what the entry was given, or an unknown that a loop left."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from bufir import ir
from irtrial.oracle import Value
from irtrial.symbolic import terms
from irtrial.symbolic.floats import real, unknown
from irtrial.symbolic.records import Access, Storage
from irtrial.symbolic.terms import Role, Symbol, Term, all_of, choice
from irtrial.symbolic.traversal import Substitution, subterms, within_range

_MOST_CANDIDATES = 48
"""Stores that one load may have to choose among."""
_MOST_LOOKED_AT = 600
_LARGEST_TERM = 400


class Carried(NamedTuple):
    """A loop may have stored to any element since."""

    depth: int
    """How many loops the contents differ with."""
    stores: Sequence[Access] | None = None
    """The loop's stores, if it has ended."""


class Held(NamedTuple):
    """The value of a storage of one integer, where `path` holds."""

    path: tuple[Term, ...]
    dtype: ir.DType
    value: Value


class Memory:
    """One storage, and what has happened to it, oldest first."""

    def __init__(self, storage: Storage, on_entry: Callable[[ir.DType], Symbol] | None, is_guess: bool) -> None:
        self.storage, self._on_entry, self._is_guess = storage, on_entry, is_guess
        self.history: list[Access | Carried | Held] = []
        self.flows: list[Value] = []
        """All that it may come to hold, and the counters that it may depend on."""
        self._estimates: dict[tuple[object, ...], tuple[object, Symbol]] = {}

    def write(self, store: Access) -> None:
        self.history.append(store)
        self.flows += [real(store.value), *store.point.counters]

    def read(self, load: Access) -> Value:
        return self._before(load, len(self.history))

    def _before(self, load: Access, end: int) -> Value:
        candidates: list[tuple[Value, Value]] = []
        here = set(load.point.path)
        for position in reversed(range(end)):
            event = self.history[position]
            if isinstance(event, Carried):
                value = self._carried(load, event, position)
                break
            path = event.path if isinstance(event, Held) else event.point.path
            hit = isinstance(event, Held) or load.overlaps(event)
            if end - position > _MOST_LOOKED_AT or len(candidates) > _MOST_CANDIDATES:
                value = self._estimate(load, event, len(load.point.loops))
                break
            if hit is False:
                continue
            hit = all_of([hit, *[each for each in path if each not in here]])
            value = event.value if event.dtype is load.dtype else self._estimate(load, event, len(load.point.loops))
            if hit is True:
                break
            candidates.append((hit, value))
        else:
            value = self._initial(load)
        for hit, stored in reversed(candidates):
            value = choice(hit, real(stored), real(value))
        return value

    def _initial(self, load: Access) -> Value:
        if self._on_entry is None:
            return self._estimate(load, self, len(load.point.loops))
        contents = self.storage.contents
        if load.dtype not in contents:
            contents[load.dtype] = self._on_entry(load.dtype)
        return contents[load.dtype](load.place.address // load.dtype.size)

    def _estimate(self, load: Access, event: object, depth: int, likely: Value = None) -> Term:
        key = id(event), load.dtype, depth, likely is None
        if key not in self._estimates:
            symbol = unknown(self.storage.origin.name, Role.ESTIMATE, load.dtype, flows=self.flows)
            symbol.ideal = None if likely is None else lambda value: value == value.args[0]
            self._estimates[key] = event, symbol
            if self._on_entry:
                self.flows.append(self._initial(load))
        first = [] if likely is None else [real(likely)]
        return self._estimates[key][1](*first, load.place.address, *load.point.counters[:depth])

    def _carried(self, load: Access, event: Carried, position: int) -> Value:
        is_first = self._on_entry is None and not position
        earlier = None if is_first or position > _MOST_CANDIDATES else self._before(load, position)
        stores = event.stores
        if self._is_guess and stores is None and earlier is not None:
            return earlier
        if self._is_guess and stores and stores[-1].dtype is load.dtype:
            return stores[-1].value
        if not stores or len(stores) > 4 or load.dtype.is_float or any(s.dtype is not load.dtype for s in stores):
            return self._estimate(load, event, event.depth, earlier)
        # Loops that each read what the last one stored, as the steps of a tree do, would double the term each time.
        if position > _MOST_CANDIDATES or len(subterms(earlier, *[each.value for each in stores])) > _LARGEST_TERM:
            return self._estimate(load, event, event.depth)
        # Whichever store wrote the element last, it did so in some iteration.
        value, hits = earlier, []
        for store in stores:
            instance, counted = self._some_iteration(load, store, event.depth)
            hit = all_of([counted, instance(store.point.reached), load.overlaps(store, instance)])
            last = self._pick(load, terms.Sort.BOOL, 0, 1)
            hits.append(hit & last if value is not None else hit)
            value = instance(store.value) if value is None else choice(hits[-1], instance(store.value), value)
        if earlier is not None:
            return value
        return _given(value, terms.implication(load.point.reached, terms.any_of(hits)))

    def _some_iteration(self, load: Access, store: Access, depth: int) -> tuple[Substitution, Value]:
        picks = {each: self._pick(load, each.sort, each.low, each.high) for each in store.point.counters[depth:]}
        for counter, pick in picks.items():
            pick.data.flows = counter.data.flows
        return Substitution(picks), all_of(within_range(counter, pick) for counter, pick in picks.items())

    def _pick(self, load: Access, sort: terms.Sort, low: terms.Number, high: terms.Number) -> Term:
        return Symbol("some", Role.ESTIMATE, sort, low, high)(*load.point.counters)


def _given(value: Value, fact: Value) -> Value:
    """`value`, which brings `fact` into any question that it is part of."""
    if type(value) is not Term or fact is True:
        return value
    symbol = Symbol("stored", Role.ESTIMATE, value.sort, value.low, value.high, flows=[value])
    symbol.fact = lambda term: (term == term.args[0]) & term.args[1]
    return symbol(value, fact)


def cell_type(storage: Storage) -> ir.DType | None:
    """The type of a storage that is a single integer."""
    dtype = storage.origin.dtype
    return dtype if dtype.is_integer and dtype.lanes == 1 and terms.identical(storage.size, dtype.size) else None
