cases:
  - body: |
      for i in range(2):
          for j in range(4):
              B[i * 4 + j] = M[i, j]
    at_most: {operators: 10}
  - body: |
      for i in range(4):
          x: T.let = i * 2
          y: T.let = i * 2
          z: T.let = A[i]
          B[x] = C[y] + x
    at_most: {binds: 1, A: 0}
  - body: |
      x: T.let = A[0]
      A[0] = 6
      B[0] = x
