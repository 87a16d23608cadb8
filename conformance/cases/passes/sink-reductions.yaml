cases:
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

  - id: passes/sink-reductions/may-overlap
    description: A term may be another column's sum.
    clauses: [pass-sink-reductions-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32"), S: T.Buffer((4,), "float32")):
          for k, j in T.grid(3, 4):
              S[j] = S[j] + A[k, j]
    passes: [sink-reductions]
    expect: {ir: unchanged}

  - id: passes/sink-reductions/triangle
    description: The inner bound cannot move outside the loop that it depends on.
    clauses: [pass-sink-reductions-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4, 4), "float32"), S: T.Buffer((4,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for k in range(4):
              for j in range(k):
                  S[j] = S[j] + A[k, j]
    passes: [sink-reductions]
    expect: {ir: unchanged}

  - id: passes/sink-reductions/bound-may-divide-by-zero
    description: The inner bound is undefined just when the outer loop is empty.
    clauses: [pass-sink-reductions-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4, 4), "float32"), S: T.Buffer((4,), "float32"), n: T.int32):
          T.func_attr({"tirx.noalias": True})
          for k in range(n):
              for j in range(4 // n):
                  S[j] = S[j] + A[k, j]
    inputs: {n: 0}
    passes: [sink-reductions]
    expect: {ir: unchanged}

  - id: passes/sink-reductions/late-init
    description: The sum starts again at the second step, so that is no init.
    clauses: [pass-sink-reductions-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32"), S: T.Buffer((4,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for j, k in T.grid(4, 3):
              if k == 1:
                  S[j] = T.float32(0)
              S[j] = S[j] + A[k, j]
    passes: [sink-reductions]
    expect: {ir: unchanged}
