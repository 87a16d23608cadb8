cases:
  - id: passes/join-split-loops/guarded-tail
    description: The guard of a split that does not divide becomes the end of the loop.
    clauses: [pass-join-split-loops]
    program: |
      @T.prim_func
      def main(A: T.Buffer((10,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for o in range(3):
              for i in T.vectorized(4):
                  if o * 4 + i < 10:
                      A[o * 4 + i] = T.float32(1)
    passes: [join-split-loops]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((10,), "float32")):
            T.func_attr({"tirx.noalias": True})
            for j in T.vectorized(10):
                A[j] = T.float32(1)

  - id: passes/join-split-loops/remainders
    description: Each tile starts on an even element, but not on a multiple of three.
    clauses: [pass-join-split-loops]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "int32"), B: T.Buffer((8,), "int32")):
          for o, i in T.grid(2, 4):
              A[o * 4 + i] = i % 2
          for o, i in T.grid(2, 4):
              B[o * 4 + i] = i % 3
    passes: [join-split-loops]
    expect:
      outputs: {A: [0, 1, 0, 1, 0, 1, 0, 1], B: [0, 1, 2, 0, 0, 1, 2, 0]}
      ir: |
        @T.prim_func
        def main(A: T.Buffer((8,), "int32"), B: T.Buffer((8,), "int32")):
            for j in range(8):
                A[j] = j % 2
            for o, i in T.grid(2, 4):
                B[o * 4 + i] = i % 3

  - id: passes/join-split-loops/two-inner-loops
    description: An independent loop is first distributed over its inner loops.
    clauses: [pass-join-split-loops]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "float32"), B: T.Buffer((8,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for o in range(2):
              for i in range(4):
                  A[o * 4 + i] = T.float32(1)
              for i in range(4):
                  B[o * 4 + i] = A[o * 4 + i]
    passes: [join-split-loops]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((8,), "float32"), B: T.Buffer((8,), "float32")):
            T.func_attr({"tirx.noalias": True})
            for j in range(8):
                A[j] = T.float32(1)
            for j in range(8):
                B[j] = A[j]

  - id: passes/join-split-loops/reads-the-next-tile
    description: The second loop must see the next tile as it was before the first loop reached it.
    clauses: [pass-join-split-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((12,), "float32"), B: T.Buffer((8,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for o in range(2):
              for i in range(4):
                  A[o * 4 + i] = T.float32(1)
              for i in range(4):
                  B[o * 4 + i] = A[o * 4 + i + 4]
    passes: [join-split-loops]
    expect: {ir: unchanged}

  - id: passes/join-split-loops/vectors-that-straddle
    description: Each iteration reads two elements, and the first of them is the last that the one before it wrote.
    clauses: [pass-join-split-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((9,), "int32"), B: T.Buffer((8,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for o in range(2):
              for i in range(2):
                  B[T.Ramp((o * 2 + i) * 2, 1, 2)] = A[T.Ramp((o * 2 + i) * 2, 1, 2)]
              for j in range(2):
                  A[T.Ramp((o * 2 + j) * 2 + 1, 1, 2)] = B[T.Ramp((o * 2 + j) * 2, 1, 2)]
    inputs: {A: [0, 1, 2, 3, 4, 5, 6, 7, 8]}
    passes: [join-split-loops]
    expect:
      ir: unchanged
      analysis: [{carries_dependence: true, loop: o}]
      outputs: {A: [0, 0, 1, 2, 3, 3, 5, 6, 7], B: [0, 1, 2, 3, 3, 5, 6, 7]}

  - id: passes/join-split-loops/flat-nest
    description: Three loops over one flat array become one.
    clauses: [pass-join-split-loops]
    program: |
      @T.prim_func
      def main(A: T.Buffer((24,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for a, b, c in T.grid(2, 3, 4):
              A[a * 12 + b * 4 + c] = T.float32(1)
    passes: [join-split-loops]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((24,), "float32")):
            T.func_attr({"tirx.noalias": True})
            for j in range(24):
                A[j] = T.float32(1)

  - id: passes/join-split-loops/rows-with-gaps
    description: Each row skips one element.
    clauses: [pass-join-split-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((15,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for o, i in T.grid(3, 4):
              A[o * 5 + i] = T.float32(1)
    passes: [join-split-loops]
    expect: {ir: unchanged}

  - id: passes/join-split-loops/outer-in-a-layout
    description: The outer variable is also used by itself, in a buffer's offset.
    clauses: [pass-join-split-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "float32"), S: T.Buffer((2,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for o, i in T.grid(2, 4):
              V = T.decl_buffer((1,), "float32", data=S.data, elem_offset=o)
              A[o * 4 + i] = V[0]
    passes: [join-split-loops]
    expect: {ir: unchanged}

  - id: passes/join-split-loops/too-long-for-its-type
    description: The joined loop would end at 128, which is no int8.
    clauses: [pass-join-split-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((128,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for o, i in T.grid(T.int8(16), T.int8(8)):
              A[o * T.int8(8) + i] = T.float32(1)
    passes: [join-split-loops]
    expect: {ir: unchanged}

  - id: passes/join-split-loops/unrolled
    description: The copies of an unrolled loop stay apart.
    clauses: [pass-join-split-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for o in T.unroll(2):
              for i in range(4):
                  A[o * 4 + i] = T.float32(1)
    passes: [join-split-loops]
    expect: {ir: unchanged}

  - id: passes/join-split-loops/size-rounded-up
    description: The tiles cover the size, so the guard alone ends the loop.
    clauses: [pass-join-split-loops]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "int32"), n: T.int32):
          for o, i in T.grid((n + 3) // 4, 4):
              if o * 4 + i < n:
                  A[o * 4 + i] = 1
    inputs: {A: 0, n: 6}
    passes: [join-split-loops]
    expect:
      outputs: {A: [1, 1, 1, 1, 1, 1, 0, 0]}
      ir: |
        @T.prim_func
        def main(A: T.Buffer((8,), "int32"), n: T.int32):
            for i in range(n):
                A[i] = 1

  - id: passes/join-split-loops/size-rounded-down
    description: The tiles end before the guard does.
    clauses: [pass-join-split-loops-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "int32"), n: T.int32):
          for o, i in T.grid((n + 1) // 4, 4):
              if o * 4 + i < n:
                  A[o * 4 + i] = 1
    inputs: {A: 0, n: 6}
    passes: [join-split-loops]
    expect:
      outputs: {A: [1, 1, 1, 1, 0, 0, 0, 0]}
      ir: unchanged
