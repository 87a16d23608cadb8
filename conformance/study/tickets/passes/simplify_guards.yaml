cases:
  - body: |
      for i in range(4):
          for j in range(4):
              if i % 2 == 0:
                  M[i, j] = N[j, i]
    at_most: {branches: 4}
  - body: |
      for i in range(8):
          if i % 3 == 0:
              B[i] = A.vload([i], predicate=i % 3 == 0)
          if i % 3 == 0:
              C.vstore([i], B[i], predicate=i < 8)
    at_most: {branches: 8, masks: 0}
  - body: |
      for i in range(8):
          B.vstore([i], A.vload([i + 1], predicate=i < 7), predicate=C[i] > 0)
