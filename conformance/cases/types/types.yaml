cases:
  - id: types/unknown-type
    tags: [types, error]
    clauses: [scalar-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "float24")):
          A[0] = A[0]
    expect: {error: unsupported-dtype}

  - id: types/vector-elements
    tags: [types]
    clauses: [vector-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int16x3"), B: T.Buffer((2,), "int16x3")):
          for i in range(2):
              B[i] = A[i] * A[1 - i]
    inputs:
      A: [[1, 2, 300], [4, -5, 300]]
    expect:
      outputs:
        B: [[4, -10, 24464], [4, -10, 24464]]

  - id: types/vector-lanes-lie-in-order
    tags: [types]
    clauses: [vector-types, aliases]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32x3"), B: T.Buffer((6,), "int32")):
          Flat = T.decl_buffer((6,), "int32", data=A.data)
          for i in range(6):
              B[i] = Flat[5 - i]
    inputs:
      A: [[1, 2, 3], [4, 5, 6]]
    expect:
      outputs:
        B: [6, 5, 4, 3, 2, 1]

  - id: types/handle-offset
    tags: [types]
    clauses: [handles]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          p: T.let = T.handle_add_byte_offset(A.data, 8)
          V = T.decl_buffer((2,), "int32", data=p)
          V[1] = V[0] + A[0]
    inputs:
      A: [10, 2, 3, 4]
    expect:
      outputs:
        A: [10, 2, 3, 13]

  - id: types/handle-stored
    tags: [types, error]
    clauses: [handles]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[0] = A.data
    expect: {error: type-mismatch}

  - id: types/handle-selected
    tags: [types, error]
    clauses: [handles]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          p: T.let = T.Select(A[0] > 0, A.data, A.data)
          A[0] = 1
    expect: {error: type-mismatch}

  - id: types/handle-compared
    tags: [types, error]
    clauses: [handles]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[0] = T.Select(A.data == A.data, 1, 0)
    expect: {error: type-mismatch}

  - id: types/handle-cast
    tags: [types, error]
    clauses: [handles]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[0] = T.Cast("int32", A.data)
    expect: {error: type-mismatch}

  - id: types/extreme-literals
    tags: [types]
    clauses: [literals]
    program: |
      @T.prim_func
      def main(
          U: T.Buffer((1,), "uint64"),
          I: T.Buffer((2,), "int64"),
          H: T.Buffer((3,), "float16"),
          D: T.Buffer((3,), "float64"),
      ):
          U[0] = T.uint64(18446744073709551615)
          I[0] = T.int64(-9223372036854775808)
          I[1] = 4294967296
          H[0] = T.float16(2049)
          H[1] = T.float16(65504)
          H[2] = T.float16("-inf")
          D[0] = T.float64(5e-324)
          D[1] = T.float64(-0.0)
          D[2] = T.Cast("float64", T.float32(0.1))
    expect:
      outputs:
        U: [18446744073709551615]
        I: [-9223372036854775808, 4294967296]
        H: [2048, 65504, -.inf]
        D: [5e-324, -0.0, 0.10000000149011612]

  - id: types/literal-beyond-int8
    tags: [types, error]
    clauses: [literals]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[0] = T.int8(128)
    expect: {error: literal-out-of-range}

  - id: types/literal-beyond-unsigned
    tags: [types, error]
    clauses: [literals]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[0] = T.uint32(-1)
    expect: {error: literal-out-of-range}

  - id: types/literal-beyond-float16
    tags: [types, error]
    clauses: [literals]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[0] = T.float16(70000)
    expect: {error: literal-out-of-range}

  - id: types/common-type
    tags: [types]
    clauses: [promotion]
    program: |
      @T.prim_func
      def main(
          I: T.Buffer((1,), "int32"),
          U: T.Buffer((1,), "uint32"),
          L: T.Buffer((1,), "int64"),
          H: T.Buffer((1,), "float16"),
          R: T.Buffer((4,), "float64"),
      ):
          R[0] = I[0] + U[0]
          R[1] = U[0] * L[0]
          R[2] = L[0] + H[0]
          R[3] = I[0] < U[0]
    inputs:
      I: [-3]
      U: [1]
      L: [-2049]
      H: [0.0]
    expect:
      outputs:
        R: [4294967294, -2049, -2048, 0]

  - id: types/lanes-differ
    tags: [types, error]
    clauses: [promotion]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          A[0:4] = T.Ramp(0, 1, 4) + T.Ramp(0, 1, 2)
    expect: {error: type-mismatch}
