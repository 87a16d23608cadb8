"""No command damages a file of the user's."""

import importlib
import re
from argparse import ArgumentParser
from pathlib import Path

import pytest

from irtrial.cases.yaml.editing import with_changes
from irtrial.cli import COMMANDS, main
from irtrial.cli.shared import outputs

KERNEL = """\
@T.prim_func
def main(B: T.Buffer((2, 2), "int32")):
    for i, j in T.grid(2, 2):
        B[i, j] = i * 2 + j
"""
CASE = "id: a\nprogram: |\n" + "".join(f"  {line}\n" for line in KERNEL.splitlines())
WRITERS = [
    "run k.py --json",
    "run k.py --junit",
    "opt k.py -o",
    "opt k.py --c -o",
    "schema --out",
    "spec --json",
    "fuzz --programs 1 -j 1 --json",
]
SLOW_WRITERS = ["check-pass cse --json", "equiv k.py k.py --out", "study --json", "study --chart", "study try x --json"]


@pytest.fixture(autouse=True)
def folder(tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path_factory.getbasetemp() / "cli-cache"))
    Path("k.py").write_text(KERNEL)


def irtrial(line):
    return main(line.split())


@pytest.mark.parametrize("text", [CASE, KERNEL, '{"format": 1}', "<?xml version='1.0'?><testsuites/>", "\0\udcff"])
@pytest.mark.parametrize("command", WRITERS + SLOW_WRITERS)
def test_a_users_file_is_not_replaced(command, text, capsys):
    Path("mine").write_bytes(content := text.encode(errors="surrogateescape"))
    assert (irtrial(f"{command} mine"), Path("mine").read_bytes()) == (2, content)
    assert "will not write over `mine`" in capsys.readouterr().err


@pytest.mark.parametrize("command", WRITERS)
def test_an_output_replaces_an_empty_file_and_its_own_kind_only(command):
    Path("out").touch()
    assert [irtrial(f"{command} out"), irtrial(f"{command} out")] == [0, 0]
    other = WRITERS[1] if command == WRITERS[0] else WRITERS[0]
    assert irtrial(f"{other} out") == 2
    Path("out").chmod(0o444)
    assert irtrial(f"{command} out") == 2


def test_every_option_that_writes_is_guarded():
    def options(parser):
        for action in parser._actions:
            yield action
            for each in action.choices.values() if isinstance(action.choices, dict) else ():
                yield from options(each)

    writing = []
    for name in COMMANDS:
        importlib.import_module(f"irtrial.cli.{name.replace('-', '_')}").configure(parser := ArgumentParser())
        writing += [each for each in options(parser) if re.fullmatch("json|junit|out|output|chart", each.dest)]
    assert len(writing) > len(WRITERS)
    assert [each for each in writing if not isinstance(each.type, outputs.Output) and each.type != outputs.folder] == []


def test_standard_output_is_added_to_even_if_it_is_a_file(capfd):
    print("earlier", flush=True)
    assert irtrial("opt k.py -o /dev/stdout") == 0
    assert re.match(r"earlier\n.*def main", capfd.readouterr().out, re.DOTALL)


def test_two_outputs_need_two_files():
    assert (irtrial("run k.py --json out --junit ./out"), Path("out").exists()) == (2, False)


def test_opt_keeps_its_input_and_an_output_that_was_edited():
    assert [irtrial("opt k.py -o k.py"), irtrial("opt k.py -o o.py"), irtrial("opt o.py -o o.py")] == [2, 0, 2]
    Path("o.py").write_text(Path("o.py").read_text().replace("i * 2", "i * 3"))
    assert irtrial("opt k.py -o o.py") == 2


def test_a_report_replaces_only_reports(monkeypatch):
    monkeypatch.setattr("irtrial.cases.sources._load_built_in", list)
    assert [irtrial(line) for line in ("rfc new a", *["rfc report rfcs --out site"] * 2)] == [0, 0, 0]
    for name in ("index.html", "0001-a.html", "0001-a.md", "0001-a.json"):
        (out := Path(f"with-{name}")).mkdir()
        (out / name).write_text("## mine\n")
        assert irtrial(f"rfc report rfcs --out {out}") == 2
        assert [each.read_text() for each in out.iterdir()] == ["## mine\n"]


def test_record_writes_nothing_if_a_file_is_read_only(capsys):
    Path("a.yaml").write_text(CASE)
    Path("b.yaml").write_text(CASE.replace("id: a", "id: b"))
    Path("b.yaml").chmod(0o444)
    assert (irtrial("record a.yaml b.yaml"), "b.yaml: the file is read-only" in capsys.readouterr().err) == (2, True)
    assert "expect" not in Path("a.yaml").read_text() + Path("b.yaml").read_text()


ROWS = (
    "expect:\n  outputs:\n    B:  # one\n      # two\n      - [0, 1]  # three\n\n      # four\n      - [2, 9]  # five\n"
)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_record_corrects_a_value_around_its_comments(newline):
    Path("a.yaml").write_text(CASE + ROWS, newline=newline)
    assert irtrial("record a.yaml") == 0
    assert Path("a.yaml").read_bytes().decode() == (CASE + ROWS.replace("9", "3")).replace("\n", newline)


@pytest.mark.parametrize(
    ("old", "change"),
    [
        (ROWS, {"outputs": {"B": [[0, 1, 2, 3]]}}),
        ("expect: {outputs: {B: [0, # one\n  1, # two\n  2]}}\n", {"outputs": {"B": [[0, 1], [2, 3]]}}),
        ("expect:\n  outputs:\n    B: # one\n      7 # two\n", {"outputs": {"B": [[0, 1], [2, 3]]}}),
        ("expect:\n  ir: |  # one\n    # two\n    f('#')  # three\n", {"ir": KERNEL}),
    ],
)
def test_comments_outlive_a_value_of_another_shape(old, change):
    edited = with_changes(CASE + old, "a.yaml", {"a": {"expect": change}})
    assert re.findall(r"# (\w+)", edited) == re.findall(r"# (\w+)", old)
    assert "#'" not in edited
