"""Iterations that run as arrays give the bits, and the first fault, of iterations that run one by one."""

import random
import textwrap
import tracemalloc

import numpy as np
import pytest

import bufir
from bufir import ir
from irtrial import oracle
from irtrial.cases import bind, loads
from irtrial.fuzz.generator import generated
from irtrial.oracle.arrays import folds, plan
from irtrial.oracle.arrays.machine import ArrayMachine
from irtrial.runner import Kind, Options
from irtrial.runner.judging.compare import exact_difference, identical
from irtrial.runner.judging.reference import Reference
from irtrial.runner.judging.stages import Cursor, Stop

from .programs import MATMUL, ending, in_order, moderate, tangle, text_of, zeros

FLOATS = [each.name for each in ir.scalar_types() if each.is_float]
INTEGERS = [each.name for each in ir.scalar_types() if each.is_integer]


class Batched(oracle.Monitor):
    """The loops that were an axis when a store ran, in the last attempt at it."""

    takes_arrays = True

    def __init__(self):
        self.loops = {}

    def watches(self, node):
        return False

    def store(self, m, place, value):
        self.loops[m.node] = {axis.var.name for axis in m.axes} if isinstance(m, ArrayMachine) else set()


def agreed(body, batched=None, **arrays):
    """The outputs or the fault, which both ways must share. `batched` names the loops that must have been axes."""
    module, watcher = bufir.parse(text_of(body, **arrays)), Batched()
    fault, wanted, stores = ending(module, arrays, batches=None)
    other, got, other_stores = ending(module, arrays, batches=oracle.WHEREVER_POSSIBLE, monitor=watcher)
    assert (other, other_stores) == (fault, stores)
    assert not exact_difference(got, wanted)
    if batched is not None:
        assert set().union(*watcher.loops.values()) == set(batched.split())
    return fault or got


def random_bits(dtype, *shape, seed=0):
    kind = ir.dtype(dtype).numpy
    return np.frombuffer(np.random.default_rng(seed).bytes(np.prod(shape) * kind.itemsize), kind).reshape(shape).copy()


def each_of(expressions, a, b, result):
    body = f"for i in range({len(a)}):\n" + "".join(f"    R[{row}, i] = {e}\n" for row, e in enumerate(expressions))
    return agreed(body, "i", A=a, B=b, R=zeros(result, len(expressions), len(a)))


@pytest.mark.parametrize("dtype", FLOATS)
def test_float_operators(dtype):
    a, b = (np.concatenate([random_bits(dtype, 300, seed=s), moderate(dtype, 100, seed=s)]) for s in (1, 2))
    operators = [f"A[i] {symbol} B[i]" for symbol in "+-*/"] + [
        "T.max(A[i], B[i])",
        "T.Select(A[i] <= B[i], 1.0, A[i])",
    ]
    casts = [f'T.Cast("{other}", A[i])' for other in FLOATS]
    each_of(operators + casts, a, b, dtype)
    for other in FLOATS:
        each_of(["A[i]"], a, b, other)


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "float64"])
def test_every_float_intrinsic(dtype):
    a, b = (np.concatenate([random_bits(dtype, 30, seed=s), moderate(dtype, 30, seed=s)]) for s in (1, 2))
    a[a != a], b[b != b] = 0, np.inf
    records = [record for _, record in ir.INTRINSICS.items() if "float" in record.kinds and not record.last]
    calls = [f"T.{each.name}({', '.join(['A[i]', 'B[i]', 'A[i]'][: each.arity])})" for each in records]
    each_of([*calls, "T.ldexp(A[i], i - 30)"], a, b, dtype)


def test_a_fused_multiply_add_rounds_once():
    # (1 + 2^-12)^2 lies halfway between two floats, so the least addend decides.
    a, b = np.full(3, 1 + 2**-12, "float32"), np.array([2**-70, -(2**-70), 0], "float32")
    got = each_of(["T.fma(A[i], A[i], B[i])"], a, b, "float32")["R"]
    assert got.tolist() == [[1 + 2**-11 + 2**-23, 1 + 2**-11, 1 + 2**-11]]


