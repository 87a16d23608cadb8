"""The -O3 pipeline, threads and vector loops must leave every bit as the oracle and NumPy have it."""

import multiprocessing
import os
import random
import textwrap

import numpy as np
import pytest

import bufir
from bufir import codes
from bufir.codegen import emit, generate
from bufir.passes import trace_passes
from bufir.passes.pipeline import pass_names
from bufir.runtime import compile_programs, load
from irtrial.oracle import interpret

FAST = "c -O3 -march=native -Wall -Wextra -Werror"
NOALIAS = 'T.func_attr({"tirx.noalias": True})\n'


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path))


def program(params, body):
    return bufir.parse(f"@T.prim_func(s_tir=True)\ndef main({params}):\n{textwrap.indent(body, '    ')}")


def random_reduction(choose):
    """Nests like a matmul's, in any order and split, with a twist that may forbid what would otherwise pay."""
    dtype = choose(["float32", "float32", "int32", "float64"])
    extents = {"i": choose([2, 8, 9, "n"]), "j": choose([4, 8, 12, 70, "n"]), "k": choose([1, 3, 29, 32, "n - 4"])}
    place = choose(["i, j"] * 6 + ["j, i", "i, j // 2", "0, j", "i, 0", "i + j, 0"])
    left = choose(["A[i, k]"] * 4 + ["A[k, i]", "A[i, j]", "C[i, k]", "C[i + 1, j]", "A[i, j + k]"])
    right = choose(["B[k, j]", "B[k, j]", "B[j, k]", "B[j, k]", "B[k, 2 * j]", "T.if_then_else(j < k, B[k - j, 0], 1)"])
    combine = choose(["{0} + {1} * {2}"] * 3 + ["T.max({0}, {1} - {2})"])
    if left.startswith("C"):
        combine = "T.min({0}, {1}) + {2}"
    update = f"C[{place}] = {combine.format(f'C[{place}]', left, right)}"
    guard = choose([""] * 4 + ["if j < 7:\n    ", "if k != i:\n    "])

    def loop(name, body, extent=None, kind="serial"):
        return f"for {name} in T.{kind}({extent or extents[name]}):\n{textwrap.indent(body, '    ')}\n"

    init = f"C[{place}] = 0"
    match choose(["plain", "plain", "scalar", "scheduled"]):
        case "scalar":
            total = f"total = T.{dtype}(0)\n" + loop("k", f"{guard}total = {combine.format('total', left, right)}")
            body = loop("i", loop("j", f"{total}C[{place}] = total"))
        case "scheduled":
            lets = "i: T.let = f // 3\nj: T.let = f % 3 * 4 + v\n"
            first, step = (loop("v", lets + each, 4, "vectorized") for each in (init, guard + update))
            body = loop("f", first + loop("k", step), 24, "parallel")
        case _:
            body = choose(["", f"if k == 0:\n    {init}\n"]) + guard + update
            for name in choose(["kji", "kji", "jki", "jik", "kij"]):
                body = loop(name, body)
    reader = f"D[i, j] = C[{choose(['i, j', 'i, j', 'i + 1, j', 'j, i'])}] * 2"
    body += choose(["", loop("i", loop("j", reader))])
    params = ", ".join(f'{name}: T.Buffer((144, 144), "{dtype}")' for name in "ABCD")
    return program(f"{params}, n: T.int32", choose([NOALIAS] * 4 + [""]) + body), dtype


def check_random_reductions(seeds):
    cases, fired = [], set()
    for seed in seeds:
        module, dtype = random_reduction(random.Random(seed).choice)
        steps = list(trace_passes(module, pass_names(FAST), verify_each=True))
        fired |= {step.name for step in steps if step.after is not step.before}
        cases.append((seed, module, dtype, emit(steps[-1].after, FAST)))
    built = compile_programs([case[-1] for case in cases], FAST, jobs=2)
    for (seed, module, dtype, code), compiled in zip(cases, built, strict=True):
        assert not isinstance(compiled, bufir.IRError), f"seed {seed}: {compiled}"
        for n in (3, 13):
            wanted = np.random.default_rng(seed).uniform(-9, 9, (4, 144, 144)).astype(dtype)
            ours = wanted.copy()
            interpret(module, [*wanted, n], allow=[codes.DATA_RACE])  # some twists race on purpose
            load(code, compiled)(*ours, n)
            assert ours.tobytes() == wanted.tobytes(), f"seed {seed}, n = {n}:\n{module}"
    return fired


