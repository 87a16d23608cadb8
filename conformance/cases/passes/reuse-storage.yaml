cases:
  - id: passes/reuse-storage/chain
    description: In a chain of three temporaries, the third takes the place of the first.
    clauses: [pass-reuse-storage]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          P = T.alloc_buffer((2,), "int32")
          Q = T.alloc_buffer((2,), "int32")
          R = T.alloc_buffer((2,), "int32")
          for i in range(2):
              P[i] = A[i] + 1
          for i in range(2):
              Q[i] = P[1 - i] * 2
          for i in range(2):
              R[i] = Q[i] + i
          for i in range(2):
              A[i] = R[i]
    inputs: {A: [1, 5]}
    passes: [reuse-storage]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2,), "int32")):
            P = T.alloc_buffer((2,), "int32")
            Q = T.alloc_buffer((2,), "int32")
            R = T.decl_buffer((2,), "int32", data=P.data)
            for i in range(2):
                P[i] = A[i] + 1
            for i in range(2):
                Q[i] = P[1 - i] * 2
            for i in range(2):
                R[i] = Q[i] + i
            for i in range(2):
                A[i] = R[i]
      outputs: {A: [12, 5]}

  - id: passes/reuse-storage/larger-comes-later
    description: The largest buffer is the one allocated, in the place of the first.
    clauses: [pass-reuse-storage]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          P = T.alloc_buffer((1,), "int16")
          P[0] = T.int16(3)
          A[0] = T.Cast("int32", P[0])
          Q = T.alloc_buffer((2, 2), "int32")
          Q[1, 1] = 4
          A[1] = Q[1, 1]
    passes: [reuse-storage]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2,), "int32")):
            Q = T.alloc_buffer((2, 2), "int32")
            P = T.decl_buffer((1,), "int16", data=Q.data)
            P[0] = T.int16(3)
            A[0] = T.Cast("int32", P[0])
            Q[1, 1] = 4
            A[1] = Q[1, 1]
      outputs: {A: [3, 4]}

  - id: passes/reuse-storage/symbolic-size
    description: Buffers of one symbolic size share.
    clauses: [pass-reuse-storage]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), n: T.int32):
          P = T.alloc_buffer((n,), "int32")
          Q = T.alloc_buffer((n,), "int32")
          P[0] = 3
          A[0] = P[0]
          Q[n - 1] = 4
          A[1] = Q[n - 1]
    inputs: {n: 3}
    passes: [reuse-storage]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2,), "int32"), n: T.int32):
            P = T.alloc_buffer((n,), "int32")
            Q = T.decl_buffer((n,), "int32", data=P.data)
            P[0] = 3
            A[0] = P[0]
            Q[n - 1] = 4
            A[1] = Q[n - 1]
      outputs: {A: [3, 4]}

  - id: passes/reuse-storage/block-allocations
    description: A block's allocation becomes a declaration at the top of its body.
    clauses: [pass-reuse-storage]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "int32")):
          with T.sblock("outer"):
              P = T.sblock_alloc_buffer((2,), "int32")
              Q = T.sblock_alloc_buffer((2,), "int32")
              P[0] = 3
              A[0] = P[0]
              Q[0] = 4
              A[1] = Q[0]
    passes: [reuse-storage]
    expect:
      ir: |
        @T.prim_func(s_tir=True)
        def main(A: T.Buffer((2,), "int32")):
            with T.sblock("outer"):
                P = T.sblock_alloc_buffer((2,), "int32")
                Q = T.decl_buffer((2,), "int32", data=P.data)
                P[0] = 3
                A[0] = P[0]
                Q[0] = 4
                A[1] = Q[0]
      outputs: {A: [3, 4]}

  - id: passes/reuse-storage/live-together
    description: A buffer that is read later is still live.
    clauses: [pass-reuse-storage-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          P = T.alloc_buffer((1,), "int32")
          Q = T.alloc_buffer((1,), "int32")
          P[0] = 3
          Q[0] = 4
          A[0] = Q[0]
          A[1] = P[0]
    passes: [reuse-storage]
    expect:
      ir: unchanged
      outputs: {A: [4, 3]}

  - id: passes/reuse-storage/one-statement-uses-both
    description: The statement that last reads one buffer may be the first to write the other.
    clauses: [pass-reuse-storage-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          P = T.alloc_buffer((2,), "int32")
          Q = T.alloc_buffer((2,), "int32")
          for i in range(2):
              P[i] = i + 1
          for i in range(2):
              Q[i] = P[1 - i]
          for i in range(2):
              A[i] = Q[i]
    passes: [reuse-storage]
    expect:
      ir: unchanged
      outputs: {A: [2, 1]}

  - id: passes/reuse-storage/live-across-iterations
    description: A buffer allocated outside a loop may carry a value from one iteration to the next.
    clauses: [pass-reuse-storage-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          P = T.alloc_buffer((1,), "int32")
          Q = T.alloc_buffer((1,), "int32")
          for i in range(2):
              P[0] = T.if_then_else(i == 0, 1, P[0] + 1)
              A[i] = P[0]
              Q[0] = 10
              A[i] = A[i] + Q[0]
    passes: [reuse-storage]
    expect:
      ir: unchanged
      outputs: {A: [11, 12]}

  - id: passes/reuse-storage/live-through-a-view
    description: A buffer is live for as long as any alias of it is used.
    clauses: [pass-reuse-storage-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          P = T.alloc_buffer((4,), "uint8")
          Q = T.alloc_buffer((4,), "uint8")
          V = T.view(P, 0, (1,), "int32")
          V[0] = 0
          P[0] = T.uint8(3)
          Q[0] = T.uint8(4)
          A[0] = T.Cast("int32", Q[0])
          A[1] = V[0]
    passes: [reuse-storage]
    expect:
      ir: unchanged
      outputs: {A: [4, 3]}

  - id: passes/reuse-storage/sizes-unrelated
    description: Neither of two symbolic sizes is known to be the larger.
    clauses: [pass-reuse-storage-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), m: T.int32, n: T.int32):
          P = T.alloc_buffer((m,), "int32")
          Q = T.alloc_buffer((n,), "int32")
          P[0] = 3
          A[0] = P[0]
          Q[n - 1] = 4
          A[1] = Q[n - 1]
    inputs: {m: 1, n: 5}
    passes: [reuse-storage]
    expect:
      ir: unchanged
      outputs: {A: [3, 4]}

  - id: passes/reuse-storage/size-not-yet-known
    description: A larger buffer cannot be allocated before its size has been computed.
    clauses: [pass-reuse-storage-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          P = T.alloc_buffer((1,), "int32")
          P[0] = 3
          A[0] = P[0]
          n: T.let = A[1] % 4 + 2
          Q = T.alloc_buffer((n,), "int32")
          Q[1] = 4
          A[1] = Q[1]
    passes: [reuse-storage]
    expect:
      ir: unchanged
      outputs: {A: [3, 4]}

  - id: passes/reuse-storage/host-not-yet-allocated
    description: A buffer of run-time size cannot hold one that was allocated before it.
    clauses: [pass-reuse-storage-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          P = T.alloc_buffer((1,), "int32")
          n: T.let = A[1] % 4 + 2
          Q = T.alloc_buffer((n,), "int32")
          Q[1] = 4
          A[1] = Q[1]
          P[0] = 3
          A[0] = P[0]
    passes: [reuse-storage]
    expect:
      ir: unchanged
      outputs: {A: [3, 4]}

  - id: passes/reuse-storage/strided
    description: A strided buffer takes more room than its elements.
    clauses: [pass-reuse-storage-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          P = T.alloc_buffer((2,), "int32")
          Q = T.alloc_buffer((2,), "int32", strides=(8,))
          P[0] = 3
          A[0] = P[0]
          Q[1] = 4
          A[1] = Q[1]
    passes: [reuse-storage]
    expect:
      ir: unchanged
      outputs: {A: [3, 4]}

  - id: passes/reuse-storage/alignment
    description: An allocation of bytes does not hold words.
    clauses: [pass-reuse-storage-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          P = T.alloc_buffer((16,), "uint8")
          Q = T.alloc_buffer((1,), "int32")
          P[0] = T.uint8(3)
          A[0] = T.Cast("int32", P[0])
          Q[0] = 4
          A[1] = Q[0]
    passes: [reuse-storage]
    expect:
      ir: unchanged
      outputs: {A: [3, 4]}

  - id: passes/reuse-storage/other-scope
    description: Buffers of different scopes do not share.
    clauses: [pass-reuse-storage-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          P = T.alloc_buffer((1,), "int32", scope="shared")
          Q = T.alloc_buffer((1,), "int32")
          P[0] = 3
          A[0] = P[0]
          Q[0] = 4
          A[1] = Q[0]
    passes: [reuse-storage]
    expect:
      ir: unchanged
      outputs: {A: [3, 4]}

  - id: passes/reuse-storage/used-by-init
    description: A buffer that a block's init writes is live before the body starts.
    clauses: [pass-reuse-storage-holds-back]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "int32")):
          with T.sblock("outer"):
              v = T.axis.reduce(1, 0)
              P = T.sblock_alloc_buffer((1,), "int32")
              Q = T.sblock_alloc_buffer((1,), "int32")
              with T.init():
                  Q[0] = 4
              P[0] = 3
              A[0] = P[0]
              A[1] = Q[0]
    passes: [reuse-storage]
    expect:
      ir: unchanged
      outputs: {A: [3, 4]}

  - id: passes/reuse-storage/offset
    description: A buffer with an offset takes more room than its elements.
    clauses: [pass-reuse-storage-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          P = T.alloc_buffer((2,), "int32")
          Q = T.alloc_buffer((2,), "int32", elem_offset=8)
          P[0] = 3
          A[0] = P[0]
          Q[1] = 4
          A[1] = Q[1]
    passes: [reuse-storage]
    expect:
      ir: unchanged
      outputs: {A: [3, 4]}

  - id: passes/reuse-storage/scalars
    description: A scalar keeps its own storage, which can be a register.
    clauses: [pass-reuse-storage-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          P = T.alloc_buffer((), "int32")
          Q = T.alloc_buffer((), "int32")
          P[()] = 3
          A[0] = P[()]
          Q[()] = 4
          A[1] = Q[()]
    passes: [reuse-storage]
    expect:
      ir: unchanged
      outputs: {A: [3, 4]}

  - id: passes/reuse-storage/used-out-of-order
    description: The host may be allocated after its guest, and an unused buffer is left alone.
    clauses: [pass-reuse-storage]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          P = T.alloc_buffer((1,), "int32")
          Unused = T.alloc_buffer((1,), "int32")
          Q = T.alloc_buffer((2,), "int32")
          Q[1] = 4
          A[1] = Q[1]
          P[0] = 3
          A[0] = P[0]
    passes: [reuse-storage]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2,), "int32")):
            Q = T.alloc_buffer((2,), "int32")
            P = T.decl_buffer((1,), "int32", data=Q.data)
            Unused = T.alloc_buffer((1,), "int32")
            Q[1] = 4
            A[1] = Q[1]
            P[0] = 3
            A[0] = P[0]
      outputs: {A: [3, 4]}
