"""Case files as people write them, and as they mistype them."""

import math
import pickle
import subprocess
import sys
import textwrap

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bufir.errors import Span
from irtrial import shipped
from irtrial.cases import Case, CaseError, Expect, Query, Tolerance, dumps, load, load_file, loads
from irtrial.cases.yaml import document, tree

PROGRAM = '@T.prim_func\ndef main(A: T.Buffer((2,), "float32")):\n    A[0] = A[1]\n'
HEAD = "cases:\n  - id: copy\n    program: |\n" + textwrap.indent(PROGRAM, " " * 6)


def with_keys(text):
    """The extra keys start on line 7."""
    return HEAD + textwrap.indent(text, " " * 4) + "\n"


def refusal(text):
    with pytest.raises(CaseError) as caught:
        loads(text, "f.yaml")
    return caught.value


@pytest.mark.parametrize(
    ("keys", "line", "words"),
    [
        ("expects: {error: recursion}", 7, "did you mean `expect`"),
        ("Expect: {error: recursion}", 7, "did you mean `expect`"),
        ("expect:\noutputs: {A: [1, 1]}", 8, "goes under `expect`"),
        ("  expect: {outputs: {A: [1, 1]}}", 7, "`expect:` is inside the text of `program`"),
        ("description: |\n  Text.\n  passes: [simplify]", 9, "indent it less"),
        ("description: >\n  Text.\n  expect:\n    error: recursion", 7, "indent it less"),
        ("tags:\xa0[a]\ndescription: b", 8, "no-break space"),
        ("expect:", 7, "`expect` is empty"),
        ("expect: {}", 7, "`expect` is empty"),
        ("expect:\n  outputs:", 8, "`outputs` is empty"),
        ("expect: {outputs: {}}", 7, "`outputs` is empty"),
        ("expect:\n  outputs:\n    A: ~", 9, "`A` is empty"),
        ("expect:\n  outputs: {A: 1}\n  outputs: {A: 2}", 9, "duplicate key `outputs`"),
        ("expect: {error: division-by-0}", 7, "did you mean `division-by-zero`"),
        ("expect: {error: broken-pass}", 7, "unknown error code"),
        ("inputs: {A:3}", 7, "space after the colon"),
        ("inputs: {A: (3, 6)}", 7, "square brackets"),
        ("expect: {error: }", 7, "`error` is empty"),
        ("expect: {error: recursion, outputs: {A: 1}}", 7, "`outputs` cannot be checked"),
        ("expect: {error: recursion, c: {absent: [x]}}", 7, "`c` cannot be checked"),
        ("expect: {tolerance: {rtol: 0.1}}", 7, "there are none"),
        ("expect: {outputs: {A: 1}, tolerance: {atol: .inf}}", 7, "finite"),
        ("expect: {outputs: {A: 1}, tolerance: {atol: nan}}", 7, "finite"),
        ("expect: {outputs: {A: 1}, tolerance: {atol: -1}}", 7, "negative"),
        ("expect: {outputs: {A: 1}, tolerance: {rtol: 1e6}}", 7, "1 or more"),
        ("expect: {outputs: {A: 1}, tolerance: {rtol: true}}", 7, "number"),
        ("expect: {outputs: {A: 1}, tolerance: {rtol:0.1}}", 7, "space after the colon"),
        ("expect: {ir: unchanged}", 7, "cannot fail"),
        ("passes: [simplify]\nexpect: {ir: unchaged}", 8, "`unchaged`"),
        ("expect: {c: {contains: ['...']}}", 7, "matches everything"),
        ("expect: {c: {contains: []}}", 7, "empty"),
        ("expect: {c: {contains: [x], absent: [x]}}", 7, "both"),
        ("expect: {analysis: [{block: B}]}", 7, "one of"),
        ("expect: {analysis: [{undefined_vars: [], block: B, loop: i}]}", 7, "not both"),
        ("expect: {analysis: [{may_alias: no, buffers: [A, A]}]}", 7, "`true` or `false`"),
        ("expect: {analysis: [{may_alias: true, buffers: [A]}]}", 7, "two buffers"),
        ("passes:\n  - simplify\n  - unrol", 9, "did you mean `unroll`"),
        ("passes:", 7, "`passes` is empty"),
        ("passes: simplify", 7, "must be a list"),
        ("schedule: [{set_scop: {}}]", 7, "did you mean `set_scope`"),
        ("schedule: [{set_scope: {block: B, scope: local}}]", 7, "no `write_index`"),
        ("inputs: {A: {alais: B}}", 7, "did you mean `alias`"),
        ("inputs: {A: !!python/object/apply:os.getpid []}", 7, "tag"),
        ("inputs: {A: &a [*a]}", 7, "anchor"),
        ("inputs: {<<: 3}", 7, "`<<` takes"),
        ("inputs:\n\tA: 1", 8, "tabs"),
        ("description: a: b", 7, "quotes"),
        ("description: a\0b", 7, "U+0000"),
    ],
)
def test_a_slip_is_refused_on_its_line(keys, line, words):
    error = refusal(with_keys(keys))
    assert error.place[:2] == ("f.yaml", line)
    assert words in str(error)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "empty"),
        ("# nothing\n", "empty"),
        ("cases:\n", "empty"),
        (f"```yaml\n{HEAD}```\n", "Markdown fence"),
        ("cases: []\n", "empty"),
        (HEAD.replace("cases:", "case:"), "did you mean `cases`"),
        (HEAD.replace("cases:\n", ""), "put `cases:`"),
        ("format: 2\n" + HEAD, "only format 1"),
        (HEAD + "---\n" + HEAD, "second YAML document"),
        (HEAD + HEAD.removeprefix("cases:\n"), "duplicate id `copy`; it is first used at f.yaml:2"),
        (HEAD.replace(" |", ""), "`program: |`"),
        (HEAD.replace("id: copy", 'id: "a\\nb"'), "one line"),
    ],
)
def test_a_file_of_the_wrong_form_is_refused(text, words):
    assert words in str(refusal(text))


