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
                if needs_fill(tile, nest):
                    before.append(tile.copy_in())
    - old: |2


        def staged(nest: Stmt, params: Sequence[Buffer]) -> list[Stmt]:
      new: |2


        OPERATORS: dict[type, Callable[[int, int], int | None]] = {
            Add: lambda a, b: a + b,
            Sub: lambda a, b: a - b,
            Mul: lambda a, b: a * b,
            FloorDiv: lambda a, b: a // b if b else None,
            FloorMod: lambda a, b: a % b if b else None,
            Min: min,
            Max: max,
            LT: lambda a, b: a < b,
            LE: lambda a, b: a <= b,
            GT: lambda a, b: a > b,
            GE: lambda a, b: a >= b,
            EQ: lambda a, b: a == b,
            And: lambda a, b: a and b,
        }


        class Rehearsal(Visitor):
            """Follows a nest in the order that it runs, to see what becomes of a tile's first contents.

            A site's box cannot tell: a store may leave gaps in its box, be switched off, or come after a load.
            """

            def __init__(self, tile: Tile) -> None:
                self.source = tile.source
                # The elements that may not have been written yet, and whether one of them may have been read.
                self.unwritten = frozenset(product(*[range(low, high + 1) for low, high in tile.box]))
                self.exposed = False
                self.values: dict[Var, int | None] = {}
                self.steps = 0

            def evaluate(self, expr: Expr, lane: int = 0) -> int | None:
                """One lane of an integer or a condition, if it is known."""
                if isinstance(expr, IntImm):
                    return expr.value
                if isinstance(expr, Var):
                    return self.values.get(expr)
                if isinstance(expr, Broadcast):
                    return self.evaluate(expr.value)
                if isinstance(expr, Cast) and expr.dtype.scalar in (INT32, INT64):
                    return self.evaluate(expr.value, lane)
                if isinstance(expr, Not):
                    inner = self.evaluate(expr.value, lane)
                    return None if inner is None else not inner
                if isinstance(expr, Ramp):
                    base, stride = self.evaluate(expr.base), self.evaluate(expr.stride)
                    return None if base is None or stride is None else base + lane * stride
                if type(expr) in OPERATORS:
                    a, b = self.evaluate(expr.a, lane), self.evaluate(expr.b, lane)
                    return None if a is None or b is None else OPERATORS[type(expr)](a, b)
                return None

            def targets(self, node: AccessLoad | AccessStore) -> list[tuple[tuple[int | None, ...], int | None]]:
                """For each lane of an access to the source, its indices and whether it is on, as far as they are known."""
                if node.buffer is not self.source:
                    return []
                return [
                    (
                        tuple(self.evaluate(index, lane) for index in node.indices),
                        True if node.predicate is None else self.evaluate(node.predicate, lane),
                    )
                    for lane in range(node.indices[-1].dtype.lanes if node.indices else 1)
                ]

            def either(self, first: Seq, second: Seq) -> None:
                before = self.unwritten
                self.visit_stmt(first)
                after_first, self.unwritten = self.unwritten, before
                self.visit_stmt(second)
                self.unwritten |= after_first

            def visit_bind(self, node: Bind) -> None:
                self.visit_expr(node.value)
                self.values[node.var] = self.evaluate(node.value) if node.value.dtype.lanes == 1 else None

            def visit_if(self, node: If) -> None:
                self.visit_expr(node.condition)
                known = self.evaluate(node.condition)
                if known is None:
                    self.either(node.then, node.otherwise)
                else:
                    self.visit_stmt(node.then if known else node.otherwise)

            def visit_for(self, node: For) -> None:
                self.visit_expr(node.start)
                self.visit_expr(node.stop)
                start, stop = self.evaluate(node.start), self.evaluate(node.stop)
                if start is not None and stop is not None:
                    while start < stop and self.steps < MAX_STEPS:
                        if self.exposed or not self.unwritten:
                            return
                        self.steps += 1
                        self.values[node.var] = start
                        self.visit_stmt(node.body)
                        start += 1
                    if start >= stop:
                        return
                self.values[node.var] = None
                self.either(node.body, Seq())

            def visit_access_load(self, node: AccessLoad) -> None:
                node.visit_children(self)
                for at, on in self.targets(node):
                    if on is None or on:
                        for point in self.unwritten:
                            self.exposed |= all(index in (None, each) for index, each in zip(at, point, strict=True))

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                self.unwritten -= {at for at, on in self.targets(node) if on}


        def needs_fill(tile: Tile, nest: Stmt) -> bool:
            """Whether the nest, or the copy back, may read an element of the tile that the nest has not written."""
            rehearsal = Rehearsal(tile)
            rehearsal.visit_stmt(nest)
            return rehearsal.exposed or bool(rehearsal.unwritten)


        def staged(nest: Stmt, params: Sequence[Buffer]) -> list[Stmt]:
    - old: |
        from irtrial.study.toolkit import Interval, add, allocation, extents, interval
      new: |
        from irtrial.study.toolkit import Interval, add, allocation, extents, interval

        MAX_STEPS = 4096
        """The most iterations that are followed one by one to show that a fill is needless."""
    - old: |
        from bufir.ir import INT32, AllocBuffer, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var
      new: |
        from bufir.ir import (
            EQ,
            GE,
            GT,
            INT32,
            INT64,
            LE,
            LT,
            Add,
            AllocBuffer,
            And,
            Bind,
            Broadcast,
            Buffer,
            Cast,
            Expr,
            FloorDiv,
            FloorMod,
            For,
            Function,
            If,
            IntImm,
            Max,
            Min,
            Mul,
            Not,
            Ramp,
            Seq,
            Stmt,
            Sub,
            Var,
        )
    - old: |
        from dataclasses import dataclass
      new: |
        from dataclasses import dataclass
        from itertools import product
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
        The first copy is skipped if the loop is sure to write every element of the box before reading it.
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
                tiles = choose_tiles(stmt, function.buffer_params, list(scratch), body)
                for tile in tiles:
                    for point in sorted(tile.doubtful):
                        body.insert(body.index(scratch[tile.source]) + 1, clear(tile.source, point))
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
                tile = make_tile(source, [site for site in sites if site.buffer is source])
                if tile is not None and source in scratch:
                    tile = for_allocation(tile, earlier)
    - old: |
        def choose_tiles(nest: Stmt, params: Sequence[Buffer]) -> list[Tile]:
      new: |
        def for_allocation(tile: Tile, earlier: Sequence[Stmt]) -> Tile | None:
            """`tile`, for a source that has only the values that `earlier` gives it, if it still pays."""
            contents = Contents(tile.source, tile.box, earlier)
            doubtful = frozenset(contents.possible - contents.certain)
            saving = tile.saving - len(doubtful)
            if saving <= 0:
                return None
            return replace(tile, saving=saving, blank=contents.points - contents.possible, doubtful=doubtful)


        def choose_tiles(nest: Stmt, params: Sequence[Buffer], scratch: Sequence[Buffer], earlier: Sequence[Stmt]) -> list[Tile]:
    - old: |2
                return self.sweep(lambda at: AccessStore(BufferAccess(self.buffer, self.local(at)), AccessLoad(BufferAccess(self.source, at))))
      new: |2
                if not self.blank:
                    return self.sweep(self.fetch)
                stmts = []
                for point in points(self.box):
                    if point in self.blank:
                        stmts.append(clear(self.buffer, tuple(index - low for index, (low, _) in zip(point, self.box, strict=True))))
                    else:
                        stmts.append(self.fetch(tuple(IntImm(index) for index in point)))
                return Seq(tuple(stmts))
    - old: |2
                return nest

            def copy_in(self) -> Stmt:
      new: |2
                return nest

            def fetch(self, at: tuple[Expr, ...]) -> Stmt:
                return AccessStore(BufferAccess(self.buffer, self.local(at)), AccessLoad(BufferAccess(self.source, at)))

            def copy_in(self) -> Stmt:
    - old: |2
            saving: float
      new: |2
            saving: float
            blank: frozenset[Point] = frozenset()
            """The elements of the box that have no value before the nest."""
            doubtful: frozenset[Point] = frozenset()
            """Those that may or may not have one."""
    - old: |2
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0))


        @dataclass(frozen=True)
        class Tile:
      new: |2
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0))


        class Contents(Visitor):
            """The elements of a box that some statements are sure to give a value, and those that they may."""

            def __init__(self, buffer: Buffer, box: Box, stmts: Sequence[Stmt]) -> None:
                self.buffer = buffer
                self.points = frozenset(points(box))
                self.certain: frozenset[Point] = frozenset()
                self.possible: set[Point] = set()
                self.counters: dict[Var, Expr] = {}
                self.steps = 0
                for stmt in stmts:
                    self.visit_stmt(stmt)

            def bounds(self, expr: Expr) -> Interval | None:
                return interval(substitute(expr, self.counters), ())

            def exact(self, expr: Expr) -> int | None:
                bounds = self.bounds(expr)
                return bounds[0] if bounds is not None and bounds[0] == bounds[1] else None

            def either(self, first: Seq, second: Seq) -> None:
                before = self.certain
                self.visit_stmt(first)
                after_first, self.certain = self.certain, before
                self.visit_stmt(second)
                self.certain &= after_first

            def visit_if(self, node: If) -> None:
                self.either(node.then, node.otherwise)

            def visit_for(self, node: For) -> None:
                if not any(site.buffer is self.buffer for site in SiteFinder(node).sites):
                    return
                start, stop = self.exact(node.start), self.exact(node.stop)
                if start is not None and stop is not None:
                    while start < stop and self.steps < MAX_STEPS and self.certain != self.points:
                        self.steps += 1
                        self.counters[node.var] = IntImm(start, dtype=node.var.dtype)
                        self.visit_stmt(node.body)
                        del self.counters[node.var]
                        start += 1
                    if start >= stop:
                        return
                self.either(node.body, Seq())

            def visit_access_store(self, node: AccessStore) -> None:
                if node.buffer is not self.buffer:
                    return
                lanes = [node.indices]
                if node.indices and isinstance(node.indices[-1], Ramp):
                    *outer, ramp = node.indices
                    lanes = [(*outer, add(ramp.base, mul(ramp.stride, lane))) for lane in range(ramp.dtype.lanes)]
                for indices in lanes:
                    box = [self.bounds(index) for index in indices]
                    reached = {
                        point
                        for point in self.points
                        if all(axis is None or axis[0] <= index <= axis[1] for index, axis in zip(point, box, strict=True))
                    }
                    self.possible |= reached
                    if node.predicate is None and all(axis is not None and axis[0] == axis[1] for axis in box):
                        self.certain |= reached


        @dataclass(frozen=True)
        class Tile:
    - old: |
        Box = tuple[Interval, ...]
      new: |
        Box = tuple[Interval, ...]
        Point = tuple[int, ...]


        def points(box: Box) -> list[Point]:
            return list(product(*[range(low, high + 1) for low, high in box]))


        def clear(buffer: Buffer, point: Point) -> Stmt:
            return AccessStore(BufferAccess(buffer, tuple(IntImm(index) for index in point)), const(0, buffer.dtype))
    - old: |
        """The most tiles in use at once."""

        Box = tuple[Interval, ...]
      new: |
        """The most tiles in use at once."""

        MAX_STEPS = 4096
        """The most iterations that are followed one by one to find the elements that have a value."""

        Box = tuple[Interval, ...]
    - old: |
        from bufir.ir import INT32, AllocBuffer, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var
        from irtrial.study.toolkit import Interval, add, allocation, extents, interval
      new: |
        from bufir.ir import INT32, AllocBuffer, Buffer, Expr, For, Function, If, IntImm, Ramp, Seq, Stmt, Var, substitute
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

        Allocations at the top of the function are as slow, and get tiles too. The copies must not read an element
        that has no value, so one that has none yet starts as zero in the tile, and one that may or may not have one
        is set to zero where it is allocated. A valid program never sees these zeros.
  branches-to-masks:
    edits:
    - old: |2
            for step in (Unswitcher, Merger, Decider):
      new: |2
            for step in (Unswitcher, Merger, Decider, Flattener):
    - old: |2


        def simplify_guards(function: Function) -> Function:
      new: |2


        class Masker(Mutator):
            """Makes stores do nothing where `flag` is off.

            Their expressions are still computed there, with zero for each load, so an operand that could make an
            operation undefined, such as a divisor, gives way to 1.
            """

            def __init__(self, flag: Var) -> None:
                self.flag = flag

            def mask(self, lanes: int) -> Expr:
                return self.flag if lanes == 1 else Broadcast(self.flag, lanes)

            def harmless(self, operand: Expr) -> Expr:
                scalar = operand.value if isinstance(operand, Broadcast) else operand
                if isinstance(scalar, IntImm) and scalar.value > 0:
                    return operand
                return Select(self.mask(operand.dtype.lanes), operand, const(1, operand.dtype))

            def visit_binary(self, node: Binary) -> Expr:
                result = super().visit_binary(node)
                if isinstance(node, Add | Sub | Mul | Min | Max) or node.dtype.scalar is BOOL:
                    return result
                return updated(result, b=self.harmless(result.b))

            def visit_call(self, node: Call) -> Expr:
                return updated(node, args=tuple(self.harmless(self.visit_expr(arg)) for arg in node.args))

            def visit_access(self, node: BufferAccess) -> BufferAccess:
                node = node.mutate_children(self)
                mask = self.mask(node.indices[-1].dtype.lanes if node.indices else 1)
                return updated(node, predicate=mask if node.predicate is None else And(mask, node.predicate))


        class Flattener(Mutator):
            """Step 4."""

            def __init__(self) -> None:
                self.data: set[Var] = set()

            def depends_on_memory(self, expr: Expr) -> bool:
                uses = Uses(expr)
                return bool(uses.buffers or uses.variables & self.data)

            def visit_bind(self, node: Bind) -> Stmt:
                if self.depends_on_memory(node.value):
                    self.data.add(node.var)
                return node

            def visit_for(self, node: For) -> Stmt:
                if self.depends_on_memory(node.start):
                    self.data.add(node.var)
                return super().visit_for(node)

            def visit_if(self, node: If) -> Stmt:
                only_stores = all(isinstance(stmt, AccessStore) for stmt in node.then.stmts)
                if node.otherwise.stmts or not only_stores or not self.depends_on_memory(node.condition):
                    return super().visit_if(node)
                # The condition is computed once, as the stores may change what it reads.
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
        4. A branch on data becomes masks, if it holds only stores and has no else arm.
    - old: |
        A mask is an access's predicate. Three steps run in turn:
      new: |
        A mask is an access's predicate. Four steps run in turn:
  facts-through-variables:
    edits:
    - old: |2
                node = node.mutate_children(self)
                if node.predicate is not None and self.decide(node.predicate):
                    return updated(node, predicate=None)
                return node
      new: |2
                if node.predicate is not None and self.decide(self.resolver.visit_expr(node.predicate)):
                    node = updated(node, predicate=None)
                return node.mutate_children(self)
    - old: |2
                return If(condition, self.given(condition, True, node.then), self.given(condition, False, node.otherwise))
      new: |2
                condition = self.visit_expr(node.condition)
                before = self.resolver.symbols
                then = self.given(resolved, True, node.then)
                after_then, self.resolver.symbols = self.resolver.symbols, before
                otherwise = self.given(resolved, False, node.otherwise)
                self.resolver.symbols = {symbol: load for symbol, load in self.resolver.symbols.items() if symbol in after_then}
                return If(condition, then, otherwise)
    - old: |2
                condition = self.visit_expr(node.condition)
                known = self.decide(condition)
      new: |2
                resolved = self.resolver.visit_expr(node.condition)
                known = self.decide(resolved)
    - old: |2
                start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
      new: |2
                start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
                # A store anywhere in the body comes before all of the next iteration.
                self.resolver.forget(node, self.loops)
    - old: |2
                return arm

            def visit_for(self, node: For) -> Stmt:
      new: |2
                return arm

            def visit_seq(self, node: Seq) -> Seq:
                stmts: list[Stmt] = []
                for stmt in node.stmts:
                    stmts.append(self.visit_stmt(stmt))
                    if isinstance(stmt, AccessStore | Barrier):
                        self.resolver.forget(stmt, self.loops)
                return Seq(tuple(stmts))

            def visit_bind(self, node: Bind) -> Stmt:
                self.resolver.values[node.var] = self.resolver.visit_expr(node.value)
                return super().visit_bind(node)

            def visit_for(self, node: For) -> Stmt:
    - old: |2
                self.facts = [*outer, *[(fact, value) for fact in learnt if is_arithmetic(fact)]]
      new: |2
                self.facts = [*outer, *[(fact, value) for fact in learnt]]
    - old: |2
                self.facts: list[tuple[Expr, bool]] = []
      new: |2
                self.facts: list[tuple[Expr, bool]] = []
                self.resolver = Resolver()
    - old: |2
            """Step 3."""
      new: |2
            """Step 3. The facts, and the conditions given to `decide` and `given`, are in the resolver's terms."""
    - old: |2


        class Decider(Mutator):
      new: |2


        class Effects(Visitor):
            """The stores and loops in a statement, and whether it has a barrier."""

            def __init__(self, stmt: Stmt) -> None:
                self.stores: list[AccessStore] = []
                self.loops: list[For] = []
                self.has_barrier = False
                self.visit_seq(Seq((stmt,)))

            def visit_seq(self, node: Seq) -> None:
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)
                super().visit_seq(node)

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                super().visit_for(node)

            def visit_access_store(self, node: AccessStore) -> None:
                self.stores.append(node)


        def split(index: Expr) -> tuple[Expr, int]:
            """`index`, as an expression plus a constant."""
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, shift = split(index.a)
                return base, shift + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        def differ(a: Expr, b: Expr, loops: Sequence[For]) -> bool:
            """Whether two arithmetic indices are sure to have no value in common."""
            left, right = interval(a, loops), interval(b, loops)
            if left is not None and right is not None and (left[1] < right[0] or right[1] < left[0]):
                return True
            (base_a, shift_a), (base_b, shift_b) = split(a), split(b)
            return shift_a != shift_b and structural_equal(base_a, base_b)


        class Resolver(Mutator):
            """Rewrites an expression in terms that no store can change.

            A variable gives way to its value, and a load to a symbol for what it reads at this point. Equal loads get
            the same symbol until a store may have come between them.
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
                symbol = Var("loaded", dtype=node.dtype)
                self.symbols = {**self.symbols, symbol: node}
                return symbol

            def misses(self, store: AccessStore, load: AccessLoad, loops: Sequence[For]) -> bool:
                return store.buffer is not load.buffer or any(
                    is_arithmetic(written) and differ(self.visit_expr(written), read, loops)
                    for written, read in zip(store.indices, load.indices, strict=True)
                )

            def forget(self, stmt: Stmt, loops: Sequence[For]) -> None:
                """Retire the symbols of the loads that `stmt`, which stands in `loops`, may change."""
                effects = Effects(stmt)
                loops = [*loops, *effects.loops]
                self.symbols = {
                    symbol: load
                    for symbol, load in self.symbols.items()
                    if not effects.has_barrier and all(self.misses(store, load, loops) for store in effects.stores)
                }


        class Decider(Mutator):
    - old: |2
            Stmt,
      new: |2
            Stmt,
            Sub,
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
           This sees through variables, for as long as the memory that they were read from is unchanged.
  one-mask-for-all:
    edits:
    - old: |2
            for step in (Unswitcher, Merger, Decider):
                function = step().visit_function(function)
      new: |2
            for step in (Unswitcher(), Merger(), Decider(), MaskHoister(function.buffer_params)):
                function = step.visit_function(function)
    - old: |2


        def simplify_guards(function: Function) -> Function:
      new: |2


        def split(index: Expr) -> tuple[Expr, int]:
            """`index`, as an expression plus a constant."""
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, shift = split(index.a)
                return base, shift + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        def differ(a: Expr, b: Expr, loops: Sequence[For]) -> bool:
            """Whether two indices are sure to have no value in common, if the variables that they share stay put."""
            left, right = interval(a, loops), interval(b, loops)
            if left is not None and right is not None and (left[1] < right[0] or right[1] < left[0]):
                return True
            (base_a, shift_a), (base_b, shift_b) = split(a), split(b)
            return shift_a != shift_b and is_arithmetic(base_a) and structural_equal(base_a, base_b)


        def may_change(store: AccessStore, load: AccessLoad, loops: Sequence[For]) -> bool:
            return store.buffer is load.buffer and not any(differ(a, b, loops) for a, b in zip(store.indices, load.indices, strict=True))


        def sure_parts(node: Expr | Stmt) -> Sequence[Expr | Stmt]:
            """The children that run whenever `node` does."""
            if isinstance(node, Seq):
                return node.stmts
            if isinstance(node, For):
                return (node.start, node.stop, node.body) if always_runs(node) else (node.start, node.stop)
            if isinstance(node, If | IfThenElse):
                return (node.condition,)
            if isinstance(node, Select):
                return (node.condition, node.then, node.otherwise)
            if isinstance(node, Bind | Evaluate | Not | Cast | Broadcast):
                return (node.value,)
            if isinstance(node, Binary):
                return (node.a, node.b)
            if isinstance(node, Ramp):
                return (node.base, node.stride)
            if isinstance(node, Call):
                return node.args
            if isinstance(node, AccessStore):
                return (node.value, *node.indices)
            return node.indices if isinstance(node, AccessLoad) else ()


        def always_tests_mask(node: Expr | Stmt) -> bool:
            if isinstance(node, AccessLoad | AccessStore) and node.predicate is not None:
                return True
            return any(always_tests_mask(part) for part in sure_parts(node))


        class Hazards(Visitor):
            """Whether an expression may be undefined, if it is computed where the program did not ask for it."""

            def __init__(self, expr: Expr, params: Sequence[Buffer], loops: Sequence[For]) -> None:
                self.params, self.loops = params, loops
                self.found = False
                self.visit_expr(expr)

            def visit_binary(self, node: Binary) -> None:
                super().visit_binary(node)
                total = isinstance(node, Add | Sub | Mul | Min | Max) or node.dtype.scalar is BOOL
                self.found |= not (total or (isinstance(node.b, IntImm) and node.b.value > 0))

            def visit_call(self, node: Call) -> None:
                self.found = True

            def visit_access(self, node: BufferAccess) -> None:
                node.visit_children(self)
                self.found |= node.buffer not in self.params
                for index, extent in zip(node.indices, node.buffer.shape, strict=True):
                    bounds = interval(index, self.loops)
                    self.found |= bounds is None or not isinstance(extent, IntImm) or bounds[0] < 0 or bounds[1] >= extent.value


        class MasksOn(Mutator):
            """What some code does when all its masks are on."""

            def visit_access(self, node: BufferAccess) -> BufferAccess:
                return updated(node, predicate=None).mutate_children(self)


        class MasksOff(Mutator):
            """What some code does when all its masks are off."""

            def visit_access_load(self, node: AccessLoad) -> Expr:
                return node.mutate_children(self) if node.predicate is None else const(0, node.dtype)

            def visit_access_store(self, node: AccessStore) -> Stmt:
                return node.mutate_children(self) if node.predicate is None else Seq()


        class MaskHoister(Mutator):
            """Step 4. The outermost loop goes first, so that a mask moves as far as it can."""

            def __init__(self, params: Sequence[Buffer]) -> None:
                self.params = params
                self.loops: list[For] = []

            def fixed_mask(self, loop: For) -> Expr | None:
                """The one scalar condition that all the loop's masks test, if the loop cannot change it."""
                inside = Uses(loop)
                masks = [mask.value if isinstance(mask, Broadcast) else mask for mask in Uses(loop.body).masks]
                if not masks or masks[0].dtype.lanes > 1 or not all(structural_equal(masks[0], mask) for mask in masks):
                    return None
                needs = Uses(masks[0])
                if needs.variables & inside.defined or needs.buffers & inside.allocated or (needs.buffers and inside.has_barrier):
                    return None
                loops = [*self.loops, *inside.loops]
                if any(may_change(store, load, loops) for store in inside.stores for load in needs.loads):
                    return None
                return masks[0]

            def branch(self, loop: For, mask: Expr) -> Stmt:
                on = updated(loop, body=MasksOn().visit_seq(loop.body))
                off = updated(loop, body=MasksOff().visit_seq(loop.body))
                left = Uses(off)
                return If(mask, Seq((on,)), fresh_copy(off) if left.stores or left.has_barrier else Seq())

            def visit_for(self, node: For) -> Stmt:
                mask = self.fixed_mask(node)
                if mask is not None:
                    if not Hazards(mask, self.params, self.loops).found:
                        return self.branch(node, mask)
                    # The mask may be undefined, so it is tested only where the loop would have tested it.
                    if always_tests_mask(node.body):
                        if always_runs(node):
                            return self.branch(node, mask)
                        if node.start.dtype is node.stop.dtype:
                            return If(LT(node.start, node.stop), Seq((self.branch(node, mask),)), Seq())
                self.loops.append(node)
                result = super().visit_for(node)
                self.loops.pop()
                return result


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
                self.loops.append(node)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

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
            """What some code mentions, defines and does."""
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
        4. If a loop has only one mask, which is the same in all iterations, a branch around the loop takes its place.
    - old: |
        A mask is an access's predicate. Three steps run in turn:
      new: |
        A mask is an access's predicate. Four steps run in turn:
  invariant-statements:
    edits:
    - old: |2
            for step in (Hoister, Deduplicator, Inliner):
      new: |2
            for step in (StoreHoister, Hoister, Deduplicator, Inliner):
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


        def split(index: Expr) -> tuple[Expr, int]:
            """`index`, as an expression plus a constant."""
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, shift = split(index.a)
                return base, shift + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        def differ(a: Expr, b: Expr, loops: Sequence[For]) -> bool:
            """Whether two indices are sure to have no value in common, if the variables that they share stay put."""
            left, right = interval(a, loops), interval(b, loops)
            if left is not None and right is not None and (left[1] < right[0] or right[1] < left[0]):
                return True
            (base_a, shift_a), (base_b, shift_b) = split(a), split(b)
            return shift_a != shift_b and is_arithmetic(base_a) and structural_equal(base_a, base_b)


        def may_overlap(these: Sequence[BufferAccess], those: Sequence[BufferAccess], loops: Sequence[For]) -> bool:
            return any(
                this.buffer is that.buffer and not any(differ(a, b, loops) for a, b in zip(this.indices, that.indices, strict=True))
                for this in these
                for that in those
            )


        class StoreHoister(Mutator):
            """Moves assignments out of loops. The innermost loop goes first, so that one can leave several."""

            def __init__(self) -> None:
                self.loops: list[For] = []

            def can_leave(self, stmt: Stmt, loop: For, before: Sequence[Stmt], after: Sequence[Stmt]) -> bool:
                """Whether `stmt`, which stands between `before` and `after` in the body, may run once ahead of `loop`."""
                if not isinstance(stmt, AccessStore | If):
                    return False
                own, inside = Effects(stmt), Effects(loop)
                if not own.writes or inside.has_barrier:
                    return False
                if not inside.defined.isdisjoint(own.uses) or not inside.allocated.isdisjoint(own.buffers):
                    return False
                loops = [*self.loops, *inside.loops]
                others = Effects(*before, *after).writes
                early = Effects(loop.start, loop.stop, *before).reads
                return not may_overlap(own.reads, [*own.writes, *others], loops) and not may_overlap(own.writes, [*others, *early], loops)

            def visit_for(self, node: For) -> Stmt:
                self.loops.append(node)
                loop = updated(node, body=self.visit_seq(node.body))
                self.loops.pop()
                never_runs = isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm) and not always_runs(loop)
                if never_runs or loop.start.dtype is not loop.stop.dtype:
                    return loop
                moved: list[Stmt] = []
                kept: list[Stmt] = []
                for at, stmt in enumerate(loop.body.stmts):
                    if self.can_leave(stmt, loop, kept, loop.body.stmts[at + 1 :]):
                        moved.append(stmt)
                    else:
                        kept.append(stmt)
                if not moved:
                    return loop
                ahead = Seq(tuple(moved))
                rest = updated(loop, body=Seq(tuple(kept))) if kept else Seq()
                return Seq((ahead if always_runs(loop) else If(LT(loop.start, loop.stop), ahead, Seq()), rest))


        def hoist_invariants(function: Function) -> Function:
    - old: |
        from bufir.ir import Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal
      new: |
        from bufir.ir import (
            LT,
            Add,
            Barrier,
            Binary,
            Bind,
            Buffer,
            Expr,
            For,
            Function,
            If,
            IntImm,
            Seq,
            Stmt,
            Sub,
            Var,
            structural_equal,
        )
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

        Before them, an assignment that has the same effect in all iterations of a loop moves ahead of the loop.
  last-iteration:
    edits:
    - old: |2
            for step in (Hoister, Deduplicator, Inliner):
      new: |2
            for step in (Collapser, Hoister, Deduplicator, Inliner):
    - old: |2


        def hoist_invariants(function: Function) -> Function:
      new: |2


        class Effects(Summary):
            """A summary that also tells what the code does to memory."""

            def __init__(self, *nodes: Expr | Stmt) -> None:
                self.reads: list[BufferAccess] = []
                self.writes: list[BufferAccess] = []
                self.loops: list[For] = []
                super().__init__(*nodes)

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                super().visit_for(node)

            def visit_access_load(self, node: AccessLoad) -> None:
                node.visit_children(self)
                self.reads.append(node.access)

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                self.writes.append(node.access)


        def split(index: Expr) -> tuple[Expr, int]:
            """`index`, as an expression plus a constant."""
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, shift = split(index.a)
                return base, shift + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        def differ(a: Expr, b: Expr, loops: Sequence[For]) -> bool:
            """Whether two indices are sure to have no value in common, if the variables that they share stay put."""
            left, right = interval(a, loops), interval(b, loops)
            if left is not None and right is not None and (left[1] < right[0] or right[1] < left[0]):
                return True
            (base_a, shift_a), (base_b, shift_b) = split(a), split(b)
            return shift_a != shift_b and is_arithmetic(base_a) and structural_equal(base_a, base_b)


        def is_among(access: BufferAccess, others: Sequence[BufferAccess]) -> bool:
            return any(
                access.buffer is other.buffer and all(structural_equal(a, b) for a, b in zip(access.indices, other.indices, strict=True))
                for other in others
            )


        class Iteration(Visitor):
            """Finds whether the last iteration of a loop decides all that the loop does.

            It does if every store goes to a fixed element, no iteration reads what an earlier one wrote, and each
            element that an earlier one writes is written again by the last.
            """

            def __init__(self, loop: For, outer: Sequence[For]) -> None:
                inside = Effects(loop)
                self.writes = inside.writes
                self.loops = [*outer, *inside.loops]
                self.varying = set(inside.defined)
                # What this iteration is sure to have written so far, and what only some iterations may write.
                self.written: list[BufferAccess] = []
                self.occasional: list[BufferAccess] = []
                # Whether the walk is at a point that either all iterations reach or none does.
                self.regular = True
                self.blocked = not self.writes
                self.visit_seq(loop.body)

            @property
            def decides(self) -> bool:
                return not self.blocked and all(is_among(access, self.written) for access in self.occasional)

            def may_be_written(self, read: BufferAccess) -> bool:
                return any(
                    write.buffer is read.buffer and not any(differ(a, b, self.loops) for a, b in zip(write.indices, read.indices, strict=True))
                    for write in self.writes
                )

            def is_fixed(self, *exprs: Expr) -> bool:
                needs = Effects(*exprs)
                return self.varying.isdisjoint(needs.uses) and not any(self.may_be_written(read) for read in needs.reads)

            def written_after(self, body: Seq, *tests: Expr) -> list[BufferAccess]:
                """Walk a body that runs depending on `tests`, and give what is sure to be written if it does."""
                written, regular = self.written, self.regular
                self.regular = regular and self.is_fixed(*tests)
                self.visit_seq(body)
                result, self.written, self.regular = self.written, written, regular
                return result

            def visit_seq(self, node: Seq) -> None:
                for stmt in node.stmts:
                    if isinstance(stmt, Barrier) or (isinstance(stmt, AllocBuffer) and Summary(*stmt.buffer.shape).uses):
                        self.blocked = True
                    self.visit_stmt(stmt)

            def visit_bind(self, node: Bind) -> None:
                self.visit_expr(node.value)
                if self.is_fixed(node.value):
                    self.varying.discard(node.var)

            def visit_if(self, node: If) -> None:
                self.visit_expr(node.condition)
                then, otherwise = (self.written_after(arm, node.condition) for arm in (node.then, node.otherwise))
                self.written = [access for access in then if is_among(access, otherwise)]

            def visit_for(self, node: For) -> None:
                self.visit_expr(node.start)
                self.visit_expr(node.stop)
                written = self.written_after(node.body, node.start, node.stop)
                if always_runs(node):
                    self.written = written

            def visit_access_load(self, node: AccessLoad) -> None:
                node.visit_children(self)
                if self.may_be_written(node.access) and not is_among(node.access, self.written):
                    self.blocked = True

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                if not self.is_fixed(*node.indices):
                    self.blocked = True
                if not self.regular or (node.predicate is not None and not self.is_fixed(node.predicate)):
                    self.occasional.append(node.access)
                if node.predicate is None:
                    self.written = [*self.written, node.access]


        class Collapser(Mutator):
            """Puts the last iteration in the place of a loop that it decides. The innermost loop goes first."""

            def __init__(self) -> None:
                self.loops: list[For] = []

            def visit_for(self, node: For) -> Stmt:
                self.loops.append(node)
                loop = updated(node, body=self.visit_seq(node.body))
                self.loops.pop()
                if not Iteration(loop, self.loops).decides:
                    return loop
                dtype = loop.var.dtype
                if always_runs(loop):
                    return Substituter({loop.var: IntImm(loop.stop.value - 1, dtype=dtype)}).visit_seq(loop.body)
                if isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm):
                    return Seq()
                if loop.start.dtype is not dtype or loop.stop.dtype is not dtype:
                    return loop
                # The last value is bound, not put in, as the body may change what the bound reads.
                last = Bind(loop.var, Sub(loop.stop, const(1, dtype)))
                return If(LT(loop.start, loop.stop), Seq((last, loop.body)), Seq())


        def hoist_invariants(function: Function) -> Function:
    - old: |
        from bufir.ir import Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal
      new: |
        from bufir.ir import (
            LT,
            Add,
            AllocBuffer,
            Barrier,
            Binary,
            Bind,
            Buffer,
            Expr,
            For,
            Function,
            If,
            IntImm,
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
        from collections.abc import Mapping, Sequence
    - old: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
      new: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.

        Before them, a loop that is decided by its last iteration gives way to that iteration.
  repeated-statement:
    edits:
    - old: |2
            for step in (Hoister, Deduplicator, Inliner):
      new: |2
            for step in (RepeatDropper, Hoister, Deduplicator, Inliner):
    - old: |2


        def hoist_invariants(function: Function) -> Function:
      new: |2


        class Effects(Visitor):
            """What a statement does to memory, and the loops in it."""

            def __init__(self, stmt: Stmt) -> None:
                self.reads: list[BufferAccess] = []
                self.writes: list[BufferAccess] = []
                self.loops: list[For] = []
                self.has_barrier = False
                self.visit_seq(Seq((stmt,)))

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                super().visit_for(node)

            def visit_access_load(self, node: AccessLoad) -> None:
                node.visit_children(self)
                self.reads.append(node.access)

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                self.writes.append(node.access)


        def split(index: Expr) -> tuple[Expr, int]:
            """`index`, as an expression plus a constant."""
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, shift = split(index.a)
                return base, shift + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        def differ(a: Expr, b: Expr, loops: Sequence[For]) -> bool:
            """Whether two indices are sure to have no value in common, if the variables that they share stay put."""
            left, right = interval(a, loops), interval(b, loops)
            if left is not None and right is not None and (left[1] < right[0] or right[1] < left[0]):
                return True
            (base_a, shift_a), (base_b, shift_b) = split(a), split(b)
            return shift_a != shift_b and is_arithmetic(base_a) and structural_equal(base_a, base_b)


        def may_overlap(these: Sequence[BufferAccess], those: Sequence[BufferAccess], loops: Sequence[For]) -> bool:
            return any(
                this.buffer is that.buffer and not any(differ(a, b, loops) for a, b in zip(this.indices, that.indices, strict=True))
                for this in these
                for that in those
            )


        class RepeatDropper(Mutator):
            """Drops repeated assignments. They are compared with arithmetic variables replaced by their values."""

            def __init__(self) -> None:
                self.loops: list[For] = []
                self.values: dict[Var, Expr] = {}

            def visit_bind(self, node: Bind) -> Stmt:
                if is_arithmetic(node.value):
                    self.values[node.var] = Substituter(self.values).visit_expr(node.value)
                return node

            def visit_for(self, node: For) -> Stmt:
                self.loops.append(node)
                result = super().visit_for(node)
                self.loops.pop()
                return result

            def visit_seq(self, node: Seq) -> Seq:
                resolver = Substituter(self.values)
                kept: list[Stmt] = []
                # The stores that would change nothing if they ran again now.
                standing: list[AccessStore] = []
                for stmt in node.stmts:
                    store = stmt.mutate_children(resolver) if isinstance(stmt, AccessStore) else None
                    if store is not None and any(structural_equal(earlier, store) for earlier in standing):
                        continue
                    kept.append(self.visit_stmt(stmt))
                    effects = Effects(kept[-1])
                    writes = [access.mutate_children(resolver) for access in effects.writes]
                    loops = [*self.loops, *effects.loops]
                    standing = [
                        earlier
                        for earlier in standing
                        if not effects.has_barrier and not may_overlap(writes, [earlier.access, *Effects(earlier).reads], loops)
                    ]
                    if store is not None and not may_overlap(writes, Effects(store).reads, loops):
                        standing.append(store)
                return Seq(tuple(kept))


        def hoist_invariants(function: Function) -> Function:
    - old: |
        from bufir.ir import Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal
      new: |
        from bufir.ir import (
            Add,
            Barrier,
            Binary,
            Bind,
            Buffer,
            Expr,
            For,
            Function,
            If,
            IntImm,
            Seq,
            Stmt,
            Sub,
            Var,
            structural_equal,
        )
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

        Before them, an assignment is dropped if it repeats one in the same sequence whose effect still stands.
  same-element-twice:
    edits:
    - old: |2
            return function
      new: |2
            keeper = Keeper()
            body = keeper.visit_seq(function.body)
            return updated(function, body=Restorer(keeper.spare).visit_seq(body))
    - old: |2


        def hoist_invariants(function: Function) -> Function:
      new: |2


        class Effects(Visitor):
            """The stores and loops in a statement, and whether it has a barrier."""

            def __init__(self, stmt: Stmt) -> None:
                self.stores: list[AccessStore] = []
                self.loops: list[For] = []
                self.has_barrier = False
                self.visit_seq(Seq((stmt,)))

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                super().visit_for(node)

            def visit_access_store(self, node: AccessStore) -> None:
                self.stores.append(node)


        def split(index: Expr) -> tuple[Expr, int]:
            """`index`, as an expression plus a constant."""
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, shift = split(index.a)
                return base, shift + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        def differ(a: Expr, b: Expr, loops: Sequence[For]) -> bool:
            """Whether two indices are sure to have no value in common, if the variables that they share stay put."""
            left, right = interval(a, loops), interval(b, loops)
            if left is not None and right is not None and (left[1] < right[0] or right[1] < left[0]):
                return True
            (base_a, shift_a), (base_b, shift_b) = split(a), split(b)
            return shift_a != shift_b and is_arithmetic(base_a) and structural_equal(base_a, base_b)


        def may_change(write: BufferAccess, load: AccessLoad, loops: Sequence[For]) -> bool:
            return any(
                buffer is write.buffer and not any(differ(a, b, loops) for a, b in zip(write.indices, indices, strict=True))
                for buffer, indices in Summary(load).places
            )


        def sure_operands(node: Expr | Stmt) -> Sequence[Expr]:
            """The expressions that `node` is sure to compute. The indices under a mask are not counted."""
            if isinstance(node, AccessLoad | AccessStore):
                operands = node.indices if node.predicate is None else (node.predicate,)
                return (node.value, *operands) if isinstance(node, AccessStore) else operands
            if isinstance(node, For):
                return (node.start, node.stop)
            if isinstance(node, If | IfThenElse):
                return (node.condition,)
            if isinstance(node, Select):
                return (node.condition, node.then, node.otherwise)
            if isinstance(node, Bind | Evaluate | Not | Cast | Broadcast):
                return (node.value,)
            if isinstance(node, Binary):
                return (node.a, node.b)
            if isinstance(node, Ramp):
                return (node.base, node.stride)
            return node.args if isinstance(node, Call) else ()


        def sure_loads(node: Expr | Stmt) -> set[AccessLoad]:
            loads = {load for operand in sure_operands(node) for load in sure_loads(operand)}
            return loads | {node} if isinstance(node, AccessLoad) else loads


        class Keeper(Mutator):
            """Step 4. Names what each statement is sure to load or store, and puts the names in the place of later loads.

            `spare` ends up with the names that no later load had a use for, which `Restorer` takes out again.
            """

            def __init__(self) -> None:
                self.loops: list[For] = []
                self.spare: dict[Var, Expr] = {}
                # Loads whose results are at hand, with arithmetic variables replaced by their `values`.
                self.known: list[tuple[AccessLoad, Expr]] = []
                self.values: dict[Var, Expr] = {}
                self.resolver = Substituter(self.values)
                # For the statement in hand: the loads that may move ahead of it, and the bindings that go there.
                self.sure: set[AccessLoad] = set()
                self.bindings: list[Bind] = []

            def name_for(self, value: Expr) -> Var:
                var = Var("element", dtype=value.dtype)
                self.bindings.append(Bind(var, value))
                self.spare[var] = value
                return var

            def recall(self, key: AccessLoad) -> Expr | None:
                for load, held in self.known:
                    if structural_equal(load, key):
                        self.spare.pop(held, None)
                        return held
                return None

            def forget(self, stmt: Stmt) -> None:
                effects = Effects(stmt)
                writes = [store.access.mutate_children(self.resolver) for store in effects.stores]
                loops = [*self.loops, *effects.loops]
                self.known = [
                    (load, held)
                    for load, held in self.known
                    if not effects.has_barrier and not any(may_change(write, load, loops) for write in writes)
                ]

            def visit_access_load(self, node: AccessLoad) -> Expr:
                load = node.mutate_children(self)
                key = load.mutate_children(self.resolver)
                held = self.recall(key)
                if held is not None:
                    return held
                if load.predicate is not None:
                    held = self.recall(updated(key, predicate=None))
                    if held is not None:
                        return Select(load.predicate, held, const(0, load.dtype))
                if node not in self.sure:
                    return load
                var = self.name_for(load)
                self.known = [*self.known, (key, var)]
                return var

            def with_operands(self, stmt: Stmt, sure: set[AccessLoad]) -> Stmt:
                """`stmt` with its own expressions rewritten, but not the statements in it."""
                self.sure = sure
                if isinstance(stmt, AccessStore):
                    return stmt.mutate_children(self)
                if isinstance(stmt, For):
                    return updated(stmt, start=self.visit_expr(stmt.start), stop=self.visit_expr(stmt.stop))
                if isinstance(stmt, If):
                    return updated(stmt, condition=self.visit_expr(stmt.condition))
                if isinstance(stmt, Bind | Evaluate):
                    return updated(stmt, value=self.visit_expr(stmt.value))
                return stmt

            def rewrite(self, stmt: Stmt) -> list[Stmt]:
                bindings = self.bindings = []
                # The second round serves the conditional loads that stand ahead of a sure one.
                stmt = self.with_operands(self.with_operands(stmt, sure_loads(stmt)), set())
                if isinstance(stmt, If):
                    stmt = updated(stmt, then=self.visit_seq(stmt.then), otherwise=self.visit_seq(stmt.otherwise))
                # For a loop this goes first, as a store anywhere in the body comes before all of the next iteration.
                self.forget(stmt)
                if isinstance(stmt, For):
                    self.loops.append(stmt)
                    stmt = updated(stmt, body=self.visit_seq(stmt.body))
                    self.loops.pop()
                elif isinstance(stmt, Bind) and is_arithmetic(stmt.value):
                    self.values[stmt.var] = self.resolver.visit_expr(stmt.value)
                elif isinstance(stmt, AccessStore) and self.can_forward(stmt):
                    if not is_trivial(stmt.value):
                        stmt = updated(stmt, value=self.name_for(stmt.value))
                    self.known = [*self.known, (AccessLoad(stmt.access.mutate_children(self.resolver)), stmt.value)]
                return [*bindings, stmt]

            def can_forward(self, store: AccessStore) -> bool:
                """Whether loading from the same indices gives the stored value. The lanes of a vector might collide."""
                return store.predicate is None and store.value.dtype.lanes == 1 and all(map(is_arithmetic, store.indices))

            def visit_seq(self, node: Seq) -> Seq:
                outer = self.known
                stmts = [each for stmt in node.stmts for each in self.rewrite(stmt)]
                self.known = outer
                return Seq(tuple(stmts))


        class Restorer(Mutator):
            """Puts the values of these variables back in their place, and drops their bindings."""

            def __init__(self, values: Mapping[Var, Expr]) -> None:
                self.values = values

            def visit_bind(self, node: Bind) -> Stmt:
                return Seq() if node.var in self.values else super().visit_bind(node)

            def visit_var(self, node: Var) -> Expr:
                return self.visit_expr(self.values[node]) if node in self.values else node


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
        from collections.abc import Mapping, Sequence
    - old: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
      new: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
        4. An element that is loaded after it was loaded or stored is kept in a variable, until it may have changed.
    - old: |
        """Do work once that the program does many times. Three steps run in turn:
      new: |
        """Do work once that the program does many times. Four steps run in turn:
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
        def interleavable(loop: For, second: Seq) -> bool:
            """Whether the body of `loop` and a second one, in terms of the same counter, may take turns.

            A fixed element is no obstacle while it is only read. If either body writes it, the order matters.
            """
            early, late = Footprint(loop.body), Footprint(second)
            loops = [loop, *early.loops, *late.loops]
            for one in early.places:
                for other in late.of(one.buffer):
                    if (one.written or other.written) and not common_slices([one, other], loop.var) and not one.avoids(other, loops):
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
            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                super().visit_for(node)

            def visit_access_load(self, node: AccessLoad) -> None:
    - old: |2
                self.places: list[Place] = []
      new: |2
                self.places: list[Place] = []
                self.loops: list[For] = []
    - old: |2
            indices: tuple[Expr, ...]
      new: |2
            indices: tuple[Expr, ...]
            written: bool

            def avoids(self, other: "Place", loops: Sequence[For]) -> bool:
                """Whether two places in one buffer share no element, whichever iterations of `loops` they are in."""
                for a, b in zip(self.indices, other.indices, strict=True):
                    left, right = interval(a, loops), interval(b, loops)
                    if left is not None and right is not None and (left[1] < right[0] or right[1] < left[0]):
                        return True
                return False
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
        Two loops can be joined if each iteration keeps to a slice of its own in every buffer that both use. A
        statement that stands between them moves ahead of the first, if the two have nothing in common. Afterwards,
        an allocation whose every element lives within one iteration loses that axis.
      new: |
        Two loops can be joined if each iteration keeps to a slice of its own wherever one may write what the other
        uses. A statement that stands between them moves ahead of the first, if the two have nothing in common.
        Afterwards, an allocation whose every element lives within one iteration loses that axis.
  twin-temporaries:
    edits:
    - old: |2
            body = Fuser().visit_seq(function.body)
      new: |2
            body = TwinMerger().visit_seq(Fuser().visit_seq(function.body))
    - old: |2


        def fuse_loops(function: Function) -> Function:
      new: |2


        class Effects(Visitor):
            """The places that some statements read, and those that they write."""

            def __init__(self, *stmts: Stmt) -> None:
                self.reads: list[Place] = []
                self.writes: list[Place] = []
                for stmt in stmts:
                    self.visit_stmt(stmt)

            def visit_access_load(self, node: AccessLoad) -> None:
                node.visit_children(self)
                self.reads.append(Place(node.buffer, node.indices))

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                self.writes.append(Place(node.buffer, node.indices))


        def split(index: Expr) -> tuple[Expr, int]:
            """`index`, as an expression plus a constant."""
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, shift = split(index.a)
                return base, shift + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        def differ(a: Expr, b: Expr) -> bool:
            """Whether two indices are sure to be unequal, if the variables that they share stay put."""
            (base_a, shift_a), (base_b, shift_b) = split(a), split(b)
            if isinstance(base_a, IntImm) and isinstance(base_b, IntImm):
                return base_a.value + shift_a != base_b.value + shift_b
            return shift_a != shift_b and not Footprint(base_a).places and structural_equal(base_a, base_b)


        def may_overlap(these: Sequence[Place], those: Sequence[Place]) -> bool:
            return any(
                this.buffer is that.buffer and not any(differ(a, b) for a, b in zip(this.indices, that.indices, strict=True))
                for this in these
                for that in those
            )


        class Redirector(Mutator):
            def __init__(self, old: Buffer, new: Buffer) -> None:
                self.old, self.new = old, new

            def visit_access(self, node: BufferAccess) -> BufferAccess:
                node = node.mutate_children(self)
                return updated(node, buffer=self.new) if node.buffer is self.old else node


        def without_echoes(body: Seq, first: Buffer, second: Buffer) -> Seq | None:
            """`body` without the later store of each pair, if the two buffers can then be one.

            Each store to either must be echoed, in the same sequence, by a store of the same value to the same element
            of the other, and nothing may read that element in the meantime.
            """
            twins = (first, second)
            same = Redirector(second, first)
            done: list[Stmt] = []
            # The stores that await their echo, with their positions in `done`. All are to the same buffer.
            waiting: list[tuple[int, AccessStore]] = []
            for stmt in body.stmts:
                fills = isinstance(stmt, AccessStore) and stmt.buffer in twins
                if waiting:
                    at, oldest = waiting[0]
                    behind = second if oldest.buffer is first else first
                    effects = Effects(stmt)
                    if fills and stmt.buffer is behind:
                        if not structural_equal(same.visit_stmt(oldest), same.visit_stmt(stmt)):
                            return None
                        if may_overlap(effects.reads, Effects(*done[at:]).writes):
                            return None
                        waiting.pop(0)
                        continue
                    if may_overlap(effects.reads, [Place(behind, store.indices) for _, store in waiting]):
                        return None
                    if not fills and any(place.buffer in twins for place in effects.writes):
                        return None
                if fills:
                    waiting.append((len(done), stmt))
                elif isinstance(stmt, For):
                    inner = without_echoes(stmt.body, first, second)
                    if inner is None:
                        return None
                    stmt = updated(stmt, body=inner)
                elif isinstance(stmt, If):
                    then, otherwise = (without_echoes(arm, first, second) for arm in (stmt.then, stmt.otherwise))
                    if then is None or otherwise is None:
                        return None
                    stmt = updated(stmt, then=then, otherwise=otherwise)
                done.append(stmt)
            return None if waiting else Seq(tuple(done))


        class TwinMerger(Mutator):
            """Of two twins that one sequence allocates, keeps the earlier, which is in scope wherever the later is."""

            def visit_seq(self, node: Seq) -> Seq:
                written = {place.buffer for place in Effects(node).writes}
                kept: list[Buffer] = []
                for second in [stmt.buffer for stmt in node.stmts if isinstance(stmt, AllocBuffer) and stmt.buffer in written]:
                    for first in kept:
                        body = without_echoes(node, first, second) if first.scope == second.scope else None
                        if body is not None:
                            stmts = [stmt for stmt in body.stmts if not (isinstance(stmt, AllocBuffer) and stmt.buffer is second)]
                            node = Redirector(second, first).visit_seq(Seq(tuple(stmts)))
                            # Allocations that are filled from these two may have become twins in turn.
                            return self.visit_seq(node)
                    kept.append(second)
                return super().visit_seq(node)


        def fuse_loops(function: Function) -> Function:
    - old: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
      new: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Sub, Var, structural_equal
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessLoad, AccessStore, BufferAccess, Mutator, Visitor, updated
    - old: |
        an allocation whose every element lives within one iteration loses that axis.
      new: |
        two allocations that are always given the same values become one, and an allocation whose every element lives
        within one iteration loses that axis.
  needless-copy:
    edits:
    - old: |2
            body = Fuser().visit_seq(function.body)
      new: |2
            # Copies go first, while their loops still stand alone.
            body = Fuser().visit_seq(CopyRemover(function.buffer_params).visit_seq(function.body))
    - old: |2


        def fuse_loops(function: Function) -> Function:
      new: |2


        class Traffic(Visitor):
            """The loads and stores of one buffer in some statements, and all the loops there."""

            def __init__(self, buffer: Buffer, *stmts: Stmt) -> None:
                self.buffer = buffer
                self.loads: list[AccessLoad] = []
                self.stores: list[AccessStore] = []
                self.loops: list[For] = []
                for stmt in stmts:
                    self.visit_stmt(stmt)

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                super().visit_for(node)

            def visit_access_load(self, node: AccessLoad) -> None:
                node.visit_children(self)
                if node.buffer is self.buffer:
                    self.loads.append(node)

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                if node.buffer is self.buffer:
                    self.stores.append(node)


        def copies(stmt: Stmt, target: Buffer, source: Buffer) -> bool:
            """Whether `stmt` gives elements of `target` the values that `source` has at the same indices."""
            if not (isinstance(stmt, AccessStore) and stmt.buffer is target):
                return False
            return any(structural_equal(stmt.value, AccessLoad(BufferAccess(source, stmt.indices, mask))) for mask in (None, stmt.predicate))


        def copies_all(stmt: Stmt, target: Buffer, source: Buffer) -> bool:
            """Whether `stmt` is a nest that copies the whole of `source` to the whole of `target`, and does no more."""
            stops: dict[Expr, Expr] = {}
            while isinstance(stmt, For) and len(stmt.body.stmts) == 1 and isinstance(stmt.start, IntImm) and stmt.start.value == 0:
                stops[stmt.var] = stmt.stop
                stmt = stmt.body.stmts[0]
            if not copies(stmt, target, source) or stmt.predicate is not None:
                return False
            if len(stmt.indices) != len(stops) or set(stmt.indices) != set(stops):
                return False
            return all(
                structural_equal(stops[index], extent)
                for buffer in (target, source)
                for index, extent in zip(stmt.indices, buffer.shape, strict=True)
            )


        def may_meet(store: AccessStore, load: AccessLoad, loops: Sequence[For]) -> bool:
            """Whether the two may have the same indices, in any iterations of `loops`."""
            for a, b in zip(store.indices, load.indices, strict=True):
                left, right = interval(a, loops), interval(b, loops)
                if left is not None and right is not None and (left[1] < right[0] or right[1] < left[0]):
                    return False
            return True


        def keeps_ahead(load: AccessLoad, store: AccessStore, counter: Var) -> bool:
            """Whether `load` never comes to the indices that `store` had in an earlier iteration."""
            shifts = [(shift_of(a, counter), shift_of(b, counter)) for a, b in zip(load.indices, store.indices, strict=True)]
            return any(read is not None and written is not None and read >= written for read, written in shifts)


        def goes_stale(stmts: Sequence[Stmt], copy: Buffer, param: Buffer, outer: Sequence[For] = ()) -> bool:
            """Whether an element of `copy` may be read after that element of `param` was written."""
            loops = [*outer, *Traffic(copy, *stmts).loops]
            for at, stmt in enumerate(stmts):
                stores = Traffic(param, stmt).stores
                if not stores:
                    continue
                later = Traffic(copy, *stmts[at + 1 :]).loads
                if any(may_meet(store, load, loops) for store in stores for load in later):
                    return True
                if isinstance(stmt, If):
                    if any(goes_stale(arm.stmts, copy, param, outer) for arm in (stmt.then, stmt.otherwise)):
                        return True
                elif isinstance(stmt, For):
                    inner = Traffic(copy, stmt.body).loads
                    if any(may_meet(store, load, loops) and not keeps_ahead(load, store, stmt.var) for store in stores for load in inner):
                        return True
                    if goes_stale(stmt.body.stmts, copy, param, [*outer, stmt]):
                        return True
            return False


        class StoreDropper(Mutator):
            """Drops the stores to a buffer, and the loops and branches that held nothing else."""

            def __init__(self, buffer: Buffer) -> None:
                self.buffer = buffer

            def visit_access_store(self, node: AccessStore) -> Stmt:
                return Seq() if node.buffer is self.buffer else node

            def visit_for(self, node: For) -> Stmt:
                body = self.visit_seq(node.body)
                return updated(node, body=body) if body.stmts else Seq()

            def visit_if(self, node: If) -> Stmt:
                then, otherwise = self.visit_seq(node.then), self.visit_seq(node.otherwise)
                return updated(node, then=then, otherwise=otherwise) if then.stmts or otherwise.stmts else Seq()


        class Redirector(Mutator):
            def __init__(self, old: Buffer, new: Buffer) -> None:
                self.old, self.new = old, new

            def visit_access(self, node: BufferAccess) -> BufferAccess:
                node = node.mutate_children(self)
                return updated(node, buffer=self.new) if node.buffer is self.old else node


        def without_copying(stmts: Sequence[Stmt], copy: Buffer, param: Buffer) -> Seq | None:
            """`stmts`, the scope of `copy`, without the copying, if `param` can then stand in for `copy`."""
            writers = [at for at, stmt in enumerate(stmts) if Traffic(copy, stmt).stores]
            if not writers:
                return None
            first = writers[0]
            # Nothing but the parameter's own values is ever put in the copy.
            if all(copies(store, copy, param) for store in Traffic(copy, *stmts).stores):
                return None if goes_stale(stmts[first:], copy, param) else StoreDropper(copy).visit_seq(Seq(tuple(stmts)))
            # The copy is changed, but all of it is copied back before anything else touches the parameter.
            back = next((at for at in range(first + 1, len(stmts)) if param in Footprint(stmts[at]).buffers), None)
            if back is None or back < writers[-1]:
                return None
            if not copies_all(stmts[first], copy, param) or not copies_all(stmts[back], param, copy):
                return None
            if goes_stale(stmts[back + 1 :], copy, param):
                return None
            return Seq((*stmts[:first], *stmts[first + 1 : back], *stmts[back + 1 :]))


        class CopyRemover(Mutator):
            def __init__(self, params: Sequence[Buffer]) -> None:
                self.params = params

            def visit_seq(self, node: Seq) -> Seq:
                for at, stmt in enumerate(node.stmts):
                    if not isinstance(stmt, AllocBuffer):
                        continue
                    for param in self.params:
                        rest = without_copying(node.stmts[at + 1 :], stmt.buffer, param)
                        if rest is not None:
                            # A copy of this copy is now one of the parameter, so start again.
                            return self.visit_seq(Seq((*node.stmts[:at], Redirector(stmt.buffer, param).visit_seq(rest))))
                return super().visit_seq(node)


        def fuse_loops(function: Function) -> Function:
    - old: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
      new: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Sub, Var, structural_equal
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
