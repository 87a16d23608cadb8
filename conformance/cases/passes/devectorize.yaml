cases:
  - id: passes/devectorize/strided-load
    description: Each ramp becomes a term in the lane.
    clauses: [pass-devectorize]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 8), "float32"), B: T.Buffer((2, 8), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i in range(2):
              B[i, T.Ramp(0, 1, 4)] = A[i, T.Ramp(1, 2, 4)] * T.Broadcast(A[i, 0], 4)
    passes: [devectorize]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 8), "float32"), B: T.Buffer((2, 8), "float32")):
            T.func_attr({"tirx.noalias": True})
            for i in range(2):
                for lane in T.vectorized(4):
                    B[i, lane] = A[i, 1 + lane * 2] * A[i, 0]

  - id: passes/devectorize/let-of-a-vector
    description: The let and both of its uses share a loop.
    clauses: [pass-devectorize]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 8), "float32"), B: T.Buffer((2, 8), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i in range(2):
              x: T.let = A[i, T.Ramp(0, 1, 4)]
              B[i, T.Ramp(0, 1, 4)] = x
              A[i, T.Ramp(0, 1, 4)] = x + x
    passes: [devectorize]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 8), "float32"), B: T.Buffer((2, 8), "float32")):
            T.func_attr({"tirx.noalias": True})
            for i in range(2):
                for lane in T.vectorized(4):
                    x: T.let = A[i, lane]
                    B[i, lane] = x
                    A[i, lane] = x + x

  - id: passes/devectorize/lanes-overlap
    description: A loop would read what the lane before had just written.
    clauses: [pass-devectorize-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 8), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i in range(2):
              A[i, T.Ramp(1, 1, 4)] = A[i, T.Ramp(0, 1, 4)]
    passes: [devectorize]
    expect: {ir: unchanged}

  - id: passes/devectorize/broadcast-of-a-written-element
    description: The first lane would change what the others divide by.
    clauses: [pass-devectorize-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 8), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i in range(2):
              A[i, T.Ramp(0, 1, 4)] = A[i, T.Ramp(0, 1, 4)] / T.Broadcast(A[i, 0], 4)
    passes: [devectorize]
    expect: {ir: unchanged}
