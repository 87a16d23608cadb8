cases:
  - id: partition-loops/padding
    description: The borders get loops of their own, through the block axis.
    clauses: [pass-partition-loops]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "int32"), B: T.Buffer((7,), "int32")):
          for i in range(7):
              with T.sblock("pad"):
                  v = T.axis.spatial(7, i)
                  B[v] = T.if_then_else(2 <= v and v < 5, A[v - 2], 0)
    inputs: {A: [1, 2, 3]}
    passes: [partition-loops]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((3,), "int32"), B: T.Buffer((7,), "int32")):
            for i in range(2):
                with T.sblock("pad"):
                    v = T.axis.spatial(7, i)
                    B[v] = 0
            for i in range(2, 5):
                with T.sblock("pad"):
                    v = T.axis.spatial(7, i)
                    B[v] = A[v - 2]
            for i in range(5, 7):
                with T.sblock("pad"):
                    v = T.axis.spatial(7, i)
                    B[v] = 0
      outputs: {B: [0, 0, 1, 2, 3, 0, 0]}

  - id: partition-loops/tail
    description: The full tiles lose their test, and the last tile is a shorter loop.
    clauses: [pass-partition-loops]
    program: |
      @T.prim_func
      def main(B: T.Buffer((10,), "int32")):
          for o in T.parallel(3):
              for j in T.vectorized(4):
                  if o * 4 + j < 10:
                      B[o * 4 + j] = j
    passes: [partition-loops]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((10,), "int32")):
            for o in T.parallel(2):
                for j in T.vectorized(4):
                    B[o * 4 + j] = j
            for j in T.vectorized(2):
                B[8 + j] = j
      outputs: {B: [0, 1, 2, 3, 0, 1, 2, 3, 0, 1]}

  - id: partition-loops/single-point
    description: An equation holds in one iteration.
    clauses: [pass-partition-loops]
    program: |
      @T.prim_func
      def main(B: T.Buffer((5,), "int32")):
          for i in range(5):
              B[i] = T.Select(i == 2, 7, i)
    passes: [partition-loops]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((5,), "int32")):
            for i in range(2):
                B[i] = i
            B[2] = 7
            for i in range(3, 5):
                B[i] = i
      outputs: {B: [0, 1, 7, 3, 4]}

  - id: partition-loops/quotient
    description: A test of `f // 3` is a boundary of `f`, and one of `f * 2` is rounded.
    clauses: [pass-partition-loops]
    program: |
      @T.prim_func
      def main(B: T.Buffer((8,), "int32"), C: T.Buffer((6,), "int32")):
          for f in range(8):
              B[f] = T.if_then_else(f // 3 >= 1, 1, 0)
          for g in range(6):
              C[g] = T.if_then_else(g * 2 >= 5, 1, 0)
    passes: [partition-loops]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((8,), "int32"), C: T.Buffer((6,), "int32")):
            for f in range(3):
                B[f] = 0
            for f in range(3, 8):
                B[f] = 1
            for g in range(3):
                C[g] = 0
            for g in range(3, 6):
                C[g] = 1
      outputs: {B: [0, 0, 0, 1, 1, 1, 1, 1], C: [0, 0, 0, 1, 1, 1]}

  - id: partition-loops/run-time-boundary-within
    description: The boundary is a parameter, and is clamped to the loop.
    clauses: [pass-partition-loops]
    program: |
      @T.prim_func
      def main(B: T.Buffer((5,), "int32"), n: T.int32, k: T.int32):
          for i in range(n):
              B[i] = T.if_then_else(i < k, 1, 2)
    inputs: {B: 0, n: 4, k: 2}
    passes: [partition-loops]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((5,), "int32"), n: T.int32, k: T.int32):
            for i in range(T.min(n, k)):
                B[i] = 1
            for i in range(T.max(0, k), n):
                B[i] = 2
      outputs: {B: [1, 1, 2, 2, 0]}

  - id: partition-loops/run-time-boundary-ahead
    description: The boundary is a parameter, and is clamped to the loop.
    clauses: [pass-partition-loops]
    program: |
      @T.prim_func
      def main(B: T.Buffer((5,), "int32"), n: T.int32, k: T.int32):
          for i in range(n):
              B[i] = T.if_then_else(i < k, 1, 2)
    inputs: {B: 0, n: 4, k: -3}
    passes: [partition-loops]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((5,), "int32"), n: T.int32, k: T.int32):
            for i in range(T.min(n, k)):
                B[i] = 1
            for i in range(T.max(0, k), n):
                B[i] = 2
      outputs: {B: [2, 2, 2, 2, 0]}

  - id: partition-loops/run-time-boundary-beyond
    description: The boundary is a parameter, and is clamped to the loop.
    clauses: [pass-partition-loops]
    program: |
      @T.prim_func
      def main(B: T.Buffer((5,), "int32"), n: T.int32, k: T.int32):
          for i in range(n):
              B[i] = T.if_then_else(i < k, 1, 2)
    inputs: {B: 0, n: 4, k: 9}
    passes: [partition-loops]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((5,), "int32"), n: T.int32, k: T.int32):
            for i in range(T.min(n, k)):
                B[i] = 1
            for i in range(T.max(0, k), n):
                B[i] = 2
      outputs: {B: [1, 1, 1, 1, 0]}

  - id: partition-loops/short-loop
    description: Under a fused loop the tail comes round again and again, so one test picks a version of the vector loop.
    clauses: [pass-partition-loops]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2, 6), "int32")):
          for f in range(4):
              for j in T.vectorized(4):
                  if f % 2 * 4 + j < 6:
                      B[f // 2, f % 2 * 4 + j] = j
    passes: [partition-loops]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((2, 6), "int32")):
            for f in range(4):
                if f % 2 < 1:
                    for j in T.vectorized(4):
                        B[f // 2, j] = j
                else:
                    for j in T.vectorized(2):
                        B[f // 2, 4 + j] = j
      outputs: {B: [[0, 1, 2, 3, 0, 1], [0, 1, 2, 3, 0, 1]]}

  - id: partition-loops/break
    description: The break has to end the whole loop.
    clauses: [pass-partition-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "int32"), B: T.Buffer((6,), "int32")):
          for i in range(6):
              if A[i] < 0:
                  break
              B[i] = T.if_then_else(i < 3, 1, 2)
    inputs: {A: [0, -1, 0, 0, 0, 0], B: 0}
    passes: [partition-loops]
    expect:
      ir: unchanged
      outputs: {B: [1, 0, 0, 0, 0, 0]}

  - id: partition-loops/bounds-read-memory
    description: The bounds are read once, and the body overwrites them.
    clauses: [pass-partition-loops-holds-back]
    program: |
      @T.prim_func
      def main(N: T.Buffer((2,), "int32"), B: T.Buffer((6,), "int32"), C: T.Buffer((6,), "int32")):
          for i in range(N[0]):
              N[0] = 0
              B[i] = T.if_then_else(i < 3, 1, 2)
          for j in range(N[1], 6):
              N[1] = 9
              C[j] = T.if_then_else(j < 3, 1, 2)
    inputs: {N: [5, 1], B: 0, C: 0}
    passes: [partition-loops]
    expect:
      ir: unchanged
      outputs: {B: [1, 1, 1, 2, 2, 0], C: [0, 1, 1, 2, 2, 2]}

  - id: partition-loops/condition-reads-memory
    description: The boundary moves as the loop runs.
    clauses: [pass-partition-loops-holds-back]
    program: |
      @T.prim_func
      def main(N: T.Buffer((1,), "int32"), B: T.Buffer((4,), "int32"), n: T.int32):
          for i in range(n):
              limit: T.let[T.int32] = N[0]
              B[i] = T.if_then_else(i < limit, 1, 0) + T.if_then_else(i < N[0], 1, 0)
              N[0] = 4 - N[0]
    inputs: {N: [4], n: 4}
    passes: [partition-loops]
    expect:
      ir: unchanged
      outputs: {B: [2, 0, 2, 0]}

  - id: partition-loops/wrapping
    description: The sum wraps, so the condition comes true again.
    clauses: [pass-partition-loops-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((4,), "int32")):
          for i in range(4):
              B[i] = T.if_then_else(T.Cast("uint8", i * 100) < T.uint8(150), 1, 0)
    passes: [partition-loops]
    expect:
      ir: unchanged
      outputs: {B: [1, 1, 0, 1]}

  - id: partition-loops/boundary-overflows
    description: The first iteration past the boundary would be `k + 1`.
    clauses: [pass-partition-loops-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((3,), "int32"), n: T.int32, k: T.int32):
          for i in range(n):
              B[i] = T.if_then_else(i <= k, 1, 2)
    inputs: {n: 3, k: 2147483647}
    passes: [partition-loops]
    expect:
      ir: unchanged
      outputs: {B: [1, 1, 1]}

  - id: partition-loops/periodic
    description: A condition that comes and goes has no boundary.
    clauses: [pass-partition-loops-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((4,), "int32")):
          for i in range(4):
              B[i] = T.if_then_else(i % 2 < 1, 1, 2)
    passes: [partition-loops]
    expect:
      ir: unchanged
      outputs: {B: [1, 2, 1, 2]}

  - id: partition-loops/long-loop
    description: A long loop is split where a short one would be tested.
    clauses: [pass-partition-loops]
    program: |
      @T.prim_func
      def main(B: T.Buffer((1,), "int32"), k: T.int32):
          for i in range(100):
              if i >= k:
                  B[0] = B[0] + 1
    inputs: {B: 0, k: 70}
    passes: [partition-loops]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((1,), "int32"), k: T.int32):
            for i in range(T.max(0, k), 100):
                B[0] = B[0] + 1
      outputs: {B: [30]}

  - id: partition-loops/floats-and-vectors
    description: Only comparisons of scalar integers have boundaries.
    clauses: [pass-partition-loops-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((4, 2), "int32"), x: T.float32):
          for i in range(4):
              if x < T.Cast("float32", i):
                  B[i, T.Ramp(0, 1, 2)] = T.Select(T.Broadcast(i, 2) < T.Ramp(2, 1, 2), T.Broadcast(1, 2), T.Broadcast(2, 2))
    inputs: {B: 0, x: 0.5}
    passes: [partition-loops]
    expect:
      ir: unchanged
      outputs: {B: [[0, 0], [1, 1], [2, 1], [2, 2]]}

  - id: partition-loops/test-overflows
    description: The test for the whole loop would compute `a - b`, which the program does not.
    clauses: [pass-partition-loops-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((4,), "int32"), a: T.int32, b: T.int32):
          for i in range(4):
              B[i] = T.if_then_else(a + i < b, 1, 2)
    inputs: {a: -2000000000, b: 2000000000}
    passes: [partition-loops]
    expect:
      ir: unchanged
      outputs: {B: [1, 1, 1, 1]}

  - id: partition-loops/clamped-index
    description: Only the ends repeat the edge.
    clauses: [pass-partition-loops]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "int32"), B: T.Buffer((7,), "int32")):
          for i in range(7):
              B[i] = A[T.max(T.min(i - 2, 2), 0)]
    inputs: {A: [1, 2, 3]}
    passes: [partition-loops]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((3,), "int32"), B: T.Buffer((7,), "int32")):
            for i in range(2):
                B[i] = A[0]
            for i in range(2, 5):
                B[i] = A[i - 2]
            for i in range(5, 7):
                B[i] = A[2]
      outputs: {B: [1, 1, 1, 2, 3, 3, 3]}

  - id: partition-loops/wrapped-index
    clauses: [pass-partition-loops]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "int32"), B: T.Buffer((8,), "int32")):
          for i in range(8):
              B[i] = A[(i + 3) % 8]
    inputs: {A: [0, 1, 2, 3, 4, 5, 6, 7]}
    passes: [partition-loops]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((8,), "int32"), B: T.Buffer((8,), "int32")):
            for i in range(5):
                B[i] = A[i + 3]
            for i in range(5, 8):
                B[i] = A[i - 5]
      outputs: {B: [3, 4, 5, 6, 7, 0, 1, 2]}
