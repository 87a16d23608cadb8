"""`--impl tvm`: the translation keeps a program's meaning, and each verdict on TVM is of the right kind."""

import sys
import textwrap
from importlib.util import find_spec
from pathlib import Path

import pytest

from bufir.errors import IRError
from bufir.script.parser.modules import as_typed
from irtrial import shipped
from irtrial.cases import Case, Expect, Tolerance, load
from irtrial.plugins.tvm import to_tvm
from irtrial.runner import Options, check_options, run_cases

needs_tvm = pytest.mark.skipif(find_spec("tvm") is None, reason="apache-tvm is not installed")
TVM = Options(impl="tvm")


def kernel(signature, body, returns=""):
    return f"@T.prim_func\ndef main({signature}){returns}:\n{textwrap.indent(textwrap.dedent(body).strip(), '    ')}\n"


INTS = 'A: T.Buffer((4,), "int32")'
FLOATS = 'A: T.Buffer((2,), "float32"), B: T.Buffer((2,), "float32")'

CALLS = """
@I.ir_module
class Module:
    @T.prim_func(private=True)
    def free(B: T.Buffer((2,), "int32"), n: T.int32) -> T.int32:
        assert n > 0, "n must be positive"
        B[1] = n
        return n * n

    @T.prim_func
    def main(A: T.Buffer((4,), "int32")):
        A[3] = Module.free(A.data, A[0])
"""

OLD_DIALECT = """
p = T.allocate([4], "int32", "global")
S = T.decl_buffer((4,), "int32", data=p)
for i in range(4):
    with T.block("copy"):
        v = T.axis.spatial(4, i)
        S[v] = A[3 - v]
A[0:4] = S[0:4]
"""

# Each is a program, its inputs, and its outputs.
TRANSLATED = {
    "old dialect": (kernel(INTS, OLD_DIALECT), {"A": [1, 2, 3, 4]}, {"A": [4, 3, 2, 1]}),
    "call": (CALLS, {"A": [3, 0, 0, 0]}, {"A": [3, 3, 0, 9]}),
    "view": (
        kernel('Raw: T.Buffer((4,), "uint8"), n: T.int32', 'V = T.view(Raw, n, (1,), "uint16")\nV[0] = T.uint16(258)'),
        {"Raw": 0, "n": 2},
        {"Raw": [0, 0, 2, 1]},
    ),
    "masked lanes are zero": (
        kernel(INTS, 'A[0:4] = A.vload([0], "int32x4", predicate=T.Ramp(0, 1, 4) < T.Broadcast(A[1], 4))'),
        {"A": [1, 2, 3, 4]},
        {"A": [1, 2, 0, 0]},
    ),
    "masked lanes are not read": (
        kernel(
            f"{INTS}, n: T.int32", 'A[0:4] = A.vload([n], "int32x4", predicate=T.Ramp(n, 1, 4) < T.Broadcast(4, 4))'
        ),
        {"A": [1, 2, 3, 4], "n": 2**28},
        {"A": [0, 0, 0, 0]},
    ),
    "scalar predicate": (
        kernel(INTS, "A.vstore([0], 7, predicate=A[1] > 0)\nA.vstore([1], 7, predicate=A[2] < 0)"),
        {"A": [1, 2, 3, 4]},
        {"A": [7, 2, 3, 4]},
    ),
    "wide unsigned scalars": (
        kernel("n: T.uint64", "return n ^ T.uint64(9223372036854775809)", " -> T.uint64"),
        {"n": 6},
        {"return": 2**63 + 7},
    ),
    "large float64 constant": (kernel("", "return T.float64(-1e300)", " -> T.float64"), {}, {"return": -1e300}),
    "overlap": (
        kernel(f'{INTS}, B: T.Buffer((2,), "int32")', "B[1] = 9"),
        {"A": [1, 2, 3, 4], "B": {"alias": "A", "byte_offset": 4}},
        {"A": [1, 2, 9, 4]},
    ),
    "strides and an offset": (
        kernel('A: T.Buffer((2, 2), "int32", strides=(1, 3), elem_offset=5)', "A[0, 1] = A[1, 0]"),
        {"A": [[1, 2], [3, 4]]},
        {"A": [[1, 3], [3, 4]]},
    ),
    "empty array": (
        kernel(f'{INTS}, E: T.Buffer((2, 0), "int32")', "A[0] = 7"),
        {"A": 0},
        {"A": [7, 0, 0, 0]},
    ),
    "vector elements": (
        kernel('A: T.Buffer((2,), "int32x2")', "A[0] = A[1]"),
        {"A": [[1, 2], [3, 4]]},
        {"A": [[3, 4], [3, 4]]},
    ),
    "allocation by columns": (
        kernel(INTS, 'S = T.alloc_buffer((2, 2), "int32", strides=(1, 9))\nS[A[0], A[0]] = 5\nA[3] = S[1, 1]'),
        {"A": [1, 2, 3, 4]},
        {"A": [1, 2, 3, 5]},
    ),
}


