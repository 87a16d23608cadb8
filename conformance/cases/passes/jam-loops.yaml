cases:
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

  - id: passes/jam-loops/may-overlap
    description: A row may hold the other rows' sums.
    clauses: [pass-jam-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8, 30), "float32"), S: T.Buffer((8,), "float32")):
          for i, k in T.grid(8, 30):
              S[i] = S[i] + A[i, k]
    passes: [jam-loops]
    expect: {ir: unchanged}

  - id: passes/jam-loops/shared-total
    description: All rows use one running total, which is allocated outside the loop.
    clauses: [pass-jam-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8, 30), "float32"), S: T.Buffer((8,), "float32")):
          T.func_attr({"tirx.noalias": True})
          total = T.float32(0)
          for i in range(8):
              total = T.float32(0)
              for k in range(30):
                  total = total + A[i, k]
              S[i] = total
    passes: [jam-loops]
    expect: {ir: unchanged}

  - id: passes/jam-loops/aliased-total
    description: A total with a second name cannot be given an axis of lanes.
    clauses: [pass-jam-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8, 30), "float32"), S: T.Buffer((8,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i in range(8):
              Total = T.alloc_buffer((1,), "float32")
              Same = T.decl_buffer((1,), "float32", data=Total.data)
              Total[0] = T.float32(0)
              for k in range(30):
                  Total[0] = Total[0] + A[i, k]
              S[i] = Same[0]
    passes: [jam-loops]
    expect: {ir: unchanged}

  - id: passes/jam-loops/guard-on-the-row
    description: Only some rows of a strip would enter the reduction.
    clauses: [pass-jam-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8, 30), "float32"), S: T.Buffer((8,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i in range(8):
              if i % 3 == 0:
                  for k in range(30):
                      S[i] = S[i] + A[i, k]
    passes: [jam-loops]
    expect: {ir: unchanged}

  - id: passes/jam-loops/breaks
    description: A break in one row would end the sums of all.
    clauses: [pass-jam-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8, 30), "float32"), S: T.Buffer((8,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i in range(8):
              for k in range(30):
                  if i < k:
                      break
                  S[i] = S[i] + A[i, k]
    passes: [jam-loops]
    expect: {ir: unchanged}
