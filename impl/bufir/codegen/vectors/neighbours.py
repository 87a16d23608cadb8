"""Accesses a few elements apart. Where loads read what their neighbours skip, they can share whole vectors."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from bufir import ir
from bufir.analysis.integers.facts import Facts
from bufir.analysis.integers.linear import Linear
from bufir.analysis.memory.nests import loads
from bufir.codegen.vectors.speculation import certain_accesses
from bufir.codegen.vectors.variation import Variation
from bufir.ir import Buffer, Load, Store
from bufir.ir.layout import fits_layout


class Margin(NamedTuple):
    """How many elements below and above its own a load may read, because other loads do."""

    below: int = 0
    above: int = 0


def has_plain_index(access: ir.Access) -> bool:
    return len(access.indices) == 1 and fits_layout(access.indices[0])


def distance(a: ir.Access, b: ir.Access) -> int | None:
    """In elements of one flat buffer, if it is a constant."""
    if a.buffer is not b.buffer or not (has_plain_index(a) and has_plain_index(b)):
        return None
    facts = Facts()
    return (facts.linear(b.indices[0]) - facts.linear(a.indices[0])).value


def margins(stores: Sequence[Store], variation: Variation) -> dict[Load, Margin]:
    """Of the loads that skip elements, in stores that all run. Only a load that is certain to be made gives room."""
    every = [load for store in stores for load in loads(store.value)]
    steps = {each: step for each in every if has_plain_index(each) and (step := variation.step(each) or 0) > 1}
    if len(steps) < 2:
        return {}
    facts, certain = Facts(), {access for store in stores for access in certain_accesses(store)}
    groups: dict[tuple[Buffer, Linear, int], dict[Load, int]] = defaultdict(dict)
    for load, step in steps.items():
        index = facts.linear(load.indices[0])
        groups[load.buffer, index - index.constant, step][load] = index.constant
    found: dict[Load, Margin] = {}
    for (*_, step), offsets in groups.items():
        rows = _rows(sorted({offset for load, offset in offsets.items() if load in certain}), step)
        found |= {load: rows[offset] for load, offset in offsets.items() if offset in rows}
    return found


def _rows(offsets: list[int], step: int) -> dict[int, Margin]:
    """The margin of each of these rising offsets, in runs that are less than a step long."""
    rows: list[list[int]] = []
    for offset in offsets:
        if not rows or offset - rows[-1][0] >= step:
            rows.append([])
        rows[-1].append(offset)
    return {offset: Margin(offset - row[0], row[-1] - offset) for row in rows for offset in row}
