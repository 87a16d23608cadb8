"""What must hold of every built-in pass, on the suite's own cases."""

import random
from dataclasses import replace

import pytest

from bufir.passes import PASSES
from bufir.passes.pipeline import optional_passes
from irtrial import shipped
from irtrial.cases import load
from irtrial.runner import Options, judge, run_cases

QUICK = Options(targets=("c -O0",), blame=False)


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path))


@pytest.fixture(scope="module")
def pass_cases():
    return load([shipped.CASES / "passes"])


def test_the_regressions_pass_after_any_five_passes():
    choose = random.Random(0).choices
    cases = [
        replace(case, id=f"{case.id}/{turn}", passes=tuple(choose(PASSES.standard(), k=5)))
        for case in load([shipped.CASES / "regressions"])
        for turn in range(8)
    ]
    results = run_cases(cases, QUICK)
    assert len(results) >= 200
    assert [(result.id, result.message) for result in results if not result.ok] == []


def test_the_passes_that_no_pipeline_runs_are_the_optional_ones():
    assert optional_passes() == [name for name, home in PASSES.built_in.items() if ".optional." in home]


@pytest.mark.parametrize("name", PASSES.standard())
def test_a_pass_that_does_nothing_fails_its_cases(name, pass_cases, monkeypatch):
    own = [case for case in pass_cases if f"pass-{name}" in case.clauses and case.expect.ir][:3]
    monkeypatch.setattr(PASSES, "_registered", PASSES.registered())
    PASSES.register(name, lambda module: module)
    results = judge(own, QUICK)
    assert "wrong-ir" in {result.failure.kind for result in results if result.failure}
