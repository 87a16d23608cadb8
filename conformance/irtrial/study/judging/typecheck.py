"""One run of `mypy --strict` over many solutions, in the background."""

import ast
import importlib.util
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
explicit_package_bases = True
follow_imports = silent
[mypy-bufir,bufir.script.*,irtrial.study,numpy.*]
follow_imports = skip
"""


@contextmanager
def type_checking(sources: Iterable[str], arms: Iterable[Arm]) -> Iterator[Callable[[], dict[str, list[str]]]]:
    """Starts the checker, and gives a function that waits for the errors in each source."""
    files = {f"solution_{number}.py": source for number, source in enumerate(dict.fromkeys(sources))}
    if not files:
        yield dict
        return
    with tempfile.TemporaryDirectory(prefix="irtrial-study-") as name, tempfile.TemporaryFile("w+") as output:
        for file, text in {**files, "mypy.ini": _CONFIG}.items():
            Path(name, file).write_text(text, encoding="utf-8")
        for module, source in _plug_ins([arm.module.__name__ for arm in arms]).items():
            target = Path(name, *module.split(".")[: None if source.stem == "__init__" else -1], source.name)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, target)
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


def _plug_ins(names: list[str]) -> dict[str, Path]:
    """The files of these modules, and of all that they import which mypy would not find or would take for untyped.

    They are copied, since an RFC's modules are on no path of mypy's, and it refuses a path inside site-packages.
    """
    found: dict[str, Path] = {}
    while names:
        name = names.pop()
        file = getattr(sys.modules.get(name), "__file__", None) or ""
        if name in found or not file.endswith(".py") or _is_typed(name.partition(".")[0]):
            continue
        found[name] = Path(file)
        names.append(name.rpartition(".")[0])
        for node in ast.walk(ast.parse(found[name].read_bytes())):
            if isinstance(node, ast.Import):
                names += [each.name for each in node.names]
            elif isinstance(node, ast.ImportFrom):
                relative = "." * node.level + (node.module or "")
                base = importlib.util.resolve_name(relative, sys.modules[name].__package__)
                names += [base, *[f"{base}.{each.name}" for each in node.names]]
    return found


def _is_typed(package: str) -> bool:
    folders = getattr(sys.modules.get(package), "__path__", ())
    return package in sys.stdlib_module_names or any(Path(folder, "py.typed").exists() for folder in folders)
