"""What a text holds that could be run, found without reading any kernel, so that none is passed over."""

import ast
import builtins
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from bufir import codes
from bufir.errors import IRError, Span, suggestion
from bufir.script.parser.text.source import Definition, Source, span_of

_MODULE_NOTES = ("I.module_attrs", "I.module_global_infos")
_BUFFER_TYPES = ("T.Buffer", "T.buffer", "T.Tensor")
_STATEMENTS = {
    f"T.{name}"
    for names in ("serial parallel vectorized unroll grid thread_binding", "block sblock init attr func_attr evaluate")
    for name in names.split()
}
_DECORATOR = re.compile(r"[TI](\.\w+)?|R\.function|.*prim_func")
_Function = ast.FunctionDef | ast.AsyncFunctionDef


class Unread(NamedTuple):
    """A part of a text that is no kernel which can be read, and must not be taken for checked."""

    name: str
    span: Span
    reason: str
    hint: str = ""
    is_relax: bool = False

    def error(self) -> IRError:
        return IRError(codes.UNSUPPORTED_CONSTRUCT, self.reason, self.span, self.hint)


class Members(NamedTuple):
    """The body of an `@I.ir_module` class, by name."""

    functions: dict[str, list[ast.FunctionDef]]
    """Kernels and macros. A name that has several is refused when the module is read."""
    unread: dict[str, Unread]


class Outline:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.members = {node: self._members(node, at) for at, node in source.definitions if type(node) is ast.ClassDef}
        self.named: dict[str, list[tuple[int, Definition]]] = {}
        for position, node in source.definitions:
            self.named.setdefault(node.name, []).append((position, node))
        self.strays = _by_name(self._strays(), self.named)

    def entries(self, chosen: list[tuple[int, Definition]]) -> dict[str, int]:
        """The kernels of these definitions from which all the others are called, with their lines."""
        functions: dict[str, tuple[int, ast.FunctionDef]] = {}
        for position, node in chosen:
            if isinstance(node, ast.FunctionDef):
                functions[node.name] = position, node
            else:
                functions |= {name: (position, nodes[0]) for name, nodes in self.members[node].functions.items()}
        kernels = [name for name, (at, node) in functions.items() if self.source.kind_of(node, at) == "function"]
        modules = {node.name for _, node in chosen if isinstance(node, ast.ClassDef)}
        calls = {name: _called(node, modules) & functions.keys() for name, (_, node) in functions.items()}
        called = set().union(*calls.values())
        entries, reached = {}, set()
        # Those that are called come last, and are entries only in a cycle or behind a macro that nothing uses.
        for name in sorted(kernels, key=called.__contains__):
            if name not in reached:
                entries[name] = functions[name][1].lineno
                pending = {name}
                while pending:
                    reached |= pending
                    pending = set().union(*[calls[each] for each in pending]) - reached
        return entries

    def _members(self, module: ast.ClassDef, position: int) -> Members:
        functions: dict[str, list[ast.FunctionDef]] = {}
        unread = []
        for member in module.body:
            match member:
                case ast.FunctionDef(name) if self.source.kind_of(member, position) in ("function", "macro"):
                    functions.setdefault(name, []).append(member)
                case ast.Expr(ast.Call() as call) if self.source.path_of(call, position) in _MODULE_NOTES:
                    pass
                case ast.Pass() | ast.Expr(ast.Constant()):
                    pass
                case ast.FunctionDef(name):
                    unread.append(self._undecorated(member, name, position))
                case ast.Assign([ast.Name(name)], value) if self.source.path_of(value, position) == "R.ExternFunc":
                    unread.append(_relax(name, member))
                case _:
                    reason = "this statement is not supported in a module, which holds `@T.prim_func` functions"
                    unread.append(Unread(f"line-{member.lineno}", _first_line(member), reason))
        return Members(functions, _by_name(unread, functions))

    def _undecorated(self, function: _Function, name: str, position: int) -> Unread:
        paths = [self.source.path_of(each, position) for each in function.decorator_list]
        if "R.function" in paths:
            return _relax(name, function)
        if not paths:
            return Unread(name, _first_line(function), f"`{name}` has no decorator", "give it `@T.prim_func`")
        hint = suggestion(paths[0], ["T.prim_func", "T.inline", "T.macro"]) or "a kernel has `@T.prim_func`"
        return Unread(name, _first_line(function), f"the decorator `{paths[0]}` of `{name}` is not supported", hint)

    def _strays(self) -> Iterator[Unread]:
        definitions = dict(self.source.definitions)
        kernels: set[str] = set()
        above: Definition | None = None
        for position, statement in enumerate(self.source.statements):
            if position in definitions:
                above = definitions[position]
                kernels.add(above.name)
                continue
            yield from self._hidden(statement, position)
            if isinstance(statement, ast.FunctionDef) and self.source.kind_of(statement, position) == "macro":
                above = statement
            if above and not isinstance(statement, Definition) and self._is_dedented(statement, above, position):
                reason = f"this statement is outside `{above.name}`, and would not be run"
                yield Unread(f"line-{statement.lineno}", _first_line(statement), reason, "indent it")
            match statement:
                case ast.Assign([ast.Name(name)], value) if name in kernels and name not in _names(value, ast.Load):
                    reason = f"`{name}` is replaced by something that only running the file would tell"
                    yield Unread(name, _first_line(statement), reason, "give one of them another name")

    def _hidden(self, statement: ast.stmt, position: int) -> Iterator[Unread]:
        """The kernels in a top-level statement that is not itself a TVMScript definition."""
        pending: list[tuple[ast.AST, ast.AST | None, str]] = [(statement, None, "")]
        while pending:
            node, holder, prefix = pending.pop()
            if isinstance(node, _Function | ast.ClassDef):
                name = prefix + node.name
                kind = self.source.kind_of(node, position)
                if kind in ("function", "module"):
                    yield _misplaced(node, name, holder)
                    continue
                if not isinstance(node, ast.ClassDef) and kind is None and self._looks_like_a_kernel(node, position):
                    yield self._undecorated(node, name, position)
                    continue
                prefix = f"{name}."
            holder = node if isinstance(node, ast.stmt) else holder
            inner = [each for each in ast.iter_child_nodes(node) if not isinstance(each, ast.expr)]
            pending += [(each, holder, prefix) for each in reversed(inner)]

    def _looks_like_a_kernel(self, function: _Function, position: int) -> bool:
        def is_of_a_kernel(annotation: ast.expr) -> bool:
            path = self.source.path_of(
                annotation.value if isinstance(annotation, ast.Subscript) else annotation, position
            )
            # Without a shape, it is the class that Python code passes around.
            return path == "T.handle" or (path in _BUFFER_TYPES and isinstance(annotation, ast.Call | ast.Subscript))

        return any(param.annotation and is_of_a_kernel(param.annotation) for param in function.args.args) or any(
            _DECORATOR.fullmatch(self.source.path_of(each, position)) for each in function.decorator_list
        )

    def _is_dedented(self, statement: ast.stmt, above: Definition, position: int) -> bool:
        """Whether it makes sense only in the kernel above it, whose names it uses."""
        match statement:
            case ast.Return() | ast.Break() | ast.Continue():
                return True
            case ast.Expr(call) | ast.For(iter=call) | ast.With([ast.withitem(call), *_]):
                if self.source.path_of(call, position) in _STATEMENTS:
                    return True
        free = _names(statement, ast.Load) - _names(statement, ast.Store)
        free = {name for name in free if not self.source.lookup(name, position) and not hasattr(builtins, name)}
        return bool(free and free & _names(above, ast.Store))


