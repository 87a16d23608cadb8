cases:
  - id: fuzz/float-through-integer-has-no-negative-zero
    description: >
      An integer has one zero. With SSE4.1, as under -march=native, gcc 12 turns a cast to an integer and back
      into `trunc`, which keeps the sign.
    tags: [fuzz]
    clauses: [cast-float-to-int, cast-to-float]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "float32"), D: T.Buffer((4,), "float64"), B: T.Buffer((4,), "float32"),
               E: T.Buffer((4,), "float64"), U: T.Buffer((1,), "float32"), p: T.float32):
          for i in range(4):
              B[i] = T.float32(1.0) / T.Cast("float32", T.Cast("int32", A[i]))
              whole: T.let[T.int64] = T.Cast("int64", D[i])
              E[i] = T.float64(1.0) / T.Cast("float64", whole)
          U[0] = T.float32(1.0) / T.Cast("float32", T.Cast("uint64", p))
    inputs: {A: [-0.75, -0.0, -2.5, 0.5], D: [-0.25, -0.0, -4.5, 1.5], p: -0.75}
    expect:
      outputs: {B: [inf, inf, -0.5, inf], E: [inf, inf, -0.25, 1], U: [inf]}
