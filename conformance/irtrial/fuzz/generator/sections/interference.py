"""Two accesses to one place, and between them something that may change it or keep the second from running."""

from collections.abc import Callable

from bufir import ir
from irtrial.fuzz.generator.constructs import buffers, calls, conditions, expressions, places, statements
from irtrial.fuzz.generator.constructs.results import observe
from irtrial.fuzz.generator.sections import tiling
from irtrial.fuzz.generator.state.builder import Builder
from irtrial.fuzz.generator.state.known_buffers import Place
from irtrial.fuzz.generator.state.terms import cast, constant, fit

_Step = Callable[[Builder], None]
_PASS_FOR_KIND = {ir.LoopKind.UNROLLED: "unroll", ir.LoopKind.VECTORIZED: "vectorize"}


def interference(b: Builder, budget: int) -> None:
    dice, dtype = b.dice, b.style.dtype()
    is_bytes = dice.chance(0.3)  # which alone can be viewed
    dtype = ir.UINT8 if is_bytes else dtype
    dims, storage = (constant(dice.randint(2, 8)),), b.style.storage(dtype, punned=1 if is_bytes else 0.4)
    b.arrays.append(b.entry.buffer(dtype, dims, storage, plain=True))
    if not is_bytes and dice.chance(0.3):
        buffers.allocation(b)
    if is_bytes or dice.chance(0.3):
        buffers.alias(b)
    array = dice.recent([each for each in b.arrays[-3:] if all(each.extents)])
    for _ in range(max(budget // 3, 1)):
        place = places.place_in(b, array)
        dice.weighted({_straight: 3, _branched: 1, _looped: 3, _skipped: 2, _bounded: 1})(b, place)
    b.invite(*["cse", "inline-lets", "forward-stores", "remove-dead-stores", "hoist-invariants"] * 3)


def _read(b: Builder, place: Place) -> None:
    observe(b, places.load(places.again(place)))


def _first_access(b: Builder, place: Place) -> _Step:
    """Gives the second access, which a pass would like to merge with the first."""
    if b.dice.chance(0.25):
        term = b.let(places.load(places.again(place)))
        return lambda at: observe(at, term)
    first, second = b.dice.one_of(*[(places.write, _read)] * 2, *[(places.write, places.write)] * 2, (_read, _read))
    first(b, place)
    return lambda at: second(at, place)


def _disturb(b: Builder, place: Place) -> None:
    """Touch the place, or its neighbours under any name and at any width, here or in a callee."""
    array = b.dice.choice([each for each in b.usable() if each.storage is place.array.storage])
    near = places.place_in(b.inner(), array)
    match b.dice.weighted({"same": 3, "near": 3, "read": 1, "call": 3}):
        case "same":
            places.write(b, place)
        case "near":
            places.write(b, near)
        case "read":
            observe(b, places.load(near))
        case _:
            calls.call(b, 1, changing=array)


def _straight(b: Builder, place: Place) -> None:
    second = _first_access(b, place)
    _disturb(b, place)
    second(b)


def _branched(b: Builder, place: Place) -> None:
    second = _first_access(b, place)
    condition, then, _ = conditions.fork(b)
    _disturb(then, place)
    b.emit(ir.If(condition, then.body))
    second(b)


def _looped(b: Builder, place: Place) -> None:
    """What comes after the second access in the text comes before it in the next iteration."""
    second = _first_access(b, place)
    with tiling.repeated(b, b.extent(b.dice.randint(2, 3), b.style.index_type)) as (inner, _):
        is_inside = b.dice.chance(0.75)
        if is_inside:
            second(inner)
        _disturb(inner, place)
    if not is_inside:
        second(b)


def _skipped(b: Builder, place: Place) -> None:
    loop = tiling.counting(b, b.extent(b.dice.randint(2, 6), b.style.index_type))
    inner = tiling.inside(b, [loop])
    second = _first_access(inner, place)
    statements.jump(inner)
    second(inner)
    if b.dice.chance(0.5):
        statements.branch(inner, 1)
    b.emit(stmt := tiling.wrapped(b, [loop], inner.body, any_kind=True))
    if isinstance(stmt, ir.For) and stmt.kind in _PASS_FOR_KIND:
        b.insist(_PASS_FOR_KIND[stmt.kind])


def _bounded(b: Builder, place: Place) -> None:
    """The first access is a loop's bound, which is read only once."""
    if place.dtype.lanes > 1 or place.dtype.is_float:
        _looped(b, place)
        return
    stop = fit(b.dice, cast(places.load(places.again(place)), b.style.index_type), 0, 5)
    with tiling.repeated(b, stop) as (inner, _):
        observe(inner, expressions.value(inner, b.style.index_type, 0))
        _disturb(inner, place)
