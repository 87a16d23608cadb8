cases:
  - id: passes/split-fused-loops/three-digits
    description: Each digit of the variable gets a loop.
    clauses: [pass-split-fused-loops]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 3, 4), "float32")):
          T.func_attr({"tirx.noalias": True})
          for f in T.parallel(24):
              A[f // 12, f % 12 // 4, f % 4] = T.Cast("float32", f)
    passes: [split-fused-loops]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 3, 4), "float32")):
            T.func_attr({"tirx.noalias": True})
            for a in T.parallel(2):
                for b in T.parallel(3):
                    for c in T.parallel(4):
                        f: T.let = (a * 3 + b) * 4 + c
                        A[f // 12, f % 12 // 4, f % 4] = T.Cast("float32", f)

  - id: passes/split-fused-loops/ragged
    description: Ten iterations are no whole number of rows of four.
    clauses: [pass-split-fused-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32")):
          T.func_attr({"tirx.noalias": True})
          for f in range(10):
              A[f // 4, f % 4] = T.float32(1)
    passes: [split-fused-loops]
    expect: {ir: unchanged}

  - id: passes/split-fused-loops/starts-at-two
    description: Digits that start from zero would run two iterations too many.
    clauses: [pass-split-fused-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32")):
          T.func_attr({"tirx.noalias": True})
          for f in range(2, 14):
              A[f // 4 % 3, f % 4] = T.Cast("float32", f)
    passes: [split-fused-loops]
    expect: {ir: unchanged}

  - id: passes/split-fused-loops/breaks
    description: A break would leave only the innermost digit.
    clauses: [pass-split-fused-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "float32")):
          T.func_attr({"tirx.noalias": True})
          for f in range(12):
              if f == 5:
                  break
              A[f // 4, f % 4] = T.float32(1)
    passes: [split-fused-loops]
    expect: {ir: unchanged}

  - id: passes/split-fused-loops/product-of-sizes
    description: The quotient and the remainder become the two variables.
    clauses: [pass-split-fused-loops]
    program: |
      @T.prim_func
      def main(a: T.handle):
          n, m = T.int32(), T.int32()
          A = T.match_buffer(a, (n, m), "int32")
          for f in range(n * m):
              A[f // m, f % m] = f
    inputs: {A: [[0, 0, 0], [0, 0, 0]]}
    passes: [split-fused-loops]
    expect:
      outputs: {A: [[0, 1, 2], [3, 4, 5]]}
      ir: |
        @T.prim_func
        def main(a: T.handle):
            n, m = T.int32(), T.int32()
            A = T.match_buffer(a, (n, m), "int32")
            for i, j in T.grid(n, m):
                A[i, j] = i * m + j

  - id: passes/split-fused-loops/product-of-negative-numbers
    description: The loop runs six times, where a nest over the factors would not run.
    clauses: [pass-split-fused-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "int32"), n: T.int32, m: T.int32):
          for f in range(n * m):
              A[f] = f // m
    inputs: {A: 9, n: -2, m: -3}
    passes: [split-fused-loops]
    expect:
      outputs: {A: [0, -1, -1, -1, -2, -2]}
      ir: unchanged
