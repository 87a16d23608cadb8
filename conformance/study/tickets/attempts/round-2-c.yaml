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
                if tiled and node.predicate is not None and holds_inside(node.predicate, node, self.loops):
                    node = updated(node, predicate=None)
                return node.mutate_children(self)

            def visit_access(self, node: BufferAccess) -> BufferAccess:
    - old: |2
            saving = sum(site.weight for site in sites) - 2 * volume(box)
      new: |2
            core = clipped(box, source)
            if any(low > high for low, high in core):
                return None
            saving = sum(site.weight for site in sites) - 2 * volume(core)
    - old: |2
            if volume(box) > CAPACITY or not fits_in(box, source):
      new: |2
            if volume(box) > CAPACITY:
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
            """The part of `box` that is inside `buffer`. If there is none, some axis ends before it starts."""
            return tuple((max(low, 0), min(high, extent - 1)) for (low, high), extent in zip(box, extents(buffer), strict=True))


        Sum = list[tuple[Expr, int]]
        """Terms, each with its factor. Constants are multiples of `ONE`, and `LANE` is the number of a vector's lane."""

        ONE = IntImm(1)
        LANE = Var("lane", dtype=INT32)


        def summands(expr: Expr, factor: int) -> Sum:
            """`expr * factor`, taken apart."""
            if isinstance(expr, IntImm):
                return [(ONE, factor * expr.value)]
            if isinstance(expr, Add | Sub):
                return summands(expr.a, factor) + summands(expr.b, factor if isinstance(expr, Add) else -factor)
            if isinstance(expr, Mul) and isinstance(expr.b, IntImm):
                return summands(expr.a, factor * expr.b.value)
            if isinstance(expr, Mul) and isinstance(expr.a, IntImm):
                return summands(expr.b, factor * expr.a.value)
            if isinstance(expr, Broadcast):
                return summands(expr.value, factor)
            if isinstance(expr, Ramp) and isinstance(expr.stride, IntImm):
                return [*summands(expr.base, factor), (LANE, factor * expr.stride.value)]
            return [(expr, factor)]


        def is_natural(total: Sum) -> bool:
            """Whether the terms cancel down to a constant that is not negative."""

            def factor_of(term: Expr) -> int:
                return sum(factor for other, factor in total if structural_equal(term, other))

            return factor_of(ONE) >= 0 and all(term is ONE or factor_of(term) == 0 for term, _ in total)


        def holds_inside(mask: Expr, load: AccessLoad, loops: Sequence[For]) -> bool:
            """Whether `mask` is sure to be on wherever the indices of `load` are inside its buffer."""
            if isinstance(mask, Broadcast):
                return holds_inside(mask.value, load, loops)
            if isinstance(mask, And):
                return holds_inside(mask.a, load, loops) and holds_inside(mask.b, load, loops)
            test = mask.value if isinstance(mask, Not) else mask
            if not isinstance(test, LT | LE | GT | GE):
                return False
            less, more = (test.a, test.b) if isinstance(test, LT | LE) else (test.b, test.a)
            gap = 1 if isinstance(test, LT | GT) else 0
            if isinstance(mask, Not):
                less, more, gap = more, less, 1 - gap
            left, right = interval(less, loops), interval(more, loops)
            if left is None or right is None:
                return False
            if left[1] + gap <= right[0]:
                return True
            # The mask is `slack >= 0`. That holds inside if the slack is at least an index's distance from an edge.
            slack = [*summands(more, 1), *summands(less, -1), (ONE, -gap)]
            return any(
                is_natural([*slack, *summands(index, -1)]) or is_natural([*slack, *summands(index, 1), (ONE, 1 - extent)])
                for index, extent in zip(load.indices, extents(load.buffer), strict=True)
            )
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

        Where the box runs past the parameter's edge, the tile has a margin of zeros. A load whose mask is off only
        in that margin needs no mask. Stores keep theirs, so that the margin stays zero.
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
                body.append(Redirector(in_use(spans, at)).visit_stmt(stmt))
                body += [span.tile.copy_out() for span in spans if span.last == at]
    - old: |
        def stage_tiles(function: Function) -> Function:
      new: |
        def stage_tiles(function: Function) -> Function:
            spans = plan(function.body.stmts, function.buffer_params)
    - old: |
        def staged(nest: Stmt, params: Sequence[Buffer]) -> list[Stmt]:
            tiles = choose_tiles(nest, params)
            before = [stmt for tile in tiles for stmt in (AllocBuffer(tile.buffer), tile.copy_in())]
            after = [tile.copy_out() for tile in tiles]
            return [*before, Redirector(tiles).visit_stmt(nest), *after]
      new: |
        @dataclass
        class Span:
            """A tile, and the positions of the first and the last statement during which it is in use."""

            tile: Tile
            first: int
            last: int


        def in_use(spans: Sequence[Span], at: int) -> list[Tile]:
            return [span.tile for span in spans if span.first <= at <= span.last]


        def can_extend(span: Span, to: int, stmts: Sequence[Stmt], spans: Sequence[Span]) -> bool:
            """Whether the tile of `span` can stay in use until the statement at `to`."""
            tile = span.tile
            dirty = False
            for at in range(span.first, to):
                found = SiteFinder(stmts[at])
                sites = [site for site in found.sites if site.buffer is tile.source and may_meet(site.bounds, tile.box)]
                dirty = dirty or any(site.writes for site in sites)
                if at <= span.last:
                    continue
                others = in_use(spans, at)
                if found.has_barrier or len(others) >= MAX_TILES:
                    return False
                if any(other.source is tile.source and may_meet(other.box, tile.box) for other in others):
                    return False
                # An access that may be in or out of the box stays on the parameter, which must then agree with the tile.
                if dirty and not all(within(site.bounds, tile.box) for site in sites):
                    return False
            return True


        def plan(stmts: Sequence[Stmt], params: Sequence[Buffer]) -> list[Span]:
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
                    if node.buffer is tile.source and within([interval(index, self.loops) for index in node.indices], tile.box):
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
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)
                super().visit_seq(node)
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
            """Whether all that `bounds` covers is in `box`. An axis that is `None` may be anywhere."""
            return all(each is not None and low <= each[0] and each[1] <= high for each, (low, high) in zip(bounds, box, strict=True))


        def may_meet(bounds: Sequence[Interval | None], box: Box) -> bool:
            return all(each is None or (low <= each[1] and each[0] <= high) for each, (low, high) in zip(bounds, box, strict=True))


        def trip_count(loop: For) -> int:
    - old: |
        from bufir.ir import INT32, AllocBuffer, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var
      new: |
        from bufir.ir import INT32, AllocBuffer, Barrier, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.

        A tile stays in use for a later loop that needs the same box, if the statements between them allow it. Those
        statements then use the tile too, for their accesses that keep within the box.
  pinned-element:
    edits:
    - old: |2
            after = [tile.copy_out() for tile in tiles]
      new: |2
            after = [tile.copy_out() for tile in tiles if tile.write_back]
    - old: |2
                    if node.buffer is tile.source:
      new: |2
                    if node.buffer is tile.source and within([interval(index, self.loops) for index in node.indices], tile.box):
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
            """Tiles for single elements, given all the sites of `source`."""
            tiles = []
            for box in dict.fromkeys(site.box for site in sites):
                if box is None or volume(box) != 1:
                    continue
                touching = [site for site in sites if may_meet(site.bounds, box)]
                pinned = [site for site in touching if within(site.bounds, box)]
                written = any(site.writes for site in touching)
                if written and len(pinned) < len(touching):
                    continue
                tile = make_tile(source, pinned)
                if tile is not None:
                    tiles.append(replace(tile, write_back=written))
            return tiles


        def choose_tiles(nest: Stmt, params: Sequence[Buffer]) -> list[Tile]:
    - old: |2
            saving: float
      new: |2
            saving: float
            write_back: bool = True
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
            """Whether all that `bounds` covers is in `box`. An axis that is `None` may be anywhere."""
            return all(each is not None and low <= each[0] and each[1] <= high for each, (low, high) in zip(bounds, box, strict=True))


        def may_meet(bounds: Sequence[Interval | None], box: Box) -> bool:
            return all(each is None or (low <= each[1] and each[0] <= high) for each, (low, high) in zip(bounds, box, strict=True))


        def trip_count(loop: For) -> int:
    - old: |
        from dataclasses import dataclass
      new: |
        from dataclasses import dataclass, replace
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.

        If a parameter gets no such tile, each fixed element of it may get one of its own. The other accesses stay on
        the parameter, so either none of them may reach that element, or nothing may write to it.
  masked-tail:
    edits:
    - old: |2

            def visit_for(self, node: For) -> Stmt:
                start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
      new: |2

            def visit_for(self, node: For) -> Stmt:
                shorter = self.shortened(node)
                if shorter is None:
                    return Seq()
                node = shorter
                start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
    - old: |2
                return arm

            def visit_for(self, node: For) -> Stmt:
      new: |2
                return arm

            def is_idle(self, stmt: Stmt, private: frozenset[Buffer] = frozenset()) -> bool:
                """Whether `stmt` is sure to have no effect, other than on the buffers in `private`."""
                if isinstance(stmt, Seq):
                    private = private | {each.buffer for each in stmt.stmts if isinstance(each, AllocBuffer)}
                    return all(self.is_idle(each, private) for each in stmt.stmts)
                if isinstance(stmt, For):
                    self.loops.append(stmt)
                    idle = self.is_idle(stmt.body, private)
                    self.loops.pop()
                    return idle
                if isinstance(stmt, If):
                    known = self.decide(stmt.condition)
                    arms = [stmt.then, stmt.otherwise] if known is None else [stmt.then if known else stmt.otherwise]
                    return all(self.is_idle(arm, private) for arm in arms)
                if isinstance(stmt, AccessStore):
                    return stmt.buffer in private or (stmt.predicate is not None and self.decide(stmt.predicate) is False)
                return isinstance(stmt, Bind | AllocBuffer | Evaluate)

            def shortened(self, loop: For) -> For | None:
                """`loop` without the last iterations that its counter masks off, or `None` if that is all of them."""
                if not always_runs(loop) or self.is_idle(loop.body):
                    return loop
                # Bisect. The iterations from `high` on are always known to be idle.
                low, high = loop.start.value, loop.stop.value
                while low < high:
                    middle = (low + high) // 2
                    if self.is_idle(updated(loop, start=updated(loop.start, value=middle))):
                        high = middle
                    else:
                        low = middle + 1
                if high == loop.stop.value:
                    return loop
                return updated(loop, stop=updated(loop.stop, value=high)) if high > loop.start.value else None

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
           first loses those of its last iterations in which all that it does is masked off.
  scratch-masks:
    edits:
    - old: |2
            return function
      new: |2
            return unmask_scratch(function)
    - old: |2


        def simplify_guards(function: Function) -> Function:
      new: |2


        class Survey(Visitor):
            """What step 4 needs to know of a whole function's body."""

            def __init__(self, body: Seq) -> None:
                self.allocated: set[Buffer] = set()
                self.masked: set[Buffer] = set()
                self.stored: set[Buffer] = set()
                self.varying: set[Var] = set()
                self.visit_stmt(body)
                self.scratch = {buffer for buffer in self.allocated & self.masked if all(isinstance(each, IntImm) for each in buffer.shape)}

            def is_stable(self, expr: Expr) -> bool:
                """Whether `expr` gives the same whenever it is evaluated."""
                uses = Uses(expr)
                return uses.variables.isdisjoint(self.varying) and uses.buffers.isdisjoint(self.stored)

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                self.allocated.add(buffer)

            def visit_for(self, node: For) -> None:
                super().visit_for(node)
                self.varying |= Uses(node).defined

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                self.stored.add(node.buffer)

            def visit_access(self, node: BufferAccess) -> None:
                node.visit_children(self)
                if node.predicate is not None:
                    self.masked.add(node.buffer)


        class Substituter(Mutator):
            def __init__(self, values: Mapping[Var, Expr]) -> None:
                self.values = values

            def visit_var(self, node: Var) -> Expr:
                return self.values.get(node, node)


        def in_lane(expr: Expr, lane: int) -> Expr | None:
            """One lane of `expr` as a scalar, if it can be told. A scalar is the same in all lanes."""
            if expr.dtype.lanes == 1:
                return expr
            if isinstance(expr, Broadcast):
                return expr.value
            if isinstance(expr, Ramp):
                return add(expr.base, mul(expr.stride, lane))
            if isinstance(expr, Binary):
                a, b = in_lane(expr.a, lane), in_lane(expr.b, lane)
                return None if a is None or b is None else type(expr)(a, b)
            if isinstance(expr, Not):
                value = in_lane(expr.value, lane)
                return None if value is None else Not(value)
            return None


        @dataclass(frozen=True)
        class Mask:
            """One lane of a mask, in one iteration. It is on only if all of `needs` hold and, if `exact`, whenever they do."""

            needs: tuple[Expr, ...] = ()
            exact: bool = True
            off: bool = False

            @property
            def on(self) -> bool:
                return self.exact and not self.needs and not self.off

            def implies(self, other: "Mask") -> bool:
                if self.off:
                    return True
                return other.exact and not other.off and all(any(structural_equal(a, b) for a in self.needs) for b in other.needs)


        Element = tuple[Buffer, tuple[int, ...]]
        Strays = dict[Element, frozenset[tuple[AccessStore, Mask]]]


        def either(first: Strays, second: Strays) -> Strays:
            return first | {element: strays | first.get(element, frozenset()) for element, strays in second.items()}


        class Tracer(Visitor):
            """Follows the scratch buffers element by element, to find the masks that can go.

            Without its mask, a store leaves stray values where the mask was off. No load whose mask is on may read one.
            Without its mask, a load gives the element instead of zero. The element must have a value, and the result
            must end up only where a store's mask is off. The stores in `unmasked` are known to lose their masks.
            """

            def __init__(self, body: Seq, survey: Survey, unmasked: set[AccessLoad | AccessStore]) -> None:
                self.survey, self.unmasked = survey, unmasked
                self.values: dict[Var, Expr] = {}
                self.copies = 1
                self.filled: set[Element] = set()
                self.strays: Strays = {}
                self.seen: set[AccessLoad | AccessStore] = set()
                self.needed: set[AccessLoad | AccessStore] = set()
                self.visit_stmt(body)

            @property
            def needless(self) -> set[AccessLoad | AccessStore]:
                return self.seen - self.needed

            def resolve(self, expr: Expr) -> Expr:
                return Substituter(self.values).visit_expr(expr)

            def number(self, expr: Expr, lane: int = 0) -> int | None:
                scalar = in_lane(self.resolve(expr), lane)
                bounds = None if scalar is None else interval(scalar, ())
                return bounds[0] if bounds is not None and bounds[0] == bounds[1] else None

            def element(self, node: AccessLoad | AccessStore, lane: int) -> Element | None:
                """The element that one lane of `node` stands for, if that is known and in bounds."""
                at = []
                for index, extent in zip(node.indices, extents(node.buffer), strict=True):
                    number = self.number(index, lane)
                    if number is None or not 0 <= number < extent:
                        return None
                    at.append(number)
                return node.buffer, tuple(at)

            def mask(self, predicate: Expr | None, lane: int = 0) -> Mask:
                if predicate is None:
                    return Mask()
                scalar = in_lane(self.resolve(predicate), lane)
                if scalar is None:
                    return Mask(exact=False)
                verdicts = [(term, Decider().decide(term)) for term in terms(scalar)]
                if any(known is False for _, known in verdicts):
                    return Mask(off=True)
                undecided = [term for term, known in verdicts if known is None]
                needs = tuple(filter(self.survey.is_stable, undecided))
                return Mask(needs, exact=len(needs) == len(undecided))

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                self.filled = {element for element in self.filled if element[0] is not buffer}
                self.strays = {element: strays for element, strays in self.strays.items() if element[0] is not buffer}

            def visit_bind(self, node: Bind) -> None:
                self.visit_expr(node.value)
                if is_arithmetic(node.value):
                    self.values[node.var] = self.resolve(node.value)

            def visit_for(self, node: For) -> None:
                if Uses(node).buffers.isdisjoint(self.survey.scratch):
                    return
                self.visit_expr(node.start)
                self.visit_expr(node.stop)
                start, stop, outer = self.number(node.start), self.number(node.stop), self.copies
                if start is not None and stop is not None and outer * (stop - start) <= MAX_TRACED:
                    self.copies = outer * (stop - start)
                    for value in range(start, stop):
                        self.values[node.var] = IntImm(value, dtype=node.var.dtype)
                        self.visit_stmt(node.body)
                    self.values.pop(node.var, None)
                    self.copies = outer
                    return
                # The body may run any number of times. A second walk shows what one iteration leaves for the next.
                filled, strays = set(self.filled), dict(self.strays)
                self.visit_stmt(node.body)
                self.visit_stmt(node.body)
                self.filled, self.strays = filled, either(strays, self.strays)

            def visit_if(self, node: If) -> None:
                self.visit_expr(node.condition)
                condition = self.mask(node.condition)
                if condition.on or condition.off:
                    self.visit_stmt(node.then if condition.on else node.otherwise)
                    return
                before = set(self.filled), dict(self.strays)
                self.visit_stmt(node.then)
                filled, strays = self.filled, self.strays
                self.filled, self.strays = before
                self.visit_stmt(node.otherwise)
                self.filled, self.strays = filled & self.filled, either(strays, self.strays)

            def visit_access_load(self, node: AccessLoad) -> None:
                self.read(node, None)

            def read(self, node: AccessLoad, wanted: Expr | None) -> None:
                """Follow a load whose result matters only where `wanted` is on."""
                node.visit_children(self)
                if node.buffer not in self.survey.scratch:
                    return
                self.seen.add(node)
                for lane in range(node.dtype.lanes):
                    element, mask = self.element(node, lane), self.mask(node.predicate, lane)
                    if not mask.on and not (element in self.filled and self.mask(wanted, lane).implies(mask)):
                        self.needed.add(node)
                    reached = [element] if element is not None else [each for each in self.strays if each[0] is node.buffer]
                    for each in reached:
                        self.needed.update(store for store, guard in self.strays.get(each, ()) if not mask.implies(guard))

            def compute(self, expr: Expr, wanted: Expr | None) -> None:
                """Follow a stored value, handing `wanted` down through operations that work lane by lane on any operand."""
                if isinstance(expr, AccessLoad):
                    self.read(expr, wanted)
                elif isinstance(expr, Binary):
                    total = isinstance(expr, Add | Sub | Mul | Min | Max | LT | LE | GT | GE | EQ | And)
                    self.compute(expr.a, wanted)
                    self.compute(expr.b, wanted if total else None)
                elif isinstance(expr, Not | Cast):
                    self.compute(expr.value, wanted)
                elif isinstance(expr, Select):
                    for part in (expr.condition, expr.then, expr.otherwise):
                        self.compute(part, wanted if part.dtype.lanes == expr.dtype.lanes else None)
                else:
                    self.visit_expr(expr)

            def visit_access_store(self, node: AccessStore) -> None:
                self.compute(node.value, node.predicate)
                node.access.visit_children(self)
                if node.buffer not in self.survey.scratch:
                    return
                self.seen.add(node)
                for lane in range(node.value.dtype.lanes):
                    element, mask = self.element(node, lane), self.mask(node.predicate, lane)
                    if element is None:
                        self.needed.add(node)
                    elif mask.on:
                        self.filled.add(element)
                        self.strays.pop(element, None)
                    else:
                        self.strays[element] = self.strays.get(element, frozenset()) | {(node, mask)}
                        if node in self.unmasked:
                            self.filled.add(element)


        class Unmasker(Mutator):
            def __init__(self, needless: set[AccessLoad | AccessStore]) -> None:
                self.needless = needless

            def visit_access_load(self, node: AccessLoad) -> Expr:
                return (updated(node, predicate=None) if node in self.needless else node).mutate_children(self)

            def visit_access_store(self, node: AccessStore) -> Stmt:
                return (updated(node, predicate=None) if node in self.needless else node).mutate_children(self)


        def unmask_scratch(function: Function) -> Function:
            """Step 4. The stores are settled first, since they decide which elements have a value for the loads."""
            survey = Survey(function.body)
            if not survey.scratch:
                return function
            unmasked = Tracer(function.body, survey, set()).needless
            return Unmasker(Tracer(function.body, survey, unmasked).needless).visit_function(function)


        def simplify_guards(function: Function) -> Function:
    - old: |
        from irtrial.study.toolkit import fresh_copy, interval
      new: |
        from irtrial.study.toolkit import add, extents, fresh_copy, interval, mul

        MAX_TRACED = 4096
        """The most iterations of one nest that step 4 follows one by one."""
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
        from collections.abc import Mapping, Sequence
        from dataclasses import dataclass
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
            for step in (Unswitcher, Merger, HeadLifter, Decider):
    - old: |2
            """Step 3."""
      new: |2
            """Step 4."""
    - old: |2


        class Decider(Mutator):
      new: |2


        class Effects(Visitor):
            """What some statements define, in order, and what they may change."""

            def __init__(self, *stmts: Stmt) -> None:
                self.variables: list[Var] = []
                self.allocations: list[Buffer] = []
                self.written: set[Buffer] = set()
                self.has_barrier = False
                self.visit_seq(Seq(stmts))

            def may_change(self, expr: Expr) -> bool:
                read = Uses(expr).buffers
                return bool(read) and (self.has_barrier or not read.isdisjoint(self.written))

            def visit_seq(self, node: Seq) -> None:
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)
                super().visit_seq(node)

            def visit_bind(self, node: Bind) -> None:
                self.variables.append(node.var)

            def visit_for(self, node: For) -> None:
                self.variables.append(node.var)
                super().visit_for(node)

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                self.allocations.append(buffer)

            def visit_access_store(self, node: AccessStore) -> None:
                self.written.add(node.buffer)


        class Renamer(Mutator):
            """Replaces variables and buffers, where they are defined as well as where they are used."""

            def __init__(self, variables: dict[Var, Var], buffers: dict[Buffer, Buffer]) -> None:
                self.variables, self.buffers = variables, buffers

            def visit_var(self, node: Var) -> Expr:
                return self.variables.get(node, node)

            def visit_bind(self, node: Bind) -> Stmt:
                return updated(super().visit_bind(node), var=self.visit_var(node.var))

            def visit_for(self, node: For) -> Stmt:
                return updated(super().visit_for(node), var=self.visit_var(node.var))

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> Buffer:
                return self.buffers.get(buffer, buffer)

            def visit_access(self, node: BufferAccess) -> BufferAccess:
                return updated(node.mutate_children(self), buffer=self.buffers.get(node.buffer, node.buffer))


        def same_layout(a: Buffer, b: Buffer) -> bool:
            return a.dtype is b.dtype and a.scope == b.scope and len(a.shape) == len(b.shape) and all(map(structural_equal, a.shape, b.shape))


        def renaming(stmt: Stmt, model: Stmt) -> Renamer | None:
            """What turns `stmt` into `model`, if they differ only in having definitions of their own."""
            old, new = Effects(stmt), Effects(model)
            if len(old.variables) != len(new.variables) or len(old.allocations) != len(new.allocations):
                return None
            variables = dict(zip(old.variables, new.variables, strict=True))
            buffers = dict(zip(old.allocations, new.allocations, strict=True))
            if not all(a.dtype is b.dtype for a, b in variables.items()) or not all(same_layout(a, b) for a, b in buffers.items()):
                return None
            renamer = Renamer(variables, buffers)
            return renamer if structural_equal(renamer.visit_stmt(stmt), model) else None


        class HeadLifter(Mutator):
            """Step 3. If what moves could change the condition, the condition is evaluated first and kept in a variable."""

            def visit_if(self, node: If) -> Stmt:
                then, otherwise = self.visit_seq(node.then), self.visit_seq(node.otherwise)
                head: list[Stmt] = []
                while then.stmts and otherwise.stmts:
                    renamer = renaming(otherwise.stmts[0], then.stmts[0])
                    if renamer is None:
                        break
                    head.append(then.stmts[0])
                    then, otherwise = Seq(then.stmts[1:]), renamer.visit_seq(Seq(otherwise.stmts[1:]))
                if not head:
                    return updated(node, then=then, otherwise=otherwise)
                if not then.stmts and not otherwise.stmts:
                    return Seq(tuple(head))
                if not Effects(*head).may_change(node.condition):
                    return Seq((*head, If(node.condition, then, otherwise)))
                taken = Var("taken", dtype=node.condition.dtype)
                return Seq((Bind(taken, node.condition), *head, If(taken, then, otherwise)))


        class Decider(Mutator):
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
        3. Statements that both arms of a branch begin with move ahead of it.
        4. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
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
            if isinstance(node, AccessLoad | AccessStore):
                value = (node.value,) if isinstance(node, AccessStore) else ()
                mask = () if node.predicate is None else (node.predicate,)
                return (*value, *node.indices, *mask)
            if isinstance(node, Bind | Evaluate | Not | Cast | Broadcast):
                return (node.value,)
            if isinstance(node, Binary):
                return (node.a, node.b)
            if isinstance(node, Select):
                return (node.condition, node.then, node.otherwise)
            if isinstance(node, Ramp):
                return (node.base, node.stride)
            return node.args if isinstance(node, Call) else ()


        def certain_loads(node: Expr | Stmt) -> Iterator[AccessLoad]:
            if isinstance(node, AccessLoad):
                yield node
            for part in certain_parts(node):
                yield from certain_loads(part)


        class Writes(Visitor):
            """What a loop may do to memory."""

            def __init__(self, loop: For, around: Sequence[For]) -> None:
                self.loops = list(around)
                self.stores: list[tuple[AccessStore, tuple[For, ...]]] = []
                self.allocated: set[Buffer] = set()
                self.has_barrier = False
                self.visit_stmt(loop)

            def may_change(self, buffer: Buffer, indices: tuple[Expr, ...]) -> bool:
                if self.has_barrier or buffer in self.allocated:
                    return True
                return any(
                    store.buffer is buffer and all(may_be_equal(a, b, loops) for a, b in zip(store.indices, indices, strict=True))
                    for store, loops in self.stores
                )

            def visit_seq(self, node: Seq) -> None:
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)
                super().visit_seq(node)

            def visit_for(self, node: For) -> None:
                self.loops.append(node)
                super().visit_for(node)
                self.loops.pop()

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                self.allocated.add(buffer)

            def visit_access_store(self, node: AccessStore) -> None:
                self.stores.append((node, tuple(self.loops)))


        def may_be_equal(a: Expr, b: Expr, loops: Sequence[For]) -> bool:
            left, right = interval(a, loops), interval(b, loops)
            return left is None or right is None or (left[0] <= right[1] and right[0] <= left[1])


        class ElementExtractor(Mutator):
            """Puts variables in the place of the loads that give the same in all iterations of one loop.

            Only a load that the loop is sure to evaluate moves, since any other may be undefined. It takes its mask along.
            """

            def __init__(self, loop: For, around: Sequence[For]) -> None:
                self.defined = Summary(loop).defined
                self.writes = Writes(loop, around)
                self.certain = list(certain_loads(loop))
                self.known: dict[Var, Expr] = {}
                self.bindings: list[Bind] = []

            def is_invariant(self, expr: Expr) -> bool:
                summary = Summary(expr)
                return self.defined.isdisjoint(summary.uses) and not any(self.writes.may_change(*place) for place in summary.places)

            def visit_bind(self, node: Bind) -> Stmt:
                binding = updated(node, value=self.visit_expr(node.value))
                value = Substituter(self.known).visit_expr(binding.value)
                if is_arithmetic(value) and self.is_invariant(value):
                    self.known[node.var] = value
                return binding

            def visit_access_load(self, node: AccessLoad) -> Expr:
                rewritten = node.mutate_children(self)
                load = Substituter(self.known).visit_expr(rewritten)
                for binding in self.bindings:
                    if structural_equal(binding.value, load):
                        return binding.var
                if not self.is_invariant(load) or not any(structural_equal(node, each) for each in self.certain):
                    return rewritten
                self.bindings.append(Bind(Var("element", dtype=load.dtype), load))
                return self.bindings[-1].var


        class ElementHoister(Mutator):
            """Step 1, for elements. It comes first, since an index may be computed from an element."""

            def __init__(self) -> None:
                self.loops: list[For] = []

            def visit_for(self, node: For) -> Stmt:
                extractor = ElementExtractor(node, self.loops)
                body = extractor.visit_seq(node.body) if always_runs(node) else node.body
                self.loops.append(node)
                body = self.visit_seq(body)
                self.loops.pop()
                return Seq((*extractor.bindings, updated(node, body=body)))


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
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessLoad, AccessStore, BufferAccess, Mutator, Visitor, updated
    - old: |
        from collections.abc import Mapping
      new: |
        from collections.abc import Iterator, Mapping, Sequence
    - old: |
        1. An index that is the same in all iterations of a loop is computed before the loop.
      new: |
        1. An element or an index that is the same in all iterations of a loop is fetched or computed before the loop.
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


        def leading_parts(node: Expr | Stmt) -> Sequence[Expr]:
            """The children that are evaluated whenever `node` is, and before it writes anything."""
            if isinstance(node, If | IfThenElse):
                return (node.condition,)
            if isinstance(node, AccessLoad | AccessStore):
                value = (node.value,) if isinstance(node, AccessStore) else ()
                mask = () if node.predicate is None else (node.predicate,)
                return (*value, *node.indices, *mask)
            if isinstance(node, Bind | Evaluate | Not | Cast | Broadcast):
                return (node.value,)
            if isinstance(node, Binary):
                return (node.a, node.b)
            if isinstance(node, Select):
                return (node.condition, node.then, node.otherwise)
            if isinstance(node, Ramp):
                return (node.base, node.stride)
            return node.args if isinstance(node, Call) else ()


        def leading_loads(node: Expr | Stmt) -> Iterator[AccessLoad]:
            """The loads that can be made just ahead of `node`, outermost first."""
            if isinstance(node, AccessLoad):
                yield node
            for part in leading_parts(node):
                yield from leading_loads(part)


        def split(index: Expr) -> tuple[Expr | None, int]:
            """`index` as a base, if it has one, plus a constant."""
            if isinstance(index, IntImm):
                return None, index.value
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, shift = split(index.a)
                return base, shift + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        def differ(a: Expr, b: Expr) -> bool:
            """Whether two indices are sure to be different."""
            (base, shift), (other_base, other_shift) = split(a), split(b)
            if base is None or other_base is None:
                return base is other_base and shift != other_shift
            return shift != other_shift and is_arithmetic(base) and structural_equal(base, other_base)


        def may_change(stmt: Stmt, expr: Expr) -> bool:
            """Whether `expr`, which reads memory, may give something else after `stmt` than before it."""
            if isinstance(stmt, AccessStore):
                return any(buffer is stmt.buffer and not any(map(differ, indices, stmt.indices)) for buffer, indices in Summary(expr).places)
            if isinstance(stmt, Seq):
                return any(may_change(each, expr) for each in stmt.stmts)
            if isinstance(stmt, For):
                return may_change(stmt.body, expr)
            if isinstance(stmt, If):
                return may_change(stmt.then, expr) or may_change(stmt.otherwise, expr)
            return isinstance(stmt, Barrier)


        class LookupReplacer(Mutator):
            """Puts `var` in the place of `load`, and counts how often."""

            def __init__(self, load: AccessLoad, var: Var) -> None:
                self.load, self.var = load, var
                self.count = 0

            def while_valid(self, stmts: Sequence[Stmt]) -> tuple[Stmt, ...]:
                """`stmts`, rewritten up to the point where the load may give something else."""
                done: list[Stmt] = []
                for stmt in stmts:
                    if not may_change(stmt, self.load):
                        done.append(self.visit_stmt(stmt))
                        continue
                    if isinstance(stmt, AccessStore):
                        # A store makes all its loads before it writes.
                        done.append(self.visit_stmt(stmt))
                    elif isinstance(stmt, If):
                        then, otherwise = (Seq(self.while_valid(arm.stmts)) for arm in (stmt.then, stmt.otherwise))
                        done.append(If(self.visit_expr(stmt.condition), then, otherwise))
                    break
                return (*done, *stmts[len(done) :])

            def visit_access_load(self, node: AccessLoad) -> Expr:
                if not structural_equal(node, self.load):
                    return node.mutate_children(self)
                self.count += 1
                return self.var


        class LookupSharer(Mutator):
            """Step 3. A lookup is only made ahead of a statement that is sure to make it, since it may be undefined elsewhere."""

            def visit_seq(self, node: Seq) -> Seq:
                done: list[Stmt] = []
                rest = node.stmts
                while rest:
                    shared = self.share(rest)
                    if shared is None:
                        done.append(rest[0])
                        rest = rest[1:]
                    else:
                        rest = shared
                return super().visit_seq(Seq(tuple(done)))

            def share(self, stmts: tuple[Stmt, ...]) -> tuple[Stmt, ...] | None:
                """`stmts` with one lookup of the first of them shared, if any is repeated."""
                first = stmts[0]
                for load in leading_loads(first):
                    named = isinstance(first, Bind) and first.value is load
                    binding = first if named else Bind(Var("lookup", dtype=load.dtype), load)
                    replacer = LookupReplacer(load, binding.var)
                    rest = replacer.while_valid(stmts[1:] if named else stmts)
                    if replacer.count >= (1 if named else 2):
                        return (binding, *rest)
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
        3. A lookup that is repeated while its table stays the same is made once, and kept in a variable.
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
            """Step 3. A value never moves into a loop, where it would be computed more often."""

            def can_move(self, value: Expr, user: Stmt, rest: Sequence[Stmt]) -> bool:
                """Whether `value` can move from ahead of `rest` into `user`. If that is a store, it reads before it writes."""
                return not isinstance(user, For | If) and not any(may_change(each, value) for each in rest[: rest.index(user)])
    - old: |2


        class Inliner(Mutator):
      new: |2


        def split(index: Expr) -> tuple[Expr | None, int]:
            """`index` as a base, if it has one, plus a constant."""
            if isinstance(index, IntImm):
                return None, index.value
            if isinstance(index, Add | Sub) and isinstance(index.b, IntImm):
                base, shift = split(index.a)
                return base, shift + (index.b.value if isinstance(index, Add) else -index.b.value)
            return index, 0


        def differ(a: Expr, b: Expr) -> bool:
            """Whether two indices are sure to be different."""
            (base, shift), (other_base, other_shift) = split(a), split(b)
            if base is None or other_base is None:
                return base is other_base and shift != other_shift
            return shift != other_shift and is_arithmetic(base) and structural_equal(base, other_base)


        def may_change(stmt: Stmt, expr: Expr) -> bool:
            """Whether `expr` may give something else after `stmt` than before it."""
            if isinstance(stmt, AccessStore):
                return any(buffer is stmt.buffer and not any(map(differ, indices, stmt.indices)) for buffer, indices in Summary(expr).places)
            if isinstance(stmt, Seq):
                return any(may_change(each, expr) for each in stmt.stmts)
            if isinstance(stmt, For):
                return may_change(stmt.body, expr)
            if isinstance(stmt, If):
                return may_change(stmt.then, expr) or may_change(stmt.otherwise, expr)
            return isinstance(stmt, Barrier) and not is_arithmetic(expr)


        class Inliner(Mutator):
    - old: |
        from bufir.ir import Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal
      new: |
        from bufir.ir import Add, Barrier, Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Sub, Var, structural_equal
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessStore, BufferAccess, Mutator, Visitor, updated
    - old: |
        from collections.abc import Mapping
      new: |
        from collections.abc import Mapping, Sequence
    - old: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
      new: |
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value, unless
           what that value reads may be overwritten on the way.
  look-ahead:
    edits:
    - old: |2
            if not interleavable(first.body, body, first.var):
      new: |2
            if not interleavable(first, body):
    - old: |2
                    return False
            return True
      new: |2
                    return False
                left, right = distance(a, loop.var, early.loops), distance(b, loop.var, late.loops)
                if left is not None and right is not None:
                    least, most = max(least, right[0] - left[1]), min(most, right[1] - left[0])
            return least <= most


        def interleavable(loop: For, body: Seq) -> bool:
            """Whether `body`, which is in terms of the counter of `loop`, may take turns with the loop's own."""
            second = Footprint(body)
            return not any(
                (early.writes or late.writes) and runs_ahead(late, early, loop)
                for early in Footprint(loop.body).places
                for late in second.of(early.buffer)
            )
    - old: |
        def interleavable(first: Seq, second: Seq, counter: Var) -> bool:
            """Whether the two bodies, both in terms of `counter`, may take turns."""
            early, late = Footprint(first), Footprint(second)
            for buffer in early.buffers & late.buffers:
                places = [*early.of(buffer), *late.of(buffer)]
                if not common_slices(places, counter):
      new: |
        def runs_ahead(late: Place, early: Place, loop: For) -> bool:
            """Whether `late` may touch an element that `early` touches in a later iteration of `loop`."""
            trips = trip_count(loop)
            around = (loop,) if trips else ()
            # The bounds of how many iterations later that would be. Each axis narrows them.
            least, most = 1, inf if trips is None else trips - 1
            for a, b in zip(early.indices, late.indices, strict=True):
                left, right = interval(a, (*around, *early.loops)), interval(b, (*around, *late.loops))
                if left is not None and right is not None and (left[1] < right[0] or right[1] < left[0]):
    - old: |2
                self.places.append(Place(node.buffer, node.indices))
      new: |2
                self.places.append(Place(node.buffer, node.indices, False, self.loops))

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                self.places.append(Place(node.buffer, node.indices, True, self.loops))
    - old: |2
            def visit_access(self, node: BufferAccess) -> None:
      new: |2
            def visit_for(self, node: For) -> None:
                outer = self.loops
                if trip_count(node):
                    self.loops = (*outer, node)
                super().visit_for(node)
                self.loops = outer

            def visit_access_load(self, node: AccessLoad) -> None:
    - old: |2
                self.places: list[Place] = []
      new: |2
                self.places: list[Place] = []
                self.loops: tuple[For, ...] = ()
    - old: |2


        class Footprint(Visitor):
      new: |2


        def distance(index: Expr, counter: Var, loops: Sequence[For]) -> Interval | None:
            """The bounds of `index - counter`, over all lanes and all iterations of the inner `loops`."""
            if index is counter:
                return 0, 0
            if isinstance(index, Broadcast):
                return distance(index.value, counter, loops)
            if isinstance(index, Ramp) and isinstance(index.stride, IntImm):
                base, reach = distance(index.base, counter, loops), index.stride.value * (index.dtype.lanes - 1)
                return None if base is None else (base[0] + min(reach, 0), base[1] + max(reach, 0))
            if isinstance(index, Add):
                for moving, rest in ((index.a, index.b), (index.b, index.a)):
                    base, shift = distance(moving, counter, loops), interval(rest, loops)
                    if base is not None and shift is not None:
                        return base[0] + shift[0], base[1] + shift[1]
            if isinstance(index, Sub):
                base, shift = distance(index.a, counter, loops), interval(index.b, loops)
                if base is not None and shift is not None:
                    return base[0] - shift[1], base[1] - shift[0]
            return None


        def trip_count(loop: For) -> int | None:
            if isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm):
                return max(loop.stop.value - loop.start.value, 0)
            return None


        class Footprint(Visitor):
    - old: |2
            indices: tuple[Expr, ...]
      new: |2
            indices: tuple[Expr, ...]
            writes: bool
            loops: tuple[For, ...]
            """The loops around it that have constant bounds."""
    - old: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
      new: |
        from bufir.ir import Add, AllocBuffer, Broadcast, Buffer, Expr, For, Function, IntImm, Ramp, Seq, Stmt, Sub, Var, structural_equal
        from irtrial.study.toolkit import Interval, interval
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessLoad, AccessStore, BufferAccess, Mutator, Visitor, updated
    - old: |
        from dataclasses import dataclass
      new: |
        from dataclasses import dataclass
        from math import inf
    - old: |
        Two loops can be joined if each iteration keeps to a slice of its own in every buffer that both use. A
        statement that stands between them moves ahead of the first, if the two have nothing in common. Afterwards,
        an allocation whose every element lives within one iteration loses that axis.
      new: |
        Two loops can be joined unless an iteration of the second shares an element with a later iteration of the
        first, and one of them writes it. A statement that stands between them moves ahead of the first, if the two
        have nothing in common. Afterwards, an allocation whose every element lives within one iteration loses that axis.
  mirrored:
    edits:
    - old: |2
            slices = common_slices(Footprint(users[0]).of(buffer), users[0].var)
      new: |2
            slices = common_slices(Footprint(users[0]).of(buffer), users[0].var, Footprint(users[0].body).defined)
    - old: |2
            if not interleavable(first.body, body, first.var):
                return None
      new: |2
            forwards = misaligned(first.body, body, first.var)
            if forwards:
                if not reversible(second):
                    return None
                body = Reverser(second, first.var).visit_seq(second.body)
                backwards = misaligned(first.body, body, first.var)
                # Turning round must line something up, and may leave out of line only what is never written.
                if forwards <= backwards or backwards & Footprint(first.body, body).written:
                    return None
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
        def misaligned(first: Seq, second: Seq, counter: Var) -> set[Buffer]:
            """The buffers that the two bodies, both in terms of `counter`, share without keeping to one slice."""
            both = Footprint(first, second)
            shared = Footprint(first).buffers & Footprint(second).buffers
            return {buffer for buffer in shared if not common_slices(both.of(buffer), counter, both.defined)}


        def reversible(loop: For) -> bool:
            """Whether no iteration of `loop` touches what another one writes."""
            body = Footprint(loop.body)
            if body.has_barrier:
                return False
            return all(common_slices(body.of(buffer), loop.var, body.defined) for buffer in body.written - body.allocated)
    - old: |
        def common_slices(places: Sequence[Place], counter: Var) -> set[tuple[int, int]]:
            """The ways in which all these places keep each value of `counter` to a slice of its own."""
            return set.intersection(*[place.slices(counter) for place in places])
      new: |
        class Reverser(Renamer):
            """Rewrites the body of `loop` so that its iterations come last to first as `counter` runs through its range."""

            def __init__(self, loop: For, counter: Var) -> None:
                self.counter = counter
                if isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm):
                    self.pivot = const(loop.start.value + loop.stop.value - 1, counter.dtype)
                else:
                    self.pivot = Sub(Add(loop.start, loop.stop), const(1, counter.dtype))
                super().__init__(loop.var, Sub(self.pivot, counter))

            def visit_binary(self, node: Binary) -> Expr:
                if isinstance(node, Sub) and node.b is self.old and structural_equal(node.a, self.pivot):
                    return self.counter
                return super().visit_binary(node)


        def common_slices(places: Sequence[Place], counter: Var, inner: set[Var]) -> set[Slice]:
            """The ways in which all these places keep each value of `counter` to a slice of its own.

            `inner` has the variables that are defined in the loop's body.
            """
            return set.intersection(*[place.slices(counter, inner) for place in places])
    - old: |2
                return [place for place in self.places if place.buffer is buffer]
      new: |2
                return [place for place in self.places if place.buffer is buffer]

            def visit_seq(self, node: Seq) -> None:
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)
                super().visit_seq(node)

            def visit_bind(self, node: Bind) -> None:
                super().visit_bind(node)
                self.defined.add(node.var)

            def visit_for(self, node: For) -> None:
                super().visit_for(node)
                self.defined.add(node.var)

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                self.allocated.add(buffer)

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                self.written.add(node.buffer)
    - old: |2
                self.places: list[Place] = []
      new: |2
                self.places: list[Place] = []
                self.written: set[Buffer] = set()
                self.allocated: set[Buffer] = set()
                self.defined: set[Var] = set()
                self.has_barrier = False
    - old: |2
            """The places that some code touches."""
      new: |2
            """The places that some code touches, and what it writes and defines."""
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
        def plus(a: Form, b: Form, factor: int) -> Form:
            """`a + b * factor`."""
            total = {key: a.get(key, 0) + b.get(key, 0) * factor for key in a | b}
            return {key: value for key, value in total.items() if value}


        def form_of(index: Expr) -> Form | None:
            if isinstance(index, IntImm):
                return {None: index.value} if index.value else {}
            if isinstance(index, Var):
                return {index: 1} if index.dtype.lanes == 1 else None
            if not isinstance(index, Add | Sub | Mul):
                return None
            a, b = form_of(index.a), form_of(index.b)
            if a is None or b is None:
                return None
            if not isinstance(index, Mul):
                return plus(a, b, 1 if isinstance(index, Add) else -1)
            if isinstance(index.a, IntImm):
                return plus({}, b, index.a.value)
            return plus({}, a, index.b.value) if isinstance(index.b, IntImm) else None
    - old: |2
            def slices(self, counter: Var) -> set[tuple[int, int]]:
                """Each axis whose index is `counter` plus a constant, with that constant."""
                shifts = [shift_of(index, counter) for index in self.indices]
                return {(axis, shift) for axis, shift in enumerate(shifts) if shift is not None}
      new: |2
            def slices(self, counter: Var, inner: set[Var]) -> set[Slice]:
                """Each axis whose index moves in step with `counter`, and with none of the variables in `inner`."""
                forms = enumerate(map(form_of, self.indices))
                return {(axis, frozenset(form.items())) for axis, form in forms if form and counter in form and inner.isdisjoint(form)}
    - old: |
        from bufir.ir import Add, AllocBuffer, Buffer, Expr, For, Function, IntImm, Seq, Stmt, Sub, Var, structural_equal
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
            IntImm,
            Mul,
            Seq,
            Stmt,
            Sub,
            Var,
            structural_equal,
        )
        from irtrial.study.toolkit import const

        Form = dict[Var | None, int]
        """A linear expression: the factor of each variable, and the constant under `None`. Zeros are left out."""

        Slice = tuple[int, frozenset[tuple[Var | None, int]]]
        """An axis, and the form of its index."""
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessStore, BufferAccess, Mutator, Visitor, updated
    - old: |
        an allocation whose every element lives within one iteration loses that axis.
      new: |
        an allocation whose every element lives within one iteration loses that axis.

        The second loop is turned round if that lines its slices up with those of the first, and if the order of its
        iterations makes no difference.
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
                    if both is None:
                        continue
                    sides = clear_way(first, between, loop)
                    if sides is not None:
                        ahead, behind = sides
                        done[at:] = [*ahead, both, *behind]
                        return True
    - old: |2


        class Fuser(Mutator):
      new: |2


        def can_swap(earlier: Stmt, later: Stmt) -> bool:
            """Whether `later` is independent of `earlier`, so that it may run first."""
            early, late = Footprint(earlier), Footprint(later)
            if isinstance(earlier, Bind) and earlier.var in late.variables:
                return False
            if isinstance(earlier, AllocBuffer) and earlier.buffer in late.buffers:
                return False
            return not any(a.conflicts(b) for a in early.places for b in late.places)


        def clear_way(first: For, between: Sequence[Stmt], second: For) -> tuple[list[Stmt], list[Stmt]] | None:
            """`between`, split into what goes ahead of the two loops and what goes behind them, if it can all move."""
            if all(can_overtake(stmt, first) for stmt in between):
                return list(between), []
            if Footprint(Seq((first, *between, second))).has_barrier:
                return None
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


        class Fuser(Mutator):
    - old: |2
                self.places.append(Place(node.buffer, node.indices))
      new: |2
                self.places.append(Place(node.buffer, node.indices, False, tuple(self.loops)))

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                self.places.append(Place(node.buffer, node.indices, True, tuple(self.loops)))
    - old: |2
            def visit_access(self, node: BufferAccess) -> None:
      new: |2
            def visit_var(self, node: Var) -> None:
                self.variables.add(node)

            def visit_seq(self, node: Seq) -> None:
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)
                super().visit_seq(node)

            def visit_for(self, node: For) -> None:
                self.visit_expr(node.start)
                self.visit_expr(node.stop)
                self.loops.append(node)
                self.visit_stmt(node.body)
                self.loops.pop()

            def visit_access_load(self, node: AccessLoad) -> None:
    - old: |2
                self.places: list[Place] = []
      new: |2
                self.places: list[Place] = []
                self.variables: set[Var] = set()
                self.loops: list[For] = []
                self.has_barrier = False
    - old: |2
            """The places that some code touches."""
      new: |2
            """The places that some code touches, and the variables that it uses."""
    - old: |2
            indices: tuple[Expr, ...]
      new: |2
            indices: tuple[Expr, ...]
            writes: bool
            loops: tuple[For, ...]

            def conflicts(self, other: "Place") -> bool:
                """Whether the two may touch one element, and one of them writes."""
                if self.buffer is not other.buffer or not (self.writes or other.writes):
                    return False
                for a, b in zip(self.indices, other.indices, strict=True):
                    left, right = interval(a, self.loops), interval(b, other.loops)
                    if left is not None and right is not None and (left[1] < right[0] or right[1] < left[0]):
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
        statement that stands between them, be it a loop, moves ahead of the first or else behind the second, if it is
        independent of all that it passes. Afterwards, an allocation whose every element lives within one iteration
        loses that axis.
