cases:
  - id: definitions/inner-name-hides-outer
    tags: [definitions]
    clauses: [scope, single-definition]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          x: T.let = 7
          for i in range(2):
              for i in range(i + 1, i + 2):
                  x: T.let = i * 10
                  A[i] = x
              A[3] = x + i
    inputs:
      A: 0
    expect:
      outputs:
        A: [0, 10, 20, 8]

  - id: definitions/loop-variable-after-its-loop
    tags: [definitions, error]
    clauses: [scope]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          for i in range(2):
              A[i] = 0
          A[0] = i
    expect: {error: undefined-name}

  - id: definitions/let-after-its-branch
    tags: [definitions, error]
    clauses: [scope]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          if A[0] > 0:
              x: T.let = 1
          A[0] = x
    expect: {error: undefined-name}

  - id: definitions/buffer-after-its-loop
    tags: [definitions, error]
    clauses: [scope]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          for i in range(2):
              Tmp = T.alloc_buffer((1,), "int32")
              Tmp[0] = i
          A[0] = Tmp[0]
    expect: {error: undefined-name}

  - id: definitions/let-in-its-own-value
    tags: [definitions, error]
    clauses: [scope]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          x: T.let = x + 1
          A[0] = x
    expect: {error: undefined-name}

  - id: definitions/size-variable-never-bound
    tags: [definitions, error]
    clauses: [scope]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          n = T.int32()
          A[0] = n
    expect: {error: undefined-name}

  - id: definitions/two-functions-of-one-name
    tags: [definitions, error]
    clauses: [single-definition]
    program: |
      @I.ir_module
      class M:
          @T.prim_func
          def main(A: T.Buffer((2,), "int32")):
              A[0] = 1

          @T.prim_func
          def main(A: T.Buffer((2,), "int32")):
              A[0] = 2
    expect: {error: redefinition}

  - id: definitions/two-parameters-of-one-name
    tags: [definitions, error]
    clauses: [single-definition]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), A: T.Buffer((2,), "int32")):
          A[0] = 1
    expect: {error: redefinition}

  - id: definitions/layout-is-read-once
    tags: [definitions]
    clauses: [buffer-def-use]
    program: |
      @T.prim_func
      def main(N: T.Buffer((1,), "int32"), A: T.Buffer((6,), "int32"), R: T.Buffer((1,), "int32")):
          V = T.decl_buffer((2, N[0]), "int32", data=A.data)
          N[0] = 1
          R[0] = V[1, 2]
    inputs:
      N: [3]
      A: [0, 1, 2, 3, 4, 5]
    expect:
      outputs:
        R: [5]

  - id: definitions/uses-follow-a-changed-definition
    tags: [definitions]
    clauses: [buffer-def-use]
    program: |
      @T.prim_func
      def main(A: T.Buffer((6,), "int32"), R: T.Buffer((1,), "int32"), n: T.int32):
          m: T.let = n + 1
          V = T.decl_buffer((2, m), "int32", data=A.data)
          R[0] = V[1, 2]
    inputs:
      n: 2
      A: [0, 1, 2, 3, 4, 5]
    expect:
      outputs:
        R: [5]
    passes: [inline-lets, simplify]

  - id: definitions/load-in-a-parameter-layout
    tags: [definitions, error]
    clauses: [buffer-def-use]
    program: |
      @T.prim_func
      def main(N: T.Buffer((1,), "int32"), a: T.handle):
          A = T.match_buffer(a, (N[0],), "int32")
          A[0] = 1
    expect: {error: impure-layout}

  - id: definitions/a-block-defines-its-axes
    tags: [definitions]
    clauses: [undefined-vars]
    program: |
      @T.prim_func(s_tir=True)
      def main(A: T.Buffer((3, 4), "int32")):
          for i in range(3):
              with T.sblock("b"):
                  v = T.axis.spatial(3, i)
                  S = T.match_buffer(A[v, 0:4], (4,), "int32", offset_factor=1)
                  S[0] = v
    expect:
      analysis: [{undefined_vars: [A, i], block: b}]

  - id: definitions/a-predicate-uses-its-variables
    description: Only the predicate of the load names `n`, and only that of the store names `m`.
    tags: [definitions]
    clauses: [undefined-vars, predicates]
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "int32"), B: T.Buffer((3,), "int32"), n: T.int32, m: T.int32):
          for i in range(3):
              T.masked_store(B, T.masked_load("int32", A, i, i < n), i, i < m)
    inputs: {A: 5, B: 9, n: 1, m: 2}
    expect:
      analysis: [{undefined_vars: [A, B, i, n, m], loop: i}]
      outputs: {B: [5, 0, 9]}
