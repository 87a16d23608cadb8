cases:
  - id: passes/tabulate-rows/scale-of-each-column
    clauses: [pass-tabulate-rows]
    program: |
      @T.prim_func
      def main(V: T.Buffer((4,), "float32"), S: T.Buffer((4,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i, j in T.grid(8, 4):
              S[j] = S[j] + T.Cast("float32", i) * T.sqrt(V[j])
    inputs: {V: [1, 4, 9, 16], S: [0, 0, 0, 0]}
    passes: [tabulate-rows]
    expect:
      outputs: {S: [28, 56, 84, 112]}
      ir: |
        @T.prim_func
        def main(V: T.Buffer((4,), "float32"), S: T.Buffer((4,), "float32")):
            T.func_attr({"tirx.noalias": True})
            table = T.alloc_buffer((4,))
            for j in range(4):
                table[j] = T.sqrt(V[j])
            for i, j in T.grid(8, 4):
                S[j] = S[j] + T.Cast("float32", i) * table[j]

  - id: passes/tabulate-rows/no-rows
    description: The loop does not run, so the division by zero is never reached.
    clauses: [pass-tabulate-rows]
    program: |
      @T.prim_func
      def main(W: T.Buffer((8,), "int32"), S: T.Buffer((4,), "int32"), n: T.int32):
          T.func_attr({"tirx.noalias": True})
          for i, j in T.grid(n, 4):
              S[j] = S[j] + 6 // W[j * 2]
    inputs: {W: [0, 0, 0, 0, 0, 0, 0, 0], S: [1, 2, 3, 4], n: 0}
    passes: [tabulate-rows]
    expect:
      outputs: {S: [1, 2, 3, 4]}
      ir: |
        @T.prim_func
        def main(W: T.Buffer((8,), "int32"), S: T.Buffer((4,), "int32"), n: T.int32):
            T.func_attr({"tirx.noalias": True})
            if 0 < n:
                table = T.alloc_buffer((4,), "int32")
                for j in range(4):
                    table[j] = 6 // W[j * 2]
                for i, j in T.grid(n, 4):
                    S[j] = S[j] + table[j]

  - id: passes/tabulate-rows/reads-what-it-writes
    description: Each even element doubles in each of the eight rows.
    clauses: [pass-tabulate-rows-holds-back]
    program: &doubling |
      @T.prim_func
      def main(S: T.Buffer((8,), "int32")):
          for i, j in T.grid(8, 4):
              S[j * 2] = S[j * 2] * 2
    inputs: {S: [1, 1, 2, 2, 3, 3, 4, 4]}
    passes: [tabulate-rows]
    expect:
      outputs: {S: [256, 1, 512, 2, 768, 3, 1024, 4]}
      ir: *doubling

  - id: passes/tabulate-rows/lazy-operand
    description: No row reads the last column of `W`, which does not exist.
    clauses: [pass-tabulate-rows-holds-back]
    program: &lazy |
      @T.prim_func
      def main(W: T.Buffer((6,), "int32"), S: T.Buffer((4,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for i, j in T.grid(8, 4):
              S[j] = S[j] + T.if_then_else(i + j < 3, W[j * 2], 0)
    inputs: {W: [1, 0, 2, 0, 5, 0], S: [0, 0, 0, 0]}
    passes: [tabulate-rows]
    expect:
      outputs: {S: [3, 4, 5, 0]}
      ir: *lazy
