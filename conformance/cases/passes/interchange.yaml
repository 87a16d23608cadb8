cases:
  - id: passes/interchange/column-walk
    description: A nest that walks down columns is turned to walk along rows.
    clauses: [pass-interchange]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((2, 4), "int32")):
          T.func_attr({"tirx.noalias": True})
          for j, i in T.grid(4, 2):
              B[i, j] = A[i, j] + i
    inputs: {A: [[1, 2, 3, 4], [5, 6, 7, 8]]}
    passes: [interchange]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((2, 4), "int32")):
            T.func_attr({"tirx.noalias": True})
            for i, j in T.grid(2, 4):
                B[i, j] = A[i, j] + i
      outputs: {B: [[1, 2, 3, 4], [6, 7, 8, 9]]}

  - id: passes/interchange/matmul-block
    description: The init gets a block and a loop of its own, and each sum keeps its order.
    clauses: [pass-interchange]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((1, 3), "float32"), B: T.Buffer((3, 4), "float32"), C: T.Buffer((1, 4), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i, j, k in T.grid(1, 4, 3):
              with T.sblock("C"):
                  vi, vj, vk = T.axis.remap("SSR", [i, j, k])
                  with T.init():
                      C[vi, vj] = T.float32(0)
                  C[vi, vj] = C[vi, vj] + A[vi, vk] * B[vk, vj]
    inputs: {A: [1, 1, 1], B: [[1.0e8, 1, 1.0e8, 1], [1, 1.0e8, -1.0e8, 2], [-1.0e8, -1.0e8, 1, 3]]}
    passes: [interchange]
    expect:
      ir: |
        @T.prim_func(s_tir=True)
        def main(A: T.Buffer((1, 3), "float32"), B: T.Buffer((3, 4), "float32"), C: T.Buffer((1, 4), "float32")):
            T.func_attr({"tirx.noalias": True})
            for i in range(1):
                for j in range(4):
                    with T.sblock("C_init"):
                        vi, vj = T.axis.remap("SS", [i, j])
                        vk = T.axis.reduce(3, 0)
                        C[vi, vj] = T.float32(0)
                for k, j in T.grid(3, 4):
                    with T.sblock("C"):
                        vi, vj, vk = T.axis.remap("SSR", [i, j, k])
                        C[vi, vj] = C[vi, vj] + A[vi, vk] * B[vk, vj]
      outputs: {C: [0.0, 0.0, 1.0, 6.0]}

  - id: passes/interchange/declared-regions
    description: Only a block with an init may read its sum undeclared, and the init may load what the block declared.
    clauses: [pass-interchange, pass-promises]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2, 4), "int32"), Bias: T.Buffer((4,), "int32"), C: T.Buffer((4,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for j, k in T.grid(4, 2):
              with T.sblock("C"):
                  vj, vk = T.axis.remap("SR", [j, k])
                  T.reads(A[vk, vj], Bias[vj])
                  T.writes(C[vj])
                  with T.init():
                      C[vj] = Bias[vj]
                  C[vj] = C[vj] + A[vk, vj]
    inputs: {A: [[1, 2, 3, 4], [10, 20, 30, 40]], Bias: 100}
    passes: [interchange]
    expect:
      outputs: {C: [111, 122, 133, 144]}

  - id: passes/interchange/lowered-init
    description: An init that has become a branch is taken out too, and still needs an iteration to run.
    clauses: [pass-interchange]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((4,), "int32"), n: T.int32):
          T.func_attr({"tirx.noalias": True})
          for j, k in T.grid(4, n):
              if k == 0:
                  B[j] = 0
              B[j] = B[j] + A[k, j]
    inputs: {B: 9, n: 0}
    passes: [interchange]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((4,), "int32"), n: T.int32):
            T.func_attr({"tirx.noalias": True})
            for j in range(4):
                if 0 < n:
                    B[j] = 0
            for k, j in T.grid(n, 4):
                B[j] = B[j] + A[k, j]
      outputs: {B: [9, 9, 9, 9]}

  - id: passes/interchange/statements-round-the-loop
    description: What stands before and after the inner loop gets loops of its own, with the lets.
    clauses: [pass-interchange]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 5), "int32"), B: T.Buffer((4,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for j in range(4):
              c: T.let = j + 1
              B[j] = c
              for k in range(2):
                  B[j] = B[j] + A[k, c]
              B[j] = B[j] * 2
    inputs: {A: [[0, 1, 2, 3, 4], [0, 10, 20, 30, 40]]}
    passes: [interchange]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 5), "int32"), B: T.Buffer((4,), "int32")):
            T.func_attr({"tirx.noalias": True})
            for j in range(4):
                c: T.let = j + 1
                B[j] = c
            for k, j in T.grid(2, 4):
                c: T.let = j + 1
                B[j] = B[j] + A[k, c]
            for j in range(4):
                c: T.let = j + 1
                B[j] = B[j] * 2
      outputs: {B: [24, 48, 72, 96]}

  - id: passes/interchange/pooling
    description: The loop over outputs passes both short loops of a window.
    clauses: [pass-interchange]
    program: |
      @T.prim_func
      def main(X: T.Buffer((2, 8), "int32"), P: T.Buffer((4,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for x, r, s in T.grid(4, 2, 2):
              if r == 0 and s == 0:
                  P[x] = -99
              P[x] = T.max(P[x], X[r, x * 2 + s])
    inputs: {X: [[1, 9, 2, 3, 0, 0, -5, -6], [4, 5, 6, 2, 0, 7, -7, -4]]}
    passes: [interchange]
    expect:
      ir: |
        @T.prim_func
        def main(X: T.Buffer((2, 8), "int32"), P: T.Buffer((4,), "int32")):
            T.func_attr({"tirx.noalias": True})
            for x in range(4):
                P[x] = -99
            for r, s, x in T.grid(2, 2, 4):
                P[x] = T.max(P[x], X[r, x * 2 + s])
      outputs: {P: [9, 6, 7, -4]}

  - id: passes/interchange/branch-is-no-init
    description: A branch that is taken again later in the nest stays where it is.
    clauses: [pass-interchange]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((4,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for j, r, s in T.grid(4, 2, 2):
              if r == 0:
                  B[j] = 0
              B[j] = B[j] + A[s, j]
    inputs: {A: [[1, 2, 3, 4], [10, 20, 30, 40]]}
    passes: [interchange]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((4,), "int32")):
            T.func_attr({"tirx.noalias": True})
            for r, s, j in T.grid(2, 2, 4):
                if r == 0:
                    B[j] = 0
                B[j] = B[j] + A[s, j]
      outputs: {B: [21, 42, 63, 84]}

  - id: passes/interchange/branch-is-not-first
    description: A branch that is taken on a later iteration stays where it is.
    clauses: [pass-interchange]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((4,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for j, k in T.grid(4, 2):
              if k == 1:
                  B[j] = 0
              B[j] = B[j] + A[k, j]
    inputs: {A: [[1, 2, 3, 4], [10, 20, 30, 40]]}
    passes: [interchange]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((4,), "int32")):
            T.func_attr({"tirx.noalias": True})
            for k, j in T.grid(2, 4):
                if k == 1:
                    B[j] = 0
                B[j] = B[j] + A[k, j]
      outputs: {B: [10, 20, 30, 40]}

  - id: passes/interchange/init-sees-an-update
    description: An init that reads another iteration's update stays beside it.
    clauses: [pass-interchange]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 5), "int32")):
          for j, k in T.grid(4, 2):
              if k == 0:
                  A[k, j + 1] = A[k, j]
              A[k, j + 1] = A[k, j + 1] + 1
    inputs: {A: 0}
    passes: [interchange]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 5), "int32")):
            for k, j in T.grid(2, 4):
                if k == 0:
                    A[k, j + 1] = A[k, j]
                A[k, j + 1] = A[k, j + 1] + 1
      outputs: {A: [[0, 1, 2, 3, 4], [0, 1, 1, 1, 1]]}

  - id: passes/interchange/diagonal
    description: A dependence that goes forward in both loops survives their exchange.
    clauses: [pass-interchange]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 5), "int32")):
          for j, i in T.grid(4, 2):
              A[i + 1, j + 1] = A[i, j] + 1
    inputs: {A: 0}
    passes: [interchange]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((3, 5), "int32")):
            for i, j in T.grid(2, 4):
                A[i + 1, j + 1] = A[i, j] + 1
      outputs: {A: [[0, 0, 0, 0, 0], [0, 1, 1, 1, 1], [0, 1, 2, 2, 2]]}

  - id: passes/interchange/anti-diagonal
    description: A dependence that goes forward in one loop and back in the other would be reversed.
    clauses: [pass-interchange-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 5), "int32")):
          for j, i in T.grid(4, 2):
              A[i, j + 1] = A[i + 1, j] + 1
    inputs: {A: 0}
    passes: [interchange]
    expect:
      ir: unchanged
      outputs: {A: [[0, 1, 2, 2, 2], [0, 1, 1, 1, 1], [0, 0, 0, 0, 0]]}

  - id: passes/interchange/one-sum
    description: The order of a float sum over both loops is part of its value.
    clauses: [pass-interchange-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "float32"), S: T.Buffer((1,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for j, i in T.grid(4, 2):
              S[0] = S[0] + A[i, j]
    inputs: {A: [[1.0e8, 1, 0, 0], [-1.0e8, 0, 0, 0]], S: [0]}
    passes: [interchange]
    expect:
      ir: unchanged
      outputs: {S: [1.0]}

  - id: passes/interchange/shared-accumulator
    description: Statements cannot part if all iterations use one temporary.
    clauses: [pass-interchange-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((2, 4), "int32"), S: T.Buffer((1,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for j in range(4):
              S[0] = j
              for i in range(2):
                  B[i, j] = A[i, j] + S[0]
    inputs: {A: 0}
    passes: [interchange]
    expect:
      ir: unchanged
      outputs: {B: [[0, 1, 2, 3], [0, 1, 2, 3]]}

  - id: passes/interchange/parameters-may-overlap
    description: Without noalias, nothing is known of the distance between two parameters.
    clauses: [pass-interchange-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((2, 4), "int32")):
          for j, i in T.grid(4, 2):
              B[i, j] = A[i, j]
    passes: [interchange]
    expect:
      ir: unchanged

  - id: passes/interchange/contiguous-dot-product
    description: A reduction that reads both operands in order is left as it is.
    clauses: [pass-interchange-holds-back]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((8, 8), "float32"), B: T.Buffer((8, 8), "float32"), C: T.Buffer((8, 8), "float32")):
          T.func_attr({"tirx.noalias": True})
          for i, j, k in T.grid(8, 8, 8):
              with T.sblock("C"):
                  vi, vj, vk = T.axis.remap("SSR", [i, j, k])
                  with T.init():
                      C[vi, vj] = T.float32(0)
                  C[vi, vj] = C[vi, vj] + A[vi, vk] * B[vj, vk]
    passes: [interchange]
    expect:
      ir: unchanged

  - id: passes/interchange/transpose
    description: No order of a transpose is better than the other.
    clauses: [pass-interchange-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8, 8), "int32"), B: T.Buffer((8, 8), "int32")):
          T.func_attr({"tirx.noalias": True})
          for i, j in T.grid(8, 8):
              B[i, j] = A[j, i]
    passes: [interchange]
    expect:
      ir: unchanged

  - id: passes/interchange/scheduled
    description: A parallel loop stays outside.
    clauses: [pass-interchange-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32")):
          for j in T.parallel(4):
              for i in range(2):
                  A[i, j] = i
    passes: [interchange]
    expect:
      ir: unchanged

  - id: passes/interchange/triangular
    description: The bounds of the inner loop use the outer variable.
    clauses: [pass-interchange-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4, 4), "int32")):
          for j in range(4):
              for i in range(j):
                  A[i, j] = 1
    passes: [interchange]
    expect:
      ir: unchanged

  - id: passes/interchange/bound-from-memory
    description: A bound that is read from memory is read once for each outer iteration.
    clauses: [pass-interchange-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32")):
          for j in range(4):
              for i in range(A[0, 0]):
                  A[i, j] = 1
    inputs: {A: [[2, 0, 0, 0], [0, 0, 0, 0]]}
    passes: [interchange]
    expect:
      ir: unchanged
      outputs: {A: [[1, 1, 1, 1], [1, 0, 0, 0]]}

  - id: passes/interchange/bound-may-be-undefined
    description: The inner bound is not evaluated if the outer loop is empty.
    clauses: [pass-interchange-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32"), n: T.int32, d: T.int32):
          for j in range(n):
              for i in range(2 // d):
                  A[i, j] = 1
    inputs: {n: 0, d: 0}
    passes: [interchange]
    expect:
      ir: unchanged

  - id: passes/interchange/break
    description: A break would leave another loop.
    clauses: [pass-interchange-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32")):
          for j, i in T.grid(4, 2):
              if A[i, j] < 0:
                  break
              A[i, j] = 1
    inputs: {A: [[0, -1, 0, 0], [0, 0, 0, 0]]}
    passes: [interchange]
    expect:
      ir: unchanged
      outputs: {A: [[1, -1, 1, 1], [1, 0, 1, 1]]}

  - id: passes/interchange/assert
    description: An assertion keeps later iterations from running.
    clauses: [pass-interchange-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32")):
          for j, i in T.grid(4, 2):
              assert A[i, j] > 0, "positive"
              A[i, j] = 1
    inputs: {A: 2}
    passes: [interchange]
    expect:
      ir: unchanged

  - id: passes/interchange/let-reads-memory
    description: A let that reads memory cannot be evaluated again further in.
    clauses: [pass-interchange-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32")):
          for j in range(4):
              top: T.let = A[0, j]
              for i in range(2):
                  A[i, j] = top + 1
    inputs: {A: 0}
    passes: [interchange]
    expect:
      ir: unchanged
      outputs: {A: [[1, 1, 1, 1], [1, 1, 1, 1]]}

  - id: passes/interchange/allocation-in-between
    description: Statements that share an allocation cannot part.
    clauses: [pass-interchange-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32")):
          for j in range(4):
              S = T.alloc_buffer((1,), "int32")
              S[0] = j
              for i in range(2):
                  A[i, j] = S[0]
    passes: [interchange]
    expect:
      ir: unchanged
      outputs: {A: [[0, 1, 2, 3], [0, 1, 2, 3]]}

  - id: passes/interchange/guarded-init
    description: A guard on the whole body goes with the init too.
    clauses: [pass-interchange]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((4,), "int32"), n: T.int32):
          T.func_attr({"tirx.noalias": True})
          for j, k in T.grid(4, 2):
              if j < n:
                  if k == 0:
                      B[j] = 0
                  B[j] = B[j] + A[k, j]
    inputs: {A: [[1, 2, 3, 4], [10, 20, 30, 40]], B: 9, n: 3}
    passes: [interchange]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((4,), "int32"), n: T.int32):
            T.func_attr({"tirx.noalias": True})
            for j in range(4):
                if j < n:
                    B[j] = 0
            for k, j in T.grid(2, 4):
                if j < n:
                    B[j] = B[j] + A[k, j]
      outputs: {B: [11, 22, 33, 9]}

  - id: passes/interchange/guard-reads-memory
    description: A guard that the init could change is not evaluated a second time.
    clauses: [pass-interchange]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((4,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for j, k in T.grid(4, 2):
              if B[j] != 0:
                  if k == 0:
                      B[j] = 0
                  B[j] = B[j] + A[k, j]
    inputs: {A: [[1, 2, 3, 4], [10, 20, 30, 40]], B: 9}
    passes: [interchange]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((4,), "int32")):
            T.func_attr({"tirx.noalias": True})
            for k, j in T.grid(2, 4):
                if B[j] != 0:
                    if k == 0:
                        B[j] = 0
                    B[j] = B[j] + A[k, j]
      outputs: {B: [11, 22, 33, 44]}

  - id: passes/interchange/let-before-the-init
    description: A let that reads what the init writes keeps the init behind it.
    clauses: [pass-interchange]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((4,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for j, k in T.grid(4, 2):
              old: T.let = B[j]
              if k == 0:
                  B[j] = 0
              B[j] = B[j] + A[k, j] * old
    inputs: {A: 1, B: [1, 2, 3, 4]}
    passes: [interchange]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((4,), "int32")):
            T.func_attr({"tirx.noalias": True})
            for k, j in T.grid(2, 4):
                old: T.let = B[j]
                if k == 0:
                    B[j] = 0
                B[j] = B[j] + A[k, j] * old
      outputs: {B: [2, 4, 6, 8]}

  - id: passes/interchange/where-reads-memory
    description: A block whose predicate reads memory keeps its init.
    clauses: [pass-interchange]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((4,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for j, k in T.grid(4, 2):
              with T.sblock("B"):
                  v, r = T.axis.remap("SR", [j, k])
                  T.where(B[j] != 0)
                  with T.init():
                      B[v] = 0
                  B[v] = B[v] + A[r, v]
    inputs: {A: 1, B: 9}
    passes: [interchange]
    expect:
      ir: |
        @T.prim_func(s_tir=True)
        def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((4,), "int32")):
            T.func_attr({"tirx.noalias": True})
            for k, j in T.grid(2, 4):
                with T.sblock("B"):
                    v, r = T.axis.remap("SR", [j, k])
                    T.where(B[j] != 0)
                    with T.init():
                        B[v] = 0
                    B[v] = B[v] + A[r, v]
      outputs: {B: [2, 2, 2, 2]}

  - id: passes/interchange/init-shares-an-allocation
    description: An init stays with a body that reads what it put in the block's allocation.
    clauses: [pass-interchange]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2, 4), "int32")):
          for j, k in T.grid(4, 2):
              with T.sblock("A"):
                  v, r = T.axis.remap("SR", [j, k])
                  S = T.sblock_alloc_buffer((4,), "int32")
                  with T.init():
                      S[v] = v
                  A[r, v] = T.if_then_else(r == 0, S[v], 7)
    passes: [interchange]
    expect:
      ir: |
        @T.prim_func(s_tir=True)
        def main(A: T.Buffer((2, 4), "int32")):
            for k, j in T.grid(2, 4):
                with T.sblock("A"):
                    v, r = T.axis.remap("SR", [j, k])
                    S = T.sblock_alloc_buffer((4,), "int32")
                    with T.init():
                        S[v] = v
                    A[r, v] = T.if_then_else(r == 0, S[v], 7)
      outputs: {A: [[0, 1, 2, 3], [7, 7, 7, 7]]}

  - id: passes/interchange/diagonal-branch
    description: A branch on two equal counters is taken again after the first iteration.
    clauses: [pass-interchange]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((4,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for j, r, s in T.grid(4, 2, 2):
              if r == s:
                  B[j] = 0
              B[j] = B[j] + A[s, j]
    inputs: {A: [[1, 2, 3, 4], [10, 20, 30, 40]]}
    passes: [interchange]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((4,), "int32")):
            T.func_attr({"tirx.noalias": True})
            for r, s, j in T.grid(2, 2, 4):
                if r == s:
                    B[j] = 0
                B[j] = B[j] + A[s, j]
      outputs: {B: [10, 20, 30, 40]}

  - id: passes/interchange/init-of-an-inner-nest
    description: An init leaves only the loops that hold nothing else.
    clauses: [pass-interchange]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((4,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for j, r in T.grid(4, 2):
              for s in range(2):
                  if r == 0 and s == 0:
                      B[j] = 0
                  B[j] = B[j] + A[s, j]
              B[j] = B[j] * 2
    inputs: {A: [[1, 2, 3, 4], [0, 0, 0, 0]]}
    passes: [interchange]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 4), "int32"), B: T.Buffer((4,), "int32")):
            T.func_attr({"tirx.noalias": True})
            for r in range(2):
                for s, j in T.grid(2, 4):
                    if r == 0 and s == 0:
                        B[j] = 0
                    B[j] = B[j] + A[s, j]
                for j in range(4):
                    B[j] = B[j] * 2
      outputs: {B: [6, 12, 18, 24]}

  - id: passes/interchange/symbolic-bounds
    description: A bound that is always defined may leave a loop that could be empty.
    clauses: [pass-interchange]
    program: |
      @T.prim_func
      def main(a: T.handle):
          m, n = T.int64(), T.int64()
          A = T.match_buffer(a, (m, n), "int64")
          for j, i in T.grid(n, m):
              A[i, j] = i - j
    inputs: {m: 2, n: 2}
    passes: [interchange]
    expect:
      ir: |
        @T.prim_func
        def main(a: T.handle):
            m, n = T.int64(), T.int64()
            A = T.match_buffer(a, (m, n), "int64")
            for i, j in T.grid(m, n):
                A[i, j] = i - j
      outputs: {A: [[0, -1], [1, 0]]}

  - id: passes/interchange/distance-unknown
    description: A dependence at an unknown distance in the inner loop could be reversed.
    clauses: [pass-interchange-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3, 5), "int32"), N: T.Buffer((1,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for j, i in T.grid(4, 2):
              A[i, j + 1] = A[i + N[0], j] + 1
    inputs: {A: 0, N: [1]}
    passes: [interchange]
    expect:
      ir: unchanged
      outputs: {A: [[0, 1, 2, 2, 2], [0, 1, 1, 1, 1], [0, 0, 0, 0, 0]]}

  - id: passes/interchange/vectorized
    description: A vectorized loop stays inside.
    clauses: [pass-interchange-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32")):
          for j in range(4):
              for i in T.vectorized(2):
                  A[i, j] = i
    passes: [interchange]
    expect:
      ir: unchanged

  - id: passes/interchange/own-bound-from-memory
    description: The moved loop's bound would be read again for each inner iteration.
    clauses: [pass-interchange-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 4), "int32")):
          for j in range(A[0, 0]):
              for i in range(2):
                  A[i, j] = 1
    inputs: {A: [[4, 0, 0, 0], [0, 0, 0, 0]]}
    passes: [interchange]
    expect:
      ir: unchanged
      outputs: {A: [[1, 1, 1, 1], [1, 1, 1, 1]]}
