"""Proofs by dataflow: schedules at every size and at sizes too large to run, and a fault planted in each."""

import textwrap

import numpy as np
import pytest

import bufir
from irtrial import oracle
from irtrial.equiv import Options, Verdict, compare
from irtrial.equiv.flows import Flows
from irtrial.equiv.programs import load_program
from irtrial.equiv.trials import Trials
from irtrial.extensions.threads.exchanges import joined


def kernel(body, m="n", k="64", dtype="float32", width="8"):
    params = f'A: T.Buffer(({m}, {k}), "{dtype}"), B: T.Buffer(({k}, {width}), "{dtype}")'
    params += f', C: T.Buffer(({m}, {width}), "{dtype}"), Pick: T.Buffer(({m},), "int32")'
    body = textwrap.indent(textwrap.dedent(body).strip(), "    ")
    sizes = f"    M: T.let = {m}\n    K: T.let = {k}\n    W: T.let = {width}\n"
    return f'n = TypeVar("n")\n@T.prim_func\ndef main({params}):\n{sizes}{body}\n'


def flows(before, after, **shape):
    old, new = (load_program(kernel(each, **shape)).kernels["main"] for each in (before, after))
    return Flows(Trials(old, new, Options()))


PRODUCT = """
for i, j in T.grid(M, W):
    for k in range(K):
        if k == 0:
            C[i, j] = T.float32(0)
        C[i, j] = C[i, j] + A[i, k] * B[k, j]
"""
TILED = """
for i0 in T.parallel((M + 3) // 4):
    total = T.alloc_buffer((4, W), "float32")
    tile = T.alloc_buffer((32,), "float32")
    for i1, j in T.grid(4, W):
        total[i1, j] = T.float32(0)
    for k0 in range((K + 7) // 8):
        for f in range(32):
            is_inside = i0 * 4 + f // 8 < M and k0 * 8 + f % 8 < K
            tile[f] = T.if_then_else(is_inside, A[i0 * 4 + f // 8, k0 * 8 + f % 8], T.float32(0))
        for k1, i1, j in T.grid(8, 4, W):
            b = T.if_then_else(k0 * 8 + k1 < K, B[k0 * 8 + k1, j], T.float32(0))
            total[i1, j] = total[i1, j] + b * tile[i1 * 8 + k1]
    for i1, j in T.grid(4, W):
        if i0 * 4 + i1 < M:
            C[i0 * 4 + i1, j] = total[i1, j]
"""
PIPELINED = """
for i, j in T.grid(M, W):
    ring = T.alloc_buffer((2,), "float32")
    ring[0] = A[i, 0]
    C[i, j] = T.float32(0)
    for k in range(K - 1):
        ring[(k + 1) % 2] = A[i, k + 1]
        C[i, j] = C[i, j] + ring[k % 2] * B[k, j]
    for k in range(1):
        C[i, j] = C[i, j] + ring[(K - 1) % 2] * B[K - 1, j]
"""
PARTITIONED = """
for f in range(M * W):
    C[f // W, f % W] = T.float32(0)
    for k0, k1 in T.grid(K // 7, 7):
        C[f // W, f % W] = C[f // W, f % W] + A[f // W, k0 * 7 + k1] * B[k0 * 7 + k1, f % W]
    for k in range(K // 7 * 7, K):
        C[f // W, f % W] = C[f // W, f % W] + A[f // W, k] * B[k, f % W]
"""
WHOLE_TILES = """
for i, j in T.grid(M, W):
    C[i, j] = T.float32(0)
    for k0 in range((K + 7) // 8):
        if k0 * 8 + 8 <= K:
            for k1 in range(8):
                C[i, j] = C[i, j] + A[i, k0 * 8 + k1] * B[k0 * 8 + k1, j]
        else:
            for k2 in range(T.min(8, K - k0 * 8)):
                C[i, j] = C[i, j] + A[i, k0 * 8 + k2] * B[k0 * 8 + k2, j]
"""
UNROLLED = """
for i, j in T.grid(M, W):
    C[i, j] = T.float32(0)
    for k in range(K // 2):
        C[i, j] = C[i, j] + A[i, k * 2] * B[k * 2, j]
        C[i, j] = C[i, j] + A[i, k * 2 + 1] * B[k * 2 + 1, j]
"""
ACROSS_THREADS = """
for f in T.thread_binding(M * W, thread="blockIdx.x"):
    for t in T.thread_binding(16, thread="threadIdx.x"):
        mine = T.alloc_buffer((1,), "float32", scope="local")
        ours = T.alloc_buffer((1,), "float32", scope="local")
        mine[0] = T.float32(0)
        for k in range(K // 16):
            mine[0] = mine[0] + A[f // W, k * 16 + t] * B[k * 16 + t, f % W]
        with T.attr(T.comm_reducer(lambda x, y: x + y, [T.float32(0)]), "reduce_scope", 0):
            T.tvm_thread_allreduce(T.uint32(1), mine[0], T.bool(True), ours[0], t)
        if t == 0:
            C[f // W, f % W] = ours[0]
"""
GATHER = "for i, j in T.grid(M, W):\n    C[i, j] = B[Pick[i], j]"
FUSED_GATHER = "for f in range(M * W):\n    C[f // W, f % W] = B[Pick[f // W], f % W]"


