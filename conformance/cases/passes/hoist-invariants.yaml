cases:
  - id: passes/hoist-invariants/to-the-outermost-loop
    description: Each part goes out as far as it is invariant, and equal parts share a let.
    clauses: [pass-hoist-invariants]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((2, 2), "int32"), x: T.int32):
          T.func_attr({"tirx.noalias": True})
          for i, j in T.grid(2, 2):
              B[i, j] = (x * x + A[i]) * j + (x * x + A[i])
    inputs: {A: [1, 2], x: 3}
    passes: [hoist-invariants]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2,), "int32"), B: T.Buffer((2, 2), "int32"), x: T.int32):
            T.func_attr({"tirx.noalias": True})
            square: T.let = x * x
            for i in range(2):
                sum: T.let = square + A[i]
                for j in range(2):
                    B[i, j] = sum * j + sum
      outputs: {B: [[10, 20], [11, 22]]}

  - id: passes/hoist-invariants/lets
    description: An invariant let moves, and so does one that uses it.
    clauses: [pass-hoist-invariants]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32"), x: T.int32):
          for i in range(2):
              a: T.let = x + 1
              b: T.let = a * 2
              c: T.let = b + i
              B[i] = c
    inputs: {x: 3}
    passes: [hoist-invariants]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((2,), "int32"), x: T.int32):
            a: T.let = x + 1
            b: T.let = a * 2
            for i in range(2):
                c: T.let = b + i
                B[i] = c
      outputs: {B: [8, 9]}

  - id: passes/hoist-invariants/out-of-a-block
    description: An expression leaves a block with the values of its axes.
    clauses: [pass-hoist-invariants]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((2, 2), "int32")):
          T.func_attr({"tirx.noalias": True})
          for i, j in T.grid(2, 2):
              with T.sblock("B"):
                  u, v = T.axis.remap("SS", [i, j])
                  B[u, v] = A[u] * 2 + v
    inputs: {A: [1, 5]}
    passes: [hoist-invariants]
    expect:
      ir: |
        @T.prim_func(s_tir=True)
        def main(A: T.Buffer((2,), "int32"), B: T.Buffer((2, 2), "int32")):
            T.func_attr({"tirx.noalias": True})
            for i in range(2):
                twice: T.let = A[i] * 2
                for j in range(2):
                    with T.sblock("B"):
                        u, v = T.axis.remap("SS", [i, j])
                        B[u, v] = twice + v
      outputs: {B: [[2, 3], [10, 11]]}

  - id: passes/hoist-invariants/safe-to-speculate
    description: What cannot be undefined leaves a branch, and a loop that may be empty.
    clauses: [pass-hoist-invariants]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "float32"), B: T.Buffer((3,), "float32"), n: T.int32):
          T.func_attr({"tirx.noalias": True})
          for i in range(n):
              if i > 0:
                  B[i] = A[0] * T.float32(2)
    inputs: {A: [1.5], B: 0, n: 2}
    passes: [hoist-invariants]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((1,), "float32"), B: T.Buffer((3,), "float32"), n: T.int32):
            T.func_attr({"tirx.noalias": True})
            twice: T.let = A[0] * T.float32(2)
            for i in range(n):
                if i > 0:
                    B[i] = twice
      outputs: {B: [0.0, 3.0, 0.0]}

  - id: passes/hoist-invariants/condition
    description: A condition stays where it bounds an index, and its operand leaves.
    clauses: [pass-hoist-invariants]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32"), x: T.int32):
          for i in range(2):
              if x * 2 < 3:
                  B[i] = i
    inputs: {B: 9, x: 1}
    passes: [hoist-invariants]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((2,), "int32"), x: T.int32):
            twice: T.let = x * 2
            for i in range(2):
                if twice < 3:
                    B[i] = i
      outputs: {B: [0, 1]}

  - id: passes/hoist-invariants/while-condition
    description: A while loop is sure to evaluate its condition.
    clauses: [pass-hoist-invariants]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32"), a: T.int32, d: T.int32):
          while A[0] < a // d:
              A[0] = A[0] + 2
    inputs: {A: [0], a: 7, d: 2}
    passes: [hoist-invariants]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((1,), "int32"), a: T.int32, d: T.int32):
            limit: T.let = a // d
            while A[0] < limit:
                A[0] = A[0] + 2
      outputs: {A: [4]}

  - id: passes/hoist-invariants/written-in-the-loop
    description: A load is not invariant if the loop writes its buffer.
    clauses: [pass-hoist-invariants-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "int32")):
          for i in range(3):
              A[i] = A[1] + 1
    inputs: {A: [0, 5, 0]}
    passes: [hoist-invariants]
    expect:
      ir: unchanged
      outputs: {A: [6, 6, 7]}

  - id: passes/hoist-invariants/written-through-an-overlap
    description: Without noalias, a store to one parameter may change another.
    clauses: [pass-hoist-invariants-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32"), B: T.Buffer((2,), "int32")):
          for i in range(2):
              B[i] = A[0] + 1
    inputs: {B: [5, 0], A: {alias: B}}
    passes: [hoist-invariants]
    expect:
      ir: unchanged
      outputs: {B: [6, 7]}

  - id: passes/hoist-invariants/written-through-a-view
    description: A store through a view changes its source.
    clauses: [pass-hoist-invariants-holds-back]
    program: |
      @T.prim_func
      def main(Bytes: T.Buffer((8,), "uint8")):
          W = T.view(Bytes, 0, (2,), "int32")
          for i in range(2):
              W[i] = T.Cast("int32", Bytes[0]) + 1
    inputs: {Bytes: 0}
    passes: [hoist-invariants]
    expect:
      ir: unchanged
      outputs: {Bytes: [1, 0, 0, 0, 2, 0, 0, 0]}

  - id: passes/hoist-invariants/defined-in-the-loop
    description: A buffer cannot be read ahead of its definition.
    clauses: [pass-hoist-invariants-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((2,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for i in range(2):
              V = T.decl_buffer((1,), "int32", data=A.data, elem_offset=i)
              B[i] = V[0]
    inputs: {A: [3, 4]}
    passes: [hoist-invariants]
    expect:
      ir: unchanged
      outputs: {B: [3, 4]}

  - id: passes/hoist-invariants/loop-may-be-empty
    description: A division in a loop that does not run is never evaluated.
    clauses: [pass-hoist-invariants-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((1,), "int32"), n: T.int32, d: T.int32):
          for i in range(n):
              B[i] = i
              B[i] = 6 // d
    inputs: {B: [9], n: 0, d: 0}
    passes: [hoist-invariants]
    expect:
      ir: unchanged
      outputs: {B: [9]}

  - id: passes/hoist-invariants/guarded
    description: A division stays behind a branch, a lazy operand, a lazy arm and a block's predicate.
    clauses: [pass-hoist-invariants-holds-back]
    program: |
      @T.prim_func(s_tir=True)
      def main(B: T.Buffer((2,), "int32"), d: T.int32):
          for i in range(2):
              if i < d:
                  B[i] = 6 // d
              B[i] = T.if_then_else(i < d, 6 // d, 1)
              B[i] = B[i] + T.Cast("int32", i < d and i < 6 // d)
              with T.sblock("B"):
                  T.where(i < d)
                  B[i] = 6 // d
    inputs: {d: 0}
    passes: [hoist-invariants]
    expect:
      ir: unchanged
      outputs: {B: [1, 1]}

  - id: passes/hoist-invariants/in-an-init
    description: An init may never be due.
    clauses: [pass-hoist-invariants-holds-back]
    program: |
      @T.prim_func(s_tir=True)
      def main(B: T.Buffer((2,), "int32"), d: T.int32):
          for i in range(1, 2):
              with T.sblock("B"):
                  v = T.axis.reduce(2, i)
                  with T.init():
                      B[0] = 6 // d
                  B[v] = 1
    inputs: {B: 0, d: 0}
    passes: [hoist-invariants]
    expect:
      ir: unchanged
      outputs: {B: [0, 1]}

  - id: passes/hoist-invariants/after-a-jump
    description: A break may come first.
    clauses: [pass-hoist-invariants-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32"), d: T.int32):
          for i in range(2):
              if i == d:
                  break
              B[i] = 6 // d
    inputs: {B: 9, d: 0}
    passes: [hoist-invariants]
    expect:
      ir: unchanged
      outputs: {B: [9, 9]}

  - id: passes/hoist-invariants/after-an-assert
    description: An assertion may stop the program first.
    clauses: [pass-hoist-invariants-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32"), d: T.int32):
          for i in range(2):
              assert i < d, "no room"
              B[i] = 6 // d
    inputs: {d: 2}
    passes: [hoist-invariants]
    expect:
      ir: unchanged
      outputs: {B: [3, 3]}

  - id: passes/hoist-invariants/while-body
    description: The body of a while loop may not run.
    clauses: [pass-hoist-invariants-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((1,), "int32"), d: T.int32):
          while B[0] < d:
              B[0] = 6 // d
    inputs: {B: [0], d: 0}
    passes: [hoist-invariants]
    expect:
      ir: unchanged
      outputs: {B: [0]}

  - id: passes/hoist-invariants/may-be-out-of-bounds
    description: A load whose index is unchecked is not speculated.
    clauses: [pass-hoist-invariants-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32"), B: T.Buffer((1,), "int32"), n: T.int32, k: T.int32):
          T.func_attr({"tirx.noalias": True})
          for i in range(n):
              B[i] = A[k]
    inputs: {B: [9], n: 0, k: 5}
    passes: [hoist-invariants]
    expect:
      ir: unchanged
      outputs: {B: [9]}

  - id: passes/hoist-invariants/may-be-uninitialised
    description: A load of a temporary is not speculated.
    clauses: [pass-hoist-invariants-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((1,), "int32"), n: T.int32):
          P = T.alloc_buffer((1,), "int32")
          if n > 0:
              P[0] = 1
          for i in range(n):
              B[i] = P[0]
    inputs: {B: [9], n: 0}
    passes: [hoist-invariants]
    expect:
      ir: unchanged
      outputs: {B: [9]}

  - id: passes/hoist-invariants/parameter-of-a-callee
    description: A callee may be given memory that is not initialised.
    clauses: [pass-hoist-invariants-holds-back]
    program: |
      @I.ir_module
      class M:
          @T.prim_func(private=True)
          def fill(X: T.Buffer((1,), "int32"), Y: T.Buffer((1,), "int32"), n: T.int32):
              T.func_attr({"tirx.noalias": True})
              for i in range(n):
                  Y[i] = X[0]

          @T.prim_func
          def main(B: T.Buffer((1,), "int32")):
              P = T.alloc_buffer((1,), "int32")
              M.fill(P.data, B.data, 0)
    inputs: {B: [9]}
    passes: [hoist-invariants]
    expect:
      ir: unchanged
      outputs: {B: [9]}

  - id: passes/hoist-invariants/init-asserts
    description: An assertion in a block's init comes before its body.
    clauses: [pass-hoist-invariants-holds-back]
    program: |
      @T.prim_func(s_tir=True)
      def main(B: T.Buffer((2,), "int32"), d: T.int32):
          for i in range(2):
              with T.sblock("B"):
                  v = T.axis.reduce(2, i)
                  with T.init():
                      assert v < d, "no divisor"
                  B[v] = 6 // d
    inputs: {d: 2}
    passes: [hoist-invariants]
    expect:
      ir: unchanged
      outputs: {B: [3, 3]}

  - id: passes/hoist-invariants/vectors
    description: A vector of floats leaves, and a vector of indices stays in its access.
    clauses: [pass-hoist-invariants]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "float32"), B: T.Buffer((2, 2), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i in range(2):
              B[i, T.Ramp(0, 1, 2)] = A[T.Ramp(0, 1, 2)] * A[T.Ramp(0, 1, 2)]
    inputs: {A: [2, 3]}
    passes: [hoist-invariants]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2,), "float32"), B: T.Buffer((2, 2), "float32")):
            T.func_attr({"tirx.noalias": True})
            squares: T.let = A[T.Ramp(0, 1, 2)] * A[T.Ramp(0, 1, 2)]
            for i in range(2):
                B[i, T.Ramp(0, 1, 2)] = squares
      outputs: {B: [[4, 9], [4, 9]]}

  - id: passes/hoist-invariants/let-expression
    description: Part of a let expression cannot leave the variable behind.
    clauses: [pass-hoist-invariants-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          for i in range(2):
              x = T.int32()
              B[i] = T.Let(x * x, where={x: i + 1})
    passes: [hoist-invariants]
    expect:
      ir: unchanged
      outputs: {B: [1, 4]}

  - id: passes/hoist-invariants/handle
    description: A handle is only ever offset in place.
    clauses: [pass-hoist-invariants-holds-back]
    program: |
      @I.ir_module
      class M:
          @T.prim_func(private=True)
          def bump(X: T.Buffer((1,), "int32")):
              X[0] = X[0] + 1

          @T.prim_func
          def main(A: T.Buffer((2,), "int32")):
              for i in range(2):
                  M.bump(T.handle_add_byte_offset(A.data, 4))
    inputs: {A: 0}
    passes: [hoist-invariants]
    expect:
      ir: unchanged
      outputs: {A: [0, 2]}

  - id: passes/hoist-invariants/extent-may-be-zero
    description: An extent is known not to be negative, but the loop over it may still be empty.
    clauses: [pass-hoist-invariants-holds-back]
    program: |
      @T.prim_func
      def main(b: T.handle, n: T.int32):
          B = T.match_buffer(b, (n,), "int32")
          for i in range(n):
              B[i] = 12 // n
    inputs: {n: 0}
    passes: [hoist-invariants]
    expect: {ir: unchanged}
