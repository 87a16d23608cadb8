cases:
  - id: expressions/overflow-add-int32
    tags: [expressions, error]
    clauses: [int-overflow]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), R: T.Buffer((1,), "int32")):
          R[0] = A[0] + A[1]
    inputs:
      A: [2147483647, 1]
    expect: {error: integer-overflow}

  - id: expressions/overflow-subtract-int32
    tags: [expressions, error]
    clauses: [int-overflow]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), R: T.Buffer((1,), "int32")):
          R[0] = A[0] - A[1]
    inputs:
      A: [-2147483648, 1]
    expect: {error: integer-overflow}

  - id: expressions/overflow-multiply-int32
    tags: [expressions, error]
    clauses: [int-overflow]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), R: T.Buffer((1,), "int32")):
          R[0] = A[0] * A[1]
    inputs:
      A: [65536, 32768]
    expect: {error: integer-overflow}

  - id: expressions/overflow-negate-int32
    tags: [expressions, error]
    clauses: [int-overflow]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), R: T.Buffer((1,), "int32")):
          R[0] = -A[0]
    inputs:
      A: [-2147483648, 0]
    expect: {error: integer-overflow}

  - id: expressions/overflow-abs-int32
    tags: [expressions, error]
    clauses: [int-overflow]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), R: T.Buffer((1,), "int32")):
          R[0] = T.abs(A[0])
    inputs:
      A: [-2147483648, 0]
    expect: {error: integer-overflow}

  - id: expressions/overflow-floordiv-int32
    tags: [expressions, error]
    clauses: [int-overflow]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), R: T.Buffer((1,), "int32")):
          R[0] = A[0] // A[1]
    inputs:
      A: [-2147483648, -1]
    expect: {error: integer-overflow}

  - id: expressions/overflow-truncdiv-int32
    tags: [expressions, error]
    clauses: [int-overflow]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), R: T.Buffer((1,), "int32")):
          R[0] = T.truncdiv(A[0], A[1])
    inputs:
      A: [-2147483648, -1]
    expect: {error: integer-overflow}

  - id: expressions/overflow-on-the-way-int32
    tags: [expressions, error]
    clauses: [int-overflow]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), R: T.Buffer((1,), "int32")):
          R[0] = A[0] + A[1] - A[1]
    inputs:
      A: [2147483647, 1]
    expect: {error: integer-overflow}

  - id: expressions/overflow-add-int64
    tags: [expressions, error]
    clauses: [int-overflow]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int64"), R: T.Buffer((1,), "int64")):
          R[0] = A[0] + A[1]
    inputs:
      A: [9223372036854775807, 1]
    expect: {error: integer-overflow}

  - id: expressions/overflow-subtract-int64
    tags: [expressions, error]
    clauses: [int-overflow]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int64"), R: T.Buffer((1,), "int64")):
          R[0] = A[0] - A[1]
    inputs:
      A: [-9223372036854775808, 1]
    expect: {error: integer-overflow}

  - id: expressions/overflow-multiply-int64
    tags: [expressions, error]
    clauses: [int-overflow]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int64"), R: T.Buffer((1,), "int64")):
          R[0] = A[0] * A[1]
    inputs:
      A: [4294967296, 2147483648]
    expect: {error: integer-overflow}

  - id: expressions/overflow-negate-int64
    tags: [expressions, error]
    clauses: [int-overflow]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int64"), R: T.Buffer((1,), "int64")):
          R[0] = -A[0]
    inputs:
      A: [-9223372036854775808, 0]
    expect: {error: integer-overflow}

  - id: expressions/overflow-abs-int64
    tags: [expressions, error]
    clauses: [int-overflow]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int64"), R: T.Buffer((1,), "int64")):
          R[0] = T.abs(A[0])
    inputs:
      A: [-9223372036854775808, 0]
    expect: {error: integer-overflow}

  - id: expressions/overflow-floordiv-int64
    tags: [expressions, error]
    clauses: [int-overflow]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int64"), R: T.Buffer((1,), "int64")):
          R[0] = A[0] // A[1]
    inputs:
      A: [-9223372036854775808, -1]
    expect: {error: integer-overflow}

  - id: expressions/overflow-truncdiv-int64
    tags: [expressions, error]
    clauses: [int-overflow]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int64"), R: T.Buffer((1,), "int64")):
          R[0] = T.truncdiv(A[0], A[1])
    inputs:
      A: [-9223372036854775808, -1]
    expect: {error: integer-overflow}

  - id: expressions/overflow-on-the-way-int64
    tags: [expressions, error]
    clauses: [int-overflow]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int64"), R: T.Buffer((1,), "int64")):
          R[0] = A[0] + A[1] - A[1]
    inputs:
      A: [9223372036854775807, 1]
    expect: {error: integer-overflow}

  - id: expressions/floordiv-by-zero
    tags: [expressions, error]
    clauses: [int-division-by-zero]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), R: T.Buffer((1,), "int32")):
          R[0] = A[0] // A[1]
    inputs:
      A: [5, 0]
    expect: {error: division-by-zero}

  - id: expressions/floormod-by-zero
    tags: [expressions, error]
    clauses: [int-division-by-zero]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "uint8"), R: T.Buffer((1,), "uint8")):
          R[0] = A[0] % A[1]
    inputs:
      A: [5, 0]
    expect: {error: division-by-zero}

  - id: expressions/truncdiv-by-zero
    tags: [expressions, error]
    clauses: [int-division-by-zero]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int64"), R: T.Buffer((1,), "int64")):
          R[0] = T.truncdiv(A[0], A[1])
    inputs:
      A: [5, 0]
    expect: {error: division-by-zero}

  - id: expressions/truncmod-by-zero
    tags: [expressions, error]
    clauses: [int-division-by-zero]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int16"), R: T.Buffer((1,), "int16")):
          R[0] = T.truncmod(A[0], A[1])
    inputs:
      A: [5, 0]
    expect: {error: division-by-zero}

  - id: expressions/shift-left-by-width
    tags: [expressions, error]
    clauses: [shifts]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "uint32"), R: T.Buffer((1,), "uint32")):
          R[0] = A[0] << A[1]
    inputs:
      A: [1, 32]
    expect: {error: shift-out-of-range}

  - id: expressions/shift-right-by-width
    tags: [expressions, error]
    clauses: [shifts]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int8"), R: T.Buffer((1,), "int8")):
          R[0] = A[0] >> A[1]
    inputs:
      A: [1, 8]
    expect: {error: shift-out-of-range}

  - id: expressions/shift-negative
    tags: [expressions, error]
    clauses: [shifts]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int64"), R: T.Buffer((1,), "int64")):
          R[0] = A[0] << A[1]
    inputs:
      A: [1, -1]
    expect: {error: shift-out-of-range}

  - id: expressions/cast-nan
    tags: [expressions, error]
    clauses: [cast-float-to-int]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "float32"), R: T.Buffer((1,), "int32")):
          R[0] = T.Cast("int32", A[0])
    inputs:
      A: [.nan, 0.0]
    expect: {error: cast-out-of-range}

  - id: expressions/cast-infinity
    tags: [expressions, error]
    clauses: [cast-float-to-int]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "float16"), R: T.Buffer((1,), "int64")):
          R[0] = T.Cast("int64", A[0])
    inputs:
      A: [.inf, 0.0]
    expect: {error: cast-out-of-range}

  - id: expressions/cast-above-int32
    tags: [expressions, error]
    clauses: [cast-float-to-int]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "float32"), R: T.Buffer((1,), "int32")):
          R[0] = T.Cast("int32", A[0])
    inputs:
      A: [2147483648.0, 0.0]
    expect: {error: cast-out-of-range}

  - id: expressions/cast-above-int8
    tags: [expressions, error]
    clauses: [cast-float-to-int]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "float32"), R: T.Buffer((1,), "int8")):
          R[0] = T.Cast("int8", A[0])
    inputs:
      A: [128.0, 0.0]
    expect: {error: cast-out-of-range}

  - id: expressions/cast-negative-to-unsigned
    tags: [expressions, error]
    clauses: [cast-float-to-int]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "float64"), R: T.Buffer((1,), "uint32")):
          R[0] = T.Cast("uint32", A[0])
    inputs:
      A: [-1.0, 0.0]
    expect: {error: cast-out-of-range}

  - id: expressions/cast-above-uint64
    tags: [expressions, error]
    clauses: [cast-float-to-int]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "float64"), R: T.Buffer((1,), "uint64")):
          R[0] = T.Cast("uint64", A[0])
    inputs:
      A: [1.8446744073709552e+19, 0.0]
    expect: {error: cast-out-of-range}

  - id: expressions/guard-avoids-zero
    tags: [expressions]
    clauses: [int-division-by-zero, undefined-behaviour, if]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          if A[1] != 0:
              A[0] = A[0] // A[1]
    inputs:
      A: [5, 0]
    expect:
      outputs:
        A: [5, 0]

  - id: expressions/unused-value-is-still-undefined
    tags: [expressions, error]
    clauses: [undefined-behaviour, let-statement]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          x: T.let = A[0] // A[1]
          A[0] = 1
    inputs:
      A: [5, 0]
    expect: {error: division-by-zero}

  - id: expressions/first-fault-is-reported
    tags: [expressions, error]
    clauses: [undefined-behaviour]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          T.evaluate(A[0] << A[0])
          A[0] = A[0] // A[1]
    inputs:
      A: [40, 0]
    expect: {error: shift-out-of-range}
