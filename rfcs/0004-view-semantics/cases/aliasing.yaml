cases:
  - id: rfc4/store-through-another-type
    description: The int16 store replaces the high half of the int32, so the 5 may not be forwarded.
    clauses: [view-aliasing]
    program: |
      @T.prim_func
      def main(Out: T.Buffer((1,), "int32")):
          Arena = T.alloc_buffer((8,), "uint8")
          Word = T.view(Arena, 4, (1,), "int32")
          High = T.view(Arena, 6, (1,), "int16")
          Word[0] = 5
          High[0] = T.int16(1)
          Out[0] = Word[0]
    passes: [forward-stores]
    expect: {outputs: {Out: [65541]}}
