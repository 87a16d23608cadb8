format: 1
# The passes are written in one arm's names, and respelt for the others.
spelling: explicit+util
# The difference that is tested is the first less the second.
compared: [unified, explicit+util]

# Every case is the body of this function, and runs on these inputs.
signature: |
  @T.prim_func
  def main(
      A: T.Buffer((8,), "int32"),
      B: T.Buffer((8,), "int32"),
      C: T.Buffer((8,), "int32"),
      P: T.Buffer((8,), "int32"),
      M: T.Buffer((4, 4), "int32"),
      N: T.Buffer((4, 4), "int32"),
  ):
inputs:
  A: [3, 1, 4, 0, 5, 2, 6, 7]
  B: [10, 20, 30, 40, 50, 60, 70, 80]
  C: [7, -3, 11, 2, -8, 5, 13, -1]
  P: [2, 0, 3, 1, 2, 5, 1, 4]
  M: [[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16]]
  N: [[-2, 3, -5, 7], [11, -13, 17, -19], [23, 29, -31, 37], [41, -43, 47, 53]]
