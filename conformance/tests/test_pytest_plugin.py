"""The pytest plug-in, through a real pytest in a folder of its own."""

import os
import shutil
import subprocess
import sys

import pytest

from irtrial.cases import Case, Expect, dumps

KERNEL = '@T.prim_func\ndef main(A: T.Buffer((1,), "int32")):\n    A[0] = {}\n'


def case(number, expected=None, tags=()):
    return Case(f"set/{number}", KERNEL.format(number), tags=tags, expect=Expect({"A": [expected or number]}))


@pytest.fixture
def run(tmp_path):
    def pytest_in_folder(*args, **environment):
        env = os.environ | {"IRTRIAL_CACHE": str(tmp_path / ".cache"), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        env.pop("PYTEST_ADDOPTS", None)
        command = [sys.executable, "-m", "pytest", "-p", "irtrial.pytest_plugin", "--strict-markers", *args]
        done = subprocess.run(command, cwd=tmp_path, env=env | environment, capture_output=True, text=True)
        return done.returncode, done.stdout + done.stderr

    return pytest_in_folder


def test_a_folder_of_cases_among_other_files(tmp_path, run):
    (tmp_path / "a.yaml").write_text(dumps([case(1), case(2, 3, tags=("skip", "xfail", "_odd: tag"))]))
    (tmp_path / "other.yaml").write_text("cases:\n  - {id: 1, program: ls}\n  - !custom [")
    (tmp_path / "kernel.py").write_text(KERNEL.format(1))
    status, output = run()
    assert (status, "1 failed, 1 passed" in output) == (1, True)
    assert "`A[0]` is 2" in output and "rerun: pytest a.yaml::set/2" in output


def test_an_id_with_pytests_separator_can_be_rerun(tmp_path, run):
    (tmp_path / "a.yaml").write_text(dumps([Case("ops::set", KERNEL.format(1), expect=Expect({"A": [2]}))]))
    status, output = run("a.yaml::ops:set")
    assert (status, "rerun: pytest a.yaml::ops:set\n" in output) == (1, True)


def test_selection_and_a_kernel_file(tmp_path, run):
    (tmp_path / "a.yaml").write_text(dumps([case(1, tags=("narrow-int",)), case(2, 3, ("narrow-int",)), case(4, 5)]))
    (tmp_path / "kernel.py").write_text("raise SystemExit('imported')\n" + KERNEL.format(1))
    assert "1 passed, 2 deselected" in run("a.yaml", "-m", "narrow-int", "-k", "not set/2")[1]
    assert "2 passed" in run("kernel.py", "a.yaml::set/1")[1]


def test_a_malformed_file_is_a_collection_error(tmp_path, run):
    (tmp_path / "a.yaml").write_text(dumps([case(1)]).replace("cases:", "case:"))
    status, output = run()
    assert (status, "a.yaml:1:1: unknown key `case`" in output) == (2, True)


@pytest.mark.parametrize("options", [(), ("-p", "xdist.plugin", "-n", "2")])
def test_compilation_stays_batched(tmp_path, run, options):
    for start in (1, 7):
        (tmp_path / f"{start}.yaml").write_text(dumps(case(number) for number in range(start, start + 6)))
    compiler = tmp_path / "counting-cc"
    compiler.write_text(f'#!/bin/sh\necho "$@" >> {tmp_path}/log\nexec {shutil.which("cc")} "$@"\n')
    compiler.chmod(0o755)
    status, output = run("--irtrial-jobs=1", *options, CC=str(compiler))
    assert (status, "12 passed" in output) == (0, True)
    assert (tmp_path / "log").read_text().count("-shared") == 1


def test_other_projects_import_nothing_more(tmp_path, run):
    (tmp_path / "config.yaml").write_text("a: 1\n")
    test = "import sys\ndef test_light():\n    assert not {'yaml', 'bufir', 'irtrial.cases'} & set(sys.modules)\n"
    (tmp_path / "test_light.py").write_text(test)
    assert "1 passed" in run()[1]


@pytest.mark.parametrize("name", ["kernel.py", "test_kernel.py"])
def test_a_kernel_file_is_judged_whatever_its_comments_and_names_say(tmp_path, run, name):
    kernel = KERNEL.format(1).replace("A[0]", "A[1]").replace("main", "test_store")
    (tmp_path / name).write_text(f'# check with pytest\n"""def test_it"""\nimport unittest\n{kernel}')
    status, output = run(name)
    assert (status, "index-out-of-bounds" in output) == (1, True)


def test_a_file_of_tests_that_holds_a_kernel_is_imported(tmp_path, run):
    tests = "import unittest\nclass Checks(unittest.TestCase):\n    def test_it(self): pass\n"
    (tmp_path / "checks.py").write_text(f"{tests}TEXT = '''\n{KERNEL.format(1)}'''\n")
    assert "checks.py::Checks::test_it PASSED" in run("checks.py", "-v")[1]
