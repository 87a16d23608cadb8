cases:
  - id: encodings/location-in-a-let-expression
    tags: [encodings, error]
    clauses: [location-not-let-value]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[0] = T.Let(1, where={p: T.access(A[1])})
    expect: {error: not-an-expression}

  - id: encodings/location-passed-to-a-function
    tags: [encodings, error]
    clauses: [location-not-call-argument]
    program: |
      @I.ir_module
      class M:
          @T.prim_func
          def put(X: T.Buffer((1,), "int32")):
              X[0] = 1

          @T.prim_func
          def main(A: T.Buffer((2,), "int32")):
              M.put(T.access(A[1]))
    expect: {error: not-an-expression}

  - id: encodings/location-passed-to-a-built-in
    tags: [encodings, error]
    clauses: [location-not-call-argument]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          p: T.let = T.handle_add_byte_offset(T.access(A[1]), 0)
          A[0] = 1
    expect: {error: not-an-expression}

  - id: encodings/location-in-a-select
    tags: [encodings, error]
    clauses: [location-not-select-arm]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          T.evaluate(T.Select(A[0] > 0, T.access(A[0]), T.access(A[1])))
    expect: {error: not-an-expression}

  - id: encodings/location-in-if-then-else
    tags: [encodings, error]
    clauses: [location-not-select-arm]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          T.evaluate(T.if_then_else(A[0] > 0, T.access(A[0]), T.access(A[1])))
    expect: {error: not-an-expression}

  - id: encodings/location-stored
    tags: [encodings, error]
    clauses: [location-not-stored-value]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[0] = T.access(A[1])
    expect: {error: not-an-expression}

  - id: encodings/location-added
    tags: [encodings, error]
    clauses: [location-not-operand]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[0] = T.access(A[1]) + 1
    expect: {error: not-an-expression}

  - id: encodings/location-compared
    tags: [encodings, error]
    clauses: [location-not-operand]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[0] = T.access(A[1]) == T.access(A[1])
    expect: {error: not-an-expression}

  - id: encodings/location-cast
    tags: [encodings, error]
    clauses: [location-not-operand]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[0] = T.Cast("int32", T.access(A[1]))
    expect: {error: not-an-expression}

  - id: encodings/location-as-an-index
    tags: [encodings, error]
    clauses: [location-not-operand]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[T.access(A[1])] = 0
    expect: {error: not-an-expression}

  - id: encodings/loaded-values-go-anywhere
    tags: [encodings]
    clauses: [encodings-agree]
    program: |
      @I.ir_module
      class M:
          @T.prim_func
          def square(x: T.int32) -> T.int32:
              return x * x

          @T.prim_func
          def main(A: T.Buffer((4,), "int32")):
              x: T.let = A[0]
              A[0] = A[1]
              A[1] = M.square(A[2])
              A[2] = T.Select(x > 0, A[3], A[0])
              A[3] = A[3] + x
    inputs:
      A: [1, 2, 3, 4]
    expect:
      outputs:
        A: [2, 9, 4, 5]
