x-diagonal: &diagonal
  tags: [fuzz]
  clauses: [loop-kinds]
  inputs: {A: [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11], [12, 13, 14, 15], [16, 17, 18, 19]]}
  expect: {outputs: {A: [[0, 1, 2, 3], [4, 0, 1, 7], [8, 4, 0, 11], [12, 8, 4, 15], [16, 12, 8, 19]]}}
cases:
  - <<: *diagonal
    id: fuzz/copy-down-the-diagonal
    description: Each row reads what the last iteration wrote. At -O2, gcc 12 vectorizes the rows and reads old values.
    program: |
      @T.prim_func
      def main(A: T.Buffer((5, 4), "int32")):
          for i, j in T.grid(4, 2):
              A[i + 1, j + 1] = A[i, j]
  - <<: *diagonal
    id: fuzz/copy-down-the-diagonal-through-an-alias
    description: The same, with the shift in an alias's offset and the inner loop written out.
    program: |
      @T.prim_func
      def main(A: T.Buffer((5, 4), "int32")):
          Below = T.decl_buffer((15,), "int32", data=A.data, elem_offset=5)
          for i in range(4):
              Below[i * 4] = A[i, 0]
              Below[i * 4 + 1] = A[i, 1]
