"""Both versions of each pass do the same, so that their sizes can be compared."""

from pathlib import Path

import pytest
from designs import with_hooks, without_hooks

import bufir
from bufir import ir
from bufir.analysis.undefined import undefined_vars
from irtrial import shipped
from irtrial.cases import load

ZERO = """
@T.prim_func
def main(A: T.Buffer((6,), "int32"), k: T.int32):
    V = T.decl_buffer((2,), "int32", data=A.data, elem_offset=T.Add(k, 0))
    V[0] = 1
"""


@pytest.fixture(scope="module")
def functions():
    folders = [shipped.CASES / name for name in ("blocks", "definitions", "layout", "views")]
    cases = load([Path(__file__).parents[1] / "rfc.md", *folders])
    return [bufir.parse(ZERO).entry, *[case.parse().entry for case in cases if not case.expect.error]]


def test_undefined_variables(functions):
    for stmt in [stmt for function in functions for stmt in (function.body, *function.body.stmts)]:
        expected = sorted(var.name for var in undefined_vars(stmt))
        assert sorted(with_hooks.Undefined.names_in(stmt)) == expected
        assert sorted(without_hooks.Undefined.names_in(stmt)) == expected


@pytest.mark.parametrize("name", ["InlineConstants", "DropZeros"])
def test_rewrites(functions, name):
    results = [
        [str(ir.Module((getattr(design, name)().visit_function(function),))) for function in functions]
        for design in (with_hooks, without_hooks)
    ]
    assert results[0] == results[1] != [str(ir.Module((function,))) for function in functions]