@pytest.mark.parametrize("dtype", INTEGERS)
def test_integer_operators(dtype):
    a, b = random_bits(dtype, 200, seed=1), random_bits(dtype, 200, seed=2) | 1
    count = f'T.Cast("{dtype}", i % {ir.dtype(dtype).bits})'
    operators = [
        f"A[i] {symbol} B[i]" for symbol in ["//", "%", "&", "|", "^", "<", *"+-*"[: 3 * ir.dtype(dtype).wraps]]
    ]
    functions = [f"T.{name}(A[i], B[i])" for name in ("truncdiv", "truncmod", "min")]
    each_of([*operators, *functions, f"A[i] << {count}", f"A[i] >> {count}", "~A[i]", "T.popcount(A[i])"], a, b, dtype)
    for other in ("int8", "uint64", "bool", *FLOATS):
        each_of(["A[i]"], a, b, other)


def test_a_copied_nan_keeps_its_bits_and_a_computed_one_has_none():
    a = np.array([0x7C01, 0xFE55, 0x7C00, 0x3C00], "uint16").view("float16")
    copied = each_of(['T.reinterpret("uint16", T.Select(i < 3, A[i], A[i] + A[i]))'], a, a, "uint16")
    assert copied["R"].tolist() == [[0x7C01, 0xFE55, 0x7C00, 0x4000]]
    body = """
        S = T.alloc_buffer((4,), "float16")
        for i in range(4):
            S[i] = A[3 - i] - A[3 - i]
        for i in range(4):
            R[i] = T.reinterpret("uint16", S[i])"""
    assert "nan-bits" in (fault := agreed(body, A=a, R=zeros("uint16", 4)))
    assert "i = 1" in fault


@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16", "float8_e4m3fn", "int8", "int32"])
@pytest.mark.parametrize(
    ("order", "extents"), [("i, j, k", "2, 150, 7"), ("k, i, j", "7, 2, 5"), ("i, k, j", "2, 7, 5")]
)
def test_a_sum_adds_in_order(dtype, order, extents):
    a, b, c = moderate(dtype, 2, 7), moderate(dtype, 7, 150), zeros(dtype, 2, 150)
    got, columns = agreed(MATMUL.format(order, extents), "i j k", A=a, B=b, C=c)["C"], 150 if "150" in extents else 5
    for k in range(7):
        c = c + a[:, k, None] * b[k]
    assert identical(got, c)[:, :columns].all()


