"""The verdict that each kind of evidence gives, above all where it must not be "supported"."""

import json
import textwrap

import pytest

from irtrial.cli import main

CASES = """\
cases:
  - id: own/doubles
    tags: [good]
    clauses: [int-wrap]
    program: &doubles |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          for i in range(2):
              A[i] = A[i] * 2
    inputs: {A: [3, 4]}
    passes: [simplify]
    expect: {outputs: {A: [6, 8]}}
  - {id: own/untouched, tags: [good], program: *doubles}
  - {id: own/wrong, program: *doubles, inputs: {A: 1}, expect: {outputs: {A: 3}}}
  - id: own/undefined
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "int32")):
          A[2] = 1
  - id: own/unsupported
    program: |
      @T.prim_func
      def main(A: T.Buffer((2,), "float24")):
          A[0] = A[1]
"""
REPLACING = """\
from bufir import ir
from bufir.passes import PASSES, function_pass

class Rewrite(ir.Mutator):
    def visit_binary(self, node):
        return {}

def install(patch):
    PASSES.register("simplify", function_pass(lambda function: Rewrite().visit_function(function)))
"""
ALTERNATIVES = {
    "adds": REPLACING.format("ir.Add(node.a, node.b)"),
    "raises": REPLACING.format("node.no_such_field"),
    "idle": "def install(patch): pass",
    "unloadable": "import no_such_module",
    "mispatched": "import bufir.ir\ndef install(patch): patch.setattr(bufir.ir, 'no_such_name', 1)",
    "exits": "import os; os._exit(0)",
    "no_limit": "import bufir.target\ndef install(patch): patch.setattr(bufir.target, 'MAX_THREADS', 0)",
}
TESTS = """\
import pytest
import bufir.target

def test_limit(): assert bufir.target.MAX_THREADS > 0
@pytest.mark.parametrize("n", [1, 2])
def test_half(n): assert n == 1
def test_skipped(): pytest.skip("no")
@pytest.mark.xfail
def test_excused(): assert False
@pytest.fixture
def broken(): assert False
def test_broken_fixture(broken): pass
@pytest.fixture
def broken_after():
    yield
    assert False
def test_broken_teardown(broken_after): pass
"""


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, cache):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IRTRIAL_CACHE", str(cache))
    monkeypatch.setattr("irtrial.cases.sources._load_built_in", list)  # it takes longer to load than these to run
    files = {"rfc.md": "# Title\n", "cases/own.yaml": CASES, "tests/test_own.py": TESTS}
    files |= {f"alternatives/{name}.py": text for name, text in ALTERNATIVES.items()}
    for name, text in files.items():
        write(tmp_path / "p" / name, text)
    return tmp_path / "p"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def claim(folder, *evidence):
    """One claim for each text."""
    lines = ["alternatives:", *[f"  {name}: {{summary: x, file: alternatives/{name}.py}}" for name in ALTERNATIVES]]
    lines += ["impact: {programs: 0}"] * any((folder / each).exists() for each in ("passes", "encodings"))
    lines += ["claims:", *[f"  - {{id: c{at}, claim: x, evidence: [{each}]}}" for at, each in enumerate(evidence)]]
    write(folder / "claims.yaml", "\n".join(lines))


def judged(folder, *evidence, options=("--allow-code",)):
    claim(folder, *evidence)
    assert main(["rfc", "report", "p", "--out", "out", *options]) == 0
    return json.loads((folder.parent / "out/p.json").read_text())["claims"]


def assert_verdicts(folder, expected, **how):
    claims = judged(folder, *expected, **how)
    assert {text: each["verdict"] for text, each in zip(expected, claims, strict=True)} == expected
    return claims


def test_cases_that_must_pass(folder):
    expected = {
        "pass: {tags: [good]}": "supported",
        "pass: {clauses: int-wrap, targets: [c -O0, c -O2]}": "supported",
        "pass: {cases: [own/*], except: {cases: [own/wrong, own/un*]}}": "supported",
        "pass: {tags: [good], cases: [own/wrong]}": "refuted",
        "pass: {files: [cases/own.yaml]}": "refuted",
        "pass: {cases: [own/doubles, own/undefined]}": "not shown",
        "pass: {cases: [own/doubles, own/unsupported]}": "not shown",
        "pass: {tags: [good]}, pass: {cases: [own/undefined]}": "not shown",
        "pass: {cases: [own/undefined]}, pass: {cases: [own/wrong]}": "refuted",
    }
    assert_verdicts(folder, expected)


