import json
import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest

from bufir import ir
from bufir.passes import PASSES, function_pass
from bufir.script.printer import expressions as expression_printer
from irtrial.cases import Case, Expect, dumps, load_file
from irtrial.cli import main
from irtrial.cli.shared.loading import load_pass
from irtrial.fuzz import Plan, jobs, reduce_case, run_campaign
from irtrial.runner import Kind, Options, run_cases

REWRITE = """
from bufir import ir
from bufir.passes import function_pass

class Rewriter(ir.Mutator):
    def visit_binary(self, node):
        node = super().visit_binary(node)
        return {rewritten} if isinstance(node, ir.{kind}) else node

@function_pass
def mine(function):
    return Rewriter().visit_function(function)
"""

SUMS = Case(
    "sums",
    """
@T.prim_func
def main(A: T.Buffer((32, 16), "int32"), B: T.Buffer((32, 16), "int32"), S: T.Buffer((32,), "int32")):
    X = T.alloc_buffer((32, 16), "int32")
    for i, j in T.grid(32, 16):
        X[i, j] = A[i, j] * 3 + B[i, j] // 4
    for i, j in T.grid(32, 16):
        with T.sblock("sum"):
            vi, vj = T.axis.remap("SR", [i, j])
            with T.init():
                S[vi] = 0
            S[vi] = S[vi] + X[vi, vj]
""",
    passes=("cse", "mine", "simplify"),
)


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(PASSES, "_registered", {})
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("sums.yaml").write_text(dumps([replace(SUMS, passes=())]))


def write_pass(kind, rewritten):
    Path("my_pass.py").write_text(REWRITE.format(kind=kind, rewritten=rewritten))
    return "my_pass.py:mine"


def results():
    return json.loads(Path("results.json").read_text())


def test_a_seeded_run_passes_and_is_the_same_on_any_number_of_workers():
    reports = []
    for workers in ("1", "3"):
        assert main(["fuzz", "--programs", "40", "--seed", "1", "-j", workers, "--json", "results.json"]) == 0
        reports.append(results())
    assert reports[0] == reports[1]
    assert reports[0]["summary"] | {"programs": 40, "distinct": 40, "failures": 0} == reports[0]["summary"]
    assert reports[0]["reach"]["passes"]["simplify"]["changed"] > 5
    assert not Path("fuzz-failures").exists()


def test_a_compiler_that_adds_for_subtracting_is_found_and_reduced(monkeypatch, tmp_path):
    wrapper = tmp_path / "faulty-cc"
    wrapper.write_text(
        '#!/bin/sh\nfor a; do case "$a" in *.c) sed -i.old "s/ - / + /g" "$a";; esac; done\nexec cc "$@"\n'
    )
    wrapper.chmod(0o755)
    with monkeypatch.context() as patch:
        patch.setenv("CC", str(wrapper))
        assert main(["fuzz", "--programs", "12", "--out", "found", "--json", "results.json"]) == 1
        assert 1 <= results()["summary"]["failures"] <= results()["summary"]["failed"]
        for failure in results()["failures"]:
            assert failure["stage"] == "c"
            assert len(load_file(failure["file"])[0].program.splitlines()) <= 8
            assert main(["run", failure["file"]]) == 1
    assert main(["run", "found"]) == 0


def test_a_fault_in_the_lowering_is_named_and_needs_no_option_to_reproduce():
    lower = PASSES["flatten"]

    @function_pass
    def forget_allocations(function):
        return replace(
            function, body=ir.Seq(tuple(s for s in function.body.stmts if not isinstance(s, ir.AllocBuffer)))
        )

    PASSES.register("flatten", lambda module: forget_allocations(lower(module)))
    assert main(["fuzz", "--programs", "20", "--json", "results.json"]) == 1
    (failure,) = results()["failures"]
    assert (failure["stage"], failure["kind"], failure["reduced"]) == ("flatten", "broken-pass", True)
    (again,) = run_cases(load_file(failure["file"]))
    assert (again.failure.stage, again.failure.kind) == ("flatten", Kind.BROKEN_PASS)


def test_a_printer_that_drops_brackets_gives_a_case_that_fails(monkeypatch):
    monkeypatch.setitem(expression_printer._PRECEDENCE, ir.Add, expression_printer._PRECEDENCE[ir.Mul])
    assert main(["fuzz", "--programs", "20", "-j", "1", "--json", "results.json"]) == 1
    files = [each["file"] for each in results()["failures"] if each["kind"] == "wrong-expectation"]
    assert {each["stage"] for each in results()["failures"]} == {"round-trip"}
    assert main(["run", files[0]]) == 1


