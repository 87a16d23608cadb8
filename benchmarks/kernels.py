"""Times generated code beside TVM's, on the same programs and inputs, in one run, and prints Markdown tables.

    python benchmarks/kernels.py [--size small]     programs that TVM prints now
    python benchmarks/kernels.py FILE_OR_FOLDER...  case files whose programs take only buffers
    python benchmarks/kernels.py --calls            what a call itself costs

Large programs run on one thread and with each side's default number of threads; small ones on one thread.
Needs the `tvm` extra.
"""

import argparse
import ctypes
import os
import statistics
import time
import timeit
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tvm
from peer import cases_in
from programs import programs

import bufir

CORES = len(os.sched_getaffinity(0))
SECONDS_FOR_A_ROUND = 0.01
CACHE_LINE = 64
ADD = """
@T.prim_func
def main(A: T.Buffer((4,), "float32"), B: T.Buffer((4,), "float32"), C: T.Buffer((4,), "float32")):
    for i in range(4):
        C[i] = A[i] + B[i]
"""

Callers = dict[int, ThreadPoolExecutor]


class Program(NamedTuple):
    name: str
    text: str
    arrays: Mapping[str, Any] = {}
    """Values for some of its parameters, by name."""


def arguments(module: bufir.Module, given: Mapping[str, Any] = {}) -> list[np.ndarray]:
    """Random where not given. Each starts on a cache line, as TVM's tensors do."""
    random, arrays = np.random.default_rng(0), []
    for each in module.entry.params:
        dtype, known = each.dtype.numpy, given.get(each.name)
        is_fixed = all(isinstance(extent, bufir.ir.IntImm) for extent in each.shape)
        shape = [extent.value for extent in each.shape] if is_fixed else np.shape(known)
        reach = 2 if each.dtype.is_float else 100
        values = random.uniform(0 if each.dtype.kind == "uint" else -reach, reach, shape) if known is None else known
        memory = np.empty(prod(shape) * dtype.itemsize + CACHE_LINE, "uint8")
        arrays.append(np.ndarray(shape, dtype, memory, -memory.ctypes.data % CACHE_LINE))
        arrays[-1][...] = values
    return arrays


def tvm_callers() -> tuple[Callers, int]:
    """A thread to call TVM from for each size of its pool, and the size that it chooses by itself.

    TVM makes a pool for each calling thread, and pins that thread. On x86 it takes half the processors unless told.
    """
    with ThreadPoolExecutor(1) as caller:
        default = caller.submit(tvm.runtime.num_threads).result()
    callers = {threads: ThreadPoolExecutor(1) for threads in (1, default)}
    for threads, caller in callers.items():
        os.environ["TVM_NUM_THREADS"] = str(threads)
        assert caller.submit(tvm.runtime.num_threads).result() == threads
    return callers, default


def best_microseconds(call: Callable[[], object], threads: int = 1) -> float:
    """Short calls are timed in runs of 100 µs, so that the clock's own cost does not count."""
    once = min(timeit.repeat(call, number=1, repeat=2))
    number = max(1, int(1e-4 / once))
    best = min(timeit.repeat(call, number=number, repeat=max(1, int(SECONDS_FOR_A_ROUND / once / number))))
    if threads > 1:
        time.sleep(0.01)  # for helper threads to stop spinning
    return 1e6 * min(once, best / number)


def tvm_call(text: str, arrays: list[np.ndarray]) -> partial[object]:
    native = {"kind": "llvm", "mcpu": tvm.target.codegen.llvm_get_system_cpu()}
    function = tvm.compile(tvm.script.from_source(text), target=native).jit()["main"]
    return partial(function, *map(tvm.runtime.tensor, arrays))


def memory_of(tensor: Any, like: np.ndarray) -> np.ndarray:
    """Where arrays lie can change a kernel's time threefold, so both sides are timed on TVM's."""
    memory = (ctypes.c_char * like.nbytes).from_address(tensor.data_ptr())
    return np.ndarray(like.shape, like.dtype, memory)


def measure(
    program: Program, options: argparse.Namespace, callers: Callers, counts: set[int]
) -> tuple[dict[int, float], dict[int, float]]:
    """Microseconds for a call in TVM and in ours, by the number of threads."""
    module = bufir.parse(program.text)
    peer = tvm_call(program.text, arguments(module, program.arrays))
    callers[1].submit(peer).result()
    kernels = {}
    for threads in counts:
        arrays = arguments(module, program.arrays)
        kernel = bufir.build(module, f"{options.target} -threads={threads}")
        kernel(*arrays)
        kernels[threads] = partial(kernel, *map(memory_of, peer.args, arrays))
        for array, tensor in zip(arrays, peer.args, strict=True):
            # TVM contracts products into sums, so its floats differ in the last places.
            tolerance = 0 if array.dtype.kind in "biu" else 0.1 if array.itemsize < 4 else 1e-3
            np.testing.assert_allclose(array, tensor.numpy(), rtol=tolerance, atol=tolerance)
    theirs, ours = dict.fromkeys(callers, np.inf), dict.fromkeys(kernels, np.inf)
    # The calls take turns, so that a busy moment does not fall on one of them alone.
    for _ in range(options.rounds):
        for threads, caller in callers.items():
            theirs[threads] = min(theirs[threads], caller.submit(best_microseconds, peer, threads).result())
        for threads, kernel in kernels.items():
            ours[threads] = min(ours[threads], best_microseconds(kernel, threads))
    return theirs, ours