def test_an_alternative_must_fail_each_case_for_the_stated_reason(folder):
    fail = "fail: {{alternative: {}, cases: [own/{}], with: {}}}".format
    expected = {
        fail("adds", "doubles", "wrong-output"): "supported",
        fail("adds", "doubles", "wrong-output, saying: is 5, stage: simplify"): "supported",
        fail("adds", "doubles", "wrong-output, saying: is 99"): "not shown",
        fail("adds", "doubles", "wrong-output, stage: parse"): "not shown",
        fail("adds", "doubles", "wrong-ir"): "not shown",
        fail("adds", "doubles, own/untouched", "wrong-output"): "refuted",
        fail("idle", "doubles", "wrong-output"): "refuted",
        fail("idle", "wrong", "wrong-expectation"): "not shown",  # the design fails it too
        fail("raises", "doubles", "broken-pass"): "not shown",
        fail("unloadable", "doubles", "wrong-output"): "not shown",
        fail("mispatched", "doubles", "wrong-output"): "not shown",
        fail("exits", "doubles", "crash"): "not shown",
        "pass: {alternative: unloadable, cases: [own/doubles]}": "not shown",
        "pass: {alternative: adds, cases: [own/doubles], targets: [c -fsanitize=undefined]}": "refuted",
        "pass: {alternative: idle, cases: [own/doubles]}": "not shown",  # nothing shows that it ran
        "pass: {cases: [own/doubles], targets: [c -O1]}": "supported",  # no patch has outlived its run
    }
    unloadable = assert_verdicts(folder, expected)[9]["evidence"][0]
    assert unloadable["found"] == "`alternatives/unloadable.py` does not load."
    assert "no_such_module" in unloadable["detail"]


def test_tests_as_evidence(folder, monkeypatch):
    monkeypatch.setenv("PYTEST_ADDOPTS", "--collect-only")
    write(folder / "tests/test_unloadable.py", "import no_such_module\ndef test_it(): pass")
    write(folder / "tests/test_skipped.py", "import pytest\npytest.importorskip('no_such_module')\ndef test_it(): pass")
    write(folder / "tests/test_exits.py", "import pytest\ndef test_a(): pass\ndef test_b(): pytest.exit('', 0)")
    own = "tests: ['tests/test_own.py::test_{}']".format
    expected = {
        f"pass: {{{own('limit')}}}": "supported",
        f"pass: {{{own('half[1]')}}}": "supported",
        f"pass: {{{own('half')}}}": "refuted",
        **{
            f"pass: {{{own(name)}}}": "not shown"
            for name in ("skipped", "excused", "broken_fixture", "broken_teardown")
        },
        **{f"pass: {{tests: [tests/test_{name}.py]}}": "not shown" for name in ("unloadable", "skipped", "exits")},
        f"fail: {{alternative: no_limit, with: AssertionError, {own('limit')}}}": "supported",
        f"fail: {{alternative: no_limit, with: KeyError, {own('limit')}}}": "not shown",
        f"fail: {{alternative: idle, with: AssertionError, {own('limit')}}}": "refuted",
    }
    assert_verdicts(folder, expected)
    assert list(folder.rglob("__pycache__")) == list(folder.rglob(".pytest_cache")) == []


def test_code_runs_only_when_allowed(folder):
    write(folder / "study/slips/mine.py", "open('executed', 'w').close()")
    write(folder / "alternatives/idle.py", "open('executed', 'w').close()")
    needing = [
        "pass: {tests: [tests/test_own.py]}",
        "pass: {cases: [own/doubles], targets: [c -Wall]}",
        "fail: {alternative: idle, cases: [own/doubles], with: wrong-output}",
        "study: {claim: t0}",
    ]
    *withheld, plain = judged(folder, *needing, "pass: {cases: [own/doubles]}", options=())
    assert plain["verdict"] == "supported"
    for each in withheld:
        assert each["verdict"] == "not shown"
        assert "--allow-code" in each["evidence"][0]["found"]
    assert main(["rfc", "update", "p"]) == 2
    assert not (folder / "evidence.md").exists()
    assert not list(folder.parent.rglob("executed"))


