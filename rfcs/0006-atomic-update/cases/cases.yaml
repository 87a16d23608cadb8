cases:
  - id: rfc6/sum-wraps
    description: 2147483647 + 2 wraps to -2147483647, and taking 3 off wraps back, so the order does not matter.
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), Sum: T.Buffer((1,), "int32"), Most: T.Buffer((1,), "int32")):
          for i in range(2):
              T.atomic_add(Sum[0], A[i])
              T.atomic_max(Most[0], A[i])
    inputs: {A: [2, -3], Sum: [2147483647], Most: [-5]}
    expect: {outputs: {Sum: [2147483646], Most: [2]}}

  - id: rfc6/reads-the-store-before-it
    description: No load reads the 5, but the update does.
    program: |
      @T.prim_func
      def main(Out: T.Buffer((1,), "int32")):
          Count = T.alloc_buffer((1,), "int32")
          Count[0] = 5
          T.atomic_add(Count[0], 1)
          Out[0] = 0
    passes: [remove-dead-stores]
    expect: {outputs: {Out: [0]}}

  - id: rfc6/changes-what-a-load-sees
    program: |
      @T.prim_func
      def main(Count: T.Buffer((1,), "int32"), Out: T.Buffer((1,), "int32")):
          Count[0] = 5
          T.atomic_add(Count[0], 1)
          Out[0] = Count[0]
    passes: [forward-stores]
    expect: {outputs: {Out: [6]}}

  - id: rfc6/other-memory-is-left-alone
    description: The update cannot touch `Scale`, so its 3 is forwarded.
    program: |
      @T.prim_func
      def main(Count: T.Buffer((1,), "int32")):
          Scale = T.alloc_buffer((1,), "int32")
          Scale[0] = 3
          T.atomic_add(Count[0], 1)
          Count[0] = Count[0] * Scale[0]
    inputs: {Count: [1]}
    passes: [forward-stores]
    expect:
      outputs: {Count: [6]}
      ir: |
        @T.prim_func
        def main(Count: T.Buffer((1,), "int32")):
            Scale = T.alloc_buffer((1,), "int32")
            Scale[0] = 3
            T.atomic_add(Count[0], 1)
            Count[0] = Count[0] * 3

  - id: rfc6/another-element
    description: The update cannot touch `A[0]`, but its effects name all of `A`.
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "int32")):
          A[0] = 3
          T.atomic_add(A[1], 1)
          A[2] = A[0]
    inputs: {A: [0, 7, 0]}
    expect: {outputs: {A: [3, 8, 3]}}

  - id: rfc6/floats-are-refused
    program: |
      @T.prim_func
      def main(A: T.Buffer((1,), "float32")):
          T.atomic_add(A[0], 1.0)
    expect: {error: type-mismatch}

  - id: rfc6/bounds-are-checked
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), i: T.int32):
          T.atomic_add(A[i], 1)
    inputs: {i: 2}
    expect: {error: index-out-of-bounds}

  - id: rfc6/races-with-a-load
    program: |
      @T.prim_func
      def main(Count: T.Buffer((1,), "int32"), Seen: T.Buffer((2,), "int32")):
          for i in T.parallel(2):
              Seen[i] = Count[0]
              T.atomic_add(Count[0], 1)
    inputs: {Count: 0}
    expect: {error: data-race}

  - id: rfc6/races-with-another-kind
    program: |
      @T.prim_func
      def main(Count: T.Buffer((1,), "int32")):
          for i in T.parallel(2):
              T.atomic_add(Count[0], 1)
              T.atomic_max(Count[0], 5)
    inputs: {Count: 0}
    expect: {error: data-race}
