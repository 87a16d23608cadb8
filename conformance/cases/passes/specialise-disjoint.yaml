cases:
  - id: passes/specialise-disjoint/unknown-length
    description: An entry whose arrays may overlap gains a copy that assumes they do not.
    clauses: [pass-specialise-disjoint]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "float32"), B: T.Buffer((4,), "float32"), n: T.int32):
          for i in range(n):
              B[i] = A[i]
    inputs: {n: 4}
    passes: [specialise-disjoint]
    expect:
      ir: |
        @I.ir_module
        class Module:
            @T.prim_func
            def main(A: T.Buffer((4,), "float32"), B: T.Buffer((4,), "float32"), n: T.int32):
                for i in range(n):
                    B[i] = A[i]

            @T.prim_func(private=True)
            def main_disjoint(A: T.Buffer((4,), "float32"), B: T.Buffer((4,), "float32"), n: T.int32):
                T.func_attr({"tirx.noalias": True, "bufir.disjoint_version_of": "main"})
                for i in range(n):
                    B[i] = A[i]

  - id: passes/specialise-disjoint/short-loop
    description: Four iterations are not worth a second function.
    clauses: [pass-specialise-disjoint-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "float32"), B: T.Buffer((4,), "float32")):
          for i in range(4):
              B[i] = A[i]
    passes: [specialise-disjoint]
    expect: {ir: unchanged}

  - id: passes/specialise-disjoint/false-mark-is-removed
    description: A function that only claims to be the copy loses its mark.
    clauses: [pass-specialise-disjoint]
    program: |
      @I.ir_module
      class Module:
          @T.prim_func
          def main(A: T.Buffer((4,), "float32"), B: T.Buffer((4,), "float32"), n: T.int32):
              for i in T.parallel(n):
                  B[i] = A[i]

          @T.prim_func(private=True)
          def other(A: T.Buffer((4,), "float32"), B: T.Buffer((4,), "float32"), n: T.int32):
              T.func_attr({"tirx.noalias": True, "bufir.disjoint_version_of": "main"})
              for i in T.parallel(n):
                  B[i] = A[i] + T.float32(1)
    inputs: {A: [1, 2, 3, 4], n: 4}
    passes: [specialise-disjoint]
    expect:
      ir: |
        @I.ir_module
        class Module:
            @T.prim_func
            def main(A: T.Buffer((4,), "float32"), B: T.Buffer((4,), "float32"), n: T.int32):
                for i in T.parallel(n):
                    B[i] = A[i]

            @T.prim_func(private=True)
            def other(A: T.Buffer((4,), "float32"), B: T.Buffer((4,), "float32"), n: T.int32):
                T.func_attr({"tirx.noalias": True})
                for i in T.parallel(n):
                    B[i] = A[i] + T.float32(1)

            @T.prim_func(private=True)
            def main_disjoint(A: T.Buffer((4,), "float32"), B: T.Buffer((4,), "float32"), n: T.int32):
                T.func_attr({"tirx.noalias": True, "bufir.disjoint_version_of": "main"})
                for i in T.parallel(n):
                    B[i] = A[i]

  - id: passes/specialise-disjoint/false-mark-is-not-run
    description: No target runs such a function in place of the entry.
    clauses: [pass-specialise-disjoint]
    program: |
      @I.ir_module
      class Module:
          @T.prim_func
          def main(A: T.Buffer((4,), "float32"), B: T.Buffer((4,), "float32"), n: T.int32):
              for i in T.parallel(n):
                  B[i] = A[i]

          @T.prim_func(private=True)
          def other(A: T.Buffer((4,), "float32"), B: T.Buffer((4,), "float32"), n: T.int32):
              T.func_attr({"tirx.noalias": True, "bufir.disjoint_version_of": "main"})
              for i in T.parallel(n):
                  B[i] = A[i] + T.float32(1)
    inputs: {A: [1, 2, 3, 4], n: 4}
    expect: {outputs: {B: [1, 2, 3, 4]}}

  - id: passes/specialise-disjoint/already-noalias
    description: There is nothing more to assume.
    clauses: [pass-specialise-disjoint-holds-back]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "float32"), B: T.Buffer((4,), "float32"), n: T.int32):
          T.func_attr({"tirx.noalias": True})
          for i in T.parallel(n):
              B[i] = A[i]
    inputs: {n: 4}
    passes: [specialise-disjoint]
    expect: {ir: unchanged}
