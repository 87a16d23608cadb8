cases:
  - id: cse/largest-first
    description: The whole index is named, and of its parts only the one that comes up elsewhere.
    clauses: [pass-cse]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i, j in T.grid(2, 2):
              B[i * 2 + j + 0] = A[i * 2 + j + 0] + i * 2
    inputs: {A: [10, 20, 30, 40]}
    passes: [cse]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
            for i, j in T.grid(2, 2):
                row: T.let[T.int32] = i * 2
                at: T.let[T.int32] = row + j + 0
                B[at] = A[at] + row
      outputs: {B: [10, 20, 32, 42]}

  - id: cse/later-and-deeper
    description: A division that has been done serves a loop and a lazy arm after it.
    clauses: [pass-cse]
    program: |
      @T.prim_func
      def main(B: T.Buffer((3,), "int32"), a: T.int32, d: T.int32):
          B[0] = a // d
          for i in range(1, 3):
              B[i] = T.if_then_else(i == 1, a // d, 0)
    inputs: {a: 7, d: 2}
    passes: [cse]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((3,), "int32"), a: T.int32, d: T.int32):
            q: T.let[T.int32] = a // d
            B[0] = q
            for i in range(1, 3):
                B[i] = T.if_then_else(i == 1, q, 0)
      outputs: {B: [3, 3, 0]}

  - id: cse/existing-let
    description: A let that holds the value is used.
    clauses: [pass-cse]
    program: |
      @T.prim_func
      def main(B: T.Buffer((1,), "int32"), a: T.int32):
          square: T.let[T.int32] = a * a
          B[0] = square + a * a
    inputs: {a: 3}
    passes: [cse]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((1,), "int32"), a: T.int32):
            square: T.let[T.int32] = a * a
            B[0] = square + square
      outputs: {B: [18]}

  - id: cse/loads-in-block
    description: Loads are shared across a store to other memory, inside the block whose axis they use.
    clauses: [pass-cse]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "float32"), B: T.Buffer((2,), "float32"), C: T.Buffer((2,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i in range(2):
              with T.sblock("two"):
                  v = T.axis.spatial(2, i)
                  B[v] = A[v] * A[v]
                  C[v] = A[v]
    inputs: {A: [2, -3]}
    passes: [cse]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2,), "float32"), B: T.Buffer((2,), "float32"), C: T.Buffer((2,), "float32")):
            T.func_attr({"tirx.noalias": True})
            for i in range(2):
                with T.sblock("two"):
                    v = T.axis.spatial(2, i)
                    x: T.let[T.float32] = A[v]
                    B[v] = x * x
                    C[v] = x
      outputs: {B: [4, 9], C: [2, -3]}

  - id: cse/lazy-operands
    description: No division here is sure to be evaluated.
    clauses: [pass-cse-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((4,), "int32"), a: T.int32, d: T.int32):
          B[0] = T.if_then_else(d != 0, a // d + a // d, -1)
          B[1] = T.if_then_else(d == 0, -2, a // d + a // d)
          B[2] = T.Cast("int32", d > 0 and a // d > a // d)
          B[3] = T.Cast("int32", d <= 0 or a // d > a // d)
    inputs: {a: 6, d: 0}
    passes: [cse]
    expect:
      ir: unchanged
      outputs: {B: [-1, -2, 0, 1]}

  - id: cse/scopes
    description: What a branch or a loop computed is gone after it.
    clauses: [pass-cse-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((3,), "int32"), a: T.int32, d: T.int32):
          if d > 0:
              B[0] = a * d
          for i in range(d):
              B[1] = a * d
          B[2] = a * d
    inputs: {B: 9, a: 6, d: 0}
    passes: [cse]
    expect:
      ir: unchanged
      outputs: {B: [9, 9, 0]}

  - id: cse/store-in-between
    description: The store may be to A under another name.
    clauses: [pass-cse-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "int32"), B: T.Buffer((3,), "int32")):
          B[0] = A[0] + 1
          B[1] = A[0] + 1
    inputs: {A: [5, 0, 0], B: {alias: A}}
    passes: [cse]
    expect:
      ir: unchanged
      outputs: {A: [6, 7, 0]}

  - id: cse/call-in-between
    description: The callee writes what was loaded.
    clauses: [pass-cse-holds-back]
    program: |
      @I.ir_module
      class M:
          @T.prim_func(private=True)
          def bump(p: T.handle("int32")):
              P = T.decl_buffer((1,), "int32", data=p)
              P[0] = P[0] + 1

          @T.prim_func
          def main(A: T.Buffer((1,), "int32"), B: T.Buffer((1,), "int32")):
              T.func_attr({"tirx.noalias": True})
              x: T.let[T.int32] = A[0]
              M.bump(A.data)
              B[0] = A[0] - x
    passes: [cse]
    expect:
      ir: unchanged
      outputs: {B: [1]}

  - id: cse/store-later-in-loop
    description: Each loop changes the element between one evaluation and the next.
    clauses: [pass-cse-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32")):
          x: T.let[T.int32] = A[0]
          for i in range(3):
              A[0] = A[0] + x
          y: T.let[T.int32] = A[0]
          while A[0] < y + 2:
              A[0] = 100
    inputs: {A: [5]}
    passes: [cse]
    expect:
      ir: unchanged
      outputs: {A: [100]}

  - id: cse/headers
    description: A block header and a let body use names that are not in scope ahead of them.
    clauses: [pass-cse-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32"), d: T.int32):
          with T.sblock("guarded"):
              v = T.axis.spatial(2, 6 // d - 6 // d)
              T.where(d != 0)
              B[v] = 1
          x = T.int32()
          B[1] = T.Let((x + 1) * (x + 1), where={x: d})
    inputs: {B: 9, d: 0}
    passes: [cse]
    expect:
      ir: unchanged
      outputs: {B: [9, 1]}

  - id: cse/lookalikes
    description: The constants differ in sign, and the casts in type.
    clauses: [pass-cse-holds-back]
    program: |
      @T.prim_func
      def main(F: T.Buffer((2,), "float32"), B: T.Buffer((1,), "int32"), x: T.float32, n: T.int32):
          F[0] = x * T.float32(0.0)
          F[1] = x * T.float32(-0.0)
          B[0] = T.Cast("int32", T.Cast("int8", n)) + T.Cast("int32", T.Cast("uint8", n))
    inputs: {x: 1, n: 200}
    passes: [cse]
    expect:
      ir: unchanged
      outputs: {F: [0.0, -0.0], B: [144]}

  - id: cse/ramps
    description: A repeated ramp stays in sight.
    clauses: [pass-cse-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          A[T.Ramp(0, 1, 4)] = A[T.Ramp(0, 1, 4)] + T.Broadcast(1, 4)
    inputs: {A: [1, 2, 3, 4]}
    passes: [cse]
    expect:
      ir: unchanged
      outputs: {A: [2, 3, 4, 5]}
