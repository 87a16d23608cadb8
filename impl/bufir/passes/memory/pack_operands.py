"""Copy a strided or narrow operand that a reduction reads often, so that it fills vectors [pass-pack-operands]."""

from collections.abc import Iterator
from math import prod

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.memory.aliases import Aliases
from bufir.analysis.memory.effects import effects
from bufir.analysis.memory.nests import (
    NestMutator,
    certain_loads,
    each_loop,
    has_nested_loops,
    is_update,
    nested,
    reorders_freely,
    stride,
)
from bufir.ir import Expr, For, Function, Load, Seq, Stmt, Store, instantiate
from bufir.ir.build import is_const, new_buffer
from bufir.ir.layout import fits_layout
from bufir.ir.walk import statements, subexpressions, variables
from bufir.passes.manager import function_pass

MIN_REUSE = 8
MIN_ROW = 8
MAX_BYTES = 16 << 20


@function_pass
def pack_operands(function: Function) -> Function:
    """The copy reads just the elements that the loop would, and the loop writes none of them."""
    return _Packer(function).visit_function(function) if has_nested_loops(function.body) else function


def _updates(loop: For) -> Iterator[tuple[list[For], Store]]:
    """Each update that is reached through loops alone, all of which run, with those loops."""
    if trips(loop) and is_const(loop.start, 0):
        for stmt in loop.body.stmts:
            if isinstance(stmt, For):
                yield from [([loop, *path], update) for path, update in _updates(stmt)]
            elif isinstance(stmt, Store) and is_update(stmt):
                yield [loop], stmt


class _Packer(NestMutator):
    def __init__(self, function: Function) -> None:
        super().__init__()
        self.encoding = function.encoding
        self.aliases = Aliases(function)

    def visit_nest(self, nest: For) -> Stmt:
        return each_loop(nest, self.packed)

    def packed(self, loop: For) -> Stmt | None:
        copies: list[Stmt] = []
        swapper = _Swapper()
        for path, update in _updates(loop) if (trips(loop) or 0) >= MIN_REUSE else ():
            widened = _widened_loads(update.value)
            for load in certain_loads(update.value):
                operand = widened.get(load, load)
                axes = _packed_axes(load, operand, update, path)
                if axes and self.can_read_ahead(load, loop):
                    shape, slot = tuple(each.stop for each in axes), tuple(each.var for each in axes)
                    buffer = new_buffer(f"{load.buffer.name}_packed", operand.dtype, shape)
                    fill = nested(axes, self.encoding.store(buffer, slot, operand))
                    copies += [ir.AllocBuffer(buffer), instantiate(fill, {})]
                    swapper.copies[update, operand] = self.encoding.load(buffer, slot)
        return Seq((*copies, swapper.visit_stmt(loop))) if copies else None

    def can_read_ahead(self, load: Load, loop: For) -> bool:
        inner = list(statements(loop))
        if load.predicate is not None or not all(map(fits_layout, load.indices)):
            return False
        if any(isinstance(each, (ir.AllocBuffer, ir.DeclBuffer)) and each.buffer is load.buffer for each in inner):
            return False
        if variables(*load.indices) & {each.var for each in inner if isinstance(each, ir.Bind)}:
            return False
        return not any(self.aliases.may_alias(load.buffer.data, written) for written in effects(loop).writes)


def _widened_loads(value: Expr) -> dict[Expr, Expr]:
    """The casts to a wider number of the same sort, which are never undefined, by what they cast."""
    casts = [each for each in subexpressions(value) if isinstance(each, ir.Cast)]
    return {
        each.value: each
        for each in casts
        if each.dtype.bits > each.value.dtype.bits and each.dtype.is_float == each.value.dtype.is_float
    }


def _packed_axes(load: Load, operand: Expr, update: Store, path: list[For]) -> list[For]:
    """The loops that index the copy, with the one that should fill vectors last. Nothing if a copy would not pay."""
    place, used = variables(*update.indices), variables(*load.indices)
    spatial = [each for each in path if each.var in place]
    if len(spatial) < 2 or path[-1] in spatial or path[0] not in spatial or path[0].var in used:
        return []
    row = spatial[-1]
    if load.dtype.lanes > 1 or reorders_freely(update, path[-1]) or (trips(row) or 0) < MIN_ROW:
        return []
    if stride(update, row.var) != 1 or stride(load, row.var) <= (1 if operand is load else 0):
        return []
    axes = [*[each for each in path if each.var in used and each is not row], row]
    size = prod([trips(each) or 0 for each in axes]) * operand.dtype.size
    return axes if size <= MAX_BYTES else []


class _Swapper(ir.Mutator):
    def __init__(self) -> None:
        super().__init__()
        self.copies: dict[tuple[Store | None, Expr], Load] = {}
        self.store: Store | None = None

    def visit_store(self, node: Store) -> Stmt:
        self.store = node
        new = super().visit_store(node)
        self.store = None
        return new

    def visit_expr(self, node: Expr) -> Expr:
        return self.copies.get((self.store, node)) or super().visit_expr(node)
