"""Runs the examples of the README, docs/ and spec/, a page at a time, in an empty folder.

A block with `file=NAME` in its info string is written to that file. Other `python` blocks are executed, `yaml`
blocks that hold cases are run, and so is each `$ ` line of a `console` block.

A command must exit with 0, or as `# exit N` after it says, and never with a traceback. If lines follow it, they are all
that it prints, on both streams. `...` stands for any text within a line, or alone, for any lines. Times, such as
`0.3 s` and `12 ms`, match any other.
"""

import difflib
import os
import re
import subprocess
import sys
from pathlib import Path
from subprocess import PIPE, STDOUT
from typing import NamedTuple

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), *sorted(ROOT.glob("spec/**/*.md"))]
FENCE = re.compile(r"^```(\w+)(?: +file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ (.*?)(?: +# exit (\d+))?\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
TIME = re.compile(r" *\b\d+(\.\d+)? ?m?s\b")


class File(NamedTuple):
    name: str
    text: str


class Command(NamedTuple):
    line: str
    status: int = 0
    shown: str = ""


def examples(page):
    steps, python = [], []
    for number, (language, name, text) in enumerate(FENCE.findall(page.read_text(encoding="utf-8"))):
        if name:
            steps.append(File(name, text))
        elif language == "python":
            python.append(text)
        elif language == "console":
            steps += [Command(line, int(status or 0), shown) for line, status, shown in COMMAND.findall(text)]
        # The spec's cases are in the built-in suite.
        elif (
            language == "yaml" and re.search(r"^(cases|id):", text, re.MULTILINE) and ROOT / "spec" not in page.parents
        ):
            steps += [File(f".example-{number}.yaml", text), Command(f"irtrial run .example-{number}.yaml")]
    if python:
        steps += [File(".examples.py", "\n".join(python)), Command("python .examples.py")]
    return steps


def lines_of(text):
    return [TIME.sub(" TIME", line).rstrip() for line in text.strip("\n").splitlines()]


def pattern_of(line):
    return "(?:.*\n)*?" if line.strip() == "..." else ".*".join(map(re.escape, line.split("..."))) + "\n"


def fault_of(command, status, output):
    """What is wrong with a run of the command, or nothing."""
    if "Traceback (most recent call last)" in output:
        return f"it ended in a traceback\n{output}"
    if status != command.status:
        return f"the status is {status}, not {command.status}\n{output}"
    shown, printed = lines_of(command.shown), lines_of(output)
    if not shown or re.fullmatch("".join(map(pattern_of, shown)), "".join(f"{line}\n" for line in printed)):
        return ""
    # So that a line which matches through its `...` is not marked.
    elided = [line for line in shown if "..." in line and line.strip() != "..."]
    printed = [next((each for each in elided if re.match(pattern_of(each), f"{line}\n")), line) for line in printed]
    return "\n".join(difflib.unified_diff(shown, printed, "the page", "printed", lineterm=""))


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: str(page.relative_to(ROOT)))
def test_examples_run(page, tmp_path):
    folder = tmp_path / "work"
    folder.mkdir()
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "IRTRIAL_CACHE": str(tmp_path / "cache"), "PYTHONUNBUFFERED": "1"}
    faults = []
    for step in examples(page):
        if isinstance(step, File):
            (folder / step.name).parent.mkdir(parents=True, exist_ok=True)
            (folder / step.name).write_text(step.text, encoding="utf-8")
            continue
        done = subprocess.run(step.line, shell=True, cwd=folder, env=environment, stdout=PIPE, stderr=STDOUT, text=True)
        if fault := fault_of(step, done.returncode, done.stdout):
            faults.append(f"$ {step.line}\n{fault}")
    if faults:
        pytest.fail("\n\n".join(faults), pytrace=False)


@pytest.mark.parametrize(
    ("shown", "output", "is_right"),
    [
        ("2 passed in 0.3 s\n", "2 passed in 12.5 s\n", True),
        ("2 passed in 0.3 s\n", "3 passed in 0.3 s\n", False),
        ("a\n...\nz is ...\n", "a\nb\nc\nz is 7\n", True),
        ("a\n...\nz\n", "a\nz\nmore\n", False),
        ("2 shards\n", "3 shards\n", False),
        ("", "anything\n", True),
        ("", "Traceback (most recent call last):\n", False),
    ],
)
def test_what_is_printed_is_compared(shown, output, is_right):
    assert (not fault_of(Command("", 1, shown), 1, output)) is is_right


def prose_of(page):
    return FENCE.sub("", page.read_text(encoding="utf-8"))


def anchors_of(page):
    """A clause of the spec states its anchor. Any other heading has the one that GitHub makes of its words."""
    for heading, stated in re.findall(r"^#+ (.*?)(?: \{#(\S+)\})?$", prose_of(page), re.MULTILINE):
        yield stated or re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors_of(target))


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose_of(page)))
    assert [link for link in links if not leads_somewhere(page, link)] == []
