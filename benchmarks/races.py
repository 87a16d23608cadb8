"""How long the race check of a GPU kernel takes, beside Oclgrind's of what TVM makes of it.

    python benchmarks/races.py

It needs TVM, pyopencl and Oclgrind. Time is the processor's. Ours covers parsing and one run of the oracle, and
Oclgrind's one run with `--data-races --uninitialized`, less the time that it takes for a single block.
"""

import pickle
import resource
import runpy
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

import bufir
from irtrial import oracle

TILED = """
@T.prim_func
def main(A: T.Buffer((N * N * 256,), "int32"), C: T.Buffer((N * N * 256,), "int32")):
    b = T.launch_thread("blockIdx.x", N * N)
    S = T.alloc_buffer((256,), "int32", scope="shared")
    U = T.alloc_buffer((256,), "int32", scope="shared")
    total = T.alloc_buffer((1,), "int32", scope="local")
    t = T.launch_thread("threadIdx.x", 256)
    total[0] = 0
    for tile in range(N):
        S[t] = A[(b // N * N + tile) * 256 + t]
        U[t] = A[(tile * N + b % N) * 256 + t]
        for k in range(16):
            total[0] = total[0] + S[t // 16 * 16 + k] * U[k * 16 + t % 16]
    C[b * 256 + t] = total[0]
"""
TREE = """
@T.prim_func
def main(A: T.Buffer((N * N * 256,), "int32"), C: T.Buffer((N * N * 256,), "int32")):
    b = T.launch_thread("blockIdx.x", N * N)
    S = T.alloc_buffer((256,), "int32", scope="shared")
    t = T.launch_thread("threadIdx.x", 256)
    S[t ^ 5] = A[b * 256 + t]
    for step in range(8):
        T.tvm_storage_sync("shared")
        if t < (128 >> step):
            S[t] = S[t] + S[t + (128 >> step)]
    T.tvm_storage_sync("shared")
    C[b * 256 + t] = S[0]
"""
KERNELS = {"tiled product, settled by its indices": (TILED, 4), "tree sum, left to the detector": (TREE, 8)}


def launch(job: Path) -> None:
    import pyopencl as cl

    source, numbers = pickle.loads(job.read_bytes())
    context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
    queue, program = cl.CommandQueue(context), cl.Program(context, source).build("-cl-opt-disable")
    buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=numbers) for _ in "AC"]
    program.main_kernel(queue, [len(numbers)], [256], *buffers)
    cl.enqueue_copy(queue, numbers, buffers[1])
    job.write_bytes(pickle.dumps(numbers))


def seconds(text: str, side: int, folder: Path) -> Any:
    """Oclgrind's and ours."""
    from tvm import tirx

    script, job, text = folder / f"kernel{time.time_ns()}.py", folder / "job", text.replace("N", str(side))
    script.write_text(f"from tvm.script import tirx as T\n{text}")
    source = tirx.build(runpy.run_path(str(script))["main"], "opencl").imports[0].inspect_source()
    numbers = np.random.default_rng(0).integers(0, 100, side * side * 256, np.int32)
    job.write_bytes(pickle.dumps((source, numbers)))
    began = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = ["oclgrind", "--data-races", "--uninitialized", "--num-threads", "1", sys.executable, __file__, job]
    report = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=True).stderr
    theirs, began = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - began, time.process_time()
    oracle.interpret(bufir.parse(text), [numbers, result := numbers.copy()])
    ours = time.process_time() - began
    if "Kernel:" in report or not np.array_equal(result, pickle.loads(job.read_bytes())):
        sys.exit(f"the two disagree:\n{report}")
    return theirs, ours


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, (text, side) in KERNELS.items():
            start_up, _ = seconds(text, 1, Path(folder))
            theirs, ours = seconds(text, side, Path(folder))
            print(f"{name}: Oclgrind {theirs - start_up:.2f} s, ours {ours:.3f} s, {(theirs - start_up) / ours:.0f}x")


if __name__ == "__main__":
    launch(Path(sys.argv[1])) if sys.argv[1:] else main()
