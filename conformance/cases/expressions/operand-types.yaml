cases:
  - id: expressions/integer-as-condition
    tags: [expressions]
    clauses: [operand-types, logical]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "int32"), R: T.Buffer((3,), "bool")):
          for i in range(3):
              R[i] = A[i] and 2
    inputs:
      A: [0, 1, 256]
    expect:
      outputs:
        R: [false, true, true]

  - id: expressions/math-of-integers
    tags: [expressions]
    clauses: [operand-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), F: T.Buffer((1,), "float32"), R: T.Buffer((1,), "int32")):
          F[0] = T.sqrt(A[0])
          R[0] = T.floor(A[1])
    inputs:
      A: [9, 16777217]
    expect:
      outputs:
        F: [3.0]
        R: [16777217]

  - id: expressions/pow-of-integers
    tags: [expressions, error]
    clauses: [operand-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[0] = T.pow(A[0], A[1])
    expect: {error: type-mismatch}

  - id: expressions/divide-integers
    tags: [expressions, error]
    clauses: [operand-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[0] = A[0] / A[1]
    expect: {error: type-mismatch}

  - id: expressions/shift-floats
    tags: [expressions, error]
    clauses: [operand-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "float32")):
          A[0] = A[0] << A[1]
    expect: {error: type-mismatch}

  - id: expressions/and-floats
    tags: [expressions, error]
    clauses: [operand-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "float32")):
          A[0] = A[0] & A[1]
    expect: {error: type-mismatch}

  - id: expressions/add-bools
    tags: [expressions, error]
    clauses: [operand-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "bool")):
          A[0] = A[0] + A[1]
    expect: {error: type-mismatch}

  - id: expressions/popcount-float
    tags: [expressions, error]
    clauses: [operand-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "float32")):
          A[0] = T.popcount(A[0])
    expect: {error: type-mismatch}

  - id: expressions/not-float
    tags: [expressions, error]
    clauses: [operand-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "float32")):
          A[0] = not A[0]
    expect: {error: type-mismatch}

  - id: expressions/floordiv-floats
    tags: [expressions, error]
    clauses: [operand-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "float32")):
          A[0] = A[0] // A[1]
    expect: {error: type-mismatch}

  - id: expressions/remainder-of-bools
    tags: [expressions, error]
    clauses: [operand-types]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "bool")):
          A[0] = T.Mod(A[0], A[1])
    expect: {error: type-mismatch}

  - id: expressions/reinterpret-other-size
    tags: [expressions, error]
    clauses: [reinterpret]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[0] = T.reinterpret("int16", A[1])
    expect: {error: type-mismatch}

  - id: expressions/reinterpret-bool
    tags: [expressions, error]
    clauses: [reinterpret]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "uint8")):
          A[0] = T.reinterpret("bool", A[1])
    expect: {error: type-mismatch}
