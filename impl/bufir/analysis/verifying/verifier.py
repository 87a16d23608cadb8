"""The verifier: scopes, control flow and calls here; types and buffers in the two rule files."""

from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from bufir import codes, ir
from bufir.analysis.paths import PathVisitor
from bufir.analysis.verifying import buffer_rules
from bufir.analysis.verifying.typing_rules import check_access, check_expr, expect_scalar_integer, expect_type, mismatch
from bufir.errors import IRError, Span
from bufir.ir import BOOL, HANDLE, Buffer, Expr, Function, Module, Stmt, Var, Visitor
from bufir.limits import MAX_DEPTH, too_deep
from bufir.recursion import deep_recursion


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

    def run(self) -> _Outline:
        try:
            self.visit_function(self.function)
        except IRError as error:
            spans = [each.span for each in self.ancestors if isinstance(each, ir.Node) and each.span]
            span = error.span or (spans[-1] if spans else None)
            place = "" if self.depth > MAX_DEPTH else f", at {self.path}"
            raise IRError(error.code, error.message + place, span, error.hint) from None
        if self.function.returns is not None and not _always_returns(self.function.body):
            message = f"`{self.function.name}` can end without returning its {self.function.returns}"
            raise IRError(codes.MISSING_RETURN, message, self.function.span)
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
        super().enter_def(defined)

    def visit_var(self, node: Var | Buffer) -> None:
        if node not in self.in_scope:
            raise IRError(codes.UNDEFINED_NAME, f"`{node.name}` is used outside the scope of a definition")

    def visit_buffer_use(self, buffer: Buffer) -> None:
        self.visit_var(buffer)

    def visit_buffer_def(self, buffer: Buffer, alloc_data: bool) -> None:
        super().visit_buffer_def(buffer, alloc_data)
        try:
            buffer_rules.check_buffer(buffer, buffer in self.match_targets)
            if len(self.ancestors) == 1:
                buffer_rules.check_parameter(buffer)
        except IRError as error:
            raise IRError(error.code, error.message, buffer.span, error.hint) from None

    # Each node is checked after its children, and while it is still on the path.

    def visit_expr(self, node: Expr) -> None:
        if len(self.ancestors) > self.depth:
            self.go_deeper()
        if type(node) is Var and node in self.in_scope:
            return
        self.ancestors.append(node)
        if not isinstance(node, Expr):
            raise IRError(codes.NOT_AN_EXPRESSION, f"a {type(node).__name__} is not an expression")
        if type(node).__module__ != Var.__module__:
            self.check_native(node)
        Visitor.visit_expr(self, node)
        check_expr(node)
        self.ancestors.pop()

    def visit_stmt(self, node: Stmt) -> None:
        if len(self.ancestors) > self.depth:
            self.go_deeper()
        self.ancestors.append(node)
        if isinstance(node, ir.Store):
            self.check_native(node)
        elif not isinstance(node, Stmt):
            raise mismatch(f"a {type(node).__name__} is not a statement")
        Visitor.visit_stmt(self, node)
        self.check_stmt(node)
        self.ancestors.pop()

    def visit_seq(self, node: ir.Seq) -> None:
        if not isinstance(node, ir.Seq):
            raise mismatch(f"a body must be a Seq, not a {type(node).__name__}")
        super().visit_seq(node)

    def check_native(self, node: ir.Node) -> None:
        if type(node) not in self.function.encoding.nodes:
            raise IRError(
                codes.FOREIGN_NODE, f"{type(node).__name__} is no node of the encoding {self.function.encoding}"
            )

    def check_stmt(self, node: Stmt) -> None:
        match node:
            case ir.Store():
                check_access(node)
            case ir.For(var, start, stop):
                expect_scalar_integer(var, "a loop variable")
                expect_type(start, var.dtype, "the start of this loop")
                expect_type(stop, var.dtype, "the end of this loop")
            case ir.Bind(var, value):
                expect_type(value, var.dtype, f"the value of `{var.name}`")
            case ir.If(condition) | ir.While(condition) | ir.Assert(condition):
                expect_type(condition, BOOL, "the condition")
            case ir.Block() if node.where is not None:
                expect_type(node.where, BOOL, "the predicate of a block")
            case ir.View():
                buffer_rules.check_view(node, node.source in self.match_targets)
            case ir.Invoke():
                self.check_invoke(node)
            case ir.Return(value):
                given, wanted = value and value.dtype, self.function.returns
                if given is not wanted or given is HANDLE:
                    raise mismatch(f"`{self.function.name}` returns {wanted or 'nothing'}, not {given or 'nothing'}")
            case ir.Evaluate(value) if value.dtype is HANDLE:
                raise mismatch("a handle can only be bound or passed")
            case ir.Break() | ir.Continue():
                if not any(isinstance(each, (ir.For, ir.While)) for each in self.ancestors):
                    raise IRError(codes.MISPLACED_JUMP, f"`{type(node).__name__.lower()}` is outside any loop")

    def check_invoke(self, call: ir.Invoke) -> None:
        callee = self.functions.get(call.callee)
        if callee is None:
            raise IRError(codes.UNDEFINED_NAME, f"the module has no function `{call.callee}`")
        if call.callee not in self.calls or len(self.ancestors) > self.calls[call.callee].level:
            self.calls[call.callee] = _Call(len(self.ancestors), call.span)
        wanted = [HANDLE if isinstance(param, Buffer) else param.dtype for param in callee.params]
        given = [arg.dtype for arg in call.args]
        if given != wanted:
            raise IRError(codes.CALL_SIGNATURE, f"`{callee.name}` takes {wanted}, not {given}")
        if call.result is not None and call.result.dtype is not callee.returns:
            raise IRError(codes.CALL_SIGNATURE, f"`{callee.name}` does not return {call.result.dtype}")
        if callee.size_vars:
            message = f"a call cannot give `{callee.name}` its size variable `{callee.size_vars[0].name}`"
            raise IRError(codes.CALL_SIGNATURE, message, hint="make it a scalar parameter")

    # The parts of a block

    def visit_axis(self, node: ir.Axis) -> None:
        super().visit_axis(node)
        expect_scalar_integer(node.var, "an axis")
        expect_type(node.value, node.var.dtype, f"the value of axis `{node.var.name}`")

    def visit_range(self, node: ir.Range) -> None:
        super().visit_range(node)
        for end in filter(None, (node.start, node.stop)):
            expect_scalar_integer(end, "the end of a range")

    def visit_region(self, node: ir.Region) -> None:
        super().visit_region(node)
        buffer_rules.check_region(node)

    def visit_match_buffer(self, node: ir.MatchBuffer) -> None:
        self.match_targets.add(node.buffer)
        super().visit_match_buffer(node)
        buffer_rules.check_match(node)


def _always_returns(body: ir.Seq) -> bool:
    for stmt in body.stmts:
        match stmt:
            case ir.Return():
                return True
            case ir.If() if _always_returns(stmt.then) and _always_returns(stmt.otherwise):
                return True
            case ir.Attr() | ir.Block(where=None) if _always_returns(stmt.body):
                return True
    return False
