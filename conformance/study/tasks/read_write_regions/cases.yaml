cases:
  - id: update
    probe: basic
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          for i in range(1, 3):
              A[i] = A[i] + 1
    arguments: {either: true}
    expect:
      answer: {A: [[1, 2]]}

  - id: union
    probe: basic
    program: |
      @T.prim_func
      def main(A: T.Buffer((4, 8), "int32")):
          A[2, 1] = A[2, 1] + 1
          for i in range(3, 6):
              A[0, i] = A[0, i] + 1
          A[1, 2] = A[1, 2] + 1
    expect:
      answer: {reads: {A: [[0, 2], [1, 5]]}, writes: {A: [[0, 2], [1, 5]]}}

  - id: only-read-and-only-written
    probe: direction
    controls: [update]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              T.evaluate(A[i + 1])
              B[i] = 0
    expect:
      answer: {reads: {A: [[1, 4]]}, writes: {B: [[0, 3]]}}

  - id: read-and-written-apart
    probe: direction
    controls: [update]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "int32")):
          for i in range(4):
              T.evaluate(A[i + 4])
              A[i] = 0
    expect:
      answer: {reads: {A: [[4, 7]]}, writes: {A: [[0, 3]]}}

  - id: indirect-update
    probe: edge
    program: |
      @T.prim_func
      def main(B: T.Buffer((8,), "int32"), I: T.Buffer((4,), "int32")):
          I[1] = I[1] + 1
          B[I[1]] = B[I[1]] + 1
    arguments: {either: true}
    expect:
      answer: {B: [[0, 7]], I: [[1, 1]]}

  - id: index-of-store-is-read
    probe: direction
    controls: [indirect-update]
    program: |
      @T.prim_func
      def main(B: T.Buffer((8,), "int32"), I: T.Buffer((4,), "int32")):
          B[I[1]] = 0
          T.evaluate(I[1])
    expect:
      answer: {reads: {I: [[1, 1]]}, writes: {B: [[0, 7]]}}

  - id: masked-update
    probe: predicate
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), k: T.int32):
          A.vstore([1], A.vload([1], predicate=k > 0), predicate=k > 0)
    arguments: {either: true}
    expect:
      answer: {A: [[1, 1]]}

  - id: predicate-of-store-is-read
    probe: direction
    controls: [masked-update]
    program: |
      @T.prim_func
      def main(B: T.Buffer((4,), "int32"), P: T.Buffer((4,), "bool")):
          B.vstore([1], 0, predicate=P[2])
          T.evaluate(P[2])
    expect:
      answer: {reads: {P: [[2, 2]]}, writes: {B: [[1, 1]]}}

  - id: in-value-of-store
    probe: nesting
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "int32")):
          for i in range(4):
              A[i] = A[i + 4]
    expect:
      answer: {reads: {A: [[4, 7]]}, writes: {A: [[0, 3]]}}

  - id: in-indices
    probe: nesting
    program: |
      @T.prim_func
      def main(
          A: T.Buffer((8,), "int32"),
          B: T.Buffer((6,), "int32"),
          I: T.Buffer((4,), "int32"),
          J: T.Buffer((4,), "int32"),
      ):
          B[I[1]] = A[J[2]]
    expect:
      answer: {reads: {A: [[0, 7]], I: [[1, 1]], J: [[2, 2]]}, writes: {B: [[0, 5]]}}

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
          B.vstore([0], A.vload([1], predicate=P[2]), predicate=Q[3])
    expect:
      answer: {reads: {A: [[1, 1]], P: [[2, 2]], Q: [[3, 3]]}, writes: {B: [[0, 0]]}}

  - id: not-clipped
    probe: edge
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          for i in range(4):
              if i < 0:
                  A[i * 2 - 1] = A[i * 2 - 1]
    expect:
      answer: {reads: {A: [[-1, 5]]}, writes: {A: [[-1, 5]]}}

  - id: vector-and-rank-0
    probe: edge
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 8), "int32"), S: T.Buffer((), "int32")):
          A[1, T.Ramp(1, 2, 4)] = T.Broadcast(S[()], 4)
    expect:
      answer: {reads: {S: []}, writes: {A: [[1, 1], [1, 7]]}}

  - id: in-control-flow
    probe: edge
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32"), C: T.Buffer((4,), "int32")):
          for i in range(A[1]):
              if C[2] > 0:
                  B[i] = 0
    expect:
      answer: {reads: {A: [[1, 1]], C: [[2, 2]]}, writes: {B: [[0, 3]]}}
