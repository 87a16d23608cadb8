cases:
  - id: statements/step-uint64-bounds-past-int64
    tags: [statements]
    clauses: [for]
    description: The first range is empty, and the second ends at the type's largest value.
    program: |
      @T.prim_func
      def main(R: T.Buffer((3,), "uint64"), high: T.uint64, low: T.uint64):
          for i in range(high, low, 2):
              R[0] = R[0] + T.uint64(1)
          for i in range(high, high + T.uint64(3), 2):
              R[1] = R[1] + T.uint64(1)
              R[2] = i
    inputs: {R: 0, high: 18446744073709551612, low: 4}
    expect:
      outputs:
        R: [0, 2, 18446744073709551614]
  - id: statements/step-int64-stop-at-the-limit
    tags: [statements]
    clauses: [for]
    program: |
      @T.prim_func
      def main(R: T.Buffer((2,), "int64"), most: T.int64, least: T.int64):
          for i in range(T.int64(0), most, 3):
              R[0] = R[0] + T.int64(1)
              if i == 6:
                  break
          for i in range(T.int64(1), least, 3):
              R[1] = R[1] + T.int64(1)
    inputs: {R: 0, most: 9223372036854775807, least: -9223372036854775808}
    expect:
      outputs:
        R: [3, 0]
  - id: statements/step-int64-whole-range
    tags: [statements]
    clauses: [for]
    description: The distance between the bounds is 2**64 - 1, and the step is 2**62, upwards and then downwards.
    program: |
      @T.prim_func
      def main(R: T.Buffer((4,), "int64"), least: T.int64, most: T.int64, step: T.int64):
          for i in range(least, most, step):
              R[0] = R[0] + T.int64(1)
              R[1] = i
          for i in range(most, least, T.int64(0) - step):
              R[2] = R[2] + T.int64(1)
              R[3] = i
    inputs: {R: 0, least: -9223372036854775808, most: 9223372036854775807, step: 4611686018427387904}
    expect:
      outputs:
        R: [4, 4611686018427387904, 4, -4611686018427387905]
  - id: statements/step-uint64-downwards
    tags: [statements]
    clauses: [for]
    program: |
      @T.prim_func
      def main(R: T.Buffer((4,), "uint64"), high: T.uint64):
          for i in range(high, T.uint64(0), -9223372036854775807):
              R[0] = R[0] + T.uint64(1)
              R[1] = i
          for i in range(T.uint64(18446744073709551610), T.uint64(18446744073709551615), 4):
              R[2] = R[2] + T.uint64(1)
              R[3] = i
    inputs: {R: 0, high: 18446744073709551615}
    expect:
      outputs:
        R: [3, 1, 2, 18446744073709551614]
