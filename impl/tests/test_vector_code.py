"""Vector code against the oracle: each operation on edge values, and the loops that C compilers vectorize wrongly."""

import contextlib
import ctypes
import itertools
import mmap
import platform
import random
import re
import shutil
import subprocess
import textwrap

import ml_dtypes
import numpy as np
import pytest

import bufir
from bufir.codegen import generate
from bufir.codegen.program import translation_unit
from bufir.runtime import Compiler, compile_programs, load
from irtrial.oracle import interpret

STRICT = "-Wall -Wextra -Werror"
COMPILERS = [name for name in ("gcc", "clang") if shutil.which(name)] or ["cc"]
INTEGERS = ["int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64"]
FLOATS = ["float16", "float32", "float64"]
IS_X86 = platform.machine() == "x86_64"


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path))


def program(params, body):
    body = textwrap.indent('T.func_attr({"tirx.noalias": True})\n' + textwrap.dedent(body), "    ")
    return bufir.parse(f"@T.prim_func\ndef main({params}):\n{body}")


def check(cases, target):
    """Each case is a module and its arrays. Returns how many have vector code."""
    programs = [generate(module, target) for module, _ in cases]
    for (module, arrays), code, compiled in zip(cases, programs, compile_programs(programs, target), strict=True):
        assert not isinstance(compiled, bufir.IRError), f"{compiled}\n{module}"
        ours, wanted = ([each.copy() for each in arrays] for _ in range(2))
        interpret(module, wanted, allow=[bufir.codes.DATA_RACE])  # a vectorized loop here may carry a dependence
        load(code, compiled)(*ours)
        for a, b in zip(ours, wanted, strict=True):
            is_same = a.view(f"u{a.itemsize}") == b.view(f"u{a.itemsize}")
            assert (is_same | ((a != a) & (b != b))).all(), f"{module}\n{a}\n{b}"
    return sum("vector_size" in each.source for each in programs)


def edges(dtype):
    if dtype == "bool":
        return [False, True]
    if dtype in FLOATS:
        info = np.finfo(dtype)
        return [0.0, -0.0, -0.75, -1.5, 2.5, 0.1, 300, float(info.smallest_subnormal), float(info.max), -np.inf, np.nan]
    info = np.iinfo(dtype)
    return sorted(
        {each for each in (info.min, -7, -1, 0, 1, 3, info.bits - 1, info.max - 1, info.max) if each >= info.min}
    )


def on_edges(text, source, result):
    """A loop over the pairs of edge values for which an expression of `a` and `b` is defined."""
    single = program(f'a: T.{source}, b: T.{source}, R: T.Buffer((1,), "{result}")', f"R[0] = {text}")
    pairs = []
    for pair in itertools.product(edges(source), edges(source)[: None if re.search(r"\bb\b", text) else 1]):
        with contextlib.suppress(bufir.IRError):
            interpret(single, [*pair, np.zeros(1, result)])
            pairs.append(pair)
    a, b = (np.resize(np.array(each, source), 128) for each in zip(*pairs, strict=True))
    params = f'A: T.Buffer((128,), "{source}"), B: T.Buffer((128,), "{source}"), R: T.Buffer((128,), "{result}")'
    value = re.sub(r"\b[ab]\b", lambda name: f"{name[0].upper()}[i]", text)
    return program(params, f"for i in range(128):\n    R[i] = {value}"), [a, b, np.zeros(128, result)]


