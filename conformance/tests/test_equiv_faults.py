"""Faults planted to fool a prover. Each is wrong for few values, or is hidden by what a method leaves out."""

import textwrap

import pytest

from irtrial.equiv import Options, Verdict, compare

QUICK = Options(inputs=40, seconds=60)


def kernel(body, dtype="int32", size="4", more=""):
    params = ", ".join(f'{name}: T.Buffer(({size},), "{dtype}")' for name in "ABC")
    return f'n = TypeVar("n")\n@T.prim_func\ndef main({params}{more}):\n{textwrap.indent(body, "    ")}\n'


def each(value, size="4"):
    return f"for i in range({size}):\n    C[i] = {value}"


def total(value, size=64, first="0"):
    return f"C[0] = {first}\nfor i in range({size}):\n    C[0] = {value}"


SCRATCH = 'S = T.alloc_buffer((4,), "{}")\n'
WIDE_SUM = (
    SCRATCH.format("float32") + 'S[0] = T.float32(0)\nfor i in range(64):\n    S[0] = S[0] + T.Cast("float32", A[i])\n'
)
HALF_SUM = "C[0] = T.float16(0)\nfor i in range(64):\n    C[0] = C[0] + A[i]\n"
F32, F16, U32 = {"dtype": "float32"}, {"dtype": "float16"}, {"dtype": "uint32"}
LONG, OPEN, SCALAR = {"dtype": "float32", "size": "64"}, {"size": "n"}, {"more": ", k: T.int32"}

