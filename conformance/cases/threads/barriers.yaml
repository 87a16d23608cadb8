cases:
  - id: threads/barrier-in-a-branch
    tags: [threads]
    clauses: [barriers]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          if t < 2:
              T.tvm_storage_sync("shared")
          A[t] = t
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: divergent-barrier}

  - id: threads/barrier-in-each-arm
    tags: [threads]
    clauses: [barriers]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          if t < 2:
              T.tvm_storage_sync("shared")
          else:
              T.tvm_storage_sync("shared")
          A[t] = t
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: divergent-barrier}

  - id: threads/barrier-in-an-uneven-loop
    tags: [threads]
    clauses: [barriers]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          for i in range(t + 1):
              T.tvm_storage_sync("shared")
          A[t] = t
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: divergent-barrier}

  - id: threads/added-barrier-in-an-uneven-loop
    tags: [threads]
    clauses: [barriers]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          S = T.alloc_shared((4,), "int32")
          S[t] = 0
          for i in range(t + 1):
              A[t] = S[3 - t]
              S[t] = i
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: divergent-barrier}

  - id: threads/barrier-under-data-that-agrees
    tags: [threads]
    clauses: [barriers]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), N: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          S = T.alloc_shared((4,), "int32")
          left = T.alloc_local((1,), "int32")
          left[0] = N[t]
          while left[0] > 0:
              S[t] = A[t]
              T.tvm_storage_sync("shared")
              A[t] = S[(t + 1) % 4]
              T.tvm_storage_sync("shared")
              left[0] = left[0] - 1
    inputs: {A: [1, 2, 3, 4], N: [2, 2, 2, 2]}
    expect: {outputs: {A: [3, 4, 1, 2]}}

  - id: threads/barrier-under-data-that-differs
    tags: [threads]
    clauses: [barriers]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          if A[t] > 1:
              T.tvm_storage_sync("shared")
          A[t] = 0
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: divergent-barrier}

  - id: threads/added-around-a-back-edge
    tags: [threads]
    clauses: [barriers]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          S = T.alloc_shared((4,), "int32")
          for i in range(3):
              S[t] = A[t]
              A[t] = S[(t + 1) % 4]
    inputs: {A: [1, 2, 3, 4]}
    expect: {outputs: {A: [4, 1, 2, 3]}}

  - id: threads/not-added-in-a-device-kernel
    tags: [threads]
    clauses: [barriers, thread-races]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          T.func_attr({"calling_conv": 2})
          t = T.launch_thread("threadIdx.x", 4)
          S = T.alloc_shared((4,), "int32")
          S[t] = A[t]
          A[t] = S[3 - t]
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: data-race}

  - id: threads/not-added-around-the-back-edge-in-a-device-kernel
    tags: [threads]
    clauses: [barriers, thread-races]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          T.func_attr({"calling_conv": 2})
          t = T.launch_thread("threadIdx.x", 4)
          S = T.alloc_shared((4,), "int32")
          for i in range(2):
              S[t] = A[t]
              T.tvm_storage_sync("shared")
              A[t] = S[(t + 1) % 4]
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: data-race}

  - id: threads/not-added-around-a-while
    tags: [threads]
    clauses: [barriers, thread-races]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          S = T.alloc_shared((4,), "int32")
          i = T.alloc_local((1,), "int32")
          i[0] = 0
          while T.tvm_thread_invariant(i[0] < 2):
              S[t] = A[t]
              A[t] = S[(t + 1) % 4]
              i[0] = i[0] + 1
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: data-race}

  - id: threads/not-added-for-the-same-index
    tags: [threads]
    clauses: [barriers, thread-races]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          y = T.launch_thread("threadIdx.y", 2)
          x = T.launch_thread("threadIdx.x", 2)
          S = T.alloc_shared((4,), "int32")
          if y == 0:
              S[x] = 7
          A[y * 2 + x] = S[x]
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: data-race}

  - id: threads/hidden-by-a-barrier-that-is-not-reached
    tags: [threads]
    clauses: [barriers, thread-races]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), n: T.int32):
          t = T.launch_thread("threadIdx.x", 4)
          S = T.alloc_shared((4,), "int32")
          S[t] = 5
          for i in range(n):
              T.tvm_storage_sync("shared")
          A[t] = S[0]
    inputs: {A: [1, 2, 3, 4], n: 0}
    expect: {error: data-race}

  - id: threads/a-barrier-orders-global-memory
    tags: [threads]
    clauses: [barriers]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), R: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          A[t] = t
          T.tvm_storage_sync("shared")
          R[t] = A[3 - t]
    inputs: {A: [1, 2, 3, 4]}
    expect: {outputs: {R: [3, 2, 1, 0]}}

  - id: threads/but-not-on-opencl
    tags: [threads]
    clauses: [barriers, thread-races]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), R: T.Buffer((4,), "int32")):
          T.func_attr({"target": T.target("opencl")})
          t = T.launch_thread("threadIdx.x", 4)
          A[t] = t
          T.tvm_storage_sync("shared")
          R[t] = A[3 - t]
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: data-race}

  - id: threads/race-within-a-statement
    tags: [threads]
    clauses: [thread-races]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          S = T.alloc_shared((4,), "int32")
          S[t] = A[t]
          S[t] = S[(t + 1) % 4]
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: data-race}

  - id: threads/race-of-two-stores
    tags: [threads]
    clauses: [thread-races]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          S = T.alloc_shared((4,), "int32")
          S[t] = 1
          S[3 - t] = 2
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: data-race}

  - id: threads/race-in-global-memory
    tags: [threads]
    clauses: [thread-races]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), R: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          A[t] = t
          R[t] = A[3 - t]
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: data-race}

  - id: threads/race-between-blocks
    tags: [threads]
    clauses: [thread-races]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          b = T.launch_thread("blockIdx.x", 2)
          t = T.launch_thread("threadIdx.x", 2)
          T.tvm_storage_sync("shared")
          A[b + t] = b
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: data-race}

  - id: threads/race-on-one-byte
    tags: [threads]
    clauses: [thread-races]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          Bytes = T.decl_buffer((16,), "uint8", data=A.data)
          if t == 0:
              A[0] = 5
          if t == 1:
              Bytes[3] = T.uint8(1)
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: data-race}

  - id: threads/race-with-a-load-that-all-threads-make
    tags: [threads]
    clauses: [thread-races]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          T.tvm_storage_sync("shared")
          first: T.let = A[0]
          if t == 0:
              A[0] = first + 1
          T.tvm_storage_sync("shared")
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: data-race}

  - id: threads/race-in-a-callee
    tags: [threads]
    clauses: [thread-races]
    program: |
      @I.ir_module
      class Module:
          @T.prim_func(private=True)
          def bump(A: T.Buffer((4,), "int32")):
              A[0] = A[0] + 1

          @T.prim_func
          def main(A: T.Buffer((4,), "int32")):
              t = T.launch_thread("threadIdx.x", 4)
              Module.bump(A)
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: data-race}

  - id: threads/stores-of-one-value
    tags: [threads]
    clauses: [thread-races]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          A[0] = A[3]
    inputs: {A: [1, 2, 3, 4]}
    expect: {outputs: {A: [4, 2, 3, 4]}}
