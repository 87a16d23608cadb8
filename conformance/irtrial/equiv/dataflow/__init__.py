"""Proving two programs the same from where each output comes from, in a time that no size affects.

Each output element becomes a term in the arguments: a store's index is solved for the iteration that makes it, and a
loop that comes back to one element is a fold. It takes both programs to be defined, and their arguments to be apart.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial

from bufir import ir
from bufir.errors import IRError
from irtrial.equiv.dataflow.algebra import Algebra, Context, times
from irtrial.equiv.dataflow.elements import Dataflow, Element
from irtrial.equiv.dataflow.equality import are_same
from irtrial.equiv.dataflow.nests import Memory, NestBuilder
from irtrial.equiv.dataflow.values import Values, new_index, new_symbol
from irtrial.equiv.proof.entry import Region, declared_layouts, enter
from irtrial.equiv.proof.unknowns import Unprovable
from irtrial.oracle import Layout, Value
from irtrial.symbolic import terms
from irtrial.symbolic.entry import most_elements
from irtrial.symbolic.terms import Inexpressible


def prove(before: ir.Module, after: ir.Module) -> None:
    """For all data and all sizes on which both are defined. Otherwise it raises `Unprovable`."""
    like, values = before.entry, Values()
    if like.returns or any(isinstance(p, ir.Var) and (p.dtype is ir.HANDLE or p.dtype.lanes > 1) for p in like.params):
        raise Unprovable("it takes a raw handle or a vector, or returns a value")
    scalars = _scalars(like)
    try:
        old, new = (_Side(each, like, scalars, values) for each in (before, after))
        context = Context(Algebra(values, _premises(old.layouts)))
        if not context.implies(terms.all_of(values.required)):
            raise Unprovable("AFTER may refuse some sizes")
        for buffer, layout in old.layouts.items():
            if not (old.writes(buffer) or new.writes(buffer)):
                continue
            if buffer.strides or buffer.dtype.lanes > 1:
                raise Unprovable(f"`{buffer.name}` has strides, or vectors for elements")
            index = [0 if terms.identical(n, 1) else new_index("index", n) for n in layout.shape]
            within = context.given(terms.all_of([at < n for at, n in zip(index, layout.shape, strict=True)]))
            if not are_same(old.output(buffer, index, within), new.output(buffer, index, within), within):
                raise Unprovable(f"they compute `{buffer.name}` by other terms")
    except IRError as error:
        raise Unprovable(error.message) from None
    except Inexpressible as error:
        raise Unprovable("the meaning of a node needs a value that depends on the data") from error


def _scalars(function: ir.Function) -> dict[ir.Var, Value]:
    """A buffer is passed by its first element."""
    buffers = function.buffer_params
    offsets, extents = {each.elem_offset for each in buffers}, {n for each in buffers for n in each.shape}
    found: dict[ir.Var, Value] = {}
    for var in (*function.size_vars, *[each for each in function.params if isinstance(each, ir.Var)]):
        is_offset = var in offsets and var in function.size_vars
        kind = (0, most_elements(var.dtype)) if var in extents or var in function.size_vars else var.dtype
        found[var] = 0 if is_offset else new_symbol(var.name, kind)()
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
        enter(nest, like, arguments)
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
