# Programs to which TVM 0.27 gives another meaning, by design. See docs/tvm.md.
cases:
  - id: tvm/sum-regrouped
    description: >-
      The 1 is lost against 2^24 before the subtraction. TVM simplifies floats as if they were real numbers.
    tags: [tvm]
    clauses: [float-arithmetic]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "float32"), R: T.Buffer((1,), "float32")):
          R[0] = A[0] + A[1] - A[0]
    inputs: {A: [16777216.0, 1.0]}
    expect:
      outputs: {R: [0.0]}

  - id: tvm/fma-rounds-twice
    description: fma rounds once. TVM takes it as leave to fuse, which a target without the instruction does not.
    tags: [tvm]
    clauses: [math-exact]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "float32"), R: T.Buffer((1,), "float32")):
          R[0] = T.fma(A[0], A[0], A[1])
    inputs: {A: [1.000244140625, -1.00048828125]}
    expect:
      outputs: {R: [5.960464477539063e-8]}

  - id: tvm/and-is-eager
    description: >-
      The right operand of `and` is evaluated only if it is needed. TVM evaluates both, and dies of SIGFPE.
    tags: [tvm]
    clauses: [logical]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "int32"), R: T.Buffer((1,), "bool")):
          R[0] = A[1] != 0 and A[0] // A[1] > 1
    inputs: {A: [6, 0]}
    expect:
      outputs: {R: [false]}

  - id: tvm/vectorized-is-a-promise
    description: A vectorized loop computes what a serial one does. TVM takes the iterations to be independent.
    tags: [tvm]
    clauses: [loop-kinds]
    allow: [data-race]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((3,), "int32")):
          for i in T.vectorized(2):
              A[i + 1] = A[i]
    inputs: {A: [1, 2, 3]}
    expect:
      outputs: {A: [1, 1, 1]}

  - id: tvm/axis-is-substituted
    description: An axis keeps the value that it was bound to. TVM puts the binding in the place of each use.
    tags: [tvm]
    clauses: [block-axes]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32")):
          with T.sblock("b"):
              v = T.axis.opaque(4, A[0])
              A[0] = 3
              A[v] = 9
    inputs: {A: [1, 0, 0, 0]}
    expect:
      outputs: {A: [3, 9, 0, 0]}

  - id: tvm/least-int8-over-minus-one
    description: In int8, -128 // -1 wraps. To TVM it is an overflow, and it dies of SIGFPE.
    tags: [tvm]
    clauses: [int-wrap, int-floordiv]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "int8"), R: T.Buffer((1,), "int8")):
          R[0] = A[0] // A[1]
    inputs: {A: [-128, -1]}
    expect:
      outputs: {R: [-128]}

  - id: tvm/literal-is-not-rounded
    description: A float32 literal is a float32. TVM keeps it as a double until it generates code.
    tags: [tvm]
    clauses: [literals]
    program: |
      @T.prim_func(s_tir=True)
      def main(D: T.Buffer((1,), "float64")):
          D[0] = T.float32(0.1)
    expect:
      outputs: {D: [0.10000000149011612]}
