"""GPU threads, as TVM binds them [threads]. The harness has their meaning."""

from bufir import ir, seams
from bufir.extensions.thread_names import EXTENSION
from bufir.extensions.threads import printing, rules  # noqa: F401  (they fill the seams)
from bufir.extensions.threads.nodes import (
    ActiveMask,
    AllReduce,
    Element,
    Launch,
    Operand,
    ShuffleMode,
    ThreadLoop,
    WarpShuffle,
)

__all__ = ["ActiveMask", "AllReduce", "Element", "Launch", "Operand", "ShuffleMode", "ThreadLoop", "WarpShuffle"]


@EXTENSION.provides(seams.LOWERING, ir.Function)
def _lower(function: ir.Function, encoding: ir.Encoding) -> ir.Function:
    """A whole function at once, since a kernel takes in buffers that are allocated outside it."""
    from bufir.extensions.threads.lowering import lower_threads

    return lower_threads(function, encoding)