def test_random_reductions():
    fired = check_random_reductions([*range(40), 572])
    assert {"split-fused-loops", "sink-reductions", "join-split-loops", "pack-operands"} <= fired
    assert {"specialise-disjoint", "fuse-loops", "jam-loops", "promote-accumulators"} <= fired


@pytest.mark.parametrize(("rows", "columns", "depth"), [(0, 5, 5), (5, 70, 0), (3, 64, 1), (67, 131, 45)])
def test_a_matmul_of_any_size_adds_in_order(rows, columns, depth):
    params = 'A: T.Buffer(("m", "d")), B: T.Buffer(("d", "n")), C: T.Buffer(("m", "n"))'
    module = program(params, "for i, j, k in T.grid(m, n, d):\n    C[i, j] = C[i, j] + A[i, k] * B[k, j]")
    shapes = (rows, depth), (depth, columns), (rows, columns)
    a, b, c = (np.random.default_rng(0).random(shape, "float32") for shape in shapes)
    wanted = c.copy()
    for k in range(depth):
        wanted += a[:, k, None] * b[k]
    bufir.build(module, FAST)(a, b, c)
    np.testing.assert_array_equal(c, wanted)


@pytest.mark.parametrize("rows", [4, 64])
@pytest.mark.parametrize("kind", ["serial", "unroll"])
def test_conditional_loads_of_neighbours(rows, kind):
    params = f'A: T.Buffer(({rows}, 3)), B: T.Buffer((3,), "int32"), C: T.Buffer(({rows}, 3))'
    step = "C[i, j] = T.if_then_else(B[j] <= i, T.float32(0), A[i, j])"
    kernel = bufir.build(
        program(params, f"{NOALIAS}for i in range({rows}):\n  for j in T.{kind}(3):\n    {step}"), FAST
    )
    a, c = np.arange(1, rows * 3 + 1, dtype="float32").reshape(rows, 3), np.zeros((rows, 3), "float32")
    for lengths in np.random.default_rng(0).integers(0, rows + 1, (50, 3), "int32"):
        kernel(a, lengths, c)
        np.testing.assert_array_equal(c, np.where(lengths <= np.arange(rows)[:, None], 0, a))


def test_a_dot_product_of_bytes():
    params = 'X: T.Buffer((5, 100), "int8"), W: T.Buffer((6, 100), "uint8"), Y: T.Buffer((5, 6), "int32")'
    step = 'Y[i, j] = Y[i, j] + T.Cast("int32", X[i, k]) * T.Cast("int32", W[j, k])'
    x, w = (np.random.default_rng(0).integers(0, 256, (rows, 100), "uint8") for rows in (5, 6))
    x, y = x.view("int8"), np.zeros((5, 6), "int32")
    bufir.build(program(params, f"{NOALIAS}for i, j, k in T.grid(5, 6, 100):\n    {step}"), FAST)(x, w, y)
    np.testing.assert_array_equal(y, x.astype("int32") @ w.astype("int32").T)


def test_vector_math_is_within_four_ulp_and_only_at_o3():
    module = program('A: T.Buffer(("n",))', "for i in range(n):\n    A[i] = T.exp(A[i])")
    values = np.linspace(-20, 20, 1000, dtype="float32")
    exact, fast = values.copy(), values.copy()
    interpret(module, [wanted := values.copy()])
    bufir.build(module, "c -O2 -march=native")(exact)
    bufir.build(module, FAST)(fast)
    np.testing.assert_array_equal(exact, wanted)
    np.testing.assert_array_max_ulp(fast, wanted, 4)


