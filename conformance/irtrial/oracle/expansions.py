"""Expanding a whole module, for nodes whose meaning depends on what stands around them."""

from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from bufir import ir
from bufir.extension import on_change
from bufir.recursion import deep_recursion
from irtrial.oracle.promises.watcher import LineOf
from irtrial.seams import EXPANSIONS


class Run(NamedTuple):
    """What the maker of a monitor is told."""

    module: ir.Module
    """Expanded."""
    allow: Collection[str]
    overlapping: bool
    """Whether the arguments share memory."""
    line_of: LineOf | None


def expanded(module: ir.Module) -> ir.Module:
    """What the machines run in place of `module`: the same object each time, and `module` itself if it needs no other.

    Its functions have the same parameters, but it is not a valid program, since it may define a variable many times.
    """
    return _expanded(module.functions) or module


@lru_cache(maxsize=16)
@deep_recursion
def _expanded(functions: tuple[ir.Function, ...]) -> ir.Module | None:
    given = module = ir.Module(functions)
    for expand in EXPANSIONS.all_for_class(ir.Module):
        if isinstance(expansion := expand(module), ir.Module):
            module = expansion
    return None if module is given else module


on_change(_expanded.cache_clear)
