import re
from dataclasses import replace

import pytest

from bufir import parse
from bufir.ir import Module, updated
from irtrial.study import load_study
from irtrial.study.judging.judge import classify, judge
from irtrial.study.judging.running import load_solution
from irtrial.study.judging.slips import mutants
from irtrial.study.model import Solution


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("IRTRIAL_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield load_study()


def reference(study, task, arm, *edits):
    source = study.tasks[task].solutions[arm].read_text()
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in source
        source = source.replace(old, new)
    return Solution(task, arm, source)


def failures_of(study, solution):
    return judge(study, [solution], workers=1)[solution]


@pytest.mark.parametrize(
    ("arm", "old", "new", "named"),
    [
        ("explicit", "import Buffer,", "import Load, Buffer,", "from bufir.ir import Load"),
        ("explicit", "import Buffer, Expr, Stmt, updated", "import *", "from bufir.ir import *"),
        ("explicit", "from bufir.ir", "import bufir\nfrom bufir.ir", "import bufir"),
        ("explicit", "from arm_explicit ", "from arm_explicit_util ", "arm_explicit_util"),
        ("explicit", "def visit_buffer_load", "def visit_load", "visit_load"),
        ("explicit", "updated(node, buffer=cache)", "node.relocated(cache, node.indices, None)", "relocated"),
        ("explicit+util", "def visit_buffer_load", "def visit_buffer_use", "visit_buffer_use"),
    ],
)
def test_a_solution_keeps_to_its_arm(study, arm, old, new, named):
    failures = failures_of(study, reference(study, "cache_read", arm, old, new))
    assert classify(study.tasks["cache_read"], failures) == "refused"
    assert named in failures[0].message


def test_only_the_hook_arm_has_uses_follow_a_definition(study):
    hooked = reference(study, "double_buffer", "explicit+hook")
    without = Solution(
        "double_buffer", "explicit+util", hooked.source.replace("arm_explicit_hook", "arm_explicit_util")
    )
    failures = judge(study, [hooked, without])
    assert not failures[hooked]
    assert {failure.stage for failure in failures[without]} == {"verifier"}


def test_a_crash_or_a_hang_costs_only_its_own_solution(study):
    right = reference(study, "is_pure", "explicit")
    bodies = ["while True: pass", "raise SystemExit", "return is_pure(function)", "return 1 / 0", "return ("]
    wrong = [right._replace(source=f"def is_pure(function):\n    {body}\n") for body in bodies]
    failures = judge(study, [*wrong, right], workers=2, time_limit=2)
    assert not failures[right]
    assert [len(failures[each]) for each in wrong] == [len(study.tasks["is_pure"].cases)] * len(wrong)
    assert "time limit" in failures[wrong[0]][0].message
    assert failures[wrong[3]][0].message == "line 2: ZeroDivisionError: division by zero"


@pytest.mark.parametrize("result", ["None", "0", "arguments[0]", "Seq()", "Seq((None,))", "{}"])
def test_doing_nothing_passes_no_task(study, result):
    idle = [
        Solution(t, "explicit", f"from bufir.ir import Seq\ndef {t}(*arguments): return {result}") for t in study.tasks
    ]
    assert all(judge(study, idle).values())


def test_an_output_that_a_case_does_not_list_must_keep_its_input(study):
    both = "Seq((node, updated(node, buffer=cache)))"
    source = reference(study, "cache_read", "explicit", "import Buffer,", "import Seq, Buffer,").source.replace(
        "    return Redirector",
        f"        def visit_buffer_store(self, node):\n"
        f"            node = node.mutate_children(self)\n"
        f"            return {both} if node.buffer is buffer else node\n"
        "    return Redirector",
    )
    failures = {each.case: each.message for each in failures_of(study, Solution("cache_read", "explicit", source))}
    assert "`N[0]` is 10" in failures["only-written"]


@pytest.mark.parametrize(
    ("edits", "mistake"),
    [
        (("visit_buffer_load", "visit_access"), "direction"),
        (("node.mutate_children(self)", "node"), "nesting"),
        (("buffer=cache", "buffer=cache, predicate=None"), "predicate"),
        (("buffer=cache", "buffer=cache, indices=node.indices[::-1]"), "edge"),
        (("buffer=cache", "bufer=cache"), "basic"),
    ],
)
def test_a_failure_is_classed_by_the_cases_that_fail(study, edits, mistake):
    failures = failures_of(study, reference(study, "cache_read", "explicit+util", *edits))
    assert classify(study.tasks["cache_read"], failures) == mistake


def test_taking_the_index_of_a_store_for_a_write_is_a_direction_mistake(study):
    source = """
from arm_unified import Visitor

def is_pure(function):
    written = set()
    class Location(Visitor):
        def visit_access(self, node):
            written.add(node.buffer)
            node.visit_children(self)
    class Checker(Visitor):
        def visit_access_store(self, node):
            Location().visit_access(node.access)
    Checker().visit_function(function)
    return written.isdisjoint(function.params)
"""
    assert classify(study.tasks["is_pure"], failures_of(study, Solution("is_pure", "unified", source))) == "direction"


def test_a_twin_can_be_forgotten_only_where_there_is_one(study):
    def kinds(arm):
        return {mutant.kind for mutant in mutants(study, reference(study, "replace_buffer", arm))}

    assert kinds("explicit") - kinds("unified") == {"forget-twin", "twin-drift"}


def test_the_guides_match_in_length_and_their_examples_work(study):
    header = '@T.prim_func\ndef main(A: T.Buffer((2, 2), "int32")):\n    '
    expected = {
        "transpose": "A[1, 0] = A[0, 1]",
        "saturate": "A[0, 1] = T.min(T.max(A[1, 0], 0), 9)",
    }
    for arm in study.arms.values():
        [examples] = re.findall(r"```python\n(.*?)```", arm.guide, re.DOTALL)

        def example(name, examples=examples, arm=arm):
            return load_solution(examples, replace(study.tasks["is_pure"], function=name), arm)

        function = parse(header + "A[0, 1] = A[1, 0]", arm.encoding).entry
        assert example("count_vector_accesses")(function.body) == 0
        for name, text in expected.items():
            body = example(name)(function.body, function.params[0])
            assert Module((updated(function, body=body),)) == parse(header + text, arm.encoding)
    lengths = [len(study.arms[arm].guide.split()) for arm in study.trial.compared]
    assert max(lengths) < 1.03 * min(lengths)


def test_the_direction_flag_is_right_in_nested_accesses_whichever_hook_is_overridden(study):
    module = study.arms["unified+direction"].module
    program = '@T.prim_func\ndef main(A: T.Buffer((2,), "int32"), B: T.Buffer((2,), "int32")):\n    A[B[0]] = B[1]'
    for base in (module.Visitor, module.Mutator):
        seen = []

        class Spy(base):
            def visit_access_load(self, node):
                self.visit_access(node.access)
                return node

            def visit_access(self, node, seen=seen):
                super().visit_access(node)
                seen.append((node.buffer.name, self.writing))
                return node

        Spy().visit_function(parse(program, "unified").entry)
        assert seen == [("B", False), ("B", False), ("A", True)]
