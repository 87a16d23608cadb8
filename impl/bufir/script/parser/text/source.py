"""A text as Python sees it: its syntax tree, its imports, its constants and its TVMScript definitions."""

import ast
import re
import sys
import warnings
from bisect import bisect_left
from functools import lru_cache
from typing import NamedTuple

from bufir import codes
from bufir.errors import IRError, Span
from bufir.limits import too_deep

Definition = ast.FunctionDef | ast.ClassDef

_TVM = r"(tvm\.)?(script\.)?(parser\.)?"
_SHORT_PATHS = (
    (re.compile(r"(tvm\.)(script\.)?(parser\.)?(tirx?|s_tir)(?=\.|$)|^tirx?(?=\.|$)"), "T"),
    (re.compile(rf"{_TVM}(ir\.)?ir_module$"), "I.ir_module"),
    (re.compile(r"tvm\.script\.(parser\.)?ir(?=\.|$)"), "I"),
    (re.compile(r"tvm\.script\.(parser\.)?relax(?=\.|$)"), "R"),
    (re.compile(r"(typing|typing_extensions)\.TypeVar$"), "TypeVar"),
    (re.compile(r"(numpy|np)(?=\.(pi|e|inf|nan)$)"), "math"),
)
_DECORATORS = {"T.prim_func": "function", "T.jit": "function", "I.ir_module": "module"}
_DECORATORS |= dict.fromkeys(("T.macro", "T.inline"), "macro")
_TYPE_PARAMETERS = re.compile(r"^([ \t]*def[ \t]+\w+[ \t]*)\[([^][]+)\][ \t]*\(", re.MULTILINE)


class Global(NamedTuple):
    """What one top-level statement binds a name to."""

    position: int
    value: ast.expr | Definition | str | None
    """A str is the path of an import. None is a value that only running the file would tell."""


class _TypeParameter(ast.expr):
    """Stands in for Python 3.12's `ast.TypeVar`."""

    name: str


def span_of(node: ast.expr | ast.stmt | ast.arg | ast.keyword) -> Span:
    ends = node.lineno, node.col_offset, node.end_lineno or node.lineno, node.end_col_offset or 0
    return tuple.__new__(Span, ends)  # in half the time of `Span(...)`, and nearly every node has one


@lru_cache(maxsize=1024)
def short_path(path: str) -> str:
    """The usual spelling of a dotted name: `tvm.script.tir.exp` is `T.exp`."""
    for pattern, short in _SHORT_PATHS:
        if found := pattern.match(path):
            return short + path[found.end() :]
    return path


def syntax_tree(text: str, mode: str = "exec") -> ast.AST:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(text, mode=mode)
    except SyntaxError as error:
        line = error.lineno or text.count("\n", 0, max(text.find("\0"), 0)) + 1
        column = max((error.offset or 1) - 1, 0)
        span = Span(line, column, line, column + 1)
        if re.search("too many (nested|levels)|Exceeds the limit", error.msg):
            message = error.msg.partition(":")[0]
            raise IRError(codes.LIMIT_EXCEEDED, f"past a limit of Python's syntax: {message}", span) from None
        raise IRError(codes.SYNTAX_ERROR, error.msg, span) from None
    except ValueError as error:
        line = text.count("\n", 0, getattr(error, "start", max(text.find("\0"), 0))) + 1
        raise IRError(codes.SYNTAX_ERROR, str(error), Span(line, 0, line, 1)) from None
    except (MemoryError, RecursionError):
        lines = text.split("\n")
        line = max(range(len(lines)), key=lambda each: len(lines[each])) + 1
        raise too_deep(Span(line, 0, line, 1)) from None


