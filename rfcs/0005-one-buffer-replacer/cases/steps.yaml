cases:
  - id: rfc5/declared-region-follows
    description: The block's `T.writes` names the buffer too.
    clauses: [schedule-replace]
    program: &staged |
      @T.prim_func
      def main(Out: T.Buffer((1,), "int32")):
          B = T.sblock_alloc_buffer((1, 1), "int32")
          with T.sblock("fill"):
              T.writes(B[0, 0])
              B[0, 0] = 4
          Out[0] = B[0, 0]
    schedule: [{set_scope: {block: fill, write_index: 0, scope: local}}]
    expect: {outputs: {Out: [4]}}

  - id: rfc5/second-step-finds-the-new-buffer
    description: Both steps name the block `fill`, which the first of them rebuilds.
    clauses: [schedule-replace]
    program: *staged
    schedule:
      - set_scope: {block: fill, write_index: 0, scope: local}
      - set_axis_separator: {block: fill, buffer: [write, 0], separators: [1]}
    expect:
      outputs: {Out: [4]}
      ir: |
        @T.prim_func
        def main(Out: T.Buffer((1,), "int32")):
            B = T.sblock_alloc_buffer((1, 1), "int32", scope="local", axis_separators=[1])
            with T.sblock("fill"):
                T.writes(B[0, 0])
                B[0, 0] = 4
            Out[0] = B[0, 0]
