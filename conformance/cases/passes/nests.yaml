cases:
  - id: passes/specialise-disjoint/unknown-length
    description: An entry whose arrays may overlap gains a copy that assumes they do not.
    clauses: [pass-specialise-disjoint]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "float32"), B: T.Buffer((4,), "float32"), n: T.int32):
          for i in range(n):
              B[i] = A[i]
    inputs: {n: 4}
    passes: [specialise-disjoint]
    expect:
      ir: |
        @I.ir_module
        class Module:
            @T.prim_func
            def main(A: T.Buffer((4,), "float32"), B: T.Buffer((4,), "float32"), n: T.int32):
                for i in range(n):
                    B[i] = A[i]

            @T.prim_func(private=True)
            def main_disjoint(A: T.Buffer((4,), "float32"), B: T.Buffer((4,), "float32"), n: T.int32):
                T.func_attr({"tirx.noalias": True, "bufir.disjoint_version_of": "main"})
                for i in range(n):
                    B[i] = A[i]

  - id: passes/specialise-disjoint/short-loop
    description: Four iterations are not worth a second function.
    clauses: [pass-specialise-disjoint-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "float32"), B: T.Buffer((4,), "float32")):
          for i in range(4):
              B[i] = A[i]
    passes: [specialise-disjoint]
    expect: {ir: unchanged}

  - id: passes/split-fused-loops/three-digits
    description: Each digit of the variable gets a loop.
    clauses: [pass-split-fused-loops]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 3, 4), "float32")):
          T.func_attr({"tirx.noalias": True})
          for f in T.parallel(24):
              A[f // 12, f % 12 // 4, f % 4] = T.Cast("float32", f)
    passes: [split-fused-loops]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 3, 4), "float32")):
            T.func_attr({"tirx.noalias": True})
            for a in T.parallel(2):
                for b in T.parallel(3):
                    for c in T.parallel(4):
                        f: T.let = (a * 3 + b) * 4 + c
                        A[f // 12, f % 12 // 4, f % 4] = T.Cast("float32", f)

  - id: passes/split-fused-loops/ragged
    description: Ten iterations are no whole number of rows of four.
    clauses: [pass-split-fused-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32")):
          T.func_attr({"tirx.noalias": True})
          for f in range(10):
              A[f // 4, f % 4] = T.float32(1)
    passes: [split-fused-loops]
    expect: {ir: unchanged}

  - id: passes/join-split-loops/guarded-tail
    description: The guard of a split that does not divide becomes the end of the loop.
    clauses: [pass-join-split-loops]
    program: |
      @T.prim_func
      def main(A: T.Buffer((10,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for o in range(3):
              for i in T.vectorized(4):
                  if o * 4 + i < 10:
                      A[o * 4 + i] = T.float32(1)
    passes: [join-split-loops]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((10,), "float32")):
            T.func_attr({"tirx.noalias": True})
            for j in T.vectorized(10):
                A[j] = T.float32(1)

  - id: passes/join-split-loops/two-inner-loops
    description: An independent loop is first distributed over its inner loops.
    clauses: [pass-join-split-loops]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "float32"), B: T.Buffer((8,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for o in range(2):
              for i in range(4):
                  A[o * 4 + i] = T.float32(1)
              for i in range(4):
                  B[o * 4 + i] = A[o * 4 + i]
    passes: [join-split-loops]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((8,), "float32"), B: T.Buffer((8,), "float32")):
            T.func_attr({"tirx.noalias": True})
            for j in range(8):
                A[j] = T.float32(1)
            for j in range(8):
                B[j] = A[j]

  - id: passes/join-split-loops/reads-the-next-tile
    description: The second loop must see the next tile as it was before the first loop reached it.
    clauses: [pass-join-split-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((12,), "float32"), B: T.Buffer((8,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for o in range(2):
              for i in range(4):
                  A[o * 4 + i] = T.float32(1)
              for i in range(4):
                  B[o * 4 + i] = A[o * 4 + i + 4]
    passes: [join-split-loops]
    expect: {ir: unchanged}

  - id: passes/sink-reductions/column-sum
    description: The reduction goes inside, and its init ahead of it.
    clauses: [pass-sink-reductions]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32"), S: T.Buffer((4,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for k, j in T.grid(3, 4):
              if k == 0:
                  S[j] = T.float32(0)
              S[j] = S[j] + A[k, j]
    passes: [sink-reductions]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((3, 4), "float32"), S: T.Buffer((4,), "float32")):
            T.func_attr({"tirx.noalias": True})
            for j in range(4):
                S[j] = T.float32(0)
                for k in range(3):
                    S[j] = S[j] + A[k, j]

  - id: passes/sink-reductions/reads-a-neighbour
    description: Each sum takes in the partial sums of the next one.
    clauses: [pass-sink-reductions-holds-back]
    program: |
      @T.prim_func
      def main(S: T.Buffer((5,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for k, j in T.grid(3, 4):
              S[j] = S[j] + S[j + 1]
    passes: [sink-reductions]
    expect: {ir: unchanged}

  - id: passes/pack-operands/transposed-weights
    description: The weights are transposed once, for all eight rows.
    clauses: [pass-pack-operands]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8, 2), "float32"), B: T.Buffer((8, 2), "float32"), C: T.Buffer((8, 8), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i, j, k in T.grid(8, 8, 2):
              C[i, j] = C[i, j] + A[i, k] * B[j, k]
    passes: [pack-operands]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((8, 2), "float32"), B: T.Buffer((8, 2), "float32"), C: T.Buffer((8, 8), "float32")):
            T.func_attr({"tirx.noalias": True})
            P = T.alloc_buffer((2, 8), "float32")
            for k, j in T.grid(2, 8):
                P[k, j] = B[j, k]
            for i, j, k in T.grid(8, 8, 2):
                C[i, j] = C[i, j] + A[i, k] * P[k, j]

  - id: passes/pack-operands/may-overlap
    description: The weights may be the result, so a copy could go stale.
    clauses: [pass-pack-operands-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8, 2), "float32"), B: T.Buffer((8, 2), "float32"), C: T.Buffer((8, 8), "float32")):
          for i, j, k in T.grid(8, 8, 2):
              C[i, j] = C[i, j] + A[i, k] * B[j, k]
    passes: [pack-operands]
    expect: {ir: unchanged}

  - id: passes/pack-operands/guarded-load
    description: A copy would read the rows that the guard keeps out of bounds.
    clauses: [pass-pack-operands-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8, 2), "float32"), B: T.Buffer((5, 2), "float32"), C: T.Buffer((8, 8), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i, j, k in T.grid(8, 8, 2):
              C[i, j] = C[i, j] + A[i, k] * T.if_then_else(j < 5, B[j, k], T.float32(0))
    passes: [pack-operands]
    expect: {ir: unchanged}

  - id: passes/fuse-loops/row-by-row
    description: Each row is finished before the next is begun.
    clauses: [pass-fuse-loops]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32"), S: T.Buffer((3,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i, k in T.grid(3, 4):
              S[i] = S[i] + A[i, k]
          for i, j in T.grid(3, 4):
              A[i, j] = A[i, j] - S[i]
    passes: [fuse-loops]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((3, 4), "float32"), S: T.Buffer((3,), "float32")):
            T.func_attr({"tirx.noalias": True})
            for i in range(3):
                for k in range(4):
                    S[i] = S[i] + A[i, k]
                for j in range(4):
                    A[i, j] = A[i, j] - S[i]

  - id: passes/fuse-loops/needs-a-later-row
    description: The first row needs the sum of the last.
    clauses: [pass-fuse-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32"), S: T.Buffer((3,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i, k in T.grid(3, 4):
              S[i] = S[i] + A[i, k]
          for i, j in T.grid(3, 4):
              A[i, j] = A[i, j] - S[2 - i]
    passes: [fuse-loops]
    expect: {ir: unchanged}

  - id: passes/jam-loops/row-sums
    description: Eight sums advance together, each with its own running total.
    clauses: [pass-jam-loops]
    program: |
      @T.prim_func
      def main(A: T.Buffer((16, 30), "float32"), S: T.Buffer((16,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i in range(16):
              total = T.float32(0)
              for k in range(30):
                  total = total + A[i, k]
              S[i] = total
    passes: [jam-loops]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((16, 30), "float32"), S: T.Buffer((16,), "float32")):
            T.func_attr({"tirx.noalias": True})
            for t in range(2):
                Total = T.alloc_buffer((8,), "float32", scope="local")
                for u in T.unroll(8):
                    Total[u] = T.float32(0)
                for k in range(30):
                    for u in T.unroll(8):
                        Total[u] = Total[u] + A[t * 8 + u, k]
                for u in T.unroll(8):
                    S[t * 8 + u] = Total[u]

  - id: passes/jam-loops/column-sums
    description: Sums of neighbouring columns make a vector.
    clauses: [pass-jam-loops]
    program: |
      @T.prim_func
      def main(A: T.Buffer((30, 4), "float32"), S: T.Buffer((4,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for j, k in T.grid(4, 30):
              S[j] = S[j] + A[k, j]
    passes: [jam-loops]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((30, 4), "float32"), S: T.Buffer((4,), "float32")):
            T.func_attr({"tirx.noalias": True})
            for t, k in T.grid(1, 30):
                for v in T.vectorized(4):
                    S[t * 4 + v] = S[t * 4 + v] + A[k, t * 4 + v]

  - id: passes/jam-loops/running-sums
    description: Each sum needs the one before it to be finished.
    clauses: [pass-jam-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8, 30), "float32"), S: T.Buffer((9,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i, k in T.grid(8, 30):
              S[i + 1] = S[i + 1] + A[i, k] * S[i]
    passes: [jam-loops]
    expect: {ir: unchanged}

  - id: passes/jam-loops/triangle
    description: The reductions differ in length.
    clauses: [pass-jam-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8, 8), "float32"), S: T.Buffer((8,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i in range(8):
              for k in range(i):
                  S[i] = S[i] + A[i, k]
    passes: [jam-loops]
    expect: {ir: unchanged}

  - id: passes/promote-accumulators/may-be-empty
    description: The sums are held locally, but only if there is a step to take.
    clauses: [pass-promote-accumulators]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32"), S: T.Buffer((4,), "float32"), n: T.int32):
          T.func_attr({"tirx.noalias": True})
          for k, j in T.grid(n, 4):
              S[j] = S[j] + A[k, j]
    inputs: {n: 3}
    passes: [promote-accumulators]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((3, 4), "float32"), S: T.Buffer((4,), "float32"), n: T.int32):
            T.func_attr({"tirx.noalias": True})
            if 0 < n:
                Held = T.alloc_buffer((4,), "float32", scope="local")
                for j in range(4):
                    Held[j] = S[j]
                for k, j in T.grid(n, 4):
                    Held[j] = Held[j] + A[k, j]
                for j in range(4):
                    S[j] = Held[j]

  - id: passes/promote-accumulators/may-overlap
    description: The terms may be the sums themselves.
    clauses: [pass-promote-accumulators-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32"), S: T.Buffer((4,), "float32"), n: T.int32):
          for k, j in T.grid(n, 4):
              S[j] = S[j] + A[k, j]
    inputs: {n: 3}
    passes: [promote-accumulators]
    expect: {ir: unchanged}

  - id: passes/promote-accumulators/reads-another-element
    description: The update also reads an element that it never writes, and which is not held.
    clauses: [pass-promote-accumulators-holds-back]
    program: |
      @T.prim_func
      def main(S: T.Buffer((2,), "int32")):
          for k in range(3):
              S[0] = S[0] + S[1]
    inputs: {S: [1, 10]}
    passes: [promote-accumulators]
    expect:
      ir: unchanged
      outputs: {S: [31, 10]}

  - id: passes/sink-reductions/skewed
    description: The columns of one step are independent, but each reads what the last step left in the next column.
    clauses: [pass-sink-reductions-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 3), "int32"), S: T.Buffer((2,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for k, j in T.grid(2, 2):
              A[k + 1, j] = A[k, j + 1]
              S[j] = S[j] + A[k + 1, j]
    inputs: {A: [[1, 2, 3], [4, 5, 6], [7, 8, 9]], S: 0}
    passes: [sink-reductions]
    expect:
      ir: unchanged
      outputs: {A: [[1, 2, 3], [2, 3, 6], [3, 6, 9]], S: [5, 9]}

  - id: passes/join-split-loops/vectors-that-straddle
    description: Each tile reads two elements, and the first of them is the last that the tile before it wrote.
    clauses: [pass-join-split-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((7,), "int32"), B: T.Buffer((6,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for o in range(3):
              for i in range(1):
                  B[T.Ramp((o * 1 + i) * 2, 1, 2)] = A[T.Ramp((o * 1 + i) * 2, 1, 2)]
              for j in range(1):
                  A[T.Ramp((o * 1 + j) * 2 + 1, 1, 2)] = B[T.Ramp((o * 1 + j) * 2, 1, 2)]
    inputs: {A: [0, 1, 2, 3, 4, 5, 6]}
    passes: [join-split-loops]
    expect:
      ir: unchanged
      outputs: {A: [0, 0, 1, 1, 3, 3, 5], B: [0, 1, 1, 3, 3, 5]}