@pytest.mark.parametrize("exponent", [2, 3, 4])
def test_a_small_power_is_a_product(exponent):
    values = np.arange(0, 1 << 32, 65521).astype("uint32").view("float32")
    values = np.concatenate([np.array([-0.0, -np.inf], "float32"), values[~np.isnan(values)]])
    with np.errstate(all="ignore"):
        wanted = (values.astype("float64") ** exponent).astype("float32")
    kernel = bufir.build(
        program('A: T.Buffer(("n",))', f"for i in range(n):\n    A[i] = T.pow(A[i], {exponent}.0)"), FAST
    )
    kernel(values)
    assert f"ir_power_{exponent}_" in kernel.source
    np.testing.assert_array_equal(np.signbit(values), np.signbit(wanted))
    np.testing.assert_array_max_ulp(values, wanted, 3)


@pytest.mark.parametrize("name", ["exp", "tanh"])
def test_vector_math_in_line_over_the_whole_range(name):
    patterns = np.arange(0, 1 << 32, 8191).astype("uint32").view("float32")
    edges = [0.0, -0.0, np.inf, -np.inf, 88.72283, 88.72284, -87.33655, -103.97207, -103.97208, 1e-45, 9.01, 10.0]
    values = np.concatenate([np.array(edges, "float32"), patterns])
    with np.errstate(all="ignore"):
        wanted = getattr(np, name)(values.astype("float64")).astype("float32")
    bufir.build(program('A: T.Buffer(("n",))', f"for i in range(n):\n    A[i] = T.{name}(A[i])"), FAST)(values)
    for kind in (np.isnan, np.isinf):
        np.testing.assert_array_equal(kind(values), kind(wanted))
    numbers = np.isfinite(wanted)
    np.testing.assert_array_equal(np.signbit(values[numbers]), np.signbit(wanted[numbers]))
    np.testing.assert_array_max_ulp(values[numbers], wanted[numbers], 3)


SIZE = 1 << 18
VECTORS = f'A: T.Buffer(({SIZE},), "int32"), B: T.Buffer(({SIZE},), "int32")'


@pytest.mark.parametrize("target", ["c -O2 -threads=3", f"{FAST} -threads=3"])
@pytest.mark.parametrize("kind", ["parallel", "vectorized"])
def test_a_loop_kind_never_changes_the_result(target, kind):
    kernel = bufir.build(program(VECTORS, f"for i in T.{kind}({SIZE}):\n    B[i] = A[i] + 1"), target)
    assert {"parallel": "ir_parallel(", "vectorized": "vector_size"}[kind] in kernel.source
    memory = np.zeros(2 * SIZE, "int32")
    kernel(memory[:SIZE], memory[SIZE:])
    assert (memory[SIZE:] == 1).all()
    kernel(memory[:SIZE], memory[1 : SIZE + 1])
    np.testing.assert_array_equal(memory[: SIZE + 1], np.arange(SIZE + 1))

    carried = bufir.build(program(VECTORS, f"{NOALIAS}for i in T.{kind}(1, {SIZE}):\n    B[i] = B[i - 1] + 2"), target)
    carried(memory[SIZE:], memory[:SIZE])
    np.testing.assert_array_equal(memory[:SIZE], 2 * np.arange(SIZE))


@pytest.mark.parametrize(("count", "has_threads"), [(150_000, False), (SIZE, True)])
def test_short_stages_stay_on_one_thread(count, has_threads):
    stages = f"for i in range({count}):\n    D[i] = A[i] * A[i] + A[i]\n"
    stages += f"for i in range({count} - 1):\n    B[i] = D[i] - D[i + 1]"
    module = program(VECTORS, f'{NOALIAS}D = T.alloc_buffer(({count},), "int32")\n{stages}')
    kernel, a, b = bufir.build(module, "c -O3"), np.arange(SIZE, dtype="int32") % 999, np.zeros(SIZE, "int32")
    kernel(a, b)
    assert ("ir_parallel(" in kernel.source) == has_threads
    np.testing.assert_array_equal(b[: count - 1], -np.diff(a[:count] ** 2 + a[:count]))


@pytest.mark.parametrize("threads", [2, 5])
def test_every_share_of_a_short_loop_runs_once(threads):
    module = program(VECTORS, f"{NOALIAS}for i in T.parallel(100_003):\n    B[i] = B[i] + A[i]")
    kernel, (a, b) = bufir.build(module, f"c -O2 -threads={threads}"), np.ones((2, SIZE), "int32")
    for _ in range(500):
        kernel(a, b)
    assert "ir_parallel(" in kernel.source
    np.testing.assert_array_equal(b, np.where(np.arange(SIZE) < 100_003, 501, 1))


