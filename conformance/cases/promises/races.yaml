cases:
  - id: promises/race/read-ahead
    clauses: [loop-races]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in T.parallel(3):
              A[i] = A[i + 1]
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {error: data-race}

  - id: promises/race/different-values
    clauses: [loop-races]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in T.vectorized(4):
              B[i // 2] = A[i]
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {error: data-race}

  - id: promises/race/same-value
    clauses: [loop-races]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in T.parallel(4):
              B[0] = 7
              A[i] = B[0]
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {outputs: {A: 7, B: [7, 0, 0, 0]}}

  - id: promises/race/same-value-at-last
    clauses: [loop-races]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in T.parallel(2):
              B[0] = 5 + 2 * i
              B[0] = 5
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {error: data-race}

  - id: promises/race/same-value-at-first
    clauses: [loop-races]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in T.parallel(2):
              B[0] = 5
              if i == 0:
                  B[0] = 6
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {error: data-race}

  - id: promises/race/update-that-changes-nothing
    clauses: [loop-races]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in T.parallel(4):
              B[0] = B[0] + A[i]
    inputs: {A: 0, B: 0}
    expect: {error: data-race}

  - id: promises/race/zeros-of-two-signs
    clauses: [loop-races]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "float32"), B: T.Buffer((1,), "float32")):
          for i in T.parallel(2):
              B[0] = A[i]
    inputs: {A: [0.0, -0.0], B: 0}
    expect: {error: data-race}

  - id: promises/race/distinct-scatter
    clauses: [loop-races]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in T.parallel(4):
              B[A[i]] = i
    inputs: {A: [2, 3, 1, 0], B: 0}
    expect: {outputs: {B: [3, 2, 0, 1]}}

  - id: promises/race/colliding-scatter
    clauses: [loop-races]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in T.parallel(4):
              B[A[i]] = i
    inputs: {A: [2, 3, 1, 2], B: 0}
    expect: {error: data-race}

  - id: promises/race/runs-are-ordered
    clauses: [loop-races]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for t in range(2):
              for i in T.parallel(4):
                  B[(A[i] + t) % 4] = B[(A[i] + t) % 4] + i
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {outputs: {B: [5, 3, 1, 3]}}

  - id: promises/race/overlapping-arguments
    clauses: [loop-races]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((3,), "int32")):
          for i in T.parallel(3):
              B[i] = A[i]
    inputs: {A: [1, 2, 3, 4], B: {alias: A, byte_offset: 4}}
    expect: {error: data-race}

  - id: promises/race/byte-of-a-word
    clauses: [loop-races]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          Bytes = T.decl_buffer((16,), "uint8", data=B.data)
          for i in T.parallel(3):
              B[i] = T.Cast("int32", Bytes[4 * i + 6])
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {error: data-race}

  - id: promises/race/in-a-callee
    clauses: [loop-races]
    program: |
      @I.ir_module
      class Module:
          @T.prim_func(private=True)
          def bump(X: T.Buffer((1,), "int32")):
              X[0] = X[0] + 1

          @T.prim_func(s_tir=True)
          def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
              for i in T.parallel(4):
                  Module.bump(B.data)
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {error: data-race}

  - id: promises/race/allocated-inside
    clauses: [loop-races]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in T.parallel(4):
              S = T.alloc_buffer((1,), "int32")
              S[0] = A[i]
              B[A[i] - 1] = S[0]
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {outputs: {B: [1, 2, 3, 4]}}

  - id: promises/race/allocated-outside
    clauses: [loop-races]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          S = T.alloc_buffer((1,), "int32")
          for i in T.parallel(4):
              S[0] = A[i] * 2
              B[i] = S[0] + 1
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {error: data-race}

  - id: promises/race/block-buffer-sinks
    clauses: [loop-races]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          S = T.sblock_alloc_buffer((1,), "int32")
          for i in T.parallel(4):
              S[0] = A[i] * 2
              B[i] = S[0] + 1
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {outputs: {B: [3, 5, 7, 9]}}

  - id: promises/race/block-buffer-used-after
    clauses: [loop-races]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          S = T.sblock_alloc_buffer((1,), "int32")
          for i in T.parallel(4):
              S[0] = A[i] * 2
              B[i] = S[0] + 1
          B[0] = S[0]
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {error: data-race}

  - id: promises/race/block-buffer-carries-a-value
    clauses: [loop-races]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          S = T.sblock_alloc_buffer((1,), "int32")
          for i in T.parallel(4):
              S[0] = T.if_then_else(i > 0, S[0], 0) + A[i]
              B[i] = S[0]
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {error: data-race}

  - id: promises/race/block-buffer-under-an-opaque-axis
    clauses: [loop-races]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          S = T.sblock_alloc_buffer((2,), "int32")
          for i in T.parallel(4):
              with T.sblock("b"):
                  v = T.axis.opaque(4, i)
                  S[v % 2] = A[v]
                  B[v] = S[v % 2]
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {error: data-race}
