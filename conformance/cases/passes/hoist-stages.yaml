cases:
  - id: passes/hoist-stages/a-sum-for-each-element
    description: The squares and their sum move out. The buffer that holds one element of A stays.
    clauses: [pass-hoist-stages]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "int32"), B: T.Buffer((3,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for i in T.parallel(3):
              Squares = T.alloc_buffer((3,), "int32")
              One = T.alloc_buffer((1,), "int32")
              Sum = T.alloc_buffer((1,), "int32")
              One[0] = A[i]
              for j in range(3):
                  Squares[j] = A[j] * A[j]
              Sum[0] = 0
              for k in range(3):
                  Sum[0] = Sum[0] + Squares[k]
              B[i] = Sum[0] - One[0]
    inputs: {A: [1, 2, 3]}
    passes: [hoist-stages]
    expect:
      outputs: {B: [13, 12, 11]}
      ir: |
        @T.prim_func
        def main(A: T.Buffer((3,), "int32"), B: T.Buffer((3,), "int32")):
            T.func_attr({"tirx.noalias": True})
            Squares = T.alloc_buffer((3,), "int32")
            Sum = T.alloc_buffer((1,), "int32")
            for j in range(3):
                Squares[j] = A[j] * A[j]
            Sum[0] = 0
            for k in range(3):
                Sum[0] = Sum[0] + Squares[k]
            for i in T.parallel(3):
                One = T.alloc_buffer((1,), "int32")
                One[0] = A[i]
                B[i] = Sum[0] - One[0]

  - id: passes/hoist-stages/out-of-two-loops
    clauses: [pass-hoist-stages]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2, 2), "int32")):
          for i, j in T.grid(2, 2):
              Table = T.alloc_buffer((3,), "int32")
              for k in range(3):
                  Table[k] = k * k
              B[i, j] = Table[i + j]
    passes: [hoist-stages]
    expect:
      outputs: {B: [[0, 1], [1, 4]]}
      ir: |
        @T.prim_func
        def main(B: T.Buffer((2, 2), "int32")):
            Table = T.alloc_buffer((3,), "int32")
            for k in range(3):
                Table[k] = k * k
            for i, j in T.grid(2, 2):
                B[i, j] = Table[i + j]

  - id: passes/hoist-stages/source-may-be-written
    description: B is A, so the second iteration copies what the first has stored.
    clauses: [pass-hoist-stages-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((2,), "int32")):
          for i in range(2):
              Copy = T.alloc_buffer((2,), "int32")
              for j in range(2):
                  Copy[j] = A[j]
              B[i] = Copy[0] + Copy[1]
    inputs: {A: [1, 2], B: {alias: A}}
    passes: [hoist-stages]
    expect: {ir: unchanged, outputs: {B: [3, 5]}}

  - id: passes/hoist-stages/read-between-two-fills
    clauses: [pass-hoist-stages-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32"), C: T.Buffer((2,), "int32")):
          for i in range(2):
              Table = T.alloc_buffer((2,), "int32")
              for j in range(2):
                  Table[j] = j
              B[i] = Table[i]
              for k in range(2):
                  Table[k] = k + 5
              C[i] = Table[i]
    passes: [hoist-stages]
    expect: {ir: unchanged, outputs: {B: [0, 1], C: [5, 6]}}

  - id: passes/hoist-stages/changed-by-the-iteration
    clauses: [pass-hoist-stages-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          for i in range(2):
              Table = T.alloc_buffer((2,), "int32")
              for j in range(2):
                  Table[j] = 1
              Table[i] = 7
              B[i] = Table[0] * 10 + Table[1]
    passes: [hoist-stages]
    expect: {ir: unchanged, outputs: {B: [71, 17]}}

  - id: passes/hoist-stages/loop-that-may-not-run
    description: The stage would divide by zero.
    clauses: [pass-hoist-stages-holds-back]
    program: |
      @T.prim_func
      def main(n: T.int32, B: T.Buffer((2,), "int32")):
          for i in range(n):
              Table = T.alloc_buffer((2,), "int32")
              for j in range(2):
                  Table[j] = j // n
              B[i] = Table[i]
    inputs: {n: 0, B: [4, 5]}
    passes: [hoist-stages]
    expect: {ir: unchanged, outputs: {B: [4, 5]}}
