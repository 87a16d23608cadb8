cases:
  - id: fuzz/truth-value-as-vector-index
    description: True as an index is 1. When gcc 12 vectorizes such a load of bytes, it reads element -1.
    tags: [fuzz]
    clauses: &clauses [buffer-bounds]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "uint8"), Out: T.Buffer((1,), "uint8x4"), p: T.boolx4):
          Out[0] = A[T.Cast("int32x4", p)]
    inputs: {A: [10, 20], p: [true, false, true, true]}
    expect: {outputs: {Out: [[20, 10, 20, 20]]}}
  - id: fuzz/truth-value-as-index
    description: The same in plain loops, with the truth value cast, chosen, bound or assigned.
    tags: [fuzz]
    clauses: *clauses
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int8"), P: T.Buffer((4,), "uint8"), Out: T.Buffer((4, 4), "int8")):
          T.func_attr({"tirx.noalias": True})
          for i in range(4):
              Out[0, i] = A[T.Cast("int32", P[i] != T.uint8(0))]
          for i in range(4):
              Out[1, i] = A[T.Select(P[i] != T.uint8(0), 1, 0)]
          for i in range(4):
              bound: T.let[T.int32] = T.Cast("int32", P[i] != T.uint8(0))
              Out[2, i] = A[bound]
          for i in range(4):
              assigned: T.int32
              assigned = T.Cast("int32", P[i] != T.uint8(0))
              Out[3, i] = A[assigned]
    inputs: {A: [10, 20], P: [7, 0, 1, 255]}
    expect: {outputs: {Out: [[20, 10, 20, 20], [20, 10, 20, 20], [20, 10, 20, 20], [20, 10, 20, 20]]}}
