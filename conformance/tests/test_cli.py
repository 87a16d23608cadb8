import json
import os
import pty
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from bufir.passes import PASSES
from irtrial.cli import COMMANDS, main

KERNEL = """\
@T.prim_func
def main(A: T.Buffer((2, 2), "int32"), B: T.Buffer((2, 2), "int32")):
    for i, j in T.grid(2, 2):
        B[i, j] = A[i, j] - 3
"""

OWN_PASSES = """\
from bufir import ir
from bufir.passes import function_pass


class Flip(ir.Mutator):
    def visit_expr(self, node):
        node = super().visit_expr(node)
        return ir.Add(node.a, node.b) if isinstance(node, ir.Sub) else node


flip_signs = function_pass(lambda function: Flip().visit_function(function))
give_up = lambda module: 1 // 0
"""


def entry(name, expected=-2, **more):
    return {"id": name, "program": KERNEL, "inputs": {"A": 1}, "expect": {"outputs": {"B": expected}}, **more}


def write(*entries, name="cases.yaml"):
    Path(name).write_text(json.dumps({"cases": entries}, indent=1))
    return name


@pytest.fixture(autouse=True)
def folder(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path_factory.getbasetemp() / "cli-cache"))
    monkeypatch.setattr(PASSES, "_registered", PASSES.registered())
    monkeypatch.setattr(sys, "path", list(sys.path))
    Path("kernel.py").write_text(KERNEL)
    Path("own.py").write_text(OWN_PASSES)
    write(entry("a/one", tags=["x"]), entry("a/two", 9, clauses=["int-sub"]), entry("b/one", tags=["x", "y"]))


@pytest.fixture
def irtrial(capsys):
    def run(*words):
        try:
            status = main(words)
        except SystemExit as leaving:
            status = leaving.code
        captured = capsys.readouterr()
        return status, captured.out + captured.err

    return run


def statuses(name):
    return {case["id"]: case["status"] for case in json.loads(Path(name).read_text())["cases"]}


def test_the_help_of_record_offers_only_what_it_takes(irtrial):
    assert irtrial("record")[0] == irtrial("record", "kernel.py")[0] == 2
    paths = " ".join(irtrial("record", "--help")[1].split("positional arguments:")[1].split("options:")[0].split())
    assert "YAML" in paths and ".py" not in paths and "built-in" not in paths


@pytest.mark.parametrize("words", [["--help"], ["--version"], *([name, "--help"] for name in COMMANDS)])
def test_help_imports_nothing_heavy(words):
    command = [sys.executable, "-X", "importtime", "-m", "irtrial", *words]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "irtrial" in done.stdout
    assert not re.findall(r"\| +(numpy|yaml|hypothesis|pytest)$", done.stderr, re.MULTILINE)


@pytest.mark.parametrize(
    ("words", "ids"),
    [
        ([], "a/one a/two b/one"),
        (["-k", "one"], "a/one b/one"),
        (["-k", "two", "-k", "b/"], "a/two b/one"),
        (["--id", "a/one"], "a/one"),
        (["--tag", "x", "-k", "a/"], "a/one"),
        (["--clause", "int-sub"], "a/two"),
        (["--shard", "1/2"], "a/one b/one"),
        (["--shard", "2/2"], "a/two"),
    ],
)
def test_selection(irtrial, words, ids):
    assert irtrial("list", "cases.yaml", *words) == (0, "\n".join(ids.split()) + "\n")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-k", "three"], "`three`"),
        (["--tag", "x", "--tag", "z"], "`z`"),
        (["--id", "a/on"], "did you mean `a/one`"),
        (["--tag", "y", "-k", "a/"], "none of the 3 cases"),
        (["--last-failed"], "none of these cases failed"),
        (["--shard", "4/4"], "empty"),
        (["--shard", "0/2"], "I/N"),
        (["-j", "0"], "above 0"),
        (["--timeout", "nan"], "above 0"),
        (["--encoding", "unifed"], "did you mean `unified`"),
        (["--impl", "nothing"], "no implementation"),
        (["--target", "fortran"], "bad-target"),
        (["--known-failures", "absent.txt"], "absent.txt"),
        (["--json", "cases.yaml"], "will not write"),
        (["--json", "."], "is a folder"),
        (["absent.yaml"], "absent.yaml"),
    ],
)
def test_misuse_exits_2(irtrial, words, message):
    status, output = irtrial("run", "cases.yaml", *words)
    assert status == 2
    assert message in output


def test_a_missing_compiler_exits_2(irtrial, monkeypatch):
    monkeypatch.setenv("CC", "no-such-compiler")
    status, output = irtrial("run", "kernel.py")
    assert (status, "no-compiler" in output) == (2, True)


