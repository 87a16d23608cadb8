cases:
  - id: buffers/run-time-size-in-a-loop
    tags: [buffers]
    clauses: [allocation]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          for i in range(4):
              Tmp = T.alloc_buffer((i,), "int32")
              for j in range(i):
                  Tmp[j] = j + 1
              for j in range(i):
                  A[i] = A[i] + Tmp[i - 1 - j]
    inputs:
      A: 0
    expect:
      outputs:
        A: [0, 1, 3, 6]

  - id: buffers/larger-than-a-stack
    tags: [buffers]
    clauses: [allocation]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          Big = T.alloc_buffer((4000000,), "int32", scope="local")
          Big[A[0]] = 5
          Big[A[1]] = 6
          A[0] = Big[0]
          A[1] = Big[3999999]
    inputs:
      A: [0, 3999999]
    expect:
      outputs:
        A: [5, 6]

  - id: buffers/never-written
    tags: [buffers, error]
    clauses: [uninitialised]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          Tmp = T.alloc_buffer((2,), "int32")
          Tmp[0] = 1
          A[0] = Tmp[1]
    expect: {error: uninitialised-read}

  - id: buffers/written-in-an-earlier-iteration
    tags: [buffers, error]
    clauses: [uninitialised, allocation]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          for i in range(2):
              Tmp = T.alloc_buffer((1,), "int32")
              if i == 0:
                  Tmp[0] = 1
              A[i] = Tmp[0]
    expect: {error: uninitialised-read}

  - id: buffers/written-through-an-alias-every-byte
    tags: [buffers]
    clauses: [uninitialised, aliases]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32")):
          Word = T.alloc_buffer((1,), "int32")
          Bytes = T.decl_buffer((4,), "uint8", data=Word.data)
          for i in range(4):
              Bytes[i] = T.Cast("uint8", i + 1)
          A[0] = Word[0]
    expect:
      outputs:
        A: [67305985]

  - id: buffers/written-through-an-alias-three-bytes-of-four
    tags: [buffers, error]
    clauses: [uninitialised, aliases]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32")):
          Word = T.alloc_buffer((1,), "int32")
          Bytes = T.decl_buffer((4,), "uint8", data=Word.data)
          for i in range(3):
              Bytes[i] = T.Cast("uint8", i + 1)
          A[0] = Word[0]
    expect: {error: uninitialised-read}

  - id: buffers/alias-of-another-type
    tags: [buffers]
    clauses: [aliases]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "float32"), R: T.Buffer((2,), "float32")):
          Bits = T.decl_buffer((2,), "uint32", data=A.data)
          for i in range(2):
              A[i] = T.float32(1)
              Bits[i] = Bits[i] + T.uint32(8388608)
              R[i] = A[i]
    expect:
      outputs:
        R: [2.0, 2.0]

  - id: buffers/declaration-beyond-its-root
    tags: [buffers]
    clauses: [aliases]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          V = T.decl_buffer((100,), "int32", data=A.data)
          V[1] = 5
    inputs:
      A: 0
    expect:
      outputs:
        A: [0, 5]

  - id: buffers/vector-at-lane-alignment
    tags: [buffers]
    clauses: [alignment]
    program: |
      @T.prim_func
      def main(A: T.Buffer((5,), "int32"), n: T.int32):
          p: T.let = T.handle_add_byte_offset(A.data, n)
          V = T.decl_buffer((1,), "int32x4", data=p)
          V[0] = T.Broadcast(7, 4)
    inputs:
      A: 0
      n: 4
    expect:
      outputs:
        A: [0, 7, 7, 7, 7]

  - id: buffers/misaligned
    tags: [buffers, error]
    clauses: [alignment]
    program: |
      @T.prim_func
      def main(A: T.Buffer((5,), "int32"), n: T.int32):
          p: T.let = T.handle_add_byte_offset(A.data, n)
          V = T.decl_buffer((1,), "int32x4", data=p)
          V[0] = T.Broadcast(7, 4)
    inputs:
      A: 0
      n: 2
    expect: {error: misaligned-access}

  - id: buffers/byte-allocation-is-aligned
    tags: [buffers]
    clauses: [alignment]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "float64")):
          Odd = T.alloc_buffer((3,), "uint8")
          Raw = T.alloc_buffer((8,), "uint8")
          V = T.decl_buffer((1,), "float64", data=Raw.data)
          Odd[2] = T.uint8(2)
          V[0] = A[0]
          A[0] = V[0] * Odd[2]
    inputs:
      A: [1.5]
    expect:
      outputs:
        A: [3.0]

  - id: buffers/any-byte-is-a-bool
    tags: [buffers]
    clauses: [bool-storage]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((4,), "uint8"), R: T.Buffer((4,), "int32")):
          Flags = T.decl_buffer((4,), "bool", data=Raw.data)
          for i in range(4):
              R[i] = T.Cast("int32", Flags[i] == Flags[3]) + T.Cast("int32", not Flags[i]) * 10
              Flags[i] = Flags[i] and True
    inputs:
      Raw: [0, 1, 2, 255]
    expect:
      outputs:
        R: [10, 1, 1, 1]
        Raw: [0, 1, 1, 1]
