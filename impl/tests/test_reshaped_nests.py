"""Random nests for the passes that tile, inline and devectorize, some with a twist that forbids the rewrite."""

import platform
import random
import re
import textwrap

import numpy as np
import pytest

import bufir
from bufir import codes
from bufir.codegen import emit
from bufir.passes import trace_passes
from bufir.passes.pipeline import pass_names
from bufir.runtime import compile_programs, load
from irtrial.oracle import interpret

FAST = "c -O3 -march=native -Wall -Wextra -Werror"
SIDE = 96


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path))


def loop(names, extents, *bodies):
    return f"for {', '.join(names)} in T.grid({', '.join(map(str, extents))}):\n" + indented("\n".join(bodies))


def indented(text):
    return textwrap.indent(text, "    ")


def contraction(choose, dtype):
    rows, columns, steps = choose([7, 8, 13, "n"]), choose([6, 8, 19, 32, 41]), choose([1, 3, 5, 34])
    place = choose(["i, j"] * 4 + ["j, i", "j, i", "i, 2 * j", "i + j, 0", "i, j // 2"])
    left = choose(["A[i, k]"] * 3 + ["A[k, i]", "T.if_then_else(k > 0, A[i, k - 1], j)", "C[i + 1, k]"])
    right = choose(["B[k, j]", "B[j, k]", "B[j, k]", "B[k, 2 * j + 1]", "B[k, j] * B[j, 0]", "B[i, j + k]"])
    narrow = 'T.Cast("{}", Bytes[{}, k])'.format
    left, right = choose([(left, right)] * 3 + [(narrow(dtype, "i"), narrow(dtype, "j + 3"))])
    if left.startswith("C"):
        update = f"C[{place}] = T.min(C[{place}], {left}) + {right}"
    else:
        update = f"C[{place}] = C[{place}] + {left} * {right}"
    init = f"C[{choose([place] * 6 + ['i, j + 1'])}] = {choose(['0', '0', 'B[0, j]', 'A[i, 0]', 'C[i, 50]'])}"
    reduction = loop("k", [steps], update)
    after = choose(["", "", "A[i + 40, j + 50] = C[i, j] + 1", "B[j, 0] = C[i, j]", "C[i, j] = T.max(C[i, j], 1)"])
    return choose(
        [
            loop("ij", [rows, columns], reduction, after),
            loop("ij", [rows, columns], init, reduction, after),
            loop("i", [rows], loop("j", [choose([columns] * 3 + [5])], init), loop("j", [columns], reduction)),
        ]
    )


def scheduled_contraction(choose, dtype):
    """Both axes are split, and perhaps not into the digits that they seem to be."""
    place = f"a * {choose([4, 4, 4, 5])} + i", f"b * {choose([8, 8, 8, 4])} + j"
    row = choose([place[0]] * 3 + ["a + i"])
    result = "C[{}, {}]".format(*place)
    update = loop("ijk", [4, 8, 3], f"{result} = {result} + A[{row}, k] * B[k, {place[1]}]")
    after = loop("ij", [4, 8], "B[{} + {}, {}] = ".format(choose([9, 9, 0]), *place) + result)
    return loop("ab", [3, 2], loop("ij", [4, 8], f"{result} = 0"), update, choose(["", after]))


def fused_sizes(choose, dtype):
    """As a schedule splits and fuses extents that are known only at run time."""
    count = choose(["n * 3", "n * 3", "n", "n - 4"])
    tiles = f"(({count} + {choose([3, 3, 3, 0])}) // 4)"
    extent, row = choose([(f"n * {tiles}", f"f // {tiles}"), (f"2 * n * {tiles}", f"f % (n * {tiles}) // {tiles}")])
    column = f"f % {tiles} * 4 + v"
    step = f"C[{row}, {column}] = C[{row}, {column}] + A[{row}, {column}] + {choose([*'1111f', 'f // n'])}"
    guarded = f"if {column} < {choose([count] * 3 + [f'{count} - 1'])}:\n{indented(step)}"
    return re.sub(r"\bn\b", choose(["T.max(n, 0)"] * 3 + ["n"]), loop("f", [extent], loop("v", [4], guarded)))


