cases:
  - id: only-read
    probe: basic
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), N: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              B[i] = X[i] + 1
    arguments: {replacements: {X: N}}
    inputs: {X: 0, N: [1, 2, 3, 0], B: 0}
    expect:
      outputs: {B: [2, 3, 4, 1]}

  - id: only-written
    probe: basic
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), N: T.Buffer((4,), "int32"), A: T.Buffer((4,), "int32")):
          for i in range(4):
              X[i] = A[i]
    arguments: {replacements: {X: N}}
    inputs: {X: 0, N: [1, 2, 3, 0], A: [10, 20, 30, 40]}
    expect:
      outputs: {N: [10, 20, 30, 40]}

  - id: read-and-written
    probe: basic
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), N: T.Buffer((4,), "int32")):
          X[0] = X[2] * 2
    arguments: {replacements: {X: N}}
    inputs: {X: 0, N: [1, 2, 3, 0]}
    expect:
      outputs: {N: [6, 2, 3, 0]}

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
          B[0] = A[X[0]]
          B[1] = X[X[1]]
    arguments: {replacements: {X: N}}
    inputs: {X: 0, N: [1, 2, 3, 0], A: [10, 20, 30, 40], B: 0}
    expect:
      outputs: {B: [20, 3, 0, 0]}

  - id: in-index-of-store
    probe: nesting
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), N: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          B[X[0]] = 7
          X[X[1]] = X[0] + 8
    arguments: {replacements: {X: N}}
    inputs: {X: 0, N: [1, 2, 3, 0], B: 0}
    expect:
      outputs: {B: [0, 7, 0, 0], N: [1, 2, 9, 0]}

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
          B[0] = A.vload([0], predicate=X[0] > 0)
          B[2] = X.vload([1], predicate=X[0] > 0)
    arguments: {replacements: {X: N}}
    inputs: {X: 0, N: [1, 2, 3, 0], A: [10, 20, 30, 40], B: 0}
    expect:
      outputs: {B: [10, 0, 2, 0]}

  - id: in-predicate-of-store
    probe: nesting
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), N: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          B.vstore([1], 5, predicate=X[0] > 0)
          X.vstore([3], 6, predicate=X[0] > 0)
    arguments: {replacements: {X: N}}
    inputs: {X: 0, N: [1, 2, 3, 0], B: 0}
    expect:
      outputs: {B: [0, 5, 0, 0], N: [1, 2, 3, 6]}

  - id: masked
    probe: predicate
    program: |
      @T.prim_func
      def main(
          X: T.Buffer((4,), "int32"),
          N: T.Buffer((4,), "int32"),
          A: T.Buffer((4,), "int32"),
          B: T.Buffer((4,), "int32"),
          M: T.Buffer((4,), "bool"),
      ):
          B[T.Ramp(0, 1, 4)] = X.vload([0], "int32x4", predicate=M[T.Ramp(0, 1, 4)])
          X.vstore([0], A[T.Ramp(0, 1, 4)], predicate=M[T.Ramp(0, 1, 4)])
    arguments: {replacements: {X: N}}
    inputs: {X: 0, N: [1, 2, 3, 0], A: [10, 20, 30, 40], B: 0, M: [true, false, true, false]}
    expect:
      outputs: {B: [1, 0, 3, 0], N: [10, 2, 30, 0]}

  - id: in-control-flow
    probe: edge
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), N: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(X[1]):
              if X[0] > 0:
                  t: T.let = X[2]
                  B[i] = t
    arguments: {replacements: {X: N}}
    inputs: {X: 0, N: [1, 2, 3, 0], B: 0}
    expect:
      outputs: {B: [3, 3, 0, 0]}

  - id: exchange
    probe: edge
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 2), "int32"), B: T.Buffer((2, 2), "int32")):
          B[0, 1] = A[1, 0]
    arguments: {replacements: {A: B, B: A}}
    inputs: {A: [[1, 2], [3, 4]], B: [[5, 6], [7, 8]]}
    expect:
      outputs: {A: [[1, 7], [3, 4]]}
