cases:
  - id: threads/all-reduce-of-each-row
    tags: [threads]
    clauses: [all-reduce]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          y = T.launch_thread("threadIdx.y", 2)
          x = T.launch_thread("threadIdx.x", 2)
          with T.attr(T.comm_reducer(lambda x, y: x + y, [0]), "reduce_scope", 0):
              T.tvm_thread_allreduce(T.uint32(1), A[y * 2 + x], True, A[y * 2 + x], x)
    inputs: {A: [1, 2, 3, 4]}
    expect: {outputs: {A: [3, 3, 7, 7]}}

  - id: threads/all-reduce-with-a-condition
    tags: [threads]
    clauses: [all-reduce]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          with T.attr(T.comm_reducer(lambda x, y: x + y, [0]), "reduce_scope", 0):
              T.tvm_thread_allreduce(T.uint32(1), A[t], t != 1, A[t], t)
    inputs: {A: [1, 2, 3, 4]}
    expect: {outputs: {A: [8, 8, 8, 8]}}

  - id: threads/all-reduce-over-three-warps
    tags: [threads]
    clauses: [all-reduce]
    program: |
      @T.prim_func
      def main(R: T.Buffer((1,), "int32")):
          t = T.launch_thread("threadIdx.x", 70)
          total = T.alloc_local((1,), "int32")
          with T.attr(T.comm_reducer(lambda x, y: x + y, [0]), "reduce_scope", 0):
              T.tvm_thread_allreduce(T.uint32(1), t, True, total[0], t)
          if t == 69:
              R[0] = total[0]
    inputs: {R: [0]}
    expect: {outputs: {R: [2415]}}

  - id: threads/all-reduce-in-a-branch
    tags: [threads]
    clauses: [all-reduce]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          if t < 3:
              with T.attr(T.comm_reducer(lambda x, y: x + y, [0]), "reduce_scope", 0):
                  T.tvm_thread_allreduce(T.uint32(1), A[t], True, A[t], t)
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: divergent-barrier}

  - id: threads/reduction-block
    tags: [threads]
    clauses: [thread-reductions]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 3), "int32"), R: T.Buffer((2,), "int32")):
          for i in T.thread_binding(2, thread="blockIdx.y"):
              for k in T.thread_binding(2, thread="threadIdx.x"):
                  for j in range(2):
                      with T.sblock("sum"):
                          vi = T.axis.spatial(2, i)
                          vk = T.axis.reduce(3, j * 2 + k)
                          T.where(j * 2 + k < 3)
                          with T.init():
                              R[vi] = 0
                          R[vi] = R[vi] + A[vi, vk]
    inputs: {A: [[1, 2, 3], [10, 20, 30]], R: [100, 100]}
    expect: {outputs: {R: [6, 60]}}

  - id: threads/local-result-is-used-once
    tags: [threads]
    clauses: [thread-reductions]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 3), "int32"), R: T.Buffer((2,), "int32")):
          L = T.sblock_alloc_buffer((2,), "int32", scope="local")
          for i in T.thread_binding(2, thread="blockIdx.y"):
              for k in T.thread_binding(2, thread="threadIdx.x"):
                  for j in range(2):
                      with T.sblock("sum"):
                          vi = T.axis.spatial(2, i)
                          vk = T.axis.reduce(3, j * 2 + k)
                          T.where(j * 2 + k < 3)
                          with T.init():
                              L[vi] = 0
                          L[vi] = L[vi] + A[vi, vk]
              with T.sblock("use"):
                  vi = T.axis.spatial(2, i)
                  R[vi] = R[vi] + L[vi]
    inputs: {A: [[1, 2, 3], [10, 20, 30]], R: [100, 100]}
    expect: {outputs: {R: [106, 160]}}

  - id: threads/reduction-over-a-loop-of-the-host
    tags: [threads]
    clauses: [thread-reductions]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 3), "int32"), R: T.Buffer((2,), "int32")):
          for i, j in T.grid(2, 2):
              for k in T.thread_binding(2, thread="threadIdx.x"):
                  with T.sblock("sum"):
                      vi = T.axis.spatial(2, i)
                      vk = T.axis.reduce(3, j * 2 + k)
                      T.where(j * 2 + k < 3)
                      with T.init():
                          R[vi] = 0
                      R[vi] = R[vi] + A[vi, vk]
    inputs: {A: [[1, 2, 3], [10, 20, 30]], R: [100, 100]}
    expect: {outputs: {R: [6, 60]}}

  - id: threads/reduction-across-blocks
    tags: [threads]
    clauses: [thread-reductions]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 3), "int32"), R: T.Buffer((2,), "int32")):
          for i in T.thread_binding(2, thread="blockIdx.y"):
              for k in T.thread_binding(2, thread="blockIdx.x"):
                  for j in range(2):
                      with T.sblock("sum"):
                          vi = T.axis.spatial(2, i)
                          vk = T.axis.reduce(3, j * 2 + k)
                          T.where(j * 2 + k < 3)
                          with T.init():
                              R[vi] = 0
                          R[vi] = R[vi] + A[vi, vk]
    expect: {error: invalid-kernel}

  - id: threads/sum-that-does-not-start-at-zero
    tags: [threads]
    clauses: [thread-reductions]
    program: |
      @T.prim_func
      def main(A: T.Buffer((2, 3), "int32"), R: T.Buffer((2,), "int32")):
          for i in T.thread_binding(2, thread="blockIdx.y"):
              for k in T.thread_binding(2, thread="threadIdx.x"):
                  for j in range(2):
                      with T.sblock("sum"):
                          vi = T.axis.spatial(2, i)
                          vk = T.axis.reduce(3, j * 2 + k)
                          T.where(j * 2 + k < 3)
                          with T.init():
                              R[vi] = 5
                          R[vi] = R[vi] + A[vi, vk]
    expect: {error: invalid-kernel}

  - id: threads/argmax
    tags: [threads]
    clauses: [thread-reductions]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), At: T.Buffer((1,), "int32"), Most: T.Buffer((1,), "int32")):
          for k in T.thread_binding(4, thread="threadIdx.x"):
              with T.sblock("argmax"):
                  vk = T.axis.reduce(4, k)
                  with T.init():
                      At[0] = -1
                      Most[0] = T.min_value("int32")
                  at: T.let = T.Select(Most[0] >= A[vk], At[0], vk)
                  most: T.let = T.Select(Most[0] >= A[vk], Most[0], A[vk])
                  At[0] = at
                  Most[0] = most
    inputs: {A: [3, 1, 9, 4]}
    expect: {outputs: {At: [2], Most: [9]}}

  - id: threads/shuffles
    tags: [threads]
    clauses: [warp-shuffles]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), R: T.Buffer((4, 4), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          R[0, t] = T.tvm_warp_shuffle(T.tvm_warp_activemask(), A[t], 3, 2, 32)
          R[1, t] = T.tvm_warp_shuffle_up(T.tvm_warp_activemask(), A[t], 1, 4, 32)
          R[2, t] = T.tvm_warp_shuffle_down(T.tvm_warp_activemask(), A[t], 1, 2, 32)
          R[3, t] = T.tvm_warp_shuffle_xor(T.tvm_warp_activemask(), A[t], 2, 2, 32)
    inputs: {A: [1, 2, 3, 4]}
    expect: {outputs: {R: [[2, 2, 4, 4], [1, 1, 2, 3], [2, 2, 4, 4], [1, 2, 1, 2]]}}

  - id: threads/active-mask-in-a-branch
    tags: [threads]
    clauses: [warp-shuffles]
    program: |
      @T.prim_func
      def main(R: T.Buffer((4,), "uint32")):
          t = T.launch_thread("threadIdx.x", 4)
          if t != 1:
              R[t] = T.tvm_warp_activemask()
    inputs: {R: [0, 0, 0, 0]}
    expect: {outputs: {R: [13, 0, 13, 13]}}

  - id: threads/shuffle-from-a-lane-that-is-not-there
    tags: [threads]
    clauses: [warp-shuffles]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32"), R: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          R[t] = T.tvm_warp_shuffle_down(T.tvm_warp_activemask(), A[t], 1, 32, 32)
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: uninitialised-read}

  - id: threads/unwritten-value-is-dropped
    tags: [threads]
    clauses: [warp-shuffles]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          own = T.alloc_local((1,), "int32")
          if t < 2:
              own[0] = A[t]
          own[0] = own[0] + T.tvm_warp_shuffle_down(15, own[0], 1, 4, 32)
          if t == 0:
              A[t] = own[0]
    inputs: {A: [1, 2, 3, 4]}
    expect: {outputs: {A: [3, 2, 3, 4]}}

  - id: threads/unwritten-value-is-stored
    tags: [threads]
    clauses: [warp-shuffles]
    program: |
      @T.prim_func
      def main(A: T.Buffer((4,), "int32")):
          t = T.launch_thread("threadIdx.x", 4)
          own = T.alloc_local((1,), "int32")
          if t < 2:
              own[0] = A[t]
          own[0] = own[0] + T.tvm_warp_shuffle_down(15, own[0], 1, 4, 32)
          if t == 1:
              A[t] = own[0]
    inputs: {A: [1, 2, 3, 4]}
    expect: {error: uninitialised-read}
