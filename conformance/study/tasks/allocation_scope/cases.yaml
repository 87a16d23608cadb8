cases:
  - id: read-and-written
    probe: basic
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          for i in range(4):
              A[i] = A[i] + 1
    expect:
      answer: {A: i}

  - id: only-read-and-only-written
    probe: basic
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              for j in range(4):
                  B[j] = A[i]
    expect:
      answer: {A: j, B: j}

  - id: outside-loops
    probe: basic
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32"), C: T.Buffer((4,), "int32")):
          A[0] = 1
          for i in range(4):
              B[i] = A[i] + C[i]
          A[1] = C[0]
    expect:
      answer: {A: null, B: i, C: null}

  - id: sibling-loops
    probe: basic
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32"), C: T.Buffer((4,), "int32")):
          for i in range(4):
              for j in range(4):
                  B[j] = A[j]
              for k in range(4):
                  C[k] = B[k]
    expect:
      answer: {A: j, B: i, C: k}

  - id: written-around-a-read
    probe: basic
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              for j in range(4):
                  B[j] = A[j]
              A[i] = 0
    expect:
      answer: {A: i, B: j}

  - id: separate-nests
    probe: basic
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              B[i] = A[i]
          for j in range(4):
              B[j] = 0
          for k in range(4):
              B[k] = 1
    expect:
      answer: {A: i, B: null}

  - id: in-indices
    probe: nesting
    program: |
      @T.prim_func
      def main(
          A: T.Buffer((4,), "int32"),
          B: T.Buffer((4,), "int32"),
          I: T.Buffer((4,), "int32"),
          J: T.Buffer((4,), "int32"),
      ):
          for i in range(4):
              B[I[i]] = A[J[i]]
    expect:
      answer: {A: i, B: i, I: i, J: i}

  - id: in-predicates
    probe: nesting
    program: |
      @T.prim_func
      def main(
          A: T.Buffer((4,), "int32"),
          B: T.Buffer((4,), "int32"),
          P: T.Buffer((4,), "bool"),
          Q: T.Buffer((4,), "bool"),
      ):
          for i in range(4):
              B.vstore([i], A.vload([i], predicate=P[i]), predicate=Q[i])
    expect:
      answer: {A: i, B: i, P: i, Q: i}

  - id: in-loop-bounds
    probe: edge
    program: |
      @T.prim_func
      def main(B: T.Buffer((4,), "int32"), Low: T.Buffer((4,), "int32"), High: T.Buffer((4,), "int32")):
          for i in range(4):
              for j in range(Low[i], High[i]):
                  B[j] = 0
    expect:
      answer: {B: j, Low: i, High: i}

  - id: allocation-is-no-access
    probe: edge
    program: |
      @T.prim_func
      def main(Unused: T.Buffer((4,), "int32")):
          Tmp = T.alloc_buffer((4,), "int32")
          Spare = T.alloc_buffer((4,), "int32")
          for i in range(4):
              Tmp[i] = 0
    expect:
      answer: {Tmp: i}
