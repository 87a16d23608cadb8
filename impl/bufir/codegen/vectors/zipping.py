"""Neighbouring stores that each skip elements, but between them fill a run: they become stores of whole vectors."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from bufir import ir
from bufir.analysis.integers.facts import Facts
from bufir.analysis.memory.aliases import Aliases
from bufir.analysis.memory.nests import loads
from bufir.codegen.vectors.registers import Vector
from bufir.codegen.vectors.variation import MAX_SHUFFLED_STRIDE, Variation, has_vectors
from bufir.ir import Store
from bufir.ir.layout import fits_layout

if TYPE_CHECKING:
    from bufir.codegen.vectors.values import Values


def zipped_stores(stmts: Sequence[ir.Stmt], variation: Variation, aliases: Aliases) -> list[Store]:
    """The first few of `stmts`, if they write one element after another, and each lane goes on where the last ended."""
    first = stmts[0]
    count = (variation.step(first) or 0) if isinstance(first, Store) and len(first.indices) == 1 else 0
    stores = [each for each in stmts[: max(count, 0)] if isinstance(each, Store) and each.predicate is None]
    if not 1 < count == len(stores) <= MAX_SHUFFLED_STRIDE:
        return []
    buffer, facts = stores[0].buffer, Facts()
    if buffer in variation.private or not has_vectors(buffer.dtype):
        return []
    if not all(each.buffer is buffer and fits_layout(each.indices[0]) for each in stores):
        return []
    places = [facts.linear(each.indices[0]) for each in stores]
    is_run = [(each - places[0]).value for each in places] == list(range(count))
    # All values are computed before any is stored.
    is_read = any(aliases.may_alias(load.buffer.data, buffer.data) for each in stores for load in loads(each.value))
    return stores if is_run and not is_read else []


def write_zipped(stores: Sequence[Store], values: Values) -> None:
    writer = values.writer
    values.exprs.memory(stores[0].buffer).written = True
    with writer.block(""):
        parts = []
        for store in stores:
            value = values.stored(store.value)
            held = writer.variable("values", values.ops.type_of(value))
            writer.line(f"{held.ctype} {held.name} = {value.text};")
            parts.append(value._replace(text=held.name))
        element = values.exprs.element(stores[0], values.first)
        for number, vector in enumerate(_zipped(parts, values)):
            writer.line(f"{values.at(element, vector.dtype, number * vector.lanes).text} = {vector.text};")


def _zipped(parts: Sequence[Vector], values: Values) -> Iterator[Vector]:
    """The first lane of every part, then the second of each, and so on."""
    count, lanes = len(parts), values.lanes
    for start in range(0, count * lanes, lanes):
        sources = [divmod(start + lane, count) for lane in range(lanes)]
        kept, result = [lane for lane, _ in sources], parts[0]
        for number, part in enumerate(parts[1:], 1):
            picks = [lanes + lane if owner == number else old for (lane, owner), old in zip(sources, kept, strict=True)]
            kept, result = list(range(lanes)), values.ops.shuffle(result, part, picks)
        yield result
