"""Fitting inputs to parameters, and seeding those that are left out."""

import hashlib
import pickle
import textwrap

import numpy as np
import pytest

from bufir.errors import IRError
from irtrial import symbolic
from irtrial.cases import Case, CaseError, Expect, bind, dumps, loads
from irtrial.oracle import interpret

SIZES = "".join(f'{name} = TypeVar("{name}")\n' for name in "nms")


def program(params, body="T.evaluate(0)", returns=""):
    return f"{SIZES}@T.prim_func\ndef main({params}){returns}:\n{textwrap.indent(textwrap.dedent(body), '    ')}\n"


def buffers(dtype="int32", **shapes):
    return ", ".join(f'{name}: T.Buffer(({shape},), "{dtype}")' for name, shape in shapes.items())


def bound(text, inputs=None, outputs=None, seed=0):
    case = Case("c", text, inputs=inputs or {}, expect=Expect(outputs or {}))
    return bind(case, case.parse(), seed=seed)


def after_a_run(text, seed=0):
    arguments = bound(text, seed=seed).arguments()
    interpret(Case("c", text).parse(), arguments)
    return arguments


@pytest.mark.parametrize(
    ("value", "wanted"),
    [([[1, 2], [3, 4]], [[1, 2], [3, 4]]), ([1, 2, 3.0, 4], [[1, 2], [3, 4]]), (7, [[7, 7], [7, 7]])],
)
def test_nested_flat_and_filled(value, wanted):
    binding = pickle.loads(pickle.dumps(bound(program(buffers(A="2, 2")), {"A": value})))
    binding.arguments()[0][...] = 0
    [array] = binding.arguments()
    assert (array.tolist(), array.dtype, array.ctypes.data % 64) == (wanted, np.int32, 0)


@pytest.mark.parametrize(
    ("dtype", "value", "words"),
    [
        ("int8", 128, "-128 to 127"),
        ("uint8", -1, "0 to 255"),
        ("uint64", 2**64, "range"),
        ("int32", 1.5, "whole"),
        ("int32", float("nan"), "whole"),
        ("int32", True, "number"),
        ("int64", 9007199254740993.0, "digits"),
        ("bool", 2, "true, false"),
        ("float16", 65520.0, "65504"),
        ("float32", 1e39, "largest"),
        ("float64", 10**400, "largest"),
        ("float32", "1.0", "without quotes"),
        ("float32", "1. 2.", "commas"),
        ("float32", None, "empty"),
        ("float32", {"a": 1}, "number"),
    ],
)
def test_a_value_that_its_dtype_cannot_hold(dtype, value, words):
    zero = 0.0 if "float" in dtype else 0
    for where in ("inputs", "outputs"):
        with pytest.raises(CaseError, match=rf"`A\[1\]` is .* {dtype} cannot hold") as caught:
            bound(program(buffers(dtype, A=2)), **{where: {"A": [zero, value]}})
        assert words in str(caught.value)


def test_extremes_are_held_exactly():
    text = program(f"{buffers('uint64', A=1)}, {buffers('int64', B=1)}, {buffers('float16', C=1)}")
    arguments = bound(text, {"A": [2**64 - 1], "B": [1 - 2**63], "C": [65504]}).arguments()
    assert [each.item() for each in arguments] == [2**64 - 1, 1 - 2**63, 65504]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("inputs: {A: [[1, 2, 3], [4, 5, 6]]}", "shape (2, 3), but the program's has shape (3, 2)"),
        ("inputs: {A: [[1, 2], [3], [4, 5]]}", "ragged: `A[1]` is a list of 1"),
        ("inputs: {A: [1, [2]]}", "ragged"),
        ("inputs: {A: [1]}", "shape"),
        ("inputs: {A: []}", "shape"),
        ("inputs: {a: 1}", "did you mean `A`"),
        ("inputs: {k: [1, 2]}", "shape"),
        ("inputs: {A: {alias: A}}", "memory of its own"),
        ("inputs: {A: {alias: B}}", "does not fit"),
        ("inputs: {B: {alias: A, byte_offset: 1}}", "aligned"),
        ("inputs: {B: {alias: A, byte_offset: -4}}", "does not fit"),
        ("inputs: {A: {dtype: int8, values: 1}}", "own dtype"),
        ("expect: {outputs: {A: []}}", "shape"),
        ("expect: {outputs: {k: 1}}", "no output `k`"),
        ("expect: {outputs: {return: 1}}", "no output `return`"),
    ],
)
def test_a_misfit_is_located(keys, words):
    [case] = loads(
        f"id: c\n\n{keys}\nprogram: |\n" + textwrap.indent(program(buffers(A="3, 2", B=2) + ", k: T.int32"), " ")
    )
    with pytest.raises(CaseError) as caught:
        bind(case, case.parse())
    assert caught.value.place.line == 3
    assert words in str(caught.value)