def periodic(choose, dtype):
    period, step = choose([2, 3, 4]), choose([1, 2, 2])
    stuffed = f"C[i, j] = T.if_then_else(j % {period} == 0, A[i, j // {period}], 0)"
    stuffed = choose([stuffed, f"C[i, j] = A[i, T.truncdiv(j, {period})] - B[i, T.truncmod(j, {period})]"])
    term = choose(["j", "B[i, j]"])
    window = f"C[i, j] = T.max(A[i, 2 * j], A[i + 1, 2 * j + 1]) - A[i + 2, {step} * j + 1] + {term}"
    rows = f'Rows = T.decl_buffer((99, {period}), "{dtype}", data=C.data)\n'
    rows += loop("ij", [43, period], f"Rows[i, j] = Rows[{choose(['i', 'i', 'i + 1'])}, j] + B[0, j]")
    return choose([loop("ij", [3, choose([35, 41, "n * 3"])], choose([stuffed, window]))] * 2 + [rows])


def transposition(choose, dtype):
    rows, columns = choose([8, 17, 40, "n"]), choose([2, 3, 4, 8, 21, 32, 47])
    value = choose(["A[j, i]", "A[j, i]", "A[j, i + 1] - B[i, j]", "A[j, i] + B[j, i]", "C[j, i]", "A[0, i] + j"])
    place = choose(["i, j", "i, j", "i // 2, j"])
    if columns <= 4:
        place = choose(["0, i * {0} + j", "0, i * {0} + j", "0, i * 2 + j", "0, i * {0} + {0} - j"]).format(columns)
        value, rows = choose([value, "C[0, i * 2]", f"C[0, i * {columns}]"]), choose([8, 19, "n"])
    names, extents = choose([("ij", [rows, columns])] * 3 + [("ji", [columns, rows])])
    return loop(names, extents, f"C[{place}] = {value}")


def stages(choose, dtype):
    grid = [choose([5, "n"]), 20]
    made = choose(["A[i, j]", "A[i, j] * 3 + B[0, j]", "T.max(A[j, i], j)", "C[i, j] + 1"])
    place = choose(["i, j"] * 3 + ["j, i"])
    between = choose([""] * 8 + ["A[1, 1] = 7", "D[1, 1] = 7", "B[5, 5] = D[0, 0]", "Same[2] = 7"])
    read = choose([f"D[{place}]", f"D[{place}] * D[{place}]", f"D[{place.replace('j', '19 - j')}] - j"])
    use = choose([f"C[i, j] = {read}", f"C[i, 0] = C[i, 0] + {read}", f"A[i, 19 - j] = {read}"])
    alias = f'Same = T.decl_buffer((9,), "{dtype}", data=D.data)' if "Same" in between else ""
    producer = loop("ij", grid, f"D[{place}] = {made}")
    return "\n".join([f'D = T.alloc_buffer((20, 20), "{dtype}")', alias, producer, between, loop("ij", grid, use)])


def padded_rows(choose, dtype):
    test = choose(["1 <= i and i < 10"] * 3 + ["1 <= i and j < 19"])
    padded = loop("ij", [11, 20], f"D[i, j] = T.if_then_else({test}, A[i - 1, j], {choose(['0', '0', '3', 'j'])})")
    place, step = choose(["j", "j", "j", "19 - j"]), choose([1, 2])
    window = loop("ijk", [5, 20, 3], f"{choose('CCCA')}[i, j] = T.max(C[i, j], D[i * {step} + k, {place}] * B[k, j])")
    return "\n".join([f'D = T.alloc_buffer((11, 20), "{dtype}")', padded, window])


def short_reductions(choose, dtype):
    width, steps = choose([2, 3, 3, 6]), choose([[1], [3], [2, 2]])
    rows = [f'{name}{name} = T.decl_buffer((99, {width}), "{dtype}", data={name}.data)' for name in "AC"]
    term = choose(["AA[i, k % 2] * B[k, j]", "AA[2 * i + k, j]"] * 3 + ["CC[i + 1, j]", "CC[i, j]", "CC[i, 0]"])
    update = choose(["CC[i, j] * 2 - {}", "T.max({}, CC[i, j])", "T.Select(B[k, j] > 0, CC[i, j], {})"]).format(term)
    first = loop("j", [choose([width] * 6 + [width - 1])], f"CC[i, {choose('jjjjjj0')}] = {choose('0333j')}")
    reduction = loop("jkm"[: 1 + len(steps)], [width, *steps], f"CC[i, j] = {update}")
    return "\n".join([*rows, loop("i", [choose([19, 40, "n"])], first, reduction)])


