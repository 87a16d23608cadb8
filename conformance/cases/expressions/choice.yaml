cases:
  - id: expressions/and-or-are-lazy
    tags: [expressions]
    clauses: [logical]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), D: T.Buffer((4,), "int32"), R: T.Buffer((2, 4), "bool")):
          for i in range(4):
              R[0, i] = D[i] != 0 and A[i] // D[i] > 0
              R[1, i] = D[i] == 0 or A[i] // D[i] > 0
    inputs:
      A: [9, -9, 14, 5]
      D: [2, 0, -4, 0]
    expect:
      outputs:
        R: [[true, false, false, false], [true, true, false, true]]

  - id: expressions/and-or-are-lazy-by-lane
    tags: [expressions]
    clauses: [logical]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), D: T.Buffer((4,), "int32"), R: T.Buffer((2, 4), "bool")):
          a: T.let = A[T.Ramp(0, 1, 4)]
          d: T.let = D[T.Ramp(0, 1, 4)]
          R[0, 0:4] = d != 0 and a // d > 0
          R[1, 0:4] = d == 0 or a // d > 0
    inputs:
      A: [9, -9, 14, 5]
      D: [2, 0, -4, 0]
    expect:
      outputs:
        R: [[true, false, false, false], [true, true, false, true]]

  - id: expressions/bitwise-and-is-not-lazy
    tags: [expressions, error]
    clauses: [bit-operations]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), D: T.Buffer((4,), "int32"), R: T.Buffer((1,), "bool")):
          R[0] = (D[1] != 0) & (A[1] // D[1] > 0)
    inputs:
      A: [9, -9, 14, 5]
      D: [2, 0, -4, 0]
    expect: {error: division-by-zero}

  - id: expressions/if-then-else-by-lane
    tags: [expressions]
    clauses: [if-then-else]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), D: T.Buffer((4,), "int32"), R: T.Buffer((4,), "int32")):
          a: T.let = A[T.Ramp(0, 1, 4)]
          d: T.let = D[T.Ramp(0, 1, 4)]
          R[0:4] = T.if_then_else(d != 0, a // d, T.if_then_else(a > 0, a, a * a))
    inputs:
      A: [9, -9, 14, 5]
      D: [2, 0, -4, 0]
    expect:
      outputs:
        R: [4, 81, -4, 5]

  - id: expressions/if-then-else-guards-lanes-of-a-load
    tags: [expressions]
    clauses: [if-then-else, buffer-bounds]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), R: T.Buffer((4,), "int32")):
          at: T.let = T.Ramp(-1, 1, 4)
          R[0:4] = T.if_then_else(at >= 0 and at < 2, A[at], T.Broadcast(-1, 4))
    inputs:
      A: [5, 6]
    expect:
      outputs:
        R: [-1, 5, 6, -1]

  - id: expressions/if-then-else-guards-lanes-of-a-let
    tags: [expressions]
    clauses: [if-then-else, let-expression]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), D: T.Buffer((4,), "int32"), R: T.Buffer((4,), "int32")):
          a: T.let = A[T.Ramp(0, 1, 4)]
          d: T.let = D[T.Ramp(0, 1, 4)]
          q = T.int32x4()
          R[0:4] = T.if_then_else(d != 0, T.Let(q + q, where={q: a // d}), a)
    inputs:
      A: [9, -9, 14, 5]
      D: [2, 0, -4, 0]
    expect:
      outputs:
        R: [8, -9, -8, 5]

  - id: expressions/if-then-else-no-lane-chosen
    tags: [expressions]
    clauses: [if-then-else]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), D: T.Buffer((4,), "int32"), R: T.Buffer((4,), "int32")):
          a: T.let = A[T.Ramp(0, 1, 4)]
          d: T.let = D[T.Ramp(0, 1, 4)]
          R[0:4] = T.if_then_else(d > 100, T.Broadcast(A[0] // D[1], 4), a)
    inputs:
      A: [9, -9, 14, 5]
      D: [2, 0, -4, 0]
    expect:
      outputs:
        R: [9, -9, 14, 5]

  - id: expressions/if-then-else-scalar-condition
    tags: [expressions]
    clauses: [if-then-else]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), D: T.Buffer((4,), "int32"), R: T.Buffer((4,), "int32")):
          a: T.let = A[T.Ramp(0, 1, 4)]
          d: T.let = D[T.Ramp(0, 1, 4)]
          R[0:4] = T.if_then_else(D[1] != 0, a // d, a + d)
    inputs:
      A: [9, -9, 14, 5]
      D: [2, 0, -4, 0]
    expect:
      outputs:
        R: [11, -9, 10, 5]

  - id: expressions/if-then-else-chosen-lane-is-checked
    tags: [expressions, error]
    clauses: [if-then-else]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), D: T.Buffer((4,), "int32"), R: T.Buffer((4,), "int32")):
          a: T.let = A[T.Ramp(0, 1, 4)]
          d: T.let = D[T.Ramp(0, 1, 4)]
          R[0:4] = T.if_then_else(a > 0, a // d, a)
    inputs:
      A: [9, -9, 14, 5]
      D: [2, 0, -4, 0]
    expect: {error: division-by-zero}

  - id: expressions/select-by-lane
    tags: [expressions]
    clauses: [select]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), D: T.Buffer((4,), "int32"), R: T.Buffer((4,), "int32")):
          a: T.let = A[T.Ramp(0, 1, 4)]
          d: T.let = D[T.Ramp(0, 1, 4)]
          R[0:4] = T.Select(a > d, a, d)
    inputs:
      A: [9, -9, 14, 5]
      D: [2, 0, -4, 0]
    expect:
      outputs:
        R: [9, 0, 14, 5]

  - id: expressions/select-loads-both-arms
    tags: [expressions, error]
    clauses: [select]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), n: T.int32):
          A[0] = T.Select(n < 2, A[n], 0)
    inputs:
      n: 2
    expect: {error: index-out-of-bounds}

  - id: expressions/let-expression-nests
    tags: [expressions]
    clauses: [let-expression]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          x = T.int32()
          y = T.int32()
          A[0] = T.Let(T.Let(x * y, where={y: x + 1}), where={x: A[1] + 2})
    inputs:
      A: [0, 3]
    expect:
      outputs:
        A: [30, 3]

  - id: expressions/let-expression-is-strict
    tags: [expressions, error]
    clauses: [let-expression]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          x = T.int32()
          A[0] = T.Let(1, where={x: A[0] // A[1]})
    inputs:
      A: [1, 0]
    expect: {error: division-by-zero}

  - id: expressions/likely-is-its-operand
    tags: [expressions]
    clauses: [hints]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          for i in range(2):
              A[i] = T.Select(T.likely(A[i] > 0), 1, 2)
    inputs:
      A: [5, -5]
    expect:
      outputs:
        A: [1, 2]

  - id: expressions/undef-not-evaluated
    tags: [expressions]
    clauses: [hints]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[0] = T.if_then_else(A[1] > 0, 4, T.undef(dtype="int32"))
    inputs:
      A: [0, 1]
    expect:
      outputs:
        A: [4, 1]

  - id: expressions/undef-evaluated
    tags: [expressions, error]
    clauses: [hints]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[0] = T.undef(dtype="int32")
    expect: {error: uninitialised-read}
