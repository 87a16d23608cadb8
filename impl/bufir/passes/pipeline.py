"""The passes that take a module down to what the code generator accepts."""

from collections.abc import Sequence

from bufir import seams
from bufir.ir import Module
from bufir.passes.manager import PASSES, run_passes
from bufir.target import DEFAULT_TARGET, Target

_UNBLOCK = ("lower-init", "lower-match-buffer", "lower-extensions", "lower-blocks")
STANDARD_LOWERING = (*_UNBLOCK, "flatten")
OPTIMISED_LOWERING = (
    *_UNBLOCK,
    "specialise-disjoint",
    "devectorize",
    "inline-lets",
    "split-fused-loops",
    "inline-lets",
    "simplify",
    "hoist-stages",
    "interchange",
    "sink-reductions",
    "join-split-loops",
    "inline-producers",
    "split-fused-loops",
    "inline-lets",
    "simplify",
    "merge-axes",
    "join-split-loops",
    "fold-reductions",
    "pack-operands",
    "tile-transposes",
    "fuse-loops",
    "tabulate-rows",
    "jam-loops",
    "simplify",
    "compact-buffers",
    "partition-loops",
    "promote-accumulators",
    "forward-stores",
    "flatten",
    "simplify",
    "remove-no-op",
    "join-split-loops",
)


def pass_names(target: Target | str = DEFAULT_TARGET) -> tuple[str, ...]:
    names: Sequence[str] = OPTIMISED_LOWERING if Target.of(target).level == 3 else STANDARD_LOWERING
    for _, edit in seams.PIPELINE.items():
        names = edit(names)
    return tuple(names)


def optional_passes() -> list[str]:
    """Those that no pipeline runs. They run where a case or a caller names them."""
    return [name for name in PASSES.standard() if name not in pass_names("c -O3")]


def lower(module: Module, target: Target | str = DEFAULT_TARGET) -> Module:
    return run_passes(module, pass_names(target))
