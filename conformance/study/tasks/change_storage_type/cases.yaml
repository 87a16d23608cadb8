cases:
  - id: read-under-a-cast
    probe: basic
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int16"), B: T.Buffer((4,), "int32")):
          B[0] = T.Cast("int32", X[1])
    arguments: {buffer: X, dtype: uint8}
    inputs: {X: [1, 2, 3, 0], B: 0}
    expect:
      answer: {X: uint8, B: int32}
      outputs: {B: [2, 0, 0, 0]}

  - id: same-type
    probe: basic
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          X[0] = X[1] + 300
          B[0] = X[0]
    arguments: {buffer: X, dtype: int32}
    inputs: {X: [1, 2, 3, 0], B: 0}
    expect:
      answer: {X: int32, B: int32}
      outputs: {X: [302, 2, 3, 0], B: [302, 0, 0, 0]}

  - id: only-read
    probe: direction
    controls: [read-under-a-cast, same-type]
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          B[0] = X[1] * 200
    arguments: {buffer: X, dtype: uint8}
    inputs: {X: [1, 2, 3, 0], B: 0}
    expect:
      answer: {X: uint8, B: int32}
      outputs: {B: [400, 0, 0, 0]}

  - id: only-written
    probe: direction
    controls: [read-under-a-cast, same-type]
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), A: T.Buffer((4,), "int32")):
          X[0] = A[0] * 30
    arguments: {buffer: X, dtype: uint8}
    inputs: {X: [1, 2, 3, 0], A: [10, 20, 30, 40]}
    expect:
      answer: {X: uint8, A: int32}
      outputs: {X: [44, 2, 3, 0]}

  - id: read-and-written
    probe: direction
    controls: [read-under-a-cast, same-type]
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          X[0] = X[1] + 300
          B[0] = X[0]
    arguments: {buffer: X, dtype: uint8}
    inputs: {X: [1, 2, 3, 0], B: 0}
    expect:
      answer: {X: uint8, B: int32}
      outputs: {X: [46, 2, 3, 0], B: [46, 0, 0, 0]}

  - id: in-index-of-load
    probe: nesting
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          B[0] = A[X[0]]
          B[1] = X[X[1]]
    arguments: {buffer: X, dtype: uint8}
    inputs: {X: [1, 2, 3, 0], A: [10, 20, 30, 40], B: 0}
    expect:
      answer: {X: uint8, A: int32, B: int32}
      outputs: {B: [20, 3, 0, 0]}

  - id: in-index-of-store
    probe: nesting
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          B[X[0]] = 7
          X[X[1]] = X[0] + 8
    arguments: {buffer: X, dtype: uint8}
    inputs: {X: [1, 2, 3, 0], B: 0}
    expect:
      answer: {X: uint8, B: int32}
      outputs: {B: [0, 7, 0, 0], X: [1, 2, 9, 0]}

  - id: index-of-store-is-read
    probe: direction
    controls: [in-index-of-store]
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          B[X[0] - 254] = 7
          X[X[0] - 253] = 9
    arguments: {buffer: X, dtype: uint8}
    inputs: {X: [255, 2, 3, 0], B: 0}
    expect:
      answer: {X: uint8, B: int32}
      outputs: {B: [0, 7, 0, 0], X: [255, 2, 9, 0]}

  - id: in-predicate-of-load
    probe: nesting
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          B[0] = A.vload([0], predicate=X[0] > 0)
          B[2] = X.vload([1], predicate=X[0] > 0)
    arguments: {buffer: X, dtype: uint8}
    inputs: {X: [1, 2, 3, 0], A: [10, 20, 30, 40], B: 0}
    expect:
      answer: {X: uint8, A: int32, B: int32}
      outputs: {B: [10, 0, 2, 0]}

  - id: in-predicate-of-store
    probe: nesting
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          B.vstore([1], 5, predicate=X[0] > 0)
          X.vstore([3], 6, predicate=X[0] > 0)
    arguments: {buffer: X, dtype: uint8}
    inputs: {X: [1, 2, 3, 0], B: 0}
    expect:
      answer: {X: uint8, B: int32}
      outputs: {B: [0, 5, 0, 0], X: [1, 2, 3, 6]}

  - id: masked
    probe: predicate
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32"), M: T.Buffer((4,), "bool")):
          B[0] = X.vload([0], predicate=M[1])
          X.vstore([1], 7, predicate=M[1])
    arguments: {buffer: X, dtype: uint8}
    inputs: {X: [1, 2, 3, 0], B: 5, M: [true, false, true, false]}
    expect:
      answer: {X: uint8, B: int32, M: bool}
      outputs: {B: [0, 5, 5, 5]}

  - id: vector
    probe: edge
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          B[T.Ramp(0, 1, 4)] = X[T.Ramp(0, 1, 4)]
          X[T.Ramp(0, 1, 4)] = A[T.Ramp(0, 1, 4)] * T.Broadcast(10, 4)
    arguments: {buffer: X, dtype: uint8}
    inputs: {X: [1, 2, 3, 0], A: [10, 20, 30, 40], B: 0}
    expect:
      answer: {X: uint8, A: int32, B: int32}
      outputs: {B: [1, 2, 3, 0], X: [100, 200, 44, 144]}

  - id: allocation
    probe: edge
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "float32"), B: T.Buffer((2,), "float32")):
          X = T.alloc_buffer((2, 2), "float32")
          for i in range(2):
              X[i, 0] = A[i]
          for j in range(2):
              B[j] = X[j, 0] / T.float32(2)
    arguments: {buffer: X, dtype: int32}
    inputs: {A: [1.75, -3.5], B: 0}
    expect:
      answer: {A: float32, B: float32, X: int32}
      outputs: {B: [0.5, -1.5]}
