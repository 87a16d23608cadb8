"""Types that are not floats, and intrinsics, as an extension gives them."""

import ctypes
import dataclasses
import itertools
import subprocess
import sys

import ml_dtypes
import numpy as np
import pytest

import bufir
from bufir import ir
from bufir.analysis.integers.facts import Facts
from bufir.analysis.integers.speculation import cannot_fail
from bufir.errors import IRError
from bufir.extension import Extension
from bufir.ir.intrinsics import always
from bufir.passes.manager import run_passes
from irtrial.oracle import interpret

PROPOSED = Extension("proposed")
for each in (
    ir.small_integer("int4", 4, True, "ml_dtypes.int4"),
    ir.small_integer("uint4", 4, False, "ml_dtypes.uint4"),
    ir.opaque_type("token", 16),
):
    PROPOSED.provide(ir.TYPES, each.name, each)
for each in (
    ir.Intrinsic("cbrt", 1, ("float",), libm="cbrt"),
    ir.Intrinsic("twice", 1, ("int",), meaning=lambda m, x: 2 * x, c="a + a"),
    ir.Intrinsic("unlike", 1, ("int",), meaning=lambda m, x: 1, c="2", fold=lambda dtype, x: 3),
    ir.Intrinsic("vscale", 0, (), result=ir.INT32, meaning=lambda m: 2, c="2", defined_on=always),
):
    PROPOSED.provide(ir.INTRINSICS, each.name, each)


@pytest.fixture(autouse=True)
def proposed(tmp_path, monkeypatch):
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path))
    with PROPOSED.activated():
        yield


def program(params, *lines):
    return bufir.parse("\n    ".join([f"@T.prim_func(s_tir=True)\ndef main({params}):", *lines]))


def runners(module):
    return bufir.build(module, "c -O2 -Wall -Wextra -Werror"), lambda *arguments: interpret(module, arguments)


@pytest.mark.parametrize("name", ["int4", "uint4"])
def test_a_narrow_integer_wraps_in_every_operation(name):
    least = ml_dtypes.iinfo(name).min
    a, b = np.array([*itertools.product(range(least, least + 16), repeat=2)]).T
    exact = {"a + b": a + b, "a - b": a - b, "a * b": a * b, "a ^ b": a ^ b, "~a": ~a, "T.abs(a)": abs(a)}
    exact |= {"a // (b | 1)": a // (b | 1), "a % (b | 1)": a % (b | 1), "a << (b & 3)": a << (b & 3)}
    exact[f'T.Cast("{name}", i)'] = np.arange(256)
    exact["T.popcount(a)"] = np.array([f"{each & 15:b}".count("1") for each in a])
    exact["T.clz(a)"] = np.array([f"{each & 15:04b}1".index("1") for each in a])
    module = program(
        f'A: T.Buffer((256,), "{name}"), B: T.Buffer((256,), "{name}"), R: T.Buffer(({len(exact)}, 256), "int32")',
        "for i in range(256):",
        "    a = A[i]; b = B[i]",
        *[f"    R[{row}, i] = {text}" for row, text in enumerate(exact)],
    )
    for run in runners(module):
        got = np.zeros((len(exact), 256), np.int32)
        run(a.astype(name), b.astype(name), got)
        for row, (text, wanted) in zip(got, exact.items(), strict=True):
            np.testing.assert_array_equal(row, (wanted - least) % 16 + least, text)


@pytest.mark.parametrize(
    "line", ["A[0] = A[0] + A[1]", "A[0] = T.Cast('int32', A[1])", "A[0] = T.exp(A[1])", "T.evaluate(A[0] < A[1])"]
)
def test_no_operator_takes_an_opaque_type(line):
    with pytest.raises(IRError, match="type-mismatch"):
        bufir.build(program('A: T.Buffer((2,), "token")', line))


def test_a_name_in_libm_is_a_whole_definition():
    module = program('cbrtf: T.Buffer((2,), "bfloat16")', "cbrtf[0] = T.cbrt(cbrtf[1])")
    for run in runners(module):
        run(values := np.array([0, -27], ml_dtypes.bfloat16))
        assert values[0] == -3


def test_meaning_c_and_folding_are_read_apart():
    module = program('A: T.Buffer((1,), "int32")', "A[0] = T.unlike(A[0])")
    for run, wanted in zip(runners(module), (2, 1), strict=True):
        run(values := np.zeros(1, np.int32))
        assert values[0] == wanted
    folded = run_passes(program('A: T.Buffer((1,), "int32")', "A[0] = T.unlike(0)"), ["simplify"])
    assert "A[0] = 3" in str(folded)


def test_a_record_needs_a_meaning_and_c():
    with pytest.raises(ValueError, match="both a `meaning` and a `c`"):
        ir.Intrinsic("half", 1, ("int",), c="a / 2")


def test_an_intrinsic_may_fail_unless_it_says_otherwise():
    x = ir.Var("x", dtype=ir.INT32)
    assert not cannot_fail(ir.Call("twice", (x,), dtype=ir.INT32), Facts())
    assert cannot_fail(ir.Call("vscale", (), dtype=ir.INT32), Facts())
    with pytest.raises(IRError, match="integer-overflow"):
        interpret(program("x: T.int32", "T.evaluate(T.twice(x))"), [1 << 30])


def test_an_intrinsic_with_no_operands_is_vectorized():
    module = program('A: T.Buffer((8,), "int32")', "for i in T.vectorized(8):", "    A[i] = i * T.vscale()")
    for run in runners(run_passes(module, ["vectorize"], verify_each=True)):
        run(values := np.zeros(8, np.int32))
        assert values.tolist() == [*range(0, 16, 2)]


def test_exp10_has_apples_name_on_macos(tmp_path, monkeypatch):
    module = program('A: T.Buffer((1,), "float32")', "A[0] = T.exp10(A[0])")
    source = bufir.build(module).source
    expanded = subprocess.run(["cc", "-E", "-D__APPLE__", "-"], input=source, capture_output=True, text=True).stdout
    assert expanded.count("__exp10f(") == expanded.count("exp10f(") == 2

    stand_in = "float __exp10f(float x) { return 42; }"
    subprocess.run(
        ["cc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "m.so"], input=stand_in, text=True, check=True
    )
    library, unused = ctypes.CDLL(tmp_path / "m.so"), Extension("a record with no function looked up yet")
    unused.provide(ir.INTRINSICS, "exp10", dataclasses.replace(ir.INTRINSICS["exp10"]))
    with unused.activated(), monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "darwin")
        patch.setattr(ctypes, "CDLL", lambda name: library)
        interpret(module, [values := np.ones(1, np.float32)])
    assert values[0] == 42
