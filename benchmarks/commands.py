"""Checks and comparisons through the command line, pytest and Python, at a size and at ten times that.

    python benchmarks/commands.py [--size N] [-k TEXT]

Each figure is of a whole process with an empty cache.
"""

import argparse
import tempfile
import textwrap
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from timing import measure

Commands = dict[str, list[object]]


def stages(name: str, count: int, tile: int = 0, shift: int = 0) -> str:
    """A chain of stencils over `n` elements, in tiles with a guard if `tile` is given."""
    arrays = ["A", *[f"S{each}" for each in range(count - 1)], "B"]
    lines = [f"def {name}(a: T.handle, b: T.handle):", 'T.func_attr({"tirx.noalias": True})', "n = T.int64()"]
    lines += [f'{array} = T.match_buffer({array.lower()}, (n,), "float32")' for array in "AB"]
    lines += [f'{array} = T.alloc_buffer((n,), "float32")' for array in arrays[1:-1]]
    for step, (source, result) in enumerate(pairwise(arrays)):
        i = f"(i * {tile} + j)" if tile else "i"
        store = f"{result}[{i}] = {source}[{i}] * {shift + step + 2}.0 + {source}[T.max({i} - 1, 0)]"
        tiled = f"for i, j in T.grid((n + {tile - 1}) // {tile}, {tile}):\n        if {i} < n:\n            {store}"
        lines.append(tiled if tile else f"for i in range(n):\n        {store}")
    return "@T.prim_func\n" + "\n    ".join(lines) + "\n"


def gpu_kernel(name: str, shift: int) -> str:
    return textwrap.dedent(f"""\
        @T.prim_func
        def {name}(A: T.Buffer((64, 128), "float32"), B: T.Buffer((64, 128), "float32")):
            T.func_attr({{"tirx.noalias": True}})
            block = T.launch_thread("blockIdx.x", 64)
            S = T.alloc_shared((128,), "float32")
            thread = T.launch_thread("threadIdx.x", 128)
            S[thread] = A[block, thread] + {shift}.0
            T.tvm_storage_sync("shared")
            B[block, thread] = S[127 - thread]
        """)


def module(count: int, kernel: Callable[[str, int], str]) -> str:
    kernels = "\n".join(kernel(f"kernel{each}", each) for each in range(count))
    return "@I.ir_module\nclass Module:\n" + textwrap.indent(kernels, "    ")


def written(path: Path, text: str) -> Path:
    path.parent.mkdir(exist_ok=True)
    path.write_text(text)
    return path


def checking(folder: Path, text: str) -> Commands:
    file = written(folder / "kernels.py", text)
    script = "from irtrial import cases, runner\n"
    script += f"assert all(each.ok for each in runner.run_cases(cases.load([{str(file)!r}])))"
    return {"CLI": ["-m", "irtrial", "run", file], "pytest": _pytest(file), "Python": ["-c", script]}


def comparing(folder: Path, before: str, after: str) -> Commands:
    files = written(folder / "before.py", before), written(folder / "after.py", after)
    script = "from pathlib import Path\nfrom irtrial.equiv import assert_equivalent\n"
    script += f"def test_pair():\n    assert_equivalent(*map(Path, {list(map(str, files))!r}))\n"
    return {
        "CLI": ["-m", "irtrial", "equiv", *files],
        "pytest": _pytest(written(folder / "test_pair.py", script)),
        "Python": ["-c", script + "test_pair()"],
    }


def blaming(folder: Path, count: int) -> Commands:
    for step in range(count + 1):
        written(folder / "dumps" / f"{step:04}.py", stages("main", 2, tile=2 + step))
    return {"CLI": ["-m", "irtrial", "equiv", folder / "dumps"]}


def _pytest(file: Path) -> list[object]:
    return ["-m", "pytest", "-q", "-p", "no:cacheprovider", "--rootdir", file.parent, file]


def _plain(count: int, tile: int) -> str:
    return module(count, lambda name, shift: stages(name, 2, tile, shift))


JOBS: dict[str, Callable[[Path, int], Commands]] = {
    "Check N kernels with an open size": lambda folder, n: checking(folder, _plain(n, 8)),
    "Check N GPU kernels": lambda folder, n: checking(folder, module(n, gpu_kernel)),
    "Check a kernel of N stages": lambda folder, n: checking(folder, stages("main", n, 8)),
    "Compare N kernels with their tilings": lambda folder, n: comparing(folder, _plain(n, 0), _plain(n, 8)),
    "Compare a kernel of N stages": lambda folder, n: comparing(folder, stages("main", n), stages("main", n, 8)),
    "Compare a pipeline of N passes": blaming,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--size", type=int, default=5)
    parser.add_argument("-k", default="", help="only the jobs whose name holds this")
    args = parser.parse_args()
    sizes = args.size, 10 * args.size
    print("| Job | Through | Seconds, N = {} | N = {} | Growth in CPU time | MB |".format(*sizes))
    print("| --- | --- | ---: | ---: | ---: | ---: |")
    for name, job in JOBS.items():
        if args.k not in name:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            few, many = (job(Path(tempfile.mkdtemp(dir=scratch)), size) for size in sizes)
            for way in few:
                small, large = (measure(each[way], Path(tempfile.mkdtemp(dir=scratch))) for each in (few, many))
                figures = f"{small.wall:.1f} | {large.wall:.1f} | {large.cpu / small.cpu:.1f}x"
                print(f"| {name} | {way} | {figures} | {large.peak_megabytes:.0f} |", flush=True)


if __name__ == "__main__":
    main()