def program_of(case: dict[str, Any]) -> Program:
    """An expected output stands in for an array that is not given, since it tells the shape."""
    outputs = {name: np.zeros(np.shape(values)) for name, values in case.get("expect", {}).get("outputs", {}).items()}
    return Program(case["id"], case["program"], outputs | case.get("inputs", {}))


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_table(
    chosen: list[Program], options: argparse.Namespace, callers: Callers, pairs: dict[str, tuple[int, int]]
) -> None:
    """`pairs` has TVM's threads and ours for each comparison."""
    print_row("Program", *[f"{what}, {label}" for label in pairs for what in ("TVM", "Ours", "Ratio")])
    print_row("---", *["---:"] * 3 * len(pairs))

    def times_of(program: Program) -> list[tuple[float, float]]:
        theirs, ours = measure(program, options, callers, {count for _, count in pairs.values()})
        return [(theirs[a], ours[b]) for a, b in pairs.values()]

    # A shared host can take a core away for seconds, which is longer than all the rounds of one program.
    earlier = [list(map(times_of, chosen)) for _ in range(options.sweeps - 1)]
    ratios = []
    for program, *before in zip(chosen, *earlier, strict=True):
        times = np.min([*before, times_of(program)], axis=0)
        ratios.append([a / b for a, b in times])
        print_row(program.name, *[cell for a, b in times for cell in (f"{a:.2f}", f"{b:.2f}", f"{a / b:.2f}")])
    summaries: dict[str, Callable[[Sequence[float]], str]] = {
        "Geometric mean": lambda column: f"{statistics.geometric_mean(column):.2f}",
        "Lowest": lambda column: f"{min(column):.2f}",
        "Under 1": lambda column: f"{sum(each < 1 for each in column)} of {len(column)}",
        "Under 0.7": lambda column: f"{sum(each < 0.7 for each in column)} of {len(column)}",
    }
    for label, summary in summaries.items():
        print_row(label, *[cell for column in zip(*ratios, strict=True) for cell in ("", "", summary(column))])


def print_calls(rounds: int) -> None:
    arrays = list(np.ones((3, 4), "float32"))
    calls = {
        "A checked call": partial(bufir.build(bufir.parse(ADD)), *arrays),
        "`np.add(a, b, c)`": partial(np.add, *arrays),
        "TVM's call": tvm_call(ADD, arrays),
    }
    times = np.min([[best_microseconds(call) for call in calls.values()] for _ in range(10 * rounds)], axis=0)
    print_row("Three arrays of four floats", "µs", "A checked call takes")
    print_row("---", "---:", "---:")
    for name, each in zip(calls, times, strict=True):
        print_row(name, f"{each:.2f}", f"{times[0] / each:.1f} times as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("paths", nargs="*", type=Path)
    parser.add_argument("--size", choices=("small", "large"), default="large")
    parser.add_argument("--only", choices=("tuned", "aside"), help="one of the two sets of programs")
    parser.add_argument("--calls", action="store_true")
    parser.add_argument("-k", default="", help="only the programs whose name holds this text")
    parser.add_argument("--target", default="c -O3 -march=native")
    parser.add_argument("--sweeps", type=int, default=3, help="over all the programs")
    parser.add_argument("--rounds", type=int, default=2, help="for a program in each sweep")
    options = parser.parse_args()
    if options.calls:
        return print_calls(options.sweeps * options.rounds)
    if options.paths:
        cases = [case for path in options.paths for case in cases_in(path) if options.k in case["id"]]
        tables = {"Given programs": list(map(program_of, cases))}
    else:
        forms = ("plain", "scheduled", *(["lowered"] if options.size == "small" else []))
        made = list(programs(options.size, forms, options.k))
        sets = {"tuned": "Programs that guided tuning", "aside": "Programs set aside"}
        tables = {
            title: [Program(name, text) for name, text, is_aside in made if is_aside == (key == "aside")]
            for key, title in sets.items()
            if options.only in (None, key)
        }
    if not any(tables.values()):
        parser.error("no program matches")

    callers, default = tvm_callers()
    pairs = {"1 thread": (1, 1)} | ({"defaults": (default, CORES)} if options.size == "large" else {})
    print(f"The best of {options.sweeps} sweeps, in µs, at `{options.target}`. A ratio is TVM's time over ours.")
    print(f"Threads by default: {default} for TVM {tvm.__version__}, {CORES} for ours.")
    for title, chosen in tables.items():
        if chosen:
            print(f"\n{title}:\n")
            print_table(chosen, options, callers, pairs)
    return None


if __name__ == "__main__":
    main()
