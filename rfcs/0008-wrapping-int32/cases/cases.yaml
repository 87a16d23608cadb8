cases:
  - id: rfc8/test-for-overflow
    description: The greatest value plus 1 wraps to the least, which is smaller.
    program: |
      @T.prim_func
      def main(Out: T.Buffer((1,), "bool"), x: T.int32):
          Out[0] = x + 1 > x
    inputs: {x: 2147483647}
    passes: [simplify]
    expect: {outputs: {Out: [false]}}

  - id: rfc8/least-by-minus-one
    program: |
      @T.prim_func
      def main(Out: T.Buffer((1,), "int32"), x: T.int32, y: T.int32):
          Out[0] = T.truncdiv(x, y)
    inputs: {x: -2147483648, y: -1}
    expect: {outputs: {Out: [-2147483648]}}

  - id: rfc8/index-overflows-in-silence
    description: 65536 * 65536 wraps to 0, so the store lands in the buffer, in the wrong row, and nothing reports it.
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), row: T.int32, stride: T.int32):
          A[row * stride + 1] = 7
    inputs: {A: [0, 0], row: 65536, stride: 65536}
    expect: {outputs: {A: [0, 7]}}

  - id: rfc8/int64-is-still-undefined
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int64")):
          A[0] = A[0] + T.int64(1)
    inputs: {A: [9223372036854775807]}
    expect: {error: integer-overflow}
