cases:
  - body: |
      for i in range(8):
          for j in range(2):
              B[i] = B[i] + A[j + 1]
    at_most: {A: 4}
  - body: |
      for i in range(8):
          C[3] = C[3] + A[i] * M[1, 2]
    at_most: {C: 2, M: 2}
  - body: |
      for i in range(8):
          B[P[i]] = B[P[i]] + A[i]
