"""What a pass remembers about recent locations as it walks straight-line code."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Generic, TypeVar

from bufir.analysis.integers.facts import Facts
from bufir.analysis.memory.aliases import Aliases
from bufir.analysis.memory.locations import Location
from bufir.ir import Var

MAX_REMEMBERED = 64
"""Locations in one region of memory. The oldest is forgotten first, so that each access has a bounded cost."""

_Note = TypeVar("_Note")


class Window(Generic[_Note]):
    """Locations, each with a note. Forgetting one must always be safe."""

    def __init__(self, aliases: Aliases, facts: Facts) -> None:
        self._aliases = aliases
        self._facts = facts
        self._regions: dict[Var, dict[Location, _Note]] = {}
        self._added: list[Location] = []

    def near(self, data: Var) -> dict[Location, _Note]:
        """All that is remembered of the memory that `data` may alias."""
        return self._regions.get(self._aliases.region(data), {})

    def remember(self, location: Location, note: _Note) -> None:
        notes = self._regions.setdefault(self._aliases.region(location.root), {})
        if location not in notes:
            self._added.append(location)
        notes[location] = note
        if len(notes) > MAX_REMEMBERED:
            del notes[next(iter(notes))]

    def forget_overlapping(self, location: Location) -> None:
        notes = self.near(location.root)
        for each in [each for each in notes if each.may_overlap(location, self._facts, self._aliases)]:
            del notes[each]

    def forget_aliases(self, datas: Iterable[Var]) -> None:
        for data in self._aliases.roots(datas):
            notes = self.near(data)
            for each in [each for each in notes if self._aliases.may_alias(each.root, data)]:
                del notes[each]

    def forget_all(self) -> None:
        self._regions.clear()

    @contextmanager
    def scope(self) -> Iterator[list[Location]]:
        """What is remembered inside is forgotten at the end, and then listed. What is forgotten stays so."""
        mark, lasted = len(self._added), list[Location]()
        yield lasted
        for location in self._added[mark:]:
            if location in (notes := self.near(location.root)):
                del notes[location]
                lasted.append(location)
        del self._added[mark:]
