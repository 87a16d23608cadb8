cases:
  - id: within
    probe: basic
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              B[i] = A[3 - i]
    expect:
      answer: []

  - id: load-past-the-end
    probe: basic
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              B[i] = A[i + 1]
    expect:
      answer: [[A, 0]]

  - id: store-past-the-end
    probe: basic
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              B[i + 1] = A[i]
    expect:
      answer: [[B, 0]]

  - id: below-zero
    probe: basic
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              B[i - 1] = A[2 - i]
    expect:
      answer: [[A, 0], [B, 0]]

  - id: each-axis
    probe: basic
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((4, 2), "int32")):
          for i, j in T.grid(4, 2):
              B[j, i] = A[i, j]
    expect:
      answer: [[A, 0], [B, 1]]

  - id: in-index-of-load
    probe: nesting
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), I: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              B[i] = A[I[i + 1]]
    expect:
      answer: [[I, 0]]

  - id: in-index-of-store
    probe: nesting
    program: |
      @T.prim_func
      def main(I: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              B[I[i * 2]] = 0
    expect:
      answer: [[I, 0]]

  - id: in-predicates
    probe: nesting
    program: |
      @T.prim_func
      def main(
          A: T.Buffer((4,), "int32"),
          B: T.Buffer((4,), "int32"),
          P: T.Buffer((4,), "int32"),
          Q: T.Buffer((4,), "int32"),
      ):
          B.vstore([0], A.vload([0], predicate=P[4] > 0), predicate=Q[4] > 0)
    expect:
      answer: [[P, 0], [Q, 0]]

  - id: masked
    probe: predicate
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(5):
              B.vstore([i], A.vload([i], predicate=i < 4), predicate=i < 4)
    expect:
      answer: []

  - id: inside-a-masked-access
    probe: predicate
    program: |
      @T.prim_func
      def main(
          A: T.Buffer((4,), "int32"),
          B: T.Buffer((4,), "int32"),
          I: T.Buffer((4,), "int32"),
          J: T.Buffer((4,), "int32"),
          V: T.Buffer((4,), "int32"),
          k: T.int32,
      ):
          B.vstore([I[4]], V[4] + A.vload([J[4]], predicate=k > 0), predicate=k > 0)
    expect:
      answer: [[I, 0], [J, 0], [V, 0]]

  - id: no-interval
    probe: edge
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4, 4), "int32"), k: T.int32):
          B[k, 4] = A[k]
    expect:
      answer: [[B, 1]]

  - id: guarded
    probe: edge
    program: |
      @T.prim_func
      def main(B: T.Buffer((4,), "int32")):
          for i in range(5):
              if i < 4:
                  B[i] = 0
    expect:
      answer: [[B, 0]]

  - id: vector
    probe: edge
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          B[T.Ramp(0, 1, 4)] = A[T.Ramp(1, 1, 4)]
    expect:
      answer: [[A, 0]]

  - id: in-control-flow
    probe: edge
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32"), C: T.Buffer((4,), "int32")):
          for i in range(A[4]):
              if C[-1] > 0:
                  B[0] = 0
    expect:
      answer: [[A, 0], [C, 0]]
