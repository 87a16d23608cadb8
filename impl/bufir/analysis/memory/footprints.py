"""Every access of a function, in order of evaluation, with its bytes and the facts that hold at it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeAlias

from bufir import ir
from bufir.analysis.integers.facts import Checkpoint
from bufir.analysis.integers.linear import Linear
from bufir.analysis.memory.locations import LocatingMutator, Location
from bufir.ir import Buffer, Expr, For, Load, Seq, Stmt, Store, Var
from bufir.ir.build import all_of

MAX_MASKS = 4

Varies: TypeAlias = Callable[[Var | Buffer], bool]


@dataclass(slots=True, eq=False)
class Touch:
    """A load, a store, or what a call or an extension declares, where a write may be a read too."""

    root: Var
    is_write: bool
    location: Location | None
    """None if it may be anywhere in the root."""
    place: Checkpoint
    access: Load | Store | None = None
    indices: tuple[Linear, ...] = ()


@dataclass(slots=True, eq=False)
class Iterations:
    """Of a loop: the first value of its variable, how many it takes, and the facts just ahead of it."""

    start: Linear
    count: Linear
    place: Checkpoint


class Footprints(LocatingMutator, ir.AccessMutator):
    """Ask about the statements of `self.function`, in which no statement stands in two places, or about loops.

    After the walk, `facts` are left wherever they were last needed: ask them only inside `facts.at(place)`.
    """

    def __init__(self, function: ir.Function) -> None:
        super().__init__(function)
        self.iterations: dict[Var, Iterations] = {}
        self._touches: list[Touch] = []
        self._slices: dict[Stmt | Var, slice] = {}
        self._body_starts: dict[Var, int] = {}
        self._positions: dict[Var | Buffer, int] = {}
        self._masks: tuple[Expr, ...] = ()
        self.function = self.visit_function(function)

    def touches(self, stmt: Stmt) -> list[Touch]:
        return self._touches[self._slices[_key(stmt)]]

    def own_touches(self, stmt: Stmt) -> list[Touch]:
        """Those of a statement's own expressions, as opposed to those of the statements within it."""
        whole = self._slices[_key(stmt)]
        if isinstance(stmt, For):  # its body may be one that the walk had to copy
            return self._touches[whole.start : self._body_starts[stmt.var]]
        inner = [each for body in ir.bodies(stmt) for each in body.stmts[:1]]
        return self._touches[whole.start : self._slices[_key(inner[0])].start if inner else whole.stop]

    def defined_in(self, loop: For) -> Varies:
        """The test for whether a variable, buffer or root that is used in `loop` is new in each iteration."""
        first = self._positions[loop.var]
        return lambda var: self._positions.get(var, first) >= first

    # The walk

    def visit_var_def(self, var: Var) -> Var:
        self._positions.setdefault(var, len(self._positions))
        return var

    def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> Buffer:
        self.visit_var_def(buffer.data)
        self._positions[buffer] = len(self._positions)
        return super().visit_buffer_def(buffer, alloc_data)

    def visit_stmt(self, node: Stmt) -> Stmt:
        first = len(self._touches)
        node = super().visit_stmt(node)
        if _key(node) in self._slices:
            node = replace(node)
        self._slices[_key(node)] = slice(first, len(self._touches))
        return node

    def visit_for(self, node: For) -> Stmt:
        start = self.facts.linear(node.start)
        self.iterations[node.var] = Iterations(start, self.facts.linear(node.stop) - start, self.facts.checkpoint())
        return super().visit_for(node)

    def visit_loop_body(self, loop: For) -> Seq:
        self._body_starts[loop.var] = len(self._touches)
        return super().visit_loop_body(loop)

    def visit_region(self, node: ir.Region) -> ir.Region:
        return node  # a block's reads and writes are not evaluated

    def visit_match_buffer(self, node: ir.MatchBuffer) -> ir.MatchBuffer:
        super().visit_region(node.source)
        return super().visit_match_buffer(node)

    def visit_access(self, node: ir.Access) -> ir.Access:
        assert isinstance(node, ir.Load | ir.Store)
        node.mutate_children(self)
        self._record(node)
        return node

    def visit_invoke(self, node: ir.Invoke) -> Stmt:
        super().visit_invoke(node)
        self._record_declared(node)
        return node

    def visit_extension_stmt(self, node: Stmt) -> Stmt:
        self._record_declared(node)
        return super().visit_extension_stmt(node)

    def visit_extension_expr(self, node: Expr) -> Expr:
        self._record_declared(node)
        self._masks = ()
        return super().visit_extension_expr(node)

    def _record_declared(self, node: Stmt | Expr) -> None:
        effects, place = ir.declared_effects(node), self.facts.checkpoint()
        written = self.aliases.roots(effects.written_handles())
        touched = written | self.aliases.roots(effects.read_handles())
        in_order = sorted(touched, key=lambda root: self._positions.get(root, -1))
        self._touches += [Touch(root, root in written, None, place) for root in in_order if root in self._positions]

    def visit_expr(self, node: Expr) -> Expr:
        if type(node) is Var or type(node) is ir.IntImm:
            return node
        outer = self._masks
        if isinstance(node, ir.IfThenElse) and node.condition.dtype.lanes > 1:
            self.visit_expr(node.condition)
            for mask, arm in ((node.condition, node.then), (ir.Not(node.condition), node.otherwise)):
                self._masks = (*outer[-MAX_MASKS:], mask)
                self.visit_expr(arm)
        else:
            if isinstance(node, (ir.Shuffle, ir.Reinterpret, ir.Let)):
                self._masks = ()  # these may evaluate lanes that were not chosen
            super().visit_expr(node)
        self._masks = outer
        return node

    def _record(self, access: Load | Store) -> None:
        lanes = access.indices[-1].dtype.lanes if access.indices else 1
        masks = [mask for mask in (*self._masks, access.predicate) if mask and mask.dtype.lanes == lanes]
        location = self.locate(access)
        if lanes == 1 or access.buffer.dtype.lanes > 1 or not (masks or location.start.is_opaque):
            self._add(access, location, access.indices)
            return
        # One lane at a time, so that the index is a formula, which the masks can bound.
        lane = Var("lane", dtype=ir.INT32)
        self.facts.bind_loop(lane, ir.IntImm(0), ir.IntImm(lanes))
        with self.facts.assuming(all_of([self.lane_of(mask, lane) for mask in masks])):
            indices = tuple([self.lane_of(index, lane) for index in access.indices])
            self._add(access, self.locate_element(access.buffer, indices), indices)

    def _add(self, access: Load | Store, location: Location, indices: tuple[Expr, ...]) -> None:
        forms = tuple([self.facts.linear(index) for index in indices])
        place = self.facts.checkpoint()
        self._touches.append(Touch(location.root, isinstance(access, Store), location, place, access, forms))


def _key(stmt: Stmt) -> Stmt | Var:
    return stmt.var if isinstance(stmt, For) else stmt
