"""Generated C against NumPy and the oracle, with every warning an error."""

import contextlib
import itertools
import os
import shutil
import subprocess
import sys
import textwrap

import numpy as np
import pytest

import bufir
from bufir.codegen import generate
from bufir.ir import INTRINSICS
from bufir.runtime import Cache, compile_programs, load, sanitizer_environment
from irtrial.oracle import interpret

STRICT = "c -O2 -Wall -Wextra -Werror"
INTEGERS = ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
FLOATS = ["float16", "float32", "float64"]
COMPILERS = [name for name in ("gcc", "clang") if shutil.which(name)] or ["cc"]


@pytest.fixture(params=COMPILERS)
def target(request, tmp_path, monkeypatch):
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path))
    return bufir.Target(STRICT, request.param)


def program(params, body):
    return bufir.parse(
        f"@T.prim_func(s_tir=True)\ndef main({params}):\n{textwrap.indent(textwrap.dedent(body), '    ')}"
    )


def assert_same(ours, wanted, label=""):
    np.testing.assert_array_equal(ours, wanted, err_msg=label)
    if ours.dtype.kind == "f":
        numbers = ~np.isnan(wanted)
        np.testing.assert_array_equal(np.signbit(ours[numbers]), np.signbit(wanted[numbers]), err_msg=label)


def edges(dtype):
    if dtype == "bool":
        return np.array([False, True])
    if dtype in FLOATS:
        info = np.finfo(dtype)
        return np.array([0.0, -0.0, 1, -1.5, 2.5, 0.1, 300, info.smallest_subnormal, info.max, -np.inf, np.nan], dtype)
    info = np.iinfo(dtype)
    values = {info.min, info.min + 1, -7, -1, 0, 1, 3, info.bits - 1, info.max - 1, info.max}
    return np.array(sorted(each for each in values if each >= info.min), dtype)


def check_on_edges(target, expressions):
    """Each `(expression of a and b, their type, its type)`, on all pairs of edge values for which it is defined."""
    modules = [
        program(f'a: T.{source}, b: T.{source}, R: T.Buffer((1,), "{result}")', f"R[0] = {text}")
        for text, source, result in expressions
    ]
    programs = [generate(module, target) for module in modules]
    compiled = compile_programs(programs, target)
    for (text, source, result), module, each, place in zip(expressions, modules, programs, compiled, strict=True):
        assert not isinstance(place, bufir.IRError), place
        kernel, defined = load(each, place), 0
        values = edges(source).tolist()
        for a, b in itertools.product(values, values if "b" in text.replace("abs", "") else values[:1]):
            ours, wanted = np.zeros(1, result), np.zeros(1, result)
            try:
                interpret(module, [a, b, wanted])
            except bufir.IRError:
                continue
            kernel(a, b, ours)
            assert_same(ours, wanted, f"{text} in {source} with {a}, {b}")
            defined += 1
        assert defined, text


def test_integer_operators(target):
    binary = "a + b;a - b;a * b;a // b;a % b;T.truncdiv(a, b);T.truncmod(a, b);a << b;a >> b;T.min(a, b) ^ a"
    unary = "a // 4 + a % 4;a // 7;a % 7;T.abs(a);T.popcount(a);~a >> 1"
    cases = [(text, dtype, dtype) for dtype in INTEGERS for text in f"{binary};{unary}".split(";")]
    cases += [("T.clz(a)", dtype, "int32") for dtype in INTEGERS]
    cases += [(text, dtype, "bool") for dtype in ("uint8", "int64") for text in ("a >= 0", "a == a", "~a < b")]
    check_on_edges(target, cases)


