"""The program to try in place of a large one. If its run ends normally, so would the other's, with the same results."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from bufir import codes, ir
from irtrial.oracle.monitor import Monitor
from irtrial.oracle.promises import Plan
from irtrial.oracle.rewrites.privatisation import privatised
from irtrial.oracle.rewrites.splitting import with_loops_split


def for_batches(module: ir.Module, plan_of: Callable[[ir.Module], Plan], monitors: Sequence[Monitor]) -> ir.Module:
    """`monitors` are the checks that the module needs besides those of its plan."""
    entry = privatised(module.entry, plan_of(module), lambda at: any(each.watches(at) for each in monitors))
    new = _with_entry(module, entry)
    return new if monitors else _with_entry(new, with_loops_split(new.entry, plan_of(new)))


def for_samples(module: ir.Module) -> ir.Module:
    """Loops stay fused, since a sample can then be as fine as one of their iterations."""
    return _with_entry(module, privatised(module.entry, Plan(module, codes.PROMISES), lambda at: False))


def _with_entry(module: ir.Module, entry: ir.Function) -> ir.Module:
    if entry is module.entry:
        return module
    return replace(module, functions=tuple([entry if each is module.entry else each for each in module.functions]))
