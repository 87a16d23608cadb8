"""Which accesses in different iterations of a loop may touch the same byte, one of them writing it."""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import cached_property
from math import inf
from typing import NamedTuple

from bufir.analysis.memory.distances import distances
from bufir.analysis.memory.effects import EffectTable
from bufir.analysis.memory.footprints import Footprints, Touch
from bufir.analysis.memory.grouping import clusters, merged
from bufir.ir import For, Function, Var

MAX_PAIRS = 400
"""Tested for one loop and one region of memory. Past it, neighbouring accesses are merged to keep the cost linear."""


class Dependence(NamedTuple):
    """Two accesses that may meet in different iterations. `first` does not follow `second` in the text."""

    first: Touch
    second: Touch
    distances: dict[Var, int]
    """Where it is known, a loop variable's value at `second` less its value at `first`."""


class Dependences:
    """Answers about the loops of one function, which is taken to be free of undefined behaviour."""

    def __init__(self, function: Function) -> None:
        self.function = function
        self.effects = EffectTable()
        self._shared: dict[Var, dict[Var, list[Touch]]] = {}

    @cached_property
    def footprints(self) -> Footprints:
        return Footprints(self.function)

    def is_independent(self, loop: For, only: Var | None = None) -> bool:
        """Whether the iterations may run in any order, or at once. With `only`, as far as that memory is concerned."""
        body = self.effects[loop.body]
        return not body.breaks and not body.returns and next(self.carried(loop, only), None) is None

    def carried(self, loop: For, only: Var | None = None) -> Iterator[Dependence]:
        """What `loop` may carry within one iteration of the loops round it, or at least one of unknown distance."""
        if self.footprints.iterations[loop.var].count.value in (0, 1):
            return
        self.footprints.facts.restore(self.footprints.iterations[loop.var].place)
        regions = self._shared_touches(loop)
        for touches in regions.values() if only is None else [regions.get(self.footprints.aliases.region(only), [])]:
            is_large = _pair_count(touches) > MAX_PAIRS
            for group in clusters(touches, loop, self.footprints) if is_large else [touches]:
                yield from self._among(group, loop)

    def _shared_touches(self, loop: For) -> dict[Var, list[Touch]]:
        """By region, less the memory that each iteration allocates for itself."""
        if loop.var not in self._shared:
            footprints, regions = self.footprints, self._shared.setdefault(loop.var, {})
            is_private = footprints.defined_in(loop)
            for touch in footprints.touches(loop)[len(footprints.own_touches(loop)) :]:
                if not is_private(touch.root):
                    regions.setdefault(footprints.aliases.region(touch.root), []).append(touch)
        return self._shared[loop.var]

    def _among(self, touches: list[Touch], loop: For) -> Iterator[Dependence]:
        footprints = self.footprints
        for gap in (0, inf):
            if _pair_count(touches) > MAX_PAIRS:
                touches = merged(touches, gap, footprints.iterations[loop.var].place)
        if _pair_count(touches) > MAX_PAIRS:
            anywhere = Touch(touches[0].root, True, None, touches[0].place)
            yield Dependence(anywhere, anywhere, {})
            return
        varies = footprints.defined_in(loop)
        solved: dict[Hashable, dict[Var, int] | None] = {}
        for first, second in _pairs(touches):
            if footprints.aliases.may_alias(first.root, second.root):
                key = _question(first), _question(second)
                if key not in solved:
                    solved[key] = distances(first, second, footprints, varies, loop.var)
                if (found := solved[key]) is not None and found.get(loop.var) != 0:
                    yield Dependence(first, second, found)


def _pair_count(touches: list[Touch]) -> int:
    return sum(touch.is_write for touch in touches) * len(touches)


def _pairs(touches: list[Touch]) -> Iterator[tuple[Touch, Touch]]:
    """Each write with itself and with every other access, in the order of the text."""
    for position, write in enumerate(touches):
        if write.is_write:
            yield from ((earlier, write) for earlier in touches[:position] if not earlier.is_write)
            yield from ((write, later) for later in touches[position:])


def _question(touch: Touch) -> Hashable:
    return touch.root, touch.location, touch.place, touch.access and touch.access.buffer, touch.indices
