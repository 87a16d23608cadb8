format: 1
arm: explicit+util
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
                if FillChecker(tile, nest).needs_fill:
                    before.append(tile.copy_in())
    - old: |2


        def staged(nest: Stmt, params: Sequence[Buffer]) -> list[Stmt]:
      new: |2


        def lane_of(expr: Expr, lane: int) -> Expr:
            """One lane of `expr`, or all of `expr` if it cannot be taken apart."""
            if isinstance(expr, Broadcast):
                return expr.value
            if isinstance(expr, Ramp):
                return add(expr.base, mul(expr.stride, lane))
            if isinstance(expr, Binary):
                a, b = lane_of(expr.a, lane), lane_of(expr.b, lane)
                if a.dtype is b.dtype:
                    return type(expr)(a, b)
            return expr


        class FillChecker(Visitor):
            """Follows a nest, iteration by iteration, to see whether a tile's first contents can matter."""

            def __init__(self, tile: Tile, nest: Stmt) -> None:
                self.source = tile.source
                self.unwritten: set[Element] = set(product(*(range(low, high + 1) for low, high in tile.box)))
                self.read_early = False
                self.counters: dict[Var, Expr] = {}
                self.steps = 0
                self.visit_stmt(nest)

            @property
            def needs_fill(self) -> bool:
                """An element that is never written counts too, since it is copied back."""
                return self.read_early or bool(self.unwritten)

            def value_of(self, expr: Expr) -> int | None:
                bounds = interval(substitute(expr, self.counters), ())
                return bounds[0] if bounds is not None and bounds[0] == bounds[1] else None

            def elements(self, indices: tuple[Expr, ...]) -> set[Element] | None:
                """Exactly the elements that `indices` name in this iteration, if they are known."""
                found: set[Element] = set()
                for lane in range(indices[-1].dtype.lanes if indices else 1):
                    values = [self.value_of(lane_of(index, lane)) for index in indices]
                    if None in values:
                        return None
                    found.add(tuple(value for value in values if value is not None))
                return found

            def unwritten_after(self, body: Seq) -> set[Element]:
                """Check `body`, without assuming that it runs."""
                before = self.unwritten
                self.visit_stmt(body)
                after, self.unwritten = self.unwritten, before
                return after

            def visit_for(self, node: For) -> None:
                self.visit_expr(node.start)
                self.visit_expr(node.stop)
                start, stop = self.value_of(node.start), self.value_of(node.stop)
                if start is None or stop is None:
                    self.unwritten_after(node.body)
                    return
                for value in range(start, stop):
                    if self.read_early or not self.unwritten:
                        break
                    self.steps += 1
                    if self.steps > MAX_STEPS:
                        self.read_early = True  # For all we know.
                        break
                    self.counters[node.var] = IntImm(value, dtype=node.var.dtype)
                    self.visit_stmt(node.body)
                self.counters.pop(node.var, None)

            def visit_if(self, node: If) -> None:
                self.visit_expr(node.condition)
                self.unwritten = self.unwritten_after(node.then) | self.unwritten_after(node.otherwise)

            def visit_buffer_load(self, node: BufferLoad) -> None:
                node.visit_children(self)
                if node.buffer is self.source and self.unwritten:
                    read = self.elements(node.indices)
                    if read is None or read & self.unwritten:
                        self.read_early = True

            def visit_buffer_store(self, node: BufferStore) -> None:
                node.visit_children(self)
                if node.buffer is self.source and node.predicate is None:
                    self.unwritten = self.unwritten - (self.elements(node.indices) or set())


        def staged(nest: Stmt, params: Sequence[Buffer]) -> list[Stmt]:
    - old: |
        Box = tuple[Interval, ...]
      new: |
        Box = tuple[Interval, ...]
        Element = tuple[int, ...]
    - old: |
        """The most tiles in use at once."""

        Box = tuple[Interval, ...]
      new: |
        """The most tiles in use at once."""

        MAX_STEPS = 4096
        """The most iterations that are followed to show that a fill is needless."""

        Box = tuple[Interval, ...]
    - old: |
        from bufir.ir import INT32, AllocBuffer, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var
        from irtrial.study.toolkit import Interval, add, allocation, extents, interval
      new: |
        from bufir.ir import (
            INT32,
            AllocBuffer,
            Binary,
            Broadcast,
            Buffer,
            Expr,
            For,
            Function,
            If,
            IntImm,
            Ramp,
            Seq,
            Stmt,
            Var,
            substitute,
        )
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
        The first copy is left out if the loop is sure to write every element of the box before reading it.
  slow-scratch:
    edits:
    - old: |2
            for stmt in function.body.stmts:
                body += staged(stmt, function.buffer_params) if isinstance(stmt, For) else [stmt]
      new: |2
            for stmt in stmts:
                body.append(stmt)
                if isinstance(stmt, AllocBuffer) and stmt.buffer in scratches:
                    body += scratches[stmt.buffer].zeroing
    - old: |
        def stage_tiles(function: Function) -> Function:
      new: |
        def stage_tiles(function: Function) -> Function:
            scratches: dict[Buffer, Scratch] = {}
            stmts: list[Stmt] = []
            for stmt in function.body.stmts:
                if isinstance(stmt, AllocBuffer) and all(isinstance(extent, IntImm) for extent in stmt.buffer.shape):
                    scratches[stmt.buffer] = Scratch(stmt.buffer)
                new = staged(stmt, function.buffer_params, scratches) if isinstance(stmt, For) else [stmt]
                for site in SiteFinder(Seq(tuple(new))).sites:
                    if site.is_store and site.buffer in scratches:
                        scratches[site.buffer].record(site)
                stmts += new
    - old: |
        def staged(nest: Stmt, params: Sequence[Buffer]) -> list[Stmt]:
            tiles = choose_tiles(nest, params)
            before = [stmt for tile in tiles for stmt in (AllocBuffer(tile.buffer), tile.copy_in())]
      new: |
        def staged(nest: Stmt, params: Sequence[Buffer], scratches: Mapping[Buffer, Scratch]) -> list[Stmt]:
            tiles = choose_tiles(nest, params, scratches)
            before: list[Stmt] = []
            for tile in tiles:
                before.append(AllocBuffer(tile.buffer))
                scratch = scratches.get(tile.source)
                if scratch is None:
                    before.append(tile.copy_in())
                else:
                    scratch.settle(tile.box)
                    before.append(tile.copy_in_only(scratch.valued))
    - old: |2
            for param in params:
                tile = make_tile(param, [site for site in sites if site.buffer is param])
      new: |2
            for source in (*params, *scratches):
                tile = make_tile(source, [site for site in sites if site.buffer is source], scratches.get(source))
    - old: |
        def choose_tiles(nest: Stmt, params: Sequence[Buffer]) -> list[Tile]:
      new: |
        def choose_tiles(nest: Stmt, params: Sequence[Buffer], scratches: Mapping[Buffer, Scratch]) -> list[Tile]:
    - old: |2
            saving = sum(site.weight for site in sites) - 2 * volume(box)
      new: |2
            saving = sum(site.weight for site in sites) - 2 * volume(box)
            if scratch is not None:
                saving -= len(scratch.doubtful(box))
    - old: |
        def make_tile(source: Buffer, sites: Sequence[Site]) -> Tile | None:
      new: |
        def make_tile(source: Buffer, sites: Sequence[Site], scratch: Scratch | None) -> Tile | None:
    - old: |2
                return self.sweep(lambda at: BufferStore(self.buffer, self.local(at), BufferLoad(self.source, at)))

            def copy_out(self) -> Stmt:
      new: |2
                return self.sweep(lambda at: BufferStore(self.buffer, self.local(at), BufferLoad(self.source, at)))

            def copy_in_only(self, valued: set[Element]) -> Stmt:
                """Copy the elements that are among `valued`, and put zero in the place of the others."""
                if valued.issuperset(elements(self.box)):
                    return self.copy_in()
                stores: list[Stmt] = []
                for element in elements(self.box):
                    at = indices_of(element)
                    value = BufferLoad(self.source, at) if element in valued else const(0, self.source.dtype)
                    stores.append(BufferStore(self.buffer, self.local(at), value))
                return Seq(tuple(stores))

            def copy_out(self) -> Stmt:
    - old: |2
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0))
      new: |2
                is_store = isinstance(node, BufferStore)
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0, is_store))


        class Scratch:
            """An allocation at the top of the function, and which of its elements have a value so far."""

            def __init__(self, buffer: Buffer) -> None:
                self.buffer = buffer
                self.stores: list[Site] = []
                self.valued: set[Element] = set()
                self.zeroing: list[Stmt] = []

            def record(self, store: Site) -> None:
                self.stores.append(store)
                self.valued |= store.sure_elements()

            def doubtful(self, box: Box) -> list[Element]:
                """The elements of `box` that may or may not have a value."""
                unsure = [element for element in elements(box) if element not in self.valued]
                return [element for element in unsure if any(store.may_touch(element) for store in self.stores)]

            def settle(self, box: Box) -> None:
                """Have the doubtful elements of `box` start out as zero, so that they can be copied."""
                for element in self.doubtful(box):
                    self.zeroing.append(BufferStore(self.buffer, indices_of(element), const(0, self.buffer.dtype)))
                    self.valued.add(element)
    - old: |2
            guarded: bool
      new: |2
            guarded: bool
            is_store: bool

            def sure_elements(self) -> set[Element]:
                """Elements that it is certain to touch."""
                if self.guarded or self.predicate is not None or self.box is None:
                    return set()
                ranges: dict[Var, range] = {}
                for loop in self.loops:
                    if not (isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm) and trip_count(loop)):
                        return set()
                    # Only the counters that the indices depend on have to be followed.
                    if replace(self, loops=tuple(other for other in self.loops if other is not loop)).box is None:
                        ranges[loop.var] = range(loop.start.value, loop.stop.value)
                if prod(map(len, ranges.values())) > MAX_STEPS:
                    return set()
                found: set[Element] = set()
                for values in product(*ranges.values()):
                    counters = {var: IntImm(value, dtype=var.dtype) for var, value in zip(ranges, values, strict=True)}
                    for lane in range(self.indices[-1].dtype.lanes if self.indices else 1):
                        indices = tuple(substitute(lane_of(index, lane), counters) for index in self.indices)
                        box = replace(self, indices=indices, loops=()).box
                        if box is not None and volume(box) == 1:
                            found.update(elements(box))
                return found

            def may_touch(self, element: Element) -> bool:
                box = self.box
                return box is None or all(low <= at <= high for at, (low, high) in zip(element, box, strict=True))
    - old: |
        Box = tuple[Interval, ...]
      new: |
        Box = tuple[Interval, ...]
        Element = tuple[int, ...]


        def elements(box: Box) -> list[Element]:
            return list(product(*(range(low, high + 1) for low, high in box)))


        def indices_of(element: Element) -> tuple[Expr, ...]:
            return tuple(IntImm(value) for value in element)


        def lane_of(expr: Expr, lane: int) -> Expr:
            """One lane of `expr`, or all of `expr` if it cannot be taken apart."""
            if isinstance(expr, Broadcast):
                return expr.value
            if isinstance(expr, Ramp):
                return add(expr.base, mul(expr.stride, lane))
            if isinstance(expr, Binary):
                a, b = lane_of(expr.a, lane), lane_of(expr.b, lane)
                if a.dtype is b.dtype:
                    return type(expr)(a, b)
            return expr
    - old: |
        """The most tiles in use at once."""

        Box = tuple[Interval, ...]
      new: |
        """The most tiles in use at once."""

        MAX_STEPS = 4096
        """The most iterations that are followed to find the elements that one store writes."""

        Box = tuple[Interval, ...]
    - old: |
        from bufir.ir import INT32, AllocBuffer, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var
        from irtrial.study.toolkit import Interval, add, allocation, extents, interval
      new: |
        from bufir.ir import (
            INT32,
            AllocBuffer,
            Binary,
            Broadcast,
            Buffer,
            Expr,
            For,
            Function,
            If,
            IntImm,
            Ramp,
            Seq,
            Stmt,
            Var,
            substitute,
        )
        from irtrial.study.toolkit import Interval, add, allocation, const, extents, interval, mul
    - old: |
        from collections.abc import Callable, Sequence
        from dataclasses import dataclass
      new: |
        from collections.abc import Callable, Mapping, Sequence
        from dataclasses import dataclass, replace
        from itertools import product
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.

        Allocations at the top of the function are as slow, and get tiles too. The copies must not read an element
        that has no value, so such an element is given a zero: in the tile if it surely has none, and right after
        the allocation if it may have one by the time of the loop.
  branches-to-masks:
    edits:
    - old: |2
            for step in (Unswitcher, Merger, Decider):
      new: |2
            for step in (Unswitcher, Merger, Decider, BranchConverter):
    - old: |2


        def simplify_guards(function: Function) -> Function:
      new: |2


        class Masker(Mutator):
            """Makes stores harmless to run while `flag` is off."""

            def __init__(self, flag: Var) -> None:
                self.flag = flag

            def mask(self, lanes: int) -> Expr:
                return self.flag if lanes == 1 else Broadcast(self.flag, lanes)

            def visit_access(self, node: LoadOrStore) -> LoadOrStore:
                node = node.mutate_children(self)
                mask = self.mask(node.indices[-1].dtype.lanes if node.indices else 1)
                return updated(node, predicate=mask if node.predicate is None else And(mask, node.predicate))

            def visit_binary(self, node: Binary) -> Expr:
                a, b = self.visit_expr(node.a), self.visit_expr(node.b)
                # Arithmetic still runs while the flag is off, when a divisor may be zero, as every masked load is.
                if isinstance(node, FloorDiv | FloorMod) and not (isinstance(b, IntImm) and b.value != 0):
                    b = Select(self.mask(b.dtype.lanes), b, const(1, b.dtype))
                return updated(node, a=a, b=b)


        class BranchConverter(Mutator):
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
                only_stores = all(isinstance(stmt, BufferStore) for stmt in node.then.stmts)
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
            Not,
      new: |2
            Not,
            Select,
    - old: |2
            Expr,
      new: |2
            Expr,
            FloorDiv,
            FloorMod,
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
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
      new: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
        4. A branch on data that holds only stores, and has no else arm, turns into masks.
    - old: |
        A mask is an access's predicate. Three steps run in turn:
      new: |
        A mask is an access's predicate. Four steps run in turn:
  facts-through-variables:
    edits:
    - old: |2
                if node.predicate is not None and self.decide(node.predicate):
                    return updated(node, predicate=None)
                return node
      new: |2
                known = self.decide_mask(node)
                if known is None:
                    return node
                return updated(node, predicate=None) if known else const(0, node.dtype)

            def visit_buffer_store(self, node: BufferStore) -> Stmt:
                node = node.mutate_children(self)
                known = self.decide_mask(node)
                if known is False:
                    return Seq()
                self.resolver.forget(node.buffer, [self.resolve(index) for index in node.indices], self.loops)
                return updated(node, predicate=None) if known else node
    - old: |2
            def visit_access(self, node: LoadOrStore) -> LoadOrStore:
      new: |2
            def decide_mask(self, node: LoadOrStore) -> bool | None:
                return True if node.predicate is None else self.decide(self.resolve(node.predicate))

            def visit_buffer_load(self, node: BufferLoad) -> Expr:
    - old: |2
                return If(condition, self.given(condition, True, node.then), self.given(condition, False, node.otherwise))
      new: |2
                before = self.resolver.symbols
                then = self.given(resolved, True, node.then)
                after_then, self.resolver.symbols = self.resolver.symbols, before
                otherwise = self.given(resolved, False, node.otherwise)
                self.resolver.symbols = {symbol: load for symbol, load in self.resolver.symbols.items() if symbol in after_then}
                return If(condition, then, otherwise)
    - old: |2
                known = self.decide(condition)
      new: |2
                resolved = self.resolve(condition)
                known = self.decide(resolved)
    - old: |2
                self.loops.pop()
      new: |2
                self.loops.pop()
                self.resolver.symbols = lasting
    - old: |2
                start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
      new: |2
                start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
                # A store anywhere in the body comes before all of the next iteration.
                Invalidator(self.resolver, self.loops).visit_stmt(node)
                lasting = self.resolver.symbols
    - old: |2
                return arm

            def visit_for(self, node: For) -> Stmt:
      new: |2
                return arm

            def visit_seq(self, node: Seq) -> Seq:
                stmts: list[Stmt] = []
                for stmt in node.stmts:
                    if isinstance(stmt, Barrier):
                        self.resolver.symbols = {}
                    stmts.append(self.visit_stmt(stmt))
                return Seq(tuple(stmts))

            def visit_bind(self, node: Bind) -> Stmt:
                value = self.visit_expr(node.value)
                self.resolver.values[node.var] = self.resolve(value)
                return updated(node, value=value)

            def visit_for(self, node: For) -> Stmt:
    - old: |2
                learnt = terms(condition) if value else [condition]
                self.facts = [*outer, *[(fact, value) for fact in learnt if is_arithmetic(fact)]]
      new: |2
                self.facts = [*outer, *implied(condition, value)]
    - old: |2
                        return value
      new: |2
                        return value
                if isinstance(condition, Broadcast):
                    return self.decide(condition.value)
    - old: |2
                self.facts: list[tuple[Expr, bool]] = []
      new: |2
                self.facts: list[tuple[Expr, bool]] = []
                self.resolver = Resolver()

            def resolve(self, expr: Expr) -> Expr:
                return self.resolver.visit_expr(expr)
    - old: |2
            """Step 3."""
      new: |2
            """Step 3. Facts, and the conditions that are held against them, are in resolved form."""
    - old: |2


        class Decider(Mutator):
      new: |2


        def split_offset(index: Expr) -> tuple[Expr, int]:
            """`index` as an expression plus a constant."""
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, offset = split_offset(index.a)
                return base, offset + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        def differ(a: Expr, b: Expr, loops: Sequence[For]) -> bool:
            """Whether two indices, of which one at least is arithmetic, are sure to have no value in common."""
            (base_a, offset_a), (base_b, offset_b) = split_offset(a), split_offset(b)
            if structural_equal(base_a, base_b):
                return offset_a != offset_b
            left, right = interval(a, loops), interval(b, loops)
            return left is not None and right is not None and (left[1] < right[0] or right[1] < left[0])


        def implied(condition: Expr, value: bool) -> list[tuple[Expr, bool]]:
            """The facts that follow from `condition` giving `value`."""
            if isinstance(condition, Not):
                return implied(condition.value, not value)
            if isinstance(condition, And) and value:
                return [fact for term in terms(condition) for fact in implied(term, True)]
            return [(condition, value)]


        class Resolver(Mutator):
            """Rewrites an expression into arithmetic whose value later stores cannot change.

            A bound variable gives way to its value, and a load to a symbol for what memory holds now. Equal loads
            share a symbol until their element may have been written. The results never go into the program.
            """

            def __init__(self) -> None:
                self.values: dict[Var, Expr] = {}
                self.symbols: dict[Var, BufferLoad] = {}

            def visit_var(self, node: Var) -> Expr:
                return self.values.get(node, node)

            def visit_buffer_load(self, node: BufferLoad) -> Expr:
                node = node.mutate_children(self)
                for symbol, load in self.symbols.items():
                    if structural_equal(load, node):
                        return symbol
                symbol = Var("loaded", dtype=node.dtype)
                self.symbols = {**self.symbols, symbol: node}
                return symbol

            def forget(self, buffer: Buffer, indices: Sequence[Expr], loops: Sequence[For]) -> None:
                """Give up the symbols that a store to this place may put out of date."""
                self.symbols = {
                    symbol: load
                    for symbol, load in self.symbols.items()
                    if load.buffer is not buffer or any(differ(a, b, loops) for a, b in zip(load.indices, indices, strict=True))
                }


        class Invalidator(Visitor):
            """Makes a resolver forget all that some code may overwrite."""

            def __init__(self, resolver: Resolver, loops: Sequence[For]) -> None:
                self.resolver = resolver
                self.loops = list(loops)

            def visit_seq(self, node: Seq) -> None:
                if any(isinstance(stmt, Barrier) for stmt in node.stmts):
                    self.resolver.symbols = {}
                super().visit_seq(node)

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                self.visit_seq(node.body)
                self.loops.pop()

            def visit_buffer_store(self, node: BufferStore) -> None:
                self.resolver.forget(node.buffer, node.indices, self.loops)


        class Decider(Mutator):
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
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferLoad, BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
      new: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
           This sees through variables, for as long as the memory that they were read from is unchanged.
  one-mask-for-all:
    edits:
    - old: |2
            return function
      new: |2
            return MaskHoister(function.buffer_params).visit_function(function)
    - old: |2


        def simplify_guards(function: Function) -> Function:
      new: |2


        @dataclass(frozen=True)
        class Region:
            """The part of a buffer that an access stays in. `None` stands for all of an axis."""

            buffer: Buffer
            bounds: tuple[Interval | None, ...]

            def overlaps(self, other: "Region") -> bool:
                return self.buffer is other.buffer and all(
                    a is None or b is None or (a[0] <= b[1] and b[0] <= a[1])
                    for a, b in zip(self.bounds, other.bounds, strict=True)
                )


        class Effects(Visitor):
            """The masks of some code within `loops`, and what it does to memory."""

            def __init__(self, stmt: Stmt, loops: Sequence[For]) -> None:
                self.loops = list(loops)
                self.masks: list[Expr] = []
                self.reads: list[Region] = []
                self.writes: list[Region] = []
                self.allocated: set[Buffer] = set()
                self.has_barrier = False
                self.visit_stmt(stmt)

            def visit_seq(self, node: Seq) -> None:
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)
                super().visit_seq(node)

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                super().visit_for(node)
                self.loops.pop()

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                self.allocated.add(buffer)

            def visit_access(self, node: LoadOrStore) -> None:
                node.visit_children(self)
                region = Region(node.buffer, tuple(interval(index, self.loops) for index in node.indices))
                (self.writes if isinstance(node, BufferStore) else self.reads).append(region)
                if node.predicate is not None:
                    self.masks.append(node.predicate.value if isinstance(node.predicate, Broadcast) else node.predicate)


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
            if isinstance(node, (BufferLoad, BufferStore)):
                value = (node.value,) if isinstance(node, BufferStore) else ()
                return (*value, *node.indices, *(() if node.predicate is None else (node.predicate,)))
            return ()


        def surely_tests_mask(node: Expr | Stmt) -> bool:
            if isinstance(node, (BufferLoad, BufferStore)) and node.predicate is not None:
                return True
            return any(map(surely_tests_mask, sure_parts(node)))


        class Unmasker(Mutator):
            """Rewrites code for the case that all its masks are on, or all off."""

            def __init__(self, on: bool) -> None:
                self.on = on

            def visit_buffer_load(self, node: BufferLoad) -> Expr:
                if node.predicate is not None and not self.on:
                    return const(0, node.dtype)
                return updated(node.mutate_children(self), predicate=None)

            def visit_buffer_store(self, node: BufferStore) -> Stmt:
                if node.predicate is not None and not self.on:
                    return Seq()
                return updated(node.mutate_children(self), predicate=None)


        class MaskHoister(Mutator):
            """Step 4. The outermost loop goes first, so that a test moves as far as it can."""

            def __init__(self, params: Sequence[Buffer]) -> None:
                self.params = params
                self.loops: list[For] = []

            def common_mask(self, loop: For) -> Expr | None:
                """The scalar that all masks in `loop` test, if it has one value throughout."""
                body = Effects(loop.body, [*self.loops, loop])
                if not body.masks:
                    return None
                mask = body.masks[0]
                if mask.dtype.lanes > 1 or not all(structural_equal(mask, other) for other in body.masks):
                    return None
                if not Uses(mask).variables.isdisjoint(Uses(loop).defined):
                    return None
                for read in Effects(Evaluate(mask), self.loops).reads:
                    if body.has_barrier or read.buffer in body.allocated or any(map(read.overlaps, body.writes)):
                        return None
                return mask

            def cannot_fail(self, node: Expr | Stmt) -> bool:
                """Whether it is safe to compute this even where the program would not have."""
                if isinstance(node, IfThenElse | Call):
                    return False
                if isinstance(node, FloorDiv | FloorMod) and not (isinstance(node.b, IntImm) and node.b.value != 0):
                    return False
                if isinstance(node, BufferLoad):
                    if node.buffer not in self.params:
                        return False
                    for index, extent in zip(node.indices, node.buffer.shape, strict=True):
                        bounds = interval(index, self.loops)
                        if bounds is None or not isinstance(extent, IntImm) or bounds[0] < 0 or bounds[1] >= extent.value:
                            return False
                return all(map(self.cannot_fail, sure_parts(node)))

            def branch(self, loop: For, mask: Expr) -> If:
                on, off = (updated(loop, body=Unmasker(value).visit_seq(loop.body)) for value in (True, False))
                # Stores without a mask, and barriers, happen even when the mask is off.
                left = Effects(off, self.loops)
                return If(mask, Seq((on,)), fresh_copy(off) if left.writes or left.has_barrier else Seq())

            def visit_for(self, node: For) -> Stmt:
                mask = self.common_mask(node)
                if mask is not None:
                    tested = surely_tests_mask(node.body)
                    if self.cannot_fail(mask) or (tested and always_runs(node)):
                        return self.branch(node, mask)
                    if tested:
                        return If(LT(node.start, node.stop), Seq((self.branch(node, mask),)), Seq())
                self.loops.append(node)
                body = self.visit_seq(node.body)
                self.loops.pop()
                return updated(node, body=body)


        def simplify_guards(function: Function) -> Function:
    - old: |
        from irtrial.study.toolkit import fresh_copy, interval
      new: |
        from irtrial.study.toolkit import Interval, const, fresh_copy, interval
    - old: |2
            Not,
      new: |2
            Not,
            Ramp,
            Select,
    - old: |2
            If,
      new: |2
            If,
            IfThenElse,
    - old: |2
            Expr,
      new: |2
            Expr,
            FloorDiv,
            FloorMod,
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
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferLoad, BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        from collections.abc import Sequence
      new: |
        from collections.abc import Sequence
        from dataclasses import dataclass
    - old: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
      new: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
        4. If all masks in a loop are the same, and stay so in all iterations, one branch around it replaces them.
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


        def split_offset(index: Expr) -> tuple[Expr, int]:
            """`index` as an expression plus a constant."""
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, offset = split_offset(index.a)
                return base, offset + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        @dataclass(frozen=True)
        class Access:
            buffer: Buffer
            indices: tuple[Expr, ...]
            loops: tuple[For, ...]

            def may_overlap(self, other: "Access") -> bool:
                """A variable that both mention is taken to have the same value in both."""
                if self.buffer is not other.buffer:
                    return False
                for a, b in zip(self.indices, other.indices, strict=True):
                    (base_a, offset_a), (base_b, offset_b) = split_offset(a), split_offset(b)
                    if offset_a != offset_b and is_arithmetic(base_a) and structural_equal(base_a, base_b):
                        return False
                    left, right = interval(a, self.loops), interval(b, other.loops)
                    if left is not None and right is not None and (left[1] < right[0] or right[1] < left[0]):
                        return False
                return True


        def any_overlap(these: Sequence[Access], those: Sequence[Access]) -> bool:
            return any(this.may_overlap(that) for this in these for that in those)


        class Effects(Visitor):
            """What some code within `loops` does to memory."""

            def __init__(self, loops: Sequence[For], *nodes: Expr | Stmt) -> None:
                self.loops = list(loops)
                self.reads: list[Access] = []
                self.writes: list[Access] = []
                self.allocated: set[Buffer] = set()
                self.has_barrier = False
                for node in nodes:
                    if isinstance(node, Expr):
                        self.visit_expr(node)
                    else:
                        self.visit_stmt(node)

            def visit_seq(self, node: Seq) -> None:
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)
                super().visit_seq(node)

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                super().visit_for(node)
                self.loops.pop()

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                self.allocated.add(buffer)

            def visit_access(self, node: LoadOrStore) -> None:
                node.visit_children(self)
                access = Access(node.buffer, node.indices, tuple(self.loops))
                (self.writes if isinstance(node, BufferStore) else self.reads).append(access)


        def only_assigns(stmt: Stmt) -> bool:
            """Whether `stmt` is a store, or a branch with nothing but such statements in it."""
            if isinstance(stmt, If):
                return all(map(only_assigns, (*stmt.then.stmts, *stmt.otherwise.stmts)))
            return isinstance(stmt, BufferStore)


        class StoreHoister(Mutator):
            """Moves invariant assignments ahead of their loops. The innermost loop goes first, so that they can move on."""

            def __init__(self) -> None:
                self.loops: list[For] = []

            def can_hoist(self, stmt: Stmt, loop: For, before: Sequence[Stmt], after: Sequence[Stmt]) -> bool:
                """Whether `stmt` may leave `loop`, in which it stands between `before` and `after`."""
                if not only_assigns(stmt):
                    return False
                loops = [*self.loops, loop]
                summary, others = Summary(stmt), Effects(loops, Seq((*before, *after)))
                if others.has_barrier or summary.buffers & others.allocated or Summary(loop).defined & set(summary.uses):
                    return False
                own, earlier = Effects(loops, stmt), Effects(loops, loop.start, loop.stop, *before)
                inputs_change = any_overlap(own.reads, [*own.writes, *others.writes])
                return not inputs_change and not any_overlap(own.writes, [*others.writes, *earlier.reads])

            def visit_for(self, node: For) -> Stmt:
                self.loops.append(node)
                loop = updated(node, body=self.visit_seq(node.body))
                self.loops.pop()
                hoisted: list[Stmt] = []
                kept: list[Stmt] = []
                for at, stmt in enumerate(loop.body.stmts):
                    (hoisted if self.can_hoist(stmt, loop, kept, loop.body.stmts[at + 1 :]) else kept).append(stmt)
                if not hoisted:
                    return loop
                ahead: Stmt = Seq(tuple(hoisted))
                if not always_runs(loop):
                    ahead = If(LT(loop.start, loop.stop), Seq((ahead,)), Seq())
                return Seq((ahead, updated(loop, body=Seq(tuple(kept))))) if kept else ahead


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
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        from collections.abc import Mapping
      new: |
        from collections.abc import Mapping, Sequence
        from dataclasses import dataclass
    - old: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
      new: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.

        Before these, an assignment that does the same in all iterations of a loop moves ahead of the loop.
  last-iteration:
    edits:
    - old: |2
            for step in (Hoister, Deduplicator, Inliner):
      new: |2
            for step in (Collapser, Hoister, Deduplicator, Inliner):
    - old: |2


        def hoist_invariants(function: Function) -> Function:
      new: |2


        @dataclass(frozen=True)
        class Access:
            buffer: Buffer
            indices: tuple[Expr, ...]
            loops: tuple[For, ...]

            def may_overlap(self, other: "Access") -> bool:
                """Whether the two may touch one element, in any iterations."""
                if self.buffer is not other.buffer:
                    return False
                for a, b in zip(self.indices, other.indices, strict=True):
                    left, right = interval(a, self.loops), interval(b, other.loops)
                    if left is not None and right is not None and (left[1] < right[0] or right[1] < left[0]):
                        return False
                return True


        class Effects(Visitor):
            """What a loop does, other than reading."""

            def __init__(self, loop: For) -> None:
                self.loops: list[For] = []
                self.writes: list[Access] = []
                self.allocated: set[Buffer] = set()
                self.has_barrier = False
                self.visit_stmt(loop)

            def visit_seq(self, node: Seq) -> None:
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)
                super().visit_seq(node)

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                self.visit_seq(node.body)
                self.loops.pop()

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                self.allocated.add(buffer)

            def visit_buffer_store(self, node: BufferStore) -> None:
                self.writes.append(Access(node.buffer, node.indices, tuple(self.loops)))


        def is_covered(node: LoadOrStore, stores: Sequence[BufferStore]) -> bool:
            return any(store.buffer is node.buffer and all(map(structural_equal, store.indices, node.indices)) for store in stores)


        class IterationChecker(Visitor):
            """Finds out whether all iterations of a loop write the same elements, and none reads what an earlier one left.

            An expression is steady if it does not change from one iteration to the next.
            """

            def __init__(self, loop: For) -> None:
                self.effects = Effects(loop)
                self.loops = [loop]
                self.varying = {loop.var}
                self.steady_path = True  # Whether the same code is reached in all iterations.
                self.settled: list[BufferStore] = []  # Places that this iteration has surely written by now.
                self.occasional: list[BufferStore] = []  # Stores that only some iterations may do.
                self.sound = True
                self.visit_seq(loop.body)

            @property
            def last_decides(self) -> bool:
                if not self.sound or not self.effects.writes or self.effects.has_barrier:
                    return False
                # The counter would not be replaced in the shape of an allocation.
                if not all(isinstance(extent, IntImm) for buffer in self.effects.allocated for extent in buffer.shape):
                    return False
                return all(is_covered(store, self.settled) for store in self.occasional)

            def may_be_written(self, buffer: Buffer, indices: tuple[Expr, ...]) -> bool:
                return any(map(Access(buffer, indices, tuple(self.loops)).may_overlap, self.effects.writes))

            def is_steady(self, *exprs: Expr) -> bool:
                summary = Summary(*exprs)
                return self.varying.isdisjoint(summary.uses) and not any(self.may_be_written(*place) for place in summary.places)

            def settled_after(self, body: Seq, steady: bool) -> list[BufferStore]:
                """Check `body`, without assuming that it runs."""
                settled, steady_path = self.settled, self.steady_path
                self.steady_path = steady_path and steady
                self.visit_seq(body)
                after = self.settled
                self.settled, self.steady_path = settled, steady_path
                return after

            def visit_bind(self, node: Bind) -> None:
                self.visit_expr(node.value)
                if not self.is_steady(node.value):
                    self.varying.add(node.var)

            def visit_for(self, node: For) -> None:
                self.visit_expr(node.start)
                self.visit_expr(node.stop)
                steady = self.is_steady(node.start, node.stop)
                if not steady:
                    self.varying.add(node.var)
                self.loops.append(node)
                self.settled_after(node.body, steady)
                self.loops.pop()

            def visit_if(self, node: If) -> None:
                self.visit_expr(node.condition)
                steady = self.is_steady(node.condition)
                then, otherwise = self.settled_after(node.then, steady), self.settled_after(node.otherwise, steady)
                self.settled = [store for store in then if is_covered(store, otherwise)]

            def visit_buffer_load(self, node: BufferLoad) -> None:
                node.visit_children(self)
                if node.buffer in self.effects.allocated or is_covered(node, self.settled):
                    return
                if self.may_be_written(node.buffer, node.indices):
                    self.sound = False

            def visit_buffer_store(self, node: BufferStore) -> None:
                node.visit_children(self)
                if node.buffer in self.effects.allocated:
                    return
                if not self.is_steady(*node.indices):
                    self.sound = False
                if not self.steady_path or (node.predicate is not None and not self.is_steady(node.predicate)):
                    self.occasional.append(node)
                if node.predicate is None:
                    self.settled = [*self.settled, node]


        class Collapser(Mutator):
            """Replaces a loop by its last iteration. The innermost loop goes first."""

            def visit_for(self, node: For) -> Stmt:
                loop = updated(node, body=self.visit_seq(node.body))
                if not IterationChecker(loop).last_decides:
                    return loop
                if isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm):
                    last = IntImm(loop.stop.value - 1, dtype=loop.var.dtype)
                    return Substituter({loop.var: last}).visit_seq(loop.body) if always_runs(loop) else loop
                # The counter is bound ahead of the body, which may change what the bound reads.
                counter = Bind(loop.var, Sub(loop.stop, IntImm(1, dtype=loop.stop.dtype)))
                return If(LT(loop.start, loop.stop), Seq((counter, loop.body)), Seq())


        def hoist_invariants(function: Function) -> Function:
    - old: |
        from bufir.ir import Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal
      new: |
        from bufir.ir import (
            LT,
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
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferLoad, BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        from collections.abc import Mapping
      new: |
        from collections.abc import Mapping, Sequence
        from dataclasses import dataclass
    - old: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
      new: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.

        Before these, a loop that is decided by its last iteration gives way to that iteration.
  repeated-statement:
    edits:
    - old: |2
            for step in (Hoister, Deduplicator, Inliner):
      new: |2
            for step in (Hoister, Deduplicator, RepeatDropper, Inliner):
    - old: |2


        def hoist_invariants(function: Function) -> Function:
      new: |2


        def split_offset(index: Expr) -> tuple[Expr, int]:
            """`index` as an expression plus a constant."""
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, offset = split_offset(index.a)
                return base, offset + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        def differ(a: Expr, b: Expr, loops: Sequence[For]) -> bool:
            """Whether two indices are sure to have no value in common."""
            (base_a, offset_a), (base_b, offset_b) = split_offset(a), split_offset(b)
            if is_arithmetic(base_a) and structural_equal(base_a, base_b):
                return offset_a != offset_b
            left, right = interval(a, loops), interval(b, loops)
            return left is not None and right is not None and (left[1] < right[0] or right[1] < left[0])


        class Writes(Visitor):
            """What a statement within `loops` may overwrite. Its indices are seen through `expander`."""

            def __init__(self, stmt: Stmt, loops: Sequence[For], expander: Substituter) -> None:
                self.loops = list(loops)
                self.expander = expander
                self.stores: list[tuple[Buffer, tuple[Expr, ...], tuple[For, ...]]] = []
                self.has_barrier = False
                self.visit_seq(Seq((stmt,)))

            def may_change(self, places: Sequence[tuple[Buffer, tuple[Expr, ...]]]) -> bool:
                return self.has_barrier or any(
                    buffer is target and not any(differ(a, b, loops) for a, b in zip(indices, at, strict=True))
                    for buffer, indices in places
                    for target, at, loops in self.stores
                )

            def visit_seq(self, node: Seq) -> None:
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)
                super().visit_seq(node)

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                self.visit_seq(node.body)
                self.loops.pop()

            def visit_buffer_store(self, node: BufferStore) -> None:
                self.stores.append((node.buffer, tuple(map(self.expander.visit_expr, node.indices)), tuple(self.loops)))


        class RepeatDropper(Mutator):
            """Drops a store if nothing that it reads or writes has changed since the same store was done.

            Stores are compared with the values of arithmetic variables put in.
            """

            def __init__(self) -> None:
                self.loops: list[For] = []
                self.values: dict[Var, Expr] = {}
                self.expander = Substituter(self.values)

            def visit_bind(self, node: Bind) -> Stmt:
                if is_arithmetic(node.value):
                    self.values[node.var] = self.expander.visit_expr(node.value)
                return node

            def visit_for(self, node: For) -> Stmt:
                self.loops.append(node)
                result = super().visit_for(node)
                self.loops.pop()
                return result

            def visit_seq(self, node: Seq) -> Seq:
                kept: list[Stmt] = []
                standing: list[Stmt] = []
                for stmt in map(self.visit_stmt, node.stmts):
                    store = self.expander.visit_stmt(stmt) if isinstance(stmt, BufferStore) else None
                    if store is not None and any(structural_equal(store, earlier) for earlier in standing):
                        continue
                    kept.append(stmt)
                    writes = Writes(stmt, self.loops, self.expander)
                    standing = [earlier for earlier in standing if not writes.may_change(Summary(earlier).places)]
                    if store is not None:
                        *inputs, _target = Summary(store).places
                        if not writes.may_change(inputs):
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
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        from collections.abc import Mapping
      new: |
        from collections.abc import Mapping, Sequence
    - old: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
      new: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.

        Ahead of the last step, an assignment that repeats an earlier one in its sequence, to no effect, is dropped.
  same-element-twice:
    edits:
    - old: |2
            return function
      new: |2
            # A variable that was only there for a repeated load is left over now.
            return updated(function, body=Inliner().visit_seq(keep_elements(function.body)))
    - old: |2


        def hoist_invariants(function: Function) -> Function:
      new: |2


        def split_offset(index: Expr) -> tuple[Expr, int]:
            """`index` as an expression plus a constant."""
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, offset = split_offset(index.a)
                return base, offset + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        def differ(a: Expr, b: Expr, loops: Sequence[For]) -> bool:
            """Whether two indices, of which one at least is arithmetic, are sure to have no value in common."""
            (base_a, offset_a), (base_b, offset_b) = split_offset(a), split_offset(b)
            if structural_equal(base_a, base_b):
                return offset_a != offset_b
            left, right = interval(a, loops), interval(b, loops)
            return left is not None and right is not None and (left[1] < right[0] or right[1] < left[0])


        def sure_operands(node: Expr | Stmt) -> Sequence[Expr]:
            """The expressions that are always computed before `node` does anything else."""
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
            if isinstance(node, Call):
                return node.args
            if isinstance(node, (BufferLoad, BufferStore)):
                value = (node.value,) if isinstance(node, BufferStore) else ()
                return (*value, *node.indices, *(() if node.predicate is None else (node.predicate,)))
            return ()


        def sure_loads(node: Expr | Stmt) -> Iterator[BufferLoad]:
            """The loads that can be done just ahead of `node`, inner ones first."""
            for operand in sure_operands(node):
                yield from sure_loads(operand)
            if isinstance(node, BufferLoad):
                yield node


        class Writes(Visitor):
            """What a statement within `loops` may overwrite. Its indices are seen through `expander`."""

            def __init__(self, stmt: Stmt, loops: Sequence[For], expander: Substituter) -> None:
                self.loops = list(loops)
                self.expander = expander
                self.stores: list[tuple[Buffer, tuple[Expr, ...], tuple[For, ...]]] = []
                self.has_barrier = False
                self.visit_seq(Seq((stmt,)))

            def may_change(self, load: BufferLoad) -> bool:
                return self.has_barrier or any(
                    buffer is load.buffer and not any(differ(a, b, loops) for a, b in zip(load.indices, indices, strict=True))
                    for buffer, indices, loops in self.stores
                )

            def visit_seq(self, node: Seq) -> None:
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)
                super().visit_seq(node)

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                self.visit_seq(node.body)
                self.loops.pop()

            def visit_buffer_store(self, node: BufferStore) -> None:
                self.stores.append((node.buffer, tuple(map(self.expander.visit_expr, node.indices)), tuple(self.loops)))


        class ElementKeeper(Mutator):
            """Names what each statement is sure to load or store, and uses the name until the element may change.

            Loads are compared with the values of arithmetic variables put in.
            """

            def __init__(self) -> None:
                self.loops: list[For] = []
                self.values: dict[Var, Expr] = {}
                self.expander = Substituter(self.values)
                self.known: list[tuple[BufferLoad, Expr]] = []
                self.names: set[Var] = set()

            def name(self, value: Expr) -> Bind:
                var = Var("element", dtype=value.dtype)
                self.names.add(var)
                return Bind(var, value)

            def lookup(self, load: BufferLoad) -> Expr | None:
                key = load.mutate_children(self.expander)
                return next((value for earlier, value in self.known if structural_equal(earlier, key)), None)

            def can_track(self, load: BufferLoad) -> bool:
                """Whether `load` names the same place whatever is stored later."""
                return all(map(is_arithmetic, sure_operands(load)))

            def remember(self, load: BufferLoad, value: Expr) -> None:
                self.known = [*self.known, (load.mutate_children(self.expander), value)]

            def forget(self, stmt: Stmt) -> None:
                writes = Writes(stmt, self.loops, self.expander)
                self.known = [(load, value) for load, value in self.known if not writes.may_change(load)]

            def visit_seq(self, node: Seq) -> Seq:
                outer = self.known
                stmts: list[Stmt] = []
                for stmt in node.stmts:
                    for load in sure_loads(stmt):
                        value = self.visit_expr(load)
                        if isinstance(value, BufferLoad) and self.can_track(value):
                            binding = self.name(value)
                            self.remember(value, binding.var)
                            stmts.append(binding)
                    if isinstance(stmt, Barrier):
                        self.known = []
                    stmts.append(self.visit_stmt(stmt))
                self.known = outer
                return Seq(tuple(stmts))

            def visit_bind(self, node: Bind) -> Stmt:
                value = self.visit_expr(node.value)
                if is_arithmetic(value):
                    self.values[node.var] = self.expander.visit_expr(value)
                return updated(node, value=value)

            def visit_for(self, node: For) -> Stmt:
                start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
                # A store anywhere in the body comes before all of the next iteration.
                self.forget(node)
                self.loops.append(node)
                body = self.visit_seq(node.body)
                self.loops.pop()
                return updated(node, start=start, stop=stop, body=body)

            def visit_if(self, node: If) -> Stmt:
                branch = If(self.visit_expr(node.condition), self.visit_seq(node.then), self.visit_seq(node.otherwise))
                self.forget(branch)
                return branch

            def visit_buffer_load(self, node: BufferLoad) -> Expr:
                node = node.mutate_children(self)
                value = self.lookup(node)
                if value is not None:
                    return value
                if node.predicate is not None:
                    whole = self.lookup(updated(node, predicate=None))
                    if whole is not None:
                        return Select(node.predicate, whole, const(0, node.dtype))
                return node

            def visit_buffer_store(self, node: BufferStore) -> Stmt:
                node = node.mutate_children(self)
                self.forget(node)
                load = BufferLoad(node.buffer, node.indices)
                # A vector may not read back as it was written, since two lanes can share an element.
                if node.predicate is not None or node.value.dtype.lanes > 1 or not self.can_track(load):
                    return node
                if is_trivial(node.value):
                    self.remember(load, node.value)
                    return node
                binding = self.name(node.value)
                self.remember(load, binding.var)
                return Seq((binding, updated(node, value=binding.var)))


        class Unbinder(Mutator):
            """Replaces these variables by their values."""

            def __init__(self, variables: set[Var]) -> None:
                self.variables = variables
                self.values: dict[Var, Expr] = {}

            def visit_var(self, node: Var) -> Expr:
                return self.values.get(node, node)

            def visit_bind(self, node: Bind) -> Stmt:
                value = self.visit_expr(node.value)
                if node.var not in self.variables:
                    return updated(node, value=value)
                self.values[node.var] = value
                return Seq()


        def keep_elements(body: Seq) -> Seq:
            keeper = ElementKeeper()
            body = keeper.visit_seq(body)
            # A name with one use has it in the statement that it was made for, so its value can go back there.
            uses = Summary(body).uses
            return Unbinder({var for var in keeper.names if uses[var] == 1}).visit_seq(body)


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
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferLoad, BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        from collections.abc import Mapping
      new: |
        from collections.abc import Iterator, Mapping, Sequence
    - old: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
      new: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.

        After these, an element that is read again while its value is still known is kept in a variable.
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
            """Whether the body of `loop` and `second`, which is in terms of the same counter, may take turns."""
            late = Footprint(second)
            for a in Footprint(loop.body).places:
                for b in late.of(a.buffer):
                    if (a.written or b.written) and not common_slices([a, b], loop.var) and a.may_overlap(b, loop):
                        return False
    - old: |2
                self.places.append(Place(node.buffer, node.indices))
      new: |2
                self.places.append(Place(node.buffer, node.indices, isinstance(node, BufferStore)))
    - old: |2
            indices: tuple[Expr, ...]
      new: |2
            indices: tuple[Expr, ...]
            written: bool

            def may_overlap(self, other: "Place", loop: For) -> bool:
                """Whether two places in one buffer may share an element, in any two iterations of `loop`."""
                for a, b in zip(self.indices, other.indices, strict=True):
                    left, right = interval(a, [loop]), interval(b, [loop])
                    if left is not None and right is not None and (left[1] < right[0] or right[1] < left[0]):
                        return False
                return True
    - old: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
      new: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
        from irtrial.study.toolkit import interval
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        Two loops can be joined if each iteration keeps to a slice of its own in every buffer that both use. A
      new: |
        Two loops can be joined if, wherever one may write what the other uses, each iteration keeps to a slice of
        its own. What both only read, such as a scale factor, does not keep them apart. A
  twin-temporaries:
    edits:
    - old: |2
            body = Fuser().visit_seq(function.body)
      new: |2
            body = TwinMerger().visit_seq(Fuser().visit_seq(function.body))
    - old: |2


        def fuse_loops(function: Function) -> Function:
      new: |2


        class Redirector(Mutator):
            """Points every access to `old` at `new`."""

            def __init__(self, old: Buffer, new: Buffer) -> None:
                self.old, self.new = old, new

            def visit_access(self, node: LoadOrStore) -> LoadOrStore:
                node = node.mutate_children(self)
                return updated(node, buffer=self.new) if node.buffer is self.old else node


        class StorePairer(Mutator):
            """Pairs up the stores to two buffers, and drops the later of each pair.

            The result is of use only if `matched` stays true: then the two are equal wherever that can be seen.
            """

            def __init__(self, kept: Buffer, twin: Buffer) -> None:
                self.buffers = (kept, twin)
                self.redirector = Redirector(twin, kept)
                self.matched = True

            def repeats(self, first: BufferStore, between: Sequence[Stmt], second: BufferStore) -> bool:
                # From `first` until `second` is done, the two buffers differ.
                middle = Footprint(*between)
                if first.buffer in Footprint(second).buffers or second.buffer in middle.buffers:
                    return False
                if not middle.written.isdisjoint(Footprint(first).buffers):
                    return False
                return structural_equal(self.redirector.visit_stmt(first), self.redirector.visit_stmt(second))

            def visit_seq(self, node: Seq) -> Seq:
                stmts: list[Stmt] = []
                first: BufferStore | None = None
                between: list[Stmt] = []
                for stmt in node.stmts:
                    if not (isinstance(stmt, BufferStore) and stmt.buffer in self.buffers):
                        between.append(stmt)
                        stmts.append(self.visit_stmt(stmt))
                    elif first is None:
                        first, between = stmt, []
                        stmts.append(stmt)
                    else:
                        self.matched = self.matched and self.repeats(first, between, stmt)
                        first = None
                if first is not None:
                    self.matched = False
                return Seq(tuple(stmts))


        def without_twin(body: Seq) -> Seq | None:
            """`body` without one allocation that only mirrors an earlier one, if it has any."""
            written = Footprint(body).written
            allocations = [stmt for stmt in body.stmts if isinstance(stmt, AllocBuffer) and stmt.buffer in written]
            for kept, twin in combinations(allocations, 2):
                if kept.buffer.scope != twin.buffer.scope:
                    continue
                pairer = StorePairer(kept.buffer, twin.buffer)
                rest = pairer.visit_seq(Seq(tuple(stmt for stmt in body.stmts if stmt is not twin)))
                if pairer.matched:
                    return pairer.redirector.visit_seq(rest)
            return None


        class TwinMerger(Mutator):
            def visit_seq(self, node: Seq) -> Seq:
                # One merge can make twins of the allocations that are filled from the two.
                while (merged := without_twin(node)) is not None:
                    node = merged
                return super().visit_seq(node)


        def fuse_loops(function: Function) -> Function:
    - old: |2
                self.places.append(Place(node.buffer, node.indices))
      new: |2
                self.places.append(Place(node.buffer, node.indices))
                if isinstance(node, BufferStore):
                    self.written.add(node.buffer)
    - old: |2
                self.places: list[Place] = []
      new: |2
                self.places: list[Place] = []
                self.written: set[Buffer] = set()
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        from dataclasses import dataclass
      new: |
        from dataclasses import dataclass
        from itertools import combinations
    - old: |
        an allocation whose every element lives within one iteration loses that axis.
      new: |
        two allocations that are always given the same values become one, and an allocation whose every element
        lives within one iteration loses that axis.
  needless-copy:
    edits:
    - old: |2
            body = Fuser().visit_seq(function.body)
      new: |2
            body = Fuser().visit_seq(CopyRemover(function.buffer_params).visit_seq(function.body))
    - old: |2


        def fuse_loops(function: Function) -> Function:
      new: |2


        def all_equal(these: Sequence[Expr], those: Sequence[Expr]) -> bool:
            return len(these) == len(those) and all(map(structural_equal, these, those))


        def copied_from(store: BufferStore) -> Buffer | None:
            """The buffer of the same shape from which `store` takes the element at the same indices."""
            load = store.value
            if not isinstance(load, BufferLoad) or load.predicate is not None or store.predicate is not None:
                return None
            same = all_equal(load.indices, store.indices) and all_equal(load.buffer.shape, store.buffer.shape)
            return load.buffer if same else None


        def whole_copy(stmt: Stmt) -> tuple[Buffer, Buffer] | None:
            """The target and the source, if `stmt` does nothing but copy all of a buffer."""
            stops: dict[Expr, Expr] = {}
            while isinstance(stmt, For) and len(stmt.body.stmts) == 1:
                if not (isinstance(stmt.start, IntImm) and stmt.start.value == 0):
                    return None
                stops[stmt.var] = stmt.stop
                stmt = stmt.body.stmts[0]
            if not isinstance(stmt, BufferStore) or len(stmt.indices) != len(stops) or set(stmt.indices) != set(stops):
                return None
            source = copied_from(stmt)
            if source is None or not all_equal([stops[index] for index in stmt.indices], source.shape):
                return None
            return stmt.buffer, source


        def can_share(stmts: Sequence[Stmt], changing: Buffer, constant: Buffer) -> bool:
            """Whether `stmts` leave `constant` alone, and never read from it where they have written `changing` before."""
            footprint = Footprint(*stmts)
            if footprint.writes(constant):
                return False
            stores = [(at, place) for at, place in enumerate(footprint.places) if place.buffer is changing and place.written]
            loads = [(at, place) for at, place in enumerate(footprint.places) if place.buffer is constant]
            return all(
                (load_at < store_at and load.in_step_with(store)) or not load.may_overlap(store)
                for store_at, store in stores
                for load_at, load in loads
            )


        class Redirector(Mutator):
            """Points every access to `old` at `new`."""

            def __init__(self, old: Buffer, new: Buffer) -> None:
                self.old, self.new = old, new

            def visit_access(self, node: LoadOrStore) -> LoadOrStore:
                node = node.mutate_children(self)
                return updated(node, buffer=self.new) if node.buffer is self.old else node


        class CopyStripper(Mutator):
            """Takes out the stores that copy into `target`, and notes where they copied from."""

            def __init__(self, target: Buffer) -> None:
                self.target = target
                self.sources: set[Buffer] = set()

            def visit_for(self, node: For) -> Stmt:
                body = self.visit_seq(node.body)
                return updated(node, body=body) if body.stmts else Seq()

            def visit_buffer_store(self, node: BufferStore) -> Stmt:
                source = copied_from(node) if node.buffer is self.target else None
                if source is None:
                    return node
                self.sources.add(source)
                return Seq()


        def without_copy(body: Seq, alloc: AllocBuffer, params: Sequence[Buffer]) -> Seq | None:
            """`body` with a parameter in the place of this allocation, if that does the same."""
            copy = alloc.buffer
            stmts = [stmt for stmt in body.stmts if stmt is not alloc]
            first = next((at for at, stmt in enumerate(stmts) if copy in Footprint(stmt).buffers), None)
            if first is None:
                return None
            stripper = CopyStripper(copy)
            remainder = stripper.visit_stmt(stmts[first])
            if len(stripper.sources) != 1 or Footprint(remainder).writes(copy):
                return None
            (param,) = stripper.sources
            if param not in params:
                return None
            # Each whole copy between the two makes them equal again. Until then, only its source may change.
            done, stretch = stmts[:first], [remainder]
            for stmt in stmts[first + 1 :]:
                ends = whole_copy(stmt)
                if ends is None or set(ends) != {copy, param}:
                    stretch.append(stmt)
                    continue
                target, source = ends
                if not can_share(stretch, changing=source, constant=target):
                    return None
                done, stretch = [*done, *stretch], []
            # The caller sees the parameter, so what is not copied back must not be written to the allocation.
            if not can_share(stretch, changing=param, constant=copy):
                return None
            return Redirector(copy, param).visit_seq(Seq((*done, *stretch)))


        class CopyRemover(Mutator):
            def __init__(self, params: Sequence[Buffer]) -> None:
                self.params = params

            def visit_seq(self, node: Seq) -> Seq:
                for stmt in node.stmts:
                    shorter = without_copy(node, stmt, self.params) if isinstance(stmt, AllocBuffer) else None
                    if shorter is not None:
                        # Start again: a copy of that allocation is now a copy of the parameter.
                        return self.visit_seq(shorter)
                return super().visit_seq(node)


        def fuse_loops(function: Function) -> Function:
    - old: |2
                self.places.append(Place(node.buffer, node.indices))
      new: |2
                self.places.append(Place(node.buffer, node.indices, tuple(self.loops), isinstance(node, BufferStore)))
    - old: |2
                return [place for place in self.places if place.buffer is buffer]

            def visit_access(self, node: LoadOrStore) -> None:
      new: |2
                return [place for place in self.places if place.buffer is buffer]

            def writes(self, buffer: Buffer) -> bool:
                return any(place.written for place in self.of(buffer))

            def visit_for(self, node: For) -> None:
                self.visit_expr(node.start)
                self.visit_expr(node.stop)
                self.loops.append(node)
                self.visit_stmt(node.body)
                self.loops.pop()

            def visit_access(self, node: LoadOrStore) -> None:
    - old: |2
                self.places: list[Place] = []
      new: |2
                self.places: list[Place] = []
                self.loops: list[For] = []
    - old: |2
            """The places that some code touches."""
      new: |2
            """The places that some code touches, in the order of evaluation."""
    - old: |2
            indices: tuple[Expr, ...]
      new: |2
            indices: tuple[Expr, ...]
            loops: tuple[For, ...]
            written: bool

            def may_overlap(self, other: "Place") -> bool:
                """Whether the two may ever have the same indices, whatever their buffers."""
                for a, b in zip(self.indices, other.indices, strict=True):
                    left, right = interval(a, self.loops), interval(b, other.loops)
                    if left is not None and right is not None and (left[1] < right[0] or right[1] < left[0]):
                        return False
                return True

            def in_step_with(self, other: "Place") -> bool:
                """Whether the two can have the same indices only within one iteration of the loops around both."""
                return all(self.slices(loop.var) & other.slices(loop.var) for loop in self.loops if loop in other.loops)
    - old: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
      new: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
        from irtrial.study.toolkit import interval
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferLoad, BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        an allocation whose every element lives within one iteration loses that axis.
      new: |
        an allocation whose every element lives within one iteration loses that axis.

        Before all that, an allocation that starts as a copy of a parameter gives way to the parameter, if neither
        would see what is written to the other, and the parameter ends up with the same contents.
