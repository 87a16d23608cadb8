"""The accesses of a kernel, with their indices as sums."""

from collections.abc import Iterator
from typing import NamedTuple

from bufir import ir
from bufir.extensions.threads.nodes import ThreadLoop
from bufir.ir.build import is_const
from bufir.ir.walk import statements, subexpressions, variables
from irtrial.extensions.threads.grid import Grid, zero
from irtrial.oracle.promises.forms import Atom, Form, Forms
from irtrial.oracle.promises.rules import Rules
from irtrial.oracle.uses import own_accesses

BLOCK_DEPTH, THREAD_DEPTH, INNER_DEPTH = 1, 2, 3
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


class Indices:
    def __init__(self, body: ir.Seq, grid: Grid) -> None:
        self.grid = grid
        inner = {each for stmt in statements(body) for each in ir.definitions(stmt)} | set(grid.indices.values())
        inner |= {each.var for each in subexpressions(body) if isinstance(each, ir.Let)}
        outer = [var for var in variables(body, *grid.extents.values()) if var not in inner]
        self.forms = _Forms(outer, grid.function)
        self.touches: dict[ir.Load | ir.Store, Touch] = {}
        self._lets: dict[ir.Var, ir.Expr] = {}
        self._depths = dict.fromkeys(outer, 0)
        self.threads_of: dict[ir.Var, set[ir.Var]] = {}
        """The thread indices that each variable is computed from."""
        for self.forms.depth, tags in ((BLOCK_DEPTH, grid.blocks), (THREAD_DEPTH, grid.threads)):
            for tag in tags:
                var = grid.indices[tag]
                self.forms.define_counter(ir.For(var, zero(var), grid.extents[tag], ir.EMPTY))
                self._depths[var], self.threads_of[var] = self.forms.depth, {var}
        self.forms.depth = INNER_DEPTH
        self._walk(body, frozenset(), ())

    def spelling(self, atom: Atom, depth: int) -> ir.Expr | None:
        """`atom`, in no variable that is defined deeper than `depth`."""
        expr = ir.substitute(self.forms.written[atom], self._lets) if atom in self.forms.written else None
        parts = subexpressions(expr) if expr else []
        is_steady = all(self._depths.get(each, INNER_DEPTH) <= depth for each in parts if isinstance(each, ir.Var))
        return expr if is_steady and not any(isinstance(each, ir.Load) for each in parts) else None

    def indices_in(self, *exprs: ir.Expr) -> set[ir.Var]:
        return {index for var in variables(*exprs) for index in self.threads_of.get(var, ())}

    def _define(self, var: ir.Var, value: ir.Expr) -> None:
        self.threads_of[var] = self.indices_in(value)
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
                case ThreadLoop():
                    self.forms.define_counter(ir.For(stmt.var, zero(stmt.var), stmt.extent, ir.EMPTY))
                case ir.If(condition, then, otherwise):
                    self._walk(then, known.union(self._equalities(condition)), lanes)
                    self._walk(otherwise, known, lanes)
                    continue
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


class Survey(Indices):
    """With the memory that each access reaches."""

    def __init__(self, body: ir.Seq, scopes: dict[ir.Var, str], grid: Grid, rules: Rules) -> None:
        super().__init__(body, grid)
        self.scopes, self.rules = scopes, rules

    def memory(self, root: ir.Var) -> str | None:
        """Which of `MEMORIES` it is, if threads have it in common."""
        scope = self.scopes.get(root, "global").removesuffix(".dyn")
        return scope if scope in ("global", "shared", "warp") else None

    def common(self, stmt: ir.Stmt) -> list[tuple[ir.Var, str, Touch]]:
        """The root and the kind of memory of each access that `stmt` itself makes to what threads have in common."""
        roots = [(self.rules.root(each.buffer), self.touches[each]) for each in own_accesses(stmt)]
        return [(root, kind, touch) for root, touch in roots if (kind := self.memory(root))]
