"""What a TVM user's own test does with case files: parse, compile, run and compare each case once.

python benchmarks/peer.py FILE_OR_FOLDER [-j N]
"""

import argparse
import multiprocessing
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import tvm
import yaml


def cases_in(path: Path) -> Iterator[dict[str, Any]]:
    for file in sorted(path.rglob("*.yaml")) if path.is_dir() else [path]:
        yield from yaml.load(file.read_bytes(), yaml.CSafeLoader)["cases"]


def buffers(function: Any) -> dict[str, tuple[list[int], str]]:
    """The shape and dtype of each parameter."""
    return {str(each.name): ([int(extent) for extent in each.shape], str(each.dtype)) for each in function.params}


def run(function: Any, inputs: dict[str, Any]) -> dict[str, np.ndarray]:
    """Every array after the call. One that is not given starts as zeros."""
    arrays = {name: np.zeros(shape, dtype) for name, (shape, dtype) in buffers(function).items()}
    for name, values in inputs.items():
        arrays[name][...] = values
    tensors = {name: tvm.runtime.tensor(array) for name, array in arrays.items()}
    tvm.compile(function, target="llvm").jit()["main"](*tensors.values())
    return {name: tensor.numpy() for name, tensor in tensors.items()}


def passes(case: dict[str, Any]) -> bool:
    results, expected = run(tvm.script.from_source(case["program"]), case["inputs"]), case["expect"]
    tolerance = {"rtol": 0, "atol": 0} | expected.get("tolerance", {})
    return all(np.allclose(results[name], values, **tolerance) for name, values in expected["outputs"].items())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("path", type=Path)
    parser.add_argument("-j", type=int, default=1)
    options = parser.parse_args()
    # Forked workers share the one import of TVM, which takes a second.
    with multiprocessing.get_context("fork").Pool(options.j) as pool:
        verdicts = pool.map(passes, list(cases_in(options.path)), chunksize=4)
    print(f"{sum(verdicts)} of {len(verdicts)} passed")
    sys.exit(not all(verdicts))
