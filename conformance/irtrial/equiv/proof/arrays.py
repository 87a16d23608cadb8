"""The array machine over fingerprints. The data may choose values, but not where a store goes or how long a loop is."""

from __future__ import annotations

import numpy as np

from bufir import codes, ir
from bufir.errors import IRError
from irtrial.equiv.proof.entry import retyped
from irtrial.equiv.proof.field import Word
from irtrial.equiv.proof.fingerprints import Fingerprints
from irtrial.equiv.proof.unknowns import Unknown, UnknownInteger, Unprovable, any_unknown, kind_of
from irtrial.equiv.proof.wide import Wide
from irtrial.oracle import Jump, Place, Value, expanded, nodes
from irtrial.oracle.arrays.floats import Floats
from irtrial.oracle.arrays.folds import Link
from irtrial.oracle.arrays.integers import Array, Integers, ends, of_array
from irtrial.oracle.arrays.machine import ArrayMachine
from irtrial.oracle.arrays.plan import Plan
from irtrial.oracle.arrays.selection import Selection
from irtrial.oracle.limits import Budget
from irtrial.oracle.machine import Action

_UNTOUCHED, KNOWN, _UNKNOWN = map(np.uint8, range(3))
_MOST_ELEMENTS = 1 << 27


class Cells:
    """Memory of one type. A word is a fingerprint, an integer, or the bits of a float64."""

    def __init__(self, size: int, dtype: ir.DType | None = None, position: int | None = None) -> None:
        self.size, self.dtype = size, dtype
        self.position = position
        """Of the parameter, if what is untouched is its unknown data."""
        self.planes: tuple[Array, Array] | None = None
        """The states and the words, from the first store on."""
        self.is_gathered = False
        self.range: tuple[int, int] | None = None
        """Of all the integers that it has held."""

    def open(self, dtype: ir.DType) -> tuple[Array, Array]:
        if self.planes is None:
            self.dtype = self.dtype or dtype
            if (count := self.size // self.dtype.size) > _MOST_ELEMENTS:
                raise Unprovable("a buffer is too large")
            self.planes = np.zeros(count, np.uint8), np.zeros(count, Word)
        return self.planes


class FingerprintMachine(ArrayMachine):
    domain: Fingerprints

    def __init__(self, module: ir.Module, domain: Fingerprints, budget: Budget) -> None:
        super().__init__(expanded(module), domain, budget)
        self.depends_on_data = False
        """Whether the data decides which accesses are made."""

    def value(self, node: ir.Expr) -> Value:
        value = super().value(node)
        return self.domain.fitted(node.dtype.scalar, value) if type(value) is UnknownInteger else value

    # What is only tried obliges the program to nothing.

    def _attempt(self, plan: Plan, var: ir.Var, first: int, size: int, body: ir.Stmt) -> Exception | None:
        known = len(self.domain.obligations)
        if failure := super()._attempt(plan, var, first, size, body):
            del self.domain.obligations[known:]
        return failure

    def plan_for(self, var: ir.Var, extent: int, body: ir.Stmt) -> Plan:
        known, plan = len(self.domain.obligations), super().plan_for(var, extent, body)
        del self.domain.obligations[known:]
        return plan

    # Control

    def guarded(self, condition: Value, action: Action) -> Value:
        if not isinstance(condition, Unknown):
            return super().guarded(condition, action)
        outer, self.depends_on_data = self.domain.path, True
        self.domain.path = condition & outer
        try:
            return action()
        except Jump:
            raise Unprovable("the data decides whether it jumps") from None
        finally:
            self.domain.path = outer

    def loop(self, var: ir.Var, start: Value, stop: Value, body: ir.Stmt) -> None:
        if any_unknown(start, stop):
            raise Unprovable("the bounds of a loop depend on the data")
        super().loop(var, start, stop, body)

    def update(self, node: ir.Store, load: ir.Load, links: list[Link]) -> None:
        if self.domain.path is True:
            super().update(node, load, links)
        else:
            nodes.store(self, node)

    # Memory

    def new_storage(self, buffer: ir.Buffer, size: int) -> Cells:
        return Cells(size)

    def _select(self, place: Place) -> Selection:
        if isinstance(place.address, Unknown):
            raise Unprovable("the data decides where a store goes")
        return super()._select(place)

    def read(self, place: Place) -> Value:
        cells = place.storage
        if not isinstance(place.address, Unknown):
            return super().read(place)
        if cells.planes or cells.position is None:
            raise Unprovable("the data indexes a buffer that is written")
        cells.is_gathered = self.depends_on_data = True
        value = self.domain.inputs(cells.position, kind_of(cells.dtype), place.address.term)
        return retyped(self.domain, place.buffer.dtype.scalar, cells.dtype, value, store=False)

    def write(self, place: Place, value: Value) -> None:
        if value is None:
            raise Unprovable("it makes memory uninitialised again")
        if self.domain.path is not True:
            value = self.domain.choose(place.buffer.dtype.scalar, self.domain.path, value, self.read(place))
        super().write(place, value)

    def fetch(self, place: Place, selection: Selection) -> Value:
        dtype, cells = place.buffer.dtype.scalar, place.storage
        if cells.dtype and cells.dtype.size != dtype.size:
            raise Unprovable(f"it uses one piece of memory as {cells.dtype} and as {dtype}")
        return retyped(self.domain, dtype, cells.dtype, self.held(cells, selection), store=False)

    def held(self, cells: Cells, selection: Selection) -> Value:
        d, dtype = self.domain, cells.dtype
        states = selection.take(cells.planes[0]) if cells.planes else np.asarray(_UNTOUCHED)
        wanted = selection.wanted() if cells.planes else None
        present = states if wanted is None else states[wanted]
        least, most = present.min(), present.max()
        if least == _UNTOUCHED and cells.position is None:
            raise IRError(codes.UNINITIALISED_READ, "it loads what it may not have written")
        assert dtype
        value, kind = None, cells.range or kind_of(dtype)
        if least == _UNTOUCHED:
            assert cells.position is not None
            addresses = selection.index.astype(np.int64, copy=False).view(Word) * Word(dtype.size)
            value = d.inputs(cells.position, kind_of(dtype), addresses)
        if cells.planes and most != _UNTOUCHED:
            words = selection.take(cells.planes[1])
            if most == _UNKNOWN:
                stored = d.unknown(kind, words)
                value = stored if value is None else d.choose(dtype, states == _UNKNOWN, stored, value)
            if least <= KNOWN and (least == most or (present == KNOWN).any()):
                known = self._known(dtype, words if wanted is None and least == most else words * (states == KNOWN))
                value = known if value is None else d.choose(dtype, states == KNOWN, known, value)
        return value

    def _known(self, dtype: ir.DType, words: Array) -> Value:
        if dtype.is_float:
            held_as = ir.FLOAT64 if isinstance(self.domain, Wide) else dtype
            numbers = np.asarray(words).view(np.float64)
            return (
                numbers.item()
                if numbers.size == 1
                else Floats(held_as, True, numbers.astype(held_as.computed_in.numpy))
            )
        if dtype.is_bool:
            return words != 0 if words.size > 1 else bool(words.any())
        numbers = np.asarray(words).view(np.int64 if dtype.max_int < 1 << 63 else Word)
        return of_array(numbers, int(numbers.min()), int(numbers.max()))

    def deposit(self, place: Place, selection: Selection, value: Value) -> None:
        d, cells = self.domain, place.storage
        if cells.is_gathered:
            raise Unprovable("the data indexes a buffer that is written")
        states, words = cells.open(place.buffer.dtype.scalar)
        dtype = cells.dtype
        value = retyped(d, dtype, place.buffer.dtype.scalar, value, store=True)
        if dtype.is_float and not isinstance(value, Unknown):
            numbers = np.asarray(value.wide if isinstance(value, Floats) else value, np.float64)
            # Only a fingerprint keeps the bits of a NaN.
            is_plain = isinstance(d, Wide) or not np.isnan(numbers).any()
            value = numbers.view(Word) if is_plain else d.lifted(dtype, value)
        elif not dtype.is_float and not dtype.is_bool:
            every_end = (*ends(value), *(cells.range or ()))
            cells.range = max(min(every_end), dtype.min_int), min(max(every_end), dtype.max_int)
        is_unknown = isinstance(value, Unknown)
        self.overwrite(cells, "states", states, selection, np.asarray(_UNKNOWN if is_unknown else KNOWN))
        self.overwrite(cells, "words", words, selection, value.term if is_unknown else _words(value))


def _words(value: Value) -> Array:
    numbers = value.array if isinstance(value, Integers) else value
    is_python = isinstance(numbers, int) or numbers.dtype == object
    return np.asarray(numbers % (1 << 64) if is_python else numbers).astype(Word, copy=False)
