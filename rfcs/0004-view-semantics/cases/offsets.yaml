cases:
  - id: rfc4/three-bytes-into-float64
    description: Five bytes and then three more is the second float64. No whole number of float64 makes three bytes.
    clauses: [view]
    program: |
      @T.prim_func
      def main(Words: T.Buffer((2,), "float64"), Out: T.Buffer((1,), "float64")):
          tail: T.let = T.handle_add_byte_offset(Words.data, 5)
          Tail = T.decl_buffer((11,), "uint8", data=tail)
          V = T.view(Tail, 3, (1,), "float64")
          Out[0] = V[0]
    inputs: {Words: [1.5, 2.5]}
    expect: {error: view-misaligned}
