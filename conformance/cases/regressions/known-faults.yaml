cases:
  - id: faults/floordiv-near-int32-limits
    description: Floor division and modulo by a constant are exact over the whole int32 range, also when the dividend has a constant added to it.
    tags: [arith]
    clauses: [int-floordiv, int-floormod]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((6,), "int32"), Q: T.Buffer((6,), "int32"), R: T.Buffer((6,), "int32")):
          for i in range(6):
              Q[i] = (A[i] + 6) // 7
              R[i] = (A[i] + 6) % 7
    inputs:
      A: [-2147483648, -15, -1, 0, 29, 2147483641]
    expect:
      outputs:
        Q: [-306783378, -2, 0, 0, 5, 306783378]
        R: [4, 5, 5, 6, 0, 1]

  - id: faults/floormod-operand-signs
    description: Floor division rounds towards minus infinity and floor modulo takes the sign of the divisor, in values and in indices.
    tags: [arith, codegen]
    clauses: [int-floordiv, int-floormod]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((6,), "int32"), D: T.Buffer((6,), "int32"), Q: T.Buffer((6,), "int32"), R: T.Buffer((6,), "int32"), Rot: T.Buffer((6,), "int32")):
          for i in range(6):
              Q[i] = A[i] // D[i]
              R[i] = A[i] % D[i]
              Rot[i] = A[(i - 2) % 6]
    inputs:
      A: [7, -7, 7, -7, -6, 0]
      D: [3, 3, -3, -3, 3, -5]
    expect:
      outputs:
        Q: [2, -3, -3, 2, -2, 0]
        R: [1, 2, -2, -1, 0, 0]
        Rot: [-6, 0, 7, -7, 7, -7]

  - id: faults/nested-div-mod-index
    description: A chain of floor division, multiplication and modulo on a loop variable keeps the rounding of each step.
    tags: [arith]
    clauses: [int-floordiv, int-floormod]
    program: |
      @T.prim_func(s_tir=True)
      def main(B: T.Buffer((20,), "int32"), C: T.Buffer((20,), "int32")):
          for i in range(20):
              B[i] = i % 18 // 3 * 3 % 6
              C[i] = i // 2 * 2 - i % 2
    expect:
      outputs:
        B: [0, 0, 0, 3, 3, 3, 0, 0, 0, 3, 3, 3, 0, 0, 0, 3, 3, 3, 0, 0]
        C: [0, -1, 2, 1, 4, 3, 6, 5, 8, 7, 10, 9, 12, 11, 14, 13, 16, 15, 18, 17]

  - id: faults/min-max-negative-scale
    description: Taking a negative factor out of min or max swaps the two, whatever the sign of the constant bound.
    tags: [arith]
    clauses: [min-max]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((6,), "int32"), B: T.Buffer((3, 6), "int32")):
          for i in range(6):
              B[0, i] = T.min(A[i] * -3, -6)
              B[1, i] = T.max(A[i] * -3, 0)
              B[2, i] = T.min(A[i] * 3, -6)
    inputs:
      A: [-5, -2, 0, 1, 2, 4]
    expect:
      outputs:
        B: [[-6, -6, -6, -6, -6, -12], [15, 6, 0, 0, 0, 0], [-15, -6, -6, -6, -6, -6]]

  - id: faults/float-times-zero-minus-self
    description: For floats, x * 0 and x - x are NaN when x is infinite or NaN, so neither folds to zero.
    tags: [arith, float]
    clauses: [float-arithmetic]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "float32"), Z: T.Buffer((4,), "float32"), S: T.Buffer((4,), "float32")):
          for i in range(4):
              Z[i] = A[i] * T.float32(0.0)
              S[i] = A[i] - A[i]
    inputs:
      A: [1.5, .inf, -.inf, .nan]
    expect:
      outputs:
        Z: [0.0, .nan, .nan, .nan]
        S: [0.0, .nan, .nan, .nan]

  - id: faults/cast-to-bool
    description: A cast to bool is a comparison with zero, not a truncation; NaN is true, and true widens to 1.
    tags: [cast, bool]
    clauses: [cast-to-bool]
    program: |
      @T.prim_func(s_tir=True)
      def main(F: T.Buffer((5,), "float32"), N: T.Buffer((5,), "int64"), P: T.Buffer((5,), "bool"), W: T.Buffer((5,), "int32")):
          for i in range(5):
              P[i] = T.Cast("bool", F[i])
              W[i] = T.Cast("int32", T.Cast("bool", N[i]))
    inputs:
      F: [0.0, -0.0, 0.25, -2.0, .nan]
      N: [0, 2, 256, -1, 4294967296]
    expect:
      outputs:
        P: [false, false, true, true, true]
        W: [0, 1, 1, 1, 1]

  - id: faults/narrow-shift-wraps
    description: A left shift on an 8- or 16-bit integer drops the bits that leave the type before the next operation sees the value.
    tags: [codegen, narrow-int]
    clauses: [shifts]
    program: |
      @T.prim_func(s_tir=True)
      def main(U: T.Buffer((4,), "uint8"), H: T.Buffer((4,), "int16"), X: T.Buffer((4,), "uint8"), Y: T.Buffer((4,), "int16")):
          for i in range(4):
              X[i] = T.shift_right(T.shift_left(U[i], T.uint8(3)), T.uint8(2))
              Y[i] = T.shift_right(T.shift_left(H[i], T.int16(4)), T.int16(4))
    inputs:
      U: [1, 37, 200, 255]
      H: [5, 2047, 2048, 4095]
    expect:
      outputs:
        X: [2, 10, 16, 62]
        Y: [5, 2047, -2048, -1]

  - id: faults/float-literal-precision
    description: A float literal keeps every bit of its type in generated code.
    tags: [codegen, float]
    clauses: [literals]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "float32"), D: T.Buffer((2,), "float64"), B: T.Buffer((2,), "float32"), E: T.Buffer((2,), "float64")):
          for i in range(2):
              B[i] = A[i] * T.float32(1.0000001192092896)
              E[i] = D[i] * T.float64(0.30000000000000004)
    inputs:
      A: [1.0, -2.0]
      D: [1.0, -2.0]
    expect:
      outputs:
        B: [1.0000001192092896, -2.000000238418579]
        E: [0.30000000000000004, -0.6000000000000001]

  - id: faults/most-negative-literal
    description: The most negative int32 and int64 literals keep their value and their signed type.
    tags: [codegen, literal]
    clauses: [literals]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((3,), "int32"), L: T.Buffer((3,), "int64"), P: T.Buffer((2, 3), "bool"), B: T.Buffer((3,), "int32"), M: T.Buffer((3,), "int64")):
          for i in range(3):
              P[0, i] = A[i] > -2147483648
              P[1, i] = L[i] > T.int64(-9223372036854775808)
              B[i] = T.if_then_else(A[i] < 0, -2147483648, A[i])
              M[i] = T.if_then_else(L[i] < T.int64(0), T.int64(-9223372036854775808), L[i])
    inputs:
      A: [-2147483648, -1, 2147483647]
      L: [-9223372036854775808, -1, 9223372036854775807]
    expect:
      outputs:
        P: [[false, true, true], [false, true, true]]
        B: [-2147483648, -2147483648, 2147483647]
        M: [-9223372036854775808, -9223372036854775808, 9223372036854775807]

  - id: faults/c-reserved-names
    description: Buffers and variables may be named like C keywords, types, macros or library functions.
    tags: [codegen, names]
    clauses: [program-text]
    program: |
      @T.prim_func(s_tir=True)
      def main(double: T.Buffer((2, 2), "float32"), sqrtf: T.Buffer((2, 2), "float32"), int32_t: T.Buffer((2, 2), "int32")):
          for switch in range(2):
              for NULL in range(2):
                  sqrtf[switch, NULL] = T.sqrt(double[switch, NULL])
                  int32_t[switch, NULL] = switch * 10 + NULL
    inputs:
      double: [[1.0, 4.0], [9.0, 0.25]]
    expect:
      outputs:
        sqrtf: [[1.0, 2.0], [3.0, 0.5]]
        int32_t: [[0, 1], [10, 11]]

  - id: faults/right-operand-grouping
    description: Parentheses round a right operand are kept, also for float addition, which is not associative.
    tags: [codegen, float]
    clauses: [float-arithmetic]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "float32"), B: T.Buffer((2,), "float32"), C: T.Buffer((2,), "float32"), R: T.Buffer((3, 2), "float32")):
          for i in range(2):
              R[0, i] = A[i] - (B[i] - C[i])
              R[1, i] = A[i] + (B[i] + C[i])
              R[2, i] = A[i] / (B[i] * C[i])
    inputs:
      A: [100000000.0, 10.0]
      B: [-100000000.0, 4.0]
      C: [1.0, 2.0]
    expect:
      outputs:
        R: [[200000000.0, 8.0], [0.0, 16.0], [-1.0, 1.25]]

  - id: faults/if-then-else-lazy-lanes
    description: if_then_else evaluates only the chosen arm, lane by lane, inside a vectorized loop.
    tags: [vectorize, control]
    clauses: [if-then-else, loop-kinds]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), D: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in T.vectorized(4):
              B[i] = T.if_then_else(D[i] != 0, A[i] // D[i], 100)
    inputs:
      A: [9, -9, 14, 5]
      D: [2, 0, -4, 0]
    expect:
      outputs:
        B: [4, 100, -4, 100]

  - id: faults/guarded-division-not-hoisted
    description: A division that appears twice, each time under a guard on its divisor, is not computed ahead of the guards.
    tags: [cse, control]
    clauses: [if-then-else, pass-no-new-undefined]
    program: |
      @T.prim_func(s_tir=True)
      def main(B: T.Buffer((2,), "int32"), a: T.int32, d: T.int32):
          B[0] = T.if_then_else(d != 0, a // d, -1)
          B[1] = T.if_then_else(d != 0, a // d + 1, -2)
    inputs:
      a: 6
      d: 0
    expect:
      outputs:
        B: [-1, -2]

  - id: faults/let-snapshot-across-store
    description: A let binding holds the value loaded where it is bound, and a load after a store sees the new value.
    tags: [let, cse]
    clauses: [let-statement]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((6,), "int32"), B: T.Buffer((3,), "int32")):
          for i in range(3):
              old: T.let[T.int32] = A[i] * 2 + 1
              A[i] = A[5 - i]
              A[5 - i] = old
              B[i] = A[i] * 2 + 1
    inputs:
      A: [1, 2, 3, 4, 5, 6]
    expect:
      outputs:
        A: [6, 5, 4, 7, 5, 3]
        B: [13, 11, 9]

  - id: faults/branch-fact-after-store
    description: A branch condition that reads a buffer says nothing about that element after the branch has stored to it.
    tags: [simplify, control]
    clauses: [if]
    program: |
      @T.prim_func(s_tir=True)
      def main(N: T.Buffer((1,), "int32"), B: T.Buffer((5,), "int32")):
          if N[0] < 3:
              for i in range(5):
                  if N[0] < 3:
                      B[i] = N[0]
                      N[0] = N[0] + 1
    inputs:
      N: [1]
      B: [-1, -1, -1, -1, -1]
    expect:
      outputs:
        N: [3]
        B: [1, 2, -1, -1, -1]

  - id: faults/scratch-reuse-size-and-order
    description: Temporaries may share storage only when their lifetimes are disjoint and the storage is large enough for each.
    tags: [storage]
    clauses: [allocation]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((6,), "int32"), B: T.Buffer((6,), "int32")):
          P = T.alloc_buffer((4,), "int32")
          Q = T.alloc_buffer((6,), "int32")
          R = T.alloc_buffer((6,), "int32")
          S = T.alloc_buffer((6,), "int32")
          for i in range(4):
              P[i] = A[i] + 1
          for i in range(6):
              Q[i] = P[i % 4] * 2 + A[i]
          for i in range(6):
              R[i] = Q[5 - i] + i
          for i in range(6):
              S[i] = R[i] * 3
          for i in range(6):
              B[i] = S[i] - R[5 - i]
    inputs:
      A: [3, 1, 4, 1, 5, 9]
    expect:
      outputs:
        B: [23, 33, 4, 44, 13, 35]

  - id: faults/view-elem-offset
    description: The elem_offset of a two-dimensional view is added once, in elements, and a store through the view is visible through its parent.
    tags: [flatten, alias]
    clauses: [layout-address, aliases]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((12,), "int32"), B: T.Buffer((2, 3), "int32")):
          V = T.decl_buffer((2, 3), "int32", data=A.data, elem_offset=5)
          for i, j in T.grid(2, 3):
              B[i, j] = A[5 + i * 3 + j]
              V[i, j] = V[i, j] + i + 1
              B[i, j] = B[i, j] + A[5 + i * 3 + j]
    inputs:
      A: [0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110]
    expect:
      outputs:
        A: [0, 10, 20, 30, 40, 51, 61, 71, 82, 92, 102, 110]
        B: [[101, 121, 141], [162, 182, 202]]

  - id: faults/match-buffer-lower-rank
    description: A matched sub-buffer of lower rank addresses its source with the source's strides and the region's origin.
    tags: [match-buffer, block]
    clauses: [match-buffer]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2, 3, 4), "int32"), B: T.Buffer((2, 2, 2), "int32")):
          for n in range(2):
              with T.sblock("tile"):
                  vn = T.axis.spatial(2, n)
                  S = T.match_buffer(A[vn, 1:3, 2:4], (2, 2), "int32", offset_factor=1)
                  for i, j in T.grid(2, 2):
                      B[vn, i, j] = S[j, i]
    inputs:
      A: [[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]], [[12, 13, 14, 15], [16, 17, 18, 19], [20, 21, 22, 23]]]
    expect:
      outputs:
        B: [[[6, 10], [7, 11]], [[18, 22], [19, 23]]]

  - id: faults/vector-index-wraps-mid-vector
    description: A modulo or floor division of a vectorized index may wrap between two lanes of one vector.
    tags: [vectorize, arith]
    clauses: [loop-kinds, int-floormod]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((6,), "int32"), B: T.Buffer((3, 4), "int32")):
          for o in range(3):
              for v in T.vectorized(4):
                  B[o, v] = A[(o * 4 + v) % 6] + (o * 4 + v) // 6
    inputs:
      A: [10, 20, 30, 40, 50, 60]
    expect:
      outputs:
        B: [[10, 20, 30, 40], [50, 60, 11, 21], [31, 41, 51, 61]]

  - id: faults/empty-and-negative-extent
    description: A loop whose end is at or below its start runs zero times, also when it is unrolled or its bound is a parameter.
    tags: [loop, unroll, no-op]
    clauses: [for]
    program: |
      @T.prim_func(s_tir=True)
      def main(B: T.Buffer((4,), "int32"), n: T.int32):
          for i in T.unroll(4):
              for j in range(2 - i):
                  B[i] = B[i] + 1
          for k in range(n):
              B[3] = 99
    inputs:
      B: [10, 20, 30, 40]
      n: -2
    expect:
      outputs:
        B: [12, 21, 30, 40]

  - id: faults/reduction-init-under-predicate
    description: A block predicate guards the init statement as well as the update.
    tags: [reduction, block]
    clauses: [block-where, block-init]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((5, 3), "int32"), B: T.Buffer((8,), "int32")):
          for io, ii, k in T.grid(2, 4, 3):
              with T.sblock("sum"):
                  vi = T.axis.spatial(5, io * 4 + ii)
                  vk = T.axis.reduce(3, k)
                  T.where(io * 4 + ii < 5)
                  with T.init():
                      B[vi] = 0
                  B[vi] = B[vi] + A[vi, vk]
    inputs:
      A: [[-4, -3, -2], [-1, 0, 1], [2, 3, 4], [5, 6, 7], [8, 9, 10]]
      B: [77, 77, 77, 77, 77, 77, 77, 77]
    expect:
      outputs:
        B: [-9, 0, 9, 18, 27, 77, 77, 77]

  - id: faults/compact-guarded-halo
    description: Shrinking a temporary does not shift it by indices that a guard keeps from being read.
    tags: [compact, block]
    clauses: [block-allocs, if-then-else]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((6,), "int32"), B: T.Buffer((6,), "int32")):
          Sq = T.sblock_alloc_buffer((6,), "int32")
          for i in range(6):
              with T.sblock("square"):
                  vi = T.axis.spatial(6, i)
                  Sq[vi] = A[vi] * A[vi]
          for i, k in T.grid(6, 5):
              with T.sblock("window"):
                  vi, vk = T.axis.remap("SR", [i, k])
                  with T.init():
                      B[vi] = 0
                  B[vi] = B[vi] + T.if_then_else(2 <= vi + vk and vi + vk < 8, Sq[vi + vk - 2], 0)
    inputs:
      A: [1, 2, 3, 4, 5, 6]
    expect:
      outputs:
        B: [14, 30, 55, 90, 86, 77]

  - id: faults/partition-single-point
    description: Splitting a loop at its conditions keeps a branch that holds for exactly one iteration.
    tags: [partition, loop]
    clauses: [if, hints]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((7,), "int32"), B: T.Buffer((7,), "int32")):
          for i in range(7):
              if T.likely(i < 2):
                  B[i] = A[i]
              elif T.likely(i == 2):
                  B[i] = 0
              else:
                  B[i] = A[i - 1] * 10
    inputs:
      A: [1, 2, 3, 4, 5, 6, 7]
    expect:
      outputs:
        B: [1, 2, 0, 30, 40, 50, 60]
