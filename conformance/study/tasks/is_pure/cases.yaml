cases:
  - id: updates-a-parameter
    probe: basic
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          A[0] = A[0] + 1
    expect:
      answer: false

  - id: updates-an-allocation
    probe: basic
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          Tmp = T.alloc_buffer((4,), "int32")
          Tmp[0] = 0
          Tmp[1] = Tmp[0]
    expect:
      answer: true

  - id: only-reads-a-parameter
    probe: direction
    controls: [updates-a-parameter, updates-an-allocation]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          Tmp = T.alloc_buffer((4,), "int32")
          Tmp[0] = A[0]
    expect:
      answer: true

  - id: only-writes-a-parameter
    probe: direction
    controls: [updates-a-parameter, updates-an-allocation]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          A[0] = 1
    expect:
      answer: false

  - id: index-of-store-is-read
    probe: direction
    controls: [updates-a-parameter, updates-an-allocation]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          Tmp = T.alloc_buffer((4,), "int32")
          Tmp[A[0]] = 1
    expect:
      answer: true

  - id: predicate-of-store-is-read
    probe: direction
    controls: [updates-a-parameter, updates-an-allocation]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          Tmp = T.alloc_buffer((4,), "int32")
          Tmp.vstore([0], 1, predicate=A[0] > 0)
    expect:
      answer: true

  - id: parameter-read-outside-a-store
    probe: direction
    controls: [updates-a-parameter, updates-an-allocation]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          Tmp = T.alloc_buffer((4,), "int32")
          for i in range(A[0]):
              if A[1] > 0:
                  Tmp[0] = 1
    expect:
      answer: true

  - id: masked
    probe: predicate
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), k: T.int32):
          A.vstore([0], 1, predicate=k > 0)
    expect:
      answer: false

  - id: impure-then-pure
    probe: edge
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          Tmp = T.alloc_buffer((4,), "int32")
          A[0] = 1
          Tmp[0] = 1
    expect:
      answer: false

  - id: deep-in-control-flow
    probe: edge
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), k: T.int32):
          for i in range(4):
              if k > 0:
                  T.evaluate(0)
              else:
                  A[i] = 1
    expect:
      answer: false

  - id: allocation-in-a-loop
    probe: edge
    program: |
      @T.prim_func
      def main(k: T.int32):
          for i in range(4):
              Tmp = T.alloc_buffer((4,), "int32")
              Tmp[i] = k
    expect:
      answer: true

  - id: no-stores
    probe: edge
    program: |
      @T.prim_func
      def main(k: T.int32):
          T.evaluate(k)
    expect:
      answer: true