def test_a_pass_runs_only_when_allowed(folder):
    write(folder / "passes/my_pass.py", "open('executed', 'w').close()\ndef my_pass(module): return module")
    write(folder / "cases/own.yaml", CASES + "  - {id: own/own-pass, program: *doubles, passes: [my-pass]}")
    needing = ["pass: {cases: [own/own-pass]}", "fuzz: {programs: 1, seed: 0, pass: my-pass}"]
    assert all("--allow-code" in each["evidence"][0]["found"] for each in judged(folder, *needing, options=()))
    assert not (folder.parent / "executed").exists()
    (found,) = judged(folder, needing[0])
    assert found["evidence"][0]["found"].endswith("No case exercised the proposal.")  # the pass is idle
    assert found["verdict"] == "not shown"
    assert (folder.parent / "executed").exists()


def test_a_pass_that_stands_in_for_the_lowering_is_never_left_out(folder):
    write(folder / "passes/flatten.py", "def flatten(module): return None")
    assert judged(folder, "pass: {cases: [own/doubles]}", options=())[0]["verdict"] == "not shown"
    assert judged(folder, "pass: {cases: [own/doubles]}")[0]["verdict"] == "refuted"


def test_a_failure_is_laid_on_its_own_target(folder):
    write(folder / "passes/jam_loops.py", "def jam_loops(module): return None")  # only -O3 runs it
    (found,) = judged(folder, "pass: {cases: [own/doubles], targets: [c -O0, c -O3]}")
    assert found["evidence"][0]["items"][0]["outcome"] == "fails with `broken-pass` on `c -O3`"
    assert "| proposed | `explicit` | 1 of 1 | 0 of 1 |" in (folder.parent / "out/p.md").read_text(encoding="utf-8")


def test_an_own_encoding(folder):
    source = "from dataclasses import replace\nfrom irtrial.plugins import pointer\n"
    write(folder / "encodings/my_pointer.py", source + "ENCODING = replace(pointer.ENCODING, name='my-pointer')")
    (found,) = judged(folder, "pass: {tags: [good], encodings: [explicit, my-pointer]}")
    assert found["evidence"][0]["found"] == (
        "2 of 2 cases passed. Identical C in each encoding: 2 of the 2 compiled. "
        "2 cases exercised the proposal: 2 held an access in `my-pointer`."
    )


def test_proofs(folder):
    write(folder / "passes/my_pass.py", "def my_pass(module): return module")
    bodies = {"drop_all": "()", "padded": "(*f.body.stmts, ir.Evaluate(ir.IntImm(1, dtype=ir.INT32)))"}
    for name, body in bodies.items():
        rewrite = f"{name} = function_pass(lambda f: ir.updated(f, body=ir.Seq({body})))"
        write(folder / f"passes/{name}.py", f"from bufir import ir\nfrom bufir.passes import function_pass\n{rewrite}")
    expected = {
        "proved: {tags: [good], pass: drop-all}": "refuted",
        "proved: {tags: [good], pass: padded}": "supported",
        "proved: {tags: [good], pass: my-pass}": "not shown",  # it changes no program
    }
    assert_verdicts(folder, expected)


def test_fuzzing(folder):
    assert_verdicts(folder, {"fuzz: {programs: 3, seed: 5}": "supported"})
    write(folder / "passes/my_pass.py", "def my_pass(module): return module")
    write(
        folder / "passes/drop_all.py",
        textwrap.dedent("""
        from bufir import ir
        from bufir.passes import function_pass
        drop_all = function_pass(lambda function: ir.updated(function, body=ir.Seq(())))
    """),
    )
    expected = {
        "fuzz: {programs: 3, seed: 5, pass: drop-all}": "refuted",
        "fuzz: {programs: 3, seed: 5, pass: my-pass}": "not shown",  # it changes no program
    }
    assert_verdicts(folder, expected)


def test_study_figures(folder, monkeypatch):
    from irtrial import study

    whole = study.load_study
    monkeypatch.setattr(study, "load_study", lambda folders: whole(folders).only(["is_pure"]))
    hooks = "study: {{figure: tasks.is_pure.arms.explicit.hooks, {}}}".format  # a store hook, and no other
    expected = {
        hooks("at_least: 1, at_most: 1, equals: 1"): "supported",
        hooks("above: 0, below: 1"): "refuted",
        hooks("below: {figure: tasks.is_pure.arms.explicit.tokens}"): "supported",
        "study: {figure: tasks, equals: 1}": "supported",
        "study: {figure: agreement.disagreements, equals: 0}": "not shown",  # there is no corpus
        "study: {claim: t0}": "not shown",  # no task ignores direction
    }
    assert_verdicts(folder, expected)


