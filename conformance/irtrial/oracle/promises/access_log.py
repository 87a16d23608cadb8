"""Finding a data race among actors that are run one after another, but are not ordered."""

from collections.abc import Hashable
from typing import NamedTuple

from bufir import ir
from irtrial.oracle import floats
from irtrial.oracle.buffers import Place
from irtrial.oracle.domain import Value


class Access(NamedTuple):
    actor: Hashable
    """An iteration, or a thread."""
    node: ir.Node
    place: Place
    is_store: bool
    value: Value = None


class _History:
    """Of one lane of memory. As actors take turns, the first and the latest speak for all."""

    __slots__ = ("first_load", "first_store", "last_store", "other_store")

    def __init__(self) -> None:
        self.first_load: Access | None = None
        """Of what was there before: a load of what the actor has stored itself conflicts only if that store does."""
        self.first_store: Access | None = None
        self.other_store: Access | None = None
        """One of another value than the first."""
        self.last_store: Access | None = None


class AccessLog:
    """Each actor makes all its accesses before the next begins. Start a new log where something orders them.

    Each method records an access, and gives an earlier one of another actor that it conflicts with.
    """

    def __init__(self) -> None:
        self._storages: dict[object, dict[int, dict[int, _History]]] = {}
        """By storage, the size of a lane, and its address."""

    def add(self, access: Access) -> Access | None:
        """Stores of one and the same value do not conflict."""
        history, overlapping = self._histories(access.place)
        if access.is_store:
            rivals = [history.first_load]
            if (first := history.first_store) is None:
                history.first_store = access
            elif not _same_value(first, access):
                rivals.append(first)
                history.other_store = history.other_store or access
            else:
                rivals.append(history.other_store)
            history.last_store = access
        else:
            rivals = [history.last_store]
            if history.last_store is None and history.first_load is None:
                history.first_load = access
        for other in overlapping:
            rivals += [other.first_store, other.first_load if access.is_store else None]
        return _foreign(rivals, access)

    def add_to_copy(self, access: Access) -> Access | None:
        """Where each actor has its own copy of the memory, only a load of what another stored is wrong."""
        history, overlapping = self._histories(access.place)
        if access.is_store:
            history.last_store = access
        return None if access.is_store or overlapping else _foreign([history.last_store], access)

    def _histories(self, place: Place) -> tuple[_History, list[_History]]:
        """That of the lane, and those of lanes of other sizes that share a byte with it. Lanes are aligned."""
        size, address = place.buffer.dtype.scalar.size, place.address
        by_size = self._storages.setdefault(place.storage, {})
        lanes = by_size.setdefault(size, {})
        history = lanes.get(address) or lanes.setdefault(address, _History())
        if len(by_size) == 1:
            return history, []
        return history, [
            others[at]
            for width, others in by_size.items()
            for at in range(address - address % width, address + size, width)
            if width != size and at in others
        ]


def _foreign(rivals: list[Access | None], access: Access) -> Access | None:
    for rival in rivals:
        if rival and rival.actor != access.actor:
            return rival
    return None


def _same_value(one: Access, other: Access) -> bool:
    """The same bits, or both a computed NaN."""
    return _bits(one) == _bits(other)


def _bits(access: Access) -> object:
    value, dtype = access.value, access.place.buffer.dtype.scalar
    if isinstance(value, float | int):
        return floats.to_bytes(value, dtype) if floats.has_bits(value) else None
    return value