@pytest.mark.parametrize("name", ["007", "1.10", "true", "null", "1e3", "2024-01-02", "0x1f", "NO"])
def test_names_are_text_however_they_look(name):
    [case] = loads(with_keys(f"tags: [{name}]\ninputs: {{{name}: 1}}").replace("copy", name))
    assert (case.id, case.tags, list(case.inputs)) == (name, (name,), [name])


def test_numbers_are_read_as_yaml_1_2_and_as_numpy_prints_them():
    [case] = loads(with_keys("inputs: {A: [1e-6, 010, 0x1f, 1., -inf, .inf, Infinity, True, 1:30, 1e999, -0, NaN]}"))
    *values, zero, nan = case.inputs["A"]
    assert values == [1e-6, 10, 31, 1.0, -math.inf, math.inf, math.inf, True, "1:30", "1e999"]
    assert math.copysign(1, zero) == -1
    assert math.isnan(nan)


def test_anchors_and_merges():
    text = HEAD.replace("- id", "- &base\n    id") + "    tags: [a]\n  - {id: other, tags: [b], <<: [*base, *extra]}\n"
    _, other = loads("x-shared: &extra {description: Shared., tags: [c]}\n" + text)
    assert (other.id, other.tags, other.program, other.description) == ("other", ("b",), PROGRAM, "Shared.")
    assert other.locate(Span(3, 4, 3, 8))[1:] == (8, 11)


