cases:
  - id: layout/zero-stride
    tags: [layout]
    clauses: [layout-address]
    program: |
      @T.prim_func
      def main(A: T.Buffer((12,), "int32"), R: T.Buffer((2, 2), "int32")):
          V = T.decl_buffer((2, 2), "int32", data=A.data, strides=(0, 5), elem_offset=2)
          for i, j in T.grid(2, 2):
              R[i, j] = V[i, j]
    inputs:
      A: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]
    expect:
      outputs:
        R: [[2, 7], [2, 7]]

  - id: layout/strided-parameter
    tags: [layout]
    clauses: [layout-address, arguments]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 2), "int32", strides=(5, 2), elem_offset=3)):
          for i, j in T.grid(2, 2):
              A[i, j] = A[i, j] * 10 + j
    inputs:
      A: [[1, 2], [3, 4]]
    expect:
      outputs:
        A: [[10, 21], [30, 41]]

  - id: layout/padded-allocation
    tags: [layout]
    clauses: [layout-address, allocation]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          P = T.alloc_buffer((2, 2), "int32", strides=(3, 1))
          Flat = T.decl_buffer((6,), "int32", data=P.data)
          P[1, 1] = 8
          Flat[5] = 9
          A[0] = Flat[4]
          A[1] = Flat[5]
    expect:
      outputs:
        A: [8, 9]

  - id: layout/too-few-strides
    tags: [layout, error]
    clauses: [layout-address]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          V = T.decl_buffer((2, 2), "int32", data=A.data, strides=(1,))
          T.evaluate(0)
    expect: {error: rank-mismatch}

  - id: layout/empty-buffers
    tags: [layout]
    clauses: [layout-negative]
    program: |
      @T.prim_func
      def main(A: T.Buffer((0, 3), "int32"), R: T.Buffer((1,), "int32"), n: T.int32):
          Tmp = T.alloc_buffer((n, 2), "int32")
          for i in range(n):
              Tmp[i, 0] = A[i, 0]
          R[0] = 1
    inputs:
      n: 0
    expect:
      outputs:
        R: [1]

  - id: layout/negative-extent
    tags: [layout, error]
    clauses: [layout-negative]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), n: T.int32):
          V = T.alloc_buffer((n,), "int32")
          T.evaluate(0)
    inputs:
      n: -1
    expect: {error: invalid-layout}

  - id: layout/negative-stride
    tags: [layout, error]
    clauses: [layout-negative]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), n: T.int32):
          V = T.decl_buffer((2,), "int32", data=A.data, strides=(n,), elem_offset=1)
          T.evaluate(0)
    inputs:
      n: -1
    expect: {error: invalid-layout}

  - id: layout/negative-offset
    tags: [layout, error]
    clauses: [layout-negative]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), n: T.int32):
          V = T.decl_buffer((2,), "int32", data=A.data, elem_offset=n)
          T.evaluate(0)
    inputs:
      n: -1
    expect: {error: invalid-layout}

  - id: layout/negative-parameter-extent
    tags: [layout, error]
    clauses: [layout-negative]
    program: |
      @T.prim_func
      def main(A: T.Buffer((-1,), "int32")):
          T.evaluate(0)
    expect: {error: invalid-layout}

  - id: layout/separators-one
    tags: [layout]
    clauses: [axis-separators]
    program: |
      @T.prim_func
      def main(R: T.Buffer((1,), "int32")):
          S = T.alloc_buffer((2, 3, 4, 5), "int32", axis_separators=[2])
          Flat = T.decl_buffer((120,), "int32", data=S.data)
          S[1, 0, 2, 3] = 42
          R[0] = Flat[73]
    expect:
      outputs:
        R: [42]

  - id: layout/separators-two
    tags: [layout]
    clauses: [axis-separators]
    program: |
      @T.prim_func
      def main(R: T.Buffer((1,), "int32")):
          S = T.alloc_buffer((2, 3, 4, 5), "int32", axis_separators=[1, 3])
          Flat = T.decl_buffer((120,), "int32", data=S.data)
          S[1, 0, 2, 3] = 42
          R[0] = Flat[73]
    expect:
      outputs:
        R: [42]

  - id: layout/separators-empty-groups
    tags: [layout]
    clauses: [axis-separators]
    program: |
      @T.prim_func
      def main(R: T.Buffer((1,), "int32")):
          S = T.alloc_buffer((2, 3, 4, 5), "int32", axis_separators=[0, 4])
          Flat = T.decl_buffer((120,), "int32", data=S.data)
          S[1, 0, 2, 3] = 42
          R[0] = Flat[73]
    expect:
      outputs:
        R: [42]

  - id: layout/separators-with-strides
    tags: [layout]
    clauses: [axis-separators]
    program: |
      @T.prim_func
      def main(R: T.Buffer((1,), "int32")):
          S = T.alloc_buffer((2, 3, 4, 5), "int32", strides=(4, 1, 8, 1), axis_separators=[2])
          Flat = T.decl_buffer((256,), "int32", data=S.data)
          S[1, 0, 2, 3] = 42
          R[0] = Flat[147]
    expect:
      outputs:
        R: [42]

  - id: layout/separators-out-of-order
    tags: [layout, error]
    clauses: [axis-separators]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          V = T.decl_buffer((1, 1, 2), "int32", data=A.data, axis_separators=[2, 1])
          T.evaluate(0)
    expect: {error: invalid-layout}

  - id: layout/separators-beyond-the-rank
    tags: [layout, error]
    clauses: [axis-separators]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          V = T.decl_buffer((1, 1, 2), "int32", data=A.data, axis_separators=[7])
          T.evaluate(0)
    expect: {error: invalid-layout}

  - id: layout/separators-with-an-offset
    tags: [layout, error]
    clauses: [axis-separators]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          V = T.decl_buffer((1, 1, 2), "int32", data=A.data, elem_offset=1, axis_separators=[1])
          T.evaluate(0)
    expect: {error: invalid-layout}

  - id: layout/separators-and-strides-on-a-parameter
    tags: [layout, error]
    clauses: [axis-separators]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 2), "int32", strides=(1, 1), axis_separators=[1])):
          T.evaluate(0)
    expect: {error: invalid-layout}

  - id: layout/ramp-along-a-strided-axis
    description: The lanes of a vector index are a stride apart, as scalar indices are.
    tags: [layout]
    clauses: [layout-address, vector-access]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "int32"), B: T.Buffer((3,), "int32")):
          Even = T.decl_buffer((4,), "int32", data=A.data, strides=(2,))
          B[T.Ramp(0, 1, 3)] = Even[T.Ramp(1, 1, 3)]
    inputs: {A: [10, 11, 12, 13, 14, 15, 16, 17]}
    expect:
      outputs: {B: [12, 14, 16]}
