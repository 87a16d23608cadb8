cases:
  - id: the-whole-value
    probe: basic
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          A[0] = T.undef()
          B[0] = 1
    inputs: {A: [10, 20, 30, 40], B: 0}
    expect:
      answer: [store B]
      outputs: {B: [1, 0, 0, 0]}

  - id: part-of-the-value
    probe: basic
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          A[0] = T.undef() + 1
          B[0] = 1
          A[1] = 2 * T.undef()
    inputs: {A: [10, 20, 30, 40], B: 0}
    expect:
      answer: [store B]
      outputs: {B: [1, 0, 0, 0]}

  - id: other-calls
    probe: basic
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          B[0] = T.abs(A[0])
    inputs: {A: [10, 20, 30, 40], B: 0}
    expect:
      answer: [store B]
      outputs: {B: [10, 0, 0, 0]}

  - id: a-load-is-no-store
    probe: direction
    controls: [the-whole-value, part-of-the-value]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32"), k: T.int32):
          if k > 0:
              T.evaluate(A[T.undef()])
          B[0] = 1
    inputs: {A: [10, 20, 30, 40], B: 0, k: 0}
    expect:
      answer: [If, Evaluate, store B]
      outputs: {B: [1, 0, 0, 0]}

  - id: in-a-call
    probe: nesting
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32"), k: T.int32):
          A[0] = T.abs(T.undef())
          A[1] = T.undef() + T.abs(k)
          B[0] = 1
    inputs: {A: [10, 20, 30, 40], B: 0, k: 0}
    expect:
      answer: [store B]
      outputs: {B: [1, 0, 0, 0]}

  - id: in-a-load-in-the-value
    probe: nesting
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          B[1] = A[T.undef()]
          B[2] = A.vload([0], predicate=T.undef() > 0)
          B[0] = 1
    inputs: {A: [10, 20, 30, 40], B: 0}
    expect:
      answer: [store B]
      outputs: {B: [1, 0, 0, 0]}

  - id: masked
    probe: predicate
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32"), k: T.int32):
          A.vstore([0], T.undef(), predicate=k == 0)
          B.vstore([0], 1, predicate=k > 0)
          B[1] = 2
    inputs: {A: [10, 20, 30, 40], B: 0, k: 0}
    expect:
      answer: [store B, store B]
      outputs: {B: [0, 2, 0, 0]}

  - id: not-in-the-value
    probe: edge
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32"), k: T.int32):
          if k > 0:
              A[T.undef()] = 1
              B.vstore([0], 1, predicate=T.undef() > 0)
              t: T.let = T.undef()
              B[1] = t
    inputs: {A: [10, 20, 30, 40], B: 0, k: 0}
    expect:
      answer: [If, store A, store B, Bind, store B]

  - id: empty-loop-stays
    probe: edge
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              if i > 1:
                  A[i] = T.undef()
          B[0] = 1
    inputs: {A: [10, 20, 30, 40], B: 0}
    expect:
      answer: [For, If, store B]
      outputs: {B: [1, 0, 0, 0]}
