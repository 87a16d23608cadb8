format: 1
arm: unified
written_by: model
attempts:
  needless-fill:
    edits:
    - old: |2
            before = [stmt for tile in tiles for stmt in (AllocBuffer(tile.buffer), tile.copy_in())]
      new: |2
            before: list[Stmt] = []
            for tile in tiles:
                before.append(AllocBuffer(tile.buffer))
                if needs_fill(nest, tile):
                    before.append(tile.copy_in())
    - old: |2


        def staged(nest: Stmt, params: Sequence[Buffer]) -> list[Stmt]:
      new: |2


        def lane(index: Expr, k: int) -> Expr | None:
            """Lane `k` of `index`, if it can be told. A scalar is the same in every lane."""
            if index.dtype.lanes == 1:
                return index
            if isinstance(index, Ramp):
                return add(index.base, mul(index.stride, k))
            if isinstance(index, Broadcast):
                return index.value
            if isinstance(index, Binary):
                a, b = lane(index.a, k), lane(index.b, k)
                return None if a is None or b is None else type(index)(a, b)
            return None


        def only_value(expr: Expr | None, loops: Sequence[For]) -> int | None:
            bounds = None if expr is None else interval(expr, loops)
            return bounds[0] if bounds is not None and bounds[0] == bounds[1] else None


        def points_at(indices: tuple[Expr, ...], loops: Sequence[For]) -> set[Point] | None:
            """The elements that `indices` name, if they are known and the same throughout `loops`."""
            points: set[Point] = set()
            for k in range(indices[-1].dtype.lanes if indices else 1):
                values = [only_value(lane(index, k), loops) for index in indices]
                if None in values:
                    return None
                points.add(tuple(value for value in values if value is not None))
            return points


        class FillTracer(Visitor):
            """Follows a nest in the order in which it runs, to see what becomes of a tile's first contents.

            Boxes cannot tell: a store may leave holes in its box, may not run, or may come after a load.
            """

            def __init__(self, nest: Stmt, tile: Tile) -> None:
                self.source = tile.source
                self.unwritten: set[Point] = set(product(*(range(low, high + 1) for low, high in tile.box)))
                self.fill_is_read = False
                self.iterations: list[For] = []  # The enclosing loops, each cut down to its current iteration.
                self.budget = MAX_TRACED
                self.visit_stmt(nest)

            def unwritten_after(self, body: Seq) -> set[Point]:
                """Follow code that may not run, without counting on its stores afterwards."""
                before = self.unwritten
                self.visit_stmt(body)
                after, self.unwritten = self.unwritten, before
                return after

            def visit_for(self, node: For) -> None:
                if not any(site.buffer is self.source for site in SiteFinder(node).sites):
                    return
                self.visit_expr(node.start)
                self.visit_expr(node.stop)
                start, stop = only_value(node.start, self.iterations), only_value(node.stop, self.iterations)
                if start is None or stop is None:
                    self.unwritten_after(node.body)
                    return
                for value in range(start, stop):
                    if self.fill_is_read or not self.unwritten:
                        return
                    if self.budget == 0:
                        self.unwritten_after(node.body)
                        return
                    self.budget -= 1
                    dtype = node.var.dtype
                    self.iterations.append(updated(node, start=IntImm(value, dtype=dtype), stop=IntImm(value + 1, dtype=dtype)))
                    self.visit_stmt(node.body)
                    self.iterations.pop()

            def visit_if(self, node: If) -> None:
                self.visit_expr(node.condition)
                self.unwritten = self.unwritten_after(node.then) | self.unwritten_after(node.otherwise)

            def visit_access_load(self, node: AccessLoad) -> None:
                node.visit_children(self)
                if node.buffer is self.source and self.unwritten:
                    points = points_at(node.indices, self.iterations)
                    if points is None or points & self.unwritten:
                        self.fill_is_read = True

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                if node.buffer is self.source and node.predicate is None:
                    self.unwritten = self.unwritten - (points_at(node.indices, self.iterations) or set())


        def needs_fill(nest: Stmt, tile: Tile) -> bool:
            """Whether the nest, or the copy back, may read an element of the tile that the nest has not written."""
            trace = FillTracer(nest, tile)
            return trace.fill_is_read or bool(trace.unwritten)


        def staged(nest: Stmt, params: Sequence[Buffer]) -> list[Stmt]:
    - old: |
        Box = tuple[Interval, ...]
      new: |
        Box = tuple[Interval, ...]
        Point = tuple[int, ...]
    - old: |
        """The most tiles in use at once."""

        Box = tuple[Interval, ...]
      new: |
        """The most tiles in use at once."""

        MAX_TRACED = 4096
        """The most iterations that are followed one by one to show that a fill is needless."""

        Box = tuple[Interval, ...]
    - old: |
        from bufir.ir import INT32, AllocBuffer, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var
        from irtrial.study.toolkit import Interval, add, allocation, extents, interval
      new: |
        from bufir.ir import INT32, AllocBuffer, Binary, Broadcast, Buffer, Expr, For, Function, If, IntImm, Ramp, Seq, Stmt, Var
        from irtrial.study.toolkit import Interval, add, allocation, extents, interval, mul
    - old: |
        from dataclasses import dataclass
      new: |
        from dataclasses import dataclass
        from itertools import product
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
        The first copy is skipped if the loop is sure to write every element of the box, and to do so before reading it.
  slow-scratch:
    edits:
    - old: |2
                body += staged(stmt, function.buffer_params) if isinstance(stmt, For) else [stmt]
      new: |2
                if isinstance(stmt, AllocBuffer) and all(isinstance(extent, IntImm) for extent in stmt.buffer.shape):
                    scratch[stmt.buffer] = stmt
                if not isinstance(stmt, For):
                    body.append(stmt)
                    continue
                tiles = choose_tiles(stmt, function.buffer_params, list(scratch), Seq(tuple(body)))
                for tile in tiles:
                    if tile.doubtful:
                        body.insert(body.index(scratch[tile.source]) + 1, tile.primer())
                body += staged(stmt, tiles)
    - old: |2
            body: list[Stmt] = []
      new: |2
            body: list[Stmt] = []
            scratch: dict[Buffer, Stmt] = {}
    - old: |
        def staged(nest: Stmt, params: Sequence[Buffer]) -> list[Stmt]:
            tiles = choose_tiles(nest, params)
      new: |
        def staged(nest: Stmt, tiles: Sequence[Tile]) -> list[Stmt]:
    - old: |2
            for param in params:
                tile = make_tile(param, [site for site in sites if site.buffer is param])
      new: |2
            for source in (*params, *scratch):
                tile = make_tile(source, [site for site in sites if site.buffer is source], history if source in scratch else None)
    - old: |
        def choose_tiles(nest: Stmt, params: Sequence[Buffer]) -> list[Tile]:
      new: |
        def choose_tiles(nest: Stmt, params: Sequence[Buffer], scratch: Sequence[Buffer], history: Seq) -> list[Tile]:
    - old: |2
            return Tile(source, box, allocation(f"{source.name}_tile", source.dtype, shape), saving)
      new: |2
            return Tile(source, box, allocation(f"{source.name}_tile", source.dtype, shape), saving, tuple(blank), tuple(doubtful))
    - old: |2
            saving = sum(site.weight for site in sites) - 2 * volume(box)
      new: |2
            blank: list[Point] = []
            doubtful: list[Point] = []
            if history is not None:
                for point in points_of(box):
                    if not may_touch(history, source, point):
                        blank.append(point)
                    elif not surely_writes(history, source, point):
                        doubtful.append(point)
            saving = sum(site.weight for site in sites) - 2 * volume(box) - len(doubtful)
    - old: |
        def make_tile(source: Buffer, sites: Sequence[Site]) -> Tile | None:
            """A tile that serves all these sites, if one fits and pays for its copies."""
      new: |
        def make_tile(source: Buffer, sites: Sequence[Site], history: Seq | None) -> Tile | None:
            """A tile that serves all these sites, if one fits and pays for its copies.

            `history` is the code that runs before the nest, or `None` if `source` has its values from the start.
            """
    - old: |2
                return self.sweep(lambda at: AccessStore(BufferAccess(self.buffer, self.local(at)), AccessLoad(BufferAccess(self.source, at))))
      new: |2
                def fill(at: tuple[Expr, ...], blank: bool = False) -> Stmt:
                    value = const(0, self.source.dtype) if blank else AccessLoad(BufferAccess(self.source, at))
                    return AccessStore(BufferAccess(self.buffer, self.local(at)), value)

                if not self.blank:
                    return self.sweep(fill)
                return Seq(tuple(fill(indices_of(point), point in self.blank) for point in points_of(self.box)))
    - old: |2
                return nest

            def copy_in(self) -> Stmt:
      new: |2
                return nest

            def primer(self) -> Stmt:
                """Gives the doubtful elements a value. It must run ahead of every other access to the source."""
                zero = const(0, self.source.dtype)
                return Seq(tuple(AccessStore(BufferAccess(self.source, indices_of(point)), zero) for point in self.doubtful))

            def copy_in(self) -> Stmt:
    - old: |2
            saving: float
      new: |2
            saving: float
            blank: tuple[Point, ...]
            """The elements of the source that have no value before the nest."""
            doubtful: tuple[Point, ...]
            """Those that may or may not have one."""
    - old: |2
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0))


        @dataclass(frozen=True)
        class Tile:
      new: |2
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0))


        def lane(index: Expr, k: int) -> Expr | None:
            """Lane `k` of `index`, if it can be told. A scalar is the same in every lane."""
            if index.dtype.lanes == 1:
                return index
            if isinstance(index, Ramp):
                return add(index.base, mul(index.stride, k))
            if isinstance(index, Broadcast):
                return index.value
            if isinstance(index, Binary):
                a, b = lane(index.a, k), lane(index.b, k)
                return None if a is None or b is None else type(index)(a, b)
            return None


        def only_value(expr: Expr | None, loops: Sequence[For]) -> int | None:
            bounds = None if expr is None else interval(expr, loops)
            return bounds[0] if bounds is not None and bounds[0] == bounds[1] else None


        def iteration(loop: For, value: int) -> For:
            """`loop`, cut down to one iteration."""
            return updated(loop, start=IntImm(value, dtype=loop.var.dtype), stop=IntImm(value + 1, dtype=loop.var.dtype))


        def may_touch(stmt: Stmt, buffer: Buffer, point: Point, loops: tuple[For, ...] = ()) -> bool:
            boxes = [replace(site, loops=(*loops, *site.loops)).box for site in SiteFinder(stmt).sites if site.buffer is buffer]
            return any(box is None or all(low <= at <= high for at, (low, high) in zip(point, box, strict=True)) for box in boxes)


        def surely_writes(stmt: Stmt, buffer: Buffer, point: Point, loops: tuple[For, ...] = ()) -> bool:
            """Whether `stmt` gives the element a value on every path. Each of `loops` is a single iteration."""
            if isinstance(stmt, Seq):
                return any(surely_writes(each, buffer, point, loops) for each in stmt.stmts)
            if isinstance(stmt, If):
                return all(surely_writes(arm, buffer, point, loops) for arm in (stmt.then, stmt.otherwise))
            if isinstance(stmt, For) and may_touch(stmt, buffer, point, loops):
                start, stop = only_value(stmt.start, loops), only_value(stmt.stop, loops)
                if start is None or stop is None:
                    return False
                return any(surely_writes(stmt.body, buffer, point, (*loops, iteration(stmt, value))) for value in range(start, stop))
            if isinstance(stmt, AccessStore) and stmt.buffer is buffer and stmt.predicate is None:
                lanes = range(stmt.value.dtype.lanes)
                return any(tuple(only_value(lane(index, k), loops) for index in stmt.indices) == point for k in lanes)
            return False


        def indices_of(point: Point) -> tuple[Expr, ...]:
            return tuple(IntImm(at) for at in point)


        @dataclass(frozen=True)
        class Tile:
    - old: |
        Box = tuple[Interval, ...]
      new: |
        Box = tuple[Interval, ...]
        Point = tuple[int, ...]


        def points_of(box: Box) -> list[Point]:
            return list(product(*(range(low, high + 1) for low, high in box)))
    - old: |
        from bufir.ir import INT32, AllocBuffer, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var
        from irtrial.study.toolkit import Interval, add, allocation, extents, interval
      new: |
        from bufir.ir import INT32, AllocBuffer, Binary, Broadcast, Buffer, Expr, For, Function, If, IntImm, Ramp, Seq, Stmt, Var
        from irtrial.study.toolkit import Interval, add, allocation, const, extents, interval, mul
    - old: |
        from dataclasses import dataclass
      new: |
        from dataclasses import dataclass, replace
        from itertools import product
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.

        Allocations at the top of the function are as slow, and get tiles too. Their elements start without a value,
        which a copy must not read. So an element that nothing has touched yet starts as zero in the tile, and one that
        may or may not have been written is set to zero where it is allocated. A valid program never sees these zeros.
  branches-to-masks:
    edits:
    - old: |2
            for step in (Unswitcher, Merger, Decider):
      new: |2
            for step in (Unswitcher, Merger, Decider, BranchMasker):
    - old: |2


        def simplify_guards(function: Function) -> Function:
      new: |2


        class Masker(Mutator):
            """Makes stores harmless where `flag` is off.

            Their arithmetic still runs there, on the zeros that masked loads give. So an operation that is not
            defined everywhere, such as a division, gets 1 for an operand instead.
            """

            def __init__(self, flag: Var) -> None:
                self.flag = flag

            def mask(self, lanes: int) -> Expr:
                return self.flag if lanes == 1 else Broadcast(self.flag, lanes)

            def one_if_off(self, operand: Expr) -> Expr:
                scalar = operand.value if isinstance(operand, Broadcast) else operand
                if isinstance(scalar, IntImm) and scalar.value > 0:
                    return operand
                return Select(self.mask(operand.dtype.lanes), operand, const(1, operand.dtype))

            def visit_binary(self, node: Binary) -> Expr:
                a, b = self.visit_expr(node.a), self.visit_expr(node.b)
                is_total = isinstance(node, Add | Sub | Mul | Min | Max) or node.dtype.scalar is BOOL
                return updated(node, a=a, b=b if is_total else self.one_if_off(b))

            def visit_call(self, node: Call) -> Expr:
                return updated(node, args=tuple(self.one_if_off(self.visit_expr(arg)) for arg in node.args))

            def visit_access(self, node: BufferAccess) -> BufferAccess:
                node = node.mutate_children(self)
                mask = self.mask(node.indices[-1].dtype.lanes if node.indices else 1)
                return updated(node, predicate=mask if node.predicate is None else And(mask, node.predicate))


        class BranchMasker(Mutator):
            """Step 4."""

            def __init__(self) -> None:
                self.from_memory: set[Var] = set()

            def depends_on_memory(self, expr: Expr) -> bool:
                uses = Uses(expr)
                return bool(uses.buffers or uses.variables & self.from_memory)

            def visit_bind(self, node: Bind) -> Stmt:
                if self.depends_on_memory(node.value):
                    self.from_memory.add(node.var)
                return node

            def visit_for(self, node: For) -> Stmt:
                if self.depends_on_memory(node.start):
                    self.from_memory.add(node.var)
                return super().visit_for(node)

            def visit_if(self, node: If) -> Stmt:
                only_stores = all(isinstance(stmt, AccessStore) for stmt in node.then.stmts)
                if node.otherwise.stmts or not only_stores or not self.depends_on_memory(node.condition):
                    return super().visit_if(node)
                # The condition is computed once, since the stores may change what it reads.
                flag = Var("taken", dtype=node.condition.dtype)
                return Seq((Bind(flag, node.condition), Masker(flag).visit_seq(node.then)))


        def simplify_guards(function: Function) -> Function:
    - old: |
        from irtrial.study.toolkit import fresh_copy, interval
      new: |
        from irtrial.study.toolkit import const, fresh_copy, interval
    - old: |2
            Stmt,
      new: |2
            Stmt,
            Sub,
    - old: |2
            Not,
      new: |2
            Not,
            Select,
    - old: |2
            IntImm,
      new: |2
            IntImm,
            Max,
            Min,
            Mul,
    - old: |2
            Buffer,
      new: |2
            Buffer,
            Call,
    - old: |2
            Bind,
      new: |2
            Bind,
            Broadcast,
    - old: |2
            And,
      new: |2
            And,
            Binary,
    - old: |2
            LT,
      new: |2
            LT,
            Add,
    - old: |
        from bufir.ir import (
      new: |
        from bufir.ir import (
            BOOL,
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessStore, BufferAccess, Mutator, Visitor, updated
    - old: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
      new: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
        4. A branch that depends on memory, holds only stores and has no else arm turns into masks.
    - old: |
        A mask is an access's predicate. Three steps run in turn:
      new: |
        A mask is an access's predicate. Four steps run in turn:
  facts-through-variables:
    edits:
    - old: |2
                if node.predicate is not None and self.decide(node.predicate):
      new: |2
                if node.predicate is not None and self.decide(self.resolver.visit_expr(node.predicate)):
    - old: |2
                return If(condition, self.given(condition, True, node.then), self.given(condition, False, node.otherwise))
      new: |2
                before = self.resolver.symbols
                then = self.given(resolved, True, node.then)
                after_then, self.resolver.symbols = self.resolver.symbols, before
                otherwise = self.given(resolved, False, node.otherwise)
                self.resolver.symbols = {symbol: load for symbol, load in self.resolver.symbols.items() if symbol in after_then}
                return If(condition, then, otherwise)

            def visit_access_store(self, node: AccessStore) -> Stmt:
                node = node.mutate_children(self)
                self.resolver.forget(node.buffer, [self.resolver.visit_expr(index) for index in node.indices], self.loops)
                return node
    - old: |2
                known = self.decide(condition)
      new: |2
                resolved = self.resolver.visit_expr(condition)
                known = self.decide(resolved)
    - old: |2
                self.loops.pop()
      new: |2
                self.loops.pop()
                self.resolver.symbols = untouched
    - old: |2
                start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
      new: |2
                start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
                # Any store in the body may have run already, in an earlier iteration.
                effects = Effects(node)
                if effects.has_barrier:
                    self.resolver.symbols = {}
                for store in effects.stores:
                    self.resolver.forget(store.buffer, store.indices, [*self.loops, *effects.loops])
                untouched = self.resolver.symbols
    - old: |2
                return arm

            def visit_for(self, node: For) -> Stmt:
      new: |2
                return arm

            def implied(self, condition: Expr, value: bool) -> list[tuple[Expr, bool]]:
                if isinstance(condition, Not):
                    return self.implied(condition.value, not value)
                if isinstance(condition, And) and value:
                    return [fact for term in terms(condition) for fact in self.implied(term, True)]
                return [(condition, value)]

            def visit_seq(self, node: Seq) -> Seq:
                stmts: list[Stmt] = []
                for stmt in node.stmts:
                    if isinstance(stmt, Barrier):  # Other threads' stores show from here on.
                        self.resolver.symbols = {}
                    stmts.append(self.visit_stmt(stmt))
                return Seq(tuple(stmts))

            def visit_bind(self, node: Bind) -> Stmt:
                value = self.visit_expr(node.value)
                self.resolver.values[node.var] = self.resolver.visit_expr(value)
                return updated(node, value=value)

            def visit_for(self, node: For) -> Stmt:
    - old: |2
                learnt = terms(condition) if value else [condition]
                self.facts = [*outer, *[(fact, value) for fact in learnt if is_arithmetic(fact)]]
      new: |2
                self.facts = [*outer, *self.implied(condition, value)]
    - old: |2
                """`arm`, simplified in the knowledge that `condition` gave `value`."""
      new: |2
                """`arm`, simplified in the knowledge that the resolved `condition` gave `value`."""
    - old: |2
                        return value
      new: |2
                        return value
                if isinstance(condition, Broadcast):
                    return self.decide(condition.value)
    - old: |2
            def decide(self, condition: Expr) -> bool | None:
      new: |2
            def decide(self, condition: Expr) -> bool | None:
                """What a resolved condition gives, if that is known."""
    - old: |2
                self.facts: list[tuple[Expr, bool]] = []
      new: |2
                self.facts: list[tuple[Expr, bool]] = []
                self.resolver = Resolver()
    - old: |2


        class Decider(Mutator):
      new: |2


        class Effects(Visitor):
            """The stores, loops and barriers in a statement."""

            def __init__(self, stmt: Stmt) -> None:
                self.stores: list[AccessStore] = []
                self.loops: list[For] = []
                self.has_barrier = False
                self.visit_stmt(stmt)

            def visit_seq(self, node: Seq) -> None:
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)
                super().visit_seq(node)

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                super().visit_for(node)

            def visit_access_store(self, node: AccessStore) -> None:
                self.stores.append(node)


        def split_offset(index: Expr) -> tuple[Expr, int]:
            """`index` as a base plus a constant."""
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, offset = split_offset(index.a)
                return base, offset + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        def differ(a: Expr, b: Expr, loops: Sequence[For]) -> bool:
            """Whether two indices are sure to have no value in common."""
            (base_a, offset_a), (base_b, offset_b) = split_offset(a), split_offset(b)
            if offset_a != offset_b and is_arithmetic(base_a) and structural_equal(base_a, base_b):
                return True
            left, right = interval(a, loops), interval(b, loops)
            return left is not None and right is not None and (left[1] < right[0] or right[1] < left[0])


        class Resolver(Mutator):
            """Puts an expression in terms whose values never change. The result is for comparing, not for the program.

            A variable gives way to its value, and a load to a symbol for what the element holds now. Once the element
            may have been written it gets a new symbol, so that the facts about the old one no longer apply to it.
            """

            def __init__(self) -> None:
                self.values: dict[Var, Expr] = {}
                self.symbols: dict[Var, AccessLoad] = {}

            def visit_var(self, node: Var) -> Expr:
                return self.values.get(node, node)

            def visit_access_load(self, node: AccessLoad) -> Expr:
                node = node.mutate_children(self)
                for symbol, load in self.symbols.items():
                    if structural_equal(load, node):
                        return symbol
                symbol = Var(node.buffer.name, dtype=node.dtype)
                self.symbols = {**self.symbols, symbol: node}
                return symbol

            def forget(self, buffer: Buffer, indices: Sequence[Expr], loops: Sequence[For]) -> None:
                """Retire the symbols of the elements that a store to `buffer` at `indices` may change."""
                ranges = [loop for loop in loops if always_runs(loop)]
                self.symbols = {
                    symbol: load
                    for symbol, load in self.symbols.items()
                    if load.buffer is not buffer or any(differ(a, b, ranges) for a, b in zip(load.indices, indices, strict=True))
                }


        class Decider(Mutator):
    - old: |2
            Stmt,
      new: |2
            Stmt,
            Sub,
    - old: |2
            Bind,
      new: |2
            Bind,
            Broadcast,
    - old: |2
            And,
      new: |2
            And,
            Barrier,
    - old: |2
            LT,
      new: |2
            LT,
            Add,
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessLoad, AccessStore, BufferAccess, Mutator, Visitor, updated
    - old: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
      new: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
           This sees through variables, and what it learns of an element holds until the element may be written.
  one-mask-for-all:
    edits:
    - old: |2
            return function
      new: |2
            return MaskHoister(function).visit_function(function)
    - old: |2


        def simplify_guards(function: Function) -> Function:
      new: |2


        def sure_parts(node: Expr | Stmt) -> Sequence[Expr | Stmt]:
            """The children that run whenever `node` does, for a node that has no mask of its own."""
            if isinstance(node, Seq):
                return node.stmts
            if isinstance(node, For):
                return (node.body,) if always_runs(node) else (node.start, node.stop)
            if isinstance(node, If | IfThenElse):
                return (node.condition,)
            if isinstance(node, AccessStore):
                return (node.value, *node.indices)
            if isinstance(node, AccessLoad):
                return node.indices
            if isinstance(node, Binary):
                return (node.a, node.b)
            if isinstance(node, Select):
                return (node.condition, node.then, node.otherwise)
            if isinstance(node, Ramp):
                return (node.base, node.stride)
            if isinstance(node, Call):
                return node.args
            if isinstance(node, Bind | Evaluate | Not | Cast | Broadcast):
                return (node.value,)
            return ()


        def surely_tests_mask(node: Expr | Stmt) -> bool:
            if isinstance(node, AccessLoad | AccessStore) and node.predicate is not None:
                return True
            return any(surely_tests_mask(part) for part in sure_parts(node))


        class Unmasker(Mutator):
            """Rewrites code for the case that all its masks are on, or that all are off."""

            def __init__(self, on: bool) -> None:
                self.on = on

            def visit_access_load(self, node: AccessLoad) -> Expr:
                return node.mutate_children(self) if self.on or node.predicate is None else const(0, node.dtype)

            def visit_access_store(self, node: AccessStore) -> Stmt:
                return node.mutate_children(self) if self.on or node.predicate is None else Seq()

            def visit_access(self, node: BufferAccess) -> BufferAccess:
                return updated(node.mutate_children(self), predicate=None)


        class MaskHoister(Mutator):
            """Step 4. The outermost loop goes first, so that the test moves as far as it can."""

            def __init__(self, function: Function) -> None:
                self.params = function.buffer_params
                self.ranges = [loop for loop in Uses(function.body).loops if always_runs(loop)]

            def differ(self, a: Expr, b: Expr) -> bool:
                left, right = interval(a, self.ranges), interval(b, self.ranges)
                return left is not None and right is not None and (left[1] < right[0] or right[1] < left[0])

            def may_change(self, store: AccessStore, load: AccessLoad) -> bool:
                return store.buffer is load.buffer and not any(map(self.differ, store.indices, load.indices))

            def fixed_mask(self, loop: For) -> Expr | None:
                """The scalar that all masks in the body test, if there is one and the loop cannot change it."""
                inside = Uses(loop.body)
                masks = [mask.value if isinstance(mask, Broadcast) else mask for mask in inside.masks]
                if not masks or inside.has_barrier:
                    return None
                mask, needs = masks[0], Uses(masks[0])
                if mask.dtype.lanes > 1 or not all(structural_equal(mask, other) for other in masks):
                    return None
                if needs.variables & {loop.var, *inside.defined} or needs.buffers & inside.allocated:
                    return None
                return None if any(self.may_change(store, load) for store in inside.stores for load in needs.loads) else mask

            def in_bounds(self, index: Expr, extent: Expr) -> bool:
                bounds = interval(index, self.ranges)
                return bounds is not None and isinstance(extent, IntImm) and bounds[0] >= 0 and bounds[1] < extent.value

            def cannot_fail(self, expr: Expr) -> bool:
                """Whether `expr` may be computed even where the program would not have computed it."""
                if isinstance(expr, Call | IfThenElse):
                    return False
                if isinstance(expr, AccessLoad):
                    if expr.buffer not in self.params or not all(map(self.in_bounds, expr.indices, expr.buffer.shape)):
                        return False
                elif isinstance(expr, Binary):
                    is_total = isinstance(expr, Add | Sub | Mul | Min | Max) or expr.dtype.scalar is BOOL
                    if not is_total and not (isinstance(expr.b, IntImm) and expr.b.value > 0):
                        return False
                return all(isinstance(part, Expr) and self.cannot_fail(part) for part in sure_parts(expr))

            def unswitched(self, loop: For, mask: Expr) -> If:
                """A store that has no mask must still run when the mask is off, so it gets an else arm."""
                on, off = (updated(loop, body=Unmasker(state).visit_seq(loop.body)) for state in (True, False))
                return If(mask, Seq((on,)), fresh_copy(off) if Uses(off).stores else Seq())

            def visit_for(self, node: For) -> Stmt:
                mask = self.fixed_mask(node)
                if mask is not None:
                    if self.cannot_fail(mask) or (always_runs(node) and surely_tests_mask(node.body)):
                        return self.unswitched(node, mask)
                    if surely_tests_mask(node.body) and node.start.dtype is node.stop.dtype:
                        return If(LT(node.start, node.stop), Seq((self.unswitched(node, mask),)), Seq())
                return super().visit_for(node)


        def simplify_guards(function: Function) -> Function:
    - old: |2
                self.buffers.add(node.buffer)
      new: |2
                self.buffers.add(node.buffer)
                if node.predicate is not None:
                    self.masks.append(node.predicate)
    - old: |2+
                super().visit_for(node)
                self.defined.add(node.var)

      new: |2+
                super().visit_for(node)
                self.defined.add(node.var)

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                super().visit_buffer_def(buffer, alloc_data)
                self.allocated.add(buffer)

            def visit_access_load(self, node: AccessLoad) -> None:
                node.visit_children(self)
                self.loads.append(node)

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                self.stores.append(node)

    - old: |2
            def visit_for(self, node: For) -> None:
      new: |2
            def visit_for(self, node: For) -> None:
                self.loops.append(node)
    - old: |2
                self.variables.add(node)

            def visit_bind(self, node: Bind) -> None:
      new: |2
                self.variables.add(node)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_bind(self, node: Bind) -> None:
    - old: |2
                self.buffers: set[Buffer] = set()
      new: |2
                self.buffers: set[Buffer] = set()
                self.allocated: set[Buffer] = set()
                self.masks: list[Expr] = []
                self.loads: list[AccessLoad] = []
                self.stores: list[AccessStore] = []
                self.loops: list[For] = []
                self.has_barrier = False
    - old: |2
            """The variables and buffers that some code mentions, and the variables that it defines."""
      new: |2
            """The variables, buffers and masks that some code mentions, what it defines, and what it reads and writes."""
    - old: |
        from irtrial.study.toolkit import fresh_copy, interval
      new: |
        from irtrial.study.toolkit import const, fresh_copy, interval
    - old: |2
            Stmt,
      new: |2
            Stmt,
            Sub,
    - old: |2
            Not,
      new: |2
            Not,
            Ramp,
            Select,
    - old: |2
            IntImm,
      new: |2
            IntImm,
            Max,
            Min,
            Mul,
    - old: |2
            If,
      new: |2
            If,
            IfThenElse,
    - old: |2
            Buffer,
      new: |2
            Buffer,
            Call,
            Cast,
            Evaluate,
    - old: |2
            Bind,
      new: |2
            Bind,
            Broadcast,
    - old: |2
            And,
      new: |2
            And,
            Barrier,
            Binary,
    - old: |2
            LT,
      new: |2
            LT,
            Add,
    - old: |
        from bufir.ir import (
      new: |
        from bufir.ir import (
            BOOL,
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessLoad, AccessStore, BufferAccess, Mutator, Visitor, updated
    - old: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
      new: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
        4. A loop's only mask, if it is the same in all iterations, becomes a branch around the loop.
    - old: |
        A mask is an access's predicate. Three steps run in turn:
      new: |
        A mask is an access's predicate. Four steps run in turn:
  invariant-statements:
    edits:
    - old: |
        def hoist_invariants(function: Function) -> Function:
      new: |
        def hoist_invariants(function: Function) -> Function:
            function = StatementHoister(function).visit_function(function)
    - old: |2


        def hoist_invariants(function: Function) -> Function:
      new: |2


        class Effects(Summary):
            """A summary that also tells what the code does to memory."""

            def __init__(self, *nodes: Expr | Stmt) -> None:
                self.reads: list[BufferAccess] = []
                self.writes: list[BufferAccess] = []
                self.allocated: set[Buffer] = set()
                self.loops: list[For] = []
                self.has_barrier = False
                super().__init__(*nodes)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                super().visit_for(node)

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                self.allocated.add(buffer)

            def visit_access_load(self, node: AccessLoad) -> None:
                node.visit_children(self)
                self.reads.append(node.access)

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                self.writes.append(node.access)


        def split_offset(index: Expr) -> tuple[Expr, int]:
            """`index` as a base plus a constant."""
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, offset = split_offset(index.a)
                return base, offset + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        class StatementHoister(Mutator):
            """Moves invariant assignments. The innermost loop goes first, so that they can move on from there."""

            def __init__(self, function: Function) -> None:
                self.ranges = [loop for loop in Effects(function.body).loops if always_runs(loop)]

            def differ(self, a: Expr, b: Expr) -> bool:
                """Whether two indices, of which one is invariant, are sure to have no value in common."""
                (base_a, offset_a), (base_b, offset_b) = split_offset(a), split_offset(b)
                if offset_a != offset_b and is_arithmetic(base_a) and structural_equal(base_a, base_b):
                    return True
                left, right = interval(a, self.ranges), interval(b, self.ranges)
                return left is not None and right is not None and (left[1] < right[0] or right[1] < left[0])

            def may_overlap(self, some: Sequence[BufferAccess], others: Sequence[BufferAccess]) -> bool:
                return any(a.buffer is b.buffer and not any(map(self.differ, a.indices, b.indices)) for a in some for b in others)

            def can_move(self, stmt: Stmt, inside: Effects, before: Effects, after: Effects) -> bool:
                """Whether `stmt`, an assignment or a whole branch, may leave the loop that `inside` describes."""
                if not isinstance(stmt, AccessStore | If):
                    return False
                own = Effects(stmt)
                if not own.writes or not inside.defined.isdisjoint(own.uses) or own.buffers & inside.allocated:
                    return False
                others = [*before.writes, *after.writes]
                if self.may_overlap(own.reads, [*own.writes, *others]):
                    return False
                # What comes before it in the first iteration must still see the old value.
                return not self.may_overlap(own.writes, [*others, *before.reads])

            def visit_for(self, node: For) -> Stmt:
                loop = updated(node, body=self.visit_seq(node.body))
                inside = Effects(loop)
                if inside.has_barrier or not (always_runs(loop) or loop.start.dtype is loop.stop.dtype):
                    return loop
                moved: list[Stmt] = []
                kept: list[Stmt] = []
                for at, stmt in enumerate(loop.body.stmts):
                    before, after = Effects(loop.start, loop.stop, *kept), Effects(*loop.body.stmts[at + 1 :])
                    (moved if self.can_move(stmt, inside, before, after) else kept).append(stmt)
                if not moved:
                    return loop
                if not always_runs(loop):
                    moved = [If(LT(loop.start, loop.stop), Seq(tuple(moved)), Seq())]
                rest = updated(loop, body=Seq(tuple(kept))) if kept else Seq()
                return Seq((*moved, rest))


        def hoist_invariants(function: Function) -> Function:
    - old: |
        from bufir.ir import Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal
      new: |
        from bufir.ir import LT, Add, Barrier, Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Sub, Var, structural_equal
        from irtrial.study.toolkit import interval
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessLoad, AccessStore, BufferAccess, Mutator, Visitor, updated
    - old: |
        from collections.abc import Mapping
      new: |
        from collections.abc import Mapping, Sequence
    - old: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
      new: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.

        Before them, an assignment that does the same in all iterations of a loop moves ahead of the loop.
  last-iteration:
    edits:
    - old: |
        def hoist_invariants(function: Function) -> Function:
      new: |
        def hoist_invariants(function: Function) -> Function:
            function = Collapser(function).visit_function(function)
    - old: |2


        def hoist_invariants(function: Function) -> Function:
      new: |2


        class Effects(Visitor):
            """What some code does to memory, and the loops in it."""

            def __init__(self, node: Expr | Stmt) -> None:
                self.reads: list[BufferAccess] = []
                self.writes: list[BufferAccess] = []
                self.allocated: set[Buffer] = set()
                self.loops: list[For] = []
                self.has_barrier = False
                if isinstance(node, Expr):
                    self.visit_expr(node)
                else:
                    self.visit_stmt(node)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                super().visit_for(node)

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                self.allocated.add(buffer)

            def visit_access_load(self, node: AccessLoad) -> None:
                node.visit_children(self)
                self.reads.append(node.access)

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                self.writes.append(node.access)


        def split_offset(index: Expr) -> tuple[Expr, int]:
            """`index` as a base plus a constant."""
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, offset = split_offset(index.a)
                return base, offset + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        def differ(a: Expr, b: Expr, ranges: Sequence[For]) -> bool:
            """Whether two indices, of which one is fixed, are sure to have no value in common."""
            (base_a, offset_a), (base_b, offset_b) = split_offset(a), split_offset(b)
            if offset_a != offset_b and is_arithmetic(base_a) and structural_equal(base_a, base_b):
                return True
            left, right = interval(a, ranges), interval(b, ranges)
            return left is not None and right is not None and (left[1] < right[0] or right[1] < left[0])


        def is_covered(access: BufferAccess, writes: Sequence[BufferAccess]) -> bool:
            """Whether one of `writes` has the same indices, and either the same mask or none."""
            unmasked = updated(access, predicate=None)
            return any(structural_equal(write, access) or structural_equal(write, unmasked) for write in writes)


        class LastIteration(Visitor):
            """Finds out whether the last iteration of a loop leaves no trace of the others.

            It must read nothing that they wrote, and write again all that they wrote. An expression is fixed if it
            gives the same in all iterations.
            """

            def __init__(self, loop: For, ranges: Sequence[For]) -> None:
                self.inside = Effects(loop.body)
                self.ranges = ranges
                self.varying = {loop.var}
                self.steady = True  # Whether all iterations agree on running the current statement.
                self.written: list[BufferAccess] = []  # What this iteration is sure to have written so far.
                self.occasional: list[BufferAccess] = []  # What only some iterations may write.
                self.decides = bool(self.inside.writes) and not self.inside.has_barrier
                self.visit_stmt(loop.body)
                self.decides &= all(is_covered(write, self.written) for write in self.occasional)

            def may_be_written(self, read: BufferAccess) -> bool:
                return any(
                    write.buffer is read.buffer and not any(differ(a, b, self.ranges) for a, b in zip(write.indices, read.indices, strict=True))
                    for write in self.inside.writes
                )

            def is_fixed(self, expr: Expr) -> bool:
                return self.varying.isdisjoint(Summary(expr).uses) and not any(map(self.may_be_written, Effects(expr).reads))

            def written_after(self, body: Seq, *guards: Expr) -> list[BufferAccess]:
                """Walk code that runs subject to `guards`, without counting on its stores afterwards."""
                steady, written = self.steady, self.written
                self.steady = steady and all(map(self.is_fixed, guards))
                self.visit_stmt(body)
                after = self.written
                self.steady, self.written = steady, written
                return after

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                # A shape that is not constant may mention the counter.
                self.decides &= all(isinstance(extent, IntImm) for extent in buffer.shape)

            def visit_bind(self, node: Bind) -> None:
                self.visit_expr(node.value)
                if not self.is_fixed(node.value):
                    self.varying.add(node.var)

            def visit_if(self, node: If) -> None:
                self.visit_expr(node.condition)
                then, otherwise = (self.written_after(arm, node.condition) for arm in (node.then, node.otherwise))
                self.written = [write for write in then if is_covered(write, otherwise)]

            def visit_for(self, node: For) -> None:
                self.visit_expr(node.start)
                self.visit_expr(node.stop)
                self.varying.add(node.var)
                after = self.written_after(node.body, node.start, node.stop)
                if always_runs(node):
                    self.written = after

            def visit_access_load(self, node: AccessLoad) -> None:
                node.visit_children(self)
                if node.buffer not in self.inside.allocated and self.may_be_written(node.access):
                    self.decides &= is_covered(node.access, self.written)

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                if node.buffer in self.inside.allocated:
                    return
                self.decides &= all(map(self.is_fixed, node.indices))
                mask_is_fixed = node.predicate is None or self.is_fixed(node.predicate)
                if mask_is_fixed:
                    self.written = [*self.written, node.access]
                if not (mask_is_fixed and self.steady):
                    self.occasional.append(node.access)


        class Collapser(Mutator):
            """Puts a loop's last iteration in its place. The innermost loop goes first."""

            def __init__(self, function: Function) -> None:
                self.ranges = [loop for loop in Effects(function.body).loops if always_runs(loop)]

            def visit_for(self, node: For) -> Stmt:
                loop = updated(node, body=self.visit_seq(node.body))
                ranges = [each for each in self.ranges if each.var is not loop.var]
                if always_runs(loop):
                    last = IntImm(loop.stop.value - 1, dtype=loop.var.dtype)
                    if LastIteration(loop, [*ranges, updated(loop, start=last)]).decides:
                        return Substituter({loop.var: last}).visit_seq(loop.body)
                elif loop.start.dtype is loop.stop.dtype is loop.var.dtype and LastIteration(loop, ranges).decides:
                    # The loop may not run at all, and its body may change what the bound reads.
                    return If(LT(loop.start, loop.stop), Seq((Bind(loop.var, add(loop.stop, IntImm(-1, dtype=loop.var.dtype))), loop.body)), Seq())
                return loop


        def hoist_invariants(function: Function) -> Function:
    - old: |
        from bufir.ir import Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal
      new: |
        from bufir.ir import LT, Add, Barrier, Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Sub, Var, structural_equal
        from irtrial.study.toolkit import add, interval
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessLoad, AccessStore, BufferAccess, Mutator, Visitor, updated
    - old: |
        from collections.abc import Mapping
      new: |
        from collections.abc import Mapping, Sequence
    - old: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
      new: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.

        Before them, a loop that is decided by its last iteration gives way to that iteration.
  repeated-statement:
    edits:
    - old: |2
            return function
      new: |2
            function = RepeatDropper(function).visit_function(function)
            # A dropped assignment may leave a variable with a single use.
            return Inliner().visit_function(function)
    - old: |2


        def hoist_invariants(function: Function) -> Function:
      new: |2


        class Effects(Visitor):
            """What a statement does to memory, and the loops in it."""

            def __init__(self, stmt: Stmt) -> None:
                self.loads: list[AccessLoad] = []
                self.stores: list[AccessStore] = []
                self.loops: list[For] = []
                self.has_barrier = isinstance(stmt, Barrier)
                self.visit_stmt(stmt)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                super().visit_for(node)

            def visit_access_load(self, node: AccessLoad) -> None:
                node.visit_children(self)
                self.loads.append(node)

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                self.stores.append(node)


        def split_offset(index: Expr) -> tuple[Expr, int]:
            """`index` as a base plus a constant."""
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, offset = split_offset(index.a)
                return base, offset + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        class RepeatDropper(Mutator):
            """Step 4."""

            def __init__(self, function: Function) -> None:
                self.ranges = [loop for loop in Effects(function.body).loops if always_runs(loop)]

            def differ(self, a: Expr, b: Expr) -> bool:
                """Whether two indices are sure to have no value in common, within one run of a sequence."""
                (base_a, offset_a), (base_b, offset_b) = split_offset(a), split_offset(b)
                if offset_a != offset_b and is_arithmetic(base_a) and structural_equal(base_a, base_b):
                    return True
                left, right = interval(a, self.ranges), interval(b, self.ranges)
                return left is not None and right is not None and (left[1] < right[0] or right[1] < left[0])

            def may_overlap(self, store: AccessStore, other: AccessLoad | AccessStore) -> bool:
                return store.buffer is other.buffer and not any(map(self.differ, store.indices, other.indices))

            def survives(self, earlier: AccessStore, effects: Effects) -> bool:
                """Whether these effects leave alone both what `earlier` wrote and what it read."""
                touched = [earlier, *Effects(earlier).loads]
                others = [store for store in effects.stores if not structural_equal(store, earlier)]
                return not effects.has_barrier and not any(self.may_overlap(store, each) for store in others for each in touched)

            def visit_seq(self, node: Seq) -> Seq:
                kept: list[Stmt] = []
                standing: list[AccessStore] = []  # The assignments that would change nothing if they ran now.
                for stmt in super().visit_seq(node).stmts:
                    if any(structural_equal(earlier, stmt) for earlier in standing):
                        continue
                    kept.append(stmt)
                    effects = Effects(stmt)
                    standing = [earlier for earlier in standing if self.survives(earlier, effects)]
                    if isinstance(stmt, AccessStore) and not any(self.may_overlap(stmt, load) for load in effects.loads):
                        standing.append(stmt)
                return Seq(tuple(kept))


        def hoist_invariants(function: Function) -> Function:
    - old: |
        from bufir.ir import Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal
      new: |
        from bufir.ir import Add, Barrier, Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Sub, Var, structural_equal
        from irtrial.study.toolkit import interval
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessLoad, AccessStore, BufferAccess, Mutator, Visitor, updated
    - old: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
      new: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
        4. An assignment that repeats an earlier one in its sequence is dropped, if it can change nothing.
    - old: |
        """Do work once that the program does many times. Three steps run in turn:
      new: |
        """Do work once that the program does many times. Four steps run in turn:
  same-element-twice:
    edits:
    - old: |2
            return function
      new: |2
            function = ElementKeeper(function).visit_function(function)
            return Inliner().visit_function(function)
    - old: |2
            for step in (Hoister, Deduplicator, Inliner):
      new: |2
            for step in (Hoister, Deduplicator):
    - old: |2


        def hoist_invariants(function: Function) -> Function:
      new: |2


        class Effects(Visitor):
            """What some code does to memory, and the loops in it."""

            def __init__(self, node: Expr | Stmt) -> None:
                self.loads: list[AccessLoad] = []
                self.stores: list[AccessStore] = []
                self.loops: list[For] = []
                self.has_barrier = isinstance(node, Barrier)
                if isinstance(node, Expr):
                    self.visit_expr(node)
                else:
                    self.visit_stmt(node)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                super().visit_for(node)

            def visit_access_load(self, node: AccessLoad) -> None:
                node.visit_children(self)
                self.loads.append(node)

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                self.stores.append(node)


        def operands(node: Expr | Stmt) -> Sequence[Expr]:
            """The children that are always computed, and before `node` stores anything."""
            if isinstance(node, AccessLoad | AccessStore):
                value = (node.value,) if isinstance(node, AccessStore) else ()
                mask = () if node.predicate is None else (node.predicate,)
                return (*value, *node.indices, *mask)
            if isinstance(node, For):
                return (node.start, node.stop)
            if isinstance(node, If | IfThenElse):
                return (node.condition,)
            if isinstance(node, Binary):
                return (node.a, node.b)
            if isinstance(node, Select):
                return (node.condition, node.then, node.otherwise)
            if isinstance(node, Ramp):
                return (node.base, node.stride)
            if isinstance(node, Call):
                return node.args
            if isinstance(node, Bind | Evaluate | Not | Cast | Broadcast):
                return (node.value,)
            return ()


        def sure_loads(node: Expr | Stmt) -> Iterator[AccessLoad]:
            """The loads that may run just ahead of `node`, each after those that it needs."""
            for operand in operands(node):
                yield from sure_loads(operand)
            if isinstance(node, AccessLoad):
                yield node


        def split_offset(index: Expr) -> tuple[Expr, int]:
            """`index` as a base plus a constant."""
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, offset = split_offset(index.a)
                return base, offset + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        class ElementKeeper(Mutator):
            """Binds what each statement loads and stores to variables, and then takes back those that were not used again."""

            def __init__(self, function: Function) -> None:
                self.ranges = [loop for loop in Effects(function.body).loops if always_runs(loop)]
                self.values: dict[Var, Expr] = {}
                self.expander = Substituter(self.values)  # Sees through arithmetic variables, for comparisons only.
                self.known: list[tuple[Expr, Expr]] = []  # Expanded loads, each with what it would give now.

            def differ(self, a: Expr, b: Expr) -> bool:
                """Whether two indices are sure to have no value in common, within one run of a sequence."""
                (base_a, offset_a), (base_b, offset_b) = split_offset(a), split_offset(b)
                if offset_a != offset_b and is_arithmetic(base_a) and structural_equal(base_a, base_b):
                    return True
                left, right = interval(a, self.ranges), interval(b, self.ranges)
                return left is not None and right is not None and (left[1] < right[0] or right[1] < left[0])

            def may_change(self, effects: Effects, expr: Expr) -> bool:
                return effects.has_barrier or any(
                    store.buffer is load.buffer and not any(map(self.differ, store.indices, load.indices))
                    for load in Effects(expr).loads
                    for store in effects.stores
                )

            def remember(self, load: AccessLoad, value: Expr) -> None:
                self.known = [*self.known, (self.expander.visit_expr(load), value)]

            def recall(self, load: AccessLoad) -> Expr | None:
                wanted = self.expander.visit_expr(load)
                return next((value for key, value in self.known if structural_equal(key, wanted)), None)

            def forget(self, stmt: Stmt) -> None:
                effects = Effects(self.expander.visit_stmt(stmt))
                self.known = [(key, value) for key, value in self.known if not self.may_change(effects, key)]

            def worth_fetching(self, stmt: Stmt, later: Sequence[Stmt]) -> list[AccessLoad]:
                """What `stmt` is sure to load, and what it may load that a later statement would load in any case."""
                loads = list(sure_loads(stmt))
                optional = [load for load in Effects(stmt).loads if load not in loads]
                for at, other in enumerate(later if optional else ()):
                    for load in sure_loads(other):
                        is_shared = any(structural_equal(load, each) for each in optional)
                        if is_shared and not self.may_change(Effects(Seq((stmt, *later[:at]))), load):
                            loads += sure_loads(load)
                return loads

            def rewrite(self, stmt: Stmt, later: Sequence[Stmt]) -> tuple[list[Bind], Stmt]:
                """New variables to define just ahead of `stmt`, and `stmt` in terms of them."""
                bindings: list[Bind] = []

                def named(buffer: Buffer, value: Expr) -> Var:
                    bindings.append(Bind(Var(f"{buffer.name}_value", dtype=value.dtype), value))
                    return bindings[-1].var

                for load in self.worth_fetching(stmt, later):
                    fetch = self.visit_expr(load)
                    if isinstance(fetch, AccessLoad):
                        self.remember(fetch, named(fetch.buffer, fetch))
                stmt = self.visit_stmt(stmt)
                self.forget(stmt)
                # The lanes of a vector store may overwrite each other, so only a scalar is sure to be read back.
                if isinstance(stmt, AccessStore) and stmt.predicate is None and stmt.value.dtype.lanes == 1:
                    if all(map(is_arithmetic, stmt.indices)):
                        value = stmt.value if is_trivial(stmt.value) else named(stmt.buffer, stmt.value)
                        self.remember(AccessLoad(stmt.access), value)
                        stmt = updated(stmt, value=value)
                return bindings, stmt

            def pruned(self, bindings: Sequence[Bind], stmt: Stmt, later: Sequence[Stmt]) -> list[Stmt]:
                """`bindings` and `stmt`, without the variables that save no fetch."""
                group = [stmt]
                for binding in reversed(bindings):
                    uses = Summary(*group, *later).uses[binding.var]
                    at_once = Summary(*[operand for each in group for operand in operands(each)]).uses[binding.var]
                    if uses == at_once == 1:
                        group = [Substituter({binding.var: binding.value}).visit_stmt(each) for each in group]
                    elif uses:
                        group.insert(0, binding)
                return group

            def visit_seq(self, node: Seq) -> Seq:
                outer = self.known
                groups = [self.rewrite(stmt, node.stmts[at + 1 :]) for at, stmt in enumerate(node.stmts)]
                self.known = outer  # The enclosing statement's `rewrite` forgets what this sequence wrote.
                rest: list[Stmt] = []
                for bindings, stmt in reversed(groups):
                    rest = [*self.pruned(bindings, stmt, rest), *rest]
                return Seq(tuple(rest))

            def visit_for(self, node: For) -> Stmt:
                start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
                self.forget(node.body)  # Any store in the body may have run already, in an earlier iteration.
                return updated(node, start=start, stop=stop, body=self.visit_seq(node.body))

            def visit_bind(self, node: Bind) -> Stmt:
                value = self.visit_expr(node.value)
                if is_arithmetic(value):
                    self.values[node.var] = self.expander.visit_expr(value)
                return updated(node, value=value)

            def visit_access_load(self, node: AccessLoad) -> Expr:
                node = node.mutate_children(self)
                if node.predicate is not None:
                    unmasked = self.recall(updated(node, predicate=None))
                    if unmasked is not None:
                        return Select(node.predicate, unmasked, const(0, node.dtype))
                value = self.recall(node)
                return node if value is None else value


        def hoist_invariants(function: Function) -> Function:
    - old: |
        from bufir.ir import Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal
      new: |
        from bufir.ir import (
            Add,
            Barrier,
            Binary,
            Bind,
            Broadcast,
            Buffer,
            Call,
            Cast,
            Evaluate,
            Expr,
            For,
            Function,
            If,
            IfThenElse,
            IntImm,
            Not,
            Ramp,
            Select,
            Seq,
            Stmt,
            Sub,
            Var,
            structural_equal,
        )
        from irtrial.study.toolkit import const, interval
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessLoad, AccessStore, BufferAccess, Mutator, Visitor, updated
    - old: |
        from collections.abc import Mapping
      new: |
        from collections.abc import Iterator, Mapping, Sequence
    - old: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
      new: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.

        Ahead of the last step, an element that is read again while its value is known is kept in a variable.
  fixed-element:
    edits:
    - old: |2
            if not interleavable(first.body, body, first.var):
      new: |2
            if not interleavable(first, body):
    - old: |
        def interleavable(first: Seq, second: Seq, counter: Var) -> bool:
            """Whether the two bodies, both in terms of `counter`, may take turns."""
            early, late = Footprint(first), Footprint(second)
            for buffer in early.buffers & late.buffers:
                places = [*early.of(buffer), *late.of(buffer)]
                if not common_slices(places, counter):
                    return False
      new: |
        def always_runs(loop: For) -> bool:
            return isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm) and loop.start.value < loop.stop.value


        def apart(a: Place, a_loops: Sequence[For], b: Place, b_loops: Sequence[For]) -> bool:
            """Whether two places of one buffer, each over its own loops, are sure to have no element in common."""
            for a_index, b_index in zip(a.indices, b.indices, strict=True):
                left = interval(a_index, [loop for loop in a_loops if always_runs(loop)])
                right = interval(b_index, [loop for loop in b_loops if always_runs(loop)])
                if left is not None and right is not None and (left[1] < right[0] or right[1] < left[0]):
                    return True
            return False


        def interleavable(loop: For, second: Seq) -> bool:
            """Whether the body of `loop` and `second`, which is in terms of the same counter, may take turns."""
            counter = loop.var
            early, late = Footprint(loop.body), Footprint(second)
            early_loops, late_loops = early.loops, late.loops
            if isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm):
                # The first iteration of the early body, and the last of the late one, change order with nothing.
                early_loops = [updated(loop, start=IntImm(loop.start.value + 1, dtype=counter.dtype)), *early_loops]
                late_loops = [updated(loop, stop=IntImm(loop.stop.value - 1, dtype=counter.dtype)), *late_loops]
            for a in early.places:
                for b in late.of(a.buffer):
                    if common_slices([a, b], counter):
                        continue
                    if a.mentions(counter) and b.mentions(counter):
                        return False
                    if (a.written or b.written) and not apart(a, early_loops, b, late_loops):
                        return False
    - old: |2
                self.places.append(Place(node.buffer, node.indices))
      new: |2
                self.places.append(Place(node.buffer, node.indices, written=False))

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                self.places.append(Place(node.buffer, node.indices, written=True))
    - old: |2
            def visit_access(self, node: BufferAccess) -> None:
      new: |2
            def visit_var(self, node: Var) -> None:
                self.variables.add(node)

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                super().visit_for(node)

            def visit_access_load(self, node: AccessLoad) -> None:
    - old: |2
                self.places: list[Place] = []
      new: |2
                self.places: list[Place] = []
                self.variables: set[Var] = set()
                self.loops: list[For] = []
    - old: |2
            """The places that some code touches."""
      new: |2
            """The places that some code touches, the variables that it mentions, and its loops."""
    - old: |2
            indices: tuple[Expr, ...]
      new: |2
            indices: tuple[Expr, ...]
            written: bool

            def mentions(self, counter: Var) -> bool:
                return counter in Footprint(*self.indices).variables
    - old: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
      new: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
        from irtrial.study.toolkit import interval
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessLoad, AccessStore, BufferAccess, Mutator, Visitor, updated
    - old: |
        an allocation whose every element lives within one iteration loses that axis.
      new: |
        an allocation whose every element lives within one iteration loses that axis.

        A place that does not mention the counter has no such slice. It is no obstacle, so long as joining the loops
        cannot change its order with a write to the same element or, if it is written itself, with any access to it.
  twin-temporaries:
    edits:
    - old: |2
            body = Fuser().visit_seq(function.body)
      new: |2
            body = Fuser().visit_seq(function.body)
            body = TwinFinder(body).visit_seq(body)
    - old: |2


        def fuse_loops(function: Function) -> Function:
      new: |2


        class Effects(Visitor):
            """What a statement does to memory, and the loops in it."""

            def __init__(self, stmt: Stmt) -> None:
                self.loads: list[AccessLoad] = []
                self.stores: list[AccessStore] = []
                self.loops: list[For] = []
                self.has_barrier = isinstance(stmt, Barrier)
                self.visit_stmt(stmt)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                super().visit_for(node)

            def visit_access_load(self, node: AccessLoad) -> None:
                node.visit_children(self)
                self.loads.append(node)

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                self.stores.append(node)


        def always_runs(loop: For) -> bool:
            return isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm) and loop.start.value < loop.stop.value


        def split_offset(index: Expr) -> tuple[Expr, int]:
            """`index` as a base plus a constant."""
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, offset = split_offset(index.a)
                return base, offset + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        class TwinMerger(Mutator):
            """Puts `kept` in the place of `dropped`. The result holds only if `valid` is true afterwards.

            In every sequence, each store to one of the two must be repeated for the other, in the same order. The
            repeats go. Until a store is repeated it is said to be ahead: there, and nowhere else, the buffers differ.
            """

            def __init__(self, kept: Buffer, dropped: Buffer, ranges: Sequence[For]) -> None:
                self.kept, self.dropped, self.ranges = kept, dropped, ranges
                self.twin = {kept: dropped, dropped: kept}
                self.valid = True
                self.repeats = 0

            def differ(self, a: Expr, b: Expr) -> bool:
                """Whether two indices are sure to have no value in common, within one run of a sequence."""
                (base_a, offset_a), (base_b, offset_b) = split_offset(a), split_offset(b)
                if offset_a != offset_b and not Footprint(base_a).places and structural_equal(base_a, base_b):
                    return True
                left, right = interval(a, self.ranges), interval(b, self.ranges)
                return left is not None and right is not None and (left[1] < right[0] or right[1] < left[0])

            def may_read(self, stmt: Stmt, buffer: Buffer, stores: Sequence[AccessStore]) -> bool:
                """Whether `stmt` may read `buffer` at the indices of one of `stores`."""
                loads = [load for load in Effects(stmt).loads if load.buffer is buffer]
                return any(not any(map(self.differ, load.indices, store.indices)) for load in loads for store in stores)

            def is_repeat(self, store: AccessStore, ahead: Sequence[AccessStore]) -> bool:
                first = ahead[0]
                return structural_equal(self.visit_stmt(first), self.visit_stmt(store)) and not self.may_read(store, first.buffer, ahead)

            def interferes(self, stmt: Stmt, ahead: Sequence[AccessStore]) -> bool:
                """Whether `stmt` may see that the buffers differ, or change what the repeats will store."""
                effects = Effects(stmt)
                if effects.has_barrier or self.may_read(stmt, self.twin[ahead[0].buffer], ahead):
                    return True
                if any(store.buffer in self.twin for store in effects.stores):
                    return not isinstance(stmt, AccessStore)
                return any(self.may_read(first, store.buffer, [store]) for store in effects.stores for first in ahead)

            def visit_seq(self, node: Seq) -> Seq:
                stmts: list[Stmt] = []
                ahead: list[AccessStore] = []
                for stmt in node.stmts:
                    if isinstance(stmt, AllocBuffer) and stmt.buffer is self.dropped:
                        continue
                    if ahead and isinstance(stmt, AccessStore) and stmt.buffer is self.twin[ahead[0].buffer]:
                        if not self.is_repeat(stmt, ahead):
                            self.valid = False
                        self.repeats += 1
                        del ahead[0]
                        continue
                    if ahead and self.interferes(stmt, ahead):
                        self.valid = False
                    if isinstance(stmt, AccessStore) and stmt.buffer in self.twin:
                        ahead.append(stmt)
                    stmts.append(stmt)
                if ahead:
                    self.valid = False
                return super().visit_seq(Seq(tuple(stmts)))

            def visit_access(self, node: BufferAccess) -> BufferAccess:
                node = node.mutate_children(self)
                return updated(node, buffer=self.kept) if node.buffer is self.dropped else node


        def same_layout(a: Buffer, b: Buffer) -> bool:
            """The first extents may differ, since only elements that both buffers were given can be read."""
            if a.dtype is not b.dtype or a.scope != b.scope or len(a.shape) != len(b.shape):
                return False
            return all(map(structural_equal, a.shape[1:], b.shape[1:]))


        class TwinFinder(Mutator):
            """Of two twins in a sequence the earlier stays, as it is defined wherever the later is."""

            def __init__(self, body: Seq) -> None:
                self.ranges = [loop for loop in Effects(body).loops if always_runs(loop)]

            def merged_once(self, body: Seq) -> Seq | None:
                buffers = [stmt.buffer for stmt in body.stmts if isinstance(stmt, AllocBuffer)]
                for kept, dropped in combinations(buffers, 2):
                    if same_layout(kept, dropped):
                        merger = TwinMerger(kept, dropped, self.ranges)
                        merged = merger.visit_seq(body)
                        if merger.valid and merger.repeats:
                            return merged
                return None

            def visit_seq(self, node: Seq) -> Seq:
                # One merge can make twins of the buffers that are computed from the pair.
                while (merged := self.merged_once(node)) is not None:
                    node = merged
                return super().visit_seq(node)


        def fuse_loops(function: Function) -> Function:
    - old: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
      new: |
        from bufir.ir import Add, AllocBuffer, Barrier, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
        from irtrial.study.toolkit import interval
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessLoad, AccessStore, BufferAccess, Mutator, Visitor, updated
    - old: |
        from dataclasses import dataclass
      new: |
        from dataclasses import dataclass
        from itertools import combinations
    - old: |
        an allocation whose every element lives within one iteration loses that axis.
      new: |
        two allocations that are given the same values at the same indices become one, and an allocation whose every
        element lives within one iteration loses that axis.
  needless-copy:
    edits:
    - old: |2
            body = Fuser().visit_seq(function.body)
      new: |2
            body = CopyFinder(function.buffer_params).visit_seq(function.body)
            body = Fuser().visit_seq(body)
    - old: |2


        def fuse_loops(function: Function) -> Function:
      new: |2


        def always_runs(loop: For) -> bool:
            return isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm) and loop.start.value < loop.stop.value


        @dataclass(frozen=True)
        class Event:
            """A load or a store, with its position in the order of evaluation and the loops around it."""

            node: AccessLoad | AccessStore
            position: int
            loops: tuple[For, ...]

            @property
            def place(self) -> Place:
                return Place(self.node.buffer, self.node.indices)

            def may_precede(self, other: "Event") -> bool:
                """Whether this may run before `other` does at the same indices, whatever their buffers."""
                for mine, theirs in zip(self.node.indices, other.node.indices, strict=True):
                    left = interval(mine, [loop for loop in self.loops if always_runs(loop)])
                    right = interval(theirs, [loop for loop in other.loops if always_runs(loop)])
                    if left is not None and right is not None and (left[1] < right[0] or right[1] < left[0]):
                        return False
                shared = [loop for loop in self.loops if loop in other.loops]
                return self.position < other.position or not all(common_slices([self.place, other.place], loop.var) for loop in shared)


        class Timeline(Visitor):
            def __init__(self, stmts: Sequence[Stmt]) -> None:
                self.events: list[Event] = []
                self.loops: list[For] = []
                self.has_barrier = False
                self.visit_stmt(Seq(tuple(stmts)))

            def loads(self, buffer: Buffer) -> list[Event]:
                return [event for event in self.events if event.node.buffer is buffer and isinstance(event.node, AccessLoad)]

            def stores(self, buffer: Buffer) -> list[Event]:
                return [event for event in self.events if event.node.buffer is buffer and isinstance(event.node, AccessStore)]

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_for(self, node: For) -> None:
                self.visit_expr(node.start)
                self.visit_expr(node.stop)
                self.loops.append(node)
                self.visit_stmt(node.body)
                self.loops.pop()

            def visit_access_load(self, node: AccessLoad) -> None:
                node.visit_children(self)
                self.events.append(Event(node, len(self.events), tuple(self.loops)))

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                self.events.append(Event(node, len(self.events), tuple(self.loops)))


        def is_copy(node: Expr | Stmt, target: Buffer, source: Buffer) -> bool:
            """Whether `node` stores to `target` what `source` holds at the same indices."""
            if not (isinstance(node, AccessStore) and node.buffer is target and isinstance(node.value, AccessLoad)):
                return False
            same = updated(node.access, buffer=source)
            return any(structural_equal(node.value.access, each) for each in (same, updated(same, predicate=None)))


        def is_whole_copy(stmt: Stmt, target: Buffer, source: Buffer) -> bool:
            """Whether `stmt` is a nest that copies all of `source` to all of `target`, and does nothing else."""
            loops: dict[Expr, For] = {}
            while isinstance(stmt, For) and len(stmt.body.stmts) == 1:
                loops[stmt.var] = stmt
                stmt = stmt.body.stmts[0]
            if not (isinstance(stmt, AccessStore) and stmt.predicate is None and is_copy(stmt, target, source)):
                return False
            if len(stmt.indices) != len(loops) or set(stmt.indices) != set(loops):
                return False
            nest = [loops[index] for index in stmt.indices]
            return all(isinstance(loop.start, IntImm) and loop.start.value == 0 for loop in nest) and all(
                structural_equal(loop.stop, extent) for buffer in (target, source) for loop, extent in zip(nest, buffer.shape, strict=True)
            )


        def mirrors(copy: Buffer, param: Buffer, timeline: Timeline) -> bool:
            """Whether every load of `copy` gives what `param` holds at that moment.

            An element must have been given a value to be read, so there is no need to show that all are copied.
            """
            fills, reads = timeline.stores(copy), timeline.loads(copy)
            if not fills or not all(is_copy(fill.node, copy, param) for fill in fills):
                return False
            return not any(
                any(fill.may_precede(write) for fill in fills) and any(write.may_precede(read) for read in reads)
                for write in timeline.stores(param)
            )


        def is_written_back(copy: Buffer, param: Buffer, life: Sequence[Stmt]) -> bool:
            """Whether `copy` stands in for `param`, which is left alone until all of it is copied back."""
            if not (is_whole_copy(life[0], copy, param) and is_whole_copy(life[-1], param, copy)):
                return False
            return param not in Footprint(*life[1:-1]).buffers


        class CopyRemover(Mutator):
            """Puts `param` in the place of `copy`, and takes out the allocation and the copies between the two."""

            def __init__(self, copy: Buffer, param: Buffer) -> None:
                self.copy, self.param = copy, param

            def visit_seq(self, node: Seq) -> Seq:
                stmts = [stmt for stmt in node.stmts if not (isinstance(stmt, AllocBuffer) and stmt.buffer is self.copy)]
                return super().visit_seq(Seq(tuple(stmts)))

            def visit_for(self, node: For) -> Stmt:
                loop = super().visit_for(node)
                return Seq() if isinstance(loop, For) and node.body.stmts and not loop.body.stmts else loop

            def visit_access_store(self, node: AccessStore) -> Stmt:
                if is_copy(node, self.copy, self.param) or is_copy(node, self.param, self.copy):
                    return Seq()
                return node.mutate_children(self)

            def visit_access(self, node: BufferAccess) -> BufferAccess:
                node = node.mutate_children(self)
                return updated(node, buffer=self.param) if node.buffer is self.copy else node


        class CopyFinder(Mutator):
            def __init__(self, params: Sequence[Buffer]) -> None:
                self.params = params

            def original_of(self, buffer: Buffer, body: Seq) -> Buffer | None:
                """A parameter that can take the place of `buffer`, which `body` allocates."""
                users = [at for at, stmt in enumerate(body.stmts) if buffer in Footprint(stmt).buffers]
                if not users:
                    return None
                life = body.stmts[users[0] : users[-1] + 1]
                timeline = Timeline(life)
                if timeline.has_barrier:  # Other threads may write the parameter.
                    return None
                return next((param for param in self.params if mirrors(buffer, param, timeline) or is_written_back(buffer, param, life)), None)

            def removed_once(self, body: Seq) -> Seq | None:
                for stmt in body.stmts:
                    if isinstance(stmt, AllocBuffer) and (param := self.original_of(stmt.buffer, body)) is not None:
                        return CopyRemover(stmt.buffer, param).visit_seq(body)
                return None

            def visit_seq(self, node: Seq) -> Seq:
                # A copy of a removed copy is now a copy of the parameter.
                while (shorter := self.removed_once(node)) is not None:
                    node = shorter
                return super().visit_seq(node)


        def fuse_loops(function: Function) -> Function:
    - old: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
      new: |
        from bufir.ir import Add, AllocBuffer, Barrier, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
        from irtrial.study.toolkit import interval
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessLoad, AccessStore, BufferAccess, Mutator, Visitor, updated
    - old: |
        an allocation whose every element lives within one iteration loses that axis.
      new: |
        an allocation whose every element lives within one iteration loses that axis.

        Before all that, an allocation that is a copy of a parameter gives way to the parameter, if nothing can tell.
