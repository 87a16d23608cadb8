"""The specification and the suite cover each other."""

import json
import re

import pytest

from bufir.codes import codes_in
from irtrial import shipped, spec
from irtrial.cases import Case, CaseError, load
from irtrial.cli import main
from irtrial.oracle import UNDEFINED_CODES


@pytest.fixture(scope="module")
def suite():
    return load()


def test_the_command_lists_built_in_cases_for_every_clause(suite, tmp_path):
    assert main(["spec", "--json", str(tmp_path / "spec.json")]) == 0
    report = json.loads((tmp_path / "spec.json").read_text())
    cited = {clause["id"]: clause["cases"] for clause in report["clauses"]}
    assert report["format"] == 1
    assert all(cited.values())
    assert {case for cases in cited.values() for case in cases} <= {case.id for case in suite}
    assert "spec/int-floordiv/signs" in cited["int-floordiv"]


def test_the_command_fails_on_a_clause_without_a_case_and_on_a_citation_of_no_clause(monkeypatch, capsys):
    monkeypatch.setattr(spec, "load", lambda: [Case("typo", "", clauses=("int-flordiv",))])
    assert main(["spec"]) == 1
    errors = capsys.readouterr().err
    assert "case `typo` cites `int-flordiv`, which is no clause; did you mean `int-floordiv`?" in errors
    assert re.search(r"expressions\.md:\d+: no case cites `int-floordiv`", errors)


def test_clauses_are_anchored_headings_outside_code(tmp_path):
    text = "## Plain\n### Last {#c}\n### 1.10 B {#b}\n```text\n### No {#no}\n```\n### 1.9 A {#a}\n"
    (tmp_path / "one.md").write_text(text)
    assert [(each.id, each.title, each.line) for each in spec.clauses(tmp_path)] == [
        ("a", "A", 7),
        ("b", "B", 3),
        ("c", "Last", 2),
    ]
    (tmp_path / "two.md").write_text("### Again {#a}\n")
    with pytest.raises(CaseError, match="duplicate clause `a`"):
        spec.clauses(tmp_path)


def test_numbers_are_unique():
    numbers = [clause.number for clause in spec.clauses() if clause.number]
    assert len(numbers) == len(set(numbers)) > 50


def test_links_reach_their_clause():
    anchors = {(clause.path.resolve(), clause.id): clause.number for clause in spec.clauses()}
    for page in shipped.SPEC.rglob("*.md"):
        for text, name, anchor in re.findall(r"\[([^]\n]*)\]\(([\w./-]*\.md|(?=#))#?([\w-]*)\)", page.read_text()):
            target = (page.parent / name if name else page).resolve()
            if target.is_relative_to(shipped.SPEC.resolve()):
                assert (target, anchor) in anchors if anchor else target.is_file(), (page, text)
                assert not re.fullmatch(r"\d+\.\d+", text) or anchors[target, anchor] == text


def test_the_index_explains_every_code():
    listed = set(re.findall(r"^\| `([a-z-]+)` \|", (shipped.SPEC / "README.md").read_text(), re.MULTILINE))
    assert listed >= {*codes_in(), *UNDEFINED_CODES}


def test_each_code_that_a_clause_names_has_a_case_in_that_clause(suite):
    # No case file can spell these.
    codes = set(codes_in()) - {"foreign-node", "bad-argument", "unknown-pass"}
    # A program past the oracle's limits is unsupported, and so cannot pass.
    covered = {("undefined-behaviour", "limit-exceeded")}
    covered |= {(clause, case.expect.error) for case in suite for clause in case.clauses}
    assert codes <= {code for _, code in covered}
    for clause in spec.clauses():
        text = "\n".join(clause.path.read_text().splitlines()[clause.line :]).partition("\n#")[0]
        for code in codes.intersection(re.findall(r"`([a-z-]+)`", text)):
            assert (clause.id, code) in covered