@needs_tvm
def test_what_tvm_spells_differently_keeps_its_meaning():
    cases = [
        Case(name, program, inputs=inputs, expect=Expect(outputs=outputs))
        for name, (program, inputs, outputs) in TRANSLATED.items()
    ]
    cases.append(Case("assert in a callee", CALLS, inputs={"A": 0}, expect=Expect(error="assertion-failed")))
    results = run_cases(cases, TVM)
    assert {result.id: result.message for result in results if result.status != "passed"} == {}
    assert all(result.runs[0].output_sha256 for result in results)


@needs_tvm
def test_the_regressions_flag_two_faults():
    cases = [case for case in load([shipped.CASES / "regressions"]) if case.id.startswith("faults/")]
    failures = {result.id: result.failure for result in run_cases(cases, TVM) if result.status != "passed"}
    assert failures.keys() == {"faults/guarded-division-not-hoisted", "faults/float-times-zero-minus-self"}
    assert "SIGFPE" in failures["faults/guarded-division-not-hoisted"].message
    assert failures["faults/float-times-zero-minus-self"].kind == "wrong-output"


@needs_tvm
def test_each_kept_disagreement_still_shows_and_is_documented():
    cases = load([shipped.CASES / "tvm"])
    manual = (Path(__file__).parents[2] / "docs" / "tvm.md").read_text()
    for case, result in zip(cases, run_cases(cases, TVM), strict=True):
        kinds = ["compile-failed"] if case.path.endswith("compile-failures.yaml") else ["wrong-output", "crash"]
        assert result.failure and result.failure.kind in kinds, (case.id, result.message)
        assert f"`{case.id.removeprefix('tvm/')}`" in manual


@needs_tvm
def test_what_tvm_lacks_is_unsupported():
    programs = [
        kernel(FLOATS, "B[0] = T.fmod(A[0], A[1])"),
        kernel(f"{INTS}, n: T.int32", "for i in T.vectorized(T.min(n, 4)):\n    A[i] = 0"),
        kernel(INTS, "A[0:4] = T.if_then_else(A[0:4] > 0, A[0:4], A[0:4] * 2)"),
    ]
    results = run_cases([Case(str(at), program) for at, program in enumerate(programs)], TVM)
    assert [result.status for result in results] == ["unsupported"] * 3
    assert "`fmod`" in results[0].message


@needs_tvm
def test_a_tolerance_excuses_a_formula_and_nothing_else():
    def case(body, inputs, outputs, tolerance):
        return Case("t", kernel(FLOATS, body), inputs={"A": inputs, "B": 0}, expect=Expect(outputs, tolerance))

    tanh, small = "B[0] = T.tanh(A[0])", {"B": [1e-5, 0]}
    loose, tight, none, elsewhere, plain = run_cases(
        [
            case(tanh, [1e-5, 0], small, Tolerance(rtol=0.1)),
            case(tanh, [1e-5, 0], small, Tolerance(rtol=1e-6)),
            case(tanh, [1e-5, 0], {}, None),
            case(f"{tanh}\nA[1] = A[1] - A[1]", [1e-5, float("inf")], small, Tolerance(rtol=0.1)),
            case("B[0] = A[0] + A[1] - A[0]", [2**24, 1], {"B": [0, 0]}, Tolerance(atol=2)),
        ],
        TVM,
    )
    assert loose.status == "passed"
    assert [each.failure.kind for each in (tight, none, elsewhere, plain)] == ["wrong-output"] * 4
    assert "`tanh` by a formula" in none.message
    assert "`A[1]`" in elsewhere.message


