"""`irtrial rfc new`, `update` and `check`, and the RFCs that ship."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

from irtrial import shipped
from irtrial.cli import main

VIEWS = str(shipped.RFCS / "0004-view-semantics")
PASSING = "claims:\n  - {id: computes-the-same, claim: It works., evidence: [pass: {files: [cases/*]}]}\n"


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def proposal(monkeypatch):
    monkeypatch.setattr("irtrial.cases.sources._load_built_in", list)
    assert main(["rfc", "new", "mine"]) == 0
    return Path("rfcs/0001-mine")


def test_a_new_proposal_shows_nothing_and_is_up_to_date(proposal, capsys):
    assert main(["rfc", "check", "rfcs"]) == 0
    assert "0001-mine: 3 not shown (up to date)" in capsys.readouterr().out
    headings = re.findall(r"^## (.*)", (proposal / "rfc.md").read_text(), re.MULTILINE)
    assert headings == ["Summary", "Motivation", "Design", "Drawbacks", "Alternatives", "Prior art", "Open questions"]


def test_new_numbers_proposals_and_overwrites_none(proposal):
    (proposal / "rfc.md").write_text("my work")
    assert [main(["rfc", "new", name]) for name in ("mine", "0001-mine", "next", "docs/third", "a b")] == [
        2,
        2,
        0,
        0,
        2,
    ]
    assert sorted(os.listdir("rfcs")) == ["0001-mine", "0002-next"]
    assert Path("docs/third/claims.yaml").is_file()
    assert (proposal / "rfc.md").read_text() == "my work"


def test_a_report_lists_each_kernel_of_a_module(proposal):
    kernel = '    @T.prim_func\n    def {}(A: T.Buffer((1,), "int32")):\n        A[0] = 1\n'
    (proposal / "cases/two.py").write_text(f"@I.ir_module\nclass Module:\n{kernel.format('a')}{kernel.format('b')}")
    (proposal / "claims.yaml").write_text(PASSING)
    assert main(["rfc", "report", "rfcs", "--out", "out"]) == 0
    programs = json.loads(Path("out/0001-mine.json").read_text())["programs"]
    assert {"cases/two.py:Module.a", "cases/two.py:Module.b"} <= programs.keys()


def test_check_notices_a_changed_verdict_or_figure(proposal, capsys):
    (proposal / "claims.yaml").write_text(PASSING)
    assert [main(["rfc", command, "rfcs"]) for command in ("check", "update", "check")] == [1, 0, 0]
    evidence, cases = proposal / "evidence.md", proposal / "cases/cases.yaml"
    evidence.write_bytes(b"\xef\xbb\xbf" + evidence.read_bytes().replace(b"\n", b"\r\n"))
    assert main(["rfc", "check", "rfcs"]) == 0
    (proposal / "cases/more.yaml").write_text(cases.read_text().replace("row-sums", "more"))
    assert main(["rfc", "check", "rfcs"]) == 1
    assert "2 of 2 cases passed" in capsys.readouterr().out
    (proposal / "cases/more.yaml").unlink()
    cases.write_text(cases.read_text().replace("[6, ", "[7, "))
    assert main(["rfc", "check", "rfcs"]) == 1
    assert "error[wrong-expectation]" in capsys.readouterr().out
    assert main(["rfc", "report", "rfcs", "--out", "out"]) == 0
    assert "differ from the committed" in Path("out/0001-mine.md").read_text()


def test_evidence_is_the_same_from_any_folder(proposal, tmp_path, monkeypatch):
    (proposal / "claims.yaml").write_text(PASSING)
    (proposal / "cases/k.py").write_text('@T.prim_func\ndef f(A: T.Buffer((1,), "int32")):\n    A[1] = 0\n')
    assert main(["rfc", "update", str(tmp_path / "rfcs")]) == 0
    assert "`cases/k.py:f`" in (proposal / "evidence.md").read_text()
    monkeypatch.chdir(proposal)
    assert main(["rfc", "check", "."]) == main(["rfc", "check", "claims.yaml"]) == 0


def test_no_rfc_is_passed_over(proposal, capsys):
    assert main(["rfc", "new", "other"]) == 0
    (proposal / "claims.yaml").rename(proposal / "claims.yml")
    Path("empty").mkdir()
    assert [main(["rfc", "check", path]) for path in ("rfcs", "empty", "missing")] == [2, 2, 2]
    assert "0001-mine/claims.yaml" in capsys.readouterr().err


def test_prose_cannot_cite_a_claim_that_does_not_exist(proposal, capsys):
    (proposal / "rfc.md").write_text("# Mine\n\nIt [is needed](evidence.md#is-neded).\n")
    assert main(["rfc", "check", "rfcs"]) == 2
    assert "rfc.md:3:1: a link cites `is-neded`, which is no claim; did you mean" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["rfc.md", "evidence.md"])
def test_a_link_out_of_the_folder_is_neither_shown_nor_written(proposal, name):
    (private := Path("private.txt").absolute()).write_text("private")
    (proposal / name).unlink()
    (proposal / name).symlink_to(private)
    assert main(["rfc", "update", "rfcs"]) == main(["rfc", "report", "rfcs", "--out", "out"]) == 2
    assert private.read_text() == "private"


def test_a_faulty_compiler_fails_the_check(tmp_path, monkeypatch, capsys):
    assert main(["rfc", "update", shutil.copytree(VIEWS, "views"), "--allow-code"]) == 0
    compiler = tmp_path / "faulty-cc"
    compiler.write_text(
        '#!/bin/sh\nfor word; do case "$word" in *.c) sed -i "s/ + / - /g" "$word";; esac; done\n'
        f'exec {os.environ.get("CC", "cc")} "$@"\n'
    )
    compiler.chmod(0o755)
    monkeypatch.setenv("CC", str(compiler))
    capsys.readouterr()
    assert main(["rfc", "check", "views", "--allow-code"]) == 1
    assert re.search(r"refuted +meaning", capsys.readouterr().out)


def test_only_shipped_code_runs_unasked(capsys):
    targets = shipped.RFCS / "0003-targets-as-map-keys"
    assert main(["rfc", "check", str(targets)]) == 0
    assert main(["rfc", "check", shutil.copytree(targets, targets.name)]) == 1
    assert "add --allow-code" in capsys.readouterr().out


def test_the_shipped_verdicts_are_those_that_the_prose_argues_from():
    """`rfc check` ties evidence.md to the evidence. If a verdict changes there, the proposal needs rewriting."""
    rows = [
        (name, verdict)
        for path in sorted(shipped.RFCS.glob("*/evidence.md"))
        for name, verdict in re.findall(
            r"^## `(.*)`\n\n\*\*(.*?)\.\*\*", path.read_text(encoding="utf-8"), re.MULTILINE
        )
    ]
    assert len(rows) > 25
    assert [row for row in rows if row[1] != "Supported"] == [
        ("node-is-shorter", "Refuted"),
        ("node-eases-change", "Not shown"),
        ("strictly-better", "Not shown"),
        ("t0", "Not shown"),
        ("t1", "Not shown"),
        ("direction-helps", "Not shown"),
        ("third-kind", "Not shown"),
        ("offset-is-as-general", "Refuted"),
        ("costs-no-optimisation", "Refuted"),
        ("long-functions", "Refuted"),
        ("passes-keep-working", "Refuted"),
        ("shorter-passes", "Refuted"),
        ("nothing-else-breaks", "Refuted"),
    ]


def test_check_finds_an_rfc_at_any_depth(proposal, capsys):
    deeper = Path(shutil.copytree(proposal, "rfcs/accepted/2026/0002-old"))
    (deeper / "evidence.md").write_text("stale")
    (deeper / "round").symlink_to(Path("rfcs").absolute())
    assert main(["rfc", "check", "rfcs"]) == 1
    assert "0002-old: 3 not shown (differs)" in capsys.readouterr().out
