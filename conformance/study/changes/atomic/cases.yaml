# Each `+=` is an atomic update. A case fails only by a wrong answer: leaving an update alone, where that is safe, passes.
format: 1

replace_buffer:
  - id: updated
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), N: T.Buffer((4,), "int32")):
          X[1] += X[0]
    arguments: {replacements: {X: N}}
    inputs: {X: [1, 2, 3, 4], N: [10, 20, 30, 40]}
    expect: {outputs: {N: [10, 30, 30, 40]}}

flatten_buffers:
  - id: updated
    program: |
      @T.prim_func
      def main(M: T.Buffer((2, 2), "int32")):
          M[1, 0] += M[0, 1]
    inputs: {M: [1, 2, 3, 4]}
    expect: {answer: {M: [4]}, outputs: {M: [1, 2, 5, 4]}}

lower_views:
  - id: updated
    program: |
      @T.prim_func
      def main(V: T.Buffer((2,), "int32"), S: T.Buffer((4,), "int32")):
          V[1] += 5
    arguments: {views: {V: {source: S, offsets: [2]}}}
    inputs: {V: 0, S: [1, 2, 3, 4]}
    expect: {outputs: {S: [1, 2, 3, 9]}}

find_out_of_bounds:
  - id: updated
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              A[i + 1] += B[i]
    expect: {answer: [[A, 0]]}

allocation_scope:
  - id: updated-outside
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          for i in range(4):
              for j in range(4):
                  A[j] = j
              A[i] += 1
    expect: {answer: {A: i}}

read_write_regions:
  - id: updated
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(2):
              A[i + 1] += B[i]
    expect: {answer: {reads: {A: [[1, 2]], B: [[0, 1]]}, writes: {A: [[1, 2]]}}}

double_buffer:
  - id: updated
    program: |
      @T.prim_func
      def main(X: T.Buffer((1,), "int32")):
          for i in range(3):
              X[0] += 1
    arguments: {buffer: X, loop: i}
    inputs: {X: [[10], [20]]}
    expect: {answer: {X: [2, 1]}, outputs: {X: [[12], [13]]}}

change_storage_type:
  - id: updated
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32")):
          X[1] += 5
    arguments: {buffer: X, dtype: int64}
    inputs: {X: [1, 2, 3, 4]}
    expect: {answer: {X: int64}, outputs: {X: [1, 7, 3, 4]}}
  - id: updated-in-the-old-type
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32")):
          X[1] += 1
    arguments: {buffer: X, dtype: float32}
    inputs: {X: [0, 2.5, 0, 0]}
    expect: {answer: {X: float32}, outputs: {X: [0, 3, 0, 0]}}

insert_barriers:
  - id: between-a-write-and-a-read
    program: |
      @T.prim_func
      def main(B: T.Buffer((4,), "int32")):
          S = T.alloc_buffer((1,), "int32", scope="shared")
          S[0] = 1
          S[0] += 2
          B[0] = S[0]
    inputs: {B: 0}
    expect: {answer: [2, 4], outputs: {B: [3, 0, 0, 0]}}

simplify_accesses:
  - id: doubled
    program: |
      @T.prim_func
      def main(K: T.Buffer((4,), "int32"), A: T.Buffer((4,), "int32")):
          A[1] += A[1]
          A[2] += K[1]
    arguments: {table: K, values: [5, 6, 7, 8]}
    inputs: {K: [5, 6, 7, 8], A: [1, 2, 3, 4]}
    expect: {answer: [A, A], outputs: {A: [1, 4, 9, 4]}}

cache_read:
  - id: updated
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), N: T.Buffer((4,), "int32")):
          X[0] += X[1]
    arguments: {buffer: X, cache: N}
    inputs: {X: [1, 2, 3, 4], N: [1, 2, 3, 4]}
    expect: {outputs: {X: [3, 2, 3, 4]}}

inline_producer:
  - id: in-an-increment
    program: |
      @T.prim_func
      def main(X: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for v in range(4):
              X[v] = v * 10
          for i in range(4):
              B[i] += X[i]
    inputs: {X: 0, B: [1, 2, 3, 4]}
    expect: {outputs: {B: [1, 12, 23, 34]}}

is_pure:
  - id: updated
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          A[0] += 1
    expect: {answer: false}

remove_undef_stores:
  - id: beside-a-marker
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          A[0] = T.undef()
          A[1] += 5
    inputs: {A: [1, 2, 3, 4]}
    expect: {answer: [store A], outputs: {A: [1, 7, 3, 4]}}
