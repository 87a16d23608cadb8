"""Times generated code beside TVM's, on the same programs and inputs, in one run.

    python benchmarks/kernels.py FOLDER_OR_FILE... [-k TEXT] [--target TEXT] [--rounds N]

The files are case files whose programs have buffer parameters of fixed shapes. Needs the `tvm` extra.
"""

import argparse
import os
import statistics
import time
import timeit
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import tvm
import yaml

import bufir

CALLS = 15
CORES = os.sched_getaffinity(0)


def programs(paths: list[Path]) -> Iterator[tuple[str, str]]:
    for path in paths:
        for file in sorted(path.rglob("*.yaml")) if path.is_dir() else [path]:
            yield from ((case["id"], case["program"]) for case in yaml.safe_load(file.read_bytes())["cases"])


def arguments(module: bufir.Module) -> list[np.ndarray]:
    random = np.random.default_rng(0)
    shapes = [([extent.value for extent in each.shape], each.dtype.name) for each in module.entry.params]
    return [random.uniform(-2, 2, shape).astype(dtype) for shape, dtype in shapes]


def best_seconds(calls: list[Callable[[], object]], rounds: int) -> list[float]:
    """The calls take turns, so that a busy moment does not fall on one of them alone."""
    os.sched_setaffinity(0, CORES)  # TVM's runtime pins the thread that starts it
    best = [float("inf")] * len(calls)
    for _ in range(rounds):
        for position, call in enumerate(calls):
            best[position] = min(best[position], *timeit.repeat(call, number=1, repeat=CALLS))
            time.sleep(0.02)  # until both runtimes' helper threads have stopped spinning
    return best


def measure(text: str, target: str, rounds: int) -> list[float]:
    """Seconds for a call in TVM, in ours, and in ours on one thread."""
    module = bufir.parse(text)
    native = {"kind": "llvm", "mcpu": tvm.target.codegen.llvm_get_system_cpu()}
    peer = tvm.compile(tvm.script.from_source(text), target=native).jit()["main"]
    tensors = [tvm.runtime.tensor(each) for each in arguments(module)]
    peer(*tensors)
    calls = [partial(peer, *tensors)]
    for kernel in (bufir.build(module, target), bufir.build(module, f"{target} -threads=1")):
        arrays = arguments(module)
        kernel(*arrays)
        for ours, theirs in zip(arrays, tensors, strict=True):
            # TVM contracts products into sums, so its floats differ in the last places.
            np.testing.assert_allclose(ours, theirs.numpy(), rtol=1e-3, atol=1e-3)
        calls.append(partial(kernel, *arrays))
    return best_seconds(calls, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("-k", default="", help="only the programs whose id holds this text")
    parser.add_argument("--target", default="c -O3 -march=native")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()

    print(f"TVM {tvm.__version__} uses {tvm.runtime.num_threads()} thread(s). Times are the best, in microseconds.")
    print(f"{'':34}{'TVM':>9}{'ours':>9}{'ratio':>8}{'1 thread':>10}{'ratio':>8}")
    ratios = []
    for name, text in programs(options.paths):
        if options.k in name:
            peer, ours, alone = (1e6 * each for each in measure(text, options.target, options.rounds))
            ratios.append((peer / ours, peer / alone))
            print(f"{name:34}{peer:9.0f}{ours:9.0f}{peer / ours:8.2f}{alone:10.0f}{peer / alone:8.2f}", flush=True)
    for label, summary in (("geometric mean", statistics.geometric_mean), ("lowest", min)):
        print(f"{label:52}{summary(each for each, _ in ratios):8.2f}{summary(each for _, each in ratios):18.2f}")


if __name__ == "__main__":
    main()
