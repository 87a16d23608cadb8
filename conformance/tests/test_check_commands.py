"""Checks as users meet them: on the command line, in files, and on nodes of their own."""

import json
from pathlib import Path

import pytest

from bufir import ir
from bufir.extension import Extension
from irtrial import cases, runner
from irtrial.cases import Case, Expect
from irtrial.cli import main
from irtrial.fuzz.proofs import disagreement, mutants
from irtrial.runner import Options, Status
from irtrial.runner.builtin import Bufir
from irtrial.seams import MEANINGS

TILES = """\
@T.prim_func
def main(A: T.Buffer(("n",), "float32")):
    n = T.int32()
    for tile, lane in T.grid((n + 15) // 16, 16):
        A[tile * 16 + lane] = 1
"""
BRANCHES = """\
@T.prim_func
def main(A: T.Buffer((1,), "int32"), B: T.Buffer((2,), "int32")):
    if A[0] == 4321:
        B[0] = 7
        B[1] = 8
    elif A[0] == -99:
        B[0] = 9
"""


def judge(case, *options):
    return runner.judge([case], *options)[0]


@pytest.fixture
def irtrial(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("tiles.py").write_text(TILES)
    Path("branches.py").write_text(BRANCHES)
    return lambda *words: (main(words), "".join(capsys.readouterr()))


def test_the_json_says_what_was_shown(irtrial):
    status, text = irtrial("run", "tiles.py", "--assume", "n % 16 == 0", "--json", "out.json")
    shown = json.loads(Path("out.json").read_text())["cases"][0]["shown"]
    assert (status, shown["kind"], shown["safety"]) == (0, "check", "proved")
    assert shown["sizes"] == {"open": ["n"], "fixed": {}, "assumed": ["n % 16 == 0"]}
    assert shown["text"][0] in text


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--size=m=16", "there is n"),
        ("--size=n", "NAME=NUMBER"),
        ("--size=n=-1", "NAME=NUMBER"),
        ("--assume=n % 16 = 0", "is not a condition"),
        ("--assume=n % 16", "not a comparison"),
        ("--assume=len(n) > 1", "not made of sizes"),
        ("--assume=m > 1", "there is n"),
    ],
)
def test_a_narrowing_that_cannot_apply_is_refused(irtrial, option, cause):
    status, text = irtrial("run", "tiles.py", option)
    assert status == 2
    assert cause in text


def test_a_witness_is_a_test_that_fails_alike(irtrial):
    Path("other.py").write_text(BRANCHES.replace("B[1]", "B[2]"))
    for _ in range(2):
        assert irtrial("run", "tiles.py", "other.py", "--witnesses", "found.yaml")[0] == 1
    tiles, other = cases.load(["found.yaml"])
    assert (tiles.inputs["n"], other.inputs["A"]) == (1, [4321])
    assert "2 error" in irtrial("run", "found.yaml")[1]


def test_init_and_record_run_every_store(irtrial):
    assert irtrial("init", "kept.yaml", "--from", "branches.py")[0] == 0
    status, text = irtrial("record", "kept.yaml")
    first, second = cases.load(["kept.yaml"])
    assert (first.inputs["A"], first.expect.outputs["B"]) == ([4321], [7, 8])
    assert (second.inputs["A"], second.expect.outputs["B"][0]) == ([-99], 9)
    assert "1 store did not run" in text
    assert (status, irtrial("run", "kept.yaml")[0]) == (0, 0)


def test_a_test_passes_on_its_input_and_notes_what_did_not_run():
    result = judge(Case("idle", BRANCHES.replace("B[1]", "B[2]"), inputs={"A": [-99]}))
    assert (result.status, result.shown.is_check, result.shown.not_run) == (Status.PASSED, False, (4, 5))
    assert not judge(Case("expects", TILES, inputs={"n": 16}, expect=Expect({"A": 1}))).shown.is_check


def test_the_compiled_kernel_is_held_to_the_oracle_on_every_input(monkeypatch):
    translate = Bufir.translate

    def miscompiled(self, case, module, *rest):
        return translate(self, case, Case("", BRANCHES.replace("= 9", "= 10")).parse(module.encoding.name), *rest)

    monkeypatch.setattr(Bufir, "translate", miscompiled)
    failure = judge(Case("branches", BRANCHES), Options(blame=False)).failure
    assert (failure.code, failure.input) == ("wrong-output", 2)


def test_a_rule_that_needs_a_number_is_named_and_never_proved():
    extension = Extension("needs-numbers")
    extension.provide(MEANINGS, ir.Min, lambda m, node: min(m.value(node.a), m.value(node.b)))
    with extension.activated():
        result = judge(Case("least", TILES.replace("A[tile * 16 + lane]", "A[T.min(tile, n - 1)]")))
        late = judge(Case("late", TILES.replace("A[tile * 16 + lane]", "A[T.min(tile, 9) // 2 * n]")))
    assert result.shown.safety == "sampled"
    assert "`Min`" in result.shown.sentences()[0]
    assert late.failure.code == "index-out-of-bounds"


@pytest.mark.parametrize("index", range(5))
def test_the_solver_agrees_with_the_oracle_on_generated_programs(index):
    runs = list(mutants(1, index, tries=6))
    assert runs
    assert not any(disagreement(*run, is_given=is_given) for run in runs for is_given in (False, True))


def test_that_comparison_can_fail(monkeypatch):
    monkeypatch.setattr("irtrial.symbolic.Solver.refutes", lambda *_: True)
    stopped = next(run for index in range(9) for run in mutants(1, index) if run[1].error)
    assert "proves that this cannot happen" in disagreement(*stopped, is_given=True)


MATMUL = """\
@T.prim_func
def main(A: T.Buffer((256, 256), "float32"), B: T.Buffer((256, 256), "float32"), C: T.Buffer((256, 256), "float32")):
    for i, j in T.grid(256, 256):
        C[i, j] = 0
        for k in range(256):
            C[i, j] += A[i, k] * B[k, j]
"""


def test_a_kernel_too_long_to_run_is_proved_and_a_sample_is_compared(monkeypatch):
    options = Options(max_steps=400_000, blame=False)
    shown = judge(Case("long", MATMUL), options).shown
    assert (shown.safety, shown.compared[1]) == ("proved", 256 * 256)
    assert 0 < shown.compared[0] < 256 * 256
    assert "too long to run" in shown.sentences()[0]
    late = judge(Case("late", MATMUL.replace("A[i, k]", "A[i + i // 255, k]")), options)
    assert late.failure.code == "index-out-of-bounds"
    translate, wrong = Bufir.translate, Case("", MATMUL.replace("+=", "-="))
    monkeypatch.setattr(Bufir, "translate", lambda self, case, _, *rest: translate(self, case, wrong.parse(), *rest))
    assert judge(Case("long", MATMUL), options).failure.code == "wrong-output"
