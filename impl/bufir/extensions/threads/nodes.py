"""The nodes of a thread-bound program."""

from __future__ import annotations

from dataclasses import field
from enum import StrEnum

from bufir import ir

BLOCK_TAGS = ("blockIdx.z", "blockIdx.y", "blockIdx.x")
THREAD_TAGS = ("threadIdx.z", "threadIdx.y", "threadIdx.x")
"""Slowest first: threads that differ by one in `threadIdx.x` are neighbours in a warp."""
VIRTUAL_TAGS = ("vthread", "vthread.x", "vthread.y", "vthread.z")
WARP_SIZE = 32


@ir.node
class ThreadLoop(ir.Stmt):
    """Defines `var` as the index `tag` of the thread that runs `body`. The outermost one is a kernel."""

    var: ir.Var
    tag: str
    extent: ir.Expr
    body: ir.Seq
    is_launched: bool = False
    """Whether it is a `T.launch_thread`, and not a `T.thread_binding`."""
    annotations: ir.Annotations = ()


@ir.node
class Operand(ir.Expr):
    """In a combiner, value number `place` of the left or the right party."""

    dtype: ir.DType = field(kw_only=True)
    is_right: bool
    place: int


@ir.node
class Element(ir.Node):
    buffer: ir.Buffer
    indices: tuple[ir.Expr, ...]


@ir.node
class AllReduce(ir.Stmt):
    """Combines `values` over `threads`, and stores the outcome to `results` in each of them."""

    values: tuple[ir.Expr, ...]
    condition: ir.Expr
    """Where it is false, a thread gives `identities` instead."""
    results: tuple[Element, ...]
    threads: tuple[ir.Expr, ...]
    """Each is the variable of a `threadIdx` loop, or the constant that is left of a loop of one."""
    combiner: tuple[ir.Expr, ...]
    identities: tuple[ir.Expr, ...]


class ShuffleMode(StrEnum):
    INDEX = ""
    UP = "_up"
    DOWN = "_down"
    XOR = "_xor"


@ir.node
class WarpShuffle(ir.Stmt):
    """Defines `result` as the `value` of another thread in this one's group of `width`."""

    result: ir.Var
    mode: ShuffleMode
    mask: ir.Expr
    value: ir.Expr
    lane: ir.Expr
    width: int
    warp_size: int


@ir.node
class ActiveMask(ir.Stmt):
    """Defines `result`, which has a bit for each lane of this thread's warp that gets here."""

    result: ir.Var


@ir.node
class Launch(ir.Stmt):
    """`body` is one call of a device kernel, to which the host gives these extents."""

    tags: tuple[str, ...]
    extents: tuple[ir.Expr, ...]
    body: ir.Seq

    @property
    def call(self) -> ir.Invoke:
        (call,) = self.body.stmts
        assert isinstance(call, ir.Invoke)
        return call


COLLECTIVES = (AllReduce, WarpShuffle, ActiveMask)