def test_a_parallel_loop_may_set_a_scalar_in_one_iteration():
    body = f"found = 0\nfor i in T.parallel({SIZE}):\n    if i == 5:\n        found = A[i]\nB[0] = found"
    a, b = np.arange(SIZE, dtype="int32"), np.zeros(SIZE, "int32")
    bufir.build(program(VECTORS, NOALIAS + body), "c -O2 -threads=2")(a, b)
    assert b[0] == 5


@pytest.mark.skipif(not os.path.isdir("/proc/self/task"), reason="counts threads in /proc")
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*fork")
def test_threads_start_and_survive_a_fork():
    module = program(VECTORS, f"{NOALIAS}for i in T.parallel({SIZE}):\n    B[i] = B[i] + A[i]")
    kernel, a, b = bufir.build(module, "c -O2 -threads=3"), np.arange(SIZE, dtype="int32"), np.zeros(SIZE, "int32")

    def in_child():
        most = 0
        for _ in range(99):
            kernel(a, b)
            most = max(most, len(os.listdir("/proc/self/task")))
        assert most >= 3
        np.testing.assert_array_equal(b, 100 * a)

    kernel(a, b)
    child = multiprocessing.get_context("fork").Process(target=in_child)
    child.start()
    child.join(60)
    assert child.exitcode == 0


def test_a_jump_that_partitioning_puts_in_two_loops():
    step = "if i < 8:\n    continue\nS[i] = S[i] + A[k, i]"
    split = f"for t in range(8):\n  if o * 8 + t < n:\n    i: T.let = o * 8 + t\n{textwrap.indent(step, '    ')}"
    body = f"for k in range(3):\n for o in T.parallel((n + 7) // 8):\n{textwrap.indent(split, '  ')}"
    a, s = np.ones((3, 16), "float32"), np.zeros(16, "float32")
    bufir.build(program("A: T.Buffer((3, 16)), S: T.Buffer((16,)), n: T.int32", NOALIAS + body), FAST)(a, s, 13)
    assert s.tolist() == [0] * 8 + [3] * 5 + [0] * 3


def test_unrolled_loops_within_each_other_do_not_multiply_without_end():
    loops = "".join(f"{' ' * depth}for {name} in T.unroll(32):\n" for depth, name in enumerate("ijk"))
    module = program('A: T.Buffer((32, 32, 32), "int32")', f"{loops}   A[i, j, k] = i * 1024 + j * 32 + k")
    kernel, a = bufir.build(module, "c -O2"), np.zeros((32, 32, 32), "int32")
    kernel(a)
    assert kernel.source.count("GCC unroll") == 1
    np.testing.assert_array_equal(a.ravel(), np.arange(a.size))


@pytest.mark.parametrize(("stop", "is_long"), [("i % 3 + 2", False), ("T.min(n, 9)", False), ("n", True)])
def test_a_loop_of_variable_length_is_priced_by_its_bound(stop, is_long):
    text = f"""
@T.prim_func
def main(A: T.Buffer((8,), "int32"), n: T.int32):
    for i in T.parallel(8):
        for j, k in T.grid({stop}, {stop}):
            A[i] = A[i] ^ (j + k)
"""
    code = generate(bufir.parse(text), "c -O2 -threads=2")
    assert (code.uses_threads, code.is_light) == (is_long, not is_long)


@pytest.mark.parametrize(("index", "has_threads"), [("I[i] % 8", True), ("i % 7", False)])
def test_a_gather_gets_threads_sooner_than_a_stream(index, has_threads):
    text = f"""
@T.prim_func
def main(A: T.Buffer((8,), "int32"), I: T.Buffer((50000,), "int32"), B: T.Buffer((50000,), "int32")):
    for i in range(50000):
        B[i] = A[{index}]
"""
    assert generate(bufir.parse(text), "c -O3 -threads=2").uses_threads == has_threads
