format: 1
arm: explicit+util
written_by: model
attempts:
  two-windows:
    edits:
    - old: |2
                    if node.buffer is tile.source:
      new: |2
                    if node.buffer is tile.source and window in tile.windows:
    - old: |2
            def visit_access(self, node: LoadOrStore) -> LoadOrStore:
      new: |2
            def visit_access(self, node: LoadOrStore) -> LoadOrStore:
                window = box_of(node.indices, self.loops)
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
            return Tile(source, frozenset(boxes), box, allocation(f"{source.name}_tile", source.dtype, shape), saving)


        def make_tiles(source: Buffer, sites: Sequence[Site]) -> list[Tile]:
            """Tiles for the sites of one parameter. Any of them may be used without the others."""
            whole = make_tile(source, sites)
            if whole is not None:
                return [whole]
            windows = [site.box for site in sites if site.box is not None]
            if len(windows) < len(sites):
                return []
            written = {site.box for site in sites if site.writes}
            tiles = []
            for group in separate(windows):
                # Windows that overlap may part only if all of them just read.
                parts = pack(group) if written.isdisjoint(group) else [group]
                for part in parts:
                    tile = make_tile(source, [site for site in sites if site.box in part])
                    if tile is not None:
                        tiles.append(tile)
            return tiles
    - old: |2
            source: Buffer
      new: |2
            source: Buffer
            windows: frozenset[Box]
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
            return all(low >= 0 and high < extent for (low, high), extent in zip(box, extents(buffer), strict=True))
      new: |2
            return all(0 <= low <= high < extent for (low, high), extent in zip(box, extents(buffer), strict=True))


        def box_of(indices: Sequence[Expr], loops: Sequence[For]) -> Box | None:
            bounds = [interval(index, loops) for index in indices]
            known = tuple(each for each in bounds if each is not None)
            return known if len(known) == len(bounds) else None


        def separate(windows: Sequence[Box]) -> list[list[Box]]:
            """The windows, in groups whose hulls do not overlap."""
            groups: list[list[Box]] = []
            for window in windows:
                group = [window]
                while met := [other for other in groups if overlap(hull(other), hull(group))]:
                    groups = [other for other in groups if other not in met]
                    group += [each for other in met for each in other]
                groups.append(group)
            return groups


        def pack(windows: Sequence[Box]) -> list[list[Box]]:
            """The windows, in groups that share a tile as far as its capacity allows. Their hulls may overlap."""
            groups: list[list[Box]] = []
            for window in sorted(windows):
                for group in groups:
                    if volume(hull([*group, window])) <= CAPACITY:
                        group.append(window)
                        break
                else:
                    groups.append([window])
            return groups
    - old: |2


        def fits_in(box: Box, buffer: Buffer) -> bool:
      new: |2


        def overlap(first: Box, second: Box) -> bool:
            return all(a[0] <= b[1] and b[0] <= a[1] for a, b in zip(first, second, strict=True))


        def fits_in(box: Box, buffer: Buffer) -> bool:
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.

        If one tile will not do for a parameter, its windows (the boxes of single accesses) get tiles of their own.
        An element that the loop may write is never kept in two places.
  beside-a-lookup:
    edits:
    - old: |2
                node = node.mutate_children(self)
      new: |2
                node = node.mutate_children(self)
                if is_lookup:
                    return node
    - old: |2
            def visit_access(self, node: LoadOrStore) -> LoadOrStore:
      new: |2
            def visit_access(self, node: LoadOrStore) -> LoadOrStore:
                is_lookup = box_of(node.indices, self.loops) is None
    - old: |2
            saving = sum(site.weight for site in sites) - 2 * volume(box)
      new: |2
            served = [site for site in sites if site.box is not None]
            rivals = [site for site in sites if site.box is None and site.may_touch(box)]
            if rivals and any(site.writes for site in (*served, *rivals)):
                return None
            saving = sum(site.weight for site in served) - 2 * volume(box)
    - old: |2
            if not boxes or len(boxes) < len(sites):
      new: |2
            if not boxes:
    - old: |2
            """A tile that serves all these sites, if one fits and pays for its copies."""
      new: |2
            """A tile that serves all these sites but the lookups, if one fits, is safe and pays for its copies."""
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

            def may_touch(self, box: Box) -> bool:
                """True unless the range of some index is known to miss `box`."""
                for index, (low, high) in zip(self.indices, box, strict=True):
                    bounds = interval(index, self.loops)
                    if bounds is not None and (bounds[1] < low or high < bounds[0]):
                        return False
                return True
    - old: |2


        def trip_count(loop: For) -> int:
      new: |2


        def box_of(indices: Sequence[Expr], loops: Sequence[For]) -> Box | None:
            bounds = [interval(index, loops) for index in indices]
            known = tuple(each for each in bounds if each is not None)
            return known if len(known) == len(bounds) else None


        def trip_count(loop: For) -> int:
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.

        A lookup, which is an access with no known box, goes on using the parameter. The other accesses still get
        their tile, unless a lookup could miss a write to the tile, or the tile a write by a lookup.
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
        copied into a tile before the loop, and the loop works on the tile. A tile that the loop may write is copied
        back afterwards.
  data-facts:
    edits:
    - old: |2
                    return updated(node, predicate=None)
      new: |2
                    node = updated(node, predicate=None)
                if isinstance(node, BufferStore):
                    self.forget({node.buffer})
    - old: |2
                return If(condition, self.given(condition, True, node.then), self.given(condition, False, node.otherwise))
      new: |2
                then, otherwise = self.given(condition, True, node.then), self.given(condition, False, node.otherwise)
                self.forget(Uses(then, otherwise).written)
                return If(condition, then, otherwise)
    - old: |2
                start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
      new: |2
                start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
                # A store anywhere in the body comes before all of the next iteration.
                self.forget(Uses(node.body).written)
    - old: |2
                return arm

            def visit_for(self, node: For) -> Stmt:
      new: |2
                return arm

            def forget(self, written: set[Buffer]) -> None:
                self.facts = [(fact, value) for fact, value in self.facts if written.isdisjoint(Uses(fact).buffers)]

            def visit_for(self, node: For) -> Stmt:
    - old: |2
                self.facts = [*outer, *[(fact, value) for fact in learnt if is_arithmetic(fact)]]
      new: |2
                self.facts = [*outer, *[(fact, value) for fact in learnt]]
    - old: |2
            """Step 3."""
      new: |2
            """Step 3. A fact about data holds until a buffer that it reads may have been written."""
    - old: |2
                self.buffers.add(node.buffer)
      new: |2
                self.buffers.add(node.buffer)
                if isinstance(node, BufferStore):
                    self.written.add(node.buffer)
    - old: |2
            def __init__(self, *nodes: Expr | Stmt) -> None:
      new: |2
            def __init__(self, *nodes: Expr | Stmt) -> None:
                self.written: set[Buffer] = set()
    - old: |2
            """The variables and buffers that some code mentions, and the variables that it defines."""
      new: |2
            """The variables and buffers that some code mentions, the variables that it defines and the buffers it writes."""
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
  merge-on-data:
    edits:
    - old: |2
                return is_arithmetic(first.condition) and structural_equal(first.condition, second.condition)
      new: |2
                """Whether both make the same test, and neither arm of `first` can change its outcome."""
                if not structural_equal(first.condition, second.condition):
                    return False
                return Uses(first.condition).buffers.isdisjoint(Uses(first.then, first.otherwise).written)
    - old: |2
                self.buffers.add(node.buffer)
      new: |2
                self.buffers.add(node.buffer)
                if isinstance(node, BufferStore):
                    self.written.add(node.buffer)
    - old: |2
            def __init__(self, *nodes: Expr | Stmt) -> None:
      new: |2
            def __init__(self, *nodes: Expr | Stmt) -> None:
                self.written: set[Buffer] = set()
    - old: |2
            """The variables and buffers that some code mentions, and the variables that it defines."""
      new: |2
            """The variables and buffers that some code mentions, the variables that it defines and the buffers it writes."""
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
  unswitch-on-flag:
    edits:
    - old: |2
                return is_arithmetic(condition) and Uses(condition).variables.isdisjoint(Uses(loop).defined)
      new: |2
                """Whether `loop` neither defines nor writes anything that `condition` depends on."""
                needs, inside = Uses(condition), Uses(loop)
                changed = inside.written | inside.allocated
                return needs.variables.isdisjoint(inside.defined) and needs.buffers.isdisjoint(changed)
    - old: |2
                self.buffers.add(node.buffer)
      new: |2
                self.buffers.add(node.buffer)
                if isinstance(node, BufferStore):
                    self.written.add(node.buffer)

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                super().visit_buffer_def(buffer, alloc_data)
                self.allocated.add(buffer)
    - old: |2
            def __init__(self, *nodes: Expr | Stmt) -> None:
      new: |2
            def __init__(self, *nodes: Expr | Stmt) -> None:
                self.allocated: set[Buffer] = set()
                self.written: set[Buffer] = set()
    - old: |2
            """The variables and buffers that some code mentions, and the variables that it defines."""
      new: |2
            """The variables and buffers that some code mentions, and those that it defines or writes."""
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
  indirect-base:
    edits:
    - old: |2
                if node.predicate is not None:
                    return node
      new: ''
    - old: |2
            def visit_access(self, node: LoadOrStore) -> LoadOrStore:
      new: |2
            def visit_access(self, node: LoadOrStore) -> LoadOrStore:
                if node.predicate is not None:
                    # The mask itself is always evaluated.
                    node = updated(node, predicate=self.visit_expr(node.predicate))
                    with self.guarded():
                        return node.mutate_children(self)
    - old: |2
                return super().visit_for(node) if always_runs(node) else node

            def visit_access(self, node: LoadOrStore) -> LoadOrStore:
      new: |2
                return super().visit_for(node) if always_runs(node) else node

            def visit_expr(self, node: Expr) -> Expr:
                if not isinstance(node, IfThenElse):
                    return super().visit_expr(node)
                condition = self.visit_expr(node.condition)
                with self.guarded():
                    then, otherwise = self.visit_expr(node.then), self.visit_expr(node.otherwise)
                return updated(node, condition=condition, then=then, otherwise=otherwise)

            def visit_access(self, node: LoadOrStore) -> LoadOrStore:
    - old: |2
                return is_arithmetic(expr) and self.inside.defined.isdisjoint(Summary(expr).uses)
      new: |2
                needs = Summary(expr)
                if self.guards and needs.places:
                    return False
                changed = self.inside.written | self.inside.allocated
                return self.inside.defined.isdisjoint(needs.uses) and changed.isdisjoint(needs.buffers)
    - old: |2
                self.bindings: list[Bind] = []
      new: |2
                self.bindings: list[Bind] = []
                self.guards = 0

            @contextmanager
            def guarded(self) -> Iterator[None]:
                """No lookup is taken out of what is walked in this context."""
                self.guards += 1
                yield
                self.guards -= 1
    - old: |2
            What stands under a branch or a mask stays there, since it may be undefined where that is off.
      new: |2
            What stands under a branch or a mask stays there, since it may be undefined where that is off.
            A lookup moves only if it is sure to be evaluated, and the loop neither writes nor allocates its table.
    - old: |2
                self.places.append((node.buffer, node.indices))
      new: |2
                self.places.append((node.buffer, node.indices))
                if isinstance(node, BufferStore):
                    self.written.add(node.buffer)

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                super().visit_buffer_def(buffer, alloc_data)
                self.allocated.add(buffer)
    - old: |2
                self.defined: set[Var] = set()
      new: |2
                self.defined: set[Var] = set()
                self.allocated: set[Buffer] = set()
                self.written: set[Buffer] = set()
    - old: |2
            """What some code uses and defines."""
      new: |2
            """What some code uses, defines and writes."""
    - old: |
        from bufir.ir import Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal
      new: |
        from bufir.ir import Binary, Bind, Buffer, Expr, For, Function, If, IfThenElse, IntImm, Seq, Stmt, Var, structural_equal
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        from collections.abc import Mapping
      new: |
        from collections.abc import Iterator, Mapping
        from contextlib import contextmanager
  shared-lookups:
    edits:
    - old: |2
                return binding
      new: |2
                return binding

            def visit_for(self, node: For) -> Stmt:
                # A store anywhere in the body comes before all of the next iteration.
                self.forget(Summary(node).written)
                return super().visit_for(node)

            def visit_if(self, node: If) -> Stmt:
                result = super().visit_if(node)
                self.forget(Summary(node).written)
                return result

            def visit_buffer_store(self, node: BufferStore) -> Stmt:
                node = node.mutate_children(self)
                self.forget({node.buffer})
                return node
    - old: |2
                if is_arithmetic(binding.value):
                    self.available = [*self.available, binding]
      new: |2
                self.available = [*self.available, binding]
    - old: |2
                self.twins: dict[Var, Var] = {}
      new: |2
                self.twins: dict[Var, Var] = {}

            def forget(self, written: set[Buffer]) -> None:
                self.available = [each for each in self.available if written.isdisjoint(Summary(each.value).buffers)]
    - old: |2
            """Step 2."""
      new: |2
            """Step 2. A binding is available until a buffer that its value reads may have been written."""
    - old: |2
                self.places.append((node.buffer, node.indices))
      new: |2
                self.places.append((node.buffer, node.indices))
                if isinstance(node, BufferStore):
                    self.written.add(node.buffer)
    - old: |2
                self.defined: set[Var] = set()
      new: |2
                self.defined: set[Var] = set()
                self.written: set[Buffer] = set()
    - old: |2
            """What some code uses and defines."""
      new: |2
            """What some code uses, defines and writes."""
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
            """What one run of a loop's body takes from the runs before it, and what it leaves to those after it."""

            def __init__(self, body: Seq) -> None:
                self.variables: set[Var] = set()
                self.inputs: set[Buffer] = set()
                self.outputs: set[Buffer] = set()
                self.allocated: set[Buffer] = set()
                self.has_barrier = False
                # The stores that are sure to have happened in this run, at the point that the walk has reached.
                self.stores: list[BufferStore] = []
                self.visit_stmt(body)

            def visit_var(self, node: Var) -> None:
                self.variables.add(node)

            def visit_seq(self, node: Seq) -> None:
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)
                outer = self.stores
                super().visit_seq(node)
                self.stores = outer

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                for extent in buffer.shape:
                    self.visit_expr(extent)
                self.allocated.add(buffer)

            def visit_buffer_load(self, node: BufferLoad) -> None:
                node.visit_children(self)
                candidates = [store.indices for store in self.stores if store.buffer is node.buffer]
                if not any(all(map(structural_equal, indices, node.indices)) for indices in candidates):
                    self.inputs.add(node.buffer)

            def visit_buffer_store(self, node: BufferStore) -> None:
                node.visit_children(self)
                if node.buffer not in self.allocated:
                    self.outputs.add(node.buffer)
                if node.predicate is None and all(map(is_arithmetic, node.indices)):
                    self.stores = [*self.stores, node]


        def only_repeats(loop: For) -> bool:
            """Whether the iterations after the first change nothing."""
            run = Iteration(loop.body)
            return loop.var not in run.variables and not run.has_barrier and run.inputs.isdisjoint(run.outputs)


        class Collapser(Mutator):
            """Step 1. A loop that may not run at all leaves a branch behind."""

            def visit_for(self, node: For) -> Stmt:
                loop = updated(node, body=self.visit_seq(node.body))
                if not only_repeats(loop):
                    return loop
                if always_runs(loop):
                    return loop.body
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
        1. A loop whose later iterations only repeat the first gives way to its body.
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
            for buffer in early.buffers & late.buffers:
      new: |2
            for buffer in early.buffers & late.buffers & (early.written | late.written):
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
    - old: |2
            """The places that some code touches."""
      new: |2
            """The places that some code touches, and the buffers that it writes."""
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
    - old: |2
            """The places that some code touches."""
      new: |2
            """The places that some code touches, and the buffers that it writes."""
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
    - old: |
        statement that stands between them moves ahead of the first, if the two have nothing in common. Afterwards,
        an allocation whose every element lives within one iteration loses that axis.
      new: |
        statement that stands between them moves ahead of the first, if neither writes a buffer that the other
        uses. Afterwards, an allocation whose every element lives within one iteration loses that axis.
  ragged-rows:
    edits:
    - old: |2
            if Footprint(first.start, first.stop).places:
      new: |2
            """Whether the bounds are the same expressions, and neither loop writes a buffer that they read.

            A statement between the loops that writes such a buffer is caught by `can_overtake`.
            """
            if Footprint(first.start, first.stop).buffers & Footprint(first.body, second.body).written:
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
    - old: |2
            """The places that some code touches."""
      new: |2
            """The places that some code touches, and the buffers that it writes."""
    - old: |
        from arm_explicit_util import LoadOrStore, Mutator, Visitor, updated
      new: |
        from arm_explicit_util import BufferStore, LoadOrStore, Mutator, Visitor, updated
