cases:
  - id: promises/regions/load-outside
    clauses: [block-regions, promises]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              with T.sblock("b"):
                  v = T.axis.spatial(4, i)
                  T.reads(A[0 : v + 1])
                  B[v] = A[3 - v]
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {error: undeclared-access}

  - id: promises/regions/store-outside
    clauses: [block-regions, promises]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              with T.sblock("b"):
                  v = T.axis.spatial(4, i)
                  T.writes(B[0:3])
                  B[v] = A[v]
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {error: undeclared-access}

  - id: promises/regions/absent-list
    clauses: [block-regions]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              with T.sblock("b"):
                  v = T.axis.spatial(4, i)
                  T.writes(B[v])
                  B[v] = A[v]
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {outputs: {B: [1, 2, 3, 4]}}

  - id: promises/regions/empty-list
    clauses: [block-regions, promises]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              with T.sblock("b"):
                  v = T.axis.spatial(4, i)
                  T.reads()
                  T.writes(B[v])
                  B[v] = A[v]
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {error: undeclared-access}

  - id: promises/regions/both-empty
    clauses: [block-regions]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              with T.sblock("b"):
                  v = T.axis.spatial(4, i)
                  T.reads()
                  T.writes()
                  B[v] = A[v]
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {outputs: {B: [1, 2, 3, 4]}}

  - id: promises/regions/root
    clauses: [block-regions]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          with T.sblock("root"):
              T.reads(A[0])
              T.writes(A[0])
              B[1] = A[1]
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {outputs: {B: [0, 2, 0, 0]}}

  - id: promises/regions/past-the-buffer
    clauses: [block-regions]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              with T.sblock("b"):
                  v = T.axis.spatial(4, i)
                  T.reads(A[v - 1], A[v + 1 : 9])
                  B[v] = T.if_then_else(v % 3 == 0, 0, A[v - 1] + A[3])
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {outputs: {B: [0, 5, 6, 0]}}

  - id: promises/regions/own-buffer
    clauses: [block-regions]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              with T.sblock("b"):
                  v = T.axis.spatial(4, i)
                  T.reads(A[v])
                  T.writes(B[v])
                  S = T.sblock_alloc_buffer((1,), "int32")
                  S[0] = A[v]
                  B[v] = S[0]
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {outputs: {B: [1, 2, 3, 4]}}

  - id: promises/regions/bound-with-no-value
    clauses: [block-regions]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              with T.sblock("b"):
                  v = T.axis.spatial(4, i)
                  T.reads(A[3 // v])
                  B[v] = A[T.if_then_else(v == 0, 2, 3 // v)]
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {outputs: {B: [3, 4, 2, 2]}}

  - id: promises/regions/index-that-the-block-changes
    clauses: [block-regions]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              with T.sblock("b"):
                  v = T.axis.opaque(4, i)
                  T.writes(A[0], B[A[0]])
                  A[0] = 3 - v
                  B[3 - v] = v
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {outputs: {B: [3, 2, 1, 0]}}

  - id: promises/regions/loaded-index
    clauses: [block-regions, promises]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              with T.sblock("b"):
                  v = T.axis.spatial(4, i)
                  T.writes(B[A[v] - 1])
                  B[A[v] % 4] = v
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {error: undeclared-access}

  - id: promises/regions/accumulator
    clauses: [block-regions]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2, 2), "int32"), B: T.Buffer((2,), "int32")):
          for i in range(2):
              with T.sblock("row"):
                  vi = T.axis.spatial(2, i)
                  T.reads(A[vi, 0:2])
                  T.writes(B[vi])
                  for k in range(2):
                      with T.sblock("sum"):
                          vk = T.axis.reduce(2, k)
                          T.reads(A[vi, vk])
                          T.writes(B[vi])
                          with T.init():
                              B[vi] = 0
                          B[vi] = B[vi] + A[vi, vk]
    inputs: {A: [[1, 2], [3, 4]], B: 0}
    expect: {outputs: {B: [3, 7]}}

  - id: promises/regions/accumulator-without-init
    clauses: [block-regions, promises]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2, 2), "int32"), B: T.Buffer((2,), "int32")):
          for i in range(2):
              with T.sblock("row"):
                  vi = T.axis.spatial(2, i)
                  T.reads(A[vi, 0:2])
                  T.writes(B[vi])
                  for k in range(2):
                      with T.sblock("sum"):
                          vk = T.axis.reduce(2, k)
                          T.reads(A[vi, vk])
                          T.writes(B[vi])
                          B[vi] = B[vi] + A[vi, vk]
    inputs: {A: [[1, 2], [3, 4]], B: 0}
    expect: {error: undeclared-access}

  - id: promises/regions/lowered-init
    clauses: [block-regions]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((2,), "int32")):
          for k in range(2):
              with T.sblock("sum"):
                  T.reads(A[k])
                  T.writes(B[0:2])
                  if k == 0:
                      B[0] = 0
                  B[0] = B[0] + A[k]
    inputs: {A: [1, 2], B: [5, 5]}
    expect: {outputs: {B: [3, 5]}}

  - id: promises/regions/lowered-init-that-reads
    clauses: [block-regions, promises]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((2,), "int32")):
          for k in range(2):
              with T.sblock("sum"):
                  T.reads(A[k])
                  T.writes(B[0:2])
                  if k == 0:
                      B[0] = B[1]
                  B[0] = B[0] + A[k]
    inputs: {A: [1, 2], B: [5, 5]}
    expect: {error: undeclared-access}

  - id: promises/regions/decomposed-init
    clauses: [block-regions]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "int32"), Bias: T.Buffer((1,), "int32"), B: T.Buffer((1,), "int32")):
          with T.sblock("sum_init"):
              T.reads()
              T.writes(B[0])
              B[0] = Bias[0]
          for k in range(2):
              with T.sblock("sum_update"):
                  vk = T.axis.reduce(2, k)
                  T.reads(B[0], Bias[0], A[vk])
                  T.writes(B[0])
                  B[0] = B[0] + A[vk]
    inputs: {A: [1, 2], Bias: [10], B: 0}
    expect: {outputs: {B: [13]}}

  - id: promises/regions/decomposed-init-declared-nowhere
    clauses: [block-regions, promises]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "int32"), Bias: T.Buffer((1,), "int32"), B: T.Buffer((1,), "int32")):
          with T.sblock("sum_init"):
              T.reads()
              T.writes(B[0])
              B[0] = Bias[0]
          for k in range(2):
              with T.sblock("sum_update"):
                  vk = T.axis.reduce(2, k)
                  T.reads(B[0], A[vk])
                  T.writes(B[0])
                  B[0] = B[0] + A[vk]
    inputs: {A: [1, 2], Bias: [10], B: 0}
    expect: {error: undeclared-access}

  - id: promises/regions/through-a-match
    clauses: [block-regions]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2, 2), "int32"), B: T.Buffer((2,), "int32")):
          for i in range(2):
              with T.sblock("b"):
                  v = T.axis.spatial(2, i)
                  T.reads(A[0:2, v])
                  Column = T.match_buffer(A[0:2, v : v + 1], (2, 1), "int32", offset_factor=1)
                  B[v] = Column[0, 0] + Column[1, 0]
    inputs: {A: [[1, 2], [3, 4]], B: 0}
    expect: {outputs: {B: [4, 6]}}

  - id: promises/regions/outside-through-a-match
    clauses: [block-regions, promises]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2, 2), "int32"), B: T.Buffer((2,), "int32")):
          for i in range(2):
              with T.sblock("b"):
                  v = T.axis.spatial(2, i)
                  T.reads(A[0:2, 0])
                  Column = T.match_buffer(A[0:2, v : v + 1], (2, 1), "int32", offset_factor=1)
                  B[v] = Column[0, 0] + Column[1, 0]
    inputs: {A: [[1, 2], [3, 4]], B: 0}
    expect: {error: undeclared-access}

  - id: promises/domain/below-the-start
    clauses: [axis-domain, promises]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              with T.sblock("b"):
                  v = T.axis.spatial((1, 4), i)
                  B[v] = 1
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {error: axis-out-of-domain}

  - id: promises/domain/guarded-tail
    clauses: [axis-domain]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              with T.sblock("b"):
                  v = T.axis.spatial(3, i)
                  T.where(i < 3)
                  B[v] = 1
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {outputs: {B: [1, 1, 1, 0]}}

  - id: promises/domain/guard-too-wide
    clauses: [axis-domain, promises]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              with T.sblock("b"):
                  v = T.axis.spatial(3, i)
                  T.where(i <= 3)
                  B[v] = 1
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {error: axis-out-of-domain}

  - id: promises/domain/loaded-value
    clauses: [axis-domain, promises]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              with T.sblock("b"):
                  v = T.axis.reduce(4, A[i])
                  B[0] = v
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {error: axis-out-of-domain}

  - id: promises/spatial/pairs-share-an-element
    clauses: [spatial-axes, promises]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              with T.sblock("b"):
                  v = T.axis.spatial(4, i)
                  B[v // 2] = 1
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {error: spatial-axis-conflict}

  - id: promises/spatial/one-value-twice
    clauses: [spatial-axes]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              with T.sblock("b"):
                  v = T.axis.spatial(2, i % 2)
                  B[A[v]] = B[A[v]] + 1
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {outputs: {B: [0, 2, 2, 0]}}

  - id: promises/spatial/own-buffer
    clauses: [spatial-axes]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              with T.sblock("b"):
                  v = T.axis.spatial(4, i)
                  S = T.sblock_alloc_buffer((1,), "int32")
                  S[0] = v
                  B[A[v] - 1] = S[0]
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {outputs: {B: [0, 1, 2, 3]}}

  - id: promises/spatial/each-entry-of-the-parent
    clauses: [spatial-axes]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for k in range(2):
              with T.sblock("tap"):
                  vk = T.axis.reduce(2, k)
                  for i in range(3):
                      with T.sblock("b"):
                          v = T.axis.spatial(3, i)
                          B[A[v] - 1 + vk] = B[A[v] - 1 + vk] + 1
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {outputs: {B: [1, 2, 2, 1]}}
