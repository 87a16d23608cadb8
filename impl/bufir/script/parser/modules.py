"""From a text to a module: which definitions it is made of, and what their global names mean."""

import ast
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from bufir import codes, ir, seams
from bufir.analysis.verifying.verifier import verify
from bufir.collector import collector_paused
from bufir.encodings import ENCODINGS
from bufir.errors import IRError, Span, suggestion
from bufir.limits import too_deep
from bufir.recursion import deep_recursion
from bufir.script.parser.calls import python
from bufir.script.parser.context import MISSING, Context
from bufir.script.parser.expressions import evaluate
from bufir.script.parser.macros import macro
from bufir.script.parser.names import inlined, symbol
from bufir.script.parser.prim_func import read_function
from bufir.script.parser.text.outline import Unread, outline
from bufir.script.parser.text.source import Definition, Source, read, span_of
from bufir.script.parser.values import Callee, Namespace, Value, Wordings, unsupported

_MODULES = ("T", "I", "tir", "tirx", "tvm", "math", "np")
_PREDEFINED = (*_MODULES, "TypeVar", *python.FUNCTIONS)
_START = Span(1, 0, 1, 0)


class Part(NamedTuple):
    """Something in a text that could be run."""

    name: str
    line: int
    unread: Unread | None = None
    """Why `parse` refuses it, if that is known without reading it."""

    @property
    def is_relax(self) -> bool:
        return self.unread is not None and self.unread.is_relax


@collector_paused()
@deep_recursion
def definitions(text: str) -> list[str]:
    """The names of the `@T.prim_func` functions and `@I.ir_module` classes at the top level of `text`."""
    return list(dict.fromkeys(node.name for _, node in read(text).definitions))


@collector_paused()
@deep_recursion
def parts(text: str) -> list[Part]:
    """Each `definition` that `parse` knows: those of `definitions`, and kernels that stand where none is read."""
    source = read(text)
    found = {node.name: Part(node.name, node.lineno) for _, node in reversed(source.definitions)}
    return _in_order([*found.values()], outline(source).strays)


@collector_paused()
@deep_recursion
def entries(text: str, definition: str | None = None) -> list[Part]:
    """Each `entry` that `parse` needs to reach all of a module. No kernel is read to find them."""
    source = read(text)
    chosen, known = _chosen(source, definition), outline(source)
    first = chosen[0][1]
    unread = known.members[first].unread if isinstance(first, ast.ClassDef) else {}
    return _in_order([Part(*each) for each in known.entries(chosen).items()], unread)


def _in_order(found: list[Part], unread: dict[str, Unread]) -> list[Part]:
    found += [Part(name, each.span.line, each) for name, each in unread.items()]
    return sorted(found, key=lambda part: part.line)


@collector_paused()
@deep_recursion
def parse(
    text: str, encoding: str | ir.Encoding = "explicit", *, definition: str | None = None, entry: str | None = None
) -> ir.Module:
    """The verified module that `text` spells: its one class, or all its functions, or the `definition` named.

    With an `entry`, only that function of it is read, and those that it calls.
    """
    reader = _ModuleReader(read(text), ENCODINGS[encoding] if isinstance(encoding, str) else encoding)
    try:
        module = reader.module(_chosen(reader.source, definition), entry)
        verify(module)
        for _, represent in seams.REPRESENTATION.items():
            verify(module := represent(module))
    except RecursionError:
        raise too_deep(_START) from None
    except IRError as error:
        error.span = error.span or _START
        raise
    return module


@collector_paused()
@deep_recursion
def as_typed(text: str, definition: str | None = None, entry: str | None = None) -> tuple[ir.Module, Wordings]:
    """A module that `parse` accepts, and the wording behind each node that may hide a cast or an expansion.

    Nodes are shared and not copied, so that each keeps its wording. The module is therefore fit only to be printed.
    """
    wordings: Wordings = {}
    reader = _ModuleReader(read(text), ENCODINGS["explicit"], wordings)
    return reader.module(_chosen(reader.source, definition), entry), wordings


def _chosen(source: Source, name: str | None) -> list[tuple[int, Definition]]:
    chosen = source.definitions if name is None else outline(source).named.get(name, [])
    strays = outline(source).strays
    if name in strays:
        raise strays[name].error()
    if name is None and chosen and strays:
        raise next(iter(strays.values())).error()
    if not chosen and name is not None:
        names = [node.name for _, node in source.definitions]
        raise IRError(codes.NO_ENTRY, f"there is no definition `{name}`", hint=suggestion(name, names))
    if not chosen and strays:
        stray = next(iter(strays.values()))
        raise IRError(codes.NO_ENTRY, stray.reason, stray.span, stray.hint)
    if not chosen:
        plain = [span_of(node) for node in source.statements if isinstance(node, Definition)]
        hint = "decorate a function with `@T.prim_func`, or a class with `@I.ir_module`"
        raise IRError(codes.NO_ENTRY, "there is no TVMScript definition", plain[0] if plain else None, hint)
    _require_distinct([node for _, node in chosen])
    if len(chosen) > 1 and any(isinstance(node, ast.ClassDef) for _, node in chosen):
        listed = ", ".join(f"`{each.name}`" for _, each in chosen)
        raise IRError(codes.NO_ENTRY, f"any of {listed} could be the program", span_of(chosen[1][1]), "keep one")
    return chosen


