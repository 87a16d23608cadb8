"""The part of a buffer that a piece of a program can reach."""

from functools import reduce
from typing import NamedTuple

from bufir import ir
from bufir.ir.build import add, cast, is_const, mul
from bufir.ir.walk import statements, subexpressions
from irtrial.oracle.promises.forms import Form
from irtrial.oracle.rewrites.indices import Indices, Touch
from irtrial.oracle.rewrites.nodes import Portion, bookkeeping, number
from irtrial.oracle.rewrites.uses import names, own_names

_LONGEST_SIDE = 1 << 16


class Tile(NamedTuple):
    origin: tuple[ir.Expr, ...]
    shape: tuple[ir.Expr, ...]
    is_part: bool
    """Whether it is less than the whole buffer."""

    @property
    def size(self) -> ir.Expr:
        return reduce(mul, self.shape, number(1))

    def allocation(self, buffer: ir.Buffer, scope: str, kind: type[ir.AllocBuffer] = ir.AllocBuffer) -> ir.Seq:
        """Defines `buffer` on new memory that holds only this tile."""
        pool = bookkeeping(buffer.name, buffer.dtype, scope, number(1), self.size)
        return ir.Seq((kind(pool), Portion(buffer, pool, (), self.origin, self.shape, span=buffer.span)))


def tile_of(buffer: ir.Buffer, indices: Indices, depth: int) -> Tile | None:
    """What the accesses reach while the variables down to `depth` stay the same. None unless the layout is plain."""
    touches = [touch for touch in indices.touches.values() if touch.node.buffer is buffer]
    if not touches or buffer.strides or not is_const(buffer.elem_offset, 0):
        return None
    sides = [_side(indices, touches, axis, depth) for axis in range(len(buffer.shape))]
    ranges = [side or (number(0), cast(extent, ir.INT64)) for side, extent in zip(sides, buffer.shape, strict=True)]
    return Tile(tuple([first for first, _ in ranges]), tuple([count for _, count in ranges]), any(sides))


def aliased(body: ir.Seq) -> set[ir.Node]:
    """Holds the `data` of each buffer that is reached other than by its own loads and stores."""
    parts = subexpressions(body)
    named = [name for part in parts if ir.is_extension(part) for name in names(part)]
    for stmt in statements(body):
        if isinstance(stmt, ir.Block):
            named += [each.source.buffer for each in stmt.matches]
        elif isinstance(stmt, ir.DeclBuffer):
            named.append(stmt.buffer)
        elif ir.is_extension(stmt):
            named += own_names(stmt)
    return {*parts, *[each.data for each in named if isinstance(each, ir.Buffer)]}


def _side(indices: Indices, touches: list[Touch], axis: int, depth: int) -> tuple[ir.Expr, ir.Expr] | None:
    """The first index that is used on this axis, and how many."""
    forms, whole = [touch.indices[axis] for touch in touches], touches[0].node.buffer.shape[axis]
    common = frozenset.intersection(*[form.terms for form in forms])
    steady = {(atom, factor) for atom, factor in common if atom.depth <= depth and indices.spelling(atom, depth)}
    rests = [Form(form.terms - steady, form.constant) for form in forms]
    least, most = min([rest.least() for rest in rests]), max([rest.most() for rest in rests])
    if not steady or not 0 <= most - least < (whole.value - 1 if isinstance(whole, ir.IntImm) else _LONGEST_SIDE):
        return None
    origin = number(int(least))
    for atom, factor in sorted(steady, key=lambda term: term[0].serial):
        origin = add(origin, mul(cast(indices.spelling(atom, depth) or origin, ir.INT64), number(factor)))
    return origin, number(int(most - least) + 1)
