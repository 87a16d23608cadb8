"""Expectations about the IR, the analyses and the C."""

from dataclasses import replace

import pytest

from irtrial.cases import Case, CaseError, Expect, Query, analysis_mismatch, c_mismatch, ir_mismatch, loads

PROGRAM = """\
@T.prim_func
def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
    C = T.alloc_buffer((4,), "int32")
    for i in range(4):
        with T.block("copy"):
            v = T.axis.spatial(4, i)
            C[v] = A[v]
    for j in range(3):
        B[j + 1] = B[j] + C[j]
"""
C_TEXT = "for (int i = 0; i < 8; ++i) {\n  B[i] = A[i] * 2;\n}\n"


def expecting(**expect):
    return Case("c", PROGRAM, expect=Expect(**expect))


def test_ir_is_compared_up_to_names():
    module, other = expecting().parse(), Case("c", PROGRAM.replace("range(3)", "range(2)")).parse()
    assert ir_mismatch(expecting(ir=PROGRAM.replace("j", "k")), other, module) is None
    assert ir_mismatch(expecting(ir="unchanged"), module, expecting().parse()) is None
    for ir in (PROGRAM, "unchanged"):
        assert "+    for j in range(2):" in ir_mismatch(expecting(ir=ir), module, other)


def test_expected_ir_that_does_not_parse_is_malformed():
    [case] = loads("id: c\nprogram: x\nexpect:\n  ir: |\n    @T.prim_func\n    def main():\n        T.evaluate(y)\n")
    with pytest.raises(CaseError, match=r"7:20: .*undefined-name"):
        ir_mismatch(case, expecting().parse(), expecting().parse())


@pytest.mark.parametrize(
    "query",
    [
        Query("undefined_vars", ("i", "C", "A"), block="copy"),
        Query("undefined_vars", ("B", "C", "j"), loop="j"),
        Query("undefined_vars", ("A", "B")),
        Query("may_alias", True, buffers=("A", "B")),
        Query("may_alias", False, buffers=("A", "C")),
        Query("carries_dependence", False, loop="i"),
        Query("carries_dependence", True, loop="j"),
    ],
)
def test_analyses(query):
    wrong = query._replace(answer=not query.answer if isinstance(query.answer, bool) else query.answer[1:])
    assert analysis_mismatch(expecting(analysis=(query,)), expecting().parse()) is None
    assert query.analysis in analysis_mismatch(expecting(analysis=(query, wrong)), expecting().parse())


def test_an_unknown_block_is_malformed_unless_a_pass_could_have_removed_it():
    case = expecting(analysis=(Query("undefined_vars", (), block="cpy"),))
    with pytest.raises(CaseError, match="did you mean `copy`"):
        analysis_mismatch(case, case.parse())
    assert "no block" in analysis_mismatch(replace(case, passes=("simplify",)), case.parse())


@pytest.mark.parametrize(
    ("pattern", "present"),
    [("A[i]*2", True), ("for (...i < 8;", True), ("i < 8...for", False), ("for...B[i]", False), ("A.i.", False)],
)
def test_c_patterns(pattern, present):
    assert (c_mismatch(expecting(c_contains=(pattern,)), C_TEXT) is None) == present
    assert (c_mismatch(expecting(c_absent=(pattern,)), C_TEXT) is None) != present


def test_c_patterns_never_backtrack():
    assert c_mismatch(expecting(c_contains=("a..." * 500 + "b",)), "a" * 100_000)
