"""The verifier: it checks scopes, depth and recursion itself, and runs the rules of each node."""

from collections.abc import Callable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from typing import Any, NamedTuple

from bufir import codes, ir, seams
from bufir.analysis.paths import PathVisitor
from bufir.analysis.verifying import rules  # noqa: F401  (it fills the seam)
from bufir.analysis.verifying.typing_rules import mismatch
from bufir.errors import IRError, Span
from bufir.ir import HANDLE, Binary, Buffer, Expr, Function, IntImm, Module, Stmt, Var, Visitor
from bufir.ir.access import ENCODING_NODES
from bufir.limits import MAX_DEPTH, too_deep
from bufir.recursion import deep_recursion

_Rules = Sequence[Callable[[Any, Any], None]]


@deep_recursion
def verify(module: Module) -> None:
    """Raise an `IRError`, with the span and the path of the node at fault, unless `module` is valid."""
    if not module.functions:
        raise IRError(codes.NO_ENTRY, "the module has no function", module.span)
    functions: dict[str, Function] = {}
    for function in module.functions:
        if function.name in functions:
            raise IRError(codes.REDEFINITION, f"there are two functions named `{function.name}`", function.span)
        if function.encoding is not module.encoding:
            raise IRError(
                codes.FOREIGN_NODE, f"`{function.name}` is not in the encoding {module.encoding}", function.span
            )
        functions[function.name] = function
    outlines = {name: _Verifier(function, functions).run() for name, function in functions.items()}
    if any(outline.calls for outline in outlines.values()):
        _check_calls(outlines)


class _Call(NamedTuple):
    level: int
    span: Span | None


class _Outline(NamedTuple):
    depth: int
    calls: Mapping[str, _Call]
    """The deepest call of each function that this one calls."""


def _check_calls(outlines: Mapping[str, _Outline]) -> None:
    try:
        callees_first = list(TopologicalSorter({name: each.calls for name, each in outlines.items()}).static_order())
    except CycleError as error:
        cycle = error.args[1][::-1]
        message = f"functions may not recurse: {' calls '.join(cycle)}"
        raise IRError(codes.RECURSION, message, outlines[cycle[0]].calls[cycle[1]].span) from None
    depths = {name: outline.depth for name, outline in outlines.items()}
    for name in callees_first:
        for callee, call in outlines[name].calls.items():
            depths[name] = max(depths[name], call.level + depths[callee])
            if depths[name] > MAX_DEPTH:
                raise too_deep(call.span)


