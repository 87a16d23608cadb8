"""That every load finds a value. The store that wrote it is looked for by solving its indices for its counters."""

from collections.abc import Collection, Iterator, Sequence
from functools import partial

from bufir import codes
from irtrial.oracle import Value
from irtrial.symbolic import Access, Always, Obligation, Role, Substitution, Term
from irtrial.symbolic.records import Storage
from irtrial.symbolic.terms import all_of, any_of, bounds, conjuncts, is_op, negation, summands
from irtrial.symbolic.traversal import applications, follows, mentions, within_range

_MOST_STORES = 64
"""That are tried for one load, from the nearest."""


def initialised_reads(
    storage: Storage, depth: int, code: codes.ErrorCode, message: str, settled: Collection[Access] = ()
) -> Iterator[Obligation]:
    """Each load must follow a store in the same iteration of the outermost `depth` loops."""
    stores = [each for each in storage.accesses if each.is_store]
    for load in storage.accesses:
        if load.is_store or load in settled or len(load.point.loops) < depth:
            continue
        # One that comes later in the text can only have run in an earlier iteration.
        possible = [s for s in stores if s.point.order < load.point.order or s.point.shared_depth(load.point) > depth]
        possible = [s for s in possible if s.point.shared_depth(load.point) >= depth and not _are_apart(s, load)]
        possible.sort(key=lambda store: (store.point.order > load.point.order, -store.point.order))
        ways = []
        for way in (way for store in possible[:_MOST_STORES] for way in _ways(load, store, depth)):
            ways.append(way)
            if way is True:
                break
        else:
            yield Obligation(
                load.point,
                any_of(ways),
                code,
                message,
                (load.place,),
                operands=[load.place.address, *[each for store in possible for each in _reach(store, load)]],
                exactly=partial(_never_written, load, possible, depth),
            )


def _are_apart(store: Access, load: Access) -> bool:
    (low, high), (first, last) = bounds(store.place.address), bounds(load.place.address)
    return bool(high + store.dtype.size <= first or last + load.dtype.size <= low)


def _reach(store: Access, load: Access) -> list[Value]:
    return [store.place.address, *store.point.counters[store.point.shared_depth(load.point) :]]


def _ways(load: Access, store: Access, depth: int) -> Iterator[Value]:
    """Conditions under which some instance of `store` has written what `load` reads."""
    loops, shared = store.point.loops, store.point.shared_depth(load.point)
    ours, theirs = load.coordinates(store), store.coordinates(load)
    if ours is None or theirs is None:
        ours, theirs = [load.place.address // store.dtype.size], [store.place.address // store.dtype.size]
    # The same iteration of the first `same` loops, and in the next the one before or whichever the indices give.
    for same in range(shared, depth - 1, -1):
        for steps_back in (False, True) if same < shared else (False,):
            known = {loops[same].counter: loops[same].counter - 1} if steps_back else {}
            free = [loop.counter for loop in loops[same + steps_back :]]
            solved = _solved([*zip(map(Substitution(known), theirs), ours, strict=True)], free)
            for loop in loops[same + steps_back :]:
                known[loop.counter] = (
                    solved[loop.counter] if loop.counter in solved else Substitution(known)(loop.start)
                )
            way = _has_written(load, store, known, shared)
            yield all_of(each for each in conjuncts(way) if not follows(load.point.path, each))


def _has_written(load: Access, store: Access, values: dict[Term, Value], shared: int) -> Value:
    instance, is_earlier = Substitution(values), store.point.order < load.point.order
    for counter in reversed(store.point.counters[:shared]):
        is_earlier = (instance(counter) < counter) | ((instance(counter) <= counter) & is_earlier)
    exists = all_of(within_range(counter, value) for counter, value in values.items())
    if exists is False or is_earlier is False:
        return False
    gap = load.place.address - instance(store.place.address)
    is_alike = load.dtype.size == store.dtype.size
    covers = load.overlaps(store, instance) if is_alike else (gap >= 0) & (gap <= store.dtype.size - load.dtype.size)
    return all_of([exists, is_earlier, covers, instance(store.point.reached)])


def _never_written(load: Access, stores: Sequence[Access], depth: int) -> list[Always]:
    formulas = []
    for store in stores:
        others = {counter: counter.data.twin()() for counter in store.point.counters[depth:]}
        if store.dtype.size < load.dtype.size:
            return []
        written = _has_written(load, store, {**others}, store.point.shared_depth(load.point))
        formulas.append(Always(list(others.values()), negation(written)))
    return formulas or [Always((), True)]


def _solved(equations: list[tuple[Value, Value]], free: Sequence[Term]) -> dict[Term, Value]:
    """A guess at counters that make each left side its right side. It need not be right, as it is checked after."""
    solved: dict[Term, Value] = {}
    for _ in range(4):
        digits: dict[Term, dict[Term, Value]] = {}
        for left, right in equations:
            for atom, value in _places(left, right, free):
                if atom in set(free):
                    solved.setdefault(atom, value)
                elif atom.op in ("quotient", "remainder") and type(atom.args[0]) is Term:
                    weight = atom.args[1] if atom.op == "quotient" else 1
                    digits.setdefault(atom.args[0], {}).setdefault(atom, value * weight)
        # A number is the sum of its digits, each of which may be known through further digits.
        inner = {whole for whole in digits if is_op(whole, "quotient") or is_op(whole, "remainder")}
        waiting = {whole.args[0] for whole in inner}
        equations = [(whole, sum(parts.values())) for whole, parts in digits.items() if whole not in waiting]
        equations += [each for whole in digits if whole in waiting for each in _again(digits[whole])]
    return solved


def _again(parts: dict[Term, Value]) -> list[tuple[Value, Value]]:
    return [(atom, value // atom.args[1] if atom.op == "quotient" else value) for atom, value in parts.items()]


def _places(left: Value, right: Value, free: Sequence[Term]) -> Iterator[tuple[Term, Value]]:
    """Reads `left` as a number in mixed radix, and gives each digit the value that it has in `right`."""
    places: list[tuple[Value, Term]] = []
    rest = right - left
    for weight, atom in summands(left)[1]:
        if not mentions(atom, free):
            continue
        rest += weight * atom
        varying = [each for each in atom.args if mentions(each, free)] if atom.op == "product" else []
        if len(varying) == 1:
            scale = atom.args[atom.args[0] is varying[0]]
            constant, parts = summands(varying[0])
            places += [(weight * factor * scale, part) for factor, part in parts if mentions(part, free)]
            rest -= weight * scale * (constant + sum([k * part for k, part in parts if not mentions(part, free)]))
        else:
            places.append((weight, atom))
    places = [(weight, atom) for weight, atom in places if atom.low < atom.high]
    places.sort(key=lambda place: (-len(applications(place[0], role=Role.SIZE)), -max(map(abs, bounds(place[0])))))
    firsts = [atom.low if bounds(weight)[1] > 0 else atom.high for weight, atom in places]
    if len(places) == 1:
        yield places[0][1], rest // places[0][0]
        return
    rest -= sum([weight * first for (weight, _), first in zip(places, firsts, strict=True)])
    for (weight, atom), first in zip(places, firsts, strict=True):
        sign = 1 if bounds(weight)[1] > 0 else -1
        yield atom, first + sign * (rest // (sign * weight))
        rest %= sign * weight
