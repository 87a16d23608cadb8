cases:
  - id: statements/let-is-a-snapshot
    tags: [statements]
    clauses: [let-statement]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          x: T.let = A[0]
          A[0] = A[1]
          A[1] = x
    inputs:
      A: [1, 2]
    expect:
      outputs:
        A: [2, 1]

  - id: statements/mutable-scalar-accumulates
    tags: [statements]
    clauses: [mutable-scalars]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          total: T.int32 = 0
          for i in range(4):
              total += A[i]
              A[i] = total
          last: T.let = total
          A[0] = last
    inputs:
      A: [1, 2, 3, 4]
    expect:
      outputs:
        A: [10, 3, 6, 10]

  - id: statements/mutable-scalar-unassigned
    tags: [statements, error]
    clauses: [mutable-scalars, uninitialised]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          x: T.int32
          if A[0] > 0:
              x = 1
          A[1] = x
    inputs:
      A: [0, 0]
    expect: {error: uninitialised-read}

  - id: statements/if-tests-once
    tags: [statements]
    clauses: [if]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          if A[0] > 0:
              A[0] = -1
          else:
              A[1] = 9
    inputs:
      A: [1, 0]
    expect:
      outputs:
        A: [-1, 0]

  - id: statements/if-on-a-vector
    tags: [statements, error]
    clauses: [if]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          if T.Ramp(0, 1, 2) > 0:
              A[0] = 1
    expect: {error: type-mismatch}

  - id: statements/while-on-a-float
    tags: [statements, error]
    clauses: [if, while]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "float32")):
          while A[0]:
              A[0] = T.float32(0)
    expect: {error: type-mismatch}

  - id: statements/loop-ends-at-the-greatest-value
    tags: [statements]
    clauses: [for]
    program: |
      @T.prim_func
      def main(R: T.Buffer((2,), "int64"), n: T.int32, m: T.uint8):
          R[0] = 0
          R[1] = 0
          for i in range(n - 2, n):
              R[0] = R[0] + i
          for j in range(T.uint8(253), m):
              R[1] = R[1] + j
    inputs:
      n: 2147483647
      m: 255
    expect:
      outputs:
        R: [4294967291, 507]

  - id: statements/loop-longer-than-its-type
    tags: [statements]
    clauses: [for]
    program: |
      @T.prim_func
      def main(R: T.Buffer((1,), "int32"), a: T.int8, b: T.int8):
          for i in range(a, b):
              R[0] = R[0] + 1
    inputs:
      R: [0]
      a: -128
      b: 127
    expect:
      outputs:
        R: [255]

  - id: statements/loop-far-below-its-start
    tags: [statements]
    clauses: [for]
    program: |
      @T.prim_func
      def main(R: T.Buffer((1,), "int32"), a: T.int32, b: T.int32):
          for i in range(a, b):
              R[0] = 1
    inputs:
      R: [0]
      a: 2147483647
      b: -2147483648
    expect:
      outputs:
        R: [0]

  - id: statements/loop-with-a-step
    tags: [statements]
    clauses: [for]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "int32")):
          for i in range(1, 8, 3):
              A[i] = i
    inputs:
      A: 0
    expect:
      outputs:
        A: [0, 1, 0, 0, 4, 0, 0, 7]

  - id: statements/loop-bound-is-a-float
    tags: [statements, error]
    clauses: [for]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "float32")):
          for i in range(A[0]):
              A[0] = T.float32(0)
    expect: {error: type-mismatch}

  - id: statements/parallel-collisions
    tags: [statements]
    clauses: [loop-kinds]
    allow: [data-race]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "int32"), H: T.Buffer((2,), "int32"), L: T.Buffer((2,), "int32")):
          for i in T.parallel(8):
              H[A[i]] = H[A[i]] + 1
              L[A[i]] = i
    inputs:
      A: [0, 1, 1, 0, 1, 1, 1, 1]
      H: 0
    expect:
      outputs:
        H: [2, 6]
        L: [3, 7]

  - id: statements/vectorized-collisions
    tags: [statements]
    clauses: [loop-kinds]
    allow: [data-race]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "int32"), H: T.Buffer((2,), "int32"), L: T.Buffer((2,), "int32")):
          for i in T.vectorized(8):
              H[A[i]] = H[A[i]] + 1
              L[A[i]] = i
    inputs:
      A: [0, 1, 1, 0, 1, 1, 1, 1]
      H: 0
    expect:
      outputs:
        H: [2, 6]
        L: [3, 7]

  - id: statements/unroll-collisions
    tags: [statements]
    clauses: [loop-kinds]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "int32"), H: T.Buffer((2,), "int32"), L: T.Buffer((2,), "int32")):
          for i in T.unroll(8):
              H[A[i]] = H[A[i]] + 1
              L[A[i]] = i
    inputs:
      A: [0, 1, 1, 0, 1, 1, 1, 1]
      H: 0
    expect:
      outputs:
        H: [2, 6]
        L: [3, 7]

  - id: statements/vectorized-statements-interleave
    tags: [statements]
    clauses: [loop-kinds]
    allow: [data-race]
    program: |
      @T.prim_func
      def main(A: T.Buffer((5,), "int32"), B: T.Buffer((4,), "int32")):
          for i in T.vectorized(4):
              A[i] = 0
              B[i] = A[i + 1]
    inputs:
      A: [1, 2, 3, 4, 5]
    expect:
      outputs:
        B: [2, 3, 4, 5]

  - id: statements/long-parallel-recurrence
    tags: [statements]
    clauses: [loop-kinds, target-independence]
    allow: [data-race]
    program: |
      @T.prim_func
      def main(A: T.Buffer((20000,), "int32"), R: T.Buffer((1,), "int32")):
          for i in T.parallel(1, 20000):
              A[i] = A[i - 1] + A[i]
          R[0] = A[19999]
    inputs:
      A: 1
    expect:
      outputs:
        R: [20000]

  - id: statements/collatz
    tags: [statements]
    clauses: [while]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          while A[0] != 1:
              A[0] = T.if_then_else(A[0] % 2 == 0, A[0] // 2, A[0] * 3 + 1)
              A[1] = A[1] + 1
    inputs:
      A: [27, 0]
    expect:
      outputs:
        A: [1, 111]

  - id: statements/while-never-entered
    tags: [statements]
    clauses: [while]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          while A[0] > 0:
              A[1] = 1
    inputs:
      A: [0, 0]
    expect:
      outputs:
        A: [0, 0]

  - id: statements/jumps-bind-to-the-inner-loop
    tags: [statements]
    clauses: [jumps]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "int32")):
          for i in range(3):
              for j in T.unroll(4):
                  if j == i:
                      continue
                  if j > i + 1:
                      break
                  A[i, j] = 1
    inputs:
      A: 0
    expect:
      outputs:
        A: [[0, 1, 0, 0], [1, 0, 1, 0], [1, 1, 0, 1]]

  - id: statements/break-through-a-block
    tags: [statements]
    clauses: [jumps, loop-kinds]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32")):
          for i in T.parallel(4):
              with T.sblock("b"):
                  vi = T.axis.spatial(4, i)
                  if A[vi] < 0:
                      break
                  A[vi] = 0
    inputs:
      A: [1, 2, -3, 4]
    expect:
      outputs:
        A: [0, 0, -3, 4]

  - id: statements/continue-in-while
    tags: [statements]
    clauses: [jumps, while]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          while A[0] < 5:
              A[0] = A[0] + 1
              if A[0] % 2 == 0:
                  continue
              A[1] = A[1] + A[0]
    inputs:
      A: [0, 0]
    expect:
      outputs:
        A: [5, 9]

  - id: statements/break-outside-a-loop
    tags: [statements, error]
    clauses: [jumps]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          if A[0] > 0:
              break
    expect: {error: misplaced-jump}

  - id: statements/continue-outside-a-loop
    tags: [statements, error]
    clauses: [jumps]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          if A[0] > 0:
              continue
    expect: {error: misplaced-jump}

  - id: statements/assertion-holds
    tags: [statements]
    clauses: [assert]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          assert A[0] > 0, "positive"
          A[1] = 1
    inputs:
      A: [1, 0]
    expect:
      outputs:
        A: [1, 1]

  - id: statements/assertion-fails
    tags: [statements, error]
    clauses: [assert]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          for i in range(4):
              assert A[i] > 0, "100% \"positive\" */ ??/"
    inputs:
      A: [1, 2, 0, 4]
    expect: {error: assertion-failed}

  - id: statements/assertion-fails-in-a-callee
    tags: [statements, error]
    clauses: [assert, calls]
    program: |
      @I.ir_module
      class M:
          @T.prim_func
          def check(x: T.int32):
              assert x > 0, "positive"

          @T.prim_func
          def main(A: T.Buffer((2,), "int32")):
              M.check(A[0])
              A[1] = A[1] // A[0]
    inputs:
      A: [0, 1]
    expect: {error: assertion-failed}

  - id: statements/annotations-change-nothing
    tags: [statements]
    clauses: [annotations]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          with T.attr(0, "pragma_anything", 1):
              for i in T.serial(2, annotations={"pragma_auto_unroll_max_step": 16}):
                  A[i] = i + 1
                  T.tvm_storage_sync("shared")
    expect:
      outputs:
        A: [1, 2]

  - id: statements/vectorized-over-overlapping-arguments
    description: Nothing in the program shows the dependence. It is there because `B` starts one element into `A`.
    tags: [statements]
    clauses: [loop-kinds, overlap]
    allow: [data-race]
    program: |
      @T.prim_func
      def main(A: T.Buffer((17,), "int32"), B: T.Buffer((16,), "int32"), n: T.int32):
          for i in T.vectorized(n):
              B[i] = A[i] + 1
    inputs: {A: 0, B: {alias: A, byte_offset: 4}, n: 16}
    expect:
      outputs: {A: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16]}
