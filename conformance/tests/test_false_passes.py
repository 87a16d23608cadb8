"""A broken set-up must not look like a good result."""

import time
from pathlib import Path
from xml.etree import ElementTree

import pytest

from irtrial.cases import Case, Expect, dumps
from irtrial.cli import main

KERNEL = '@T.prim_func\ndef main(A: T.Buffer((1,), "int32")):\n    A[{}] = 1\n'
CASES = [
    Case("right", KERNEL.format(0)),
    Case("wrong (twice)", KERNEL.format(0), expect=Expect({"A": [2]})),
    Case("refused", KERNEL.format("nothing"), expect=Expect(error="undefined-name")),
]


@pytest.fixture
def irtrial(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path / "cache"))
    Path("cases.yaml").write_text(dumps(CASES))
    return lambda *words: (main(words), "".join(capsys.readouterr()))


@pytest.fixture
def compiler(tmp_path, monkeypatch):
    def install(script):
        (tmp_path / "wrapper").write_text(f'#!/bin/sh\n{script}\nexec cc "$@"\n')
        (tmp_path / "wrapper").chmod(0o755)
        monkeypatch.setenv("CC", str(tmp_path / "wrapper"))

    return install


BROKEN = 'case "$*" in *-shared*) exit 1;; esac'


def test_runs_in_which_nothing_compiled_do_not_agree(irtrial, compiler):
    compiler(BROKEN)
    assert "1 passed" in irtrial("run", "cases.yaml", "--json", "a.json")[1]
    status, output = irtrial("diff", "a.json", "a.json")
    assert (status, "agree" in output, "right: compiled in neither run" in output) == (1, False, True)


def test_diff_does_not_count_a_case_that_ran_in_neither(irtrial):
    Path("k.py").write_text(KERNEL.format(1))
    irtrial("run", "cases.yaml", "k.py", "--json", "a.json")
    summary = "3 cases agree in status and outputs; 1 of 4 cases gave outputs in neither run\n"
    assert irtrial("diff", "a.json", "a.json") == (0, summary)
    irtrial("run", "k.py", "--json", "a.json")
    assert irtrial("diff", "a.json", "a.json")[0] == 1


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("wrong (twice)", 0),
        ("wrong (twice) (wrong-expectation)  # why", 0),
        ("wrong (twice) (crash, wrong-expectation)", 0),
        ("wrong (twice) (crash)", 1),
        ("wrong (twice)\nrigth", 2),
    ],
)
def test_a_known_failure_is_of_the_kind_that_is_listed(irtrial, line, status):
    Path("known.txt").write_text(line)
    assert irtrial("run", "cases.yaml", "--known-failures", "known.txt")[0] == status


@pytest.mark.parametrize(
    ("line", "status"),
    [("right", 1), ("right (compile-failed)", 0), ("right # failed (compile-failed)", 0), ("right\nabsent", 1)],
)
def test_a_broken_compiler_is_excused_only_by_name(irtrial, compiler, line, status):
    compiler(BROKEN)
    Path("known.txt").write_text(line)
    assert irtrial("run", "cases.yaml", "--id", "right", "--known-failures", "known.txt")[0] == status


def test_junit_names_differ_between_the_cells_of_a_matrix(irtrial, compiler):
    def names(*options):
        irtrial("run", "cases.yaml", "-k", "right", "--junit", "a.xml", *options)
        test = ElementTree.parse("a.xml").find(".//testcase")
        return test.get("classname"), test.get("name")

    cells = [names(), names("--target", "c -O0"), names("--encoding", "unified")]
    assert names() == cells[0]
    compiler(":")
    assert len({*cells, names()}) == 4


def test_equiv_refuses_a_tolerance_that_zeros_meet(irtrial):
    Path("a.py").write_text(KERNEL.format(0))
    Path("b.py").write_text(KERNEL.format(0).replace("= 1", "= 0"))
    assert [irtrial("equiv", "a.py", "b.py", "--rtol", rtol)[0] for rtol in ("0.5", "1", "7")] == [1, 2, 2]


