format: 1
arm: unified
written_by: model
attempts:
  two-windows:
    edits:
    - old: |2
                    if node.buffer is tile.source:
      new: |2
                    if node.buffer is tile.source and box is not None and contains(tile.box, box):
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
                tiles += make_tiles(param, [site for site in found.sites if site.buffer is param], param in found.written)
    - old: |2
            sites = SiteFinder(nest).sites
            tiles = []
      new: |2
            found = SiteFinder(nest)
            tiles: list[Tile] = []
    - old: |2


        def choose_tiles(nest: Stmt, params: Sequence[Buffer]) -> list[Tile]:
      new: |2


        def make_tiles(source: Buffer, sites: Sequence[Site], written: bool) -> list[Tile]:
            """One tile for all the sites of `source` or, failing that, one for each window that is worth it."""
            whole = make_tile(source, sites)
            if whole is not None:
                return [whole]
            boxes = [site.box for site in sites if site.box is not None]
            if len(boxes) < len(sites):
                return []
            # Disjoint boxes pack well only if they fill their hull, so packing brings no overlap back.
            windows = coalesce(coalesce(boxes, overlap) if written else boxes, pack_well)
            groups: dict[Box, list[Site]] = {}
            for site, box in zip(sites, boxes, strict=True):
                home = next(window for window in windows if contains(window, box))
                groups.setdefault(home, []).append(site)
            tiles = [make_tile(source, group) for group in groups.values()]
            return [tile for tile in tiles if tile is not None]


        def choose_tiles(nest: Stmt, params: Sequence[Buffer]) -> list[Tile]:
    - old: |2
                self.visit_stmt(stmt)
      new: |2
                self.visit_stmt(stmt)

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                self.written.add(node.buffer)
    - old: |2
                self.sites: list[Site] = []
                self.loops: list[For] = []
                self.guards = 0
      new: |2
                self.sites: list[Site] = []
                self.loops: list[For] = []
                self.written: set[Buffer] = set()
                self.guards = 0
    - old: |2
                bounds = [interval(index, self.loops) for index in self.indices]
                known = tuple(each for each in bounds if each is not None)
                return known if len(known) == len(bounds) else None
      new: |2
                return box_of(self.indices, self.loops)
    - old: |2


        def trip_count(loop: For) -> int:
      new: |2


        def contains(outer: Box, inner: Box) -> bool:
            return hull([outer, inner]) == outer


        def overlap(first: Box, second: Box) -> bool:
            return all(a[0] <= b[1] and b[0] <= a[1] for a, b in zip(first, second, strict=True))


        def pack_well(first: Box, second: Box) -> bool:
            """Whether one tile holds both boxes in no more room than two would take."""
            return volume(hull([first, second])) <= min(CAPACITY, volume(first) + volume(second))


        def coalesce(boxes: Sequence[Box], together: Callable[[Box, Box], bool]) -> list[Box]:
            """Replace two boxes by their hull for as long as any two belong `together`."""
            done: list[Box] = []
            for box in boxes:
                while partners := [other for other in done if together(other, box)]:
                    done.remove(partners[0])
                    box = hull([partners[0], box])
                done.append(box)
            return done


        def box_of(indices: Sequence[Expr], loops: Sequence[For]) -> Box | None:
            bounds = [interval(index, loops) for index in indices]
            known = tuple(each for each in bounds if each is not None)
            return known if len(known) == len(bounds) else None


        def trip_count(loop: For) -> int:
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.

        If one tile will not do for a parameter, each window through which the loop uses it may get its own. The
        windows of a parameter that the loop writes never overlap, so that each element has a single home.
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
                tile = make_tile(param, [site for site in sites if site.buffer is param])
      new: |2
                sites = [site for site in found.sites if site.buffer is param]
                if param not in found.written:
                    # The tile and the parameter stay equal, so a lookup may read the one beside the other.
                    sites = [site for site in sites if site.box is not None]
                tile = make_tile(param, sites)
    - old: |2
            sites = SiteFinder(nest).sites
      new: |2
            found = SiteFinder(nest)
    - old: |2
                self.visit_stmt(stmt)
      new: |2
                self.visit_stmt(stmt)

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                self.written.add(node.buffer)
    - old: |2
                self.sites: list[Site] = []
                self.loops: list[For] = []
                self.guards = 0
      new: |2
                self.sites: list[Site] = []
                self.loops: list[For] = []
                self.written: set[Buffer] = set()
                self.guards = 0
    - old: |2
                bounds = [interval(index, self.loops) for index in self.indices]
                known = tuple(each for each in bounds if each is not None)
                return known if len(known) == len(bounds) else None
      new: |2
                return box_of(self.indices, self.loops)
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

        An access whose index has no known range goes on using the parameter. It may touch any element, so the other
        accesses get a tile beside it only if the loop never writes the parameter.
  coefficient-traffic:
    edits:
    - old: |2
            after = [tile.copy_out() for tile in tiles]
      new: |2
            after = [tile.copy_out() for tile in tiles if tile.written]
    - old: |2
                tile = make_tile(param, [site for site in sites if site.buffer is param])
      new: |2
                tile = make_tile(param, [site for site in found.sites if site.buffer is param], param in found.written)
    - old: |2
            sites = SiteFinder(nest).sites
      new: |2
            found = SiteFinder(nest)
    - old: |2
            return Tile(source, box, allocation(f"{source.name}_tile", source.dtype, shape), saving)
      new: |2
            return Tile(source, box, allocation(f"{source.name}_tile", source.dtype, shape), saving, written)
    - old: |2
            saving = sum(site.weight for site in sites) - 2 * volume(box)
      new: |2
            copies = 2 if written else 1
            saving = sum(site.weight for site in sites) - copies * volume(box)
    - old: |
        def make_tile(source: Buffer, sites: Sequence[Site]) -> Tile | None:
      new: |
        def make_tile(source: Buffer, sites: Sequence[Site], written: bool) -> Tile | None:
    - old: |2
            saving: float
      new: |2
            saving: float
            written: bool
    - old: |2
                self.visit_stmt(stmt)
      new: |2
                self.visit_stmt(stmt)

            def visit_access_store(self, node: AccessStore) -> None:
                node.visit_children(self)
                self.written.add(node.buffer)
    - old: |2
                self.sites: list[Site] = []
                self.loops: list[For] = []
                self.guards = 0
      new: |2
                self.sites: list[Site] = []
                self.loops: list[For] = []
                self.written: set[Buffer] = set()
                self.guards = 0
    - old: |
        copied into a tile before the loop, the loop works on the tile, and the tile is copied back afterwards.
      new: |
        copied into a tile before the loop, and the loop works on the tile. A tile that the loop may write is copied
        back afterwards.
  data-facts:
    edits:
    - old: |2

            def visit_for(self, node: For) -> Stmt:
                start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
      new: |2

            def visit_for(self, node: For) -> Stmt:
                # A store anywhere in the body comes before all of the next iteration.
                self.forget(node)
                start, stop = self.visit_expr(node.start), self.visit_expr(node.stop)
    - old: |2
                return arm

            def visit_for(self, node: For) -> Stmt:
      new: |2
                return arm

            def forget(self, stmt: Stmt) -> None:
                """Drop the facts that may no longer hold once `stmt` has run."""
                effects = Effects(stmt)
                self.facts = [(fact, value) for fact, value in self.facts if not effects.may_change(fact)]

            def visit_seq(self, node: Seq) -> Seq:
                stmts: list[Stmt] = []
                for stmt in node.stmts:
                    stmts.append(self.visit_stmt(stmt))
                    self.forget(stmts[-1])
                return Seq(tuple(stmts))

            def visit_for(self, node: For) -> Stmt:
    - old: |2
                self.facts = [*outer, *[(fact, value) for fact in learnt if is_arithmetic(fact)]]
      new: |2
                self.facts = [*outer, *[(fact, value) for fact in learnt]]
    - old: |2
                self.buffers.add(node.buffer)
      new: |2
                self.buffers.add(node.buffer)


        class Effects(Visitor):
            """What running a statement may do to memory. At a barrier, other threads may have written anything."""

            def __init__(self, stmt: Stmt) -> None:
                self.written: set[Buffer] = set()
                self.has_barrier = False
                self.visit_seq(Seq((stmt,)))

            def may_change(self, expr: Expr) -> bool:
                return any(self.has_barrier or buffer in self.written for buffer in Uses(expr).buffers)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_access_store(self, node: AccessStore) -> None:
                self.written.add(node.buffer)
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
        3. A condition or a mask is dropped if the loops' ranges, or the branches around it, decide it. What a
           branch tells about data holds only until that data may have changed.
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
            """What running a statement may do to memory. At a barrier, other threads may have written anything."""

            def __init__(self, stmt: Stmt) -> None:
                self.written: set[Buffer] = set()
                self.has_barrier = False
                self.visit_seq(Seq((stmt,)))

            def may_change(self, expr: Expr) -> bool:
                return any(self.has_barrier or buffer in self.written for buffer in Uses(expr).buffers)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_access_store(self, node: AccessStore) -> None:
                self.written.add(node.buffer)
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
            """The buffers that a statement writes or allocates. At a barrier, other threads may have written anything."""

            def __init__(self, stmt: Stmt) -> None:
                self.changed: set[Buffer] = set()
                self.has_barrier = False
                self.visit_seq(Seq((stmt,)))

            def may_change(self, expr: Expr) -> bool:
                return any(self.has_barrier or buffer in self.changed for buffer in Uses(expr).buffers)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                self.changed.add(buffer)

            def visit_access_store(self, node: AccessStore) -> None:
                self.changed.add(node.buffer)


        def is_arithmetic(expr: Expr) -> bool:
    - old: |2
            And,
      new: |2
            And,
            Barrier,
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessStore, BufferAccess, Mutator, Visitor, updated
  indirect-base:
    edits:
    - old: |2
                    return node
                return updated(node, indices=tuple(map(self.extract, node.indices)))
      new: |2
                    return node.mutate_children(self)
                # `extract` walks the indices itself. It gets them unchanged, since `certain` knows them by identity.
                return updated(node, indices=tuple(self.extract(index, index in self.certain) for index in node.indices))
    - old: |2
                node = node.mutate_children(self)
      new: ''
    - old: |2
                    return type(index)(self.extract(index.a), self.extract(index.b))
      new: |2
                    return type(index)(self.extract(index.a, certain), self.extract(index.b, certain))
    - old: |2
                if self.is_invariant(index):
      new: |2
                if (certain or is_arithmetic(index)) and self.is_invariant(index):
    - old: |2
            def extract(self, index: Expr) -> Expr:
      new: |2
            def extract(self, index: Expr, certain: bool) -> Expr:
    - old: |2
                return is_arithmetic(expr) and self.inside.defined.isdisjoint(Summary(expr).uses)
      new: |2
                return self.inside.defined.isdisjoint(Summary(expr).uses) and not self.effects.may_change(expr)
    - old: |2
                self.inside = Summary(loop)
      new: |2
                self.inside = Summary(loop)
                self.effects = Effects(loop)
                self.certain = set(certain_nodes(loop))
    - old: |2
            What stands under a branch or a mask stays there, since it may be undefined where that is off.
      new: |2
            What stands under a branch or a mask stays there, since it may be undefined where that is off. A lookup
            moves only if the loop cannot change what it reads, and is certain to evaluate the index that holds it.
    - old: |2
            return isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm) and loop.start.value < loop.stop.value
      new: |2
            return isinstance(loop.start, IntImm) and isinstance(loop.stop, IntImm) and loop.start.value < loop.stop.value


        def certain_children(node: Expr | Stmt) -> tuple[Expr | Stmt, ...]:
            """The children that are sure to be evaluated whenever `node` is."""
            if isinstance(node, Seq):
                return node.stmts
            if isinstance(node, For):
                return (node.body,) if always_runs(node) else ()
            if isinstance(node, If | IfThenElse):
                return (node.condition,)
            if isinstance(node, AccessLoad | AccessStore):
                address = node.indices if node.predicate is None else (node.predicate,)
                return (node.value, *address) if isinstance(node, AccessStore) else address
            if isinstance(node, Binary):
                return (node.a, node.b)
            if isinstance(node, Select):
                return (node.condition, node.then, node.otherwise)
            if isinstance(node, Ramp):
                return (node.base, node.stride)
            if isinstance(node, Call):
                return tuple(node.args)
            if isinstance(node, Bind | Evaluate | Not | Cast | Broadcast):
                return (node.value,)
            return ()


        def certain_nodes(node: Expr | Stmt) -> Iterator[Expr | Stmt]:
            """`node`, and all below it that is sure to be evaluated with it."""
            yield node
            for child in certain_children(node):
                yield from certain_nodes(child)
    - old: |2


        def is_arithmetic(expr: Expr) -> bool:
      new: |2


        class Effects(Visitor):
            """The buffers that a statement writes or allocates. At a barrier, other threads may have written anything."""

            def __init__(self, stmt: Stmt) -> None:
                self.changed: set[Buffer] = set()
                self.has_barrier = False
                self.visit_seq(Seq((stmt,)))

            def may_change(self, expr: Expr) -> bool:
                return any(self.has_barrier or buffer in self.changed for buffer in Summary(expr).buffers)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
                self.changed.add(buffer)

            def visit_access_store(self, node: AccessStore) -> None:
                self.changed.add(node.buffer)


        def is_arithmetic(expr: Expr) -> bool:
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
        from collections.abc import Iterator, Mapping
  shared-lookups:
    edits:
    - old: |2
                if is_arithmetic(binding.value):
                    self.available = [*self.available, binding]
      new: |2
                self.available = [*self.available, binding]
    - old: |2
                self.available = outer
                return node
      new: |2
                self.available = outer
                return Seq(tuple(stmts))

            def visit_for(self, node: For) -> Stmt:
                # A store anywhere in the body comes before all of the next iteration.
                self.forget(node)
                return super().visit_for(node)
    - old: |2
                node = super().visit_seq(node)
      new: |2
                stmts: list[Stmt] = []
                for stmt in node.stmts:
                    stmts.append(self.visit_stmt(stmt))
                    self.forget(stmt)
    - old: |2
                self.twins: dict[Var, Var] = {}
      new: |2
                self.twins: dict[Var, Var] = {}

            def forget(self, stmt: Stmt) -> None:
                """Drop the bindings whose expression may give something else once `stmt` has run."""
                effects = Effects(stmt)
                self.available = [binding for binding in self.available if not effects.may_change(binding.value)]
    - old: |2
            """Step 2."""
      new: |2
            """Step 2. A binding that reads memory is available only until that memory may have changed."""
    - old: |2
                self.places.append((node.buffer, node.indices))
      new: |2
                self.places.append((node.buffer, node.indices))


        class Effects(Visitor):
            """What running a statement may do to memory. At a barrier, other threads may have written anything."""

            def __init__(self, stmt: Stmt) -> None:
                self.written: set[Buffer] = set()
                self.has_barrier = False
                self.visit_seq(Seq((stmt,)))

            def may_change(self, expr: Expr) -> bool:
                return any(self.has_barrier or buffer in self.written for buffer in Summary(expr).buffers)

            def visit_seq(self, node: Seq) -> None:
                super().visit_seq(node)
                self.has_barrier |= any(isinstance(stmt, Barrier) for stmt in node.stmts)

            def visit_access_store(self, node: AccessStore) -> None:
                self.written.add(node.buffer)
    - old: |
        from bufir.ir import Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal
      new: |
        from bufir.ir import Barrier, Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal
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


        class Effects(Visitor):
            """What a statement does with memory."""

            def __init__(self, stmt: Stmt) -> None:
                self.loads: list[AccessLoad] = []
                self.written: set[Buffer] = set()
                self.allocated: set[Buffer] = set()
                self.has_barrier = False
                self.visit_seq(Seq((stmt,)))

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
                self.written.add(node.buffer)


        def covers(store: AccessStore, load: AccessLoad) -> bool:
            """Whether `store` is sure to have written all that the later `load` reads."""
            if store.buffer is not load.buffer or store.predicate is not None:
                return False
            return all(is_arithmetic(a) and structural_equal(a, b) for a, b in zip(store.indices, load.indices, strict=True))


        def is_idempotent(body: Seq) -> bool:
            """Whether running `body` again is sure to change nothing, since no run reads what an earlier run wrote."""
            effects = Effects(body)
            if effects.has_barrier:
                return False
            carried = effects.written - effects.allocated
            stores: list[AccessStore] = []
            for stmt in body.stmts:
                for load in Effects(stmt).loads:
                    if load.buffer in carried and not any(covers(store, load) for store in stores):
                        return False
                if isinstance(stmt, AccessStore):
                    stores.append(stmt)
            return True


        class Collapser(Mutator):
            """Step 1. The body of a loop that may not run at all stays under a test of its bounds."""

            def visit_for(self, node: For) -> Stmt:
                loop = updated(node, body=self.visit_seq(node.body))
                if loop.var in Summary(loop.body).uses or not is_idempotent(loop.body):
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
        from bufir.ir import LT, Barrier, Binary, Bind, Buffer, Expr, For, Function, If, IntImm, Seq, Stmt, Var, structural_equal
    - old: |
        from arm_unified import BufferAccess, Mutator, Visitor, updated
      new: |
        from arm_unified import AccessLoad, AccessStore, BufferAccess, Mutator, Visitor, updated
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

            A statement between the loops cannot change the bounds: `can_overtake` counts them as part of `first`.
            """
            if Footprint(first.start, first.stop).buffers & Footprint(first, second).written:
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
