cases:
  - id: expressions/rounding-float16
    tags: [expressions]
    clauses: [math-exact]
    program: |
      @T.prim_func
      def main(A: T.Buffer((13,), "float16"), R: T.Buffer((8, 13), "float16")):
          for i in range(13):
              R[0, i] = T.floor(A[i])
              R[1, i] = T.ceil(A[i])
              R[2, i] = T.trunc(A[i])
              R[3, i] = T.round(A[i])
              R[4, i] = T.nearbyint(A[i])
              R[5, i] = T.abs(A[i])
              R[6, i] = T.sqrt(A[i])
              R[7, i] = T.rsqrt(A[i])
    inputs:
      A: [0.5, 1.5, 2.5, -0.5, -2.5, 0.499755859375, -0.25, 1025.0, -0.0, 5.960464477539063e-08, 65504.0, -.inf, .nan]
    expect:
      outputs:
        R:
          - [0.0, 1.0, 2.0, -1.0, -3.0, 0.0, -1.0, 1025.0, -0.0, 0.0, 65504.0, -.inf, .nan]
          - [1.0, 2.0, 3.0, -0.0, -2.0, 1.0, -0.0, 1025.0, -0.0, 1.0, 65504.0, -.inf, .nan]
          - [0.0, 1.0, 2.0, -0.0, -2.0, 0.0, -0.0, 1025.0, -0.0, 0.0, 65504.0, -.inf, .nan]
          - [0.0, 2.0, 2.0, -0.0, -2.0, 0.0, -0.0, 1025.0, -0.0, 0.0, 65504.0, -.inf, .nan]
          - [0.0, 2.0, 2.0, -0.0, -2.0, 0.0, -0.0, 1025.0, -0.0, 0.0, 65504.0, -.inf, .nan]
          - [0.5, 1.5, 2.5, 0.5, 2.5, 0.499755859375, 0.25, 1025.0, 0.0, 5.960464477539063e-08, 65504.0, .inf, .nan]
          - [0.70703125, 1.224609375, 1.5810546875, .nan, .nan, 0.70703125, .nan, 32.0, -0.0, 0.000244140625, 255.875,
             .nan, .nan]
          - [1.4140625, 0.81640625, 0.63232421875, .nan, .nan, 1.4150390625, .nan, 0.0312347412109375, -.inf, 4096.0,
             0.00390625, .nan, .nan]

  - id: expressions/exact-binary-float16
    tags: [expressions]
    clauses: [math-exact]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "float16"), B: T.Buffer((8,), "float16"), R: T.Buffer((3, 8), "float16")):
          for i in range(8):
              R[0, i] = T.fmod(A[i], B[i])
              R[1, i] = T.copysign(A[i], B[i])
              R[2, i] = T.nextafter(A[i], B[i])
    inputs:
      A: [5.5, -5.5, 1.0, 0.0, 65504.0, .inf, 3.0, -4.0]
      B: [2.0, 2.0, -0.0, -1.0, .inf, 2.0, .nan, 2.0]
    expect:
      outputs:
        R:
          - [1.5, -1.5, .nan, 0.0, 65504.0, .nan, .nan, -0.0]
          - [5.5, 5.5, -1.0, -0.0, 65504.0, .inf, 3.0, 4.0]
          - [5.5, -5.5, 1.0, -0.0, 65504.0, .inf, .nan, -4.0]

  - id: expressions/ldexp-float16
    tags: [expressions]
    clauses: [math-exact]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "float16"), B: T.Buffer((6,), "int32"), R: T.Buffer((1, 6), "float16")):
          for i in range(6):
              R[0, i] = T.ldexp(A[i], B[i])
    inputs:
      A: [1.0, 1.5, -3.0, 1.0, 1.0, 0.0]
      B: [3, -1, -25, 100000, -100000, 5]
    expect:
      outputs:
        R: [[8.0, 0.75, -1.1920928955078125e-07, .inf, 0.0, 0.0]]

  - id: expressions/fma-float16
    tags: [expressions]
    clauses: [math-exact, float-arithmetic]
    program: |
      @T.prim_func
      def main(
          A: T.Buffer((3,), "float16"),
          B: T.Buffer((3,), "float16"),
          C: T.Buffer((3,), "float16"),
          R: T.Buffer((2, 3), "float16"),
      ):
          for i in range(3):
              R[0, i] = T.fma(A[i], B[i], C[i])
              R[1, i] = A[i] * B[i] + C[i]
    inputs:
      A: [1.0009765625, 65504.0, 2.0]
      B: [0.9990234375, 2.0, 3.0]
      C: [-1.0, -65504.0, 4.0]
    expect:
      outputs:
        R: [[-9.5367431640625e-07, 65504.0, 10.0], [0.0, .inf, 10.0]]

  - id: expressions/rounding-float32
    tags: [expressions]
    clauses: [math-exact]
    program: |
      @T.prim_func
      def main(A: T.Buffer((13,), "float32"), R: T.Buffer((8, 13), "float32")):
          for i in range(13):
              R[0, i] = T.floor(A[i])
              R[1, i] = T.ceil(A[i])
              R[2, i] = T.trunc(A[i])
              R[3, i] = T.round(A[i])
              R[4, i] = T.nearbyint(A[i])
              R[5, i] = T.abs(A[i])
              R[6, i] = T.sqrt(A[i])
              R[7, i] = T.rsqrt(A[i])
    inputs:
      A: [0.5, 1.5, 2.5, -0.5, -2.5, 0.49999997, -0.25, 8.388609e+06, -0.0, 1e-45, 3.4028235e+38, -.inf, .nan]
    expect:
      outputs:
        R:
          - [0.0, 1.0, 2.0, -1.0, -3.0, 0.0, -1.0, 8.388609e+06, -0.0, 0.0, 3.4028235e+38, -.inf, .nan]
          - [1.0, 2.0, 3.0, -0.0, -2.0, 1.0, -0.0, 8.388609e+06, -0.0, 1.0, 3.4028235e+38, -.inf, .nan]
          - [0.0, 1.0, 2.0, -0.0, -2.0, 0.0, -0.0, 8.388609e+06, -0.0, 0.0, 3.4028235e+38, -.inf, .nan]
          - [0.0, 2.0, 2.0, -0.0, -2.0, 0.0, -0.0, 8.388609e+06, -0.0, 0.0, 3.4028235e+38, -.inf, .nan]
          - [0.0, 2.0, 2.0, -0.0, -2.0, 0.0, -0.0, 8.388609e+06, -0.0, 0.0, 3.4028235e+38, -.inf, .nan]
          - [0.5, 1.5, 2.5, 0.5, 2.5, 0.49999997, 0.25, 8.388609e+06, 0.0, 1e-45, 3.4028235e+38, .inf, .nan]
          - [0.70710677, 1.2247449, 1.5811388, .nan, .nan, 0.70710677, .nan, 2896.3096, -0.0, 3.743392e-23,
             1.8446743e+19, .nan, .nan]
          - [1.4142135, 0.81649655, 0.6324555, .nan, .nan, 1.4142135, .nan, 0.00034526695, -.inf, 2.6713738e+22,
             5.4210115e-20, .nan, .nan]

  - id: expressions/exact-binary-float32
    tags: [expressions]
    clauses: [math-exact]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "float32"), B: T.Buffer((8,), "float32"), R: T.Buffer((3, 8), "float32")):
          for i in range(8):
              R[0, i] = T.fmod(A[i], B[i])
              R[1, i] = T.copysign(A[i], B[i])
              R[2, i] = T.nextafter(A[i], B[i])
    inputs:
      A: [5.5, -5.5, 1.0, 0.0, 3.4028235e+38, .inf, 3.0, -4.0]
      B: [2.0, 2.0, -0.0, -1.0, .inf, 2.0, .nan, 2.0]
    expect:
      outputs:
        R:
          - [1.5, -1.5, .nan, 0.0, 3.4028235e+38, .nan, .nan, -0.0]
          - [5.5, 5.5, -1.0, -0.0, 3.4028235e+38, .inf, 3.0, 4.0]
          - [5.4999995, -5.4999995, 0.99999994, -1e-45, .inf, 3.4028235e+38, .nan, -3.9999998]

  - id: expressions/ldexp-float32
    tags: [expressions]
    clauses: [math-exact]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "float32"), B: T.Buffer((6,), "int32"), R: T.Buffer((1, 6), "float32")):
          for i in range(6):
              R[0, i] = T.ldexp(A[i], B[i])
    inputs:
      A: [1.0, 1.5, -3.0, 1.0, 1.0, 0.0]
      B: [3, -1, -150, 100000, -100000, 5]
    expect:
      outputs:
        R: [[8.0, 0.75, -3e-45, .inf, 0.0, 0.0]]

  - id: expressions/fma-float32
    tags: [expressions]
    clauses: [math-exact, float-arithmetic]
    program: |
      @T.prim_func
      def main(
          A: T.Buffer((3,), "float32"),
          B: T.Buffer((3,), "float32"),
          C: T.Buffer((3,), "float32"),
          R: T.Buffer((2, 3), "float32"),
      ):
          for i in range(3):
              R[0, i] = T.fma(A[i], B[i], C[i])
              R[1, i] = A[i] * B[i] + C[i]
    inputs:
      A: [1.0000001, 3.4028235e+38, 2.0]
      B: [0.9999999, 2.0, 3.0]
      C: [-1.0, -3.4028235e+38, 4.0]
    expect:
      outputs:
        R: [[-1.4210855e-14, 3.4028235e+38, 10.0], [0.0, .inf, 10.0]]

  - id: expressions/rounding-float64
    tags: [expressions]
    clauses: [math-exact]
    program: |
      @T.prim_func
      def main(A: T.Buffer((13,), "float64"), R: T.Buffer((8, 13), "float64")):
          for i in range(13):
              R[0, i] = T.floor(A[i])
              R[1, i] = T.ceil(A[i])
              R[2, i] = T.trunc(A[i])
              R[3, i] = T.round(A[i])
              R[4, i] = T.nearbyint(A[i])
              R[5, i] = T.abs(A[i])
              R[6, i] = T.sqrt(A[i])
              R[7, i] = T.rsqrt(A[i])
    inputs:
      A: [0.5, 1.5, 2.5, -0.5, -2.5, 0.49999999999999994, -0.25, 4503599627370497.0, -0.0, 5e-324,
        1.7976931348623157e+308, -.inf, .nan]
    expect:
      outputs:
        R:
          - [0.0, 1.0, 2.0, -1.0, -3.0, 0.0, -1.0, 4503599627370497.0, -0.0, 0.0, 1.7976931348623157e+308, -.inf, .nan]
          - [1.0, 2.0, 3.0, -0.0, -2.0, 1.0, -0.0, 4503599627370497.0, -0.0, 1.0, 1.7976931348623157e+308, -.inf, .nan]
          - [0.0, 1.0, 2.0, -0.0, -2.0, 0.0, -0.0, 4503599627370497.0, -0.0, 0.0, 1.7976931348623157e+308, -.inf, .nan]
          - [0.0, 2.0, 2.0, -0.0, -2.0, 0.0, -0.0, 4503599627370497.0, -0.0, 0.0, 1.7976931348623157e+308, -.inf, .nan]
          - [0.0, 2.0, 2.0, -0.0, -2.0, 0.0, -0.0, 4503599627370497.0, -0.0, 0.0, 1.7976931348623157e+308, -.inf, .nan]
          - [0.5, 1.5, 2.5, 0.5, 2.5, 0.49999999999999994, 0.25, 4503599627370497.0, 0.0, 5e-324,
             1.7976931348623157e+308, .inf, .nan]
          - [0.7071067811865476, 1.224744871391589, 1.5811388300841898, .nan, .nan, 0.7071067811865475, .nan,
             67108864.0, -0.0, 2.2227587494850775e-162, 1.3407807929942596e+154, .nan, .nan]
          - [1.414213562373095, 0.8164965809277261, 0.6324555320336759, .nan, .nan, 1.4142135623730951, .nan,
             1.4901161193847656e-08, -.inf, 4.4989137945431964e+161, 7.458340731200208e-155, .nan, .nan]

  - id: expressions/exact-binary-float64
    tags: [expressions]
    clauses: [math-exact]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "float64"), B: T.Buffer((8,), "float64"), R: T.Buffer((3, 8), "float64")):
          for i in range(8):
              R[0, i] = T.fmod(A[i], B[i])
              R[1, i] = T.copysign(A[i], B[i])
              R[2, i] = T.nextafter(A[i], B[i])
    inputs:
      A: [5.5, -5.5, 1.0, 0.0, 1.7976931348623157e+308, .inf, 3.0, -4.0]
      B: [2.0, 2.0, -0.0, -1.0, .inf, 2.0, .nan, 2.0]
    expect:
      outputs:
        R:
          - [1.5, -1.5, .nan, 0.0, 1.7976931348623157e+308, .nan, .nan, -0.0]
          - [5.5, 5.5, -1.0, -0.0, 1.7976931348623157e+308, .inf, 3.0, 4.0]
          - [5.499999999999999, -5.499999999999999, 0.9999999999999999, -5e-324, .inf, 1.7976931348623157e+308, .nan,
             -3.9999999999999996]

  - id: expressions/ldexp-float64
    tags: [expressions]
    clauses: [math-exact]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "float64"), B: T.Buffer((6,), "int32"), R: T.Buffer((1, 6), "float64")):
          for i in range(6):
              R[0, i] = T.ldexp(A[i], B[i])
    inputs:
      A: [1.0, 1.5, -3.0, 1.0, 1.0, 0.0]
      B: [3, -1, -1075, 100000, -100000, 5]
    expect:
      outputs:
        R: [[8.0, 0.75, -1e-323, .inf, 0.0, 0.0]]

  - id: expressions/fma-float64
    tags: [expressions]
    clauses: [math-exact, float-arithmetic]
    program: |
      @T.prim_func
      def main(
          A: T.Buffer((3,), "float64"),
          B: T.Buffer((3,), "float64"),
          C: T.Buffer((3,), "float64"),
          R: T.Buffer((2, 3), "float64"),
      ):
          for i in range(3):
              R[0, i] = T.fma(A[i], B[i], C[i])
              R[1, i] = A[i] * B[i] + C[i]
    inputs:
      A: [1.0000000000000002, 1.7976931348623157e+308, 2.0]
      B: [0.9999999999999998, 2.0, 3.0]
      C: [-1.0, -1.7976931348623157e+308, 4.0]
    expect:
      outputs:
        R: [[-4.930380657631324e-32, 1.7976931348623157e+308, 10.0], [0.0, .inf, 10.0]]
