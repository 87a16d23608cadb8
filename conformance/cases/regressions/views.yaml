# T.view(Bytes, byte_shift, shape, dtype): a row-major, little-endian window on a 1-D byte buffer.
# A parameter left out of `inputs` holds arbitrary values.
cases:
  - id: views/static-shift
    description: A 2x3 int32 view eight bytes in is row-major, and its shift counts bytes, not elements.
    tags: [view]
    clauses: [view]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((32,), "int8"), Out: T.Buffer((6,), "int32")):
          V = T.view(Raw, 8, (2, 3), "int32")
          for i in range(2):
              for j in range(3):
                  Out[j * 2 + i] = V[i, j]
    inputs:
      Raw: [9, 9, 9, 9, 9, 9, 9, 9, 1, 0, 0, 0, -2, -1, -1, -1, 44, 1, 0, 0, 112, 17, 1, 0, -112, -18, -2, -1, 4, 3, 2, 1]
    expect:
      outputs:
        Out: [1, 70000, -2, -70000, 300, 16909060]
  - id: views/dynamic-shift
    description: The byte shift of a float32 view is an expression of a scalar parameter.
    tags: [view]
    clauses: [view]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((24,), "uint8"), k: T.int32, Out: T.Buffer((3,), "float32")):
          V = T.view(Raw, k * 4 + 4, (3,), "float32")
          for i in range(3):
              Out[i] = V[i] * T.float32(2)
    inputs:
      Raw: [0, 0, 0, 63, 0, 0, 128, 191, 0, 0, 16, 64, 0, 0, 96, 192, 0, 0, 32, 65, 0, 0, 128, 66]
      k: 1
    expect:
      outputs:
        Out: [4.5, -7.0, 20.0]
  - id: views/dynamic-size
    description: Both sizes of a view are run-time values, so its row stride is the run-time column count.
    tags: [view]
    clauses: [view]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((20,), "int8"), rows: T.int32, cols: T.int32, Out: T.Buffer((4,), "int32")):
          V = T.view(Raw, 2, (rows, cols), "int16")
          for i in range(rows):
              for j in range(cols):
                  Out[j] = Out[j] + T.Cast("int32", V[i, j]) * (i + 1)
    inputs:
      Raw: [99, 0, 1, 0, 2, 0, 3, 0, 112, -2, -12, 1, 88, 2, 77, 0, 88, 0, 99, 0]
      rows: 2
      cols: 3
      Out: [0, 0, 0, -1]
    expect:
      outputs:
        Out: [-799, 1002, 1203, -1]
  - id: views/overlap-float-int
    description: A float32 store replaces an earlier int32 store to the same bytes, though the two shifts are equal only at run time.
    tags: [view, alias]
    clauses: [view, view-aliasing]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((16,), "int8"), a: T.int32, b: T.int32, Out: T.Buffer((2,), "int32")):
          W = T.view(Raw, a, (2,), "int32")
          F = T.view(Raw, b, (2,), "float32")
          W[0] = 7
          W[1] = 8
          F[0] = T.float32(1.5)
          Out[0] = W[0]
          Out[1] = W[1]
    inputs:
      a: 4
      b: 4
    expect:
      outputs:
        Out: [1069547520, 8]
  - id: views/overlap-in-loop
    description: Each iteration writes the high half of an int32 through an int16 view, so the int32 load may not be hoisted or forwarded.
    tags: [view, alias]
    clauses: [view, view-aliasing]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((8,), "uint8"), a: T.int32, b: T.int32, n: T.int32, Out: T.Buffer((4,), "int32")):
          W = T.view(Raw, a, (1,), "int32")
          H = T.view(Raw, b, (2,), "int16")
          W[0] = 5
          for i in range(n):
              W[0] = W[0] + 1
              H[1] = T.Cast("int16", i + 1)
              Out[i] = W[0]
    inputs:
      Raw: [0, 0, 0, 0, 0, 0, 0, 0]
      a: 4
      b: 4
      n: 4
    expect:
      outputs:
        Out: [65542, 131079, 196616, 262153]
        Raw: [0, 0, 0, 0, 9, 0, 4, 0]
  - id: views/inside-loop
    description: A view made inside a loop takes its shift and its size from the loop variable.
    tags: [view]
    clauses: [view]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((24,), "int8"), Out: T.Buffer((3,), "int32")):
          for i in range(3):
              Row = T.view(Raw, i * (i + 1) * 2, (i + 1,), "int32")
              Out[i] = 0
              for j in range(i + 1):
                  Out[i] = Out[i] + Row[j]
    inputs:
      Raw: [3, 0, 0, 0, 10, 0, 0, 0, 20, 0, 0, 0, 24, -4, -1, -1, -48, 7, 0, 0, -96, 15, 0, 0]
    expect:
      outputs:
        Out: [3, 30, 5000]
  - id: views/write-then-read-bytes
    description: Stores through three views land little-endian in the byte buffer and leave the other bytes alone.
    tags: [view, alias]
    clauses: [view, view-aliasing]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((16,), "uint8"), x: T.int32, Out: T.Buffer((4,), "int32")):
          H = T.view(Raw, 2, (1,), "int16")
          W = T.view(Raw, 4, (1,), "int32")
          F = T.view(Raw, 8, (1,), "float32")
          H[0] = T.int16(-2)
          W[0] = x
          F[0] = T.float32(-2.5)
          for i in range(4):
              Out[i] = T.Cast("int32", Raw[i * 3 + 2])
    inputs:
      Raw: [170, 170, 170, 170, 170, 170, 170, 170, 170, 170, 170, 170, 170, 170, 170, 170]
      x: 16909060
    expect:
      outputs:
        Out: [254, 3, 0, 192]
        Raw: [170, 170, 254, 255, 4, 3, 2, 1, 0, 0, 32, 192, 170, 170, 170, 170]
  - id: views/local-arena
    description: A local byte buffer is used only through views, and stores through one view are live because another view reads them.
    tags: [view, alias]
    clauses: [view, view-aliasing]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "float32"), Out: T.Buffer((4,), "float32")):
          Arena = T.alloc_buffer((64,), "int8")
          F = T.view(Arena, 16, (4,), "float32")
          W = T.view(Arena, 0, (2, 4), "int32")
          for i in range(4):
              F[i] = A[i]
              W[1, i] = W[1, i] + 8388608
              Out[i] = F[i]
    inputs:
      A: [1.0, -2.0, 0.375, 100.0]
    expect:
      outputs:
        Out: [2.0, -4.0, 0.75, 200.0]
