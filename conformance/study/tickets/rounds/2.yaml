format: 1
purpose: calibration
summary: No reminder about results, and goals that reach further, so that refusing every changed buffer often falls short.
tickets:
  - id: halo
    pass: stage_tiles
    goal: |
      At the border of a stencil, a mask keeps an index inside its parameter, and the box that runs past the edge blocks the
      tile. Give the tile a margin of zeros there instead, so that the loop below gets a tile and no mask is left.
    cases:
      - body: |
          for i in range(8):
              for j in range(3):
                  B[i] = B[i] + A.vload([j - 1], predicate=j - 1 >= 0)
        at_most: {A: 4, masks: 0}
    hazards:
      - body: |
          for i in range(8):
              for j in range(3):
                  A.vstore([j - 1], C[i] + j, predicate=j - 1 >= 0)
      - body: |
          for i in range(8):
              for j in range(3):
                  B[i] = B[i] + A.vload([j - 1], predicate=j - 1 >= 0)
                  A.vstore([j - 1], i, predicate=j - 1 >= 0)
    solution:
      - {old: "or not fits_in(box, source):", new: "or not (fits_in(box, source) or all(s.predicate for s in sites)):"}
      - old: "        if tile is not None:\n"
        new: "        if tile is not None and (fits_in(tile.box, param) or param not in written(nest)):\n"
      - old: "return self.sweep(lambda at: BufferStore(self.buffer, self.local(at), BufferLoad(self.source, at)))"
        new: |-
          zeros = self.sweep(lambda at: BufferStore(self.buffer, self.local(at), IntImm(0)))
                  copy = self.sweep(lambda at: BufferStore(self.buffer, self.local(at), BufferLoad(self.source, at)), True)
                  return Seq((zeros, copy))
      - {old: "self.local(at))))\n\n\ndef make", new: "self.local(at))), inside=True)\n\n\ndef make"}
      - {old: "Stmt]) -> Stmt:\n        \"\"\"A nest", new: "Stmt], inside: bool = False) -> Stmt:\n        \"\"\"A nest"}
      - {old: "IntImm(low), IntImm(high + 1)", new: "IntImm(max(low, 0) if inside else low), IntImm(high + 1)"}
      - old: "                return updated(node, buffer"
        new: |2-
                          node = node if fits_in(tile.box, tile.source) else updated(node, predicate=None)
                          return updated(node, buffer
    slip:
      - {old: "written(nest)", new: "()"}

  - id: tile-across-nests
    pass: stage_tiles
    goal: |
      Two nests that use the same box of a parameter each pay for a tile of their own, even with only a statement or two between
      them. Let one tile serve both, so that `A[0]` and `A[1]` below cost no more than one tile does.
    cases:
      - body: |
          for i in range(8):
              for j in range(2):
                  B[i] = B[i] + A[j]
          M[0, 0] = A[5]
          for i in range(8):
              for j in range(2):
                  C[i] = C[i] * A[j]
        at_most: {A: 5}
    hazards:
      - body: |
          for i in range(8):
              for j in range(2):
                  B[i] = B[i] + A[j]
          A[P[1]] = 9
          for i in range(8):
              for j in range(2):
                  C[i] = C[i] * A[j]
      - body: |
          for i in range(8):
              for j in range(2):
                  A[j] = A[j] + C[i]
          M[0, 0] = A[P[3]]
          for i in range(8):
              for j in range(2):
                  B[i] = B[i] * A[j]
      - body: |
          for i in range(8):
              for j in range(2):
                  B[i] = B[i] + A[j]
          M[0, 0] = A[5]
          for i in range(8):
              for j in range(2):
                  A[j] = A[j] + C[i]
    solution:
      - old: "    body: list[Stmt] = []\n"
        new: |2
              for param in function.buffer_params:
                  stmts = function.body.stmts
                  nests = [stmt for stmt in stmts if isinstance(stmt, For)]
                  tile = make_tile(param, [site for site in SiteFinder(Seq(tuple(nests))).sites if site.buffer is param])
                  if tile and len(nests) > 1 and param not in written(function.body):
                      shared = [Redirector([tile]).visit_stmt(stmt) if stmt in nests else stmt for stmt in stmts]
                      function = updated(function, body=Seq((AllocBuffer(tile.buffer), tile.copy_in(), *shared)))
              body: list[Stmt] = []
    slip:
      - {old: "written(function.body)", new: "()"}

  - id: pinned-element
    pass: stage_tiles
    goal: |
      A loop that walks a whole parameter and also keeps coming back to one fixed element of it gets no tile, as the box is too
      big. Give the fixed element a tile of its own, whenever that is possible.
    cases:
      - body: |
          for i in range(8):
              B[i] = A[i] * A[0]
        at_most: {A: 10}
    hazards:
      - body: |
          for i in range(8):
              A[i] = A[i] * A[2]
      - body: |
          for i in range(8):
              A[5] = A[5] + A[i]
      - body: |
          for i in range(7):
              A[7] = A[7] + A[i]
        at_most: {A: 9}
      - body: |
          for i in range(1, 8):
              A[i] = A[i] * A[0]
        at_most: {A: 16}
    solution:
      - old: "        tile = make_tile(param, [site for site in sites if site.buffer is param])\n"
        new: |2
                  own = [site for site in sites if site.buffer is param]
                  tile = make_tile(param, own)
                  for point in [site.box for site in own if site.box and volume(site.box) == 1 and not tile][:1]:
                      others = [site.box for site in own if site.box != point]
                      if param not in written(nest) or all(box and hull([box, point]) != box for box in others):
                          tile = make_tile(param, [site for site in own if site.box == point])
      - old: "            if node.buffer is tile.source:\n"
        new: |2
                      box = Site(node.buffer, node.indices, None, tuple(self.loops), False).box
                      if node.buffer is tile.source and box is not None and hull([box, tile.box]) == tile.box:
    slip:
      - {old: "written(nest)", new: "()"}

  - id: masked-tail
    pass: simplify_guards
    goal: |
      Padding leaves loops whose last iterations are masked off by a test of the counter against a constant, and do nothing. Stop
      such a loop early. The one below should run five times, and so needs no masks.
    cases:
      - body: |
          for i in range(8):
              B.vstore([i], A.vload([i], predicate=i < 5) + C[i], predicate=i < 5)
        at_most: {masks: 0, C: 5}
    hazards:
      - body: |
          for i in range(8):
              B[i] = A.vload([i], predicate=i < 5) + C[i]
      - body: |
          for i in range(8):
              B.vstore([i], A[i], predicate=i < 5)
              C[i] = A.vload([i], predicate=i < 5)
      - body: |
          for i in range(8):
              B.vstore([i], A.vload([i], predicate=i < 3) + C[i], predicate=i < 6)
        at_most: {C: 6}
    solution:
      - old: "        if not always_runs(loop):\n"
        new: |2
                  masks = [store.predicate for store in Stores(loop).found]
                  ends = [m.b.value for m in masks if isinstance(m, LT) and m.a is loop.var and isinstance(m.b, IntImm)]
                  if ends and len(ends) == len(masks) and isinstance(loop.stop, IntImm):
                      loop = updated(loop, stop=IntImm(min(max(ends), loop.stop.value)))
                  if not always_runs(loop):
    slip:
      - {old: "if ends and len(ends) == len(masks)", new: "if ends"}

  - id: scratch-masks
    pass: simplify_guards
    goal: |
      Masks on a scratch allocation protect nothing when it is big enough for all iterations and nobody can see its tail. Take
      off those that can go. Below, only the masks on `A` and `B` should stay.
    cases:
      - body: |
          X = T.alloc_buffer((8,), "int32")
          for i in range(8):
              X.vstore([i], A.vload([i], predicate=i < 5) + 1, predicate=i < 5)
          for i in range(8):
              B.vstore([i], X.vload([i], predicate=i < 5), predicate=i < 5)
        at_most: {masks: 2}
    hazards:
      - body: |
          X = T.alloc_buffer((8,), "int32")
          for i in range(8):
              X.vstore([i], A.vload([i], predicate=i < 5) + 1, predicate=i < 5)
          for i in range(8):
              B[i] = X.vload([i], predicate=i < 5)
      - body: |
          X = T.alloc_buffer((8,), "int32")
          for i in range(8):
              X[i] = C[i]
          for i in range(8):
              X.vstore([i], A[i], predicate=i < 5)
          for i in range(8):
              B[i] = X[i]
    solution:
      - old: "def simplify_guards(function: Function) -> Function:\n"
        new: |
          def unmasked(function: Function) -> Function:
              stores = Stores(function.body).found

              class Unmasker(Mutator):
                  def visit_access(self, node: LoadOrStore) -> LoadOrStore:
                      node = node.mutate_children(self)
                      return updated(node, predicate=None) if node.buffer is scratch else node

              for scratch in Uses(function.body).buffers - set(function.buffer_params):
                  if all(store.predicate for store in stores if scratch in Uses(store).buffers):
                      function = Unmasker().visit_function(function)
              return function


          def simplify_guards(function: Function) -> Function:
              function = unmasked(function)
    slip:
      - {old: "all(store.predicate for", new: "any(store.predicate for"}

  - id: common-head
    pass: simplify_guards
    goal: |
      When both arms of a branch begin with the same statement, do that statement once, ahead of the branch.
    cases:
      - body: |
          for i in range(8):
              if C[i] > 0:
                  B[i] = C[i]
                  A[i] = 1
              else:
                  B[i] = C[i]
                  A[i] = 2
        at_most: {B: 8}
    hazards:
      - body: |
          for i in range(8):
              if C[i] > 0:
                  C[i] = -A[i]
                  B[i] = 1
              else:
                  C[i] = -A[i]
                  B[i] = 2
      - body: |
          for i in range(8):
              if A[P[i]] > 2:
                  P[i] = 3
                  B[i] = 1
              else:
                  P[i] = 3
    solution:
      - old: "    def agree(self"
        new: |2-
              def visit_if(self, node: If) -> Stmt:
                  then, otherwise = node.then.stmts, node.otherwise.stmts
                  if then and otherwise and structural_equal(then[0], otherwise[0]):
                      if Uses(node.condition).buffers.isdisjoint(written(then[0])):
                          return Seq((then[0], self.visit_if(If(node.condition, Seq(then[1:]), Seq(otherwise[1:])))))
                  return super().visit_if(node)

              def agree(self
    slip:
      - {old: "written(then[0])", new: "()"}

  - id: invariant-elements
    pass: hoist_invariants
    goal: |
      An element that is the same one in all iterations, such as `A[0]` below, is fetched in each of them. Fetch it once.
    cases:
      - body: |
          for i in range(8):
              B[i] = A[0] * A[i]
        at_most: {A: 9}
    hazards:
      - body: |
          for i in range(8):
              C[0] = C[0] + A[1] * B[i]
        at_most: {A: 1}
      - body: |
          for i in range(8):
              A[i] = A[2] * B[i]
      - body: |
          for i in range(4):
              B[i] = A[P[0]]
              P[0] = i
    solution:
      - {old: "self.inside = Summary(loop)", new: "self.inside, self.changed = Summary(loop), written(loop)"}
      - old: "    def visit_if(self, node: If) -> Stmt:\n"
        new: |2
              def visit_buffer_load(self, node: Expr) -> Expr:
                  uses = Summary(node)
                  if self.changed.isdisjoint(uses.buffers) and self.inside.defined.isdisjoint(uses.uses):
                      return self.name_for(node)
                  return super().visit_buffer_load(node)

              def visit_if(self, node: If) -> Stmt:
    slip:
      - {old: "written(loop)", new: "set()"}

  - id: one-lookup
    pass: hoist_invariants
    goal: |
      Neighbouring statements often look up the same index in a table. Look it up once, so that the loop below evaluates `P[i]`
      once in each iteration.
    cases:
      - body: |
          for i in range(8):
              B[P[i]] = A[P[i]]
              C[P[i]] = i
        at_most: {P: 8}
    hazards:
      - body: |
          for i in range(8):
              B[P[i]] = i
              P[i] = A[i]
              C[P[i]] = i
      - body: |
          for i in range(8):
              P[P[i]] = 7 - i
              C[P[i]] = i
    solution:
      - old: "def hoist_invariants(function: Function) -> Function:\n    for step in (Hoister,"
        new: |-
          class Lookups(IndexExtractor):
              def is_invariant(self, expr: Expr) -> bool:
                  return not is_arithmetic(expr) and self.changed.isdisjoint(Summary(expr).buffers)


          class Sharer(Mutator):
              def visit_for(self, node: For) -> Stmt:
                  if len(Stores(node).found) < len(node.body.stmts) or Summary(node.body).defined:
                      return super().visit_for(node)
                  lookups = Lookups(node)
                  lookups.changed = written(node)
                  body = lookups.visit_seq(node.body)
                  return updated(node, body=Seq((*lookups.bindings, body)))


          def hoist_invariants(function: Function) -> Function:
              for step in (Sharer, Hoister,
    slip:
      - {old: "written(node)", new: "set()"}

  - id: inline-elements
    pass: hoist_invariants
    goal: |
      A variable that is used once is only inlined if it holds arithmetic. Inline the others too, so that no variable is left below.
    cases:
      - body: |
          for i in range(8):
              x: T.let = A[i]
              C[i] = A[i] * 2
              B[i] = x + 1
        at_most: {binds: 0}
    hazards:
      - body: |
          for i in range(4):
              x: T.let = A[i]
              A[i] = A[7 - i]
              A[7 - i] = x
      - body: |
          for i in range(8):
              x: T.let = A[i]
              A[i] = x + 1
        at_most: {binds: 0}
      - body: |
          for i in range(8):
              x: T.let = A[i]
              y: T.let = x + 1
              A[i] = 0
              B[i] = y
    solution:
      - old: "and is_arithmetic(stmt.value):"
        new: "and written(*rest[: rest.index(users[0])]).isdisjoint(Summary(stmt.value).buffers):"
    slip:
      - {old: "written(*rest[: rest.index(users[0])])", new: "set()"}

  - id: look-ahead
    pass: fuse_loops
    goal: |
      Loops that use one buffer at different distances from the counter are never joined. Join them whenever the order of the
      iterations allows it, as below.
    cases:
      - body: |
          for i in range(7):
              B[i] = A[i]
          for j in range(7):
              C[j] = A[j + 1] - B[j]
        at_most: {loops: 1}
    hazards:
      - body: |
          for i in range(7):
              A[i] = B[i]
          for j in range(7):
              C[j] = A[j + 1]
      - body: |
          for i in range(7):
              B[i] = A[i]
          for j in range(7):
              A[j + 1] = C[j]
      - body: |
          for i in range(7):
              B[i] = A[i + 1]
          for j in range(7):
              A[j] = C[j]
        at_most: {loops: 1}
    solution:
      - old: "        if not common_slices(places, counter):\n"
        new: |2
                  pairs = [(a.slices(counter), b.slices(counter)) for a in early.of(buffer) for b in late.of(buffer)]
                  trails = all(any(x == y and ahead >= behind for x, ahead in a for y, behind in b) for a, b in pairs)
                  if buffer in written(first, second) and not trails:
    slip:
      - {old: "written(first, second)", new: "()"}

  - id: mirrored
    pass: fuse_loops
    goal: |
      A loop that walks a buffer backwards is not joined to one that walks it forwards. Turn the second loop round where that
      lets them be joined, as below.
    cases:
      - body: |
          for i in range(8):
              B[i] = A[i] + 1
          for j in range(8):
              C[j] = B[7 - j] * M[0, 0]
        at_most: {loops: 1}
    hazards:
      - body: |
          for i in range(8):
              B[i] = A[i] + 1
          for j in range(8):
              M[0, 0] = B[7 - j] * C[j]
      - body: |
          for i in range(8):
              B[i] = A[i] + 1
          for j in range(8):
              C[P[j]] = B[7 - j]
    solution:
      - old: "    if not interleavable(first.body, body, first.var):\n"
        new: |2
              def mirrors(expr: Expr) -> bool:
                  return isinstance(expr, Sub) and expr.b is second.var and structural_equal(expr.a, last)

              class Mirror(Renamer):
                  def visit_binary(self, node: Expr) -> Expr:
                      return first.var if mirrors(node) else super().visit_binary(node)

              if not interleavable(first.body, body, first.var) and isinstance(first.stop, IntImm):
                  last = IntImm(first.start.value + first.stop.value - 1)
                  if all(common_slices(Footprint(second).of(buffer), second.var) for buffer in written(second)):
                      body = Mirror(second.var, Sub(last, first.var)).visit_seq(second.body)
              if not interleavable(first.body, body, first.var):
    slip:
      - {old: "written(second)", new: "()"}

  - id: across-a-loop
    pass: fuse_loops
    goal: |
      A loop of another length that stands between two loops keeps them apart. Get it out of the way, to either side, so that
      the first and the last loop below are joined.
    cases:
      - body: |
          for i in range(8):
              B[i] = A[i] + 1
          for k in range(4):
              M[0, k] = A[k + 2]
          for j in range(8):
              C[j] = B[j] * A[j]
        at_most: {loops: 2}
    hazards:
      - body: |
          for i in range(8):
              B[i] = A[i] + 1
          for k in range(4):
              A[k + 2] = M[0, k]
          for j in range(8):
              C[j] = B[j] * A[j]
      - body: |
          for i in range(8):
              B[i] = A[i] + 1
          for k in range(4):
              M[0, k] = B[k + 2]
          for j in range(8):
              C[j] = B[j] * M[0, 1]
      - body: |
          for i in range(8):
              B[i] = A[i] + 1
          for k in range(4):
              M[0, k] = B[k + 2]
          for j in range(8):
              C[j] = B[j] * A[j]
        at_most: {loops: 2}
    solution:
      - old: |2
              if isinstance(stmt, For):
                  return False
              return Footprint(stmt).buffers.isdisjoint(Footprint(loop).buffers)
        new: "    return written(stmt, loop).isdisjoint(Footprint(stmt).buffers & Footprint(loop).buffers)\n"
      - old: "            if isinstance(first, For) and all(can_overtake(stmt, first) for stmt in between):\n"
        new: |2
                      if isinstance(first, For) and all(isinstance(s, For) and can_overtake(s, loop) for s in between):
                          if both := joined(first, loop):
                              done[at] = both
                              return True
                      if isinstance(first, For) and all(can_overtake(stmt, first) for stmt in between):
    slip:
      - {old: "written(stmt, loop)", new: "set()"}
