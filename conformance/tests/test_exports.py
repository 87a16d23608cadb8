"""Packages whose exports are read from their own import lines."""

import ast
import importlib
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PACKAGES = [
    ".".join(path.parent.relative_to(ROOT).parts[1:])
    for folder in ("impl/bufir", "conformance/irtrial")
    for path in sorted((ROOT / folder).rglob("__init__.py"))
    if "lazy_exports" in path.read_text()
]


@pytest.mark.parametrize("name", PACKAGES)
def test_a_star_import_gives_what_a_type_checker_sees(name):
    """A line that the formatter wraps, or that imports two names, would otherwise be missed."""
    tree = ast.parse(Path(importlib.import_module(name).__file__).read_text())
    seen = {each.name for each in ast.walk(tree) if isinstance(each, ast.alias) and each.asname == each.name}
    seen |= {each.name for each in tree.body if isinstance(each, ast.FunctionDef)}
    given = {}
    exec(f"from {name} import *", given)
    assert given.keys() - {"__builtins__"} == seen


def test_the_ir_loses_its_slow_look_up_once_the_harness_has_used_it():
    script = """
from bufir import ir
from irtrial.fuzz import generate
generate(0, 0)
assert "__getattr__" not in vars(ir)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
