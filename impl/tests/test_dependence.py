"""The dependence analysis against brute force: an index means in Python what it means in the IR."""

import itertools
import math
import random
import textwrap

import pytest

from bufir.analysis.memory.aliases import Aliases
from bufir.analysis.memory.dependence import Dependences
from bufir.analysis.memory.effects import effects, written_params
from bufir.ir import For
from bufir.ir.walk import accesses, statements
from bufir.passes import run_passes
from bufir.script import parse

SIZES = {"uint8": 1, "int16": 2, "int32": 4}


def program(params, body, noalias=True):
    attribute = '    T.func_attr({"tirx.noalias": True})\n' * noalias
    return parse(f"@T.prim_func\ndef main({params}):\n{attribute}{textwrap.indent(textwrap.dedent(body), '    ')}")


def loops(module):
    return {stmt.var.name: stmt for stmt in statements(module.entry.body) if isinstance(stmt, For)}


def independent(module):
    dependences = Dependences(module.entry)
    return {name for name, loop in loops(module).items() if dependences.is_independent(loop)}


def random_index(rng, depth):
    if depth == 0:
        return rng.choice(["i", "i", "j", "j", "n", "o", str(rng.randrange(5))])
    a, b, k = random_index(rng, depth - 1), random_index(rng, rng.randrange(depth)), rng.choice([2, 3, 4, 6, 8])
    return rng.choice(
        [
            f"({a} * {k} + {b})",
            f"({a} * {k} + {b})",
            f"({a} * n + {b})",
            f"({a} - {b})",
            f"({a} // {k})",
            f"({a} % {k})",
            f"({a} // {k} * {rng.randrange(1, 9)} + {a} % {rng.choice([k, k, 2])})",
            f"({a} // n * {k} + {a} % n)",
            f"min({a}, {b})",
        ]
    )


def check_against_brute_force(seed):
    """Returns whether the loop over `i` was proven independent."""
    rng = random.Random(seed)
    first = random_index(rng, rng.randrange(1, 3))
    second = rng.choice([first, first, f"{first} + {rng.randrange(1, 9)}", random_index(rng, 2)])
    written = rng.choice(list(SIZES))
    read = rng.choice([written, written, *SIZES])
    guard = rng.choice(["0 < n", "0 < n", f"{random_index(rng, 1)} < {rng.choice(['n', '3', '5'])}"])
    count, inner = rng.randrange(2, 9), rng.choice(["2", "3", "4", "n", "i", "i * 2, i * 2 + 2", "i * 2, i * 2 + 3"])
    module = program(
        'M: T.Buffer((65536,), "uint8"), n: T.int32',
        f"""
        assert 0 < n and n < 5, "small"
        W = T.view(M, 0, (16384,), "{written}")
        R = T.view(M, 0, (16384,), "{read}")
        for o in range(2):
            for i in range({count}):
                for j in range({inner}):
                    if {guard}:
                        W[{first} + 64] = T.Cast("{written}", R[{second} + 64])
        """.replace("min(", "T.min("),
    )
    carried = list(Dependences(module.entry).carried(loops(module)["i"]))
    claims = {(each.first.is_write, each.second.is_write): each.distances for each in carried}
    codes = {text: compile(text, "index", "eval") for text in (first, second, guard, f"range({inner})")}
    for n, o in itertools.product(range(1, 5), range(2)):
        by_byte = {}
        for i in range(count):
            for j in eval(codes[f"range({inner})"], {"i": i, "n": n}):
                values = {"i": i, "j": j, "n": n, "o": o}
                for is_write, index, size in [(False, second, SIZES[read]), (True, first, SIZES[written])]:
                    start = (eval(codes[index], values) + 64) * size
                    for byte in range(start, start + size * eval(codes[guard], values)):
                        by_byte.setdefault(byte, []).append((is_write, values))
        for touches in by_byte.values():
            for (a_writes, a), (b_writes, b) in itertools.product(touches, touches):
                if b_writes and a["i"] != b["i"]:
                    assert (a_writes, True) in claims, str(module)
                    for var, distance in claims[a_writes, True].items():
                        assert b[var.name] - a[var.name] == distance, str(module)
    return not carried


