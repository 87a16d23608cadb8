x-staged: &staged
  tags: [schedule]
  program: |
    @T.prim_func
    def main(A: T.Buffer((2, 3), "int32"), C: T.Buffer((2, 3), "int32")):
        B = T.sblock_alloc_buffer((2, 3), "int32")
        for i, j in T.grid(2, 3):
            with T.sblock("B"):
                vi, vj = T.axis.remap("SS", [i, j])
                T.writes(B[vi, vj])
                B[vi, vj] = A[vi, vj] * 2
        for i, j in T.grid(2, 3):
            with T.sblock("C"):
                vi, vj = T.axis.remap("SS", [i, j])
                C[vi, vj] = B[1 - vi, vj] + 1
  inputs: {A: [[1, 2, 3], [4, 5, 6]]}
x-matched: &matched
  tags: [schedule, match-buffer]
  program: |
    @T.prim_func
    def main(Out: T.Buffer((2,), "int32")):
        B = T.sblock_alloc_buffer((2, 2), "int32")
        with T.sblock("fill"):
            B[1, 1] = 1
        with T.sblock("outer"):
            Tile = T.match_buffer(B[0:2, 0:2], (2, 2), "int32")
            with T.sblock("inner"):
                Row = T.match_buffer(Tile[1, 0:2], (2,), "int32", offset_factor=1)
                Row[0] = Row[1] + 1
        Bytes = T.decl_buffer((16,), "uint8", data=B.data)
        Out[0] = B[1, 0]
        Out[1] = T.Cast("int32", Bytes[12])
