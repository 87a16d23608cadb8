"""`irtrial equiv`."""

import itertools
import textwrap
import time
from pathlib import Path

import pytest

from irtrial.cli import main


@pytest.fixture
def equiv(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path / ".cache"))

    def run(before, after, *options):
        Path("before.py").write_text(before)
        Path("after.py").write_text(after)
        status = main(["equiv", "before.py", "after.py", "--inputs", "60", *options])
        return status, "".join(capsys.readouterr())

    return run


def kernel(statement, dtype="int32", size="4", loop=None):
    params = ", ".join(f'{name}: T.Buffer(({size},), "{dtype}")' for name in "ABC")
    body = textwrap.indent(statement, " " * 8)
    return f'n = TypeVar("n")\n@T.prim_func\ndef main({params}):\n    for i in {loop or f"range({size})"}:\n{body}\n'


@pytest.mark.parametrize(
    ("before", "after", "dtype"),
    [
        ("A[i] + A[i]", "A[i] * 2", "int32"),
        ("A[i] * 2 // 2", "A[i]", "int32"),
        ("A[i] // 4", "A[i] >> 2", "int64"),
        ("A[i] * B[i]", "B[i] * A[i]", "float16"),
        ("not (A[i] and B[i])", "not A[i] or not B[i]", "bool"),
        ("A[i] + B[i] - B[i]", "A[i]", "uint64"),
    ],
)
def test_equal_programs(equiv, before, after, dtype):
    status, output = equiv(kernel(f"C[i] = {before}", dtype), kernel(f"C[i] = {after}", dtype))
    assert (status, output.startswith("main: proved: ")) == (0, True)


@pytest.mark.parametrize(
    ("before", "after", "dtype", "words"),
    [
        ("A[i] // 3", "T.truncdiv(A[i], 3)", "int32", "in BEFORE it is"),
        ("A[i]", "A[i] * 2 // 2", "int32", "after.py:5:16: error[integer-overflow]"),
        ("T.Select(A[i] > 1000, 1, 0)", "T.Select(A[i] >= 1000, 1, 0)", "int32", "1000"),
        ("T.if_then_else(B[i] == 0, 0, 7 // B[i])", "T.Select(B[i] == 0, 0, 7 // B[i])", "int32", "division-by-zero"),
        ("A[i] - A[i]", "T.float32(0)", "float32", "nan"),
        ("T.max(A[i], B[i])", "T.max(B[i], A[i])", "float32", "different"),
        ("A[i]", "(A[i] + T.float32(1e30)) - T.float32(1e30)", "float32", "loses nearly all its digits"),
        ("(A[i] + T.float32(12582912)) - T.float32(12582912)", "A[i]", "float32", "loses nearly all its digits"),
        ("A[i] * B[i]", 'T.Cast("float32", T.Cast("float16", A[i] * B[i]))', "float32", "rounds to float16"),
        ("A[i]", "T.Select(A[i] * 3 == 2100000003, 0, A[i])", "uint32", "700000001"),
        ("A[i]", "T.Select(A[i] * A[i] == T.float16(1369), B[i], A[i])", "float16", "37"),
    ],
)
def test_different_programs(equiv, before, after, dtype, words):
    before, after = kernel(f"C[i] = {before}", dtype), kernel(f"C[i] = {after}", dtype)
    status, output = equiv(before, after, "--out", "found.yaml")
    assert status == 1
    assert words in output and "inputs:\n  A: [" in output
    assert main(["run", "found.yaml"]) == 1


def test_the_sign_of_zero(equiv):
    status, output = equiv(kernel("C[i] = A[i] + T.float32(0)", "float32"), kernel("C[i] = A[i]", "float32"))
    assert (status, "is -0.0, but in BEFORE it is 0.0" in output, "only signs of zeros" in output) == (1, True, True)


def test_dynamic_sizes(equiv):
    plain = kernel("C[i] = A[i]", size="n")
    assert equiv(plain, kernel("if i < n:\n    C[i] = A[i]", size="n", loop="range((n + 7) // 8 * 8)"))[0] == 0
    for loop in ("range(T.min(n, 100))", "range(T.max(n, 1))", "range(T.Select(n == 1, 0, n))"):
        assert equiv(plain, kernel("C[i] = A[i]", size="n", loop=loop))[0] == 1


def test_never_a_pass_without_a_compared_input(equiv):
    stops = kernel('assert i < 2, "no"')
    for text in (kernel("C[i + 1] = 0"), kernel("C[i + 1] = 0", size="n"), stops):
        status, output = equiv(text, text)
        assert (status, "undecided" in output) == (1, True)
    status, output = equiv(kernel("C[i] = A[i]"), kernel("C[i] = B[i]"), "--max-steps", "2")
    assert (status, "--max-steps" in output) == (1, True)


def test_assertions_are_kept(equiv):
    checked, unchecked = kernel('assert A[i] != 77, "no"\nC[i] = 0'), kernel("C[i] = 0")
    assert [equiv(*pair)[0] for pair in ((checked, checked), (checked, unchecked), (unchecked, checked))] == [0, 1, 1]


def test_flattened_renamed_and_other_signatures(equiv):
    square = kernel("C[i, 1] = A[1, i]", size="2, 2", loop="range(2)")
    assert equiv(square, kernel("C[i * 2 + 1] = A[2 + i]", loop="range(2)").replace("A", "X"))[0] == 0
    assert equiv(kernel("C[i] = 0"), kernel("C[i] = 0", size="8"))[0] == 1
    status, output = equiv(kernel("C[i] = A[i]"), kernel("C[i] = A[i]", "int64"))
    assert (status, "a buffer of int64 in AFTER" in output) == (1, True)