@pytest.fixture(scope="module")
def operations():
    common = "a + b;a - b;a * b;T.min(a, b);T.max(a, b);T.abs(a);T.if_then_else(a < b or a == b, a, b)"
    common += ";T.Select(a < b, b, a);T.Select(a > b, b, a);T.Select(a == 3 or a != 1 and a > b, a, b)"
    common += "".join(f";T.Select(a {symbol} b, a, T.abs(b))" for symbol in ("<", "<=", "==", "!=", ">=", ">"))
    integers = f"{common};a << b;a >> b;~a & b;a // 7;a % 7;a // 4;T.truncdiv(a, 3);T.truncmod(a, 3)"
    integers += ";T.truncmod(T.truncmod(a, 7) + 7, 7);T.popcount(a)"
    floats = f"{common};a / b;T.floor(a);T.ceil(a);T.trunc(a);T.round(a);T.sqrt(a);T.rsqrt(a);T.fma(a, b, a)"
    cases = [(text, each, each) for each in INTEGERS for text in integers.split(";")]
    cases += [(text, each, each) for each in FLOATS for text in (*floats.split(";"), "T.copysign(a, b)")]
    tests = ("T.isnan(a)", "a != b", "not a >= b", "a <= b and not T.isnan(b - a)", "not (a < 1 and b > a)")
    cases += [(text, each, "bool") for each in FLOATS for text in tests]
    cases += [(text, each, "bool") for each in FLOATS for text in ("T.isinf(a)", "T.isfinite(a)")]
    cases += [("T.clz(a)", each, "int32") for each in INTEGERS]
    cases += [("a >= b and a != 3", each, "bool") for each in INTEGERS]
    cases += [(text, "bool", "bool") for text in ("a and b", "a ^ b", "T.Select(a, b, not b)")]
    types = ["bool", "int8", "uint8", "uint16", "int32", "uint32", "int64", "uint64", *FLOATS]
    cases += [(f'T.Cast("{to}", a)', of, to) for of, to in itertools.permutations(types, 2)]
    trips = [(of, by) for of in ("int32", "int64", "float32", "float64") for by in ("int8", "int32", *FLOATS)]
    cases += [(f'T.Cast("{of}", T.Cast("{by}", a))', of, of) for of, by in trips]
    return [on_edges(*case) for case in cases]


def target_for(machine, compiler):
    """`wide` has the vectors of AVX-512 on any machine, which the C compiler then cuts up."""
    target = bufir.Target(f"c -O3 {'' if machine == 'plain' else '-march=native'} {STRICT}", compiler)
    if machine == "wide":
        target.vector_bytes = 64
    return target


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("machine", ["plain", "native"])
def test_each_operation_on_edge_values(operations, compiler, machine):
    cases = operations if machine == "native" else operations[COMPILERS.index(compiler) :: 3]
    assert check(cases, target_for(machine, compiler)) > 0.95 * len(cases)


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("name", ["bfloat16", "float8_e4m3fn", "float8_e5m2"])
def test_small_floats_from_every_pattern_of_bits(compiler, name):
    dtype, values, count = np.dtype(getattr(ml_dtypes, name)), np.random.default_rng(0), 1 << 16
    every = np.arange(count).astype(f"u{dtype.itemsize}")
    a, b = every.view(dtype), (np.repeat(every[:256], 256) if dtype.itemsize == 1 else values.permutation(every))
    low_bits = values.choice([0, 1, 0x7FFF, 0x8000, 0x8001, 0xFFFF], count)
    wide = ((np.arange(count) << 16) + low_bits).astype("uint32").view("float32")
    body = (
        f'R[0, i] = A[i] + B[i]; R[1, i] = A[i] * B[i] - A[i]; R[2, i] = A[i] / B[i]; R[3, i] = T.Cast("{name}", W[i])'
    )
    params = f'A: T.Buffer(("n",), "{name}"), B: T.Buffer(("n",), "{name}"), W: T.Buffer(("n",))'
    module = program(f'{params}, R: T.Buffer((4, {count}), "{name}")', f"for i in range({count}):\n    {body}")
    kernel, ours = bufir.build(module, target_for("native", compiler)), np.zeros((4, count), dtype)
    kernel(a, b := b.view(dtype), wide, ours)
    with np.errstate(all="ignore"):
        wanted = np.array([a + b, a * b - a, a / b, wide.astype(dtype)])
        is_same = (ours.view(every.dtype) == wanted.view(every.dtype)) | (np.isnan(ours) & np.isnan(wanted))
    assert "vector_size" in kernel.source
    assert is_same.all()


def permuted_sum(choose):
    dtype, width = choose(["int32", "int64", "uint8", "float32", "float64"]), choose([2, 3, 4])
    order = choose(list(itertools.permutations(range(width))))
    update = choose(
        [
            "R[0] = R[0] + " + " + ".join(f"A[i, {j}]" for j in order),
            "; ".join(f"R[{choose([0, 0, j])}] += A[i, {j}]" for j in order),
            f"for j in range({width}): R[{choose('0j')}] += A[i, {width - 1} - j]",
            f"R[1] = T.max(T.max(A[i, {order[0]}], R[1]), A[i, {order[1]}])",
        ]
    )
    return dtype, width, update


