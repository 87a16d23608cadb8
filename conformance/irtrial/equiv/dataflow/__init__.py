"""Proving two programs the same from where each output comes from, in a time that no size affects.

Each output element becomes a term in the arguments: a store's index is solved for the iteration that makes it, and a
loop that comes back to one element is a fold. It takes both programs to be defined, and their arguments to be apart.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from bufir import codes, ir
from bufir.errors import IRError
from irtrial.equiv.dataflow.algebra import Algebra, Context, times
from irtrial.equiv.dataflow.elements import Dataflow, Element
from irtrial.equiv.dataflow.equality import EXACT
from irtrial.equiv.dataflow.conditions import is_shared
from irtrial.equiv.dataflow.reordering import Reordering
from irtrial.equiv.dataflow.nests import Memory, NestBuilder
from irtrial.equiv.dataflow.values import Values, new_index, new_symbol
from irtrial.equiv.proof.entry import Region, declared_layouts, enter
from irtrial.equiv.proof.unknowns import Unprovable
from irtrial.oracle import Layout, Value
from irtrial.symbolic import Role, terms
from irtrial.symbolic.entry import most_elements
from irtrial.symbolic.terms import Inexpressible


class Output(NamedTuple):
    """Any element of `buffer`, as each program leaves it."""

    buffer: ir.Buffer
    before: Value
    after: Value
    context: Context


class Terms:
    """Of two programs, for all data and all sizes. Anything may raise `Unprovable`."""

    def __init__(self, before: ir.Module, after: ir.Module) -> None:
        like, values = before.entry, Values()
        scalars = [each.dtype for each in like.params if isinstance(each, ir.Var)]
        if like.returns or any(each is ir.HANDLE or each.lanes > 1 for each in scalars):
            raise Unprovable("it takes a raw handle or a vector, or returns a value")
        arguments = _scalars(like)
        self._old, self._new = old, new = [_Side(each, like, arguments, values) for each in (before, after)]
        self._context = context = Context(Algebra(values, _premises(old.layouts)))
        for each in old.flow.requirements:
            if each.code == codes.FALSE_ASSUMPTION and not each.scope.counters:
                self._context = context = context.given(terms.implication(*old.flow.instance(each, {}, context)))
        if not context.implies(terms.all_of(e.holds for e in new.flow.requirements if e.code == codes.BAD_ARGUMENT)):
            raise Unprovable("AFTER may refuse some sizes")
        self.outputs = [self._output(each) for each in old.layouts if old.writes(each) or new.writes(each)]

    def _output(self, buffer: ir.Buffer) -> Output:
        if buffer.strides or buffer.dtype.lanes > 1:
            raise Unprovable(f"`{buffer.name}` has strides, or vectors for elements")
        shape = self._old.layouts[buffer].shape
        index = [0 if terms.identical(extent, 1) else new_index("index", extent) for extent in shape]
        context = self._context.given(terms.all_of([at < extent for at, extent in zip(index, shape, strict=True)]))
        return Output(buffer, self._old.output(buffer, index, context), self._new.output(buffer, index, context), context)

    def are_same(self, *, reorders: bool = False) -> bool:
        equality = Reordering() if reorders else EXACT
        return all(equality.holds(each.before, each.after, each.context) for each in self.outputs)

    def share(self, node: ir.Node, code: str) -> bool:
        """Whether AFTER stops at `node` with `code` only on inputs on which BEFORE is undefined."""
        old, new = self._old.flow, self._new.flow
        found = [each for each in new.requirements if each.node is node and each.code == code]
        return bool(found) and all(is_shared(each, new, old, self._context) for each in found)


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
            memory = self.memories[old] = Memory(new if is_alike else ir.updated(old, name=f"{old.name} as it was"))  # type: ignore[arg-type]
            held = values.function(("input", position), old.dtype.scalar)
            on_entry[memory] = partial(_input, held, memory, layout)
            arguments.append(Region(memory, layout.end(values) * old.dtype.size, layout))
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
        return self.flow.at_end(Element(memory, coordinates), context)


def _input(held: Callable[[Value], Value], memory: Memory, layout: Layout, coordinates: Sequence[Value]) -> Value:
    return held(_position(layout, coordinates) if memory.is_indexed else coordinates[0])


def _position(layout: Layout, index: Sequence[Value]) -> Value:
    """In a row-major buffer."""
    position: Value = 0
    for at, extent in zip(index, layout.shape, strict=True):
        position = times(position, extent) + at
    return position
