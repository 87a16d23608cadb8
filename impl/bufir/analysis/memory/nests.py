"""What the passes that reshape loop nests need to know of them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import inf, isfinite

from bufir import ir
from bufir.analysis.cost import trips
from bufir.analysis.integers.facts import Facts
from bufir.analysis.integers.speculation import can_speculate
from bufir.analysis.memory.dependence import Dependences
from bufir.analysis.memory.footprints import Footprints
from bufir.analysis.size import LevelledMutator, depth, size
from bufir.ir import Expr, For, Load, Seq, Stmt, Store, Var
from bufir.ir.fields import is_extension_class
from bufir.ir.layout import fits_layout
from bufir.ir.walk import statements, subexpressions, variables
from bufir.limits import MAX_RANK

MAX_NEST_SIZE = 2048
"""Nodes in a nest that is reshaped, which keeps the cost of these passes linear."""
MAX_LOOPS = MAX_RANK
"""In such a nest. A buffer can have an axis for each."""
NEAR = 4
"""The largest stride, in elements, at which vector code still pays."""
MIN_LANES = 4
"""In a vector that the code generator writes."""
LONG_ROW = 128
"""Elements of a row whose ragged end costs little."""
SHORT_REDUCTION = 27
"""Steps in a reduction that is written out in full, so that the loop round it becomes the vector loop."""
MAX_ZIPPED = 15
"""Stores of neighbouring elements that the code generator makes into stores of whole vectors."""
MIN_SHARED = 1 << 17
"""Iterations of a nest that is worth cutting up so that threads can share it."""

_PLAIN = (Store, For, ir.If, ir.Bind, ir.AllocBuffer, ir.DeclBuffer)


class NestMutator(LevelledMutator):
    """Works on each outermost loop that is small, and has no blocks, jumps, calls or assertions."""

    def __init__(self, function: ir.Function) -> None:
        super().__init__()
        self.encoding = function.encoding
        self.dependences = Dependences(function)

    def rewritten(self, loop: For) -> Stmt | None:
        """What takes the place of `loop`. With None it stays, and the loops within it are offered."""
        raise NotImplementedError

    def visit_nest(self, nest: For) -> Stmt:
        return each_loop(nest, self.rewritten)

    def overlapping_loads(self, store: Store) -> list[Load]:
        """Those in the value of `store` that may read its memory."""
        aliases = self.dependences.footprints.aliases
        return [each for each in loads(store.value) if aliases.may_alias(each.buffer.data, store.buffer.data)]

    def visit_expr(self, node: Expr) -> Expr:
        return node

    def visit_for(self, node: For) -> Stmt:
        if not is_plain(node):
            return super().visit_for(node)
        new = self.visit_nest(node)
        return new if new is node or self.has_room(depth(new)) else node


def each_loop(stmt: Stmt, rewrite: Callable[[For], Stmt | None]) -> Stmt:
    """Offer `rewrite` the loops of a plain nest, outermost first. Where it returns None, go on within."""
    if isinstance(stmt, Seq):
        stmts = tuple([each_loop(each, rewrite) for each in stmt.stmts])
        return stmt if stmts == stmt.stmts else Seq(stmts)
    if isinstance(stmt, ir.If):
        return ir.updated(stmt, then=each_loop(stmt.then, rewrite), otherwise=each_loop(stmt.otherwise, rewrite))
    if isinstance(stmt, For):
        return rewrite(stmt) or ir.updated(stmt, body=each_loop(stmt.body, rewrite))
    return stmt


def is_rectangular(nest: Sequence[For], footprints: Footprints) -> bool:
    """Whether all bounds of a perfect nest can be evaluated ahead of it, and mean the same there."""
    bounds = [bound for loop in nest for bound in (loop.start, loop.stop)]
    if not all(map(fits_layout, bounds)) or variables(*bounds) & {loop.var for loop in nest}:
        return False
    with footprints.facts.at(footprints.iterations[nest[0].var].place):
        return all(can_speculate(bound, footprints.facts) for bound in bounds[2:])


def is_plain(nest: For) -> bool:
    if size(nest, MAX_NEST_SIZE) > MAX_NEST_SIZE:
        return False
    stmts = statements(nest)
    if any(map(is_extension_class, set(map(type, subexpressions(nest))))):
        return False
    return all(isinstance(each, _PLAIN) for each in stmts) and sum(isinstance(each, For) for each in stmts) <= MAX_LOOPS


def has_nested_loops(root: Stmt) -> bool:
    return any(isinstance(each, For) and has_loops(each.body) for each in statements(root))


def has_loops(root: Stmt) -> bool:
    return any(isinstance(each, For) for each in statements(root))


def perfect_nest(loop: For) -> list[For]:
    """`loop`, and each loop that is the whole body of the one before."""
    nest = [loop]
    while len(stmts := nest[-1].body.stmts) == 1 and isinstance(stmts[0], For):
        nest.append(stmts[0])
    return nest


def sole_store(loop: For) -> Store | None:
    """The whole body of `loop`, if that is one unconditional store of a scalar, whose place no load decides."""
    match loop.body.stmts:
        case [Store(predicate=None) as store] if all(map(fits_layout, store.indices)):
            return store if all(each.dtype.lanes == 1 for each in subexpressions(store)) else None
    return None


def init_of(first: For, loop: For, update: Store) -> Store | None:
    """All of `first` in terms of `loop`, if it only sets to a constant the elements that `update` writes in `loop`."""
    match first.body.stmts:
        case [Store(value=ir.IntImm() | ir.FloatImm(), predicate=None)] if first.var.dtype is loop.var.dtype:
            (init,) = ir.instantiate(first.body, {first.var: loop.var}).stmts
        case _:
            return None
    if not isinstance(init, Store) or not is_same_element(init, update):
        return None
    has_same_range = ir.structural_equal(first.start, loop.start) and ir.structural_equal(first.stop, loop.stop)
    return init if has_same_range and all(map(fits_layout, (first.start, first.stop, *init.indices))) else None


def nested(loops: Sequence[For], body: Stmt) -> Stmt:
    """The headers of `loops`, outermost first, round `body`."""
    for loop in reversed(loops):
        body = replace(loop, body=ir.as_seq(body))
    return body


def loads(root: Expr | Stmt) -> list[Load]:
    return [each for each in subexpressions(root) if isinstance(each, Load)]


def certain_loads(value: Expr) -> list[Load]:
    """Some of the loads that every evaluation of `value` makes."""
    match value:
        case Load():
            return [value]
        case ir.Logical(operand, _) | ir.Conversion(operand):
            return certain_loads(operand)
        case ir.Binary(a, b):
            return certain_loads(a) + certain_loads(b)
        case ir.Call(args=args):
            return [load for arg in args for load in certain_loads(arg)]
    return []


def is_same_element(a: ir.Access, b: ir.Access) -> bool:
    is_plain = a.buffer is b.buffer and a.predicate is None and b.predicate is None
    return is_plain and all(map(ir.structural_equal, a.indices, b.indices))


def accumulations(loop: For) -> list[Store]:
    """The stores that update one element again in each iteration. This is a guide to what pays, not a proof."""
    varying, own = {loop.var}, set()
    found = []
    for stmt in statements(loop.body):
        if isinstance(stmt, ir.Bind) and varying & variables(stmt.value):
            varying.add(stmt.var)
        elif isinstance(stmt, ir.AllocBuffer):
            own.add(stmt.buffer)
        elif isinstance(stmt, Store) and stmt.buffer not in own:
            is_update = any(load.buffer is stmt.buffer for load in loads(stmt.value))
            found += [stmt] if is_update and not varying & variables(*stmt.indices) else []
    return found


def is_register_tile(update: Store, strips: Sequence[For]) -> bool:
    """Whether the rows and lanes of a local buffer, as `pack-operands` makes them, are all that `strips` go over."""
    is_tile = [each.kind for each in strips] == [ir.LoopKind.UNROLLED, ir.LoopKind.VECTORIZED]
    return is_tile and update.buffer.scope == "local" and update.indices == tuple([each.var for each in strips])


def stride(access: ir.Access, var: Var) -> float:
    """How many elements apart the access is in consecutive iterations; infinite if that is no known constant."""
    if var not in variables(*access.indices):
        return 0
    *outer, last = access.indices
    if var in variables(*outer) or access.buffer.strides:
        return inf
    return abs(_slope(last, var))


def flat_step(access: ir.Access, var: Var) -> float:
    """How many elements the access moves in an iteration, over all its axes; infinite if that is no known constant."""
    steps, size = [], inf if access.buffer.strides else 1.0
    for index, extent in zip(reversed(access.indices), reversed(access.buffer.shape), strict=True):
        if var in variables(index):
            steps.append(_slope(index, var) * size)
        size *= extent.value if isinstance(extent, ir.IntImm) and extent.value else inf
    return sum(steps) if all(map(isfinite, steps)) else inf


def has_flat_rows(access: ir.Access, rows: For, across: For) -> bool:
    """Whether each row of `across` follows the last in memory."""
    steps = flat_step(access, rows.var), flat_step(access, across.var)
    return steps == (trips(across), 1) and rows.var.dtype.bits >= 32


def is_zippable(step: float, length: int) -> bool:
    """Whether whole vectors pay for a load that moves by `step` with each row of `length` stores."""
    return abs(step) <= 2 * length


def _slope(index: Expr, var: Var) -> float:
    """How much an index that uses `var` grows with it; infinite if that is no known constant."""
    form = Facts().linear(index)
    steps = [(atom, step) for atom, step in form.terms.items() if var in atom.variables]
    return steps[0][1] if len(steps) == 1 and steps[0][0].var is var and not form.is_opaque else inf


def widest_stride(body: Store | Seq, var: Var) -> float:
    stores = [each for each in statements(body) if isinstance(each, Store)]
    return max([stride(each, var) for each in (*loads(body), *stores)], default=0)


def reorders_freely(update: Store, loop: For) -> bool:
    """Whether the C compiler can make vectors of the reduction over `loop` itself, as it may with integers."""
    is_associative = update.value.dtype.is_integer and isinstance(update.value, (ir.Add, ir.Min, ir.Max, ir.Bitwise))
    return is_associative and (trips(loop) or 32) >= 32 and widest_stride(update, loop.var) <= 1


def shares_a_load(body: Stmt, var: Var) -> bool:
    """Whether all iterations read some element that the loops within them move over."""
    return any(variables(*load.indices) and var not in variables(*load.indices) for load in loads(body))