def round_trip(choose):
    dtype, between = choose([("float64", "float32"), ("float32", "float16"), ("float32", "int32"), ("int64", "int8")])
    return dtype, 2, f'for j in range({choose("12")}): C[i, j] = T.Cast("{dtype}", T.Cast("{between}", A[i, j]))'


def conditional_updates(choose):
    values = [choose(["0", "i", "A[i, 0]", "R[0] + 1"]) for _ in range(2)]
    select = choose(["T.Select", "T.if_then_else"])
    return "int32", 2, "; ".join(f"R[0] = {select}(A[i, {j}] > 700, {each}, R[0])" for j, each in enumerate(values))


def complex_product(choose):
    first, second = choose(["-+", "+-"])
    real, imaginary = f"A[i, 0] * B[i, 0] {first} A[i, 1] * B[i, 1]", f"A[i, 0] * B[i, 1] {second} A[i, 1] * B[i, 0]"
    store = choose(["=", "+="])
    return choose(["float32", "float64"]), 2, f"C[i, 0] {store} {real}; C[i, 1] {store} {imaginary}"


def overlapping_stores(choose):
    place, count = choose(["i + j", "2 * i + j", "i + 3 - j", "4 * i + j"]), choose("234")
    value = choose(["A[i, 0] + j", "A[i, j]", "Flat[i] + A[i, j]"])
    return choose(["int32", "int16", "float32"]), 4, f"for j in range({count}): Flat[{place}] = {value}"


def hard_loop(kind, seed):
    choose = random.Random(seed).choice
    (dtype, width, body), rows = kind(choose), choose([2, 8, 16, 37, 64])
    shapes = {"A": (rows, width), "B": (rows, width), "C": (rows, width), "R": (4,), "Flat": (4 * rows + 4,)}
    params = ", ".join(f'{name}: T.Buffer({shape}, "{dtype}")' for name, shape in shapes.items())
    values = np.random.default_rng(seed)
    arrays = [values.uniform(-999, 999, shape) for shape in shapes.values()]
    arrays = [(each if "float" in dtype else each.astype("int64")).astype(dtype) for each in arrays]
    return program(params, f"for i in T.{choose(['serial', 'vectorized'])}({rows}):\n    {body}"), arrays


KINDS = [permuted_sum, round_trip, conditional_updates, complex_product, overlapping_stores]
ASKS_FOR_VECTORS = "-ftree-vectorize -ftree-slp-vectorize"


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("options", ["-O2", "-O3", "-O3 -march=native", f"-O2 -march=native {ASKS_FOR_VECTORS}"])
def test_loops_that_c_compilers_get_wrong(compiler, options):
    cases = [hard_loop(kind, seed) for kind in KINDS for seed in range(12)]
    with_vectors = check(cases, bufir.Target(f"c {options} {STRICT}", compiler))
    assert with_vectors or "-O2" in options


PICKS = "[0, 1, 2, 4, 4, 5, 6, 7]"
SHUFFLED_DOUBLES = [
    f"v = A[0:8] * 2.0\nB[0:8] = T.Shuffle([v], {PICKS}) * v",
    "v = A[0:8] * 2.0\nB[0:8] = v * v\nB[8:12] = T.Shuffle([v], [1, 0, 7, 3]) * 3.0",
    "X = T.alloc_buffer((8,), 'float64')\nX[0:8] = A[0:8] * 2.0\n"
    f"B[0:8] = X[T.Shuffle([T.Ramp(0, 1, 8)], {PICKS})] * X[0:8]",
    "for i in range(16):\n"
    + "".join(f"    B[i * 3 + {j}] = A[i * 3 + {1 + j // 2}] - A[i * 3 + {2 - j // 2}] - A[i * 3]\n" for j in range(3)),
]


