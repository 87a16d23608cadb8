cases:
  - id: passes/remove-dead-stores/overwritten
    description: A store goes if its element is stored again, and only other elements are read in between.
    clauses: [pass-remove-dead-stores]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((1,), "int32")):
          T.func_attr({"tirx.noalias": True})
          A[0] = 1
          B[0] = A[1]
          A[0] = 2
    inputs: {A: [8, 9]}
    passes: [remove-dead-stores]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2,), "int32"), B: T.Buffer((1,), "int32")):
            T.func_attr({"tirx.noalias": True})
            B[0] = A[1]
            A[0] = 2
      outputs: {A: [2, 9], B: [9]}

  - id: passes/remove-dead-stores/overwritten-in-both-branches
    description: A store goes only if both branches overwrite it.
    clauses: [pass-remove-dead-stores]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), k: T.int32):
          A[0] = 1
          A[1] = 1
          if k > 0:
              A[0] = 2
              A[1] = 2
          else:
              A[0] = 3
    inputs: {k: 0}
    passes: [remove-dead-stores]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2,), "int32"), k: T.int32):
            A[1] = 1
            if k > 0:
                A[0] = 2
                A[1] = 2
            else:
                A[0] = 3
      outputs: {A: [3, 1]}

  - id: passes/remove-dead-stores/overwritten-by-a-nest
    description: A nest that fills a buffer overwrites every earlier store to it.
    clauses: [pass-remove-dead-stores]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2, 2), "int32")):
          for i in range(2):
              A[i, i] = 7
          for i, j in T.grid(2, 2):
              with T.sblock("A"):
                  u, v = T.axis.remap("SS", [i, j])
                  A[u, v] = u - v
    passes: [remove-dead-stores]
    expect:
      ir: |
        @T.prim_func(s_tir=True)
        def main(A: T.Buffer((2, 2), "int32")):
            for i in range(2):
                pass
            for i, j in T.grid(2, 2):
                with T.sblock("A"):
                    u, v = T.axis.remap("SS", [i, j])
                    A[u, v] = u - v
      outputs: {A: [[0, -1], [1, 0]]}

  - id: passes/remove-dead-stores/byte-under-a-word
    description: A store of a word overwrites the store of one of its bytes.
    clauses: [pass-remove-dead-stores]
    program: |
      @T.prim_func
      def main(Bytes: T.Buffer((4,), "uint8")):
          W = T.view(Bytes, 0, (1,), "int32")
          Bytes[2] = T.uint8(9)
          W[0] = 258
    passes: [remove-dead-stores]
    expect:
      ir: |
        @T.prim_func
        def main(Bytes: T.Buffer((4,), "uint8")):
            W = T.view(Bytes, 0, (1,), "int32")
            W[0] = 258
      outputs: {Bytes: [2, 1, 0, 0]}

  - id: passes/remove-dead-stores/unobserved-temporaries
    description: Temporaries that feed only themselves and each other are never stored.
    clauses: [pass-remove-dead-stores]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          P = T.alloc_buffer((2,), "int32")
          Q = T.alloc_buffer((1,), "int32")
          Q[0] = 0
          for i in range(2):
              P[i] = A[i]
              Q[0] = Q[0] + P[i]
              A[i] = i
    passes: [remove-dead-stores]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2,), "int32")):
            P = T.alloc_buffer((2,), "int32")
            Q = T.alloc_buffer((1,), "int32")
            for i in range(2):
                A[i] = i
      outputs: {A: [0, 1]}

  - id: passes/remove-dead-stores/after-the-last-read
    description: A store to a temporary after its last read goes.
    clauses: [pass-remove-dead-stores]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32")):
          P = T.alloc_buffer((1,), "int32")
          P[0] = 3
          A[0] = P[0]
          P[0] = 4
    passes: [remove-dead-stores]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((1,), "int32")):
            P = T.alloc_buffer((1,), "int32")
            P[0] = 3
            A[0] = P[0]
      outputs: {A: [3]}

  - id: passes/remove-dead-stores/read-in-between
    description: A store that is read before it is overwritten stays.
    clauses: [pass-remove-dead-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((1,), "int32"), k: T.int32):
          T.func_attr({"tirx.noalias": True})
          A[0] = 1
          B[0] = A[k]
          A[0] = 2
    inputs: {k: 0}
    passes: [remove-dead-stores]
    expect:
      ir: unchanged
      outputs: {B: [1]}

  - id: passes/remove-dead-stores/read-by-the-overwriter
    description: The store that overwrites may itself read the value.
    clauses: [pass-remove-dead-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32")):
          A[0] = 1
          A[0] = A[0] + 2
    passes: [remove-dead-stores]
    expect:
      ir: unchanged
      outputs: {A: [3]}

  - id: passes/remove-dead-stores/read-through-an-overlap
    description: Without noalias, another parameter may read the value.
    clauses: [pass-remove-dead-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32"), B: T.Buffer((1,), "int32"), C: T.Buffer((1,), "int32")):
          A[0] = 1
          C[0] = B[0]
          A[0] = 2
    inputs: {A: [0], B: {alias: A}}
    passes: [remove-dead-stores]
    expect:
      ir: unchanged
      outputs: {C: [1]}

  - id: passes/remove-dead-stores/partly-overwritten
    description: A store of one byte does not overwrite a word.
    clauses: [pass-remove-dead-stores-holds-back]
    program: |
      @T.prim_func
      def main(Bytes: T.Buffer((4,), "uint8")):
          W = T.view(Bytes, 0, (1,), "int32")
          W[0] = 258
          Bytes[0] = T.uint8(9)
    passes: [remove-dead-stores]
    expect:
      ir: unchanged
      outputs: {Bytes: [9, 1, 0, 0]}

  - id: passes/remove-dead-stores/overwritten-in-a-branch
    description: A branch may not be taken.
    clauses: [pass-remove-dead-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32"), k: T.int32):
          A[0] = 1
          if k > 0:
              A[0] = 2
    inputs: {k: 0}
    passes: [remove-dead-stores]
    expect:
      ir: unchanged
      outputs: {A: [1]}

  - id: passes/remove-dead-stores/overwritten-in-a-guarded-block
    description: A block with a predicate may not run.
    clauses: [pass-remove-dead-stores-holds-back]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((1,), "int32"), k: T.int32):
          A[0] = 1
          with T.sblock("A"):
              T.where(k > 0)
              A[0] = 2
    inputs: {k: 0}
    passes: [remove-dead-stores]
    expect:
      ir: unchanged
      outputs: {A: [1]}

  - id: passes/remove-dead-stores/overwritten-by-an-init
    description: An init runs only at the start of its reduction.
    clauses: [pass-remove-dead-stores-holds-back]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((2,), "int32"), k: T.int32):
          A[0] = 1
          with T.sblock("A"):
              v = T.axis.reduce(2, k)
              with T.init():
                  A[0] = 2
              A[1] = v
    inputs: {k: 1}
    passes: [remove-dead-stores]
    expect:
      ir: unchanged
      outputs: {A: [1, 1]}

  - id: passes/remove-dead-stores/overwritten-under-a-mask
    description: A masked-off lane overwrites nothing.
    clauses: [pass-remove-dead-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[1] = 1
          T.masked_store(A, T.Broadcast(5, 2), T.Ramp(0, 1, 2), T.Ramp(0, 1, 2) < T.Broadcast(1, 2))
    passes: [remove-dead-stores]
    expect:
      ir: unchanged
      outputs: {A: [5, 1]}

  - id: passes/remove-dead-stores/loop-may-be-empty
    description: A loop with no iterations overwrites nothing.
    clauses: [pass-remove-dead-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32"), n: T.int32):
          A[0] = 1
          for i in range(n):
              A[0] = 2
          for i in range(0):
              A[0] = 3
    inputs: {n: 0}
    passes: [remove-dead-stores]
    expect:
      ir: unchanged
      outputs: {A: [1]}

  - id: passes/remove-dead-stores/loop-leaves-gaps
    description: A loop over the even elements leaves the odd ones.
    clauses: [pass-remove-dead-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          A[1] = 1
          for i in range(2):
              A[i * 2] = 2
    inputs: {A: 0}
    passes: [remove-dead-stores]
    expect:
      ir: unchanged
      outputs: {A: [2, 1, 2, 0]}

  - id: passes/remove-dead-stores/loop-reads-ahead
    description: A loop may read an element before the iteration that overwrites it.
    clauses: [pass-remove-dead-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), B: T.Buffer((2,), "int32")):
          T.func_attr({"tirx.noalias": True})
          A[1] = 1
          for i in range(2):
              A[i] = 2
              B[i] = A[1]
    passes: [remove-dead-stores]
    expect:
      ir: unchanged
      outputs: {B: [1, 2]}

  - id: passes/remove-dead-stores/loop-breaks
    description: A loop that ends early does not reach its last elements.
    clauses: [pass-remove-dead-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[1] = 1
          for i in range(2):
              A[i] = 2
              break
    passes: [remove-dead-stores]
    expect:
      ir: unchanged
      outputs: {A: [2, 1]}

  - id: passes/remove-dead-stores/read-by-the-next-iteration
    description: The last store of a body is read by the next iteration.
    clauses: [pass-remove-dead-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "int32")):
          P = T.alloc_buffer((1,), "int32")
          P[0] = 9
          for i in range(3):
              A[i] = P[0]
              P[0] = i
    passes: [remove-dead-stores]
    expect:
      ir: unchanged
      outputs: {A: [9, 0, 1]}

  - id: passes/remove-dead-stores/jump-in-between
    description: A jump may skip the second store.
    clauses: [pass-remove-dead-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          for i in range(2):
              A[i] = 1
              if i == 0:
                  continue
              A[i] = 2
    passes: [remove-dead-stores]
    expect:
      ir: unchanged
      outputs: {A: [1, 2]}

  - id: passes/remove-dead-stores/temporary-steers-control
    description: A temporary that only a condition reads is observed.
    clauses: [pass-remove-dead-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32")):
          P = T.alloc_buffer((1,), "int32")
          P[0] = A[0]
          if P[0] > 0:
              A[0] = 0
    inputs: {A: [4]}
    passes: [remove-dead-stores]
    expect:
      ir: unchanged
      outputs: {A: [0]}

  - id: passes/remove-dead-stores/read-by-a-callee
    description: A callee may read what it is given.
    clauses: [pass-remove-dead-stores-holds-back]
    program: |
      @I.ir_module
      class M:
          @T.prim_func(private=True)
          def copy(X: T.Buffer((1,), "int32"), Y: T.Buffer((1,), "int32")):
              Y[0] = X[0]

          @T.prim_func
          def main(A: T.Buffer((1,), "int32")):
              P = T.alloc_buffer((1,), "int32")
              P[0] = 6
              M.copy(P.data, A.data)
    passes: [remove-dead-stores]
    expect:
      ir: unchanged
      outputs: {A: [6]}

  - id: passes/remove-dead-stores/next-iteration-returns
    description: A later iteration may return before the store after the loop.
    clauses: [pass-remove-dead-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32")):
          for i in range(2):
              if i == 1:
                  return
              A[0] = 1
          A[0] = 2
    inputs: {A: [0]}
    passes: [remove-dead-stores]
    expect:
      ir: unchanged
      outputs: {A: [1]}

  - id: passes/remove-dead-stores/overwritten-under-a-predicate
    description: A store of one element may be masked off.
    clauses: [pass-remove-dead-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32"), k: T.int32):
          A[0] = 1
          T.masked_store(A, 2, 0, k > 0)
    inputs: {k: 0}
    passes: [remove-dead-stores]
    expect:
      ir: unchanged
      outputs: {A: [1]}

  - id: passes/remove-dead-stores/while-may-not-run
    description: A while loop may not run.
    clauses: [pass-remove-dead-stores-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32"), B: T.Buffer((1,), "int32")):
          T.func_attr({"tirx.noalias": True})
          A[0] = 1
          while B[0] > 0:
              A[0] = 2
              B[0] = 0
    inputs: {B: [0]}
    passes: [remove-dead-stores]
    expect:
      ir: unchanged
      outputs: {A: [1]}
