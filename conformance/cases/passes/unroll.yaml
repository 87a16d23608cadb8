cases:
  - id: unroll/constant-bounds
    description: Each copy has its value of the variable and its own let and buffer.
    clauses: [pass-unroll]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "int32"), B: T.Buffer((3,), "int32")):
          for i in T.unroll(1, 3):
              x: T.let[T.int32] = A[i]
              S = T.alloc_buffer((1,), "int32")
              S[0] = x
              B[i] = S[0]
    inputs: {A: [4, 5, 6], B: 0}
    passes: [unroll]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((3,), "int32"), B: T.Buffer((3,), "int32")):
            x: T.let[T.int32] = A[1]
            S = T.alloc_buffer((1,), "int32")
            S[0] = x
            B[1] = S[0]
            y: T.let[T.int32] = A[2]
            R = T.alloc_buffer((1,), "int32")
            R[0] = y
            B[2] = R[0]
      outputs: {B: [0, 5, 6]}

  - id: unroll/triangle
    description: The inner extent is known once the outer loop is unrolled, and the first is empty.
    clauses: [pass-unroll]
    program: |
      @T.prim_func
      def main(B: T.Buffer((3, 2), "int32")):
          for i in T.unroll(3):
              for j in T.unroll(i):
                  B[i, j] = 1
    inputs: {B: 0}
    passes: [unroll]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((3, 2), "int32")):
            B[1, 0] = 1
            B[2, 0] = 1
            B[2, 1] = 1
      outputs: {B: [[0, 0], [1, 0], [1, 1]]}

  - id: unroll/run-time-start
    description: Only the number of iterations has to be constant.
    clauses: [pass-unroll]
    program: |
      @T.prim_func
      def main(B: T.Buffer((4,), "int32"), n: T.int32):
          for i in T.unroll(n * 2, n * 2 + 2):
              B[i] = i
    inputs: {B: 0, n: 1}
    passes: [unroll]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((4,), "int32"), n: T.int32):
            first: T.let[T.int32] = n * 2
            B[first] = first
            second: T.let[T.int32] = first + 1
            B[second] = second
      outputs: {B: [0, 0, 2, 3]}

  - id: unroll/reduction-block
    description: Each copy of a block keeps its init, which is due in the first only.
    clauses: [pass-unroll]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((1,), "int32")):
          for k in T.unroll(2):
              with T.sblock("sum"):
                  v = T.axis.reduce(2, k)
                  with T.init():
                      B[0] = 0
                  B[0] = B[0] + A[v]
    inputs: {A: [3, 4], B: 50}
    passes: [unroll]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2,), "int32"), B: T.Buffer((1,), "int32")):
            with T.sblock("sum"):
                v = T.axis.reduce(2, 0)
                with T.init():
                    B[0] = 0
                B[0] = B[0] + A[v]
            with T.sblock("sum"):
                w = T.axis.reduce(2, 1)
                with T.init():
                    B[0] = 0
                B[0] = B[0] + A[w]
      outputs: {B: [7]}

  - id: unroll/inner-break
    description: A break that belongs to an inner loop is no obstacle.
    clauses: [pass-unroll]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          for i in T.unroll(2):
              for j in range(5):
                  B[i] = j
                  break
    passes: [unroll]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((2,), "int32")):
            for j in range(5):
                B[0] = j
                break
            for k in range(5):
                B[1] = k
                break
      outputs: {B: [0, 0]}

  - id: unroll/other-kinds
    description: Only `T.unroll` asks for it.
    clauses: [pass-unroll-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2, 2), "int32")):
          for i in range(2):
              for j in T.vectorized(2):
                  B[i, j] = i + j
          for k in T.unroll(B[0, 1]):
              B[0, 0] = 5
    passes: [unroll]
    expect:
      ir: unchanged
      outputs: {B: [[5, 1], [1, 2]]}

  - id: unroll/unknown-extent
    description: The number of iterations is a parameter.
    clauses: [pass-unroll-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((3,), "int32"), n: T.int32):
          for i in T.unroll(n):
              B[i] = 1
    inputs: {B: 0, n: 2}
    passes: [unroll]
    expect:
      ir: unchanged
      outputs: {B: [1, 1, 0]}

  - id: unroll/jumps
    description: Unrolled, the jumps would belong to the outer loop.
    clauses: [pass-unroll-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2, 2), "int32"), C: T.Buffer((2, 2), "int32")):
          for o in range(2):
              for i in T.unroll(2):
                  if i == 1:
                      break
                  B[o, i] = 1
              for j in T.unroll(2):
                  if j == 0:
                      continue
                  C[o, j] = 1
    inputs: {B: 0, C: 0}
    passes: [unroll]
    expect:
      ir: unchanged
      outputs: {B: [[1, 0], [1, 0]], C: [[0, 1], [0, 1]]}

  - id: unroll/too-large
    description: Five thousand copies are past the limit on growth.
    clauses: [pass-unroll-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((1,), "int32")):
          for i in T.unroll(5000):
              B[0] = i
    passes: [unroll]
    expect:
      ir: unchanged
      outputs: {B: [4999]}