def test_by_handle_or_by_matched_name():
    text = program("a: T.handle", 'A = T.match_buffer(a, (2,), "int32")\nA[0] = 1')
    binding = bound(text, {"a": [1, 2]}, {"a": [3, 4]})
    assert binding.arguments()[0].tolist() == bound(text, {"A": [1, 2]}).arguments()[0].tolist() == [1, 2]
    assert binding.expected["A"].tolist() == [3, 4]
    with pytest.raises(CaseError, match="same parameter"):
        bound(text, {"a": 1, "A": 2})


@pytest.mark.parametrize(
    ("inputs", "outputs", "shape"),
    [
        ({"A": [[1, 2, 3]]}, {}, (1, 3)),
        ({"n": 2, "m": 4}, {}, (2, 4)),
        ({"n": 2, "A": [1] * 8}, {}, (2, 4)),
        ({"A": [1] * 8}, {"B": [0] * 9}, (2, 4)),
        ({"A": [], "m": 2}, {}, (0, 2)),
        ({}, {}, (5, 3)),
    ],
)
def test_symbolic_shapes(inputs, outputs, shape):
    a, b = bound(program(buffers(A="n, m", B="2 * m + 1")), inputs, outputs).arguments()
    assert (a.shape, b.shape) == (shape, (2 * shape[1] + 1,))


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ({"A": [1] * 6}, "does not settle `n` and `m`"),
        ({"A": [[1, 2]], "n": 2}, "shape"),
        ({"B": [1, 2]}, "shape"),
        ({"n": -1}, "negative"),
        ({"n": 100_000, "m": 100_000}, "limit"),
        ({"n": 0, "m": 2**31 - 1}, "limit"),
    ],
)
def test_sizes_that_cannot_be(inputs, words):
    with pytest.raises(CaseError, match=words):
        bound(program(buffers(A="n, m", B="2 * m + 1")), inputs)


def test_default_sizes_fill_a_tile_and_leave_a_tail():
    overrun = "for i, j in T.grid((n + 15) // 16, 16):\n    A[i * 16 + j] = 0"
    assert bound(program(buffers(A="n"), overrun)).arguments()[0].shape == (21,)
    with pytest.raises(IRError, match="index-out-of-bounds"):
        after_a_run(program(buffers(A="n"), overrun))
    assert not after_a_run(program(buffers(A="n"), f'assert n % 16 == 0, "whole tiles"\n{overrun}'))[0].any()


def test_strides_offsets_vectors_and_return():
    params = 'A: T.Buffer((2, 2), "int16", strides=(s, 1), elem_offset=3), V: T.Buffer((2,), "int32x2")'
    text = program(params, "return A[1, 0]", " -> T.int16")
    binding = bound(text, {"A": [1, 2, 3, 4], "s": 5, "V": [5, 6, 7, 8]}, {"return": 3})
    a, v = arguments = binding.arguments()
    assert (a.tolist(), a.strides, v.tolist()) == ([[1, 2], [3, 4]], (10, 2), [[5, 6], [7, 8]])
    returned = binding.outputs(arguments, interpret(Case("c", text).parse(), arguments))["return"]
    assert returned == binding.expected["return"] == 3
    assert bound(text).arguments()[0].strides == (4, 2)
    with pytest.raises(CaseError, match="one place"):
        bound(text, {"A": [1, 2, 3, 4], "s": 0})


def test_aliases_and_raw_handles_survive_a_dump():
    text = program(buffers(B=2, A=4) + ", h: T.handle, k: T.float32")
    given = {"A": [1, 2, 3, 4], "B": {"alias": "A", "byte_offset": 4}, "h": {"dtype": "int8", "values": [9]}}
    first = bound(text, given)
    [case] = loads(dumps([Case("c", text, inputs=first.inputs())]))
    b, a, h, k = bind(case, case.parse(), seed=1).arguments()
    b[0] = 0
    assert (a.tolist(), h.tolist(), h.dtype, k) == ([1, 0, 3, 4], [9], np.int8, first.arguments()[3])


def test_seeded_values_are_stable_and_varied():
    a, b, c = bound(program(f"{buffers(A=200, B=200)}, {buffers('float32', C=200)}")).arguments()
    assert (a != b).mean() > 0.9
    assert a.min() < 0 < a.max() and 0 in a
    assert c.min() < -3 and c.max() > 3 and len(set(c)) > 190
    digest = hashlib.shake_128(b"0/0").digest(4)
    assert a[0] == int.from_bytes(digest, "little") % 41 - 20