def result_file(path, *cases, **environment):
    rows = [
        {
            "id": name,
            "status": status,
            "message": "",
            "runs": [{"encoding": "explicit", "c_sha256": c, "output_sha256": out}],
        }
        for name, status, c, out in map(str.split, cases)
    ]
    for row in rows:
        row["runs"] = [run for run in row["runs"] if run["output_sha256"] != "-"]
    write(path, json.dumps({"format": 1, "environment": environment, "cases": rows}))


def test_same_outputs(folder):
    pairs = [
        (["a passed c o"], ["a passed other o", "new passed c o"], "supported"),
        (["a passed c o"], ["a passed c o"], "not shown"),  # two copies of one file
        (["a passed c o"], ["a passed c other"], "refuted"),
        (["a passed c o"], ["a failed c o"], "refuted"),
        (["a passed c o"], ["a passed c -"], "refuted"),
        (["a passed c o"], ["a unsupported c -"], "not shown"),
        (["a failed c o"], ["a failed c o"], "not shown"),
        (["a passed c o", "b passed c o"], ["a passed c o"], "not shown"),
        (["a passed c -"], ["a passed c -"], "not shown"),
    ]
    for at, (baseline, branch, _) in enumerate(pairs):
        result_file(folder / f"old{at}.json", *baseline)
        result_file(folder / f"new{at}.json", *branch)
    expected = {f"same_outputs: {{baseline: old{at}.json, branch: new{at}.json}}": p[2] for at, p in enumerate(pairs)}
    assert "the C differs for 1." in assert_verdicts(folder, expected)[0]["evidence"][0]["found"]


def test_a_failure_elsewhere_in_the_matrix_counts(folder):
    results = folder.parent / "results"
    result_file(results / "clang.json", "own/doubles failed c o", "own/untouched passed c o", python="3.13.1")
    result_file(results / "tvm.json", "own/untouched failed c o", impl="tvm")
    expected = {"pass: {cases: [own/doubles]}": "refuted", "pass: {cases: [own/untouched]}": "supported"}
    assert_verdicts(folder, expected, options=("--results", "results"))
    assert "| `results/clang.json` | today | 3.13.1 |  |  |  | 1 of 2 |" in (folder.parent / "out/p.md").read_text()


@pytest.mark.parametrize(
    ("evidence", "message"),
    [
        ("", "`evidence` is empty"),
        ("pass: {targets: [c]}", "selects nothing"),
        ("pass: {cases: []}", "`cases` is empty"),
        ("pass: {cases: [own/doubles, own/dubles]}", "did you mean `own/doubles`"),
        ("pass: {clauses: [view]}", "no case cites the clause `view`"),
        ("pass: {tags: [good], except: {tags: [good]}}", "leaves no case"),
        ("pass: {tags: [good], target: c}", "did you mean `targets`"),
        ("pass: {tags: [good], targets: [c -ffast-math]}", "would change what programs compute"),
        ("pass: {tags: [good], encodings: [unifed]}", "did you mean `unified`"),
        ("passes: {tags: [good]}", "did you mean `pass`"),
        ("pass: {tests: [tests/test_own.py::test_limits]}", "did you mean `test_limit`"),
        ("pass: {tests: [tests/test_none.py]}", "there is no file"),
        ("pass: {tests: [../test_outside.py]}", "not inside the RFC's folder"),
        ("pass: {tests: [tests/test_own.py], tags: [good]}", "cannot go with `tests`"),
        ("fail: {alternative: adds, tags: [good]}", "has no `with`"),
        ("fail: {alternative: add, tags: [good], with: crash}", "did you mean `adds`"),
        ("fail: {alternative: adds, tags: [good], with: internal-error}", "unknown failure"),
        ("fail: {alternative: adds, tests: [tests/test_own.py], with: ImportError}", "a slip in the alternative"),
        ("study: {figure: slips.tried}", "or a `figure` with"),
        ("same_outputs: {baseline: rfc.md, branch: ./rfc.md}", "the same file"),
        ("fuzz: {programs: 0, seed: 1}", "must be from 1"),
    ],
)
def test_malformed_evidence_is_refused_with_its_line(folder, capsys, evidence, message):
    claim(folder, evidence)
    assert main(["rfc", "check", "p", "--allow-code"]) == 2
    error = capsys.readouterr().err
    assert error.startswith(f"p/claims.yaml:{len(ALTERNATIVES) + 3}:")
    assert message in error
