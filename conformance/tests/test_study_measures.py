import ast

from bufir import ir
from irtrial.study.measures import definition_tokens, effort, port_tokens, tokens
from irtrial.study.toolkit import add, interval, mul

PLAIN = """
from arm_explicit import Visitor

def count(body):
    class Counter(Visitor):
        total = 0
        def visit_buffer_load(self, node):
            if node.predicate is None and node.indices:
                self.total += len(node.indices)
        def visit_buffer_store(self, node):
            if node.predicate is None and node.indices:
                self.total += len(node.indices)
    counter = Counter()
    counter.visit_stmt(body)
    return counter.total
"""

DRESSED = '''
"""A docstring."""
import math
from arm_explicit import (
    Visitor,
)

def count(the_whole_body,):  # a comment
    """Another."""
    class C(Visitor):
        n = (0)

        def visit_buffer_load(this, load):
            if (load.predicate is None) and (load.indices): this.n += len(load.indices)

        def visit_buffer_store(self, a_store):
            if (
                a_store.predicate is None
                and a_store.indices
            ):
                self.n += len(a_store.indices,)
    c = C(); c.visit_stmt(the_whole_body)
    return (c.n)
'''


def test_tokens_are_pythons_with_one_word_for_the_authors_names():
    words = tokens("def f(x):\n    return len(x.indices) + 1")
    assert " ".join(words) == "def _ ( _ ) : return len ( _ . indices ) + 1"


def test_layout_comments_and_names_move_no_measure():
    assert effort(DRESSED) == effort(PLAIN)
    assert port_tokens(PLAIN, DRESSED) == 0


def test_hooks_duplicates_and_complexity():
    measured = effort(PLAIN)
    assert measured.hooks == 2
    # The second hook from its `(`: 6 tokens of header, 11 of condition and 10 of statement.
    assert measured.duplicated_tokens == 27
    # An `if` and an `and` each count 1, and the second `if` is nested.
    assert effort("def f(a, b):\n    if a and b:\n        if b:\n            return 1").complexity == 4


def test_an_f_string_counts_the_same_in_every_python():
    assert tokens("f'at {x}'") == ["[", "'at '", ",", "x", "]"]


def test_port_counts_what_is_inserted_or_replaced():
    before = "def f(n: BufferLoad):\n    return n.buffer"
    assert port_tokens(before, "def f(n: AccessLoad):\n    return n.access.buffer") == 3


def test_moving_code_is_no_part_of_a_port():
    first, second = "print(1, 2, 3, 4, 5)\n", "assert len(range(6)) < max(7, 8, 9)\n"
    assert port_tokens(first + second, second + first) == 0


def test_fixed_cost_leaves_out_what_only_shared_code_calls():
    tree = ast.parse("class A:\n    x = 1\n    def relocated(self): pass\n    def y(self): pass")
    assert (definition_tokens(tree, "A"), definition_tokens(tree, "A.y")) == (13, 7)


def test_toolkit_intervals_and_mixed_operands():
    i, unknown = ir.Var("i", dtype=ir.INT32), ir.Var("k", dtype=ir.INT64)
    loops = [ir.For(i, ir.IntImm(1), ir.IntImm(4), ir.EMPTY)]
    assert interval(add(mul(i, -2), 1), loops) == (-5, -1)
    assert interval(ir.Ramp(i, ir.IntImm(2), 4), loops) == (1, 9)
    assert interval(ir.FloorDiv(i, ir.IntImm(2)), loops) == (0, 1)
    assert interval(add(i, unknown), loops) is None
    assert add(ir.Ramp(i, i, 4), unknown).dtype is ir.dtype("int64x4")


def test_annotations_are_left_out_of_the_untyped_count():
    typed = "N = TypeVar('N')\ndef f(x: list[N]) -> N:\n    y: N = x[0]\n    return y"
    assert effort(typed).untyped_tokens == len(tokens("def f(x):\n    y = x[0]\n    return y"))
