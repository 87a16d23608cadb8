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
        document = yaml.load(file.read_bytes(), yaml.CSafeLoader)
        yield from document.get("cases", [document])


def buffers(function: Any) -> dict[str, tuple[list[int | None], str]]:
    """The shape and dtype of each parameter. A symbolic extent is None."""
    return {
        str(each.name): ([getattr(extent, "value", None) for extent in each.shape], str(each.dtype))
        for each in function.params
    }


def run(function: Any, inputs: dict[str, Any], expected: dict[str, Any]) -> dict[str, np.ndarray]:
    """Every array after the call. One that is not given starts as zeros. A symbolic shape is that of its values."""
    tensors = {}
    for name, (shape, dtype) in buffers(function).items():
        if None in shape and name not in inputs and name not in expected:
            raise ValueError(f"`{name}` has a symbolic shape, so the case must give or expect its values")
        array = np.zeros(np.shape((expected | inputs)[name]) if None in shape else shape, dtype)
        array.flat = np.ravel(inputs.get(name, 0))
        tensors[name] = tvm.runtime.tensor(array)
    tvm.compile(function, target="llvm").jit()["main"](*tensors.values())
    return {name: tensor.numpy() for name, tensor in tensors.items()}


def passes(case: dict[str, Any]) -> bool:
    expected = case["expect"]["outputs"]
    results = run(tvm.script.from_source(case["program"]), case.get("inputs", {}), expected)
    tolerance = {"rtol": 0, "atol": 0} | case["expect"].get("tolerance", {})
    return all(
        np.allclose(results[name].ravel(), np.ravel(values).astype(results[name].dtype), **tolerance)
        for name, values in expected.items()
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("path", type=Path)
    parser.add_argument("-j", type=int, default=1)
    options = parser.parse_args()
    cases = list(cases_in(options.path))
    # Forked workers share the one import of TVM, which takes a second.
    with multiprocessing.get_context("fork").Pool(options.j) as pool:
        verdicts = pool.map(passes, cases, chunksize=4)
    for case, verdict in zip(cases, verdicts, strict=True):
        if not verdict:
            print("failed", case["id"])
    print(f"{sum(verdicts)} of {len(verdicts)} passed")
    sys.exit(not all(verdicts))
