"""Files that release 0.1.0 read or wrote. They stand for what users have stored, so never bring them up to date."""

import json
import shutil
from pathlib import Path

import pytest

from irtrial.cli import main


@pytest.fixture(autouse=True)
def stored(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(Path(__file__).with_name("format_1"), tmp_path / "stored"))
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path / "cache"))


def test_cases_and_known_failures_give_the_stored_results(capsys):
    shutil.copy("rfc/results/all.json", "now.json")  # which a run may replace
    assert main(["run", "rfc/cases", "--known-failures", "known-failures.txt", "--json", "now.json"]) == 0
    assert "2 passed, 1 xfailed" in capsys.readouterr().out
    assert main(["diff", "rfc/results/all.json", "now.json"]) == 0
    assert capsys.readouterr().out == "all 3 cases agree in status and outputs\n"


def test_claims_get_their_verdicts(monkeypatch):
    monkeypatch.setattr("irtrial.cases.sources._load_built_in", list)
    assert main(["rfc", "report", "rfc", "--out", "out", "--results", "rfc/results/O2.json"]) == 0
    verdicts = {claim["id"]: claim["verdict"] for claim in json.loads(Path("out/rfc.json").read_text())["claims"]}
    assert verdicts == {"holds": "supported", "fails": "refuted", "open": "not shown"}
