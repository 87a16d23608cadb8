cases:
  - body: |
      X = T.alloc_buffer((8,), "int32")
      for i in range(8):
          X[i] = A[i] * 2
      M[0, 0] = 5
      for j in range(8):
          B[j] = X[j] + M[0, 0]
    at_most: {loops: 1, allocated: 1}
  - body: |
      for i in range(4):
          B[i] = A[i]
      for j in range(8):
          C[j] = B[j]
