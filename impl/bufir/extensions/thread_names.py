"""Barriers, and the names that bring in the rest of threads, which is imported only once a program spells one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from bufir import ir, seams
from bufir.extension import Extension

if TYPE_CHECKING:
    from bufir.script import Phrase, StatementPrinter

EXTENSION = Extension("threads")

_WARP = [f"T.tvm_warp_{name}" for name in ("shuffle", "shuffle_up", "shuffle_down", "shuffle_xor", "activemask")]
_STATEMENTS = ("T.thread_binding", "T.launch_thread", "T.env_thread", "T.tvm_thread_allreduce", "T.call_ffi_kernel")

ORDERS_MEMORY = ir.NodeEffects(reads=(ir.ANY_MEMORY,), writes=(ir.ANY_MEMORY,), may_stop=True)
"""Where threads meet, others may read and write anything."""


@ir.node
class Barrier(ir.Stmt):
    """The threads of a block wait here for each other. Outside a kernel it does nothing."""

    scope: str


@EXTENSION.provides(seams.STATEMENT_SYNTAX, "T.tvm_storage_sync")
def _read_barrier(phrase: Phrase) -> ir.Stmt:
    return Barrier(phrase.text(phrase.arguments.without_dtype().take("storage_scope is_load? num_blocks?")[0]))


@EXTENSION.provides(seams.STATEMENT_PRINTING, Barrier)
def _print_barrier(barrier: Barrier, out: StatementPrinter) -> None:
    out.line(f"T.tvm_storage_sync({out.constant(barrier.scope)})")


EXTENSION.provide(seams.EFFECTS, Barrier, lambda barrier: ORDERS_MEMORY)
EXTENSION.provide(seams.LOWERING, Barrier, lambda barrier, encoding: ir.EMPTY)


def _read(phrase: Phrase) -> Any:
    if phrase.path == "T.attr" and not phrase.spells("reduce_scope"):
        return None
    from bufir.extensions.threads.syntax import read

    return read(phrase)


for _name in (*_STATEMENTS, *_WARP, "T.attr"):
    EXTENSION.provide(seams.STATEMENT_SYNTAX, _name, _read)
for _name in (*_WARP, "T.comm_reducer"):
    EXTENSION.provide(seams.EXPRESSION_SYNTAX, _name, _read)
