"""Proving two programs the same from where each output comes from, in a time that no size affects.

Each output element becomes a term in the arguments: a store's index is solved for the iteration that makes it, and a
loop that comes back to one element is a fold. It takes both programs to be defined, and their arguments to be apart.
"""

import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple

from bufir import codes, ir
from bufir.errors import IRError
from irtrial.equiv.dataflow.algebra import Algebra, Context, times
from irtrial.equiv.dataflow.conditions import Conditions
from irtrial.equiv.dataflow.cuts import Cuts
from irtrial.equiv.dataflow.elements import Dataflow, Element
from irtrial.equiv.dataflow.equality import Equality
from irtrial.equiv.dataflow.nests import Memory, NestBuilder
from irtrial.equiv.dataflow.reordering import Reordering
from irtrial.equiv.dataflow.values import Values, new_index, new_symbol
from irtrial.equiv.proof.entry import Region, declared_layouts, enter
from irtrial.equiv.proof.unknowns import Unprovable
from irtrial.oracle import Layout, Value
from irtrial.symbolic import Model, Role, Substitution, Term, terms
from irtrial.symbolic.entry import most_elements
from irtrial.symbolic.search import smallest
from irtrial.symbolic.terms import Inexpressible
from irtrial.symbolic.traversal import mentions

_MOST_DOUBTS = 2
_RANDOM_PROBES = 7


class Output(NamedTuple):
    """Any element of `buffer`, as each program leaves it."""

    buffer: ir.Buffer
    at: list[Value]
    before: Value
    after: Value
    context: Context


class Probe(NamedTuple):
    output: Output
    position: tuple[int, ...]


class Terms:
    """Of two programs, for all data and all sizes. Anything may raise `Unprovable`.

    With `in_stages` they go back only to the names of `Cuts`, which hide what the stages have to do with each other.
    """

    def __init__(self, before: ir.Module, after: ir.Module, *, in_stages: bool) -> None:
        like, values = before.entry, Values()
        scalars = [each.dtype for each in like.params if isinstance(each, ir.Var)]
        if like.returns or any(each is ir.HANDLE or each.lanes > 1 for each in scalars):
            raise Unprovable("it takes a raw handle or a vector, or returns a value")
        self.values, self._doubts = values, list[tuple[Output, Context]]()
        self._scalars = arguments = _scalars(like)
        self._old, self._new = old, new = [_Side(each, like, arguments, values) for each in (before, after)]
        self._context = context = Context(Algebra(values, _premises(old.layouts)))
        for each in old.flow.requirements:
            if each.code == codes.FALSE_ASSUMPTION and not each.scope.counters:
                self._context = context = context.given(terms.implication(*old.flow.instance(each, {}, context)))
        if not context.implies(terms.all_of(e.holds for e in new.flow.requirements if e.code == codes.BAD_ARGUMENT)):
            raise Unprovable("AFTER may refuse some sizes")
        self.cuts, self._conditions = Cuts(context), Conditions(old.flow, context)
        if in_stages:
            self.cuts.name_loads(old.flow, new.flow)

    @cached_property
    def _outputs(self) -> list[Output]:
        return [self._output(each) for each in self._old.layouts if self._old.writes(each) or self._new.writes(each)]

    def _output(self, buffer: ir.Buffer) -> Output:
        if buffer.strides or buffer.dtype.lanes > 1:
            raise Unprovable(f"`{buffer.name}` has strides, or vectors for elements")
        shape = self._old.layouts[buffer].shape
        index = [0 if terms.identical(extent, 1) else new_index("index", extent) for extent in shape]
        context = self._context.given(terms.all_of([at < extent for at, extent in zip(index, shape, strict=True)]))
        before, after = (side.output(buffer, index, context) for side in (self._old, self._new))
        return Output(buffer, index, *self.cuts.levelled(before, after, context), context)

    def are_same(self, *, reorders: bool = False) -> bool:
        if self.cuts.reorders and not reorders:
            return False
        for output in self._outputs:
            equality = Reordering() if reorders else Equality()
            if not equality.holds(output.before, output.after, output.context):
                self._doubts += [(output, each) for each in equality.doubts[:_MOST_DOUBTS]]
                return False
        return True

    def probes(self, seed: int) -> Iterator[tuple[dict[ir.Var, int], list[Probe]]]:
        """The smallest sizes at which the terms were found to differ, each with some elements to work out."""
        rng, seen = random.Random(seed), list[dict[ir.Var, int]]()
        for output, doubt in self._doubts:
            for found, model in self._smallest(doubt):
                positions, shape = [[*map(model, output.at)]], self._old.layouts[output.buffer].shape
                if found not in seen:
                    positions += [[rng.randrange(model(n)) for n in shape] for _ in range(_RANDOM_PROBES)]
                seen.append(found)
                yield found, [Probe(output, tuple(each)) for each in positions]

    def doubtful_sizes(self) -> Iterator[dict[ir.Var, int]]:
        """The smallest at which a stage, or else an output, was found to differ."""
        doubts = [*self.cuts.doubts[:_MOST_DOUBTS], *[doubt for _, doubt in self._doubts[:_MOST_DOUBTS]]]
        return (sizes for doubt in doubts for sizes, _ in self._smallest(doubt))

    def _smallest(self, doubt: Context) -> Iterator[tuple[dict[ir.Var, int], Model]]:
        extents = [n for layout in self._old.layouts.values() for n in layout.shape]
        sizes = {var: each for var, each in self._scalars.items() if any(mentions(n, [each]) for n in extents)}
        formula = doubt.algebra.for_solver(terms.all_of([*doubt.conditions, *[n > 0 for n in extents]]))
        if isinstance(model := smallest(doubt.algebra.solver, list(sizes.values()), formula), Model):
            yield {var: model(each) for var, each in sizes.items()}, model

    def unknowns(self, probe: Probe, scalars: Mapping[str, object]) -> dict[Term, Value]:
        index = zip(probe.output.at, probe.position, strict=True)
        return {**self._named(scalars), **{unknown: at for unknown, at in index if type(unknown) is Term}}

    def _named(self, scalars: Mapping[str, object]) -> dict[Term, Value]:
        return {each: scalars[var.name] for var, each in self._scalars.items() if type(each) is Term}

    def iterations(self, scalars: Mapping[str, object]) -> int:
        """At most, of all stores of the longer program."""
        fixed = Substitution({each: n for each, n in self._named(scalars).items() if isinstance(n, int)})
        return max(
            sum(math.prod(terms.bounds(fixed(each.trips))[1] for each in store.scope.outwards()) for store in stores)
            for stores in (list(chain(*side.flow.root.stores.values())) for side in (self._old, self._new))
        )

    def share(self, node: ir.Node, code: str) -> bool:
        """Whether AFTER stops at `node` with `code` only on inputs on which BEFORE is undefined."""
        new = self._new.flow
        found = [each for each in new.requirements if each.node is node and each.code == code]
        return bool(found) and not self.cuts.reorders and all(self._conditions.include(each, new) for each in found)


