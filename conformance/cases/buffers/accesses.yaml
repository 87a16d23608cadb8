cases:
  - id: buffers/narrow-indices
    description: The address, 599, fits neither index's type.
    tags: [buffers]
    clauses: [buffer-access]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 200), "int32"), R: T.Buffer((1,), "int32"), i: T.int8, j: T.uint8):
          A[i, j] = 7
          R[0] = A[2, 199]
    inputs:
      A: 0
      i: 2
      j: 199
    expect:
      outputs:
        R: [7]

  - id: buffers/rank-zero
    tags: [buffers]
    clauses: [buffer-access, layout-address]
    program: |
      @T.prim_func
      def main(A: T.Buffer((), "float32"), B: T.Buffer((), "float32")):
          B[()] = A[()] * T.float32(2)
    inputs:
      A: 1.5
    expect:
      outputs:
        B: 3.0

  - id: buffers/index-read-before-the-store
    tags: [buffers]
    clauses: [buffer-access]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[A[0]] = A[0] + 1
          A[A[0]] = 5
    inputs:
      A: [0, 0]
    expect:
      outputs:
        A: [1, 5]

  - id: buffers/too-few-indices
    tags: [buffers, error]
    clauses: [buffer-access]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "int32")):
          A[0] = 1
    expect: {error: rank-mismatch}

  - id: buffers/float-index
    tags: [buffers, error]
    clauses: [buffer-access]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[T.float32(0)] = 1
    expect: {error: type-mismatch}

  - id: buffers/corners
    tags: [buffers]
    clauses: [buffer-bounds]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "int32"), R: T.Buffer((2,), "int32")):
          R[0] = A[0, 0]
          R[1] = A[2, 3]
    inputs:
      A: [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]
    expect:
      outputs:
        R: [0, 11]

  - id: buffers/out-of-bounds-first-axis
    tags: [buffers, error]
    clauses: [buffer-bounds]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 3, 4), "int32"), R: T.Buffer((1,), "int32"), i: T.int32, j: T.int32, k: T.int32):
          R[0] = A[i, j, k]
    inputs:
      i: 2
      j: 0
      k: 0
    expect: {error: index-out-of-bounds}

  - id: buffers/out-of-bounds-middle-axis
    tags: [buffers, error]
    clauses: [buffer-bounds]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 3, 4), "int32"), R: T.Buffer((1,), "int32"), i: T.int32, j: T.int32, k: T.int32):
          R[0] = A[i, j, k]
    inputs:
      i: 0
      j: 3
      k: 0
    expect: {error: index-out-of-bounds}

  - id: buffers/out-of-bounds-last-axis
    tags: [buffers, error]
    clauses: [buffer-bounds]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 3, 4), "int32"), R: T.Buffer((1,), "int32"), i: T.int32, j: T.int32, k: T.int32):
          R[0] = A[i, j, k]
    inputs:
      i: 0
      j: 0
      k: 4
    expect: {error: index-out-of-bounds}

  - id: buffers/out-of-bounds-negative
    tags: [buffers, error]
    clauses: [buffer-bounds]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 3, 4), "int32"), R: T.Buffer((1,), "int32"), i: T.int32, j: T.int32, k: T.int32):
          R[0] = A[i, j, k]
    inputs:
      i: 1
      j: 1
      k: -1
    expect: {error: index-out-of-bounds}

  - id: buffers/out-of-bounds-lane
    tags: [buffers, error]
    clauses: [buffer-bounds, vector-access]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          A[T.Ramp(1, 1, 4)] = T.Broadcast(0, 4)
    expect: {error: index-out-of-bounds}

  - id: buffers/out-of-bounds-root
    tags: [buffers, error]
    clauses: [buffer-bounds, aliases]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          V = T.decl_buffer((4,), "int32", data=A.data, elem_offset=1)
          V[3] = 0
    expect: {error: index-out-of-bounds}

  - id: buffers/vector-store-loads-first
    tags: [buffers]
    clauses: [vector-access]
    program: |
      @T.prim_func
      def main(A: T.Buffer((5,), "int32")):
          A[1:5] = A[T.Ramp(0, 1, 4)]
    inputs:
      A: [1, 2, 3, 4, 5]
    expect:
      outputs:
        A: [1, 1, 2, 3, 4]

  - id: buffers/vector-store-reads-indices-first
    tags: [buffers]
    clauses: [vector-access, buffer-access]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          A[A[T.Ramp(0, 1, 4)]] = T.Ramp(0, 1, 4)
    inputs:
      A: [1, 2, 3, 0]
    expect:
      outputs:
        A: [3, 0, 1, 2]

  - id: buffers/scatter-later-lane-wins
    tags: [buffers]
    clauses: [vector-access]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), R: T.Buffer((2,), "int32")):
          R[A[T.Ramp(0, 1, 4)]] = T.Ramp(10, 10, 4)
    inputs:
      A: [1, 0, 1, 0]
    expect:
      outputs:
        R: [40, 30]

  - id: buffers/vector-index-of-vector-elements
    tags: [buffers]
    clauses: [vector-access, vector-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "int32x2"), R: T.Buffer((4,), "int32")):
          R[0:4] = A[T.Ramp(2, -2, 2)]
    inputs:
      A: [[1, 2], [3, 4], [5, 6]]
    expect:
      outputs:
        R: [5, 6, 1, 2]

  - id: buffers/vector-index-not-last
    tags: [buffers, error]
    clauses: [vector-access]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "int32")):
          A[T.Ramp(0, 1, 2), 0] = T.Broadcast(0, 2)
    expect: {error: type-mismatch}

  - id: buffers/store-of-other-lanes
    tags: [buffers, error]
    clauses: [vector-access]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          A[0:4] = T.Broadcast(0, 2)
    expect: {error: type-mismatch}

  - id: buffers/masked-store
    tags: [buffers]
    clauses: [predicates]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "int32"), M: T.Buffer((4,), "bool")):
          T.masked_store(A, T.Ramp(10, 10, 4), T.Ramp(0, 1, 4), M[T.Ramp(0, 1, 4)])
    inputs:
      A: [1, 2, 3]
      M: [true, false, true, false]
    expect:
      outputs:
        A: [10, 2, 30]

  - id: buffers/masked-store-reads-its-mask-first
    tags: [buffers]
    clauses: [predicates]
    program: |
      @T.prim_func
      def main(M: T.Buffer((5,), "bool")):
          T.masked_store(M, T.Broadcast(False, 4), T.Ramp(1, 1, 4), M[T.Ramp(0, 1, 4)])
    inputs:
      M: [true, true, true, true, true]
    expect:
      outputs:
        M: [true, false, false, false, false]

  - id: buffers/masked-lane-may-be-uninitialised
    tags: [buffers]
    clauses: [predicates, uninitialised]
    program: |
      @T.prim_func
      def main(R: T.Buffer((2,), "float32")):
          Tmp = T.alloc_buffer((2,), "float32")
          Tmp[0] = T.float32(3)
          R[0:2] = T.masked_load("float32x2", Tmp, T.Ramp(0, 1, 2), T.Ramp(0, 1, 2) < 1)
    expect:
      outputs:
        R: [3.0, 0.0]

  - id: buffers/masked-value-is-evaluated
    tags: [buffers, error]
    clauses: [predicates]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          d: T.let = A[T.Ramp(0, 1, 2)]
          T.masked_store(A, T.Broadcast(6, 2) // d, T.Ramp(0, 1, 2), d != 0)
    inputs:
      A: [2, 0]
    expect: {error: division-by-zero}

  - id: buffers/mask-of-other-lanes
    tags: [buffers, error]
    clauses: [predicates]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          T.masked_store(A, T.Broadcast(0, 4), T.Ramp(0, 1, 4), T.Broadcast(True, 2))
    expect: {error: type-mismatch}
