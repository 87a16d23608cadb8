"""The visitor, the mutator, and their definition and use hooks."""

import copy as copying
import pickle
from dataclasses import FrozenInstanceError, field, replace

import pytest

import bufir
import bufir.passes
from bufir import ir
from bufir.analysis.paths import PathVisitor
from bufir.analysis.undefined import undefined_vars
from bufir.encodings import ENCODINGS, explicit, unified
from bufir.ir.walk import accesses, holds, statements, subexpressions

PROGRAM = """
@T.prim_func
def main(A: T.Buffer((8,), "int32"), n: T.int32, s: T.int32, k: T.int32, m: T.int32, i: T.int32):
    V = T.decl_buffer((n,), "int32", data=A.data, strides=(s,), elem_offset=k)
    W = T.alloc_buffer((m,), "int32")
    W[0] = V[i]
    with T.sblock("window"):
        S = T.match_buffer(W[0:2], (2,), "int32")
        T.reads(V[0])
        S[1] = V[0]
"""


@pytest.fixture(params=["explicit", "unified"])
def function(request):
    return bufir.parse(PROGRAM, request.param).entry


def names(variables):
    return " ".join(var.name for var in variables)


def test_layout_is_visited_at_the_definition_and_never_at_a_use(function):
    events = []

    class Recorder(ir.Visitor):
        def visit_buffer_def(self, buffer, alloc_data):
            events.append(f"{'new' if alloc_data else 'declare'}:{buffer.name}")
            super().visit_buffer_def(buffer, alloc_data)

        def visit_buffer_use(self, buffer):
            events.append(f"use:{buffer.name}")

        def visit_var(self, node):
            events.append(node.name)

    Recorder().visit_seq(function.body)
    assert " ".join(events) == "declare:V n s k new:W m use:V i use:W use:W new:S use:V use:V use:S"


def test_an_idle_mutator_returns_the_same_object(function):
    assert ir.Mutator().visit_function(function) is function


def test_a_buffer_changed_at_its_definition_follows_to_every_use(function):
    class Widen(ir.Mutator):
        def visit_buffer_def(self, buffer, alloc_data):
            return replace(buffer, name=f"{buffer.name}2") if buffer.name in "VW" else buffer

    after = Widen().visit_function(function)
    bufir.verify(ir.Module((after,)))
    block = after.body.stmts[-1]
    assert {access.buffer.name for access in accesses(after.body)} == {"V2", "W2", "S"}
    assert (block.reads[0].buffer.name, block.matches[0].source.buffer.name) == ("V2", "W2")


def test_substitution_reaches_layouts_and_defines_everything_anew(function):
    n = function.params[1]
    copy = ir.instantiate(function.body, {n: ir.IntImm(3)})
    assert copy.stmts[0].buffer.shape[0].value == 3
    bufir.verify(ir.Module((replace(function, body=ir.Seq((function.body, copy))),)))


def test_only_a_variable_can_stand_for_data(function):
    with pytest.raises(bufir.IRError, match="only a variable"):
        ir.instantiate(function.body, {function.params[0].data: ir.IntImm(0)})


def test_nodes_are_immutable_and_compare_by_identity():
    one = ir.IntImm(1)
    assert one != ir.IntImm(1)
    with pytest.raises(FrozenInstanceError):
        one.value = 2


def test_undefined_vars_count_a_layout_at_its_definition_only(function):
    declare, allocate, store, _ = function.body.stmts
    assert names(undefined_vars(ir.Seq((declare, allocate, store)))) == "A n s k m i"
    assert names(undefined_vars(ir.Seq((allocate, store)))) == "m A i"
    assert names(undefined_vars(ir.Seq((allocate, store)), known=function.params[4:])) == "A"
    assert undefined_vars(function) == []


def test_undefined_vars_close_scopes():
    i = ir.Var("i", dtype=ir.INT32)
    loop = ir.For(i, ir.IntImm(0), ir.IntImm(2), ir.as_seq(ir.Evaluate(i)))
    assert undefined_vars(loop) == []
    assert undefined_vars(ir.Seq((loop, ir.Evaluate(i)))) == [i]


