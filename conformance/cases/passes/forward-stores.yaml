cases:
  - id: passes/forward-stores/value-gets-a-let
    description: A computed value is bound once, stored, and used in place of the load.
    clauses: [pass-forward-stores]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "int32"), B: T.Buffer((3,), "int32"), C: T.Buffer((3,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for i in range(3):
              B[i] = A[i] * 2
              C[i] = B[i] + B[i]
    inputs: {A: [1, 2, 3]}
    passes: [forward-stores]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((3,), "int32"), B: T.Buffer((3,), "int32"), C: T.Buffer((3,), "int32")):
            T.func_attr({"tirx.noalias": True})
            for i in range(3):
                x: T.let = A[i] * 2
                B[i] = x
                C[i] = x + x
      outputs: {B: [2, 4, 6], C: [4, 8, 12]}

  - id: passes/forward-stores/past-other-elements
    description: A constant passes stores to other elements, and enters a loop that does not write its buffer.
    clauses: [pass-forward-stores]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((2,), "int32")):
          T.func_attr({"tirx.noalias": True})
          A[0] = 7
          A[1] = 8
          for i in range(2):
              B[i] = i + A[0] + A[1]
    inputs: {A: 0}
    passes: [forward-stores]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((4,), "int32"), B: T.Buffer((2,), "int32")):
            T.func_attr({"tirx.noalias": True})
            A[0] = 7
            A[1] = 8
            for i in range(2):
                B[i] = i + 7 + 8
      outputs: {A: [7, 8, 0, 0], B: [15, 16]}

  - id: passes/forward-stores/odd-and-even
    description: A store to an odd element leaves what is known of an even one.
    clauses: [pass-forward-stores]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((1,), "int32"), j: T.int32, k: T.int32):
          T.func_attr({"tirx.noalias": True})
          A[j * 2] = k
          A[k * 2 + 1] = 9
          B[0] = A[2 * j]
    inputs: {A: 0, j: 1, k: 1}
    passes: [forward-stores]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((4,), "int32"), B: T.Buffer((1,), "int32"), j: T.int32, k: T.int32):
            T.func_attr({"tirx.noalias": True})
            A[j * 2] = k
            A[k * 2 + 1] = 9
            B[0] = k
      outputs: {A: [0, 0, 1, 9], B: [1]}

  - id: passes/forward-stores/snapshot
    description: The forwarded value is the one that was stored, though its operand has changed since.
    clauses: [pass-forward-stores]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32"), B: T.Buffer((2,), "int32")):
          T.func_attr({"tirx.noalias": True})
          B[0] = A[0] + 1
          A[0] = 50
          B[1] = B[0]
    inputs: {A: [4]}
    passes: [forward-stores]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((1,), "int32"), B: T.Buffer((2,), "int32")):
            T.func_attr({"tirx.noalias": True})
            x: T.let = A[0] + 1
            B[0] = x
            A[0] = 50
            B[1] = x
      outputs: {A: [50], B: [5, 5]}

  - id: passes/forward-stores/through-an-alias
    description: The same bytes are found under another shape and offset.
    clauses: [pass-forward-stores]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "int32"), B: T.Buffer((1,), "int32"), x: T.int32):
          T.func_attr({"tirx.noalias": True})
          V = T.decl_buffer((2, 2), "int32", data=A.data, elem_offset=2)
          V[1, 0] = x
          B[0] = A[4]
    inputs: {A: 0, x: 3}
    passes: [forward-stores]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((6,), "int32"), B: T.Buffer((1,), "int32"), x: T.int32):
            T.func_attr({"tirx.noalias": True})
            V = T.decl_buffer((2, 2), "int32", data=A.data, elem_offset=2)
            V[1, 0] = x
            B[0] = x
      outputs: {A: [0, 0, 0, 0, 3, 0], B: [3]}

  - id: passes/forward-stores/between-blocks
    description: A value goes from one block to the next, and its let stands outside both.
    clauses: [pass-forward-stores]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((2,), "int32"), C: T.Buffer((2,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for i in range(2):
              with T.sblock("B"):
                  u = T.axis.spatial(2, i)
                  B[u] = A[u] + 1
              with T.sblock("C"):
                  v = T.axis.spatial(2, i)
                  C[v] = B[v] * 3
    inputs: {A: [1, 2]}
    passes: [forward-stores]
    expect:
      ir: |
        @T.prim_func(s_tir=True)
        def main(A: T.Buffer((2,), "int32"), B: T.Buffer((2,), "int32"), C: T.Buffer((2,), "int32")):
            T.func_attr({"tirx.noalias": True})
            for i in range(2):
                x: T.let = A[i] + 1
                with T.sblock("B"):
                    u = T.axis.spatial(2, i)
                    B[u] = x
                with T.sblock("C"):
                    v = T.axis.spatial(2, i)
                    C[v] = x * 3
      outputs: {B: [2, 3], C: [6, 9]}

  - id: passes/forward-stores/dense-vector
    description: A whole vector is forwarded.
    clauses: [pass-forward-stores]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          T.func_attr({"tirx.noalias": True})
          A[T.Ramp(0, 1, 4)] = T.Broadcast(5, 4)
          B[T.Ramp(0, 1, 4)] = A[T.Ramp(0, 1, 4)]
    passes: [forward-stores]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
            T.func_attr({"tirx.noalias": True})
            A[T.Ramp(0, 1, 4)] = T.Broadcast(5, 4)
            B[T.Ramp(0, 1, 4)] = T.Broadcast(5, 4)
      outputs: {A: [5, 5, 5, 5], B: [5, 5, 5, 5]}

  - id: passes/forward-stores/index-may-be-equal
    description: A store to an unknown element may replace the value.
    clauses: [pass-forward-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((1,), "int32"), k: T.int32):
          T.func_attr({"tirx.noalias": True})
          A[0] = 1
          A[k] = 2
          B[0] = A[0]
    inputs: {k: 0}
    passes: [forward-stores]
    expect:
      ir: unchanged
      outputs: {B: [2]}

  - id: passes/forward-stores/parameters-may-overlap
    description: Without noalias, a store to one parameter may change another.
    clauses: [pass-forward-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32"), B: T.Buffer((1,), "int32"), C: T.Buffer((1,), "int32")):
          A[0] = 1
          B[0] = 2
          C[0] = A[0]
    inputs: {A: [0], B: {alias: A}}
    passes: [forward-stores]
    expect:
      ir: unchanged
      outputs: {C: [2]}

  - id: passes/forward-stores/one-byte-replaced
    description: A store to one byte, through another type, changes the word.
    clauses: [pass-forward-stores-holds-back]
    program: |
      @T.prim_func
      def main(Bytes: T.Buffer((4,), "uint8"), B: T.Buffer((1,), "int32")):
          T.func_attr({"tirx.noalias": True})
          W = T.view(Bytes, 0, (1,), "int32")
          W[0] = 1
          Bytes[1] = T.uint8(1)
          B[0] = W[0]
    passes: [forward-stores]
    expect:
      ir: unchanged
      outputs: {B: [257]}

  - id: passes/forward-stores/other-type
    description: The same bytes read as another type are another value.
    clauses: [pass-forward-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32"), B: T.Buffer((1,), "float32")):
          T.func_attr({"tirx.noalias": True})
          F = T.decl_buffer((1,), "float32", data=A.data)
          A[0] = 1065353216
          B[0] = F[0]
    passes: [forward-stores]
    expect:
      ir: unchanged
      outputs: {B: [1.0]}

  - id: passes/forward-stores/conditional-store
    description: A store in a branch may not have happened.
    clauses: [pass-forward-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32"), B: T.Buffer((1,), "int32"), k: T.int32):
          T.func_attr({"tirx.noalias": True})
          if k > 0:
              A[0] = 1
          B[0] = A[0]
    inputs: {A: [9], k: 0}
    passes: [forward-stores]
    expect:
      ir: unchanged
      outputs: {B: [9]}

  - id: passes/forward-stores/guarded-block
    description: A block with a predicate may not have run.
    clauses: [pass-forward-stores-holds-back]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((1,), "int32"), B: T.Buffer((1,), "int32"), k: T.int32):
          T.func_attr({"tirx.noalias": True})
          with T.sblock("A"):
              T.where(k > 0)
              A[0] = 1
          B[0] = A[0]
    inputs: {A: [9], k: 0}
    passes: [forward-stores]
    expect:
      ir: unchanged
      outputs: {B: [9]}

  - id: passes/forward-stores/axis-reads-memory
    description: A value that uses an axis read from memory cannot be written outside its block.
    clauses: [pass-forward-stores-holds-back]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((1,), "int32"), B: T.Buffer((1,), "int32")):
          T.func_attr({"tirx.noalias": True})
          with T.sblock("A"):
              v = T.axis.opaque(9, A[0])
              A[0] = v + 1
          B[0] = A[0]
    inputs: {A: [3]}
    passes: [forward-stores]
    expect:
      ir: unchanged
      outputs: {B: [4]}

  - id: passes/forward-stores/later-iteration
    description: A store further down a loop is seen by the next iteration.
    clauses: [pass-forward-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32"), B: T.Buffer((2,), "int32")):
          T.func_attr({"tirx.noalias": True})
          A[0] = 1
          for i in range(2):
              B[i] = A[0]
              A[0] = 5
    passes: [forward-stores]
    expect:
      ir: unchanged
      outputs: {B: [1, 5]}

  - id: passes/forward-stores/while-condition
    description: A while loop reads its condition again after each iteration.
    clauses: [pass-forward-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32"), B: T.Buffer((1,), "int32")):
          T.func_attr({"tirx.noalias": True})
          A[0] = 1
          while A[0] < 3:
              A[0] = 3
              B[0] = 8
    passes: [forward-stores]
    expect:
      ir: unchanged
      outputs: {B: [8]}

  - id: passes/forward-stores/masked-store
    description: A store leaves its masked-off lanes as they were.
    clauses: [pass-forward-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((2,), "int32")):
          T.func_attr({"tirx.noalias": True})
          T.masked_store(A, T.Broadcast(5, 2), T.Ramp(0, 1, 2), T.Ramp(0, 1, 2) < T.Broadcast(1, 2))
          B[T.Ramp(0, 1, 2)] = A[T.Ramp(0, 1, 2)]
    inputs: {A: [1, 2]}
    passes: [forward-stores]
    expect:
      ir: unchanged
      outputs: {B: [5, 2]}

  - id: passes/forward-stores/masked-load
    description: A masked-off lane loads as zero.
    clauses: [pass-forward-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((2,), "int32")):
          T.func_attr({"tirx.noalias": True})
          A[T.Ramp(0, 1, 2)] = T.Broadcast(5, 2)
          B[T.Ramp(0, 1, 2)] = T.masked_load("int32x2", A, T.Ramp(0, 1, 2), T.Ramp(0, 1, 2) < T.Broadcast(1, 2))
    passes: [forward-stores]
    expect:
      ir: unchanged
      outputs: {B: [5, 0]}

  - id: passes/forward-stores/repeated-lanes
    description: Of lanes stored to one element, the last remains.
    clauses: [pass-forward-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32"), B: T.Buffer((2,), "int32")):
          T.func_attr({"tirx.noalias": True})
          A[T.Broadcast(0, 2)] = T.Ramp(3, 1, 2)
          B[T.Ramp(0, 1, 2)] = A[T.Broadcast(0, 2)]
    passes: [forward-stores]
    expect:
      ir: unchanged
      outputs: {B: [4, 4]}

  - id: passes/forward-stores/index-from-memory
    description: Two loads of an index may give different elements.
    clauses: [pass-forward-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), N: T.Buffer((1,), "int32"), B: T.Buffer((1,), "int32")):
          T.func_attr({"tirx.noalias": True})
          A[N[0]] = 7
          for i in range(1):
              N[i] = 1
          B[0] = A[N[0]]
    inputs: {A: [1, 2], N: [0]}
    passes: [forward-stores]
    expect:
      ir: unchanged
      outputs: {B: [2]}

  - id: passes/forward-stores/call
    description: A callee may write what it is given.
    clauses: [pass-forward-stores-holds-back]
    program: |
      @I.ir_module
      class M:
          @T.prim_func(private=True)
          def clear(X: T.Buffer((1,), "int32")):
              X[0] = 0

          @T.prim_func
          def main(A: T.Buffer((2,), "int32")):
              A[0] = 1
              M.clear(A.data)
              A[1] = A[0]
    passes: [forward-stores]
    expect:
      ir: unchanged
      outputs: {A: [0, 0]}

  - id: passes/forward-stores/block-with-init
    description: A value that reads what the block's init wrote cannot be computed ahead of the block.
    clauses: [pass-forward-stores-holds-back]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((1,), "int32"), B: T.Buffer((1,), "int32")):
          T.func_attr({"tirx.noalias": True})
          with T.sblock("A"):
              v = T.axis.reduce(1, 0)
              with T.init():
                  A[0] = 1
              A[0] = A[0] + 2
          B[0] = A[0]
    inputs: {A: [50]}
    passes: [forward-stores]
    expect:
      ir: unchanged
      outputs: {B: [3]}

  - id: passes/forward-stores/block-with-a-match
    description: A value that reads a match cannot be written outside its block.
    clauses: [pass-forward-stores-holds-back]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((1,), "int32")):
          T.func_attr({"tirx.noalias": True})
          with T.sblock("A"):
              S = T.match_buffer(A[1:2], (1,), "int32")
              A[0] = S[0] + 1
          B[0] = A[0]
    inputs: {A: [0, 4]}
    passes: [forward-stores]
    expect:
      ir: unchanged
      outputs: {B: [5]}

  - id: passes/forward-stores/block-of-two-stores
    description: The second value of a block cannot be computed ahead of its first store.
    clauses: [pass-forward-stores-holds-back]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((1,), "int32"), k: T.int32):
          T.func_attr({"tirx.noalias": True})
          with T.sblock("A"):
              A[k] = 7
              A[0] = A[1] + 1
          B[0] = A[0]
    inputs: {A: 0, k: 1}
    passes: [forward-stores]
    expect:
      ir: unchanged
      outputs: {B: [8]}

  - id: passes/forward-stores/block-of-a-branch
    description: The one statement of a block may be a branch.
    clauses: [pass-forward-stores-holds-back]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((1,), "int32"), B: T.Buffer((1,), "int32"), k: T.int32):
          T.func_attr({"tirx.noalias": True})
          with T.sblock("A"):
              if k > 0:
                  A[0] = 1
          B[0] = A[0]
    inputs: {A: [9], k: 0}
    passes: [forward-stores]
    expect:
      ir: unchanged
      outputs: {B: [9]}