@pytest.mark.parametrize(
    ("statement", "batched"),
    [
        ("C[i, 0] = T.max(C[i, 0], A[i, j])", "i j"),
        ("C[i, 0] = T.min(A[i, j] * 0.0, C[i, 0])", "i j"),
        ("C[i, 0] = A[i, j] - C[i, 0] * 0.5", "i j"),
        ("C[0, 0] = T.fma(A[i, j], A[j, i], C[0, 0])", "i j"),
        ("if A[i, j] > 0.0:\n    C[i, 0] = C[i, 0] + A[i, j]", "i j"),
        ("if j == 3:\n    C[i, 0] = A[i, j]", "i j"),
        ("C[i, j] = C[i, j + 1] + A[i, j]", "i j"),
        ("C[i, j + 1] = C[i, j] - A[i, j]", "i"),
        ("C[i + 1, j] = C[i, j] - A[i, j]", "j"),
        ("C[i + 1, j] = C[i, j + 1] + A[i, j]", "j"),
        ("C[i, 0] = C[i, 0] + C[i, j]", "i j"),
        ("C[i, 3] = C[i, 3] + C[i, j]", "i"),
        ("C[i, 0] = C[i, 0] + A[i, j]\nC[i, 0] = C[i, 0] * 0.5", "i"),
        ("C[i, 0] = C[i, 0] + A[i, j]\nA[i, j] = C[i, 0]", "i"),
        ("C[i, 0] = A[i, j]", "i"),
        ("C[0, (i + j) // 2] = C[0, (i + j) // 2] * 0.5 + A[i, j]", None),
        ("C[j, i] = C[i, j] + 1.0", None),
        ("C[0, (i + j) // 2] = A[0, (i + j) // 2]", "i j"),
        ("C[0, (i + j) // 2] = A[i, j]", None),
        ("C[0, (i + j) // 2] = A[0, (i + j) // 2]\nA[i % 7 + 1, j] = C[0, (i + j) // 2 + 1]", None),
        ("if A[i, j] > C[i, 0]:\n    C[i, 0] = A[i, j]", "i"),
        ("if A[i, j] > 1.0:\n    break\nC[i, j] = A[i, j]", None),
        ("if A[i, j] > 1.0:\n    continue\nC[i, j] = A[i, j]", None),
        ("for k in range(j, i):\n    C[i, j] = C[i, j] + A[k, j]", "i j k"),
        ("x = A[i, j]\nwhile x < 2.0:\n    x = x + 0.75\nC[i, j] = x", "i j"),
        ("C[i, j] = T.if_then_else(i > 0 and j < 7, A[i - 1, j + 1], 0.0)", "i j"),
        ("C[(i * 8 + j) // 9, (i * 8 + j) % 9] = A[j, i * 3 % 8]", "i j"),
        ("C[i, 0:4] = C[i, 0:4] + T.Broadcast(A[i, j], 4)", "i j"),
        ("C[i, T.Ramp(0, 0, 4)] = C[i, T.Ramp(0, 0, 4)] + A[j, 0:4]", "i"),
        ('S = T.alloc_buffer((2,), "float32")\nS[j % 2] = A[i, j]\nC[i, j] = S[j % 2]', "i j"),
        ('S = T.alloc_buffer((j + 1,), "float32")\nS[j] = A[i, j]\nC[i, j] = S[j]', "i"),
        ('V = T.decl_buffer((81,), "float32", data=C.data)\nV[i * 9 + j + 1] = C[i, j] + 1.0', "i"),
        ('V = T.decl_buffer((81,), "int32", data=C.data)\nC[i, j] = A[i, j]\nV[i * 9 + j] = V[i * 9 + j] ^ 5', "i j"),
    ],
)
@pytest.mark.parametrize("lanes", [plan.LANES, 24])
def test_only_loops_that_keep_their_order_are_batched(statement, batched, lanes, monkeypatch):
    monkeypatch.setattr(plan.Plan.__init__, "__defaults__", (lanes,))
    body = "for i, j in T.grid(8, 8):\n" + textwrap.indent(statement, "    ")
    body = body.replace("x = A[i, j]", "x: T.float32 = A[i, j]")
    wanted = batched if lanes == plan.LANES else None
    assert isinstance(agreed(body, wanted, A=moderate("float32", 8, 8), C=moderate("float32", 9, 9, seed=1)), dict)


@pytest.mark.parametrize(
    ("statement", "code", "where"),
    [
        ("C[i, j] = A[i, j + i // 5]", "index-out-of-bounds", "i = 5, j = 7"),
        ("C[i, j] = 7 // (i * 8 + j - 43)", "division-by-zero", "i = 5, j = 3"),
        ("C[i, j] = i * j * 100000000", "integer-overflow", "i = 4, j = 6"),
        ("C[i, 0] = C[i, 0] + (1 - j // 4 * 2) * i * 100000000", "integer-overflow", "i = 6, j = 3"),
        ("C[i, j] = 1 << i * j", "shift-out-of-range", "i = 5, j = 7"),
        ('C[i, j] = T.Cast("int8", T.Cast("float32", i * j) * 4.0)', "cast-out-of-range", "i = 5, j = 7"),
        ("if i != 6:\n    S[i, j] = 1\nC[i, j] = S[i, j]", "uninitialised-read", "i = 6, j = 0"),
        ("assert i * j < 36\nC[i, j] = 1", "assertion-failed", "i = 6, j = 6"),
        ("C[i, j] = A[i + 1, j]\nC[i, j] = 1 // (i - 2)", "division-by-zero", "i = 2, j = 0"),
        ("A[i, j] = A[i, j] + 1\nC[i, j] = 1 // (A[i, j] - 2) + 1 // (i - 7)", "division-by-zero", "i = 7, j = 0"),
    ],
)
def test_the_first_fault_is_the_one_reported(statement, code, where):
    body = 'S = T.alloc_buffer((8, 8), "int32")\nfor i, j in T.grid(8, 8):\n' + textwrap.indent(statement, "    ")
    fault = agreed(body, A=zeros("int32", 8, 8), C=zeros("int32", 8, 8))
    assert f"[{code}]" in fault
    assert f"reached with {where} " in fault


