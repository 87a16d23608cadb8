"""A temporary that is produced and consumed a tile at a time, and the ways in which tiles can fail to be apart."""

from bufir import ir
from irtrial.fuzz.generator.constructs import buffers, conditions, expressions, places
from irtrial.fuzz.generator.constructs.results import drain, observe
from irtrial.fuzz.generator.sections import tiling
from irtrial.fuzz.generator.state.builder import Builder, Producer
from irtrial.fuzz.generator.state.known_buffers import Array, Place
from irtrial.fuzz.generator.state.terms import Term, apply, combine, constant, plus

_WAYS = {"apart": 6, "sliding": 2, "guarded": 2, "masked": 3, "gaps": 1, "short": 1, "first": 5, "kept": 1}


def tiles(b: Builder, budget: int) -> None:
    dice, index_type, dtype = b.dice, b.style.index_type, b.style.dtype()
    count, width, halo = dice.randint(2, 4), dice.randint(1, 4), dice.one_of(0, 0, 1, 2)
    way, margin = dice.weighted(_WAYS), dice.one_of(0, 0, 2)
    step = 0 if way == "first" or dice.chance(0.25) else width
    has_rows = dice.chance(0.1 if way == "first" else 0.25)
    length = constant(margin + step * (count - 1) + width + halo + dice.one_of(0, 0, 3))
    array = buffers.temporary(b, dtype, (constant(count), length)[not has_rows :], b.style.storage(dtype, punned=0))
    b.emit(ir.AllocBuffer(array.buffer))
    outer = tiling.counting(b, b.extent(count, index_type))
    row = outer.term if step or dice.chance(0.5) else constant(0)

    def place(offset: Term) -> Place:
        origin = apply(ir.Add, apply(ir.Mul, outer.term, step), offset) if step else offset
        return Place(array, (row.expr, plus(origin, margin).expr)[not has_rows :])

    # All but these two read something that an earlier tile, or this filling, left.
    if way not in ("apart", "first") or (way == "first" and has_rows):
        buffers.fill(b, array)
    tile = tiling.inside(b, [outer])
    written = {"sliding": width, "gaps": (width + halo + 1) // 2, "short": width + halo - 1}.get(way, width + halo)
    producer = tiling.counting(b, constant(written, index_type))
    offset = {"sliding": plus(producer.term, halo), "gaps": apply(ir.Mul, producer.term, 2)}.get(way, producer.term)
    # Later tiles are kept from writing by a branch round the loop, or by a mask on the store.
    is_due = (
        apply(ir.EQ, dice.one_of(outer.term, apply(ir.FloorMod, outer.term, 2)), 0).expr if way == "first" else None
    )
    mask = is_due if dice.chance(0.6) else None
    target = place(offset)._replace(predicate=mask)
    production = tiling.wrapped(b, [producer], _production(tiling.inside(tile, [producer]), target, way))
    tile.emit(ir.If(is_due, ir.as_seq(production)) if is_due and not mask else production)

    with tiling.repeated(tile, constant(width, index_type)) as (inner, consumer):
        mirrored = apply(ir.Sub, constant(width - 1, index_type), consumer)
        near = places.load(place(dice.one_of(consumer, consumer, mirrored)))
        far = places.load(place(plus(consumer, halo)))
        observe(inner, combine(dice, expressions.operator_for(b, dtype), near, far) if halo else near)
    b.emit(tiling.wrapped(b, [outer], tile.body))
    if way == "kept":
        drain(b, array)
    b.insist("compact-buffers")
    b.invite(*["compact-buffers"] * 10, "remove-dead-stores", "interchange")


def _production(b: Builder, place: Place, way: str) -> ir.Stmt:
    array: Array = place.array
    condition, then, _ = conditions.fork(b) if way == "guarded" else (None, b, None)
    value = places.value_for(then, array, array.dtype, 1)
    position = expressions.converted(b, apply(ir.Add, *b.loops[-2:]), array.dtype)
    value = combine(b.dice, ir.BitXor if array.dtype.is_bool else ir.Add, value, position)
    places.store(then, place._replace(predicate=conditions.fork(b).condition) if way == "masked" else place, value)
    if b.dice.chance(0.9 if place.predicate or way == "masked" else 0.4):
        b.notes.producers.append(Producer(name := b.style.name("b"), array, is_temporary=True))
        return ir.Block(name, then.body, where=condition)
    return ir.If(condition, then.body) if condition else then.body