def test_every_public_function_is_compared(equiv):
    def module(value):
        functions = [kernel("C[i] = 0"), kernel(f"C[i] = {value}").replace("main", "other")]
        return "@I.ir_module\nclass M:\n" + "".join(textwrap.indent(f.partition("\n")[2], "    ") for f in functions)

    status, output = equiv(module(1), module(2))
    assert status == 1
    assert "main: proved" in output and "other: different" in output
    assert equiv(module(1), kernel("C[i] = 0"))[0] == 1


def test_overlap_and_tolerance(equiv):
    forwards, backwards = kernel("C[i] = 1\nB[i] = 2"), kernel("B[i] = 2\nC[i] = 1")
    assert [equiv(forwards, backwards, *options)[0] for options in ([], ["--overlap"])] == [0, 1]
    divided, multiplied = (kernel(f"C[i] = A[i] {rest}", "float32") for rest in ("/ 3.0", "* (1.0 / 3.0)"))
    assert [equiv(divided, multiplied, *more)[0] for more in ([], ["--rtol", "1e-6", "--atol", "1e-30"])] == [1, 0]


def test_the_order_of_a_sum_is_rounding_and_a_lost_term_is_not(equiv):
    def total(index, count=64):
        return kernel(f"C[0] = C[0] + A[{index}] * A[{index}]", "bfloat16", "64", f"range({count})")

    assert equiv(total("i"), total("i // 8 * 8 + i % 8"))[1].startswith("main: proved")
    assert [equiv(total("i"), total("63 - i"), *more)[0] for more in ([], ["--allow-rounding"], ["--rtol=1e-9"])] == [
        1,
        0,
        0,
    ]
    for more in ("--allow-rounding", "--rtol=0.1"):
        status, output = equiv(total("i"), total("i", 63), more)
        assert (status, output.startswith("main: different")) == (1, True)


def test_a_scan_is_proved_for_all_sizes_only_by_induction(equiv):
    plain = kernel("C[i + 1] = C[i] + A[i] + A[i]", "uint32", size="n", loop="range(n - 1)")
    assert equiv(plain, plain.replace("A[i] + A[i]", "A[i] * 2"))[1].startswith("main: proved: by induction")
    tiled = kernel(
        "for j in range(2):\n    k = i * 2 + j\n    if k < n - 1:\n        C[k + 1] = C[k] + A[k] + A[k]",
        *("uint32", "n", "range(n // 2)"),
    )
    status, output = equiv(plain, tiled)
    assert (status, output.startswith("main: agree"), "proved for all data at n = " in output) == (0, True, True)


def test_a_running_sum_has_fingerprints(equiv):
    plain = kernel("C[i + 1] = C[i] + A[i] * B[i]", "float32", size="300", loop="range(299)")
    assert equiv(plain, plain.replace("A[i] * B[i]", "B[i] * A[i]"))[1].startswith("main: proved: every output has")


def test_a_before_that_is_undefined_wherever_it_works(equiv):
    status, output = equiv(kernel("if A[i] == 77:\n    C[i + 4] = 1"), kernel("if A[i] == 77:\n    C[i] = 2"))
    assert (status, output.startswith("main: undecided"), "before.py:6:" in output) == (1, True, True)


def test_a_lowered_init_may_leave_the_accumulator_undeclared(equiv):
    block = 'with T.sblock("b"):\n    v = T.axis.reduce(4, i)\n    T.reads({}[v])\n    T.writes(C[0])\n    {}:\n'
    block += "        C[0] = 0\n    C[0] = C[0] + A[v]"
    before = kernel(block.format("A", "with T.init()"))
    assert equiv(before, kernel(block.format("A", "if v == 0")))[1].startswith("main: proved")
    assert "AFTER breaks a promise" in equiv(before, kernel(block.format("B", "if v == 0")))[1]


def test_a_gpu_schedule(equiv):
    plain, threads = kernel("C[i] = A[i] + B[i]", "float32"), 'T.thread_binding(4, thread="threadIdx.x")'
    assert equiv(plain, kernel("C[i] = B[i] + A[i]", "float32", loop=threads))[1].startswith("main: proved")
    assert "data-race" in equiv(kernel("C[0] = A[i]"), kernel("C[0] = A[i]", loop=threads))[1]


def test_a_malformed_file(equiv):
    status, output = equiv(kernel("C[i] = 0"), kernel("C[i] = D[i]"))
    assert (status, "after.py:5:" in output) == (2, True)
    assert equiv(kernel("C[i] = 0"), "x = 1\n")[0] == 2


def test_how_many_inputs_are_tried_does_not_depend_on_the_clock(equiv, monkeypatch):
    """They agree, and it takes induction on a `while` to prove it."""
    count = "k = T.alloc_buffer((1,), 'int32')\nk[0] = 0\nwhile k[0] < i:\n    k[0] += 1\nC[i] = k[0]"
    texts = kernel(count, size="n", loop="range(T.Cast('int32', n))"), kernel("C[i] = T.Cast('int32', i)", size="n")
    status, output = equiv(*texts, "--seconds", "0.05")
    assert (status, "raise --seconds" in output) == (0, True)
    hours = itertools.count(step=3600)
    monkeypatch.setattr(time, "monotonic", lambda: next(hours))
    assert equiv(*texts, "--seconds", "0.05") == (status, output)
    assert "raise --seconds" not in equiv(*texts)[1]