@pytest.mark.parametrize(
    ("statement", "batched"),
    [
        ("S[0] = 0.0\nfor k in range(8):\n    S[0] = S[0] + A[i, k] * A[k, j]\nC[i, j] = S[0]", "i j k"),
        ("for k in range(3):\n    S[k] = A[k, j] + A[i, k]\nC[i, j] = S[2] - S[0]", "i j k"),
        ("S[0] = A[i, j]\nC[i, j] = S[0] + S[1]", None),
        ("C[i, j] = S[0]\nS[0] = A[i, j]", None),
        ("if j < 7:\n    S[0] = A[i, j]", None),
        ("S[0] = A[i, j]\nif A[i, j] > 0.0:\n    S[1] = S[0]", None),
        ("S[0] = A[i, j]\nC[i, j] = V[0]", None),
        ("S[0] = A[i, j]\nV[0] = 1.0\nC[i, j] = S[0]", None),
        ("S[0] = A[i, j]\nif i == 7:\n    continue\nC[i, j] = S[0]", None),
    ],
)
@pytest.mark.parametrize("lanes", [plan.LANES, 24])
def test_a_scratch_buffer_outside_the_loop(statement, batched, lanes, monkeypatch):
    monkeypatch.setattr(plan.Plan.__init__, "__defaults__", (lanes,))
    body = 'V = T.decl_buffer((3,), "float32", data=S.data)\nfor i, j in T.grid(8, 8):\n'
    arrays = {"A": moderate("float32", 8, 8), "C": zeros("float32", 8, 8), "S": moderate("float32", 3)}
    wanted = batched if lanes == plan.LANES else None
    assert isinstance(agreed(body + textwrap.indent(statement, "    "), wanted, **arrays), dict)


@pytest.mark.parametrize(("shift", "batched"), [(0, "i k"), (1, "k")])
def test_a_producer_whose_windows_overlap(shift, batched):
    body = f"""
        for i in range(20):
            for k in range(3):
                P[i + k] = A[i + k] * 2.0
            for k in range(3):
                C[i] = C[i] + P[i + k + {shift}]"""
    agreed(body, batched, A=moderate("float32", 23), P=moderate("float32", 23, seed=1), C=zeros("float32", 20))


@pytest.mark.parametrize("dtype", ["float16", "bfloat16", "float32", "uint8", "int32"])
def test_a_scan_adds_in_order(dtype):
    a = moderate(dtype, 3, 400) if ir.dtype(dtype).is_float else random_bits("uint8", 3, 400).astype(dtype)
    body = "for r in range(3):\n    for i in range(1, 400):\n        B[r, i] = B[r, i - 1] + A[r, i]"
    assert identical(agreed(body, "r i", A=a, B=a)["B"], np.add.accumulate(a, 1, a.dtype)).all()


@pytest.mark.parametrize(
    "statement",
    [
        "B[r * 9 + i + 1] = B[r * 9 + i] + A[i]",  # each row goes on from the last
        "B[i * 3 + 5 - r] = B[i * 3 + 2 - r] * A[i]",
        "B[i + r + 1] = B[i + r] + A[i]",
        "B[r * 10 + 8 - i] = A[i] + B[r * 10 + 9 - i]",
        "B[r * 10 + i + 1] = B[r * 10 + i] + B[r * 10 + i + 1]",
        "B[r * 10 + i + 1] = B[r * 10 + i] + B[r * 10 + i]",
        "B[r * 10 + i + 1] = B[r * 10 + i] + A[i]; B[r * 10 + i + 1] = A[r]",
        "B[r * 10 + i] = A[r]; B[r * 10 + i + 1] = B[r * 10 + i] + A[i]",
        "B[r * 10 + i + 1] = B[r * 10 + i] + A[i]; A[i + 1] = B[r * 10 + i + 2]",
    ],
)
@pytest.mark.parametrize("order", ["r, i in T.grid(3, 9)", "i, r in T.grid(9, 3)"])
def test_what_only_looks_like_a_scan(statement, order):
    assert isinstance(
        agreed(f"for {order}:\n    {statement}", A=moderate("float32", 10), B=moderate("float32", 32, seed=1)), dict
    )


def test_a_scan_that_overflows_on_the_way():
    a = np.array([0, 2**30, 2**30, -(2**30), 5], "int32")
    assert "i = 2" in agreed("for i in range(1, 5):\n    B[i] = B[i - 1] + A[i]", A=a, B=a)


