"""The spellings that -O3 uses for the sake of vector code, against NumPy on every value of the type."""

import platform
import shutil

import numpy as np
import pytest

import bufir

HALVES = np.arange(1 << 16, dtype="uint16").view("float16")
STRICT = "-Wall -Wextra -Werror"
MACHINES = ["", "-march=native", *(["-march=native -mno-avx512f"] if platform.machine() == "x86_64" else [])]
COMPILERS = [name for name in ("gcc", "clang") if shutil.which(name)]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path))


def elementwise(dtype, values, target):
    """A kernel that sets row `r` of its third argument to `values[r]`, from `start` on."""
    vector = f'T.Buffer(("n",), "{dtype}")'
    params = f'A: {vector}, B: {vector}, C: T.Buffer(({len(values)}, "n"), "{dtype}"), start: T.int64'
    loops = [f"for i in range(start, n): C[{row}, i] = {value}" for row, value in enumerate(values)]
    body = "\n    ".join(['T.func_attr({"tirx.noalias": True})', *loops])
    return bufir.build(bufir.parse(f"@T.prim_func\ndef main({params}):\n    {body}"), target)


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("machine", MACHINES)
def test_float16_strips_round_each_step_and_copy_each_bit(compiler, machine):
    a, b, one = HALVES, np.random.default_rng(0).permutation(HALVES), np.float16(1)
    with np.errstate(all="ignore"):
        computed = {
            "A[i] * B[i] + A[i]": a * b + a,
            'T.Cast("float16", T.Cast("float32", A[i]) / T.float32(3))': (a.astype("float32") / 3).astype("float16"),
        }
        copied = {
            "T.max(A[i], B[i])": np.where(a > b, a, b),
            "T.min(A[i], T.float16(1))": np.where(a < one, a, one),
            "T.min(T.float16(1), T.max(A[i], B[i]))": np.where(one < (most := np.where(a > b, a, b)), one, most),
            "T.Select(A[i] < B[i], A[i], B[i])": np.where(a < b, a, b),
            "T.if_then_else(A[i] < B[i], B[i], A[i])": np.where(a < b, b, a),
        }
    kernel = elementwise("float16", [*computed, *copied], bufir.Target(f"c -O3 {machine} {STRICT}", compiler))
    assert "vcvtps2ph" in kernel.source
    for start in (0, 5, a.size - 3, a.size + 9):
        c = np.zeros((len(computed) + len(copied), a.size), "float16")
        kernel(a, b, c, start)
        assert not c[:, :start].any()
        for row, (value, wanted) in zip(c, (computed | copied).items(), strict=True):
            agrees = row.view("uint16") == wanted.view("uint16")
            if value in computed:
                agrees |= np.isnan(row) & np.isnan(wanted)
            assert agrees[start:].all(), value


@pytest.mark.parametrize("dtype", ["int8", "int16", "int32", "int64"])
def test_floor_division_by_a_positive_constant(dtype):
    limits = np.iinfo(dtype)
    a = np.concatenate([[limits.min, limits.min + 1, limits.max], np.arange(-128, 128)]).astype(dtype)
    divisors = [3, 7, 10, limits.max]
    values = [f"A[i] {symbol} T.{dtype}({divisor})" for divisor in divisors for symbol in ("//", "%")]
    c = np.zeros((len(values), a.size), dtype)
    elementwise(dtype, values, f"c -O3 -march=native {STRICT}")(a, a, c, 0)
    np.testing.assert_array_equal(c, [each for divisor in divisors for each in np.divmod(a, divisor)])


@pytest.mark.parametrize("level", ["-O2", "-O3"])
@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_a_trip_through_an_integer_loses_the_sign_of_zero(level, dtype):
    a = np.resize(np.array([-0.75, -0.0, 0.5, -1.5, 2.75], dtype), 70)
    values = [f'T.Cast("{dtype}", T.Cast("{integer}", A[i]))' for integer in ("int32", "int64")]
    c = np.ones((2, a.size), dtype)
    elementwise(dtype, values, f"c {level} -march=native {STRICT}")(a, a, c, 0)
    assert c.tobytes() == np.tile(a.astype("int32").astype(dtype), 2).tobytes()
