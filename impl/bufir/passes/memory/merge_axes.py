"""Make one axis of the last two where loops only go over both together, as over an image [pass-merge-axes].

`join-split-loops` then makes one long loop of the two, ahead of the passes that shape a reduction round its rows.
"""

from collections import Counter

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.memory.nests import LONG_ROW, accumulations, is_plain
from bufir.ir import Buffer, For, Function, IntImm
from bufir.ir.build import add, const, is_const, mul
from bufir.ir.walk import accesses, statements, subexpressions
from bufir.passes.manager import function_pass

WHOLE_ROW = 16
"""Rows of a multiple of this many elements fill their vectors as they are."""


@function_pass
def merge_axes(function: Function) -> Function:
    """Every element stays where it is. A parameter is reached through an alias, so the signature is kept."""
    stmts = function.body.stmts
    nests = [each for each in stmts if isinstance(each, For)]
    if not all(isinstance(each, (For, ir.AllocBuffer)) for each in stmts) or not all(map(is_plain, nests)):
        return function
    loops = [each for each in statements(function.body) if isinstance(each, For)]
    images = [found for loop in loops if (found := _image_accesses(loop))]
    if not images or not any(map(accumulations, loops)):
        return function
    merged = _only_in(images, function)
    if not merged:
        return function
    merger = _Merger(merged)
    aliases = [merger.define_buffer(each, alloc_data=False) for each in function.buffer_params if each in merged]
    return ir.updated(function, body=ir.Seq((*map(ir.DeclBuffer, aliases), merger.visit_seq(function.body))))


def _image_accesses(rows: For) -> list[ir.Access]:
    """Those that move with `rows`, if its body is only loops along a row, and the two are used in no other way."""
    found: list[ir.Access] = []
    for row in rows.body.stmts:
        if not isinstance(row, For) or not _are_ragged_rows(rows, row):
            return []
        pair = rows.var, row.var
        own = [
            each for each in accesses(row.body) if each.indices[-2:] == pair and _has_extents(each.buffer, rows, row)
        ]
        if sum(each in pair for each in subexpressions(row.body)) != 2 * len(own):
            return []
        found += own
    return found


def _are_ragged_rows(rows: For, row: For) -> bool:
    height, width = trips(rows) or 0, trips(row) or 0
    is_counted = is_const(rows.start, 0) and is_const(row.start, 0) and rows.var.dtype is row.var.dtype
    return is_counted and 0 < height * width <= row.var.dtype.max_int and width % WHOLE_ROW != 0 and width < LONG_ROW


def _has_extents(buffer: Buffer, rows: For, row: For) -> bool:
    height, width = trips(rows) or 0, trips(row) or 0
    is_compact = not buffer.strides and not buffer.axis_separators and height * width <= buffer.shape[-1].dtype.max_int
    return is_compact and _last_extents(buffer) == [height, width]


def _only_in(images: list[list[ir.Access]], function: Function) -> set[Buffer]:
    """The buffers of those images whose buffers have no access outside such images."""
    everywhere = Counter(each.buffer for each in accesses(function.body))
    while True:
        within = Counter(each.buffer for image in images for each in image)
        kept = [image for image in images if all(within[each.buffer] == everywhere[each.buffer] for each in image)]
        if len(kept) == len(images):
            return set(within)
        images = kept


def _last_extents(buffer: Buffer) -> list[int]:
    return [each.value for each in buffer.shape[-2:] if isinstance(each, IntImm)]


class _Merger(ir.AccessMutator):
    def __init__(self, merged: set[Buffer]) -> None:
        super().__init__()
        self.merged = merged

    def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> Buffer:
        if buffer not in self.merged:
            return super().visit_buffer_def(buffer, alloc_data)
        height, width = _last_extents(buffer)
        return ir.updated(buffer, shape=(*buffer.shape[:-2], const(height * width, buffer.shape[-1].dtype)))

    def visit_access(self, node: ir.Access) -> ir.Access:
        access = node.mutate_children(self)
        if node.buffer not in self.merged:
            return access
        *outer, row, column = access.indices
        width = const(_last_extents(node.buffer)[1], column.dtype)
        return access.relocated(access.buffer, (*outer, add(mul(row, width), column)), access.predicate)