def images(choose, dtype):
    grid = [choose([3, 7]), choose([5, 7, 14])]
    shape = f'{grid[0]}, {grid[1]}), "{dtype}"'
    buffers = [f"D = T.alloc_buffer(({shape})", f"E = T.alloc_buffer((4, {shape})"]
    filled = loop(
        "k", [4], loop("ij", grid, f"E[k, i, j] = {choose(['A[k, 0]', 'A[k, 0] + 1', 'A[k, 0] * 2', 'A[i, j]'])}")
    )
    reduced = loop("ij", grid, "D[i, j] = 1", loop("k", [4], "D[i, j] = D[i, j] * 2 - E[k, i, j]"))
    used = choose(["C[0, 0] = C[0, 0] - D[i, j]"] * 3 + [f"C[0, 0] = C[0, 0] - D[i, {grid[1] - 1} - j]"])
    return "\n".join([*buffers, filled, reduced, loop("ij", grid, used)])


def recomputed(choose, dtype):
    twists = [""] * 9 + ["D[i] = 7", "A[0, 1] = D[2]", "C[i, 1] = D[i]", "E[0] = A[i, i]", "x: T.let = D[3]"]
    body = [f'{name} = T.alloc_buffer((20,), "{dtype}")' for name in "DE"]
    body += [loop("j", [20], f"D[j] = {choose(['A[0, j]'] * 4 + ['A[i, j]', 'C[0, j]'])} * 2"), choose(twists)]
    body += [loop("j", [20], "E[j] = D[19 - j] + j"), choose(twists[:-1])]
    body += [choose(["", loop("k", [20], "D[k] = E[k] - D[k]")]), "C[i, 0] = D[i] + E[i + 1]"]
    return loop("i", [choose([9, 9, 9, "n"])], *body)


def per_column(choose, dtype):
    shared = choose(
        ["B[j, 1]", "T.abs(B[0, j]) + B[j, h]", "B[T.Cast('int32', Bytes[0, j]) % 9, 2]", "C[j, 2]", "B[j, i]"]
    )
    lazy = f"T.if_then_else(i + j < 4, B[j * 30, 0], T.{dtype}(1))"
    value = f"A[i * 8 + h, j] * {choose([f'({shared})'] * 5 + [lazy])} - {choose(['j', 'T.abs(A[i, j])'])}"
    return loop("ihj", [choose([1, 3, "n - 3"]), choose([2, 8]), choose([5, 16, 37])], f"C[i * 8 + h, j] = {value}")


def edges(choose, dtype):
    count, reach = choose([9, 20, 70]), choose([1, 2, 5])
    clamped, wrapped = f"T.max(T.min(j + k - {reach}, {count - 1}), 0)", f"(j + k - {reach}) % {count}"
    place = choose([clamped, wrapped, "T.min(j + k, n)", "j + k", "(j + k) % 3"])
    return loop("ijk", [5, count, choose([1, 3])], f"C[i, j] = C[i, j] + A[T.max(i - 1, 0), {place}] * B[0, k]")


def vectors(choose, dtype):
    lanes = choose([4, 8, 12, 16])

    def ramp(base, step=1):
        return f"T.Ramp({base}, {step}, {lanes})"

    place = f"C[i, {ramp(*choose([(8,), (8,), (30, -1), (4, 2), (3, 0)]))}]"
    other = choose([f"A[i, {ramp(1)}]", f"A[i, {ramp(2, 5)}]", f"C[i, {ramp(7)}]", f"C[i, {ramp(8)}]"])
    value = choose([other, f"T.max({other}, T.Broadcast({choose('BC')}[i, 9], {lanes}))", f"{other} - {place}"])
    lets = f"x: T.let = {value}\nB[i, {ramp(0)}] = x\n{place} = x + B[i, {ramp(choose([0, 0, 1]))}]"
    return loop("i", [choose([3, "n"])], choose([f"{place} = {value}"] * 2 + [lets]))


def long_chain(choose, dtype):
    def chain(value):
        for step in range(7):
            value = f"T.min({value}, {choose(['B[0, j]', 'A[1, j + 1]', 'j', 5])}) + {step}"
        return value

    lazy = f"T.if_then_else(n > 5, {chain('A[n * 9 - 54, j]')}, 1)"
    body = [f"x: T.let = {chain('A[0, j]')}", f"C[0, j] = {choose(['x', f'x - {lazy}'])}"]
    body += choose([[], ["B[0, j] = x", f"C[1, j] = {chain('A[0, j]')} + x"]])
    return loop("j", [choose([48, 95, "n * 7"])], *body)


