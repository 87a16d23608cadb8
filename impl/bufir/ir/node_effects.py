"""What a node declares that it does, besides what its operands and its bodies do."""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from bufir import seams
from bufir.ir import stmt as s
from bufir.ir.access import Store
from bufir.ir.buffer import Buffer
from bufir.ir.dtype import HANDLE
from bufir.ir.expr import Call, Var
from bufir.ir.node import Expr, Node

ANY_MEMORY = Var("any_memory", dtype=HANDLE)
"""Among reads or writes, it stands for all that the function can reach."""


class Runs(Enum):
    """How a statement runs its bodies, which decides where a jump in one leads."""

    ONCE = auto()
    """Each exactly once. A jump leaves the statement, as it does from a branch."""
    BRANCH = auto()
    LOOP = auto()
    """Any number of times. `break` and `continue` belong to the statement."""
    SEALED = auto()
    """In any way. No jump may leave a body."""


class NodeEffects(NamedTuple):
    reads: Sequence[Buffer | Var] = ()
    """Buffers or handles, any byte of whose memory the node may read."""
    writes: Sequence[Buffer | Var] = ()
    may_stop: bool = False
    """Whether it may end the run, as a failed assertion does, or never finish."""
    runs: Runs = Runs.SEALED
    handles: Mapping[Var, Expr] = {}
    """The value of each handle that it defines. Any other points to new memory."""

    def read_handles(self) -> list[Var]:
        return [each.data if isinstance(each, Buffer) else each for each in self.reads]

    def written_handles(self) -> list[Var]:
        return [each.data if isinstance(each, Buffer) else each for each in self.writes]


ANYTHING = NodeEffects(reads=(ANY_MEMORY,), writes=(ANY_MEMORY,), may_stop=True)
"""Of a statement that declares no effects."""


def declared_effects(node: Node) -> NodeEffects:
    if declare := seams.EFFECTS.for_class(type(node)):
        return declare(node)
    return NodeEffects(reads=(ANY_MEMORY,)) if isinstance(node, Expr) else ANYTHING


def base_handle(handle: Expr) -> Var:
    """The variable that a handle expression offsets."""
    while isinstance(handle, Call):
        handle = handle.args[0]
    assert isinstance(handle, Var)
    return handle


def handles_passed(call: s.Invoke) -> list[Var]:
    return [base_handle(arg) for arg in call.args if arg.dtype is HANDLE]


def _always(effects: NodeEffects, *classes: type[Node]) -> None:
    seams.EFFECTS.defines(*classes)(lambda node: effects)


_always(NodeEffects(), s.Bind, s.AllocBuffer, s.DeclBuffer, s.Evaluate, s.Break, s.Continue, s.Return)
_always(NodeEffects(runs=Runs.ONCE), s.Seq, s.Attr)
_always(NodeEffects(runs=Runs.BRANCH), s.If, s.Block)
_always(NodeEffects(runs=Runs.LOOP), s.For)
_always(NodeEffects(runs=Runs.LOOP, may_stop=True), s.While)
_always(NodeEffects(may_stop=True), s.Assert)
seams.EFFECTS.define(Store, lambda store: NodeEffects(writes=(store.buffer,)))
seams.EFFECTS.define(s.Invoke, lambda call: NodeEffects(handles_passed(call), handles_passed(call), may_stop=True))
