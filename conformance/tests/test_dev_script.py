"""`./dev`, with stand-ins for Python that install nothing."""

import os
import shutil
import subprocess
from pathlib import Path

PYTHON = """#!/bin/sh
[ "$1" = -c ] && exit {is_old}
for venv; do :; done
mkdir -p "$venv/bin"
cp "$0" "$venv/bin/python"
ln -sf /bin/{pip} "$venv/bin/pip"
"""


def test_an_old_python_is_named_and_leaves_nothing_in_the_way(tmp_path):
    shutil.copy(Path(__file__).parents[2] / "dev", tmp_path)
    (tmp_path / "pyproject.toml").touch()
    for name, is_old, pip in (("old", 1, "false"), ("new", 0, "true")):
        (tmp_path / name).write_text(PYTHON.format(is_old=is_old, pip=pip))
        (tmp_path / name).chmod(0o755)

    def dev(python):
        environment = os.environ | {"PYTHON": python}
        return subprocess.run(["./dev", "echo", "ran"], cwd=tmp_path, env=environment, capture_output=True, text=True)

    assert "`./old` is not Python 3.11" in dev("./old").stderr
    subprocess.run(["./old", "-m", "venv", ".venv"], cwd=tmp_path, check=True)
    assert dev("./new").stdout == "ran\n"
