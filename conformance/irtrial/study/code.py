"""Running the Python files of a study folder."""

import ast
import sys
import traceback
from pathlib import Path
from types import ModuleType

from irtrial.cases import CaseError, Place
from irtrial.cases.yaml.document import read_text


def execute(source: str | ast.Module, name: str, file: str) -> ModuleType:
    """A fresh module. Unlike `import`, this leaves no `__pycache__` in the folder."""
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = file
    exec(compile(source, file, "exec", dont_inherit=True), module.__dict__)
    return module


def load_module(path: Path, name: str, needs: tuple[str, ...], source: str | None = None) -> ModuleType:
    """`source` is what the file is taken to hold, if not what it does."""
    source = read_text(path) if source is None else source
    try:
        module = execute(source, name, str(path))
    except Exception as error:
        raise CaseError(describe(error), Place(str(path), line_in(error, str(path)) or 1)) from error
    for needed in needs:
        if not hasattr(module, needed):
            raise CaseError(f"the file does not define `{needed}`", Place(str(path)))
    return module


def describe(error: BaseException) -> str:
    return f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"


def line_in(error: BaseException, file: str) -> int | None:
    """The last line of `file` that the error passed through."""
    if isinstance(error, SyntaxError) and error.filename == file:
        return error.lineno
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == file]
    return lines[-1] if lines else None
