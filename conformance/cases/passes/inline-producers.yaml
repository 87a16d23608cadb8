cases:
  - id: passes/inline-producers/read-once
    description: The value goes to its one reader, with the indices of the load.
    clauses: [pass-inline-producers]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32"), B: T.Buffer((3, 4), "float32")):
          T.func_attr({"tirx.noalias": True})
          D = T.alloc_buffer((3, 4), "float32")
          for i, j in T.grid(3, 4):
              D[i, j] = A[i, j] + A[0, j]
          for i, j in T.grid(3, 4):
              B[i, j] = D[2 - i, j]
    passes: [inline-producers]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((3, 4), "float32"), B: T.Buffer((3, 4), "float32")):
            T.func_attr({"tirx.noalias": True})
            D = T.alloc_buffer((3, 4), "float32")
            for i, j in T.grid(3, 4):
                B[i, j] = A[2 - i, j] + A[0, j]

  - id: passes/inline-producers/copy-read-often
    description: A copy costs nothing to repeat.
    clauses: [pass-inline-producers]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32"), B: T.Buffer((3, 4), "float32")):
          T.func_attr({"tirx.noalias": True})
          D = T.alloc_buffer((3, 4), "float32")
          for i, j in T.grid(3, 4):
              D[i, j] = A[i, j]
          for i, j in T.grid(3, 4):
              B[i, j] = D[i, j] - D[0, j]
    passes: [inline-producers]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((3, 4), "float32"), B: T.Buffer((3, 4), "float32")):
            T.func_attr({"tirx.noalias": True})
            D = T.alloc_buffer((3, 4), "float32")
            for i, j in T.grid(3, 4):
                B[i, j] = A[i, j] - A[0, j]

  - id: passes/inline-producers/source-is-overwritten
    description: The reader writes what the value was computed from.
    clauses: [pass-inline-producers-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32")):
          T.func_attr({"tirx.noalias": True})
          D = T.alloc_buffer((3, 4), "float32")
          for i, j in T.grid(3, 4):
              D[i, j] = A[i, j]
          for i, j in T.grid(3, 4):
              A[i, j] = D[2 - i, j]
    passes: [inline-producers]
    expect: {ir: unchanged}

  - id: passes/inline-producers/source-may-be-the-result
    description: Without `noalias` the reader may write it.
    clauses: [pass-inline-producers-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32"), B: T.Buffer((3, 4), "float32")):
          D = T.alloc_buffer((3, 4), "float32")
          for i, j in T.grid(3, 4):
              D[i, j] = A[i, j]
          for i, j in T.grid(3, 4):
              B[i, j] = D[2 - i, j]
    passes: [inline-producers]
    expect: {ir: unchanged}

  - id: passes/inline-producers/written-through-an-alias
    description: A second store changes one element.
    clauses: [pass-inline-producers-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32"), B: T.Buffer((3, 4), "float32")):
          T.func_attr({"tirx.noalias": True})
          D = T.alloc_buffer((3, 4), "float32")
          Flat = T.decl_buffer((12,), "float32", data=D.data)
          for i, j in T.grid(3, 4):
              D[i, j] = A[i, j]
          Flat[5] = T.float32(7)
          for i, j in T.grid(3, 4):
              B[i, j] = D[i, j]
    passes: [inline-producers]
    expect: {ir: unchanged}
