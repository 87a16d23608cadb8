cases:
  - id: types/bfloat16-is-not-float16
    description: It has the range of a float32, and 8 digits.
    tags: [types]
    clauses: [small-floats, cast-to-float]
    program: |
      @T.prim_func
      def main(A: T.Buffer((5,), "float32"), B: T.Buffer((5,), "bfloat16")):
          for i in range(5):
              B[i] = T.Cast("bfloat16", A[i])
    inputs:
      A: [1000000, 257, 259, -0.0, 3.4e+38]
    expect:
      outputs:
        B: [999424, 256, 260, -0.0, .inf]

  - id: types/bfloat16-from-wide-integers-rounds-once
    description: Each is one above a tie, and would be the tie as a float32 or as a float64.
    tags: [types]
    clauses: [small-floats, cast-to-float]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32"), B: T.Buffer((2,), "int64"), C: T.Buffer((3,), "bfloat16")):
          C[0] = T.Cast("bfloat16", A[0])
          C[1] = T.Cast("bfloat16", B[0])
          C[2] = T.Cast("bfloat16", B[1])
    inputs:
      A: [1077936129]
      B: [1157425104234217473, -1157425104234217473]
    expect:
      outputs:
        C: [1082130432, 1161928703861587968, -1161928703861587968]

  - id: types/small-floats-from-float64-round-once
    tags: [types]
    clauses: [small-floats, cast-to-float]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "float64"), B: T.Buffer((1,), "bfloat16"), C: T.Buffer((1,), "float8_e4m3fn"), D: T.Buffer((1,), "float8_e5m2")):
          B[0] = T.Cast("bfloat16", A[0])
          C[0] = T.Cast("float8_e4m3fn", A[1])
          D[0] = T.Cast("float8_e5m2", A[2])
    inputs:
      A: [1.0039062500001, 1.0625000000001, 1.1250000000001]
    expect:
      outputs: {B: [1.0078125], C: [1.125], D: [1.25]}

  - id: types/bfloat16-rounds-each-step
    tags: [types]
    clauses: [small-floats, float-arithmetic]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "bfloat16"), B: T.Buffer((2,), "bfloat16")):
          B[0] = (A[0] + A[1]) - A[0]
          B[1] = A[1] / T.bfloat16(3)
    inputs:
      A: [256, 1]
    expect:
      outputs:
        B: [0, 0.333984375]

  - id: types/float8-e4m3fn-overflows-to-nan
    tags: [types]
    clauses: [small-floats, cast-to-float]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "float32"), B: T.Buffer((6,), "float8_e4m3fn")):
          for i in range(6):
              B[i] = T.Cast("float8_e4m3fn", A[i])
    inputs:
      A: [300, 464, 465, -.inf, 0.0009765625, 0.001]
    expect:
      outputs:
        B: [288, 448, .nan, .nan, 0, 0.001953125]

  - id: types/float8-e5m2-overflows-to-infinity
    tags: [types]
    clauses: [small-floats, cast-to-float]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "float32"), B: T.Buffer((4,), "float8_e5m2")):
          for i in range(4):
              B[i] = T.Cast("float8_e5m2", A[i])
    inputs:
      A: [9, 11, 61439, -61440]
    expect:
      outputs:
        B: [8, 12, 57344, -.inf]

  - id: types/small-floats-widen-exactly
    tags: [types]
    clauses: [small-floats, reinterpret]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "uint8"), B: T.Buffer((4,), "float32"), C: T.Buffer((4,), "float32")):
          for i in range(4):
              B[i] = T.Cast("float32", T.reinterpret("float8_e4m3fn", A[i]))
              C[i] = T.Cast("float32", T.reinterpret("float8_e5m2", A[i]))
    inputs:
      A: [1, 124, 127, 184]
    expect:
      outputs:
        B: [0.001953125, 384, .nan, -1]
        C: [0.0000152587890625, .inf, .nan, -0.5]

  - id: types/float8-e4m3fn-has-no-infinite-literal
    tags: [types, error]
    clauses: [small-floats, literals]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "float8_e4m3fn")):
          A[0] = T.float8_e4m3fn("inf")
    expect: {error: literal-out-of-range}

  - id: types/small-float-extremes
    tags: [types]
    clauses: [small-floats, literals]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "float32")):
          A[0] = T.max_value("float8_e4m3fn")
          A[1] = T.min_value("float8_e5m2")
          A[2] = T.max_value("bfloat16")
    expect:
      outputs:
        A: [448, -57344, .inf]

  - id: types/small-float-constants-fold-by-their-format
    tags: [types]
    clauses: [small-floats, float-arithmetic]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "float32")):
          A[0] = T.bfloat16(1024) * T.bfloat16(1024)
          A[1] = T.float8_e4m3fn(32) * T.float8_e4m3fn(-32)
          A[2] = T.float8_e5m2(3) * T.float8_e5m2(3)
    passes: [simplify]
    expect:
      outputs:
        A: [1048576, .nan, 8]

  - id: types/small-float-vectors-and-functions
    tags: [types]
    clauses: [small-floats, vector-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "bfloat16"), B: T.Buffer((4,), "bfloat16"), C: T.Buffer((4,), "float8_e4m3fn")):
          B[T.Ramp(0, 1, 4)] = T.sqrt(A[T.Ramp(0, 1, 4)])
          C[T.Ramp(0, 1, 4)] = T.Cast("float8_e4m3fnx4", A[T.Ramp(0, 1, 4)])
    inputs:
      A: [2, 9, 17, 0]
    expect:
      outputs:
        B: [1.4140625, 3, 4.125, 0]
        C: [2, 9, 16, 0]

  - id: types/float16-beats-bfloat16
    tags: [types]
    clauses: [small-floats, promotion]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "bfloat16"), H: T.Buffer((1,), "float16"), B: T.Buffer((2,), "float32")):
          B[0] = A[0] + H[0]
          B[1] = H[0] + A[0]
    inputs: {A: [256], H: [1]}
    expect:
      outputs:
        B: [257, 257]

  - id: types/two-float8-types-do-not-mix
    tags: [types, error]
    clauses: [small-floats, promotion]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "float8_e4m3fn"), B: T.Buffer((1,), "float8_e5m2")):
          B[0] = A[0] + B[0]
    expect: {error: type-mismatch}

  - id: types/a-nan-literal-is-positive-in-each-format
    tags: [types]
    clauses: [small-floats, nan-bits]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "uint32")):
          A[0] = T.reinterpret("uint16", T.bfloat16("-nan"))
          A[1] = T.reinterpret("uint8", T.float8_e4m3fn("-nan"))
          A[2] = T.reinterpret("uint8", T.float8_e5m2("-nan"))
          A[3] = T.reinterpret("uint32", T.float32("-nan"))
    expect:
      outputs:
        A: [0x7fc0, 0x7f, 0x7e, 0x7fc00000]