@lru_cache(maxsize=4)
def outline(source: Source) -> Outline:
    return Outline(source)


def _relax(name: str, node: ast.stmt) -> Unread:
    return Unread(name, _first_line(node), f"`{name}` is a Relax function, which is not checked", is_relax=True)


def _misplaced(node: _Function | ast.ClassDef, name: str, holder: ast.AST | None) -> Unread:
    hint = "move it to the top level of the file"
    match holder:
        case None:
            place, hint = "`async`", "drop that word"
        case ast.ClassDef():
            place, hint = f"in the class `{holder.name}`, which is no module", "give the class `@I.ir_module`"
        case ast.FunctionDef() | ast.AsyncFunctionDef():
            place = f"inside the function `{holder.name}`"
        case _:
            place = f"under `{type(holder).__name__.lower().removesuffix('star')}`"
    return Unread(name, _first_line(node), f"`{node.name}` is not read, since it is {place}", hint)


def _by_name(parts: Iterable[Unread], taken: Iterable[str]) -> dict[str, Unread]:
    named: dict[str, Unread] = {}
    taken = set(taken)
    for part in parts:
        name = f"{part.name}-line-{part.span.line}" if part.name in named or part.name in taken else part.name
        named[name] = part._replace(name=name)
    return named


def _first_line(node: ast.stmt) -> Span:
    span = span_of(node)
    return span if span.line == span.end_line else span._replace(end_line=span.line, end_column=span.column + 1)


def _names(root: ast.AST, use: type[ast.expr_context]) -> set[str]:
    """The names that are loaded, or that are bound, under `root`."""
    found = set()
    for node in ast.walk(root):
        if isinstance(node, ast.Name) and isinstance(node.ctx, use):
            found.add(node.id)
        elif isinstance(node, ast.arg) and use is ast.Store:
            found.add(node.arg)
    return found


def _called(function: ast.FunctionDef, modules: set[str]) -> set[str]:
    """The names that it calls, as `f(...)`, as `Module.f(...)`, or as a host launches a device kernel."""
    owners, found = set(modules), set()
    for node in ast.walk(function):
        if isinstance(node, ast.Call | ast.Assign):
            match node:
                case ast.Assign([ast.Name(alias)], ast.Name(owner)) if owner in owners:
                    owners.add(alias)
                case ast.Call(ast.Name(name)) | ast.Call(
                    ast.Attribute(_, "call_packed" | "call_ffi_kernel"), [ast.Constant(str(name)), *_]
                ):
                    found.add(name)
                case ast.Call(ast.Attribute(ast.Name(owner), name)) if owner in owners:
                    found.add(name)
    return found
