"""Effort, counted on the syntax tree, so that layout, comments and the choice of names cannot move it."""

import ast
import copy
import difflib
import io
import tokenize
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from irtrial.study.judging.rules import NEUTRAL_METHODS

CLONE_LENGTH = 8
"""The fewest tokens in a row that count as a copy."""

_OWN = "_"
_HOOK = "visit_"
_OLD, _NEW = "<old>", "<new>"


class Effort(NamedTuple):
    tokens: int
    hooks: int
    duplicated_tokens: int
    complexity: int
    lines: int
    """With each statement on one line."""
    untyped_tokens: int


@cache
def effort(source: str) -> Effort:
    from complexipy import code_complexity

    tree = _Essence().visit(ast.parse(source))
    text, words = ast.unparse(tree), tokens(source)
    lines = sum(map(bool, text.splitlines()))
    hooks, complexity = _hooks(tree), code_complexity(text).complexity
    return Effort(len(words), hooks, _duplicated(words), complexity, lines, len(_words(_Untyper().visit(tree))))


@cache
def tokens(source: str) -> list[str]:
    """Python's tokens, less imports and docstrings, with one word for every name that the author chose."""
    tree = _Essence().visit(ast.parse(source))
    return _words(_Anonymiser(tree).visit(tree))


@cache
def port_tokens(before: str, after: str) -> int:
    """How many tokens are added, deleted or replaced to turn one solution into the other. Moving code is free."""
    old, new = tokens(before), tokens(after)
    hunks = [edit[1:] for edit in _matcher(old, new).get_opcodes() if edit[0] != "equal"]
    # Only what the hunks touch is left to match: the two fillers equal nothing on the other side.
    gone, come = [_OLD] * len(old), [_NEW] * len(new)
    for i1, i2, j1, j2 in hunks:
        gone[i1:i2], come[j1:j2] = old[i1:i2], new[j1:j2]
    while (moved := _matcher(gone, come).find_longest_match()).size >= CLONE_LENGTH:
        gone[moved.a : moved.a + moved.size] = [_OLD] * moved.size
        come[moved.b : moved.b + moved.size] = [_NEW] * moved.size
    return sum(max(i2 - i1 - gone[i1:i2].count(_OLD), j2 - j1 - come[j1:j2].count(_NEW)) for i1, i2, j1, j2 in hunks)


def _matcher(a: list[str], b: list[str]) -> "difflib.SequenceMatcher[str]":
    return difflib.SequenceMatcher(None, a, b, autojunk=False)


def definition_tokens(module: ast.Module, dotted_name: str) -> int:
    """The size of a definition such as `Class` or `Class.method`. A class goes less what only shared code calls."""
    found: ast.AST = module
    for name in dotted_name.split("."):
        matches = [stmt for stmt in getattr(found, "body", ()) if name in _defined(stmt)]
        if not matches:
            raise LookupError(f"the module does not define `{dotted_name}`")
        found = copy.deepcopy(matches[0])
    if isinstance(found, ast.ClassDef):
        found.body = [stmt for stmt in found.body if not set(_defined(stmt)) & set(NEUTRAL_METHODS)]
    return len(_words(_Essence().visit(found)))


def _defined(stmt: ast.stmt) -> list[str]:
    match stmt:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name) | ast.AnnAssign(ast.Name(name)):
            return [name]
        case ast.Assign(targets):
            return [target.id for target in targets if isinstance(target, ast.Name)]
    return []


class _Essence(ast.NodeTransformer):
    def visit_Import(self, node: ast.AST) -> None:
        return None

    visit_ImportFrom = visit_Import

    def visit_Expr(self, node: ast.Expr) -> ast.AST | None:
        return None if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        # Python 3.11 and 3.12 tokenize f-strings differently.
        parts = [part.value if isinstance(part, ast.FormattedValue) else part for part in node.values]
        return ast.List([self.visit(part) for part in parts], ast.Load())

    def generic_visit(self, node: ast.AST) -> ast.AST:
        node = super().generic_visit(node)
        if getattr(node, "body", None) == [] and not isinstance(node, ast.Module):
            vars(node)["body"] = [ast.Pass()]
        return node


class _Untyper(_Essence):
    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST | None:
        return node.value and ast.Assign([node.target], node.value, lineno=0)

    def visit_Assign(self, node: ast.Assign) -> ast.AST | None:
        return None if ast.unparse(node.value).startswith("TypeVar(") else node


class _Anonymiser(ast.NodeTransformer):
    """The names of the IR and of its hooks stay."""

    def __init__(self, tree: ast.AST) -> None:
        nodes = list(ast.walk(tree))
        classes = {node.name for node in nodes if isinstance(node, ast.ClassDef)}
        self.own = {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        self.own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
        self.own |= {node.name for node in nodes if isinstance(node, ast.FunctionDef)} | classes
        # A member that the author named is told from a field of the IR by the name alone.
        self.members = {
            name for cls in nodes if isinstance(cls, ast.ClassDef) for s in cls.body for name in _defined(s)
        }
        self.members |= {
            node.attr for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        }

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return ast.Name(_OWN, node.ctx) if node.id in self.own and not node.id.startswith(_HOOK) else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if node.attr in self.members and not node.attr.startswith(_HOOK):
            node.attr = _OWN
        return self.generic_visit(node)

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return ast.Constant(_OWN) if node.value in self.own else node  # the name that a TypeVar is given

    def visit_arg(self, node: ast.arg) -> ast.AST:
        node.arg = _OWN
        return self.generic_visit(node)

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.ClassDef) -> ast.AST:
        node.name = node.name if node.name.startswith(_HOOK) else _OWN
        return self.generic_visit(node)

    visit_ClassDef = visit_FunctionDef


def _words(tree: ast.AST) -> list[str]:
    text = io.StringIO(ast.unparse(tree))
    return [token.string for token in tokenize.generate_tokens(text.readline) if token.string.strip()]


def _hooks(tree: ast.AST) -> int:
    classes = [node for node in ast.walk(tree) if isinstance(node, ast.ClassDef)]
    return sum(name.startswith(_HOOK) for cls in classes for stmt in cls.body for name in _defined(stmt))


def _duplicated(words: list[str]) -> int:
    """The tokens that lie in a run which has already occurred, in full, earlier on."""
    starts = defaultdict[tuple[str, ...], list[int]](list)
    for start in range(len(words) - CLONE_LENGTH + 1):
        starts[tuple(words[start : start + CLONE_LENGTH])].append(start)
    copies = [start for first, *later in starts.values() for start in later if start >= first + CLONE_LENGTH]
    return len({at for start in copies for at in range(start, start + CLONE_LENGTH)})
