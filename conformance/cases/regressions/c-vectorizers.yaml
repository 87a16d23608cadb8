cases:
  - id: regressions/reversed-float-sum
    tags: [regressions]
    clauses: [target-independence]
    description: gcc 12.2 vectorizes an in-order float sum whose loads are permuted, and counts elements twice.
    program: |
      @T.prim_func
      def main(A: T.Buffer((8, 2), "float32"), R: T.Buffer((1,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i, j in T.grid(8, 2):
              R[0] = R[0] + A[i, 1 - j]
    inputs:
      A: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768]
      R: 0
    expect:
      outputs:
        R: [65535]
  - id: regressions/round-trip-dropped
    tags: [regressions]
    clauses: [target-independence]
    description: gcc 12.2 drops float64 -> float32 -> float64 on a vector.
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "float64"), R: T.Buffer((2,), "float64")):
          T.func_attr({"tirx.noalias": True})
          for i in range(2):
              R[i] = T.Cast("float64", T.Cast("float32", A[i]))
    inputs:
      A: [16777217, 1.0e+300]
    expect:
      outputs:
        R: [16777216, .inf]
  - id: regressions/two-selects
    tags: [regressions]
    clauses: [target-independence]
    description: Two conditional updates of one scalar in a loop.
    program: |
      @T.prim_func
      def main(A: T.Buffer((16, 2), "int32"), R: T.Buffer((1,), "int32")):
          s: T.int32
          s = 5
          for i in range(16):
              s = T.Select(A[i, 0] > 0, 0, s)
              s = T.Select(A[i, 1] > 0, i, s)
          R[0] = s
    inputs:
      A: [0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
    expect:
      outputs:
        R: [0]
  - id: regressions/complex-multiply-fused
    tags: [regressions]
    clauses: [target-independence]
    description: gcc 12.2 emits vfmaddsub despite -ffp-contract=off.
    program: |
      @T.prim_func
      def main(A: T.Buffer((8, 2), "float32"), B: T.Buffer((8, 2), "float32"), R: T.Buffer((8, 2), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i in range(8):
              R[i, 0] = A[i, 0] * B[i, 0] - A[i, 1] * B[i, 1]
              R[i, 1] = A[i, 0] * B[i, 1] + A[i, 1] * B[i, 0]
    inputs: {A: 1.000244140625, B: 1.000244140625}
    expect:
      outputs:
        R: [0, 2.0009765625, 0, 2.0009765625, 0, 2.0009765625, 0, 2.0009765625, 0, 2.0009765625, 0, 2.0009765625, 0, 2.0009765625,
          0, 2.0009765625]
  - id: regressions/stores-reordered
    tags: [regressions]
    clauses: [target-independence]
    description: Iterations overwrite each other, and the later store must win.
    program: |
      @T.prim_func
      def main(A: T.Buffer((10,), "int32"), B: T.Buffer((8,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for i, j in T.grid(8, 3):
              A[i + j] = B[i] + j
    inputs:
      A: 0
      B: [0, 10, 20, 30, 40, 50, 60, 70]
    expect:
      outputs:
        A: [0, 10, 20, 30, 40, 50, 60, 70, 71, 72]
  - id: regressions/interleaved-arguments
    tags: [regressions]
    clauses: [target-independence]
    description: B lies in the gaps of A, which V reaches. The call must not take the noalias copy.
    program: |
      @T.prim_func
      def main(A: T.Buffer((10,), "int32", strides=(2,)), B: T.Buffer((9,), "int32", strides=(2,)), n: T.int32):
          V = T.decl_buffer((19,), "int32", data=A.data)
          for i in range(n):
              B[i + 1] = V[2 * i + 1] + 1
    inputs:
      A: 0
      B: {alias: A, byte_offset: 4}
      n: 8
