"""A cheap look at a program, which leaves for the run only the promises that it cannot see to be kept."""

from collections.abc import Collection, Iterator, Sequence
from functools import cached_property, lru_cache, reduce
from typing import NamedTuple

from bufir import codes, ir
from bufir.codes import ErrorCode
from bufir.extension import on_change
from bufir.ir.walk import statements
from irtrial.oracle.promises.forms import Form, Forms
from irtrial.oracle.promises.injectivity import determine
from irtrial.oracle.promises.rules import Bookkeeping, Rules, is_concurrent, spatial_axes


class Plan:
    """What it settles holds for all sizes and all data. `overlapping` says whether the arguments share memory."""

    def __init__(self, module: ir.Module, allow: Collection[str] = (), *, overlapping: bool = False) -> None:
        self.checked = frozenset(codes.PROMISES).difference(allow)
        self.rules: dict[ir.Stmt, Rules] = {}
        """Those of the function that holds each block and concurrent loop."""
        self.domains: set[ir.Block] = set()
        """The blocks whose axes may leave their domains."""
        self.regions: set[ir.Block] = set()
        """The blocks that may access what they do not declare."""
        self.races: dict[ir.Stmt, set[ir.Var]] = {}
        """The loops that may race, each with the roots of which every iteration has its own copy."""
        self.spatial: dict[ir.Stmt, ir.Stmt] = {}
        """The blocks whose instances may write one element, each with the outermost loop that repeats it."""
        self.doubts: dict[ir.Node, set[ErrorCode]] = {}
        """For each access, the promises that it may break."""
        stmts = [stmt for function in module.functions for stmt in statements(function.body)]
        if any(isinstance(stmt, ir.Block) or is_concurrent(stmt) for stmt in stmts):
            callees = {stmt.callee for stmt in stmts if isinstance(stmt, ir.Invoke)}
            for function in module.functions:
                is_called = function.name in callees
                _Survey(self, function, overlapping or is_called, is_called).visit_stmt(function.body)

    def __bool__(self) -> bool:
        """Whether anything is left for the run."""
        return bool(self.domains or self.regions or self.races or self.spatial)

    def may_break(self, access: ir.Node, *promises: ErrorCode) -> bool:
        """One that the program does not spell, as in an expansion, may break any."""
        return not self.doubts.get(access, self.checked).isdisjoint(promises)


def plan_of(module: ir.Module, allow: Collection[str], overlapping: bool) -> Plan:
    """The same object for a program that is run again, as on each input of a check."""
    return _plan_of(module.functions, frozenset(allow), overlapping)


@lru_cache(maxsize=4)
def _plan_of(functions: tuple[ir.Function, ...], allow: frozenset[str], overlapping: bool) -> Plan:
    return Plan(ir.Module(functions), allow, overlapping=overlapping)


on_change(_plan_of.cache_clear)


class _Access(NamedTuple):
    node: ir.Load | ir.Store
    root: ir.Var
    indices: tuple[Form, ...]
    guard: ir.Expr | None
    """The condition of the innermost `if` that holds it."""
    is_hidden: bool = False
    """Whether a block around it declares two empty lists, which keeps it out of those that TVM infers further out."""


class _Inside(NamedTuple):
    """What a statement holds."""

    accesses: list[_Access]
    """Less those of memory that it allocates."""
    is_opaque: bool
    """Whether it may access memory otherwise, by a call or a node of an extension."""