def test_inputs_that_do_not_fit_the_program_exit_2_even_if_listed_as_known(irtrial):
    Path("known.txt").write_text("a\n")
    status, output = irtrial("run", write(entry("a", [1, 2, 3])), "--known-failures", "known.txt")
    assert status == 2
    assert re.search(r"cases\.yaml:\d+", output)


def test_a_kernel_file_passes(irtrial):
    status, output = irtrial("run", "kernel.py", "--no-cache")
    assert (status, output.splitlines()[-1][:8]) == (0, "1 passed")


def test_paths_may_follow_options(irtrial):
    words = ["cases.yaml", "-k", "b/one", "-k", "main", "--encoding", "explicit", "unified", "kernel.py"]
    assert irtrial("run", *words)[1].splitlines()[-1].startswith("2 passed")
    assert irtrial("list", "cases.yaml", "-k", "main", "kernel.py") == (0, "kernel.py:main\n")


def test_an_undefined_program_is_shown_with_its_line_and_rule(irtrial):
    Path("kernel.py").write_text(KERNEL.replace("B[i, j]", "B[i, j + 1]"))
    status, output = irtrial("run", "kernel.py")
    assert status == 1
    assert output.startswith("error[index-out-of-bounds]")
    assert "--> kernel.py:4:9" in output
    assert re.search(r"= rule: [\d.]+ \[buffer-bounds\]", output)


def test_json_results(irtrial):
    assert irtrial("run", "cases.yaml", "--json", "out/results.json")[0] == 1
    assert statuses("out/results.json") == {"a/one": "passed", "a/two": "failed", "b/one": "passed"}
    data = json.loads(Path("out/results.json").read_text())
    assert (data["format"], data["environment"]["targets"]) == (1, ["c -O2"])
    assert "`B[0, 0]` is -2, but the case expects 9" in data["cases"][1]["message"]
    assert [run["encoding"] for run in data["cases"][0]["runs"]] == ["explicit", "unified"]
    assert os.listdir("out") == ["results.json"]


