cases:
  - id: transpose
    probe: basic
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 3), "int32"), B: T.Buffer((3, 2), "int32")):
          for i, j in T.grid(2, 3):
              B[j, i] = A[i, j]
    inputs: {A: [1, 2, 3, 4, 5, 6], B: 0}
    expect:
      answer: {A: [6], B: [6]}
      outputs: {B: [1, 4, 2, 5, 3, 6]}

  - id: three-axes
    probe: basic
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 2, 3), "int32")):
          A[1, 0, 2] = A[0, 1, 1] + 100
    inputs: {A: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]}
    expect:
      answer: {A: [12]}
      outputs: {A: [0, 1, 2, 3, 4, 5, 6, 7, 104, 9, 10, 11]}

  - id: allocation
    probe: basic
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 3), "int32"), B: T.Buffer((1,), "int32")):
          Tmp = T.alloc_buffer((3, 2), "int32")
          Tmp[2, 1] = A[1, 0]
          Tmp[1, 1] = 0
          B[0] = Tmp[2, 1]
    inputs: {A: [1, 2, 3, 4, 5, 6], B: 0}
    expect:
      answer: {A: [6], B: [1], Tmp: [6]}
      outputs: {B: [4]}

  - id: in-index-of-load
    probe: nesting
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 3), "int32"), I: T.Buffer((2, 2), "int32"), B: T.Buffer((1,), "int32")):
          B[0] = A[I[1, 0], I[0, 1]]
    inputs: {A: [1, 2, 3, 4, 5, 6], I: [0, 2, 1, 0], B: 0}
    expect:
      answer: {A: [6], I: [4], B: [1]}
      outputs: {B: [6]}

  - id: in-index-of-store
    probe: nesting
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 3), "int32"), I: T.Buffer((2, 2), "int32")):
          A[I[1, 0], I[0, 0]] = 9
    inputs: {A: [1, 2, 3, 4, 5, 6], I: [0, 2, 1, 0]}
    expect:
      answer: {A: [6], I: [4]}
      outputs: {A: [1, 2, 3, 9, 5, 6]}

  - id: in-predicates
    probe: nesting
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 3), "int32"), I: T.Buffer((2, 2), "int32"), B: T.Buffer((2,), "int32")):
          B[0] = A.vload([1, 1], predicate=I[0, 1] > 0)
          B.vstore([1], 7, predicate=I[1, 0] > 0)
    inputs: {A: [1, 2, 3, 4, 5, 6], I: [0, 2, 1, 0], B: 0}
    expect:
      answer: {A: [6], I: [4], B: [2]}
      outputs: {B: [5, 7]}

  - id: masked
    probe: predicate
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 3), "int32"), B: T.Buffer((2,), "int32"), k: T.int32):
          B[0] = A.vload([1, 1], predicate=k > 0)
          B.vstore([1], 7, predicate=k > 0)
    inputs: {A: [1, 2, 3, 4, 5, 6], B: 3, k: 0}
    expect:
      answer: {A: [6], B: [2]}
      outputs: {B: [0, 3]}

  - id: vector
    probe: edge
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32")):
          A[1, T.Ramp(0, 1, 4)] = A[0, T.Ramp(0, 1, 4)]
    inputs: {A: [1, 2, 3, 4, 0, 0, 0, 0]}
    expect:
      answer: {A: [8]}
      outputs: {A: [1, 2, 3, 4, 1, 2, 3, 4]}

  - id: rank-0
    probe: edge
    program: |
      @T.prim_func
      def main(A: T.Buffer((), "int32"), B: T.Buffer((1,), "int32")):
          Tmp = T.alloc_buffer((), "int32")
          Tmp[()] = A[()] + 1
          B[0] = Tmp[()]
    inputs: {A: [4], B: 0}
    expect:
      answer: {A: [1], B: [1], Tmp: [1]}
      outputs: {B: [5]}

  - id: variable-extent
    probe: edge
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32"), n: T.int32):
          Tmp = T.alloc_buffer((2, n), "int32")
          for i, j in T.grid(2, n):
              Tmp[i, j] = i * 10 + j
          B[0] = Tmp[0, 2]
          B[1] = Tmp[1, 2]
    inputs: {B: 0, n: 3}
    expect:
      answer: {B: [2], Tmp: [null]}
      outputs: {B: [2, 12]}
