"""Casts and arithmetic of the types that C lacks, in the oracle and in C, against ml_dtypes and NumPy."""

import os
import shutil
from functools import partial

import ml_dtypes
import numpy as np
import pytest

import bufir
from bufir import ir
from bufir.errors import IRError
from bufir.extension import Extension
from irtrial.oracle import interpret

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")  # NumPy's own casts overflow here

UNPACK = "return ir_float_of(x << 16);"
PACK = """uint32_t top = ir_bits_of(x) >> 16, rest = ir_bits_of(x) & 0xffff;
  if (x != x) return top & 0x7f ? top : top | 0x40;
  return top + (rest + (top & 1) > 0x8000);"""

# The third kind of specials, another bias, and conversions that do not come from the format.
PROPOSED = Extension("proposed")
for each in (
    ir.small_float("float8_e4m3fnuz", ir.FloatFormat(4, 3, 8, "fnuz"), "ml_dtypes.float8_e4m3fnuz"),
    ir.small_float("float8_e3m4", ir.FloatFormat(3, 4, 3), "ml_dtypes.float8_e3m4"),
    ir.small_float("own_bfloat16", ir.FloatFormat(8, 7, 127), "ml_dtypes.bfloat16", UNPACK, PACK),
):
    PROPOSED.provide(ir.TYPES, each.name, each)

SMALL = ["float16", "bfloat16", "float8_e4m3fn", "float8_e5m2", "float8_e4m3fnuz", "float8_e3m4"]
INTEGERS = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
EVERY_PATTERN = bool(os.environ.get("EVERY_PATTERN"))
"""Otherwise the oracle, which takes a minute over them, gets a sample of the values of a 16-bit type."""
COMPILERS = [name for name in ("gcc", "clang") if shutil.which(name)] or ["cc"]
# Scalar code, and vector code.
TARGETS = [bufir.Target(f"c {level} -Wall -Wextra -Werror", cc) for cc in COMPILERS for level in ("-O1", "-O3")]


@pytest.fixture(autouse=True)
def proposed(tmp_path, monkeypatch):
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path))
    with PROPOSED.activated():
        yield


def every_value(name):
    dtype = ir.dtype(name)
    return np.arange(1 << dtype.bits).astype(f"u{dtype.size}").view(dtype.numpy)


def check(rows):
    """Each row is an expression, its result's type, what it should give, and (type, array) for each operand."""
    check_in(TARGETS, rows)
    check_in(["oracle"], [thinned(*row) for row in rows])


def thinned(text, result, wanted, *operands):
    step = 1 if EVERY_PATTERN else len(wanted) // 1500 | 1
    return text, result, wanted[::step].copy(), *[(name, array[::step].copy()) for name, array in operands]


def check_in(runners, rows):
    params, lines = [], ['T.func_attr({"tirx.noalias": True})']
    for at, (text, result, wanted, *operands) in enumerate(rows):
        names = [f"{letter}{at}" for letter in "ab"[: len(operands)]]
        types = [*(name for name, _ in operands), result]
        params += [f'{x}: T.Buffer(({len(wanted)},), "{t}")' for x, t in zip([*names, f"r{at}"], types, strict=True)]
        lines += [f"for i in range({len(wanted)}):", f"    r{at}[i] = {text.format(*[f'{x}[i]' for x in names])}"]
    module = bufir.parse("\n    ".join([f"@T.prim_func(s_tir=True)\ndef main({', '.join(params)}):", *lines]))
    for runner in runners:
        arguments = [[*(array for _, array in operands), np.ones_like(wanted)] for _, _, wanted, *operands in rows]
        flat = [array for row in arguments for array in row]
        if runner == "oracle":
            interpret(module, flat)
        else:
            bufir.build(module, runner)(*flat)
        for (text, result, wanted, *operands), (*_, got) in zip(rows, arguments, strict=True):
            bits = f"u{got.itemsize}"
            same = (got.view(bits) == wanted.view(bits)) | ((got != got) & (wanted != wanted))
            at = same.argmin()
            given = [(name, array[at]) for name, array in operands]
            assert same.all(), f"{runner}: {text} of {given} is {got[at]} as {result}, not {wanted[at]}"


def cast(source, values, target, wanted=None):
    if wanted is None:
        wanted = values.astype(np.float64).astype(ir.dtype(target).numpy)
    return f'T.Cast("{target}", {{}})', target, wanted, (source, values)


@pytest.mark.parametrize("name", SMALL)
def test_every_value_is_cast_to_every_type(name):
    values = every_value(name)
    rows = [cast(name, values, target) for target in [*SMALL, "float32", "float64", "bool"]]
    whole = np.trunc(values.astype(np.float64))
    for target in INTEGERS:
        info = np.iinfo(target)
        rows.append(cast(name, values[(info.min <= whole) & (whole < info.max + 1)], target))
    check(rows)


