cases:
  - id: read-equal-slots
    probe: basic
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(3):
              B[i] = X[1]
    arguments: {buffer: X, loop: i}
    inputs: {X: [[1, 2, 3, 0], [1, 2, 3, 0]], B: 0}
    expect:
      answer: {X: [2, 4], B: [4]}
      outputs: {B: [2, 2, 2, 0]}

  - id: write-both-slots
    probe: basic
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32")):
          for i in range(2):
              X[0] = 5
    arguments: {buffer: X, loop: i}
    inputs: {X: [[1, 2, 3, 0], [1, 2, 3, 0]]}
    expect:
      answer: {X: [2, 4]}
      outputs: {X: [[5, 2, 3, 0], [5, 2, 3, 0]]}

  - id: update-equal-slots
    probe: basic
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32")):
          for i in range(2):
              X[0] = X[1] + 5
    arguments: {buffer: X, loop: i}
    inputs: {X: [[1, 2, 3, 0], [1, 2, 3, 0]]}
    expect:
      answer: {X: [2, 4]}
      outputs: {X: [[7, 2, 3, 0], [7, 2, 3, 0]]}

  - id: read
    probe: direction
    controls: [read-equal-slots, write-both-slots]
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(3):
              B[i] = X[1]
    arguments: {buffer: X, loop: i}
    inputs: {X: [[1, 2, 3, 0], [0, 0, 1, 2]], B: 0}
    expect:
      answer: {X: [2, 4], B: [4]}
      outputs: {B: [2, 0, 2, 0]}

  - id: write
    probe: direction
    controls: [read-equal-slots, write-both-slots]
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32")):
          for i in range(3):
              X[i] = 5 + i
    arguments: {buffer: X, loop: i}
    inputs: {X: [[1, 2, 3, 0], [0, 0, 1, 2]]}
    expect:
      answer: {X: [2, 4]}
      outputs: {X: [[1, 6, 3, 0], [5, 0, 7, 2]]}

  - id: update
    probe: direction
    controls: [update-equal-slots]
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32")):
          for i in range(1):
              X[0] = X[1] + 5
    arguments: {buffer: X, loop: i}
    inputs: {X: [[1, 2, 3, 0], [0, 0, 1, 2]]}
    expect:
      answer: {X: [2, 4]}
      outputs: {X: [[1, 2, 3, 0], [7, 0, 1, 2]]}

  - id: in-index-of-load
    probe: nesting
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(2):
              B[0] = A[X[0]]
              B[1] = X[X[1]]
    arguments: {buffer: X, loop: i}
    inputs: {X: [[1, 2, 3, 0], [1, 2, 3, 0]], A: [10, 20, 30, 40], B: 0}
    expect:
      answer: {X: [2, 4], A: [4], B: [4]}
      outputs: {B: [20, 3, 0, 0]}

  - id: in-index-of-store
    probe: nesting
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(2):
              B[X[0]] = 7
              X[X[1]] = X[0] + 8
    arguments: {buffer: X, loop: i}
    inputs: {X: [[1, 2, 3, 0], [1, 2, 3, 0]], B: 0}
    expect:
      answer: {X: [2, 4], B: [4]}
      outputs: {B: [0, 7, 0, 0], X: [[1, 2, 9, 0], [1, 2, 9, 0]]}

  - id: index-of-store-is-read
    probe: direction
    controls: [in-index-of-store]
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(1):
              B[X[0]] = 7
              X[X[1]] = X[0] + 8
    arguments: {buffer: X, loop: i}
    inputs: {X: [[1, 2, 3, 0], [0, 0, 1, 2]], B: 0}
    expect:
      answer: {X: [2, 4], B: [4]}
      outputs: {B: [0, 7, 0, 0], X: [[1, 2, 3, 0], [0, 0, 9, 2]]}

  - id: in-predicate-of-load
    probe: nesting
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(2):
              B[0] = A.vload([0], predicate=X[0] > 0)
              B[2] = X.vload([1], predicate=X[0] > 0)
    arguments: {buffer: X, loop: i}
    inputs: {X: [[1, 2, 3, 0], [1, 2, 3, 0]], A: [10, 20, 30, 40], B: 0}
    expect:
      answer: {X: [2, 4], A: [4], B: [4]}
      outputs: {B: [10, 0, 2, 0]}

  - id: in-predicate-of-store
    probe: nesting
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(2):
              B.vstore([1], 5, predicate=X[0] > 0)
              X.vstore([3], 6, predicate=X[0] > 0)
    arguments: {buffer: X, loop: i}
    inputs: {X: [[1, 2, 3, 0], [1, 2, 3, 0]], B: 0}
    expect:
      answer: {X: [2, 4], B: [4]}
      outputs: {B: [0, 5, 0, 0], X: [[1, 2, 3, 6], [1, 2, 3, 6]]}

  - id: predicate-of-store-is-read
    probe: direction
    controls: [in-predicate-of-store]
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(1):
              B.vstore([1], 5, predicate=X[0] > 0)
              X.vstore([3], 6, predicate=X[0] > 0)
    arguments: {buffer: X, loop: i}
    inputs: {X: [[1, 2, 3, 0], [0, 0, 1, 2]], B: 0}
    expect:
      answer: {X: [2, 4], B: [4]}
      outputs: {B: [0, 5, 0, 0], X: [[1, 2, 3, 0], [0, 0, 1, 6]]}

  - id: masked
    probe: predicate
    program: |
      @T.prim_func
      def main(
          X: T.Buffer((4,), "int32"),
          A: T.Buffer((4,), "int32"),
          B: T.Buffer((4,), "int32"),
          M: T.Buffer((4,), "bool"),
      ):
          for i in range(1):
              B[T.Ramp(0, 1, 4)] = X.vload([0], "int32x4", predicate=M[T.Ramp(0, 1, 4)])
              X.vstore([0], A[T.Ramp(0, 1, 4)], predicate=M[T.Ramp(0, 1, 4)])
    arguments: {buffer: X, loop: i}
    inputs: {X: [[1, 2, 3, 0], [0, 0, 1, 2]], A: [10, 20, 30, 40], B: 0, M: [true, false, true, false]}
    expect:
      answer: {X: [2, 4], A: [4], B: [4], M: [4]}
      outputs: {B: [1, 0, 3, 0], X: [[1, 2, 3, 0], [10, 0, 30, 2]]}

  - id: allocation
    probe: edge
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          X = T.alloc_buffer((), "int32")
          for i in range(1, 5):
              X[()] = A[i - 1]
              if i > 1:
                  B[i - 1] = X[()]
    arguments: {buffer: X, loop: i}
    inputs: {A: [10, 20, 30, 40], B: 0}
    expect:
      answer: {A: [4], B: [4], X: [2]}
      outputs: {B: [0, 10, 20, 30]}

  - id: two-axes-in-a-nest
    probe: edge
    program: |
      @T.prim_func
      def main(X: T.Buffer((2, 2), "int32")):
          for o in range(1, 2):
              for i in range(1):
                  for j in range(1, 2):
                      X[0, j] = X[o, 0]
    arguments: {buffer: X, loop: i}
    inputs: {X: [[[1, 2], [3, 4]], [[5, 6], [7, 8]]]}
    expect:
      answer: {X: [2, 2, 2]}
      outputs: {X: [[[1, 2], [3, 4]], [[5, 3], [7, 8]]]}
