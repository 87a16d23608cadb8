"""That iterations of a concurrent loop, and instances of a block, keep apart at every size."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations_with_replacement

from bufir import codes, ir
from irtrial.oracle import Place, Value
from irtrial.oracle.promises.rules import racers
from irtrial.symbolic import Access, Loop, Obligation, Point, Substitution, Term
from irtrial.symbolic.floats import real
from irtrial.symbolic.records import Entered
from irtrial.symbolic.terms import all_of, any_of, identical, negation


class Other:
    """A second instance of the accesses under some loops, which has counters of its own from `depth` inwards."""

    def __init__(self, accesses: Sequence[Access], depth: int) -> None:
        counters = dict.fromkeys(counter for each in accesses for counter in each.point.counters[depth:])
        self.of = Substitution({counter: counter.data.twin()() for counter in counters})

    def point(self, point: Point) -> Point:
        return replace(point, loops=tuple([loop._replace(counter=self.of(loop.counter)) for loop in point.loops]))

    def place(self, place: Place) -> Place:
        return place._replace(indices=[self.of(index) for index in place.indices])


def races(loop: Loop, accesses: Sequence[Access]) -> Iterator[Obligation]:
    """`accesses` are those under `loop` to one storage that its iterations share."""
    other = Other(accesses, next(at for at, each in enumerate(accesses[0].point.loops) if each is loop))
    name = loop.var.name if loop.var else "the iteration"
    for first, second in _pairs(accesses):
        meet = (other.of(loop.counter) != loop.counter) & meets(first, second, other)
        if first.is_store and second.is_store and first.dtype is second.dtype:
            meet &= real(first.value) != other.of(real(second.value))
        message = f"{racers(loop.node)} race: {name} = {{}} {{}} {{}}{{}}, and {name} = {{}} {{}} {{}}{{}}"
        shown = (
            loop.counter,
            *does(first, first.place),
            other.of(loop.counter),
            *does(second, other.place(second.place)),
        )
        yield from apart(meet, first, second, other, codes.DATA_RACE, message, shown)


def spatial_conflicts(block: Entered, stores: Sequence[Access], depth: int) -> Iterator[Obligation]:
    """`stores` are those in `block` to one storage from outside it. The loops from `depth` inwards repeat it."""
    other = Other(stores, depth)
    values = [
        value for axis, value in zip(block.node.axes, block.axes, strict=True) if axis.kind is ir.AxisKind.SPATIAL
    ]
    differ = any_of(not identical(value, other.of(value)) and value != other.of(value) for value in values)
    for first, second in _pairs(stores):
        message = "the spatial axes of block `{}` are {} where it {} {}{}, and {} where it {} {}{}"
        theirs = [other.of(value) for value in values]
        shown = (block.node.name, values, *does(first, first.place), theirs, *does(second, other.place(second.place)))
        meet = differ & meets(first, second, other)
        yield from apart(meet, first, second, other, codes.SPATIAL_AXIS_CONFLICT, message, shown)


def _pairs(accesses: Sequence[Access]) -> list[tuple[Access, Access]]:
    """Of which one is a store. A load that repeats another adds nothing."""
    distinct = {
        (each.is_store and each, _key(each.place.address), each.dtype.size, _key(each.point.reached)): each
        for each in accesses
    }
    return [(a, b) for a, b in combinations_with_replacement(distinct.values(), 2) if a.is_store or b.is_store]


def _key(value: Value) -> object:
    return (value.serial,) if type(value) is Term else value


def meets(first: Access, second: Access, other: Other) -> Value:
    return all_of([first.overlaps(second, other.of), other.of(second.point.reached)])


def does(access: Access, place: Place) -> tuple[str, Place, ir.Node]:
    return "writes" if access.is_store else "reads", place, access.point.node


def apart(
    meet: Value,
    first: Access,
    second: Access,
    other: Other,
    code: codes.ErrorCode,
    message: str,
    shown: tuple[object, ...],
) -> Iterator[Obligation]:
    if meet is not False:
        operands = [first.place.address, second.place.address]
        yield Obligation(
            first.point, negation(meet), code, message, shown, partner=other.point(second.point), operands=operands
        )
