cases:
  - id: two-updates
    probe: basic
    program: |
      @T.prim_func
      def main(S: T.Buffer((4,), "int32", scope="shared")):
          S[0] = S[0] + 1
          S[1] = S[1] + 1
    inputs: {S: [1, 2, 3, 0]}
    expect:
      answer: [1]
      outputs: {S: [2, 3, 3, 0]}

  - id: not-shared
    probe: basic
    program: |
      @T.prim_func
      def main(B: T.Buffer((4,), "int32")):
          B[0] = B[0] + 1
          B[1] = B[0] + 1
    inputs: {B: 0}
    expect:
      answer: []
      outputs: {B: [1, 2, 0, 0]}

  - id: different-buffers
    probe: basic
    program: |
      @T.prim_func
      def main(S: T.Buffer((4,), "int32", scope="shared"), U: T.Buffer((4,), "int32", scope="shared")):
          S[0] = S[0] + 1
          U[0] = U[0] + 1
    inputs: {S: [1, 2, 3, 0], U: [1, 2, 3, 0]}
    expect:
      answer: []
      outputs: {S: [2, 2, 3, 0], U: [2, 2, 3, 0]}

  - id: read-after-write
    probe: direction
    controls: [not-shared, different-buffers]
    program: |
      @T.prim_func
      def main(S: T.Buffer((4,), "int32", scope="shared")):
          S[0] = 5
          T.evaluate(S[0])
    inputs: {S: [1, 2, 3, 0]}
    expect:
      answer: [1]
      outputs: {S: [5, 2, 3, 0]}

  - id: write-after-read
    probe: direction
    controls: [not-shared, different-buffers]
    program: |
      @T.prim_func
      def main(S: T.Buffer((4,), "int32", scope="shared")):
          T.evaluate(S[0])
          S[0] = 5
    inputs: {S: [1, 2, 3, 0]}
    expect:
      answer: [1]
      outputs: {S: [5, 2, 3, 0]}

  - id: read-after-read
    probe: direction
    controls: [not-shared, different-buffers]
    program: |
      @T.prim_func
      def main(S: T.Buffer((4,), "int32", scope="shared"), B: T.Buffer((4,), "int32")):
          B[0] = S[0]
          B[1] = S[1]
    inputs: {S: [1, 2, 3, 0], B: 0}
    expect:
      answer: []
      outputs: {B: [1, 2, 0, 0]}

  - id: write-after-write
    probe: direction
    controls: [not-shared, different-buffers]
    program: |
      @T.prim_func
      def main(S: T.Buffer((4,), "int32", scope="shared")):
          S[0] = 5
          S[1] = 6
    inputs: {S: [1, 2, 3, 0]}
    expect:
      answer: []
      outputs: {S: [5, 6, 3, 0]}

  - id: index-of-store-is-read
    probe: direction
    controls: [not-shared, different-buffers]
    program: |
      @T.prim_func
      def main(S: T.Buffer((4,), "int32", scope="shared"), B: T.Buffer((4,), "int32")):
          B[0] = S[0]
          B[S[1]] = 7
    inputs: {S: [1, 2, 3, 0], B: 0}
    expect:
      answer: []
      outputs: {B: [1, 0, 7, 0]}

  - id: predicate-of-store-is-read
    probe: direction
    controls: [not-shared, different-buffers]
    program: |
      @T.prim_func
      def main(S: T.Buffer((4,), "int32", scope="shared"), B: T.Buffer((4,), "int32")):
          B[0] = S[0]
          B.vstore([1], 7, predicate=S[1] > 0)
    inputs: {S: [1, 2, 3, 0], B: 0}
    expect:
      answer: []
      outputs: {B: [1, 7, 0, 0]}

  - id: in-value-of-store
    probe: nesting
    program: |
      @T.prim_func
      def main(S: T.Buffer((4,), "int32", scope="shared"), B: T.Buffer((4,), "int32")):
          B[0] = S[0]
          S[0] = 5
          B[1] = S[0]
    inputs: {S: [1, 2, 3, 0], B: 0}
    expect:
      answer: [1, 3]
      outputs: {S: [5, 2, 3, 0], B: [1, 5, 0, 0]}

  - id: in-index-of-load
    probe: nesting
    program: |
      @T.prim_func
      def main(
          S: T.Buffer((4,), "int32", scope="shared"),
          U: T.Buffer((4,), "int32", scope="shared"),
          B: T.Buffer((4,), "int32"),
      ):
          S[0] = 3
          B[0] = U[S[1]]
    inputs: {S: [1, 2, 3, 0], U: [1, 2, 3, 0], B: 0}
    expect:
      answer: [1]
      outputs: {S: [3, 2, 3, 0], B: [3, 0, 0, 0]}

  - id: in-index-of-store
    probe: nesting
    program: |
      @T.prim_func
      def main(S: T.Buffer((4,), "int32", scope="shared"), B: T.Buffer((4,), "int32")):
          S[0] = 3
          B[S[0]] = 7
    inputs: {S: [1, 2, 3, 0], B: 0}
    expect:
      answer: [1]
      outputs: {S: [3, 2, 3, 0], B: [0, 0, 0, 7]}

  - id: in-predicates
    probe: nesting
    program: |
      @T.prim_func
      def main(
          S: T.Buffer((4,), "int32", scope="shared"),
          U: T.Buffer((4,), "int32", scope="shared"),
          B: T.Buffer((4,), "int32"),
      ):
          S[0] = 3
          B[0] = U.vload([1], predicate=S[0] > 0)
          U[0] = 4
          B.vstore([1], 7, predicate=U[0] > 0)
    inputs: {S: [1, 2, 3, 0], U: [1, 2, 3, 0], B: 0}
    expect:
      answer: [1, 3, 5]
      outputs: {S: [3, 2, 3, 0], U: [4, 2, 3, 0], B: [2, 7, 0, 0]}

  - id: masked
    probe: predicate
    program: |
      @T.prim_func
      def main(S: T.Buffer((4,), "int32", scope="shared"), B: T.Buffer((4,), "int32")):
          S.vstore([0], 5, predicate=B[0] > 0)
          B[1] = S.vload([0], predicate=B[0] > 0) + 1
    inputs: {S: [1, 2, 3, 0], B: 0}
    expect:
      answer: [1]
      outputs: {B: [0, 1, 0, 0]}

  - id: not-adjacent
    probe: edge
    program: |
      @T.prim_func
      def main(S: T.Buffer((4,), "int32", scope="shared"), B: T.Buffer((4,), "int32")):
          S[0] = 5
          B[1] = 1
          B[0] = S[0]
    inputs: {S: [1, 2, 3, 0], B: 0}
    expect:
      answer: [2]
      outputs: {S: [5, 2, 3, 0], B: [5, 1, 0, 0]}

  - id: a-barrier-clears-all
    probe: edge
    program: |
      @T.prim_func
      def main(
          S: T.Buffer((4,), "int32", scope="shared"),
          U: T.Buffer((4,), "int32", scope="shared"),
          B: T.Buffer((4,), "int32"),
      ):
          S[0] = 5
          U[0] = 6
          B[0] = S[0]
          B[1] = U[0]
    inputs: {S: [1, 2, 3, 0], U: [1, 2, 3, 0], B: 0}
    expect:
      answer: [2]
      outputs: {S: [5, 2, 3, 0], U: [6, 2, 3, 0], B: [5, 6, 0, 0]}

  - id: counts-after-its-barrier
    probe: edge
    program: |
      @T.prim_func
      def main(S: T.Buffer((4,), "int32", scope="shared"), B: T.Buffer((4,), "int32")):
          S[0] = 5
          B[0] = S[0]
          S[0] = 6
    inputs: {S: [1, 2, 3, 0], B: 0}
    expect:
      answer: [1, 3]
      outputs: {S: [6, 2, 3, 0], B: [5, 0, 0, 0]}

  - id: barrier-already-there
    probe: edge
    program: |
      @T.prim_func
      def main(S: T.Buffer((4,), "int32", scope="shared"), B: T.Buffer((4,), "int32")):
          S[0] = 5
          T.tvm_storage_sync("shared")
          B[0] = S[0]
          T.tvm_storage_sync("shared")
          S[0] = 6
    inputs: {S: [1, 2, 3, 0], B: 0}
    expect:
      answer: [1, 3]
      outputs: {S: [6, 2, 3, 0], B: [5, 0, 0, 0]}

  - id: loops-are-whole
    probe: edge
    program: |
      @T.prim_func
      def main(S: T.Buffer((4,), "int32", scope="shared"), B: T.Buffer((4,), "int32")):
          for i in range(2):
              S[i] = 5
              B[i] = S[i]
          if S[3] == 0:
              B[3] = 1
    inputs: {S: [1, 2, 3, 0], B: 0}
    expect:
      answer: [1]
      outputs: {S: [5, 5, 3, 0], B: [5, 5, 0, 1]}

  - id: allocation
    probe: edge
    program: |
      @T.prim_func
      def main(B: T.Buffer((4,), "int32")):
          Tmp = T.alloc_buffer((1,), "int32", scope="shared")
          Tmp[0] = 5
          B[0] = Tmp[0]
    inputs: {B: 0}
    expect:
      answer: [2]
      outputs: {B: [5, 0, 0, 0]}
