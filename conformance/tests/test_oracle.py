"""What the built-in suite cannot show of the oracle: messages, limits, argument checks and independence."""

import subprocess
import sys
import textwrap
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bufir
from bufir.collector import collector_paused
from bufir.errors import IRError
from irtrial.oracle import interpret


def program(params, body, encoding="explicit"):
    return bufir.parse(f"@T.prim_func\ndef main({params}):\n{textwrap.indent(body, '    ')}\n", encoding)


def stop(module, args, **options):
    with pytest.raises(IRError) as caught:
        interpret(module, args, **options)
    return caught.value


PAIR = 'A: T.Buffer((2,), "int32")'


@pytest.mark.parametrize("encoding", ["explicit", "unified"])
def test_a_stop_names_the_line_the_values_and_the_loop_variables(encoding):
    module = program('Q: T.Buffer((2, 3), "int32")', "for i, j in T.grid(2, 3):\n    Q[i, i + j] = 1", encoding)
    q = np.zeros((2, 3), "int32")
    error = stop(module, [q])
    assert (error.code, error.span.line) == ("index-out-of-bounds", 4)
    assert error.message == "store to `Q[1, 3]`, but `Q` has shape (2, 3), reached with i = 1, j = 2"
    assert not q.any()


def test_a_programs_memory_is_freed_without_waiting_for_the_collector():
    module = program(PAIR, 'B = T.alloc_buffer((1000000,), "int32")\nfor i in range(2):\n    B[i] = A[i]')
    with collector_paused():
        tracemalloc.start()
        interpret(module, [np.zeros(2, "int32")])
        kept, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert kept < 1_000_000 < peak


def test_a_location_that_an_encoding_spells_as_an_expression_is_not_evaluated():
    a = np.array([3, 4], "int32")
    interpret(
        program(PAIR, "A[0:2] = T.masked_load('int32x2', A, T.Ramp(1, -1, 2), T.Ramp(0, 1, 2) < 1)", "pointer"), [a]
    )
    assert a.tolist() == [4, 0]


def test_overflow_shows_its_operands():
    error = stop(program(PAIR, "A[0] = A[0] * A[1]"), [np.array([65536, 32768], "int32")])
    assert error.message == "65536 * 32768 is 2147483648, which does not fit int32"


@pytest.mark.parametrize(
    "body",
    [
        "while A[0] == 0:\n    A[1] = 1",
        "for i in range(2000000000):\n    if A[0] > 0:\n        break",
        'for i in range(100):\n    B = T.alloc_buffer((1000000,), "int32")\n    B[0] = 1',
    ],
)
def test_the_step_limit(body):
    error = stop(program(PAIR, body), [np.zeros(2, "int32")], max_steps=100_000)
    assert error.code == "limit-exceeded"
    assert "limit of 100,000 steps" in error.message


def test_a_loop_that_cannot_finish_is_given_up_early_but_shows_an_early_fault():
    nest = "for i, j in T.grid(100000, 100000):\n    A[{}] = A[0] * A[0]"
    assert "i = 2," in stop(program(PAIR, nest.format(0)), [np.zeros(2, "int32")]).message
    assert stop(program(PAIR, nest.format("j")), [np.zeros(2, "int32")]).code == "index-out-of-bounds"


def test_a_long_loop_that_ends_early_is_not_given_up():
    a = np.zeros(2, "int32")
    interpret(program(PAIR, "for i in range(2000000000):\n    A[0] = i\n    if i == 150000:\n        break"), [a])
    assert a[0] == 150000


def test_the_memory_limit():
    module = program("n: T.int64", 'B = T.alloc_buffer((n, n), "float64")\nB[0, 0] = T.float64(1)')
    error = stop(module, [2**31])
    assert error.code == "limit-exceeded"
    assert "bytes" in error.message


SIZED = 'n = T.int8()\nA = T.match_buffer(a, (n, 2), "int32")\nB = T.match_buffer(b, (n,), "int32")\nB[0] = A[0, 1] + k'


def ints(*shape):
    return np.ones(shape, "int32")


