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

  - id: tvm/bool-order
    description: False is less than true. TVM takes bools for floats, and stops.
    tags: [tvm]
    clauses: [comparisons]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "bool"), R: T.Buffer((1,), "bool")):
          R[0] = A[0] < A[1]
    inputs: {A: [false, true]}
    expect:
      outputs: {R: [true]}

  - id: tvm/constant-cast-to-bool
    description: A cast to bool is a comparison with zero. TVM's simplifier makes a bool constant of 2, and stops.
    tags: [tvm]
    clauses: [cast-to-bool]
    program: |
      @T.prim_func(s_tir=True)
      def main(R: T.Buffer((1,), "bool")):
          R[0] = T.Cast("bool", 2)
    expect:
      outputs: {R: [true]}

  - id: tvm/float-constant-over-zero
    description: 1.0 / 0.0 is infinite. TVM's constant folder stops at it.
    tags: [tvm]
    clauses: [float-arithmetic]
    program: |
      @T.prim_func(s_tir=True)
      def main(R: T.Buffer((1,), "float32")):
          R[0] = T.float32(1.0) / T.float32(0.0)
    expect:
      outputs: {R: [.inf]}

  - id: tvm/let-under-isfinite
    description: >-
      A let expression may be any operand. TVM's isfinite copies it, and then refuses the second definition.
    tags: [tvm]
    clauses: [let-expression]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((1,), "float32"), R: T.Buffer((1,), "bool")):
          y = T.float32()
          R[0] = T.isfinite(T.Let(y + y, where={y: A[0]}))
    inputs: {A: [1.0]}
    expect:
      outputs: {R: [true]}

  - id: tvm/reinterpret-of-zero
    description: Zero can be reinterpreted like any value. TVM takes it for a null pointer, and stops.
    tags: [tvm]
    clauses: [reinterpret]
    program: |
      @T.prim_func(s_tir=True)
      def main(R: T.Buffer((1,), "uint8")):
          R[0] = T.reinterpret("uint8", T.int8(0))
    expect:
      outputs: {R: [0]}

  - id: tvm/guarded-division-by-a-known-zero
    description: The division is never evaluated. TVM folds it all the same, and stops.
    tags: [tvm]
    clauses: [if-then-else]
    program: |
      @T.prim_func(s_tir=True)
      def main(R: T.Buffer((1,), "int32"), n: T.int32):
          for i in range(1):
              R[0] = T.if_then_else(i != 0, n // i, 12)
    inputs: {n: 5}
    expect:
      outputs: {R: [12]}

  - id: tvm/constant-narrowed
    description: A cast to a narrower integer wraps. TVM makes a constant that its type cannot hold, and stops.
    tags: [tvm]
    clauses: [cast-int]
    program: |
      @T.prim_func(s_tir=True)
      def main(R: T.Buffer((1,), "uint16")):
          R[0] = T.Cast("uint16", T.uint32(65537))
    expect:
      outputs: {R: [1]}

  - id: tvm/loop-downwards
    description: TVM reads a negative step, and stops when it lowers the loop.
    tags: [tvm]
    clauses: [for]
    program: |
      @T.prim_func(s_tir=True)
      def main(R: T.Buffer((4,), "int32")):
          for i in range(3, 0, -1):
              R[i] = i
    inputs: {R: 0}
    expect:
      outputs: {R: [0, 1, 2, 3]}
