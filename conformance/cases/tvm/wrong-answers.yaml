# Programs on which TVM 0.27 gives a wrong answer or crashes. See docs/tvm.md.
cases:
  - id: tvm/nan-not-equal
    description: NaN differs from every number. TVM says that it does not.
    tags: [tvm]
    clauses: [comparisons]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "float32"), R: T.Buffer((1,), "bool")):
          R[0] = A[0] != A[1]
    inputs: {A: [.nan, 1.0]}
    expect:
      outputs: {R: [true]}

  - id: tvm/clz-of-zero
    description: Zero has as many leading zeros as its type has bits. TVM gives any value.
    tags: [tvm]
    clauses: [bit-operations]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((1,), "int32"), R: T.Buffer((1,), "int32")):
          R[0] = T.clz(A[0])
    inputs: {A: [0]}
    expect:
      outputs: {R: [32]}

  - id: tvm/least-modulo-minus-one
    description: The least int32 is a multiple of -1. TVM dies of SIGFPE.
    tags: [tvm]
    clauses: [int-floormod]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "int32"), R: T.Buffer((1,), "int32")):
          R[0] = A[0] % A[1]
    inputs: {A: [-2147483648, -1]}
    expect:
      outputs: {R: [0]}

  - id: tvm/narrow-ramp-cast
    description: The lanes of a uint8 ramp wrap before they are widened. TVM widens first, and gives 256 and 259.
    tags: [tvm]
    clauses: [int-wrap, vector-constructors]
    program: |
      @T.prim_func(s_tir=True)
      def main(R: T.Buffer((4,), "int32"), n: T.uint8):
          R[T.Ramp(0, 1, 4)] = T.Cast("int32x4", T.Ramp(n, T.uint8(3), 4))
    inputs: {n: 250}
    expect:
      outputs: {R: [250, 253, 0, 3]}

  - id: tvm/loop-longer-than-its-type
    description: A loop from -128 to 127 runs 255 times. TVM computes the count in int8, and runs none.
    tags: [tvm]
    clauses: [for]
    program: |
      @T.prim_func(s_tir=True)
      def main(R: T.Buffer((1,), "int32"), a: T.int8, b: T.int8):
          for i in range(a, b):
              R[0] = R[0] + 1
    inputs: {R: [0], a: -128, b: 127}
    expect:
      outputs: {R: [255]}

  - id: tvm/loop-start-read-again
    description: A loop's start is read once. TVM reads it again on each iteration.
    tags: [tvm]
    clauses: [for]
    program: |
      @T.prim_func(s_tir=True)
      def main(N: T.Buffer((1,), "int32"), R: T.Buffer((4,), "int32")):
          for i in range(N[0], 3):
              N[0] = 0
              R[i] = i + 10
    inputs: {N: [1], R: [0, 0, 0, 0]}
    expect:
      outputs: {R: [0, 11, 12, 0]}

  - id: tvm/allocation-shared-by-lanes
    description: Each iteration has its own allocation. In a vectorized loop, TVM gives all lanes the same one.
    tags: [tvm]
    clauses: [allocation, loop-kinds]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2, 2), "int32"), R: T.Buffer((2,), "int32")):
          for i in T.vectorized(2):
              S = T.alloc_buffer((1,), "int32")
              S[0] = 0
              for k in range(2):
                  S[0] = S[0] + A[k, i]
              R[i] = S[0]
    inputs: {A: [[1, 2], [30, 40]]}
    expect:
      outputs: {R: [31, 42]}

  - id: tvm/storage-reused-under-an-alias
    description: X is still read through its alias, so Y cannot have its memory. TVM gives it to Y.
    tags: [tvm]
    clauses: [aliases, allocation]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((24,), "int32"), R: T.Buffer((24,), "int32")):
          X = T.alloc_buffer((24,), "int32")
          Y = T.alloc_buffer((24,), "int32")
          V = T.decl_buffer((24,), "int32", data=X.data)
          for i in range(24):
              X[i] = A[i]
          for i in range(24):
              Y[i] = V[23 - i]
          for i in range(24):
              R[i] = Y[i]
    inputs: {A: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23]}
    expect:
      outputs: {R: [23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0]}

  - id: tvm/exp10-float64
    description: >-
      10 to the power 3 is 1000. TVM multiplies by a float32 value of log(10), and is wrong from the 12th digit.
    tags: [tvm]
    clauses: [math-library]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((1,), "float64"), R: T.Buffer((1,), "float64")):
          R[0] = T.exp10(A[0])
    inputs: {A: [3.0]}
    expect:
      outputs: {R: [1000.0]}
      tolerance: {rtol: 1e-14}

  - id: tvm/tanh-near-zero
    description: Near zero, tanh(x) is x. TVM's formula cancels, and gives 0.
    tags: [tvm]
    clauses: [math-library]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((1,), "float32"), R: T.Buffer((1,), "float32")):
          R[0] = T.tanh(A[0])
    inputs: {A: [1e-9]}
    expect:
      outputs: {R: [1e-9]}
      tolerance: {rtol: 1e-6}