@pytest.mark.parametrize(
    "statement",
    [
        "O[i] = A[i] // B[i]",
        "O[i] = A[i] % (B[i] + 3)",
        "O[i] = A[i] // k",
        "O[i] = S[A[i]]",
        "O[i] = S[A[i] + 1]",
        "O[i] = S[A[i] * 2 + i % 2]",
        "O[i] = S[A[i] - 1]",
        "O[i] = S[k]",
        "O[i] = B[S[A[i]]]",
        "S[A[i]] = B[i]",
        "O[i] = A[i] << B[i]",
        "x = A[i]\nO[i] = S[x]",
        "O[i] = A[i]\nO[i] = S[O[i]]",
        "if A[i] >= 0:\n    O[i] = S[A[i]]",
        "for j in range(A[i], B[i]):\n    O[i] = S[j]",
        'O[i] = T.Cast("int32", T.Cast("uint8", F[i]))',
        'O[i] = S[T.Cast("int32", F[i])]',
        "F[i] = T.log(F[i])",
        "F[i] = T.asin(F[i])",
        "F[i] = T.acosh(F[i])",
        "F[i] = T.pow(F[i], T.float32(0.5))",
    ],
)
def test_seeded_values_suit_their_use(statement):
    params = f"{buffers(A=64, B=64, O=64, S=4)}, {buffers('float32', F=64)}, k: T.int32"
    for seed in range(3):
        a, _, _, _, f, _ = after_a_run(
            program(params, "for i in range(64):\n" + textwrap.indent(statement, "    ")), seed
        )
        assert len(set(a)) > 1
        assert not np.isnan(f).any()


def test_a_guard_is_given_values_that_fail_it():
    body = """
    for i in range(200):
        if 0 <= A[i] and A[i] < 4:
            O[i] = S[A[i]]
        O[i] = T.if_then_else(B[i] == 0, 0, 7 // B[i]) + S[T.min(T.max(C[i], 0), 3)] // D[i]
    """
    a, b, c, d, *_ = after_a_run(program(buffers(A=200, B=200, C=200, D=200, O=200, S=4), body))
    assert all(each.min() < 0 and each.max() > 3 for each in (a, c, d))
    assert 0 in b


def test_bytes_that_are_viewed_as_numbers_are_seeded_as_numbers():
    body = 'V = T.view(A, k, (4,), "int32")\nfor i in range(4):\n    V[i] = V[i] * 1000'
    a, k = after_a_run(program(buffers("uint8", A=64) + ", k: T.int32", body))
    assert set(a[k : k + 16].view(np.int32)) <= set(range(1000, 21000, 1000))


@pytest.mark.parametrize(("dtype", "value"), [("bool", True), ("bool", False), ("int8", 5), ("int32", 0)])
def test_an_output_never_starts_with_the_value_expected_of_it(dtype, value):
    [array] = bound(program(buffers(dtype, B=2000)), outputs={"B": value}).arguments()
    assert not (array == value).any()


def test_a_seeded_scalar_meets_what_is_asserted_of_it():
    text = program("k: T.int32, j: T.int8", "assert k % 8 == 0 and j > k")
    k, j = bound(text).arguments()
    assert k % 8 == 0 and j > k
    assert bound(text, {"k": 3}).arguments()[0] == 3


@pytest.mark.parametrize("layout", ["(k, 128)", "(k, 2), strides=(200, 1)"])
def test_a_raw_handle_has_room_for_a_buffer_of_seeded_size(layout):
    body = f"A = T.decl_buffer({layout}, data=p)\nA[k - 1, 1] = 0.5"
    assert 0.5 in after_a_run(program("p: T.handle, k: T.int32", body))[0]


def test_a_raw_handle_has_room_for_the_buffer_of_a_callee():
    callee = program("q: T.handle, k: T.int32", "A = T.decl_buffer((k,), data=q)\nA[k - 1] = 0.5")
    text = callee.replace("def main", "def fill") + program("p: T.handle", "fill(p, 1000)")
    assert after_a_run(text)[0][999] == 0.5


def test_a_rounded_float_that_is_an_index_stays_in_range():
    params = f"{buffers('float32', A=50)}, {buffers(H=10)}"
    values, _ = after_a_run(program(params, "for i in range(50):\n    H[T.int32(T.floor(A[i] * 10.0))] += 1"))
    assert 0 < values.min() < 0.1 and 0.9 < values.max() < 1


@pytest.mark.parametrize(
    ("statement", "is_traced"),
    [
        ("B[i] = T.max(B[i], A[i] * 2) // 3", False),
        ("B[i] = 100 // A[i]", True),
        ("B[i] = B[i] >> A[i]", True),
        ("B[i] = B[A[i]]", True),
        ("B[A[i]] = 1", True),
        ("at = A[i]\n    B[at] = 1", True),
    ],
)
def test_only_a_value_that_could_be_unfit_costs_a_trace(statement, is_traced, monkeypatch):
    traces, trace = [], symbolic.trace
    monkeypatch.setattr(symbolic, "trace", lambda *given: traces.append(given) or trace(*given))
    after_a_run(program(buffers(A=16, B=16), f"for i in range(16):\n    {statement}"))
    assert bool(traces) == is_traced
