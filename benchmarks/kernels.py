"""Times generated code beside TVM's, on the same programs and inputs, in one run, and prints a Markdown table.

    python benchmarks/kernels.py FOLDER_OR_FILE... [-k TEXT] [--target TEXT] [--rounds N]

Both sides run on one thread, on a thread for each core, and with their own default number of threads.
The files are case files whose programs have buffer parameters of fixed shapes. Needs the `tvm` extra.
"""

import argparse
import os
import statistics
import time
import timeit
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import tvm
import yaml

import bufir

CALLS = 15
CORES = len(os.sched_getaffinity(0))


def programs(paths: list[Path]) -> Iterator[tuple[str, str]]:
    for path in paths:
        for file in sorted(path.rglob("*.yaml")) if path.is_dir() else [path]:
            cases = yaml.load(file.read_bytes(), yaml.CSafeLoader)["cases"]
            yield from ((case["id"], case["program"]) for case in cases)


def arguments(module: bufir.Module) -> list[np.ndarray]:
    random = np.random.default_rng(0)
    shapes = [([extent.value for extent in each.shape], each.dtype.name) for each in module.entry.params]
    return [np.array(random.uniform(0 if "uint" in dtype else -2, 2, shape), dtype) for shape, dtype in shapes]


def tvm_callers() -> tuple[dict[int, ThreadPoolExecutor], int]:
    """A thread to call TVM from for each size of its pool, and the size that it chooses by itself.

    TVM makes a pool for each calling thread, and pins that thread. On x86 it takes half the processors unless told.
    """
    with ThreadPoolExecutor(1) as caller:
        default = caller.submit(tvm.runtime.num_threads).result()
    callers = {threads: ThreadPoolExecutor(1) for threads in (1, CORES, default)}
    for threads, caller in callers.items():
        os.environ["TVM_NUM_THREADS"] = str(threads)
        assert caller.submit(tvm.runtime.num_threads).result() == threads
    return callers, default


def best_microseconds(call: Callable[[], object]) -> float:
    best = min(timeit.repeat(call, number=1, repeat=CALLS))
    time.sleep(0.02)  # for helper threads to stop spinning
    return 1e6 * best


def measure(
    text: str, target: str, rounds: int, callers: dict[int, ThreadPoolExecutor]
) -> tuple[dict[int, float], dict[int, float]]:
    """Microseconds for a call in TVM and in ours, by the number of threads."""
    module = bufir.parse(text)
    native = {"kind": "llvm", "mcpu": tvm.target.codegen.llvm_get_system_cpu()}
    tensors = [tvm.runtime.tensor(each) for each in arguments(module)]
    peer = partial(tvm.compile(tvm.script.from_source(text), target=native).jit()["main"], *tensors)
    callers[1].submit(peer).result()
    kernels = {}
    for threads in (1, CORES):
        arrays = arguments(module)
        kernels[threads] = partial(bufir.build(module, f"{target} -threads={threads}"), *arrays)
        kernels[threads]()
        for array, tensor in zip(arrays, tensors, strict=True):
            # TVM contracts products into sums, so its floats differ in the last places.
            tolerance = 0.1 if array.dtype == "float16" else 1e-3
            np.testing.assert_allclose(array, tensor.numpy(), rtol=tolerance, atol=tolerance)
    theirs, ours = dict.fromkeys(callers, np.inf), dict.fromkeys(kernels, np.inf)
    # The calls take turns, so that a busy moment does not fall on one of them alone.
    for _ in range(rounds):
        for threads, caller in callers.items():
            theirs[threads] = min(theirs[threads], caller.submit(best_microseconds, peer).result())
        for threads, kernel in kernels.items():
            ours[threads] = min(ours[threads], best_microseconds(kernel))
    return theirs, ours


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("-k", default="", help="only the programs whose id holds this text")
    parser.add_argument("--target", default="c -O3 -march=native")
    parser.add_argument("--rounds", type=int, default=10)
    options = parser.parse_args()
    chosen = [(name, text) for name, text in programs(options.paths) if options.k in name]
    if not chosen:
        parser.error("no program matches")

    callers, default = tvm_callers()
    print(f"Best of {options.rounds * CALLS} calls, in µs, at `{options.target}`. A ratio is TVM's time over ours.")
    print(f"Threads by default: {default} for TVM {tvm.__version__}, {CORES} for ours.\n")
    pairs = {"1 thread": (1, 1), f"{CORES} threads": (CORES, CORES), "defaults": (default, CORES)}
    times = [f"{side}, {label}" for label in list(pairs)[:-1] for side in ("TVM", "Ours")]
    print_row("Program", *times, *[f"Ratio, {label}" for label in pairs])
    print_row("---", *["---:"] * (len(times) + len(pairs)))
    ratios = []
    for name, text in chosen:
        theirs, ours = measure(text, options.target, options.rounds, callers)
        ratios.append([theirs[a] / ours[b] for a, b in pairs.values()])
        cells = [f"{side[threads]:.1f}" for threads in ours for side in (theirs, ours)]
        print_row(name, *cells, *[f"{ratio:.2f}" for ratio in ratios[-1]])
    for label, summary in (("Geometric mean", statistics.geometric_mean), ("Lowest", min)):
        print_row(label, *[""] * len(times), *[f"{summary(column):.2f}" for column in zip(*ratios, strict=True)])


if __name__ == "__main__":
    main()