@pytest.mark.parametrize(
    ("before", "after", "shape"),
    [
        (PRODUCT, TILED, {}),
        (PRODUCT, TILED, {"k": "n"}),
        (PRODUCT, PIPELINED, {}),
        (PRODUCT, PARTITIONED, {}),
        (PRODUCT, PARTITIONED, {"k": "n"}),
        (PRODUCT, WHOLE_TILES, {"k": "n"}),
        (PRODUCT, WHOLE_TILES, {"k": "60"}),
        (PRODUCT, UNROLLED, {}),
        (GATHER, FUSED_GATHER, {}),
    ],
)
def test_a_schedule_is_proved_at_every_size(before, after, shape):
    assert flows(before, after, **shape).are_same


@pytest.mark.parametrize(
    ("before", "after", "old", "new"),
    [
        (PRODUCT, TILED, "(M + 3) // 4", "M // 4"),
        (PRODUCT, TILED, "(K + 7) // 8", "(K - 1) // 8"),
        (PRODUCT, TILED, "tile[i1 * 8 + k1]", "tile[k1 * 4 + i1]"),
        (PRODUCT, TILED, "total[i1, j] = T.float32(0)", "total[i1, j] = T.float32(1)"),
        (PRODUCT, TILED, "i0 * 4 + i1 < M", "i0 * 4 + i1 < M and i0 != 70001"),
        (PRODUCT, TILED, "i0 * 4 + f // 8 < M and ", ""),  # a load past the end, which no output uses
        (PRODUCT, TILED, "for f in range(32)", "for f in range(31)"),
        (PRODUCT, TILED, "for k0 in range", "for k0 in T.parallel"),
        (PRODUCT, PIPELINED, "ring[k % 2]", "ring[(k + 1) % 2]"),
        (PRODUCT, PIPELINED, "ring[(K - 1) % 2]", "ring[K % 2]"),
        (PRODUCT, PARTITIONED, "K // 7 * 7, K", "K // 7 * 7 - 1, K"),
        (PRODUCT, UNROLLED, "B[k * 2 + 1, j]", "B[k * 2, j]"),
        (PRODUCT, ACROSS_THREADS, "A[f // W, k * 16 + t]", "A[f // W, t * 4 + k]"),
        (PRODUCT, ACROSS_THREADS, "K // 16", "K // 16 - 1"),
        (PRODUCT, ACROSS_THREADS, "x + y", "T.max(x, y)"),
        (PRODUCT, ACROSS_THREADS, "= ours[0]", "= mine[0]"),
        (PRODUCT, PRODUCT, "k == 0", "k % 32 == 0"),
        (PRODUCT, PRODUCT, "C[i, j] + A[i, k] * B[k, j]", "T.max(C[i, j] + A[i, k] * B[k, j], T.float32(0))"),
        (GATHER, FUSED_GATHER, "    C[", "    unused = B[Pick[f // W] + 1, 0]\n    C["),
        (GATHER, "for i in range(0):\n    C[0, 0] = B[0, 0]", "", ""),
    ],
)
def test_a_planted_fault_is_not_proved(before, after, old, new):
    assert old in after
    found = flows(before, after.replace(old, new))
    assert not found.are_same
    assert not found.are_reordered


