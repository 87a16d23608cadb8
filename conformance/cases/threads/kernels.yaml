cases:
  - id: threads/two-kernels-run-in-order
    tags: [threads]
    clauses: [kernels]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), R: T.Buffer((4,), "int32")):
          for b in T.thread_binding(4, thread="blockIdx.x"):
              A[b] = A[b] * 2
          for b in T.thread_binding(4, thread="blockIdx.x"):
              R[b] = A[3 - b]
    inputs: {A: [1, 2, 3, 4]}
    expect: {outputs: {R: [8, 6, 4, 2]}}

  - id: threads/env-thread
    tags: [threads]
    clauses: [kernels]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          b = T.env_thread("blockIdx.x")
          t = T.env_thread("threadIdx.x")
          T.launch_thread(b, 2)
          with T.launch_thread(t, 2):
              A[b * 2 + t] = b * 10 + t
    inputs: {A: [1, 2, 3, 4]}
    expect: {outputs: {A: [0, 1, 10, 11]}}

  - id: threads/extent-from-a-size
    tags: [threads]
    clauses: [kernels]
    program: |
      @T.prim_func
      def main(a: T.handle):
          n = T.int32()
          A = T.match_buffer(a, (n,), "int32")
          for b in T.thread_binding((n + 1) // 2, thread="blockIdx.x"):
              for t in T.thread_binding(2, thread="threadIdx.x"):
                  if b * 2 + t < n:
                      A[b * 2 + t] = b
    inputs: {A: [9, 9, 9]}
    expect: {outputs: {A: [0, 0, 1]}}

  - id: threads/extent-from-memory
    tags: [threads]
    clauses: [kernels]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          for t in T.thread_binding(A[0], thread="threadIdx.x"):
              A[1] = 0
    expect: {error: invalid-kernel}

  - id: threads/tensor-cores-are-refused
    tags: [threads]
    clauses: [kernels]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          T.tvm_fill_fragment(A.data, 16, 16, 16, 0, 0)
    expect: {error: unsupported-construct}

  - id: threads/break-past-a-barrier
    tags: [threads]
    clauses: [kernels]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          for i in range(4):
              if i == t:
                  break
              T.tvm_storage_sync("shared")
    expect: {error: unsupported-construct}

  - id: threads/break-in-a-loop-of-ones-own
    tags: [threads]
    clauses: [kernels]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          T.tvm_storage_sync("shared")
          for i in range(4):
              if i == t:
                  break
              A[t] = A[t] + 10
          T.tvm_storage_sync("shared")
    inputs: {A: [1, 2, 3, 4]}
    expect: {outputs: {A: [1, 12, 23, 34]}}

  - id: threads/the-loop-that-ends-first-sets-the-extent
    tags: [threads]
    clauses: [thread-indices]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          for i in T.thread_binding(4, thread="threadIdx.x"):
              for j in T.thread_binding(2, thread="threadIdx.x"):
                  A[i] = 0
    inputs: {A: [1, 2, 3, 4]}
    expect: {outputs: {A: [0, 0, 3, 4]}}

  - id: threads/unequal-launches
    tags: [threads]
    clauses: [thread-indices]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          with T.launch_thread("threadIdx.x", 2) as u:
              A[u] = 0
    expect: {error: invalid-kernel}

  - id: threads/every-thread-runs-what-is-outside-its-loop
    tags: [threads]
    clauses: [thread-indices, thread-races]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          for b in T.thread_binding(1, thread="blockIdx.x"):
              A[0] = A[0] + 1
              for t in T.thread_binding(2, thread="threadIdx.x"):
                  A[t + 2] = 0
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: data-race}

  - id: threads/local-above-its-thread
    tags: [threads]
    clauses: [thread-memory]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          for b in T.thread_binding(1, thread="blockIdx.x"):
              L = T.alloc_local((1,), "int32")
              for t in T.thread_binding(4, thread="threadIdx.x"):
                  L[0] = A[t]
              T.tvm_storage_sync("shared")
              for t in T.thread_binding(4, thread="threadIdx.x"):
                  A[3 - t] = L[0]
    inputs: {A: [1, 2, 3, 4]}
    expect: {outputs: {A: [4, 3, 2, 1]}}

  - id: threads/local-of-another-thread
    tags: [threads]
    clauses: [thread-memory]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          L = T.sblock_alloc_buffer((4,), "int32", scope="local")
          for t in T.thread_binding(4, thread="threadIdx.x"):
              L[t] = A[t]
              T.tvm_storage_sync("shared")
              A[t] = L[3 - t]
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: uninitialised-read}

  - id: threads/shared-of-another-block
    tags: [threads]
    clauses: [thread-memory]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          S = T.sblock_alloc_buffer((4,), "int32", scope="shared")
          for b in T.thread_binding(4, thread="blockIdx.x"):
              S[b] = A[b]
              A[b] = S[0]
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: uninitialised-read}

  - id: threads/a-buffer-of-the-host-is-global
    tags: [threads]
    clauses: [thread-memory]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          S = T.alloc_shared((4,), "int32")
          for b in T.thread_binding(4, thread="blockIdx.x"):
              S[b] = A[b]
          for b in T.thread_binding(4, thread="blockIdx.x"):
              A[b] = S[3 - b]
    inputs: {A: [1, 2, 3, 4]}
    expect: {outputs: {A: [4, 3, 2, 1]}}

  - id: threads/warp-buffer-of-each-row
    tags: [threads]
    clauses: [thread-memory]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          y = T.launch_thread("threadIdx.y", 2)
          x = T.launch_thread("threadIdx.x", 2)
          W = T.alloc_buffer((2,), "int32", scope="warp")
          W[x] = A[y * 2 + x]
          A[y * 2 + x] = W[1 - x]
    inputs: {A: [1, 2, 3, 4]}
    expect: {outputs: {A: [2, 1, 4, 3]}}

  - id: threads/cooperative-fetch-of-a-tile
    tags: [threads]
    clauses: [thread-memory, thread-indices]
    program: |
      @T.prim_func
      def main(A: T.Buffer((8,), "int32"), R: T.Buffer((8,), "int32")):
          S = T.sblock_alloc_buffer((8,), "int32", scope="shared")
          L = T.sblock_alloc_buffer((8,), "int32", scope="local")
          for b in T.thread_binding(2, thread="blockIdx.x"):
              for t in T.thread_binding(2, thread="threadIdx.x"):
                  for i in range(2):
                      for u in T.thread_binding(2, thread="threadIdx.x"):
                          S[b * 4 + i * 2 + u] = A[b * 4 + i * 2 + u]
                  for i in range(2):
                      L[b * 4 + t * 2 + i] = S[b * 4 + 3 - t * 2 - i]
                  T.tvm_storage_sync("shared")
                  for i in range(2):
                      R[b * 4 + t * 2 + i] = L[b * 4 + t * 2 + i]
    inputs: {A: [1, 2, 3, 4, 5, 6, 7, 8]}
    expect: {outputs: {R: [4, 3, 2, 1, 8, 7, 6, 5]}}

  - id: threads/virtual-statement-by-statement
    tags: [threads]
    clauses: [virtual-threads]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), R: T.Buffer((4,), "int32")):
          for v in T.thread_binding(4, thread="vthread"):
              A[v] = A[v] * 10
              R[v] = A[3 - v]
    inputs: {A: [1, 2, 3, 4]}
    expect: {outputs: {R: [40, 30, 20, 10]}}

  - id: threads/virtual-independent-runs-once
    tags: [threads]
    clauses: [virtual-threads]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), R: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          for v in T.thread_binding(3, thread="vthread.x"):
              A[t] = A[t] + 1
              R[t] = v
    inputs: {A: [1, 2, 3, 4]}
    expect: {outputs: {A: [2, 3, 4, 5], R: [2, 2, 2, 2]}}

  - id: threads/virtual-spans-the-kernel
    description: Each value has its own `L`, although that is allocated outside the loop.
    tags: [threads]
    clauses: [virtual-threads]
    program: |
      @T.prim_func
      def main(R: T.Buffer((1,), "int32")):
          b = T.launch_thread("blockIdx.x", 1)
          L = T.alloc_local((2,), "int32")
          with T.launch_thread("vthread", 2) as v:
              L[v] = v
          R[0] = L[0] + L[1]
    inputs: {R: [0]}
    expect: {error: uninitialised-read}

  - id: threads/virtual-copy-of-shared
    tags: [threads]
    clauses: [virtual-threads]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), R: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 2)
          v = T.launch_thread("vthread", 2)
          S = T.alloc_shared((2,), "int32")
          x: T.let = A[v * 2 + t]
          S[t] = x
          R[v * 2 + t] = S[1 - t] * 10 + x
    inputs: {A: [1, 2, 3, 4]}
    expect: {outputs: {R: [21, 12, 43, 34]}}

  - id: threads/launch
    tags: [threads]
    clauses: [launches]
    program: |
      @I.ir_module
      class Module:
          @T.prim_func
          def kernel(p: T.handle("int32"), n: T.int32):
              T.func_attr({"calling_conv": 2})
              A = T.decl_buffer((4,), "int32", data=p)
              t = T.launch_thread("threadIdx.x", n + 1)
              A[t] = 0

          @T.prim_func
          def main(A: T.Buffer((4,), "int32")):
              T.call_ffi_kernel("kernel", A.data, 2, 3, launch_params=["threadIdx.x"])
    inputs: {A: [1, 2, 3, 4]}
    expect: {outputs: {A: [0, 0, 0, 4]}}

  - id: threads/launch-with-another-extent
    tags: [threads]
    clauses: [launches]
    program: |
      @I.ir_module
      class Module:
          @T.prim_func
          def kernel(p: T.handle("int32"), n: T.int32):
              T.func_attr({"calling_conv": 2})
              A = T.decl_buffer((4,), "int32", data=p)
              t = T.launch_thread("threadIdx.x", n + 1)
              A[t] = 0

          @T.prim_func
          def main(A: T.Buffer((4,), "int32")):
              T.call_ffi_kernel("kernel", A.data, 2, 4, launch_params=["threadIdx.x"])
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: invalid-kernel}

  - id: threads/no-store-is-forwarded-across-a-barrier
    tags: [threads]
    clauses: [threads-on-a-cpu]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          S = T.alloc_shared((4,), "int32")
          S[t] = 0
          T.tvm_storage_sync("shared")
          S[3 - t] = A[t]
          T.tvm_storage_sync("shared")
          A[t] = S[t]
          T.tvm_storage_sync("shared")
          S[t] = 1
    passes: [forward-stores, remove-dead-stores, lower-extensions, forward-stores, remove-dead-stores]
    inputs: {A: [1, 2, 3, 4]}
    expect: {outputs: {A: [4, 3, 2, 1]}}
