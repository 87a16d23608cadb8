"""Checks and comparisons of programs that return, loop on a condition, or use the rarer operators."""

import textwrap

import pytest

from irtrial.cases import Case
from irtrial.equiv import Options, Verdict, compare
from irtrial.runner import run_cases

CALLER = """
@I.ir_module
class Module:
    @T.prim_func(private=True)
    def place(x: T.int32) -> T.int32:
{}

    @T.prim_func
    def main(I: T.Buffer((1,), "int32"), B: T.Buffer((8,), "int32")):
        B[Module.place(I[0])] = 1
"""


def lines(body, depth):
    return textwrap.indent(body.replace("; ", "\n"), "    " * depth)


@pytest.mark.parametrize(
    "body",
    ["if x == 4321:;   return {}; return 0", "for k in range(4):;   if x == 4321 + k:;     return {}; return 0"],
    ids=["from a branch", "from a loop"],
)
def test_an_index_that_a_function_returns_is_checked(body):
    bad, good = run_cases([Case(str(last), CALLER.format(lines(body.format(last), 2))) for last in (8, 7)])
    assert bad.failure.code == "index-out-of-bounds"
    assert good.ok and good.shown.safety == "proved"


def function(body, dtype, returns):
    params = f'A: T.Buffer((2,), "{dtype}"), C: T.Buffer((2,), "{dtype}")'
    return f"@T.prim_func\ndef main({params}){f' -> T.{dtype}' * returns}:\n{lines(body, 1)}\n"


COUNT = "k = T.alloc_buffer((1,), 'int32'); k[0] = 0; while k[0] < 2:;   C[k[0]] = {};   k[0] = k[0] + 1"
ALL_BUT_ONE = "T.Select(A[0] * 7 == 86419753, {0} + 1, {0})"
# The type; a program; one that means the same; one that differs on few inputs.
TRIPLES = {
    "returned": (
        "int32",
        "if A[0] > 0:;   return A[1]; return 0",
        "return T.Select(A[0] <= 0, 0, A[1])",
        "return T.Select(A[0] <= 0 or A[0] == 123456789 - A[1] % 2, 0, A[1])",
    ),
    "while": (
        "uint32",
        "for i in range(2):;   C[i] = A[i] * 2",
        COUNT.format("A[k[0]] + A[k[0]]"),
        COUNT.format(ALL_BUT_ONE.format("A[k[0]] + A[k[0]]")),
    ),
    "shift": (
        "uint32",
        "C[0] = A[0] >> (A[1] & 7)",
        "C[0] = A[0] >> A[1] % 8",
        f"C[0] = {ALL_BUT_ONE.format('(A[0] >> A[1] % 8)')}",
    ),
    "magnitude": (
        "int16",
        "C[0] = T.abs(A[0] // T.int16(2))",
        "C[0] = T.max(A[0] // T.int16(2), T.int16(0) - A[0] // T.int16(2))",
        "C[0] = T.abs(T.truncdiv(A[0], T.int16(2)))",
    ),
    "unequal": (
        "float32",
        "C[0] = T.Select(A[0] != A[1], 1.0, 2.0)",
        "C[0] = T.Select(A[0] == A[1], 2.0, 1.0)",
        "C[0] = T.Select(A[0] < A[1] or A[0] > A[1], 1.0, 2.0)",
    ),
}


@pytest.mark.parametrize("name", TRIPLES)
def test_only_the_same_program_is_proved(name):
    dtype, *bodies = TRIPLES[name]
    before, right, wrong = [function(body, dtype, "return" in body) for body in bodies]
    verdicts = [compare(before, after)[0].verdict for after in (right, wrong)]
    assert verdicts == [Verdict.PROVED, Verdict.DIFFERENT]


def test_a_long_maximum_that_is_padded_with_zero_differs():
    program = "@T.prim_func\ndef main(A: T.Buffer((64, 1024), 'float32'), C: T.Buffer((64,), 'float32')):\n"
    program += lines("for i in range(64):;   C[i] = A[i, 0];   for j in range({}):;     C[i] = T.max(C[i], {})", 1)
    padded = program.format(1027, "T.if_then_else(j < 1024, A[i, j], T.float32(0))")
    assert compare(program.format(1024, "A[i, j]"), padded, Options(inputs=3))[0].verdict is Verdict.DIFFERENT


def test_an_allowance_is_needed_if_any_size_breaks_the_promise():
    program = "@T.prim_func\ndef main(A: T.Buffer(('n',), 'int32')):\n"
    program += lines("n = T.int32(); for i in T.parallel(n):;   A[i % {}] = i", 1)
    cases = [Case(name, program.format(period), allow=("data-race",)) for name, period in (("a", 500), ("b", "n"))]
    needed, idle = run_cases(cases)
    assert needed.ok
    assert "keeps that promise" in idle.message