def test_hostile_text_stays_text_in_junit_and_in_the_rerun_command(irtrial):
    hostile = "-<a b=\"&'>]]>$(touch$IFS'x');`y`*"
    name = write(entry(hostile, 9), entry(hostile + "2", 9), entry("fine"), name="my cases.yaml")
    _, output = irtrial("run", name, "--junit", "out.xml", "--target", "c -O0")
    suite = ElementTree.parse("out.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("3", "2")
    assert suite.find("testcase").get("name") == hostile
    command = re.search("= rerun: (.*)", output)[1].replace("irtrial run", f"{sys.executable} -m irtrial run")
    assert subprocess.run(f"{command} --json again.json", shell=True, capture_output=True).returncode == 1
    assert statuses("again.json") == {hostile: "failed"}
    assert not Path("x").exists()


def test_control_characters_reach_neither_terminal_nor_xml(irtrial):
    program = KERNEL.replace("B[i, j] = A[i, j] - 3", 'assert i < 0, "\\x1b[2J\\x01"')
    _, output = irtrial("run", write({"id": "a", "program": program}), "--junit", "out.xml")
    assert "\x1b" not in output
    assert "assertion-failed" in ElementTree.parse("out.xml").find(".//error").text


def test_last_failed_lasts_until_the_case_passes(irtrial):
    irtrial("run", "cases.yaml")
    irtrial("run", "cases.yaml", "-k", "one")
    assert irtrial("list", "cases.yaml", "--last-failed") == (0, "a/two\n")
    assert irtrial("run", write(entry("a/two")), "--last-failed")[0] == 0
    assert irtrial("list", "cases.yaml", "--last-failed")[0] == 2


def test_known_failures(irtrial):
    Path("known.txt").write_bytes(b"\xef\xbb\xbf# why\r\na/two  # wrong value\r\n")
    assert irtrial("run", "cases.yaml", "--known-failures", "known.txt", "--json", "out.json")[0] == 0
    assert statuses("out.json")["a/two"] == "xfailed"
    Path("known.txt").write_text("a/two\nb/one\n")
    status, output = irtrial("run", "cases.yaml", "--known-failures", "known.txt")
    assert status == 1
    assert "error[unexpected-pass]" in output
    assert "known.txt:2" in output


def test_a_run_that_leaves_quickly_keeps_its_output_and_a_plug_ins_exit_hook():
    Path("hook.py").write_text("import atexit\natexit.register(print, 'goodbye')\nkeep = lambda module: module\n")
    write(entry("kept", 9, passes=["keep"]))
    command = [sys.executable, "-m", "irtrial", "run", "cases.yaml", "--load-pass=hook.py:keep", "--json=out.json"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1, done.stderr
    assert "1 failed" in done.stdout
    assert done.stdout.endswith("goodbye\n")
    assert "kept" in Path("out.json").read_text()


def test_the_progress_bar_is_for_terminals_only():
    command = [sys.executable, "-m", "irtrial", "run", "cases.yaml", "-k", "one"]
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""
    terminal, device = pty.openpty()
    pty.tty.tcsetwinsize(device, (24, 80))
    subprocess.run(command, stderr=device, stdout=subprocess.DEVNULL, check=True)
    assert b"0/2" in os.read(terminal, 4096)
    os.close(terminal)
    os.close(device)


def test_diff(irtrial):
    irtrial("run", "cases.yaml", "--json", "old.json")
    irtrial("run", "cases.yaml", "--json", "same.json", "--target", "c -O0", "--encoding", "unified")
    assert irtrial("diff", "old.json", "same.json") == (0, "all 3 cases agree in status and outputs\n")
    irtrial("run", write(entry("a/one", -1, inputs={"A": 2}), entry("a/two"), entry("c")), "--json", "new.json")
    status, output = irtrial("diff", "old.json", "new.json")
    assert status == 1
    assert output.splitlines() == [
        "a/one: passed in both, but with different outputs",
        "a/two: failed -> passed",
        "b/one: only in the old file",
        "c: only in the new file",
        "4 of 4 cases differ",
    ]
    assert irtrial("diff", "old.json", "new.json", "--common")[1].endswith("2 of 2 cases differ\n")
    assert irtrial("diff", "old.json", "same.json", "old.json")[0] == 0
    status, output = irtrial("diff", "old.json", "new.json", "same.json")
    assert (status, "old.json and new.json: a/two: failed -> passed\n" in output) == (1, True)


@pytest.mark.parametrize(
    "text", ["", "[]", '{"format": 2}', '{"format": 1, "cases": []}', '{"format": 1, "cases": [3]}']
)
def test_diff_refuses_other_files(irtrial, text):
    Path("bad.json").write_text(text)
    status, output = irtrial("diff", "bad.json", "bad.json")
    assert (status, "bad.json:1" in output) == (2, True)


def test_show(irtrial):
    assert "B[i, j] = A[i, j] - 3" in irtrial("show", "kernel.py")[1]
    assert "B[i, j]" in irtrial("show", "kernel.py", "--after", "lower-blocks")[1]
    assert "[i * 2 + j]" in irtrial("show", "kernel.py", "--after", "flatten")[1]
    assert "BufferAccess" not in irtrial("show", "kernel.py", "--tree")[1]
    assert "BufferAccess" in irtrial("show", "kernel.py", "--tree", "--encoding", "unified")[1]
    assert irtrial("show", "kernel.py", "--c") == irtrial("show", "kernel.py", "--c", "--encoding", "unified")
    assert "for (" in irtrial("show", "kernel.py", "--c")[1]
    assert irtrial("show", "kernel.py", "--after", "flaten")[0] == 2


def test_opt_output_is_a_kernel_file(irtrial):
    status, output = irtrial("opt", "kernel.py", "-p", "lower-init,flatten", "--time", "-o", "flat.py")
    assert status == 0
    assert re.search(r"ms  lower-init \(unchanged\)\n.* ms  flatten\n", output)
    assert "[i * 2 + j]" in Path("flat.py").read_text()
    assert irtrial("run", "flat.py")[0] == 0


def test_a_pass_from_a_file_reaches_a_sanitizer_target(irtrial):
    cases = write(entry("a", passes=["flip-signs"]))
    status, output = irtrial("run", cases, "--load-pass", "own.py:flip_signs", "--target", "c -O0 -fsanitize=address")
    assert (status, "first changes after `flip-signs`" in output) == (1, True)


def test_a_pass_from_a_file(irtrial):
    assert "A[i, j] + 3" in irtrial("opt", "kernel.py", "-p", "own.py:flip_signs")[1]
    status, output = irtrial("opt", "kernel.py", "-p", "own.py:give_up")
    assert (status, "ZeroDivisionError" in output) == (1, True)
    status, output = irtrial("run", write(entry("a", passes=["flip-signs"])), "--load-pass", "own.py:flip_signs")
    assert (status, "first changes after `flip-signs`" in output) == (1, True)


@pytest.mark.parametrize("text", [KERNEL.replace("- 3", "- nothing"), KERNEL.replace("- 3", "- ")])
def test_opt_names_the_line_of_a_refused_program(irtrial, text):
    Path("kernel.py").write_text(text)
    status, output = irtrial("opt", "kernel.py")
    assert (status, "kernel.py:4:" in output) == (2, True)
