cases:
  - id: fuzz/shared-condition-under-a-mask
    description: A loop that no lane reaches is skipped. As part of the mask, its guard would let it run masked off.
    tags: [fuzz, vectorize]
    clauses: [pass-vectorize]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), n: T.int32):
          for i in T.vectorized(4):
              if i < 3:
                  if n > 0:
                      for k in range(1000):
                          A[i] = k
    inputs: {A: [1, 2, 3, 4], n: 0}
    passes: [vectorize]
    expect:
      outputs: {A: [1, 2, 3, 4]}
      ir: |
        @T.prim_func
        def main(A: T.Buffer((4,), "int32"), n: T.int32):
            mask: T.let[T.boolx4] = T.Ramp(0, 1, 4) < T.Broadcast(3, 4)
            if n > 0:
                for k in range(1000):
                    T.masked_store(A, T.Broadcast(k, 4), T.Ramp(0, 1, 4), mask)
