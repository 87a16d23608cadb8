cases:
  - id: blocks/match-binds-its-layout
    tags: [blocks]
    clauses: [match-buffer]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((3, 4), "int32"), R: T.Buffer((5,), "int32")):
          n, s, t, k = T.int32(), T.int32(), T.int32(), T.int32()
          with T.sblock("b"):
              S = T.match_buffer(A[1:3, 1:4], (n, 3), "int32", strides=(s, t), elem_offset=k)
              R[0] = n
              R[1] = s
              R[2] = t
              R[3] = k
              R[4] = S[1, 2]
    inputs:
      A: [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]
    expect:
      outputs:
        R: [2, 4, 1, 5, 11]

  - id: blocks/match-of-a-match
    tags: [blocks]
    clauses: [match-buffer]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((3, 4), "int32"), R: T.Buffer((2,), "int32")):
          with T.sblock("b"):
              S = T.match_buffer(A[1:3, 1:4], (2, 3), "int32", offset_factor=1)
              with T.sblock("inner"):
                  Row = T.match_buffer(S[1, 1:3], (2,), "int32", offset_factor=1)
                  for i in range(2):
                      R[i] = Row[i]
    inputs:
      A: [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]
    expect:
      outputs:
        R: [10, 11]

  - id: blocks/match-origin-is-read-once
    tags: [blocks]
    clauses: [match-buffer]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((3, 4), "int32")):
          with T.sblock("b"):
              S = T.match_buffer(A[A[0, 1], 0:2], (2,), "int32", offset_factor=1)
              A[0, 1] = 2
              S[1] = -1
    inputs:
      A: [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]
    expect:
      outputs:
        A: [[0, 2, 2, 3], [4, -1, 6, 7], [8, 9, 10, 11]]

  - id: blocks/match-has-its-own-bounds
    tags: [blocks, error]
    clauses: [match-buffer, buffer-bounds]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((3, 4), "int32")):
          with T.sblock("b"):
              S = T.match_buffer(A[0:2, 0:2], (2, 2), "int32", offset_factor=1)
              for j in range(3):
                  S[0, j] = 0
    expect: {error: index-out-of-bounds}

  - id: blocks/match-other-dtype
    tags: [blocks, error]
    clauses: [match-invalid]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((3, 4), "int32")):
          with T.sblock("b"):
              S = T.match_buffer(A[0:2, 0:2], (2, 2), "float32", offset_factor=1)
              A[0, 0] = 1
    expect: {error: invalid-match}

  - id: blocks/match-more-axes
    tags: [blocks, error]
    clauses: [match-invalid]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((3, 4), "int32")):
          with T.sblock("b"):
              S = T.match_buffer(A[0:2, 0:2], (1, 2, 2), "int32", offset_factor=1)
              A[0, 0] = 1
    expect: {error: invalid-match}

  - id: blocks/match-beyond-the-source
    tags: [blocks, error]
    clauses: [match-invalid]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((3, 4), "int32")):
          with T.sblock("b"):
              S = T.match_buffer(A[2:4, 0:2], (2, 2), "int32", offset_factor=1)
              A[0, 0] = 1
    expect: {error: invalid-match}

  - id: blocks/match-other-shape
    tags: [blocks, error]
    clauses: [match-invalid]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((3, 4), "int32")):
          with T.sblock("b"):
              S = T.match_buffer(A[0:2, 0:2], (2, 3), "int32", offset_factor=1)
              A[0, 0] = 1
    expect: {error: invalid-match}

  - id: blocks/match-drops-a-long-axis
    tags: [blocks, error]
    clauses: [match-invalid]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((3, 4), "int32")):
          with T.sblock("b"):
              S = T.match_buffer(A[0:2, 0:2], (2,), "int32", offset_factor=1)
              A[0, 0] = 1
    expect: {error: invalid-match}

  - id: blocks/match-other-strides
    tags: [blocks, error]
    clauses: [match-invalid]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((3, 4), "int32")):
          with T.sblock("b"):
              S = T.match_buffer(A[0:2, 0:2], (2, 2), "int32", strides=(2, 1))
              A[0, 0] = 1
    expect: {error: invalid-match}

  - id: blocks/match-other-offset
    tags: [blocks, error]
    clauses: [match-invalid]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((3, 4), "int32")):
          with T.sblock("b"):
              S = T.match_buffer(A[1:3, 0:2], (2, 2), "int32", elem_offset=3)
              A[0, 0] = 1
    expect: {error: invalid-match}

  - id: blocks/match-states-the-true-layout
    tags: [blocks]
    clauses: [match-invalid]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((3, 4), "int32"), R: T.Buffer((1,), "int32")):
          with T.sblock("b"):
              S = T.match_buffer(A[1:3, 2:4], (2, 2), "int32", strides=(4, 1), elem_offset=6)
              R[0] = S[1, 1]
    inputs:
      A: [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]
    expect:
      outputs:
        R: [11]
