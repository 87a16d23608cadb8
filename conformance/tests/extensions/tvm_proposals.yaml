cases:
  - id: proposals/flat-load-and-store
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 2), "int32")):
          A[1, 0] = 5
          T.store(A.data, 3, T.load("int32", A.data, 2) + 1)
    inputs: {A: 0}
    passes: [forward-stores, remove-dead-stores]
    expect: {outputs: {A: [[0, 0], [5, 6]]}}
  - id: proposals/flat-load-past-the-end
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 2), "int32")):
          A[0, 0] = T.load("int32", A.data, 4)
    inputs: {A: 0}
    expect: {error: index-out-of-bounds}
  - id: proposals/region-as-an-expression
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((1,), "int32x2")):
          B[0] = T.slice(A[1:3]) * 2
    inputs: {A: [1, 2, 3, 4]}
    passes: [simplify, cse]
    expect:
      outputs: {B: [[4, 6]]}
      ir: unchanged
  - id: proposals/scalable-vectors
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          lanes: T.let = T.Cast("int32xvscalex2", T.ramp(0, 3, 2 * T.vscale()))
          A[T.ramp(0, 1, 2 * T.vscale())] = lanes
    inputs: {A: 1}
    expect: {outputs: {A: [0, 3, 6, 9]}}
  - id: proposals/declaration-with-a-body
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 2), "int32")):
          A[1, 1] = 1
          with T.alias((4,), "int32", data=A.data) as Flat:
              Flat[3] = 7
          A[0, 0] = A[1, 1]
    inputs: {A: 0}
    passes: [forward-stores]
    expect: {outputs: {A: [[7, 0], [0, 7]]}}
  - id: proposals/node-taken-away
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32")):
          while A[0] < 1:
              A[0] = 1
    expect: {error: unsupported-construct}
