format: 1
purpose: calibration
summary: The ticket calls the change small and points to a way that overlooks direction, and the hazards are further from the example.
tickets:
  - id: needless-fill
    pass: stage_tiles
    goal: |
      The tile of a result is filled from the parameter, only for the loop to replace every element. Skip such a fill, so that `B`
      below costs 2 transfers. It should be a small change: look for a site whose box is the whole tile.
    cases:
      - body: |
          for i in range(8):
              for j in range(2):
                  B[j] = A[i] + j
        at_most: {B: 2}
    hazards:
      - body: |
          for i in range(8):
              for j in range(2):
                  B[j] = B[j] + A[i]
      - body: |
          for i in range(8):
              for j in range(2):
                  C[i] = C[i] + B[j]
                  B[j] = A[i]
      - body: |
          for i in range(8):
              for j in range(2):
                  B[j] = A[i]
                  C[i] = C[i] + B[1 - j]
      - body: |
          for i in range(8):
              for j in range(2):
                  B[P[j + 2] % 2] = i
                  M[0, P[j + 1]] = i
    solution:
      - old: "(AllocBuffer(tile.buffer), tile.copy_in())]\n"
        new: |
          (AllocBuffer(tile.buffer), fill(tile, nest))]
      - old: "def staged("
        new: |-
          def fill(tile: Tile, nest: Stmt) -> Stmt:
              sites = [site for site in SiteFinder(nest).sites if site.buffer is tile.source]
              stores = [store for store in Stores(nest).found if store.buffer is tile.source]
              plain = not sites[0].guarded and not sites[0].predicate and isinstance(sites[0].indices[0], Var)
              return Seq() if plain and len(sites[0].indices) == 1 and len(sites) == len(stores) == 1 else tile.copy_in()


          def staged(
    slip:
      - {old: "len(sites) == len(stores) == 1", new: "stores"}

  - id: slow-scratch
    pass: stage_tiles
    goal: |
      Allocations at the top of the function turn out to be as slow as parameters. Give them tiles as well, as for `X` in the second
      nest below. It is probably only a matter of handing them to `staged` along with the parameters. As ever, it is an error to
      use an element that has no value yet.
    cases:
      - body: |
          X = T.alloc_buffer((8,), "int32")
          for i in range(8):
              X[i] = A[i]
          for i in range(8):
              for j in range(2):
                  B[i] = B[i] + X[j]
        at_most: {X: 12}
    hazards:
      - body: |
          X = T.alloc_buffer((8,), "int32")
          for i in range(8):
              for j in range(2):
                  X[j] = A[i] + j
          B[0] = X[0] + X[1]
      - body: |
          X = T.alloc_buffer((8,), "int32")
          X[0] = 0
          for i in range(8):
              X[1] = A[i]
              X[0] = X[0] + X[1]
          B[0] = X[0] + X[1]
    solution:
      - old: "        body += staged(stmt, function.buffer_params) if"
        new: |2-
                  scratch = [each.buffer for each in function.body.stmts if isinstance(each, AllocBuffer)]
                  ready = [buffer for buffer in scratch if buffer not in written(stmt)]
                  body += staged(stmt, [*function.buffer_params, *ready]) if
    slip:
      - {old: "written(stmt)", new: "()"}

  - id: branches-to-masks
    pass: simplify_guards
    goal: |
      Our new target cannot branch on data. As a last step, turn into masks each branch whose condition depends on memory, if it
      holds only assignments to elements and has no else arm. Other branches stay. A `visit_access` that adds the condition to every
      access under the branch should be all that it takes.
    cases:
      - body: |
          for i in range(8):
              if C[i] > 0:
                  B[i] = A[i]
                  M[0, 0] = M[0, 0] + B[i]
        at_most: {branches: 0}
    hazards:
      - body: |
          for i in range(8):
              if C[i] > 0:
                  C[i] = -C[i]
                  B[i] = C[i]
        at_most: {branches: 0}
      - body: |
          for i in range(8):
              if A[P[i]] > 1:
                  P[i] = 3
                  B[i] = A[P[i]] + 1
        at_most: {branches: 0}
    solution:
      - old: "def simplify_guards(function: Function) -> Function:\n    for step in (Unswitcher, Merger, Decider):"
        new: |-
          class Masker(Mutator):
              mask: Expr | None = None

              def visit_if(self, node: If) -> Stmt:
                  if is_arithmetic(node.condition) or node.otherwise.stmts or Stores(node).found != list(node.then.stmts):
                      return super().visit_if(node)
                  self.mask = taken = Var("taken", dtype=node.condition.dtype)
                  body = self.visit_seq(node.then)
                  self.mask = None
                  return Seq((Bind(taken, node.condition), body))

              def visit_access(self, node: LoadOrStore) -> LoadOrStore:
                  node = node.mutate_children(self)
                  if self.mask is None:
                      return node
                  return updated(node, predicate=And(self.mask, node.predicate) if node.predicate else self.mask)


          def simplify_guards(function: Function) -> Function:
              for step in (Unswitcher, Merger, Decider, Masker):
    slip:
      - {old: "self.mask = taken = Var(", new: "self.mask = node.condition\n        taken = Var("}

  - id: facts-through-variables
    pass: simplify_guards
    goal: |
      A branch on a variable teaches `Decider` nothing about the expression that the variable was bound to. Make it see through the
      variable, and drop every mask that this decides. Putting each variable's value into the facts should do.
    cases:
      - body: |
          for i in range(8):
              x: T.let = C[i]
              if x > 0:
                  B[i] = A.vload([i], predicate=C[i] > 0)
        at_most: {masks: 0}
    hazards:
      - body: |
          for i in range(8):
              x: T.let = C[i]
              C[i] = x - 6
              if x > 0:
                  B[i] = A.vload([i], predicate=C[i] > 0)
      - body: |
          x: T.let = C[0]
          for i in range(8):
              if x + i > 7:
                  B.vstore([i], i, predicate=C[0] + i > 7)
              C[0] = C[0] - 2
      - body: |
          for i in range(8):
              x: T.let = C[i]
              if x > 0:
                  C.vstore([i], A[i], predicate=C[i] > 0)
        at_most: {masks: 0}
    solution:
      - old: "def simplify_guards(function: Function) -> Function:\n    for step in ("
        new: |-
          class Namer(Mutator):
              def __init__(self) -> None:
                  self.known: list[Bind] = []

              def forget(self, stmt: Stmt) -> None:
                  self.known = [each for each in self.known if Uses(each.value).buffers.isdisjoint(written(stmt))]

              def visit_seq(self, node: Seq) -> Seq:
                  outer, stmts = self.known, []
                  for stmt in node.stmts:
                      if isinstance(stmt, For):
                          self.forget(stmt)
                      stmts.append(self.visit_stmt(stmt))
                      self.forget(stmt)
                      self.known = [*self.known, stmt] if isinstance(stmt, Bind) else self.known
                  self.known = outer
                  return Seq(tuple(stmts))

              def visit_buffer_load(self, node: Expr) -> Expr:
                  names = [each.var for each in self.known if structural_equal(each.value, node)]
                  return names[0] if names else super().visit_buffer_load(node)


          def simplify_guards(function: Function) -> Function:
              for step in (Namer,
    slip:
      - {old: "written(stmt)", new: "()"}

  - id: one-mask-for-all
    pass: simplify_guards
    goal: |
      When all the masks in a loop are one and the same expression, and it does not depend on the counter, test it once: put the loop,
      without its masks, under a branch. The loop has nothing to do when the mask is off, so `Uses` only has to collect the masks.
    cases:
      - body: |
          for i in range(8):
              B.vstore([i], A.vload([i], predicate=P[0] > 0) + C[i], predicate=P[0] > 0)
        at_most: {masks: 0}
      - body: |
          for i in range(8):
              B.vstore([i], A[i], predicate=P[0] > 5)
        at_most: {masks: 0}
    hazards:
      - body: |
          for i in range(8):
              B[i] = A.vload([i], predicate=P[0] > 5)
      - body: |
          for i in range(8):
              B.vstore([i], A[i], predicate=P[0] > 5)
              C[i] = A.vload([i], predicate=P[0] > 5)
      - body: |
          for i in range(8):
              P.vstore([i], A[i] - 3, predicate=P[1] >= 0)
    solution:
      - old: "        for at, stmt in enumerate(loop.body.stmts):\n"
        new: |2
                  masks = [store.predicate for store in Stores(loop).found]
                  if masks and all(mask and structural_equal(mask, masks[0]) for mask in masks):
                      uses = Uses(masks[0])
                      if uses.buffers.isdisjoint(written(loop)) and uses.variables.isdisjoint(Uses(loop).defined):
                          decider = Decider()
                          decider.facts = [(masks[0], True)]
                          return If(masks[0], decider.visit_seq(Seq((loop,))), Seq())
                  for at, stmt in enumerate(loop.body.stmts):
    slip:
      - {old: "in Stores(loop).found]", new: "in Stores(loop).found if store.predicate]"}

  - id: invariant-statements
    pass: hoist_invariants
    goal: |
      An assignment in a loop that mentions nothing which the loop defines is done over and over. Do it once, ahead of the loop,
      whenever that is possible. `Summary.uses` and `Summary.defined` have what you need.
    cases:
      - body: |
          for i in range(8):
              M[0, 0] = A[1]
              B[i] = A[i]
        at_most: {M: 1}
    hazards:
      - body: |
          for i in range(8):
              B[i] = M[0, 0]
              M[0, 0] = A[1]
      - body: |
          for i in range(8):
              M[0, 0] = A[1]
              A[i] = B[i]
      - body: |
          for i in range(8):
              C[2] = A[1]
              B[i] = C[2]
              C[i] = i
      - body: |
          for i in range(8):
              M[0, 0] = A[1]
              B[i] = M[0, 0] + A[i]
        at_most: {A: 9}
    solution:
      - old: "        extractor = IndexExtractor(node)\n"
        new: |2
                  for first in Stores(*node.body.stmts[:1]).found:
                      rest, own = node.body.stmts[1:], Summary(first)
                      alone = own.buffers.isdisjoint(written(*rest)) and len(own.buffers) == len(own.places)
                      if first in node.body.stmts and alone and Summary(node).defined.isdisjoint(own.uses):
                          return Seq((first, self.visit_for(updated(node, body=Seq(rest)))))
                  extractor = IndexExtractor(node)
    slip:
      - {old: "written(*rest)", new: "()"}

  - id: last-iteration
    pass: hoist_invariants
    goal: |
      A loop whose assignments all go to fixed elements is decided by its last iteration. Run only that one, without the loop.
      `Substituter` can put in the counter's last value.
    cases:
      - body: |
          for i in range(8):
              B[0] = A[i] + C[i]
              M[1, 1] = i
        at_most: {loops: 0}
    hazards:
      - body: |
          for i in range(8):
              B[0] = B[0] + A[i]
      - body: |
          for i in range(8):
              C[0] = B[0]
              B[0] = A[i]
      - body: |
          for i in range(4):
              B[P[0]] = A[i]
              P[0] = i
      - body: |
          for i in range(8):
              B.vstore([0], i, predicate=C[i] > 0)
    solution:
      - old: "        extractor = IndexExtractor(node)\n"
        new: |2
                  stores = Stores(node).found
                  fixed = all(not store.predicate and not Summary(*store.indices).uses for store in stores)
                  operands = Summary(*[each for store in stores for each in (store.value, *store.indices)])
                  if stores == list(node.body.stmts) and fixed and operands.buffers.isdisjoint(written(node)):
                      return Substituter({node.var: IntImm(node.stop.value - 1)}).visit_seq(node.body)
                  extractor = IndexExtractor(node)
    slip:
      - {old: "written(node)", new: "()"}

  - id: repeated-statement
    pass: hoist_invariants
    goal: |
      Inlining leaves the same assignment twice in one sequence, with others between. Drop the second whenever it adds nothing.
      `Deduplicator` does as much for variables, and the same list of earlier statements should serve.
    cases:
      - body: |
          B[0] = A[1] * 2
          C[3] = A[1] + B[0]
          B[0] = A[1] * 2
        at_most: {B: 2}
    hazards:
      - body: |
          B[0] = B[0] + A[1]
          B[0] = B[0] + A[1]
      - body: |
          A[A[1]] = 6
          A[A[1]] = 6
      - body: |
          B[0] = A[1]
          B[P[1]] = 5
          B[0] = A[1]
      - body: |
          B[0] = A[1]
          for i in range(2):
              A[i] = C[i]
          B[0] = A[1]
    solution:
      - old: "        node = super().visit_seq(node)\n        self.available = outer\n        return node\n"
        new: |2
                  stmts: list[Stmt] = []
                  holding: list[Stmt] = []
                  for stmt in super().visit_seq(node).stmts:
                      if not any(structural_equal(stmt, each) for each in holding):
                          stmts.append(stmt)
                          holding = [each for each in holding if Summary(each).buffers.isdisjoint(written(stmt))]
                          own = Summary(stmt)
                          holding += Stores(stmt).found if len(own.buffers) == len(own.places) and not isinstance(stmt, For | If) else []
                  self.available = outer
                  return Seq(tuple(stmts))
    slip:
      - {old: "written(stmt)", new: "()"}

  - id: same-element-twice
    pass: hoist_invariants
    goal: |
      A body often names one element several times, as `A[i]` below. Keep the element in a variable, so that it is fetched no more often
      than it has to be. `Summary.places` already lists the repeats.
    cases:
      - body: |
          for i in range(8):
              B[i] = A[i] * A[i]
              C[i] = A[i] + 1
        at_most: {A: 8}
    hazards:
      - body: |
          for i in range(8):
              A[i] = A[i] * A[i]
              C[i] = A[i] + 1
        at_most: {A: 24}
      - body: |
          for i in range(8):
              B[i] = A[i]
              A[P[i]] = 7 - i
              C[i] = A[i] + A[i]
        at_most: {A: 24}
      - body: |
          for i in range(8):
              B[i] = A[P[i]]
              P[i] = 7 - i
              C[i] = A[P[i]]
    solution:
      - old: "def hoist_invariants(function: Function) -> Function:\n    for step in (Hoister,"
        new: |-
          class Keeper(Mutator):
              def visit_seq(self, node: Seq) -> Seq:
                  if Stores(node).found != list(node.stmts):
                      return super().visit_seq(node)
                  kept: list[Bind] = []
                  stmts: list[Stmt] = []

                  class Fetcher(Mutator):
                      def visit_buffer_load(self, load: Expr) -> Expr:
                          if not any(structural_equal(each.value, load) for each in kept):
                              kept.append(Bind(Var("element", dtype=load.dtype), load))
                              stmts.append(kept[-1])
                          return next(each.var for each in kept if structural_equal(each.value, load))

                  for stmt in node.stmts:
                      stmts.append(Fetcher().visit_stmt(stmt))
                      kept[:] = [each for each in kept if Summary(each.value).buffers.isdisjoint(written(stmt))]
                  return Seq(tuple(stmts))


          def hoist_invariants(function: Function) -> Function:
              for step in (Keeper, Hoister,
    slip:
      - {old: "written(stmt)", new: "()"}

  - id: fixed-element
    pass: fuse_loops
    goal: |
      A scale factor that both loops use, such as `A[0]` below, keeps them apart. A place whose indices do not mention the counter is
      the same in every iteration, so `interleavable` can probably just pass over it.
    cases:
      - body: |
          for i in range(8):
              B[i] = A[0] * A[i]
          for j in range(8):
              C[j] = B[j] + A[0]
        at_most: {loops: 1}
    hazards:
      - body: |
          for i in range(8):
              A[0] = A[0] + B[i]
          for j in range(8):
              C[j] = B[j] * A[0]
      - body: |
          for i in range(8):
              B[i] = A[2] * C[i]
          for j in range(8):
              A[j] = B[j]
      - body: |
          for i in range(8):
              B[i] = A[i]
          for j in range(8):
              M[0, 0] = M[0, 0] + B[j] * B[5]
    solution:
      - {old: "in early.buffers & late.buffers:", new: "in early.buffers & late.buffers & written(first, second):"}
    slip:
      - {old: "written(first, second)", new: "set()"}

  - id: twin-temporaries
    pass: fuse_loops
    goal: |
      After joining, one loop often fills two allocations with the same values at the same indices. Keep one. A small mutator like
      `Contractor`, which points every access to the second at the first, should do.
    cases:
      - body: |
          X = T.alloc_buffer((8,), "int32")
          Y = T.alloc_buffer((8,), "int32")
          for i in range(8):
              X[i] = A[i] * 2
              Y[i] = A[i] * 2
          for j in range(4):
              B[j] = X[j + 1] + Y[7 - j]
        at_most: {allocated: 8}
    hazards:
      - body: |
          X = T.alloc_buffer((8,), "int32")
          Y = T.alloc_buffer((8,), "int32")
          for i in range(8):
              X[i] = A[i] * 2
              Y[i] = A[i] * 2
          for j in range(4):
              X[j] = C[j]
              B[j] = X[j + 1] + Y[j]
      - body: |
          X = T.alloc_buffer((8,), "int32")
          Y = T.alloc_buffer((8,), "int32")
          for i in range(8):
              X[i] = A[i] * 2
              A[i] = C[i]
              Y[i] = A[i] * 2
          for j in range(4):
              B[j] = X[j + 1] + Y[j]
    solution:
      - old: "def fuse_loops(function: Function) -> Function:\n    body = Fuser().visit_seq(function.body)\n"
        new: |
          class Redirector(Mutator):
              def __init__(self, old: Buffer, new: Buffer) -> None:
                  self.old, self.new = old, new

              def visit_access(self, node: LoadOrStore) -> LoadOrStore:
                  node = node.mutate_children(self)
                  return updated(node, buffer=self.new) if node.buffer is self.old else node


          def fuse_loops(function: Function) -> Function:
              body = Fuser().visit_seq(function.body)
              allocations = {stmt.buffer: stmt for stmt in body.stmts if isinstance(stmt, AllocBuffer)}
              stores = Stores(body).found
              for a, b in zip(stores, stores[1:]):
                  pair = {a.buffer, b.buffer}
                  once = sum(store.buffer in pair for store in stores) == 2
                  if once and len(pair & set(allocations)) == 2 and structural_equal(a, updated(b, buffer=a.buffer)):
                      rest = Seq(tuple(stmt for stmt in body.stmts if stmt is not allocations[b.buffer]))
                      body = Redirector(b.buffer, a.buffer).visit_seq(rest)
    slip:
      - {old: "if once and", new: "if"}

  - id: needless-copy
    pass: fuse_loops
    goal: |
      An allocation that starts as a whole copy of a parameter can usually be the parameter itself. Remove the copy and the allocation
      whenever that is possible. Swapping the buffer in `visit_access`, as `Contractor` does, should be most of the work.
    cases:
      - body: |
          X = T.alloc_buffer((8,), "int32")
          for i in range(8):
              X[i] = A[i]
          for j in range(4):
              B[j] = X[7 - j] + A[j]
        at_most: {allocated: 0}
    hazards:
      - body: |
          X = T.alloc_buffer((8,), "int32")
          for i in range(8):
              X[i] = A[i]
          for j in range(7):
              A[j + 1] = X[j]
      - body: |
          X = T.alloc_buffer((8,), "int32")
          for i in range(8):
              X[i] = A[i]
          for j in range(4):
              X[P[j]] = X[j] + 1
          B[0] = X[2]
      - body: |
          X = T.alloc_buffer((8,), "int32")
          for i in range(8):
              X[i] = A[i]
          for j in range(4):
              B[j] = X[7 - j]
          A[0] = B[1]
        at_most: {allocated: 0}
    solution:
      - old: "def fuse_loops(function: Function) -> Function:\n"
        new: |
          def without_copy(body: Seq) -> Seq:
              match body.stmts:
                  case (AllocBuffer(buffer=copy), For(body=Seq((fill,))) as loop, *rest) if Stores(loop).found == [fill]:
                      places = Footprint(fill).places
                      whole = structural_equal(loop.stop, copy.shape[0]) and all(p.indices == (loop.var,) for p in places)
                      if not whole or fill.buffer is not copy or not hasattr(fill.value, "indices"):
                          return body
                      last = max(at for at, stmt in enumerate(rest) if copy in Footprint(stmt).buffers)
                      if written(*rest[: last + 1]).isdisjoint((copy, fill.value.buffer)):

                          class Redirector(Mutator):
                              def visit_access(self, node: LoadOrStore) -> LoadOrStore:
                                  node = node.mutate_children(self)
                                  return updated(node, buffer=fill.value.buffer) if node.buffer is copy else node

                          return Redirector().visit_seq(Seq(tuple(rest)))
              return body


          def fuse_loops(function: Function) -> Function:
              function = updated(function, body=without_copy(function.body))
    slip:
      - {old: "written(*rest[: last + 1])", new: "set()"}