x-refused: &refused {error: illegal-schedule}
x-values: &values {C: [[9, 11, 13], [3, 5, 7]]}
cases:
  - <<: *staged
    id: schedule/separators/physical-rank-two
    description: A temporary and a parameter, reached from a nested block, get physical rank 2, compile and run.
    clauses: [schedule-set-axis-separator]
    schedule:
      - set_axis_separator: {block: B, buffer: [write, 0], separators: [1]}
      - set_axis_separator: {block: B, buffer: A, separators: [1]}
    expect:
      outputs: *values
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 3), "int32", axis_separators=[1]), C: T.Buffer((2, 3), "int32")):
            B = T.sblock_alloc_buffer((2, 3), "int32", axis_separators=[1])
            for i, j in T.grid(2, 3):
                with T.sblock("B"):
                    vi, vj = T.axis.remap("SS", [i, j])
                    T.writes(B[vi, vj])
                    B[vi, vj] = A[vi, vj] * 2
            for i, j in T.grid(2, 3):
                with T.sblock("C"):
                    vi, vj = T.axis.remap("SS", [i, j])
                    C[vi, vj] = B[1 - vi, vj] + 1
  - <<: *matched
    id: schedule/separators/match-targets
    clauses: [schedule-set-axis-separator, schedule-replace]
    schedule: [{set_axis_separator: {block: fill, buffer: B, separators: [1]}}]
    expect:
      outputs: {Out: [2, 1]}
      ir: |
        @T.prim_func
        def main(Out: T.Buffer((2,), "int32")):
            B = T.sblock_alloc_buffer((2, 2), "int32", axis_separators=[1])
            with T.sblock("fill"):
                B[1, 1] = 1
            with T.sblock("outer"):
                Tile = T.match_buffer(B[0:2, 0:2], (2, 2), "int32", axis_separators=[1])
                with T.sblock("inner"):
                    Row = T.match_buffer(Tile[1, 0:2], (2,), "int32", offset_factor=1, axis_separators=[0])
                    Row[0] = Row[1] + 1
            Bytes = T.decl_buffer((16,), "uint8", data=B.data)
            Out[0] = B[1, 0]
            Out[1] = T.Cast("int32", Bytes[12])
  - <<: *matched
    id: schedule/scope/match-targets-and-alias
    description: Nested match targets take the scope. The byte alias follows the data and keeps its shape and dtype.
    clauses: [schedule-set-scope, schedule-replace]
    schedule: [{set_scope: {block: fill, write_index: 0, scope: shared}}]
    expect:
      outputs: {Out: [2, 1]}
      ir: |
        @T.prim_func
        def main(Out: T.Buffer((2,), "int32")):
            B = T.sblock_alloc_buffer((2, 2), "int32", scope="shared")
            with T.sblock("fill"):
                B[1, 1] = 1
            with T.sblock("outer"):
                Tile = T.match_buffer(B[0:2, 0:2], (2, 2), "int32", scope="shared")
                with T.sblock("inner"):
                    Row = T.match_buffer(Tile[1, 0:2], (2,), "int32", offset_factor=1, scope="shared")
                    Row[0] = Row[1] + 1
            Bytes = T.decl_buffer((16,), "uint8", data=B.data, scope="shared")
            Out[0] = B[1, 0]
            Out[1] = T.Cast("int32", Bytes[12])
  - <<: *staged
    id: schedule/scope/present-scope-of-a-parameter
    clauses: [schedule-set-scope]
    schedule: [{set_scope: {block: C, write_index: 0, scope: global}}]
    expect: {outputs: *values, ir: unchanged}
  - <<: *staged
    id: schedule/layout/transpose-and-pad
    clauses: [schedule-transform-layout]
    schedule: [{transform_layout: {block: C, buffer: [read, 0], index_map: "lambda i, j: (j // 2, i, j % 2)"}}]
    expect:
      outputs: *values
      ir: |
        @T.prim_func
        def main(A: T.Buffer((2, 3), "int32"), C: T.Buffer((2, 3), "int32")):
            B = T.sblock_alloc_buffer((2, 2, 2), "int32")
            for i, j in T.grid(2, 3):
                with T.sblock("B"):
                    vi, vj = T.axis.remap("SS", [i, j])
                    T.writes(B[vj // 2, vi, vj % 2])
                    B[vj // 2, vi, vj % 2] = A[vi, vj] * 2
            for i, j in T.grid(2, 3):
                with T.sblock("C"):
                    vi, vj = T.axis.remap("SS", [i, j])
                    C[vi, vj] = B[vj // 2, 1 - vi, vj % 2] + 1
  - id: schedule/layout/run-time-size
    tags: [schedule]
    clauses: [schedule-transform-layout]
    program: &dynamic |
      @T.prim_func
      def main(A: T.Buffer(("n",), "int32")):
          B = T.sblock_alloc_buffer((n,), "int32")
          for i in range(n):
              with T.sblock("B"):
                  vi = T.axis.spatial(n, i)
                  B[vi] = A[vi]
          for i in range(n):
              A[i] = B[n - 1 - i]
    inputs: {A: [1, 2, 3, 4, 5]}
    schedule: [{transform_layout: {block: B, buffer: B, index_map: "lambda i: (i % 4, i // 4)"}}]
    expect: {outputs: {A: [5, 4, 3, 2, 1]}}

  - {<<: *staged, id: schedule/refused/no-such-block, clauses: [schedule-illegal], expect: *refused,
     schedule: [{set_scope: {block: D, write_index: 0, scope: local}}]}
  - {<<: *staged, id: schedule/refused/index-too-large, clauses: [schedule-illegal], expect: *refused,
     schedule: [{set_scope: {block: B, write_index: 1, scope: local}}]}
  - {<<: *staged, id: schedule/refused/negative-index, clauses: [schedule-illegal], expect: *refused,
     schedule: [{set_axis_separator: {block: B, buffer: [write, -1], separators: [1]}}]}
  - {<<: *matched, id: schedule/refused/match-target, clauses: [schedule-illegal], expect: *refused,
     schedule: [{set_axis_separator: {block: inner, buffer: Row, separators: [1]}}]}
  - {<<: *staged, id: schedule/refused/separator-past-rank, clauses: [schedule-set-axis-separator], expect: *refused,
     schedule: [{set_axis_separator: {block: B, buffer: B, separators: [7]}}]}
  - {<<: *staged, id: schedule/refused/separators-out-of-order, clauses: [schedule-set-axis-separator], expect: *refused,
     schedule: [{set_axis_separator: {block: B, buffer: B, separators: [2, 1]}}]}
  - {<<: *staged, id: schedule/refused/unknown-scope, clauses: [schedule-set-scope], expect: *refused,
     schedule: [{set_scope: {block: B, write_index: 0, scope: attic}}]}
  - {<<: *staged, id: schedule/refused/scope-of-a-parameter, clauses: [schedule-set-scope], expect: *refused,
     schedule: [{set_scope: {block: C, write_index: 0, scope: local}}]}
  - {<<: *staged, id: schedule/refused/map-not-one-to-one, clauses: [schedule-transform-layout], expect: *refused,
     schedule: [{transform_layout: {block: B, buffer: B, index_map: "lambda i, j: i * 2 + j"}}]}
  - {<<: *staged, id: schedule/refused/map-negative, clauses: [schedule-transform-layout], expect: *refused,
     schedule: [{transform_layout: {block: B, buffer: B, index_map: "lambda i, j: (i - 1, j)"}}]}
  - {<<: *staged, id: schedule/refused/map-holds-code, clauses: [schedule-transform-layout], expect: *refused,
     schedule: [{transform_layout: {block: B, buffer: B, index_map: "lambda i, j: (print(i), j)"}}]}
  - {<<: *staged, id: schedule/refused/layout-of-a-parameter, clauses: [schedule-transform-layout], expect: *refused,
     schedule: [{transform_layout: {block: B, buffer: A, index_map: "lambda i, j: (j, i)"}}]}
  - {<<: *matched, id: schedule/refused/layout-seen-by-an-alias, clauses: [schedule-transform-layout], expect: *refused,
     schedule: [{transform_layout: {block: fill, buffer: B, index_map: "lambda i, j: (j, i)"}}]}
  - {id: schedule/refused/run-time-axis-loses-its-quotient, tags: [schedule], clauses: [schedule-transform-layout],
     program: *dynamic, expect: *refused,
     schedule: [{transform_layout: {block: B, buffer: B, index_map: "lambda i: i % 4"}}]}

  - id: schedule/refused/layout-seen-by-a-declared-buffer
    description: The flat alias would see the elements in their new order.
    tags: [schedule]
    clauses: [schedule-transform-layout]
    program: &flat_alias |
      @T.prim_func(s_tir=True)
      def main(C: T.Buffer((4,), "int32")):
          B = T.alloc_buffer((2, 2), "int32")
          for i, j in T.grid(2, 2):
              with T.sblock("fill"):
                  B[i, j] = i * 10 + j
          Flat = T.decl_buffer((4,), "int32", data=B.data)
          for k in range(4):
              C[k] = Flat[k]
    schedule: [{transform_layout: {block: fill, buffer: B, index_map: "lambda i, j: (j, i)"}}]
    expect: *refused

  - id: schedule/scope/declared-alias-follows
    description: A buffer declared on the old data moves to the new.
    tags: [schedule]
    clauses: [schedule-set-scope, schedule-replace]
    program: *flat_alias
    schedule: [{set_scope: {block: fill, write_index: 0, scope: local}}]
    expect:
      outputs: {C: [0, 1, 10, 11]}

  - id: schedule/scope/bare-handle-follows
    description: So does a handle that is given to a callee.
    tags: [schedule]
    clauses: [schedule-set-scope, schedule-replace]
    program: |
      @I.ir_module
      class M:
          @T.prim_func(private=True)
          def bump(X: T.Buffer((1,), "int32")):
              X[0] = X[0] + 1

          @T.prim_func(s_tir=True)
          def main(C: T.Buffer((1,), "int32")):
              B = T.alloc_buffer((1,), "int32")
              with T.sblock("fill"):
                  B[0] = 5
              M.bump(B.data)
              C[0] = B[0]
    schedule: [{set_scope: {block: fill, write_index: 0, scope: local}}]
    expect:
      outputs: {C: [6]}

  - id: schedule/layout/predicates-stay
    description: A moved load or store keeps its predicate.
    tags: [schedule]
    clauses: [schedule-transform-layout, predicates]
    program: |
      @T.prim_func(s_tir=True)
      def main(C: T.Buffer((4,), "int32")):
          B = T.alloc_buffer((4,), "int32")
          for i in range(4):
              with T.sblock("fill"):
                  B[i] = i + 1
          for i in range(4):
              T.masked_store(B, 9, i, i == 1)
          for i in range(4):
              C[i] = T.masked_load("int32", B, i, i < 3)
    schedule: [{transform_layout: {block: fill, buffer: B, index_map: "lambda i: 3 - i"}}]
    expect:
      outputs: {C: [1, 9, 3, 0]}