DOUBLES = 'D: T.Buffer((1,), "float64")'


@needs_tvm
def test_our_casts_and_expansions_do_not_hide_a_fault():
    wrong = [
        Case("copysign", kernel(DOUBLES, "D[0] = T.copysign(D[0], -1.0)"), inputs={"D": [3]}),
        Case("hypot", kernel(DOUBLES, "D[0] = T.hypot(D[0], 4.0)"), inputs={"D": [3]}),
        Case("fixed point", kernel(INTS, "A[0] = T.q_multiply_shift(7, 1073741824, 30, 2)")),
        Case("mask", kernel("n: T.int64", "return n & 0xFFFFFFFF", " -> T.int64"), inputs={"n": -1}),
        Case("downwards", kernel(INTS, "for i in range(3, 0, -1):\n    A[i] = i"), inputs={"A": 0}),
    ]
    right = [
        Case("typed", kernel(DOUBLES, "D[0] = T.hypot(D[0], T.float64(4.0))"), inputs={"D": [3]}),
        Case("half", kernel(f'{INTS}, H: T.Buffer((1,), "float16")', "A[0] = H[0] < 0.1"), inputs={"H": [0.1]}),
        Case("upwards", kernel(INTS, "for i in range(1, 4, 2):\n    A[i] = -(i - 2) * (i + 1)"), inputs={"A": 0}),
    ]
    statuses = {result.id: result.status for result in run_cases(wrong + right, TVM)}
    assert statuses == {case.id: "failed" if case in wrong else "passed" for case in wrong + right}


def test_a_phrase_is_printed_as_it_was_typed():
    body = (
        "x = T.meta_var(T.hypot(A[1], 4))\nB[0] = x + x\nB[1] = 1\nfor i in range(0, 2, 2):\n    A[i] = T.float32(0.1)"
    )
    module, wordings = as_typed(kernel(FLOATS, body))
    assert [line.strip() for line in to_tvm(module, wordings=wordings).splitlines()[-4:]] == [
        "B[0] = T.hypot(A[1], 4) + T.hypot(A[1], 4)",
        "B[1] = 1",
        "for i in T.serial(0, 2, step=2):",
        "A[i] = T.float32(0.1)",
    ]


HOSTILE = """
T.func_attr({"global_symbol": "MARK'\\")"})
S = T.alloc_buffer((1,), "int32", scope="MARK\\n")
assert A[0] > -9, "MARK {1}"
for i in T.serial(4, annotations={"pragma_import_llvm": "MARK", "pragma_unroll_explicit": "MARK"}):
    with T.attr({"pragma_import_c": "MARK"}):
        with T.sblock('b"):\\n    print(1) #'):
            T.sblock_attr({"MARK": 1})
            A[i] = i
"""


def test_no_string_of_a_program_reaches_tvm():
    module, wordings = as_typed("open('MARK')\n" + kernel(INTS, HOSTILE))
    text = to_tvm(module, wordings=wordings)
    assert "MARK" not in text
    assert "print(" not in text
    assert "A[i] = i" in text


@needs_tvm
@pytest.mark.parametrize("target", ["c -O2", "c", '{"kind": "llvm", "mcpu": "x"}', '{"kind": "llvm", "mcpuu": "x"}'])
def test_a_target_must_be_llvm(target):
    with pytest.raises(IRError) as caught:
        check_options(Options(impl="tvm", targets=(target,)))
    assert caught.value.code == "bad-target"


def test_a_missing_tvm_names_the_fix(monkeypatch):
    monkeypatch.setitem(sys.modules, "tvm", None)
    with pytest.raises(IRError, match=r"pip install 'irtrial\[tvm\]'"):
        check_options(TVM)
