"""Schedule steps that TVM 0.27 gets wrong. If one is mended, take it out of docs/tvm.md."""

import numpy as np
import pytest

from irtrial.equiv import Verdict, compare

tvm = pytest.importorskip("tvm")
te = tvm.te

A = np.array([[0, 0], [2, 3]], np.float32)
B = np.array([[-3, -2], [2, 3]], np.float32)
BIAS = np.array([[-2, -1], [3, -1]], np.float32)


def dense():
    (a, b, bias), k = (te.placeholder((2, 2)) for _ in range(3)), te.reduce_axis((0, 2))
    product = te.compute((2, 2), lambda i, j: te.sum(a[i, k] * b[k, j], k), "product")
    relu = te.compute((2, 2), lambda i, j: te.max(product[i, j] + bias[i, j], 0.0), "relu")
    return tvm.s_tir.Schedule(te.create_prim_func([a, b, bias, relu]))


def run(module, *inputs):
    tensors = [tvm.runtime.tensor(each) for each in (*inputs, np.zeros((2, 2), np.float32))]
    tvm.compile(module, target="llvm")(*tensors)
    return tensors[-1].numpy()


@pytest.mark.parametrize(
    "step",
    [
        lambda s: s.fuse_reduction_epilogue("product", "relu"),
        lambda s: s.loop_partition(s.get_loops("product")[2], [1, None]),
    ],
    ids=["fuse_reduction_epilogue", "loop_partition"],
)
def test_a_step_changes_the_result(step):
    s = dense()
    before = s.mod
    step(s)
    assert [each.verdict for each in compare(before, s.mod)] == [Verdict.DIFFERENT]
    assert not np.array_equal(run(s.mod, A, B, BIAS), np.maximum(A @ B + BIAS, 0))


def test_a_consumer_is_moved_ahead_of_a_partitioned_producer():
    a = te.placeholder((4,))
    first, second = te.compute((4,), lambda i: a[i] + 1, "first"), te.compute((4,), lambda i: a[i] * 2, "second")
    s = tvm.s_tir.Schedule(te.create_prim_func([a, te.compute((4,), lambda i: first[i] + second[i], "third")]))
    s.loop_partition(s.get_loops("second")[0], [2, None])
    before = s.mod
    s.reverse_compute_at("third", s.get_loops("first")[0])
    (found,) = compare(before, s.mod)
    assert (found.verdict, "error[uninitialised-read]: load from `second[0]`" in found.reason) == (
        Verdict.DIFFERENT,
        True,
    )


def test_merged_loops_read_ahead_of_their_producer():
    a = te.placeholder((2, 2))
    first = te.compute((2, 2), lambda i, j: a[i, j] + 1, "first")
    s = tvm.s_tir.Schedule(te.create_prim_func([a, first, te.compute((2, 2), lambda i, j: first[1 - i, j], "flipped")]))
    before = s.mod
    s.merge(s.get_loops("first")[0], s.get_loops("flipped")[0])
    assert [each.verdict for each in compare(before, s.mod)] == [Verdict.DIFFERENT]
    assert np.array_equal(run(before, A, B), (A + 1)[::-1])
    assert np.array_equal(run(s.mod, A, B), [B[1], A[0] + 1])


def test_the_last_sum_of_an_rfactor_is_moved_into_the_partial_one():
    a, y, x = te.placeholder((3, 3)), te.reduce_axis((0, 2)), te.reduce_axis((0, 2))
    pooled = te.compute((2, 2), lambda i, j: te.sum(a[i + y, j + x], [y, x]), "pooled")
    s, given = tvm.s_tir.Schedule(te.create_prim_func([a, pooled])), np.ones((3, 3), np.float32)
    partial = s.rfactor(s.get_loops("pooled")[2], 0)
    before = s.mod
    s.reverse_compute_at("pooled", s.get_loops(partial)[3])
    assert [each.verdict for each in compare(before, s.mod)] == [Verdict.DIFFERENT]
    assert (run(before, given) == 4).all()
    assert (run(s.mod, given) != 4).all()