class _Verifier(PathVisitor):
    def __init__(self, function: Function, functions: Mapping[str, Function]) -> None:
        super().__init__()
        self.function = function
        self.functions = functions
        self.defined: set[Var | Buffer] = set()
        self.match_targets: set[Buffer] = set()
        self.calls: dict[str, _Call] = {}
        self.depth = 0
        self.has_leaf_rules = any(len(seams.VERIFIER_RULES.all_for_class(cls)) > 1 for cls in (Var, IntImm))
        self.valid_constants: set[Expr] = set()
        """The parser shares a constant among all its uses, and the built-in rule does not look at where it stands."""
        self.expr_rules: dict[type, _Rules] = {}
        self.stmt_rules: dict[type, _Rules] = {}
        """Of the classes that have been found fit to stand in this function."""

    def run(self) -> _Outline:
        try:
            self.visit_function(self.function)
        except IRError as error:
            spans = [each.span for each in self.ancestors if isinstance(each, ir.Node) and each.span]
            span = error.span or (spans[-1] if spans else None)
            place = "" if self.depth > MAX_DEPTH else f", at {self.path}"
            raise IRError(error.code, error.message + place, span, error.hint) from None
        try:
            self.check(self.function)
        except IRError as error:
            error.span = error.span or self.function.span
            raise
        return _Outline(self.depth, self.calls)

    def go_deeper(self) -> None:
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise too_deep()

    # Definitions and uses

    def enter_def(self, defined: Var | Buffer) -> None:
        if defined in self.defined:
            raise IRError(codes.REDEFINITION, f"`{defined.name}` is defined twice")
        self.defined.add(defined)
        self.in_scope[defined] = None

    def visit_var(self, node: Var | Buffer) -> None:
        if node not in self.in_scope:
            raise IRError(codes.UNDEFINED_NAME, f"`{node.name}` is used outside the scope of a definition")

    def visit_buffer_use(self, buffer: Buffer) -> None:
        self.visit_var(buffer)

    def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
        super().visit_buffer_def(buffer, alloc_data)
        try:
            self.check(buffer)
        except IRError as error:
            raise IRError(error.code, error.message, buffer.span, error.hint) from None

    # Each node is checked after its children, and while it is still on the path.

    def visit_expr(self, node: Expr) -> None:
        ancestors, cls = self.ancestors, type(node)
        if len(ancestors) > self.depth:
            self.go_deeper()
        if cls is Var:
            if node in self.in_scope and not self.has_leaf_rules:
                return
        elif cls is IntImm:
            if node in self.valid_constants and not self.has_leaf_rules:
                return
            self.valid_constants.add(node)
        ancestors.append(node)
        checks = self.expr_rules.get(cls)
        if checks is None:
            if not isinstance(node, Expr):
                raise IRError(codes.NOT_AN_EXPRESSION, f"a {cls.__name__} is not an expression")
            checks = self.admit(node, self.expr_rules)
        if isinstance(node, Binary):
            self.visit_expr(node.a)
            self.visit_expr(node.b)
        else:
            Visitor.visit_expr(self, node)
        for rule in checks:
            rule(node, self)
        ancestors.pop()

    def visit_stmt(self, node: Stmt) -> None:
        ancestors = self.ancestors
        if len(ancestors) > self.depth:
            self.go_deeper()
        ancestors.append(node)
        checks = self.stmt_rules.get(type(node))
        if checks is None:
            if not isinstance(node, Stmt):
                raise mismatch(f"a {type(node).__name__} is not a statement")
            checks = self.admit(node, self.stmt_rules)
        Visitor.visit_stmt(self, node)
        for rule in checks:
            rule(node, self)
        ancestors.pop()

    def admit(self, node: Expr | Stmt, admitted: dict[type, _Rules]) -> _Rules:
        cls = type(node)
        if cls.__module__ not in (Var.__module__, ir.Seq.__module__):
            self.check_native(node)
        checks = seams.VERIFIER_RULES.all_for_class(cls)
        if not ir.is_extension(node):  # whether one of those may stand depends on more than its class
            admitted[cls] = checks
        return checks

    def visit_seq(self, node: ir.Seq) -> None:
        if not isinstance(node, ir.Seq):
            raise mismatch(f"a body must be a Seq, not a {type(node).__name__}")
        if node.stmts:
            super().visit_seq(node)

    def visit_invoke(self, node: ir.Invoke) -> None:
        if node.callee not in self.calls or len(self.ancestors) > self.calls[node.callee].level:
            self.calls[node.callee] = _Call(len(self.ancestors), node.span)
        super().visit_invoke(node)

    def visit_match_buffer(self, node: ir.MatchBuffer) -> None:
        self.match_targets.add(node.buffer)
        super().visit_match_buffer(node)

    def visit_range(self, node: ir.Range) -> None:
        self.visit_expr(node.start)
        if node.stop is not None:
            self.visit_expr(node.stop)
        self.check(node)

    def visit_fields(self, node: ir.Node) -> None:
        super().visit_fields(node)
        if not isinstance(node, (Expr, Stmt)):
            self.check(node)

    def check(self, node: ir.Node) -> None:
        for rule in seams.VERIFIER_RULES.all_for_class(type(node)):
            rule(node, self)

    def check_native(self, node: Expr | Stmt) -> None:
        """For a node that is not the core's: it is the encoding's, or else an active extension can print it."""
        cls, encoding = type(node), self.function.encoding
        if cls in encoding.nodes or cls in dict(seams.FIELDS.items()).values():
            return
        if isinstance(node, ir.Access) or cls in ENCODING_NODES:
            raise IRError(codes.FOREIGN_NODE, f"{cls.__name__} is no node of the encoding {encoding}")
        if not ir.is_extension(node):
            message = f"{cls.__name__} derives from a built-in node, for which every pass would take it"
            raise IRError(codes.FOREIGN_NODE, message, hint="derive it from `Stmt` or `Expr`")
        if not (seams.STATEMENT_PRINTING.for_class(cls) or seams.EXPRESSION_PRINTING.for_class(cls)):
            message = f"{cls.__name__} is no node of the encoding {encoding}, and no active extension prints it"
            raise IRError(codes.FOREIGN_NODE, message)
        if isinstance(node, Expr) and (node.dtype is HANDLE or ir.declared_effects(node).writes):
            raise mismatch(f"{cls.__name__} is an expression, so it can neither write memory nor make a handle")
