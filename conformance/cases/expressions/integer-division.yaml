cases:
  - id: expressions/division-int8
    tags: [expressions]
    clauses: [int-floordiv, int-floormod, int-truncdiv]
    program: |
      @T.prim_func
      def main(A: T.Buffer((12,), "int8"), B: T.Buffer((12,), "int8"), R: T.Buffer((8, 12), "int8")):
          for i in range(12):
              R[0, i] = A[i] // B[i]
              R[1, i] = A[i] % B[i]
              R[2, i] = T.truncdiv(A[i], B[i])
              R[3, i] = T.truncmod(A[i], B[i])
              R[4, i] = A[i] // T.int8(4)
              R[5, i] = A[i] % T.int8(4)
              R[6, i] = T.truncdiv(A[i], T.int8(4))
              R[7, i] = A[i] % T.int8(7)
    inputs:
      A: [7, -7, 7, -7, -6, -128, 127, -128, -128, 127, 0, -128]
      B: [2, 2, -2, -2, 3, 127, -128, -128, 3, -1, -5, -1]
    expect:
      outputs:
        R:
          - [3, -4, -4, 3, -2, -2, -1, 1, -43, -127, 0, -128]
          - [1, 1, -1, -1, 0, 126, -1, 0, 1, 0, 0, 0]
          - [3, -3, -3, 3, -2, -1, 0, 1, -42, -127, 0, -128]
          - [1, -1, 1, -1, 0, -1, 127, 0, -2, 0, 0, 0]
          - [1, -2, 1, -2, -2, -32, 31, -32, -32, 31, 0, -32]
          - [3, 1, 3, 1, 2, 0, 3, 0, 0, 3, 0, 0]
          - [1, -1, 1, -1, -1, -32, 31, -32, -32, 31, 0, -32]
          - [0, 0, 0, 0, 1, 5, 1, 5, 5, 1, 0, 5]

  - id: expressions/division-int16
    tags: [expressions]
    clauses: [int-floordiv, int-floormod, int-truncdiv]
    program: |
      @T.prim_func
      def main(A: T.Buffer((12,), "int16"), B: T.Buffer((12,), "int16"), R: T.Buffer((8, 12), "int16")):
          for i in range(12):
              R[0, i] = A[i] // B[i]
              R[1, i] = A[i] % B[i]
              R[2, i] = T.truncdiv(A[i], B[i])
              R[3, i] = T.truncmod(A[i], B[i])
              R[4, i] = A[i] // T.int16(4)
              R[5, i] = A[i] % T.int16(4)
              R[6, i] = T.truncdiv(A[i], T.int16(4))
              R[7, i] = A[i] % T.int16(7)
    inputs:
      A: [7, -7, 7, -7, -6, -32768, 32767, -32768, -32768, 32767, 0, -32768]
      B: [2, 2, -2, -2, 3, 32767, -32768, -32768, 3, -1, -5, -1]
    expect:
      outputs:
        R:
          - [3, -4, -4, 3, -2, -2, -1, 1, -10923, -32767, 0, -32768]
          - [1, 1, -1, -1, 0, 32766, -1, 0, 1, 0, 0, 0]
          - [3, -3, -3, 3, -2, -1, 0, 1, -10922, -32767, 0, -32768]
          - [1, -1, 1, -1, 0, -1, 32767, 0, -2, 0, 0, 0]
          - [1, -2, 1, -2, -2, -8192, 8191, -8192, -8192, 8191, 0, -8192]
          - [3, 1, 3, 1, 2, 0, 3, 0, 0, 3, 0, 0]
          - [1, -1, 1, -1, -1, -8192, 8191, -8192, -8192, 8191, 0, -8192]
          - [0, 0, 0, 0, 1, 6, 0, 6, 6, 0, 0, 6]

  - id: expressions/division-int32
    tags: [expressions]
    clauses: [int-floordiv, int-floormod, int-truncdiv]
    program: |
      @T.prim_func
      def main(A: T.Buffer((11,), "int32"), B: T.Buffer((11,), "int32"), R: T.Buffer((8, 11), "int32")):
          for i in range(11):
              R[0, i] = A[i] // B[i]
              R[1, i] = A[i] % B[i]
              R[2, i] = T.truncdiv(A[i], B[i])
              R[3, i] = T.truncmod(A[i], B[i])
              R[4, i] = A[i] // T.int32(4)
              R[5, i] = A[i] % T.int32(4)
              R[6, i] = T.truncdiv(A[i], T.int32(4))
              R[7, i] = A[i] % T.int32(7)
    inputs:
      A: [7, -7, 7, -7, -6, -2147483648, 2147483647, -2147483648, -2147483648, 2147483647, 0]
      B: [2, 2, -2, -2, 3, 2147483647, -2147483648, -2147483648, 3, -1, -5]
    expect:
      outputs:
        R:
          - [3, -4, -4, 3, -2, -2, -1, 1, -715827883, -2147483647, 0]
          - [1, 1, -1, -1, 0, 2147483646, -1, 0, 1, 0, 0]
          - [3, -3, -3, 3, -2, -1, 0, 1, -715827882, -2147483647, 0]
          - [1, -1, 1, -1, 0, -1, 2147483647, 0, -2, 0, 0]
          - [1, -2, 1, -2, -2, -536870912, 536870911, -536870912, -536870912, 536870911, 0]
          - [3, 1, 3, 1, 2, 0, 3, 0, 0, 3, 0]
          - [1, -1, 1, -1, -1, -536870912, 536870911, -536870912, -536870912, 536870911, 0]
          - [0, 0, 0, 0, 1, 5, 1, 5, 5, 1, 0]

  - id: expressions/division-int64
    tags: [expressions]
    clauses: [int-floordiv, int-floormod, int-truncdiv]
    program: |
      @T.prim_func
      def main(A: T.Buffer((11,), "int64"), B: T.Buffer((11,), "int64"), R: T.Buffer((8, 11), "int64")):
          for i in range(11):
              R[0, i] = A[i] // B[i]
              R[1, i] = A[i] % B[i]
              R[2, i] = T.truncdiv(A[i], B[i])
              R[3, i] = T.truncmod(A[i], B[i])
              R[4, i] = A[i] // T.int64(4)
              R[5, i] = A[i] % T.int64(4)
              R[6, i] = T.truncdiv(A[i], T.int64(4))
              R[7, i] = A[i] % T.int64(7)
    inputs:
      A: [7, -7, 7, -7, -6, -9223372036854775808, 9223372036854775807, -9223372036854775808, -9223372036854775808,
        9223372036854775807, 0]
      B: [2, 2, -2, -2, 3, 9223372036854775807, -9223372036854775808, -9223372036854775808, 3, -1, -5]
    expect:
      outputs:
        R:
          - [3, -4, -4, 3, -2, -2, -1, 1, -3074457345618258603, -9223372036854775807, 0]
          - [1, 1, -1, -1, 0, 9223372036854775806, -1, 0, 1, 0, 0]
          - [3, -3, -3, 3, -2, -1, 0, 1, -3074457345618258602, -9223372036854775807, 0]
          - [1, -1, 1, -1, 0, -1, 9223372036854775807, 0, -2, 0, 0]
          - [1, -2, 1, -2, -2, -2305843009213693952, 2305843009213693951, -2305843009213693952, -2305843009213693952,
             2305843009213693951, 0]
          - [3, 1, 3, 1, 2, 0, 3, 0, 0, 3, 0]
          - [1, -1, 1, -1, -1, -2305843009213693952, 2305843009213693951, -2305843009213693952, -2305843009213693952,
             2305843009213693951, 0]
          - [0, 0, 0, 0, 1, 6, 0, 6, 6, 0, 0]

  - id: expressions/division-uint8
    tags: [expressions]
    clauses: [int-floordiv, int-floormod, int-truncdiv]
    program: |
      @T.prim_func
      def main(A: T.Buffer((7,), "uint8"), B: T.Buffer((7,), "uint8"), R: T.Buffer((8, 7), "uint8")):
          for i in range(7):
              R[0, i] = A[i] // B[i]
              R[1, i] = A[i] % B[i]
              R[2, i] = T.truncdiv(A[i], B[i])
              R[3, i] = T.truncmod(A[i], B[i])
              R[4, i] = A[i] // T.uint8(4)
              R[5, i] = A[i] % T.uint8(4)
              R[6, i] = T.truncdiv(A[i], T.uint8(4))
              R[7, i] = A[i] % T.uint8(7)
    inputs:
      A: [7, 255, 255, 254, 128, 5, 0]
      B: [2, 2, 255, 255, 3, 128, 1]
    expect:
      outputs:
        R:
          - [3, 127, 1, 0, 42, 0, 0]
          - [1, 1, 0, 254, 2, 5, 0]
          - [3, 127, 1, 0, 42, 0, 0]
          - [1, 1, 0, 254, 2, 5, 0]
          - [1, 63, 63, 63, 32, 1, 0]
          - [3, 3, 3, 2, 0, 1, 0]
          - [1, 63, 63, 63, 32, 1, 0]
          - [0, 3, 3, 2, 2, 5, 0]

  - id: expressions/division-uint16
    tags: [expressions]
    clauses: [int-floordiv, int-floormod, int-truncdiv]
    program: |
      @T.prim_func
      def main(A: T.Buffer((7,), "uint16"), B: T.Buffer((7,), "uint16"), R: T.Buffer((8, 7), "uint16")):
          for i in range(7):
              R[0, i] = A[i] // B[i]
              R[1, i] = A[i] % B[i]
              R[2, i] = T.truncdiv(A[i], B[i])
              R[3, i] = T.truncmod(A[i], B[i])
              R[4, i] = A[i] // T.uint16(4)
              R[5, i] = A[i] % T.uint16(4)
              R[6, i] = T.truncdiv(A[i], T.uint16(4))
              R[7, i] = A[i] % T.uint16(7)
    inputs:
      A: [7, 65535, 65535, 65534, 32768, 5, 0]
      B: [2, 2, 65535, 65535, 3, 32768, 1]
    expect:
      outputs:
        R:
          - [3, 32767, 1, 0, 10922, 0, 0]
          - [1, 1, 0, 65534, 2, 5, 0]
          - [3, 32767, 1, 0, 10922, 0, 0]
          - [1, 1, 0, 65534, 2, 5, 0]
          - [1, 16383, 16383, 16383, 8192, 1, 0]
          - [3, 3, 3, 2, 0, 1, 0]
          - [1, 16383, 16383, 16383, 8192, 1, 0]
          - [0, 1, 1, 0, 1, 5, 0]

  - id: expressions/division-uint32
    tags: [expressions]
    clauses: [int-floordiv, int-floormod, int-truncdiv]
    program: |
      @T.prim_func
      def main(A: T.Buffer((7,), "uint32"), B: T.Buffer((7,), "uint32"), R: T.Buffer((8, 7), "uint32")):
          for i in range(7):
              R[0, i] = A[i] // B[i]
              R[1, i] = A[i] % B[i]
              R[2, i] = T.truncdiv(A[i], B[i])
              R[3, i] = T.truncmod(A[i], B[i])
              R[4, i] = A[i] // T.uint32(4)
              R[5, i] = A[i] % T.uint32(4)
              R[6, i] = T.truncdiv(A[i], T.uint32(4))
              R[7, i] = A[i] % T.uint32(7)
    inputs:
      A: [7, 4294967295, 4294967295, 4294967294, 2147483648, 5, 0]
      B: [2, 2, 4294967295, 4294967295, 3, 2147483648, 1]
    expect:
      outputs:
        R:
          - [3, 2147483647, 1, 0, 715827882, 0, 0]
          - [1, 1, 0, 4294967294, 2, 5, 0]
          - [3, 2147483647, 1, 0, 715827882, 0, 0]
          - [1, 1, 0, 4294967294, 2, 5, 0]
          - [1, 1073741823, 1073741823, 1073741823, 536870912, 1, 0]
          - [3, 3, 3, 2, 0, 1, 0]
          - [1, 1073741823, 1073741823, 1073741823, 536870912, 1, 0]
          - [0, 3, 3, 2, 2, 5, 0]

  - id: expressions/division-uint64
    tags: [expressions]
    clauses: [int-floordiv, int-floormod, int-truncdiv]
    program: |
      @T.prim_func
      def main(A: T.Buffer((7,), "uint64"), B: T.Buffer((7,), "uint64"), R: T.Buffer((8, 7), "uint64")):
          for i in range(7):
              R[0, i] = A[i] // B[i]
              R[1, i] = A[i] % B[i]
              R[2, i] = T.truncdiv(A[i], B[i])
              R[3, i] = T.truncmod(A[i], B[i])
              R[4, i] = A[i] // T.uint64(4)
              R[5, i] = A[i] % T.uint64(4)
              R[6, i] = T.truncdiv(A[i], T.uint64(4))
              R[7, i] = A[i] % T.uint64(7)
    inputs:
      A: [7, 18446744073709551615, 18446744073709551615, 18446744073709551614, 9223372036854775808, 5, 0]
      B: [2, 2, 18446744073709551615, 18446744073709551615, 3, 9223372036854775808, 1]
    expect:
      outputs:
        R:
          - [3, 9223372036854775807, 1, 0, 3074457345618258602, 0, 0]
          - [1, 1, 0, 18446744073709551614, 2, 5, 0]
          - [3, 9223372036854775807, 1, 0, 3074457345618258602, 0, 0]
          - [1, 1, 0, 18446744073709551614, 2, 5, 0]
          - [1, 4611686018427387903, 4611686018427387903, 4611686018427387903, 2305843009213693952, 1, 0]
          - [3, 3, 3, 2, 0, 1, 0]
          - [1, 4611686018427387903, 4611686018427387903, 4611686018427387903, 2305843009213693952, 1, 0]
          - [0, 1, 1, 0, 1, 5, 0]

  - id: expressions/least-modulo-minus-one-int32
    tags: [expressions]
    clauses: [int-floormod, int-truncdiv]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32"), B: T.Buffer((1,), "int32"), R: T.Buffer((2, 1), "int32")):
          for i in range(1):
              R[0, i] = A[i] % B[i]
              R[1, i] = T.truncmod(A[i], B[i])
    inputs:
      A: [-2147483648]
      B: [-1]
    expect:
      outputs:
        R: [[0], [0]]

  - id: expressions/least-modulo-minus-one-int64
    tags: [expressions]
    clauses: [int-floormod, int-truncdiv]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int64"), B: T.Buffer((1,), "int64"), R: T.Buffer((2, 1), "int64")):
          for i in range(1):
              R[0, i] = A[i] % B[i]
              R[1, i] = T.truncmod(A[i], B[i])
    inputs:
      A: [-9223372036854775808]
      B: [-1]
    expect:
      outputs:
        R: [[0], [0]]
