cases:
  - id: promises/assume/true
    clauses: [assume]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(4):
              T.evaluate(T.assume(A[i] > i))
              B[i] = A[i]
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {outputs: {B: [1, 2, 3, 4]}}

  - id: promises/assume/false-of-an-input
    clauses: [assume, promises]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          T.assume(A[2] == 0)
          B[0] = 1
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {error: false-assumption}

  - id: promises/assume/not-reached
    clauses: [assume]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          if A[0] == 0:
              T.assume(False)
          B[0] = 1
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {outputs: {B: [1, 0, 0, 0]}}

  - id: promises/assume/is-no-access
    clauses: [assume]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in T.parallel(4):
              T.assume(B[0] >= 0)
              B[i] = A[i]
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {outputs: {B: [1, 2, 3, 4]}}

  - id: promises/assume/is-not-relied-on
    clauses: [assume, allow]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          T.assume(A[0] == 0)
          B[0] = T.if_then_else(A[0] == 0, 5, 6)
    allow: [false-assumption]
    inputs: {A: [1, 2, 3, 4], B: 0}
    passes: [simplify]
    expect: {outputs: {B: [6, 0, 0, 0]}}

  - id: promises/assume/takes-one-condition
    clauses: [assume]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          T.assume(A[T.ramp(0, 1, 4)] > 0)
    expect: {error: type-mismatch}

  - id: promises/allow/excuses-only-its-code
    clauses: [allow, promises]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
          for i in range(2):
              with T.sblock("b"):
                  v = T.axis.spatial((1, 4), 3 * i)
                  T.writes(B[0])
                  B[v] = 1
    allow: [axis-out-of-domain]
    inputs: {A: [1, 2, 3, 4], B: 0}
    expect: {error: undeclared-access}
