cases:
  - id: expressions/cast-from-int8
    tags: [expressions]
    clauses: [cast-int, cast-to-float, cast-to-bool]
    program: |
      @T.prim_func
      def main(
          A: T.Buffer((6,), "int8"),
          I16: T.Buffer((6,), "int16"),
          I32: T.Buffer((6,), "int32"),
          I64: T.Buffer((6,), "int64"),
          U8: T.Buffer((6,), "uint8"),
          U16: T.Buffer((6,), "uint16"),
          U32: T.Buffer((6,), "uint32"),
          U64: T.Buffer((6,), "uint64"),
          F16: T.Buffer((6,), "float16"),
          F32: T.Buffer((6,), "float32"),
          F64: T.Buffer((6,), "float64"),
          B: T.Buffer((6,), "bool"),
      ):
          for i in range(6):
              I16[i] = T.Cast("int16", A[i])
              I32[i] = T.Cast("int32", A[i])
              I64[i] = T.Cast("int64", A[i])
              U8[i] = T.Cast("uint8", A[i])
              U16[i] = T.Cast("uint16", A[i])
              U32[i] = T.Cast("uint32", A[i])
              U64[i] = T.Cast("uint64", A[i])
              F16[i] = T.Cast("float16", A[i])
              F32[i] = T.Cast("float32", A[i])
              F64[i] = T.Cast("float64", A[i])
              B[i] = T.Cast("bool", A[i])
    inputs:
      A: [0, 1, 127, -128, -2, -128]
    expect:
      outputs:
        I16: [0, 1, 127, -128, -2, -128]
        I32: [0, 1, 127, -128, -2, -128]
        I64: [0, 1, 127, -128, -2, -128]
        U8: [0, 1, 127, 128, 254, 128]
        U16: [0, 1, 127, 65408, 65534, 65408]
        U32: [0, 1, 127, 4294967168, 4294967294, 4294967168]
        U64: [0, 1, 127, 18446744073709551488, 18446744073709551614, 18446744073709551488]
        F16: [0.0, 1.0, 127.0, -128.0, -2.0, -128.0]
        F32: [0.0, 1.0, 127.0, -128.0, -2.0, -128.0]
        F64: [0.0, 1.0, 127.0, -128.0, -2.0, -128.0]
        B: [false, true, true, true, true, true]

  - id: expressions/cast-from-int16
    tags: [expressions]
    clauses: [cast-int, cast-to-float, cast-to-bool]
    program: |
      @T.prim_func
      def main(
          A: T.Buffer((6,), "int16"),
          I8: T.Buffer((6,), "int8"),
          I32: T.Buffer((6,), "int32"),
          I64: T.Buffer((6,), "int64"),
          U8: T.Buffer((6,), "uint8"),
          U16: T.Buffer((6,), "uint16"),
          U32: T.Buffer((6,), "uint32"),
          U64: T.Buffer((6,), "uint64"),
          F16: T.Buffer((6,), "float16"),
          F32: T.Buffer((6,), "float32"),
          F64: T.Buffer((6,), "float64"),
          B: T.Buffer((6,), "bool"),
      ):
          for i in range(6):
              I8[i] = T.Cast("int8", A[i])
              I32[i] = T.Cast("int32", A[i])
              I64[i] = T.Cast("int64", A[i])
              U8[i] = T.Cast("uint8", A[i])
              U16[i] = T.Cast("uint16", A[i])
              U32[i] = T.Cast("uint32", A[i])
              U64[i] = T.Cast("uint64", A[i])
              F16[i] = T.Cast("float16", A[i])
              F32[i] = T.Cast("float32", A[i])
              F64[i] = T.Cast("float64", A[i])
              B[i] = T.Cast("bool", A[i])
    inputs:
      A: [0, 1, 32767, -32768, -2, -12928]
    expect:
      outputs:
        I8: [0, 1, -1, 0, -2, -128]
        I32: [0, 1, 32767, -32768, -2, -12928]
        I64: [0, 1, 32767, -32768, -2, -12928]
        U8: [0, 1, 255, 0, 254, 128]
        U16: [0, 1, 32767, 32768, 65534, 52608]
        U32: [0, 1, 32767, 4294934528, 4294967294, 4294954368]
        U64: [0, 1, 32767, 18446744073709518848, 18446744073709551614, 18446744073709538688]
        F16: [0.0, 1.0, 32768.0, -32768.0, -2.0, -12928.0]
        F32: [0.0, 1.0, 32767.0, -32768.0, -2.0, -12928.0]
        F64: [0.0, 1.0, 32767.0, -32768.0, -2.0, -12928.0]
        B: [false, true, true, true, true, true]

  - id: expressions/cast-from-int32
    tags: [expressions]
    clauses: [cast-int, cast-to-float, cast-to-bool]
    program: |
      @T.prim_func
      def main(
          A: T.Buffer((6,), "int32"),
          I8: T.Buffer((6,), "int8"),
          I16: T.Buffer((6,), "int16"),
          I64: T.Buffer((6,), "int64"),
          U8: T.Buffer((6,), "uint8"),
          U16: T.Buffer((6,), "uint16"),
          U32: T.Buffer((6,), "uint32"),
          U64: T.Buffer((6,), "uint64"),
          F16: T.Buffer((6,), "float16"),
          F32: T.Buffer((6,), "float32"),
          F64: T.Buffer((6,), "float64"),
          B: T.Buffer((6,), "bool"),
      ):
          for i in range(6):
              I8[i] = T.Cast("int8", A[i])
              I16[i] = T.Cast("int16", A[i])
              I64[i] = T.Cast("int64", A[i])
              U8[i] = T.Cast("uint8", A[i])
              U16[i] = T.Cast("uint16", A[i])
              U32[i] = T.Cast("uint32", A[i])
              U64[i] = T.Cast("uint64", A[i])
              F16[i] = T.Cast("float16", A[i])
              F32[i] = T.Cast("float32", A[i])
              F64[i] = T.Cast("float64", A[i])
              B[i] = T.Cast("bool", A[i])
    inputs:
      A: [0, 1, 2147483647, -2147483648, -2, -1867788928]
    expect:
      outputs:
        I8: [0, 1, -1, 0, -2, -128]
        I16: [0, 1, -1, 0, -2, -12928]
        I64: [0, 1, 2147483647, -2147483648, -2, -1867788928]
        U8: [0, 1, 255, 0, 254, 128]
        U16: [0, 1, 65535, 0, 65534, 52608]
        U32: [0, 1, 2147483647, 2147483648, 4294967294, 2427178368]
        U64: [0, 1, 2147483647, 18446744071562067968, 18446744073709551614, 18446744071841762688]
        F16: [0.0, 1.0, .inf, -.inf, -2.0, -.inf]
        F32: [0.0, 1.0, 2.1474836e+09, -2.1474836e+09, -2.0, -1.8677889e+09]
        F64: [0.0, 1.0, 2147483647.0, -2147483648.0, -2.0, -1867788928.0]
        B: [false, true, true, true, true, true]

  - id: expressions/cast-from-int64
    tags: [expressions]
    clauses: [cast-int, cast-to-float, cast-to-bool]
    program: |
      @T.prim_func
      def main(
          A: T.Buffer((6,), "int64"),
          I8: T.Buffer((6,), "int8"),
          I16: T.Buffer((6,), "int16"),
          I32: T.Buffer((6,), "int32"),
          U8: T.Buffer((6,), "uint8"),
          U16: T.Buffer((6,), "uint16"),
          U32: T.Buffer((6,), "uint32"),
          U64: T.Buffer((6,), "uint64"),
          F16: T.Buffer((6,), "float16"),
          F32: T.Buffer((6,), "float32"),
          F64: T.Buffer((6,), "float64"),
          B: T.Buffer((6,), "bool"),
      ):
          for i in range(6):
              I8[i] = T.Cast("int8", A[i])
              I16[i] = T.Cast("int16", A[i])
              I32[i] = T.Cast("int32", A[i])
              U8[i] = T.Cast("uint8", A[i])
              U16[i] = T.Cast("uint16", A[i])
              U32[i] = T.Cast("uint32", A[i])
              U64[i] = T.Cast("uint64", A[i])
              F16[i] = T.Cast("float16", A[i])
              F32[i] = T.Cast("float32", A[i])
              F64[i] = T.Cast("float64", A[i])
              B[i] = T.Cast("bool", A[i])
    inputs:
      A: [0, 1, 9223372036854775807, -9223372036854775808, -2, 1311768467294899584]
    expect:
      outputs:
        I8: [0, 1, -1, 0, -2, -128]
        I16: [0, 1, -1, 0, -2, -12928]
        I32: [0, 1, -1, 0, -2, -1867788928]
        U8: [0, 1, 255, 0, 254, 128]
        U16: [0, 1, 65535, 0, 65534, 52608]
        U32: [0, 1, 4294967295, 0, 4294967294, 2427178368]
        U64: [0, 1, 9223372036854775807, 9223372036854775808, 18446744073709551614, 1311768467294899584]
        F16: [0.0, 1.0, .inf, -.inf, -2.0, .inf]
        F32: [0.0, 1.0, 9.223372e+18, -9.223372e+18, -2.0, 1.3117685e+18]
        F64: [0.0, 1.0, 9.223372036854776e+18, -9.223372036854776e+18, -2.0, 1.3117684672948997e+18]
        B: [false, true, true, true, true, true]

  - id: expressions/cast-from-uint8
    tags: [expressions]
    clauses: [cast-int, cast-to-float, cast-to-bool]
    program: |
      @T.prim_func
      def main(
          A: T.Buffer((6,), "uint8"),
          I8: T.Buffer((6,), "int8"),
          I16: T.Buffer((6,), "int16"),
          I32: T.Buffer((6,), "int32"),
          I64: T.Buffer((6,), "int64"),
          U16: T.Buffer((6,), "uint16"),
          U32: T.Buffer((6,), "uint32"),
          U64: T.Buffer((6,), "uint64"),
          F16: T.Buffer((6,), "float16"),
          F32: T.Buffer((6,), "float32"),
          F64: T.Buffer((6,), "float64"),
          B: T.Buffer((6,), "bool"),
      ):
          for i in range(6):
              I8[i] = T.Cast("int8", A[i])
              I16[i] = T.Cast("int16", A[i])
              I32[i] = T.Cast("int32", A[i])
              I64[i] = T.Cast("int64", A[i])
              U16[i] = T.Cast("uint16", A[i])
              U32[i] = T.Cast("uint32", A[i])
              U64[i] = T.Cast("uint64", A[i])
              F16[i] = T.Cast("float16", A[i])
              F32[i] = T.Cast("float32", A[i])
              F64[i] = T.Cast("float64", A[i])
              B[i] = T.Cast("bool", A[i])
    inputs:
      A: [0, 1, 255, 128, 254, 128]
    expect:
      outputs:
        I8: [0, 1, -1, -128, -2, -128]
        I16: [0, 1, 255, 128, 254, 128]
        I32: [0, 1, 255, 128, 254, 128]
        I64: [0, 1, 255, 128, 254, 128]
        U16: [0, 1, 255, 128, 254, 128]
        U32: [0, 1, 255, 128, 254, 128]
        U64: [0, 1, 255, 128, 254, 128]
        F16: [0.0, 1.0, 255.0, 128.0, 254.0, 128.0]
        F32: [0.0, 1.0, 255.0, 128.0, 254.0, 128.0]
        F64: [0.0, 1.0, 255.0, 128.0, 254.0, 128.0]
        B: [false, true, true, true, true, true]

  - id: expressions/cast-from-uint16
    tags: [expressions]
    clauses: [cast-int, cast-to-float, cast-to-bool]
    program: |
      @T.prim_func
      def main(
          A: T.Buffer((6,), "uint16"),
          I8: T.Buffer((6,), "int8"),
          I16: T.Buffer((6,), "int16"),
          I32: T.Buffer((6,), "int32"),
          I64: T.Buffer((6,), "int64"),
          U8: T.Buffer((6,), "uint8"),
          U32: T.Buffer((6,), "uint32"),
          U64: T.Buffer((6,), "uint64"),
          F16: T.Buffer((6,), "float16"),
          F32: T.Buffer((6,), "float32"),
          F64: T.Buffer((6,), "float64"),
          B: T.Buffer((6,), "bool"),
      ):
          for i in range(6):
              I8[i] = T.Cast("int8", A[i])
              I16[i] = T.Cast("int16", A[i])
              I32[i] = T.Cast("int32", A[i])
              I64[i] = T.Cast("int64", A[i])
              U8[i] = T.Cast("uint8", A[i])
              U32[i] = T.Cast("uint32", A[i])
              U64[i] = T.Cast("uint64", A[i])
              F16[i] = T.Cast("float16", A[i])
              F32[i] = T.Cast("float32", A[i])
              F64[i] = T.Cast("float64", A[i])
              B[i] = T.Cast("bool", A[i])
    inputs:
      A: [0, 1, 65535, 32768, 65534, 52608]
    expect:
      outputs:
        I8: [0, 1, -1, 0, -2, -128]
        I16: [0, 1, -1, -32768, -2, -12928]
        I32: [0, 1, 65535, 32768, 65534, 52608]
        I64: [0, 1, 65535, 32768, 65534, 52608]
        U8: [0, 1, 255, 0, 254, 128]
        U32: [0, 1, 65535, 32768, 65534, 52608]
        U64: [0, 1, 65535, 32768, 65534, 52608]
        F16: [0.0, 1.0, .inf, 32768.0, .inf, 52608.0]
        F32: [0.0, 1.0, 65535.0, 32768.0, 65534.0, 52608.0]
        F64: [0.0, 1.0, 65535.0, 32768.0, 65534.0, 52608.0]
        B: [false, true, true, true, true, true]

  - id: expressions/cast-from-uint32
    tags: [expressions]
    clauses: [cast-int, cast-to-float, cast-to-bool]
    program: |
      @T.prim_func
      def main(
          A: T.Buffer((6,), "uint32"),
          I8: T.Buffer((6,), "int8"),
          I16: T.Buffer((6,), "int16"),
          I32: T.Buffer((6,), "int32"),
          I64: T.Buffer((6,), "int64"),
          U8: T.Buffer((6,), "uint8"),
          U16: T.Buffer((6,), "uint16"),
          U64: T.Buffer((6,), "uint64"),
          F16: T.Buffer((6,), "float16"),
          F32: T.Buffer((6,), "float32"),
          F64: T.Buffer((6,), "float64"),
          B: T.Buffer((6,), "bool"),
      ):
          for i in range(6):
              I8[i] = T.Cast("int8", A[i])
              I16[i] = T.Cast("int16", A[i])
              I32[i] = T.Cast("int32", A[i])
              I64[i] = T.Cast("int64", A[i])
              U8[i] = T.Cast("uint8", A[i])
              U16[i] = T.Cast("uint16", A[i])
              U64[i] = T.Cast("uint64", A[i])
              F16[i] = T.Cast("float16", A[i])
              F32[i] = T.Cast("float32", A[i])
              F64[i] = T.Cast("float64", A[i])
              B[i] = T.Cast("bool", A[i])
    inputs:
      A: [0, 1, 4294967295, 2147483648, 4294967294, 2427178368]
    expect:
      outputs:
        I8: [0, 1, -1, 0, -2, -128]
        I16: [0, 1, -1, 0, -2, -12928]
        I32: [0, 1, -1, -2147483648, -2, -1867788928]
        I64: [0, 1, 4294967295, 2147483648, 4294967294, 2427178368]
        U8: [0, 1, 255, 0, 254, 128]
        U16: [0, 1, 65535, 0, 65534, 52608]
        U64: [0, 1, 4294967295, 2147483648, 4294967294, 2427178368]
        F16: [0.0, 1.0, .inf, .inf, .inf, .inf]
        F32: [0.0, 1.0, 4.2949673e+09, 2.1474836e+09, 4.2949673e+09, 2.4271785e+09]
        F64: [0.0, 1.0, 4294967295.0, 2147483648.0, 4294967294.0, 2427178368.0]
        B: [false, true, true, true, true, true]

  - id: expressions/cast-from-uint64
    tags: [expressions]
    clauses: [cast-int, cast-to-float, cast-to-bool]
    program: |
      @T.prim_func
      def main(
          A: T.Buffer((6,), "uint64"),
          I8: T.Buffer((6,), "int8"),
          I16: T.Buffer((6,), "int16"),
          I32: T.Buffer((6,), "int32"),
          I64: T.Buffer((6,), "int64"),
          U8: T.Buffer((6,), "uint8"),
          U16: T.Buffer((6,), "uint16"),
          U32: T.Buffer((6,), "uint32"),
          F16: T.Buffer((6,), "float16"),
          F32: T.Buffer((6,), "float32"),
          F64: T.Buffer((6,), "float64"),
          B: T.Buffer((6,), "bool"),
      ):
          for i in range(6):
              I8[i] = T.Cast("int8", A[i])
              I16[i] = T.Cast("int16", A[i])
              I32[i] = T.Cast("int32", A[i])
              I64[i] = T.Cast("int64", A[i])
              U8[i] = T.Cast("uint8", A[i])
              U16[i] = T.Cast("uint16", A[i])
              U32[i] = T.Cast("uint32", A[i])
              F16[i] = T.Cast("float16", A[i])
              F32[i] = T.Cast("float32", A[i])
              F64[i] = T.Cast("float64", A[i])
              B[i] = T.Cast("bool", A[i])
    inputs:
      A: [0, 1, 18446744073709551615, 9223372036854775808, 18446744073709551614, 1311768467294899584]
    expect:
      outputs:
        I8: [0, 1, -1, 0, -2, -128]
        I16: [0, 1, -1, 0, -2, -12928]
        I32: [0, 1, -1, 0, -2, -1867788928]
        I64: [0, 1, -1, -9223372036854775808, -2, 1311768467294899584]
        U8: [0, 1, 255, 0, 254, 128]
        U16: [0, 1, 65535, 0, 65534, 52608]
        U32: [0, 1, 4294967295, 0, 4294967294, 2427178368]
        F16: [0.0, 1.0, .inf, .inf, .inf, .inf]
        F32: [0.0, 1.0, 1.8446744e+19, 9.223372e+18, 1.8446744e+19, 1.3117685e+18]
        F64: [0.0, 1.0, 1.8446744073709552e+19, 9.223372036854776e+18, 1.8446744073709552e+19, 1.3117684672948997e+18]
        B: [false, true, true, true, true, true]

  - id: expressions/truncate-float16
    description: Fractions, and the outermost floats that each integer type holds.
    tags: [expressions]
    clauses: [cast-float-to-int]
    program: |
      @T.prim_func
      def main(
          ToI8: T.Buffer((4,), "float16"),
          I8: T.Buffer((4,), "int8"),
          ToI16: T.Buffer((4,), "float16"),
          I16: T.Buffer((4,), "int16"),
          ToI32: T.Buffer((4,), "float16"),
          I32: T.Buffer((4,), "int32"),
          ToI64: T.Buffer((4,), "float16"),
          I64: T.Buffer((4,), "int64"),
          ToU8: T.Buffer((4,), "float16"),
          U8: T.Buffer((4,), "uint8"),
          ToU16: T.Buffer((4,), "float16"),
          U16: T.Buffer((4,), "uint16"),
          ToU32: T.Buffer((4,), "float16"),
          U32: T.Buffer((4,), "uint32"),
          ToU64: T.Buffer((4,), "float16"),
          U64: T.Buffer((4,), "uint64"),
      ):
          for i in range(4):
              I8[i] = T.Cast("int8", ToI8[i])
              I16[i] = T.Cast("int16", ToI16[i])
              I32[i] = T.Cast("int32", ToI32[i])
              I64[i] = T.Cast("int64", ToI64[i])
              U8[i] = T.Cast("uint8", ToU8[i])
              U16[i] = T.Cast("uint16", ToU16[i])
              U32[i] = T.Cast("uint32", ToU32[i])
              U64[i] = T.Cast("uint64", ToU64[i])
    inputs:
      ToI8: [-0.89990234375, 2.75, 127.9375, -128.875]
      ToI16: [-0.89990234375, 2.75, 32752.0, -32768.0]
      ToI32: [-0.89990234375, 2.75, 65504.0, -65504.0]
      ToI64: [-0.89990234375, 2.75, 65504.0, -65504.0]
      ToU8: [-0.89990234375, 2.75, 255.875, 0.0]
      ToU16: [-0.89990234375, 2.75, 65504.0, 0.0]
      ToU32: [-0.89990234375, 2.75, 65504.0, 0.0]
      ToU64: [-0.89990234375, 2.75, 65504.0, 0.0]
    expect:
      outputs:
        I8: [0, 2, 127, -128]
        I16: [0, 2, 32752, -32768]
        I32: [0, 2, 65504, -65504]
        I64: [0, 2, 65504, -65504]
        U8: [0, 2, 255, 0]
        U16: [0, 2, 65504, 0]
        U32: [0, 2, 65504, 0]
        U64: [0, 2, 65504, 0]

  - id: expressions/cast-float16-to-float32
    tags: [expressions]
    clauses: [cast-to-float]
    program: |
      @T.prim_func
      def main(A: T.Buffer((12,), "float16"), R: T.Buffer((1, 12), "float32")):
          for i in range(12):
              R[0, i] = T.Cast("float32", A[i])
    inputs:
      A: [0.0999755859375, -0.0, 65504.0, 5.960464477539063e-08, 65504.0, .inf, 1.0, 1.0009765625, 1.0,
        5.960464477539063e-08, -.inf, .nan]
    expect:
      outputs:
        R: [[0.099975586, -0.0, 65504.0, 5.9604645e-08, 65504.0, .inf, 1.0, 1.0009766, 1.0, 5.9604645e-08, -.inf, .nan]]

  - id: expressions/cast-float16-to-float64
    tags: [expressions]
    clauses: [cast-to-float]
    program: |
      @T.prim_func
      def main(A: T.Buffer((12,), "float16"), R: T.Buffer((1, 12), "float64")):
          for i in range(12):
              R[0, i] = T.Cast("float64", A[i])
    inputs:
      A: [0.0999755859375, -0.0, 65504.0, 5.960464477539063e-08, 65504.0, .inf, 1.0, 1.0009765625, 1.0,
        5.960464477539063e-08, -.inf, .nan]
    expect:
      outputs:
        R:
          - [0.0999755859375, -0.0, 65504.0, 5.960464477539063e-08, 65504.0, .inf, 1.0, 1.0009765625, 1.0,
             5.960464477539063e-08, -.inf, .nan]

  - id: expressions/reinterpret-float16
    tags: [expressions]
    clauses: [reinterpret]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "float16"), U: T.Buffer((4,), "uint16"), B: T.Buffer((4,), "float16")):
          for i in range(4):
              U[i] = T.reinterpret("uint16", A[i])
              B[i] = T.reinterpret("float16", U[i] ^ T.uint16(32768))
    inputs:
      A: [1.0, -0.0, -.inf, 5.960464477539063e-08]
    expect:
      outputs:
        U: [15360, 32768, 64512, 1]
        B: [-1.0, 0.0, .inf, -5.960464477539063e-08]

  - id: expressions/truncate-float32
    description: Fractions, and the outermost floats that each integer type holds.
    tags: [expressions]
    clauses: [cast-float-to-int]
    program: |
      @T.prim_func
      def main(
          ToI8: T.Buffer((4,), "float32"),
          I8: T.Buffer((4,), "int8"),
          ToI16: T.Buffer((4,), "float32"),
          I16: T.Buffer((4,), "int16"),
          ToI32: T.Buffer((4,), "float32"),
          I32: T.Buffer((4,), "int32"),
          ToI64: T.Buffer((4,), "float32"),
          I64: T.Buffer((4,), "int64"),
          ToU8: T.Buffer((4,), "float32"),
          U8: T.Buffer((4,), "uint8"),
          ToU16: T.Buffer((4,), "float32"),
          U16: T.Buffer((4,), "uint16"),
          ToU32: T.Buffer((4,), "float32"),
          U32: T.Buffer((4,), "uint32"),
          ToU64: T.Buffer((4,), "float32"),
          U64: T.Buffer((4,), "uint64"),
      ):
          for i in range(4):
              I8[i] = T.Cast("int8", ToI8[i])
              I16[i] = T.Cast("int16", ToI16[i])
              I32[i] = T.Cast("int32", ToI32[i])
              I64[i] = T.Cast("int64", ToI64[i])
              U8[i] = T.Cast("uint8", ToU8[i])
              U16[i] = T.Cast("uint16", ToU16[i])
              U32[i] = T.Cast("uint32", ToU32[i])
              U64[i] = T.Cast("uint64", ToU64[i])
    inputs:
      ToI8: [-0.9, 2.75, 127.99999, -128.99998]
      ToI16: [-0.9, 2.75, 32767.998, -32768.996]
      ToI32: [-0.9, 2.75, 2.1474835e+09, -2.1474836e+09]
      ToI64: [-0.9, 2.75, 9.2233715e+18, -9.223372e+18]
      ToU8: [-0.9, 2.75, 255.99998, 0.0]
      ToU16: [-0.9, 2.75, 65535.996, 0.0]
      ToU32: [-0.9, 2.75, 4.294967e+09, 0.0]
      ToU64: [-0.9, 2.75, 1.8446743e+19, 0.0]
    expect:
      outputs:
        I8: [0, 2, 127, -128]
        I16: [0, 2, 32767, -32768]
        I32: [0, 2, 2147483520, -2147483648]
        I64: [0, 2, 9223371487098961920, -9223372036854775808]
        U8: [0, 2, 255, 0]
        U16: [0, 2, 65535, 0]
        U32: [0, 2, 4294967040, 0]
        U64: [0, 2, 18446742974197923840, 0]

  - id: expressions/cast-float32-to-float16
    tags: [expressions]
    clauses: [cast-to-float]
    program: |
      @T.prim_func
      def main(A: T.Buffer((12,), "float32"), R: T.Buffer((1, 12), "float16")):
          for i in range(12):
              R[0, i] = T.Cast("float16", A[i])
    inputs:
      A: [0.1, -0.0, 3.4028235e+38, 1e-45, 65519.0, 65520.0, 1.0004883, 1.0004883, 1.0000002, 2.9802322e-08, -.inf,
        .nan]
    expect:
      outputs:
        R: [[0.0999755859375, -0.0, .inf, 0.0, 65504.0, .inf, 1.0, 1.0, 1.0, 0.0, -.inf, .nan]]

  - id: expressions/cast-float32-to-float64
    tags: [expressions]
    clauses: [cast-to-float]
    program: |
      @T.prim_func
      def main(A: T.Buffer((12,), "float32"), R: T.Buffer((1, 12), "float64")):
          for i in range(12):
              R[0, i] = T.Cast("float64", A[i])
    inputs:
      A: [0.1, -0.0, 3.4028235e+38, 1e-45, 65519.0, 65520.0, 1.0004883, 1.0004883, 1.0000002, 2.9802322e-08, -.inf,
        .nan]
    expect:
      outputs:
        R:
          - [0.10000000149011612, -0.0, 3.4028234663852886e+38, 1.401298464324817e-45, 65519.0, 65520.0, 1.00048828125,
             1.00048828125, 1.000000238418579, 2.9802322387695312e-08, -.inf, .nan]

  - id: expressions/reinterpret-float32
    tags: [expressions]
    clauses: [reinterpret]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "float32"), U: T.Buffer((4,), "uint32"), B: T.Buffer((4,), "float32")):
          for i in range(4):
              U[i] = T.reinterpret("uint32", A[i])
              B[i] = T.reinterpret("float32", U[i] ^ T.uint32(2147483648))
    inputs:
      A: [1.0, -0.0, -.inf, 1e-45]
    expect:
      outputs:
        U: [1065353216, 2147483648, 4286578688, 1]
        B: [-1.0, 0.0, .inf, -1e-45]

  - id: expressions/truncate-float64
    description: Fractions, and the outermost floats that each integer type holds.
    tags: [expressions]
    clauses: [cast-float-to-int]
    program: |
      @T.prim_func
      def main(
          ToI8: T.Buffer((4,), "float64"),
          I8: T.Buffer((4,), "int8"),
          ToI16: T.Buffer((4,), "float64"),
          I16: T.Buffer((4,), "int16"),
          ToI32: T.Buffer((4,), "float64"),
          I32: T.Buffer((4,), "int32"),
          ToI64: T.Buffer((4,), "float64"),
          I64: T.Buffer((4,), "int64"),
          ToU8: T.Buffer((4,), "float64"),
          U8: T.Buffer((4,), "uint8"),
          ToU16: T.Buffer((4,), "float64"),
          U16: T.Buffer((4,), "uint16"),
          ToU32: T.Buffer((4,), "float64"),
          U32: T.Buffer((4,), "uint32"),
          ToU64: T.Buffer((4,), "float64"),
          U64: T.Buffer((4,), "uint64"),
      ):
          for i in range(4):
              I8[i] = T.Cast("int8", ToI8[i])
              I16[i] = T.Cast("int16", ToI16[i])
              I32[i] = T.Cast("int32", ToI32[i])
              I64[i] = T.Cast("int64", ToI64[i])
              U8[i] = T.Cast("uint8", ToU8[i])
              U16[i] = T.Cast("uint16", ToU16[i])
              U32[i] = T.Cast("uint32", ToU32[i])
              U64[i] = T.Cast("uint64", ToU64[i])
    inputs:
      ToI8: [-0.9, 2.75, 127.99999999999999, -128.99999999999997]
      ToI16: [-0.9, 2.75, 32767.999999999996, -32768.99999999999]
      ToI32: [-0.9, 2.75, 2147483647.9999998, -2147483648.9999995]
      ToI64: [-0.9, 2.75, 9.223372036854775e+18, -9.223372036854776e+18]
      ToU8: [-0.9, 2.75, 255.99999999999997, 0.0]
      ToU16: [-0.9, 2.75, 65535.99999999999, 0.0]
      ToU32: [-0.9, 2.75, 4294967295.9999995, 0.0]
      ToU64: [-0.9, 2.75, 1.844674407370955e+19, 0.0]
    expect:
      outputs:
        I8: [0, 2, 127, -128]
        I16: [0, 2, 32767, -32768]
        I32: [0, 2, 2147483647, -2147483648]
        I64: [0, 2, 9223372036854774784, -9223372036854775808]
        U8: [0, 2, 255, 0]
        U16: [0, 2, 65535, 0]
        U32: [0, 2, 4294967295, 0]
        U64: [0, 2, 18446744073709549568, 0]

  - id: expressions/cast-float64-to-float16
    tags: [expressions]
    clauses: [cast-to-float]
    program: |
      @T.prim_func
      def main(A: T.Buffer((12,), "float64"), R: T.Buffer((1, 12), "float16")):
          for i in range(12):
              R[0, i] = T.Cast("float16", A[i])
    inputs:
      A: [0.1, -0.0, 1.7976931348623157e+308, 5e-324, 65519.0, 65520.0, 1.00048828125, 1.0004882812509095,
        1.0000001788139343, 2.9802322388562674e-08, -.inf, .nan]
    expect:
      outputs:
        R:
          - [0.0999755859375, -0.0, .inf, 0.0, 65504.0, .inf, 1.0, 1.0009765625, 1.0, 5.960464477539063e-08, -.inf,
             .nan]

  - id: expressions/cast-float64-to-float32
    tags: [expressions]
    clauses: [cast-to-float]
    program: |
      @T.prim_func
      def main(A: T.Buffer((12,), "float64"), R: T.Buffer((1, 12), "float32")):
          for i in range(12):
              R[0, i] = T.Cast("float32", A[i])
    inputs:
      A: [0.1, -0.0, 1.7976931348623157e+308, 5e-324, 65519.0, 65520.0, 1.00048828125, 1.0004882812509095,
        1.0000001788139343, 2.9802322388562674e-08, -.inf, .nan]
    expect:
      outputs:
        R: [[0.1, -0.0, .inf, 0.0, 65519.0, 65520.0, 1.0004883, 1.0004883, 1.0000002, 2.9802322e-08, -.inf, .nan]]

  - id: expressions/reinterpret-float64
    tags: [expressions]
    clauses: [reinterpret]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "float64"), U: T.Buffer((4,), "uint64"), B: T.Buffer((4,), "float64")):
          for i in range(4):
              U[i] = T.reinterpret("uint64", A[i])
              B[i] = T.reinterpret("float64", U[i] ^ T.uint64(9223372036854775808))
    inputs:
      A: [1.0, -0.0, -.inf, 5e-324]
    expect:
      outputs:
        U: [4607182418800017408, 9223372036854775808, 18442240474082181120, 1]
        B: [-1.0, 0.0, .inf, -5e-324]

  - id: expressions/cast-int64-rounds-once
    description: Just above a float32 tie, by less than float64 can see.
    tags: [expressions]
    clauses: [cast-to-float]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "int64"), U: T.Buffer((1,), "uint64"), F: T.Buffer((4,), "float32")):
          for i in range(3):
              F[i] = T.Cast("float32", A[i])
          F[3] = T.Cast("float32", U[0])
    inputs:
      A: [1152921573326323713, -1152921573326323713, 1152921573326323712]
      U: [9223372586610589697]
    expect:
      outputs:
        F: [1.1529216420458004e+18, -1.1529216420458004e+18, 1.152921504606847e+18, 9.223373136366404e+18]

  - id: expressions/cast-from-bool
    tags: [expressions]
    clauses: [cast-int, cast-to-float]
    program: |
      @T.prim_func
      def main(
          A: T.Buffer((2,), "bool"),
          I: T.Buffer((2,), "int8"),
          H: T.Buffer((2,), "float16"),
          D: T.Buffer((2,), "float64"),
      ):
          for i in range(2):
              I[i] = T.Cast("int8", A[i])
              H[i] = T.Cast("float16", A[i])
              D[i] = T.Cast("float64", not A[i])
    inputs:
      A: [false, true]
    expect:
      outputs:
        I: [0, 1]
        H: [0, 1]
        D: [1, 0]

  - id: expressions/cast-chain-keeps-each-step
    tags: [expressions]
    clauses: [cast-int, cast-to-float]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), R: T.Buffer((2, 2), "int32")):
          for i in range(2):
              R[0, i] = T.Cast("int32", T.Cast("int8", A[i]))
              R[1, i] = T.Cast("int32", T.Cast("float32", A[i]))
    inputs:
      A: [200, 16777217]
    expect:
      outputs:
        R: [[-56, 1], [200, 16777216]]

  - id: expressions/reinterpret-changes-lanes
    tags: [expressions]
    clauses: [reinterpret, vector-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "uint32"), B: T.Buffer((4,), "uint8"), C: T.Buffer((1,), "uint64")):
          B[0:4] = T.reinterpret("uint8x4", A[0])
          C[0] = T.reinterpret("uint64", T.Broadcast(A[0], 2))
    inputs:
      A: [67305985]
    expect:
      outputs:
        B: [1, 2, 3, 4]
        C: [289077004467372545]
