"""What threads mean [threads]: each kernel expands into plain loops, which every evaluator can run.

It shares only the nodes with the compiler's lowering. The rest of this package is imported once a program has threads.
"""

from __future__ import annotations

from bufir import ir
from bufir.extension import Extension
from bufir.ir.walk import is_concurrent
from irtrial.seams import EXPANSIONS

EXTENSION = Extension("threads")


@EXTENSION.provides(EXPANSIONS, ir.Module)
def _expand(module: ir.Module) -> ir.Module | None:
    if not any(is_concurrent(function.body) for function in module.functions):
        return None
    from irtrial.extensions.threads.expansion import without_threads

    return without_threads(module)
