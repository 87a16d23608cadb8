"""A sample holds just what a whole run would, and a kernel's answer is held to it."""

import random
import textwrap

import numpy as np
import pytest

import bufir
from bufir.errors import IRError
from irtrial import oracle
from irtrial.cases import loads
from irtrial.oracle.arrays import sampling
from irtrial.runner import Options, judge
from irtrial.runner.judging import references
from irtrial.runner.judging.compare import identical
from irtrial.runner.judging.reference import Reference
from irtrial.runner.judging.stages import Cursor

from .programs import MATMUL, ending, in_order, moderate, tangle, text_of, zeros

STEPS = 1_000_000
LAYER = """
    C = T.sblock_alloc_buffer((300, 200), "float32"){}
    for j, i in T.grid(200, 300):
        D[i, j] = {}"""


def layer(last):
    arrays = {"A": moderate("float32", 300, 400), "B": moderate("float32", 400, 200), "D": zeros("float32", 300, 200)}
    return text_of(LAYER.format(MATMUL.format("i, j, k", "300, 200, 400"), last), **arrays), arrays


def test_a_sample_holds_just_what_a_whole_run_would():
    text, arrays = layer("T.max(C[i, j], 0.5) + C[T.min(i + 1, 299), j]")
    assert "limit-exceeded" in ending(bufir.parse(text), arrays, max_steps=STEPS)[0]
    known = oracle.sample(bufir.parse(text), list(arrays.values()), max_steps=STEPS)
    c = in_order(arrays["A"], arrays["B"])
    wanted = np.maximum(c, np.float32(0.5)) + np.concatenate([c[1:], c[-1:]])
    assert known["A"].all()
    assert known["D"][[0, -1]].all()
    assert known["D"].mean() < 0.1
    assert identical(arrays["D"], wanted)[known["D"]].all()


def sampled_reference(last):
    (case,) = loads(f"cases:\n- id: a\n  program: |\n{textwrap.indent(layer(last)[0], '    ')}")
    reference = Reference(case, case.parse(), Options(max_steps=STEPS), Cursor(0))
    return reference, reference.take_sample()


def test_another_answer_is_held_to_the_sample():
    reference, (count, size) = sampled_reference("C[i, j]")
    assert 0 < count < size == 300 * 200

    def kernel(wrong_rows, a, b, d):
        d[...] = in_order(a, b)
        d[wrong_rows] += 1

    def fault(wrong_rows):
        return reference.fault_in(reference.run(lambda *args: kernel(wrong_rows, *args)), Cursor(0))

    assert fault([]) is None
    assert "`D[299, 0]`" in fault([299]).message
    assert reference.fault_in(reference.run(lambda *args: None), Cursor(0))


def test_a_sample_that_holds_no_result_is_refused():
    with pytest.raises(IRError, match="no result can be computed"):
        sampled_reference("C[i, j] + C[100, 0]")


@pytest.fixture
def few_iterations(monkeypatch):
    monkeypatch.setattr(sampling, "_STEPS_PER_ITERATION", oracle.MAX_STEPS // 24)


def known_of(body, **arrays):
    """The elements that a sample gives, each of which must be the scalar machine's."""
    module = bufir.parse(text_of(body, **arrays))
    fault, wanted, _ = ending(module, arrays, batches=None)
    assert fault is None
    known = oracle.sample(module, list(arrays.values()))
    for name, array in arrays.items():
        assert identical(array, wanted[name])[known[name]].all(), body
    return known


@pytest.mark.parametrize(
    ("statement", "first", "last"),
    [
        ("if A[i] > 0.0:\n        B[i] = A[i]", True, True),
        ("if B[i] > 0.0:\n        B[i] = 1.0\n    else:\n        B[i] = 2.0", True, True),
        ("for k in range(P[i]):\n        B[i] = B[i] + A[k]", True, True),
        ("for k in range(4):\n        if B[i] > 1.0:\n            break\n        B[i] = B[i] + 1.0", True, True),
        ("while B[i] < 3.0:\n        B[i] = B[i] + 1.0", True, True),
        ("B[P[i]] = A[i]", True, True),
        ("B[i] = A[i]\n    if i == 20:\n        B[0] = 7.0", False, True),
        ("P[i] = 99 - i\n    B[99 - P[i]] = A[i]", False, True),
        ("B[i] = B[T.max(i - 1, 0)] + A[i]", True, False),
    ],
)
def test_what_is_left_out_may_depend_on_data(statement, first, last, few_iterations):
    arrays = {"A": moderate("float32", 100), "B": moderate("float32", 100, seed=1), "P": np.arange(100, dtype="int32")}
    known = known_of(f"for i in range(100):\n    {statement}", **arrays)["B"]
    assert (known[0], known[-1]) == (first, last)
    assert not known.all()


def test_what_follows_an_unknown_element_in_a_scan_is_unknown(few_iterations):
    body = """
        for i in range(30):
            A[i] = A[i] * 2.0
        for i in range(1, 20):
            B[i] = B[i - 1] + A[i]"""
    assert not known_of(body, A=moderate("float32", 30), B=zeros("float32", 20))["B"][-1]


def test_a_loop_that_may_end_in_what_is_left_out_is_refused(few_iterations):
    body = "for i in range(100):\n    if i == 20:\n        break\n    B[i] = 1.0"
    with pytest.raises(IRError, match="too much to take a sample"):
        known_of(body, B=zeros("float32", 100))


def test_tangled_nests(few_iterations):
    partly = 0
    for seed in range(40):
        lines = tangle(random.Random(seed), ("n",), 1)
        arrays = {"A": moderate("float32", 4096), "B": moderate("float32", 4096, seed=1), "S": moderate("float32", 16)}
        known = known_of("\n    ".join(["for m in range(12):", "n = m % 5", *lines]), **arrays)
        partly += not all(each.all() for each in known.values())
    assert partly > 10


TILED = """
    S = T.sblock_alloc_buffer((64, 256), "float32", scope="shared")
    for b in T.thread_binding(64, thread="blockIdx.x"):
        for t in T.thread_binding(16, thread="threadIdx.x"):
            C[b, t] = 0.0
            for k in range(16):
                S[b, k * 16 + t] = A[b, k * 16 + t]
                for j in range(16):
                    C[b, t] = C[b, t] + S[b, k * 16 + j] * W[k * 16 + j, t]"""


def test_a_long_kernel_with_threads_is_proved_and_sampled(monkeypatch):
    monkeypatch.setattr(references, "_BRIEF_STEPS", 5000)
    monkeypatch.setattr(sampling, "_STEPS_PER_ITERATION", oracle.MAX_STEPS // 30_000)
    text = text_of(TILED, A=zeros("float32", 64, 256), W=zeros("float32", 256, 16), C=zeros("float32", 64, 16))
    (result,) = judge(loads(f"id: a\nprogram: |\n{textwrap.indent(text, '  ')}"), Options())
    assert result.failure is None
    assert result.shown.compared == (6 * 16, 64 * 16)
