cases:
  - id: passes/merge-axes/a-sum-over-channels
    clauses: [pass-merge-axes]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 2, 3), "int32"), B: T.Buffer((2, 3), "int32")):
          for i, j in T.grid(2, 3):
              B[i, j] = 0
              for k in range(2):
                  B[i, j] = B[i, j] + A[k, i, j]
    inputs: {A: [[[1, 2, 3], [4, 5, 6]], [[10, 20, 30], [40, 50, 60]]]}
    passes: [merge-axes]
    expect:
      outputs: {B: [[11, 22, 33], [44, 55, 66]]}
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 2, 3), "int32"), B: T.Buffer((2, 3), "int32")):
            A_1 = T.decl_buffer((2, 6), "int32", data=A.data)
            B_1 = T.decl_buffer((6,), "int32", data=B.data)
            for i, j in T.grid(2, 3):
                B_1[i * 3 + j] = 0
                for k in range(2):
                    B_1[i * 3 + j] = B_1[i * 3 + j] + A_1[k, i * 3 + j]

  - id: passes/merge-axes/a-row-has-a-weight
    description: The loops could not be joined, since `W[i]` tells the rows apart.
    clauses: [pass-merge-axes-holds-back]
    program: &weighted |
      @T.prim_func
      def main(A: T.Buffer((2, 3), "int32"), W: T.Buffer((2,), "int32"), S: T.Buffer((1,), "int32")):
          for i, j in T.grid(2, 3):
              S[0] = S[0] + A[i, j] * W[i]
    inputs: {A: [[1, 2, 3], [4, 5, 6]], W: [1, 10], S: [0]}
    passes: [merge-axes]
    expect:
      outputs: {S: [156]}
      ir: *weighted
