x-plain: &plain |
  @T.prim_func
  def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
      Alias = T.decl_buffer((4,), "int32", data=A.data)
      total: T.int32
      total = 0
      for i in range(4):
          total = total + Alias[i]
          B[i] = total
x-block: &block |
  @T.prim_func
  def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
      for i in range(4):
          with T.sblock("double"):
              vi = T.axis.spatial(4, i)
              B[vi] = A[vi] * 2
cases:
  - id: passes/lower-init/every-reduce-axis
    description: The init runs where both reduce axes are at the starts of their domains, one of which is not 0.
    tags: [pass, block]
    clauses: [pass-lower-init]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 3), "int32"), B: T.Buffer((1,), "int32")):
          for j in range(2):
              for k in range(1, 3):
                  with T.sblock("sum"):
                      vj = T.axis.reduce(2, j)
                      vk = T.axis.reduce((1, 3), k)
                      with T.init():
                          B[0] = 100
                      B[0] = B[0] + A[vj, vk]
    inputs: {A: [[1, 2, 3], [4, 5, 6]]}
    passes: [lower-init]
    expect:
      outputs: {B: [116]}
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 3), "int32"), B: T.Buffer((1,), "int32")):
            for j in range(2):
                for k in range(1, 3):
                    with T.sblock("sum"):
                        vj = T.axis.reduce(2, j)
                        vk = T.axis.reduce((1, 3), k)
                        if vj == 0 and vk == 1:
                            B[0] = 100
                        B[0] = B[0] + A[vj, vk]
  - id: passes/lower-init/nested-without-reduce-axis
    description: An init with no reduce axis runs every time, in an inner block too.
    tags: [pass, block]
    clauses: [pass-lower-init]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          for i in range(2):
              with T.sblock("outer"):
                  vi = T.axis.spatial(2, i)
                  with T.sblock("inner"):
                      with T.init():
                          B[vi] = 7
                      B[vi] = B[vi] + vi
    passes: [lower-init]
    expect:
      outputs: {B: [7, 8]}
      ir: |
        @T.prim_func
        def main(B: T.Buffer((2,), "int32")):
            for i in range(2):
                with T.sblock("outer"):
                    vi = T.axis.spatial(2, i)
                    with T.sblock("inner"):
                        B[vi] = 7
                        B[vi] = B[vi] + vi
  - id: passes/lower-init/no-init
    tags: [pass, block]
    clauses: [pass-lower-init-holds-back]
    program: *block
    passes: [lower-init]
    expect: {ir: unchanged}

  - id: passes/lower-match-buffer/column
    description: The target takes the source's strides and the origin's offset, and its size variable the extent.
    tags: [pass, match-buffer]
    clauses: [pass-lower-match-buffer]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "int32"), B: T.Buffer((2,), "int32")):
          with T.sblock("column"):
              n = T.int32()
              S = T.match_buffer(A[1:3, 2:3], (n, 1), "int32")
              for i in range(n):
                  B[i] = S[i, 0]
    inputs: {A: [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]}
    passes: [lower-match-buffer]
    expect:
      outputs: {B: [6, 10]}
      ir: |
        @T.prim_func
        def main(A: T.Buffer((3, 4), "int32"), B: T.Buffer((2,), "int32")):
            with T.sblock("column"):
                n: T.let[T.int32] = 2
                S = T.decl_buffer((n, 1), "int32", data=A.data, strides=(4, 1), elem_offset=6)
                for i in range(n):
                    B[i] = S[i, 0]
  - id: passes/lower-match-buffer/origin-read-once
    description: A store to the element that gave the origin does not move the window, in the init or in the body.
    tags: [pass, match-buffer]
    clauses: [pass-lower-match-buffer]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "int32"), At: T.Buffer((1,), "int32"), B: T.Buffer((2,), "int32")):
          with T.sblock("window"):
              S = T.match_buffer(A[At[0] : At[0] + 2], (2,), "int32", offset_factor=1)
              with T.init():
                  At[0] = 4
                  B[0] = S[0]
              B[1] = S[1]
    inputs: {A: [10, 11, 12, 13, 14, 15], At: [1]}
    passes: [lower-match-buffer]
    expect: {outputs: {B: [11, 12]}}
  - id: passes/lower-match-buffer/match-of-a-match
    description: Origins add up through nested matches, and the offset variable counts from the root.
    tags: [pass, match-buffer]
    clauses: [pass-lower-match-buffer]
    allow: [undeclared-access]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "int32"), B: T.Buffer((3,), "int32")):
          with T.sblock("outer"):
              S = T.match_buffer(A[1:3, 1:4], (2, 3), "int32", offset_factor=1)
              with T.sblock("inner"):
                  R = T.match_buffer(S[1, 1:3], (2,), "int32", offset_factor=1)
                  T.reads(R[0:2])
                  Whole = T.decl_buffer((12,), "int32", data=R.data)
                  B[0] = R[1]
                  B[1] = R.elem_offset
                  B[2] = Whole[R.elem_offset - 1]
    inputs: {A: [[0, 10, 20, 30], [40, 50, 60, 70], [80, 90, 100, 110]]}
    passes: [lower-match-buffer]
    expect: {outputs: {B: [110, 10, 90]}}
  - id: passes/lower-match-buffer/no-match
    tags: [pass, match-buffer]
    clauses: [pass-lower-match-buffer-holds-back]
    program: *block
    passes: [lower-match-buffer]
    expect: {ir: unchanged}

  - id: passes/lower-views/shifted-handle
    tags: [pass, view]
    clauses: [pass-lower-views]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((8,), "uint8"), k: T.int32, B: T.Buffer((1,), "int16")):
          V = T.view(Raw, k, (2,), "int16")
          B[0] = V[1]
    inputs: {Raw: [1, 0, 2, 0, 3, 1, 4, 0], k: 2}
    passes: [lower-views]
    expect:
      outputs: {B: [259]}
      ir: |
        @T.prim_func
        def main(Raw: T.Buffer((8,), "uint8"), k: T.int32, B: T.Buffer((1,), "int16")):
            start: T.let = T.handle_add_byte_offset(Raw.data, k)
            V = T.decl_buffer((2,), "int16", data=start)
            B[0] = V[1]
  - id: passes/lower-views/declared-alias
    tags: [pass, view]
    clauses: [pass-lower-views-holds-back]
    program: *plain
    passes: [lower-views]
    expect: {ir: unchanged}
  - id: passes/lower-extensions/view
    tags: [pass, view]
    clauses: [pass-lower-extensions]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((4,), "uint8"), B: T.Buffer((1,), "int16")):
          for i in range(2):
              V = T.view(Raw, i * 2, (1,), "int16")
              B[0] = B[0] + V[0]
    inputs: {Raw: [1, 0, 2, 1], B: 0}
    passes: [lower-extensions]
    expect:
      outputs: {B: [259]}
      ir: |
        @T.prim_func
        def main(Raw: T.Buffer((4,), "uint8"), B: T.Buffer((1,), "int16")):
            for i in range(2):
                start: T.let = T.handle_add_byte_offset(Raw.data, i * 2)
                V = T.decl_buffer((1,), "int16", data=start)
                B[0] = B[0] + V[0]
  - id: passes/lower-extensions/built-in-nodes
    tags: [pass]
    clauses: [pass-lower-extensions-holds-back]
    program: *plain
    passes: [lower-extensions]
    expect: {ir: unchanged}
  - id: passes/unreached-view-stays-valid
    description: Unrolling makes the shift of a view that never runs a constant past the end. The program stays valid.
    tags: [pass, view]
    clauses: [pass-lower-views]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((4,), "uint8"), n: T.int32, B: T.Buffer((4,), "int16")):
          for i in T.unroll(4):
              if i < n:
                  V = T.view(Raw, i * 2, (1,), "int16")
                  B[i] = V[0]
    inputs: {Raw: [1, 0, 2, 0], n: 2, B: 9}
    passes: [unroll, simplify, inline-lets]
    expect: {outputs: {B: [1, 2, 9, 9]}}

  - id: passes/lower-blocks/order-of-parts
    description: The predicate guards the axes, the allocation and the init.
    tags: [pass, block]
    clauses: [pass-lower-blocks]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 2), "int32"), B: T.Buffer((3,), "int32")):
          for i, k in T.grid(4, 2):
              with T.sblock("sum"):
                  vi = T.axis.spatial(3, 2 - i)
                  vk = T.axis.reduce(2, k)
                  T.where(i < 3)
                  Term = T.sblock_alloc_buffer((2,), "int32")
                  with T.init():
                      B[vi] = 0
                  Term[vk] = A[vi, vk]
                  B[vi] = B[vi] + Term[vk]
    inputs: {A: [[1, 2], [3, 4], [5, 6]]}
    passes: [lower-blocks]
    expect:
      outputs: {B: [3, 7, 11]}
      ir: |
        @T.prim_func
        def main(A: T.Buffer((3, 2), "int32"), B: T.Buffer((3,), "int32")):
            for i, k in T.grid(4, 2):
                if i < 3:
                    vi: T.let[T.int32] = 2 - i
                    Term = T.alloc_buffer((2,), "int32")
                    if k == 0:
                        B[vi] = 0
                    Term[k] = A[vi, k]
                    B[vi] = B[vi] + Term[k]
  - id: passes/lower-blocks/axis-read-once
    tags: [pass, block]
    clauses: [pass-lower-blocks]
    program: |
      @T.prim_func
      def main(At: T.Buffer((1,), "int32"), B: T.Buffer((3,), "int32")):
          with T.sblock("move"):
              v = T.axis.opaque(3, At[0])
              At[0] = 2
              B[v] = 5
    inputs: {At: [1], B: 0}
    passes: [lower-blocks]
    expect: {outputs: {B: [0, 5, 0]}}
  - id: passes/lower-blocks/no-block
    tags: [pass, block]
    clauses: [pass-lower-blocks-holds-back]
    program: *plain
    passes: [lower-blocks]
    expect: {ir: unchanged}

  - id: passes/flatten/separators
    description: Index [1, 0, 2, 3] of shape (2, 3, 4, 5), under each kind of grouping.
    tags: [pass, layout]
    clauses: [pass-flatten]
    program: |
      @T.prim_func
      def main(Out: T.Buffer((1,), "int32")):
          A = T.alloc_buffer((2, 3, 4, 5), "int32")
          B = T.alloc_buffer((2, 3, 4, 5), "int32", axis_separators=[2])
          C = T.alloc_buffer((2, 3, 4, 5), "int32", axis_separators=[1, 3])
          D = T.alloc_buffer((2, 3, 4, 5), "int32", strides=(4, 1, 8, 1), axis_separators=[2])
          E = T.alloc_buffer((2, 3, 4, 5), "int32", axis_separators=[0])
          A[1, 0, 2, 3] = 7
          B[1, 0, 2, 3] = A[1, 0, 2, 3]
          C[1, 0, 2, 3] = B[1, 0, 2, 3]
          D[1, 0, 2, 3] = C[1, 0, 2, 3]
          E[1, 0, 2, 3] = D[1, 0, 2, 3]
          Out[0] = E[1, 0, 2, 3]
    passes: [flatten, flatten]
    expect:
      outputs: {Out: [7]}
      ir: |
        @T.prim_func
        def main(Out: T.Buffer((1,), "int32")):
            A = T.alloc_buffer((120,), "int32")
            B = T.alloc_buffer((6, 20), "int32", axis_separators=[1])
            C = T.alloc_buffer((2, 12, 5), "int32", axis_separators=[1, 2])
            D = T.alloc_buffer((8, 32), "int32", axis_separators=[1])
            E = T.alloc_buffer((1, 120), "int32", axis_separators=[1])
            A[73] = 7
            B[3, 13] = A[73]
            C[1, 2, 3] = B[3, 13]
            D[4, 19] = C[1, 2, 3]
            E[0, 73] = D[4, 19]
            Out[0] = E[0, 73]
  - id: passes/flatten/parameters-and-offset
    description: The signature keeps its shapes, a ramp stays a ramp, and an offset is added once.
    tags: [pass, layout]
    clauses: [pass-flatten]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32"), s: T.Buffer((), "int32")):
          Tail = T.decl_buffer((2, 2), "int32", data=A.data, elem_offset=3)
          for i in range(2):
              A[i, T.Ramp(0, 2, 2)] = T.Broadcast(Tail[i, 0] + s[()], 2)
    inputs: {A: [[0, 1, 2, 3], [4, 5, 6, 7]], s: 10}
    passes: [flatten]
    expect:
      outputs: {A: [[13, 1, 13, 3], [15, 5, 15, 7]]}
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 4), "int32"), s: T.Buffer((), "int32")):
            Flat = T.decl_buffer((8,), "int32", data=A.data)
            One = T.decl_buffer((1,), "int32", data=s.data)
            Tail = T.decl_buffer((7,), "int32", data=A.data)
            for i in range(2):
                Flat[T.Ramp(i * 4, 2, 2)] = T.Broadcast(Tail[3 + i * 2] + One[0], 2)
  - id: passes/flatten/narrow-indices
    description: The offset 15 * 20 + 19 does not fit the type of the indices.
    tags: [pass, layout]
    clauses: [pass-flatten]
    program: |
      @T.prim_func
      def main(At: T.Buffer((2,), "int8"), Out: T.Buffer((1,), "int32")):
          A = T.alloc_buffer((16, 20), "int32")
          for i, j in T.grid(16, 20):
              A[i, j] = i * 100 + j
          Out[0] = A[At[0], At[1]]
    inputs: {At: [15, 19]}
    passes: [flatten]
    expect: {outputs: {Out: [1519]}}
  - id: passes/flatten/masked-off-index
    description: A huge index in an access that is masked off does not make the offset overflow.
    tags: [pass, layout]
    clauses: [pass-flatten]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32"), i: T.int32, j: T.int64, B: T.Buffer((4,), "int32")):
          B[0:2] = T.masked_load("int32x2", A, i, T.Ramp(0, 1, 2), T.Broadcast(i < 2, 2))
          B[2:4] = T.masked_load("int32x2", A, j, T.Ramp(0, 1, 2), T.Broadcast(j < 2, 2))
    inputs: {i: 2147483647, j: 9223372036854775807}
    passes: [flatten]
    expect: {outputs: {B: [0, 0, 0, 0]}}
  - id: passes/flatten/vector-index-before-empty-group
    tags: [pass, layout]
    clauses: [pass-flatten]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 2), "int32", axis_separators=[1, 2])):
          A[1, 0:2] = T.Ramp(5, 1, 2)
    inputs: {A: 0}
    passes: [flatten]
    expect: {outputs: {A: [[0, 0], [5, 6]]}}
  - id: passes/flatten/already-flat
    tags: [pass, layout]
    clauses: [pass-flatten-holds-back]
    program: *plain
    passes: [flatten]
    expect: {ir: unchanged}
