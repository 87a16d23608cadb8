"""One run of `mypy --strict` over many solutions, in the background."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from irtrial.errors import NO_TYPE_CHECKER, SetupError
from irtrial.study.model import Arm

# No solution may import what is skipped, and following it would take most of the time.
_CONFIG = """
[mypy]
strict = True
follow_imports = silent
[mypy-bufir,bufir.script.*,irtrial.study,numpy.*]
follow_imports = skip
"""


@contextmanager
def type_checking(sources: Iterable[str], arms: Iterable[Arm]) -> Iterator[Callable[[], dict[str, list[str]]]]:
    """Starts the checker, and gives a function that waits for the errors in each source."""
    files = {f"solution_{number}.py": source for number, source in enumerate(dict.fromkeys(sources))}
    with tempfile.TemporaryDirectory(prefix="irtrial-study-") as name, tempfile.TemporaryFile("w+") as output:
        for file, text in {**files, "mypy.ini": _CONFIG}.items():
            Path(name, file).write_text(text, encoding="utf-8")
        for arm in arms:  # copied, since mypy refuses a search path inside site-packages
            shutil.copy(arm.folder / f"{arm.module.__name__}.py", name)
        command = [sys.executable, "-m", "mypy", "--cache-dir", os.devnull, "--output", "json", "."]
        process = subprocess.Popen(command, cwd=name, stdout=output, stderr=output)

        def errors() -> dict[str, list[str]]:
            status = process.wait()
            output.seek(0)
            lines = output.read().splitlines()
            reports = [json.loads(line) for line in lines if line.startswith("{")]
            if status not in (0, 1) or (status and not reports):
                raise SetupError(NO_TYPE_CHECKER, f"mypy did not run: {' '.join(lines[-5:])}")
            found: dict[str, list[str]] = {source: [] for source in files.values()}
            for report in reports:
                if report["severity"] == "error" and report["file"] in files:
                    found[files[report["file"]]].append(f"line {report['line']}: {report['message']}")
            return found

        try:
            yield errors
        finally:
            process.kill()
            process.wait()
