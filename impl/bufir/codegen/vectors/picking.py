"""Making a vector of lanes from several others, such as the whole vectors in which scattered elements lie."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bufir import ir
from bufir.codegen.vectors.registers import Registers, Vector

_EVERY_OTHER = [0, 2, 4, 6, 9, 11, 13, 15]


class Source(NamedTuple):
    vector: Vector
    picks: dict[int, int]
    """For some lanes of the result, the lane of `vector` that each takes."""


def windows(wanted: dict[int, int], low: int, high: int, lanes: int) -> Iterator[tuple[int, dict[int, int]]]:
    """The start and the picks of each vector that holds a wanted offset. They tile from `low`, and end by `high`."""
    for start in range(low, high + 1, lanes):
        first = min(start, high - lanes + 1)
        if picks := {lane: offset - first for lane, offset in wanted.items() if start <= offset < start + lanes}:
            yield first, picks


def merged(sources: Sequence[Source], ops: Registers) -> Vector:
    (result, first), *rest = [each for each in sources if each.picks]
    if (result.dtype, result.lanes) == (ir.FLOAT64, 8):  # gcc 12 gets some such shuffles wrong, but none of integers
        words = [Source(ops.bits_as(vector, ir.INT64), picks) for vector, picks in sources]
        return ops.bits_as(merged(words, ops), ir.FLOAT64)
    in_place = list(range(result.lanes))
    kept = [first.get(lane, lane) for lane in in_place]
    for vector, picks in rest:
        both = [result.lanes + picks[lane] if lane in picks else old for lane, old in enumerate(kept)]
        is_every_other = both == _EVERY_OTHER and result.dtype.size == ir.FLOAT32.size
        result = ops.every_other(result, vector) if is_every_other else ops.shuffle(result, vector, both)
        kept = in_place
    return result if kept == in_place else ops.reordered(result, kept)


def column_of(vectors: list[Vector], column: int, order: Sequence[int], ops: Registers) -> Vector:
    """One column of the rows that fill `vectors`, each as long as they are many. `order` has the row for each lane.

    Halving takes no more shuffles than picking does, and the other columns share all but the last of them.
    """
    lanes = len(order)
    while len(vectors) > 2 and len(vectors) % 2 == 0:
        picks = range(column % 2, 2 * lanes, 2)
        vectors = [ops.shuffle(a, b, picks) for a, b in zip(vectors[::2], vectors[1::2], strict=True)]
        column //= 2
    wanted = {lane: row * len(vectors) + column for lane, row in enumerate(order)}
    found = windows(wanted, 0, len(vectors) * lanes - 1, lanes)
    return merged([Source(vectors[start // lanes], picks) for start, picks in found], ops)
