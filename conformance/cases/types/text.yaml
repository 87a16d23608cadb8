cases:
  - id: types/not-python
    tags: [types, error]
    clauses: [program-text]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[0] = = 1
    expect: {error: syntax-error}

  - id: types/python-call
    tags: [types, error]
    clauses: [program-text]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[0] = (lambda x: x)(1)
    expect: {error: unsupported-construct}

  - id: types/try-statement
    tags: [types, error]
    clauses: [program-text]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          try:
              A[0] = 1
          finally:
              A[1] = 1
    expect: {error: unsupported-construct}

  - id: types/any-names
    tags: [types]
    clauses: [program-text]
    program: |
      @T.prim_func
      def main(restrict: T.Buffer((2,), "int32"), größe: T.int32, errno: T.int32):
          for linux in range(2):
              restrict[linux] = größe + errno * linux
    inputs:
      größe: 5
      errno: 2
    expect:
      outputs:
        restrict: [5, 7]

  - id: types/old-dialect-hides
    tags: [types]
    clauses: [dialects]
    program: |
      from tvm.script import tir as T

      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          x = A[0]
          for i in range(2):
              x = x + 10
              A[i] = x
    inputs:
      A: [1, 0]
    expect:
      outputs:
        A: [11, 11]

  - id: types/new-dialect-assigns
    tags: [types]
    clauses: [dialects, mutable-scalars]
    program: |
      from tvm.script import tirx as T

      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          x = A[0]
          for i in range(2):
              x = x + 10
              A[i] = x
    inputs:
      A: [1, 0]
    expect:
      outputs:
        A: [11, 21]

  - id: types/neither-dialect
    tags: [types, error]
    clauses: [dialects]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          x = A[0]
          for i in range(2):
              x = x + 10
              A[i] = x
    expect: {error: ambiguous-dialect}

  - id: types/old-spellings
    tags: [types]
    clauses: [dialects]
    program: |
      @T.prim_func
      def main(a: T.handle):
          A = T.match_buffer(a, (2,), "int32")
          p = T.allocate([2], "int32", "global")
          Tmp = T.decl_buffer((2,), "int32", data=p)
          for i in T.serial(2):
              with T.block("copy"):
                  vi = T.axis.S(2, i)
                  Tmp[vi] = A[1 - vi]
          for i in T.serial(2):
              A[i] = Tmp[i]
    inputs:
      A: [1, 2]
    expect:
      outputs:
        A: [2, 1]

  - id: types/most-lanes
    tags: [types]
    clauses: [limits]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1024,), "uint8"), B: T.Buffer((2,), "uint8")):
          A[0:1024] = T.Cast("uint8x1024", T.Ramp(0, 1, 1024))
          B[0] = A[257]
          B[1] = A[1023]
    expect:
      outputs:
        B: [1, 255]

  - id: types/too-many-lanes
    tags: [types, error]
    clauses: [limits]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          T.evaluate(T.Broadcast(0, 1025))
    expect: {error: limit-exceeded}

  - id: types/too-many-axes
    tags: [types, error]
    clauses: [limits]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          B = T.alloc_buffer((1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1), "int32")
          A[0] = 1
    expect: {error: limit-exceeded}

  - id: types/range-counts-in-32-bits
    tags: [types]
    clauses: [for, promotion]
    program: |
      @T.prim_func
      def main(S: T.Buffer((1,), "int8"), R: T.Buffer((3,), "int32")):
          for i in range(S[0]):
              R[i] = i * T.int8(100)
    inputs: {S: [3]}
    expect:
      outputs: {R: [0, 100, 200]}

  - id: types/literal-is-compared-as-float16
    tags: [types]
    clauses: [promotion]
    program: |
      @T.prim_func
      def main(H: T.Buffer((1,), "float16"), R: T.Buffer((1,), "int32")):
          R[0] = T.if_then_else(H[0] < 0.1, 1, 0)
    inputs: {H: [0.1]}
    expect:
      outputs: {R: [0]}

  - id: types/mask-stays-int32
    tags: [types]
    clauses: [promotion, bit-operations]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32"), R: T.Buffer((1,), "int64")):
          R[0] = A[0] & 0xFFFFFFFF
    inputs: {A: [-2]}
    expect:
      outputs: {R: [-2]}
