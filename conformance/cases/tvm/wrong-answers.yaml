# Programs on which TVM 0.27 gives a wrong answer or crashes. See docs/tvm.md.
cases:
  - id: tvm/nan-not-equal
    description: NaN differs from every number. TVM says that it does not.
    tags: [tvm]
    clauses: [comparisons]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "float32"), R: T.Buffer((1,), "bool")):
          R[0] = A[0] != A[1]
    inputs: {A: [.nan, 1.0]}
    expect:
      outputs: {R: [true]}

  - id: tvm/clz-of-zero
    description: Zero has as many leading zeros as its type has bits. TVM gives any value.
    tags: [tvm]
    clauses: [bit-operations]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((1,), "int32"), R: T.Buffer((1,), "int32")):
          R[0] = T.clz(A[0])
    inputs: {A: [0]}
    expect:
      outputs: {R: [32]}

  - id: tvm/least-modulo-minus-one
    description: The least int32 is a multiple of -1. TVM dies of SIGFPE.
    tags: [tvm]
    clauses: [int-floormod]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "int32"), R: T.Buffer((1,), "int32")):
          R[0] = A[0] % A[1]
    inputs: {A: [-2147483648, -1]}
    expect:
      outputs: {R: [0]}

  - id: tvm/narrow-ramp-cast
    description: The lanes of a uint8 ramp wrap before they are widened. TVM widens first, and gives 256 and 259.
    tags: [tvm]
    clauses: [int-wrap, vector-constructors]
    program: |
      @T.prim_func(s_tir=True)
      def main(R: T.Buffer((4,), "int32"), n: T.uint8):
          R[T.Ramp(0, 1, 4)] = T.Cast("int32x4", T.Ramp(n, T.uint8(3), 4))
    inputs: {n: 250}
    expect:
      outputs: {R: [250, 253, 0, 3]}

  - id: tvm/loop-longer-than-its-type
    description: A loop from -128 to 127 runs 255 times. TVM computes the count in int8, and runs none.
    tags: [tvm]
    clauses: [for]
    program: |
      @T.prim_func(s_tir=True)
      def main(R: T.Buffer((1,), "int32"), a: T.int8, b: T.int8):
          for i in range(a, b):
              R[0] = R[0] + 1
    inputs: {R: [0], a: -128, b: 127}
    expect:
      outputs: {R: [255]}

  - id: tvm/loop-start-read-again
    description: A loop's start is read once. TVM reads it again on each iteration.
    tags: [tvm]
    clauses: [for]
    program: |
      @T.prim_func(s_tir=True)
      def main(N: T.Buffer((1,), "int32"), R: T.Buffer((4,), "int32")):
          for i in range(N[0], 3):
              N[0] = 0
              R[i] = i + 10
    inputs: {N: [1], R: [0, 0, 0, 0]}
    expect:
      outputs: {R: [0, 11, 12, 0]}

  - id: tvm/allocation-shared-by-lanes
    description: Each iteration has its own allocation. In a vectorized loop, TVM gives all lanes the same one.
    tags: [tvm]
    clauses: [allocation, loop-kinds]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2, 2), "int32"), R: T.Buffer((2,), "int32")):
          for i in T.vectorized(2):
              S = T.alloc_buffer((1,), "int32")
              S[0] = 0
              for k in range(2):
                  S[0] = S[0] + A[k, i]
              R[i] = S[0]
    inputs: {A: [[1, 2], [30, 40]]}
    expect:
      outputs: {R: [31, 42]}

  - id: tvm/storage-reused-under-an-alias
    description: X is still read through its alias, so Y cannot have its memory. TVM gives it to Y.
    tags: [tvm]
    clauses: [aliases, allocation]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((24,), "int32"), R: T.Buffer((24,), "int32")):
          X = T.alloc_buffer((24,), "int32")
          Y = T.alloc_buffer((24,), "int32")
          V = T.decl_buffer((24,), "int32", data=X.data)
          for i in range(24):
              X[i] = A[i]
          for i in range(24):
              Y[i] = V[23 - i]
          for i in range(24):
              R[i] = Y[i]
    inputs: {A: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23]}
    expect:
      outputs: {R: [23, 22, 21, 20, 19, 18, 17, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0]}

  - id: tvm/exp10-float64
    description: >-
      10 to the power 3 is 1000. TVM multiplies by a float32 value of log(10), and is wrong from the 12th digit.
    tags: [tvm]
    clauses: [math-library]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((1,), "float64"), R: T.Buffer((1,), "float64")):
          R[0] = T.exp10(A[0])
    inputs: {A: [3.0]}
    expect:
      outputs: {R: [1000.0]}
      tolerance: {rtol: 1e-14}

  - id: tvm/tanh-near-zero
    description: Near zero, tanh(x) is x. TVM's formula cancels, and gives 0.
    tags: [tvm]
    clauses: [math-library]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((1,), "float32"), R: T.Buffer((1,), "float32")):
          R[0] = T.tanh(A[0])
    inputs: {A: [1e-9]}
    expect:
      outputs: {R: [1e-9]}
      tolerance: {rtol: 1e-6}

  - id: tvm/unsigned-negation
    description: In uint32, 0 - 1 wraps. TVM gives 0.
    tags: [tvm]
    clauses: [int-wrap]
    program: |
      @T.prim_func(s_tir=True)
      def main(R: T.Buffer((1,), "uint32"), n: T.uint32):
          R[0] = T.uint32(0) - n
    inputs: {n: 1}
    expect:
      outputs: {R: [4294967295]}

  - id: tvm/uint64-sum-wraps
    description: In uint64, the greatest value plus 1 is 0. TVM gives the greatest value.
    tags: [tvm]
    clauses: [int-wrap]
    program: |
      @T.prim_func(s_tir=True)
      def main(R: T.Buffer((1,), "uint64"), n: T.uint64):
          R[0] = n + T.bitwise_not(T.uint64(0))
    inputs: {n: 1}
    expect:
      outputs: {R: [0]}

  - id: tvm/constant-fraction-to-bool
    description: A cast to bool is a comparison with zero. TVM truncates a constant first, and gives false.
    tags: [tvm]
    clauses: [cast-to-bool]
    program: |
      @T.prim_func(s_tir=True)
      def main(R: T.Buffer((1,), "bool")):
          R[0] = T.Cast("bool", T.float32(0.5))
    expect:
      outputs: {R: [true]}

  - id: tvm/modulo-by-a-negative-constant
    description: The remainder takes the sign of the divisor, so 0, -3 and -2 are halved. TVM gives 0 for the second.
    tags: [tvm]
    clauses: [int-floormod, int-floordiv]
    program: |
      @T.prim_func(s_tir=True)
      def main(R: T.Buffer((3,), "int32")):
          for i in range(3):
              R[i] = i * 5 % -4 // 2
    expect:
      outputs: {R: [0, -2, -1]}

  - id: tvm/floor-of-a-negated-counter
    description: -1, -2 and -3 all floor to -1 when divided by 3. TVM stores to other elements.
    tags: [tvm]
    clauses: [int-floordiv]
    program: |
      @T.prim_func(s_tir=True)
      def main(R: T.Buffer((4,), "int32")):
          for i in range(1, 4):
              R[(i - i - i) // 3 + 3] = i
    inputs: {R: [0, 0, 0, 0]}
    expect:
      outputs: {R: [0, 0, 3, 0]}

  - id: tvm/index-regrouped-past-int32
    description: >-
      The index is computed without overflow. TVM regroups it so that it overflows, and stores to another element.
    tags: [tvm]
    clauses: [int-overflow, int-floormod]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((1,), "int32"), R: T.Buffer((12,), "int32")):
          R[(A[0] % 1073741825 - 536870912 + (A[0] % 1073741825 - 536870912)) % 12] = 1
    inputs: {A: [2147483646], R: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]}
    expect:
      outputs: {R: [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0]}

  - id: tvm/negated-comparison-with-nan
    description: NaN < 1 is false, so its negation is true. TVM turns that into 1 <= NaN.
    tags: [tvm]
    clauses: [comparisons, logical]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "float32"), R: T.Buffer((1,), "bool")):
          R[0] = not A[0] < A[1]
    inputs: {A: [.nan, 1.0]}
    expect:
      outputs: {R: [true]}

  - id: tvm/inner-loop-from-a-negative-outer
    description: >-
      The inner loop starts at 0 and then at 1. Where the outer one is an int64 loop from a negative variable, TVM
      runs neither.
    tags: [tvm]
    clauses: [for]
    program: |
      @T.prim_func(s_tir=True)
      def main(R: T.Buffer((2, 4), "int32"), s: T.int64):
          for i in range(s, T.int64(-3)):
              for j in range(i + T.int64(5), T.int64(4)):
                  R[i + T.int64(5), j] = 1
    inputs: {R: [[0, 0, 0, 0], [0, 0, 0, 0]], s: -5}
    expect:
      outputs: {R: [[1, 1, 1, 1], [0, 1, 1, 1]]}

  - id: tvm/select-drops-a-mask
    description: >-
      Both arms of a select are evaluated, so a mask in one still counts. TVM takes it to be true there, and reads
      far out of bounds.
    tags: [tvm]
    clauses: [select, predicates]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int64"), R: T.Buffer((4,), "int64"), n: T.int32):
          m = T.meta_var(T.Ramp(n, 1, 4) < T.Broadcast(4, 4))
          R[T.Ramp(0, 1, 4)] = T.Select(m, T.masked_load("int64x4", A, T.Ramp(n, 1, 4), m), T.Broadcast(T.int64(7), 4))
    inputs: {n: 268435456}
    expect:
      outputs: {R: [7, 7, 7, 7]}

  - id: tvm/unsigned-difference-divided
    description: In uint16, i - 8 wraps before it is divided. TVM divides the negative number.
    tags: [tvm]
    clauses: [int-wrap, int-floordiv]
    program: |
      @T.prim_func(s_tir=True)
      def main(R: T.Buffer((2,), "uint16")):
          for i in range(2):
              R[i] = (T.Cast("uint16", i) * T.uint16(3) - (T.Cast("uint16", i) + T.uint16(4)) * T.uint16(2)) // T.uint16(3)
    expect:
      outputs: {R: [21842, 21843]}

  - id: tvm/copysign-of-a-bare-literal
    description: The literal becomes a float64. TVM passes a float32 to the float64 function.
    tags: [tvm]
    clauses: [promotion, math-exact]
    program: |
      @T.prim_func(s_tir=True)
      def main(D: T.Buffer((1,), "float64")):
          D[0] = T.copysign(D[0], -1.0)
    inputs: {D: [3]}
    expect:
      outputs: {D: [-3]}

  - id: tvm/hypot-of-a-bare-literal
    description: The literal becomes a float64. TVM passes a float32 to the float64 function.
    tags: [tvm]
    clauses: [promotion, math-library]
    program: |
      @T.prim_func(s_tir=True)
      def main(D: T.Buffer((1,), "float64")):
          D[0] = T.hypot(D[0], 4.0)
    inputs: {D: [3]}
    expect:
      outputs: {D: [5]}

  - id: tvm/fixed-point-product-by-a-power-of-two
    description: 7 * 2**30 * 2**(2 - 30) is 28. TVM takes a multiplier of 2**30 for a half, whatever q is.
    tags: [tvm]
    clauses: [shifts]
    program: |
      @T.prim_func(s_tir=True)
      def main(R: T.Buffer((1,), "int32")):
          R[0] = T.q_multiply_shift(7, 1073741824, 30, 2)
    expect:
      outputs: {R: [28]}

  - id: tvm/mask-cut-to-32-bits
    description: An int64 holds the mask. TVM cuts it to an int32, -1, and widens that.
    tags: [tvm]
    clauses: [promotion, bit-operations]
    program: |
      @T.prim_func(s_tir=True)
      def main(L: T.Buffer((1,), "int64")):
          L[0] = L[0] & 0xFFFFFFFF
    inputs: {L: [-1]}
    expect:
      outputs: {L: [4294967295]}

  - id: tvm/stepped-count-overflows
    description: TVM adds the step to the stop to count the iterations, which overflows.
    tags: [tvm]
    clauses: [for]
    program: |
      @T.prim_func(s_tir=True)
      def main(R: T.Buffer((1,), "int32"), e: T.int64):
          for i in range(T.int64(0), e, 2):
              R[0] = R[0] + 1
              if i == 6:
                  break
    inputs: {R: 0, e: 9223372036854775807}
    expect:
      outputs: {R: [4]}
