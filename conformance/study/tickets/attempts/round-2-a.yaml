format: 1
arm: unified
written_by: model
attempts:
  halo:
    edits:
    - old: |2
                return result

            def visit_access(self, node: BufferAccess) -> BufferAccess:
      new: |2
                return result

            def visit_access_load(self, node: AccessLoad) -> Expr:
                tiled = any(node.buffer is tile.source for tile in self.tiles)
                if tiled and node.predicate is not None and is_border_mask(node.predicate, node):
                    node = updated(node, predicate=None)
                return node.mutate_children(self)

            def visit_access(self, node: BufferAccess) -> BufferAccess:
    - old: |2
            if volume(box) > CAPACITY or not fits_in(box, source):
      new: |2
            if volume(box) > CAPACITY or any(low > high for low, high in clipped(box, source)):
    - old: |2
                return self.sweep(lambda at: AccessStore(BufferAccess(self.source, at), AccessLoad(BufferAccess(self.buffer, self.local(at)))))
      new: |2
                return self.sweep(self.core, lambda at: AccessStore(BufferAccess(self.source, at), AccessLoad(self.element(at))))
    - old: |2
                return self.sweep(lambda at: AccessStore(BufferAccess(self.buffer, self.local(at)), AccessLoad(BufferAccess(self.source, at))))
      new: |2
                copy = self.sweep(self.core, lambda at: AccessStore(self.element(at), AccessLoad(BufferAccess(self.source, at))))
                if self.core == self.box:
                    return copy
                clear = self.sweep(self.box, lambda at: AccessStore(self.element(at), const(0, self.buffer.dtype)))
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

            def element(self, at: tuple[Expr, ...]) -> BufferAccess:
                return BufferAccess(self.buffer, self.local(at))

            def sweep(self, box: Box, statement: Callable[[tuple[Expr, ...]], Stmt]) -> Stmt:
                """A nest that runs `statement` at each point of `box`."""
                counters = tuple(Var(f"t{axis}", dtype=INT32) for axis in range(len(box)))
    - old: |
        def fits_in(box: Box, buffer: Buffer) -> bool:
            return all(low >= 0 and high < extent for (low, high), extent in zip(box, extents(buffer), strict=True))
      new: |
        def clipped(box: Box, buffer: Buffer) -> Box:
            """The part of `box` that lies inside `buffer`."""
            return tuple((max(low, 0), min(high, extent - 1)) for (low, high), extent in zip(box, extents(buffer), strict=True))


        Sum = list[tuple[int, Expr | None]]
        """Terms to be added up, each a factor and what it multiplies. `None` stands for one."""


        def as_sum(expr: Expr, factor: int) -> Sum:
            """`factor * expr`, lane by lane."""
            if isinstance(expr, IntImm):
                return [(factor * expr.value, None)]
            if isinstance(expr, Add | Sub):
                return as_sum(expr.a, factor) + as_sum(expr.b, factor if isinstance(expr, Add) else -factor)
            if isinstance(expr, Mul) and isinstance(expr.b, IntImm):
                return as_sum(expr.a, factor * expr.b.value)
            if isinstance(expr, Broadcast):
                return as_sum(expr.value, factor)
            if isinstance(expr, Ramp):
                return [*as_sum(expr.base, factor), (factor, updated(expr, base=const(0, expr.base.dtype)))]
            return [(factor, expr)]


        def constant_of(total: Sum) -> int | None:
            """The value of a sum, if all but its constants cancel."""
            unknowns = [(factor, part) for factor, part in total if part is not None]
            for _, part in unknowns:
                if sum(factor for factor, other in unknowns if structural_equal(part, other)) != 0:
                    return None
            return sum(factor for factor, part in total if part is None)


        def slack_of(test: Expr) -> Sum | None:
            """A sum that is negative exactly where a comparison of integers fails."""
            if isinstance(test, Not):
                inner = slack_of(test.value)
                return None if inner is None else [(-1, None), *[(-factor, part) for factor, part in inner]]
            if not isinstance(test, LT | LE | GT | GE):
                return None
            less, more = (test.a, test.b) if isinstance(test, LT | LE) else (test.b, test.a)
            return [*as_sum(more, 1), *as_sum(less, -1), (-1 if isinstance(test, LT | GT) else 0, None)]


        def is_border_mask(mask: Expr, load: AccessLoad) -> bool:
            """Whether `mask` is off only where `load` lies outside its buffer."""
            if isinstance(mask, And):
                return is_border_mask(mask.a, load) and is_border_mask(mask.b, load)
            if isinstance(mask, Broadcast):
                return is_border_mask(mask.value, load)
            slack = slack_of(mask)
            if slack is None:
                return False
            for index, extent in zip(load.indices, extents(load.buffer), strict=True):
                lead = constant_of(slack + as_sum(index, -1))  # The mask is `index >= -lead`.
                last = constant_of(slack + as_sum(index, 1))  # The mask is `index <= last`.
                if (lead is not None and lead >= 0) or (last is not None and last >= extent - 1):
                    return True
            return False
    - old: |
        from bufir.ir import INT32, AllocBuffer, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var
        from irtrial.study.toolkit import Interval, add, allocation, extents, interval
      new: |
        from bufir.ir import (
            GE,
            GT,
            INT32,
            LE,
            LT,
            Add,
            AllocBuffer,
            And,
            Broadcast,
            Buffer,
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
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.

        Where the box runs past the edge of the parameter, the tile has a margin of zeros. A load whose mask only
        keeps it inside the parameter reads the margin instead. Stores keep their masks, so the margin stays zero.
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
                body.append(Redirector(tiles_at(spans, at)).visit_stmt(stmt))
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
        @dataclass
        class Span:
            """A tile, and the positions of the first and the last statement for which it is in use."""

            tile: Tile
            first: int
            last: int


        def tiles_at(spans: Sequence[Span], at: int) -> list[Tile]:
            return [span.tile for span in spans if span.first <= at <= span.last]


        def can_extend(span: Span, to: int, stmts: Sequence[Stmt], spans: Sequence[Span]) -> bool:
            """Whether the tile of `span` can stay in use until the statement at `to`.

            On the way, an access inside the box goes to the tile. One that only may fall inside goes to the
            parameter, so it has to be a load, and the tile must not have been written yet.
            """
            tile = span.tile
            dirty = False
            for at in range(span.first, to):
                found = SiteFinder(stmts[at])
                sites = [site for site in found.sites if site.buffer is tile.source and not apart(site.box, tile.box)]
                dirty = dirty or any(site.writes for site in sites)
                if at <= span.last:
                    continue
                others = tiles_at(spans, at)
                if found.has_barrier or len(others) >= MAX_TILES:
                    return False
                if any(other.source is tile.source and not apart(other.box, tile.box) for other in others):
                    return False
                if dirty and not all(within(site.box, tile.box) for site in sites):
                    return False
            return True


        def plan_spans(stmts: Sequence[Stmt], params: Sequence[Buffer]) -> list[Span]:
            spans: list[Span] = []
            for at, stmt in enumerate(stmts):
                if not isinstance(stmt, For):
                    continue
                for tile in choose_tiles(stmt, params):
                    for span in reversed(spans):
                        if span.tile.source is tile.source and within(tile.box, span.tile.box) and can_extend(span, at, stmts, spans):
                            span.last = at
                            break
                    else:
                        spans.append(Span(tile, at, at))
            return spans
    - old: |2
                    if node.buffer is tile.source:
      new: |2
                    if node.buffer is tile.source and within(box, tile.box):
    - old: |2
            def visit_access(self, node: BufferAccess) -> BufferAccess:
      new: |2
            def visit_access(self, node: BufferAccess) -> BufferAccess:
                box = box_of(node.indices, self.loops)
    - old: |2
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0))
      new: |2
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0, writes))
    - old: |2
            def visit_access(self, node: BufferAccess) -> None:
      new: |2
            def visit_access_load(self, node: AccessLoad) -> None:
                self.record(node, writes=False)

            def visit_access_store(self, node: AccessStore) -> None:
                self.record(node, writes=True)

            def record(self, node: AccessLoad | AccessStore, writes: bool) -> None:
    - old: |2
                self.visit_stmt(stmt)
      new: |2
                self.has_barrier = False
                self.visit_seq(Seq((stmt,)))

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)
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


        def box_of(indices: Sequence[Expr], loops: Sequence[For]) -> Box | None:
            bounds = [interval(index, loops) for index in indices]
            known = tuple(each for each in bounds if each is not None)
            return known if len(known) == len(bounds) else None


        def within(box: Box | None, outer: Box) -> bool:
            """Whether `box` is known to lie inside `outer`."""
            return box is not None and hull([box, outer]) == outer


        def apart(box: Box | None, other: Box) -> bool:
            """Whether `box` is known to share no element with `other`."""
            return box is not None and any(a[1] < b[0] or b[1] < a[0] for a, b in zip(box, other, strict=True))


        def trip_count(loop: For) -> int:
    - old: |
        from bufir.ir import INT32, AllocBuffer, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var
      new: |
        from bufir.ir import INT32, AllocBuffer, Barrier, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.

        A tile is kept for a later loop that needs the same box, or a part of it, if the statements between allow that.
  pinned-element:
    edits:
    - old: |2
                    if node.buffer is tile.source:
      new: |2
                    if node.buffer is tile.source and within(box, tile.box):
    - old: |2
            def visit_access(self, node: BufferAccess) -> BufferAccess:
      new: |2
            def visit_access(self, node: BufferAccess) -> BufferAccess:
                box = box_of(node.indices, self.loops)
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
            """A tile for each fixed element that can have one.

            If another access may reach the element too, it is in use in two places. These agree only while nothing writes it.
            """
            tiles = []
            for box in dict.fromkeys(site.box for site in sites):
                if box is None or any(low != high for low, high in box):
                    continue
                pinned = [site for site in sites if within(site.box, box)]
                passing = [site for site in sites if not within(site.box, box) and site.may_touch(box)]
                if passing and any(site.writes for site in pinned + passing):
                    continue
                tile = make_tile(source, pinned)
                if tile is not None:
                    tiles.append(tile)
            return tiles


        def choose_tiles(nest: Stmt, params: Sequence[Buffer]) -> list[Tile]:
    - old: |2
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0))
      new: |2
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0, writes))
    - old: |2
            def visit_access(self, node: BufferAccess) -> None:
      new: |2
            def visit_access_load(self, node: AccessLoad) -> None:
                self.record(node, writes=False)

            def visit_access_store(self, node: AccessStore) -> None:
                self.record(node, writes=True)

            def record(self, node: AccessLoad | AccessStore, writes: bool) -> None:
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


        def box_of(indices: Sequence[Expr], loops: Sequence[For]) -> Box | None:
            bounds = [interval(index, loops) for index in indices]
            known = tuple(each for each in bounds if each is not None)
            return known if len(known) == len(bounds) else None


        def within(box: Box | None, outer: Box) -> bool:
            """Whether `box` is known to lie inside `outer`."""
            return box is not None and hull([box, outer]) == outer


        def trip_count(loop: For) -> int:
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.

        If a parameter gets no such tile, each fixed element of it may still get one, while the other accesses go on
        using the parameter.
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
                """Whether `stmt` is known to write nothing, and to reach no barrier."""
                if isinstance(stmt, AccessStore):
                    return stmt.predicate is not None and self.decide(stmt.predicate) is False
                if isinstance(stmt, Seq):
                    return all(self.is_idle(each) for each in stmt.stmts)
                if isinstance(stmt, If):
                    known = self.decide(stmt.condition)
                    return (known is False or self.is_idle(stmt.then)) and (known is True or self.is_idle(stmt.otherwise))
                if isinstance(stmt, For):
                    self.loops.append(stmt)
                    idle = self.is_idle(stmt.body)
                    self.loops.pop()
                    return idle
                return isinstance(stmt, Bind | AllocBuffer | Evaluate)

            def without_tail(self, loop: For) -> For:
                """`loop`, which has constant bounds, stopped where the rest of it is idle. That point is found by bisection."""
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
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessStore, BufferAccess, Mutator, Visitor, updated
    - old: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
      new: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it. A loop
           whose last iterations do nothing is first cut short, so that its range decides more.
  scratch-masks:
    edits:
    - old: |2
            return function
      new: |2
            return Unmasker(function).visit_function(function)
    - old: |2


        def simplify_guards(function: Function) -> Function:
      new: |2


        def lane_of(expr: Expr, lane: int) -> Expr | None:
            """One lane of `expr` as a scalar, if it is simple enough."""
            if expr.dtype.lanes == 1:
                return expr
            if isinstance(expr, Broadcast):
                return expr.value
            if isinstance(expr, Ramp):
                return add(expr.base, mul(expr.stride, lane))
            if isinstance(expr, Not):
                value = lane_of(expr.value, lane)
                return None if value is None else Not(value)
            if isinstance(expr, Binary):
                a, b = lane_of(expr.a, lane), lane_of(expr.b, lane)
                return None if a is None or b is None else type(expr)(a, b)
            return None


        def all_among(tests: Sequence[Expr], others: Sequence[Expr]) -> bool:
            return all(any(structural_equal(test, other) for other in others) for test in tests)


        @dataclass(frozen=True)
        class Touch:
            """One lane of an access, in one iteration."""

            counters: dict[Var, int]
            element: tuple[int, ...]
            tests: list[Expr]  # The terms of the mask that are not known to hold.
            off: bool  # Whether one of them is known to fail.


        @dataclass(eq=False)
        class Site:
            """A load or a store, and where it stands."""

            node: AccessLoad | AccessStore
            scopes: tuple[For | Expr, ...]  # The loops around it and the conditions that hold there, outermost first.
            discarded: bool  # Whether it is a load whose result is thrown away wherever its mask is off.

            @property
            def loops(self) -> list[For]:
                return [scope for scope in self.scopes if isinstance(scope, For)]

            @cached_property
            def touches(self) -> list[Touch] | None:
                """All that it would touch without its mask, if that is known."""
                indices = self.node.indices
                mask = [] if self.node.predicate is None else [self.node.predicate]
                conditions = [scope for scope in self.scopes if not isinstance(scope, For)]
                used = Uses(*indices, *mask, *conditions).variables
                ranges: dict[Var, range] = {}
                for loop in self.loops:
                    if loop.var in used:
                        bounds = interval(loop.var, self.loops)
                        if bounds is None:
                            return None
                        ranges[loop.var] = range(bounds[0], bounds[1] + 1)
                if prod(map(len, ranges.values())) > MAX_POINTS:
                    return None

                decide = Decider().decide
                found = []
                for values in product(*ranges.values()):
                    counters = dict(zip(ranges, values, strict=True))
                    constants = {var: const(value, var.dtype) for var, value in counters.items()}
                    if any(decide(substitute(condition, constants)) is False for condition in conditions):
                        continue
                    for lane in range(indices[-1].dtype.lanes if indices else 1):
                        parts = [lane_of(substitute(part, constants), lane) for part in (*indices, *mask)]
                        if any(part is None for part in parts):
                            return None
                        box = [interval(index, ()) for index in parts[: len(indices)]]
                        if any(axis is None or axis[0] != axis[1] for axis in box):
                            return None
                        tests = [test for part in parts[len(indices) :] for test in terms(part) if not decide(test)]
                        off = any(decide(test) is False for test in tests)
                        found.append(Touch(counters, tuple(low for low, _ in box), tests, off))
                return found

            def stays_in_bounds(self) -> bool:
                """Whether it would do so without its mask."""
                buffer = self.node.buffer
                if not all(isinstance(extent, IntImm) for extent in buffer.shape) or self.touches is None:
                    return False
                shape = extents(buffer)
                return all(0 <= at < extent for touch in self.touches for at, extent in zip(touch.element, shape, strict=True))


        class SiteFinder(Visitor):
            """All loads and stores, in the order of evaluation."""

            def __init__(self, body: Seq) -> None:
                self.sites: list[Site] = []
                self.scopes: list[For | Expr] = []
                self.visit_stmt(body)

            def descend(self, scope: For | Expr, body: Seq) -> None:
                self.scopes.append(scope)
                self.visit_stmt(body)
                self.scopes.pop()

            def visit_for(self, node: For) -> None:
                self.visit_expr(node.start)
                self.visit_expr(node.stop)
                self.descend(node, node.body)

            def visit_if(self, node: If) -> None:
                self.visit_expr(node.condition)
                # Scopes are told apart by identity, and branches may share a condition, so each arm gets a new node.
                self.descend(Not(Not(node.condition)), node.then)
                self.descend(Not(node.condition), node.otherwise)

            def visit_access_load(self, node: AccessLoad) -> None:
                self.scan(node, [])

            def visit_access_store(self, node: AccessStore) -> None:
                self.scan(node.value, [] if node.predicate is None else terms(node.predicate))
                node.access.visit_children(self)
                self.sites.append(Site(node, tuple(self.scopes), False))

            def scan(self, value: Expr, needed: Sequence[Expr]) -> None:
                """Walk a value that matters only where all of `needed` hold. That goes for its operands too, if any value will do for them."""
                if isinstance(value, AccessLoad):
                    value.visit_children(self)
                    discarded = value.predicate is not None and all_among(terms(value.predicate), needed)
                    self.sites.append(Site(value, tuple(self.scopes), discarded))
                elif isinstance(value, Add | Sub | Mul | Min | Max | LT | LE | GT | GE | EQ):
                    self.scan(value.a, needed)
                    self.scan(value.b, needed)
                elif isinstance(value, FloorDiv | FloorMod):
                    self.scan(value.a, needed)
                    self.visit_expr(value.b)
                elif isinstance(value, Cast | Not):
                    self.scan(value.value, needed)
                elif isinstance(value, Select):
                    for operand in (value.condition, value.then, value.otherwise):
                        self.scan(operand, needed)
                else:
                    self.visit_expr(value)


        def is_tail_unseen(store: Site, loads: Sequence[Site], written: set[Buffer]) -> bool:
            """Whether each of `loads` is masked off at every element where `store` is."""
            readers: defaultdict[tuple[int, ...], list[Touch]] = defaultdict(list)
            for load in loads:
                if load.touches is None:
                    return False
                for touch in load.touches:
                    if not touch.off:
                        readers[touch.element].append(touch)
            varying = Uses(*store.loops).defined
            for touch in store.touches:
                uses = Uses(*touch.tests)
                # A test that the load makes too gives the same there only if nothing in it can change.
                stable = uses.variables.isdisjoint(varying) and uses.buffers.isdisjoint(written)
                if not all(stable and all_among(touch.tests, reader.tests) for reader in readers[touch.element]):
                    return False
            return True


        def is_tail_filled(load: Site, earlier: Sequence[Site], unmasked: set[AccessLoad | AccessStore]) -> bool:
            """Whether the `earlier` stores are sure to have given a value to every element where `load` is masked off."""
            missing = [touch for touch in load.touches if touch.tests]
            for store in earlier:
                own = [scope for scope in store.scopes if scope not in load.scopes]
                if not all(isinstance(scope, For) and always_runs(scope) for scope in own) or not store.touches:
                    continue
                # In a loop around both, only what is stored in the same iteration counts.
                shared = [loop.var for loop in load.loops if loop.var in store.touches[0].counters]
                filled = {
                    (touch.element, *map(touch.counters.get, shared)) for touch in store.touches if store.node in unmasked or not touch.tests
                }
                missing = [touch for touch in missing if (touch.element, *map(touch.counters.get, shared)) not in filled]
            return not missing


        def needlessly_masked(function: Function) -> set[AccessLoad | AccessStore]:
            """The loads and stores of allocations that can do without their masks."""
            sites = SiteFinder(function.body).sites
            stores = [site for site in sites if isinstance(site.node, AccessStore)]
            loads = [site for site in sites if isinstance(site.node, AccessLoad)]
            written = {store.node.buffer for store in stores}

            def is_candidate(site: Site) -> bool:
                return site.node.predicate is not None and site.node.buffer not in function.buffer_params and site.stays_in_bounds()

            def store_can_go(site: Site) -> bool:
                readers = [load for load in loads if load.node.buffer is site.node.buffer]
                return is_candidate(site) and is_tail_unseen(site, readers, written)

            # One node may stand in several places, and then all of them have to agree.
            unmasked = {site.node for site in stores} - {site.node for site in stores if not store_can_go(site)}

            def load_can_go(site: Site) -> bool:
                if not (site.discarded and is_candidate(site)):
                    return False
                before = sites[: sites.index(site)]
                earlier = [each for each in before if isinstance(each.node, AccessStore) and each.node.buffer is site.node.buffer]
                return is_tail_filled(site, earlier, unmasked)

            return unmasked | ({site.node for site in loads} - {site.node for site in loads if not load_can_go(site)})


        class Unmasker(Mutator):
            """Step 4."""

            def __init__(self, function: Function) -> None:
                self.needless = needlessly_masked(function)

            def visit_access_load(self, node: AccessLoad) -> Expr:
                return (updated(node, predicate=None) if node in self.needless else node).mutate_children(self)

            def visit_access_store(self, node: AccessStore) -> Stmt:
                return (updated(node, predicate=None) if node in self.needless else node).mutate_children(self)


        def simplify_guards(function: Function) -> Function:
    - old: |
        from irtrial.study.toolkit import fresh_copy, interval
      new: |
        from irtrial.study.toolkit import add, const, extents, fresh_copy, interval, mul

        MAX_POINTS = 4096
        """The most iterations of one access that step 4 goes through. Beyond that, the access is taken to be unknown."""
    - old: |2
            structural_equal,
      new: |2
            structural_equal,
            substitute,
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
    - old: |
        from bufir.ir import (
      new: |
        from bufir.ir import (
            EQ,
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessLoad, AccessStore, BufferAccess, Mutator, Visitor, updated
    - old: |
        from collections.abc import Sequence
      new: |
        from collections.abc import Sequence
        from dataclasses import dataclass
        from functools import cached_property
        from itertools import product
        from math import prod
    - old: |
        """

        from collections.abc import Sequence
      new: |
        """

        from collections import defaultdict
        from collections.abc import Sequence
    - old: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
      new: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
        4. A mask on an allocation is dropped if the access stays in bounds without it, and nothing sees the difference.
    - old: |
        A mask is an access's predicate. Three steps run in turn:
      new: |
        A mask is an access's predicate. Four steps run in turn:
  common-head:
    edits:
    - old: |2
            for step in (Unswitcher, Merger, Decider):
      new: |2
            for step in (Unswitcher, Merger, Decider, HeadLifter):
    - old: |2


        def simplify_guards(function: Function) -> Function:
      new: |2


        class Effects(Visitor):
            """What some statements define, in order, and how they may change memory."""

            def __init__(self, *stmts: Stmt) -> None:
                self.definitions: list[Var | Buffer] = []
                self.written: set[Buffer] = set()
                self.has_barrier = False
                self.visit_seq(Seq(stmts))

            def may_change(self, expr: Expr) -> bool:
                """At a barrier, other threads may have written anything."""
                return any(self.has_barrier or buffer in self.written for buffer in Uses(expr).buffers)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_bind(self, node: Bind) -> None:
                self.definitions.append(node.var)

            def visit_for(self, node: For) -> None:
                self.definitions.append(node.var)
                super().visit_for(node)

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                self.definitions.append(buffer)

            def visit_access_store(self, node: AccessStore) -> None:
                self.written.add(node.buffer)


        class Renamer(Mutator):
            """Replaces variables and buffers, where they are defined and where they are used."""

            def __init__(self) -> None:
                self.variables: dict[Var, Var] = {}
                self.buffers: dict[Buffer, Buffer] = {}

            def pair(self, old: Var | Buffer, new: Var | Buffer) -> bool:
                """Have `new` replace `old`, if the two are alike."""
                if isinstance(old, Var) and isinstance(new, Var) and old.dtype is new.dtype:
                    self.variables[old] = new
                    return True
                if isinstance(old, Buffer) and isinstance(new, Buffer) and old.dtype is new.dtype and old.scope == new.scope:
                    shape = [self.visit_expr(extent) for extent in old.shape]
                    if len(shape) == len(new.shape) and all(map(structural_equal, shape, new.shape)):
                        self.buffers[old] = new
                        return True
                return False

            def visit_var(self, node: Var) -> Expr:
                return self.variables.get(node, node)

            def visit_bind(self, node: Bind) -> Stmt:
                return updated(super().visit_bind(node), var=self.visit_var(node.var))

            def visit_for(self, node: For) -> Stmt:
                return updated(super().visit_for(node), var=self.visit_var(node.var))

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> Buffer:
                if buffer not in self.buffers:
                    self.buffers[buffer] = updated(buffer, shape=tuple(map(self.visit_expr, buffer.shape)))
                return self.buffers[buffer]

            def visit_access(self, node: BufferAccess) -> BufferAccess:
                return updated(node.mutate_children(self), buffer=self.buffers.get(node.buffer, node.buffer))


        def renaming(stmt: Stmt, model: Stmt) -> Renamer | None:
            """What turns `stmt` into `model`, if they differ only in the names that they define."""
            old, new = Effects(stmt).definitions, Effects(model).definitions
            renamer = Renamer()
            if len(old) != len(new) or not all(map(renamer.pair, old, new)):
                return None
            return renamer if structural_equal(renamer.visit_stmt(stmt), model) else None


        class HeadLifter(Mutator):
            """Step 4. If the statements that move may change the condition, it is evaluated ahead of them."""

            def visit_if(self, node: If) -> Stmt:
                then, otherwise = self.visit_seq(node.then), self.visit_seq(node.otherwise)
                head: list[Stmt] = []
                while then.stmts and otherwise.stmts:
                    renamer = renaming(otherwise.stmts[0], then.stmts[0])
                    if renamer is None:
                        break
                    head.append(then.stmts[0])
                    then, otherwise = Seq(then.stmts[1:]), renamer.visit_seq(Seq(otherwise.stmts[1:]))
                if head and not then.stmts and not otherwise.stmts:
                    return Seq(tuple(head))
                condition = node.condition
                if Effects(*head).may_change(condition):
                    condition = Var("taken", dtype=condition.dtype)
                    head.insert(0, Bind(condition, node.condition))
                return Seq((*head, If(condition, then, otherwise)))


        def simplify_guards(function: Function) -> Function:
    - old: |2
            And,
      new: |2
            And,
            Barrier,
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessStore, BufferAccess, Mutator, Visitor, updated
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


        class Hoister(Mutator):
      new: |2


        def certain_parts(node: Expr | Stmt) -> tuple[Expr | Stmt, ...]:
            """The children that are evaluated whenever `node` is."""
            if isinstance(node, AccessLoad | AccessStore):
                parts = node.indices if node.predicate is None else (*node.indices, node.predicate)
                return (node.value, *parts) if isinstance(node, AccessStore) else parts
            if isinstance(node, Seq):
                return node.stmts
            if isinstance(node, For):
                return (node.body,) if always_runs(node) else (node.start, node.stop)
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
            return tuple(node.args) if isinstance(node, Call) else ()


        def certain_loads(node: Expr | Stmt) -> Iterator[AccessLoad]:
            """The loads that are evaluated whenever `node` is, in the order of evaluation."""
            for part in certain_parts(node):
                yield from certain_loads(part)
            if isinstance(node, AccessLoad):
                yield node


        class Changes(Visitor):
            """What may differ from one iteration of a loop to the next."""

            def __init__(self, loop: For) -> None:
                self.loops: list[For] = []
                self.bindings: list[Bind] = []
                self.stores: list[AccessStore] = []
                self.allocated: set[Buffer] = set()
                self.has_barrier = False
                self.defined = Summary(loop).defined
                self.visit_stmt(loop)

            def affect(self, expr: Expr) -> bool:
                summary = Summary(expr)
                return not self.defined.isdisjoint(summary.uses) or any(self.may_write(*place) for place in summary.places)

            def may_write(self, buffer: Buffer, indices: tuple[Expr, ...]) -> bool:
                if self.has_barrier or buffer in self.allocated:
                    return True
                return any(store.buffer is buffer and not any(map(self.differ, store.indices, indices)) for store in self.stores)

            def differ(self, first: Expr, second: Expr) -> bool:
                a, b = interval(first, self.loops), interval(second, self.loops)
                return a is not None and b is not None and (a[1] < b[0] or b[1] < a[0])

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                super().visit_for(node)

            def visit_bind(self, node: Bind) -> None:
                self.bindings.append(node)

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                self.allocated.add(buffer)

            def visit_access_store(self, node: AccessStore) -> None:
                self.stores.append(node)


        class ElementExtractor(Mutator):
            """Puts variables in the place of one loop's invariant loads.

            Only a load that the loop is sure to evaluate moves out, mask and all. Its variable then serves under branches too.
            """

            def __init__(self, loop: For) -> None:
                changes = Changes(loop)
                # A variable of the loop that always holds the same is read as its value.
                self.fixed: dict[Var, Expr] = {}
                for binding in changes.bindings:
                    value = self.resolved(binding.value)
                    if not changes.affect(value):
                        self.fixed[binding.var] = value
                self.fetched: list[tuple[Expr, Var]] = []
                self.bindings: list[Bind] = []
                for load in map(self.resolved, certain_loads(loop.body)):
                    if not changes.affect(load) and self.holder_of(load) is None:
                        var = Var("element", dtype=load.dtype)
                        self.bindings.append(Bind(var, self.visit_expr(load)))
                        self.fetched.append((load, var))

            def resolved(self, expr: Expr) -> Expr:
                return Substituter(self.fixed).visit_expr(expr)

            def holder_of(self, load: Expr) -> Var | None:
                return next((var for known, var in self.fetched if structural_equal(known, load)), None)

            def visit_access_load(self, node: AccessLoad) -> Expr:
                var = self.holder_of(self.resolved(node))
                return node.mutate_children(self) if var is None else var


        class ElementHoister(Mutator):
            """Step 1, for elements. It runs first, since an index that holds such an element then becomes arithmetic."""

            def visit_for(self, node: For) -> Stmt:
                if not always_runs(node):
                    return super().visit_for(node)
                extractor = ElementExtractor(node)
                body = self.visit_seq(extractor.visit_seq(node.body))
                return Seq((*extractor.bindings, updated(node, body=body)))


        class Hoister(Mutator):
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
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessLoad, AccessStore, BufferAccess, Mutator, Visitor, updated
    - old: |
        from collections.abc import Mapping
      new: |
        from collections.abc import Iterator, Mapping
    - old: |
        1. An index that is the same in all iterations of a loop is computed before the loop.
      new: |
        1. An element or an index that is the same in all iterations of a loop is fetched or computed before the loop.
  one-lookup:
    edits:
    - old: |2
            for step in (Hoister, Deduplicator, Inliner):
      new: |2
            for step in (Hoister, Deduplicator, Inliner, LookupSharer):
    - old: |2


        def hoist_invariants(function: Function) -> Function:
      new: |2


        def leading_parts(node: Expr | Stmt) -> tuple[Expr, ...]:
            """The children that are evaluated whenever `node` is, and before it writes anything. Loops are left out."""
            if isinstance(node, AccessLoad | AccessStore):
                parts = node.indices if node.predicate is None else (*node.indices, node.predicate)
                return (node.value, *parts) if isinstance(node, AccessStore) else parts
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
            return tuple(node.args) if isinstance(node, Call) else ()


        def leading_loads(node: Expr | Stmt) -> Iterator[AccessLoad]:
            """The loads that could just as well be done right before `node`, outermost first."""
            if isinstance(node, AccessLoad):
                yield node
            for part in leading_parts(node):
                yield from leading_loads(part)


        def may_write(stmt: Stmt, buffers: set[Buffer]) -> bool:
            """Whether one of `buffers` may change during `stmt`. At a barrier, other threads may have written anything."""
            if isinstance(stmt, AccessStore):
                return stmt.buffer in buffers
            if isinstance(stmt, Seq):
                return any(may_write(each, buffers) for each in stmt.stmts)
            if isinstance(stmt, For):
                return may_write(stmt.body, buffers)
            if isinstance(stmt, If):
                return may_write(stmt.then, buffers) or may_write(stmt.otherwise, buffers)
            return isinstance(stmt, Barrier)


        class LoadReplacer(Mutator):
            """Puts the variable of a binding in the place of the load that it holds."""

            def __init__(self, binding: Bind) -> None:
                self.binding = binding
                self.replaced = 0

            def while_valid(self, stmts: Sequence[Stmt]) -> list[Stmt]:
                """`stmts`, with the load replaced up to the first write that may change it."""
                buffers = Summary(self.binding.value).buffers
                done: list[Stmt] = []
                for at, stmt in enumerate(stmts):
                    if may_write(stmt, buffers):
                        # A store's operands and a branch's condition are still evaluated before the write.
                        if isinstance(stmt, AccessStore):
                            stmt = self.visit_stmt(stmt)
                        elif isinstance(stmt, If):
                            stmt = updated(stmt, condition=self.visit_expr(stmt.condition))
                        return [*done, stmt, *stmts[at + 1 :]]
                    done.append(self.visit_stmt(stmt))
                return done

            def visit_access_load(self, node: AccessLoad) -> Expr:
                if not structural_equal(node, self.binding.value):
                    return node.mutate_children(self)
                self.replaced += 1
                return self.binding.var


        class LookupSharer(Mutator):
            """Step 4."""

            def visit_seq(self, node: Seq) -> Seq:
                done: list[Stmt] = []
                rest = list(node.stmts)
                while rest:
                    shared = self.share_one(rest)
                    if shared is None:
                        done.append(rest.pop(0))
                    else:
                        rest = shared
                return super().visit_seq(Seq(tuple(done)))

            def share_one(self, stmts: Sequence[Stmt]) -> list[Stmt] | None:
                """`stmts`, with one repeated load of the first of them done only once, if there is any."""
                first = stmts[0]
                for load in leading_loads(first):
                    if isinstance(first, Bind) and first.value is load:
                        binding, users, worthwhile = first, stmts[1:], 1
                    else:
                        binding, users, worthwhile = Bind(Var("lookup", dtype=load.dtype), load), stmts, 2
                    replacer = LoadReplacer(binding)
                    rewritten = replacer.while_valid(users)
                    if replacer.replaced >= worthwhile:
                        return [binding, *rewritten]
                return None


        def hoist_invariants(function: Function) -> Function:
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
        4. A load that is repeated, with no write to what it reads in between, is done once and kept in a variable.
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
            """Step 3. A value never moves into a loop, where it would be computed more often, or past a write to what it reads."""

            def __init__(self) -> None:
                self.loops: list[For] = []

            def can_move(self, value: Expr, user: Stmt, rest: list[Stmt]) -> bool:
                """The user's own write does not matter, as a store evaluates all its operands first."""
                if isinstance(user, For | If):
                    return False
                return not may_change(Seq(tuple(rest[: rest.index(user)])), Summary(value), tuple(self.loops))

            def visit_for(self, node: For) -> Stmt:
                self.loops.append(node)
                result = super().visit_for(node)
                self.loops.pop()
                return result
    - old: |2


        class Inliner(Mutator):
      new: |2


        def split_shift(index: Expr) -> tuple[Expr, int]:
            """`index` as an expression plus a constant."""
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, shift = split_shift(index.a)
                return base, shift + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        def differ(first: Expr, second: Expr, loops: tuple[For, ...]) -> bool:
            """Whether two indices, in one iteration of the loops around both, are known never to meet."""
            (base, shift), (other_base, other_shift) = split_shift(first), split_shift(second)
            if is_arithmetic(base) and structural_equal(base, other_base):
                return shift != other_shift
            a, b = interval(first, loops), interval(second, loops)
            return a is not None and b is not None and (a[1] < b[0] or b[1] < a[0])


        def may_change(stmt: Stmt, value: Summary, loops: tuple[For, ...]) -> bool:
            """Whether `stmt` may change something that `value` reads. At a barrier, other threads may have written anything."""
            if isinstance(stmt, AccessStore):
                return any(
                    buffer is stmt.buffer and not any(differ(a, b, loops) for a, b in zip(indices, stmt.indices, strict=True))
                    for buffer, indices in value.places
                )
            if isinstance(stmt, Seq):
                return any(may_change(each, value, loops) for each in stmt.stmts)
            if isinstance(stmt, For):
                return may_change(stmt.body, value, (*loops, stmt))
            if isinstance(stmt, If):
                return may_change(stmt.then, value, loops) or may_change(stmt.otherwise, value, loops)
            return isinstance(stmt, Barrier) and bool(value.places)


        class Inliner(Mutator):
    - old: |
        from bufir.ir import Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal
      new: |
        from bufir.ir import Add, Barrier, Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Sub, Var, structural_equal
        from irtrial.study.toolkit import interval
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessStore, BufferAccess, Mutator, Visitor, updated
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
            """Whether `late` never gets to an element in an earlier iteration of `loop` than `early` does."""
            leads: set[int] = set()  # By how many iterations `late` is ahead, according to each axis.
            for a, b in zip(early.indices, late.indices, strict=True):
                if isinstance(a, IntImm) and isinstance(b, IntImm) and a.value != b.value:
                    return True
                early_shift, late_shift = shift_of(a, loop.var), shift_of(b, loop.var)
                if early_shift is not None and late_shift is not None:
                    leads.add(late_shift - early_shift)
            if len(leads) != 1:
                return len(leads) > 1  # If the axes disagree, the two never meet.
            lead = leads.pop()
            if lead <= 0:
                return True
            return isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm) and lead >= loop.stop.value - loop.start.value


        def interleavable(first: For, second: Seq) -> bool:
            """Whether the body of `first` may take turns with `second`, which is in terms of the same counter."""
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
                self.places.append(Place(node.buffer, node.indices, writes=False))

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                self.places.append(Place(node.buffer, node.indices, writes=True))
    - old: |2
            def visit_access(self, node: BufferAccess) -> None:
      new: |2
            def visit_access_load(self, node: AccessLoad) -> None:
    - old: |2
                return 0
      new: |2
                return 0
            if isinstance(index, Add) and isinstance(index.a, IntImm):
                index = Add(index.b, index.a)
    - old: |2
            indices: tuple[Expr, ...]
      new: |2
            indices: tuple[Expr, ...]
            writes: bool
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessLoad, AccessStore, BufferAccess, Mutator, Visitor, updated
    - old: |
        Two loops can be joined if each iteration keeps to a slice of its own in every buffer that both use. A
        statement that stands between them moves ahead of the first, if the two have nothing in common. Afterwards,
        an allocation whose every element lives within one iteration loses that axis.
      new: |
        Two loops can be joined if the second never gets to an element in an earlier iteration than the first does,
        unless both only read it. A statement that stands between them moves ahead of the first, if the two have
        nothing in common. Afterwards, an allocation whose every element lives within one iteration loses that axis.
  mirrored:
    edits:
    - old: |2
            body = Renamer(second.var, first.var).visit_seq(second.body)
            if not interleavable(first.body, body, first.var):
                return None
            return updated(first, body=Seq((first.body, body)))
      new: |2
            counters: list[Expr] = [first.var]
            if is_reversible(second):
                counters.append(Sub(IntImm(second.start.value + second.stop.value - 1, dtype=first.var.dtype), first.var))
            for counter in counters:
                body = Renamer(second.var, counter).visit_seq(second.body)
                if interleavable(first.body, body, first.var):
                    return updated(first, body=Seq((first.body, body)))
            return None
    - old: |2


        def joined(first: For, second: For) -> For | None:
      new: |2


        def is_reversible(loop: For) -> bool:
            """Whether `loop` has constant bounds, and no iteration touches what another writes."""
            if not (isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm)):
                return False
            inside = Footprint(loop.body)
            return all(common_slices(inside.of(buffer), loop.var) for buffer in inside.written - inside.allocated)


        def joined(first: For, second: For) -> For | None:
    - old: |2
            for buffer in early.buffers & late.buffers:
      new: |2
            for buffer in early.buffers & late.buffers & (early.written | late.written):
    - old: |
        def common_slices(places: Sequence[Place], counter: Var) -> set[tuple[int, int]]:
      new: |
        def common_slices(places: Sequence[Place], counter: Var) -> set[tuple[int, Line]]:
    - old: |2+
                self.places.append(Place(node.buffer, node.indices))


      new: |2+
                self.places.append(Place(node.buffer, node.indices))

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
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
    - old: |2
                return 0
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                inner = shift_of(index.a, counter)
                if inner is not None:
                    return inner + (index.b.value if isinstance(index, Add) else -index.b.value)
            return None
      new: |2
                return 1, 0
            if isinstance(index, IntImm):
                return 0, index.value
            if not isinstance(index, Add | Sub | Mul):
                return None
            a, b = line_of(index.a, counter), line_of(index.b, counter)
            if a is None or b is None:
                return None
            if isinstance(index, Mul):
                return None if a[0] and b[0] else (a[0] * b[1] + a[1] * b[0], a[1] * b[1])
            sign = 1 if isinstance(index, Add) else -1
            return a[0] + sign * b[0], a[1] + sign * b[1]
    - old: |
        def shift_of(index: Expr, counter: Var) -> int | None:
      new: |
        def line_of(index: Expr, counter: Var) -> Line | None:
    - old: |2
            def slices(self, counter: Var) -> set[tuple[int, int]]:
                """Each axis whose index is `counter` plus a constant, with that constant."""
                shifts = [shift_of(index, counter) for index in self.indices]
                return {(axis, shift) for axis, shift in enumerate(shifts) if shift is not None}
      new: |2
            def slices(self, counter: Var) -> set[tuple[int, Line]]:
                """Each axis whose index moves along a line with `counter`, with that line."""
                lines = [line_of(index, counter) for index in self.indices]
                return {(axis, line) for axis, line in enumerate(lines) if line is not None and line[0] != 0}
    - old: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
      new: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Mul, Seq, Stmt, Sub, Var, structural_equal

        Line = tuple[int, int]
        """The stride and the shift of an index `stride * counter + shift`."""
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessStore, BufferAccess, Mutator, Visitor, updated
    - old: |
        Two loops can be joined if each iteration keeps to a slice of its own in every buffer that both use. A
      new: |
        Two loops can be joined if each iteration keeps to a slice of its own in every buffer that both use and either
        writes. The second is turned round if that makes it so, and its iterations do not depend on each other. A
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
                    sides = None if both is None else parted(first, between, loop)
                    if both is not None and sides is not None:
                        ahead, behind = sides
                        done[at:] = [*ahead, both, *behind]
                        return True
    - old: |2
            return Footprint(stmt).buffers.isdisjoint(Footprint(loop).buffers)
      new: |2
            if isinstance(earlier, AllocBuffer) and earlier.buffer in late.buffers:
                return False
            if early.has_barrier or late.has_barrier:
                return not isinstance(stmt, For) and early.buffers.isdisjoint(late.buffers)
            return not any(a.conflicts_with(b) for a in early.places for b in late.places)


        def parted(first: For, between: Sequence[Stmt], second: For) -> tuple[list[Stmt], list[Stmt]] | None:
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
                self.places.append(Place(node.buffer, node.indices, tuple(self.loops), writes=False))

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                self.places.append(Place(node.buffer, node.indices, tuple(self.loops), writes=True))
    - old: |2
            def visit_access(self, node: BufferAccess) -> None:
      new: |2
            def visit_var(self, node: Var) -> None:
                self.variables.add(node)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                super().visit_for(node)
                self.loops.pop()

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                for extent in buffer.shape:
                    self.visit_expr(extent)

            def visit_access_load(self, node: AccessLoad) -> None:
    - old: |2
                        self.visit_stmt(node)
      new: |2
                        self.visit_seq(Seq((node,)))
    - old: |2
                self.places: list[Place] = []
      new: |2
                self.places: list[Place] = []
                self.variables: set[Var] = set()
                self.has_barrier = False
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
        from bufir.ir import Add, AllocBuffer, Barrier, Bind, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
        from irtrial.study.toolkit import interval
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessLoad, AccessStore, BufferAccess, Mutator, Visitor, updated
    - old: |
        statement that stands between them moves ahead of the first, if the two have nothing in common. Afterwards,
        an allocation whose every element lives within one iteration loses that axis.
      new: |
        statement or a loop that stands between them moves ahead of the first, or else behind the second, if it is
        independent of all that it passes. Afterwards, an allocation whose every element lives within one iteration
        loses that axis.