@pytest.mark.parametrize(
    ("args", "complaint"),
    [
        ([ints(3, 2), ints(3)], "takes 3 arguments"),
        ([ints(3, 2), ints(4), 0], "`B` must have shape (3,)"),
        ([ints(3, 2), ints(3, 1), 0], "`B` must have 1 axes"),
        ([ints(3, 2), np.ones(3), 0], "dtype int32"),
        ([ints(3, 2), np.ones(3, ">i4"), 0], "dtype int32"),
        ([ints(2, 3).T, ints(3), 0], "strides (2, 1)"),
        ([ints(3, 2), ints(3)[::-1], 0], "negative strides"),
        ([ints(200, 2), ints(200), 0], "does not fit int8"),
        ([ints(3, 2), [1, 2, 3], 0], "NumPy array"),
        ([ints(3, 2), ints(3), 2**31], "type int32"),
        ([ints(3, 2), ints(3), 0.5], "type int32"),
        ([ints(3, 2), np.frombuffer(bytes(12), "int32"), 0], "read-only"),
        ([ints(3, 2), np.zeros(13, "uint8")[1:].view("int32"), 0], "not aligned"),
    ],
)
def test_bad_arguments(args, complaint):
    error = stop(program("a: T.handle, b: T.handle, k: T.int32", SIZED), args)
    assert error.code == "bad-argument"
    assert complaint in error.message


def test_symbolic_strides_follow_the_array_and_leave_its_gaps():
    body = 's, t = T.int32(), T.int32()\nA = T.match_buffer(a, (2, 2), "int32", strides=(s, t))\nA[1, 1] = s * 10 + t'
    base = np.zeros((2, 4), "int32")
    interpret(program("a: T.handle", body), [base[:, ::2]])
    assert base.tolist() == [[0, 0, 0, 0], [0, 0, 42, 0]]


def test_overlapping_arrays_of_other_types_keep_every_byte():
    raw = np.array([0, 2, 255, 0], "uint8")
    module = program('A: T.Buffer((4,), "uint8"), B: T.Buffer((4,), "bool")', "A[0] = T.uint8(7)")
    interpret(module, [raw, raw.view("bool")])
    assert raw.tolist() == [7, 2, 255, 0]


def test_the_deepest_expression():
    a = np.array([0, 1], "int32")
    interpret(program(PAIR, "A[0] = " + " + ".join(["A[1]"] * 900)), [a])
    assert a[0] == 900


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_float_arithmetic_agrees_with_numpy_on_random_bits(dtype):
    a, b = np.frombuffer(np.random.default_rng(0).bytes(16000), dtype).reshape(2, -1)[:, :1000]
    buffers = f'A: T.Buffer((1000,), "{dtype}"), B: T.Buffer((1000,), "{dtype}"), R: T.Buffer((5, 1000), "{dtype}")'
    results = ["A[i] + B[i]", "A[i] - B[i]", "A[i] * B[i]", "A[i] / B[i]", "T.sqrt(A[i])"]
    body = "for i in range(1000):\n" + "".join(f"    R[{row}, i] = {each}\n" for row, each in enumerate(results))
    r = np.zeros((5, 1000), dtype)
    interpret(program(buffers, body), [a, b, r])
    with np.errstate(all="ignore"):
        np.testing.assert_array_equal(r, [a + b, a - b, a * b, a / b, np.sqrt(a)])


TO_FLOAT = program('R: T.Buffer((1,), "float32"), n: T.int64', "R[0] = n")


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.integers(2**23, 2**24 - 1), st.integers(2, 39), st.sampled_from([-1, 0, 1]), st.sampled_from([-1, 1]))
def test_an_int64_near_a_tie_rounds_once(digits, shift, nudge, sign):
    r = np.zeros(1, "float32")
    interpret(TO_FLOAT, [r, sign * ((digits << shift) + (1 << shift - 1) + nudge)])
    upwards = nudge > 0 or (nudge == 0 and digits % 2 == 1)
    assert int(r[0]) == sign * (digits + upwards << shift)


def test_it_imports_none_of_the_compiler():
    code = "import sys, irtrial.oracle; print(*[name for name in sys.modules if name.startswith('bufir.')])"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "bufir.ir" in loaded
    assert not {name.split(".")[1] for name in loaded} & {"analysis", "passes", "schedule", "codegen", "runtime"}
    assert "bufir.ir.layout" not in loaded
