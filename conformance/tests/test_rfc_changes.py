"""RFCs that change the IR: what counts as exercising one, what refutes it, its impact, and the author's commands."""

import ast
import json
import sys
from pathlib import Path

import pytest

from irtrial import shipped
from irtrial.cases import loads
from irtrial.cli import main

SUITE = """\
cases:
  - id: plain
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[0] = A[1] + 1
    inputs: {A: [0, 1]}
    expect: {outputs: {A: [2, 1]}}
  - id: both
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), Ok: T.Buffer((1,), "bool")):
          Ok[0] = A[0] > 0 and A[1] > 0
    inputs: {A: [1, 0]}
    expect: {outputs: {Ok: [false]}}
  - id: guarded
    clauses: [logical]
    program: &guarded |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32"), Ok: T.Buffer((1,), "bool"), n: T.int32):
          A[0] = 5
          Ok[0] = n < 2 and A[n] > 0
    inputs: {A: 1, n: 2}
    expect: {outputs: {Ok: [false]}}
  - {id: guarded-too, clauses: [if], program: *guarded, inputs: {A: 1, n: 3}, expect: {outputs: {Ok: [false]}}}
  - id: divides
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[0] = T.truncdiv(A[0], A[1])
    inputs: {A: [6, 2]}
    expect: {outputs: {A: [3, 2]}}
"""
HEAD = (
    "from bufir import Extension, codes, ir, seams\nfrom irtrial import seams as harness\nEXTENSION = Extension('x')\n"
)
EAGER = """\
EXTENSION.provide(harness.MEANINGS, ir.And, lambda m, node: m.value(node.a) & m.value(node.b))
EXTENSION.provide(seams.LOWERING, ir.And, lambda node, _: ir.BitAnd(node.a, node.b))
"""
UNUSED_NODE = """\
@ir.node
class Nothing(ir.Stmt): pass
EXTENSION.provide(seams.STATEMENT_SYNTAX, "T.nothing", lambda phrase: Nothing())
EXTENSION.provide(seams.STATEMENT_PRINTING, Nothing, lambda node, out: out.line("T.nothing()"))
EXTENSION.provide(seams.LOWERING, Nothing, lambda node, _: ir.EMPTY)
EXTENSION.provide(harness.MEANINGS, Nothing, lambda m, node: None)
EXTENSION.provide(seams.VERIFIER_RULES, ir.Function, lambda node, around: None)
"""
NESTED_IFS = """\
cases:
  - id: nested-ifs
    program: |
      @T.prim_func
      def main(A: T.Buffer((3,), "int32")):
          B = T.alloc_buffer((4,), "int32")
          for i in T.vectorized(4):
              if i < 3:
                  if A[i] > 0:
                      B[i] = 1
          A[0] = B[1]
    inputs: {A: [0, 1, 0]}
    expect: {outputs: {A: [1, 1, 0]}}
"""
HOLDS_IT = """\
cases:
  - id: holds-it
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[0] = 1
          T.nothing()
          A[1] = A[0]
    expect: {outputs: {A: [1, 1]}}
"""


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch, tmp_path_factory):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path_factory.getbasetemp() / "rfc-cache"))
    monkeypatch.setattr("irtrial.cases.sources._load_built_in", lambda: [(Path("suite"), loads(SUITE))])
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr("irtrial.evidence.impact.examples.SECONDS", 3.0)


def propose(extension, *evidence, head="", **files):
    claims = [f"  - {{id: c{at}, claim: x, evidence: [{each}]}}" for at, each in enumerate(evidence)]
    text = "\n".join([head, "impact: {programs: 0}", "claims:", *(claims or ["  - {id: a, claim: x}"])])
    for name, content in {"rfc.md": "# P", "extension.py": HEAD + extension, "claims.yaml": text, **files}.items():
        Path("p", name).parent.mkdir(parents=True, exist_ok=True)
        Path("p", name).write_text(content)


def report(*options):
    assert main(["rfc", "report", "p", "--out", "out", *(options or ["--allow-code"])]) == 0
    return json.loads(Path("out/p.json").read_text())


