cases:
  - id: inline-lets/index-chain
    description: Arithmetic is inlined at every use, into a loop too.
    clauses: [pass-inline-lets]
    program: |
      @T.prim_func
      def main(B: T.Buffer((4,), "int32")):
          for i in range(2):
              row: T.let[T.int32] = i * 2
              for j in range(2):
                  at: T.let[T.int32] = row + j
                  B[at] = at
    passes: [inline-lets]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((4,), "int32")):
            for i in range(2):
                for j in range(2):
                    B[i * 2 + j] = i * 2 + j
      outputs: {B: [0, 1, 2, 3]}

  - id: inline-lets/load-used-once
    description: A load moves past a store to other memory, and into the store that overwrites it.
    clauses: [pass-inline-lets]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32"), B: T.Buffer((1,), "int32")):
          T.func_attr({"tirx.noalias": True})
          x: T.let[T.int32] = A[0]
          B[0] = 5
          A[0] = x + 1
    inputs: {A: [3]}
    passes: [inline-lets]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((1,), "int32"), B: T.Buffer((1,), "int32")):
            T.func_attr({"tirx.noalias": True})
            B[0] = 5
            A[0] = A[0] + 1
      outputs: {A: [4], B: [5]}

  - id: inline-lets/let-expression
    description: A let expression is inlined like a statement.
    clauses: [pass-inline-lets]
    program: |
      @T.prim_func
      def main(B: T.Buffer((1,), "int32"), n: T.int32):
          x = T.int32()
          B[0] = T.Let(x * x, where={x: n + 1})
    inputs: {n: 2}
    passes: [inline-lets]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((1,), "int32"), n: T.int32):
            B[0] = (n + 1) * (n + 1)
      outputs: {B: [9]}

  - id: inline-lets/into-layout
    description: A value with no load may stand in a shape.
    clauses: [pass-inline-lets]
    program: |
      @T.prim_func
      def main(B: T.Buffer((1,), "int32"), n: T.int32):
          size: T.let[T.int32] = n * 2
          S = T.alloc_buffer((size,), "int32")
          S[3] = 8
          B[0] = S[3]
    inputs: {n: 2}
    passes: [inline-lets]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((1,), "int32"), n: T.int32):
            S = T.alloc_buffer((n * 2,), "int32")
            S[3] = 8
            B[0] = S[3]
      outputs: {B: [8]}

  - id: inline-lets/load-through-chain
    description: The second let reads memory once the first is inlined in it, so it stays ahead of the store.
    clauses: [pass-inline-lets-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          x: T.let[T.int32] = A[0]
          y: T.let[T.int32] = x + 1
          A[0] = 0
          A[1] = y
    inputs: {A: [5, 9]}
    passes: [inline-lets]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2,), "int32")):
            y: T.let[T.int32] = A[0] + 1
            A[0] = 0
            A[1] = y
      outputs: {A: [0, 6]}

  - id: inline-lets/overlapping-parameters
    description: Without noalias, the store to B may be a store to A.
    clauses: [pass-inline-lets-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((2,), "int32")):
          x: T.let[T.int32] = A[0]
          B[0] = 0
          B[1] = x
    inputs: {A: [5, 9], B: {alias: A}}
    passes: [inline-lets]
    expect:
      ir: unchanged
      outputs: {A: [0, 5]}

  - id: inline-lets/call-writes
    description: The callee writes what the let read.
    clauses: [pass-inline-lets-holds-back]
    program: |
      @I.ir_module
      class M:
          @T.prim_func(private=True)
          def bump(p: T.handle("int32")):
              P = T.decl_buffer((1,), "int32", data=p)
              P[0] = P[0] + 1

          @T.prim_func
          def main(A: T.Buffer((2,), "int32")):
              x: T.let[T.int32] = A[0]
              M.bump(A.data)
              A[1] = x
    inputs: {A: [5, 9]}
    passes: [inline-lets]
    expect:
      ir: unchanged
      outputs: {A: [6, 5]}

  - id: inline-lets/store-later-in-loop
    description: The store comes after the use in the text, but ahead of it in the next iteration.
    clauses: [pass-inline-lets-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32")):
          x: T.let[T.int32] = A[0]
          for i in range(3):
              A[0] = x + 1
          y: T.let[T.int32] = A[0]
          while A[0] < T.min(y + 2, 20):
              A[0] = A[0] + 1
    inputs: {A: [5]}
    passes: [inline-lets]
    expect:
      ir: unchanged
      outputs: {A: [8]}

  - id: inline-lets/load-in-layout
    description: A shape cannot hold a load.
    clauses: [pass-inline-lets-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32"), B: T.Buffer((1,), "int32")):
          size: T.let[T.int32] = A[0]
          S = T.alloc_buffer((size,), "int32")
          S[1] = 8
          B[0] = S[1]
    inputs: {A: [2]}
    passes: [inline-lets]
    expect:
      ir: unchanged
      outputs: {B: [8]}

  - id: inline-lets/costly-twice
    description: A load or a call that is used twice stays one.
    clauses: [pass-inline-lets-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "float32"), B: T.Buffer((1,), "float32"), s: T.float32):
          x: T.let[T.float32] = A[0]
          r: T.let[T.float32] = T.sqrt(s)
          B[0] = x * x + r * r
    inputs: {A: [3], s: 4}
    passes: [inline-lets]
    expect:
      ir: unchanged
      outputs: {B: [13]}

  - id: inline-lets/handle
    description: A buffer is declared on a variable, not on an expression.
    clauses: [pass-inline-lets-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          p: T.let[T.handle] = T.handle_add_byte_offset(A.data, 4)
          V = T.decl_buffer((1,), "int32", data=p)
          V[0] = 7
    inputs: {A: 0}
    passes: [inline-lets]
    expect:
      ir: unchanged
      outputs: {A: [0, 7]}

  - id: inline-lets/too-large
    description: The value has 65 nodes.
    clauses: [pass-inline-lets-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((1,), "int32"), n: T.int32):
          x: T.let[T.int32] = n + n + n + n + n + n + n + n + n + n + n + n + n + n + n + n + n + n + n + n + n + n + n + n + n + n + n + n + n + n + n + n + n
          B[0] = x
    inputs: {n: 2}
    passes: [inline-lets]
    expect:
      ir: unchanged
      outputs: {B: [66]}