def around_ties(name):
    """Each value halfway between two positive ones, with the one below, the even one, and the one above."""
    values = every_value(name)
    values = values[: len(values) // 2]
    finite = values[np.isfinite(values)]
    exact = finite.astype(np.float64)
    exact = np.append(exact, 2 * exact[-1] - exact[-2])
    ends = np.append(finite, np.array([np.inf]).astype(values.dtype))
    below, above = ends[:-1], ends[1:]
    return (exact[:-1] + exact[1:]) / 2, below, np.where(np.arange(len(below)) % 2, above, below), above


@pytest.mark.parametrize("name", [*SMALL, "own_bfloat16"])
def test_a_cast_rounds_once(name):
    ties, *ends = around_ties(name)
    wanted, rows = np.concatenate(ends), []
    for source in ("float32", "float64"):
        tie = ties.astype(source)
        values = np.concatenate([np.nextafter(tie, -tie), tie, np.nextafter(tie, 2 * tie)])
        rows.append(cast(source, values, name, wanted))
        rows.append(cast(source, -values[::7], name, (-wanted.astype(np.float32)).astype(wanted.dtype)[::7]))
        info = np.finfo(source)
        rows.append(cast(source, np.array([np.nan, np.inf, -np.inf, info.max, -info.tiny, -0.0], source), name))
    for source in INTEGERS:
        info = np.iinfo(source)
        if info.bits <= 16:
            rows.append(cast(source, np.arange(info.min, info.max + 1).astype(source), name))
            continue
        chosen = (ties % 1 == 0) & (ties < info.max)
        tie, results = ties[chosen].astype(source), np.concatenate([end[chosen] for end in ends])
        values = np.concatenate([tie - 1, tie, tie + 1])
        rows.append(cast(source, np.array([info.min, info.max, 0], source), name))
        rows += [cast(source, values, name, results)] if len(values) else []
        rows += [cast(source, -values, name, -results)] if len(values) and info.min else []
    check([*rows, cast("bool", np.array([False, True]), name)])


def test_float32_is_cast_whatever_its_upper_bits():
    upper = np.arange(1 << 20, dtype=np.uint32) << 12
    values = np.concatenate([upper, upper | 1]).view(np.float32)
    rows = [cast("float32", values, name, values.astype(ir.dtype(name).numpy)) for name in SMALL]
    check_in(TARGETS, rows)


@pytest.mark.parametrize("name", SMALL[1:])
def test_arithmetic_is_correctly_rounded(name):
    values, rng = every_value(name), np.random.default_rng(0)
    a, b = rng.choice(values, (2, 8000))
    x, y = a.astype(np.float64), b.astype(np.float64)
    results = {"{} + {}": x + y, "{} - {}": x - y, "{} * {}": x * y, "{} / {}": x / y}
    results["T.max({}, {})"] = np.where(x > y, x, y)
    check([(text, name, exact.astype(a.dtype), (name, a), (name, b)) for text, exact in results.items()])


@pytest.mark.parametrize("name", [*SMALL, "own_bfloat16"])
def test_a_copy_keeps_every_bit(name):
    values = every_value(name)
    bits = values.view(f"u{values.itemsize}")
    text = f'T.reinterpret("{bits.dtype}", T.Select(i >= 0, {{}}, T.{name}(1)))'
    check([(text, bits.dtype.name, bits, (name, values))])


@pytest.mark.parametrize("name", SMALL)
def test_a_format_rounds_constants_as_arrays_do(name):
    layout, (ties, *ends) = ir.dtype(name).format, around_ties(name)
    info = ml_dtypes.finfo(ir.dtype(name).numpy)
    assert (layout.largest, layout.smallest, layout.ulp(1.0)) == (info.max, info.smallest_subnormal, info.eps)
    for values, wanted in zip((np.nextafter(ties, 0), ties, np.nextafter(ties, np.inf)), ends, strict=True):
        np.testing.assert_array_equal([*map(layout.nearest, values.tolist())], wanted.astype(np.float64))


def test_a_kernel_takes_and_returns_small_floats():
    text = "@T.prim_func\ndef main(x: T.{0}, y: T.{0}) -> T.{0}:\n    return x * y"
    module = bufir.parse(text.format("bfloat16"))
    for run in (bufir.build(module), lambda *arguments: interpret(module, arguments)):
        assert run(ml_dtypes.bfloat16(17), 17.01) == 288  # 289 is a tie
    module, lanes = bufir.parse(text.format("float8_e5m2x2")), partial(np.array, dtype=ml_dtypes.float8_e5m2)
    for run in (bufir.build(module), lambda *arguments: interpret(module, arguments)):
        assert run(lanes([3, 512]), lanes([3, 512])).tolist() == [8, np.inf]
        with pytest.raises(IRError, match="must have dtype float8_e5m2"):
            run(lanes([3, 1]).view(ml_dtypes.float8_e4m3fn), lanes([3, 1]))


def test_a_type_goes_with_its_extension():
    extension = Extension("passing")
    extension.provide(ir.TYPES, "int4", ir.small_integer("int4", 4, True, "ml_dtypes.int4"))
    with extension.activated():
        assert ir.dtype("int4x2").scalar is ir.type_of_array(np.dtype(ml_dtypes.int4))
    assert ir.type_of_array(np.dtype(ml_dtypes.int4)) is None
    with pytest.raises(IRError, match="there is no type `int4x2`"):
        ir.dtype("int4x2")


@pytest.mark.parametrize("layout", [ir.FloatFormat(4, 11, 7), ir.FloatFormat(9, 6, 255), ir.FloatFormat(2, 1, 1)])
def test_a_format_that_float32_cannot_compute_is_refused(layout):
    with pytest.raises(ValueError, match="must have 8 or 16 bits"):
        ir.small_float("odd", layout, "numpy.float16")
