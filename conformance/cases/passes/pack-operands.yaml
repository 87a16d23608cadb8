cases:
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
            for jt in range(1):
                P = T.alloc_buffer((2, 8), "float32")
                for k in range(2):
                    for j in T.vectorized(8):
                        P[k, j] = B[jt * 8 + j, k]
                for it in range(1):
                    Held = T.alloc_local((8, 8), "float32")
                    for i in T.unroll(8):
                        for j in T.vectorized(8):
                            Held[i, j] = C[it * 8 + i, jt * 8 + j]
                    for k in range(2):
                        for i in T.unroll(8):
                            for j in T.vectorized(8):
                                Held[i, j] = Held[i, j] + A[it * 8 + i, k] * P[k, j]
                    for i in T.unroll(8):
                        for j in T.vectorized(8):
                            C[it * 8 + i, jt * 8 + j] = Held[i, j]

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

  - id: passes/pack-operands/short-ragged-row
    description: Two steps would not pay for rounding seven columns up to eight.
    clauses: [pass-pack-operands-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((9, 2), "float32"), B: T.Buffer((7, 2), "float32"), C: T.Buffer((9, 7), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i, j, k in T.grid(9, 7, 2):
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
              C[i, j] = C[i, j] + T.if_then_else(j < 5, A[i, k] * B[j, k], T.float32(0))
    passes: [pack-operands]
    expect: {ir: unchanged}

  - id: passes/pack-operands/written-through-an-alias
    description: The weights are another name for part of the result.
    clauses: [pass-pack-operands-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8, 2), "float32"), C: T.Buffer((8, 8), "float32")):
          T.func_attr({"tirx.noalias": True})
          B = T.decl_buffer((8, 2), "float32", data=C.data)
          for i, j, k in T.grid(8, 8, 2):
              C[i, j] = C[i, j] + A[i, k] * B[j, k]
    passes: [pack-operands]
    expect: {ir: unchanged}

  - id: passes/pack-operands/may-be-empty
    description: With no rows, the weights need not be initialised, so they are not copied.
    clauses: [pass-pack-operands]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8, 2), "float32"), C: T.Buffer((8, 8), "float32"), n: T.int32):
          T.func_attr({"tirx.noalias": True})
          B = T.alloc_buffer((8, 2), "float32")
          for i, j, k in T.grid(n, 8, 2):
              C[i, j] = C[i, j] + A[i, k] * B[j, k]
    inputs: {n: 0, C: 3.0}
    passes: [pack-operands]
    expect: {outputs: {C: 3.0}}

  - id: passes/pack-operands/index-from-a-let
    description: The index hides that each row reads other weights.
    clauses: [pass-pack-operands-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8, 2), "float32"), B: T.Buffer((8, 2), "float32"), C: T.Buffer((8, 8), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i, j, k in T.grid(8, 8, 2):
              row: T.let = (i + j) % 8
              C[i, j] = C[i, j] + A[i, k] * B[j, (row + k) % 2]
    passes: [pack-operands]
    expect: {ir: unchanged}

  - id: passes/pack-operands/narrow-weights
    description: The weights are widened once, for all eight rows.
    clauses: [pass-pack-operands]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8, 2), "int32"), B: T.Buffer((2, 8), "int8"), C: T.Buffer((8, 8), "int32")):
          T.func_attr({"tirx.noalias": True})
          for i, j, k in T.grid(8, 8, 2):
              C[i, j] = C[i, j] + A[i, k] * T.Cast("int32", B[k, j])
    passes: [pack-operands]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((8, 2), "int32"), B: T.Buffer((2, 8), "int8"), C: T.Buffer((8, 8), "int32")):
            T.func_attr({"tirx.noalias": True})
            for jt in range(1):
                P = T.alloc_buffer((2, 8), "int32")
                for k in range(2):
                    for j in T.vectorized(8):
                        P[k, j] = T.Cast("int32", B[k, jt * 8 + j])
                for it in range(1):
                    Held = T.alloc_local((8, 8), "int32")
                    for i in T.unroll(8):
                        for j in T.vectorized(8):
                            Held[i, j] = C[it * 8 + i, jt * 8 + j]
                    for k in range(2):
                        for i in T.unroll(8):
                            for j in T.vectorized(8):
                                Held[i, j] = Held[i, j] + A[it * 8 + i, k] * P[k, j]
                    for i in T.unroll(8):
                        for j in T.vectorized(8):
                            C[it * 8 + i, jt * 8 + j] = Held[i, j]

  - id: passes/pack-operands/cast-from-a-float
    description: A cast that can be undefined stays where it is, and the weights already lie in rows.
    clauses: [pass-pack-operands]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8, 2), "int32"), B: T.Buffer((2, 8), "float16"), C: T.Buffer((8, 8), "int32")):
          T.func_attr({"tirx.noalias": True})
          for i, j, k in T.grid(8, 8, 2):
              C[i, j] = C[i, j] + A[i, k] * T.Cast("int32", B[k, j])
    passes: [pack-operands]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((8, 2), "int32"), B: T.Buffer((2, 8), "float16"), C: T.Buffer((8, 8), "int32")):
            T.func_attr({"tirx.noalias": True})
            for jt in range(1):
                for it in range(1):
                    Held = T.alloc_local((8, 8), "int32")
                    for i in T.unroll(8):
                        for j in T.vectorized(8):
                            Held[i, j] = C[it * 8 + i, jt * 8 + j]
                    for k in range(2):
                        for i in T.unroll(8):
                            for j in T.vectorized(8):
                                Held[i, j] = Held[i, j] + A[it * 8 + i, k] * T.Cast("int32", B[k, jt * 8 + j])
                    for i in T.unroll(8):
                        for j in T.vectorized(8):
                            C[it * 8 + i, jt * 8 + j] = Held[i, j]