@pytest.mark.parametrize(("value", "batched"), [("A[i, 0]", "i k"), ("A[i, k] * 0.0 + 1.0", "i k"), ("A[i, k]", "i")])
def test_iterations_that_store_one_value_to_one_element(value, batched):
    body = f"for i in range(6):\n    for k in range(5):\n        C[i * 40] = {value}"
    agreed(body, batched, A=moderate("float32", 6, 5), C=zeros("float32", 240))


def test_an_index_that_was_safe_under_one_mask_is_checked_under_the_next():
    body = """
        for i in range(8):
            for k in range(3):
                C[i] = C[i] * C[i] + 1
                if i >= 2 - k:
                    D[i] = 8 // i"""
    assert "division-by-zero" in agreed(body, C=zeros("int32", 8), D=zeros("int32", 8))


@pytest.mark.parametrize("dtype", [name for name in FLOATS if ir.dtype(name).is_packed])
def test_every_small_float_is_widened_and_packed_again(dtype):
    kind = ir.dtype(dtype).numpy
    every = np.resize(np.arange(256**kind.itemsize).astype(f"u{kind.itemsize}"), 1 << 16).view(kind)
    with np.errstate(invalid="ignore"):
        a = every[~np.isnan(every)]
    arrays = {"A": a, "W": zeros("float32", len(a)), "B": np.zeros_like(a)}
    body = f"for i in range({len(a)}):\n    W[i] = A[i]\n    B[i] = W[i]"
    _, got, _ = ending(bufir.parse(text_of(body, **arrays)), arrays)
    assert not exact_difference(got, {"W": a.astype("float32"), "B": a})


def test_a_while_that_waits_for_an_earlier_iteration():
    body = "for i in range(7):\n    while A[i] == 0:\n        T.evaluate(0)\n    A[i + 1] = 1"
    assert agreed(body, A=np.eye(8, dtype="int32")[0])["A"].all()


@pytest.mark.parametrize("lanes", [plan.LANES, 6])
def test_tangled_nests(lanes, monkeypatch, seeds=range(80)):
    monkeypatch.setattr(plan.Plan.__init__, "__defaults__", (lanes,))
    for seed in seeds:
        body = "\n".join(tangle(random.Random(seed)))
        assert isinstance(
            agreed(body, A=moderate("float32", 210), B=moderate("float32", 210, seed=1), S=moderate("float32", 4)), dict
        ), body


def cross_check(case, module):
    options = Options(verify_each=True)
    Reference(case, module, options, Cursor(0)).make_strict(options, Cursor(0))


def test_generated_programs():
    for index in range(60):
        module, case = generated(7, index)
        cross_check(case, module)


@pytest.mark.parametrize("trips", [8, 50_000], ids=["first run one by one", "first run in batches"])
def test_the_fuzzer_would_see_a_wrong_batch(monkeypatch, trips):
    monkeypatch.setattr(folds, "fold", lambda d, links, first, *rest: first)
    text = text_of(f"for k in range({trips}):\n    C[0] = C[0] + 1.0", C=zeros("float32", 1))
    (case,) = loads(f"cases:\n- id: a\n  program: |\n{textwrap.indent(text, '    ')}")
    with pytest.raises(Stop) as caught:
        cross_check(case, case.parse())
    assert caught.value.failure.kind is Kind.INTERNAL_ERROR


def test_a_large_kernel_is_batched_unasked_in_little_memory_and_tells_its_progress():
    a, b, c = moderate("float32", 256, 256), moderate("float32", 256, 256, seed=1), zeros("float32", 256, 256)
    module, shares = bufir.parse(text_of(MATMUL.format("i, j, k", "256, 256, 256"), A=a, B=b, C=c)), []
    tracemalloc.start()
    oracle.interpret(module, [a, b, c], max_steps=5_000_000, progress=lambda loop, share: shares.append(share))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert identical(c, in_order(a, b)).all()
    assert peak < 16 << 20
    assert len(shares) > 1
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_a_weight_of_a_large_model_is_within_the_limits():
    text = '@T.prim_func\ndef main(W: T.Buffer((4096, 22016), "bfloat16")):\n    W[4095, 22015] = W[0, 0]\n'
    (case,) = loads(f"cases:\n- id: a\n  program: |\n{textwrap.indent(text, '    ')}")
    assert bind(case, case.parse()).blocks[0].size == 4096 * 22016 * 2