def check(kind, seeds, target=FAST):
    """Returns, for each seed, the passes that changed the program, and its C."""
    cases = []
    for seed in seeds:
        choose = random.Random(seed).choice
        dtype = choose(["float32", "int32", "float64"] + ["int16", "uint8", "float16"] * (kind is transposition))
        params = "".join(f'{name}: T.Buffer(({SIDE}, {SIDE}), "{dtype}"), ' for name in "ABC")
        params += f'Bytes: T.Buffer(({SIDE}, {SIDE}), "int8"), n: T.int32'
        body = choose(['T.func_attr({"tirx.noalias": True})\n'] * 7 + [""]) + kind(choose, dtype)
        module = bufir.parse(f"@T.prim_func\ndef main({params}):\n{indented(body)}")
        steps = list(trace_passes(module, pass_names(target), verify_each=True))
        changed = {step.name for step in steps if step.after is not step.before}
        cases.append((seed, module, dtype, changed, emit(steps[-1].after, target)))
    built = compile_programs([case[-1] for case in cases], target)
    for (seed, module, dtype, _, code), compiled in zip(cases, built, strict=True):
        assert not isinstance(compiled, bufir.IRError), f"seed {seed}: {compiled}"
        for n in (3, 13):
            values = np.random.default_rng(seed)
            wanted = values.uniform(-9 * (dtype != "uint8"), 9, (3, SIDE, SIDE)).astype(dtype)
            ours, narrow = wanted.copy(), values.integers(-128, 128, (SIDE, SIDE), "int8")
            interpret(module, [*wanted, narrow, n], allow=[codes.DATA_RACE])
            load(code, compiled)(*ours, narrow, n)
            assert ours.tobytes() == wanted.tobytes(), f"seed {seed}, n = {n}:\n{module}"
    return [(changed, code.source) for *_, changed, code in cases]


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        (contraction, "pack-operands"),
        (scheduled_contraction, "pack-operands"),
        (transposition, "tile-transposes"),
        (stages, "inline-producers"),
        (padded_rows, "inline-producers"),
        (short_reductions, "fold-reductions"),
        (images, "merge-axes"),
        (per_column, "tabulate-rows"),
        (edges, "partition-loops"),
        (recomputed, "hoist-stages"),
        (vectors, "devectorize"),
    ],
)
def test_a_pass_rewrites_some_nests_and_keeps_every_result(kind, name):
    rewritten = [name in changed for changed, _ in check(kind, range(24))]
    assert 4 <= sum(rewritten) <= 20


def ragged_rows(choose, dtype):
    count, place = choose(range(4, 17)), choose(["i, j", "i, j", "j, i", "i, 2 * j", "i, j // 2"])
    update = f"C[{place}] = C[{place}] + A[k, j] * B[i, k] - j"
    return loop("ik", [3, 30], f"for j in T.vectorized({count}):\n    {update}")


def test_ragged_rows_are_held_in_overlapping_halves():
    assert 4 <= sum("_half" in source for _, source in check(ragged_rows, range(30))) <= 20


def test_fused_loops_of_unknown_extent():
    changes = [changed for changed, _ in check(fused_sizes, range(16))]
    assert sum({"split-fused-loops", "join-split-loops"} <= each for each in changes) >= 2


def test_short_periods_and_strides():
    assert sum("vector_size" in source for _, source in check(periodic, range(16))) >= 10


def test_rows_that_share_a_set_of_the_cache_are_summed_in_order():
    params = 'A: T.Buffer((20, 1024), "float32"), S: T.Buffer((20,), "float32")'
    body = 'T.func_attr({"tirx.noalias": True})\n' + loop("ik", [20, 1003], "S[i] = S[i] + A[i, k]")
    rows, sums = np.random.default_rng(0).random((20, 1024), "float32"), np.zeros(20, "float32")
    kernel = bufir.build(bufir.parse(f"@T.prim_func\ndef main({params}):\n{indented(body)}"), FAST)
    kernel(rows, sums)
    assert "][16];" in kernel.source
    np.testing.assert_array_equal(sums, np.cumsum(rows[:, :1003], axis=1)[:, -1])


def test_long_chains_are_interleaved():
    check(long_chain, range(10))
    # Six vectors of AVX-512 are longer than most of these rows.
    narrow = FAST + " -mno-avx512f" * (platform.machine() == "x86_64")
    assert sum("step[copy]" in source for _, source in check(long_chain, range(10), narrow)) >= 5