class _Survey(ir.Visitor):
    def __init__(self, plan: Plan, function: ir.Function, overlapping: bool, is_called: bool) -> None:
        self.plan, self.rules, self.is_called = plan, Rules(function), is_called
        scalars = [each for each in function.params if isinstance(each, ir.Var)]
        self.forms = Forms([*scalars, *function.size_vars], function)
        self.overlapping = {self.rules.root(each) for each in function.params if overlapping}
        self.accesses: list[_Access] = []
        self.allocated: list[ir.Var] = []
        self.opaque_nodes = 0
        self.repeater: tuple[ir.For, int] | None = None
        """The outermost loop within the innermost block, and its depth."""
        self.guard: ir.Expr | None = None
        self.must_record = 0
        """How many statements around this one make a promise about accesses."""

    @cached_property
    def sunk(self) -> dict[ir.Stmt, set[ir.Var]]:
        return self.rules.sunk()

    # The walk

    def record(self, node: ir.Load | ir.Store) -> None:
        # A callee cannot see what its callers promise.
        self.plan.doubts.setdefault(node, set(self.plan.checked if self.is_called else ()))
        if self.must_record and not isinstance(node.buffer, Bookkeeping):
            indices = tuple(map(self.forms.of_index, node.indices))
            self.accesses.append(_Access(node, self.rules.root(node.buffer), indices, self.guard))

    def visit_load(self, node: ir.Load) -> None:
        super().visit_load(node)
        self.record(node)

    def visit_store(self, node: ir.Store) -> None:
        super().visit_store(node)
        self.record(node)

    def visit_bind(self, node: ir.Bind) -> None:
        super().visit_bind(node)
        self.forms.define(node.var, node.value)

    def visit_if(self, node: ir.If) -> None:
        self.visit_expr(node.condition)
        outer, self.guard = self.guard, node.condition
        self.visit_seq(node.then)
        self.guard = outer
        self.visit_seq(node.otherwise)

    def visit_buffer_def(self, buffer: ir.Buffer, alloc_data: bool) -> None:
        if alloc_data and self.rules.root(buffer) is buffer.data:
            self.allocated.append(buffer.data)

    def visit_invoke(self, node: ir.Invoke) -> None:
        self.opaque_nodes += 1
        super().visit_invoke(node)

    def visit_extension_stmt(self, node: ir.Stmt) -> None:
        self.note_effects(node)
        super().visit_extension_stmt(node)

    def visit_extension_expr(self, node: ir.Expr) -> None:
        self.note_effects(node)
        super().visit_extension_expr(node)

    def note_effects(self, node: ir.Node) -> None:
        effects = ir.declared_effects(node)
        self.opaque_nodes += bool(effects.reads or effects.writes)

    def inside(self, bodies: Sequence[ir.Stmt], allocs: Sequence[ir.Buffer] = ()) -> _Inside:
        accesses, allocated, opaque_nodes = len(self.accesses), len(self.allocated), self.opaque_nodes
        self.allocated += [buffer.data for buffer in allocs]
        self.must_record += 1
        for body in bodies:
            self.visit_stmt(body)
        self.must_record -= 1
        own = set(self.allocated[allocated:])
        shared = [each for each in self.accesses[accesses:] if each.root not in own]
        return _Inside(shared, self.opaque_nodes > opaque_nodes)

    def visit_for(self, node: ir.For) -> None:
        self.visit_expr(node.start)
        self.visit_expr(node.stop)
        self.forms.depth += 1
        self.forms.define_counter(node)
        outer, self.repeater = self.repeater, self.repeater or (node, self.forms.depth)
        if is_concurrent(node) and codes.DATA_RACE in self.plan.checked:
            self.plan.rules[node], inside = self.rules, self.inside([node.body])
            if self.may_collide(inside, [self.forms.of(node.var)], self.forms.depth, codes.DATA_RACE):
                self.plan.races[node] = self.sunk.get(node, set())
        else:
            self.visit_stmt(node.body)
        self.repeater = outer
        self.forms.depth -= 1

    def visit_block(self, node: ir.Block) -> None:
        plan, checked = self.plan, self.plan.checked
        plan.rules[node] = self.rules
        for operand in (*filter(None, [node.where]), *[axis.value for axis in node.axes]):
            self.visit_expr(operand)
        for axis in node.axes:
            self.forms.define(axis.var, axis.value)
        for match in node.matches:
            self.visit_region(match.source)
        repeater, self.repeater = self.repeater, None
        first = len(self.accesses)
        inside = self.inside([node.init, node.body], node.allocs)
        self.repeater = repeater
        if node.states_both and not node.reads and not node.writes:
            self.accesses[first:] = [each._replace(is_hidden=True) for each in self.accesses[first:]]

        if codes.AXIS_OUT_OF_DOMAIN in checked and not all(self.keeps_domain(node, axis) for axis in node.axes):
            plan.domains.add(node)
        if codes.UNDECLARED_ACCESS in checked and self.may_stray(node, inside):
            plan.regions.add(node)
        if codes.SPATIAL_AXIS_CONFLICT in checked and repeater and (axes := spatial_axes(node)):
            stores = inside._replace(accesses=[each for each in inside.accesses if isinstance(each.node, ir.Store)])
            goals = [self.forms.of(axis.var) for axis in axes]
            if self.may_collide(stores, goals, repeater[1], codes.SPATIAL_AXIS_CONFLICT):
                plan.spatial[node] = repeater[0]

    # The promises

    def doubt(self, accesses: Sequence[_Access], promise: ErrorCode) -> bool:
        for access in accesses:
            self.plan.doubts[access.node].add(promise)
        return bool(accesses)

    def may_collide(self, inside: _Inside, goals: Sequence[Form], depth: int, promise: ErrorCode) -> bool:
        """Whether a store and an access may meet at different values of `goals`."""
        if inside.is_opaque:
            self.doubt(inside.accesses, promise)
            return True
        groups: dict[ir.Var | None, list[_Access]] = {}
        for access in inside.accesses:
            groups.setdefault(None if access.root in self.overlapping else access.root, []).append(access)
        written = [group for group in groups.values() if any(isinstance(each.node, ir.Store) for each in group)]
        unclear = [group for group in written if not self.tell_apart(group, goals, depth)]
        return self.doubt([access for group in unclear for access in group], promise)

    def tell_apart(self, accesses: Sequence[_Access], goals: Sequence[Form], depth: int) -> bool:
        buffer, root = accesses[0].node.buffer, accesses[0].root
        # Only a row-major buffer that stays where it is has one element for each index.
        is_plain = not buffer.strides and buffer.data is root and buffer in self.placed_once
        if not is_plain or any(each.node.buffer is not buffer for each in accesses):
            return determine((), goals, depth)
        indices = {each.indices for each in accesses}
        return (
            determine(indices, goals, depth)
            or (any(each.guard for each in accesses) and determine(set(map(self.guarded, accesses)), goals, depth))
            or determine({tuple([index.without_digits() for index in each]) for each in indices}, goals, depth)
        )

    def guarded(self, access: _Access) -> tuple[Form, ...]:
        """Its indices, with what its guard says of them. A split loop's last tile would otherwise reach too far."""
        margins = list(self.nonnegative(access.guard))
        return tuple([reduce(self.forms.given, margins, index) for index in access.indices])

    @cached_property
    def placed_once(self) -> set[ir.Buffer]:
        """The buffers that lie in the same place for as long as their memory lasts."""
        buffers = set(self.rules.function.buffer_params)
        for stmt in statements(self.rules.function.body):
            match stmt:
                case ir.Block(allocs=allocs):
                    buffers.update(allocs)
                case ir.AllocBuffer(buffer):
                    buffers.add(buffer)
                case ir.DeclBuffer(buffer) if all(isinstance(part, ir.IntImm) for part in buffer.layout):
                    buffers.add(buffer)
        return buffers

    def keeps_domain(self, block: ir.Block, axis: ir.Axis) -> bool:
        margins = self.margins(self.forms.of(axis.var), axis.domain)
        return all(
            margin.least() >= 0 or any(margin.plus(known, -1).least() >= 0 for known in self.nonnegative(block.where))
            for margin in margins
        )

    def nonnegative(self, condition: ir.Expr | None) -> Iterator[Form]:
        """Forms that are not negative where `condition` holds."""
        match condition:
            case ir.And(a, b):
                yield from (*self.nonnegative(a), *self.nonnegative(b))
            case ir.LT(low, high) | ir.LE(low, high) | ir.GT(high, low) | ir.GE(high, low) if low.dtype.is_integer:
                strict = isinstance(condition, ir.LT | ir.GT)
                yield self.forms.of(high).plus(self.forms.of(low), -1).shifted(-strict)

    def margins(self, value: Form, bounds: ir.Range) -> tuple[Form, Form]:
        """Neither is negative if `value` lies within `bounds`."""
        first = self.forms.of(bounds.start)
        last = first if bounds.stop is None else self.forms.of(bounds.stop).shifted(-1)
        return value.plus(first, -1), last.plus(value, -1)

    def may_stray(self, block: ir.Block, inside: _Inside) -> bool:
        promised = [self.rules.promised_regions(block, store=store) for store in (False, True)]
        if promised == [None, None]:
            return False
        # When TVM takes a reduction apart, the pieces that update a thread's accumulator declare only its store.
        updated = [region for region in block.writes if region.buffer.scope == "local"]
        strays = [
            access
            for access in inside.accesses
            if (regions := promised[isinstance(access.node, ir.Store)]) is not None
            and not access.is_hidden
            and not any(self.covers(region, access) for region in updated if isinstance(access.node, ir.Load))
            and not any(self.covers(region, access) for region in regions)
        ]
        exempt = self.rules.accumulators(block) if strays else ()
        strays = [each for each in strays if isinstance(each.node, ir.Store) or each.root not in exempt]
        return self.doubt(strays, codes.UNDECLARED_ACCESS) or inside.is_opaque

    def covers(self, region: ir.Region, access: _Access) -> bool:
        buffer = access.node.buffer
        if region.buffer is buffer and all(map(self.is_point, region.ranges, access.indices)):
            return True
        return region.buffer is buffer and all(
            all(margin.least() >= 0 for margin in self.margins(index, bounds)) or self.is_whole(bounds, extent)
            for index, bounds, extent in zip(access.indices, region.ranges, buffer.shape, strict=True)
        )

    def is_point(self, bounds: ir.Range, index: Form) -> bool:
        return bounds.stop is None and self.forms.of(bounds.start) == index

    def is_whole(self, bounds: ir.Range, extent: ir.Expr) -> bool:
        """An index that leaves such a range is out of bounds, which is found first."""
        before, _ = self.margins(Form(), bounds)
        _, after = self.margins(self.forms.of(extent).shifted(-1), bounds)
        return before.least() >= 0 and after.least() >= 0
