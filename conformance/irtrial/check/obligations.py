"""All that a kernel must keep to: what the oracle's rules require, and what only several accesses together show."""

from collections.abc import Collection, Iterator, Sequence

from bufir import codes, ir
from irtrial import symbolic
from irtrial.check.conflicts import races, spatial_conflicts
from irtrial.check.initialisation import initialised_reads
from irtrial.oracle import Machine, Value, expanded
from irtrial.oracle.promises import DeclarationMonitor, Plan
from irtrial.seams import OUTCOMES
from irtrial.symbolic import Access, Given, Obligation, SymbolicMachine, Trace
from irtrial.symbolic.records import Storage
from irtrial.symbolic.traversal import is_closed, subterms


class _Declarations(DeclarationMonitor):
    def stated(self, m: Machine, node: ir.Expr) -> Value | None:
        assert isinstance(m, SymbolicMachine)
        return m.aside(node)


class Obligations:
    def __init__(self, module: ir.Module, given: Given, allow: Collection[str] = ()) -> None:
        written, module = module, expanded(module)
        self._has_threads = module is not written and codes.DATA_RACE not in allow
        self._plan = plan = Plan(module, allow, overlapping=bool(given.aliases))
        monitor = (lambda: _Declarations(plan)) if plan.domains or plan.regions else None
        self.trace: Trace = symbolic.trace(module, given, monitor, allow)

    def listed(self, *, has_run: bool, stored: Collection[ir.Node] = ()) -> list[Obligation]:
        """In the order of the text. With `has_run`, less those that are the same in every run, which made `stored`."""
        found = [each for each in self.trace.obligations if not (has_run and is_closed(each.fails))]
        for storage in self.trace.storages:
            is_settled = has_run and _are_closed(storage.accesses)
            if not is_settled:
                found += self._uninitialised(storage, self._settled_loads(storage, stored if has_run else ()))
                found += self._spatial(storage)
            # Stores that meet are exempt while their values are the same, which one run does not settle.
            found += [each for each in self._races(storage, is_settled) if not (has_run and is_closed(each.fails))]
        if self._has_threads:
            from irtrial.check.thread_races import thread_races

            found += [each for each in thread_races(self.trace) if not (has_run and is_closed(each.fails))]
        return sorted(found, key=lambda each: each.point.order)

    def _settled_loads(self, storage: Storage, stored: Collection[ir.Node]) -> set[Access]:
        """Those that go one way in every instance of an allocation, as those of a tile do, if the run made one."""
        born, stores = storage.allocated, [each for each in storage.accesses if each.is_store]
        if born is None or self.trace.gaps or not any(each.point.node in stored for each in stores):
            return set()
        before, outer = set(born.path), set(born.counters)

        def is_alike(access: Access) -> bool:
            place = [access.place.address, *[each for each in access.point.path if each not in before]]
            return is_closed(*place) and outer.isdisjoint(subterms(*place))

        is_only = sum(each.origin is storage.origin for each in self.trace.storages) == 1
        return set(filter(is_alike, storage.accesses)) if is_only and all(map(is_alike, stores)) else set()

    def _uninitialised(self, storage: Storage, settled: Collection[Access]) -> Iterator[Obligation]:
        if storage.allocated and codes.UNINITIALISED_READ not in OUTCOMES:
            message = "load from {}, which has not been written"
            depth = len(storage.allocated.loops)
            yield from initialised_reads(storage, depth, codes.UNINITIALISED_READ, message, settled)

    def _races(self, storage: Storage, only_stores: bool) -> Iterator[Obligation]:
        for loop in self.trace.loops:
            if loop.node not in self._plan.races:
                continue
            inside = [each for each in storage.accesses if any(at is loop for at in each.point.loops)]
            if not any(each.is_store for each in inside):
                continue
            depth = next(at for at, each in enumerate(inside[0].point.loops) if each is loop)
            if storage.allocated and len(storage.allocated.loops) > depth:
                continue
            if isinstance(storage.origin, ir.Buffer) and storage.origin.data in self._plan.races[loop.node]:
                message = "an iteration reads {} before it writes it, and has a copy of its own"
                yield from () if only_stores else initialised_reads(storage, depth + 1, codes.DATA_RACE, message)
            else:
                yield from races(loop, [each for each in inside if each.is_store or not only_stores])

    def _spatial(self, storage: Storage) -> Iterator[Obligation]:
        stores = [each for each in storage.accesses if each.is_store]
        blocks = {
            id(block): block for each in stores for block in each.point.blocks if block.node in self._plan.spatial
        }
        for block in blocks.values():
            born = storage.allocated
            if born and (born.node is block.node or any(each is block for each in born.blocks)):
                continue
            inside = [each for each in stores if any(at is block for at in each.point.blocks)]
            nodes = [loop.node for loop in inside[0].point.loops]
            depth = max(nodes.index(self._plan.spatial[block.node]), len(born.loops) if born else 0)
            yield from spatial_conflicts(block, inside, depth)


def _are_closed(accesses: Sequence[Access]) -> bool:
    places = [value for each in accesses for value in (each.place.address, each.point.reached)]
    return is_closed(*places)
