format: 1
arm: explicit+util
written_by: model
attempts:
  two-windows:
    edits:
    - old: |2
                for tile in self.tiles:
                    if node.buffer is tile.source:
                        return updated(node, buffer=tile.buffer, indices=tile.local(node.indices))
                return node
      new: |2
                if tile is None:
                    return node
                return updated(node, buffer=tile.buffer, indices=tile.local(node.indices))
    - old: |2
            def visit_access(self, node: LoadOrStore) -> LoadOrStore:
      new: |2
            def visit_access(self, node: LoadOrStore) -> LoadOrStore:
                tile = next((tile for tile in self.tiles if tile.serves(node)), None)
    - old: |2
                self.loops: list[For] = []

            def visit_for(self, node: For) -> Stmt:
                self.loops.append(node)
                result = super().visit_for(node)
                self.loops.pop()
                return result
      new: ''
    - old: |2
                tile = make_tile(param, [site for site in sites if site.buffer is param])
                if tile is not None:
                    tiles.append(tile)
      new: |2
                tiles += make_tiles(param, [site for site in sites if site.buffer is param])
    - old: |2
            tiles = []
      new: |2
            tiles: list[Tile] = []
    - old: |2
            return Tile(source, box, allocation(f"{source.name}_tile", source.dtype, shape), saving)
      new: |2
            return Tile(source, box, allocation(f"{source.name}_tile", source.dtype, shape), saving, tuple(sites))


        @dataclass(frozen=True, eq=False)
        class Window:
            """Sites of one parameter that get a tile together or not at all, and the box around them."""

            box: Box
            sites: tuple[Site, ...]

            def joined(self, other: "Window") -> "Window":
                return Window(hull([self.box, other.box]), (*self.sites, *other.sites))

            def clashes(self, other: "Window") -> bool:
                """Whether one may write an element that the other holds, so that a second copy would go stale."""
                return overlap(self.box, other.box) and any(site.writes for site in (*self.sites, *other.sites))


        def split(sites: Sequence[Site]) -> list[Window]:
            """The smallest windows of which no two clash. There are none if a site might touch any element."""
            windows: list[Window] = []
            for site in sites:
                box = site.box
                if box is None:
                    return []
                window = Window(box, (site,))
                while clashing := [other for other in windows if window.clashes(other)]:
                    windows.remove(clashing[0])
                    window = clashing[0].joined(window)
                windows.append(window)
            return windows


        def pack(source: Buffer, windows: Sequence[Window]) -> list[Window]:
            """Tiles are few, so join the windows that can share one without clashing with a third."""
            packed: list[Window] = []
            pending = list(windows)
            while pending:
                window = pending.pop(0)
                for other in tuple(pending):
                    both = window.joined(other)
                    if volume(both.box) > CAPACITY or not fits_in(both.box, source):
                        continue
                    if any(both.clashes(third) for third in (*packed, *pending) if third is not other):
                        continue
                    if overlap(window.box, other.box) or make_tile(source, both.sites) is not None:
                        pending.remove(other)
                        window = both
                packed.append(window)
            return packed


        def make_tiles(source: Buffer, sites: Sequence[Site]) -> list[Tile]:
            """One tile for all these sites, or failing that, one for each window that deserves it."""
            whole = make_tile(source, sites)
            if whole is not None:
                return [whole]
            tiles = [make_tile(source, window.sites) for window in pack(source, split(sites))]
            return [tile for tile in tiles if tile is not None]
    - old: |2
            saving: float
      new: |2
            saving: float
            sites: tuple[Site, ...]

            def serves(self, node: LoadOrStore) -> bool:
                """Whether `node`, an access of the original nest, belongs to this tile."""
                return node.buffer is self.source and any(site.indices == node.indices for site in self.sites)
    - old: |2
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0))
      new: |2
                writes = isinstance(node, BufferStore)
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0, writes))
    - old: |2
            guarded: bool
      new: |2
            guarded: bool
            writes: bool
    - old: |2


        def trip_count(loop: For) -> int:
      new: |2


        def overlap(a: Box, b: Box) -> bool:
            return all(a_low <= b_high and b_low <= a_high for (a_low, a_high), (b_low, b_high) in zip(a, b, strict=True))


        def trip_count(loop: For) -> int:
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
        If one tile cannot serve all the accesses to a parameter, they are split into windows, each with its own box.
  beside-a-lookup:
    edits:
    - old: |2
                for tile in self.tiles:
                    if node.buffer is tile.source:
                        return updated(node, buffer=tile.buffer, indices=tile.local(node.indices))
                return node
      new: |2
                if tile is None:
                    return node
                return updated(node, buffer=tile.buffer, indices=tile.local(node.indices))
    - old: |2
            def visit_access(self, node: LoadOrStore) -> LoadOrStore:
      new: |2
            def visit_access(self, node: LoadOrStore) -> LoadOrStore:
                tile = next((tile for tile in self.tiles if tile.serves(node)), None)
    - old: |2
                self.loops: list[For] = []

            def visit_for(self, node: For) -> Stmt:
                self.loops.append(node)
                result = super().visit_for(node)
                self.loops.pop()
                return result
      new: ''
    - old: |2
            return Tile(source, box, allocation(f"{source.name}_tile", source.dtype, shape), saving)
      new: |2
            return Tile(source, box, allocation(f"{source.name}_tile", source.dtype, shape), saving, served)
    - old: |2
            saving = sum(site.weight for site in sites) - 2 * volume(box)
      new: |2
            served = tuple(site for site in sites if site.box is not None)
            lookups = [site for site in sites if site.box is None and site.may_touch(box)]
            # These reach the box through the parameter, so a write to either copy would leave the other stale.
            if lookups and any(site.writes for site in (*served, *lookups)):
                return None
            saving = sum(site.weight for site in served) - 2 * volume(box)
    - old: |2
            if not boxes or len(boxes) < len(sites):
      new: |2
            if not boxes:
    - old: |2
            """A tile that serves all these sites, if one fits and pays for its copies."""
      new: |2
            """A tile that serves the sites of known range, if one fits, is safe and pays for its copies."""
    - old: |2
            saving: float
      new: |2
            saving: float
            sites: tuple[Site, ...]

            def serves(self, node: LoadOrStore) -> bool:
                """Whether `node`, an access of the original nest, belongs to this tile."""
                return node.buffer is self.source and any(site.indices == node.indices for site in self.sites)
    - old: |2
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0))
      new: |2
                writes = isinstance(node, BufferStore)
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0, writes))
    - old: |2
            guarded: bool
      new: |2
            guarded: bool
            writes: bool

            def may_touch(self, box: Box) -> bool:
                """True unless the range of some index is known to miss `box`."""
                bounds = [interval(index, self.loops) for index in self.indices]
                return all(
                    each is None or (each[0] <= high and low <= each[1]) for each, (low, high) in zip(bounds, box, strict=True)
                )
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
        An access with no known range goes on using the parameter, provided that neither copy can go stale.
  coefficient-traffic:
    edits:
    - old: |2
            after = [tile.copy_out() for tile in tiles]
      new: |2
            after = [tile.copy_out() for tile in tiles if tile.written]
    - old: |2
            return Tile(source, box, allocation(f"{source.name}_tile", source.dtype, shape), saving)
      new: |2
            return Tile(source, box, allocation(f"{source.name}_tile", source.dtype, shape), saving, written)
    - old: |2
            saving = sum(site.weight for site in sites) - 2 * volume(box)
      new: |2
            written = any(site.writes for site in sites)
            copies = 2 if written else 1
            saving = sum(site.weight for site in sites) - copies * volume(box)
    - old: |2
            saving: float
      new: |2
            saving: float
            written: bool
    - old: |2
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0))
      new: |2
                writes = isinstance(node, BufferStore)
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0, writes))
    - old: |2
            guarded: bool
      new: |2
            guarded: bool
            writes: bool
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, and the loop works on the tile. A tile that the loop may write to is
        copied back afterwards.
  data-facts:
    edits:
    - old: |2
                start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
      new: |2
                start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
                self.forget(node.body)  # An earlier iteration may have run all of it.
    - old: |2
                return arm
      new: |2
                return arm

            def forget(self, stmt: Stmt) -> None:
                """Drop the facts that may no longer hold once `stmt` has run."""
                if self.facts:
                    effects = Effects(stmt)
                    self.facts = [(fact, value) for fact, value in self.facts if not effects.may_change(fact)]

            def visit_seq(self, node: Seq) -> Seq:
                stmts: list[Stmt] = []
                for stmt in node.stmts:
                    stmts.append(self.visit_stmt(stmt))
                    self.forget(stmts[-1])
                return Seq(tuple(stmts))
    - old: |2
                self.facts = outer
      new: |2
                self.facts = outer  # The enclosing `visit_seq` forgets what either arm changes.
    - old: |2
                self.facts = [*outer, *[(fact, value) for fact in learnt if is_arithmetic(fact)]]
      new: |2
                self.facts = [*outer, *[(fact, value) for fact in learnt]]
    - old: |2
                self.buffers.add(node.buffer)
      new: |2
                self.buffers.add(node.buffer)


        class Effects(Visitor):
            """What a statement may do to memory."""

            def __init__(self, stmt: Stmt) -> None:
                self.written: set[Buffer] = set()
                self.has_barrier = False
                self.visit_seq(Seq((stmt,)))

            def may_change(self, expr: Expr) -> bool:
                """At a barrier, the writes of other threads come into view too."""
                read = Uses(expr).buffers
                return bool(read if self.has_barrier else read & self.written)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_buffer_store(self, node: BufferStore) -> None:
                self.written.add(node.buffer)
    - old: |2
            And,
      new: |2
            And,
            Barrier,
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
      new: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it. What a
           branch says about data holds only until that data may have changed.
  merge-on-data:
    edits:
    - old: |2
                return is_arithmetic(first.condition) and structural_equal(first.condition, second.condition)
      new: |2
                return structural_equal(first.condition, second.condition) and not Effects(first).may_change(second.condition)
    - old: |2
                self.buffers.add(node.buffer)
      new: |2
                self.buffers.add(node.buffer)


        class Effects(Visitor):
            """What a statement may do to memory."""

            def __init__(self, stmt: Stmt) -> None:
                self.written: set[Buffer] = set()
                self.has_barrier = False
                self.visit_seq(Seq((stmt,)))

            def may_change(self, expr: Expr) -> bool:
                """At a barrier, the writes of other threads come into view too."""
                read = Uses(expr).buffers
                return bool(read if self.has_barrier else read & self.written)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_buffer_store(self, node: BufferStore) -> None:
                self.written.add(node.buffer)
    - old: |2
            And,
      new: |2
            And,
            Barrier,
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        2. Neighbouring branches on one condition become one.
      new: |
        2. Neighbouring branches on one condition become one, unless the first may change what the condition reads.
  unswitch-on-flag:
    edits:
    - old: |2
                return is_arithmetic(condition) and Uses(condition).variables.isdisjoint(Uses(loop).defined)
      new: |2
                return Uses(condition).variables.isdisjoint(Uses(loop).defined) and not Effects(loop).may_change(condition)
    - old: |2


        def is_arithmetic(expr: Expr) -> bool:
      new: |2


        class Effects(Visitor):
            """What a statement may do to memory: the buffers that it writes or allocates, and its barriers."""

            def __init__(self, stmt: Stmt) -> None:
                self.changed: set[Buffer] = set()
                self.has_barrier = False
                self.visit_seq(Seq((stmt,)))

            def may_change(self, expr: Expr) -> bool:
                """At a barrier, the writes of other threads come into view too."""
                read = Uses(expr).buffers
                return bool(read if self.has_barrier else read & self.changed)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                self.changed.add(buffer)

            def visit_buffer_store(self, node: BufferStore) -> None:
                self.changed.add(node.buffer)


        def is_arithmetic(expr: Expr) -> bool:
    - old: |2
            And,
      new: |2
            And,
            Barrier,
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
  indirect-base:
    edits:
    - old: |2
                return self.visit_expr(index)
      new: |2
                return self.visit_expr(index)

            def visit_expr(self, expr: Expr) -> Expr:
                if not isinstance(expr, IfThenElse):
                    return super().visit_expr(expr)
                condition = self.visit_expr(expr.condition)
                self.arms += 1
                then, otherwise = self.visit_expr(expr.then), self.visit_expr(expr.otherwise)
                self.arms -= 1
                return updated(expr, condition=condition, then=then, otherwise=otherwise)
    - old: |2
                return is_arithmetic(expr) and self.inside.defined.isdisjoint(Summary(expr).uses)
      new: |2
                if self.arms and not is_arithmetic(expr):
                    return False
                return self.inside.defined.isdisjoint(Summary(expr).uses) and not self.effects.may_change(expr)
    - old: |2
                self.bindings: list[Bind] = []
      new: |2
                self.bindings: list[Bind] = []
                self.arms = 0
    - old: |2
                self.inside = Summary(loop)
      new: |2
                self.inside = Summary(loop)
                self.effects = Effects(loop)
    - old: |2
            What stands under a branch or a mask stays there, since it may be undefined where that is off.
      new: |2
            What stands under a branch or a mask stays there, since it may be undefined where that is off.
            So does a lookup in an arm of an `IfThenElse`.
    - old: |2


        def is_arithmetic(expr: Expr) -> bool:
      new: |2


        class Effects(Visitor):
            """What a statement may do to memory: the buffers that it writes or allocates, and its barriers."""

            def __init__(self, stmt: Stmt) -> None:
                self.changed: set[Buffer] = set()
                self.has_barrier = False
                self.visit_seq(Seq((stmt,)))

            def may_change(self, expr: Expr) -> bool:
                """At a barrier, the writes of other threads come into view too."""
                read = Summary(expr).buffers
                return bool(read if self.has_barrier else read & self.changed)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                self.changed.add(buffer)

            def visit_buffer_store(self, node: BufferStore) -> None:
                self.changed.add(node.buffer)


        def is_arithmetic(expr: Expr) -> bool:
    - old: |
        from bufir.ir import Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal
      new: |
        from bufir.ir import (
            Barrier,
            Binary,
            Bind,
            Buffer,
            Expr,
            For,
            Function,
            If,
            IfThenElse,
            IntImm,
            Seq,
            Stmt,
            Var,
            structural_equal,
        )
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
  shared-lookups:
    edits:
    - old: |2
                if is_arithmetic(binding.value):
                    self.available = [*self.available, binding]
      new: |2
                self.available = [*self.available, binding]
    - old: |2
                node = super().visit_seq(node)
                self.available = outer
                return node
      new: |2
                stmts: list[Stmt] = []
                for stmt in node.stmts:
                    stmts.append(self.visit_stmt(stmt))
                    self.forget(stmt)
                self.available = outer  # The enclosing `visit_seq` forgets what this one changes.
                return Seq(tuple(stmts))

            def visit_for(self, node: For) -> Stmt:
                self.forget(node.body)  # An earlier iteration may have run all of it.
                return super().visit_for(node)
    - old: |2
                return self.twins.get(node, node)

            def visit_seq(self, node: Seq) -> Seq:
      new: |2
                return self.twins.get(node, node)

            def forget(self, stmt: Stmt) -> None:
                """Drop the bindings whose expressions may give something else once `stmt` has run."""
                if self.available:
                    effects = Effects(stmt)
                    self.available = [binding for binding in self.available if not effects.may_change(binding.value)]

            def visit_seq(self, node: Seq) -> Seq:
    - old: |2
                self.places.append((node.buffer, node.indices))
      new: |2
                self.places.append((node.buffer, node.indices))


        class Effects(Visitor):
            """What a statement may do to memory."""

            def __init__(self, stmt: Stmt) -> None:
                self.written: set[Buffer] = set()
                self.has_barrier = False
                self.visit_seq(Seq((stmt,)))

            def may_change(self, expr: Expr) -> bool:
                """At a barrier, the writes of other threads come into view too."""
                read = Summary(expr).buffers
                return bool(read if self.has_barrier else read & self.written)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_buffer_store(self, node: BufferStore) -> None:
                self.written.add(node.buffer)
    - old: |
        from bufir.ir import Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal
      new: |
        from bufir.ir import Barrier, Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
  idle-repeats:
    edits:
    - old: |2
            for step in (Hoister, Deduplicator, Inliner):
      new: |2
            for step in (Collapser, Hoister, Deduplicator, Inliner):
    - old: |2
            """Step 3. A value never moves into a loop, where it would be computed more often."""
      new: |2
            """Step 4. A value never moves into a loop, where it would be computed more often."""
    - old: |2
            """Step 2."""
      new: |2
            """Step 3."""
    - old: |2
            """Step 1. The outermost loop goes first, so that an index moves as far as it can."""
      new: |2
            """Step 2. The outermost loop goes first, so that an index moves as far as it can."""
    - old: |2


        class IndexExtractor(Mutator):
      new: |2


        class Iteration(Visitor):
            """How one run of a loop's body deals with memory."""

            def __init__(self, body: Seq) -> None:
                self.inputs: set[Buffer] = set()  # Where it may read what was there before it began.
                self.written: set[Buffer] = set()
                self.allocated: set[Buffer] = set()
                self.has_barrier = False
                self.certain: list[BufferStore] = []  # Stores that are sure to have run by this point of the walk.
                self.visit_seq(body)

            def visit_seq(self, node: Seq) -> None:
                outer = self.certain
                super().visit_seq(node)
                self.certain = outer
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                for extent in buffer.shape:
                    self.visit_expr(extent)
                self.allocated.add(buffer)

            def visit_buffer_load(self, node: BufferLoad) -> None:
                node.visit_children(self)
                stores = [store for store in self.certain if store.buffer is node.buffer]
                if not any(all(map(structural_equal, store.indices, node.indices)) for store in stores):
                    self.inputs.add(node.buffer)

            def visit_buffer_store(self, node: BufferStore) -> None:
                node.visit_children(self)
                self.written.add(node.buffer)
                if node.predicate is None and all(map(is_arithmetic, node.indices)):
                    self.certain = [*self.certain, node]


        def only_repeats(loop: For) -> bool:
            """Whether no iteration can tell itself from the first, by the counter or by what an earlier one wrote."""
            iteration = Iteration(loop.body)
            extents = [extent for buffer in iteration.allocated for extent in buffer.shape]
            if iteration.has_barrier or loop.var in Summary(loop.body, *extents).uses:
                return False
            return iteration.inputs.isdisjoint(iteration.written - iteration.allocated)


        class Collapser(Mutator):
            """Step 1. A loop that may not run at all leaves a branch behind."""

            def visit_for(self, node: For) -> Stmt:
                loop = updated(node, body=self.visit_seq(node.body))
                if not only_repeats(loop):
                    return loop
                if isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm):
                    return loop.body if always_runs(loop) else Seq()
                if loop.start.dtype is not loop.stop.dtype:
                    return loop
                return If(LT(loop.start, loop.stop), loop.body, Seq())


        class IndexExtractor(Mutator):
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
            Var,
            structural_equal,
        )
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferLoad, BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        1. An index that is the same in all iterations of a loop is computed before the loop.
        2. A variable that is bound to what an earlier variable holds gives way to that variable.
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
      new: |
        1. A loop whose iterations only repeat the first gives way to its body.
        2. An index that is the same in all iterations of a loop is computed before the loop.
        3. A variable that is bound to what an earlier variable holds gives way to that variable.
        4. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
    - old: |
        """Do work once that the program does many times. Three steps run in turn:
      new: |
        """Do work once that the program does many times. Four steps run in turn:
  common-table:
    edits:
    - old: |2
                if not common_slices(places, counter):
      new: |2
                if any(place.written for place in places) and not common_slices(places, counter):
    - old: |2
                self.places.append(Place(node.buffer, node.indices))
      new: |2
                self.places.append(Place(node.buffer, node.indices, isinstance(node, BufferStore)))
    - old: |2
            indices: tuple[Expr, ...]
      new: |2
            indices: tuple[Expr, ...]
            written: bool
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        Two loops can be joined if each iteration keeps to a slice of its own in every buffer that both use. A
        statement that stands between them moves ahead of the first, if the two have nothing in common. Afterwards,
        an allocation whose every element lives within one iteration loses that axis.
      new: |
        Two loops can be joined if each iteration keeps to a slice of its own in every buffer that both use and
        either writes. A statement that stands between them moves ahead of the first, if the two have nothing in
        common. Afterwards, an allocation whose every element lives within one iteration loses that axis.
  scale-between:
    edits:
    - old: |2
            return Footprint(stmt).buffers.isdisjoint(Footprint(loop).buffers)
      new: |2
            early, late = Footprint(loop), Footprint(stmt)
            return early.written.isdisjoint(late.buffers) and late.written.isdisjoint(early.buffers)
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
        statement that stands between them moves ahead of the first, if the two have nothing in common. Afterwards,
        an allocation whose every element lives within one iteration loses that axis.
      new: |
        statement that stands between them moves ahead of the first, if neither writes a buffer that the other uses.
        Afterwards, an allocation whose every element lives within one iteration loses that axis.
  ragged-rows:
    edits:
    - old: |2
            if Footprint(first.start, first.stop).places:
      new: |2
            """Whether the bounds are the same expressions, and `first` leaves what they read unchanged.

            Bounds are evaluated on entry, so `second` may change that. `can_overtake` rules out the statements between.
            """
            if not Footprint(first.start, first.stop).buffers.isdisjoint(Footprint(first.body).written):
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
