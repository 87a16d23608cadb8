cases:
  - id: rfc9/fill-loses-its-guard
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "float32"), Out: T.Buffer((1,), "float32")):
          T.func_attr({"tirx.noalias": True})
          B = T.alloc_buffer((4,), "float32")
          for i in range(4):
              if i < 3:
                  B[i] = A[i] * T.float32(2)
              else:
                  B[i] = T.undef()
          Out[0] = B[2]
    inputs: {A: [1, 2, 3, .nan]}
    passes: [overcompute]
    expect:
      outputs: {Out: [6]}
      ir: |
        @T.prim_func
        def main(A: T.Buffer((4,), "float32"), Out: T.Buffer((1,), "float32")):
            T.func_attr({"tirx.noalias": True})
            B = T.alloc_buffer((4,), "float32")
            for i in range(4):
                B[i] = A[i] * T.float32(2)
            Out[0] = B[2]

  - id: rfc9/padding-cannot-be-read
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "float32"), Out: T.Buffer((1,), "float32")):
          T.func_attr({"tirx.noalias": True})
          B = T.alloc_buffer((4,), "float32")
          for i in range(4):
              if i < 3:
                  B[i] = A[i]
              else:
                  B[i] = T.undef()
          Out[0] = B[3]
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: uninitialised-read}

  - id: rfc9/division-keeps-its-guard
    description: The padding of the input holds a zero.
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), Out: T.Buffer((1,), "int32")):
          T.func_attr({"tirx.noalias": True})
          B = T.alloc_buffer((4,), "int32")
          for i in range(4):
              if i < 3:
                  B[i] = 12 // A[i]
              else:
                  B[i] = T.undef()
          Out[0] = B[2]
    inputs: {A: [1, 2, 3, 0]}
    passes: [overcompute]
    expect: {outputs: {Out: [4]}}

  - id: rfc9/sum-loses-its-guard
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), Sum: T.Buffer((1,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for p in range(3, 4):
              T.assume(A[p] == 0)
          for i in range(4):
              if i < 3:
                  Sum[0] = Sum[0] + A[i]
    inputs: {A: [1, 2, 3, 0], Sum: [10]}
    passes: [overcompute]
    expect:
      outputs: {Sum: [16]}
      ir: |
        @T.prim_func
        def main(A: T.Buffer((4,), "int32"), Sum: T.Buffer((1,), "int32")):
            T.func_attr({"tirx.noalias": True})
            for p in range(3, 4):
                T.assume(A[p] == 0)
            for i in range(4):
                Sum[0] = Sum[0] + A[i]

  - id: rfc9/sum-without-a-promise
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), Sum: T.Buffer((1,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for i in range(4):
              if i < 3:
                  Sum[0] = Sum[0] + A[i]
    inputs: {A: [1, 2, 3, 99], Sum: [10]}
    passes: [overcompute]
    expect: {outputs: {Sum: [16]}}

  - id: rfc9/float-sum-keeps-its-guard
    description: -0.0 + 0.0 is 0.0.
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "float32"), Sum: T.Buffer((1,), "float32")):
          T.func_attr({"tirx.noalias": True})
          for p in range(3, 4):
              T.assume(A[p] == T.float32(0))
          for i in range(4):
              if i < 3:
                  Sum[0] = Sum[0] + A[i]
    inputs: {A: [-0.0, -0.0, -0.0, 0.0], Sum: [-0.0]}
    passes: [overcompute]
    expect: {outputs: {Sum: [-0.0]}}

  - id: rfc9/false-promise-is-found
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), Sum: T.Buffer((1,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for p in range(3, 4):
              T.assume(A[p] == 0)
          for i in range(4):
              if i < 3:
                  Sum[0] = Sum[0] + A[i]
    inputs: {A: [1, 2, 3, 99], Sum: [10]}
    expect: {error: false-assumption}

  - id: rfc9/long-sum
    description: Long enough to be timed.
    program: |
      @T.prim_func
      def main(A: T.Buffer((65536,), "int32"), Sum: T.Buffer((1,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for p in range(65533, 65536):
              T.assume(A[p] == 0)
          for i in range(65536):
              if i < 65533:
                  Sum[0] = Sum[0] + A[i]
    inputs: {A: 0, Sum: [10]}
    expect: {outputs: {Sum: [10]}}

  - id: rfc9/splitting-needs-no-promise
    description: The pass `partition-loops` takes the guard out of the loop, whatever the padding holds.
    program: |
      @T.prim_func
      def main(A: T.Buffer((1024,), "int32"), Sum: T.Buffer((1,), "int32")):
          T.func_attr({"tirx.noalias": True})
          for i in range(1024):
              if i < 1021:
                  Sum[0] = Sum[0] + A[i]
    inputs: {A: 1, Sum: [0]}
    passes: [partition-loops, simplify, remove-no-op]
    expect:
      outputs: {Sum: [1021]}
      ir: |
        @T.prim_func
        def main(A: T.Buffer((1024,), "int32"), Sum: T.Buffer((1,), "int32")):
            T.func_attr({"tirx.noalias": True})
            for i in range(1021):
                Sum[0] = Sum[0] + A[i]
