cases:
  - id: mixed
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          a: T.let = 2
          A[0] = a
          unused: T.let = A[0] + 1
          A[1] = 5
          for i in range(2):
              b: T.let = 3
              c: T.let = 4
              d: T.let = b * c + i
              A[2] = A[2] + d
          A[3] = a + 1
    inputs: {A: 0}
    expect:
      outputs: {A: [2, 5, 25, 3]}
      answer: [a@0, b@1, c@1, d@1]
