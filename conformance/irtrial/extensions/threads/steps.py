"""The statements that an expanded kernel has besides the core's, and their meanings."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import count
from typing import TYPE_CHECKING, NamedTuple

from bufir import codes, ir
from bufir import seams as compiler_seams
from bufir.errors import IRError
from irtrial.extensions.threads import EXTENSION
from irtrial.oracle import nodes
from irtrial.seams import MEANINGS

if TYPE_CHECKING:
    from irtrial.extensions.threads.grid import Grid
    from irtrial.oracle import Machine

MEMORIES = ("global", "shared", "warp")
"""The kinds that threads have in common, each of which a barrier orders or does not."""
EVERY_THREAD = -1
"""The thread that is at work, where one evaluation stands for all of a block's."""
RUNNING = ir.Var("running", dtype=ir.HANDLE)
"""A machine holds the `Watch` of the kernel at work here."""
WATCHED = ir.Var("watched", dtype=ir.BOOL)
"""And here, whether the race detector has anything to do in it."""
_OWNERS = "each thread has its own `local` buffers and each block its own `shared` ones, and sees no other's"
_EPOCHS = count(1)


class Rivals(NamedTuple):
    first: ir.Load | ir.Store
    second: ir.Load | ir.Store
    is_carried: bool
    """Whether they may be in different iterations of a loop that holds a barrier."""


@dataclass(eq=False)
class Watch:
    """What the race detector needs to know of one kernel."""

    grid: Grid
    thread: ir.Var = field(default_factory=lambda: ir.Var("thread", dtype=ir.INT64))
    epochs: dict[str, ir.Var] = field(default_factory=lambda: {k: ir.Var(k, dtype=ir.INT64) for k in MEMORIES})
    """For each kind of memory, a number that is new after every barrier which orders it."""
    accesses: dict[ir.Load | ir.Store, str] = field(default_factory=dict)
    """Each access to memory that threads have in common, with its kind."""
    rivals: list[Rivals] = field(default_factory=list)
    """The pairs that may race, for all that the text shows, so long as no arguments overlap."""
    influences: dict[ir.Store, frozenset[str]] = field(default_factory=dict)
    """For a store that is its own rival, the tags on which its value may depend, if those are known."""
    counters: set[ir.Var] = field(default_factory=set)
    """The variables of the loops over its threads."""
    calls: bool = False
    """Whether it hands memory to a function or a node whose accesses cannot be seen."""


@ir.node
class Kernel(ir.Attr):
    watch: Watch


@EXTENSION.provides(MEANINGS, Kernel)
def _kernel(m: Machine, node: Kernel) -> None:
    m.define(RUNNING, node.watch)
    m.define(WATCHED, (m.monitor is not None and any(map(m.monitor.watches, node.watch.accesses))) or node.watch.calls)
    try:
        m.run(node.body)
    except IRError as error:
        if error.code == codes.UNINITIALISED_READ and not error.hint:
            raise IRError(error.code, error.message, error.span, _OWNERS) from None
        raise
    finally:
        m.define(RUNNING, None)


class Owned(tuple[ir.Buffer, ...]):
    """The buffers that are allocated in or under a block. They are plain data, and no use of them."""


@ir.node
class Frame(ir.Block):
    """What is left of a block that threads meet in: its promises, which go around each piece of its body."""

    own: Owned = Owned()


@ir.node
class Match(ir.Stmt):
    match: ir.MatchBuffer


@ir.node
class Require(ir.Stmt):
    condition: ir.Expr
    code: str
    message: str
    shown: tuple[ir.Expr, ...] = ()
    hint: str = ""


@EXTENSION.provides(MEANINGS, Require)
def _require(m: Machine, node: Require) -> None:
    shown = [m.value(each) for each in node.shown]
    m.require(m.value(node.condition), codes.ErrorCode(node.code), node.message, *shown, hint=node.hint)


@ir.node
class Meeting(ir.Stmt):
    """Every thread finishes what comes before. Then `body` runs once for the block."""

    body: ir.Seq = ir.EMPTY
    needs_all: str = ""
    """What it is, if all threads of the block must get here, or none."""
    orders: tuple[str, ...] = ()
    """The kinds of memory whose accesses before it cannot race with those after."""


@dataclass(eq=False)
class Shares:
    tables: list[ir.Buffer]
    combiner: tuple[ir.Expr, ...]


@ir.node
class Tree(ir.Attr):
    """Its body combines each row of the tables into that row's first element, which is all that is read afterwards."""

    shares: Shares


@ir.node
class Epoch(ir.Attr):
    """Starts a new epoch for some kinds of memory."""

    watch: Watch
    orders: tuple[str, ...]


@EXTENSION.provides(MEANINGS, Epoch)
def _epoch(m: Machine, node: Epoch) -> None:
    if (axes := getattr(m, "axes", None)) and m.variables.get(WATCHED):
        from irtrial.oracle.arrays.batches import Replan

        # The lanes of a batch have one epoch between them, so they must be whole blocks that all get here.
        if m.domain.active is not None:  # type: ignore[attr-defined]
            raise Replan(axes[-1:])
        if serial := [axis for axis in axes if axis.var not in node.watch.grid.indices.values()]:
            raise Replan(serial)
    for kind in node.orders:
        m.define(node.watch.epochs[kind], next(_EPOCHS))


EXTENSION.provide(MEANINGS, Match, lambda m, node: m.follow(nodes.match, node.match, 0))
compiler_seams.EFFECTS.define(Require, lambda node: ir.NodeEffects(may_stop=True))
compiler_seams.EFFECTS.define(
    Match, lambda node: ir.NodeEffects(handles={node.match.buffer.data: node.match.source.buffer.data})
)
compiler_seams.EFFECTS.define(Meeting, lambda node: ir.NodeEffects())