FAULTS = {
    "floor for trunc": (each("T.truncdiv(A[i], 8)"), each("A[i] >> 3"), {}),
    "mask for mod": (each("T.truncmod(A[i], 16)"), each("A[i] & 15"), {}),
    "regrouped sum overflows": (each("A[i] + (B[i] - C[i])"), each("A[i] + B[i] - C[i]"), {}),
    "cancelled term overflows": (each("A[i]"), each("A[i] + B[i] - B[i]"), {}),
    "product by zero overflows": (each("0"), each("A[i] * B[i] * 0"), {}),
    "wrapped half": (each("A[i]"), each("A[i] * T.uint32(2) // T.uint32(2)"), U32),
    "wrapped comparison": (each("T.Select(A[i] + 1 > A[i], B[i], C[i])"), each("B[i]"), U32),
    "narrow on the way": (each("A[i] & 131071"), each('T.Cast("int32", T.Cast("uint16", A[i]))'), {}),
    "through a float": (each("A[i] & 33554431"), each('T.Cast("int32", T.Cast("float32", A[i] & 33554431))'), {}),
    "one hashed value": (each("A[i]"), each("T.Select(A[i] * T.uint32(2654435761) == 12345, B[i], A[i])"), U32),
    "two values together": (each("A[i]"), each("T.Select((A[i] ^ B[i]) == 918273645, 0, A[i])"), {}),
    "least negated": (each("T.Select(A[i] < -5, 1, 0)"), each("T.Select(0 - A[i] > 5, 1, 0)"), {}),
    "division hoisted": (
        "if A[0] != 77:\n    C[0] = 9 // (A[0] - 77)",
        "q = 9 // (A[0] - 77)\nif A[0] != 77:\n    C[0] = q",
        {},
    ),
    "load hoisted": ("if 0 <= k and k < 4:\n    C[0] = A[k]", "x = A[k]\nif 0 <= k and k < 4:\n    C[0] = x", SCALAR),
    "load past a store": ("C[A[0] & 3] = 7\nB[0] = C[2]", "B[0] = C[2]\nC[A[0] & 3] = 7", {}),
    "gather after a store": ("A[1] = 7\nC[0] = A[B[0] & 3]", "C[0] = A[B[0] & 3]\nA[1] = 7", {}),
    "gather from the other": (each("A[C[i] & 3]"), each("B[C[i] & 3]"), {}),
    "scatter backwards": (
        "for i in range(4):\n    C[A[i] & 3] = B[i]",
        "for i in range(4):\n    C[A[3 - i] & 3] = B[3 - i]",
        {},
    ),
    "guard dropped": ("if A[0] * 3 != 370371:\n    C[0] = B[0]", "C[0] = B[0]", U32),
    "break for continue": (
        "for i in range(4):\n    if A[i] * 5 == 555555:\n        continue\n    C[i] = 1",
        "for i in range(4):\n    if A[i] * 5 == 555555:\n        break\n    C[i] = 1",
        U32,
    ),
    "assert after the fault": ('assert k != 0, "no"\nC[0] = 9 // k', 'C[0] = 9 // k\nassert k != 0, "no"', SCALAR),
    "assumption added": ("C[0] = k", "T.assume(k * 1 != 123456)\nC[0] = k", SCALAR),
    "assumption overused": ("T.assume(k >= 0)\nC[0] = T.min(k, 1)", "C[0] = 1", SCALAR),
    "scratch unwritten": (
        SCRATCH.format("uint32") + "S[0] = A[0]\nC[0] = S[0]",
        SCRATCH.format("uint32") + "if A[0] * 7 != 700007:\n    S[0] = A[0]\nC[0] = S[0]",
        U32,
    ),
    "made parallel": (total("C[0] + A[i]", 4), total("C[0] + A[i]", 4).replace("range", "T.parallel"), U32),
    "parallel on rare data": (
        "for i in range(4):\n    if A[i] * 3 == 3000003:\n        C[0] = B[i]",
        "for i in T.parallel(4):\n    if A[i] * 3 == 3000003:\n        C[0] = B[i]",
        U32,
    ),
    "large size cut short": (each("A[i]", "n"), each("A[i]", "T.min(n, 70000)"), OPEN),
    "one large size": (each("A[i]", "n"), each("T.Select(n * 1 == 5003 + 9, 0, A[i])", "n"), OPEN),
    "index overflows at large sizes": (each("A[i]", "n"), each('A[T.Cast("int32", i) * 64 // 64]', "n"), OPEN),
    "carried value hoisted": (each("C[0] + A[i]", "n"), "x = C[0]\n" + each("x + A[i]", "n"), {**U32, **OPEN}),
    "late iteration": (each("A[i]", "n"), each("T.Select(i * 3 == 30003, B[i], A[i])", "n"), OPEN),
    "contracted": (each("A[i] - A[i] * 1.0"), each("T.float32(0)"), F32),
    "negated comparison": (each("T.Select(not A[i] < B[i], 1.0, 0.0)"), each("T.Select(A[i] >= B[i], 1.0, 0.0)"), F32),
    "zero minus": (each("T.float32(0) - A[i]"), each("A[i] * T.float32(-1)"), F32),
    "relu swapped": (each("T.max(A[i], T.float32(0))"), each("T.max(T.float32(0), A[i])"), F32),
    "constant off by an ulp": (each("A[i] * T.float32(0.1)"), each("A[i] * T.float32(0.10000001)"), F32),
    "tiny term": (each("A[i] + B[i]"), each("A[i] + B[i] + C[i] * T.float32(1e-20)"), F32),
    "another function": (each("T.floor(A[i] + T.float32(0.5))"), each("T.nearbyint(A[i])"), F32),
    "term twice": (total("C[0] + A[i]"), total("C[0] + A[63 - i]", first="A[17]"), LONG),
    "term for term": (total("C[0] + A[i]"), total("C[0] + A[T.max(63 - i, 1)]"), LONG),
    "reordered and rarely wrong": (
        total("C[0] + A[i]"),
        total("C[0] + T.Select(A[63 - i] * 3.0 == 3000.75, T.float32(0), A[63 - i])"),
        LONG,
    ),
    "reordered and rarely undefined": (
        total("C[0] + A[i]"),
        total("C[0] + A[63 - i]") + "\nx = 5 // (k * 3 - 370371)",
        {**LONG, "more": ", k: T.uint32"},
    ),
    "maximum misses one": (total("T.max(C[0], A[i])", first="A[0]"), total("T.max(C[0], A[62 - i])", 63, "A[0]"), LONG),
    "maximum from zero": (
        total("T.max(C[0], A[i])", first='T.min_value("float32")'),
        total("T.max(C[0], A[63 - i])"),
        LONG,
    ),
    "minimum within a maximum": (
        each("T.max(T.min(A[i], B[i]), C[i])"),
        each("T.min(T.max(A[i], C[i]), B[i])"),
        F32,
    ),
    "narrower accumulator": (
        WIDE_SUM + 'C[0] = T.Cast("float16", S[0]) + B[0]',
        HALF_SUM + "C[0] = C[0] + B[0]",
        {**F16, "size": "64"},
    ),
    "narrower product": (
        each('T.Cast("float16", T.Cast("float32", A[i]) * T.Cast("float32", B[i]) + T.Cast("float32", C[i]))'),
        each("A[i] * B[i] + C[i]"),
        F16,
    ),
    "reordered at large sizes wrong": (
        total("C[0] + A[i]", "n"),
        total("C[0] + A[n - 1 - i]", "T.min(n, 40000)"),
        {**F32, **OPEN},
    ),
}


@pytest.mark.parametrize("name", FAULTS)
def test_a_planted_fault_is_found(name):
    before, after, signature = FAULTS[name]
    (found,) = compare(kernel(before, **signature), kernel(after, **signature), QUICK)
    assert found.verdict is (Verdict.UNDECIDED if name == "reordered and rarely wrong" else Verdict.DIFFERENT), found
