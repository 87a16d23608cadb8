cases:
  - id: passes/fold-reductions/points-times-a-matrix
    description: 2^24 + 1 rounds back to 2^24, so the first row is 0 only if its terms keep their order.
    clauses: [pass-fold-reductions]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 3), "float32"), B: T.Buffer((3, 2), "float32"), C: T.Buffer((2, 2), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i in range(2):
              for j in range(2):
                  C[i, j] = T.float32(0.0)
              for j, k in T.grid(2, 3):
                  C[i, j] = C[i, j] + A[i, k] * B[k, j]
    inputs: {A: [[16777216, 1, -16777216], [1, 2, 3]], B: [[1, 2], [1, 2], [1, 2]]}
    passes: [fold-reductions]
    expect:
      outputs: {C: [[0, 0], [6, 12]]}
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 3), "float32"), B: T.Buffer((3, 2), "float32"), C: T.Buffer((2, 2), "float32")):
            T.func_attr({"tirx.noalias": True})
            for i, j in T.grid(2, 2):
                C[i, j] = T.float32(0.0) + A[i, 0] * B[0, j] + A[i, 1] * B[1, j] + A[i, 2] * B[2, j]

  - id: passes/fold-reductions/reads-its-neighbour
    description: The first element reads the second as it was just set, and the second reads the first's total.
    clauses: [pass-fold-reductions-holds-back]
    program: &neighbour |
      @T.prim_func
      def main(C: T.Buffer((2, 2), "int32")):
          for i in range(2):
              for j in range(2):
                  C[i, j] = 1
              for j, k in T.grid(2, 3):
                  C[i, j] = C[i, j] + C[i, 1 - j]
    inputs: {C: [[9, 9], [9, 9]]}
    passes: [fold-reductions]
    expect:
      outputs: {C: [[4, 13], [4, 13]]}
      ir: *neighbour
