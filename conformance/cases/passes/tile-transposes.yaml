cases:
  - id: passes/tile-transposes/one-strip
    description: The strip is 16 floats, and the loop that reads along a row goes round it.
    clauses: [pass-tile-transposes]
    program: |
      @T.prim_func
      def main(A: T.Buffer((16, 8), "float32"), B: T.Buffer((8, 16), "float32")):
          T.func_attr({"tirx.noalias": True})
          for j, i in T.grid(16, 8):
              B[i, j] = A[j, i]
    passes: [tile-transposes]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((16, 8), "float32"), B: T.Buffer((8, 16), "float32")):
            T.func_attr({"tirx.noalias": True})
            for t, i in T.grid(1, 8):
                for lane in T.vectorized(16):
                    B[i, t * 16 + lane] = A[t * 16 + lane, i]

  - id: passes/tile-transposes/short-rows
    description: A row of two is written out.
    clauses: [pass-tile-transposes]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 8), "float32"), B: T.Buffer((8, 2), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i, j in T.grid(8, 2):
              B[i, j] = A[j, i]
    passes: [tile-transposes]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 8), "float32"), B: T.Buffer((8, 2), "float32")):
            T.func_attr({"tirx.noalias": True})
            for i in range(8):
                B[i, 0] = A[0, i]
                B[i, 1] = A[1, i]

  - id: passes/tile-transposes/in-place
    description: Some elements are read after they have been written.
    clauses: [pass-tile-transposes-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8, 8), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i, j in T.grid(8, 8):
              A[i, j] = A[j, i]
    passes: [tile-transposes]
    expect: {ir: unchanged}
