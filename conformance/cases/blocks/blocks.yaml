cases:
  - id: blocks/domain-is-not-trusted
    tags: [blocks]
    clauses: [block-axes]
    allow: [axis-out-of-domain]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32")):
          for i in range(4):
              with T.sblock("b"):
                  v = T.axis.spatial(2, i)
                  A[v] = T.if_then_else(v < 2, 1, 2) + v // 2
    expect:
      outputs:
        A: [1, 1, 3, 3]

  - id: blocks/axis-is-read-once
    tags: [blocks]
    clauses: [block-axes]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32")):
          with T.sblock("b"):
              v = T.axis.opaque(4, A[0])
              A[0] = 3
              A[v] = 9
    inputs:
      A: [1, 0, 0, 0]
    expect:
      outputs:
        A: [3, 9, 0, 0]

  - id: blocks/where-guards-the-axes
    tags: [blocks]
    clauses: [block-where]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32")):
          for i in range(3):
              with T.sblock("b"):
                  v = T.axis.spatial(4, 2 // i)
                  T.where(i > 0)
                  A[v] = i
    inputs:
      A: 0
    expect:
      outputs:
        A: [0, 2, 1, 0]

  - id: blocks/where-cannot-see-an-axis
    tags: [blocks, error]
    clauses: [block-where]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32")):
          for i in range(4):
              with T.sblock("b"):
                  v = T.axis.spatial(4, i)
                  T.where(v > 0)
                  A[v] = 1
    expect: {error: undefined-name}

  - id: blocks/init-at-the-start-of-the-domain
    tags: [blocks]
    clauses: [block-init]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), S: T.Buffer((1,), "int32")):
          for k in range(1, 4):
              with T.sblock("b"):
                  v = T.axis.reduce((1, 4), k)
                  with T.init():
                      S[0] = 100
                  S[0] = S[0] + A[v]
    inputs:
      A: [1, 2, 3, 4]
      S: [7]
    expect:
      outputs:
        S: [109]

  - id: blocks/init-follows-the-value
    description: The axis runs backwards, so init comes last.
    tags: [blocks]
    clauses: [block-init]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), S: T.Buffer((1,), "int32")):
          for k in range(4):
              with T.sblock("b"):
                  v = T.axis.reduce(4, 3 - k)
                  with T.init():
                      S[0] = 100
                  S[0] = S[0] + A[v]
    inputs:
      A: [1, 2, 3, 4]
      S: [7]
    expect:
      outputs:
        S: [101]

  - id: blocks/init-needs-every-reduce-axis
    tags: [blocks]
    clauses: [block-init]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), S: T.Buffer((1,), "int32")):
          for j, k in T.grid(2, 2):
              with T.sblock("b"):
                  vj, vk = T.axis.remap("RR", [j, k])
                  with T.init():
                      S[0] = 100
                  S[0] = S[0] + A[vj * 2 + vk]
    inputs:
      A: [1, 2, 3, 4]
      S: [7]
    expect:
      outputs:
        S: [110]

  - id: blocks/init-without-a-reduce-axis
    tags: [blocks]
    clauses: [block-init]
    allow: [spatial-axis-conflict]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), S: T.Buffer((1,), "int32")):
          for k in range(4):
              with T.sblock("b"):
                  v = T.axis.spatial(4, k)
                  with T.init():
                      S[0] = 100
                  S[0] = S[0] + A[v]
    inputs:
      A: [1, 2, 3, 4]
      S: [7]
    expect:
      outputs:
        S: [104]

  - id: blocks/init-skipped-by-where
    tags: [blocks]
    clauses: [block-init, block-where]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), S: T.Buffer((1,), "int32")):
          for k in range(4):
              with T.sblock("b"):
                  v = T.axis.reduce(4, k)
                  T.where(k > 0)
                  with T.init():
                      S[0] = 100
                  S[0] = S[0] + A[v]
    inputs:
      A: [1, 2, 3, 4]
      S: [7]
    expect:
      outputs:
        S: [16]

  - id: blocks/regions-are-not-trusted
    tags: [blocks]
    clauses: [block-regions]
    allow: [undeclared-access]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32")):
          for i in range(3):
              with T.sblock("b"):
                  v = T.axis.spatial(3, i)
                  T.reads(A[100 // v])
                  T.writes()
                  A[v + 1] = A[v] * 2
    inputs:
      A: [1, 0, 0, 0]
    expect:
      outputs:
        A: [1, 2, 4, 8]

  - id: blocks/region-of-another-rank
    tags: [blocks, error]
    clauses: [block-regions]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32")):
          with T.sblock("b"):
              T.reads(A[0, 0])
              A[0] = 1
    expect: {error: rank-mismatch}

  - id: blocks/block-buffer
    tags: [blocks]
    clauses: [block-allocs]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32")):
          for i in range(4):
              with T.sblock("b"):
                  v = T.axis.spatial(4, i)
                  Tmp = T.sblock_alloc_buffer((1,), "int32")
                  Tmp[0] = A[v] + 1
                  A[v] = Tmp[0] * Tmp[0]
    inputs:
      A: [1, 2, 3, 4]
    expect:
      outputs:
        A: [4, 9, 16, 25]

  - id: blocks/block-buffer-is-new-each-time
    tags: [blocks, error]
    clauses: [block-allocs, uninitialised]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32")):
          for i in range(2):
              with T.sblock("b"):
                  v = T.axis.spatial(2, i)
                  Tmp = T.sblock_alloc_buffer((1,), "int32")
                  if v == 0:
                      Tmp[0] = 1
                  A[v] = Tmp[0]
    expect: {error: uninitialised-read}
