cases:
  - id: stored/sums
    description: Most keys of a case.
    tags: [stored]
    clauses: [int-sub]
    program: &sums |
      @T.prim_func
      def main(A: T.Buffer((2, 2), "float32"), B: T.Buffer((2,), "float32")):
          for i in range(2):
              with T.sblock("sum"):
                  v = T.axis.spatial(2, i)
                  B[v] = A[v, 0] + A[v, 1]
    inputs: {A: [[1, 2], [0.5, -4]], B: 0}
    passes: [remove-no-op]
    expect:
      outputs: {B: [3, -3.5]}
      tolerance: {rtol: 1.0e-6}
      ir: unchanged
      analysis: [{may_alias: true, buffers: [A, B]}]
      c: {absent: [no_such_name]}
  - id: stored/wrong
    program: *sums
    inputs: {A: 1}
    expect: {outputs: {B: 7}}
  - id: stored/undefined
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32")):
          A[1] = 0
    expect: {error: index-out-of-bounds}
