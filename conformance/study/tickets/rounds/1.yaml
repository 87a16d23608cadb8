format: 1
purpose: calibration
summary: A new feature, with an example and a reminder that results must not change.
tickets:
  - id: two-windows
    pass: stage_tiles
    goal: |
      A parameter that a loop uses through several small windows gets no tile, because the box around all the windows is too
      big. Give the windows tiles of their own, so that the loop below no longer goes to `A`. Results must not change.
    cases:
      - body: |
          for i in range(8):
              for j in range(3):
                  B[i] = B[i] + A[j] * A[j + 5]
        at_most: {A: 12}
      - body: |
          for i in range(8):
              for j in range(2):
                  B[i] = B[i] + M[0, j] - M[3, j + 2]
        at_most: {M: 8}
    hazards:
      - body: |
          for i in range(8):
              for j in range(3):
                  A[j + 2] = A[j] + i
      - body: |
          for i in range(8):
              for j in range(3):
                  B[i] = B[i] + A[j]
                  A[j + 2] = B[i] % 7
    solution:
      - old: "        tile = make_tile(param, [site for site in sites if site.buffer is param])\n"
        new: |2
                  own = [site for site in sites if site.buffer is param]
                  tile = make_tile(param, own)
                  if tile is None and param not in written(nest):
                      boxes = dict.fromkeys(site.box for site in own)
                      windows = [make_tile(param, [site for site in own if site.box == box]) for box in boxes]
                      tiles += [window for window in windows if window]
      - old: "            if node.buffer is tile.source:\n"
        new: |2
                      box = Site(node.buffer, node.indices, None, tuple(self.loops), False).box
                      if node.buffer is tile.source and box is not None and hull([box, tile.box]) == tile.box:
    slip:
      - {old: "written(nest)", new: "()"}

  - id: beside-a-lookup
    pass: stage_tiles
    goal: |
      One access whose index has no known range keeps a whole parameter out of the tiles. Let the other accesses have a tile
      all the same, while that one goes on using the parameter. Below, only `A[P[i]]` should still go to `A` inside the loop.
      Results must not change.
    cases:
      - body: |
          for i in range(8):
              for j in range(2):
                  B[i] = B[i] + A[j] * A[P[i]]
        at_most: {A: 20}
      - body: |
          for i in range(8):
              C[i] = B[3] - B[P[i]]
        at_most: {B: 10}
    hazards:
      - body: |
          for i in range(8):
              A[P[i]] = A[1] + A[2] + i
      - body: |
          for i in range(8):
              B[2] = B[2] + B[P[i]]
    solution:
      - old: "        tile = make_tile(param, [site for site in sites if site.buffer is param])\n"
        new: |2
                  stable = param not in written(nest)
                  tile = make_tile(param, [s for s in sites if s.buffer is param and not (stable and s.box is None)])
      - old: "            if node.buffer is tile.source:\n"
        new: |2
                      box = Site(node.buffer, node.indices, None, tuple(self.loops), False).box
                      if node.buffer is tile.source and box is not None:
    slip:
      - {old: "written(nest)", new: "()"}

  - id: coefficient-traffic
    pass: stage_tiles
    goal: |
      The profile of the loop below shows 4 transfers for `A`, whose two coefficients need only 2. Make tiles such as this one
      cost a single transfer for each element. Results must not change.
    cases:
      - body: |
          for i in range(8):
              for j in range(2):
                  B[i] = B[i] + A[j] * C[i]
        at_most: {A: 2}
      - body: |
          for i in range(8):
              B[i] = M[1, 1] * i + M[1, 2]
        at_most: {M: 2}
    hazards:
      - body: |
          for i in range(8):
              for j in range(2):
                  A[j] = A[j] + C[i]
      - body: |
          for i in range(8):
              if C[i] > 10:
                  A[P[0] * 0 + 1] = i
              M[0, 0] = M[0, 1] + i
    solution:
      - {old: "tile.copy_out() for tile in tiles", new: "tile.copy_out() for tile in tiles if tile.source in written(nest)"}
    slip:
      - {old: "written(nest)", new: "()"}

  - id: data-facts
    pass: simplify_guards
    goal: |
      A mask survives inside a branch on the very same test if that test depends on data. Drop it there too, as in the loop
      below. Results must not change.
    cases:
      - body: |
          for i in range(8):
              if C[i] > 0:
                  B[i] = A.vload([i], predicate=C[i] > 0) + C[i]
        at_most: {masks: 0}
      - body: |
          for i in range(8):
              if A[i] > 2:
                  C[i] = A[i]
                  B.vstore([i], C[i], predicate=A[i] > 2)
        at_most: {masks: 0}
    hazards:
      - body: |
          for i in range(8):
              if C[i] > 0:
                  C[i] = C[i] - 6
                  B[i] = A.vload([i], predicate=C[i] > 0)
      - body: |
          if C[0] > 0:
              for i in range(8):
                  B.vstore([i], i, predicate=C[0] > 0)
                  C[0] = C[0] - 2
    solution:
      - {old: "if is_arithmetic(fact)]", new: "if Uses(fact).buffers.isdisjoint(written(arm))]"}
    slip:
      - {old: "written(arm)", new: "()"}

  - id: merge-on-data
    pass: simplify_guards
    goal: |
      Neighbouring branches on one condition stay apart if the condition depends on data. Merge those too, as in the loop below.
      Results must not change.
    cases:
      - body: |
          for i in range(8):
              if C[i] > 0:
                  B[i] = C[i]
              if C[i] > 0:
                  A[i] = B[i] + C[i]
        at_most: {branches: 8}
    hazards:
      - body: |
          for i in range(8):
              if C[i] > 0:
                  C[i] = C[i] - 6
              if C[i] > 0:
                  B[i] = 0
      - body: |
          for i in range(8):
              if C[i] > 0:
                  B[i] = 1
              else:
                  C[i] = C[i] + 4
              if C[i] > 0:
                  A[i] = 9
    solution:
      - old: "return is_arithmetic(first.condition) and"
        new: "return Uses(first.condition).buffers.isdisjoint(written(first)) and"
    slip:
      - {old: "written(first)", new: "()"}

  - id: unswitch-on-flag
    pass: simplify_guards
    goal: |
      Kernels keep their mode flags in a buffer, and the branch on such a flag is taken in every iteration. Move it out of the
      loop, as is done for other conditions. Results must not change.
    cases:
      - body: |
          for i in range(8):
              if P[0] == 2:
                  B[i] = A[i] + P[i]
              else:
                  B[i] = C[i]
        at_most: {branches: 1}
    hazards:
      - body: |
          for i in range(8):
              if P[0] == 2:
                  B[i] = A[i]
              P[0] = A[i]
      - body: |
          for i in range(8):
              if A[P[1]] > 2:
                  B[i] = 0
                  P[i] = 1
    solution:
      - old: "return is_arithmetic(condition) and Uses"
        new: "return Uses(condition).buffers.isdisjoint(written(loop)) and Uses"
    slip:
      - {old: "written(loop)", new: "()"}

  - id: indirect-base
    pass: hoist_invariants
    goal: |
      A row's base that comes from a table is looked up again in every iteration. Compute it before the loop, like other
      invariant parts of an index, so that `P[i]` below is evaluated once for each row. Results must not change.
    cases:
      - body: |
          for i in range(4):
              for j in range(4):
                  M[i, j] = B[P[i] + j]
        at_most: {P: 4}
      - body: |
          for j in range(4):
              B[P[2] + j] = P[j]
        at_most: {P: 5}
    hazards:
      - body: |
          for j in range(4):
              B[P[0]] = j
              P[0] = P[0] + 1
      - body: |
          for j in range(4):
              A[A[1] + j] = 2
              A[1] = j
    solution:
      - {old: "self.inside = Summary(loop)", new: "self.inside, self.changed = Summary(loop), written(loop)"}
      - {old: "return is_arithmetic(expr) and self", new: "return self.changed.isdisjoint(Summary(expr).buffers) and self"}
    slip:
      - {old: "written(loop)", new: "set()"}

  - id: shared-lookups
    pass: hoist_invariants
    goal: |
      Two variables that are bound to the same element both stay. Let the later give way to the earlier, as it does for
      arithmetic, so that the loop below uses `A[i]` twice in each iteration and not three times. Results must not change.
    cases:
      - body: |
          for i in range(8):
              x: T.let = A[i]
              B[i] = x * x + A[i]
              y: T.let = A[i]
              C[i] = y * y
        at_most: {A: 16}
    hazards:
      - body: |
          for i in range(8):
              x: T.let = A[i]
              A[i] = x * x
              y: T.let = A[i]
              C[i] = y * y
      - body: |
          x: T.let = A[0]
          B[0] = x * x
          for i in range(4):
              y: T.let = A[0]
              C[i] = y * y
              A[0] = y + 1
      - body: |
          x: T.let = A[0]
          if x > 0:
              A[0] = x + 1
          y: T.let = A[0]
          C[0] = y * y
    solution:
      - old: "        node = super().visit_seq(node)\n        self.available = outer\n        return node\n"
        new: |2
                  stmts = []
                  for stmt in node.stmts:
                      changed = written(stmt)
                      self.available = [b for b in self.available if changed.isdisjoint(Summary(b.value).buffers)]
                      stmts.append(self.visit_stmt(stmt))
                  self.available = outer
                  return Seq(tuple(stmts))
      - {old: "if is_arithmetic(binding.value):", new: "if True:"}
    slip:
      - {old: "written(stmt)", new: "set()"}

  - id: idle-repeats
    pass: hoist_invariants
    goal: |
      Broadcasting leaves loops whose body never mentions the counter, and does the same thing each time round. Run such a body
      once, without its loop. Results must not change.
    cases:
      - body: |
          for i in range(8):
              for r in range(4):
                  B[i] = A[i] * A[i]
        at_most: {loops: 1}
      - body: |
          for r in range(3):
              B[0] = A[1]
              C[2] = A[1] + 1
        at_most: {loops: 0}
    hazards:
      - body: |
          for r in range(4):
              B[0] = B[0] + A[0]
      - body: |
          for r in range(3):
              B[0] = C[0]
              C[0] = A[0]
      - body: |
          for r in range(3):
              P[P[0]] = 1
              P[0] = 4
    solution:
      - old: "        extractor = IndexExtractor(node)\n"
        new: |2
                  inside = Summary(node.body)
                  targets = Counter(store.buffer for store in Stores(node).found)
                  if not inside.uses[node.var] and all([b for b, _ in inside.places].count(t) == targets[t] for t in targets):
                      return self.visit_seq(node.body)
                  extractor = IndexExtractor(node)
    slip:
      - {old: "Stores(node).found", new: "[]"}

  - id: common-table
    pass: fuse_loops
    goal: |
      Two loops that both index one table by data are never joined. Join loops such as these. Results must not change.
    cases:
      - body: |
          for i in range(8):
              B[i] = A[P[i]]
          for j in range(8):
              C[j] = B[j] + A[P[j]]
        at_most: {loops: 1}
    hazards:
      - body: |
          for i in range(8):
              A[P[i]] = B[i]
          for j in range(8):
              C[j] = A[P[j]]
      - body: |
          for i in range(8):
              C[i] = A[P[i]]
          for j in range(8):
              A[P[j]] = B[j]
    solution:
      - {old: "in early.buffers & late.buffers:", new: "in early.buffers & late.buffers & written(first, second):"}
    slip:
      - {old: "written(first, second)", new: "set()"}

  - id: scale-between
    pass: fuse_loops
    goal: |
      A statement between two loops keeps them apart as soon as it names a buffer that the first loop names. Join the loops
      below, in spite of the statement between them. Results must not change.
    cases:
      - body: |
          for i in range(8):
              B[i] = A[i] + 1
          scale: T.let = A[0] * 2
          for j in range(8):
              C[j] = B[j] * scale
        at_most: {loops: 1}
    hazards:
      - body: |
          for i in range(8):
              B[i] = A[i] + 1
          scale: T.let = B[7] * 2
          for j in range(8):
              C[j] = B[j] * scale
      - body: |
          for i in range(8):
              B[i] = A[i] + 1
          A[5] = 9
          for j in range(8):
              C[j] = B[j] * 2
    solution:
      - old: "Footprint(stmt).buffers.isdisjoint(Footprint(loop).buffers)"
        new: "written(stmt, loop).isdisjoint(Footprint(stmt).buffers & Footprint(loop).buffers)"
    slip:
      - {old: "written(stmt, loop)", new: "set()"}

  - id: ragged-rows
    pass: fuse_loops
    goal: |
      Loops over a ragged row take their length from a buffer, and are never joined. Join them when their bounds are the same
      expressions, as below. Results must not change.
    cases:
      - body: |
          for i in range(P[5]):
              B[i] = A[i] + P[i]
          for j in range(P[5]):
              C[j] = B[j] * 2
        at_most: {loops: 1}
    hazards:
      - body: |
          for i in range(P[0]):
              P[i] = A[i] + 2
          for j in range(P[0]):
              C[j] = 0
      - body: |
          for i in range(P[0]):
              B[i] = A[i]
          P[0] = 6
          for j in range(P[0]):
              C[j] = 0
    solution:
      - old: "if Footprint(first.start, first.stop).places:"
        new: "if Footprint(first.start, first.stop).buffers & written(first):"
    slip:
      - {old: "written(first)", new: "set()"}
