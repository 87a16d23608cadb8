cases:
  - id: compact-buffers/local-tile
    description: A root-level cache becomes private to its parallel loop, and the blocks declare the smaller buffer.
    clauses: [pass-compact-buffers]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((2, 4), "int32")):
          L = T.sblock_alloc_buffer((2, 4), "int32", scope="local")
          for f in T.parallel(4):
              for j in T.vectorized(2):
                  with T.sblock("compute"):
                      y = T.axis.spatial(2, f // 2)
                      x = T.axis.spatial(4, f % 2 * 2 + j)
                      T.reads(A[y, x])
                      T.writes(L[y, x])
                      L[y, x] = A[y, x] * 2
              for k in range(2):
                  B[f // 2, f % 2 * 2 + k] = L[f // 2, f % 2 * 2 + k]
    inputs: {A: [[1, 2, 3, 4], [5, 6, 7, 8]]}
    passes: [compact-buffers]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((2, 4), "int32")):
            with T.sblock("root"):
                for f in T.parallel(4):
                    L = T.alloc_buffer((1, 2), "int32", scope="local")
                    for j in T.vectorized(2):
                        with T.sblock("compute"):
                            y = T.axis.spatial(2, f // 2)
                            x = T.axis.spatial(4, f % 2 * 2 + j)
                            T.reads(A[y, x])
                            T.writes(L[0:1, 0:2])
                            L[0, j] = A[y, x] * 2
                    for k in range(2):
                        B[f // 2, f % 2 * 2 + k] = L[0, k]
      outputs: {B: [[2, 4, 6, 8], [10, 12, 14, 16]]}

  - id: compact-buffers/accumulator
    description: The sum is carried by the inner loop, so it moves into the outer one only.
    clauses: [pass-compact-buffers]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 3), "int32"), B: T.Buffer((2,), "int32")):
          S = T.alloc_buffer((2,), "int32")
          for i, k in T.grid(2, 3):
              if k == 0:
                  S[i] = 0
              S[i] = S[i] + A[i, k]
              B[i] = S[i]
    inputs: {A: [[1, 2, 3], [4, 5, 6]]}
    passes: [compact-buffers]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 3), "int32"), B: T.Buffer((2,), "int32")):
            for i in range(2):
                S = T.alloc_buffer((1,), "int32")
                for k in range(3):
                    if k == 0:
                        S[0] = 0
                    S[0] = S[0] + A[i, k]
                    B[i] = S[0]
      outputs: {B: [6, 15]}

  - id: compact-buffers/overlapping-tiles
    description: The tiles overlap, but each iteration fills its own, as far as the buffer goes.
    clauses: [pass-compact-buffers]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "int32"), B: T.Buffer((5,), "int32")):
          S = T.alloc_buffer((6,), "int32")
          for o in range(3):
              for j in range(3):
                  if o * 2 + j < 6:
                      S[o * 2 + j] = A[o * 2 + j] * 10
              for k in range(2):
                  if o * 2 + k < 5:
                      B[o * 2 + k] = S[o * 2 + k] + S[o * 2 + k + 1]
    inputs: {A: [1, 2, 3, 4, 5, 6]}
    passes: [compact-buffers]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((6,), "int32"), B: T.Buffer((5,), "int32")):
            for o in range(3):
                S = T.alloc_buffer((3,), "int32")
                for j in range(3):
                    if o * 2 + j < 6:
                        S[j] = A[o * 2 + j] * 10
                for k in range(2):
                    if o * 2 + k < 5:
                        B[o * 2 + k] = S[k] + S[k + 1]
      outputs: {B: [30, 50, 70, 90, 110]}

  - id: compact-buffers/overlapping-reduction
    description: The tiles overlap, but the init of each writes all of it before the sum reads any.
    clauses: [pass-compact-buffers]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 2), "int32"), B: T.Buffer((2,), "int32")):
          S = T.alloc_buffer((3,), "int32")
          for o in range(2):
              for k, j in T.grid(2, 2):
                  with T.sblock("sum"):
                      v = T.axis.spatial(3, o + j)
                      r = T.axis.reduce(2, k)
                      with T.init():
                          S[v] = 0
                      S[v] = S[v] + A[v, r]
              B[o] = S[o] * S[o + 1]
    inputs: {A: [[1, 2], [3, 4], [5, 6]]}
    passes: [compact-buffers]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((3, 2), "int32"), B: T.Buffer((2,), "int32")):
            for o in range(2):
                S = T.alloc_buffer((2,), "int32")
                for k, j in T.grid(2, 2):
                    with T.sblock("sum"):
                        v = T.axis.spatial(3, o + j)
                        r = T.axis.reduce(2, k)
                        with T.init():
                            S[j] = 0
                        S[j] = S[j] + A[v, r]
                B[o] = S[0] * S[1]
      outputs: {B: [21, 77]}

  - id: compact-buffers/scratch-row
    description: Scratch space of run-time length that every iteration refills becomes private to the parallel loop.
    clauses: [pass-compact-buffers]
    allow: [data-race]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 3), "int32"), B: T.Buffer((2, 3), "int32"), n: T.int32):
          S = T.alloc_buffer((n,), "int32")
          for i in T.parallel(2):
              for j in range(n):
                  S[j] = A[i, j]
              for k in range(n):
                  B[i, k] = S[n - 1 - k]
    inputs: {A: [[1, 2, 3], [4, 5, 6]], n: 3}
    passes: [compact-buffers]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 3), "int32"), B: T.Buffer((2, 3), "int32"), n: T.int32):
            for i in T.parallel(2):
                S = T.alloc_buffer((n,), "int32")
                for j in range(n):
                    S[j] = A[i, j]
                for k in range(n):
                    B[i, k] = S[n - 1 - k]
      outputs: {B: [[3, 2, 1], [6, 5, 4]]}

  - id: compact-buffers/shrink-in-place
    description: Only elements 10 to 13 are used, some through a ramp.
    clauses: [pass-compact-buffers]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((2,), "int32")):
          S = T.alloc_buffer((100,), "int32")
          S[T.Ramp(10, 1, 4)] = A[T.Ramp(0, 1, 4)]
          for i in range(2):
              B[i] = S[i + 12]
    inputs: {A: [1, 2, 3, 4]}
    passes: [compact-buffers]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((4,), "int32"), B: T.Buffer((2,), "int32")):
            S = T.alloc_buffer((4,), "int32")
            S[T.Ramp(0, 1, 4)] = A[T.Ramp(0, 1, 4)]
            for i in range(2):
                B[i] = S[i + 2]
      outputs: {B: [3, 4]}

  - id: compact-buffers/carried-value
    description: Each iteration reads what the last one wrote, whatever the block declares.
    clauses: [pass-compact-buffers-holds-back]
    allow: [undeclared-access]
    program: |
      @T.prim_func
      def main(B: T.Buffer((3,), "int32")):
          S = T.alloc_buffer((3,), "int32")
          for i in range(3):
              with T.sblock("scan"):
                  T.reads()
                  T.writes(S[i])
                  S[i] = T.if_then_else(i > 0, S[i - 1], 0) + 5
                  B[i] = S[i]
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [5, 10, 15]}

  - id: compact-buffers/carried-by-outer-loop
    description: The inner iterations are independent, but the outer loop carries every element.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          S = T.alloc_buffer((2,), "int32")
          for k, i in T.grid(3, 2):
              S[i] = T.if_then_else(k == 0, i, S[i] + 10)
              B[i] = S[i]
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [20, 21]}

  - id: compact-buffers/carried-by-while
    description: The while loop carries every element.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32"), N: T.Buffer((1,), "int32")):
          S = T.alloc_buffer((2,), "int32")
          while N[0] < 2:
              for i in range(2):
                  S[i] = T.if_then_else(N[0] == 0, i, S[i] + 10)
                  B[i] = S[i]
              N[0] = N[0] + 1
    inputs: {N: [0]}
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [10, 11]}

  - id: compact-buffers/fill-under-condition
    description: The second iteration reads what the first one filled.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          S = T.alloc_buffer((2,), "int32")
          for i in range(2):
              for j in range(2):
                  if i == 0:
                      S[j] = j + 1
              B[i] = S[0] + S[1]
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [3, 3]}

  - id: compact-buffers/fill-in-else
    description: The condition holds for what is in bounds in the second iteration, so the fill in its else does not run.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          S = T.alloc_buffer((2,), "int32")
          for i in range(2):
              for j in range(2):
                  if i == 1:
                      B[0] = B[0]
                  else:
                      S[j] = j + 1
              B[i] = S[0] + S[1]
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [3, 3]}

  - id: compact-buffers/fill-under-where
    description: The predicate of the block skips the second fill.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          S = T.alloc_buffer((2,), "int32")
          for i in range(2):
              for j in range(2):
                  with T.sblock("fill"):
                      T.where(i == 0)
                      S[j] = j + 1
              B[i] = S[0] + S[1]
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [3, 3]}

  - id: compact-buffers/fill-in-init
    description: The init is due in the first iteration only.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          S = T.alloc_buffer((2,), "int32")
          for i in range(2):
              for j in range(2):
                  with T.sblock("fill"):
                      v = T.axis.reduce(2, i)
                      with T.init():
                          S[j] = j + 1
              B[i] = S[0] + S[1]
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [3, 3]}

  - id: compact-buffers/fill-under-predicate
    description: The mask of the store skips the second fill.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          S = T.alloc_buffer((2,), "int32")
          for i in range(2):
              for j in range(2):
                  S.vstore([j], j + 1, predicate=i == 0)
              B[i] = S[0] + S[1]
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [3, 3]}

  - id: compact-buffers/fill-cut-short
    description: The break skips the second fill.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          S = T.alloc_buffer((2,), "int32")
          for i in range(2):
              for j in range(2):
                  if i == 1:
                      break
                  S[j] = j + 1
              B[i] = S[0] + S[1]
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [3, 3]}

  - id: compact-buffers/fill-skipped-by-continue
    description: The second iteration skips the fill of element 1.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          S = T.alloc_buffer((2,), "int32")
          for i in range(2):
              for j in range(2):
                  with T.attr({"pragma": 1}):
                      if i + j == 2:
                          continue
                  S[j] = i + j + 1
              B[i] = S[0] + S[1]
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [3, 4]}

  - id: compact-buffers/fill-in-empty-loop
    description: The loop around the fill does not run the second time.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          S = T.alloc_buffer((2,), "int32")
          for i in range(2):
              for r, j in T.grid(1 - i, 2):
                  S[j] = j + 1
              B[i] = S[0] + S[1]
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [3, 3]}

  - id: compact-buffers/fill-with-gaps
    description: The fill writes elements 0 and 2, and element 1 is carried.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          S = T.alloc_buffer((3,), "int32")
          for i in range(2):
              for j in range(2):
                  S[j * 2] = 1
              if i == 0:
                  S[1] = 5
              B[i] = S[0] + S[1] + S[2]
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [7, 7]}

  - id: compact-buffers/fill-too-short
    description: The fill leaves out the last element.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          S = T.alloc_buffer((3,), "int32")
          for i in range(2):
              for j in range(2):
                  S[j] = 1
              if i == 0:
                  S[2] = 5
              B[i] = S[2]
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [5, 5]}

  - id: compact-buffers/fill-starts-late
    description: The fill leaves out the first element.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          S = T.alloc_buffer((3,), "int32")
          for i in range(2):
              for j in range(1, 3):
                  S[j] = 1
              if i == 0:
                  S[0] = 5
              B[i] = S[0]
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [5, 5]}

  - id: compact-buffers/read-during-fill
    description: Element 1 is read before this iteration has written it.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          S = T.alloc_buffer((2,), "int32")
          for i in range(2):
              for j in range(2):
                  S[j] = i + 3
                  if j == 0:
                      B[i] = T.if_then_else(i == 1, S[1], 0)
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [0, 3]}

  - id: compact-buffers/fill-of-diagonal
    description: One loop cannot fill two axes.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          S = T.alloc_buffer((2, 2), "int32")
          for i in range(2):
              for j in range(2):
                  S[j, j] = 1
              if i == 0:
                  S[0, 1] = 5
              B[i] = S[0, 1]
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [5, 5]}

  - id: compact-buffers/used-after-loop
    description: The last use is outside the loop.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((1,), "int32")):
          S = T.alloc_buffer((3,), "int32")
          for i in range(3):
              S[i] = i + 1
          B[0] = S[1]
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [2]}

  - id: compact-buffers/aliases
    description: One allocation is also reached by another name, and the other by a callee.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @I.ir_module
      class M:
          @T.prim_func(private=True)
          def bump(p: T.handle("int32")):
              P = T.decl_buffer((1,), "int32", data=p)
              P[0] = P[0] + 1

          @T.prim_func
          def main(B: T.Buffer((2,), "int32")):
              S = T.alloc_buffer((8,), "int32")
              V = T.decl_buffer((8,), "int32", data=S.data)
              S[5] = 3
              B[0] = V[5]
              R = T.alloc_buffer((8,), "int32")
              for i in range(1):
                  R[0] = 4
                  M.bump(R.data)
                  B[1] = R[0]
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [3, 5]}

  - id: compact-buffers/vectorized-loop
    description: An allocation would keep the loop from becoming vector code.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          S = T.alloc_buffer((4,), "int32")
          for i in T.vectorized(4):
              S[i] = A[i]
              B[i] = S[i]
    inputs: {A: [1, 2, 3, 4]}
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [1, 2, 3, 4]}

  - id: compact-buffers/index-from-memory
    description: An index that is loaded may be anywhere.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((1,), "int32")):
          S = T.alloc_buffer((8,), "int32")
          for i in range(2):
              at: T.let[T.int32] = A[i]
              S[at] = i + 1
          B[0] = S[A[0]]
    inputs: {A: [7, 2]}
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [1]}

  - id: compact-buffers/disjoint-iterations
    description: No iteration is sure to write, but each has an element to itself.
    clauses: [pass-compact-buffers]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "int32"), B: T.Buffer((3,), "int32")):
          S = T.alloc_buffer((3,), "int32")
          for i in range(3):
              if A[i] > 0:
                  S[i] = 1
              else:
                  S[i] = -1
              B[i] = S[i]
    inputs: {A: [4, -4, 2]}
    passes: [compact-buffers]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((3,), "int32"), B: T.Buffer((3,), "int32")):
            for i in range(3):
                S = T.alloc_buffer((1,), "int32")
                if A[i] > 0:
                    S[0] = 1
                else:
                    S[0] = -1
                B[i] = S[0]
      outputs: {B: [1, -1, 1]}

  - id: compact-buffers/loaded-index
    description: The fill covers the whole buffer, so it covers an index that is loaded.
    clauses: [pass-compact-buffers]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((2,), "int32")):
          S = T.alloc_buffer((3,), "int32")
          for i in range(2):
              for j in range(4):
                  with T.sblock("fill"):
                      T.where(j < 3)
                      S[j] = i * 10 + j
              B[i] = S[A[i]]
    inputs: {A: [2, 1]}
    passes: [compact-buffers]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2,), "int32"), B: T.Buffer((2,), "int32")):
            for i in range(2):
                S = T.alloc_buffer((3,), "int32")
                for j in range(4):
                    with T.sblock("fill"):
                        T.where(j < 3)
                        S[j] = i * 10 + j
                B[i] = S[A[i]]
      outputs: {B: [2, 11]}

  - id: compact-buffers/two-origins
    description: The two elements are a run-time distance apart.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((1,), "int32"), a: T.int32, b: T.int32):
          S = T.alloc_buffer((8,), "int32")
          S[a % 8] = 1
          S[b % 8] = 2
          B[0] = S[a % 8]
    inputs: {a: 6, b: 3}
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [1]}

  - id: compact-buffers/strided
    description: With a stride of 0, all iterations share one element.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((3,), "int32")):
          S = T.alloc_buffer((8,), "int32", strides=(0,))
          for i in range(3):
              S[i] = i + 1
              B[i] = S[0]
          R = T.alloc_buffer((8,), "int32", elem_offset=2)
          R[5] = B[0]
          B[0] = R[5]
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [1, 2, 3]}

  - id: compact-buffers/large-and-no-smaller
    description: Each iteration has a column to itself, but would allocate nearly the whole buffer for it.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          S = T.alloc_buffer((6000,), "int32")
          for i in T.parallel(2):
              S[i] = 1
              S[i + 5998] = 2
              B[i] = S[i] + S[i + 5998]
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [3, 3]}

  - id: compact-buffers/fill-in-dead-else
    description: The condition always holds, so the fill in its else never runs.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          S = T.alloc_buffer((2,), "int32")
          for i in range(2):
              for j in range(2):
                  if j < 2:
                      B[0] = B[0]
                  else:
                      S[j] = 9
              if i == 0:
                  S[0] = 1
                  S[1] = 2
              B[i] = S[0] + S[1]
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [3, 3]}

  - id: compact-buffers/triangular-fill-stop
    description: The fill covers a triangle, and the element outside it is carried.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          S = T.alloc_buffer((2, 2), "int32")
          for i in range(2):
              for j in range(2):
                  for k in range(j + 1):
                      S[j, k] = 1
              if i == 0:
                  S[0, 1] = 5
              B[i] = S[0, 1]
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [5, 5]}

  - id: compact-buffers/triangular-fill-start
    description: The fill covers a triangle, and the element outside it is carried.
    clauses: [pass-compact-buffers-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          S = T.alloc_buffer((2, 2), "int32")
          for i in range(2):
              for j in range(2):
                  for k in range(j, 2):
                      S[j, k] = 1
              if i == 0:
                  S[1, 0] = 5
              B[i] = S[1, 0]
    passes: [compact-buffers]
    expect:
      ir: unchanged
      outputs: {B: [5, 5]}