def test_one_path_needs_no_list(tmp_path, monkeypatch):
    (tmp_path / "f.yaml").write_text(HEAD)
    monkeypatch.chdir(tmp_path)
    assert load("f.yaml") == load(tmp_path) == [Case("copy", PROGRAM)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_as_windows_saves_it(tmp_path, encoding, newline):
    (tmp_path / "f.yaml").write_text(HEAD, encoding, newline=newline)
    [case] = load([tmp_path])
    assert case == Case("copy", PROGRAM)
    assert case.locate(Span(3, 4, 3, 8))[1:] == (6, 11)


def test_bytes_that_are_not_text(tmp_path):
    (tmp_path / "f.yaml").write_bytes(HEAD.encode() + b"    description: caf\xe9 noir\n")
    with pytest.raises(CaseError, match=r"f\.yaml:7:1: .*UTF-8"):
        load([tmp_path])


def test_spans_in_other_kinds_of_scalar():
    span = Span(2, len("é = ".encode()), 2, 9)
    assert loads("id: a\nprogram: |\n\n   é = x\n")[0].locate(span)[1:] == (4, 8)
    assert loads('id: a\nprogram: "\\né = x"\n')[0].locate(span)[1:] == (2, 1)


def test_limits(tmp_path, monkeypatch):
    levels = ["&a0 [1, 1]", *(f"&a{n + 1} [*a{n}, *a{n}]" for n in range(40))]
    chain = ["&a0 []", *(f"&a{n + 1} [*a{n}]" for n in range(100))]
    for value in ("[" * 100_000, f"[{', '.join(levels)}]", f"[{', '.join(chain)}]"):
        assert "limit" in str(refusal(with_keys(f"inputs: {{A: {value}}}")))
    for name, value in (("MAX_VALUES", "1"), ("MAX_STRUCTURES", "[]")):
        with monkeypatch.context() as patch:
            patch.setattr(tree, name, 20)
            assert "limit of 20" in str(refusal(with_keys(f"inputs: {{A: [{f'{value},' * 30}]}}")))
    monkeypatch.setattr(document, "MAX_FILE_BYTES", 50)
    (tmp_path / "f.yaml").write_text(HEAD)
    with pytest.raises(CaseError, match="limit"):
        load([tmp_path])


def test_loading_is_light_and_leaves_pyyaml_alone():
    script = f"""
import copy, sys, yaml
classes = [yaml.BaseLoader, yaml.SafeLoader, yaml.Loader, yaml.SafeDumper]
state = lambda: [copy.deepcopy((c.yaml_implicit_resolvers, list(getattr(c, "yaml_constructors", ())))) for c in classes]
before = state()
from irtrial.cases import loads
assert loads({with_keys("inputs: {A: 1e-6}")!r})[0].inputs == {{"A": 1e-6}}
assert state() == before and yaml.safe_load("[NO, 1e-6]") == [False, "1e-6"]
assert "numpy" not in sys.modules and "bufir.ir" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_folders_and_kernel_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    two = "import tvm\n" + PROGRAM + PROGRAM.replace("main", "other")
    for name, text in {"a/k.py": two, "b/k.py": PROGRAM, "b/x.py": "print(1)", "c.YML": HEAD, ".git/x.yml": ""}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "a/loop").symlink_to(tmp_path)
    cases = load([".", "b/k.py"])
    assert [case.id for case in cases] == ["copy", "a/k.py:main", "a/k.py:other", "b/k.py:main"]
    assert (cases[2].place.line, cases[2].parse().entry.name) == (6, "other")
    assert pickle.loads(pickle.dumps(cases))[2].place == cases[2].place
    (tmp_path / "empty").mkdir()
    (tmp_path / "d.yaml").write_text(HEAD)
    for paths, words in (
        (["b/x.py"], "no kernel"),
        (["b", "empty"], "no cases"),
        (["gone"], "cannot read"),
        (["."], "duplicate id"),
    ):
        with pytest.raises(CaseError, match=words):
            load(paths)


def test_each_kernel_of_a_module_is_a_case(tmp_path):
    bodies = {"main": "M.helper()", "helper": "T.evaluate(0)", "other": "T.evaluate(1)"}
    functions = [f"    @T.prim_func\n    def {name}():\n        {body}\n" for name, body in bodies.items()]
    for count, kernels in ((2, {"M": "main"}), (3, {"M.main": "main", "M.other": "other"})):
        (tmp_path / "m.py").write_text("@I.ir_module\nclass M:\n" + "".join(functions[:count]))
        assert {case.id.rpartition(":")[2]: case.parse().entry.name for case in load([tmp_path])} == kernels


def test_the_built_in_suite_has_the_examples_of_the_spec(tmp_path, monkeypatch):
    for name in ("CASES", "SPEC"):
        (tmp_path / name).mkdir()
        monkeypatch.setattr(shipped, name, tmp_path / name)
    (shipped.CASES / "a.yaml").write_text(HEAD)
    (shipped.SPEC / "a.md").write_text(f"# Title\n```yaml\nother: 1\n```\n```yaml\n{HEAD.replace('copy', 'spec')}```\n")
    assert [(case.id, case.place.line) for case in load()] == [("copy", 2), ("spec", 7)]
    assert load_file(shipped.SPEC / "a.md")[0].locate(Span(3, 4, 3, 8))[1:] == (11, 11)


def test_every_key_survives_a_dump():
    expect = Expect(
        {"A": [[1.5] * 40] * 2, "return": 3},
        Tolerance(1e-6, 0),
        ir=PROGRAM,
        analysis=(Query("undefined_vars", (), block="1"), Query("may_alias", False, buffers=("A", "B"))),
        c_contains=("for (...; i < 8;",),
        c_absent=("%",),
    )
    step = {"transform_layout": {"block": "B", "buffer": ["write", 0], "index_map": "lambda i, j: (j, i)"}}
    inputs = {"A": list(range(-200, 0)), "B": {"alias": "A"}, "true": True}
    cases = [
        Case("1.10", PROGRAM, "Says: so.", ("t",), ("c",), inputs, (step,), ("simplify",), expect),
        Case("b", PROGRAM, expect=Expect(error="recursion")),
    ]
    text = dumps(cases)
    assert loads(text) == cases
    assert max(map(len, text.splitlines())) <= 120
    assert "program: |\n" in text


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text(st.one_of(st.sampled_from("\n\t #:'\"\\|a"), st.characters(codec="utf-8"))).filter(str.strip))
def test_any_text_survives_a_dump(text):
    assert loads(dumps([Case("a", text)]))[0].program == text


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_floats_survive_a_dump(dtype):
    values = np.random.default_rng(0).integers(0, 256, 8000, np.uint8).view(dtype)
    values = np.append(values[~np.isnan(values)], np.array([-0.0, np.inf, -np.inf], dtype))
    [case] = loads(dumps([Case("a", PROGRAM, inputs={"A": values})]))
    assert np.array(case.inputs["A"], dtype).tobytes() == values.tobytes()
