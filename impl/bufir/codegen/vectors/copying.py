"""Loops that only move bytes, and so many that the C library does it better."""

from typing import NamedTuple

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.memory.nests import sole_store
from bufir.codegen.expressions import Expressions
from bufir.codegen.syntax import Code
from bufir.codegen.vectors.strips import Strip

_LONG_BYTES = 16384


class Copy(NamedTuple):
    counter: ir.Var
    store: ir.Store
    load: ir.Load

    def write(self, exprs: Expressions, start: str, stop: str) -> None:
        exprs.held[self.counter] = Code(f"({start})")
        exprs.memory(self.store.buffer).written = True
        places = f"&{exprs.element(self.store, 0)}, &{exprs.element(self.load, 0)}"
        count = f"((uint64_t){stop} - (uint64_t)({start}))"
        exprs.writer.line(f"__builtin_memcpy({places}, {count} * {self.load.dtype.size});")
        del exprs.held[self.counter]


def long_copy(strip: Strip) -> Copy | None:
    """A bool is not copied as it stands: any true byte becomes 1."""
    store, variation = sole_store(strip.loop), strip.variation
    if store is None or not isinstance(load := store.value, ir.Load) or load.dtype.is_bool:
        return None
    is_long = (trips(strip.loop) or 0) * load.dtype.size >= _LONG_BYTES
    is_plain = is_long and variation.step(store) == variation.step(load) == 1 and strip.may_overlap
    return Copy(strip.loop.var, store, load) if is_plain else None
