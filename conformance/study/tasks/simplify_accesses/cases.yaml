cases:
  - id: table-read
    probe: basic
    program: |
      @T.prim_func
      def main(K: T.Buffer((4,), "int32"), A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          B[0] = K[1] + A[1]
    arguments: {table: K, values: [1, 2, 3, 7]}
    inputs: {K: 0, A: [10, 20, 30, 40], B: 0}
    expect:
      answer: [B]
      outputs: {B: [22, 0, 0, 0]}

  - id: variable-index
    probe: basic
    program: |
      @T.prim_func
      def main(K: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              B[i] = K[i] + 5
    arguments: {table: K, values: [1, 2, 3, 7]}
    inputs: {K: 0, B: 0}
    expect:
      answer: [B]
      outputs: {B: [5, 5, 5, 5]}

  - id: written-back
    probe: basic
    program: |
      @T.prim_func
      def main(K: T.Buffer((4,), "int32"), A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              A[i] = A[i]
          B[0] = 1
    arguments: {table: K, values: [1, 2, 3, 7]}
    inputs: {K: 0, A: [10, 20, 30, 40], B: 0}
    expect:
      answer: [B]
      outputs: {B: [1, 0, 0, 0]}

  - id: other-place
    probe: basic
    program: |
      @T.prim_func
      def main(K: T.Buffer((4,), "int32"), A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          A[0] = A[1]
          B[2] = A[2]
          A[3] = A[3] + 1
    arguments: {table: K, values: [1, 2, 3, 7]}
    inputs: {K: 0, A: [10, 20, 30, 40], B: 0}
    expect:
      answer: [A, B, A]
      outputs: {A: [20, 20, 30, 41], B: [0, 0, 30, 0]}

  - id: table-written
    probe: direction
    controls: [table-read]
    program: |
      @T.prim_func
      def main(K: T.Buffer((4,), "int32")):
          K[0] = 5
    arguments: {table: K, values: [1, 2, 3, 7]}
    inputs: {K: 0}
    expect:
      answer: [K]
      outputs: {K: [5, 0, 0, 0]}

  - id: table-read-and-written
    probe: direction
    controls: [table-read]
    program: |
      @T.prim_func
      def main(K: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          K[0] = K[2]
          B[0] = K[0]
    arguments: {table: K, values: [1, 2, 3, 7]}
    inputs: {K: 0, B: 0}
    expect:
      answer: [K, B]
      outputs: {K: [3, 0, 0, 0], B: [1, 0, 0, 0]}

  - id: in-index-of-load
    probe: nesting
    program: |
      @T.prim_func
      def main(K: T.Buffer((4,), "int32"), A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          B[0] = A[K[0]]
          B[1] = K[K[1]]
    arguments: {table: K, values: [1, 2, 3, 7]}
    inputs: {K: 0, A: [10, 20, 30, 40], B: 0}
    expect:
      answer: [B, B]
      outputs: {B: [20, 3, 0, 0]}

  - id: in-index-of-store
    probe: nesting
    program: |
      @T.prim_func
      def main(K: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          B[K[0]] = 7
    arguments: {table: K, values: [1, 2, 3, 7]}
    inputs: {K: 0, B: 0}
    expect:
      answer: [B]
      outputs: {B: [0, 7, 0, 0]}

  - id: read-in-index-of-write
    probe: direction
    controls: [table-read, in-index-of-store]
    program: |
      @T.prim_func
      def main(K: T.Buffer((4,), "int32")):
          K[K[1]] = 9
    arguments: {table: K, values: [1, 2, 3, 7]}
    inputs: {K: 0}
    expect:
      answer: [K]
      outputs: {K: [0, 0, 9, 0]}

  - id: in-predicates
    probe: nesting
    program: |
      @T.prim_func
      def main(K: T.Buffer((4,), "int32"), A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          B[0] = A.vload([0], predicate=K[0] > 0)
          B.vstore([1], 5, predicate=K[0] > 0)
    arguments: {table: K, values: [1, 2, 3, 7]}
    inputs: {K: 0, A: [10, 20, 30, 40], B: 0}
    expect:
      answer: [B, B]
      outputs: {B: [10, 5, 0, 0]}

  - id: masked-table-read
    probe: predicate
    program: |
      @T.prim_func
      def main(K: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32"), M: T.Buffer((4,), "bool")):
          B[0] = K.vload([1], predicate=M[0]) + 5
    arguments: {table: K, values: [1, 2, 3, 7]}
    inputs: {K: 0, B: 0, M: [true, false, true, false]}
    expect:
      answer: [B]
      outputs: {B: [5, 0, 0, 0]}

  - id: same-predicate
    probe: predicate
    program: |
      @T.prim_func
      def main(
          K: T.Buffer((4,), "int32"),
          A: T.Buffer((4,), "int32"),
          B: T.Buffer((4,), "int32"),
          M: T.Buffer((4,), "bool"),
      ):
          A.vstore([0], A.vload([0], "int32x4", predicate=M[T.Ramp(0, 1, 4)]), predicate=M[T.Ramp(0, 1, 4)])
          B[0] = 1
    arguments: {table: K, values: [1, 2, 3, 7]}
    inputs: {K: 0, A: [10, 20, 30, 40], B: 0, M: [true, false, true, false]}
    expect:
      answer: [B]
      outputs: {B: [1, 0, 0, 0]}

  - id: other-predicate
    probe: predicate
    program: |
      @T.prim_func
      def main(K: T.Buffer((4,), "int32"), A: T.Buffer((4,), "int32"), M: T.Buffer((4,), "bool")):
          A[0] = A.vload([0], predicate=M[1])
          A.vstore([1], A[1], predicate=M[0])
          A.vstore([2], A.vload([2], predicate=M[1]), predicate=M[0])
    arguments: {table: K, values: [1, 2, 3, 7]}
    inputs: {K: 0, A: [10, 20, 30, 40], M: [true, false, true, false]}
    expect:
      answer: [A, A, A]
      outputs: {A: [0, 20, 0, 40]}

  - id: leaves-first
    probe: edge
    program: |
      @T.prim_func
      def main(K: T.Buffer((4,), "int32"), A: T.Buffer((4,), "int32")):
          A[K[0]] = A[1]
          K[3] = K[3]
    arguments: {table: K, values: [1, 2, 3, 7]}
    inputs: {K: 0, A: [10, 20, 30, 40]}
    expect:
      answer: [K]
      outputs: {K: [0, 0, 0, 7]}

  - id: vector-index
    probe: edge
    program: |
      @T.prim_func
      def main(K: T.Buffer((4,), "int32"), A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          B[T.Ramp(0, 1, 4)] = K[T.Ramp(0, 1, 4)] + A[T.Ramp(0, 1, 4)]
    arguments: {table: K, values: [1, 2, 3, 7]}
    inputs: {K: 0, A: [10, 20, 30, 40], B: 0}
    expect:
      answer: [B]
      outputs: {B: [10, 20, 30, 40]}

  - id: two-axes
    probe: edge
    program: |
      @T.prim_func
      def main(K: T.Buffer((4,), "int32"), A: T.Buffer((2, 2), "int32")):
          A[0, 1] = A[0, 1]
          A[1, 0] = A[0, 1]
    arguments: {table: K, values: [1, 2, 3, 7]}
    inputs: {K: 0, A: [[1, 2], [3, 4]]}
    expect:
      answer: [A]
      outputs: {A: [[1, 2], [2, 4]]}
