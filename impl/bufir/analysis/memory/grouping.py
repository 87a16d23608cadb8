"""Ways to test fewer pairs of accesses, for a loop that has too many."""

from __future__ import annotations

from collections.abc import Hashable
from math import inf

from bufir.analysis.integers.facts import Checkpoint
from bufir.analysis.integers.linear import Linear
from bufir.analysis.memory.footprints import Footprints, Touch
from bufir.analysis.memory.locations import Location
from bufir.ir import For, Var


def clusters(touches: list[Touch], loop: For, footprints: Footprints) -> list[list[Touch]]:
    """Groups, each in the order of the text, that keep to bytes of their own for as long as `loop` runs."""
    varies = footprints.defined_in(loop)
    origins: set[tuple[Var, Linear]] = set()
    reaches: list[tuple[int, int, int]] = []
    for position, touch in enumerate(touches):
        if touch.location is None:
            return [touches]
        start = touch.location.start
        fixed = {atom: k for atom, k in start.terms.items() if not (atom.is_opaque or any(map(varies, atom.variables)))}
        origins.add((touch.root, Linear(fixed)))
        with footprints.facts.at(touch.place):
            low, high = footprints.facts.rough(start - Linear(fixed))
        reaches.append((low, high + touch.location.size, position))
    if len(origins) > 1:
        return [touches]
    groups: list[list[int]] = []
    end = -inf
    for low, high, position in sorted(reaches):
        if low >= end:
            groups.append([])
        groups[-1].append(position)
        end = max(end, high)
    return [[touches[position] for position in sorted(group)] for group in groups]


def merged(touches: list[Touch], gap: float, outside: Checkpoint) -> list[Touch]:
    """Fewer touches that reach no fewer bytes. Those that are a constant distance of at most `gap` apart are one.

    The result has no `access`, and its order means nothing.
    """
    rows: dict[Hashable, list[tuple[Location, Touch]]] = {}
    anywhere: dict[Var, Touch] = {}
    for touch in touches:
        if touch.location is None:
            anywhere[touch.root] = touch
        else:
            key = touch.root, touch.is_write, Linear(touch.location.start.terms)
            rows.setdefault(key, []).append((touch.location, touch))
    merged = list(anywhere.values())
    for row in rows.values():
        row.sort(key=lambda pair: pair[0].start.constant)
        (run, first), *others = row
        place = first.place if all(touch.place == first.place for _, touch in others) else outside
        runs = [run]
        for location, _ in others:
            offset = location.start.constant - runs[-1].start.constant
            if offset <= runs[-1].size + gap:
                runs[-1] = runs[-1]._replace(size=max(runs[-1].size, offset + location.size))
            else:
                runs.append(location)
        merged += [Touch(first.root, first.is_write, run, place) for run in runs]
    return merged
