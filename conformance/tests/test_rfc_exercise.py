"""For each kind of seam: a program that exercises an entry, one that does not, and how the report names the entry."""

import pytest

from irtrial.cases import Case, Expect
from irtrial.cases.model import Query
from irtrial.evidence.designs.design import TODAY, Layer, read_extension
from irtrial.evidence.experiments import Session
from irtrial.runner import Options

HEAD = """\
from bufir import Extension, codes, ir, seams
from bufir.passes import function_pass
from irtrial import seams as harness
EXTENSION = Extension("x")
provide = EXTENSION.provide
"""
FIELD = "@ir.node\nclass Pooled(ir.Buffer):\n    pool: str = ''\nprovide(seams.FIELDS, ir.Buffer, Pooled)"
WIDEN = """\
class Widen(ir.Mutator):
    def visit_load(self, node):
        wide = [each if isinstance(each, ir.IntImm) else ir.Cast(each, dtype=ir.INT64) for each in node.indices]
        return node.relocated(node.buffer, tuple(wide), node.predicate)
provide(seams.PASSES, "widen", function_pass(lambda each: Widen().visit_function(each)))
provide(seams.PIPELINE, "widen", lambda names: [*names, "widen"])
"""
LOOP = "for i in range(2): A[i] = A[i]"


def case(body, **more):
    return Case(body, f'@T.prim_func\ndef main(A: T.Buffer((2,), "int32"), n: T.int32):\n    {body}\n', **more)


@pytest.mark.parametrize(
    ("source", "exercising", "change"),
    [
        (FIELD, case("B = T.alloc_buffer((1,), pool='sram')"), "adds `pool` to the fields of `Buffer`"),
        ("provide(seams.VERIFIER_RULES, ir.For, lambda *_: None)", case(LOOP), "adds a verifier rule for `For`"),
        (WIDEN, case(LOOP), "adds the pass `widen`"),
        (
            "provide(seams.PIPELINE, 'x', lambda names: [*names, 'simplify'])",
            case("A[0] = n - n"),
            "replaces the lowering at `c -O2`: with `simplify`",
        ),
        (
            "provide(seams.PROVERS, 'x', lambda goal, premises: True)",
            case("A[0] = T.Select(n < A[1], 1, 2)", passes=("simplify",)),
            "adds the prover `x`",
        ),
        (
            "provide(seams.ANALYSES, 'x', lambda function: True)",
            case("A[0] = n", expect=Expect(analysis=(Query("x", True),))),
            "adds the analysis `x`",
        ),
        (
            "provide(ir.TYPES, 'int4', ir.small_integer('int4', 4, True, 'ml_dtypes.int4'))",
            case("A[0] = T.Cast('int32', T.Cast('int4', n))"),
            "adds the type `int4`",
        ),
        (
            "provide(harness.OUTCOMES, codes.UNINITIALISED_READ, lambda domain, dtype: 0)",
            case("B = T.alloc_buffer((1,), 'int32'); A[0] = B[0]"),
            "replaces the undefined behaviour `uninitialised-read`, which now has a value",
        ),
    ],
    ids=["field", "rule", "pass", "pipeline", "prover", "analysis", "type", "outcome"],
)
def test_only_a_program_that_meets_the_entry_exercises_it(tmp_path, source, exercising, change):
    (file := tmp_path / "extension.py").write_text(HEAD + source)
    design, session = TODAY.under(Layer(file, read_extension)), Session(workers=1)
    uses = session.uses(design, [exercising, case("A[0] = 1")], Options(("explicit",), ("c -O2",)))
    assert [bool(each) for each in uses] == [True, False]
    assert change in [f"{each.action} {each.text}" for each in session.manifest(design).changes]
