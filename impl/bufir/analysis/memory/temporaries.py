"""How a function uses its allocations: where, which part, and whether an iteration fills what it reads."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bufir import ir
from bufir.analysis.integers.fact_mutator import FactMutator
from bufir.analysis.integers.facts import Checkpoint
from bufir.analysis.integers.linear import Linear
from bufir.analysis.memory.aliases import Aliases
from bufir.analysis.memory.effects import EffectTable
from bufir.analysis.size import LevelledMutator
from bufir.ir import Buffer, Expr, For, Seq, Stmt, Var
from bufir.ir.build import is_const
from bufir.ir.fields import Role, held


@dataclass(frozen=True, eq=False)
class Nest:
    """One body, and the statement it belongs to."""

    owner: Stmt | None
    body: Seq
    place: Checkpoint


class Use(NamedTuple):
    access: ir.Load | ir.Store
    indices: tuple[Linear, ...]
    path: tuple[Nest, ...]
    """The bodies around the access, the function's first."""
    place: Checkpoint
    level: int
    """How deep in the function the access is."""


@dataclass
class Temporary:
    buffer: Buffer
    depth: int
    """How many bodies are around the allocation."""
    uses: list[Use] = field(default_factory=list)
    """In the order of the walk, a store after the loads in it."""


class Temporaries(FactMutator, LevelledMutator, ir.AccessMutator):
    """The row-major allocations of a function that are only ever loaded and stored under their own name."""

    def __init__(self, function: ir.Function) -> None:
        super().__init__()
        self.found: dict[Buffer, Temporary] = {}
        self._effects = EffectTable()
        self._aliases = Aliases(function)
        self._depths: dict[Var, int] = {}
        self._path: tuple[Nest, ...] = ()
        self._owner: Stmt | None = None
        self.visit_function(function)

    def parts(self, form: Linear, depth: int) -> tuple[Linear, Linear]:
        """The terms of `form` that stay the same through the body at this depth, and the rest."""
        return form.partition(
            lambda atom: not atom.is_opaque and all(self._depths[var] <= depth for var in atom.variables)
        )

    def is_filled_first(self, temporary: Temporary, depth: int) -> bool:
        """Whether the body at this depth starts by writing every element that it reads."""
        first, *later = temporary.uses
        box = self._filled_box(first, depth) if isinstance(first.access, ir.Store) else None
        if box is None:
            return False
        filling = [nest for nest in first.path[depth:] if isinstance(nest.owner, For)][:1]
        others = [use for use in later if isinstance(use.access, ir.Load) and use.indices != first.indices]
        return all(self._lies_in(use, box) and not any(nest in use.path for nest in filling) for use in others)

    def _filled_box(self, store: Use, depth: int) -> list[tuple[Linear, Linear]] | None:
        """The first and last index on each axis of a box whose every element in bounds is sure to be written."""
        if store.access.predicate is not None:
            return None
        loops = {}
        for nest in store.path[depth:]:
            if isinstance(loop := nest.owner, For):
                with self.facts.at(store.path[depth - 1].place):
                    start, stop = self.facts.linear(loop.start), self.facts.linear(loop.stop)
                if self.parts(start, depth)[1].terms or self.parts(stop, depth)[1].terms:
                    return None
                loops[self.facts.variable(loop.var).latest] = start, stop - start
        box = []
        for index in store.indices:
            steady, varying = self.parts(index, depth)
            first, count = steady + varying.constant, Linear.of(1)
            # Like digits, each loop must step by just what the faster ones cover.
            for atom, step in sorted(varying.terms.items(), key=lambda term: term[1]):
                if atom not in loops or step != count.value or step < 1:
                    return None
                start, trips = loops.pop(atom)
                first, count = first + start * step, trips * step
            box.append((first, first + count - 1))
        # A loop that the index does not mention has to write the element only in its first iteration.
        if not all((trips.value or 0) > 0 for _, trips in loops.values()):
            return None
        firsts = [start - Linear.of(atom) for atom, (start, _) in loops.items()]
        return box if self._runs_if_in_bounds(store, depth, firsts) else None

    def _runs_if_in_bounds(self, store: Use, depth: int, given: list[Linear]) -> bool:
        """Whether a store runs wherever it is within its buffer and the forms `given` are not negative."""
        if any(self._effects[nest.body].jumps for nest in store.path[depth - 1 :]):
            return False
        with self.facts.at(store.path[depth - 1].place):
            for index, extent in zip(store.indices, store.access.buffer.shape, strict=True):
                given = [*given, index, self.facts.linear(extent) - index - 1]
            for form in given:
                self.facts.assume_nonnegative(form)
            return all(self._is_entered(nest) for nest in store.path[depth:])

    def _is_entered(self, nest: Nest) -> bool:
        match nest.owner:
            case ir.If(condition, then):
                return nest.body is then and self.facts.proves(condition)
            case ir.Block(body=body, where=where, axes=axes):
                is_due = nest.body is body or all(self._is_at_start(axis) for axis in axes)
                return is_due and (where is None or self.facts.proves(where))
        return isinstance(nest.owner, (For, ir.Attr))

    def _is_at_start(self, axis: ir.Axis) -> bool:
        offset = self.facts.variable(axis.var) - self.facts.linear(axis.domain.start)
        return axis.kind is not ir.AxisKind.REDUCE or self.facts.decide_sign(ir.EQ, offset) is True

    def _lies_in(self, load: Use, box: list[tuple[Linear, Linear]]) -> bool:
        holds = self.facts.is_nonnegative
        with self.facts.at(load.place):
            for index, extent, (first, last) in zip(load.indices, load.access.buffer.shape, box, strict=True):
                if not (holds(index - first) or holds(-first)):
                    return False
                if not (holds(last - index) or holds(last + 1 - self.facts.linear(extent))):
                    return False
        return True

    # The walk

    def visit_stmt(self, node: Stmt) -> Stmt:
        outer, self._owner = self._owner, node
        new = super().visit_stmt(node)
        self._owner = outer
        return new

    def visit_seq(self, node: Seq) -> Seq:
        outer = self._path
        self._path += (Nest(self._owner, node, self.facts.checkpoint()),)
        super().visit_seq(node)
        self._path = outer
        return node

    def visit_var_def(self, var: Var) -> Var:
        self._depths[var] = len(self._path) + 1
        return var

    def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> Buffer:
        is_plain = not buffer.strides and is_const(buffer.elem_offset, 0)
        if is_plain and self._aliases.is_allocation(buffer.data) and not self._aliases.is_aliased(buffer.data):
            self.found[buffer] = Temporary(buffer, len(self._path))
        return buffer

    def visit_access(self, node: ir.Access) -> ir.Access:
        assert isinstance(node, ir.Load | ir.Store)
        node.mutate_children(self)
        if temporary := self.found.get(node.buffer):
            indices = tuple([self.facts.linear(index) for index in node.indices])
            temporary.uses.append(Use(node, indices, self._path, self.facts.checkpoint(), self.level))
        return node

    def visit_extension_stmt(self, node: Stmt) -> Stmt:
        self._give_up(node)
        return super().visit_extension_stmt(node)

    def visit_extension_expr(self, node: Expr) -> Expr:
        self._give_up(node)
        return super().visit_extension_expr(node)

    def _give_up(self, node: Stmt | Expr) -> None:
        """On the buffers that `node` may reach other than by a load or a store."""
        reached = [*held(node, Role.BUFFER_USE), *ir.declared_effects(node).reads, *ir.declared_effects(node).writes]
        roots = self._aliases.roots([each.data if isinstance(each, Buffer) else each for each in reached])
        if roots:
            self.found = {buffer: each for buffer, each in self.found.items() if buffer.data not in roots}
