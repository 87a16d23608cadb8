"""The accesses of a body, with their indices as sums."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bufir import ir
from bufir.ir.build import const, is_const
from bufir.ir.walk import statements, subexpressions, variables
from irtrial.oracle.promises.forms import Atom, Form, Forms
from irtrial.oracle.rewrites.uses import own_accesses

INNER_DEPTH = 3
"""Of all that the body defines. What is fixed throughout has depth 0, and counters may lie between."""
_LONGEST_SPELLING = 200


class Touch(NamedTuple):
    node: ir.Load | ir.Store
    indices: tuple[Form, ...]
    equalities: frozenset[tuple[Form, int]]
    """What the conditions around it fix."""
    vectorized: tuple[ir.For, ...]

    @property
    def is_store(self) -> bool:
        return isinstance(self.node, ir.Store)


class _Forms(Forms):
    """It keeps an expression for each atom, and takes a ramp for all its lanes."""

    def __init__(self, fixed: list[ir.Var], function: ir.Function) -> None:
        super().__init__(fixed, function)
        self.written: dict[Atom, ir.Expr] = {}
        self._lanes: dict[int, Form] = {}

    def lane(self, count: int) -> Form:
        return self._lanes.setdefault(count, Form.of(Atom(INNER_DEPTH, Form(), Form(constant=count - 1))))

    def of(self, node: ir.Expr) -> Form:
        if isinstance(node, ir.Ramp) and isinstance(node.stride, ir.IntImm) and not node.dtype.wraps:
            return self.of(node.base).plus(self.lane(node.lanes), node.stride.value)
        form = super().of(node)
        for atom, _ in form.terms:
            if form == Form.of(atom):
                self.written.setdefault(atom, node)
        return form


class Counter(NamedTuple):
    """Of a loop from 0 around the body."""

    var: ir.Var
    extent: ir.Expr
    depth: int


class Indices:
    def __init__(self, body: ir.Seq, function: ir.Function, counters: Sequence[Counter] = ()) -> None:
        inner = {each for stmt in statements(body) for each in ir.definitions(stmt)} | {each.var for each in counters}
        inner |= {each.var for each in subexpressions(body) if isinstance(each, ir.Let)}
        outer = [var for var in variables(body, *[each.extent for each in counters]) if var not in inner]
        self.forms = _Forms(outer, function)
        self.touches: dict[ir.Load | ir.Store, Touch] = {}
        self._lets: dict[ir.Var, ir.Expr] = {}
        self._depths = dict.fromkeys(outer, 0)
        self._counters_of: dict[ir.Var, set[ir.Var]] = {}
        for var, extent, self.forms.depth in counters:
            self.count_to(var, extent)
            self._depths[var], self._counters_of[var] = self.forms.depth, {var}
        self.forms.depth = INNER_DEPTH
        self._walk(body, frozenset(), ())

    def spelling(self, atom: Atom, depth: int) -> ir.Expr | None:
        """`atom`, in no variable that is defined deeper than `depth`."""
        expr = ir.substitute(self.forms.written[atom], self._lets) if atom in self.forms.written else None
        parts = subexpressions(expr) if expr else []
        is_steady = all(self._depths.get(each, INNER_DEPTH) <= depth for each in parts if isinstance(each, ir.Var))
        return expr if is_steady and not any(isinstance(each, ir.Load) for each in parts) else None

    def counters_in(self, *exprs: ir.Expr) -> set[ir.Var]:
        """Those that these are computed from."""
        return {counter for var in variables(*exprs) for counter in self._counters_of.get(var, ())}

    def count_to(self, var: ir.Var, extent: ir.Expr) -> None:
        self.forms.define_counter(ir.For(var, const(0, var.dtype), extent, ir.EMPTY))

    def enter(self, stmt: ir.Stmt) -> None:
        """For a subclass to say what a statement of an extension defines."""

    def _define(self, var: ir.Var, value: ir.Expr) -> None:
        self._counters_of[var] = self.counters_in(value)
        if var.dtype.is_integer and var.dtype.lanes == 1:
            self.forms.define(var, value)
            if len(subexpressions(spelt := ir.substitute(value, self._lets))) <= _LONGEST_SPELLING:
                self._lets[var] = spelt

    def _walk(self, body: ir.Seq, known: frozenset[tuple[Form, int]], vectorized: tuple[ir.For, ...]) -> None:
        for stmt in body.stmts:
            inside, lanes = known, vectorized
            match stmt:
                case ir.Bind(var, value):
                    self._record(stmt, known, lanes)
                    self._define(var, value)
                    continue
                case ir.Block(axes=axes, where=where):
                    inside = known.union(self._equalities(where))
                    for axis in axes:
                        self._define(axis.var, axis.value)
            self._record(stmt, known, lanes)
            match stmt:
                case ir.For(var, start, stop) if is_const(start, 0) and is_const(stop, 1):
                    self._define(var, start)
                case ir.For():
                    self.forms.define_counter(stmt)
                    lanes += (stmt,) * (stmt.kind is ir.LoopKind.VECTORIZED)
                case ir.If(condition, then, otherwise):
                    self._walk(then, known.union(self._equalities(condition)), lanes)
                    self._walk(otherwise, known, lanes)
                    continue
                case _:
                    self.enter(stmt)
            for inner in ir.bodies(stmt):
                self._walk(inner, inside, lanes)

    def _record(self, stmt: ir.Stmt, known: frozenset[tuple[Form, int]], vectorized: tuple[ir.For, ...]) -> None:
        for access in own_accesses(stmt):
            touch = Touch(access, tuple(map(self.forms.of, access.indices)), known, vectorized)
            if self.touches.setdefault(access, touch) != touch:  # it stands in two places
                unknown = tuple([Form.of(Atom(INNER_DEPTH)) for _ in access.indices])
                self.touches[access] = Touch(access, unknown, frozenset(), ())

    def _equalities(self, condition: ir.Expr | None) -> Iterator[tuple[Form, int]]:
        match condition:
            case ir.And(a, b):
                yield from (*self._equalities(a), *self._equalities(b))
            case ir.EQ(value, ir.IntImm(constant)) | ir.EQ(ir.IntImm(constant), value):
                yield self.forms.of(value), constant
