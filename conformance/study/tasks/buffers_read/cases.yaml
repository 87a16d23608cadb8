cases:
  - id: two-buffers
    probe: basic
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), C: T.Buffer((4,), "int32"), X: T.Buffer((4,), "int32")):
          T.evaluate(A[0] + C[1] * A[2])
    arguments: {excluded: X}
    expect:
      answer: [A, C]

  - id: excluded
    probe: basic
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), X: T.Buffer((4,), "int32")):
          T.evaluate(A[0] + X[1])
    arguments: {excluded: X}
    expect:
      answer: [A]

  - id: the-expression-is-a-load
    probe: basic
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), X: T.Buffer((4,), "int32")):
          T.evaluate(A[0])
    arguments: {excluded: X}
    expect:
      answer: [A]

  - id: none
    probe: basic
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32")):
          T.evaluate(X[0] + 1)
    arguments: {excluded: X}
    expect:
      answer: []

  - id: in-indices
    probe: nesting
    program: |
      @T.prim_func
      def main(
          A: T.Buffer((4,), "int32"),
          C: T.Buffer((4,), "int32"),
          I: T.Buffer((4,), "int32"),
          X: T.Buffer((4,), "int32"),
      ):
          T.evaluate(A[C[I[0]]])
    arguments: {excluded: X}
    expect:
      answer: [A, C, I]

  - id: in-index-of-excluded
    probe: nesting
    program: |
      @T.prim_func
      def main(I: T.Buffer((4,), "int32"), X: T.Buffer((4,), "int32")):
          T.evaluate(X[I[0]])
    arguments: {excluded: X}
    expect:
      answer: [I]

  - id: in-predicates
    probe: nesting
    program: |
      @T.prim_func
      def main(
          A: T.Buffer((4,), "int32"),
          C: T.Buffer((4,), "int32"),
          I: T.Buffer((4,), "int32"),
          X: T.Buffer((4,), "int32"),
      ):
          T.evaluate(A.vload([0], predicate=C[0] > 0) + X.vload([0], predicate=I[0] > 0))
    arguments: {excluded: X}
    expect:
      answer: [A, C, I]

  - id: masked
    probe: predicate
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), X: T.Buffer((4,), "int32")):
          T.evaluate(A.vload([0], predicate=X[0] > 0))
    arguments: {excluded: X}
    expect:
      answer: [A]

  - id: in-calls-and-branches
    probe: edge
    program: |
      @T.prim_func
      def main(
          A: T.Buffer((4,), "int32"),
          C: T.Buffer((4,), "int32"),
          I: T.Buffer((4,), "int32"),
          X: T.Buffer((4,), "int32"),
      ):
          T.evaluate(T.if_then_else(A[0] > 0, T.abs(C[0]), T.Cast("int32", T.Cast("int8", I[0]))))
    arguments: {excluded: X}
    expect:
      answer: [A, C, I]
