cases:
  - id: expressions/compare-int8
    tags: [expressions]
    clauses: [comparisons, scalar-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "int8"), B: T.Buffer((6,), "int8"), R: T.Buffer((6, 6), "bool")):
          for i in range(6):
              R[0, i] = A[i] == B[i]
              R[1, i] = A[i] != B[i]
              R[2, i] = A[i] < B[i]
              R[3, i] = A[i] <= B[i]
              R[4, i] = A[i] > B[i]
              R[5, i] = A[i] >= B[i]
    inputs:
      A: [-128, 127, 127, -1, 126, 64]
      B: [127, -128, 127, 0, 127, 63]
    expect:
      outputs:
        R:
          - [false, false, true, false, false, false]
          - [true, true, false, true, true, true]
          - [true, false, false, true, true, false]
          - [true, false, true, true, true, false]
          - [false, true, false, false, false, true]
          - [false, true, true, false, false, true]

  - id: expressions/min-max-int8
    tags: [expressions]
    clauses: [min-max]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "int8"), B: T.Buffer((6,), "int8"), R: T.Buffer((2, 6), "int8")):
          for i in range(6):
              R[0, i] = T.min(A[i], B[i])
              R[1, i] = T.max(A[i], B[i])
    inputs:
      A: [-128, 127, 127, -1, 126, 64]
      B: [127, -128, 127, 0, 127, 63]
    expect:
      outputs:
        R: [[-128, -128, 127, -1, 126, 63], [127, 127, 127, 0, 127, 64]]

  - id: expressions/compare-int16
    tags: [expressions]
    clauses: [comparisons, scalar-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "int16"), B: T.Buffer((6,), "int16"), R: T.Buffer((6, 6), "bool")):
          for i in range(6):
              R[0, i] = A[i] == B[i]
              R[1, i] = A[i] != B[i]
              R[2, i] = A[i] < B[i]
              R[3, i] = A[i] <= B[i]
              R[4, i] = A[i] > B[i]
              R[5, i] = A[i] >= B[i]
    inputs:
      A: [-32768, 32767, 32767, -1, 32766, 16384]
      B: [32767, -32768, 32767, 0, 32767, 16383]
    expect:
      outputs:
        R:
          - [false, false, true, false, false, false]
          - [true, true, false, true, true, true]
          - [true, false, false, true, true, false]
          - [true, false, true, true, true, false]
          - [false, true, false, false, false, true]
          - [false, true, true, false, false, true]

  - id: expressions/min-max-int16
    tags: [expressions]
    clauses: [min-max]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "int16"), B: T.Buffer((6,), "int16"), R: T.Buffer((2, 6), "int16")):
          for i in range(6):
              R[0, i] = T.min(A[i], B[i])
              R[1, i] = T.max(A[i], B[i])
    inputs:
      A: [-32768, 32767, 32767, -1, 32766, 16384]
      B: [32767, -32768, 32767, 0, 32767, 16383]
    expect:
      outputs:
        R: [[-32768, -32768, 32767, -1, 32766, 16383], [32767, 32767, 32767, 0, 32767, 16384]]

  - id: expressions/compare-int32
    tags: [expressions]
    clauses: [comparisons, scalar-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "int32"), B: T.Buffer((6,), "int32"), R: T.Buffer((6, 6), "bool")):
          for i in range(6):
              R[0, i] = A[i] == B[i]
              R[1, i] = A[i] != B[i]
              R[2, i] = A[i] < B[i]
              R[3, i] = A[i] <= B[i]
              R[4, i] = A[i] > B[i]
              R[5, i] = A[i] >= B[i]
    inputs:
      A: [-2147483648, 2147483647, 2147483647, -1, 2147483646, 1073741824]
      B: [2147483647, -2147483648, 2147483647, 0, 2147483647, 1073741823]
    expect:
      outputs:
        R:
          - [false, false, true, false, false, false]
          - [true, true, false, true, true, true]
          - [true, false, false, true, true, false]
          - [true, false, true, true, true, false]
          - [false, true, false, false, false, true]
          - [false, true, true, false, false, true]

  - id: expressions/min-max-int32
    tags: [expressions]
    clauses: [min-max]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "int32"), B: T.Buffer((6,), "int32"), R: T.Buffer((2, 6), "int32")):
          for i in range(6):
              R[0, i] = T.min(A[i], B[i])
              R[1, i] = T.max(A[i], B[i])
    inputs:
      A: [-2147483648, 2147483647, 2147483647, -1, 2147483646, 1073741824]
      B: [2147483647, -2147483648, 2147483647, 0, 2147483647, 1073741823]
    expect:
      outputs:
        R:
          - [-2147483648, -2147483648, 2147483647, -1, 2147483646, 1073741823]
          - [2147483647, 2147483647, 2147483647, 0, 2147483647, 1073741824]

  - id: expressions/compare-int64
    tags: [expressions]
    clauses: [comparisons, scalar-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "int64"), B: T.Buffer((6,), "int64"), R: T.Buffer((6, 6), "bool")):
          for i in range(6):
              R[0, i] = A[i] == B[i]
              R[1, i] = A[i] != B[i]
              R[2, i] = A[i] < B[i]
              R[3, i] = A[i] <= B[i]
              R[4, i] = A[i] > B[i]
              R[5, i] = A[i] >= B[i]
    inputs:
      A: [-9223372036854775808, 9223372036854775807, 9223372036854775807, -1, 9223372036854775806, 4611686018427387904]
      B: [9223372036854775807, -9223372036854775808, 9223372036854775807, 0, 9223372036854775807, 4611686018427387903]
    expect:
      outputs:
        R:
          - [false, false, true, false, false, false]
          - [true, true, false, true, true, true]
          - [true, false, false, true, true, false]
          - [true, false, true, true, true, false]
          - [false, true, false, false, false, true]
          - [false, true, true, false, false, true]

  - id: expressions/min-max-int64
    tags: [expressions]
    clauses: [min-max]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "int64"), B: T.Buffer((6,), "int64"), R: T.Buffer((2, 6), "int64")):
          for i in range(6):
              R[0, i] = T.min(A[i], B[i])
              R[1, i] = T.max(A[i], B[i])
    inputs:
      A: [-9223372036854775808, 9223372036854775807, 9223372036854775807, -1, 9223372036854775806, 4611686018427387904]
      B: [9223372036854775807, -9223372036854775808, 9223372036854775807, 0, 9223372036854775807, 4611686018427387903]
    expect:
      outputs:
        R:
          - [-9223372036854775808, -9223372036854775808, 9223372036854775807, -1, 9223372036854775806,
             4611686018427387903]
          - [9223372036854775807, 9223372036854775807, 9223372036854775807, 0, 9223372036854775807, 4611686018427387904]

  - id: expressions/compare-uint8
    tags: [expressions]
    clauses: [comparisons, scalar-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "uint8"), B: T.Buffer((6,), "uint8"), R: T.Buffer((6, 6), "bool")):
          for i in range(6):
              R[0, i] = A[i] == B[i]
              R[1, i] = A[i] != B[i]
              R[2, i] = A[i] < B[i]
              R[3, i] = A[i] <= B[i]
              R[4, i] = A[i] > B[i]
              R[5, i] = A[i] >= B[i]
    inputs:
      A: [0, 255, 255, 255, 254, 128]
      B: [255, 0, 255, 0, 255, 127]
    expect:
      outputs:
        R:
          - [false, false, true, false, false, false]
          - [true, true, false, true, true, true]
          - [true, false, false, false, true, false]
          - [true, false, true, false, true, false]
          - [false, true, false, true, false, true]
          - [false, true, true, true, false, true]

  - id: expressions/min-max-uint8
    tags: [expressions]
    clauses: [min-max]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "uint8"), B: T.Buffer((6,), "uint8"), R: T.Buffer((2, 6), "uint8")):
          for i in range(6):
              R[0, i] = T.min(A[i], B[i])
              R[1, i] = T.max(A[i], B[i])
    inputs:
      A: [0, 255, 255, 255, 254, 128]
      B: [255, 0, 255, 0, 255, 127]
    expect:
      outputs:
        R: [[0, 0, 255, 0, 254, 127], [255, 255, 255, 255, 255, 128]]

  - id: expressions/compare-uint16
    tags: [expressions]
    clauses: [comparisons, scalar-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "uint16"), B: T.Buffer((6,), "uint16"), R: T.Buffer((6, 6), "bool")):
          for i in range(6):
              R[0, i] = A[i] == B[i]
              R[1, i] = A[i] != B[i]
              R[2, i] = A[i] < B[i]
              R[3, i] = A[i] <= B[i]
              R[4, i] = A[i] > B[i]
              R[5, i] = A[i] >= B[i]
    inputs:
      A: [0, 65535, 65535, 65535, 65534, 32768]
      B: [65535, 0, 65535, 0, 65535, 32767]
    expect:
      outputs:
        R:
          - [false, false, true, false, false, false]
          - [true, true, false, true, true, true]
          - [true, false, false, false, true, false]
          - [true, false, true, false, true, false]
          - [false, true, false, true, false, true]
          - [false, true, true, true, false, true]

  - id: expressions/min-max-uint16
    tags: [expressions]
    clauses: [min-max]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "uint16"), B: T.Buffer((6,), "uint16"), R: T.Buffer((2, 6), "uint16")):
          for i in range(6):
              R[0, i] = T.min(A[i], B[i])
              R[1, i] = T.max(A[i], B[i])
    inputs:
      A: [0, 65535, 65535, 65535, 65534, 32768]
      B: [65535, 0, 65535, 0, 65535, 32767]
    expect:
      outputs:
        R: [[0, 0, 65535, 0, 65534, 32767], [65535, 65535, 65535, 65535, 65535, 32768]]

  - id: expressions/compare-uint32
    tags: [expressions]
    clauses: [comparisons, scalar-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "uint32"), B: T.Buffer((6,), "uint32"), R: T.Buffer((6, 6), "bool")):
          for i in range(6):
              R[0, i] = A[i] == B[i]
              R[1, i] = A[i] != B[i]
              R[2, i] = A[i] < B[i]
              R[3, i] = A[i] <= B[i]
              R[4, i] = A[i] > B[i]
              R[5, i] = A[i] >= B[i]
    inputs:
      A: [0, 4294967295, 4294967295, 4294967295, 4294967294, 2147483648]
      B: [4294967295, 0, 4294967295, 0, 4294967295, 2147483647]
    expect:
      outputs:
        R:
          - [false, false, true, false, false, false]
          - [true, true, false, true, true, true]
          - [true, false, false, false, true, false]
          - [true, false, true, false, true, false]
          - [false, true, false, true, false, true]
          - [false, true, true, true, false, true]

  - id: expressions/min-max-uint32
    tags: [expressions]
    clauses: [min-max]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "uint32"), B: T.Buffer((6,), "uint32"), R: T.Buffer((2, 6), "uint32")):
          for i in range(6):
              R[0, i] = T.min(A[i], B[i])
              R[1, i] = T.max(A[i], B[i])
    inputs:
      A: [0, 4294967295, 4294967295, 4294967295, 4294967294, 2147483648]
      B: [4294967295, 0, 4294967295, 0, 4294967295, 2147483647]
    expect:
      outputs:
        R:
          - [0, 0, 4294967295, 0, 4294967294, 2147483647]
          - [4294967295, 4294967295, 4294967295, 4294967295, 4294967295, 2147483648]

  - id: expressions/compare-uint64
    tags: [expressions]
    clauses: [comparisons, scalar-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "uint64"), B: T.Buffer((6,), "uint64"), R: T.Buffer((6, 6), "bool")):
          for i in range(6):
              R[0, i] = A[i] == B[i]
              R[1, i] = A[i] != B[i]
              R[2, i] = A[i] < B[i]
              R[3, i] = A[i] <= B[i]
              R[4, i] = A[i] > B[i]
              R[5, i] = A[i] >= B[i]
    inputs:
      A: [0, 18446744073709551615, 18446744073709551615, 18446744073709551615, 18446744073709551614,
        9223372036854775808]
      B: [18446744073709551615, 0, 18446744073709551615, 0, 18446744073709551615, 9223372036854775807]
    expect:
      outputs:
        R:
          - [false, false, true, false, false, false]
          - [true, true, false, true, true, true]
          - [true, false, false, false, true, false]
          - [true, false, true, false, true, false]
          - [false, true, false, true, false, true]
          - [false, true, true, true, false, true]

  - id: expressions/min-max-uint64
    tags: [expressions]
    clauses: [min-max]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "uint64"), B: T.Buffer((6,), "uint64"), R: T.Buffer((2, 6), "uint64")):
          for i in range(6):
              R[0, i] = T.min(A[i], B[i])
              R[1, i] = T.max(A[i], B[i])
    inputs:
      A: [0, 18446744073709551615, 18446744073709551615, 18446744073709551615, 18446744073709551614,
        9223372036854775808]
      B: [18446744073709551615, 0, 18446744073709551615, 0, 18446744073709551615, 9223372036854775807]
    expect:
      outputs:
        R:
          - [0, 0, 18446744073709551615, 0, 18446744073709551614, 9223372036854775807]
          - [18446744073709551615, 18446744073709551615, 18446744073709551615, 18446744073709551615,
             18446744073709551615, 9223372036854775808]

  - id: expressions/compare-float16
    tags: [expressions]
    clauses: [comparisons, scalar-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "float16"), B: T.Buffer((8,), "float16"), R: T.Buffer((12, 8), "bool")):
          for i in range(8):
              R[0, i] = A[i] == B[i]
              R[1, i] = A[i] != B[i]
              R[2, i] = A[i] < B[i]
              R[3, i] = A[i] <= B[i]
              R[4, i] = A[i] > B[i]
              R[5, i] = A[i] >= B[i]
              R[6, i] = not (A[i] < B[i])
              R[7, i] = A[i] == A[i]
              R[8, i] = T.isnan(A[i])
              R[9, i] = T.isinf(A[i])
              R[10, i] = T.isfinite(A[i])
              R[11, i] = T.Cast("bool", A[i])
    inputs:
      A: [.nan, 1.0, .nan, 0.0, -0.0, -.inf, 5.960464477539063e-08, 2.0]
      B: [1.0, .nan, .nan, -0.0, 0.0, .inf, 0.0, 2.0]
    expect:
      outputs:
        R:
          - [false, false, false, true, true, false, false, true]
          - [true, true, true, false, false, true, true, false]
          - [false, false, false, false, false, true, false, false]
          - [false, false, false, true, true, true, false, true]
          - [false, false, false, false, false, false, true, false]
          - [false, false, false, true, true, false, true, true]
          - [true, true, true, true, true, false, true, true]
          - [false, true, false, true, true, true, true, true]
          - [true, false, true, false, false, false, false, false]
          - [false, false, false, false, false, true, false, false]
          - [false, true, false, true, true, false, true, true]
          - [true, true, true, false, false, true, true, true]

  - id: expressions/min-max-float16
    tags: [expressions]
    clauses: [min-max]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "float16"), B: T.Buffer((8,), "float16"), R: T.Buffer((2, 8), "float16")):
          for i in range(8):
              R[0, i] = T.min(A[i], B[i])
              R[1, i] = T.max(A[i], B[i])
    inputs:
      A: [.nan, 1.0, .nan, 0.0, -0.0, -.inf, 5.960464477539063e-08, 2.0]
      B: [1.0, .nan, .nan, -0.0, 0.0, .inf, 0.0, 2.0]
    expect:
      outputs:
        R:
          - [1.0, .nan, .nan, -0.0, 0.0, -.inf, 0.0, 2.0]
          - [1.0, .nan, .nan, -0.0, 0.0, .inf, 5.960464477539063e-08, 2.0]

  - id: expressions/compare-float32
    tags: [expressions]
    clauses: [comparisons, scalar-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "float32"), B: T.Buffer((8,), "float32"), R: T.Buffer((12, 8), "bool")):
          for i in range(8):
              R[0, i] = A[i] == B[i]
              R[1, i] = A[i] != B[i]
              R[2, i] = A[i] < B[i]
              R[3, i] = A[i] <= B[i]
              R[4, i] = A[i] > B[i]
              R[5, i] = A[i] >= B[i]
              R[6, i] = not (A[i] < B[i])
              R[7, i] = A[i] == A[i]
              R[8, i] = T.isnan(A[i])
              R[9, i] = T.isinf(A[i])
              R[10, i] = T.isfinite(A[i])
              R[11, i] = T.Cast("bool", A[i])
    inputs:
      A: [.nan, 1.0, .nan, 0.0, -0.0, -.inf, 1e-45, 2.0]
      B: [1.0, .nan, .nan, -0.0, 0.0, .inf, 0.0, 2.0]
    expect:
      outputs:
        R:
          - [false, false, false, true, true, false, false, true]
          - [true, true, true, false, false, true, true, false]
          - [false, false, false, false, false, true, false, false]
          - [false, false, false, true, true, true, false, true]
          - [false, false, false, false, false, false, true, false]
          - [false, false, false, true, true, false, true, true]
          - [true, true, true, true, true, false, true, true]
          - [false, true, false, true, true, true, true, true]
          - [true, false, true, false, false, false, false, false]
          - [false, false, false, false, false, true, false, false]
          - [false, true, false, true, true, false, true, true]
          - [true, true, true, false, false, true, true, true]

  - id: expressions/min-max-float32
    tags: [expressions]
    clauses: [min-max]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "float32"), B: T.Buffer((8,), "float32"), R: T.Buffer((2, 8), "float32")):
          for i in range(8):
              R[0, i] = T.min(A[i], B[i])
              R[1, i] = T.max(A[i], B[i])
    inputs:
      A: [.nan, 1.0, .nan, 0.0, -0.0, -.inf, 1e-45, 2.0]
      B: [1.0, .nan, .nan, -0.0, 0.0, .inf, 0.0, 2.0]
    expect:
      outputs:
        R: [[1.0, .nan, .nan, -0.0, 0.0, -.inf, 0.0, 2.0], [1.0, .nan, .nan, -0.0, 0.0, .inf, 1e-45, 2.0]]

  - id: expressions/compare-float64
    tags: [expressions]
    clauses: [comparisons, scalar-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "float64"), B: T.Buffer((8,), "float64"), R: T.Buffer((12, 8), "bool")):
          for i in range(8):
              R[0, i] = A[i] == B[i]
              R[1, i] = A[i] != B[i]
              R[2, i] = A[i] < B[i]
              R[3, i] = A[i] <= B[i]
              R[4, i] = A[i] > B[i]
              R[5, i] = A[i] >= B[i]
              R[6, i] = not (A[i] < B[i])
              R[7, i] = A[i] == A[i]
              R[8, i] = T.isnan(A[i])
              R[9, i] = T.isinf(A[i])
              R[10, i] = T.isfinite(A[i])
              R[11, i] = T.Cast("bool", A[i])
    inputs:
      A: [.nan, 1.0, .nan, 0.0, -0.0, -.inf, 5e-324, 2.0]
      B: [1.0, .nan, .nan, -0.0, 0.0, .inf, 0.0, 2.0]
    expect:
      outputs:
        R:
          - [false, false, false, true, true, false, false, true]
          - [true, true, true, false, false, true, true, false]
          - [false, false, false, false, false, true, false, false]
          - [false, false, false, true, true, true, false, true]
          - [false, false, false, false, false, false, true, false]
          - [false, false, false, true, true, false, true, true]
          - [true, true, true, true, true, false, true, true]
          - [false, true, false, true, true, true, true, true]
          - [true, false, true, false, false, false, false, false]
          - [false, false, false, false, false, true, false, false]
          - [false, true, false, true, true, false, true, true]
          - [true, true, true, false, false, true, true, true]

  - id: expressions/min-max-float64
    tags: [expressions]
    clauses: [min-max]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "float64"), B: T.Buffer((8,), "float64"), R: T.Buffer((2, 8), "float64")):
          for i in range(8):
              R[0, i] = T.min(A[i], B[i])
              R[1, i] = T.max(A[i], B[i])
    inputs:
      A: [.nan, 1.0, .nan, 0.0, -0.0, -.inf, 5e-324, 2.0]
      B: [1.0, .nan, .nan, -0.0, 0.0, .inf, 0.0, 2.0]
    expect:
      outputs:
        R: [[1.0, .nan, .nan, -0.0, 0.0, -.inf, 0.0, 2.0], [1.0, .nan, .nan, -0.0, 0.0, .inf, 5e-324, 2.0]]

  - id: expressions/bool-operators
    tags: [expressions]
    clauses: [logical, bit-operations, comparisons, min-max]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "bool"), B: T.Buffer((4,), "bool"), R: T.Buffer((15, 4), "bool")):
          for i in range(4):
              R[0, i] = A[i] and B[i]
              R[1, i] = A[i] or B[i]
              R[2, i] = not A[i]
              R[3, i] = A[i] & B[i]
              R[4, i] = A[i] | B[i]
              R[5, i] = A[i] ^ B[i]
              R[6, i] = ~A[i]
              R[7, i] = A[i] == B[i]
              R[8, i] = A[i] != B[i]
              R[9, i] = A[i] < B[i]
              R[10, i] = A[i] <= B[i]
              R[11, i] = A[i] > B[i]
              R[12, i] = A[i] >= B[i]
              R[13, i] = T.min(A[i], B[i])
              R[14, i] = T.max(A[i], B[i])
    inputs:
      A: [false, false, true, true]
      B: [false, true, false, true]
    expect:
      outputs:
        R:
          - [false, false, false, true]
          - [false, true, true, true]
          - [true, true, false, false]
          - [false, false, false, true]
          - [false, true, true, true]
          - [false, true, true, false]
          - [true, true, false, false]
          - [true, false, false, true]
          - [false, true, true, false]
          - [false, true, false, false]
          - [true, true, false, true]
          - [false, false, true, false]
          - [true, false, true, true]
          - [false, false, false, true]
          - [false, true, true, true]
