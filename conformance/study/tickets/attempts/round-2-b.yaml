format: 1
arm: explicit+util
written_by: model
attempts:
  halo:
    edits:
    - old: |2
                    if node.buffer is tile.source:
      new: |2
                    if node.buffer is tile.source:
                        if tile.has_margin and isinstance(node, BufferLoad) and only_masks_margin(node, self.loops):
                            node = updated(node, predicate=None)
    - old: |2
            if volume(box) > CAPACITY or not fits_in(box, source):
      new: |2
            if volume(box) > CAPACITY or any(low > high for low, high in clipped(box, source)):
                return None
            if any(site.predicate is None and not fits_in(each, source) for site, each in zip(sites, boxes, strict=True)):
    - old: |2
                return self.sweep(lambda at: BufferStore(self.source, at, BufferLoad(self.buffer, self.local(at))))
      new: |2
                return self.sweep(self.core, lambda at: BufferStore(self.source, at, BufferLoad(self.buffer, self.local(at))))
    - old: |2
                return self.sweep(lambda at: BufferStore(self.buffer, self.local(at), BufferLoad(self.source, at)))
      new: |2
                copy = self.sweep(self.core, lambda at: BufferStore(self.buffer, self.local(at), BufferLoad(self.source, at)))
                if not self.has_margin:
                    return copy
                clear = self.sweep(self.box, lambda at: BufferStore(self.buffer, self.local(at), const(0, self.buffer.dtype)))
                return Seq((clear, copy))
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
                return not fits_in(self.box, self.source)

            def sweep(self, box: Box, statement: Callable[[tuple[Expr, ...]], Stmt]) -> Stmt:
                """A nest that runs `statement` at each point of `box`."""
                counters = tuple(Var(f"t{axis}", dtype=INT32) for axis in range(len(box)))
    - old: |2
            return all(low >= 0 and high < extent for (low, high), extent in zip(box, extents(buffer), strict=True))
      new: |2
            return all(low >= 0 and high < extent for (low, high), extent in zip(box, extents(buffer), strict=True))


        def clipped(box: Box, buffer: Buffer) -> Box:
            """The part of `box` that lies in `buffer`."""
            return tuple((max(low, 0), min(high, extent - 1)) for (low, high), extent in zip(box, extents(buffer), strict=True))


        def in_lane(expr: Expr, lane: int) -> Expr | None:
            """One lane of `expr` as a scalar, if it can be picked out."""
            if expr.dtype.lanes == 1:
                return expr
            if isinstance(expr, Broadcast):
                return expr.value
            if isinstance(expr, Ramp):
                return add(expr.base, mul(expr.stride, lane))
            if isinstance(expr, Binary):
                a, b = in_lane(expr.a, lane), in_lane(expr.b, lane)
                return None if a is None or b is None else type(expr)(a, b)
            if isinstance(expr, Not | Cast):
                value = in_lane(expr.value, lane)
                if value is not None:
                    return Not(value) if isinstance(expr, Not) else Cast(value, dtype=expr.dtype.scalar)
            return None


        def value_of(expr: Expr) -> int | None:
            bounds = interval(expr, ())
            return bounds[0] if bounds is not None and bounds[0] == bounds[1] else None


        def truth_of(condition: Expr) -> bool | None:
            """What a scalar condition on constants gives, if that can be told."""
            if isinstance(condition, Not):
                inner = truth_of(condition.value)
                return None if inner is None else not inner
            if isinstance(condition, And):
                parts = [truth_of(condition.a), truth_of(condition.b)]
                return False if False in parts else None if None in parts else True
            if not isinstance(condition, LT | LE | GT | GE | EQ):
                return None
            a, b = value_of(condition.a), value_of(condition.b)
            if a is None or b is None:
                return None
            return {LT: a < b, LE: a <= b, GT: a > b, GE: a >= b, EQ: a == b}[type(condition)]


        class Inputs(Visitor):
            """What some expressions depend on."""

            def __init__(self, *exprs: Expr) -> None:
                self.variables: set[Var] = set()
                self.reads_memory = False
                for expr in exprs:
                    self.visit_expr(expr)

            def visit_var(self, node: Var) -> None:
                self.variables.add(node)

            def visit_access(self, node: LoadOrStore) -> None:
                node.visit_children(self)
                self.reads_memory = True


        def only_masks_margin(load: BufferLoad, loops: Sequence[For]) -> bool:
            """Whether `load` has a mask that is on wherever the indices are inside the buffer."""
            if load.predicate is None:
                return False
            inputs = Inputs(load.predicate, *load.indices)
            if inputs.reads_memory:
                return False
            ranges: dict[Var, range] = {}
            for var in inputs.variables:
                bounds = interval(var, loops)
                if bounds is None:
                    return False
                ranges[var] = range(bounds[0], bounds[1] + 1)
            if prod(map(len, ranges.values())) > MAX_POINTS:
                return False

            def is_outside(index: Expr | None, extent: int) -> bool:
                value = None if index is None else value_of(index)
                return value is not None and not 0 <= value < extent

            for point in product(*ranges.values()):
                values = {var: const(value, var.dtype) for var, value in zip(ranges, point, strict=True)}
                axes = [(substitute(index, values), extent) for index, extent in zip(load.indices, extents(load.buffer))]
                masks = substitute(load.predicate, values)
                for lane in range(load.dtype.lanes):
                    if any(is_outside(in_lane(index, lane), extent) for index, extent in axes):
                        continue
                    mask = in_lane(masks, lane)
                    if mask is None or not truth_of(mask):
                        return False
            return True
    - old: |
        """The most elements in one tile."""
      new: |
        """The most elements in one tile, its margin included."""

        MAX_POINTS = 4096
        """The most iterations in which a mask is tried out."""
    - old: |
        from bufir.ir import INT32, AllocBuffer, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var
        from irtrial.study.toolkit import Interval, add, allocation, extents, interval
      new: |
        from bufir.ir import (
            EQ,
            GE,
            GT,
            INT32,
            LE,
            LT,
            AllocBuffer,
            And,
            Binary,
            Broadcast,
            Buffer,
            Cast,
            Expr,
            For,
            Function,
            If,
            IntImm,
            Not,
            Ramp,
            Seq,
            Stmt,
            Var,
            substitute,
        )
        from irtrial.study.toolkit import Interval, add, allocation, const, extents, interval, mul
    - old: |
        from dataclasses import dataclass
      new: |
        from dataclasses import dataclass
        from itertools import product
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.

        Where masked accesses take the box past the parameter's edge, the tile has a margin of zeros. A load whose
        mask is only off in the margin loses that mask. A store keeps its mask, so that the margin stays zero.
  tile-across-nests:
    edits:
    - old: |2
            for stmt in function.body.stmts:
                body += staged(stmt, function.buffer_params) if isinstance(stmt, For) else [stmt]
      new: |2
            for at, stmt in enumerate(function.body.stmts):
                for span in spans:
                    if span.first == at:
                        body += [AllocBuffer(span.tile.buffer), span.tile.copy_in()]
                body.append(Redirector([span.tile for span in spans if span.covers(at)]).visit_stmt(stmt))
                body += [span.tile.copy_out() for span in spans if span.last == at]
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
            """A tile, and the positions of the first and the last statement for which it is in use."""

            tile: Tile
            first: int
            last: int

            def covers(self, at: int) -> bool:
                return self.first <= at <= self.last


        def can_stay(span: Span, others: Sequence[Span], stmts: Sequence[Stmt]) -> bool:
            """Whether the tile can stand for its box all through `span`, beside the tiles of `others`."""
            source, box = span.tile.source, span.tile.box
            if any(map(has_barrier, stmts[span.first + 1 : span.last])):
                return False
            dirty = False
            for at in range(span.first, span.last + 1):
                live = [other.tile for other in others if other.covers(at)]
                if len(live) >= MAX_TILES or any(tile.source is source and not misses(tile.box, box) for tile in live):
                    return False
                sites = [site for site in SiteFinder(stmts[at]).sites if site.buffer is source and not misses(site.bounds, box)]
                dirty = dirty or any(site.writes for site in sites)
                # An access that stays on the parameter needs the two copies to agree.
                if dirty and not all(within(site.bounds, box) for site in sites):
                    return False
            return True


        def extend(spans: list[Span], tile: Tile, at: int, stmts: Sequence[Stmt]) -> bool:
            """Make one of `spans` serve the nest at `at`, which wants `tile`."""
            for number, span in reversed(list(enumerate(spans))):
                if span.tile.source is not tile.source:
                    continue
                if within(tile.box, span.tile.box):
                    longer = Span(span.tile, span.first, at)
                elif within(span.tile.box, tile.box):
                    longer = Span(tile, span.first, at)
                else:
                    continue
                if can_stay(longer, [other for other in spans if other is not span], stmts):
                    spans[number] = longer
                    return True
            return False


        def plan_spans(stmts: Sequence[Stmt], params: Sequence[Buffer]) -> list[Span]:
            spans: list[Span] = []
            for at, stmt in enumerate(stmts):
                if isinstance(stmt, For):
                    for tile in choose_tiles(stmt, params):
                        if not extend(spans, tile, at, stmts):
                            spans.append(Span(tile, at, at))
            return spans
    - old: |2
                    if node.buffer is tile.source:
      new: |2
                    if node.buffer is tile.source and within([interval(each, self.loops) for each in node.indices], tile.box):
    - old: |2
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0))
      new: |2
                writes = isinstance(node, BufferStore)
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0, writes))
    - old: |2
                bounds = [interval(index, self.loops) for index in self.indices]
      new: |2
                bounds = self.bounds
    - old: |2
            guarded: bool
      new: |2
            guarded: bool
            writes: bool

            @property
            def bounds(self) -> list[Interval | None]:
                return [interval(index, self.loops) for index in self.indices]
    - old: |2


        def trip_count(loop: For) -> int:
      new: |2


        def within(bounds: Sequence[Interval | None], box: Box) -> bool:
            """Whether `bounds`, in which `None` is an unknown axis, are sure to lie in `box`."""
            return all(
                each is not None and low <= each[0] and each[1] <= high for each, (low, high) in zip(bounds, box, strict=True)
            )


        def misses(bounds: Sequence[Interval | None], box: Box) -> bool:
            """Whether `bounds` are sure to have no point in `box`."""
            return any(
                each is not None and (each[1] < low or high < each[0]) for each, (low, high) in zip(bounds, box, strict=True)
            )


        def has_barrier(stmt: Stmt) -> bool:
            if isinstance(stmt, Seq):
                return any(map(has_barrier, stmt.stmts))
            if isinstance(stmt, For):
                return has_barrier(stmt.body)
            if isinstance(stmt, If):
                return has_barrier(stmt.then) or has_barrier(stmt.otherwise)
            return isinstance(stmt, Barrier)


        def trip_count(loop: For) -> int:
    - old: |
        from bufir.ir import INT32, AllocBuffer, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var
      new: |
        from bufir.ir import INT32, AllocBuffer, Barrier, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.

        A tile stays for a later loop that wants the same box, if the statements in between allow it. Those of their
        accesses that lie within the box then go to the tile too.
  pinned-element:
    edits:
    - old: |2
                    if node.buffer is tile.source:
      new: |2
                    if node.buffer is tile.source and within([interval(each, self.loops) for each in node.indices], tile.box):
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
            """A tile for each fixed element of `source` that can have one."""
            tiles = []
            for box in dict.fromkeys(site.box for site in sites):
                if box is None or any(low != high for low, high in box):
                    continue
                touching = [site for site in sites if not misses(site.bounds, box)]
                pinned = [site for site in touching if within(site.bounds, box)]
                # If the element is also reached in the parameter, a write would set the two copies apart.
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
      new: |2
                bounds = self.bounds
    - old: |2
            guarded: bool
      new: |2
            guarded: bool
            writes: bool

            @property
            def bounds(self) -> list[Interval | None]:
                return [interval(index, self.loops) for index in self.indices]
    - old: |2


        def trip_count(loop: For) -> int:
      new: |2


        def within(bounds: Sequence[Interval | None], box: Box) -> bool:
            """Whether `bounds`, in which `None` is an unknown axis, are sure to lie in `box`."""
            return all(
                each is not None and low <= each[0] and each[1] <= high for each, (low, high) in zip(bounds, box, strict=True)
            )


        def misses(bounds: Sequence[Interval | None], box: Box) -> bool:
            """Whether `bounds` are sure to have no point in `box`."""
            return any(
                each is not None and (each[1] < low or high < each[0]) for each, (low, high) in zip(bounds, box, strict=True)
            )


        def trip_count(loop: For) -> int:
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.

        If a parameter gets no such tile, each fixed element of it may still get one of its own.
  masked-tail:
    edits:
    - old: |2

            def visit_for(self, node: For) -> Stmt:
                start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
      new: |2

            def visit_for(self, node: For) -> Stmt:
                shorter = self.trimmed(node)
                if shorter is None:
                    return Seq()
                node = shorter
                start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
    - old: |2
                return arm

            def visit_for(self, node: For) -> Stmt:
      new: |2
                return arm

            def is_idle(self, stmt: Stmt) -> bool:
                """Whether `stmt` is sure to write nothing and to meet no barrier."""
                if isinstance(stmt, BufferStore):
                    return stmt.predicate is not None and self.decide(stmt.predicate) is False
                if isinstance(stmt, Seq):
                    return all(map(self.is_idle, stmt.stmts))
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

            def trimmed(self, loop: For) -> For | None:
                """`loop` without the last iterations that its counter turns off, or `None` if it turns off all."""
                if not always_runs(loop) or self.is_idle(loop.body):
                    return loop
                # Bisect. All iterations from `high` on are known to be idle.
                low, high = loop.start.value, loop.stop.value
                while low < high:
                    middle = (low + high) // 2
                    if self.is_idle(updated(loop, start=IntImm(middle, dtype=loop.start.dtype))):
                        high = middle
                    else:
                        low = middle + 1
                if high == loop.start.value:
                    return None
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
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it. On the way,
           a loop whose last iterations are masked off is stopped early, which may decide its masks.
  scratch-masks:
    edits:
    - old: |2
            return function
      new: |2
            return Unmasker(function).visit_function(function)
    - old: |2


        def simplify_guards(function: Function) -> Function:
      new: |2


        class Substituter(Mutator):
            def __init__(self, values: Mapping[Var, Expr]) -> None:
                self.values = values

            def visit_var(self, node: Var) -> Expr:
                return self.values.get(node, node)


        def in_lane(expr: Expr, lane: int) -> Expr | None:
            """One lane of `expr` as a scalar, if it can be picked out."""
            if expr.dtype.lanes == 1:
                return expr
            if isinstance(expr, Broadcast):
                return expr.value
            if isinstance(expr, Ramp):
                return add(expr.base, mul(expr.stride, lane))
            if isinstance(expr, Binary):
                a, b = in_lane(expr.a, lane), in_lane(expr.b, lane)
                return None if a is None or b is None else type(expr)(a, b)
            if isinstance(expr, Not | Cast):
                value = in_lane(expr.value, lane)
                if value is not None:
                    return Not(value) if isinstance(expr, Not) else Cast(value, dtype=expr.dtype.scalar)
            return None


        Condition = tuple[Expr, ...] | None
        """The undecided terms of a conjunction. It is empty if that is true, and `None` if it is false."""


        def implies(given: Condition, wanted: Condition) -> bool:
            if given is None:
                return True
            return wanted is not None and all(any(structural_equal(term, each) for each in given) for term in wanted)


        @dataclass(frozen=True)
        class Touch:
            """One lane of one execution of an access to an allocation."""

            node: LoadOrStore
            element: tuple[int, ...] | None  # `None` if it is unknown or out of bounds.
            mask: Condition
            used: Condition  # Of a load: unless this holds, its value is thrown away.
            context: tuple[object, ...]  # The undecided branches and loops around it.

            @property
            def seen(self) -> Condition:
                """When what a load finds in memory makes a difference."""
                return None if self.mask is None or self.used is None else (*self.mask, *self.used)


        class Tracer(Visitor):
            """Lists the touches of each lifetime of an allocation, in order, unrolling loops where it can."""

            def __init__(self, function: Function) -> None:
                self.traces: list[list[Touch]] = []
                self.current: dict[Buffer, list[Touch]] = {}
                self.values: dict[Var, Expr] = {}
                self.fixed = {param for param in function.params if isinstance(param, Var)}
                self.context: tuple[object, ...] = ()
                self.trips = 1
                self.visit_stmt(function.body)

            def resolved(self, expr: Expr) -> Expr:
                return Substituter(self.values).visit_expr(expr)

            def constant(self, expr: Expr, lane: int = 0) -> int | None:
                scalar = in_lane(self.resolved(expr), lane)
                bounds = None if scalar is None else interval(scalar, ())
                return bounds[0] if bounds is not None and bounds[0] == bounds[1] else None

            def condition(self, mask: Expr | None, lane: int = 0) -> Condition:
                if mask is None:
                    return ()
                undecided = []
                for whole in terms(self.resolved(mask)):
                    scalar = in_lane(whole, lane)
                    for term in [whole] if scalar is None else terms(scalar):
                        known = Decider().decide(term)
                        if known is False:
                            return None
                        if known is None:
                            undecided.append(term)
                return tuple(undecided)

            def is_fixed(self, term: Expr) -> bool:
                """Whether `term` means the same wherever and whenever it is evaluated."""
                return term.dtype.lanes == 1 and is_arithmetic(term) and Uses(term).variables <= self.fixed

            def record(self, node: LoadOrStore, consumer: Expr | None) -> None:
                if node.buffer not in self.current:
                    return
                for lane in range(node.indices[-1].dtype.lanes if node.indices else 1):
                    at = tuple(self.constant(index, lane) for index in node.indices)
                    inside = all(each is not None and 0 <= each < extent for each, extent in zip(at, extents(node.buffer)))
                    mask, used = self.condition(node.predicate, lane), self.condition(consumer, lane)
                    self.current[node.buffer].append(Touch(node, at if inside else None, mask, used, self.context))

            def visit_stored(self, value: Expr, mask: Expr | None) -> None:
                """Walk a value that is stored under `mask`, which hides loads that only pass through harmless operations."""
                if isinstance(value, BufferLoad):
                    value.visit_children(self)
                    self.record(value, mask)
                elif isinstance(value, Add | Sub | Mul | Min | Max | And | EQ | LT | LE | GT | GE):
                    self.visit_stored(value.a, mask)
                    self.visit_stored(value.b, mask)
                elif isinstance(value, FloorDiv | FloorMod):
                    self.visit_stored(value.a, mask)
                    self.visit_expr(value.b)
                elif isinstance(value, Select) and value.condition.dtype.lanes == value.dtype.lanes:
                    for part in (value.condition, value.then, value.otherwise):
                        self.visit_stored(part, mask)
                elif isinstance(value, Not | Cast) and any(value.value.dtype.scalar is each for each in (BOOL, INT32, INT64)):
                    self.visit_stored(value.value, mask)
                else:
                    self.visit_expr(value)

            def visit_undecided(self, body: Seq) -> None:
                """Walk code that runs an unknown number of times."""
                outer = self.context
                self.context = (*outer, object())
                self.visit_stmt(body)
                self.context = outer

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                for extent in buffer.shape:
                    self.visit_expr(extent)
                if all(isinstance(extent, IntImm) for extent in buffer.shape):
                    self.current[buffer] = []
                    self.traces.append(self.current[buffer])

            def visit_bind(self, node: Bind) -> None:
                self.visit_expr(node.value)
                if is_arithmetic(node.value):
                    self.values[node.var] = self.resolved(node.value)

            def visit_if(self, node: If) -> None:
                self.visit_expr(node.condition)
                condition = self.condition(node.condition)
                if condition:
                    self.visit_undecided(node.then)
                    self.visit_undecided(node.otherwise)
                else:
                    self.visit_stmt(node.otherwise if condition is None else node.then)

            def visit_for(self, node: For) -> None:
                self.visit_expr(node.start)
                self.visit_expr(node.stop)
                start, stop = self.constant(node.start), self.constant(node.stop)
                if start is None or stop is None or self.trips * (stop - start) > MAX_UNROLL:
                    self.values.pop(node.var, None)
                    self.visit_undecided(node.body)
                    return
                outer = self.trips
                self.trips *= stop - start
                for value in range(start, stop):
                    self.values[node.var] = const(value, node.var.dtype)
                    self.visit_stmt(node.body)
                self.trips = outer

            def visit_buffer_load(self, node: BufferLoad) -> None:
                node.visit_children(self)
                self.record(node, None)

            def visit_buffer_store(self, node: BufferStore) -> None:
                self.visit_stored(node.value, node.predicate)
                for index in node.indices:
                    self.visit_expr(index)
                if node.predicate is not None:
                    self.visit_expr(node.predicate)
                self.record(node, None)


        def needless_store_masks(tracer: Tracer) -> set[LoadOrStore]:
            """The stores whose masks only keep them from elements that no load will see."""
            verdicts: dict[LoadOrStore, bool] = {}
            for trace in tracer.traces:
                loads = [(at, touch) for at, touch in enumerate(trace) if isinstance(touch.node, BufferLoad)]
                for now, store in enumerate(trace):
                    if not isinstance(store.node, BufferStore) or not verdicts.setdefault(store.node, True) or store.mask == ():
                        continue
                    # A mask that may change cannot be compared with a later one, so it is taken to be off.
                    mask = store.mask if store.mask and all(map(tracer.is_fixed, store.mask)) else None
                    # An earlier load in an undecided context may come round again.
                    verdicts[store.node] = store.element is not None and all(
                        implies(load.seen, mask)
                        for at, load in loads
                        if (at > now or load.context) and load.element in (None, store.element)
                    )
            return {node for node, needless in verdicts.items() if needless}


        def needless_load_masks(tracer: Tracer, unmasked: set[LoadOrStore]) -> set[LoadOrStore]:
            """The loads whose zeros are thrown away, and which find a value there once the stores `unmasked` are so."""
            verdicts: dict[LoadOrStore, bool] = {}
            for trace in tracer.traces:
                written: set[tuple[tuple[int, ...], tuple[object, ...]]] = set()
                for touch in trace:
                    if isinstance(touch.node, BufferStore):
                        if touch.element is not None and (touch.mask == () or touch.node in unmasked):
                            written.add((touch.element, touch.context))
                    elif verdicts.setdefault(touch.node, True) and touch.mask != ():
                        around = [touch.context[:depth] for depth in range(len(touch.context) + 1)]
                        has_value = any((touch.element, context) in written for context in around)
                        verdicts[touch.node] = has_value and implies(touch.used, touch.mask)
            return {node for node, needless in verdicts.items() if needless}


        class Unmasker(Mutator):
            """Step 4."""

            def __init__(self, function: Function) -> None:
                tracer = Tracer(function)
                stores = needless_store_masks(tracer)
                self.needless = stores | needless_load_masks(tracer, stores)

            def visit_access(self, node: LoadOrStore) -> LoadOrStore:
                result = node.mutate_children(self)
                return updated(result, predicate=None) if node in self.needless else result


        def simplify_guards(function: Function) -> Function:
    - old: |
        from irtrial.study.toolkit import fresh_copy, interval
      new: |
        from irtrial.study.toolkit import add, const, extents, fresh_copy, interval, mul

        MAX_UNROLL = 1024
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
        from collections.abc import Mapping, Sequence
        from dataclasses import dataclass
    - old: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
      new: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
        4. A mask on an allocation is dropped if the access stays in bounds without it, and nobody sees the difference.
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


        def statements(stmt: Stmt) -> list[Stmt]:
            """`stmt` and all the statements in it, in order."""
            if isinstance(stmt, Seq):
                return [each for part in stmt.stmts for each in statements(part)]
            if isinstance(stmt, For):
                return [stmt, *statements(stmt.body)]
            if isinstance(stmt, If):
                return [stmt, *statements(stmt.then), *statements(stmt.otherwise)]
            return [stmt]


        def may_change(stmt: Stmt, expr: Expr) -> bool:
            """Whether `expr` may have another value after `stmt` than before."""
            read = Uses(expr).buffers
            return bool(read) and any(
                isinstance(each, Barrier) or (isinstance(each, BufferStore) and each.buffer in read)
                for each in statements(stmt)
            )


        class Renamer(Mutator):
            """Replaces variables and buffers, both where they are defined and where they are used."""

            def __init__(self) -> None:
                self.variables: dict[Var, Var] = {}
                self.buffers: dict[Buffer, Buffer] = {}

            def visit_var(self, node: Var) -> Expr:
                return self.variables.get(node, node)

            def visit_bind(self, node: Bind) -> Stmt:
                return updated(super().visit_bind(node), var=self.variables.get(node.var, node.var))

            def visit_for(self, node: For) -> Stmt:
                return updated(super().visit_for(node), var=self.variables.get(node.var, node.var))

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> Buffer:
                if buffer not in self.buffers:
                    self.buffers[buffer] = updated(buffer, shape=tuple(map(self.visit_expr, buffer.shape)))
                return self.buffers[buffer]

            def visit_access(self, node: LoadOrStore) -> LoadOrStore:
                return updated(node.mutate_children(self), buffer=self.buffers.get(node.buffer, node.buffer))


        def alike(first: Buffer, second: Buffer) -> bool:
            if first.dtype is not second.dtype or first.scope != second.scope or len(first.shape) != len(second.shape):
                return False
            return all(map(structural_equal, first.shape, second.shape))


        def matching(first: Stmt, second: Stmt) -> Renamer | None:
            """What turns `second` into `first`, if they only differ in the identity of what they define."""
            renamer = Renamer()
            for ours, theirs in zip(statements(first), statements(second)):
                if isinstance(ours, Bind | For) and isinstance(theirs, Bind | For):
                    if ours.var.dtype is not theirs.var.dtype:
                        return None
                    renamer.variables[theirs.var] = ours.var
                elif isinstance(ours, AllocBuffer) and isinstance(theirs, AllocBuffer):
                    if not alike(ours.buffer, theirs.buffer):
                        return None
                    renamer.buffers[theirs.buffer] = ours.buffer
            return renamer if structural_equal(first, renamer.visit_stmt(second)) else None


        class Factorer(Mutator):
            """Step 4. Inner branches go first, so that what leaves them can move on."""

            def visit_if(self, node: If) -> Stmt:
                then, otherwise = self.visit_seq(node.then), self.visit_seq(node.otherwise)
                head: list[Stmt] = []
                while then.stmts and otherwise.stmts:
                    renamer = matching(then.stmts[0], otherwise.stmts[0])
                    if renamer is None:
                        break
                    head.append(then.stmts[0])
                    then, otherwise = Seq(then.stmts[1:]), renamer.visit_seq(Seq(otherwise.stmts[1:]))
                if not head:
                    return updated(node, then=then, otherwise=otherwise)
                if not then.stmts and not otherwise.stmts:
                    return Seq(tuple(head))
                if any(may_change(stmt, node.condition) for stmt in head):
                    taken = Var("taken", dtype=node.condition.dtype)
                    return Seq((Bind(taken, node.condition), *head, If(taken, then, otherwise)))
                return Seq((*head, If(node.condition, then, otherwise)))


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
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
      new: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
        4. Statements with which both arms of a branch begin move ahead of the branch.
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


        def statements(stmt: Stmt) -> list[Stmt]:
            """`stmt` and all the statements in it, in order."""
            if isinstance(stmt, Seq):
                return [each for part in stmt.stmts for each in statements(part)]
            if isinstance(stmt, For):
                return [stmt, *statements(stmt.body)]
            if isinstance(stmt, If):
                return [stmt, *statements(stmt.then), *statements(stmt.otherwise)]
            return [stmt]


        def certain_parts(node: Expr | Stmt) -> Sequence[Expr | Stmt]:
            """The children that are evaluated whenever `node` is."""
            if isinstance(node, BufferLoad | BufferStore):
                parts = [*node.indices] if node.predicate is None else [*node.indices, node.predicate]
                return [node.value, *parts] if isinstance(node, BufferStore) else parts
            if isinstance(node, Seq):
                return node.stmts
            if isinstance(node, For):
                return [node.body] if always_runs(node) else [node.start, node.stop]
            if isinstance(node, If | IfThenElse):
                return [node.condition]
            if isinstance(node, Select):
                return [node.condition, node.then, node.otherwise]
            if isinstance(node, Bind | Evaluate | Not | Cast | Broadcast):
                return [node.value]
            if isinstance(node, Binary):
                return [node.a, node.b]
            if isinstance(node, Ramp):
                return [node.base, node.stride]
            return node.args if isinstance(node, Call) else []


        def certain_loads(node: Expr | Stmt) -> list[BufferLoad]:
            """The loads that are evaluated whenever `node` is."""
            inner = [load for part in certain_parts(node) for load in certain_loads(part)]
            return [node, *inner] if isinstance(node, BufferLoad) else inner


        def may_overlap(load: BufferLoad, store: BufferStore, loops: Sequence[For]) -> bool:
            if load.buffer is not store.buffer:
                return False
            for ours, theirs in zip(load.indices, store.indices, strict=True):
                a, b = interval(ours, loops), interval(theirs, loops)
                if a is not None and b is not None and (a[1] < b[0] or b[1] < a[0]):
                    return False
            return True


        class ElementExtractor(Mutator):
            """Puts variables in the place of one loop's invariant loads.

            Only a load that the loop is sure to evaluate is fetched early, and it takes its mask along.
            """

            def __init__(self, loop: For, outer: Sequence[For]) -> None:
                self.defined = Summary(loop).defined
                self.stmts = statements(loop)
                self.loops = [*outer, *[stmt for stmt in self.stmts if isinstance(stmt, For)]]
                self.certain = set(certain_loads(loop.body))
                self.known: dict[Var, Expr] = {}  # The loop's own variables that hold an invariant value.
                self.bindings: list[Bind] = []

            def is_invariant(self, expr: Expr) -> bool:
                return is_arithmetic(expr) and self.defined.isdisjoint(Summary(expr).uses)

            def may_change(self, stmt: Stmt, load: BufferLoad) -> bool:
                if isinstance(stmt, BufferStore):
                    return may_overlap(load, stmt, self.loops)
                return isinstance(stmt, Barrier) or (isinstance(stmt, AllocBuffer) and stmt.buffer is load.buffer)

            def visit_bind(self, node: Bind) -> Stmt:
                binding = updated(node, value=self.visit_expr(node.value))
                value = Substituter(self.known).visit_expr(binding.value)
                if self.is_invariant(value):
                    self.known[binding.var] = value
                return binding

            def visit_buffer_load(self, node: BufferLoad) -> Expr:
                certain = node in self.certain
                node = node.mutate_children(self)
                load = node.mutate_children(Substituter(self.known))
                for binding in self.bindings:
                    if structural_equal(binding.value, load):
                        return binding.var
                if not certain or not all(map(self.is_invariant, certain_parts(load))):
                    return node
                if any(self.may_change(stmt, load) for stmt in self.stmts):
                    return node
                self.bindings.append(Bind(Var("element", dtype=load.dtype), load))
                return self.bindings[-1].var


        class ElementHoister(Mutator):
            """Step 1, for elements. The outermost loop goes first, so that a load moves as far as it can."""

            def __init__(self) -> None:
                self.loops: list[For] = []

            def visit_for(self, node: For) -> Stmt:
                bindings: list[Bind] = []
                body = node.body
                if always_runs(node):
                    extractor = ElementExtractor(node, self.loops)
                    # The second walk serves guarded loads that come before the one that was fetched early.
                    body = extractor.visit_seq(extractor.visit_seq(body))
                    bindings = extractor.bindings
                self.loops.append(node)
                body = self.visit_seq(body)
                self.loops.pop()
                return Seq((*bindings, updated(node, body=body)))


        class IndexExtractor(Mutator):
    - old: |
        from bufir.ir import Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal
      new: |
        from bufir.ir import (
            AllocBuffer,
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
        1. An element or an index that is the same in all iterations of a loop is fetched or computed before the loop.
  one-lookup:
    edits:
    - old: |2
            for step in (Hoister, Deduplicator, Inliner):
      new: |2
            for step in (Hoister, Deduplicator, LoadSharer, Inliner):
    - old: |2
            """Step 3. A value never moves into a loop, where it would be computed more often."""
      new: |2
            """Step 4. A value never moves into a loop, where it would be computed more often."""
    - old: |2


        class Inliner(Mutator):
      new: |2


        def certain_parts(node: Expr | Stmt) -> Sequence[Expr]:
            """The operands that are evaluated whenever `node` is, before it has any effect."""
            if isinstance(node, BufferLoad | BufferStore):
                parts = [*node.indices] if node.predicate is None else [*node.indices, node.predicate]
                return [node.value, *parts] if isinstance(node, BufferStore) else parts
            if isinstance(node, For):
                return [node.start, node.stop]
            if isinstance(node, If | IfThenElse):
                return [node.condition]
            if isinstance(node, Select):
                return [node.condition, node.then, node.otherwise]
            if isinstance(node, Bind | Evaluate | Not | Cast | Broadcast):
                return [node.value]
            if isinstance(node, Binary):
                return [node.a, node.b]
            if isinstance(node, Ramp):
                return [node.base, node.stride]
            return node.args if isinstance(node, Call) else []


        def certain_loads(node: Expr | Stmt) -> list[BufferLoad]:
            """The loads that may be done just ahead of `node`, outermost first."""
            inner = [load for part in certain_parts(node) for load in certain_loads(part)]
            return [node, *inner] if isinstance(node, BufferLoad) else inner


        def may_change(stmt: Stmt, buffers: set[Buffer]) -> bool:
            if isinstance(stmt, Seq):
                return any(may_change(each, buffers) for each in stmt.stmts)
            if isinstance(stmt, For):
                return may_change(stmt.body, buffers)
            if isinstance(stmt, If):
                return may_change(stmt.then, buffers) or may_change(stmt.otherwise, buffers)
            return isinstance(stmt, Barrier) or (isinstance(stmt, BufferStore) and stmt.buffer in buffers)


        class LoadReplacer(Mutator):
            """Puts `var` in the place of `load`, and counts how often."""

            def __init__(self, load: BufferLoad, var: Var) -> None:
                self.load, self.var = load, var
                self.buffers = Summary(load).buffers
                self.count = 0

            def visit_buffer_load(self, node: BufferLoad) -> Expr:
                if not structural_equal(node, self.load):
                    return node.mutate_children(self)
                self.count += 1
                return self.var

            def while_valid(self, stmts: Sequence[Stmt]) -> tuple[Stmt, ...]:
                """`stmts`, rewritten up to the point where the load may give something else."""
                done: list[Stmt] = []
                for stmt in stmts:
                    stale = may_change(stmt, self.buffers)
                    if not stale or isinstance(stmt, BufferStore):  # A store evaluates its operands before it writes.
                        stmt = self.visit_stmt(stmt)
                    elif isinstance(stmt, If):
                        then, otherwise = (Seq(self.while_valid(arm.stmts)) for arm in (stmt.then, stmt.otherwise))
                        stmt = If(self.visit_expr(stmt.condition), then, otherwise)
                    done.append(stmt)
                    if stale:
                        break
                return (*done, *stmts[len(done) :])


        class LoadSharer(Mutator):
            """Step 3."""

            def visit_seq(self, node: Seq) -> Seq:
                done: list[Stmt] = []
                rest = node.stmts
                while rest:
                    shared = self.share_one(rest)
                    if shared is None:
                        done.append(rest[0])
                        rest = rest[1:]
                    else:
                        rest = shared
                return super().visit_seq(Seq(tuple(done)))

            def share_one(self, stmts: Sequence[Stmt]) -> tuple[Stmt, ...] | None:
                """`stmts` with one repeated load of the first statement done once, if there is such a load."""
                first = stmts[0]
                for load in certain_loads(first):
                    if isinstance(first, Bind) and first.value is load:
                        binding, users, needed = first, stmts[1:], 1
                    else:
                        binding, users, needed = Bind(Var("lookup", dtype=load.dtype), load), stmts, 2
                    replacer = LoadReplacer(load, binding.var)
                    rewritten = replacer.while_valid(users)
                    if replacer.count >= needed:
                        return (binding, *rewritten)
                return None


        class Inliner(Mutator):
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
        3. A load that is repeated, with no write to its buffers in between, is done once.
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
                    if len(users) == 1 and self.can_move(stmt.value, users[0], rest):
    - old: |2
            """Step 3. A value never moves into a loop, where it would be computed more often."""
      new: |2
            """Step 3. A value never moves into a loop, where it would be computed more often.

            Nor does it move past a statement that may change what it reads. Its user may, since a store writes last.
            """

            def __init__(self) -> None:
                self.loops: list[For] = []

            def can_move(self, value: Expr, user: Stmt, rest: list[Stmt]) -> bool:
                """Whether `value`, bound just ahead of `rest`, may be evaluated in `user`, which is one of those."""
                if isinstance(user, For | If):
                    return False
                if is_arithmetic(value):
                    return True
                if isinstance(user, AllocBuffer):
                    return False
                return not any(may_change(stmt, value, self.loops) for stmt in rest[: rest.index(user)])

            def visit_for(self, node: For) -> Stmt:
                self.loops.append(node)
                result = super().visit_for(node)
                self.loops.pop()
                return result
    - old: |2


        class Inliner(Mutator):
      new: |2


        def split(index: Expr) -> tuple[Expr, int]:
            """`index` as an expression plus a constant."""
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, shift = split(index.a)
                return base, shift + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        def differ(first: Expr, second: Expr, loops: Sequence[For]) -> bool:
            """Whether two indices are sure to differ, within one iteration of the loops around both."""
            a, b = interval(first, loops), interval(second, loops)
            if a is not None and b is not None and (a[1] < b[0] or b[1] < a[0]):
                return True
            (base, shift), (other_base, other_shift) = split(first), split(second)
            return shift != other_shift and is_arithmetic(base) and structural_equal(base, other_base)


        def may_change(stmt: Stmt, value: Expr, loops: Sequence[For]) -> bool:
            """Whether `stmt`, which stands in `loops`, may change an element that `value` reads."""
            if isinstance(stmt, Seq):
                return any(may_change(each, value, loops) for each in stmt.stmts)
            if isinstance(stmt, For):
                return may_change(stmt.body, value, [*loops, stmt])
            if isinstance(stmt, If):
                return may_change(stmt.then, value, loops) or may_change(stmt.otherwise, value, loops)
            if isinstance(stmt, BufferStore):
                return any(
                    buffer is stmt.buffer and not any(differ(a, b, loops) for a, b in zip(indices, stmt.indices, strict=True))
                    for buffer, indices in Summary(value).places
                )
            return isinstance(stmt, Barrier)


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
        from irtrial.study.toolkit import interval
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        from collections.abc import Mapping
      new: |
        from collections.abc import Mapping, Sequence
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
            """Whether `late` never reaches an element in an earlier iteration of `loop` than `early` does."""
            leads = set()
            for ours, theirs in zip(early.indices, late.indices, strict=True):
                a, b = interval(ours, [loop]), interval(theirs, [loop])
                if a is not None and b is not None and (a[1] < b[0] or b[1] < a[0]):
                    return True
                early_shift, late_shift = shift_of(ours, loop.var), shift_of(theirs, loop.var)
                if early_shift is not None and late_shift is not None:
                    leads.add(late_shift - early_shift)
            # A lead is how many iterations sooner `late` gets to an element. If two axes disagree, they never meet.
            return len(leads) > 1 or any(lead <= 0 for lead in leads)


        def interleavable(first: For, second: Seq) -> bool:
            """Whether the body of `first` and `second`, which is in terms of the same counter, may take turns."""
            later = Footprint(second)
            return all(
                keeps_order(early, late, first)
                for early in Footprint(first.body).places
                for late in later.of(early.buffer)
                if early.writes or late.writes
            )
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
        Two loops can be joined unless the second touches an element in an earlier iteration than the first does, and
        one of them writes it. A statement that stands between them moves ahead of the first, if the two have nothing
        in common. Afterwards, an allocation whose every element lives within one iteration loses that axis.
  mirrored:
    edits:
    - old: |2
            if not interleavable(first.body, body, first.var):
                return None
      new: |2
            if not interleavable(first.body, body, first.var):
                body = Renamer(second.var, mirror(first)).visit_seq(second.body)
                if not (reversible(second) and interleavable(first.body, body, first.var)):
                    return None
    - old: |2


        def joined(first: For, second: For) -> For | None:
      new: |2


        def mirror(loop: For) -> Expr:
            """What runs backwards through the range of `loop` while its counter runs forwards."""
            dtype = loop.var.dtype
            if isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm):
                return Sub(IntImm(loop.start.value + loop.stop.value - 1, dtype=dtype), loop.var)
            return Sub(Sub(Add(loop.start, loop.stop), IntImm(1, dtype=dtype)), loop.var)


        def reversible(loop: For) -> bool:
            """Whether no iteration of `loop` touches an element that another one writes."""
            forwards = Footprint(loop.body)
            # With bounds that are not constants, an index such as `n - 1 - i` only shows its slice when turned round.
            backwards = Footprint(Renamer(loop.var, mirror(loop)).visit_seq(loop.body))
            return all(
                common_slices(forwards.of(buffer), loop.var) or common_slices(backwards.of(buffer), loop.var)
                for buffer in forwards.written - forwards.allocated
            )


        def joined(first: For, second: For) -> For | None:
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
        def linear(index: Expr) -> dict[Var | None, int] | None:
            """The factor of each variable in `index`, and its constant under `None`, if it is such a sum."""
            if isinstance(index, Var):
                return {index: 1}
            if isinstance(index, IntImm):
                return {None: index.value}
            if not isinstance(index, Add | Sub | Mul):
                return None
            a, b = linear(index.a), linear(index.b)
            if a is None or b is None:
                return None
            if isinstance(index, Mul):
                scale, other = (a, b) if set(a) == {None} else (b, a)
                return {key: factor * scale[None] for key, factor in other.items()} if set(scale) == {None} else None
            sign = 1 if isinstance(index, Add) else -1
            return {key: a.get(key, 0) + sign * b.get(key, 0) for key in (*a, *b)}


        def walk_of(index: Expr, counter: Var) -> Walk | None:
            factors = linear(index)
            if factors is None:
                return None
            direction, shift = factors.pop(counter, 0), factors.pop(None, 0)
            return (direction, shift) if abs(direction) == 1 and not any(factors.values()) else None
    - old: |2
            def slices(self, counter: Var) -> set[tuple[int, int]]:
                """Each axis whose index is `counter` plus a constant, with that constant."""
                shifts = [shift_of(index, counter) for index in self.indices]
                return {(axis, shift) for axis, shift in enumerate(shifts) if shift is not None}
      new: |2
            def slices(self, counter: Var) -> set[tuple[int, Walk]]:
                """Each axis whose index is a constant plus or minus `counter`, with that walk."""
                walks = [walk_of(index, counter) for index in self.indices]
                return {(axis, walk) for axis, walk in enumerate(walks) if walk is not None}
    - old: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
      new: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Mul, Seq, Stmt, Sub, Var, structural_equal

        Walk = tuple[int, int]
        """A direction, 1 or -1, and a shift. It stands for the index `direction * counter + shift`."""
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        an allocation whose every element lives within one iteration loses that axis.
      new: |
        an allocation whose every element lives within one iteration loses that axis.

        The second loop is turned round if only that lets them be joined, and its iterations are independent.
  across-a-loop:
    edits:
    - old: |2
                    if isinstance(first, For) and all(can_overtake(stmt, first) for stmt in between):
                        both = joined(first, loop)
                        if both is not None:
                            done[at:] = [*between, both]
                            return True
      new: |2
                    if not isinstance(first, For):
                        continue
                    both = joined(first, loop)
                    sides = None if both is None else moved_aside(first, between, loop)
                    if both is not None and sides is not None:
                        ahead, behind = sides
                        done[at:] = [*ahead, both, *behind]
                        return True
    - old: |2
            return Footprint(stmt).buffers.isdisjoint(Footprint(loop).buffers)
      new: |2
            early, late = Footprint(first), Footprint(second)
            if isinstance(first, Bind) and first.var in late.variables:
                return False
            if isinstance(first, AllocBuffer) and first.buffer in late.buffers:
                return False
            return not any(
                may_overlap(ours, theirs, [*early.loops, *late.loops])
                for ours in early.places
                for theirs in late.of(ours.buffer)
                if ours.writes or theirs.writes
            )


        def moved_aside(first: For, between: Sequence[Stmt], second: For) -> tuple[list[Stmt], list[Stmt]] | None:
            """The statements of `between` that go ahead of `first`, and those that go behind `second`, if all can go."""
            if not any(isinstance(stmt, For) for stmt in between):
                return (list(between), []) if all(can_overtake(stmt, first) for stmt in between) else None
            ahead: list[Stmt] = []
            behind: list[Stmt] = []
            for stmt in between:
                if all(can_swap(passed, stmt) for passed in (first, *behind)):
                    ahead.append(stmt)
                elif can_swap(stmt, second):
                    behind.append(stmt)
                else:
                    return None
            return ahead, behind
    - old: |2
            if isinstance(stmt, For):
      new: |2
            if isinstance(stmt, For):
                return has_barrier(stmt.body)
            if isinstance(stmt, If):
                return has_barrier(stmt.then) or has_barrier(stmt.otherwise)
            return isinstance(stmt, Barrier)


        def may_overlap(first: Place, second: Place, loops: Sequence[For]) -> bool:
            """Whether two places in one buffer may share an element while `loops` run."""
            for ours, theirs in zip(first.indices, second.indices, strict=True):
                a, b = interval(ours, loops), interval(theirs, loops)
                if a is not None and b is not None and (a[1] < b[0] or b[1] < a[0]):
                    return False
            return True


        def can_swap(first: Stmt, second: Stmt) -> bool:
            """Whether `second`, which follows `first`, does not depend on it."""
            if has_barrier(first) or has_barrier(second):
    - old: |2
            """Whether `stmt`, which follows `loop`, may run before it."""
      new: |2
            """Whether `stmt`, which follows `loop`, may run before it."""
            return Footprint(stmt).buffers.isdisjoint(Footprint(loop).buffers)


        def has_barrier(stmt: Stmt) -> bool:
            if isinstance(stmt, Seq):
                return any(map(has_barrier, stmt.stmts))
    - old: |2
                self.places.append(Place(node.buffer, node.indices))
      new: |2
                self.places.append(Place(node.buffer, node.indices, isinstance(node, BufferStore)))

            def visit_var(self, node: Var) -> None:
                self.variables.add(node)

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                super().visit_for(node)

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
            """The places that some code touches, the variables that it uses, and its loops."""
    - old: |2
            indices: tuple[Expr, ...]
      new: |2
            indices: tuple[Expr, ...]
            writes: bool
    - old: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
      new: |
        from bufir.ir import (
            Add,
            AllocBuffer,
            Barrier,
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
        an allocation whose every element lives within one iteration loses that axis.
      new: |
        an allocation whose every element lives within one iteration loses that axis.

        If another loop stands between the two, it and the statements around it each move ahead of the first or behind
        the second, as their dependences allow.
