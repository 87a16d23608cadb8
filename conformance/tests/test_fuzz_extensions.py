"""The interface through which an extension's nodes are generated."""

import pytest

import bufir
from bufir import ir
from bufir.extension import Extension
from bufir.ir.node import node
from bufir.ir.walk import statements
from bufir.schedule import apply_steps
from irtrial.cases import Case, bind
from irtrial.fuzz.generator import generated
from irtrial.fuzz.reach import Reach, traits_of
from irtrial.oracle import interpret
from irtrial.seams import FUZZ_EXPRESSIONS, FUZZ_STATEMENTS

MARK = (("made-by", "extension"),)


def counted(g):
    i = g.variable(ir.INT32, (0, 3))
    return ir.For(i, ir.IntImm(0), g.integer(0, 4), g.body(i))


def guarded(g):
    return ir.If(g.condition(), g.body())


def scratch(g):
    buffer = g.buffer(g.dtype())
    return ir.Seq((ir.AllocBuffer(buffer), g.body(buffer, once=True)))


def accumulated(g):
    dtype = g.dtype(lambda each: each.wraps or each.is_float)
    element = g.element(dtype, update=True)
    return element.store(ir.Add(element.load(), g.value(dtype)))


def marked(make):
    return lambda g: ir.Attr(MARK, ir.as_seq(make(g)))


def defined_programs(count):
    for index in range(count):
        module, case = generated(3, index)
        bufir.verify(apply_steps(module, case.schedule))
        if not case.expect.error:
            interpret(module, bind(case, module).arguments())
        yield module


def marked_statements(module):
    found = [each for function in module.functions for each in statements(function.body)]
    return [each for each in found if isinstance(each, ir.Attr) and each.annotations == MARK]


@pytest.mark.parametrize("make", [counted, guarded, scratch, accumulated])
def test_a_statement_is_in_many_programs_and_they_are_defined(make):
    extension = Extension("test")
    extension.provide(FUZZ_STATEMENTS, ir.Attr, marked(make))
    with extension.activated():
        assert sum(bool(marked_statements(each)) for each in defined_programs(60)) >= 15
    assert not any(map(marked_statements, defined_programs(10)))


def test_nothing_jumps_out_of_a_body_that_may_repeat():
    extension = Extension("test")
    extension.provide(FUZZ_STATEMENTS, ir.Attr, lambda g: ir.Attr(MARK, g.body()))
    with extension.activated():
        bodies = [each.body for index in range(200) for each in marked_statements(generated(3, index).module)]
    assert len(bodies) > 50
    for body in bodies:
        loops = [each for each in statements(body) if isinstance(each, (ir.For, ir.While))]
        inside = {each for loop in loops for each in statements(loop)}
        assert not any(isinstance(each, ir.Return) for each in statements(body))
        assert all(each in inside for each in statements(body) if isinstance(each, (ir.Break, ir.Continue)))


def test_an_expression_is_in_many_programs_and_they_are_defined():
    extension = Extension("test")

    @extension.provides(FUZZ_EXPRESSIONS, ir.Let)
    def make(g, dtype):
        if not dtype.is_integer:
            return None
        var = g.variable(dtype)
        rest = ir.Max(g.value(dtype, var), g.element(dtype).load())
        return ir.Let(var, g.value(dtype), ir.Min(rest, ir.IntImm(113, dtype=dtype)))

    with extension.activated():
        assert sum("113" in str(each) for each in defined_programs(80)) >= 20


@node
class Twice(ir.Stmt):
    body: ir.Seq


def test_reach_counts_an_unknown_node_and_what_is_inside_it():
    extension = Extension("test")
    extension.provide(FUZZ_STATEMENTS, Twice, lambda g: None)
    encoding = generated(0, 0).module.encoding
    module = ir.Module((ir.Function("main", (), ir.Seq((Twice(ir.Seq((ir.Barrier("shared"),))),)), encoding),))
    assert {("nodes", "Twice"), ("nodes", "Barrier")} <= traits_of(module, Case("twice", ""))
    assert "Twice" not in Reach().missed()
    with extension.activated():
        assert "Twice" in Reach().missed()


def test_views_are_generated():
    assert sum(("nodes", "View") in traits_of(*generated(0, index)) for index in range(200)) >= 10
