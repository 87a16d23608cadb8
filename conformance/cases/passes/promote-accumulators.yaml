cases:
  - id: passes/promote-accumulators/may-be-empty
    description: The sums are held locally, but only if there is a step to take.
    clauses: [pass-promote-accumulators]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32"), S: T.Buffer((4,), "float32"), n: T.int32):
          T.func_attr({"tirx.noalias": True})
          for k, j in T.grid(n, 4):
              S[j] = S[j] + A[k, j]
    inputs: {n: 3}
    passes: [promote-accumulators]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((3, 4), "float32"), S: T.Buffer((4,), "float32"), n: T.int32):
            T.func_attr({"tirx.noalias": True})
            if 0 < n:
                Held = T.alloc_buffer((4,), "float32", scope="local")
                for j in range(4):
                    Held[j] = S[j]
                for k, j in T.grid(n, 4):
                    Held[j] = Held[j] + A[k, j]
                for j in range(4):
                    S[j] = Held[j]

  - id: passes/promote-accumulators/may-overlap
    description: The terms may be the sums themselves.
    clauses: [pass-promote-accumulators-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32"), S: T.Buffer((4,), "float32"), n: T.int32):
          for k, j in T.grid(n, 4):
              S[j] = S[j] + A[k, j]
    inputs: {n: 3}
    passes: [promote-accumulators]
    expect: {ir: unchanged}

  - id: passes/promote-accumulators/reads-another-element
    description: The update also reads an element that it never writes, and which is not held.
    clauses: [pass-promote-accumulators-holds-back]
    program: |
      @T.prim_func
      def main(S: T.Buffer((2,), "int32")):
          for k in range(3):
              S[0] = S[0] + S[1]
    inputs: {S: [1, 10]}
    passes: [promote-accumulators]
    expect:
      ir: unchanged
      outputs: {S: [31, 10]}

  - id: passes/promote-accumulators/reads-a-neighbour
    description: The neighbour's partial sum would not be in memory.
    clauses: [pass-promote-accumulators-holds-back]
    program: |
      @T.prim_func
      def main(S: T.Buffer((5,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for k, j in T.grid(3, 4):
              S[j] = S[j] + S[j + 1]
    passes: [promote-accumulators]
    expect: {ir: unchanged}

  - id: passes/promote-accumulators/two-lanes-one-element
    description: Pairs of iterations add to the same element, which two slots would split.
    clauses: [pass-promote-accumulators-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32"), S: T.Buffer((2,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for k, j in T.grid(3, 4):
              S[j // 2] = S[j // 2] + A[k, j]
    passes: [promote-accumulators]
    expect: {ir: unchanged}

  - id: passes/promote-accumulators/read-under-a-condition
    description: The element is uninitialised until the first step has written it.
    clauses: [pass-promote-accumulators-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "float32"), R: T.Buffer((1,), "float32")):
          T.func_attr({"tirx.noalias": True})
          S = T.alloc_buffer((1,), "float32")
          for k in range(3):
              S[0] = T.if_then_else(k == 0, T.float32(0), S[0]) + A[k]
          R[0] = S[0]
    passes: [promote-accumulators]
    expect: {ir: unchanged}

  - id: passes/promote-accumulators/stride-of-zero
    description: All lanes are one element, so each step reads what the last lane wrote.
    clauses: [pass-promote-accumulators-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32"), S: T.Buffer((4,), "float32")):
          T.func_attr({"tirx.noalias": True})
          V = T.decl_buffer((4,), "float32", data=S.data, strides=(0,))
          for k in range(3):
              V[0:4] = V[0:4] + T.Shuffle([V[0:4]], [3, 2, 1, 0]) + A[k, 0:4]
    passes: [promote-accumulators]
    expect: {ir: unchanged}

  - id: passes/promote-accumulators/first-values-join
    description: The loop that clears each sum joins the loop that adds to it.
    clauses: [pass-promote-accumulators]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 5), "int32"), S: T.Buffer((2, 4), "int32")):
          T.func_attr({"tirx.noalias": True})
          for i in range(2):
              for j in range(4):
                  S[i, j] = 0
              for j in range(4):
                  for k in T.unroll(2):
                      S[i, j] = S[i, j] + A[i, j + k]
    passes: [promote-accumulators]
    inputs: {A: [[1, 2, 3, 4, 5], [6, 7, 8, 9, 10]], S: 99}
    expect:
      outputs: {S: [[3, 5, 7, 9], [13, 15, 17, 19]]}
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 5), "int32"), S: T.Buffer((2, 4), "int32")):
            T.func_attr({"tirx.noalias": True})
            for i, j in T.grid(2, 4):
                S[i, j] = 0
                held = S[i, j]
                for k in T.unroll(2):
                    held = held + A[i, j + k]
                S[i, j] = held

  - id: passes/promote-accumulators/first-values-read-ahead
    description: Each sum reads the next, which must already be cleared.
    clauses: [pass-promote-accumulators-holds-back]
    program: |
      @T.prim_func
      def main(S: T.Buffer((1, 5), "int32")):
          for i in range(1):
              for j in range(4):
                  S[i, j] = 1
              for j in range(4):
                  for k in T.unroll(2):
                      S[i, j] = S[i, j] + S[i, j + 1]
    passes: [promote-accumulators]
    inputs: {S: 50}
    expect:
      outputs: {S: [[3, 3, 3, 101, 50]]}
