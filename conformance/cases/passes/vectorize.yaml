cases:
  - id: passes/vectorize/ramps
    description: An affine index becomes a ramp, and what all lanes share is broadcast.
    clauses: [pass-vectorize]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "int32"), B: T.Buffer((8,), "int32"), x: T.int32):
          T.func_attr({"tirx.noalias": True})
          for o in range(2):
              for i in T.vectorized(4):
                  B[o * 4 + i] = A[i * 2] + x * o
    inputs: {A: [0, 1, 2, 3, 4, 5, 6, 7], x: 10}
    passes: [vectorize]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((8,), "int32"), B: T.Buffer((8,), "int32"), x: T.int32):
            T.func_attr({"tirx.noalias": True})
            for o in range(2):
                B[T.Ramp(o * 4, 1, 4)] = A[T.Ramp(0, 2, 4)] + T.Broadcast(x * o, 4)
      outputs: {B: [0, 2, 4, 6, 10, 12, 14, 16]}

  - id: passes/vectorize/index-wraps
    description: A remainder is taken lane by lane, since it may wrap within the vector.
    clauses: [pass-vectorize]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "int32"), B: T.Buffer((4,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for i in T.vectorized(1, 5):
              B[i - 1] = A[i % 3]
    inputs: {A: [7, 8, 9]}
    passes: [vectorize]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((3,), "int32"), B: T.Buffer((4,), "int32")):
            T.func_attr({"tirx.noalias": True})
            B[T.Ramp(0, 1, 4)] = A[T.Ramp(1, 1, 4) % T.Broadcast(3, 4)]
      outputs: {B: [8, 9, 7, 8]}

  - id: passes/vectorize/block
    description: A block's axes become lets, and its predicate a mask.
    clauses: [pass-vectorize]
    program: |
      @T.prim_func(s_tir=True)
      def main(B: T.Buffer((2, 3), "int32")):
          for f in range(4):
              for i in T.vectorized(2):
                  with T.sblock("B"):
                      u = T.axis.spatial(2, f // 2)
                      v = T.axis.spatial(3, f % 2 * 2 + i)
                      T.where(f % 2 * 2 + i < 3)
                      B[u, v] = u
    passes: [vectorize]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((2, 3), "int32")):
            for f in range(4):
                mask: T.let = T.Ramp(f % 2 * 2, 1, 2) < T.Broadcast(3, 2)
                u: T.let = f // 2
                v: T.let = f % 2 * 2
                T.masked_store(B, T.Broadcast(u, 2), u, T.Ramp(v, 1, 2), mask)
      outputs: {B: [[0, 0, 0], [1, 1, 1]]}

  - id: passes/vectorize/branches
    description: Each branch runs under its mask, read once, and divides only in its own lanes.
    clauses: [pass-vectorize]
    program: |
      @T.prim_func
      def main(D: T.Buffer((4,), "int32")):
          for i in T.vectorized(4):
              if D[i] != 0:
                  D[i] = 6 // D[i]
              else:
                  D[i] = 100
    inputs: {D: [2, 0, 7, -3]}
    passes: [vectorize]
    expect:
      ir: |
        @T.prim_func
        def main(D: T.Buffer((4,), "int32")):
            taken: T.let = D[T.Ramp(0, 1, 4)] != T.Broadcast(0, 4)
            T.masked_store(D, T.if_then_else(taken, T.Broadcast(6, 4) // D[T.Ramp(0, 1, 4)], T.Broadcast(0, 4)), T.Ramp(0, 1, 4), taken)
            others: T.let = not taken
            T.masked_store(D, T.Broadcast(100, 4), T.Ramp(0, 1, 4), others)
      outputs: {D: [3, 100, 0, -2]}

  - id: passes/vectorize/shared-value-under-a-mask
    description: A division that all lanes share is not evaluated if no lane is running.
    clauses: [pass-vectorize]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32"), d: T.int32):
          for i in T.vectorized(2):
              if i < d:
                  B[i] = 6 // d
    inputs: {B: 9, d: 0}
    passes: [vectorize]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((2,), "int32"), d: T.int32):
            mask: T.let = T.Ramp(0, 1, 2) < T.Broadcast(d, 2)
            T.masked_store(B, T.if_then_else(mask, T.Broadcast(6 // d, 2), T.Broadcast(0, 2)), T.Ramp(0, 1, 2), mask)
      outputs: {B: [9, 9]}

  - id: passes/vectorize/lane-zero-would-overflow
    description: In a lazy arm, a sum that overflows in lane 0 does not become the base of a ramp.
    clauses: [pass-vectorize]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32"), x: T.int32):
          for i in T.vectorized(-1, 1):
              B[i + 1] = T.if_then_else(i >= 0, i + x, 0)
    inputs: {x: -2147483648}
    passes: [vectorize]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((2,), "int32"), x: T.int32):
            B[T.Ramp(0, 1, 2)] = T.if_then_else(T.Ramp(-1, 1, 2) >= T.Broadcast(0, 2), T.Ramp(-1, 1, 2) + T.Broadcast(x, 2), T.Broadcast(0, 2))
      outputs: {B: [0, -2147483648]}

  - id: passes/vectorize/private-accumulator
    description: An allocation in the body gains an axis of lanes, and an inner loop stays.
    clauses: [pass-vectorize]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 2), "int32"), B: T.Buffer((2,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for i in T.vectorized(2):
              S = T.alloc_buffer((1,), "int32")
              S[0] = 0
              for k in range(2):
                  S[0] = S[0] + A[k, i]
              B[i] = S[0]
    inputs: {A: [[1, 2], [30, 40]]}
    passes: [vectorize]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 2), "int32"), B: T.Buffer((2,), "int32")):
            T.func_attr({"tirx.noalias": True})
            S = T.alloc_buffer((1, 2), "int32")
            S[0, T.Ramp(0, 1, 2)] = T.Broadcast(0, 2)
            for k in range(2):
                S[0, T.Ramp(0, 1, 2)] = S[0, T.Ramp(0, 1, 2)] + A[k, T.Ramp(0, 1, 2)]
            B[T.Ramp(0, 1, 2)] = S[0, T.Ramp(0, 1, 2)]
      outputs: {B: [31, 42]}

  - id: passes/vectorize/reads-ahead
    description: Each element is read before a later iteration writes it, and a vector keeps that order.
    clauses: [pass-vectorize]
    allow: [data-race]
    program: |
      @T.prim_func
      def main(A: T.Buffer((5,), "int32")):
          for i in T.vectorized(4):
              A[i] = A[i + 1]
    inputs: {A: [1, 2, 3, 4, 5]}
    passes: [vectorize]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((5,), "int32")):
            A[T.Ramp(0, 1, 4)] = A[T.Ramp(1, 1, 4)]
      outputs: {A: [2, 3, 4, 5, 5]}

  - id: passes/vectorize/scatter
    description: Lanes are stored in ascending order, so the last of equal indices remains.
    clauses: [pass-vectorize]
    allow: [data-race]
    program: |
      @T.prim_func
      def main(N: T.Buffer((3,), "int32"), B: T.Buffer((2,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for i in T.vectorized(3):
              B[N[i]] = i
    inputs: {N: [1, 0, 1]}
    passes: [vectorize]
    expect:
      ir: |
        @T.prim_func
        def main(N: T.Buffer((3,), "int32"), B: T.Buffer((2,), "int32")):
            T.func_attr({"tirx.noalias": True})
            B[N[T.Ramp(0, 1, 3)]] = T.Ramp(0, 1, 3)
      outputs: {B: [1, 2]}

  - id: passes/vectorize/reads-behind
    description: Each iteration reads what the last one wrote.
    clauses: [pass-vectorize-holds-back]
    allow: [data-race]
    program: |
      @T.prim_func
      def main(A: T.Buffer((5,), "int32")):
          for i in T.vectorized(4):
              A[i + 1] = A[i]
    inputs: {A: [1, 2, 3, 4, 5]}
    passes: [vectorize]
    expect:
      ir: unchanged
      outputs: {A: [1, 1, 1, 1, 1]}

  - id: passes/vectorize/reduction
    description: All iterations update one element.
    clauses: [pass-vectorize-holds-back]
    allow: [data-race]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), S: T.Buffer((1,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for i in T.vectorized(4):
              S[0] = S[0] + A[i]
    inputs: {A: [1, 2, 3, 4], S: [0]}
    passes: [vectorize]
    expect:
      ir: unchanged
      outputs: {S: [10]}

  - id: passes/vectorize/histogram
    description: Indices from memory may repeat.
    clauses: [pass-vectorize-holds-back]
    allow: [data-race]
    program: |
      @T.prim_func
      def main(N: T.Buffer((3,), "int32"), H: T.Buffer((2,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for i in T.vectorized(3):
              H[N[i]] = H[N[i]] + 1
    inputs: {N: [1, 0, 1], H: 0}
    passes: [vectorize]
    expect:
      ir: unchanged
      outputs: {H: [1, 2]}

  - id: passes/vectorize/parameters-may-overlap
    description: Without noalias, one parameter may start an element into another.
    clauses: [pass-vectorize-holds-back]
    allow: [data-race]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((3,), "int32")):
          for i in T.vectorized(3):
              B[i] = A[i]
    inputs: {A: [1, 2, 3, 4], B: {alias: A, byte_offset: 4}}
    passes: [vectorize]
    expect:
      ir: unchanged
      outputs: {A: [1, 1, 1, 1]}

  - id: passes/vectorize/bytes-of-a-word
    description: An iteration reads a byte of the word that an earlier one wrote.
    clauses: [pass-vectorize-holds-back]
    allow: [data-race]
    program: |
      @T.prim_func
      def main(Bytes: T.Buffer((8,), "uint8")):
          W = T.view(Bytes, 0, (2,), "int32")
          for i in T.vectorized(2):
              W[i] = T.Cast("int32", Bytes[i]) + 256
    inputs: {Bytes: 0}
    passes: [vectorize]
    expect:
      ir: unchanged
      outputs: {Bytes: [0, 1, 0, 0, 1, 1, 0, 0]}

  - id: passes/vectorize/order-across-an-inner-loop
    description: With a loop inside, a lane reads ahead of a write only in the first trip.
    clauses: [pass-vectorize-holds-back]
    allow: [data-race]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "int32")):
          for i in T.vectorized(2):
              for k in range(2):
                  A[i] = A[i + 1] + 1
    inputs: {A: [0, 10, 20]}
    passes: [vectorize]
    expect:
      ir: unchanged
      outputs: {A: [11, 21, 20]}

  - id: passes/vectorize/lanes-unknown
    description: The number of lanes must be a constant.
    clauses: [pass-vectorize-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((3,), "int32"), n: T.int32):
          for i in T.vectorized(n):
              B[i] = i
    inputs: {B: 9, n: 2}
    passes: [vectorize]
    expect:
      ir: unchanged
      outputs: {B: [0, 1, 9]}

  - id: passes/vectorize/not-the-last-index
    description: Only the last index can be a vector.
    clauses: [pass-vectorize-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2, 2), "int32")):
          for i in T.vectorized(2):
              B[i, 0] = 1
    inputs: {B: 0}
    passes: [vectorize]
    expect:
      ir: unchanged
      outputs: {B: [[1, 0], [1, 0]]}

  - id: passes/vectorize/inner-bounds-differ
    description: An inner loop must run equally often in every lane.
    clauses: [pass-vectorize-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          for i in T.vectorized(2):
              for k in range(i + 1):
                  B[i] = k
    passes: [vectorize]
    expect:
      ir: unchanged
      outputs: {B: [0, 1]}

  - id: passes/vectorize/break
    description: A jump has no vector form.
    clauses: [pass-vectorize-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((3,), "int32")):
          for i in T.vectorized(3):
              if i == 1:
                  break
              B[i] = 1
    inputs: {B: 0}
    passes: [vectorize]
    expect:
      ir: unchanged
      outputs: {B: [1, 0, 0]}

  - id: passes/vectorize/assert
    description: An assertion has no vector form.
    clauses: [pass-vectorize-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          for i in T.vectorized(2):
              assert B[i] > 0, "positive"
              B[i] = i
    inputs: {B: 1}
    passes: [vectorize]
    expect:
      ir: unchanged
      outputs: {B: [0, 1]}

  - id: passes/vectorize/serial
    description: A loop that is not marked stays.
    clauses: [pass-vectorize-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          for i in range(2):
              B[i] = i
    passes: [vectorize]
    expect:
      ir: unchanged
      outputs: {B: [0, 1]}

  - id: passes/vectorize/narrow-sum-wraps
    description: A sum in a type that wraps is taken lane by lane, and a widened index stays a ramp.
    clauses: [pass-vectorize]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          for i in T.vectorized(2):
              B[T.Cast("int64", i)] = T.Cast("int32", T.Cast("int8", i) + T.int8(127))
    passes: [vectorize]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((2,), "int32")):
            B[T.Ramp(T.int64(0), T.int64(1), 2)] = T.Cast("int32x2", T.Cast("int8x2", T.Ramp(0, 1, 2)) + T.Broadcast(T.int8(127), 2))
      outputs: {B: [127, -128]}

  - id: passes/vectorize/lazy-operand
    description: The right operand of a lazy operator is as lazy as an arm, at any depth.
    clauses: [pass-vectorize]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32"), x: T.int32):
          for i in T.vectorized(-1, 1):
              B[i + 1] = T.Cast("int32", i >= 0 and i + x < 0)
    inputs: {x: -2147483648}
    passes: [vectorize]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((2,), "int32"), x: T.int32):
            B[T.Ramp(0, 1, 2)] = T.Cast("int32x2", T.Ramp(-1, 1, 2) >= T.Broadcast(0, 2) and T.Ramp(-1, 1, 2) + T.Broadcast(x, 2) < T.Broadcast(0, 2))
      outputs: {B: [0, 1]}

  - id: passes/vectorize/masked-let
    description: A let that is zero in masked-off lanes gives no bounds to what uses it.
    clauses: [pass-vectorize]
    program: |
      @T.prim_func
      def main(D: T.Buffer((2,), "int32")):
          for i in T.vectorized(2):
              if i > 0:
                  d: T.let = D[i] % 4 + 1
                  D[i] = 8 // d
    inputs: {D: [5, 5]}
    passes: [vectorize]
    expect:
      ir: |
        @T.prim_func
        def main(D: T.Buffer((2,), "int32")):
            mask: T.let = T.Ramp(0, 1, 2) > T.Broadcast(0, 2)
            d: T.let = T.if_then_else(mask, D[T.Ramp(0, 1, 2)] % T.Broadcast(4, 2) + T.Broadcast(1, 2), T.Broadcast(0, 2))
            T.masked_store(D, T.if_then_else(mask, T.Broadcast(8, 2) // d, T.Broadcast(0, 2)), T.Ramp(0, 1, 2), mask)
      outputs: {D: [5, 4]}

  - id: passes/vectorize/one-element
    description: All lanes may store to one element, and the last remains.
    clauses: [pass-vectorize]
    allow: [data-race]
    program: |
      @T.prim_func
      def main(B: T.Buffer((1,), "int32")):
          for i in T.vectorized(3):
              B[0] = i
    passes: [vectorize]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((1,), "int32")):
            B[T.Broadcast(0, 3)] = T.Ramp(0, 1, 3)
      outputs: {B: [2]}

  - id: passes/vectorize/nested
    description: Of two vectorized loops, the inner one gets the lanes.
    clauses: [pass-vectorize]
    program: |
      @T.prim_func
      def main(B: T.Buffer((4,), "int32")):
          for o in T.vectorized(2):
              for i in T.vectorized(2):
                  B[o * 2 + i] = o
    passes: [vectorize]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((4,), "int32")):
            for o in T.vectorized(2):
                B[T.Ramp(o * 2, 1, 2)] = T.Broadcast(o, 2)
      outputs: {B: [0, 0, 1, 1]}

  - id: passes/vectorize/no-iterations
    description: A vector has at least one lane, and at most 1,024.
    clauses: [pass-vectorize-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((1025,), "uint8")):
          for i in T.vectorized(0):
              B[i] = T.uint8(0)
          for i in T.vectorized(1025):
              B[i] = T.uint8(1)
    passes: [vectorize]
    expect:
      ir: unchanged

  - id: passes/vectorize/already-a-vector
    description: There are no vectors of vectors.
    clauses: [pass-vectorize-holds-back]
    allow: [data-race]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2, 2), "int32")):
          for i in T.vectorized(2):
              B[0, T.Ramp(0, 1, 2)] = T.Broadcast(i, 2)
    inputs: {B: 0}
    passes: [vectorize]
    expect:
      ir: unchanged
      outputs: {B: [[1, 1], [0, 0]]}

  - id: passes/vectorize/outer-scalar
    description: A scalar that is defined outside the loop has no lanes.
    clauses: [pass-vectorize-holds-back]
    allow: [data-race]
    program: |
      @T.prim_func
      def main(B: T.Buffer((1,), "int32")):
          S = T.alloc_buffer((), "int32")
          for i in T.vectorized(2):
              S[()] = i
          B[0] = S[()]
    passes: [vectorize]
    expect:
      ir: unchanged
      outputs: {B: [1]}

  - id: passes/vectorize/allocation-differs
    description: An allocation whose size differs between lanes cannot gain an axis.
    clauses: [pass-vectorize-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          for i in T.vectorized(2):
              S = T.alloc_buffer((i + 1,), "int32")
              S[0] = i
              B[i] = S[0]
    passes: [vectorize]
    expect:
      ir: unchanged
      outputs: {B: [0, 1]}

  - id: passes/vectorize/strided-allocation
    description: An allocation with strides of its own cannot gain an axis.
    clauses: [pass-vectorize-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          for i in T.vectorized(2):
              S = T.alloc_buffer((2,), "int32", strides=(3,))
              S[1] = i
              B[i] = S[1]
    passes: [vectorize]
    expect:
      ir: unchanged
      outputs: {B: [0, 1]}

  - id: passes/vectorize/match
    description: A block with a match stays.
    clauses: [pass-vectorize-holds-back]
    program: |
      @T.prim_func(s_tir=True)
      def main(B: T.Buffer((2,), "int32")):
          for i in T.vectorized(2):
              with T.sblock("B"):
                  S = T.match_buffer(B[0:2], (2,), "int32")
                  S[i] = i
    passes: [vectorize]
    expect:
      ir: unchanged
      outputs: {B: [0, 1]}

  - id: passes/vectorize/inner-start-differs
    description: An inner loop must start at the same place in every lane.
    clauses: [pass-vectorize-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          for i in T.vectorized(2):
              for k in range(i, 2):
                  B[i] = B[i] + 1
    inputs: {B: 0}
    passes: [vectorize]
    expect:
      ir: unchanged
      outputs: {B: [2, 1]}

  - id: passes/vectorize/nested-guard
    description: The inner condition is evaluated only in the lanes that the outer one lets through. Lane 3 would divide by 0.
    clauses: [pass-vectorize]
    program: |
      @T.prim_func
      def main(D: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in T.vectorized(4):
              if D[i] != 0:
                  if 6 // D[i] > 2:
                      B[i] = 1
    inputs: {D: [1, 2, 3, 0], B: 9}
    passes: [vectorize]
    expect: {outputs: {B: [1, 1, 9, 9]}}

  - id: passes/vectorize/nested-else
    description: An inner `else` runs only in the lanes that the outer branch chose.
    clauses: [pass-vectorize]
    program: |
      @T.prim_func
      def main(B: T.Buffer((4,), "int32")):
          for i in T.vectorized(4):
              if i < 2:
                  if i == 0:
                      B[i] = 1
                  else:
                      B[i] = 2
    inputs: {B: 9}
    passes: [vectorize]
    expect:
      outputs: {B: [1, 2, 9, 9]}