def test_definitions_are_left_in_reverse_order(function):
    entered, left = [], []

    class Recorder(PathVisitor):
        def enter_def(self, defined):
            entered.append(defined)
            super().enter_def(defined)

        def exit_def(self, defined):
            left.append(defined)

    Recorder().visit_function(function)
    assert len(entered) == 12
    assert left == entered[::-1]


@pytest.mark.parametrize(
    ("encoding", "path"),
    [("explicit", "main.body[2].value.indices[0]"), ("unified", "main.body[2].value.access.indices[0]")],
)
def test_a_verifier_error_gives_the_path(encoding, path):
    function = bufir.parse(PROGRAM, encoding).entry
    with pytest.raises(bufir.IRError) as caught:
        bufir.verify(ir.Module((replace(function, params=function.params[:-1]),)))
    assert caught.value.code == "undefined-name"
    assert caught.value.message.endswith(path)


def test_the_verifier_refuses_another_encodings_node():
    function = bufir.parse(PROGRAM, "explicit").entry
    with pytest.raises(bufir.IRError, match="foreign-node"):
        bufir.verify(ir.Module((replace(function, encoding=ENCODINGS["unified"]),)))


def test_the_verifier_refuses_a_second_definition(function):
    with pytest.raises(bufir.IRError, match="redefinition"):
        bufir.verify(ir.Module((replace(function, body=ir.Seq((function.body, function.body))),)))


@pytest.mark.parametrize("encoding", ["explicit", "unified", "pointer"])
def test_nodes_stay_native_through_every_pass(encoding):
    module = bufir.parse(PROGRAM, encoding)
    module = bufir.passes.run_passes(module, bufir.passes.PASSES.standard(), verify_each=True)
    found = {type(each) for each in (*subexpressions(module.entry.body), *statements(module.entry.body))}
    assert {each for each in found if issubclass(each, ir.Access)} <= set(ENCODINGS[encoding].nodes)


def test_native_hooks_see_native_nodes():
    seen = []

    class Explicit(explicit.ExplicitVisitor):
        def visit_buffer_store(self, node):
            seen.append(node.buffer.name)

    class Unified(unified.UnifiedVisitor):
        def visit_access(self, node):
            seen.append(node.buffer.name)

    Explicit().visit_function(bufir.parse(PROGRAM, "explicit").entry)
    Unified().visit_function(bufir.parse(PROGRAM, "unified").entry)
    assert "".join(seen) == "WS" + "VWVS"


@ir.node
class Tagged(ir.Stmt):
    value: ir.Expr
    tags: list = field(default_factory=list)
    weight: int = field(default=3, kw_only=True)


def test_a_node_is_built_copied_and_pickled_as_a_dataclass_is():
    first, second = Tagged(ir.IntImm(1)), Tagged(value=ir.IntImm(2), tags=["a"], weight=4)
    assert (first.tags, first.weight, first.span, second.tags, second.weight) == ([], 3, None, ["a"], 4)
    assert first.tags is not Tagged(ir.IntImm(1)).tags
    assert (replace(second, weight=5).tags, copying.copy(second).weight) == (["a"], 4)
    with pytest.raises(TypeError, match=r"Tagged.__init__\(\) missing"):
        Tagged()
    with pytest.raises(FrozenInstanceError):
        del first.value
    body = ir.Seq((ir.Evaluate(ir.Add(ir.IntImm(1), ir.IntImm(2))),))
    listed = subexpressions(body)
    again = pickle.loads(pickle.dumps(body))
    assert ir.structural_equal(again, body)
    assert subexpressions(again)[0] is again.stmts[0].value is not listed[0]


def test_holds_looks_into_bodies_and_operands():
    inner = ir.Seq((ir.Evaluate(ir.Not(ir.IntImm(1, dtype=ir.BOOL))),))
    body = ir.Seq((ir.While(ir.IntImm(0, dtype=ir.BOOL), inner),))
    assert [holds(body, each) for each in (ir.Evaluate, ir.Not, ir.Stmt, ir.For, ir.Binary)] == [1, 1, 1, 0, 0]
    assert holds(body, ir.For, ir.Not) and not holds(body)