def test_no_dependence_is_missed_and_no_distance_is_wrong():
    assert sum(map(check_against_brute_force, range(250))) > 25


@pytest.mark.parametrize("seed", range(40))
def test_a_fused_and_split_nest_is_proven_independent_at_every_stage(seed):
    rng = random.Random(seed)
    shape = [rng.choice([2, 3, 7, 8, 12, 56]) for _ in range(rng.randrange(2, 5))]
    tile = rng.choice([4, 16])
    if rng.random() < 0.5:  # split the last axis, then fuse the rest
        extents = [*shape[:-1], math.ceil(shape[-1] / tile)]
        count, fused = math.prod(extents), "f"
    else:  # fuse all axes, then split
        extents = shape
        count, fused = math.ceil(math.prod(shape) / tile), f"(f * {tile} + j)"
    digits = [f"{fused} % {math.prod(extents[k:])} // {math.prod(extents[k + 1 :])}" for k in range(len(shape))]
    digits[0] = f"{fused} // {math.prod(extents[1:])}"
    if fused == "f":
        digits[-1] += f" * {tile} + j"
    guard = f"{digits[-1]} < {shape[-1]}" if fused == "f" else f"{fused} < {math.prod(shape)}"
    element = f"A[{', '.join(digits)}]"
    module = program(
        f'A: T.Buffer({tuple(shape)}, "float32")',
        f"""
        for f in T.parallel({count}):
            for j in T.vectorized({tile}):
                if {guard}:
                    {element} = T.float32(1)
            for k in range(3):
                for j in T.vectorized({tile}):
                    if {guard}:
                        {element} = {element} * T.float32(2)
        """,
    )
    for passes in ([], ["flatten"], ["flatten", "simplify"], ["flatten", "vectorize"]):
        lowered = run_passes(module, passes)
        dependences = Dependences(lowered.entry)
        for loop in statements(lowered.entry.body):
            if isinstance(loop, For):
                assert dependences.is_independent(loop) == (loop.var.name != "k"), str(lowered)


@pytest.mark.parametrize("passes", [[], ["flatten"], ["flatten", "simplify"]])
@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("for i, j in T.grid(m, n):\n    A[i, j] = A[i, j] + 1", "ij"),
        ("for i, j in T.grid(m - 1, n):\n    A[i + 1, j] = A[i, j]", "j"),
        ("for i, j in T.grid(m, n - 1):\n    A[i, j + 1] = A[i, j]", "i"),
        ("for f in range(m * n):\n    A[f // n, f % n] = 1", "f"),
        ("for i, o, j in T.grid(m, (n + 3) // 4, 4):\n    if o * 4 + j < n:\n        A[i, o * 4 + j] = 1", "ioj"),
        (
            "for f, j in T.grid(m * ((n + 3) // 4), 4):\n    if f % ((n + 3) // 4) * 4 + j < n:\n"
            "        A[f // ((n + 3) // 4), f % ((n + 3) // 4) * 4 + j] = 1",
            "fj",
        ),
        ("for i in range(m):\n    for j in range(i * 4, T.min(i * 4 + 4, n)):\n        A[0, j] = 1", "ij"),
    ],
)
def test_symbolic_shapes(body, expected, passes):
    module = program('A: T.Buffer((m, n), "int32"), m: T.int32, n: T.int32', body)
    assert independent(run_passes(module, passes)) == set(expected)