class Source:
    """Never changed once it is built, so all encodings share one."""

    def __init__(self, text: str) -> None:
        self.text = text.removeprefix("\ufeff")
        self.statements = _with_type_parameters(self.text)
        self.globals: dict[str, list[Global]] = {}
        self.definitions: list[tuple[int, Definition]] = []
        for position, statement in enumerate(self.statements):
            if isinstance(statement, Definition) and self.kind_of(statement, position) in ("function", "module"):
                self.definitions.append((position, statement))
            for name, value in self._bindings(statement):
                self.globals.setdefault(name, []).append(Global(position, value))

    def lookup(self, name: str, position: int) -> Global | None:
        """The last binding of `name` above the statement at `position`."""
        bindings = self.globals.get(name, ())
        count = bisect_left(bindings, position, key=lambda binding: binding.position)
        return bindings[count - 1] if count else None

    def path_of(self, node: ast.expr, position: int) -> str:
        """The dotted name of a decorator, with imports followed."""
        node = node.func if isinstance(node, ast.Call) else node
        parts = []
        while isinstance(node, ast.Attribute):
            parts.append(node.attr)
            node = node.value
        if not isinstance(node, ast.Name):
            return ""
        binding = self.lookup(node.id, position)
        root = binding.value if binding and isinstance(binding.value, str) else node.id
        return short_path(".".join([root, *reversed(parts)]))

    def kind_of(self, definition: Definition | ast.AsyncFunctionDef, position: int) -> str | None:
        """`function`, `module` or `macro`, by its decorators."""
        paths = [self.path_of(decorator, position) for decorator in definition.decorator_list]
        return next((_DECORATORS[path] for path in paths if path in _DECORATORS), None)

    def _bindings(self, statement: ast.stmt) -> list[tuple[str, ast.expr | Definition | str | None]]:
        match statement:
            case ast.FunctionDef() | ast.ClassDef():
                return [(statement.name, statement)]
            case ast.Assign(targets, value) if all(isinstance(target, ast.Name) for target in targets):
                return [(target.id, value) for target in targets if isinstance(target, ast.Name)]
            case ast.AnnAssign(ast.Name(name), _, value):
                return [(name, value)] if value else []
            case ast.Assign([ast.Tuple(targets) | ast.List(targets)], value):
                names = [target.id for target in targets if isinstance(target, ast.Name)]
                if len(names) == len(targets):
                    return [(name, _item(value, index)) for index, name in enumerate(names)]
        found: list[tuple[str, ast.expr | Definition | str | None]] = []
        for node in ast.walk(statement):
            match node:
                case ast.Import(aliases):
                    found += [(each.asname, each.name) for each in aliases if each.asname]
                case ast.ImportFrom(module, aliases):
                    found += [(each.asname or each.name, f"{module}.{each.name}") for each in aliases]
                case ast.Name(name, ast.Store() | ast.Del()) | ast.Subscript(ast.Name(name), _, ast.Store()):
                    found.append((name, None))
                case ast.Call(ast.Attribute(ast.Name(name))) if self._may_be_mutable(name):
                    found.append((name, None))  # such as `shape.append(4)`
        return found

    def _may_be_mutable(self, name: str) -> bool:
        value = self.globals[name][-1].value if name in self.globals else None
        return isinstance(value, ast.expr) and not isinstance(value, (ast.Constant, ast.Tuple))


@lru_cache(maxsize=4)
def read(text: str) -> Source:
    return Source(text)


def _item(sequence: ast.expr, index: int) -> ast.expr:
    return ast.copy_location(ast.Subscript(sequence, ast.copy_location(ast.Constant(index), sequence)), sequence)


def _with_type_parameters(text: str) -> list[ast.stmt]:
    """TVM prints `def main[n](...)` on Python 3.12. For 3.11, the list is blanked out, and put back in the tree."""
    headers = [] if sys.version_info >= (3, 12) else list(_TYPE_PARAMETERS.finditer(text))
    if not headers:
        return _top_level(text)

    def blanked(header: re.Match[str]) -> str:
        rest = header[0][len(header[1]) + 1 :].encode(errors="replace")  # columns count bytes
        return header[1] + "(" + re.sub(rb"[^\r\n]", b" ", rest).decode()

    names, line, counted = {}, 1, 0
    for header in headers:
        line, counted = line + text.count("\n", counted, header.start()), header.start()
        names[line] = re.findall(r"(?:^|,)\s*(\w+)", header[2])
    statements = _top_level(_TYPE_PARAMETERS.sub(blanked, text))
    for node in ast.walk(ast.Module(statements, [])):
        if isinstance(node, ast.FunctionDef) and node.lineno in names:
            parameters = [ast.copy_location(_TypeParameter(), node) for _ in names[node.lineno]]
            for parameter, name in zip(parameters, names[node.lineno], strict=True):
                parameter.name, parameter.end_lineno, parameter.end_col_offset = name, node.lineno, node.col_offset + 3
            vars(node)["type_params"] = parameters
    return statements


def _top_level(text: str) -> list[ast.stmt]:
    first = next((line for line in re.finditer(r"[^\r\n]+", text) if line[0].lstrip()[:1] not in ("", "#")), None)
    if first is None or first[0][0] not in " \t":
        tree = syntax_tree(text)
        assert isinstance(tree, ast.Module)
        return tree.body
    # Indented text is read as the body of an `if`, which leaves its columns and its strings as they are.
    try:
        tree = ast.increment_lineno(syntax_tree(f"if 1:\n{text}"), -1)
    except IRError as error:
        span = error.span and error.span._replace(line=error.span.line - 1, end_line=error.span.end_line - 1)
        raise IRError(error.code, error.message, span) from None
    assert isinstance(tree, ast.Module) and isinstance(tree.body[0], ast.If)
    return [*tree.body[0].body, *tree.body[1:]]