def test_an_undefined_program_or_a_broken_generator_is_a_failure(monkeypatch):
    generated = jobs.generated

    def faulty(seed, index):
        if index == 1:
            case = replace(SUMS, program=SUMS.program.replace("// 4", "// 0"), passes=())
            return case.parse(), case
        return generated(seed, index) if index != 2 else 1 / 0

    monkeypatch.setattr(jobs, "generated", faulty)
    summary = run_campaign(Plan(), 4, workers=1).summary()
    assert summary | {"programs": 4, "failed": 2, "undefined": 1, "first_failure": 1} == summary


def test_ctrl_c_keeps_what_was_found():
    command = [sys.executable, "-m", "irtrial", "check-pass", write_pass("Add", "node.a"), "sums.yaml"]
    command += ["--programs", "100000", "--json", "results.json", "-j", "1"]
    Path("my_pass.py").write_text(
        Path("my_pass.py")
        .read_text()
        .replace("    return Rewriter", "    open(function.name + str(len(function.params)), 'w')\n    return Rewriter")
    )
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while len(list(Path().glob("main*"))) < 2 and process.poll() is None:  # until it is past the written case
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    assert results()["summary"]["interrupted"]
    (failure,) = results()["failures"]
    assert main(["run", failure["file"], "--load-pass", "my_pass.py:mine"]) == 1


def test_a_timed_campaign_ends():
    assert run_campaign(Plan(options=Options(targets=("c -O0",))), seconds=0.001, workers=2).programs == 50


@pytest.mark.parametrize(
    ("kind", "rewritten", "status", "said"),
    [
        ("Mul", "ir.Mul(node.b, node.a)", 0, "no fault"),
        ("Mul", "ir.Mul(node.a, node.b)", 1, "never changed a program"),
        ("FloorDiv", "ir.Div(node.a, node.b)", 1, "stage mine"),
        ("FloorDiv", "node.missing", 1, "raised AttributeError"),
    ],
)
def test_check_pass(kind, rewritten, status, said, capsys):
    reference = write_pass(kind, rewritten)
    assert main(["check-pass", reference, "sums.yaml", "--programs", "6"]) == status
    assert said in capsys.readouterr().out
    for file in Path("fuzz-failures").glob("*"):
        assert main(["run", str(file), "--load-pass", reference]) == 1


def test_reduce_keeps_the_fault_and_the_original():
    reference, text = write_pass("FloorDiv", "ir.Div(node.a, node.b)"), dumps([SUMS])
    Path("sums.yaml").write_text(text)
    assert main(["reduce", "sums.yaml", "--load-pass", reference, "--out", "small"]) == 0
    (case,) = [case for file in Path("small").iterdir() for case in load_file(file)]
    assert case.passes == ("mine",)
    assert len(case.program.splitlines()) == 3
    assert "//" in case.program
    assert run_cases([replace(case, passes=())])[0].ok  # so it is still defined
    assert Path("sums.yaml").read_text() == text


def test_an_edit_that_makes_a_loop_endless_costs_little():
    program = """
        @T.prim_func
        def main(A: T.Buffer((4,), "int32")):
            n: T.int32
            n = 0
            while n < 4:
                A[n] = A[n] // 4
                n = n + 1
    """
    load_pass(write_pass("FloorDiv", "ir.Div(node.a, node.b)"))
    fault = reduce_case(Case("endless", program, inputs={"A": -3}, passes=("mine",)), seconds=10)
    assert len(fault.case.program.splitlines()) == 3


def test_a_pass_that_crashes_is_reduced_too():
    class Crasher(ir.Visitor):
        def visit_binary(self, node):
            if isinstance(node, ir.FloorDiv):
                os.abort()
            super().visit_binary(node)

    PASSES.register("mine", lambda module: Crasher().visit_function(module.entry) or module)
    fault = reduce_case(SUMS)
    assert (fault.failure.kind, fault.failure.stage, fault.reduced) == (Kind.CRASH, "mine", True)
    assert len(fault.case.program.splitlines()) == 3
    assert reduce_case(replace(SUMS, passes=())) is None


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({}, "nothing to reduce"),
        ({"expect": Expect(outputs={"S": 1})}, "agrees with the oracle"),
        ({"program": SUMS.program.replace("A[i, j]", "A[i + 1, j]")}, "does not run as it is written"),
    ],
)
def test_reduce_declines_what_is_no_fault_of_the_compiler(changes, said, capsys):
    Path("sums.yaml").write_text(dumps([replace(SUMS, passes=(), **changes)]))
    assert main(["reduce", "sums.yaml"]) == 1
    assert said in capsys.readouterr().out
    assert not Path("fuzz-failures").exists()