@lru_cache(maxsize=4)
def _namespace(source: Source, node: ast.ClassDef, position: int) -> Namespace:
    """Kept, since each kernel of a module is read by itself."""
    for extra in (*node.decorator_list, *node.bases):
        if source.path_of(extra, position) != "I.ir_module":
            raise unsupported("a base class or a second decorator", span=span_of(extra))
    members: dict[str, Value] = {}
    for name, (first, *others) in outline(source).members[node].functions.items():
        _require_distinct([first, *others])
        is_kernel = source.kind_of(first, position) == "function"
        members[name] = Callee(first, position) if is_kernel else macro(source, first, position)
    return Namespace(node.name, members)


def _require_distinct(nodes: list[Definition]) -> None:
    seen = set()
    for node in nodes:
        if node.name in seen:
            raise IRError(codes.REDEFINITION, f"there are two definitions named `{node.name}`", span_of(node))
        seen.add(node.name)


class _ModuleReader:
    def __init__(self, source: Source, encoding: ir.Encoding, wordings: Wordings | None = None) -> None:
        self.source = source
        self.wordings = wordings
        self.encoding = encoding
        self.expansion = 0
        self._functions: dict[ast.FunctionDef, ir.Function | None] = {}
        self._globals: dict[tuple[str, int], Value] = {}
        self._class: Namespace | None = None

    def module(self, chosen: list[tuple[int, Definition]], entry: str | None) -> ir.Module:
        position, first = chosen[0]
        members: dict[str, Value]
        if isinstance(first, ast.ClassDef):
            for name, part in outline(self.source).members[first].unread.items():
                if entry in (None, name):
                    raise part.error()
            self._class = _namespace(self.source, first, position)
            members = self._class.members
        else:
            members = {node.name: Callee(node, at) for at, node in chosen if isinstance(node, ast.FunctionDef)}
        wanted = members.values() if entry is None else [members.get(entry)]
        callees = [member for member in wanted if isinstance(member, Callee)]
        if entry is not None and not callees:
            raise IRError(codes.NO_ENTRY, f"there is no function `{entry}`", hint=suggestion(entry, members))
        functions = [self.function(callee) for callee in callees]
        named = {callee.definition for callee in callees}
        helpers = [replace(each, private=True) for node, each in self._functions.items() if each and node not in named]
        if entry is not None:
            if any(each.name == "main" for each in helpers):
                raise IRError(codes.NO_ENTRY, f"`{entry}` calls `main`, which is always the entry", functions[0].span)
            functions = [replace(functions[0], private=False)]
        return ir.Module((*functions, *helpers), span=span_of(first))

    def function(self, callee: Callee) -> ir.Function:
        node = callee.definition
        if node not in self._functions:
            self._functions[node] = None
            self._functions[node] = read_function(self, callee)
        function = self._functions[node]
        if function is None:
            raise IRError(codes.RECURSION, f"functions may not recurse, and `{node.name}` does")
        return function

    def global_value(self, name: str, position: int) -> Value:
        key = name, position
        if key not in self._globals:
            self._globals[key] = self._find_global(name, position)
        return self._globals[key]

    def _find_global(self, name: str, position: int) -> Value:
        if self._class and name == self._class.name:
            return self._class
        if self._class and name in self._class.members and not self.source.lookup(name, position):
            return self._class.members[name]
        binding = self.source.lookup(name, position)
        if binding is None:
            if name in _PREDEFINED:
                return symbol(name)
            later = [Callee(node, at) for at, node in self.source.definitions if isinstance(node, ast.FunctionDef)]
            return next((each for each in later if each.definition.name == name), MISSING)
        if position != binding.position + 1:
            return self.global_value(name, binding.position + 1)
        match binding.value:
            case str(path):
                return symbol(path)
            case ast.expr() as value:
                context = Context(self, binding.position)
                with context.without_calls("a global constant"):
                    return inlined(evaluate(context, value))
            case ast.FunctionDef() as node if self.source.kind_of(node, binding.position) == "function":
                return Callee(node, binding.position)
            case ast.FunctionDef() as node:
                return macro(self.source, node, binding.position)
        line = self.source.statements[binding.position].lineno
        raise unsupported(f"`{name}`, whose value only running line {line} would tell,", "assign it a constant")