def _scalars(function: ir.Function) -> dict[ir.Var, Value]:
    """A buffer is passed by its first element."""
    buffers = function.buffer_params
    offsets, extents = {each.elem_offset for each in buffers}, {n for each in buffers for n in each.shape}
    found: dict[ir.Var, Value] = {}
    for var in (*function.size_vars, *[each for each in function.params if isinstance(each, ir.Var)]):
        is_offset = var in offsets and var in function.size_vars
        kind = (0, most_elements(var.dtype)) if var in extents or var in function.size_vars else var.dtype
        found[var] = 0 if is_offset else new_symbol(var.name, kind, Role.SIZE)()
    return found


def _premises(layouts: dict[ir.Buffer, Layout]) -> list[Value]:
    found = [extent >= 0 for layout in layouts.values() for extent in layout.shape]
    for buffer, layout in layouts.items():
        if open_types := [each.dtype for each in buffer.shape if not isinstance(each, ir.IntImm)]:
            found.append(math.prod(layout.shape) <= max(map(most_elements, open_types)))
    return [each for each in found if each is not True]


class _Side:
    """One of the programs. Buffers go by the parameters of `like`."""

    def __init__(self, module: ir.Module, like: ir.Function, scalars: dict[ir.Var, Value], values: Values) -> None:
        nest = NestBuilder(module, values)
        self.layouts = declared_layouts(nest, like, scalars)
        self.memories: dict[ir.Buffer, Memory] = {}
        on_entry: dict[Memory, Callable[[Sequence[Value]], Value]] = {}
        arguments: list[Value] = []
        for position, (old, new) in enumerate(zip(like.params, nest.module.entry.params, strict=True)):
            if isinstance(old, ir.Var):
                arguments.append(scalars[old])
                continue
            layout = self.layouts[old]
            is_alike = isinstance(new, ir.Buffer) and len(new.shape) == len(old.shape) and new.dtype is old.dtype
            # Indices mean the same to both only in a buffer of one shape.
            origin = new if is_alike else ir.updated(old, name=f"{old.name} as it was")
            memory = self.memories[old] = Memory(origin, layout.end(values) * old.dtype.size)  # type: ignore[arg-type]
            held = values.function(("input", position), old.dtype.scalar)
            on_entry[memory] = partial(_input, held, memory, layout)
            arguments.append(Region(memory, memory.size, layout))
        try:
            enter(nest, like, arguments)
        except IRError as error:
            raise Unprovable(error.message) from None
        except (Inexpressible, TypeError, AttributeError) as error:
            # The last two come of an extension's rule that takes a value for one of Python's numbers.
            raise Unprovable("the meaning of a node needs a value that depends on the data") from error
        self.flow = Dataflow(nest, on_entry)

    def writes(self, buffer: ir.Buffer) -> bool:
        return self.memories[buffer] in self.flow.root.stores

    def output(self, buffer: ir.Buffer, index: Sequence[Value], context: Context) -> Value:
        memory = self.memories[buffer]
        coordinates = index if memory.is_indexed else [_position(self.layouts[buffer], index)]
        return self.flow.held(Element(memory, coordinates), len(self.flow.root.items), context)


def _input(held: Callable[[Value], Value], memory: Memory, layout: Layout, coordinates: Sequence[Value]) -> Value:
    return held(_position(layout, coordinates) if memory.is_indexed else coordinates[0])


def _position(layout: Layout, index: Sequence[Value]) -> Value:
    """In a row-major buffer."""
    position: Value = 0
    for at, extent in zip(index, layout.shape, strict=True):
        position = times(position, extent) + at
    return position
