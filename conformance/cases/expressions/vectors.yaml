cases:
  - id: expressions/ramp-broadcast-shuffle
    tags: [expressions]
    clauses: [vector-constructors]
    program: |
      @T.prim_func
      def main(R: T.Buffer((3, 4), "int32"), n: T.int32):
          R[0, 0:4] = T.Ramp(n, -2, 4)
          R[1, 0:4] = T.Broadcast(n, 4) * T.Ramp(0, n, 4)
          R[2, 0:4] = T.Shuffle([T.Ramp(n, 1, 2), T.Ramp(10, 10, 3)], [4, 0, 0, 2])
    inputs:
      n: 3
    expect:
      outputs:
        R: [[3, 1, -1, -3], [0, 9, 18, 27], [30, 3, 3, 10]]

  - id: expressions/ramp-wraps
    tags: [expressions]
    clauses: [vector-constructors, int-wrap]
    program: |
      @T.prim_func
      def main(R: T.Buffer((4,), "int32"), n: T.uint8):
          R[0:4] = T.Cast("int32x4", T.Ramp(n, T.uint8(3), 4))
    inputs:
      n: 250
    expect:
      outputs:
        R: [250, 253, 0, 3]

  - id: expressions/ramp-spans-the-type
    description: Every lane fits, though 3 * stride does not.
    tags: [expressions]
    clauses: [vector-constructors]
    program: |
      @T.prim_func
      def main(R: T.Buffer((4,), "int32"), a: T.int32, b: T.int32):
          R[0:4] = T.Ramp(a, b, 4)
    inputs:
      a: -2147483648
      b: 1073741824
    expect:
      outputs:
        R: [-2147483648, -1073741824, 0, 1073741824]

  - id: expressions/ramp-overflows
    tags: [expressions, error]
    clauses: [vector-constructors, int-overflow]
    program: |
      @T.prim_func
      def main(R: T.Buffer((4,), "int32"), n: T.int32):
          R[0:4] = T.Ramp(n, 1, 4)
    inputs:
      n: 2147483645
    expect: {error: integer-overflow}

  - id: expressions/shuffle-pick-out-of-range
    tags: [expressions, error]
    clauses: [vector-constructors]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[0:2] = T.Shuffle([T.Ramp(0, 1, 2)], [0, 2])
    expect: {error: type-mismatch}

  - id: expressions/ramp-of-floats
    tags: [expressions, error]
    clauses: [vector-constructors]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "float32")):
          A[0:2] = T.Ramp(T.float32(0), T.float32(1), 2)
    expect: {error: type-mismatch}

  - id: expressions/math-by-lane
    tags: [expressions]
    clauses: [vector-types, math-exact, cast-float-to-int]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "float32"), R: T.Buffer((4,), "int32")):
          R[0:4] = T.Cast("int32x4", T.round(T.sqrt(T.abs(A[T.Ramp(0, 1, 4)]))))
    inputs:
      A: [6.25, -12.25, 0, 100]
    expect:
      outputs:
        R: [2, 4, 0, 10]
