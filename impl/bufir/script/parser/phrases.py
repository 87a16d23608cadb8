"""A call of a name in `T`, as the syntax of an extension sees it."""

import ast
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

from bufir import codes, ir, seams
from bufir.errors import IRError, Span
from bufir.ir import Buffer, DType, Expr, Seq, Stmt, Var
from bufir.script.parser.annotations import annotations, constant
from bufir.script.parser.arguments import Arguments
from bufir.script.parser.calls import blocks, buffers
from bufir.script.parser.context import Context
from bufir.script.parser.expressions import arguments, evaluate, keywords
from bufir.script.parser.promotion import as_condition, as_expr, convert
from bufir.script.parser.text.source import span_of
from bufir.script.parser.values import Callee, Scalar, Value, as_buffer, as_dtype, as_int, as_str, expected, unsupported

_Node = TypeVar("_Node", Stmt, Expr)


class Phrase:
    """`T.name(...)`, with the names that it defines and the body that it opens, if any.

    Take the arguments first, then define the names, then read the body.
    """

    def __init__(
        self,
        context: Context,
        path: str,
        call: ast.Call,
        target: ast.expr | None = None,
        opener: ast.For | ast.With | None = None,
    ) -> None:
        self.context, self.path, self._call = context, path, call
        self.encoding = context.encoding
        self.span: Span = span_of(call)
        self.form = "for" if isinstance(opener, ast.For) else "with" if opener else "call"
        self._targets = list(target.elts if isinstance(target, ast.Tuple) else [target] if target else [])
        self._body = opener.body if opener else None
        self._calls_barred = context.calls_barred

    # Arguments

    @cached_property
    def arguments(self) -> Arguments:
        return arguments(self.context, self.path, self._call)

    def take(self, signature: str) -> list[Value]:
        """One value for each name, as in `"count step?"`. A name that ends in `?` may be left out, and is then None."""
        return self.arguments.take(signature)

    def take_regions(self, signature: str) -> list[Value]:
        """Like `take`, but a buffer or a subscript of one, given by position, is an `ir.Region`."""
        given = [blocks.region_or_value(self.context, each) for each in self._call.args]
        return Arguments(self.context, self.path, self.span, given, keywords(self.context, self._call)).take(signature)

    def evaluate_once(self) -> Arguments:
        """For a phrase that goes `ahead`: its arguments are evaluated exactly once, and so may go ahead too."""
        with self.context.without_calls(self._calls_barred):
            return self.arguments

    def spells(self, text: str) -> bool:
        """Whether an argument is this very string. It evaluates nothing."""
        given = [*self._call.args, *[each.value for each in self._call.keywords]]
        return any(isinstance(each, ast.Constant) and each.value == text for each in given)

    def argument(self, position: int, name: str) -> Value:
        """One argument, where another cannot be evaluated."""
        return evaluate(self.context, self._written(position, name))

    def apply(self, position: int, name: str, values: Sequence[Value]) -> Value:
        """What the `lambda` that is this argument gives for `values`."""
        function = self._written(position, name)
        if not isinstance(function, ast.Lambda) or len(function.args.args) != len(values):
            raise IRError(codes.CALL_SIGNATURE, f"`{name}` must be a lambda of {len(values)} parameters", self.span)
        with self.context.scope:
            for parameter, value in zip(function.args.args, values, strict=True):
                self.define(parameter.arg, value)
            return evaluate(self.context, function.body)

    def _written(self, position: int, name: str) -> ast.expr:
        for node in [*self._call.args[position:], *[each.value for each in self._call.keywords if each.arg == name]]:
            return node
        raise IRError(codes.CALL_SIGNATURE, f"`{self.path}` needs the argument `{name}`", self.span)

    def expr(self, value: Value, dtype: DType | None = None) -> Expr:
        return as_expr(value) if dtype is None else convert(value, dtype)

    def element(self, value: Value) -> tuple[Buffer, tuple[Expr, ...]]:
        """The buffer and the indices of `A[i, j]`."""
        if not isinstance(value, ir.Load) or value.predicate is not None:
            raise expected("an element of a buffer", value)
        return value.buffer, value.indices

    def handle(self, value: Value) -> Var:
        """The variable of `A.data`, or of another handle that has a name."""
        if not isinstance(value, Var) or value.dtype is not ir.HANDLE:
            raise expected("a handle, such as `A.data`", value)
        return value

    def constant(self, value: Value) -> ir.Constant:
        return constant(self.context, value)

    def annotations(self, value: Value) -> ir.Annotations:
        return annotations(self.context, value)

    def function(self, name: str) -> ir.Function:
        """The function of the module that has this name."""
        callee = self.context.unit.global_value(name, self.context.position)
        if not isinstance(callee, Callee):
            raise IRError(codes.UNDEFINED_NAME, f"the module has no function `{name}`", self.span)
        return self.context.unit.function(callee)

    condition = staticmethod(as_condition)
    buffer = staticmethod(as_buffer)
    dtype = staticmethod(as_dtype)
    integer = staticmethod(as_int)
    text = staticmethod(as_str)

    # Definitions

    def define_var(self, dtype: DType) -> Var:
        """A new variable, under the next name that is assigned, looped over or follows `as`."""
        var = Var(self.next_name(), dtype=dtype, span=self.span)
        self.context.scope.define(var.name, var)
        return var

    def define_counter(self, extent: Expr, name: str | None = None) -> Var:
        """Likewise a variable that counts up to `extent`, which `T.axis.remap` can then take."""
        var = Var(name or self.next_name(), dtype=extent.dtype, span=self.span)
        self.context.ranges[var] = ir.Range(ir.IntImm(0, dtype=extent.dtype), extent)
        self.define(var.name, var)
        return var

    def define_buffer(self, shape: Value, dtype: Value = None, **options: Value) -> Buffer:
        """Likewise a buffer. The options are those of `T.alloc_buffer`; with `data`, it is on that handle's memory."""
        call = Arguments(self.context, self.path, self.span, [], {})
        handle = None if (data := options.pop("data", None)) is None else self.handle(data)
        buffer = buffers.described(call, self.next_name(), {"shape": shape, "dtype": dtype, **options}, handle)
        self.context.scope.define(buffer.name, buffer)
        return buffer

    def define(self, name: str, value: Value) -> None:
        """Let `name` stand for any value, to the end of the scope."""
        self.context.scope.define(name, value)

    def lookup(self, name: str) -> Value:
        return self.context.scope.names.get(name)

    @property
    def assigns_again(self) -> bool:
        """Whether a name on the left is a mutable scalar, which no phrase can define."""
        names = [each for each in self._targets if isinstance(each, ast.Name)]
        return any(each in self.context.assigned_again or isinstance(self.lookup(each.id), Scalar) for each in names)

    def next_name(self) -> str:
        target = self._targets.pop(0) if self._targets else ast.Name("_")
        if not isinstance(target, ast.Name):
            raise unsupported("this target for a definition", "give it one name")
        return target.id

    # Bodies

    def body(self) -> Seq:
        """What the `with` or the `for` holds."""
        from bufir.script.parser.statements import body

        if self._body is None:
            raise IRError(codes.SYNTAX_ERROR, f"`{self.path}` needs a body", self.span, "open it with `with` or `for`")
        nodes, self._body = self._body, None
        return body(self.context, nodes)

    def around_rest(self, wrap: Callable[[Seq], Stmt]) -> Stmt:
        """Have `wrap` make a statement of all that follows in the enclosing body. Return what this returns."""
        self.context.open_scopes.append((len(self.context.statements), lambda rest: self._placed(wrap(rest))))
        return ir.EMPTY

    def ahead(self, stmt: Stmt) -> None:
        """Put `stmt`, which writes no memory, ahead of the statement that this expression is part of."""
        if self._calls_barred:
            raise unsupported(f"`{self.path}` in {self._calls_barred}", "give its value a name first")
        self.context.statements.append(self._placed(stmt))
        self.context.block.has_lets = True

    # For the parser

    def read_statement(self) -> bool:
        """Whether an extension has read the phrase."""
        stmt = seams.STATEMENT_SYNTAX[self.path](self)
        if stmt is None:
            return False
        if self._body is not None or self._targets:
            spare = "a body" if self._body else "this many names"
            raise IRError(codes.SYNTAX_ERROR, f"`{self.path}` does not take {spare}", self.span)
        for each in ir.as_seq(stmt).stmts:
            self.context.statements.append(self._placed(each))
            self.context.block.has_lets |= not ir.bodies(each) and bool(ir.definitions(each))
        return True

    def read_expression(self) -> Expr | None:
        self.form = "value"
        with self.context.without_calls(f"`{self.path}`"):
            expr = seams.EXPRESSION_SYNTAX[self.path](self)
        self.context.has_loaded = True
        return expr if expr is None or isinstance(expr, Var) else self._placed(expr)

    def _placed(self, node: _Node) -> _Node:
        return node if node.span else replace(node, span=self.span)
