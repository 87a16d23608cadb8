cases:
  - id: rfc7/a-thousand-lets
    description: Straight-line code, as unrolling leaves it. Each let adds 1.
    program: |
      @T.macro
      def step(A):
          x: T.let = A[0]
          A[0] = x + 1

      @T.macro
      def five(A):
          step(A); step(A); step(A); step(A); step(A)

      @T.macro
      def thirty(A):
          five(A); five(A); five(A); five(A); five(A); five(A)

      @T.macro
      def many(A):
          thirty(A); thirty(A); thirty(A); thirty(A); thirty(A)

      @T.prim_func
      def main(A: T.Buffer((1,), "int32")):
          many(A); many(A); many(A); many(A); many(A); many(A); many(A)
    inputs: {A: [0]}
    expect: {outputs: {A: [1050]}}