PAIR = 'A: T.Buffer((8, 8), "int32"), B: T.Buffer((8, 8), "int32")'


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ('for i in range(8):\n    S = T.alloc_buffer((1,), "int32")\n    S[0] = i\n    A[i, 0] = S[0]', "i"),
        ('S = T.alloc_buffer((1,), "int32")\nfor i in range(8):\n    S[0] = i\n    A[i, 0] = S[0]', ""),
        ("for i in range(8):\n    A[i, 0] = 1\n    if B[i, 0] > 0:\n        break", ""),
        ("for i, j in T.grid(8, 8):\n    A[i, B[i, j]] = j", "i"),
        ('for i in range(4):\n    V = T.decl_buffer((2, 8), "int32", data=A.data, elem_offset=i * 16)\n'
         "    V[0, 0] = V[1, 0]", "i"),
        ('for i in range(4):\n    V = T.decl_buffer((2, 8), "int32", data=A.data, elem_offset=8 - i % 2 * 8)\n'
         "    V[i % 2, 0] = i", ""),
        ('V = T.decl_buffer((8, 8), "int32", data=A.data, strides=(1, 1))\nfor i, j in T.grid(8, 8):\n'
         "    V[i, j] = i", "j"),
        ('for i in range(8):\n    with T.sblock("column"):\n'
         '        R = T.match_buffer(A[0:8, i : i + 1], (8, 1), "int32")\n'
         "        for j in range(7):\n            R[j + 1, 0] = R[j, 0]", "i"),
        ("for i in range(2):\n    A[0, T.Ramp(i * 4, 1, 4)] = T.Broadcast(i, 4)", "i"),
        ("for i in range(2):\n    A[0, T.Ramp(i * 3, 1, 4)] = T.Broadcast(i, 4)", ""),
        ("for i in range(2):\n    T.masked_store(A, T.Broadcast(i, 4), 0, T.Ramp(i * 3, 1, 4), "
         "T.Ramp(0, 1, 4) < T.Broadcast(3, 4))", "i"),
        ('for i in range(300):\n    A[0, T.Cast("uint8", i)] = i', ""),
    ],
)  # fmt: skip
def test_aliases_vectors_and_private_memory(body, expected):
    assert independent(program(PAIR, body)) == set(expected)


def test_parameters_overlap_unless_noalias():
    body = "for i in range(8):\n    A[i, 0] = B[i, 0]"
    assert independent(program(PAIR, body)) == {"i"}
    assert independent(program(PAIR, body, noalias=False)) == set()


@pytest.mark.parametrize(("stride", "expected"), [(100, {"i"}), (99, set())])
def test_a_long_body_is_judged_by_its_merged_accesses(stride, expected):
    stores = "".join(f"    A[i * {stride} + {k}] = A[i * {stride} + {99 - k}]\n" for k in range(100))
    assert independent(program('A: T.Buffer((800,), "int32")', f"for i in range(8):\n{stores}")) == expected


@pytest.mark.parametrize(("stride", "expected"), [(4, {"i"}), (3, set())])
def test_an_unrolled_body_is_judged_piece_by_piece(stride, expected):
    stores = "".join(f"    A[n + i + {k * stride}] = A[n + i + {k * stride}] + 1\n" for k in range(100))
    module = program('A: T.Buffer((800,), "int32"), n: T.int32', f"for i in range(4):\n{stores}")
    assert independent(module) == expected


def test_a_raw_handle_may_overlap_even_noalias_buffers():
    function = program(f"{PAIR}, h: T.handle", 'H = T.decl_buffer((1,), "int32", data=h)\nH[0] = 1').entry
    a, b = (buffer.data for buffer in function.buffer_params)
    aliases, [store] = Aliases(function), accesses(function.body)
    assert aliases.may_alias(a, store.buffer.data)
    assert not aliases.may_alias(a, b)


def test_a_jump_is_an_effect_only_of_what_it_leaves():
    loop = loops(program(PAIR, "for i in range(8):\n    if A[i, 0] > 0:\n        break"))["i"]
    assert effects(loop.body).jumps
    assert effects(loop).falls_through


def test_writes_are_traced_through_views_and_calls():
    module = parse(
        textwrap.dedent("""
        @I.ir_module
        class M:
            @T.prim_func(private=True)
            def copy(X: T.Buffer((1,), "int32"), Y: T.Buffer((1,), "int32")):
                Y[0] = X[0]

            @T.prim_func
            def main(A: T.Buffer((1,), "int32"), B: T.Buffer((8,), "uint8")):
                V = T.view(B, 4, (1,), "int32")
                M.copy(A.data, V.data)
        """)
    )
    assert written_params(module)["main"] == {module.entry.buffer_params[1].data}
