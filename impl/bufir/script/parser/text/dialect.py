"""Telling TVM 0.27's TVMScript from the older one. They differ in meaning only where a scalar is assigned again."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from functools import lru_cache

from bufir.script.parser.text.source import Source


class Dialect(Enum):
    OLD = "0.19"
    """A second `x = ...` makes a new variable, which hides the first."""
    NEW = "0.27"
    """A second `x = ...` writes to a mutable scalar."""


_NEW_NAMES = (
    "sblock sblock_attr sblock_alloc_buffer let bind alloc_local alloc_shared alloc_scalar local_scalar "
    "shared_scalar masked_load masked_store inline"
)
_OLD_NAMES = "block block_attr allocate allocate_const LetStmt ret SizeVar"
_NAMES = dict.fromkeys(_NEW_NAMES.split(), Dialect.NEW) | dict.fromkeys(_OLD_NAMES.split(), Dialect.OLD)
_KEYWORDS = {"s_tir": Dialect.NEW, "step": Dialect.NEW, "is_size_var": Dialect.OLD, "buffer_type": Dialect.OLD}
_MODULES = {"tirx": Dialect.NEW, "tir": Dialect.OLD}


@lru_cache(maxsize=4)
def dialect_of(source: Source, function: ast.FunctionDef) -> Dialect | None:
    """What the strongest evidence shows. None if there is none, or if it shows both."""
    if len(imported := _imported(source)) == 1:
        return next(iter(imported))
    shown = set(_spellings(source, [function])) or _shown_by_the_file(source)
    return next(iter(shown)) if len(shown) == 1 else None


@lru_cache(maxsize=4)
def _shown_by_the_file(source: Source) -> set[Dialect]:
    return set(_spellings(source, [node for _, node in source.definitions])) or set(_hints(source.text))


@lru_cache(maxsize=4)
def _imported(source: Source) -> set[Dialect]:
    paths = [each.value for bindings in source.globals.values() for each in bindings if isinstance(each.value, str)]
    return {_MODULES[found[1]] for path in paths if (found := re.match(r"tvm\.script\.(tirx?)\b", path))}


def _spellings(source: Source, roots: Iterable[ast.AST]) -> Iterator[Dialect]:
    def is_of_t(node: ast.expr) -> bool:
        return source.path_of(node, len(source.statements)).startswith("T.")

    for root in roots:
        for node in ast.walk(root):
            match node:
                case ast.Attribute(_, name) if name in _NAMES and is_of_t(node):
                    yield _NAMES[name]
                case ast.Call(keywords=keywords) if keywords and is_of_t(node):
                    yield from (_KEYWORDS[each.arg] for each in keywords if each.arg in _KEYWORDS)
                case ast.Break() | ast.Continue() | ast.AnnAssign(value=None) | ast.Constant("tirx.noalias"):
                    yield Dialect.NEW


def _hints(text: str) -> Iterator[Dialect]:
    """The import that TVM prints as a comment; failing that, the old attribute, which 0.27 reads and ignores."""
    modules = re.findall(r"# *from tvm\.script import (tirx?) as", text) or re.findall(r"""["'](tir)\.noalias""", text)
    return (_MODULES[module] for module in modules)


@lru_cache(maxsize=4)
def used_as_memory(function: ast.FunctionDef) -> set[str]:
    """The names that are used as only a buffer can be. TVM 0.27 prints a local buffer of one element as a scalar."""
    names = set()
    for node in [each for each in ast.walk(function) if type(each) in (ast.Attribute, ast.Call)]:
        match node:
            case ast.Attribute(ast.Name(name), "view" | "data" | "elem_offset"):
                names.add(name)
            case ast.Call(ast.Attribute(_, "address_of" | "reads" | "writes"), args):
                names.update(each.id for each in args if isinstance(each, ast.Name))
    return names


def assigned_again(body: Sequence[ast.stmt]) -> dict[ast.Name, ast.Name]:
    """Each target of an assignment, with the next one that assigns the same name while it is in scope."""
    found: dict[ast.Name, ast.Name] = {}
    _scan(body, {}, found)
    return found


def _scan(body: Sequence[ast.stmt], first: dict[str, ast.Name | None], found: dict[ast.Name, ast.Name]) -> None:
    hidden: list[tuple[str, ast.Name | None]] = []
    for statement in body:
        if isinstance(statement, ast.Assign):
            targets = statement.targets
        elif isinstance(statement, (ast.AugAssign, ast.AnnAssign)):
            targets = [statement.target]
        else:
            for inner in (getattr(statement, "body", None), getattr(statement, "orelse", None)):
                if inner:
                    _scan(inner, first, found)
            continue
        for target in targets:
            for name in target.elts if isinstance(target, (ast.Tuple, ast.List)) else (target,):
                if not isinstance(name, ast.Name):
                    continue
                earlier = first.get(name.id)
                if earlier and not isinstance(statement, ast.AnnAssign):
                    found.setdefault(earlier, name)
                hidden.append((name.id, earlier))
                first[name.id] = name
    first.update(reversed(hidden))
