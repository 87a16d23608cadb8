"""The interface through which an extension's nodes are generated."""

import pytest

import bufir
from bufir import ir, seams
from bufir.extension import Extension
from bufir.ir.walk import statements
from bufir.schedule import apply_steps
from irtrial.cases import Case, bind
from irtrial.fuzz import Plan, reduce_case, run_campaign
from irtrial.fuzz.generator import generated
from irtrial.fuzz.reach import Reach, traits_of
from irtrial.oracle import interpret
from irtrial.seams import FUZZ_EXPRESSIONS, FUZZ_STATEMENTS, MEANINGS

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
            interpret(module, bind(case, module).arguments(), allow=case.allow)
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


@ir.node
class Repeat(ir.Stmt):
    var: ir.Var
    count: ir.Expr
    body: ir.Seq


def repeat_extension(extra_rounds=0):
    extension = Extension("repeat")

    @extension.provides(seams.STATEMENT_SYNTAX, "T.repeat")
    def read(phrase):
        count = phrase.expr(*phrase.take("count"))
        return Repeat(phrase.define_var(ir.INT32), count, phrase.body())

    @extension.provides(seams.STATEMENT_PRINTING, Repeat)
    def write(node, out):
        count = out.expr(node.count)
        with out.names:
            out.opening(f"for {out.names.define(node.var)} in T.repeat({count}):", node.body)

    @extension.provides(seams.LOWERING, Repeat)
    def lower(node, encoding):
        return ir.For(node.var, ir.IntImm(0), ir.Add(node.count, ir.IntImm(extra_rounds)), node.body)

    @extension.provides(MEANINGS, Repeat)
    def run(m, node):
        m.loop(node.var, 0, m.value(node.count), node.body)

    @extension.provides(FUZZ_STATEMENTS, Repeat)
    def make(g):
        i = g.variable(ir.INT32, (0, 3))
        return Repeat(i, g.integer(0, 3), g.body(i))

    return extension


def test_a_campaign_judges_and_counts_a_new_statement():
    assert "Repeat" not in Reach().missed()
    with repeat_extension().activated():
        assert "Repeat" in Reach().missed()
        tally = run_campaign(Plan(seed=3), 16, workers=1)
        assert tally.summary()["failed"] == 0
        assert tally.reach.as_json()["nodes"]["Repeat"] >= 4


def test_a_wrong_lowering_of_a_new_statement_is_reduced():
    program = """
@T.prim_func
def main(A: T.Buffer((4,), "int32"), R: T.Buffer((4,), "int32")):
    for i in T.repeat(2):
        R[i] = A[i] * 3
        for j in T.repeat(1):
            A[j] = A[j] + i
"""
    with repeat_extension(extra_rounds=1).activated():
        fault = reduce_case(Case("rounds", program, inputs={"A": [1, 2, 3, 4], "R": 0}))
    assert fault.failure.stage == "lower-extensions"
    assert fault.case.program.count("T.repeat") == 1
    assert len(fault.case.program.strip().splitlines()) == 4


def test_views_are_generated():
    assert sum(("nodes", "View") in traits_of(*generated(0, index)) for index in range(200)) >= 10
