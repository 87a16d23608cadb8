cases:
  - id: only-read
    probe: basic
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), N: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for p in range(4):
              X[p] = N[3 - p]
          for i in range(4):
              B[i] = X[i] + 1
    inputs: {X: 0, N: [0, 3, 2, 1], B: 0}
    expect:
      outputs: {B: [2, 3, 4, 1]}

  - id: other-buffers
    probe: basic
    program: |
      @T.prim_func
      def main(
          X: T.Buffer((4,), "int32"),
          N: T.Buffer((4,), "int32"),
          A: T.Buffer((4,), "int32"),
          B: T.Buffer((4,), "int32"),
      ):
          for p in range(4):
              X[p] = N[3 - p]
          B[0] = A[1] + X[0]
    inputs: {X: 0, N: [0, 3, 2, 1], A: [10, 20, 30, 40], B: 0}
    expect:
      outputs: {B: [21, 0, 0, 0]}

  - id: only-written
    probe: direction
    controls: [only-read]
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), N: T.Buffer((4,), "int32"), A: T.Buffer((4,), "int32")):
          for p in range(4):
              X[p] = N[3 - p]
          for i in range(4):
              X[i] = A[i]
    inputs: {X: 0, N: [0, 3, 2, 1], A: [10, 20, 30, 40]}
    expect:
      outputs: {X: [10, 20, 30, 40]}

  - id: read-and-written
    probe: direction
    controls: [only-read]
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), N: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for p in range(4):
              X[p] = N[3 - p]
          X[0] = X[2] * 2
          B[0] = X[0]
    inputs: {X: 0, N: [0, 3, 2, 1], B: 0}
    expect:
      outputs: {X: [6, 0, 0, 0], B: [1, 0, 0, 0]}

  - id: in-index-of-load
    probe: nesting
    program: |
      @T.prim_func
      def main(
          X: T.Buffer((4,), "int32"),
          N: T.Buffer((4,), "int32"),
          A: T.Buffer((4,), "int32"),
          B: T.Buffer((4,), "int32"),
      ):
          for p in range(4):
              X[p] = N[3 - p]
          B[0] = A[X[0]]
          B[1] = X[X[1]]
    inputs: {X: 0, N: [0, 3, 2, 1], A: [10, 20, 30, 40], B: 0}
    expect:
      outputs: {B: [20, 3, 0, 0]}

  - id: in-index-of-store
    probe: nesting
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), N: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for p in range(4):
              X[p] = N[3 - p]
          B[X[0]] = 7
    inputs: {X: 0, N: [0, 3, 2, 1], B: 0}
    expect:
      outputs: {B: [0, 7, 0, 0]}

  - id: read-in-index-of-write
    probe: direction
    controls: [only-read, in-index-of-store]
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), N: T.Buffer((4,), "int32")):
          for p in range(4):
              X[p] = N[3 - p]
          X[X[1]] = 9
    inputs: {X: 0, N: [0, 3, 2, 1]}
    expect:
      outputs: {X: [0, 0, 9, 0]}

  - id: in-predicate-of-load
    probe: nesting
    program: |
      @T.prim_func
      def main(
          X: T.Buffer((4,), "int32"),
          N: T.Buffer((4,), "int32"),
          A: T.Buffer((4,), "int32"),
          B: T.Buffer((4,), "int32"),
      ):
          for p in range(4):
              X[p] = N[3 - p]
          B[0] = A.vload([0], predicate=X[0] > 0)
          B[2] = X.vload([1], predicate=X[0] > 0)
    inputs: {X: 0, N: [0, 3, 2, 1], A: [10, 20, 30, 40], B: 0}
    expect:
      outputs: {B: [10, 0, 2, 0]}

  - id: in-predicate-of-store
    probe: nesting
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), N: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for p in range(4):
              X[p] = N[3 - p]
          B.vstore([1], 5, predicate=X[0] > 0)
    inputs: {X: 0, N: [0, 3, 2, 1], B: 0}
    expect:
      outputs: {B: [0, 5, 0, 0]}

  - id: read-in-predicate-of-write
    probe: direction
    controls: [only-read, in-predicate-of-store]
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), N: T.Buffer((4,), "int32")):
          for p in range(4):
              X[p] = N[3 - p]
          X.vstore([3], 6, predicate=X[0] > 0)
    inputs: {X: 0, N: [0, 3, 2, 1]}
    expect:
      outputs: {X: [0, 0, 0, 6]}

  - id: masked
    probe: predicate
    program: |
      @T.prim_func
      def main(
          X: T.Buffer((4,), "int32"),
          N: T.Buffer((4,), "int32"),
          B: T.Buffer((4,), "int32"),
          M: T.Buffer((4,), "bool"),
      ):
          for p in range(4):
              X[p] = N[3 - p]
          for i in range(4):
              B[i] = X.vload([i * 2], predicate=i < 2) + 10 * X.vload([i], predicate=M[i])
    inputs: {X: 0, N: [0, 3, 2, 1], B: 0, M: [true, false, true, false]}
    expect:
      outputs: {B: [11, 3, 30, 0]}

  - id: in-control-flow
    probe: edge
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), N: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for p in range(4):
              X[p] = N[3 - p]
          for i in range(X[1]):
              if X[0] > 0:
                  t: T.let = X[2]
                  B[i] = t
    inputs: {X: 0, N: [0, 3, 2, 1], B: 0}
    expect:
      outputs: {B: [3, 3, 0, 0]}

  - id: two-axes
    probe: edge
    program: |
      @T.prim_func
      def main(X: T.Buffer((2, 3), "int32"), B: T.Buffer((3, 2), "int32")):
          for p, q in T.grid(2, 3):
              X[p, q] = p * 10 + q
          for i, j in T.grid(3, 2):
              B[i, j] = X[j, i]
    inputs: {X: 0, B: 0}
    expect:
      outputs: {B: [[0, 10], [1, 11], [2, 12]]}

  - id: masked-float-of-rank-0
    probe: edge
    program: |
      @T.prim_func
      def main(X: T.Buffer((), "float32"), B: T.Buffer((2,), "float32")):
          X[()] = T.float32(1.5)
          for i in range(2):
              B[i] = X.vload([], predicate=i > 0)
    inputs: {X: 0, B: 9}
    expect:
      outputs: {B: [0.0, 1.5]}
