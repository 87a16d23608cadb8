"""What a rewritten program holds besides the core's nodes."""

import operator

from bufir import ir
from bufir.ir.build import new_buffer
from irtrial.oracle.buffers import Layout, Pointer, row_major
from irtrial.oracle.machine import Machine
from irtrial.oracle.promises.rules import Bookkeeping
from irtrial.seams import MEANINGS


def number(value: int) -> ir.Expr:
    return ir.IntImm(value, dtype=ir.INT64)


def bookkeeping(name: str, dtype: ir.DType, scope: str, *shape: ir.Expr) -> ir.Buffer:
    return Bookkeeping(name, new_buffer(name, dtype, shape).data, dtype, shape, scope=scope)


@ir.node
class Portion(ir.AllocBuffer):
    """Places `buffer` on row `copy` of `pool`. With no pool, it only marks `buffer` as the enclosing block's own.

    With a `tile`, the row holds only the elements from `origin` on, in that shape. No access names any other, so the
    program keeps its own indices and bounds.
    """

    pool: ir.Buffer | None = None
    copy: tuple[ir.Expr, ...] = ()
    origin: tuple[ir.Expr, ...] = ()
    tile: tuple[ir.Expr, ...] = ()


@MEANINGS.defines(Portion)
def _portion(m: Machine, node: Portion) -> None:
    if node.pool is None:
        return
    buffer, (pool, rows), layout = node.buffer, m.window(node.pool), m.layout(node.buffer)
    size = buffer.dtype.size
    which = tuple([m.value(each) for each in node.copy])
    start = address = pool.address + sum(map(operator.mul, which, rows.strides)) * size
    room = rows.strides[-2] * size
    if node.tile:
        layout = Layout(layout.shape, row_major([m.value(each) for each in node.tile]), 0)
        address = start - layout.position([m.value(each) for each in node.origin]) * size
    copy = None if buffer.strides else (buffer, (*(pool.copy[1] if pool.copy else ()), *which))
    m.define_buffer(buffer, Pointer(pool.storage, address, start, start + room, buffer.name, copy=copy), layout)


@ir.node
class Scratch(ir.AllocBuffer):
    """Starts unwritten, whatever an extension makes of other allocations."""


MEANINGS.define(Scratch, lambda m, node: m.allocate(node.buffer))
