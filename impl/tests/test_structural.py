"""Structural equality and hash: every field counts, and bound names do not."""

import pytest

import bufir
from bufir import ir

PROGRAM = """
@T.prim_func
def main(A: T.Buffer((8,), "float32"), n: T.int32):
    T.func_attr({"note": 1, "tirx.noalias": True})
    Tmp = T.alloc_buffer((2, 4), "float32", strides=(5, 1), scope="local", axis_separators=[1])
    assert n > 0, "empty"
    for i, j in T.grid(2, 3):
        for k in T.unroll(4, annotations={"hint": 2}):
            with T.sblock("fill"):
                v = T.axis.spatial(7, k)
                T.where(i < n)
                T.reads(A[6])
                Tmp[i, v] = T.float32(0.0) + T.exp(A[j])
    T.masked_store(A, T.masked_load("float32x2", A, T.Ramp(0, 1, 2), T.Broadcast(n > 1, 2)),
                   T.Ramp(4, 1, 2), T.Broadcast(n > 2, 2))
"""
CHANGES = [
    ("def main", "def other"),
    ('"note": 1', '"note": 1.0'),
    ("True", "False"),
    ("(5, 1)", "(6, 1)"),
    ('"local"', '"shared"'),
    ("separators=[1]", "separators=[0]"),
    ('"empty"', '"full"'),
    ("T.unroll", "T.parallel"),
    ('"hint": 2', '"hint": 3'),
    ('"fill"', '"pour"'),
    ("axis.spatial", "axis.scan"),
    ("(7, k)", "(9, k)"),
    ("i < n", "i <= n"),
    ("A[6]", "A[6:7]"),
    ("A[j]", "A[i]"),
    ("(0.0)", "(-0.0)"),
    ("T.exp", "T.log"),
    ("n > 1", "n > 5"),
    ("n > 2", "n > 5"),
]
ENCODINGS = pytest.mark.parametrize("encoding", ["explicit", "unified"])


@ENCODINGS
@pytest.mark.parametrize(("old", "new"), CHANGES)
def test_every_field_counts(encoding, old, new):
    before, after = bufir.parse(PROGRAM, encoding), bufir.parse(PROGRAM.replace(old, new), encoding)
    assert before != after
    assert hash(before) != hash(after)


@ENCODINGS
def test_bound_names_do_not_count(encoding):
    renamed = PROGRAM.replace("Tmp", "Scratch").replace("i, j in", "i, col in").replace("A[j]", "A[col]")
    before, after = bufir.parse(PROGRAM, encoding), bufir.parse(renamed, encoding)
    assert before == after
    assert hash(before) == hash(after)


def test_encodings_differ_in_structure_and_agree_in_text():
    explicit, unified = bufir.parse(PROGRAM, "explicit"), bufir.parse(PROGRAM, "unified")
    assert explicit != unified
    assert str(explicit) == str(unified)


def test_free_variables_compare_by_identity():
    x, twin = ir.Var("x", dtype=ir.INT32), ir.Var("x", dtype=ir.INT32)
    assert ir.structural_equal(ir.Add(x, x), ir.Add(x, x))
    assert not ir.structural_equal(ir.Add(x, x), ir.Add(twin, twin))
    assert ir.structural_equal(ir.Let(x, ir.IntImm(1), x), ir.Let(twin, ir.IntImm(1), twin))


def test_nan_equals_itself():
    assert ir.structural_equal(*(ir.FloatImm(float("nan"), dtype=ir.FLOAT32) for _ in range(2)))