@pytest.mark.parametrize("compiler", COMPILERS)
def test_shuffles_of_eight_doubles_that_gcc_gets_wrong(compiler):
    params = 'A: T.Buffer((48,), "float64"), B: T.Buffer((48,), "float64")'
    cases = [(program(params, body), [np.arange(1.0, 49) ** 2, np.zeros(48)]) for body in SHUFFLED_DOUBLES]
    assert check(cases, target_for("native", compiler)) >= 3


@pytest.mark.skipif(not IS_X86, reason="reads x86 assembly")
@pytest.mark.parametrize("compiler", COMPILERS)
def test_no_option_turns_the_compilers_vectorizer_on(compiler):
    own = "-ftree-loop-vectorize" if compiler == "gcc" else "-fvectorize -fslp-vectorize"
    flags = Compiler.of(bufir.Target(f"c -O3 -mavx2 {ASKS_FOR_VECTORS} {own} -fopenmp-simd", compiler)).flags
    source = "void f(float *restrict a, float *restrict b) { for (int i = 0; i < 999; i++) a[i] *= b[i];"
    source += "a[1000] *= b[0]; a[1001] *= b[1]; a[1002] *= b[2]; a[1003] *= b[3]; }"
    command = [compiler, *flags, "-S", "-xc", "-o-", "-"]
    assembly = subprocess.run(command, input=source, capture_output=True, text=True, check=True).stdout
    assert "mulss" in assembly
    assert "mulps" not in assembly


LOOPS = [
    "C[i] = A[(i + 3) // 2] - A[i % 2 * 100 + i // 2] * A[(i - 9) // 4 + (i - 9) % 4 * 50 + 5] + B[i]",
    "C[i] = A[T.truncdiv(i - 20, 2) + 10] + A[T.truncdiv(i, 2) + T.truncmod(i - 7, 2) * 9 + 9] + B[i] * i",
    "C[i] = A[2 * i + 1] - A[3 * i] * A[4 * i + 2] + B[69 - i]",
    "C[i] = A[5 * i + 1] - A[6 * i] * A[7 * i + 2] + B[i]",
    'C[i] = A[T.min(T.Cast("int64", B[i]) * i + 9000, 499)] + A[i] * B[i] + A[B[i] & 7]',
    "C[3 * i] = A[7 * i] * B[i] + A[i] * A[i // 2] + B[A[i] & 7]",
    "C[i] = T.if_then_else(i > 2 and B[i - 3] > 0, A[i] // (B[i - 3] + 1), i * 3) + B[i]",
    "C[i] = T.if_then_else(B[i] != 0, A[i] // B[i], A[i + 1]) + A[i]",
    "t = A[i]\nfor k in range(3):\n    if k != 1:\n        t = t + (t + k) // (i + 1) + B[i + k]\nC[i] = t",
    "x: T.let = 2 * i + 1\ny: T.let = A[x] > 0\nC[i] = T.Select(y, T.popcount(A[i] + x), x)",
    'x: T.let = T.Cast("int64", i) * 3\nC[i] = T.Select(x < 100, T.Cast("int32", T.Cast("float32", x - 9)), A[i])',
    'x: T.let = T.Cast("int64", i) + T.int64(2**32 - 30)\nC[i] = A[i] + T.Cast("int32", T.Cast("uint8", x))',
    'x: T.let = T.Cast("int64", i) + T.int64(2**31 - 30)\nC[i] = T.Select(x > 0, A[i], B[i])',
    "C[2 * i] = A[i]; C[2 * i + 1] = B[i] - 1",
    "C[3 * i + 1] = A[i]; C[3 * i + 2] = i; C[3 * i + 3] = B[i]; B[i] = 0",
    "C[2 * i] = A[i] * B[i] + i; C[2 * i + 1] = C[2 * i] * A[i] - B[i]",
    "C[0] = C[0] + A[i] * i; C[1] = C[1] + A[2 * i]; B[i] = A[i]",
    "for j in range(1, 3):\n    C[j] = T.min(C[j], A[i + 70 * j])",
    "C[5] = C[5] & (A[i] | 85)",
    'C[0] += T.Cast("int32", T.Cast("int8", A[i])) * T.Cast("int32", T.Cast("int16", B[i] * 99))',
    "x: T.let = A[i] + i * 200\nC[5] = T.max(C[5], x); B[i] = x",
    "C[5] = T.max(C[5], A[i] + i * 200); B[i] = B[i] + 1",
    "C[5] = T.min(C[5], A[i] - i * 200); Flags[0] = Flags[0] ^ (i == 60)",
    "C[5] = C[5] ^ A[i]",
    "Flags[0] = Flags[0] or A[i] == 99; C[i] = A[i]",
    "Flags[1] = Flags[1] and A[i] != 99",
]
STREAMS = {"B[i] = A[i] * A[i + 1]": True, "B[i] = B[i] + A[i]": False, "B[i] = T.int16(3)": False}
CARRIED = ["C[0] = C[0] + A[i]; B[i] = C[0]", "C[0] = C[0] + A[i]; C[0] = C[0] ^ B[i]", "C[3] = C[3] + C[i]"]


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("machine", ["plain", "native", "wide"])
def test_strides_conditions_locals_and_reductions(compiler, machine):
    params = ", ".join(f'{name}: T.Buffer((500,), "int32")' for name in "ABC") + ', Flags: T.Buffer((2,), "bool")'
    arrays = [*np.random.default_rng(0).integers(-99, 99, (3, 500), "int32"), np.array([False, True])]
    arrays[0][40], arrays[1][::5] = 99, 0

    def cases(bodies):
        headings = ["for i in range(1, 70):", "for i in range(Count[0], Count[1]):"]
        loops = [f"{heading}\n{textwrap.indent(body, '    ')}" for body in bodies for heading in headings]
        count = np.array([3, 66], "int32")
        return [(program(f'{params}, Count: T.Buffer((2,), "int32")', loop), [*arrays, count]) for loop in loops]

    target = target_for(machine, compiler)
    assert check(cases(LOOPS), target) >= 2 * len(LOOPS) - 3
    assert check(cases(CARRIED), target) == 0


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("machine", ["plain", "native", "wide"])
def test_a_copy_of_any_true_byte_is_one(compiler, machine):
    indices = ["i", "2 * i", "70 - i", "i // 2", "T.min(i, 9)", "i * i % 90", "9 * i % 140", "3"]
    bodies = [*[f"R[i] = V[{index}]" for index in indices], "R[2 * i] = V[T.min(i, 9)]; R[2 * i + 1] = V[i]"]
    params, view = 'A: T.Buffer((140,), "uint8"), R: T.Buffer((140,), "bool")', 'V = T.view(A, 0, (140,), "bool")'
    arrays = [np.random.default_rng(0).choice(np.array([0, 1, 4, 128, 255], "uint8"), 140), np.zeros(140, bool)]
    cases = [(program(params, f"{view}\nfor i in T.vectorized(70):\n    {body}"), arrays) for body in bodies]
    assert check(cases, target_for(machine, compiler)) >= 5


