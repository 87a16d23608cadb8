format: 1
arm: explicit+util
written_by: model
attempts:
  halo:
    edits:
    - old: |2
                return node
      new: |2
                return node

            def masks_only_margin(self, node: LoadOrStore) -> bool:
                if not isinstance(node, BufferLoad) or node.predicate is None:
                    return False
                return holds_inside(node.predicate, node, self.loops)
    - old: |2
                        return updated(node, buffer=tile.buffer, indices=tile.local(node.indices))
      new: |2
                        mask = None if tile.has_margin and self.masks_only_margin(node) else node.predicate
                        return updated(node, buffer=tile.buffer, indices=tile.local(node.indices), predicate=mask)
    - old: |2
            if volume(box) > CAPACITY or not fits_in(box, source):
      new: |2
            if volume(box) > CAPACITY or any(low > high for low, high in clipped(box, source)):
    - old: |2
                return self.sweep(lambda at: BufferStore(self.source, at, BufferLoad(self.buffer, self.local(at))))
      new: |2
                return self.sweep(self.core, lambda at: BufferStore(self.source, at, BufferLoad(self.buffer, self.local(at))))
    - old: |2
                return self.sweep(lambda at: BufferStore(self.buffer, self.local(at), BufferLoad(self.source, at)))
      new: |2
                copy = self.sweep(self.core, lambda at: BufferStore(self.buffer, self.local(at), BufferLoad(self.source, at)))
                return Seq((self.clear(), copy)) if self.has_margin else copy
    - old: |2
                return nest

            def copy_in(self) -> Stmt:
      new: |2
                return nest

            def clear(self) -> Stmt:
                return self.sweep(self.box, lambda at: BufferStore(self.buffer, self.local(at), const(0, self.buffer.dtype)))

            def copy_in(self) -> Stmt:
    - old: |2
                for counter, (low, high) in reversed(list(zip(counters, self.box, strict=True))):
      new: |2
                for counter, (low, high) in reversed(list(zip(counters, box, strict=True))):
    - old: |2
            def sweep(self, statement: Callable[[tuple[Expr, ...]], Stmt]) -> Stmt:
                """A nest that runs `statement` at each point of the box."""
                counters = tuple(Var(f"t{axis}", dtype=INT32) for axis in range(len(self.box)))
      new: |2
            @property
            def core(self) -> Box:
                """The box without its margin."""
                return clipped(self.box, self.source)

            @property
            def has_margin(self) -> bool:
                return self.core != self.box

            def sweep(self, box: Box, statement: Callable[[tuple[Expr, ...]], Stmt]) -> Stmt:
                """A nest that runs `statement` at each point of `box`."""
                counters = tuple(Var(f"t{axis}", dtype=INT32) for axis in range(len(box)))
    - old: |
        def fits_in(box: Box, buffer: Buffer) -> bool:
            return all(low >= 0 and high < extent for (low, high), extent in zip(box, extents(buffer), strict=True))
      new: |
        def clipped(box: Box, buffer: Buffer) -> Box:
            """The part of `box` that is inside `buffer`."""
            axes = zip(box, extents(buffer), strict=True)
            return tuple((max(low, 0), min(high, extent - 1)) for (low, high), extent in axes)


        def constant_sum(*parts: tuple[int, Expr]) -> int | None:
            """The sum of these multiples of expressions, if all that varies in them cancels out."""
            total = lane = 0
            unknowns: Counter[Expr] = Counter()
            pending = list(parts)
            while pending:
                factor, expr = pending.pop()
                if isinstance(expr, IntImm):
                    total += factor * expr.value
                elif isinstance(expr, Add | Sub):
                    pending += [(factor, expr.a), (factor if isinstance(expr, Add) else -factor, expr.b)]
                elif isinstance(expr, Mul) and isinstance(expr.b, IntImm):
                    pending.append((factor * expr.b.value, expr.a))
                elif isinstance(expr, Mul) and isinstance(expr.a, IntImm):
                    pending.append((factor * expr.a.value, expr.b))
                elif isinstance(expr, Broadcast):
                    pending.append((factor, expr.value))
                elif isinstance(expr, Cast) and expr.dtype.scalar is INT64 and expr.value.dtype.scalar is INT32:
                    pending.append((factor, expr.value))
                elif isinstance(expr, Ramp) and isinstance(expr.stride, IntImm):
                    lane += factor * expr.stride.value
                    pending.append((factor, expr.base))
                else:
                    unknowns[next((each for each in unknowns if structural_equal(each, expr)), expr)] += factor
            return None if lane or any(unknowns.values()) else total


        def holds_inside(mask: Expr, load: BufferLoad, loops: Sequence[For]) -> bool:
            """Whether `mask` is true wherever the indices of `load` are inside its buffer."""
            if isinstance(mask, Broadcast):
                return holds_inside(mask.value, load, loops)
            if isinstance(mask, And):
                return holds_inside(mask.a, load, loops) and holds_inside(mask.b, load, loops)
            test = mask.value if isinstance(mask, Not) else mask
            if not isinstance(test, LT | LE | GT | GE) or test.a.dtype.scalar not in (INT32, INT64):
                return False
            # The mask says that `less + gap <= more`.
            less, more = (test.a, test.b) if isinstance(test, LT | LE) else (test.b, test.a)
            gap = 1 if isinstance(test, LT | GT) else 0
            if isinstance(mask, Not):
                less, more, gap = more, less, 1 - gap
            for index, extent in zip(load.indices, extents(load.buffer), strict=True):
                # Inside the buffer, `sign * index` is no smaller than `least`.
                for sign, least in ((1, 0), (-1, 1 - extent)):
                    rest = constant_sum((1, more), (-1, less), (-sign, index))
                    if rest is not None and rest + least >= gap:
                        return True
            left, right = interval(less, loops), interval(more, loops)
            return left is not None and right is not None and left[1] + gap <= right[0]
    - old: |
        from bufir.ir import INT32, AllocBuffer, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var
        from irtrial.study.toolkit import Interval, add, allocation, extents, interval
      new: |
        from bufir.ir import (
            GE,
            GT,
            INT32,
            INT64,
            LE,
            LT,
            Add,
            AllocBuffer,
            And,
            Broadcast,
            Buffer,
            Cast,
            Expr,
            For,
            Function,
            If,
            IntImm,
            Mul,
            Not,
            Ramp,
            Seq,
            Stmt,
            Sub,
            Var,
            structural_equal,
        )
        from irtrial.study.toolkit import Interval, add, allocation, const, extents, interval
    - old: |
        """

        from collections.abc import Callable, Sequence
      new: |
        """

        from collections import Counter
        from collections.abc import Callable, Sequence
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.

        Where the box runs past the parameter's edge, the tile has a margin of zeros, and a load needs no mask to
        keep it inside. Stores keep their masks, so that the margin stays zero.
  tile-across-nests:
    edits:
    - old: |2
            for stmt in function.body.stmts:
                body += staged(stmt, function.buffer_params) if isinstance(stmt, For) else [stmt]
      new: |2
            for at, stmt in enumerate(function.body.stmts):
                body += staged(stmt, at, spans)
    - old: |
        def stage_tiles(function: Function) -> Function:
      new: |
        def stage_tiles(function: Function) -> Function:
            spans = plan_spans(function.body.stmts, function.buffer_params)
    - old: |
        def staged(nest: Stmt, params: Sequence[Buffer]) -> list[Stmt]:
            tiles = choose_tiles(nest, params)
            before = [stmt for tile in tiles for stmt in (AllocBuffer(tile.buffer), tile.copy_in())]
            after = [tile.copy_out() for tile in tiles]
            return [*before, Redirector(tiles).visit_stmt(nest), *after]
      new: |
        @dataclass(frozen=True)
        class Span:
            """A tile, and the positions of the first and the last statement during which it is in use."""

            tile: Tile
            first: int
            last: int

            def covers(self, at: int) -> bool:
                return self.first <= at <= self.last

            def clashes_with(self, other: "Span") -> bool:
                """Whether the two would hold copies of one element at the same time."""
                if self.tile.source is not other.tile.source or self.last < other.first or other.last < self.first:
                    return False
                return may_overlap(self.tile.box, other.tile.box)


        def stays_coherent(tile: Tile, stmts: Sequence[Stmt]) -> bool:
            """Whether `tile` can stand for its box throughout `stmts`.

            An access that may be either in or out of the box still goes to the parameter. That is only right for a
            load, and only until the tile is written.
            """
            written = False
            for stmt in stmts:
                if isinstance(stmt, Barrier):
                    return False
                sites = [each for each in SiteFinder(stmt).sites if each.buffer is tile.source]
                touching = [site for site in sites if may_overlap(tile.box, site.box)]
                written = written or any(site.writes for site in touching)
                if written and not all(contains(tile.box, site.box) for site in touching):
                    return False
            return True


        def extended(span: Span, tile: Tile, at: int, others: Sequence[Span], stmts: Sequence[Stmt]) -> Span | None:
            """`span`, made to do the work of `tile` for the nest at position `at` as well, if it can."""
            if span.tile.source is not tile.source:
                return None
            if contains(span.tile.box, tile.box):
                longer = Span(span.tile, span.first, at)
            elif contains(tile.box, span.tile.box):
                longer = Span(tile, span.first, at)
            else:
                return None
            if any(sum(other.covers(between) for other in others) >= MAX_TILES for between in range(span.last + 1, at)):
                return None
            if any(longer.clashes_with(other) for other in others):
                return None
            return longer if stays_coherent(longer.tile, stmts[span.first : at + 1]) else None


        def plan_spans(stmts: Sequence[Stmt], params: Sequence[Buffer]) -> list[Span]:
            spans: list[Span] = []
            for at, stmt in enumerate(stmts):
                if not isinstance(stmt, For):
                    continue
                for tile in choose_tiles(stmt, params):
                    for k in reversed(range(len(spans))):
                        longer = extended(spans[k], tile, at, [*spans[:k], *spans[k + 1 :]], stmts)
                        if longer is not None:
                            spans[k] = longer
                            break
                    else:
                        spans.append(Span(tile, at, at))
            return spans


        def staged(stmt: Stmt, at: int, spans: Sequence[Span]) -> list[Stmt]:
            tiles = [span.tile for span in spans if span.covers(at)]
            if not tiles:
                return [stmt]
            opening = [span.tile for span in spans if span.first == at]
            before = [each for tile in opening for each in (AllocBuffer(tile.buffer), tile.copy_in())]
            after = [span.tile.copy_out() for span in spans if span.last == at]
            return [*before, Redirector(tiles).visit_stmt(stmt), *after]
    - old: |2
                    if node.buffer is tile.source:
      new: |2
                    if node.buffer is tile.source and contains(tile.box, box_of(node.indices, self.loops)):
    - old: |2
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0))
      new: |2
                writes = isinstance(node, BufferStore)
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0, writes))
    - old: |2
                bounds = [interval(index, self.loops) for index in self.indices]
                known = tuple(each for each in bounds if each is not None)
                return known if len(known) == len(bounds) else None
      new: |2
                return box_of(self.indices, self.loops)
    - old: |2
            guarded: bool
      new: |2
            guarded: bool
            writes: bool
    - old: |2


        def trip_count(loop: For) -> int:
      new: |2


        def contains(outer: Box, inner: Box | None) -> bool:
            return inner is not None and hull([outer, inner]) == outer


        def may_overlap(box: Box, other: Box | None) -> bool:
            return other is None or all(a[0] <= b[1] and b[0] <= a[1] for a, b in zip(box, other, strict=True))


        def box_of(indices: Sequence[Expr], loops: Sequence[For]) -> Box | None:
            bounds = [interval(index, loops) for index in indices]
            known = tuple(each for each in bounds if each is not None)
            return known if len(known) == len(bounds) else None


        def trip_count(loop: For) -> int:
    - old: |
        from bufir.ir import INT32, AllocBuffer, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var
      new: |
        from bufir.ir import INT32, AllocBuffer, Barrier, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.

        A tile stays in use until a later loop that wants the same box, if the statements between them allow it.
        Those statements then use the tile too, where they keep inside its box.
  pinned-element:
    edits:
    - old: |2
                    if node.buffer is tile.source:
      new: |2
                    if node.buffer is tile.source and contains(tile.box, box_of(node.indices, self.loops)):
    - old: |2
                tile = make_tile(param, [site for site in sites if site.buffer is param])
                if tile is not None:
                    tiles.append(tile)
      new: |2
                own = [site for site in sites if site.buffer is param]
                tile = make_tile(param, own)
                tiles += pinned_tiles(param, own) if tile is None else [tile]
    - old: |2
            tiles = []
      new: |2
            tiles: list[Tile] = []
    - old: |2


        def choose_tiles(nest: Stmt, params: Sequence[Buffer]) -> list[Tile]:
      new: |2


        def pinned_tiles(source: Buffer, sites: Sequence[Site]) -> list[Tile]:
            """A tile for each fixed element of `source` that can be kept apart from the rest."""
            if not all(isinstance(extent, IntImm) for extent in source.shape):
                return []
            tiles = []
            for point in dict.fromkeys(site.box for site in sites):
                if point is None or not is_point(point):
                    continue
                touching = [site for site in sites if site.may_touch(point)]
                pinned = [site for site in touching if site.box == point]
                if len(pinned) < len(touching) and any(site.writes for site in touching):
                    continue
                tile = make_tile(source, pinned)
                if tile is not None:
                    tiles.append(tile)
            return tiles


        def choose_tiles(nest: Stmt, params: Sequence[Buffer]) -> list[Tile]:
    - old: |2
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0))
      new: |2
                writes = isinstance(node, BufferStore)
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0, writes))
    - old: |2
                bounds = [interval(index, self.loops) for index in self.indices]
                known = tuple(each for each in bounds if each is not None)
                return known if len(known) == len(bounds) else None
      new: |2
                return box_of(self.indices, self.loops)

            def may_touch(self, box: Box) -> bool:
                for index, (low, high) in zip(self.indices, box, strict=True):
                    bounds = interval(index, self.loops)
                    if bounds is not None and (bounds[1] < low or high < bounds[0]):
                        return False
                return True
    - old: |2
            guarded: bool
      new: |2
            guarded: bool
            writes: bool
    - old: |2


        def trip_count(loop: For) -> int:
      new: |2


        def contains(outer: Box, inner: Box | None) -> bool:
            return inner is not None and hull([outer, inner]) == outer


        def is_point(box: Box) -> bool:
            return all(low == high for low, high in box)


        def box_of(indices: Sequence[Expr], loops: Sequence[For]) -> Box | None:
            bounds = [interval(index, loops) for index in indices]
            known = tuple(each for each in bounds if each is not None)
            return known if len(known) == len(bounds) else None


        def trip_count(loop: For) -> int:
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.

        If the whole box gets no tile, a fixed element in it may get one of its own. The other accesses then still
        go to the parameter, so either they must miss that element, or the loop must never write it.
  masked-tail:
    edits:
    - old: |2

            def visit_for(self, node: For) -> Stmt:
                start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
      new: |2

            def visit_for(self, node: For) -> Stmt:
                if always_runs(node):
                    node = self.without_tail(node)
                    if not always_runs(node):
                        return Seq()
                start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
    - old: |2
                return arm

            def visit_for(self, node: For) -> Stmt:
      new: |2
                return arm

            def is_idle(self, stmt: Stmt) -> bool:
                """Whether `stmt` is sure to write nothing and to reach no barrier."""
                if isinstance(stmt, Seq):
                    return all(map(self.is_idle, stmt.stmts))
                if isinstance(stmt, BufferStore):
                    return stmt.predicate is not None and self.decide(stmt.predicate) is False
                if isinstance(stmt, If):
                    known = self.decide(stmt.condition)
                    if known is None:
                        return self.is_idle(stmt.then) and self.is_idle(stmt.otherwise)
                    return self.is_idle(stmt.then if known else stmt.otherwise)
                if isinstance(stmt, For):
                    self.loops.append(stmt)
                    idle = self.is_idle(stmt.body)
                    self.loops.pop()
                    return idle
                return isinstance(stmt, Bind | AllocBuffer | Evaluate)

            def without_tail(self, loop: For) -> For:
                """`loop`, stopped after the last iteration that may do something."""
                if not (isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm)):
                    return loop
                # Bisect. The iterations from `high` on are always known to be idle.
                low, high = loop.start.value, loop.stop.value
                while low < high:
                    middle = (low + high) // 2
                    if self.is_idle(updated(loop, start=IntImm(middle, dtype=loop.start.dtype))):
                        high = middle
                    else:
                        low = middle + 1
                return loop if high == loop.stop.value else updated(loop, stop=IntImm(high, dtype=loop.stop.dtype))

            def visit_for(self, node: For) -> Stmt:
    - old: |2
                        return value
      new: |2
                        return value
                if isinstance(condition, Broadcast):
                    return self.decide(condition.value)
    - old: |2
            Buffer,
      new: |2
            Buffer,
            Evaluate,
    - old: |2
            Bind,
      new: |2
            Bind,
            Broadcast,
    - old: |2
            LT,
      new: |2
            LT,
            AllocBuffer,
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
      new: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it. On the
           way, a loop loses its last iterations if they are masked off and do nothing.
  scratch-masks:
    edits:
    - old: |2
            return function
      new: |2
            return Unmasker(function.body).visit_function(function)
    - old: |2


        def simplify_guards(function: Function) -> Function:
      new: |2


        Value = Hashable
        """One lane of an expression: an `int`, `None` if unknown, or else a symbol. Equal symbols hold equal values."""

        Condition = frozenset[Value]
        """The terms of a conjunction. It is true if it has none, and false if 0 is among them."""

        FOLDS = {
            Add: add,
            Sub: sub,
            Mul: mul,
            FloorDiv: floordiv,
            FloorMod: mod,
            Min: min,
            Max: max,
            LT: lt,
            LE: le,
            GT: gt,
            GE: ge,
            EQ: eq,
            And: and_,
        }


        def folded(kind: type, a: Value, b: Value) -> Value:
            if kind is And and 0 in (a, b):
                return 0
            if a is None or b is None or (kind in (FloorDiv, FloorMod) and b == 0):
                return None
            if kind in FOLDS and isinstance(a, int) and isinstance(b, int):
                return int(FOLDS[kind](a, b))
            return (kind, a, b)


        def as_condition(value: Value) -> Condition:
            if isinstance(value, tuple) and value[0] is And:
                return as_condition(value[1]) | as_condition(value[2])
            return frozenset() if value == 1 else frozenset({value})


        def implies(premise: Condition, conclusion: Condition) -> bool:
            return 0 in premise or (None not in conclusion and conclusion <= premise)


        def repeats_mask(store: BufferStore, load: LoadOrStore) -> bool:
            """Whether each term of the load's mask is also one of the store's."""
            if store.predicate is None or load.predicate is None:
                return False
            return all(any(structural_equal(a, b) for b in terms(store.predicate)) for a in terms(load.predicate))


        @dataclass(frozen=True)
        class Event:
            """One lane of one run of an access to an allocation."""

            node: LoadOrStore
            element: tuple[int, ...] | None
            """`None` if it is unknown or out of bounds."""
            reached: Condition
            mask: Condition
            used: Condition
            """The mask of the store that a load's value goes to, if it can have no other effect."""
            spare: bool
            """Whether a load's value is thrown away if its mask is off."""


        class Tracer(Visitor):
            """Lists the events in the life of each allocation of constant shape, in order.

            A loop that is too long, or whose bounds are unknown, is walked once with an unknown counter.
            """

            def __init__(self, body: Seq) -> None:
                self.written = Uses(body).written
                self.lives: list[list[Event]] = []
                self.current: dict[Buffer, list[Event]] = {}
                self.values: dict[Var, list[Value]] = {}
                self.reached: Condition = frozenset()
                self.copies = 1
                self.rolled = 0
                self.visit_stmt(body)

            def value_of(self, expr: Expr, lane: int = 0) -> Value:
                if expr.dtype.scalar not in (BOOL, INT32, INT64):
                    return None
                if expr.dtype.lanes == 1:
                    lane = 0
                if isinstance(expr, IntImm):
                    return int(expr.value)
                if isinstance(expr, Var):
                    return self.values[expr][lane] if expr in self.values else (expr, lane)
                if isinstance(expr, Broadcast) or (isinstance(expr, Cast) and expr.dtype.scalar is INT64):
                    return self.value_of(expr.value, lane)
                if isinstance(expr, Ramp):
                    return folded(Add, self.value_of(expr.base), folded(Mul, self.value_of(expr.stride), lane))
                if isinstance(expr, Binary):
                    return folded(type(expr), self.value_of(expr.a, lane), self.value_of(expr.b, lane))
                if isinstance(expr, Not):
                    return folded(EQ, self.value_of(expr.value, lane), 0)
                if isinstance(expr, BufferLoad) and expr.predicate is None and expr.buffer not in self.written:
                    indices = [self.value_of(index, lane) for index in expr.indices]
                    return None if None in indices else (expr.buffer, *indices)
                return None

            def mask_of(self, node: LoadOrStore | None, lane: int) -> Condition:
                if node is None or node.predicate is None:
                    return frozenset()
                return as_condition(self.value_of(node.predicate, lane))

            def element_of(self, node: LoadOrStore, lane: int) -> tuple[int, ...] | None:
                element = []
                for index, extent in zip(node.indices, extents(node.buffer), strict=True):
                    value = self.value_of(index, lane)
                    if not (isinstance(value, int) and 0 <= value < extent):
                        return None
                    element.append(value)
                return tuple(element)

            def record(self, node: LoadOrStore, sink: BufferStore | None = None) -> None:
                if node.buffer not in self.current:
                    return
                for lane in range(node.indices[-1].dtype.lanes if node.indices else 1):
                    mask, used = self.mask_of(node, lane), self.mask_of(sink, lane)
                    spare = implies(self.reached | used, mask) or (sink is not None and repeats_mask(sink, node))
                    self.current[node.buffer].append(Event(node, self.element_of(node, lane), self.reached, mask, used, spare))

            def follow(self, expr: Expr, sink: BufferStore) -> None:
                """Walk a part of the value of `sink`, through what works lane by lane and cannot fail."""
                if expr.dtype.lanes != sink.value.dtype.lanes:
                    self.visit_expr(expr)
                elif isinstance(expr, BufferLoad):
                    expr.visit_children(self)
                    self.record(expr, sink)
                elif isinstance(expr, FloorDiv | FloorMod):
                    self.follow(expr.a, sink)
                    self.visit_expr(expr.b)
                elif isinstance(expr, Binary) and type(expr) in FOLDS:
                    self.follow(expr.a, sink)
                    self.follow(expr.b, sink)
                elif isinstance(expr, Select):
                    for part in (expr.condition, expr.then, expr.otherwise):
                        self.follow(part, sink)
                elif isinstance(expr, Not | Cast) and expr.value.dtype.scalar in (BOOL, INT32, INT64):
                    self.follow(expr.value, sink)
                else:
                    self.visit_expr(expr)

            def visit_under(self, guard: Value, body: Seq) -> None:
                """Walk `body`, which runs if `guard` holds. An unknown guard gets a symbol that only `body` has."""
                outer = self.reached
                self.reached = outer | as_condition(object() if guard is None else guard)
                if 0 not in self.reached:
                    self.visit_stmt(body)
                self.reached = outer

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                for extent in buffer.shape:
                    self.visit_expr(extent)
                if all(isinstance(extent, IntImm) for extent in buffer.shape):
                    self.current[buffer] = []
                    self.lives.append(self.current[buffer])

            def visit_bind(self, node: Bind) -> None:
                self.visit_expr(node.value)
                lanes = [self.value_of(node.value, lane) for lane in range(node.value.dtype.lanes)]
                # A symbol stands for one value, which rules it out in a loop that is walked only once.
                self.values[node.var] = [object() if each is None and not self.rolled else each for each in lanes]

            def visit_if(self, node: If) -> None:
                self.visit_expr(node.condition)
                guard = self.value_of(node.condition)
                self.visit_under(guard, node.then)
                self.visit_under(folded(EQ, guard, 0), node.otherwise)

            def visit_for(self, node: For) -> None:
                self.visit_expr(node.start)
                self.visit_expr(node.stop)
                start, stop, outer = self.value_of(node.start), self.value_of(node.stop), self.copies
                if isinstance(start, int) and isinstance(stop, int) and outer * (stop - start) <= MAX_UNROLL:
                    self.copies = outer * (stop - start)
                    for counter in range(start, stop):
                        self.values[node.var] = [counter]
                        self.visit_stmt(node.body)
                    self.copies = outer
                else:
                    self.values[node.var] = [None]
                    self.rolled += 1
                    self.visit_under(None, node.body)
                    self.rolled -= 1

            def visit_buffer_load(self, node: BufferLoad) -> None:
                node.visit_children(self)
                self.record(node)

            def visit_buffer_store(self, node: BufferStore) -> None:
                self.follow(node.value, node)
                for index in node.indices:
                    self.visit_expr(index)
                if node.predicate is not None:
                    self.visit_expr(node.predicate)
                self.record(node)


        def stores_needing_masks(life: Sequence[Event]) -> set[LoadOrStore]:
            """The stores that, unmasked, might go out of bounds or change what a load sees."""
            views: defaultdict[tuple[int, ...] | None, set[Condition]] = defaultdict(set)
            for event in life:
                if isinstance(event.node, BufferLoad):
                    views[event.element].add(event.reached | event.mask | event.used)
            needed: set[LoadOrStore] = set()
            for event in life:
                if isinstance(event.node, BufferStore) and event.mask:
                    hidden = all(implies(view, event.mask) for view in views[event.element] | views[None])
                    if event.element is None or not hidden:
                        needed.add(event.node)
            return needed


        def loads_needing_masks(life: Sequence[Event], masked_stores: set[LoadOrStore]) -> set[LoadOrStore]:
            """The loads whose zero matters, or that, unmasked, might read an element that has no value."""
            filled: defaultdict[tuple[int, ...] | None, set[Condition]] = defaultdict(set)
            needed: set[LoadOrStore] = set()
            for event in life:
                if isinstance(event.node, BufferStore):
                    filled[event.element].add(event.reached | event.mask if event.node in masked_stores else event.reached)
                elif event.mask:
                    has_value = any(implies(event.reached, condition) for condition in filled[event.element])
                    if event.element is None or not has_value or not event.spare:
                        needed.add(event.node)
            return needed


        class Unmasker(Mutator):
            """Step 4."""

            def __init__(self, body: Seq) -> None:
                lives = Tracer(body).lives
                stores = {node for life in lives for node in stores_needing_masks(life)}
                loads = {node for life in lives for node in loads_needing_masks(life, stores)}
                self.free = {event.node for life in lives for event in life} - stores - loads

            def visit_access(self, node: LoadOrStore) -> LoadOrStore:
                result = node.mutate_children(self)
                return updated(result, predicate=None) if node in self.free else result


        def simplify_guards(function: Function) -> Function:
    - old: |2
                self.buffers.add(node.buffer)
      new: |2
                self.buffers.add(node.buffer)
                if isinstance(node, BufferStore):
                    self.written.add(node.buffer)
    - old: |2
                self.buffers: set[Buffer] = set()
      new: |2
                self.buffers: set[Buffer] = set()
                self.written: set[Buffer] = set()
    - old: |
        from irtrial.study.toolkit import fresh_copy, interval
      new: |
        from irtrial.study.toolkit import extents, fresh_copy, interval

        MAX_UNROLL = 4096
        """The most iterations of a nest that step 4 follows one by one."""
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
            Expr,
      new: |2
            Expr,
            FloorDiv,
            FloorMod,
    - old: |2
            Buffer,
      new: |2
            Buffer,
            Cast,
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
    - old: |2
            GT,
      new: |2
            GT,
            INT32,
            INT64,
    - old: |
        from bufir.ir import (
      new: |
        from bufir.ir import (
            BOOL,
            EQ,
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferLoad, BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        from collections.abc import Sequence
      new: |
        from collections import defaultdict
        from collections.abc import Hashable, Sequence
        from dataclasses import dataclass
        from operator import add, and_, eq, floordiv, ge, gt, le, lt, mod, mul, sub
    - old: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
      new: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
        4. A mask on an allocation is dropped if the access stays in bounds without it, and nothing can see the difference.
    - old: |
        A mask is an access's predicate. Three steps run in turn:
      new: |
        A mask is an access's predicate. Four steps run in turn:
  common-head:
    edits:
    - old: |2
            for step in (Unswitcher, Merger, Decider):
      new: |2
            for step in (Unswitcher, Merger, Decider, Factorer):
    - old: |2


        def simplify_guards(function: Function) -> Function:
      new: |2


        class Effects(Visitor):
            """What some statements write, and the variables that they define, in order."""

            def __init__(self, *stmts: Stmt) -> None:
                self.defined: list[Var] = []
                self.written: set[Buffer] = set()
                self.in_shapes: set[Var] = set()
                self.has_barrier = False
                self.visit_seq(Seq(stmts))

            def may_change(self, expr: Expr) -> bool:
                read = Uses(expr).buffers
                return bool(read if self.has_barrier else read & self.written)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_bind(self, node: Bind) -> None:
                self.defined.append(node.var)

            def visit_for(self, node: For) -> None:
                self.defined.append(node.var)
                super().visit_for(node)

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                self.in_shapes |= Uses(*buffer.shape).variables

            def visit_buffer_store(self, node: BufferStore) -> None:
                self.written.add(node.buffer)


        class Renamer(Mutator):
            """Renames variables, both where they are defined and where they are used."""

            def __init__(self, names: Mapping[Var, Var]) -> None:
                self.names = names

            def visit_var(self, node: Var) -> Expr:
                return self.names.get(node, node)

            def visit_bind(self, node: Bind) -> Stmt:
                return updated(super().visit_bind(node), var=self.names.get(node.var, node.var))

            def visit_for(self, node: For) -> Stmt:
                return updated(super().visit_for(node), var=self.names.get(node.var, node.var))


        def after_head(head: Stmt, arm: Seq) -> Seq | None:
            """The rest of `arm`, in terms of the variables of `head`, if it begins with that statement."""
            if not arm.stmts or isinstance(head, AllocBuffer):
                return None
            old, new = Effects(arm.stmts[0]).defined, Effects(head).defined
            if [var.dtype for var in old] != [var.dtype for var in new] or not Effects(arm).in_shapes.isdisjoint(old):
                return None
            first, *rest = Renamer(dict(zip(old, new, strict=True))).visit_seq(arm).stmts
            return Seq(tuple(rest)) if structural_equal(head, first) else None


        class Factorer(Mutator):
            """Step 4. If what moves might change the condition, that is computed first and kept in a variable."""

            def visit_if(self, node: If) -> Stmt:
                condition, then, otherwise = node.condition, self.visit_seq(node.then), self.visit_seq(node.otherwise)
                heads: list[Stmt] = []
                while then.stmts and (rest := after_head(then.stmts[0], otherwise)) is not None:
                    heads.append(then.stmts[0])
                    then, otherwise = Seq(then.stmts[1:]), rest
                if not heads:
                    return updated(node, then=then, otherwise=otherwise)
                if not then.stmts and not otherwise.stmts:
                    return Seq(tuple(heads))
                if Effects(*heads).may_change(condition):
                    taken = Var("taken", dtype=condition.dtype)
                    return Seq((Bind(taken, condition), *heads, If(taken, then, otherwise)))
                return Seq((*heads, If(condition, then, otherwise)))


        def simplify_guards(function: Function) -> Function:
    - old: |2
            And,
      new: |2
            And,
            Barrier,
    - old: |2
            LT,
      new: |2
            LT,
            AllocBuffer,
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        from collections.abc import Sequence
      new: |
        from collections.abc import Mapping, Sequence
    - old: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
      new: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
        4. The statements that both arms of a branch begin with move ahead of the branch.
    - old: |
        A mask is an access's predicate. Three steps run in turn:
      new: |
        A mask is an access's predicate. Four steps run in turn:
  invariant-elements:
    edits:
    - old: |2
            for step in (Hoister, Deduplicator, Inliner):
      new: |2
            for step in (ElementHoister, Hoister, Deduplicator, Inliner):
    - old: |2
            """Step 1. The outermost loop goes first, so that an index moves as far as it can."""
      new: |2
            """Step 1, for indices. The outermost loop goes first, so that an index moves as far as it can."""
    - old: |2


        class IndexExtractor(Mutator):
      new: |2


        def certain_parts(node: Expr | Stmt) -> Sequence[Expr | Stmt]:
            """The children that are evaluated whenever `node` is."""
            if isinstance(node, Seq):
                return node.stmts
            if isinstance(node, For):
                return (node.body,) if always_runs(node) else (node.start, node.stop)
            if isinstance(node, If | IfThenElse):
                return (node.condition,)
            if isinstance(node, Bind | Evaluate | Not | Cast | Broadcast):
                return (node.value,)
            if isinstance(node, Binary):
                return (node.a, node.b)
            if isinstance(node, Select):
                return (node.condition, node.then, node.otherwise)
            if isinstance(node, Call):
                return node.args
            if isinstance(node, Ramp):
                return (node.base, node.stride)
            if isinstance(node, BufferLoad | BufferStore):
                place = node.indices if node.predicate is None else (*node.indices, node.predicate)
                return (node.value, *place) if isinstance(node, BufferStore) else place
            return ()


        def certain_loads(node: Expr | Stmt) -> list[BufferLoad]:
            """The loads that are evaluated whenever `node` is."""
            loads = [load for part in certain_parts(node) for load in certain_loads(part)]
            if isinstance(node, If | IfThenElse):
                others = certain_loads(node.otherwise)
                loads += [load for load in certain_loads(node.then) if any(structural_equal(load, each) for each in others)]
            return [*loads, node] if isinstance(node, BufferLoad) else loads


        class Changes(Visitor):
            """What can differ between the iterations of a loop, which stands in the loops `outer`."""

            def __init__(self, loop: For, outer: Sequence[For]) -> None:
                self.loops = list(outer)
                self.defined = Summary(loop).defined
                self.values: dict[Var, Expr] = {}
                self.allocated: set[Buffer] = set()
                self.stores: list[tuple[BufferStore, tuple[For, ...]]] = []
                self.has_barrier = False
                self.visit_stmt(loop)

            def resolved(self, expr: Expr) -> Expr:
                """`expr`, with the arithmetic that the loop binds to variables written out."""
                return Substituter(self.values).visit_expr(expr)

            def is_invariant(self, load: BufferLoad) -> bool:
                if self.has_barrier or load.buffer in self.allocated:
                    return False
                summary = Summary(load)
                if len(summary.places) > 1 or not self.defined.isdisjoint(summary.uses):
                    return False
                return not any(self.may_hit(store, loops, load) for store, loops in self.stores)

            def may_hit(self, store: BufferStore, loops: Sequence[For], load: BufferLoad) -> bool:
                if store.buffer is not load.buffer:
                    return False
                for written, read in zip(store.indices, load.indices, strict=True):
                    a, b = interval(self.resolved(written), loops), interval(read, loops)
                    if a is not None and b is not None and (a[1] < b[0] or b[1] < a[0]):
                        return False
                return True

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                self.visit_seq(node.body)
                self.loops.pop()

            def visit_bind(self, node: Bind) -> None:
                if is_arithmetic(node.value):
                    self.values[node.var] = self.resolved(node.value)

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                self.allocated.add(buffer)

            def visit_buffer_store(self, node: BufferStore) -> None:
                self.stores.append((node, tuple(self.loops)))


        class ElementReplacer(Mutator):
            """Puts the variable of `binding` in the place of each load of the element that it holds."""

            def __init__(self, binding: Bind, changes: Changes) -> None:
                self.binding, self.changes = binding, changes

            def visit_buffer_load(self, node: BufferLoad) -> Expr:
                if structural_equal(self.changes.resolved(node), self.binding.value):
                    return self.binding.var
                return node.mutate_children(self)


        class ElementHoister(Mutator):
            """Step 1, for elements. A load moves only if the loop is sure to reach it, since it may be undefined otherwise."""

            def __init__(self) -> None:
                self.loops: list[For] = []

            def visit_for(self, node: For) -> Stmt:
                bindings: list[Bind] = []
                # One at a time, since a load can become invariant once those in its indices have moved.
                while always_runs(node):
                    changes = Changes(node, self.loops)
                    load = next(filter(changes.is_invariant, map(changes.resolved, certain_loads(node.body))), None)
                    if load is None:
                        break
                    bindings.append(Bind(Var("element", dtype=load.dtype), load))
                    node = updated(node, body=ElementReplacer(bindings[-1], changes).visit_seq(node.body))
                self.loops.append(node)
                body = self.visit_seq(node.body)
                self.loops.pop()
                return Seq((*bindings, updated(node, body=body)))


        class IndexExtractor(Mutator):
    - old: |
        from bufir.ir import Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal
      new: |
        from bufir.ir import (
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
    - old: |
        1. An index that is the same in all iterations of a loop is computed before the loop.
      new: |
        1. An element that is the same in all iterations of a loop is fetched before the loop. Then the same is done
           for indices.
  one-lookup:
    edits:
    - old: |2
            for step in (Hoister, Deduplicator, Inliner):
      new: |2
            for step in (Hoister, Deduplicator, LookupSharer, Inliner):
    - old: |2
            """Step 3. A value never moves into a loop, where it would be computed more often."""
      new: |2
            """Step 4. A value never moves into a loop, where it would be computed more often."""
    - old: |2


        class Inliner(Mutator):
      new: |2


        def certain_operands(node: Expr | Stmt) -> Sequence[Expr]:
            """The expressions that `node` always evaluates, before it writes anything."""
            if isinstance(node, If | IfThenElse):
                return (node.condition,)
            if isinstance(node, Bind | Evaluate | Not | Cast | Broadcast):
                return (node.value,)
            if isinstance(node, Binary):
                return (node.a, node.b)
            if isinstance(node, Select):
                return (node.condition, node.then, node.otherwise)
            if isinstance(node, Call):
                return node.args
            if isinstance(node, Ramp):
                return (node.base, node.stride)
            if isinstance(node, BufferLoad | BufferStore):
                place = node.indices if node.predicate is None else (*node.indices, node.predicate)
                return (node.value, *place) if isinstance(node, BufferStore) else place
            return ()


        def certain_loads(node: Expr | Stmt) -> list[BufferLoad]:
            """The loads that `node` always evaluates, before it writes anything. The innermost come first."""
            loads = [load for operand in certain_operands(node) for load in certain_loads(operand)]
            return [*loads, node] if isinstance(node, BufferLoad) else loads


        def split_offset(index: Expr) -> tuple[Expr, int]:
            """`index` as an expression plus a constant."""
            if isinstance(index, IntImm):
                return IntImm(0), index.value
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, offset = split_offset(index.a)
                return base, offset + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        def always_differ(first: Expr, second: Expr) -> bool:
            (base, offset), (other_base, other_offset) = split_offset(first), split_offset(second)
            return offset != other_offset and is_arithmetic(base) and structural_equal(base, other_base)


        def may_change(stmt: Stmt, expr: Expr) -> bool:
            """Whether running `stmt` may change the value of `expr`, which reads memory."""
            if isinstance(stmt, BufferStore):
                read = [indices for buffer, indices in Summary(expr).places if buffer is stmt.buffer]
                return any(not any(map(always_differ, indices, stmt.indices)) for indices in read)
            if isinstance(stmt, Seq):
                return any(may_change(each, expr) for each in stmt.stmts)
            if isinstance(stmt, For):
                return may_change(stmt.body, expr)
            if isinstance(stmt, If):
                return may_change(stmt.then, expr) or may_change(stmt.otherwise, expr)
            return isinstance(stmt, Barrier)


        class LoadReplacer(Mutator):
            """Puts a variable in the place of a load, and counts how often."""

            def __init__(self, load: BufferLoad, var: Var) -> None:
                self.load, self.var = load, var
                self.count = 0

            def while_valid(self, stmts: Sequence[Stmt]) -> list[Stmt]:
                """`stmts`, rewritten up to the first write that may change the load's value."""
                done: list[Stmt] = []
                for at, stmt in enumerate(stmts):
                    if not may_change(stmt, self.load):
                        done.append(self.visit_stmt(stmt))
                        continue
                    if isinstance(stmt, BufferStore):
                        stmt = self.visit_stmt(stmt)
                    elif isinstance(stmt, If):
                        then, otherwise = (Seq(tuple(self.while_valid(arm.stmts))) for arm in (stmt.then, stmt.otherwise))
                        stmt = If(self.visit_expr(stmt.condition), then, otherwise)
                    return [*done, stmt, *stmts[at + 1 :]]
                return done

            def visit_buffer_load(self, node: BufferLoad) -> Expr:
                if not structural_equal(node, self.load):
                    return node.mutate_children(self)
                self.count += 1
                return self.var


        class LookupSharer(Mutator):
            """Step 3. A load is bound just before a statement that is sure to do it, since it may be undefined elsewhere."""

            def visit_seq(self, node: Seq) -> Seq:
                done: list[Stmt] = []
                pending = list(node.stmts)
                while pending:
                    shared = self.share_one(pending)
                    if shared is None:
                        done.append(pending.pop(0))
                    else:
                        pending = shared
                return super().visit_seq(Seq(tuple(done)))

            def share_one(self, stmts: Sequence[Stmt]) -> list[Stmt] | None:
                """`stmts`, without the repeats of one load of the first statement, if any has repeats."""
                first = stmts[0]
                for load in certain_loads(first):
                    if isinstance(first, Bind) and first.value is load:
                        binding, users, needed = first, stmts[1:], 1
                    else:
                        binding, users, needed = Bind(Var("lookup", dtype=load.dtype), load), stmts, 2
                    replacer = LoadReplacer(load, binding.var)
                    rewritten = replacer.while_valid(users)
                    if replacer.count >= needed:
                        return [binding, *rewritten]
                return None


        class Inliner(Mutator):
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
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferLoad, BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        from collections.abc import Mapping
      new: |
        from collections.abc import Mapping, Sequence
    - old: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
      new: |
        3. A load that is repeated, while nothing can change its value, is done once and kept in a variable.
        4. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
    - old: |
        """Do work once that the program does many times. Three steps run in turn:
      new: |
        """Do work once that the program does many times. Four steps run in turn:
  inline-elements:
    edits:
    - old: |2
                    if len(users) == 1 and not isinstance(users[0], For | If) and is_arithmetic(stmt.value):
      new: |2
                    if len(users) == 1 and can_sink(stmt.value, users[0], rest):
    - old: |2


        class Inliner(Mutator):
      new: |2


        def split_offset(index: Expr) -> tuple[Expr, int]:
            """`index` as an expression plus a constant."""
            if isinstance(index, IntImm):
                return IntImm(0), index.value
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, offset = split_offset(index.a)
                return base, offset + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        def always_differ(first: Expr, second: Expr) -> bool:
            (base, offset), (other_base, other_offset) = split_offset(first), split_offset(second)
            return offset != other_offset and is_arithmetic(base) and structural_equal(base, other_base)


        def may_change(stmt: Stmt, expr: Expr) -> bool:
            """Whether running `stmt` may change the value of `expr`, which reads memory."""
            if isinstance(stmt, BufferStore):
                read = [indices for buffer, indices in Summary(expr).places if buffer is stmt.buffer]
                return any(not any(map(always_differ, indices, stmt.indices)) for indices in read)
            if isinstance(stmt, Seq):
                return any(may_change(each, expr) for each in stmt.stmts)
            if isinstance(stmt, For):
                return may_change(stmt.body, expr)
            if isinstance(stmt, If):
                return may_change(stmt.then, expr) or may_change(stmt.otherwise, expr)
            return isinstance(stmt, Barrier)


        def can_sink(value: Expr, user: Stmt, stmts: Sequence[Stmt]) -> bool:
            """Whether `value` may be computed in `user`, one of `stmts`, instead of before them all."""
            if isinstance(user, For | If):
                return False
            if is_arithmetic(value):
                return True
            # A store evaluates all its operands before it writes, so the user's own write does not count.
            between = stmts[: stmts.index(user)]
            return not isinstance(user, AllocBuffer) and not any(may_change(stmt, value) for stmt in between)


        class Inliner(Mutator):
    - old: |
        from bufir.ir import Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal
      new: |
        from bufir.ir import (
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
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value, unless
           what that value reads may be written in between.
  look-ahead:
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
            return True
      new: |
        def keeps_order(early: Place, late: Place, loop: For) -> bool:
            """Whether `late` may run ahead of what `early`, a place in the same buffer, does in later iterations."""
            if not (early.writes or late.writes):
                return True
            # For each axis that tells: how many iterations after `late` it is that `early` comes to the same index.
            lags: set[int] = set()
            for first, second in zip(early.indices, late.indices, strict=True):
                a, b = interval(first, [loop]), interval(second, [loop])
                if a is not None and b is not None and (a[1] < b[0] or b[1] < a[0]):
                    return True
                early_shift, late_shift = shift_of(first, loop.var), shift_of(second, loop.var)
                if early_shift is not None and late_shift is not None:
                    lags.add(late_shift - early_shift)
            # If two axes disagree, the places never meet.
            return len(lags) > 1 or any(lag <= 0 for lag in lags)


        def interleavable(loop: For, second: Seq) -> bool:
            """Whether the body of `loop` and `second`, which is in terms of the same counter, may take turns."""
            late = Footprint(second)
            early = Footprint(loop.body)
            return all(keeps_order(place, other, loop) for place in early.places for other in late.of(place.buffer))
    - old: |2
                self.places.append(Place(node.buffer, node.indices))
      new: |2
                self.places.append(Place(node.buffer, node.indices, isinstance(node, BufferStore)))
    - old: |2
                return 0
      new: |2
                return 0
            if isinstance(index, Add) and isinstance(index.a, IntImm):
                inner = shift_of(index.b, counter)
                return None if inner is None else inner + index.a.value
    - old: |2
            indices: tuple[Expr, ...]
      new: |2
            indices: tuple[Expr, ...]
            writes: bool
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
        statement that stands between them moves ahead of the first, if the two have nothing in common. Afterwards,
        an allocation whose every element lives within one iteration loses that axis.
      new: |
        Two loops can be joined unless an iteration of the second shares an element with a later iteration of the
        first, and one of the two writes it. A statement that stands between them moves ahead of the first, if the two
        have nothing in common. Afterwards, an allocation whose every element lives within one iteration loses that axis.
  mirrored:
    edits:
    - old: |2
            return updated(first, body=Seq((first.body, body)))
      new: |2
            if not reversible(forwards, backwards, first.var):
                return None
            return updated(first, body=Seq((first.body, backwards)))
    - old: |2
            body = Renamer(second.var, first.var).visit_seq(second.body)
            if not interleavable(first.body, body, first.var):
      new: |2
            forwards = Renamer(second.var, first.var).visit_seq(second.body)
            obstacles = out_of_step(first.body, forwards, first.var)
            if not obstacles:
                return updated(first, body=Seq((first.body, forwards)))
            backwards = Renamer(second.var, mirror_image(first)).visit_seq(second.body)
            remaining = out_of_step(first.body, backwards, first.var)
            # Turning round has to bring some buffer into step, and may leave out of step only those that nothing writes.
            if obstacles <= remaining or remaining & Footprint(first.body, backwards).written:
    - old: |2
            for buffer in early.buffers & late.buffers:
                places = [*early.of(buffer), *late.of(buffer)]
                if not common_slices(places, counter):
                    return False
            return True
      new: |2
            shared = early.buffers & late.buffers
            return {buffer for buffer in shared if not common_slices([*early.of(buffer), *late.of(buffer)], counter)}


        def mirror_image(loop: For) -> Expr:
            """What runs down through the range of `loop` as its counter runs up."""
            if isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm):
                return Sub(IntImm(loop.start.value + loop.stop.value - 1, dtype=loop.var.dtype), loop.var)
            return Sub(add(add(loop.start, loop.stop), -1), loop.var)


        def reversible(forwards: Seq, backwards: Seq, counter: Var) -> bool:
            """Whether the iterations of a body, given in both directions, may run in any order."""
            one, other = Footprint(forwards), Footprint(backwards)
            return all(
                common_slices(one.of(buffer), counter) or common_slices(other.of(buffer), counter)
                for buffer in one.written - one.allocated
            )
    - old: |
        def interleavable(first: Seq, second: Seq, counter: Var) -> bool:
            """Whether the two bodies, both in terms of `counter`, may take turns."""
      new: |
        def out_of_step(first: Seq, second: Seq, counter: Var) -> set[Buffer]:
            """The buffers that two bodies, both in terms of `counter`, share without keeping to one slice."""
    - old: |
        def common_slices(places: Sequence[Place], counter: Var) -> set[tuple[int, int]]:
      new: |
        def common_slices(places: Sequence[Place], counter: Var) -> set[tuple[int, Walk]]:
    - old: |2
                self.places.append(Place(node.buffer, node.indices))
      new: |2
                self.places.append(Place(node.buffer, node.indices))
                if isinstance(node, BufferStore):
                    self.written.add(node.buffer)

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                super().visit_buffer_def(buffer, alloc_data)
                self.allocated.add(buffer)
    - old: |2
                self.places: list[Place] = []
      new: |2
                self.places: list[Place] = []
                self.written: set[Buffer] = set()
                self.allocated: set[Buffer] = set()
    - old: |2
            """The places that some code touches."""
      new: |2
            """The places that some code touches, and the buffers that it writes and allocates."""
    - old: |
        def shift_of(index: Expr, counter: Var) -> int | None:
            if index is counter:
                return 0
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                inner = shift_of(index.a, counter)
                if inner is not None:
                    return inner + (index.b.value if isinstance(index, Add) else -index.b.value)
            return None
      new: |
        def walk_of(index: Expr, counter: Var) -> Walk | None:
            shift = 0
            factors: Counter[Expr] = Counter()
            pending = [(1, index)]
            while pending:
                factor, expr = pending.pop()
                if isinstance(expr, IntImm):
                    shift += factor * expr.value
                elif isinstance(expr, Var):
                    factors[expr] += factor
                elif isinstance(expr, Add | Sub):
                    pending += [(factor, expr.a), (factor if isinstance(expr, Add) else -factor, expr.b)]
                elif isinstance(expr, Mul) and isinstance(expr.b, IntImm):
                    pending.append((factor * expr.b.value, expr.a))
                elif isinstance(expr, Mul) and isinstance(expr.a, IntImm):
                    pending.append((factor * expr.a.value, expr.b))
                else:
                    return None
            direction = factors.pop(counter, 0)
            return (direction, shift) if abs(direction) == 1 and not any(factors.values()) else None
    - old: |2
            def slices(self, counter: Var) -> set[tuple[int, int]]:
                """Each axis whose index is `counter` plus a constant, with that constant."""
                shifts = [shift_of(index, counter) for index in self.indices]
                return {(axis, shift) for axis, shift in enumerate(shifts) if shift is not None}
      new: |2
            def slices(self, counter: Var) -> set[tuple[int, Walk]]:
                """Each axis whose index is a constant plus or minus `counter`, with its walk."""
                walks = [walk_of(index, counter) for index in self.indices]
                return {(axis, walk) for axis, walk in enumerate(walks) if walk is not None}
    - old: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
      new: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Mul, Seq, Stmt, Sub, Var, structural_equal
        from irtrial.study.toolkit import add

        Walk = tuple[int, int]
        """The direction, 1 or -1, and the shift of an index that is `direction * counter + shift`."""
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        """

        from collections.abc import Sequence
      new: |
        """

        from collections import Counter
        from collections.abc import Sequence
    - old: |
        an allocation whose every element lives within one iteration loses that axis.
      new: |
        an allocation whose every element lives within one iteration loses that axis.

        If the two walk a buffer in opposite directions, the second is turned round, provided that its iterations do
        not depend on each other.
  across-a-loop:
    edits:
    - old: |2
                    if isinstance(first, For) and all(can_overtake(stmt, first) for stmt in between):
                        both = joined(first, loop)
                        if both is not None:
                            done[at:] = [*between, both]
                            return True
      new: |2
                    if not isinstance(first, For) or (both := joined(first, loop)) is None:
                        continue
                    sides = make_way(first, between, loop)
                    if sides is not None:
                        ahead, behind = sides
                        done[at:] = [*ahead, both, *behind]
                        return True
    - old: |2
            return Footprint(stmt).buffers.isdisjoint(Footprint(loop).buffers)
      new: |2
            if isinstance(earlier, AllocBuffer) and earlier.buffer in late.buffers:
                return False
            return not any(place.conflicts_with(other) for place in early.places for other in late.places)


        def make_way(first: For, between: Sequence[Stmt], second: For) -> tuple[list[Stmt], list[Stmt]] | None:
            """`between`, split into what goes ahead of `first` and what goes behind `second`, if all of it can move."""
            ahead: list[Stmt] = []
            behind: list[Stmt] = []
            for stmt in between:
                if all(can_overtake(stmt, earlier) for earlier in (first, *behind)):
                    ahead.append(stmt)
                elif can_overtake(second, stmt):
                    behind.append(stmt)
                else:
                    return None
            return ahead, behind
    - old: |
        def can_overtake(stmt: Stmt, loop: For) -> bool:
            """Whether `stmt`, which follows `loop`, may run before it."""
            if isinstance(stmt, For):
      new: |
        def can_overtake(stmt: Stmt, earlier: Stmt) -> bool:
            """Whether `stmt`, which follows `earlier`, may run before it."""
            early, late = Footprint(earlier), Footprint(stmt)
            if isinstance(earlier, Bind) and earlier.var in late.variables:
    - old: |2
                self.places.append(Place(node.buffer, node.indices))
      new: |2
                self.places.append(Place(node.buffer, node.indices, tuple(self.loops), isinstance(node, BufferStore)))

            def visit_var(self, node: Var) -> None:
                self.variables.add(node)

            def visit_for(self, node: For) -> None:
                self.visit_expr(node.start)
                self.visit_expr(node.stop)
                self.loops.append(node)
                self.visit_stmt(node.body)
                self.loops.pop()

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                for extent in buffer.shape:
                    self.visit_expr(extent)
    - old: |2
                self.places: list[Place] = []
      new: |2
                self.places: list[Place] = []
                self.variables: set[Var] = set()
                self.loops: list[For] = []
    - old: |2
            """The places that some code touches."""
      new: |2
            """The places that some code touches, and the variables that it uses."""
    - old: |2
            indices: tuple[Expr, ...]
      new: |2
            indices: tuple[Expr, ...]
            loops: tuple[For, ...]
            writes: bool

            def conflicts_with(self, other: "Place") -> bool:
                """Whether the two may touch the same element, and one of them writes it."""
                if self.buffer is not other.buffer or not (self.writes or other.writes):
                    return False
                for mine, theirs in zip(self.indices, other.indices, strict=True):
                    a, b = interval(mine, self.loops), interval(theirs, other.loops)
                    if a is not None and b is not None and (a[1] < b[0] or b[1] < a[0]):
                        return False
                return True
    - old: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
      new: |
        from bufir.ir import Add, AllocBuffer, Bind, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
        from irtrial.study.toolkit import interval
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        statement that stands between them moves ahead of the first, if the two have nothing in common. Afterwards,
        an allocation whose every element lives within one iteration loses that axis.
      new: |
        statement that stands between them, which may be another loop, moves ahead of the first or else behind the
        second, if it is independent of all that it passes. Afterwards, an allocation whose every element lives within
        one iteration loses that axis.
