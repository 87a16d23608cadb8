"""What one symbolic run finds: all that must hold, and every access, each with the conditions that lead to it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from bufir import ir
from bufir.codes import ErrorCode
from irtrial.oracle import Place, Value, Window
from irtrial.symbolic.terms import Symbol, Term, all_of, identical, negation


class Always(NamedTuple):
    """`holds` for every value of `counters`."""

    counters: Sequence[Term]
    holds: Value


class Loop(NamedTuple):
    """`counter` stands for any one of its iterations."""

    node: ir.Node
    var: ir.Var | None
    counter: Term
    start: Value
    stop: Value


class Entered(NamedTuple):
    """A block, the values of its axes, and how many loops lie around it."""

    node: ir.Block
    axes: tuple[Value, ...]
    depth: int


@dataclass(eq=False)
class Point:
    """A node at work. It is reached wherever every condition of `path` holds."""

    node: ir.Node
    path: tuple[Term, ...]
    loops: tuple[Loop, ...]
    blocks: tuple[Entered, ...]
    order: int
    """Greater for what comes later within one iteration of every loop."""

    @cached_property
    def reached(self) -> Value:
        return all_of(self.path)

    @property
    def counters(self) -> list[Term]:
        return [loop.counter for loop in self.loops]

    def shared_depth(self, other: Point) -> int:
        return sum(ours is theirs for ours, theirs in zip(self.loops, other.loops, strict=False))


@dataclass(eq=False)
class Obligation:
    """The run stops with `code` if it gets here and `holds` is false."""

    point: Point
    holds: Value
    code: ErrorCode
    message: str
    shown: tuple[Any, ...] = ()
    hint: str = ""
    feeds: list[Access] = field(default_factory=list)
    """Of an overflow, the accesses whose indices are computed from the result."""
    partner: Point | None = None
    """The other access of a conflict, under counters of its own."""
    operands: Sequence[Value] | None = None
    """What decides whose fault it is, if that is not the comparison in `holds`."""
    exactly: Callable[[], list[Always]] | None = None
    """If `holds` is enough but more than is needed: what is true just where the run stops."""

    @property
    def counters(self) -> list[Term]:
        return list(dict.fromkeys([*self.point.counters, *(self.partner.counters if self.partner else ())]))

    @property
    def fails(self) -> Value:
        return self.point.reached & negation(self.holds)


@dataclass(eq=False)
class Storage:
    """A piece of memory: an allocation, or what the entry is given."""

    origin: ir.Buffer | ir.Var
    size: Value
    has_distinct_elements: bool
    """Whether different indices of `origin` are sure to be different memory."""
    allocated: Point | None = None
    contents: dict[ir.DType, Symbol] = field(default_factory=dict)
    """On entry, by the number of an element of that type."""
    accesses: list[Access] = field(default_factory=list)


@dataclass(eq=False)
class Access:
    point: Point
    place: Place
    window: Window
    is_store: bool
    value: Value

    @property
    def dtype(self) -> ir.DType:
        return self.place.buffer.dtype.scalar

    def coordinates(self, other: Access) -> Sequence[Value] | None:
        """Values that equal those of `other` just where both are one element. None if their sizes differ.

        Indices are easier on a solver than addresses, in which sizes multiply.
        """
        if self.dtype.size != other.dtype.size:
            return None
        buffer, storage = self.place.buffer, self.place.storage
        copied, which = self.window.pointer.copy or (storage.origin if storage.has_distinct_elements else None, ())
        if buffer is other.place.buffer is copied:
            lane = self.place.address // self.dtype.size % buffer.dtype.lanes
            return [*which, *self.place.indices, *[lane] * (buffer.dtype.lanes > 1)]
        return [self.place.address // self.dtype.size]

    def overlaps(self, other: Access, rename: Any = lambda value: value) -> Value:
        """`rename` says which instance of `other` is meant."""
        ours, theirs = self.coordinates(other), other.coordinates(self)
        if ours is None or theirs is None:
            gap = rename(other.place.address) - self.place.address
            return (gap < self.dtype.size) & (gap > -other.dtype.size)
        return all_of(identical(a, b) or a == b for a, b in zip(ours, map(rename, theirs), strict=True))


@dataclass(eq=False)
class Trace:
    module: ir.Module
    sizes: dict[ir.Var, Term] = field(default_factory=dict)
    """Those that are left open."""
    scalars: dict[ir.Var, Term] = field(default_factory=dict)
    """Likewise the other parameters that are values."""
    arguments: dict[ir.Buffer | ir.Var, Storage] = field(default_factory=dict)
    inputs: dict[Symbol, ir.Buffer | ir.Var] = field(default_factory=dict)
    """The parameter that each unknown input belongs to."""
    premises: list[Value] = field(default_factory=list)
    """What is taken for granted of the sizes."""
    obligations: list[Obligation] = field(default_factory=list)
    preferences: list[tuple[Point, Value]] = field(default_factory=list)
    """What keeps a result from being NaN."""
    preconditions: list[Obligation] = field(default_factory=list)
    """Those of `obligations` that the program asserts, or assumes of its arguments."""
    storages: list[Storage] = field(default_factory=list)
    windows: list[tuple[ir.Buffer, Window]] = field(default_factory=list)
    loops: list[Loop] = field(default_factory=list)
    gaps: list[tuple[ir.Node, str]] = field(default_factory=list)
    """The nodes that could not be followed, and why. With any, the trace proves nothing."""

    @property
    def accesses(self) -> list[Access]:
        return sorted([each for storage in self.storages for each in storage.accesses], key=lambda a: a.point.order)
