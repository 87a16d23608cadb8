"""All that a kernel must keep to: what the oracle's rules require, and what only several accesses together show."""

from collections.abc import Collection, Iterator, Sequence

from bufir import codes, ir
from irtrial import symbolic
from irtrial.check.initialisation import initialised_reads
from irtrial.seams import OUTCOMES
from irtrial.symbolic import Access, Given, Obligation, Trace
from irtrial.symbolic.records import Storage
from irtrial.symbolic.traversal import is_closed


class Obligations:
    def __init__(self, module: ir.Module, given: Given, allow: Collection[str] = ()) -> None:
        self.trace: Trace = symbolic.trace(module, given, None, allow)

    def listed(self, *, has_run: bool) -> list[Obligation]:
        """In the order of the text. With `has_run`, less those that are the same in every run."""
        found = [each for each in self.trace.obligations if not (has_run and is_closed(each.fails))]
        for storage in self.trace.storages:
            if not (has_run and _are_closed(storage.accesses)):
                found += [*self._uninitialised(storage)]
        return sorted(found, key=lambda each: each.point.order)

    def _uninitialised(self, storage: Storage) -> Iterator[Obligation]:
        if storage.allocated and codes.UNINITIALISED_READ not in OUTCOMES:
            message = "load from {}, which has not been written"
            yield from initialised_reads(storage, len(storage.allocated.loops), codes.UNINITIALISED_READ, message)


def _are_closed(accesses: Sequence[Access]) -> bool:
    # Stores that meet are exempt only while their values are the same, which one run does not settle.
    places = [value for each in accesses for value in (each.place.address, each.point.reached)]
    return is_closed(*places)
