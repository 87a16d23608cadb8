"""The rules of the built-in nodes, and what any rule may ask about where its node stands."""

from collections.abc import Container, Mapping, Sequence
from typing import Protocol

from bufir import codes, ir, seams
from bufir.analysis.verifying import buffer_rules
from bufir.analysis.verifying.typing_rules import check_access, check_expr, expect_scalar_integer, expect_type, mismatch
from bufir.errors import IRError
from bufir.ir import BOOL, HANDLE, Buffer, Function, Runs, Stmt

rule = seams.VERIFIER_RULES.defines


class Surroundings(Protocol):
    @property
    def function(self) -> Function: ...

    @property
    def functions(self) -> Mapping[str, Function]: ...

    @property
    def ancestors(self) -> Sequence[ir.Node]:
        """The function, and the statements and expressions down to the node in hand."""

    @property
    def match_targets(self) -> Container[Buffer]: ...


@rule(ir.Expr)
def _expression(node: ir.Expr, around: Surroundings) -> None:
    check_expr(node)


@rule(ir.Store)
def _store(node: ir.Store, around: Surroundings) -> None:
    check_access(node)


@rule(ir.For)
def _for(node: ir.For, around: Surroundings) -> None:
    expect_scalar_integer(node.var, "a loop variable")
    expect_type(node.start, node.var.dtype, "the start of this loop")
    expect_type(node.stop, node.var.dtype, "the end of this loop")


@rule(ir.Bind)
def _bind(node: ir.Bind, around: Surroundings) -> None:
    expect_type(node.value, node.var.dtype, f"the value of `{node.var.name}`")


@rule(ir.If, ir.While, ir.Assert)
def _condition(node: ir.If | ir.While | ir.Assert, around: Surroundings) -> None:
    expect_type(node.condition, BOOL, "the condition")


@rule(ir.Evaluate)
def _evaluate(node: ir.Evaluate, around: Surroundings) -> None:
    if node.value.dtype is HANDLE:
        raise mismatch("a handle can only be bound or passed")


@rule(ir.Return)
def _return(node: ir.Return, around: Surroundings) -> None:
    given, wanted = node.value and node.value.dtype, around.function.returns
    if given is not wanted or given is HANDLE:
        raise mismatch(f"`{around.function.name}` returns {wanted or 'nothing'}, not {given or 'nothing'}")


@rule(ir.Break, ir.Continue, ir.Return)
def _jump(node: Stmt, around: Surroundings) -> None:
    word = type(node).__name__.lower()
    for outer in reversed(around.ancestors[1:-1]):
        runs = ir.declared_effects(outer).runs
        if runs is Runs.SEALED:
            raise IRError(codes.MISPLACED_JUMP, f"`{word}` cannot leave the body of a {type(outer).__name__}")
        if runs is Runs.LOOP and not isinstance(node, ir.Return):
            return
    if not isinstance(node, ir.Return):
        raise IRError(codes.MISPLACED_JUMP, f"`{word}` is outside any loop")


@rule(ir.Invoke)
def _invoke(call: ir.Invoke, around: Surroundings) -> None:
    callee = around.functions.get(call.callee)
    if callee is None:
        raise IRError(codes.UNDEFINED_NAME, f"the module has no function `{call.callee}`")
    wanted = [HANDLE if isinstance(param, Buffer) else param.dtype for param in callee.params]
    given = [arg.dtype for arg in call.args]
    if given != wanted:
        raise IRError(codes.CALL_SIGNATURE, f"`{callee.name}` takes {wanted}, not {given}")
    if call.result is not None and call.result.dtype is not callee.returns:
        raise IRError(codes.CALL_SIGNATURE, f"`{callee.name}` does not return {call.result.dtype}")
    if callee.size_vars:
        message = f"a call cannot give `{callee.name}` its size variable `{callee.size_vars[0].name}`"
        raise IRError(codes.CALL_SIGNATURE, message, hint="make it a scalar parameter")


@rule(Function)
def _function(function: Function, around: Surroundings) -> None:
    if function.returns is not None and not _always_returns(function.body):
        raise IRError(codes.MISSING_RETURN, f"`{function.name}` can end without returning its {function.returns}")


def _always_returns(body: ir.Seq) -> bool:
    for stmt in body.stmts:
        match stmt:
            case ir.Return():
                return True
            case ir.If() if _always_returns(stmt.then) and _always_returns(stmt.otherwise):
                return True
            case ir.Block(where=None) if _always_returns(stmt.body):
                return True
            case _ if ir.declared_effects(stmt).runs is Runs.ONCE and any(map(_always_returns, ir.bodies(stmt))):
                return True
    return False


# Blocks and buffers


@rule(ir.Block)
def _block(node: ir.Block, around: Surroundings) -> None:
    if node.where is not None:
        expect_type(node.where, BOOL, "the predicate of a block")


@rule(ir.Axis)
def _axis(node: ir.Axis, around: Surroundings) -> None:
    expect_scalar_integer(node.var, "an axis")
    expect_type(node.value, node.var.dtype, f"the value of axis `{node.var.name}`")


@rule(ir.Range)
def _range(node: ir.Range, around: Surroundings) -> None:
    expect_scalar_integer(node.start, "the end of a range")
    if node.stop is not None:
        expect_scalar_integer(node.stop, "the end of a range")


@rule(Buffer)
def _buffer(buffer: Buffer, around: Surroundings) -> None:
    buffer_rules.check_buffer(buffer, buffer in around.match_targets)
    if len(around.ancestors) == 1:
        buffer_rules.check_parameter(buffer)


rule(ir.Region)(lambda region, around: buffer_rules.check_region(region))
rule(ir.MatchBuffer)(lambda match, around: buffer_rules.check_match(match))