def row_reductions():
    updates = [
        "S[i] = S[i] + A[i, k]",
        "S[i] = T.max(S[i], A[i, k + 1] * A[i, k] - B[k])",
        "S[i] = S[i] * T.float32(0.5) + A[39 - i, k]; Best[i] = T.Select(A[39 - i, k] > S[i], k, Best[i])",
        "S[i] = S[i] + T.if_then_else(k > 0, A[i, k - 1], B[0]) + A[i, k]",
        "S[i] = S[i] + A[i, k]; A[i, k + 1] = S[i]",
    ]
    params = 'A: T.Buffer((40, 71)), B: T.Buffer((70,)), S: T.Buffer((40,)), Best: T.Buffer((40,), "int32")'
    values = np.random.default_rng(0)
    arrays = [*[values.normal(size=shape).astype("float32") for shape in ((40, 71), 70, 40)], np.zeros(40, "int32")]
    grids = ["T.grid(36, 70)", "T.grid(8, 33)"]
    return [(program(params, f"for i, k in {grid}:\n    {update}"), arrays) for update in updates for grid in grids]


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("machine", ["plain", "native", "wide"])
def test_rows_are_reduced_in_order_through_their_columns(compiler, machine):
    cases, target = row_reductions(), target_for(machine, compiler)
    check(cases, target)
    *reading, writing = [generate(module, target).source for module, _ in cases[::2]]
    assert all("_columns[" in each for each in reading)
    assert "_columns[" not in writing


