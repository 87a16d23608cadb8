"""Telling a file of kernels from a file of tests that holds some, without running either."""

import ast
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

import pytest


def has_tests(path: Path, config: pytest.Config) -> bool:
    """Whether the file binds a name that pytest would collect. Comments and strings do not count."""
    is_named_so = any(path.match(pattern) for pattern in config.getini("python_files"))
    try:
        tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return is_named_so  # whichever reads it will say what is wrong
    patterns = [f"{each}*" for option in ("python_functions", "python_classes") for each in config.getini(option)]
    names = set(_bound_names(tree))
    return (is_named_so and "*" in names) or any(fnmatch(name, pattern) for name in names for pattern in patterns)


def _bound_names(node: ast.AST) -> Iterator[str]:
    """In a module and its classes, less the kernels, which may be called `test_add` too."""
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            if not any(
                word in ast.unparse(each) for each in node.decorator_list for word in ("prim_func", "ir_module")
            ):
                yield node.name
                for child in node.body if isinstance(node, ast.ClassDef) else ():
                    yield from _bound_names(child)
        case ast.alias():
            yield node.asname or node.name
        case ast.Assign(targets=[ast.Name(name)], value=ast.Call()) if name.startswith(("test", "Test")):
            yield name
        case ast.expr():
            pass
        case _:
            for part in ast.iter_child_nodes(node):
                yield from _bound_names(part)
