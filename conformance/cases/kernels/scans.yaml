cases:
  - id: kernels/prefix-sum-plain
    tags: [kernels, plain]
    clauses: [block-axes, if-then-else]
    program: |
      @T.prim_func(s_tir=True)
      def main(X: T.Buffer((14,), "int32"), S: T.Buffer((14,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for i in range(14):
              with T.sblock("scan"):
                  vi = T.axis.scan(14, i)
                  S[vi] = X[vi] + T.if_then_else(vi > 0, S[vi - 1], 0)
    inputs:
      X: [2, 3, 0, 1, 3, -3, -4, -1, -3, 3, 3, -1, -2, 2]
    expect:
      outputs:
        S: [2, 5, 5, 6, 9, 6, 2, 1, -2, 1, 4, 3, 1, 3]

  - id: kernels/prefix-sum-tiled
    tags: [kernels, tiled]
    clauses: [loop-kinds]
    program: |
      @T.prim_func
      def main(X: T.Buffer((14,), "int32"), S: T.Buffer((14,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for tile in T.parallel(4):
              S[tile * 4] = X[tile * 4]
              for i in range(tile * 4 + 1, T.min(tile * 4 + 4, 14)):
                  S[i] = S[i - 1] + X[i]
          for tile in range(1, 4):
              for i in T.vectorized(4):
                  if tile * 4 + i < 14:
                      S[tile * 4 + i] = S[tile * 4 + i] + S[tile * 4 - 1]
    inputs:
      X: [2, 3, 0, 1, 3, -3, -4, -1, -3, 3, 3, -1, -2, 2]
    expect:
      outputs:
        S: [2, 5, 5, 6, 9, 6, 2, 1, -2, 1, 4, 3, 1, 3]

  - id: kernels/prefix-sum-doubling
    tags: [kernels, doubling]
    clauses: [while, mutable-scalars]
    program: |
      @T.prim_func
      def main(X: T.Buffer((14,), "int32"), S: T.Buffer((14,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for i in range(14):
              S[i] = X[i]
          gap: T.int32 = 1
          while gap < 14:
              Old = T.alloc_buffer((14,), "int32")
              for i in range(14):
                  Old[i] = S[i]
              for i in T.parallel(gap, 14):
                  S[i] = Old[i] + Old[i - gap]
              gap = gap * 2
    inputs:
      X: [2, 3, 0, 1, 3, -3, -4, -1, -3, 3, 3, -1, -2, 2]
    expect:
      outputs:
        S: [2, 5, 5, 6, 9, 6, 2, 1, -2, 1, 4, 3, 1, 3]
