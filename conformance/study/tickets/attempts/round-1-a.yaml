format: 1
arm: unified
written_by: model
attempts:
  two-windows:
    edits:
    - old: |2
                    if node.buffer is tile.source:
      new: |2
                    if node.buffer is tile.source and box in tile.serves:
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
                tiles += make_tiles(param, [site for site in sites if site.buffer is param])
    - old: |2
            tiles = []
      new: |2
            tiles: list[Tile] = []
    - old: |2
            return Tile(source, box, allocation(f"{source.name}_tile", source.dtype, shape), saving)
      new: |2
            return Tile(source, box, allocation(f"{source.name}_tile", source.dtype, shape), saving, frozenset(boxes))


        def make_tiles(source: Buffer, sites: Sequence[Site]) -> list[Tile]:
            """One tile for all these sites or, failing that, one for each window that can have one."""
            whole = make_tile(source, sites)
            if whole is not None:
                return [whole]
            tiles = [make_tile(source, window.sites) for window in find_windows(sites)]
            return [tile for tile in tiles if tile is not None]
    - old: |2
            saving: float
      new: |2
            saving: float
            serves: frozenset[Box]
            """The boxes of the accesses that go to this tile."""
    - old: |2
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0))
      new: |2
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0, writes))


        @dataclass(frozen=True)
        class Window:
            """Sites of one parameter that share a tile or all go without, and the box around them."""

            box: Box
            sites: tuple[Site, ...]

            def belongs_with(self, other: "Window") -> bool:
                # An element that may be written must have a single home.
                if overlap(self.box, other.box) and any(site.writes for site in (*self.sites, *other.sites)):
                    return True
                # Otherwise, share a tile if that takes no more copying.
                return volume(hull([self.box, other.box])) <= min(CAPACITY, volume(self.box) + volume(other.box))


        def find_windows(sites: Sequence[Site]) -> list[Window]:
            """Group one parameter's sites. There are no windows if a site could be anywhere."""
            by_box: dict[Box, list[Site]] = {}
            for site in sites:
                box = site.box
                if box is None:
                    return []
                by_box.setdefault(box, []).append(site)
            windows = [Window(box, tuple(group)) for box, group in by_box.items()]
            # A joined window can reach one that neither part did, so all pairs are looked at again.
            while pair := next(((a, b) for a, b in combinations(windows, 2) if a.belongs_with(b)), None):
                first, second = pair
                windows = [window for window in windows if window is not first and window is not second]
                windows.append(Window(hull([first.box, second.box]), first.sites + second.sites))
            return windows
    - old: |2
            def visit_access(self, node: BufferAccess) -> None:
      new: |2
            def visit_access_load(self, node: AccessLoad) -> None:
                self.record(node.access, writes=False)

            def visit_access_store(self, node: AccessStore) -> None:
                self.visit_expr(node.value)
                self.record(node.access, writes=True)

            def record(self, node: BufferAccess, writes: bool) -> None:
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


        def box_of(indices: tuple[Expr, ...], loops: Sequence[For]) -> Box | None:
            bounds = [interval(index, loops) for index in indices]
            known = tuple(each for each in bounds if each is not None)
            return known if len(known) == len(bounds) else None
    - old: |2


        def fits_in(box: Box, buffer: Buffer) -> bool:
      new: |2


        def overlap(first: Box, second: Box) -> bool:
            return all(a[0] <= b[1] and b[0] <= a[1] for a, b in zip(first, second, strict=True))


        def fits_in(box: Box, buffer: Buffer) -> bool:
    - old: |
        from dataclasses import dataclass
      new: |
        from dataclasses import dataclass
        from itertools import combinations
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
        If one tile will not do for a parameter, the windows through which the loop uses it are considered separately.
  beside-a-lookup:
    edits:
    - old: |2
                    if node.buffer is tile.source:
      new: |2
                    if node.buffer is tile.source and box is not None:
    - old: |2
            def visit_access(self, node: BufferAccess) -> BufferAccess:
      new: |2
            def visit_access(self, node: BufferAccess) -> BufferAccess:
                box = box_of(node.indices, self.loops)
    - old: |2
            saving = sum(site.weight for site in sites) - 2 * volume(box)
      new: |2
            saving = sum(site.weight for site in sites if site.box is not None) - 2 * volume(box)
    - old: |2
            if not boxes or len(boxes) < len(sites):
      new: |2
            if not boxes:
                return None
            if len(boxes) < len(sites) and any(site.writes for site in sites):
                # The tile and the parameter would both be in use, and a write to one would not show in the other.
    - old: |2
            """A tile that serves all these sites, if one fits and pays for its copies."""
      new: |2
            """A tile that serves the sites of known range, if one is safe, fits and pays for its copies."""
    - old: |2
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0))
      new: |2
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0, writes))
    - old: |2
            def visit_access(self, node: BufferAccess) -> None:
      new: |2
            def visit_access_load(self, node: AccessLoad) -> None:
                self.record(node.access, writes=False)

            def visit_access_store(self, node: AccessStore) -> None:
                self.visit_expr(node.value)
                self.record(node.access, writes=True)

            def record(self, node: BufferAccess, writes: bool) -> None:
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


        def box_of(indices: tuple[Expr, ...], loops: Sequence[For]) -> Box | None:
            bounds = [interval(index, loops) for index in indices]
            known = tuple(each for each in bounds if each is not None)
            return known if len(known) == len(bounds) else None


        def trip_count(loop: For) -> int:
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.

        An access with no known range goes on using the parameter. It may touch any element, so the other accesses
        get a tile beside it only if the loop never writes to that parameter.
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
                self.sites.append(Site(node.buffer, node.indices, node.predicate, tuple(self.loops), self.guards > 0, writes))
    - old: |2
            def visit_access(self, node: BufferAccess) -> None:
      new: |2
            def visit_access_load(self, node: AccessLoad) -> None:
                self.record(node.access, writes=False)

            def visit_access_store(self, node: AccessStore) -> None:
                self.visit_expr(node.value)
                self.record(node.access, writes=True)

            def record(self, node: BufferAccess, writes: bool) -> None:
    - old: |2
            guarded: bool
      new: |2
            guarded: bool
            writes: bool
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards
        if the loop may have written to it.
  data-facts:
    edits:
    - old: |2
                return If(condition, self.given(condition, True, node.then), self.given(condition, False, node.otherwise))
      new: |2
                branch = If(condition, self.given(condition, True, node.then), self.given(condition, False, node.otherwise))
                self.forget(Uses(branch).written)
                return branch

            def visit_access_store(self, node: AccessStore) -> Stmt:
                # The store's own value, indices and mask are evaluated before it writes.
                node = node.mutate_children(self)
                self.forget({node.buffer})
                return node
    - old: |2

            def visit_for(self, node: For) -> Stmt:
                start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
      new: |2

            def visit_for(self, node: For) -> Stmt:
                # A store anywhere in the body comes before all of the next iteration.
                self.forget(Uses(node.body).written)
                start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
    - old: |2
                return arm

            def visit_for(self, node: For) -> Stmt:
      new: |2
                return arm

            def forget(self, written: set[Buffer]) -> None:
                """Drop the facts that read any of these buffers."""
                self.facts = [(fact, value) for fact, value in self.facts if written.isdisjoint(Uses(fact).buffers)]

            def visit_for(self, node: For) -> Stmt:
    - old: |2
                self.facts = [*outer, *[(fact, value) for fact in learnt if is_arithmetic(fact)]]
      new: |2
                self.facts = [*outer, *[(fact, value) for fact in learnt]]
    - old: |2
                self.buffers.add(node.buffer)
      new: |2
                self.buffers.add(node.buffer)

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                self.written.add(node.buffer)
    - old: |2
            def __init__(self, *nodes: Expr | Stmt) -> None:
      new: |2
            def __init__(self, *nodes: Expr | Stmt) -> None:
                self.written: set[Buffer] = set()
    - old: |2
            """The variables and buffers that some code mentions, and the variables that it defines."""
      new: |2
            """The variables and buffers that some code mentions, the variables that it defines and the buffers that it writes."""
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessStore, BufferAccess, Mutator, Visitor, updated
    - old: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
      new: |
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it.
           What a branch says about data holds until a buffer that its test reads may have been written.
  merge-on-data:
    edits:
    - old: |2
                return is_arithmetic(first.condition) and structural_equal(first.condition, second.condition)
      new: |2
                """Whether `second`, which runs straight after `first`, is sure to go the same way."""
                if not structural_equal(first.condition, second.condition):
                    return False
                return Uses(first.condition).buffers.isdisjoint(Uses(first).written)
    - old: |2
                self.buffers.add(node.buffer)
      new: |2
                self.buffers.add(node.buffer)

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                self.written.add(node.buffer)
    - old: |2
            def __init__(self, *nodes: Expr | Stmt) -> None:
      new: |2
            def __init__(self, *nodes: Expr | Stmt) -> None:
                self.written: set[Buffer] = set()
    - old: |2
            """The variables and buffers that some code mentions, and the variables that it defines."""
      new: |2
            """The variables and buffers that some code mentions, the variables that it defines and the buffers that it writes."""
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessStore, BufferAccess, Mutator, Visitor, updated
    - old: |
        2. Neighbouring branches on one condition become one.
      new: |
        2. Neighbouring branches on one condition become one, unless the first writes a buffer that the condition reads.
  unswitch-on-flag:
    edits:
    - old: |2
                return is_arithmetic(condition) and Uses(condition).variables.isdisjoint(Uses(loop).defined)
      new: |2
                """Whether `condition` depends on nothing that `loop` defines or writes."""
                test, inside = Uses(condition), Uses(loop)
                return test.variables.isdisjoint(inside.defined) and test.buffers.isdisjoint(inside.allocated | inside.written)
    - old: |2
                self.buffers.add(node.buffer)
      new: |2
                self.buffers.add(node.buffer)

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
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
            """The variables and buffers that some code mentions, those that it defines, and the buffers that it writes."""
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessStore, BufferAccess, Mutator, Visitor, updated
  indirect-base:
    edits:
    - old: |2
                if node.predicate is not None:
                    return node
      new: ''
    - old: |2
            def visit_access(self, node: BufferAccess) -> BufferAccess:
      new: |2
            def visit_access(self, node: BufferAccess) -> BufferAccess:
                if node.predicate is not None:
                    with self.guarded():
                        return node.mutate_children(self)
    - old: |2
                return super().visit_for(node) if always_runs(node) else node

            def visit_access(self, node: BufferAccess) -> BufferAccess:
      new: |2
                return super().visit_for(node) if always_runs(node) else node

            def visit_expr(self, expr: Expr) -> Expr:
                # `IfThenElse` has no hook of its own.
                if not isinstance(expr, IfThenElse):
                    return super().visit_expr(expr)
                condition = self.visit_expr(expr.condition)
                with self.guarded():
                    then, otherwise = self.visit_expr(expr.then), self.visit_expr(expr.otherwise)
                return updated(expr, condition=condition, then=then, otherwise=otherwise)

            def visit_access(self, node: BufferAccess) -> BufferAccess:
    - old: |2
                return is_arithmetic(expr) and self.inside.defined.isdisjoint(Summary(expr).uses)
      new: |2
                needs = Summary(expr)
                if self.guards and needs.places:
                    return False
                changing = self.inside.allocated | self.inside.written
                return self.inside.defined.isdisjoint(needs.uses) and changing.isdisjoint(needs.buffers)
    - old: |2
                self.bindings: list[Bind] = []
      new: |2
                self.bindings: list[Bind] = []
                self.guards = 0

            @contextmanager
            def guarded(self) -> Iterator[None]:
                """Keeps lookups in place while walking code that may be switched off."""
                self.guards += 1
                yield
                self.guards -= 1
    - old: |2
            What stands under a branch or a mask stays there, since it may be undefined where that is off.
      new: |2
            What stands under a branch or a mask stays there, since it may be undefined where that is off.
            A lookup moves only if it is sure to be evaluated, and the loop neither allocates nor writes its table.
    - old: |2+
                self.places.append((node.buffer, node.indices))


      new: |2+
                self.places.append((node.buffer, node.indices))

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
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
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessStore, BufferAccess, Mutator, Visitor, updated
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
                branch = super().visit_if(node)
                self.forget(Summary(node).written)
                return branch

            def visit_access_store(self, node: AccessStore) -> Stmt:
                node = node.mutate_children(self)
                self.forget({node.buffer})
                return node

            def forget(self, written: set[Buffer]) -> None:
                """Drop the bindings that read any of these buffers."""
                self.available = [each for each in self.available if written.isdisjoint(Summary(each.value).buffers)]
    - old: |2
                if is_arithmetic(binding.value):
                    self.available = [*self.available, binding]
      new: |2
                self.available = [*self.available, binding]
    - old: |2
            """Step 2."""
      new: |2
            """Step 2. A binding is available until a buffer that it reads may have been written."""
    - old: |2
                self.places.append((node.buffer, node.indices))
      new: |2
                self.places.append((node.buffer, node.indices))

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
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
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessStore, BufferAccess, Mutator, Visitor, updated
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


        class Dataflow(Visitor):
            """Finds out whether one run of a loop's body can see what an earlier run wrote."""

            def __init__(self, body: Seq) -> None:
                self.inputs: set[Buffer] = set()  # Read where this run may not have written yet.
                self.written: set[Buffer] = set()
                self.allocated: set[Buffer] = set()
                self.filled: list[BufferAccess] = []  # Sure to have been written by this point of the run.
                self.visit_stmt(body)

            @property
            def feeds_itself(self) -> bool:
                return bool((self.inputs & self.written) - self.allocated)

            def is_filled(self, access: BufferAccess) -> bool:
                return any(
                    each.buffer is access.buffer and all(map(structural_equal, each.indices, access.indices))
                    for each in self.filled
                )

            def visit_seq(self, node: Seq) -> None:
                # The stores of a branch or an inner loop may not run, so they do not count after it.
                outer = self.filled
                super().visit_seq(node)
                self.filled = outer

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                super().visit_buffer_def(buffer, alloc_data)
                self.allocated.add(buffer)

            def visit_access_load(self, node: AccessLoad) -> None:
                node.visit_children(self)
                if not self.is_filled(node.access):
                    self.inputs.add(node.buffer)

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                self.written.add(node.buffer)
                if node.predicate is None and all(map(is_arithmetic, node.indices)):
                    self.filled = [*self.filled, node.access]


        class Collapser(Mutator):
            """Step 1. A loop that may not run at all stays."""

            def visit_for(self, node: For) -> Stmt:
                body = self.visit_seq(node.body)
                if always_runs(node) and node.var not in Summary(body).uses and not Dataflow(body).feeds_itself:
                    return body
                return updated(node, body=body)


        class IndexExtractor(Mutator):
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessLoad, AccessStore, BufferAccess, Mutator, Visitor, updated
    - old: |
        1. An index that is the same in all iterations of a loop is computed before the loop.
        2. A variable that is bound to what an earlier variable holds gives way to that variable.
        3. A variable that nothing uses is dropped, and one that is used once is replaced by its value.
      new: |
        1. A loop whose iterations only repeat the first is replaced by its body.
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
            # A buffer that neither body writes reads the same in any order.
            for buffer in early.buffers & late.buffers & (early.written | late.written):
    - old: |2
                self.places.append(Place(node.buffer, node.indices))
      new: |2
                self.places.append(Place(node.buffer, node.indices))

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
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
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessStore, BufferAccess, Mutator, Visitor, updated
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

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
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
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessStore, BufferAccess, Mutator, Visitor, updated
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
            """Whether the bounds are the same expressions, and read nothing that either loop writes.

            `can_overtake` sees to it that no statement between the loops changes them.
            """
            if Footprint(first.start, first.stop).buffers & Footprint(first.body, second.body).written:
    - old: |2+
                self.places.append(Place(node.buffer, node.indices))


      new: |2+
                self.places.append(Place(node.buffer, node.indices))

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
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
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessStore, BufferAccess, Mutator, Visitor, updated
