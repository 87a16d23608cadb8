cases:
  - id: functions/only-public-function
    tags: [functions]
    clauses: [entry, calls]
    program: |
      @I.ir_module
      class M:
          @T.prim_func(private=True)
          def helper(A: T.Buffer((1,), "int32")):
              A[0] = 1

          @T.prim_func
          def run(A: T.Buffer((2,), "int32")):
              M.helper(A.data)
              A[1] = 2
    expect:
      outputs:
        A: [1, 2]

  - id: functions/no-entry
    tags: [functions, error]
    clauses: [entry]
    program: |
      @I.ir_module
      class M:
          @T.prim_func
          def f(A: T.Buffer((2,), "int32")):
              A[0] = 1

          @T.prim_func
          def g(A: T.Buffer((2,), "int32")):
              A[0] = 2
    expect: {error: no-entry}

  - id: functions/scalar-arguments
    tags: [functions]
    clauses: [arguments]
    program: |
      @T.prim_func
      def main(
          R: T.Buffer((6,), "float64"),
          a: T.int8,
          b: T.uint64,
          c: T.float16,
          d: T.float32,
          e: T.float64,
          f: T.bool,
      ):
          R[0] = a
          R[1] = b
          R[2] = c
          R[3] = d
          R[4] = e
          R[5] = f
    inputs:
      a: -128
      b: 18446744073709551615
      c: 0.1
      d: 0.1
      e: 0.1
      f: true
    expect:
      outputs:
        R: [-128, 1.8446744073709552e+19, 0.0999755859375, 0.10000000149011612, 0.1, 1]

  - id: functions/raw-handle
    tags: [functions]
    clauses: [arguments, handles]
    program: |
      @T.prim_func
      def main(h: T.handle):
          V = T.decl_buffer((2,), "int16", data=h)
          V[1] = V[0] * T.int16(2)
    inputs:
      h: [4, 0]
    expect:
      outputs:
        h: [4, 8]

  - id: functions/shared-size
    tags: [functions]
    clauses: [size-variables]
    program: |
      @T.prim_func
      def main(a: T.handle, b: T.handle):
          m, n = T.int32(), T.int64()
          A = T.match_buffer(a, (m, n), "int32")
          B = T.match_buffer(b, (n + 1,), "int32")
          for j in range(n):
              B[j] = A[m - 1, j]
          B[n] = m
    inputs:
      A: [[1, 2, 3], [4, 5, 6]]
    expect:
      outputs:
        B: [4, 5, 6, 2]

  - id: functions/symbolic-strides
    tags: [functions]
    clauses: [size-variables, layout-address]
    program: |
      @T.prim_func
      def main(a: T.handle):
          s, t, k = T.int32(), T.int32(), T.int32()
          A = T.match_buffer(a, (2, 2), "int32", strides=(s, t), elem_offset=k)
          A[1, 0] = A[0, 1] + A[1, 1]
    inputs:
      A: [[1, 2], [3, 4]]
    expect:
      outputs:
        A: [[1, 2], [6, 4]]

  - id: functions/same-array-twice
    tags: [functions]
    clauses: [overlap]
    allow: [data-race]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((2,), "int32")):
          for i in T.vectorized(2):
              B[i] = B[i] + A[0]
    inputs:
      A: [1, 2]
      B: {alias: A}
    expect:
      outputs:
        A: [2, 4]

  - id: functions/overlap-of-two-types
    tags: [functions]
    clauses: [overlap, aliases]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "uint32"), B: T.Buffer((2,), "uint8"), R: T.Buffer((1,), "uint32")):
          A[0] = T.uint32(0)
          B[0] = T.uint8(1)
          R[0] = A[0]
    inputs:
      A: [5]
      B: {alias: A, byte_offset: 2}
    expect:
      outputs:
        R: [65536]

  - id: functions/noalias-readers-may-overlap
    tags: [functions]
    clauses: [noalias]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((2,), "int32"), R: T.Buffer((2,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for i in range(2):
              R[i] = A[i] * B[1 - i]
    inputs:
      A: [1, 2]
      B: {alias: A}
    expect:
      outputs:
        R: [2, 2]

  - id: functions/noalias-writer-overlaps
    tags: [functions, error]
    clauses: [noalias]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((2,), "int32")):
          T.func_attr({"tirx.noalias": True})
          B[0] = A[1]
    inputs:
      A: [1, 2]
      B: {alias: A}
    expect: {error: forbidden-alias}

  - id: functions/noalias-in-the-old-spelling
    tags: [functions, error]
    clauses: [noalias]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((2,), "int32")):
          T.func_attr({"tir.noalias": True})
          B[0] = A[1]
    inputs:
      A: [1, 2]
      B: {alias: A}
    expect: {error: forbidden-alias}

  - id: functions/noalias-callee-halves
    tags: [functions]
    clauses: [noalias, calls]
    program: |
      @I.ir_module
      class M:
          @T.prim_func
          def copy(X: T.Buffer((2,), "int32"), Y: T.Buffer((2,), "int32")):
              T.func_attr({"tirx.noalias": True})
              for i in range(2):
                  Y[i] = X[i]

          @T.prim_func
          def main(A: T.Buffer((4,), "int32")):
              M.copy(A.data, T.address_of(A[2]))
    inputs:
      A: [1, 2, 3, 4]
    expect:
      outputs:
        A: [1, 2, 1, 2]

  - id: functions/noalias-callee-overlaps
    tags: [functions, error]
    clauses: [noalias, calls]
    program: |
      @I.ir_module
      class M:
          @T.prim_func
          def copy(X: T.Buffer((2,), "int32"), Y: T.Buffer((2,), "int32")):
              T.func_attr({"tirx.noalias": True})
              for i in range(2):
                  Y[i] = X[i]

          @T.prim_func
          def main(A: T.Buffer((4,), "int32")):
              M.copy(A.data, T.address_of(A[1]))
    inputs:
      A: [1, 2, 3, 4]
    expect: {error: forbidden-alias}

  - id: functions/call-returns-a-value
    tags: [functions]
    clauses: [calls, return]
    program: |
      @I.ir_module
      class M:
          @T.prim_func
          def square(x: T.int32) -> T.int32:
              return x * x

          @T.prim_func
          def main(A: T.Buffer((2,), "int32")):
              for i in range(2):
                  A[i] = M.square(M.square(A[i])) + M.square(i)
    inputs:
      A: [2, 3]
    expect:
      outputs:
        A: [16, 82]

  - id: functions/callee-sized-by-a-parameter
    tags: [functions]
    clauses: [calls]
    program: |
      @I.ir_module
      class M:
          @T.prim_func
          def fill(n: T.int32, a: T.handle):
              A = T.match_buffer(a, (n,), "int32")
              for i in range(n):
                  A[i] = n

          @T.prim_func
          def main(A: T.Buffer((4,), "int32")):
              M.fill(3, A.data)
              M.fill(1, A.data)
    inputs:
      A: 0
    expect:
      outputs:
        A: [1, 3, 3, 0]

  - id: functions/callee-beyond-the-callers-memory
    tags: [functions, error]
    clauses: [calls, buffer-bounds]
    program: |
      @I.ir_module
      class M:
          @T.prim_func
          def fill(n: T.int32, a: T.handle):
              A = T.match_buffer(a, (n,), "int32")
              for i in range(n):
                  A[i] = n

          @T.prim_func
          def main(A: T.Buffer((4,), "int32")):
              M.fill(5, A.data)
    expect: {error: index-out-of-bounds}

  - id: functions/callee-reads-uninitialised-memory
    tags: [functions, error]
    clauses: [calls, uninitialised]
    program: |
      @I.ir_module
      class M:
          @T.prim_func
          def copy(X: T.Buffer((2,), "int32"), Y: T.Buffer((2,), "int32")):
              T.func_attr({"tirx.noalias": True})
              for i in range(2):
                  Y[i] = X[i]

          @T.prim_func
          def main(A: T.Buffer((2,), "int32")):
              Tmp = T.alloc_buffer((2,), "int32")
              M.copy(Tmp.data, A.data)
    expect: {error: uninitialised-read}

  - id: functions/call-with-too-many-arguments
    tags: [functions, error]
    clauses: [calls]
    program: |
      @I.ir_module
      class M:
          @T.prim_func
          def square(x: T.int32) -> T.int32:
              return x * x

          @T.prim_func
          def main(A: T.Buffer((2,), "int32")):
              A[0] = M.square(1, 2)
    expect: {error: call-signature}

  - id: functions/call-with-another-type
    tags: [functions, error]
    clauses: [calls]
    program: |
      @I.ir_module
      class M:
          @T.prim_func
          def square(x: T.int32) -> T.int32:
              return x * x

          @T.prim_func
          def main(A: T.Buffer((1,), "float32")):
              A[0] = M.square(A[0])
    expect: {error: call-signature}

  - id: functions/callee-with-a-size-variable
    tags: [functions, error]
    clauses: [calls]
    program: |
      @I.ir_module
      class M:
          @T.prim_func
          def size(a: T.handle):
              n = T.int32()
              A = T.match_buffer(a, (n,), "int32")
              A[0] = n

          @T.prim_func
          def main(A: T.Buffer((2,), "int32")):
              M.size(A.data)
    expect: {error: call-signature}

  - id: functions/external-call
    tags: [functions, error]
    clauses: [calls]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[0] = T.call_extern("int32", "getpid")
    expect: {error: unsupported-construct}

  - id: functions/two-paths-to-one-callee
    tags: [functions]
    clauses: [recursion, calls]
    program: |
      @I.ir_module
      class M:
          @T.prim_func
          def square(x: T.int32) -> T.int32:
              return x * x

          @T.prim_func
          def next_square(x: T.int32) -> T.int32:
              return M.square(x) + 1

          @T.prim_func
          def main(A: T.Buffer((2,), "int32")):
              A[0] = M.next_square(2)
              A[1] = M.square(3)
    expect:
      outputs:
        A: [5, 9]

  - id: functions/mutual-recursion
    tags: [functions, error]
    clauses: [recursion]
    program: |
      @I.ir_module
      class M:
          @T.prim_func
          def ping(n: T.int32):
              if n > 0:
                  M.pong(n - 1)

          @T.prim_func
          def pong(n: T.int32):
              M.ping(n)

          @T.prim_func
          def main(A: T.Buffer((2,), "int32")):
              M.ping(2)
    expect: {error: recursion}

  - id: functions/return-from-loops
    tags: [functions]
    clauses: [return]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 4), "int32")) -> T.int32:
          for i, j in T.grid(3, 4):
              if A[i, j] > 5:
                  return i * 10 + j
              A[i, j] = 0
          return -1
    inputs:
      A: [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]
    expect:
      outputs:
        return: 12
        A: [[0, 0, 0, 0], [0, 0, 6, 7], [8, 9, 10, 11]]

  - id: functions/return-float16
    tags: [functions]
    clauses: [return]
    program: |
      @T.prim_func
      def main(x: T.float16) -> T.float16:
          return x * x
    inputs:
      x: -1.5
    expect:
      outputs:
        return: 2.25

  - id: functions/missing-return
    tags: [functions, error]
    clauses: [return]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")) -> T.int32:
          if A[0] > 0:
              return 1
    expect: {error: missing-return}
