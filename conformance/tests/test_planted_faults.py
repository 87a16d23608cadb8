"""The planted faults still fit the compiler's source, and the benchmark that plants them still works."""

import ast
import runpy
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml

FOLDER = Path(__file__).parents[2] / "benchmarks" / "planted"
planting = SimpleNamespace(**runpy.run_path(str(FOLDER / "planting.py")))
FAULTS = planting.read_faults()


def tree_of(fault):
    return ast.parse(planting.source_of(fault.module).read_text())


def names_in(tree):
    return {each.id for each in ast.walk(tree) if isinstance(each, ast.Name)}


@pytest.mark.parametrize("fault", FAULTS, ids=lambda fault: fault.name)
def test_a_fault_still_applies(fault):
    tree, wrong = tree_of(fault), ast.parse(fault.wrong, mode="eval").body
    assert ast.dump(planting.site(fault, tree)) != ast.dump(wrong)
    # A name that is gone would raise, and the fault would be caught for the wrong reason.
    assert names_in(wrong) <= names_in(tree) | {"ir"}


def test_a_fault_whose_code_is_gone_is_refused():
    with pytest.raises(planting.Stale, match="0 times"):
        planting.site(FAULTS[0]._replace(right="no_such_name"), tree_of(FAULTS[0]))


def test_the_benchmark_catches_a_fault_and_passes_its_control():
    command = [sys.executable, FOLDER, "explicit-store-mutate", "--programs", "4"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert "Control: 0 of" in run.stdout.partition("\n")[0], run.stdout + run.stderr
    assert "Control: 0 of 4 programs" in run.stdout
    assert "the suite catches 1," in run.stdout


@pytest.mark.parametrize(("name", "fields"), yaml.safe_load((FOLDER / "checks.yaml").read_text()).items())
def test_a_fault_in_the_checks_still_applies(name, fields):
    fault = planting.Fault(name, "check", **fields)
    source = Path(find_spec(f"irtrial.{fault.place.partition(':')[0]}").origin)
    assert ast.unparse(planting.site(fault, ast.parse(source.read_text()))) != fault.wrong
