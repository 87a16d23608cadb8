"""The verdict on a small kernel with symbolic sizes, beside TVM importing, compiling and running it once.

Each is a new process, with an empty cache. TVM runs at size 5 and checks nothing.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from timing import measure

HEAD = """\
from tvm.script import tirx as T


@T.prim_func(s_tir=True)
def main(a: T.handle, b: T.handle):
    n, m = T.int32(), T.int32()
    A = T.match_buffer(a, (n, m), "float32")
    B = T.match_buffer(b, (n, m), "float32")
"""
BODIES = {
    "elementwise": """
    for i, j in T.grid(n, m):
        with T.sblock("b"):
            vi, vj = T.axis.remap("SS", [i, j])
            B[vi, vj] = A[vi, vj] * T.float32(2)
""",
    "tiled": """
    for i, outer, inner in T.grid(n, (m + 7) // 8, 8):
        if outer * 8 + inner < m:
            B[i, outer * 8 + inner] = A[i, outer * 8 + inner] + T.float32(1)
""",
    "fused and parallel": """
    for fused in T.parallel(n * m):
        B[fused // m, fused % m] = T.exp(A[fused // m, fused % m])
""",
    "softmax": """
    total = T.alloc_buffer((n,), "float32")
    for i in range(n):
        total[i] = T.float32(0)
        for j in range(m):
            total[i] = total[i] + T.exp(A[i, j])
    for i, j in T.grid(n, m):
        B[i, j] = T.exp(A[i, j]) / total[i]
""",
    "stencil": """
    for i, j in T.grid(n, m):
        B[i, j] = A[T.max(i - 1, 0), j] + A[i, T.min(j + 1, m - 1)]
""",
    "rare branch": """
    for i, j in T.grid(n, m):
        if A[i, j] > T.float32(100):
            B[i, j] = T.float32(100)
        else:
            B[i, j] = A[i, j]
""",
    "prefix sum": """
    for i in range(n):
        B[i, 0] = A[i, 0]
        for j in range(m - 1):
            B[i, j + 1] = B[i, j] + A[i, j + 1]
""",
}
PEER = """\
import sys
import numpy as np
import tvm

kernel = tvm.compile(tvm.script.from_source(open(sys.argv[1]).read().partition("as T")[2]), target="llvm").jit()
kernel["main"](*[tvm.runtime.tensor(np.ones((5, 5), "float32")) for _ in range(2)])
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeat", type=int, default=3, help="the best of this many runs counts")
    args = parser.parse_args()
    ratios = []
    print("| Kernel | irtrial, s | TVM, s | Ratio of wall time | Ratio of CPU time |\n| --- | --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "peer.py").write_text(PEER)
        for kernel, body in BODIES.items():
            (path := folder / "kernel.py").write_text(HEAD + body.lstrip("\n"))
            commands = (["-m", "irtrial", "run", path], [folder / "peer.py", path])
            caches = [folder / f"{kernel} {turn}" for turn in range(args.repeat)]
            runs = [[measure(command, cache) for command in commands] for cache in caches]
            ours, theirs = (min(costs) for costs in zip(*runs, strict=True))
            ratios.append((theirs.wall / ours.wall, theirs.cpu / ours.cpu))
            print(f"| {kernel} | {ours.wall:.2f} | {theirs.wall:.2f} | {ratios[-1][0]:.1f} | {ratios[-1][1]:.1f} |")
    wall, cpu = map(statistics.median, zip(*ratios, strict=True))
    print(f"\nAt the median, the verdict is {wall:.1f} times as fast by the clock, and {cpu:.1f} in CPU time.")


if __name__ == "__main__":
    main()
