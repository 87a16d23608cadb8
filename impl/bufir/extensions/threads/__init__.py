"""GPU threads, as TVM binds them [threads]. The harness has their meaning."""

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
