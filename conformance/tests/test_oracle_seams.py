"""An extension can give a node a meaning, or change one, from public names alone. It holds in batches too."""

import textwrap
from dataclasses import replace

import numpy as np
import pytest

import bufir
from bufir import codes, ir
from bufir.errors import IRError
from bufir.extension import Extension
from irtrial import oracle
from irtrial.cases import bind, load
from irtrial.oracle import scalar, specialise
from irtrial.runner.judging.compare import exact_difference
from irtrial.seams import EXPANSIONS, MEANINGS, OPERATORS, OUTCOMES

START = [1, 2, 3, 2**31 - 1]


@ir.node
class Twice(ir.Stmt):
    body: ir.Seq


@ir.node
class Average(ir.Expr):
    a: ir.Expr
    b: ir.Expr

    def __post_init__(self):
        self.set_dtype(self.a.dtype)


def program(body):
    """`with T.attr(...)` stands for `Twice`, and `^` for `Average`."""

    class StandIns(ir.Mutator):
        def visit_stmt(self, node):
            node = super().visit_stmt(node)
            return Twice(node.body, span=node.span) if isinstance(node, ir.Attr) else node

        def visit_expr(self, node):
            node = super().visit_expr(node)
            return Average(node.a, node.b) if isinstance(node, ir.BitXor) else node

    loop = textwrap.indent(body.replace("twice:", 'with T.attr(0, "twice", 1):'), " " * 8)
    module = bufir.parse(f'@T.prim_func\ndef main(A: T.Buffer((4,), "int32")):\n    for i in range(4):\n{loop}\n')
    return replace(module, functions=(StandIns().visit_function(module.entry),))


@pytest.fixture(params=[None, oracle.WHEREVER_POSSIBLE], ids=["one-by-one", "batches"])
def run(request):
    def run(body, *entries):
        extension, a = Extension("test"), np.array(START, "int32")
        for entry in entries:
            extension.provide(*entry)
        with extension.activated():
            try:
                oracle.interpret(program(body), [a], batches=request.param)
            except IRError as error:
                return error.code, error.span and error.span.line
        return a.tolist()

    return run


def twice(m, node):
    m.run(node.body)
    m.run(node.body)


@pytest.mark.parametrize(
    "entry", [(MEANINGS, Twice, twice), (EXPANSIONS, Twice, lambda node: ir.Seq((node.body, node.body)))]
)
def test_a_new_statement(run, entry):
    assert run("twice:\n    A[i] = A[i] - 1", entry) == [-1, 0, 1, 2**31 - 3]
    assert run("twice:\n    A[i] = A[i] - 1\n    if i == 1:\n        break", entry) == [-1, 1, 3, 2**31 - 1]
    assert run("twice:\n    A[i] = A[i] + 1", entry) == (codes.INTEGER_OVERFLOW, 5)


