cases:
  - id: only-read
    probe: basic
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), N: T.Buffer((5,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              B[i] = X[i] + 1
    arguments: {views: {X: {source: N, offsets: [1]}}}
    inputs: {X: 0, N: [9, 1, 2, 3, 0], B: 0}
    expect:
      outputs: {B: [2, 3, 4, 1]}

  - id: only-written
    probe: basic
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), N: T.Buffer((5,), "int32"), A: T.Buffer((4,), "int32")):
          for i in range(4):
              X[i] = A[i]
    arguments: {views: {X: {source: N, offsets: [1]}}}
    inputs: {X: 0, N: [9, 1, 2, 3, 0], A: [10, 20, 30, 40]}
    expect:
      outputs: {N: [9, 10, 20, 30, 40]}

  - id: read-and-written
    probe: basic
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), N: T.Buffer((5,), "int32")):
          X[0] = X[2] * 2
    arguments: {views: {X: {source: N, offsets: [1]}}}
    inputs: {X: 0, N: [9, 1, 2, 3, 0]}
    expect:
      outputs: {N: [9, 6, 2, 3, 0]}

  - id: in-index-of-load
    probe: nesting
    program: |
      @T.prim_func
      def main(
          X: T.Buffer((4,), "int32"),
          N: T.Buffer((5,), "int32"),
          A: T.Buffer((4,), "int32"),
          B: T.Buffer((4,), "int32"),
      ):
          B[0] = A[X[0]]
          B[1] = X[X[1]]
    arguments: {views: {X: {source: N, offsets: [1]}}}
    inputs: {X: 0, N: [9, 1, 2, 3, 0], A: [10, 20, 30, 40], B: 0}
    expect:
      outputs: {B: [20, 3, 0, 0]}

  - id: in-index-of-store
    probe: nesting
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), N: T.Buffer((5,), "int32"), B: T.Buffer((4,), "int32")):
          B[X[0]] = 7
          X[X[1]] = X[0] + 8
    arguments: {views: {X: {source: N, offsets: [1]}}}
    inputs: {X: 0, N: [9, 1, 2, 3, 0], B: 0}
    expect:
      outputs: {B: [0, 7, 0, 0], N: [9, 1, 2, 9, 0]}

  - id: in-predicate-of-load
    probe: nesting
    program: |
      @T.prim_func
      def main(
          X: T.Buffer((4,), "int32"),
          N: T.Buffer((5,), "int32"),
          A: T.Buffer((4,), "int32"),
          B: T.Buffer((4,), "int32"),
      ):
          B[0] = A.vload([0], predicate=X[0] > 0)
          B[2] = X.vload([1], predicate=X[0] > 0)
    arguments: {views: {X: {source: N, offsets: [1]}}}
    inputs: {X: 0, N: [9, 1, 2, 3, 0], A: [10, 20, 30, 40], B: 0}
    expect:
      outputs: {B: [10, 0, 2, 0]}

  - id: in-predicate-of-store
    probe: nesting
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), N: T.Buffer((5,), "int32"), B: T.Buffer((4,), "int32")):
          B.vstore([1], 5, predicate=X[0] > 0)
          X.vstore([3], 6, predicate=X[0] > 0)
    arguments: {views: {X: {source: N, offsets: [1]}}}
    inputs: {X: 0, N: [9, 1, 2, 3, 0], B: 0}
    expect:
      outputs: {B: [0, 5, 0, 0], N: [9, 1, 2, 3, 6]}

  - id: masked
    probe: predicate
    program: |
      @T.prim_func
      def main(
          X: T.Buffer((4,), "int32"),
          N: T.Buffer((5,), "int32"),
          A: T.Buffer((4,), "int32"),
          B: T.Buffer((4,), "int32"),
          M: T.Buffer((4,), "bool"),
      ):
          B[T.Ramp(0, 1, 4)] = X.vload([0], "int32x4", predicate=M[T.Ramp(0, 1, 4)])
          X.vstore([0], A[T.Ramp(0, 1, 4)], predicate=M[T.Ramp(0, 1, 4)])
    arguments: {views: {X: {source: N, offsets: [1]}}}
    inputs: {X: 0, N: [9, 1, 2, 3, 0], A: [10, 20, 30, 40], B: 0, M: [true, false, true, false]}
    expect:
      outputs: {B: [1, 0, 3, 0], N: [9, 10, 2, 30, 0]}

  - id: in-control-flow
    probe: edge
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), N: T.Buffer((5,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(X[1]):
              if X[0] > 0:
                  t: T.let = X[2]
                  B[i] = t
    arguments: {views: {X: {source: N, offsets: [1]}}}
    inputs: {X: 0, N: [9, 1, 2, 3, 0], B: 0}
    expect:
      outputs: {B: [3, 3, 0, 0]}

  - id: two-axes
    probe: edge
    program: |
      @T.prim_func
      def main(V: T.Buffer((2, 2), "int32"), S: T.Buffer((3, 4), "int32"), B: T.Buffer((2, 2), "int32"), k: T.int32):
          for i, j in T.grid(2, 2):
              B[i, j] = V[i, j]
          V[0, 1] = -1
    arguments: {views: {V: {source: S, offsets: [1, k]}}}
    inputs: {V: 0, S: [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]], B: 0, k: 2}
    expect:
      outputs: {B: [[6, 7], [10, 11]], S: [[0, 1, 2, 3], [4, 5, 6, -1], [8, 9, 10, 11]]}

  - id: two-views
    probe: edge
    program: |
      @T.prim_func
      def main(U: T.Buffer((2,), "int32"), V: T.Buffer((2,), "int32"), S: T.Buffer((4,), "int32")):
          U[0] = V[1]
    arguments: {views: {U: {source: S, offsets: [1]}, V: {source: S, offsets: [2]}}}
    inputs: {U: 0, V: 0, S: [10, 20, 30, 40]}
    expect:
      outputs: {S: [10, 40, 30, 40]}

  - id: rank-0
    probe: edge
    program: |
      @T.prim_func
      def main(V: T.Buffer((), "int32"), S: T.Buffer((), "int32")):
          V[()] = V[()] + 1
    arguments: {views: {V: {source: S, offsets: []}}}
    inputs: {V: 0, S: 4}
    expect:
      outputs: {S: 5}
