"""A program that is run in place of another gives its results, and hides none of its faults."""

import pytest

import bufir
from bufir import ir
from bufir.ir.walk import statements
from irtrial import oracle
from irtrial.oracle.promises import Plan
from irtrial.oracle.rewrites.nodes import Scratch
from irtrial.oracle.rewrites.quicker import for_batches
from irtrial.runner.judging.compare import exact_difference

from .programs import ending, moderate, text_of, zeros


def outcome(body, **arrays):
    """The fault or else None, which both ways must share, and the statements of the program that is tried first."""
    module = bufir.parse(text_of(body, **arrays))
    fault, wanted, stores = ending(module, arrays, batches=None)
    other, got, other_stores = ending(module, arrays, batches=oracle.WHEREVER_POSSIBLE)
    assert other == fault
    assert fault or other_stores == stores
    assert not exact_difference(got, wanted)
    return fault, statements(for_batches(module, Plan, ()).entry.body)


WINDOWS = """
    P = T.{allocate}((44,), "float32")
    for i in T.{kind}(40):
        for k in range({filled}, 3):
            P[i + k] = A[i] * 2.0
        for k in range(3):
            C[i] = C[i] + P[i + k]"""


@pytest.mark.parametrize(
    ("allocate", "kind", "filled", "is_private", "code"),
    [
        ("sblock_alloc_buffer", "parallel", "0", True, None),
        ("alloc_buffer", "serial", "0", True, None),
        ("alloc_buffer", "parallel", "0", False, "data-race"),  # TVM does not sink it
        ("alloc_buffer", "serial", "1", True, "uninitialised-read"),
    ],
)
def test_a_producer_within_its_consumer(allocate, kind, filled, is_private, code):
    body = WINDOWS.format(allocate=allocate, kind=kind, filled=filled)
    fault, stmts = outcome(body, A=moderate("float32", 44), C=zeros("float32", 40))
    assert any(isinstance(each, Scratch) for each in stmts) == is_private
    assert code in fault if code else fault is None


@pytest.mark.parametrize(("kind", "code"), [("serial", None), ("parallel", "data-race")])
def test_a_window_that_slides_needs_what_earlier_iterations_left(kind, code):
    body = WINDOWS.format(allocate="sblock_alloc_buffer", kind=kind, filled=0)
    body = body.replace("P[i + k] = ", "if i == 0 or k == 2:\n                P[i + k] = ")
    fault, stmts = outcome(body, A=moderate("float32", 44), C=zeros("float32", 40))
    assert any(isinstance(each, Scratch) for each in stmts)
    assert code in fault if code else fault is None


@pytest.mark.parametrize("refill", ["True", "j == 0"])
def test_a_compacted_buffer_that_an_inner_loop_reuses(refill):
    body = f"""
        for i in T.parallel(4):
            S = T.alloc_buffer((8,), "float32")
            for j in range(5):
                if {refill}:
                    S[0:8] = A[j * 8 : j * 8 + 8]
                for k in range(8):
                    C[i, j] = C[i, j] + S[k]"""
    fault, stmts = outcome(body, A=moderate("float32", 40), C=zeros("float32", 4, 5))
    assert fault is None
    assert any(isinstance(each, Scratch) for each in stmts)


def test_a_buffer_that_a_block_may_access_undeclared_stays_shared():
    body = """
        P = T.sblock_alloc_buffer((44,), "float32")
        with T.sblock("outer"):
            T.reads(A[0:44], P[0:44])
            T.writes(C[0:40], P[0:30])
            for i in range(40):
                P[i] = A[i]
                C[i] = P[i]"""
    assert "undeclared-access" in outcome(body, A=moderate("float32", 44), C=zeros("float32", 40))[0]


@pytest.mark.parametrize(
    ("kind", "statement", "extents", "code"),
    [
        ("parallel", "C[f // 24, f % 24 // 8, f % 8] = A[f]", [5, 3, 8], None),
        ("serial", "C[f % 5, 0, 0] = C[f % 5, 0, 0] * 0.5 + A[f]", [24, 5], None),
        ("serial", "C[f // 24, 0, f % 7] = A[f]", [5, 24], None),
        ("serial", "C[f // 12, 0, 0] = A[f]", [10, 12], "f = 60"),
        ("parallel", "C[f // 24, 0, f % 8] = A[f]", [120], "data-race"),
        ("serial", "C[f // 24, 0, 0] = A[f]\n    if f == 30:\n        break", [120], None),
    ],
)
def test_a_fused_loop(kind, statement, extents, code):
    body = f"for f in T.{kind}(120):\n    {statement}"
    fault, stmts = outcome(body, A=moderate("float32", 120), C=zeros("float32", 5, 3, 8))
    assert [each.stop.value for each in stmts if isinstance(each, ir.For)] == extents
    assert code in fault if code else fault is None


@pytest.mark.parametrize(("length", "races"), [(9, False), (10, True)])
def test_rows_that_are_reached_through_a_flat_index(length, races):
    at = "C[(r * 10 + {0}) // 10, (r * 10 + {0}) % 10]".format
    body = f"for r in T.parallel(4):\n    for k in range({length}):\n        {at('k + 1')} = {at('k')} + 1.0"
    assert bool(Plan(bufir.parse(text_of(body, C=zeros("float32", 5, 10)))).races) == races
