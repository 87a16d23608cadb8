"""From a text to a module: which definitions it is made of, and what their global names mean."""

import ast
from dataclasses import replace

from bufir import codes, ir
from bufir.analysis.verifying.verifier import verify
from bufir.collector import collector_paused
from bufir.encodings import ENCODINGS
from bufir.errors import IRError, Span, suggestion
from bufir.limits import too_deep
from bufir.recursion import deep_recursion
from bufir.script.parser.context import MISSING, Context
from bufir.script.parser.expressions import evaluate
from bufir.script.parser.macros import macro
from bufir.script.parser.names import inlined, symbol
from bufir.script.parser.prim_func import read_function
from bufir.script.parser.source import Definition, Source, read, span_of
from bufir.script.parser.values import Callee, Namespace, Value, unsupported

_MODULES = ("T", "I", "tir", "tirx", "tvm", "math", "np")
_PREDEFINED = (*_MODULES, "TypeVar", "range", "min", "max", "abs", "int", "float", "bool", "len", "tuple", "list")
_MODULE_NOTES = ("I.module_attrs", "I.module_global_infos")
_START = Span(1, 0, 1, 0)


@collector_paused()
@deep_recursion
def definitions(text: str) -> list[str]:
    """The names of the `@T.prim_func` functions and `@I.ir_module` classes at the top level of `text`."""
    return list(dict.fromkeys(node.name for _, node in read(text).definitions))


@collector_paused()
@deep_recursion
def parse(text: str, encoding: str | ir.Encoding = "explicit", *, definition: str | None = None) -> ir.Module:
    """The verified module that `text` spells: its one class, or all its functions, or the `definition` named."""
    reader = _ModuleReader(read(text), ENCODINGS[encoding] if isinstance(encoding, str) else encoding)
    try:
        module = reader.module(_chosen(reader.source, definition))
        verify(module)
    except RecursionError:
        raise too_deep(_START) from None
    except IRError as error:
        error.span = error.span or _START
        raise
    return module


def _chosen(source: Source, name: str | None) -> list[tuple[int, Definition]]:
    names = [node.name for _, node in source.definitions]
    chosen = [each for each in source.definitions if name in (None, each[1].name)]
    if not chosen and name is not None:
        raise IRError(codes.NO_ENTRY, f"there is no definition `{name}`", hint=suggestion(name, names))
    if not chosen:
        plain = [span_of(node) for node in source.statements if isinstance(node, Definition)]
        hint = "decorate a function with `@T.prim_func`, or a class with `@I.ir_module`"
        raise IRError(codes.NO_ENTRY, "there is no TVMScript definition", plain[0] if plain else None, hint)
    _require_distinct([node for _, node in chosen])
    if len(chosen) > 1 and any(isinstance(node, ast.ClassDef) for _, node in chosen):
        listed = ", ".join(f"`{each}`" for each in names)
        raise IRError(codes.NO_ENTRY, f"any of {listed} could be the program", span_of(chosen[1][1]), "keep one")
    return chosen


def _require_distinct(nodes: list[Definition]) -> None:
    seen = set()
    for node in nodes:
        if node.name in seen:
            raise IRError(codes.REDEFINITION, f"there are two definitions named `{node.name}`", span_of(node))
        seen.add(node.name)


class _ModuleReader:
    def __init__(self, source: Source, encoding: ir.Encoding) -> None:
        self.source = source
        self.encoding = encoding
        self.expansion = 0
        self._functions: dict[ast.FunctionDef, ir.Function | None] = {}
        self._globals: dict[tuple[str, int], Value] = {}
        self._class: Namespace | None = None

    def module(self, chosen: list[tuple[int, Definition]]) -> ir.Module:
        position, first = chosen[0]
        if isinstance(first, ast.ClassDef):
            self._class = self._read_class(first, position)
            callees = [member for member in self._class.members.values() if isinstance(member, Callee)]
        else:
            callees = [Callee(node, where) for where, node in chosen if isinstance(node, ast.FunctionDef)]
        functions = [self.function(callee) for callee in callees]
        named = {callee.definition for callee in callees}
        helpers = [replace(each, private=True) for node, each in self._functions.items() if each and node not in named]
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

    def _read_class(self, node: ast.ClassDef, position: int) -> Namespace:
        for extra in (*node.decorator_list, *node.bases):
            if self.source.path_of(extra, position) != "I.ir_module":
                message = "a base class or a second decorator is not supported"
                raise IRError(codes.UNSUPPORTED_CONSTRUCT, message, span_of(extra))
        _require_distinct([each for each in node.body if isinstance(each, ast.FunctionDef)])
        members: dict[str, Value] = {}
        for member in node.body:
            match member:
                case ast.FunctionDef(name) if self.source.kind_of(member, position) == "function":
                    members[name] = Callee(member, position)
                case ast.FunctionDef(name) if self.source.kind_of(member, position) == "macro":
                    members[name] = macro(self.source, member, position)
                case ast.Expr(ast.Call() as call) if self.source.path_of(call, position) in _MODULE_NOTES:
                    pass
                case ast.Pass() | ast.Expr(ast.Constant()):
                    pass
                case _:
                    what = f"`{member.name}`" if isinstance(member, Definition) else "this statement"
                    message = f"{what} is not supported in a module, which holds `@T.prim_func` functions"
                    raise IRError(codes.UNSUPPORTED_CONSTRUCT, message, span_of(member))
        return Namespace(node.name, members)

    def global_value(self, name: str, position: int) -> Value:
        if (name, position) not in self._globals:
            self._globals[name, position] = self._find_global(name, position)
        return self._globals[name, position]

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
