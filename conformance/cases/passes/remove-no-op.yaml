cases:
  - id: remove-no-op/idle-statements
    description: None of these changes anything.
    clauses: [pass-remove-no-op]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((1,), "int32"), n: T.int32):
          T.evaluate(A[0] + 1)
          A[n] = A[n]
          for i in range(n, n):
              B[0] = -1
          for j in range(4):
              assert j < 4, "never"
              while j < 0:
                  B[0] = -2
              T.masked_store(A, T.Broadcast(0, 4), T.Ramp(0, 1, 4), T.Broadcast(j, 4) > T.Broadcast(9, 4))
              with T.sblock("never"):
                  T.where(j > 3)
                  B[0] = -3
          B[0] = A[1]
    inputs: {A: [1, 2, 3, 4], n: 2}
    passes: [remove-no-op]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((4,), "int32"), B: T.Buffer((1,), "int32"), n: T.int32):
            B[0] = A[1]
      outputs: {A: [1, 2, 3, 4], B: [2]}

  - id: remove-no-op/dead-arm
    description: The arm that runs takes the place of the branch.
    clauses: [pass-remove-no-op]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32")):
          for i in range(2):
              if i > 1:
                  B[i] = -1
              else:
                  B[i] = i
    passes: [remove-no-op]
    expect:
      ir: |
        @T.prim_func
        def main(B: T.Buffer((2,), "int32")):
            for i in range(2):
                B[i] = i
      outputs: {B: [0, 1]}

  - id: remove-no-op/chain-of-definitions
    description: Each definition is used only by the next, and the last by a loop that empties.
    clauses: [pass-remove-no-op]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "int32"), B: T.Buffer((1,), "int32")):
          n: T.let[T.int32] = A[0]
          Bytes = T.alloc_buffer((n,), "uint8")
          V = T.view(Bytes, 0, (1,), "int32")
          W = T.decl_buffer((1,), "int32", data=V.data)
          for i in range(n):
              with T.sblock("idle"):
                  if i < n - 1:
                      T.evaluate(i)
          with T.sblock("busy"):
              Unused = T.sblock_alloc_buffer((4,), "int32")
              B[0] = 1
    inputs: {A: [8]}
    passes: [remove-no-op]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((1,), "int32"), B: T.Buffer((1,), "int32")):
            with T.sblock("busy"):
                B[0] = 1
      outputs: {B: [1]}

  - id: remove-no-op/control
    description: An assertion, a call and a loop that may not end all stay.
    clauses: [pass-remove-no-op-holds-back]
    program: |
      @I.ir_module
      class M:
          @T.prim_func(private=True)
          def bump(p: T.handle("int32")):
              P = T.decl_buffer((1,), "int32", data=p)
              P[0] = P[0] + 1

          @T.prim_func
          def main(A: T.Buffer((1,), "int32"), n: T.int32):
              assert n > 0, "not positive"
              M.bump(A.data)
              while n > 5:
                  pass
    inputs: {A: [4], n: 1}
    passes: [remove-no-op]
    expect:
      ir: unchanged
      outputs: {A: [5]}

  - id: remove-no-op/indirect-uses
    description: The let is used only by a layout, and the allocation only through its alias.
    clauses: [pass-remove-no-op-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((1,), "int32"), n: T.int32):
          size: T.let[T.int32] = n + 1
          S = T.alloc_buffer((size,), "int32")
          V = T.decl_buffer((1,), "int32", data=S.data)
          V[0] = 6
          B[0] = V[0]
    inputs: {n: 1}
    passes: [remove-no-op]
    expect:
      ir: unchanged
      outputs: {B: [6]}

  - id: remove-no-op/half-empty
    description: A block with only an init, and a branch with only an else, do something.
    clauses: [pass-remove-no-op-holds-back]
    program: |
      @T.prim_func
      def main(B: T.Buffer((2,), "int32"), n: T.int32):
          for k in range(2):
              with T.sblock("only_init"):
                  v = T.axis.reduce(2, k)
                  with T.init():
                      B[0] = 1
          if n > 0:
              pass
          else:
              B[1] = 2
    inputs: {B: 0, n: 0}
    passes: [remove-no-op]
    expect:
      ir: unchanged
      outputs: {B: [1, 2]}

  - id: remove-no-op/not-the-same-place
    description: The index differs, or the buffer does.
    clauses: [pass-remove-no-op-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "int32")):
          V = T.decl_buffer((2,), "int32", data=A.data, elem_offset=1)
          A[0] = A[1]
          A[1] = V[1]
    inputs: {A: [1, 2, 3]}
    passes: [remove-no-op]
    expect:
      ir: unchanged
      outputs: {A: [2, 3, 3]}

  - id: remove-no-op/masked-load
    description: The lanes that are not loaded are stored as zero.
    clauses: [pass-remove-no-op-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          A[T.Ramp(0, 1, 4)] = T.masked_load("int32x4", A, T.Ramp(0, 1, 4), T.Ramp(0, 1, 4) < T.Broadcast(2, 4))
    inputs: {A: [1, 2, 3, 4]}
    passes: [remove-no-op]
    expect:
      ir: unchanged
      outputs: {A: [1, 2, 0, 0]}

  - id: remove-no-op/bool-byte
    description: Storing a loaded bool turns a true byte into 1.
    clauses: [pass-remove-no-op-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "uint8")):
          Flag = T.decl_buffer((1,), "bool", data=A.data)
          Flag[0] = Flag[0]
    inputs: {A: [7]}
    passes: [remove-no-op]
    expect:
      ir: unchanged
      outputs: {A: [1]}

  - id: remove-no-op/masked-self-store
    description: The store writes only the lanes that were loaded.
    clauses: [pass-remove-no-op]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), n: T.int32):
          mask: T.let["boolx4"] = T.Ramp(0, 1, 4) < T.Broadcast(n, 4)
          T.masked_store(A, T.masked_load("int32x4", A, T.Ramp(0, 1, 4), mask), T.Ramp(0, 1, 4), mask)
          A[0] = 9
    inputs: {A: [1, 2, 3, 4], n: 2}
    passes: [remove-no-op]
    expect:
      ir: |
        @T.prim_func
        def main(A: T.Buffer((4,), "int32"), n: T.int32):
            A[0] = 9
      outputs: {A: [9, 2, 3, 4]}

  - id: remove-no-op/wider-mask
    description: The store writes one lane more than was loaded.
    clauses: [pass-remove-no-op-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), n: T.int32):
          loaded: T.let["boolx4"] = T.Ramp(0, 1, 4) < T.Broadcast(n, 4)
          T.masked_store(A, T.masked_load("int32x4", A, T.Ramp(0, 1, 4), loaded), T.Ramp(0, 1, 4), T.Ramp(0, 1, 4) <= T.Broadcast(n, 4))
    inputs: {A: [1, 2, 3, 4], n: 2}
    passes: [remove-no-op]
    expect:
      ir: unchanged
      outputs: {A: [1, 2, 0, 4]}
