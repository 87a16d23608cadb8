cases:
  - id: simplify/constants
    description: Each type folds with its own rounding or wrapping.
    clauses: [pass-simplify]
    program: |
      @T.prim_func
      def main(B: T.Buffer((5,), "int32"), U: T.Buffer((2,), "uint8"), F: T.Buffer((2,), "float32")):
          B[0] = T.Add(2, 3) * 4
          B[1] = T.floordiv(-7, 2)
          B[2] = T.truncmod(-7, 2)
          B[3] = T.Cast("int32", T.Mul(T.float32(-1.25), T.float32(2)))
          B[4] = T.shift_left(T.Add(1, 2), 31)
          U[0] = T.Add(T.uint8(200), T.uint8(100))
          U[1] = T.Cast("uint8", T.Sub(1, 2))
          F[0] = T.Add(T.float32(16777216), T.float32(1)) - T.float32(16777216)
          F[1] = T.Mul(T.float32(-1), T.float32(0))
    passes: [simplify]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((5,), "int32"), U: T.Buffer((2,), "uint8"), F: T.Buffer((2,), "float32")):
            B[0] = 20
            B[1] = -4
            B[2] = -1
            B[3] = -2
            B[4] = -2147483648
            U[0] = T.uint8(44)
            U[1] = T.uint8(255)
            F[0] = T.float32(0.0)
            F[1] = T.float32(-0.0)
      outputs: {B: [20, -4, -1, -2, -2147483648], U: [44, 255], F: [0.0, -0.0]}

  - id: simplify/identities
    description: These hold for any operand, a load included.
    clauses: [pass-simplify]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32"), B: T.Buffer((4,), "int32"), F: T.Buffer((1,), "float32")):
          B[0] = (A[0] + 0) * 1 // 1
          B[1] = A[0] + 5 - 7
          B[2] = A[0] * 2 * 3
          B[3] = T.Cast("int32", T.Cast("int64", A[0]))
          F[0] = (F[0] * T.float32(1) - T.float32(0)) / T.float32(1)
    inputs: {A: [7], F: [-0.0]}
    passes: [simplify]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((1,), "int32"), B: T.Buffer((4,), "int32"), F: T.Buffer((1,), "float32")):
            B[0] = A[0]
            B[1] = A[0] - 2
            B[2] = A[0] * 6
            B[3] = A[0]
            F[0] = F[0]
      outputs: {B: [7, 5, 42, 7], F: [-0.0]}

  - id: simplify/split-index
    description: The quotient and the remainder of a split index are its two loop variables, also through a block axis.
    clauses: [pass-simplify]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 3), "int32"), B: T.Buffer((6,), "int32")):
          for i, j in T.grid(2, 3):
              with T.sblock("copy"):
                  v = T.axis.spatial(6, i * 3 + j)
                  B[v] = A[v // 3, v % 3]
    inputs: {A: [[1, 2, 3], [4, 5, 6]]}
    passes: [simplify]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 3), "int32"), B: T.Buffer((6,), "int32")):
            for i, j in T.grid(2, 3):
                with T.sblock("copy"):
                    v = T.axis.spatial(6, i * 3 + j)
                    B[v] = A[i, j]
      outputs: {B: [1, 2, 3, 4, 5, 6]}

  - id: simplify/fused-index
    description: Flattening the pieces of a fused variable gives the variable back, with a run-time extent too.
    clauses: [pass-simplify]
    program: |
      @T.prim_func
      def main(B: T.Buffer((12,), "int32"), C: T.Buffer((4,), "int32"), n: T.int32):
          for f in range(12):
              B[(f // 6 * 3 + f % 6 // 2) * 2 + f % 2] = f
          for g in range(4):
              C[g // n * n + g % n] = g
    inputs: {n: 3}
    passes: [simplify]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((12,), "int32"), C: T.Buffer((4,), "int32"), n: T.int32):
            for f in range(12):
                B[f] = f
            for g in range(4):
                C[g] = g
      outputs: {B: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11], C: [0, 1, 2, 3]}

  - id: simplify/like-terms
    description: Terms cancel, and a step that the program already took may be taken again.
    clauses: [pass-simplify]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32"), a: T.int32, b: T.int32):
          B[0] = a + b - a
          B[1] = a * b + a + b - b
    inputs: {a: 3, b: 4}
    passes: [simplify]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((2,), "int32"), a: T.int32, b: T.int32):
            B[0] = b
            B[1] = a + a * b
      outputs: {B: [4, 15]}

  - id: simplify/ranges-decide
    description: Loop bounds, symbolic ones too, settle branches, assertions, predicates and minima.
    clauses: [pass-simplify]
    program: |
      @T.prim_func
      def main(A: T.Buffer(("n",), "int32"), B: T.Buffer(("n",), "int32")):
          for i in range(A.shape[0]):
              assert i >= 0, "never"
              if i < A.shape[0] and i * 2 != 7:
                  B[i] = A[T.min(i, A.shape[0] - 1)] + T.if_then_else(i < 0, 100, 1)
              else:
                  B[i] = -1
    inputs: {A: [5, 6, 7]}
    passes: [simplify]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer(("n",), "int32"), B: T.Buffer(("n",), "int32")):
            for i in range(A.shape[0]):
                B[i] = A[i] + 1
      outputs: {B: [6, 7, 8]}

  - id: simplify/branch-facts
    description: Each arm knows its condition, and so does what follows an assertion or a jump.
    clauses: [pass-simplify]
    program: |
      @T.prim_func
      def main(B: T.Buffer((4,), "int32"), n: T.int32):
          if n < 4:
              B[0] = T.min(n, 3)
          else:
              B[0] = T.max(n, 4)
          assert n >= 0, "negative"
          B[1] = T.max(n, 0)
          for i in range(4):
              if i < 2:
                  continue
              B[i] = i // 2
    inputs: {n: 9}
    passes: [simplify]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((4,), "int32"), n: T.int32):
            if n < 4:
                B[0] = n
            else:
                B[0] = n
            assert n >= 0, "negative"
            B[1] = n
            for i in range(4):
                if i < 2:
                    continue
                B[i] = 1
      outputs: {B: [9, 9, 1, 1]}

  - id: simplify/where
    description: A predicate that always holds goes, and so does a block whose predicate never does.
    clauses: [pass-simplify]
    program: |
      @T.prim_func
      def main(B: T.Buffer((4,), "int32")):
          for i in range(4):
              with T.sblock("always"):
                  T.where(i < 4)
                  B[i] = i
              with T.sblock("never"):
                  T.where(i > 3)
                  B[i] = -1
    passes: [simplify]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((4,), "int32")):
            for i in range(4):
                with T.sblock("always"):
                    B[i] = i
      outputs: {B: [0, 1, 2, 3]}

  - id: simplify/short-loops
    description: A loop of no iterations goes, and one of a single iteration becomes its body.
    clauses: [pass-simplify]
    program: |
      @T.prim_func
      def main(B: T.Buffer((3,), "int32"), n: T.int32):
          for i in range(3, 3):
              B[0] = -1
          for j in range(1):
              B[j] = 5
          for k in range(n - 1, n):
              B[k] = 6
    inputs: {B: 0, n: 3}
    passes: [simplify]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((3,), "int32"), n: T.int32):
            B[0] = 5
            k: T.let[T.int32] = n - 1
            B[k] = 6
      outputs: {B: [5, 0, 6]}

  - id: simplify/vectors
    description: A broadcast joins the base of a ramp, and a predicate that all lanes pass goes.
    clauses: [pass-simplify]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "int32"), B: T.Buffer((8,), "int32")):
          for i in range(2):
              T.masked_store(B, A[T.Ramp(0, 1, 4) + T.Broadcast(i * 4, 4)], T.Ramp(i * 4, 1, 4), T.Ramp(i * 4, 1, 4) < T.Broadcast(8, 4))
    inputs: {A: [1, 2, 3, 4, 5, 6, 7, 8]}
    passes: [simplify]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((8,), "int32"), B: T.Buffer((8,), "int32")):
            for i in range(2):
                B[T.Ramp(i * 4, 1, 4)] = A[T.Ramp(i * 4, 1, 4)]
      outputs: {B: [1, 2, 3, 4, 5, 6, 7, 8]}

  - id: simplify/last-lane-masked
    description: A predicate that fails in one lane stays.
    clauses: [pass-simplify-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((4,), "int32")):
          T.masked_store(B, T.Broadcast(1, 4), T.Ramp(0, 1, 4), T.Ramp(0, 1, 4) < T.Broadcast(3, 4))
    inputs: {B: 0}
    passes: [simplify]
    expect:
      ir: unchanged
      outputs: {B: [1, 1, 1, 0]}

  - id: simplify/no-new-overflow
    description: The shorter `a + c - b + 2` would overflow at its first step.
    clauses: [pass-simplify-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((1,), "int32"), a: T.int32, b: T.int32, c: T.int32):
          B[0] = a - b + 1 + c + 1
    inputs: {a: 2147483647, b: 100, c: 50}
    passes: [simplify]
    expect:
      ir: unchanged
      outputs: {B: [2147483599]}

  - id: simplify/wrapping
    description: Arithmetic and casts that may wrap are not exact.
    clauses: [pass-simplify-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((3,), "int32"), u: T.uint8, n: T.int32):
          B[0] = T.Cast("int32", (u + T.uint8(10)) > u)
          B[1] = T.Cast("int32", u * T.uint8(2) // T.uint8(2))
          B[2] = T.Cast("int32", T.Cast("int8", n))
    inputs: {u: 250, n: 300}
    passes: [simplify]
    expect:
      ir: unchanged
      outputs: {B: [0, 122, 44]}

  - id: simplify/carry
    description: One past the last digit carries into the quotient, and a negative dividend rounds two ways.
    clauses: [pass-simplify-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2, 5), "int32"), C: T.Buffer((3,), "int32")):
          for i, j in T.grid(2, 5):
              B[i, j] = (i * 4 + j) // 4
          for k in range(3):
              C[k] = T.truncdiv(k - 2, 4)
    passes: [simplify]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((2, 5), "int32"), C: T.Buffer((3,), "int32")):
            for i, j in T.grid(2, 5):
                B[i, j] = i + j // 4
            for k in range(3):
                C[k] = T.truncdiv(k - 2, 4)
      outputs: {B: [[0, 0, 0, 0, 1], [1, 1, 1, 1, 2]], C: [0, 0, 0]}

  - id: simplify/floats
    description: Zeros have signs, NaN compares false both ways, and sums round at each step.
    clauses: [pass-simplify-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "float32"), B: T.Buffer((5,), "float32")):
          B[0] = A[0] + T.float32(0)
          B[1] = A[0] - T.float32(-0.0)
          B[2] = A[1] * T.float32(0)
          B[3] = T.Select(not (A[1] < A[0]), T.float32(1), T.float32(2))
          B[4] = A[2] + T.float32(1) + T.float32(1)
    inputs: {A: [-0.0, nan, 16777216]}
    passes: [simplify]
    expect:
      ir: unchanged
      outputs: {B: [0.0, 0.0, nan, 1, 16777216]}

  - id: simplify/undefined-constants
    description: What would be undefined is not folded, even where it never runs.
    clauses: [pass-simplify-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((1,), "int32"), n: T.int32):
          if n > 0:
              B[0] = T.floordiv(1, 0) + T.shift_left(1, 32) + T.Cast("int32", T.float32(1e20))
              B[0] = T.Add(2147483647, 1)
    inputs: {B: 3, n: 0}
    passes: [simplify]
    expect:
      ir: unchanged
      outputs: {B: [3]}

  - id: simplify/memory-is-no-fact
    description: A test of a load says nothing of the next load, and two loads do not cancel across a store.
    clauses: [pass-simplify-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32"), B: T.Buffer((2,), "int32")):
          old: T.let[T.int32] = A[0]
          if A[0] < 3:
              A[0] = 7
              B[0] = T.min(A[0], 3)
          B[1] = A[0] - old
    inputs: {A: [1]}
    passes: [simplify]
    expect:
      ir: unchanged
      outputs: {B: [3, 6]}

  - id: simplify/facts-end
    description: A condition says nothing after its branch, nor does a loop that may not run, nor half of an `or`.
    clauses: [pass-simplify-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((4,), "int32"), n: T.int32, m: T.int32):
          if n > 0:
              assert m > 0, "not positive"
          for i in range(n):
              B[0] = 1
          B[1] = T.max(n, 0)
          B[2] = T.max(m, 0)
          if n > 0 or m < 0:
              B[3] = T.max(n, 0)
    inputs: {B: 9, n: -2, m: -3}
    passes: [simplify]
    expect:
      ir: unchanged
      outputs: {B: [9, 0, 0, 0]}

  - id: simplify/select-arms
    description: Both arms of a Select are evaluated, so its condition cannot free an index of its clamp.
    clauses: [pass-simplify-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              B[i] = T.Select(i < 2, A[T.min(i, 1)], 0)
    inputs: {A: [5, 6]}
    passes: [simplify]
    expect:
      ir: unchanged
      outputs: {B: [5, 6, 0, 0]}

  - id: simplify/domain-is-no-fact
    description: The declared domain of an axis proves nothing.
    clauses: [pass-simplify-holds-back]
    allow: [axis-out-of-domain]
    program: |
      @T.prim_func
      def main(B: T.Buffer((4,), "int32")):
          for i in range(4):
              with T.sblock("wrong"):
                  v = T.axis.spatial(2, i)
                  B[v] = v % 2
    passes: [simplify]
    expect:
      ir: unchanged
      outputs: {B: [0, 1, 0, 1]}

  - id: simplify/single-trip-with-jumps
    description: The jumps belong to the inner loops.
    clauses: [pass-simplify-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((2,), "int32")):
          for i in range(2):
              for j in range(1):
                  if A[i] > 0:
                      break
              for k in range(1):
                  if A[i] > 0:
                      continue
              B[i] = 1
    inputs: {A: 1, B: 0}
    passes: [simplify]
    expect:
      ir: unchanged
      outputs: {B: [1, 1]}

  - id: simplify/failing-assertion
    description: An assertion that is known to fail still stops the run.
    clauses: [pass-simplify-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          for i in range(2):
              assert i > 5, "too small"
              B[i] = 1
    passes: [simplify]
    expect:
      error: assertion-failed

  - id: simplify/casts-through-floats
    description: A float in a chain of casts rounds or truncates.
    clauses: [pass-simplify-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32"), n: T.uint32, x: T.float32):
          B[0] = T.Cast("int32", T.Cast("float32", n))
          B[1] = T.Cast("int32", T.Cast("float32", T.Cast("int32", x)) * T.float32(2)) + T.Cast("int32", T.Cast("int64", x))
    inputs: {n: 16777217, x: 2.5}
    passes: [simplify]
    expect:
      ir: unchanged
      outputs: {B: [16777216, 6]}

  - id: simplify/constants-too-large
    description: The product of the two constants is no int32, nor is the sum of the other two.
    clauses: [pass-simplify-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((2,), "int32")):
          B[0] = A[0] * 65536 * 65536
          B[1] = A[1] + 2147483647 + 2
    inputs: {A: [0, -5]}
    passes: [simplify]
    expect:
      ir: unchanged
      outputs: {B: [0, 2147483644]}

  - id: simplify/lazy-step-is-no-witness
    description: The only `a + b` is in an arm that is not evaluated, and it would overflow.
    clauses: [pass-simplify-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((1,), "int32"), a: T.int32, b: T.int32, c: T.int32):
          B[0] = (T.if_then_else(c < 0, (a + b + 2) % 3, 0) + (a - c + 1 + b + 1) * 3) // 3
    inputs: {a: 2147483647, b: 10, c: 2147483647}
    passes: [simplify]
    expect:
      ir: unchanged
      outputs: {B: [12]}

  - id: simplify/ramp-with-lane-off
    description: Lane 0 is not chosen, and its sum would overflow.
    clauses: [pass-simplify-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32"), n: T.int32):
          B[T.Ramp(0, 1, 2)] = T.if_then_else(T.Ramp(0, 1, 2) > T.Broadcast(0, 2), T.Ramp(5, -5, 2) + T.Broadcast(n, 2), T.Broadcast(0, 2))
    inputs: {n: 2147483647}
    passes: [simplify]
    expect:
      ir: unchanged
      outputs: {B: [0, 2147483647]}

  - id: simplify/cast-through-the-other-sign
    description: A type that is as wide, or wider, does not hold every value if it has the other sign.
    clauses: [pass-simplify-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32"), a: T.int8, b: T.uint8):
          B[0] = T.Cast("int32", T.Cast("uint16", a))
          B[1] = T.Cast("int32", T.Cast("int8", b))
    inputs: {a: -1, b: 200}
    passes: [simplify]
    expect:
      ir: unchanged
      outputs: {B: [65535, -56]}

  - id: simplify/right-of-or
    description: The right side of `or` is evaluated where the left is false, so the left says nothing for it.
    clauses: [pass-simplify-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((5,), "bool")):
          for i in range(5):
              B[i] = i < 2 or i > 3
    passes: [simplify]
    expect:
      outputs: {B: [true, true, false, false, true]}
