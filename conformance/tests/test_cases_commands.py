"""`irtrial init`, `schema` and `record`."""

import json
from pathlib import Path

import jsonschema
import pytest
import yaml
import yamlcore

from irtrial import shipped
from irtrial.cases import CaseError, load, loads
from irtrial.cli import main

KERNEL = """\
@T.prim_func
def main(A: T.Buffer((2,), "int32"), B: T.Buffer((2,), "int32")):
    for i in range(2):
        B[i] = A[i] * 2 + 0
"""
HEAD = "# top\ncases:\n  - id: double   # why\n    program: |\n" + "".join(f"      {x}\n" for x in KERNEL.splitlines())
GIVEN = HEAD + "    inputs: {A: [1,   2]}  # mine\n"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path / ".cache"))


def recorded(text, *options, status=0):
    Path("f.yaml").write_bytes(text.encode())
    assert main(["record", "f.yaml", *options]) == status
    return Path("f.yaml").read_bytes().decode()


def test_starters_pass_and_overwrite_nothing():
    Path("k.py").write_text("import tvm\n" + KERNEL)
    assert main(["init"]) == main(["init", "more/b.yaml"]) == main(["init", "k.yaml", "--from", "k.py"]) == 0
    assert main(["run", "."]) == 0
    Path("cases.yaml").write_text("mine")
    assert main(["init"]) == main(["init", "k.py"]) == 2
    assert Path("cases.yaml").read_text() == "mine"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", "    expect:\n      outputs:\n        B: [2, 4]\n"),
        ("\n# end\n", "    expect:\n      outputs:\n        B: [2, 4]\n\n# end\n"),
        ("    expect: {outputs: {B: [0, 0], A: [1,2]}} # x", "    expect: {outputs: {B: [2, 4], A: [1,2]}} # x"),
        ("    expect: {c: {absent: [x]}}\n", "    expect: {c: {absent: [x]}, outputs: {B: [2, 4]}}\n"),
        (
            "    expect:\n     outputs:\n       B:\n       - 1\n       - 2\n       - 3\n",
            "    expect:\n     outputs:\n       B: [2, 4]\n",
        ),
        ("    expect:\n      outputs:\n        B: []  # é\n", "    expect:\n      outputs:\n        B: [2, 4]  # é\n"),
        ("    expect: {outputs: {B: [2, 5]}, tolerance: {atol: 1}}\n", None),
        ("    expect: {error: recursion}\n", None),
    ],
)
@pytest.mark.parametrize("windows", [False, True])
def test_record_changes_only_the_values(before, after, windows):
    def saved(text):
        return "\ufeff" + text.replace("\n", "\r\n") if windows else text

    assert recorded(saved(GIVEN + before)) == saved(GIVEN + (after or before))


def test_record_writes_down_the_seeded_inputs_that_matter():
    [case] = loads(recorded(HEAD.rstrip()))
    assert list(case.inputs) == ["A"]
    assert case.expect.outputs == {"B": [2 * each for each in case.inputs["A"]]}
    [case] = loads(recorded(HEAD.replace("range(2)", "range(1)") + "    expect:\n      outputs: {B: 0}\n"))
    assert case.expect.outputs == {"B": [2 * case.inputs["A"][0], case.inputs["B"][1]]}


def test_record_ir():
    text = recorded(GIVEN + "    passes: [simplify]\n    expect:\n      ir: unchanged  # note\n", "--ir")
    assert "      ir: |  # note\n" in text
    assert "B[i] = A[i] * 2\n" in loads(text)[0].expect.ir
    assert recorded(text, "--ir") == text
    assert recorded(GIVEN + "    passes: [unroll]\n", "--ir").endswith("    expect:\n      ir: unchanged\n")


def test_record_leaves_an_undefined_case_and_does_the_others(capsys):
    bad = GIVEN.replace("double", "bad").replace("range(2)", "range(3)")
    text = recorded(bad + GIVEN.removeprefix("# top\ncases:\n"), status=1)
    assert [dict(case.expect.outputs) for case in loads(text)] == [{}, {"B": [2, 4]}]
    assert "f.yaml:8:" in capsys.readouterr().err


def test_record_with_anchors():
    base = GIVEN.replace("- id", "- &base\n    id") + "    expect: {outputs: {B: [2, 4]}, tolerance: {atol: 0.5}}\n"
    other = "  - <<: *base\n    id: other\n    inputs: {A: [3, 4]}\n"
    first, second = loads(recorded(base + other))
    assert (first.expect.outputs, second.expect.outputs) == ({"B": [2, 4]}, {"B": [6, 8]})
    assert second.expect.tolerance == first.expect.tolerance
    shared = (base + other).replace("[2, 4]", "[6, 8]")
    assert recorded(shared, status=2) == shared


def test_record_dry_run(capsys):
    assert recorded(GIVEN, "--dry-run") == GIVEN
    assert "+        B: [2, 4]" in capsys.readouterr().out


@pytest.fixture
def validator(capsys):
    assert main(["schema"]) == 0
    schema = json.loads(capsys.readouterr().out)
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


@pytest.mark.parametrize(
    "keys",
    [
        "tags: [a, 1]",
        "tags:",
        "expects: {}",
        "expect: {}",
        "passes: [simplify]",
        "passes: [simplfy]",
        "inputs: {A: [[nan, -inf]], B: {alias: A}, h: {dtype: int8, values: 1}}",
        "inputs: {B: {alias: A, dtype: int8}}",
        "schedule: [{set_scope: {block: B, write_index: 0, scope: local}}]",
        "schedule: [{set_scope: {block: B}}]",
        "expect: {error: recursion}",
        "expect: {error: recursio}",
        "expect: {error: recursion, outputs: {B: 1}}",
        "expect: {tolerance: {rtol: 1e-6}}",
        "expect: {outputs: {return: 1}, tolerance: {rtol: 1e-6}}",
        "expect: {outputs: {B: 1}, tolerance: {rtol: 1}}",
        "expect: {ir: unchagned}",
        "expect: {analysis: [{undefined_vars: [], loop: i}, {may_alias: true, buffers: [A, B]}]}",
        "expect: {analysis: [{undefined_vars: [], loop: i, block: B}]}",
        "expect: {c: {contains: [x], absent: [y]}}",
        "expect: {c: {absent: []}}",
    ],
)
def test_the_schema_agrees_with_the_loader(validator, keys):
    for text in (f"{HEAD}    {keys}\n", f"id: a\nprogram: b\n{keys}\n"):
        try:
            accepted = bool(loads(text))
        except CaseError:
            accepted = False
        assert validator.is_valid(yaml.load(text, yamlcore.CoreLoader)) == accepted


def test_the_schema_accepts_the_pass_cases_of_the_suite(validator):
    for path in sorted({case.path for case in load([shipped.CASES / "passes"])})[:4]:
        validator.validate(yaml.load(Path(path).read_text(), yamlcore.CoreLoader))
