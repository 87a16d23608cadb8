import ast

import pytest

from bufir import ir
from irtrial.study.claims import verdicts
from irtrial.study.confidence import welch_interval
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


def test_welch_interval():
    # Variances of 2.5 give a standard error of 1 on 8 degrees of freedom, for which t is 2.306.
    assert welch_interval([3, 4, 5, 6, 7], [1, 2, 3, 4, 5]) == pytest.approx((2, -0.306, 4.306), abs=1e-3)
    assert welch_interval([0.1] * 3, [0.1] * 7) == (0, 0, 0)
    assert welch_interval([1], [1, 2]) is None


def task(name, kind, explicit, util, unified):
    sizes = {"explicit": explicit, "explicit+util": util, "unified": unified}
    return {"id": name, "kind": kind, "arms": {arm: {"tokens": n, "passed": True} for arm, n in sizes.items()}}


def authors(arm, mistakes, kind="direction", blind=True):
    def attempts(count):
        return [{"task": f"t{n}", "mistake": kind if n < count else None} for n in range(10)]

    return [{"arm": arm, "blind": blind, "attempts": attempts(count)} for count in mistakes]


def judged(tasks, people=()):
    return {claim["id"]: claim for claim in verdicts(tasks, people)}


AWARE = [task(f"t{n}", "load-only", 100, 100, 100) for n in range(10)]


@pytest.mark.parametrize(
    ("util", "unified", "t0", "helper", "better"),
    [
        (85, 85, "supported", "supported", "not shown"),
        (90, 80, "supported", "refuted", "supported"),
        (80, 86, "refuted", "supported", "refuted"),
        (90, 100, "refuted", "not shown", "refuted"),
    ],
)
def test_verdicts_follow_the_tokens(util, unified, t0, helper, better):
    claims = judged([task("a", "both-same", 100, util, unified)])
    assert [claims[name]["verdict"] for name in ("t0", "helper", "strictly-better")] == [t0, helper, better]


def test_a_verdict_that_rests_on_one_task_names_it():
    t0 = judged([task(name, "both-same", 100, 90, n) for name, n in (("a", 99), ("b", 84), ("c", 70))])["t0"]
    assert (t0["verdict"], t0["robust"], t0["flips_without"]) == ("supported", False, ["c"])


def test_a_failing_solution_is_no_evidence():
    wrong = task("a", "both-same", 100, 50, 10)
    wrong["arms"]["unified"]["passed"] = False
    assert judged([wrong])["t0"]["verdict"] == "not shown"


@pytest.mark.parametrize(
    ("unified", "util", "verdict"),
    [
        (authors("unified", [3, 4, 3, 5, 4]), [0, 1, 0, 0, 1], "supported"),
        (authors("unified", [0, 1, 0, 0, 1]), [3, 4, 3, 5, 4], "refuted"),
        (authors("unified", [0, 0, 0, 0, 5]), [0] * 5, "not shown"),
        (authors("unified", [0] * 5), [0] * 5, "not shown"),
        (authors("unified", [3, 4, 3, 5, 4], kind="nesting"), [0] * 5, "not shown"),
        (authors("unified", [3, 4, 3, 5, 4], blind=False), [0] * 5, "not shown"),
    ],
)
def test_t1_needs_an_interval_over_blind_authors_that_excludes_zero(unified, util, verdict):
    assert judged(AWARE, unified + authors("explicit+util", util))["t1"]["verdict"] == verdict


def test_more_mistakes_of_any_class_are_a_loss():
    people = authors("unified", [3, 4, 3, 5, 4], kind="nesting") + authors("explicit+util", [0] * 5)
    claim = judged([*AWARE, task("a", "both-same", 100, 90, 70)], people)["strictly-better"]
    assert (claim["verdict"], claim["losses"]) == ("refuted", ["load-only in mistakes (+38 points)"])
