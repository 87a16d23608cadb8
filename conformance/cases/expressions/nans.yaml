cases:
  - id: expressions/copied-nan-float16
    description: A quiet NaN, one with a sign and a payload, a signalling one, and the literal.
    tags: [expressions]
    clauses: [nan-bits]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "uint16"), B: T.Buffer((4,), "uint16"), c: T.bool):
          F = T.alloc_buffer((3,), "float16")
          for i in range(3):
              x: T.let = T.reinterpret("float16", A[i])
              F[i] = T.Select(c, x, T.float16(0))
          for i in range(3):
              B[i] = T.reinterpret("uint16", F[i])
          B[3] = T.reinterpret("uint16", T.float16("nan"))
    inputs:
      A: [32256, 65029, 31745]
      c: true
    expect:
      outputs:
        B: [32256, 65029, 31745, 32256]

  - id: expressions/copied-nan-float32
    description: A quiet NaN, one with a sign and a payload, a signalling one, and the literal.
    tags: [expressions]
    clauses: [nan-bits]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "uint32"), B: T.Buffer((4,), "uint32"), c: T.bool):
          F = T.alloc_buffer((3,), "float32")
          for i in range(3):
              x: T.let = T.reinterpret("float32", A[i])
              F[i] = T.Select(c, x, T.float32(0))
          for i in range(3):
              B[i] = T.reinterpret("uint32", F[i])
          B[3] = T.reinterpret("uint32", T.float32("nan"))
    inputs:
      A: [2143289344, 4290772997, 2139095041]
      c: true
    expect:
      outputs:
        B: [2143289344, 4290772997, 2139095041, 2143289344]

  - id: expressions/copied-nan-float64
    description: A quiet NaN, one with a sign and a payload, a signalling one, and the literal.
    tags: [expressions]
    clauses: [nan-bits]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "uint64"), B: T.Buffer((4,), "uint64"), c: T.bool):
          F = T.alloc_buffer((3,), "float64")
          for i in range(3):
              x: T.let = T.reinterpret("float64", A[i])
              F[i] = T.Select(c, x, T.float64(0))
          for i in range(3):
              B[i] = T.reinterpret("uint64", F[i])
          B[3] = T.reinterpret("uint64", T.float64("nan"))
    inputs:
      A: [9221120237041090560, 18444492273895866373, 9218868437227405313]
      c: true
    expect:
      outputs:
        B: [9221120237041090560, 18444492273895866373, 9218868437227405313, 9221120237041090560]

  - id: expressions/reinterpret-computed-nan
    tags: [expressions, error]
    clauses: [nan-bits]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "float32"), B: T.Buffer((1,), "uint32")):
          B[0] = T.reinterpret("uint32", A[0] - A[0])
    inputs:
      A: [.inf]
    expect: {error: nan-bits}

  - id: expressions/arithmetic-on-an-input-nan
    tags: [expressions, error]
    clauses: [nan-bits]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "float32"), B: T.Buffer((1,), "uint32")):
          B[0] = T.reinterpret("uint32", -A[0])
    inputs:
      A: [.nan]
    expect: {error: nan-bits}

  - id: expressions/input-nan-has-bits
    tags: [expressions]
    clauses: [nan-bits]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "float32"), B: T.Buffer((1,), "uint32"), C: T.Buffer((1,), "float32")):
          B[0] = T.reinterpret("uint32", A[0])
          C[0] = T.copysign(T.float32(-2), A[0])
    inputs:
      A: [.nan]
    expect:
      outputs:
        B: [2143289344]
        C: [2.0]

  - id: expressions/computed-nan-through-alias
    tags: [expressions, error]
    clauses: [nan-bits]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "float32"), B: T.Buffer((1,), "uint8")):
          Raw = T.decl_buffer((4,), "uint8", data=A.data)
          A[0] = A[0] - A[0]
          B[0] = Raw[3]
    inputs:
      A: [.inf]
    expect: {error: nan-bits}

  - id: expressions/computed-nan-partly-overwritten
    tags: [expressions, error]
    clauses: [nan-bits]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "float32"), B: T.Buffer((1,), "float32")):
          Raw = T.decl_buffer((4,), "uint8", data=A.data)
          A[0] = A[0] - A[0]
          Raw[2] = T.uint8(0)
          B[0] = A[0]
          A[0] = T.float32(0)
    inputs:
      A: [.inf]
    expect: {error: nan-bits}

  - id: expressions/computed-nan-left-in-bytes
    tags: [expressions, error]
    clauses: [nan-bits]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "float32"), Raw: T.Buffer((4,), "uint8")):
          V = T.view(Raw, 0, (1,), "float32")
          V[0] = A[0] - A[0]
    inputs:
      A: [.inf]
    expect: {error: nan-bits}

  - id: expressions/computed-nan-tested-first
    tags: [expressions]
    clauses: [nan-bits]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "float32"), B: T.Buffer((1,), "uint32")):
          A[0] = A[0] - A[0]
          B[0] = T.if_then_else(T.isnan(A[0]), T.uint32(7), T.reinterpret("uint32", A[0]))
    inputs:
      A: [.inf]
    expect:
      outputs:
        A: [.nan]
        B: [7]

  - id: expressions/signalling-nan-to-pow
    tags: [expressions, error]
    clauses: [nan-bits]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "uint32"), B: T.Buffer((1,), "float32")):
          B[0] = T.pow(T.reinterpret("float32", A[0]), T.float32(0))
    inputs:
      A: [2139095041]
    expect: {error: nan-bits}
