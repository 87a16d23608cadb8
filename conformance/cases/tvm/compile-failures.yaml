# Valid programs at which TVM 0.27 stops with an internal error. See docs/tvm.md.
cases:
  - id: tvm/bool-equality
    description: Bools can be compared. TVM emits a float comparison, which LLVM refuses.
    tags: [tvm]
    clauses: [comparisons]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "bool"), R: T.Buffer((1,), "bool")):
          R[0] = A[0] == A[1]
    inputs: {A: [true, false]}
    expect:
      outputs: {R: [false]}

  - id: tvm/let-of-a-mask
    description: >-
      A let can hold a vector of bools. TVM's simplifier makes an integer constant of that type, and stops.
    tags: [tvm]
    clauses: [let-statement, vector-types]
    program: |
      @T.prim_func(s_tir=True)
      def main(R: T.Buffer((2,), "int32"), n: T.int32):
          m: T.let = T.Ramp(0, 1, 2) < T.Broadcast(n, 2)
          R[T.Ramp(0, 1, 2)] = T.Select(m, T.Broadcast(1, 2), T.Broadcast(2, 2))
    inputs: {n: 1}
    expect:
      outputs: {R: [1, 2]}

  - id: tvm/unsigned-sum-compared
    description: >-
      An unsigned sum wraps, so it can be the smaller. TVM's simplifier subtracts from an unsigned zero, and stops.
    tags: [tvm]
    clauses: [int-wrap, comparisons]
    program: |
      @T.prim_func(s_tir=True)
      def main(R: T.Buffer((1,), "bool"), u: T.uint8):
          R[0] = u + T.uint8(10) > u
    inputs: {u: 250}
    expect:
      outputs: {R: [false]}

  - id: tvm/constants-regrouped
    description: Neither sum overflows. TVM adds the two constants first, and stops because that sum does.
    tags: [tvm]
    clauses: [int-overflow]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((1,), "int32"), R: T.Buffer((1,), "int32")):
          R[0] = A[0] + 2147483647 + 2
    inputs: {A: [-5]}
    expect:
      outputs: {R: [2147483644]}

  - id: tvm/shift-into-the-sign
    description: A left shift drops the bits that leave its type. TVM's constant folder keeps them, and stops.
    tags: [tvm]
    clauses: [shifts]
    program: |
      @T.prim_func(s_tir=True)
      def main(R: T.Buffer((1,), "int32")):
          R[0] = T.int32(3) << 31
    expect:
      outputs: {R: [-2147483648]}

  - id: tvm/nested-vectorized-loops
    description: Vectorized loops may nest. TVM leaves one unvectorized, and a later pass stops at it.
    tags: [tvm]
    clauses: [loop-kinds]
    program: |
      @T.prim_func(s_tir=True)
      def main(R: T.Buffer((4,), "int32")):
          for i in T.vectorized(2):
              for j in T.vectorized(2):
                  R[i * 2 + j] = i
    expect:
      outputs: {R: [0, 0, 1, 1]}

  - id: tvm/assert-in-a-vectorized-loop
    description: An assert may stand in a vectorized loop. TVM branches on a vector, which LLVM refuses.
    tags: [tvm]
    clauses: [assert, loop-kinds]
    program: |
      @T.prim_func(s_tir=True)
      def main(R: T.Buffer((2,), "int32")):
          for i in T.vectorized(2):
              assert R[i] > 0, "positive"
              R[i] = i
    inputs: {R: [1, 1]}
    expect:
      outputs: {R: [0, 1]}

  - id: tvm/store-at-a-broadcast-index
    description: >-
      The last lane stored to an element stays. TVM stops at such an index, which its own vectorizer writes.
    tags: [tvm]
    clauses: [vector-access]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "int32"), R: T.Buffer((1,), "int32")):
          S = T.alloc_buffer((1,), "int32")
          S[T.Broadcast(0, 2)] = A[T.Ramp(0, 1, 2)]
          R[0] = S[0]
    inputs: {A: [4, 5]}
    expect:
      outputs: {R: [5]}

  - id: tvm/vector-alias-of-scalars
    description: An alias may have vector elements. TVM's StorageRewrite stops at a load from it.
    tags: [tvm]
    clauses: [aliases, vector-types]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), R: T.Buffer((2,), "int32")):
          V = T.decl_buffer((2,), "int32x2", data=A.data)
          R[T.Ramp(0, 1, 2)] = V[1]
    inputs: {A: [1, 2, 3, 4]}
    expect:
      outputs: {R: [3, 4]}