def test_counters_and_lets_are_divided_by_floors(target):
    values = ["i", "j", "j * 2 + 1", "j + i", "x", "y", "y + x * i", "j % -5", "i % 5", "j // -2", "i * i + j", "j - 3"]
    stores = [f"R[i + 4, j, {at}] = ({text}) // 3 * 100 + ({text}) % 7" for at, text in enumerate(values)]
    lets = ["x: T.let = j * 3", "y: T.let = i + 1"]
    body = "for i in range(-4, 4):\n  for j in range(9):\n" + textwrap.indent("\n".join(lets + stores), "    ")
    module = program(f'R: T.Buffer((8, 9, {len(values)}), "int32")', body)
    bufir.build(module, target)(result := np.zeros((8, 9, len(values)), "int32"))
    i, j = np.mgrid[-4:4, :9]
    wanted = np.stack([eval(text, {"i": i, "j": j, "x": j * 3, "y": i + 1}) for text in values], -1)
    assert_same(result, wanted // 3 * 100 + wanted % 7)


@pytest.mark.parametrize("jump", ["break", "continue"])
def test_a_jump_in_a_loop_of_one_iteration_stays_in_that_loop(target, jump):
    body = f"for i in range(3):\n  for j in range(1):\n    if i == 1:\n      {jump}\n    R[i] = 5\n  R[i] = R[i] + 1"
    bufir.build(program('R: T.Buffer((3,), "int32")', body), target)(result := np.zeros(3, "int32"))
    assert result.tolist() == [6, 1, 6]


def test_two_recurrences_in_one_nest_keep_their_order(target):
    body = "for i, j in T.grid(4, 4):\n  B[j + 1, i + 1] = B[j, i]\n  A[i + 1, j + 1, 1] = A[i, j + 1, 1]"
    module = program('A: T.Buffer((5, 5, 2), "uint16"), B: T.Buffer((5, 5), "uint16")', body)
    values = np.arange(25, dtype="uint16").reshape(5, 5)
    wanted = [[values[row - min(row, column), column - min(row, column)] for column in range(5)] for row in range(5)]
    bufir.build(module, bufir.Target("c -O3", target.compiler))(np.zeros((5, 5, 2), "uint16"), values)
    assert values.tolist() == wanted


def test_float_operators_and_math(target):
    texts = ["a + b", "a - b", "a * b + a", "a / b", "T.min(a, b)", "T.max(a, b)", "T.fma(a, b, a)", "T.ldexp(a, 3)"]
    for name, intrinsic in INTRINSICS.items():
        if "float" in intrinsic.kinds and intrinsic.arity < 3 and name != "ldexp":
            texts.append(f"T.{name}({', '.join('ab'[: intrinsic.arity])})")
    check_on_edges(target, [(text, each, "bool" if "T.is" in text else each) for text in texts for each in FLOATS])


def test_casts(target):
    types = ["bool", "int8", "uint16", "int32", "uint64", *FLOATS]
    check_on_edges(target, [(f'T.Cast("{to}", a)', of, to) for of in types for to in types])


def test_zero_minus_a_converted_zero_is_positive(target):
    texts = ['T.float32(0) - T.Cast("float32", a)', 'T.Cast("float32", a) * T.float32(-1) + T.float32(0)']
    check_on_edges(target, [(text, "int32", "float32") for text in texts])


def test_every_float16_and_every_tie_converts_like_numpy(target):
    module = program(
        'H: T.Buffer(("n",), "float16"), D: T.Buffer(("n",), "float64"), R: T.Buffer((3, "n"), "float16")',
        """\
        for i in range(n):
            R[0, i] = H[i]
            R[1, i] = T.Cast("float16", D[i])
            R[2, i] = T.Cast("float16", T.Cast("float32", D[i]))
            D[i] = T.Cast("float64", H[i])
        """,
    )
    kernel, halves = bufir.build(module, target), np.arange(1 << 16, dtype="uint16").view("float16")
    with np.errstate(all="ignore"):
        ties = (halves.astype("float64") + np.roll(halves, -1)) / 2
        ties[0x7BFF] = 65520
        for doubles in (ties, np.nextafter(ties, 0), np.nextafter(ties, np.inf), ties * 1e30, ties * 1e-300):
            widened, result = doubles.copy(), np.zeros((3, 1 << 16), "float16")
            kernel(halves, widened, result)
            assert result[0].tobytes() == halves.tobytes()
            assert_same(result[1], doubles.astype("float16"))
            assert_same(result[2], doubles.astype("float32").astype("float16"))
            assert_same(widened, halves.astype("float64"))


@pytest.mark.parametrize(
    ("statement", "wanted"),
    [
        ("A[T.Ramp(1, 1, 5)] = A[T.Ramp(0, 1, 5)]", [3, 3, 0, 2, 1, 5]),
        ("A[T.Broadcast(1, 3)] = A[T.Broadcast(1, 3)] + T.Ramp(7, 1, 3)", [3, 9, 2, 1, 5, 4]),
        ("A[A[T.Ramp(0, 1, 4)]] = T.Ramp(10, 1, 4)", [11, 13, 12, 10, 5, 4]),
        ("A[0:3] = T.Shuffle([A[T.Ramp(0, 1, 3)], A[T.Ramp(4, 1, 2)]], [4, 0, 1])", [4, 3, 0, 1, 5, 4]),
        ("A[0:3] = T.if_then_else(A[T.Ramp(0, 1, 3)] != 0, 6 // A[T.Ramp(0, 1, 3)], -1)", [2, -1, 3, 1, 5, 4]),
        ("T.masked_store(A, T.Ramp(7, 1, 3), T.Ramp(5, 999999, 3), T.Ramp(0, 1, 3) < 1)", [3, 0, 2, 1, 5, 7]),
        ('A[0:2] = T.masked_load("int32x2", A, T.Ramp(5, 999999, 2), T.Ramp(0, 1, 2) < 1)', [4, 0, 2, 1, 5, 4]),
        ('A[0:4] = T.Cast("int32x4", T.reinterpret("int16x4", A[T.Ramp(2, 1, 2)]))', [2, 0, 1, 0, 5, 4]),
        ('A[0] = T.reinterpret("int32", T.Cast("int8x4", A[T.Ramp(0, 1, 4)]))', [0x01020003, 0, 2, 1, 5, 4]),
    ],
)
def test_vectors_are_evaluated_whole_and_lane_by_lane(target, statement, wanted):
    array = np.array([3, 0, 2, 1, 5, 4], "int32")
    bufir.build(program('A: T.Buffer((6,), "int32")', statement), target)(array)
    assert array.tolist() == wanted


def test_names_and_messages_stay_out_of_the_c(target):
    names = [
        "double",
        "free",
        "expf",
        "kernel",
        "ir_release",
        "INT32_MIN",
        "int32_t",
        "__attribute__",
        "linux",
        "größe",
        "_",
        "lane",
        "status",
        "x",
        "x_1",
    ]
    message = '*/ " \\ ??/ %n'
    body = "".join(f"{name}: T.let = A[0] + T.float32(1)\n" for name in names)
    body += f"Big = T.alloc_buffer((100000,), 'float32')\nBig[0] = T.exp(A[1]) + {' + '.join(names)}\n"
    kernel = bufir.build(program("A: T.Buffer((2,))", f"{body}A[0] = Big[0]\nassert A[0] < 20, {message!r}"), target)
    array = np.zeros(2, "float32")
    kernel(array)
    assert array[0] == 1 + len(names)
    with pytest.raises(bufir.IRError) as raised:
        kernel(array)
    assert (raised.value.code, raised.value.message) == ("assertion-failed", message)
    assert "%n" not in kernel.source


CALLS = """
@I.ir_module
class M:
    @T.prim_func(private=True)
    def fill(p: T.handle, n: T.int64) -> T.float32:
        Scratch = T.alloc_buffer((n,), "float32")
        Bits = T.decl_buffer((1,), "int32", data=p)
        Scratch[n - 1] = T.float32(1.5)
        assert n != 7, "seven"
        Bits[0] = T.reinterpret("int32", Scratch[n - 1])
        return Scratch[n - 1] * T.float32(2)

    @T.prim_func
    def main(A: T.Buffer((1,), "float32"), n: T.int64) -> T.float32:
        A[0] = T.float32(0)
        for i in range(3):
            Row = T.alloc_buffer((n,), "float32")
            twice: T.let = M.fill(A.data, n)
            if i == 1:
                return twice + A[0]
        return T.float32(0)
"""


def test_calls_return_values_and_failures(target):
    kernel, array = bufir.build(bufir.parse(CALLS), target), np.zeros(1, "float32")
    assert kernel(array, 50_000_000) == 4.5
    for size, code in ((7, "assertion-failed"), (1 << 62, "limit-exceeded")):
        with pytest.raises(bufir.IRError) as raised:
            kernel(array, size)
        assert raised.value.code == code


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_memory_is_freed_on_every_exit(target):
    kernel, array = bufir.build(bufir.parse(CALLS.replace("n != 7", "n % 2 == 0")), target), np.zeros(1, "float32")
    for size in range(1 << 28, (1 << 28) + 100):  # a gibibyte each, of which one page is touched
        with pytest.raises(bufir.IRError, match="seven") if size % 2 else contextlib.nullcontext():
            kernel(array, size)
    with open("/proc/self/statm") as file:
        assert int(file.read().split()[0]) * os.sysconf("SC_PAGESIZE") < 20 << 30


def test_undefined_constants_that_are_never_reached_draw_no_warning(target):
    body = "if A[0] > 0:\n    A[0] = T.Add(2147483647, 1) + T.FloorDiv(1, 0) + T.shift_left(1, 32)"
    array = np.zeros(1, "int32")
    bufir.build(program('A: T.Buffer((1,), "int32")', body), target)(array)
    assert array[0] == 0


def test_chains_of_lets_and_reinterprets_give_c_of_linear_size(target):
    vector = "A[T.Ramp(0, 1, 2)]"
    for _ in range(12):
        vector = f'T.reinterpret("int32x2", T.reinterpret("int8x8", {vector}))'
    text = "x20"
    for n in range(20, 0, -1):
        text = f"T.Let({text}, where={{x{n}: x{n - 1} + T.Shuffle([x{n - 1}], [1, 0])}})"
    declared = "".join(f"x{n} = T.int32x2()\n" for n in range(21))
    body = f"{declared}A[0:2] = T.Let({text}, where={{x0: {vector}}})"
    kernel, array = bufir.build(program('A: T.Buffer((2,), "int32")', body), target), np.array([1, 2], "int32")
    kernel(array)
    assert array.tolist() == [3 << 19] * 2
    assert len(kernel.source) < 20_000


def test_a_deep_expression_compiles(target):
    text = "A[0]"
    for _ in range(150):
        text = f"T.abs({text})"
    array = np.array([-2, 0], "int16")
    bufir.build(program('A: T.Buffer((2,), "int16")', f"A[1] = {text}" + " + A[0]" * 400), target)(array)
    assert array[1] == 2 - 800


@pytest.mark.parametrize(("index", "divisor", "finding"), [(3, 1, ""), (4, 1, "heap-buffer"), (3, 0, "division")])
def test_sanitizers_end_the_process_at_a_finding(target, tmp_path, index, divisor, finding):
    checked = bufir.Target("c -O1 -fsanitize=address,undefined", target.compiler)
    try:
        variables = sanitizer_environment(checked)
    except bufir.IRError as error:
        pytest.skip(error.message)
    text = "@T.prim_func\ndef main(A: T.Buffer((4,), 'int32'), i: T.int32, d: T.int32):\n    A[i] = 1 // d"
    script = f"import bufir, numpy; bufir.build(bufir.parse({text!r}), bufir.{checked!r})"
    script += f"(numpy.zeros(4, 'int32'), {index}, {divisor})"
    run = subprocess.run([sys.executable, "-c", script], env=os.environ | variables, capture_output=True, text=True)
    assert (run.returncode != 0, finding in run.stderr) == (bool(finding), True), run.stderr
    with pytest.raises(bufir.IRError, match="before Python starts"):
        bufir.build(bufir.parse(text), checked, cache=Cache(tmp_path))
