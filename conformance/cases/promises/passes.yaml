cases:
  - id: promises/passes/lower-init
    clauses: [pass-promises]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2, 2), "int32"), B: T.Buffer((2,), "int32")):
          for i in range(2):
              with T.sblock("row"):
                  vi = T.axis.spatial(2, i)
                  T.reads(A[vi, 0:2])
                  T.writes(B[vi])
                  for k in range(2):
                      with T.sblock("sum"):
                          vk = T.axis.reduce(2, k)
                          T.reads(A[vi, vk])
                          T.writes(B[vi])
                          with T.init():
                              B[vi] = 0
                          B[vi] = B[vi] + A[vi, vk]
    inputs: {A: [[1, 2], [3, 4]], B: 0}
    passes: [lower-init]
    expect: {outputs: {B: [3, 7]}}

  - id: promises/passes/lower-match-buffer
    clauses: [pass-promises]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2, 2), "int32"), B: T.Buffer((2,), "int32")):
          for i in range(2):
              with T.sblock("b"):
                  v = T.axis.spatial(2, i)
                  Column = T.match_buffer(A[0:2, v : v + 1], (2, 1), "int32", offset_factor=1)
                  T.reads(Column[0:2, 0], A[0, 0])
                  B[v] = Column[0, 0] + Column[1, 0]
    inputs: {A: [[1, 2], [3, 4]], B: 0}
    passes: [lower-match-buffer]
    expect: {outputs: {B: [4, 6]}}

  - id: promises/passes/inline-lets
    clauses: [pass-promises]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              x: T.let = A[i]
              with T.sblock("b"):
                  T.reads()
                  T.writes(B[i])
                  B[i] = x
    inputs: {A: [1, 2, 3, 4], B: 0}
    passes: [inline-lets]
    expect: {outputs: {B: [1, 2, 3, 4]}}

  - id: promises/passes/join-split-loops
    clauses: [pass-promises]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for o in T.parallel(1):
              for i in range(3):
                  B[o * 3 + i + 1] = B[o * 3 + i] + 1
    inputs: {A: [1, 2, 3, 4], B: 0}
    passes: [join-split-loops]
    expect: {outputs: {B: [0, 1, 2, 3]}}

  - id: promises/passes/compact-buffers
    clauses: [pass-promises]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          S = T.sblock_alloc_buffer((1,), "int32")
          for o in range(2):
              for i in T.vectorized(2):
                  S[0] = A[o * 2 + i]
                  B[o * 2 + i] = S[0]
    inputs: {A: [1, 2, 3, 4], B: 0}
    passes: [compact-buffers]
    expect: {outputs: {B: [1, 2, 3, 4]}}

  - id: promises/passes/reuse-storage
    clauses: [pass-promises]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          S = T.sblock_alloc_buffer((1,), "int32")
          U = T.sblock_alloc_buffer((1,), "int32")
          for i in T.parallel(4):
              S[0] = A[i]
              B[i] = S[0]
          for i in T.parallel(4):
              U[0] = B[i]
              B[i] = U[0] * 2
    inputs: {A: [1, 2, 3, 4], B: 0}
    passes: [reuse-storage]
    expect: {outputs: {B: [2, 4, 6, 8]}}

  - id: promises/passes/lower-blocks-parallel
    clauses: [pass-promises]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          S = T.sblock_alloc_buffer((1,), "int32")
          for i in T.parallel(4):
              S[0] = A[i] * 2
              B[i] = S[0] + 1
    inputs: {A: [1, 2, 3, 4], B: 0}
    passes: [lower-blocks]
    expect: {outputs: {B: [3, 5, 7, 9]}}

  - id: promises/passes/lower-blocks-vectorized
    clauses: [pass-promises]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          S = T.sblock_alloc_buffer((1,), "int32")
          for i in T.vectorized(4):
              S[0] = A[i] * 2
              B[i] = S[0] + 1
    inputs: {A: [1, 2, 3, 4], B: 0}
    passes: [lower-blocks]
    expect: {outputs: {B: [3, 5, 7, 9]}}
