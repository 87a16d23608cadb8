"""Runs the examples of the README, docs/ and spec/, a page at a time, in an empty folder.

A block with `file=NAME` in its info string is written to that file. Other `python` blocks are executed, `yaml`
blocks that hold cases are run, and so is each `$ ` line of a `console` block.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), *sorted(ROOT.glob("spec/**/*.md"))]
FENCE = re.compile(r"^```(\w+)(?: +file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def examples(page):
    """The page's files, its Python, and its commands with the status that each must give."""
    steps, python = [], []
    for number, (language, name, text) in enumerate(FENCE.findall(page.read_text(encoding="utf-8"))):
        if name:
            steps.append((name, text))
        elif language == "python":
            python.append(text)
        elif language == "console":
            commands = re.findall(r"^\$ (.*?)(?: +# exit (\d+))?$", text, re.MULTILINE)
            steps += [(command, int(status or 0)) for command, status in commands]
        # The spec's cases are in the built-in suite.
        elif (
            language == "yaml" and re.search(r"^(cases|id):", text, re.MULTILINE) and ROOT / "spec" not in page.parents
        ):
            steps += [(f".example-{number}.yaml", text), (f"irtrial run .example-{number}.yaml", 0)]
    if python:
        steps += [(".examples.py", "\n".join(python)), ("python .examples.py", 0)]
    return steps


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: str(page.relative_to(ROOT)))
def test_examples_run(page, tmp_path):
    folder = tmp_path / "work"
    folder.mkdir()
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "IRTRIAL_CACHE": str(tmp_path / "cache")}
    for step, given in examples(page):
        if isinstance(given, str):
            (folder / step).parent.mkdir(parents=True, exist_ok=True)
            (folder / step).write_text(given, encoding="utf-8")
        else:
            done = subprocess.run(step, shell=True, cwd=folder, env=environment, capture_output=True, text=True)
            assert done.returncode == given, f"{step}\n{done.stdout}{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    prose = FENCE.sub("", page.read_text(encoding="utf-8"))
    links = re.findall(r"\]\((?!https?:)([^)#\s]+)[^)]*\)", re.sub(r"`[^`\n]*`", "", prose))
    assert [link for link in links if not (page.parent / link).exists()] == []
