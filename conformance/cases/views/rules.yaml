cases:
  - id: views/view-of-a-view
    tags: [views]
    clauses: [view, view-source]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((8,), "uint8"), R: T.Buffer((1,), "uint16")):
          Tail = T.view(Raw, 2, (6,), "int8")
          V = T.view(Tail, 4, (), "uint16")
          R[0] = V[()]
    inputs:
      Raw: [1, 2, 3, 4, 5, 6, 7, 8]
    expect:
      outputs:
        R: [2055]

  - id: views/shift-is-read-once
    tags: [views]
    clauses: [view]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((8,), "uint8")):
          V = T.view(Raw, Raw[1], (2,), "uint8")
          Raw[1] = T.uint8(0)
          V[0] = T.uint8(99)
    inputs:
      Raw: [1, 2, 3, 4, 5, 6, 7, 8]
    expect:
      outputs:
        Raw: [1, 0, 99, 4, 5, 6, 7, 8]

  - id: views/vector-elements
    tags: [views]
    clauses: [view, view-alignment]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((8,), "uint8"), R: T.Buffer((2,), "uint16")):
          V = T.view(Raw, 4, (1,), "uint16x2")
          R[0:2] = V[0]
    inputs:
      Raw: [1, 2, 3, 4, 5, 6, 7, 8]
    expect:
      outputs:
        R: [1541, 2055]

  - id: views/empty-view-at-the-end
    tags: [views]
    clauses: [view-bounds]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((8,), "uint8")):
          V = T.view(Raw, 8, (0,), "int32")
          Raw[0] = T.uint8(0)
    inputs:
      Raw: [1, 2, 3, 4, 5, 6, 7, 8]
    expect:
      outputs:
        Raw: [0, 2, 3, 4, 5, 6, 7, 8]

  - id: views/source-not-bytes
    tags: [views, error]
    clauses: [view-source]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((8,), "int32")):
          V = T.view(Raw, 0, (1,), "int16")
          T.evaluate(0)
    expect: {error: invalid-view}

  - id: views/source-of-rank-2
    tags: [views, error]
    clauses: [view-source]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((2, 4), "uint8")):
          V = T.view(Raw, 0, (1,), "int16")
          T.evaluate(0)
    expect: {error: invalid-view}

  - id: views/source-strided
    tags: [views, error]
    clauses: [view-source]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((8,), "uint8")):
          S = T.decl_buffer((4,), "uint8", data=Raw.data, strides=(2,))
          V = T.view(S, 0, (1,), "int16")
          T.evaluate(0)
    expect: {error: invalid-view}

  - id: views/source-with-an-offset
    tags: [views, error]
    clauses: [view-source]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((8,), "uint8")):
          S = T.decl_buffer((4,), "uint8", data=Raw.data, elem_offset=4)
          V = T.view(S, 0, (1,), "int16")
          T.evaluate(0)
    expect: {error: invalid-view}

  - id: views/constant-overrun
    description: Refused, though it is never executed.
    tags: [views, error]
    clauses: [view-bounds]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((8,), "uint8"), n: T.int32):
          if n > 100:
              V = T.view(Raw, 4, (2,), "int32")
              V[0] = 0
    inputs:
      n: 0
    expect: {error: view-out-of-bounds}

  - id: views/run-time-overrun
    tags: [views, error]
    clauses: [view-bounds]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((8,), "uint8"), n: T.int32):
          V = T.view(Raw, n, (2,), "int32")
          T.evaluate(0)
    inputs:
      n: 4
    expect: {error: view-out-of-bounds}

  - id: views/constant-negative-shift
    description: Refused, though it is never executed.
    tags: [views, error]
    clauses: [view-bounds]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((8,), "uint8"), n: T.int32):
          if n > 100:
              V = T.view(Raw, -4, (1,), "int32")
              V[0] = 0
    inputs:
      n: 0
    expect: {error: view-out-of-bounds}

  - id: views/run-time-negative-shift
    tags: [views, error]
    clauses: [view-bounds]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((8,), "uint8"), n: T.int32):
          V = T.view(Raw, n, (1,), "int32")
          T.evaluate(0)
    inputs:
      n: -4
    expect: {error: view-out-of-bounds}

  - id: views/constant-misaligned
    description: Refused, though it is never executed.
    tags: [views, error]
    clauses: [view-alignment]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((8,), "uint8"), n: T.int32):
          if n > 100:
              V = T.view(Raw, 2, (1,), "int32")
              V[0] = 0
    inputs:
      n: 0
    expect: {error: view-misaligned}

  - id: views/run-time-misaligned
    tags: [views, error]
    clauses: [view-alignment]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((8,), "uint8"), n: T.int32):
          V = T.view(Raw, n, (1,), "int32")
          T.evaluate(0)
    inputs:
      n: 2
    expect: {error: view-misaligned}

  - id: views/negative-size
    tags: [views, error]
    clauses: [view, layout-negative]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((8,), "uint8"), n: T.int32):
          V = T.view(Raw, 0, (n,), "int32")
          T.evaluate(0)
    inputs:
      n: -1
    expect: {error: invalid-layout}

  - id: views/view-has-its-own-bounds
    tags: [views, error]
    clauses: [view, buffer-bounds]
    program: |
      @T.prim_func
      def main(Raw: T.Buffer((8,), "uint8"), n: T.int32):
          V = T.view(Raw, 0, (1,), "int32")
          V[n] = 0
    inputs:
      n: 1
    expect: {error: index-out-of-bounds}

  - id: views/aliases-in-a-callee
    tags: [views]
    clauses: [view-aliasing, calls, overlap]
    program: |
      @I.ir_module
      class M:
          @T.prim_func
          def pun(W: T.Buffer((1,), "int32"), F: T.Buffer((1,), "float32"), R: T.Buffer((1,), "int32")):
              W[0] = 7
              F[0] = T.float32(1)
              R[0] = W[0]

          @T.prim_func
          def main(Raw: T.Buffer((8,), "uint8"), R: T.Buffer((1,), "int32")):
              W = T.view(Raw, 4, (1,), "int32")
              F = T.view(Raw, 4, (1,), "float32")
              M.pun(W.data, F.data, R.data)
    expect:
      outputs:
        R: [1065353216]
