cases:
  - id: comparison/no-expected-values
    description: The oracle alone says what is right.
    tags: [comparison]
    clauses: [compare-oracle]
    program: |
      @T.prim_func
      def main(A: T.Buffer((16,), "float32"), B: T.Buffer((16,), "float32")):
          for i in range(16):
              B[i] = T.tanh(A[i]) * A[15 - i] + T.float32(0.1)

  - id: comparison/cancellation
    description: An error of 4 ulp in exp is thousands of ulp in the difference.
    tags: [comparison]
    clauses: [compare-vector-math, vector-math]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "float32"), B: T.Buffer((8,), "float32")):
          for i in T.vectorized(8):
              B[i] = T.exp(A[i]) - T.float32(1)
    inputs:
      A: [0.0625, 0.03125, 0.015625, 0.0078125, 0.00390625, 0.001953125, 0.0009765625, 0.00048828125]
    expect:
      outputs:
        B: [0.06449446, 0.031743407, 0.01574771, 0.007843098, 0.003913889, 0.0019550335, 0.0009770395, 0.00048840046]
      tolerance: {atol: 5e-7}
