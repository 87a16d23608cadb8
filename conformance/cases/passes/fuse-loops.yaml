cases:
  - id: passes/fuse-loops/row-by-row
    description: Each row is finished before the next is begun.
    clauses: [pass-fuse-loops]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32"), S: T.Buffer((3,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i, k in T.grid(3, 4):
              S[i] = S[i] + A[i, k]
          for i, j in T.grid(3, 4):
              A[i, j] = A[i, j] - S[i]
    passes: [fuse-loops]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((3, 4), "float32"), S: T.Buffer((3,), "float32")):
            T.func_attr({"tirx.noalias": True})
            for i in range(3):
                for k in range(4):
                    S[i] = S[i] + A[i, k]
                for j in range(4):
                    A[i, j] = A[i, j] - S[i]

  - id: passes/fuse-loops/needs-a-later-row
    description: The first row needs the sum of the last.
    clauses: [pass-fuse-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32"), S: T.Buffer((3,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i, k in T.grid(3, 4):
              S[i] = S[i] + A[i, k]
          for i, j in T.grid(3, 4):
              A[i, j] = A[i, j] - S[2 - i]
    passes: [fuse-loops]
    expect: {ir: unchanged}

  - id: passes/fuse-loops/overwrites-a-later-row
    description: The second loop would change a row before the first has summed it.
    clauses: [pass-fuse-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32"), S: T.Buffer((3,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i, k in T.grid(3, 4):
              S[i] = S[i] + A[i, k]
          for i, j in T.grid(3, 4):
              A[2 - i, j] = A[2 - i, j] - S[i]
    passes: [fuse-loops]
    expect: {ir: unchanged}

  - id: passes/fuse-loops/may-overlap
    description: A row may hold the other rows' sums.
    clauses: [pass-fuse-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32"), S: T.Buffer((3,), "float32")):
          for i, k in T.grid(3, 4):
              S[i] = S[i] + A[i, k]
          for i, j in T.grid(3, 4):
              A[i, j] = A[i, j] - S[i]
    passes: [fuse-loops]
    expect: {ir: unchanged}

  - id: passes/fuse-loops/different-lengths
    description: Two variables are not the same bound.
    clauses: [pass-fuse-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32"), S: T.Buffer((3,), "float32"), m: T.int32, n: T.int32):
          T.func_attr({"tirx.noalias": True})
          for i, k in T.grid(m, 4):
              S[i] = S[i] + A[i, k]
          for i, j in T.grid(n, 4):
              A[i, j] = A[i, j] - S[i]
    inputs: {m: 3, n: 2}
    passes: [fuse-loops]
    expect: {ir: unchanged}