def verdicts(data):
    return [claim["verdict"] for claim in data["claims"]]


def test_the_impact_of_a_changed_meaning():
    evidence = {
        "pass: {cases: [both]}": "supported",
        "pass: {cases: [plain]}": "not shown",  # it holds no `and`
        "pass: {cases: [both, guarded]}": "refuted",  # newly undefined
        "pass: {alternative: today, cases: [guarded]}": "supported",
        "impact: {miscompiles: none}": "refuted",
        "impact: {miscompiles: [vectorize]}": "supported",
        "impact: {miscompiles: [cse]}": "not shown",
        "impact: {breaks: intended}": "refuted",
    }
    propose(EAGER, *evidence, head="supersedes: [logical]", **{"cases/c.yaml": NESTED_IFS})
    data = report()
    assert verdicts(data) == list(evidence.values())
    impact = data["impact"]
    assert impact["changes"][0] == {"action": "replaces", "part": "oracle", "text": "the meaning of `And`"}
    assert [(each["effect"], each["kind"], each["clause"], each["pass"]) for each in impact["groups"]] == [
        ("surprise", "wrong-output", None, "vectorize"),
        ("surprise", "index-out-of-bounds", "if", None),
        ("intended", "index-out-of-bounds", "logical", None),
    ]
    example = impact["groups"][2]["example"]
    assert example["reduced"] and " and " in example["source"] and "= 5" not in example["source"]
    assert len(impact["costs"]["ratios"]) >= 3
    assert "| today | `explicit` | 1 of 1 |" in Path("out/p.md").read_text()
    assert main(["rfc", "update", "p", "--allow-code"]) == 0
    assert "compile time" not in Path("p/evidence.md").read_text()


def test_a_node_that_no_program_holds_supports_nothing():
    propose(UNUSED_NODE, "pass: {cases: ['*']}", "fuzz: {programs: 1, seed: 0}", "impact: {breaks: none}")
    data = report()
    assert verdicts(data) == ["not shown"] * 3
    assert [claim["evidence"][0]["exercised"] for claim in data["claims"]] == [0, 0, 0]
    assert "declares no effects" in data["impact"]["changes"][0]["text"]


def test_passes_that_hold_back_around_a_node_are_named():
    evidence = ["pass: {cases: [holds-it]}", "impact: {breaks: none, holds_back: [forward-stores]}"]
    evidence.append("fail: {alternative: today, cases: [holds-it], with: unsupported-construct}")
    propose(UNUSED_NODE, *evidence, **{"cases/c.yaml": HOLDS_IT})
    assert verdicts(report()) == ["supported"] * 3


def test_an_outcome_is_exercised_only_where_it_is_needed():
    wraps = "EXTENSION.provide(harness.OUTCOMES, codes.INTEGER_OVERFLOW, lambda d, dtype, exact: d.wrap(dtype, exact))"
    case = SUITE.partition("  - id: both")[0].replace("plain", "wraps").replace("[0, 1]", "[0, 2147483647]")
    case = case.replace("[2, 1]", "[-2147483648, 2147483647]")
    propose(wraps, "pass: {cases: [plain]}", "pass: {cases: [wraps]}", **{"cases/c.yaml": case})
    assert [claim["evidence"][0]["exercised"] for claim in report()["claims"]] == [0, 1]


def test_a_kernel_that_dies_refutes_and_counts_as_a_crash():
    by_zero = "EXTENSION.provide(seams.LOWERING, ir.Div, lambda n, _: ir.Div(n.a, ir.Sub(n.b, ir.IntImm(2))))"
    on = "alternative: zero, cases: [divides], targets: [c -fsanitize=undefined]"
    head = "alternatives: {zero: {summary: x, file: zero.py, base: today}}"
    propose(EAGER, f"pass: {{{on}}}", f"fail: {{{on}, with: crash}}", head=head, **{"zero.py": HEAD + by_zero})
    claims = report()["claims"]
    assert claims[0]["verdict"] == "refuted"
    assert claims[1]["evidence"][0]["items"][0]["outcome"] == "fails with `crash`, as claimed"