def test_a_new_or_changed_cc1_is_not_served_from_the_cache(irtrial, tmp_path, monkeypatch):
    (tmp_path / "stage").mkdir()
    monkeypatch.setenv("CC", f"gcc -B{tmp_path}/stage")
    statuses = [irtrial("run", "cases.yaml", "-k", "right")[0]]
    for script in ("exit 1", 'exec "$(gcc -print-prog-name=cc1)" "$@"', "exit 2"):
        (tmp_path / "stage/cc1").write_text(f"#!/bin/sh\nunset COMPILER_PATH\n{script}\n")
        (tmp_path / "stage/cc1").chmod(0o755)
        statuses.append(irtrial("run", "cases.yaml", "-k", "right")[0])
    assert statuses == [0, 1, 0, 1]


def test_a_compiler_that_hangs_on_its_version_is_held_to_the_timeout(irtrial, compiler):
    compiler("sleep 100")
    began = time.monotonic()
    status, output = irtrial("run", "cases.yaml", "--timeout", "2")
    assert (status, "did not finish within 2 s" in output, time.monotonic() - began < 50) == (2, True, True)


@pytest.mark.parametrize(("script", "status"), [("yes", 2), ('case "$*" in *-shared*) yes;; esac', 1)])
def test_a_compiler_that_prints_without_end_is_stopped(irtrial, compiler, script, status):
    compiler(script)
    got, output = irtrial("run", "cases.yaml", "-k", "right")
    assert (got, "printed more than 16 MiB" in output) == (status, True)


MARK = """
from bufir import Extension, ir, seams
from bufir.encodings.explicit import BufferStore
from irtrial import seams as harness

EXTENSION = Extension("mark")
FIRST, ONE = (ir.IntImm(0),), ir.IntImm(1)

@ir.node
class Mark(ir.Stmt):
    buffer: ir.Buffer

EXTENSION.provide(seams.STATEMENT_SYNTAX, "T.mark", lambda phrase: Mark(*phrase.take("buffer")))
EXTENSION.provide(seams.STATEMENT_PRINTING, Mark, lambda node, out: out.line(f"T.mark({node.buffer.name})"))
EXTENSION.provide(seams.LOWERING, Mark, lambda node, encoding: encoding.store(node.buffer, FIRST, ir.IntImm(LOWERED)))
"""
MEANT = {
    "meaning": "EXTENSION.provide(harness.MEANINGS, Mark, lambda m, node: m.store(node.buffer, [0], 1))\n",
    "expansion": "EXTENSION.provide(harness.EXPANSIONS, Mark, lambda node: BufferStore(node.buffer, FIRST, ONE))\n",
}
DECLARED = "EXTENSION.provide(seams.EFFECTS, Mark, lambda node: ir.NodeEffects(writes=[node.buffer]))\n"
RARELY = '@T.prim_func\ndef main(A: T.Buffer((2,), "int32")):\n    if A[1] == 123456:\n        {}\n'


@pytest.mark.parametrize("effects", ["", DECLARED], ids=["undeclared", "declared"])
@pytest.mark.parametrize("meant", MEANT)
def test_a_statement_of_an_extension_is_made_to_run_as_a_store_is(irtrial, meant, effects):
    for name, statement in {"marks": "T.mark(A)", "stores": "A[0] = 1", "idle": "T.evaluate(0)"}.items():
        Path(f"{name}.py").write_text(RARELY.format(statement))
    for name, value in {"right": "1", "wrong": "2"}.items():
        Path(f"{name}.py").write_text(MARK.replace("LOWERED", value) + MEANT[meant] + effects)
    status, output = irtrial("run", "marks.py", "--extension", "right.py")
    assert (status, "unreachable" in output) == (0, False)
    status, output = irtrial("run", "marks.py", "--extension", "wrong.py")
    assert (status, "`A[0]` is 2, but the oracle computes 1" in output) == (1, True)
    assert irtrial("equiv", "marks.py", "stores.py", "--extension", "right.py")[0] == 0
    assert "different" in irtrial("equiv", "marks.py", "idle.py", "--extension", "right.py")[1]
