"""That the threads of a block keep apart at every size, where the text of the kernel does not show it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product, takewhile

from bufir import codes, ir
from bufir.ir.walk import statements
from irtrial.check.conflicts import Other, apart, does, meets
from irtrial.extensions.threads.steps import Epoch, Kernel, Watch
from irtrial.oracle import Value
from irtrial.symbolic import Access, Obligation, Trace
from irtrial.symbolic.floats import real
from irtrial.symbolic.terms import any_of


def thread_races(trace: Trace) -> Iterator[Obligation]:
    by_node: dict[ir.Node, list[Access]] = defaultdict(list)
    for access in trace.accesses:
        by_node[access.point.node].append(access)
    for function in trace.module.functions:
        for kernel in [each for each in statements(function.body) if isinstance(each, Kernel)]:
            within = set(statements(kernel))
            # Accesses are in one epoch only if they are in one iteration of these loops, or else in two that follow on.
            divided = {each for each in within if any(isinstance(part, Epoch) for part in statements(each))}
            blocks = {
                each for each in within if isinstance(each, ir.For) and each.kind is ir.LoopKind.PARALLEL
            } & divided
            for rivals in kernel.watch.rivals:
                common = blocks if rivals.is_carried else divided
                for first, second in product(by_node[rivals.first], by_node[rivals.second]):
                    shared = first.point.loops[: first.point.shared_depth(second.point)]
                    depth = len(list(takewhile(lambda loop: loop.node in common or loop.node not in within, shared)))  # noqa: B023
                    yield from _race(first, second, depth, kernel.watch)
            if kernel.watch.calls:
                trace.gaps.append((kernel, "its threads may race in a function that they call"))


def _thread(access: Access, watch: Watch) -> list[Value]:
    """Its indices. There are none if one evaluation stands for all threads."""
    return [loop.counter for loop in access.point.loops if loop.var in watch.counters]


def _race(first: Access, second: Access, depth: int, watch: Watch) -> Iterator[Obligation]:
    if first.place.storage is not second.place.storage:
        return
    other = Other([second], depth)
    ours, theirs = _thread(first, watch), [other.of(index) for index in _thread(second, watch)]
    meet = meets(first, second, other)
    if ours and theirs:
        meet &= any_of(a != b for a, b in zip(ours, theirs, strict=True))
    if first is second and ours and (tags := watch.influences.get(first.point.node)) is not None:  # type: ignore[call-overload]
        idle = {index for tag, index in zip(watch.grid.threads, ours, strict=True) if tag not in tags}
        meet &= any_of(counter != other.of(counter) for counter in first.point.counters if counter not in idle)
    if first.is_store and second.is_store and first.dtype is second.dtype:
        meet &= real(first.value) != other.of(real(second.value))
    message = "threads race: thread {} {} {}{}, and thread {} {} {}{}"
    shown = (ours, *does(first, first.place), theirs, *does(second, other.place(second.place)))
    yield from apart(meet, first, second, other, codes.DATA_RACE, message, shown)