def test_the_change_runs_only_when_allowed(capsys):
    propose("open('executed', 'w').close()\n1 / 0", "pass: {cases: [plain]}")
    data = report("-j1")
    assert verdicts(data) == ["not shown"] and "--allow-code" in data["impact"]["headline"]
    assert main(["rfc", "update", "p"]) == 2
    assert not Path("executed").exists()
    assert main(["rfc", "check", "p", "--allow-code"]) == 2
    assert "p/extension.py:5: ZeroDivisionError" in capsys.readouterr().err


def test_commands_run_under_a_proposal(capsys):
    other = (
        "from extension import Nothing\n" + HEAD + "EXTENSION.provide(seams.LOWERING, Nothing, lambda *_: ir.Return())"
    )
    head = "alternatives: {leaves: {summary: x, file: alternatives/leaves.py}}"
    files = {"cases/c.yaml": HOLDS_IT, "alternatives/leaves.py": other}
    propose(UNUSED_NODE, "pass: {cases: [holds-it]}", head=head, **files)
    assert main(["run", "--rfc", "p", "--json", "results/with.json"]) == 0
    assert "6 passed" in capsys.readouterr().out
    assert main(["run", "p", "--rfc", "p", "--alternative", "leaves", "--target", "c -fsanitize=undefined"]) == 1
    assert "--rfc p --alternative leaves" in (output := capsys.readouterr().out) and "wrong-output" in output
    assert main(["show", "--rfc", "p", "-k", "holds-it"]) == 0
    assert "T.nothing()" in capsys.readouterr().out
    assert main(["run", "--rfc", "p", "--alternative", "leafs"]) == main(["run", "--alternative", "leaves"]) == 2
    assert main(["run", "p/cases", "--json", "results/without.json"]) == 1
    assert verdicts(report("--allow-code", "--results", "results")) == ["supported"]
    results = json.loads(Path("results/with.json").read_text())
    results["cases"][0]["status"] = "failed"
    Path("results/with.json").write_text(json.dumps(results))
    assert verdicts(report("--allow-code", "--results", "results")) == ["refuted"]


@pytest.mark.parametrize("kind", ["node", "representation", "meaning", "pass"])
def test_each_starter_runs(kind):
    from irtrial.evidence.scaffold import starter_files

    for name, text in starter_files("p", kind).items():
        Path("p", name).parent.mkdir(parents=True, exist_ok=True)
        text = text.replace("programs: 30", "programs: 0").replace(", clauses: [assert]", "")
        Path("p", name).write_text("".join(line for line in text.splitlines(True) if "- fuzz:" not in line))
    assert main(["rfc", "update", "p", "--allow-code"]) == 0
    evidence = Path("p/evidence.md").read_text()
    assert all(f"## `{claim}`\n\n**Supported.**" in evidence for claim in ("works", "is-needed"))


def test_the_seams_hold_other_proposals():
    folder = Path(__file__).with_name("extensions")
    assert main(["run", str(folder / "tvm_proposals.yaml"), "--extension", str(folder / "tvm_proposals.py")]) == 0


@pytest.mark.parametrize(
    "path", sorted(shipped.RFCS.rglob("*.py")), ids=lambda path: path.parent.name + "/" + path.name
)
def test_shipped_code_patches_nothing_and_uses_no_private_name(path):
    names = []
    for node in ast.walk(ast.parse(path.read_text())):
        match node:
            case ast.Attribute(attr=name) | ast.Name(id=name) | ast.FunctionDef(name=name) | ast.alias(name=name):
                names += name.split(".")
            case ast.ImportFrom(module=name):
                names += name.split(".")
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            assert ast.unparse(node.value) == "self"
    private = [name for name in names if name.startswith("_") and name.strip("_") and not name.endswith("__")]
    assert private == []
    assert {"install", "setattr", "register", "MonkeyPatch", "__dict__"}.isdisjoint(names)