def fenced(values, at_start):
    """A copy that starts or ends at a page which cannot be read."""
    size = -(-values.nbytes // mmap.PAGESIZE) * mmap.PAGESIZE
    memory = np.frombuffer(mmap.mmap(-1, size + 2 * mmap.PAGESIZE), "uint8")
    for page in (0, size + mmap.PAGESIZE):
        assert ctypes.CDLL(None).mprotect(ctypes.c_void_p(memory.ctypes.data + page), mmap.PAGESIZE, 0) == 0
    copy = np.ndarray(values.shape, values.dtype, memory, mmap.PAGESIZE + (0 if at_start else size - values.nbytes))
    copy[...] = values
    return copy


def run_fenced(cases, target):
    """A read outside an array ends the process. Returns the C of each case."""
    programs = [generate(module, target) for module, _ in cases]
    for (_, arrays), code, compiled in zip(cases, programs, compile_programs(programs, target), strict=True):
        for at_start in (False, True):
            load(code, compiled)(*[fenced(each, at_start) for each in arrays])
    return [each.source for each in programs]


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("machine", ["plain", "native", "wide"])
def test_the_taps_of_a_strided_window_read_nothing_outside_it(compiler, machine):
    windows = list(itertools.product([2, 3, 4], [2, 3, 4, 5], [64, 75]))
    body = "for i in range({count}):\n    for k in T.unroll({taps}):\n        B[i] = B[i] * 3 + A[i * {step} + k]"
    target, programs = target_for(machine, compiler), []
    for step, taps, count in windows:
        params = f'A: T.Buffer(({(count - 1) * step + taps},), "int32"), B: T.Buffer(({count},), "int32")'
        programs.append(generate(program(params, body.format(step=step, taps=taps, count=count)), target))
    assert all("+ -1)" in each.source for each in programs)
    for (step, taps, count), code, compiled in zip(windows, programs, compile_programs(programs, target), strict=True):
        values = np.arange((count - 1) * step + taps, dtype="int32") ** 2
        wanted = sum(values[k::step][:count] * 3 ** (taps - 1 - k) for k in range(taps))
        for at_start in (False, True):
            load(code, compiled)(fenced(values, at_start), result := np.zeros(count, "int32"))
            assert result.tolist() == wanted.tolist()


SHORT_ROWS = [
    "A[i, j] + Row[j]",
    "A[i, j] * Each[i] - Row[{last} - j]",
    "A[i, {last} - j]",
    "A[{rows} - 1 - i, j] + Each[{rows} - 1 - i]",
    "T.if_then_else(j < {last}, Less[i, j], 7)",
    "T.if_then_else(j == 0, Each[i], T.max(Less[i, j - 1], Row[j]))",
    "T.Select(A[i, j] > Row[j], C[i, j], Each[i])",
    "T.abs(C[i, j] - Row[j]) + T.Cast('{dtype}', i * j)",
    "T.Cast('{dtype}', T.Cast('int32', A[i, j]) // (j + 2) + T.Cast('int32', Each[i] < Row[j]))",
    "C[T.max(i - 1, 0), {last} - j] + Row[j]",
    "C[i, {last} - j] + Row[j]",
]


def short_rows(value, seed):
    choose = random.Random(seed).choice
    rows, width = choose([9, 16, 37, 70]), choose([2, 3, 3, 4, 5, 7])
    dtype = choose(["float32", "float32", "float16", "float64", "int8", "int16", "int32"])
    shapes = {"A": (rows, width), "Less": (rows, width - 1), "Row": (width,), "Each": (rows,), "C": (rows, width)}
    params = ", ".join(f'{name}: T.Buffer({shape}, "{dtype}")' for name, shape in shapes.items())
    body = f"for i, j in T.grid({rows}, {width}):\n    C[i, j] = " + value.format(
        last=width - 1, rows=rows, dtype=dtype
    )
    values = np.random.default_rng(seed)
    return program(params, body), [values.uniform(-9, 9, shape).astype(dtype) for shape in shapes.values()]


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("machine", ["plain", "native", "wide"])
def test_short_rows_fill_whole_vectors_and_read_nothing_outside_their_arrays(compiler, machine):
    cases = [short_rows(value, seed) for seed, value in enumerate(SHORT_ROWS * 3)]
    target = target_for(machine, compiler)
    check(cases, target)
    assert sum("values = " in each for each in run_fenced(cases, target)) >= 22


@pytest.mark.parametrize("dtype", ["int32", "uint32"])
def test_the_bit_fields_of_a_word_are_shifted_all_at_once(dtype):
    params = f'A: T.Buffer((37,), "{dtype}"), B: T.Buffer((296,), "{dtype}")'
    module = program(params, f"for i in range(296):\n    B[i] = A[i // 8] >> T.Cast('{dtype}', i % 8 * 4) & 15")
    words = np.random.default_rng(0).integers(-(2**31), 2**31, 37).astype(dtype)
    kernel = bufir.build(module, "c -O3 -march=native")
    kernel(words, fields := np.zeros(296, dtype))
    assert fields.tolist() == [int(word) >> 4 * at & 15 for word in words for at in range(8)]
    assert "values = " in kernel.source
    assert ">> ir_splat" not in kernel.source


@pytest.mark.parametrize("count", [80, 87, 112, 127])
def test_what_is_left_of_a_sum_takes_a_narrower_vector(count):
    params = f'A: T.Buffer(({count},), "int8"), S: T.Buffer((1,), "int8")'
    module = program(params, f"for i in range({count}):\n    S[0] = S[0] + A[i]")
    target, values = target_for("wide", COMPILERS[0]), np.arange(count, dtype="int8")
    kernel = bufir.build(module, target)
    kernel(values, total := np.ones(1, "int8"))
    assert total[0] == np.int64(1 + count * (count - 1) // 2).astype("int8")
    assert f"i = {count - count % 16 - 16}; i < {count - count % 16}; i += 16" in kernel.source


def skipping_loads(seed):
    """`A` ends with the last element that is read. Some neighbours are read in all iterations but the last."""
    dice = random.Random(seed)
    count, step, width = dice.choice([16, 32, 64, 75]), dice.randint(2, 8), dice.choice([1, 1, 2, 3])
    dtype = dice.choice(["float32", "float32", "float64", "int8", "int16", "int32"])
    read = dice.choice([step, step, dice.randint(1, step), step + 1])

    def term(at):
        load = f"A[i * {step} + {at}]"
        return load if at < read else f"T.if_then_else(i < {count - 1}, {load}, T.{dtype}(1))"

    if seed % 3:
        terms = [" - ".join(map(term, dice.sample(range(max(step, read)), max(step, read)))) for _ in range(width)]
        lines = [f"B[i * {width} + {at}] = {value}" for at, value in enumerate(terms)]
    else:
        tap = f"A[i * {step} + k]"
        lines = [f"for k in T.unroll({read}):", f"    B[i] = T.Select(C[i] > 0 and {tap} > C[i], B[i], B[i] - {tap})"]
        lines += [f"    C[i] = T.max(C[i], {tap})"]
    sizes = {"A": (count - 1) * step + read, "B": count * width, "C": count}
    params = ", ".join(f'{name}: T.Buffer(({size},), "{dtype}")' for name, size in sizes.items())
    values = np.random.default_rng(seed)
    module = program(params, "\n    ".join([f"for i in range({count}):", *lines]))
    return module, [values.uniform(-9, 9, size).astype(dtype) for size in sizes.values()]


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("machine", ["plain", "native"])
def test_loads_that_skip_elements_share_vectors_and_read_nothing_outside_their_array(compiler, machine):
    cases, target = list(map(skipping_loads, range(45))), target_for(machine, compiler)
    check(cases, target)
    assert sum("] + -" in each for each in run_fenced(cases, target)) >= 10


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("machine", ["plain", "native", "wide"])
def test_the_extreme_of_floats_is_that_of_their_order(compiler, machine):
    """A NaN hides all that came before it, and of equal zeros the last is kept."""
    cases = []
    for dtype, (name, sign), stop in itertools.product(FLOATS[1:], [("max", 1), ("min", -1)], ["99", "Count[0]"]):
        params = f'A: T.Buffer((99,), "{dtype}"), R: T.Buffer((1,), "{dtype}"), Count: T.Buffer((1,), "int32")'
        module = program(params, f"for i in range(2, {stop}):\n    R[0] = T.{name}(R[0], A[i] * {sign})")
        twists = [{}, {7: 5}, {97: 5}, {7: 5, 40: np.nan}, {7: 5, 97: np.nan}, {20: 0.0, 41: -0.0}, {21: -0.0, 40: 0.0}]
        for twist, first in itertools.product(twists, [-9, 9, np.nan]):
            values = np.random.default_rng(0).uniform(-3, -1, 99).astype(dtype)
            values[list(twist)] = list(twist.values())
            cases.append((module, [values, np.array([first * sign], dtype), np.array([98], "int32")]))
    assert check(cases, target_for(machine, compiler)) == len(cases)


@pytest.mark.parametrize("compiler", COMPILERS)
@pytest.mark.parametrize("machine", ["native", "wide"])
def test_a_costly_ragged_row_touches_nothing_past_its_end(compiler, machine):
    cases, target = [], target_for(machine, compiler)
    for dtype, count in [("int32", 3), ("float32", 5), ("float32", 14), ("float64", 7), ("int16", 27), ("int8", 6)]:
        terms = " + ".join(f"A[i + {tap}] * W[{tap}]" for tap in range(30))
        shapes = {"A": count + 29, "W": 30, "B": count}
        params = ", ".join(f'{name}: T.Buffer(({size},), "{dtype}")' for name, size in shapes.items())
        arrays = [np.random.default_rng(size).uniform(-9, 9, size).astype(dtype) for size in shapes.values()]
        cases.append((program(params, f"for i in range({count}):\n    B[i] = {terms}"), arrays))
    check(cases, target)
    for module, arrays in cases:
        kernel = bufir.build(module, target)
        assert ("ir_first_" in kernel.source) == (target.vector_bytes == 64)
        kernel(*[fenced(each, at_start=False) for each in arrays])


def test_only_a_long_plain_copy_goes_to_the_c_library():
    bodies = ["B[i + 1] = A[i + 5]", "B[i] = A[200_000 - i]", "A[i] = A[i + 1]", "Flags[i] = Flags[i + 200_000]"]
    params = 'A: T.Buffer((400_000,), "int16"), B: T.Buffer((400_000,), "int16"), Flags: T.Buffer((400_000,), "bool")'
    arrays = [*np.random.default_rng(0).integers(-99, 99, (2, 400_000), "int16"), np.arange(400_000) % 3 == 0]
    cases = [(program(params, f"for i in range(3, 200_000):\n    {body}"), arrays) for body in bodies]
    for threads in (1, 3):
        target = bufir.Target(f"c -O3 -threads={threads} {STRICT}")
        check(cases, target)
        assert ["memcpy(&" in generate(module, target).source for module, _ in cases] == [True, False, False, False]


@pytest.mark.parametrize("compiler", COMPILERS)
def test_a_stream_loads_ahead_of_its_stores(compiler):
    params = 'A: T.Buffer((9001,), "int16"), B: T.Buffer((9001,), "int16")'
    arrays = list(np.random.default_rng(0).integers(-99, 99, (2, 9001), "int16"))
    cases = [(program(params, f"for i in range(9000):\n    {body}"), arrays) for body in STREAMS]
    target = target_for("native", compiler)
    assert check(cases, target) == len(cases)
    assert ['"memory"' in generate(module, target).source for module, _ in cases] == list(STREAMS.values())


@pytest.mark.skipif(not IS_X86, reason="names x86 processors")
@pytest.mark.parametrize("compiler", COMPILERS)
def test_code_for_avx512_compiles_on_any_x86(operations, compiler):
    target = bufir.Target(f"c -O3 -march=icelake-server {STRICT}", compiler)
    cases = [*operations[COMPILERS.index(compiler) :: 2], *row_reductions()]
    programs = {f"k{number}": generate(module, target) for number, (module, _) in enumerate(cases)}
    assert "vector_size(64)" in programs["k0"].source
    assert Compiler.of(target).compile(translation_unit(programs))