@pytest.mark.parametrize(
    ("old", "new"), [("in range(8)", "in range(7)"), ("T.min(8,", "T.min(3,"), ("k2, j]", "0, j]")]
)
def test_a_fault_in_one_kind_of_tile_is_not_proved(old, new):
    assert not flows(PRODUCT, WHOLE_TILES.replace(old, new), k="n").are_same


def test_a_sum_of_integers_may_overflow_only_where_it_did():
    before = PRODUCT.replace("T.float32(0)", "0")
    split = """
    for i, j in T.grid(M, W):
        C[i, j] = 0
        for k0, k1 in T.grid(K // 8, 8):
            C[i, j] = C[i, j] + A[i, k0 * 8 + k1] * B[k0 * 8 + k1, j]
    """
    assert flows(before, split, dtype="int32").are_same
    assert not flows(before, split.replace("C[i, j] + A", "C[i, j] + 1 - 1 + A"), dtype="int32").are_same


def test_an_empty_reduction_tells_a_lowered_init_from_one_outside_its_loop():
    assert flows(PRODUCT, TILED, m="4").are_same
    assert not flows(PRODUCT, TILED, m="4", k="n").are_same


def test_padding_with_zeros_changes_a_sum_that_may_be_negative_zero():
    before, after = (each.replace("] = T.float32(0)", "] = T.float32(-0.0)") for each in (PRODUCT, TILED))
    assert flows(before, after, k="64").are_same
    assert not flows(before, after, k="63").are_same


LARGE = {"m": "2048", "k": "2048", "width": "2048"}


@pytest.mark.parametrize(
    ("after", "verdict"),
    [
        (TILED, Verdict.PROVED),
        (ACROSS_THREADS, Verdict.ROUNDING),
        (ACROSS_THREADS.replace("K // 16", "K // 16 - 1"), Verdict.DIFFERENT),
        (TILED.replace("i0 * 4 + i1 < M", "i0 * 4 + i1 != 1234"), Verdict.DIFFERENT),
        (TILED.replace("for f in range(32)", "for f in range(33)"), Verdict.DIFFERENT),
    ],
    ids=["tiled", "across threads", "a lost term", "a lost row", "past a tile"],
)
def test_a_kernel_too_long_to_run_is_decided(after, verdict):
    (found,) = compare(kernel(PRODUCT, **LARGE), kernel(after, **LARGE))
    assert found.verdict is verdict


def test_a_large_before_that_is_undefined_proves_nothing():
    stray = PRODUCT.replace("A[i, k]", "A[i, k + K]")
    (found,) = compare(kernel(stray, **LARGE), kernel(stray, **LARGE), Options(inputs=2))
    assert found.verdict is Verdict.UNDECIDED


def test_a_size_at_which_the_terms_differ_is_run():
    (found,) = compare(
        kernel(GATHER), kernel(FUSED_GATHER.replace("M * W):", "M * W - M // 300 // 20):")), Options(inputs=4)
    )
    assert (found.verdict, "`C[5999, 7]`" in found.reason) == (Verdict.DIFFERENT, True)


@pytest.mark.parametrize("threads", [16, 48, 96])
def test_the_tree_that_a_term_stands_for_is_the_oracles(threads):
    text = kernel(ACROSS_THREADS.replace("16", str(threads)), m="1", k=str(threads), width="1")
    a = np.random.default_rng(0).standard_normal((1, threads)).astype("float32")
    c = np.zeros((1, 1), "float32")
    oracle.interpret(bufir.parse(text), [a, np.ones((threads, 1), "float32"), c, np.zeros(1, "int32")])
    assert c[0, 0] == joined(list(a[0]), np.add)