def test_a_new_operator_works_on_scalars_and_on_vectors(run):
    entry = (OPERATORS, Average, lambda d, op, a, b: (a + b) // 2)
    assert run("A[i] = A[i] ^ 5", entry) == [3, 3, 4, 2**30 + 2]
    assert run("if i == 0:\n    A[0:4] = A[0:4] ^ T.Ramp(5, 2, 4)", entry) == [3, 4, 6, 2**30 + 5]


def test_a_rule_can_load_store_and_stop(run):
    def checked_copy(m, node):
        (store,) = node.body.stmts
        value = m.load(store.buffer, [0])
        m.require(value < m.value(store.value), codes.ASSERTION_FAILED, "{} is too large", value)
        m.store(store.buffer, [m.value(index) for index in store.indices], value)

    assert run("twice:\n    A[i] = 2", (MEANINGS, Twice, checked_copy)) == [1, 1, 1, 1]
    assert run("twice:\n    A[i] = 3 - i", (MEANINGS, Twice, checked_copy)) == (codes.ASSERTION_FAILED, 4)


def test_a_rule_that_takes_values_for_plain_numbers_is_still_right(run):
    assert run("A[i] = A[i] ^ 2", (OPERATORS, Average, lambda d, op, a, b: min(int(a), b))) == [1, 2, 2, 2]


@pytest.mark.parametrize("body", ["twice:\n    A[i] = 0", "if i > 9:\n    twice:\n        A[i] = 0", "A[i] = i ^ 1"])
def test_a_node_with_no_meaning_is_refused_even_where_it_never_runs(run, body):
    assert run(body)[0] == codes.FOREIGN_NODE


def test_int32_can_be_made_to_wrap(run):
    wraps = (OUTCOMES, codes.INTEGER_OVERFLOW, lambda d, dtype, exact: d.wrap(dtype, exact))
    assert run("A[i] = A[i] + 1", wraps) == [2, 3, 4, -(2**31)]
    assert run("A[i] = A[i] + 1") == (codes.INTEGER_OVERFLOW, 4)


def test_a_changed_operator_holds_in_a_reduction(run):
    assert run("A[0] = A[0] + i", (OPERATORS, ir.Add, lambda d, op, a, b: a - b))[0] == -5


@pytest.mark.parametrize(
    "entry",
    [
        (MEANINGS, ir.And, lambda m, node: m.value(node.a) & m.value(node.b)),
        (OPERATORS, ir.And, lambda d, op, a, b: a & b),
    ],
)
def test_and_can_be_made_eager(run, entry):
    body = "if i < 3 and A[i + 1] > 2:\n    A[i] = 0"
    assert run(body) == [1, 0, 0, 2**31 - 1]
    assert run(body, entry) == (codes.INDEX_OUT_OF_BOUNDS, 4)


@pytest.mark.parametrize("body", ['S = T.alloc_buffer((1,), "int32")\nA[i] = S[0]', 'A[i] = T.undef(dtype="int32")'])
def test_an_uninitialised_value_can_be_given_one(run, body):
    assert run(body)[0] == codes.UNINITIALISED_READ
    assert run(body, (OUTCOMES, codes.UNINITIALISED_READ, lambda d, dtype: 7)) == [7] * 4


def test_a_store_of_undef_can_be_made_to_uninitialise(run):
    def store(m, node):
        if isinstance(node.value, ir.Call) and node.value.name == "undef":
            m.store(node.buffer, [m.value(index) for index in node.indices], None)
        else:
            MEANINGS.original(ir.Store)(m, node)

    padding = 'A[0] = T.undef(dtype="int32")\n'
    assert run(padding + "A[0] = i", (MEANINGS, ir.Store, store)) == [3, 2, 3, 2**31 - 1]
    assert run(padding + "A[1] = A[0]", (MEANINGS, ir.Store, store)) == (codes.UNINITIALISED_READ, 5)


def test_a_monitor_sees_each_access_iteration_and_block():
    events = []

    class Recorder(oracle.Monitor):
        def load(self, m, place, value):
            events.append(f"{place} is {value}")

        def store(self, m, place, value):
            events.append(f"{place} = {value} at byte {place.address}")

        def enter(self, m, node):
            events.append(f"<{type(node).__name__}")

        def leave(self, m, node):
            events.append(">")

    body = 'if i == 1:\n    break\nwith T.sblock("b"):\n    A[2] = A[1]'
    oracle.interpret(program(body), [np.array(START, "int32")], monitor=Recorder())
    assert events == ["<For", "<Block", "`A[1]` is 2", "`A[2]` = 2 at byte 8", ">", ">", "<For", ">"]


def test_the_shortcuts_end_where_the_plain_rules_do(monkeypatch):
    def ending(module, binding):
        arguments = binding.arguments()
        try:
            return None, binding.outputs(arguments, oracle.interpret(module, arguments, batches=None, max_steps=10**5))
        except IRError as error:
            return (error.code, error.span, error.message), {}

    compared = 0
    monkeypatch.setattr(specialise, "_BREAK_EVEN", 0)
    for case in load([]):
        if case.expect.error in codes.codes_in(codes.Phase.REFUSAL) or case.expect.error == codes.BAD_ARGUMENT:
            continue
        try:
            module = case.parse()
        except IRError:
            continue
        binding = bind(case, module)
        fault, wanted = ending(module, binding)
        with monkeypatch.context() as patch:
            patch.setattr(scalar, "SHORTCUTS", {})
            other, got = ending(module, binding)
        if codes.LIMIT_EXCEEDED not in (*(fault or ()), *(other or ())):
            assert (other, exact_difference(got, wanted)) == (fault, None), case.id
            compared += 1
    assert compared > 500
