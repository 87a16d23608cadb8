"""The runner is given faulty passes, encodings, compilers and implementations, and must see through each."""

import dataclasses
import itertools
import os
import signal
import time
from types import SimpleNamespace

import numpy as np
import pytest

from bufir import ir
from bufir.encodings import ENCODINGS
from bufir.errors import IRError
from bufir.passes import PASSES, function_pass
from irtrial import oracle
from irtrial.cases import Case, Expect
from irtrial.runner import IMPLEMENTATIONS, Implementation, Kind, Options, Status, judge, render_failure, run_cases
from irtrial.runner.implementation import Unsupported, open_implementation
from irtrial.runner.judging.batch import groups, judge_batch
from irtrial.runner.workers.dispatch import batches, stream_cases


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path / "cache"))
    for registry in (PASSES, ENCODINGS, IMPLEMENTATIONS):
        monkeypatch.setattr(registry, "_registered", registry.registered())


def case(statement="B[i] = A[i] - 3", name="case", passes=(), **expect):
    program = (
        '@T.prim_func\ndef main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):\n'
        f"    for i in range(4):\n        {statement}\n"
    )
    return Case(name, program, inputs={"A": [5, 6, 0, 8], "B": 0}, passes=passes, expect=Expect(**expect))


def verdict(one, **options):
    (result,) = run_cases([one], Options(**options))
    return result


def mutating_pass(name, rewrite, only_in=None):
    class Rewriter(ir.Mutator):
        def visit_expr(self, node):
            return rewrite(super().visit_expr(node))

    def run(function):
        return Rewriter().visit_function(function) if only_in in (None, function.encoding.name) else function

    PASSES.register(name, function_pass(run))
    return name


def sub_to_add(node):
    return ir.Add(node.a, node.b) if isinstance(node, ir.Sub) else node


@pytest.fixture
def compiler(tmp_path, monkeypatch):
    """Puts a compiler behind $CC that runs a shell command on each C file first."""

    def install(command):
        script = tmp_path / "faulty-cc"
        script.write_text(f'#!/bin/sh\nfor f; do case "$f" in *.c) {command};; esac; done\nexec cc "$@"\n')
        script.chmod(0o755)
        monkeypatch.setenv("CC", str(script))

    return install


def implementation(after):
    """Computes the right answer, then lets `after` spoil it."""

    class Spoiler(Implementation):
        targets = ("python",)

        def describe(self):
            return {"compiler": "none"}

        def translate(self, case, module, target, enter):
            if case.id == "lacking":
                raise Unsupported("no such thing here")
            return SimpleNamespace(source=case.id, module=module)

        def compile(self, translations, target):
            if any(each.source == "kills-compiler" for each in translations):
                os.kill(os.getpid(), signal.SIGKILL)
            return [lambda *args, each=each: self.call(each, args) for each in translations]

        def call(self, translation, args):
            try:
                oracle.interpret(translation.module, args)
            finally:
                after(translation.source, *args)

    IMPLEMENTATIONS.register("spoiler", Spoiler)
    return "spoiler"


def test_a_right_case_passes_with_equal_hashes():
    result = verdict(case(outputs={"B": [2, 3, -3, 5]}))
    assert (result.status, result.message) == (Status.PASSED, "")
    explicit, unified = result.runs
    assert (explicit.encoding, unified.encoding) == ("explicit", "unified")
    assert explicit[1:] == unified[1:]
    assert all(explicit)


def test_cases_with_the_same_c_keep_their_own_shapes():
    text = '@T.prim_func\ndef main(A: T.Buffer(({},), "int32")):\n    A[0] = 1\n'
    short, long = run_cases([Case(str(size), text.format(size)) for size in (1, 2)], workers=1)
    assert (short.status, long.status, short.runs[0].c_sha256) == ("passed", "passed", long.runs[0].c_sha256)


def test_judging_in_process_agrees_with_workers():
    cases = [case(name="right"), case(name="wrong", outputs={"B": 0}), case("B[i + 1] = 0", "undefined")]
    here, there = ([dataclasses.replace(r, seconds=0) for r in run(cases)] for run in (judge, run_cases))
    assert here == there
    assert [result.status for result in here] == ["passed", "failed", "error"]


def test_a_wrong_expected_value_is_shown_at_its_store():
    wrong = case(outputs={"B": [2, 3, 3, 5]})
    result = verdict(wrong)
    assert result.failure.kind is Kind.WRONG_EXPECTATION
    text = render_failure(wrong, result, "again")
    assert "`B[2]` is -3, but the case expects 3" in text
    assert " 4 |         B[i] = A[i] - 3\n   |         ^^^^" in text
    assert "= rerun: again" in text


@pytest.mark.parametrize(
    ("statement", "code"),
    [
        ("B[i + 1] = 0", "index-out-of-bounds"),
        ("B[i] = 1 // A[i]", "division-by-zero"),
        ("B[i] = A[i] * 2147483647", "integer-overflow"),
        ("B[i] = nothing", "undefined-name"),
    ],
)
def test_an_error_passes_only_by_its_own_code_and_is_never_compiled(statement, code):
    expectations = [code, None, "shift-out-of-range"]
    results = run_cases([case(statement, error=each) for each in expectations])
    assert [result.status for result in results] == ["passed", "error", "error"]
    assert results[1].failure.code == results[2].failure.code == code
    assert [result.runs for result in results] == [(), (), ()]


def test_an_expected_error_that_does_not_happen_fails():
    assert verdict(case(error="division-by-zero")).failure.kind is Kind.MISSING_ERROR


def test_a_refusal_that_does_not_come_is_all_that_is_said():
    failure = verdict(case("p: T.let = T.access(A[i])", error="not-an-expression"), encodings=("pointer",)).failure
    assert failure.kind is Kind.MISSING_ERROR
    assert failure.message == "the case expects a refusal with `not-an-expression`, but `pointer` accepts the program"


@pytest.mark.parametrize(
    ("statement", "outputs", "is_seeded"),
    [
        ("B[i] += 1", {"B": 1}, True),
        ("B[i] = 2", {"B": 1}, False),
        ("B[i + 1] = A[i]", {}, False),
    ],
)
def test_a_failure_says_whether_it_comes_of_seeded_values(statement, outputs, is_seeded):
    failure = verdict(dataclasses.replace(case(statement, outputs=outputs), inputs={})).failure
    assert any("seeded" in note for note in failure.notes) is is_seeded


@pytest.mark.parametrize("value", [True, False])
def test_an_output_that_is_never_written_meets_no_expectation(value):
    idle = Case("idle", '@T.prim_func\ndef main(B: T.Buffer((), "bool")):\n    pass\n', expect=Expect({"B": value}))
    assert "the program has no store to `B`" in verdict(idle).failure.notes


@pytest.mark.parametrize("size", [1, 9])
def test_a_dropped_store_shows_whatever_the_output_was_seeded_with(compiler, size):
    def storing(value):
        return Case(value, f'@T.prim_func\ndef main(B: T.Buffer(({size},), "bool")):\n    B[0] = {value}\n')

    compiler("sed -i.old '/B\\[0\\] = /d' \"$f\"")
    assert [each.failure.kind for each in run_cases([storing("True"), storing("False")])] == [Kind.WRONG_OUTPUT] * 2


def test_an_expected_error_must_happen_in_every_encoding():
    def refuse(*_, **__):
        raise IRError("type-mismatch", "no loads here")

    ENCODINGS.register("picky", dataclasses.replace(ENCODINGS["explicit"], name="picky", load=refuse))
    expecting = case(error="type-mismatch")
    assert verdict(expecting, encodings=("picky",)).ok
    for encodings in (("picky", "unified"), ("unified", "picky")):
        assert verdict(expecting, encodings=encodings).failure.encoding == "unified"


@pytest.mark.parametrize("expect", [{}, {"error": "limit-exceeded"}])
def test_past_the_step_limit_nothing_passes(expect):
    assert verdict(case(**expect), max_steps=5).status is Status.UNSUPPORTED


def test_an_oracle_out_of_time_cannot_judge():
    result = verdict(case("while A[0] > 0: B[i] = 0"), timeout=1)
    assert (result.status, result.failure.code) == (Status.UNSUPPORTED, "timeout")


def test_a_wrong_pass_is_blamed_with_its_ir():
    failure = verdict(case(passes=("lower-init", mutating_pass("flip", sub_to_add), "flatten"))).failure
    assert (failure.kind, failure.stage) == (Kind.WRONG_OUTPUT, "flip")
    before, after = failure.listings
    assert ("A[i] - 3" in before.text, "A[i] + 3" in after.text) == (True, True)


def test_a_wrong_pass_of_the_lowering_is_blamed():
    mutating_pass("lower-views", sub_to_add)
    assert verdict(case()).failure.stage == "lower-views"


def test_a_pass_that_adds_undefined_behaviour_fails_though_the_values_agree():
    def overflow_and_back(node):
        big = ir.IntImm(2**31 - 1)
        return ir.Sub(ir.Add(node, big), big) if isinstance(node, ir.Sub) else node

    failure = verdict(case(passes=(mutating_pass("risky", overflow_and_back),))).failure
    assert failure.stage == "risky"
    assert "integer-overflow" in failure.message


def test_an_invalid_result_of_a_pass_cannot_be_expected():
    name = mutating_pass("stray", lambda node: ir.Var("stray", ir.INT32) if isinstance(node, ir.Sub) else node)
    failure = verdict(case(passes=(name,), error="undefined-name")).failure
    assert (failure.kind, failure.stage) == (Kind.BROKEN_PASS, "stray")


def test_differing_c_fails_even_if_both_are_right():
    def commute(node):
        return ir.Mul(node.b, node.a) if isinstance(node, ir.Mul) else node

    result = verdict(case("B[i] = A[i] * i", passes=(mutating_pass("commute", commute, only_in="unified"),)))
    assert (result.failure.kind, result.failure.stage) == (Kind.ENCODINGS_DIFFER, "commute")
    explicit, unified = result.runs
    assert explicit.c_sha256 != unified.c_sha256
    assert explicit.output_sha256 == unified.output_sha256 is not None
    assert "--- explicit\n+++ unified" in result.failure.listings[0].text


@pytest.mark.parametrize(
    ("fault", "kind"),
    [
        (lambda _: 1 // 0, Kind.BROKEN_PASS),
        (lambda _: None, Kind.BROKEN_PASS),
        (lambda _: os._exit(0), Kind.CRASH),
        (lambda _: time.sleep(60), Kind.TIMEOUT),
        (lambda _: bytearray(1 << 34), Kind.CRASH),
    ],
)
def test_a_pass_that_does_not_finish_costs_one_case(fault, kind):
    PASSES.register("fault", fault)
    cases = [case(name="a"), case(name="b", passes=("fault",)), case(name="c")]
    results = run_cases(cases, Options(timeout=2 if kind is Kind.TIMEOUT else 60), workers=1)
    assert [result.status for result in results] == ["passed", "failed", "passed"]
    assert (results[1].failure.kind, results[1].failure.stage) == (kind, "fault")


def test_a_faulty_compiler_is_caught_with_a_warm_cache_and_no_expected_values(compiler):
    assert verdict(case()).ok
    compiler("sed -i 's/ - 3/ + 3/' \"$f\"")
    failure = verdict(case()).failure
    assert (failure.kind, failure.stage) == (Kind.WRONG_OUTPUT, "c")
    assert "`B[0]` is 8, but the oracle computes 2" in failure.message


@pytest.mark.parametrize(
    ("command", "kind"),
    [
        ("sed -i 's/ - 777/ - *(volatile int *)0/' \"$f\"", Kind.CRASH),
        ("sed -i 's/ - 777/ - /' \"$f\"", Kind.COMPILE_FAILED),
        ("grep -q ' - 777' \"$f\" && sleep 60", Kind.TIMEOUT),
    ],
)
def test_a_bad_kernel_in_a_batch_costs_one_case(compiler, command, kind):
    compiler(command)
    cases = [case(f"B[i] = A[i] - {number}", str(number)) for number in (1, 777, 2)]
    results = run_cases(cases, Options(timeout=2 if kind is Kind.TIMEOUT else 60), workers=1)
    assert [result.failure and result.failure.kind for result in results] == [None, kind, None]


def test_a_failed_assert_must_also_fail_natively(compiler):
    asserting = case('assert A[i] != 8, "eight"', error="assertion-failed")
    assert verdict(asserting).ok
    assert verdict(dataclasses.replace(asserting, expect=Expect())).failure.code == "assertion-failed"
    compiler("sed -i 's/!= 8/!= 9/; s/== 8/== 9/' \"$f\"")
    assert verdict(asserting).failure.kind is Kind.MISSING_ERROR


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda a, b: a.fill(1), "`A[0]` is 1, but the oracle computes 5"),
        (lambda a, b: element(b, 4).fill(0), "wrote past the end of `B`, at element offset 4"),
        (lambda a, b: element(a, -1).fill(0), "wrote before the start of `A`, at element offset -1"),
        (lambda a, b: element(b, 4).fill(element(a, 4)[0]), "wrote past the end of `B`"),
    ],
)
def test_writes_to_inputs_and_outside_arguments_are_seen(spoil, message):
    result = verdict(case(outputs={"B": [2, 3, -3, 5]}), impl=implementation(lambda _, a, b: spoil(a, b)))
    assert message in result.failure.message


def element(array, index):
    """A view of one element, wherever that is."""
    return np.lib.stride_tricks.as_strided(array, (2,), (index * array.itemsize,))[1:]


def test_another_implementation_may_lack_die_or_hang():
    def after(name, *_):
        if name == "dies":
            os.kill(os.getpid(), signal.SIGFPE)
        if name == "hangs":
            time.sleep(60)

    cases = [case(name=name) for name in ("a", "dies", "lacking", "kills-compiler", "hangs", "b")]
    cases.append(case("B[i + 1] = 0", "undefined", error="index-out-of-bounds"))
    results = run_cases(cases, Options(impl=implementation(after), timeout=1.5), workers=2)
    kinds = [None, "crash", "unsupported", "crash", "timeout", None, "not-applicable"]
    assert [result.failure and result.failure.kind for result in results] == kinds
    assert "SIGFPE" in results[1].message


def test_cases_handed_back_by_a_slow_worker_get_one_result_each(monkeypatch):
    monkeypatch.setattr("irtrial.runner.workers.dispatch._SLICE_SECONDS", 0)
    cases = [case(name=str(number), outputs={"B": [2, 3, -3, number]}) for number in range(7)]
    results = sorted((index, result.id, result.ok) for index, result in stream_cases(cases, workers=2))
    assert results == [(number, str(number), number == 5) for number in range(7)]


def test_a_sanitizer_finding_fails_with_its_report(compiler):
    compiler("sed -i 's/ - 777/ - 777 + 2147483647 + A[3] * 100 - 2147483647 - 800/' \"$f\"")
    cases = [case("B[i] = A[i] - 777", "overflows"), case(name="clean")]
    overflows, clean = run_cases(cases, Options(targets=("c -O0 -fsanitize=address,undefined",)))
    assert (overflows.failure.kind, clean.ok) == (Kind.CRASH, True)
    assert "signed integer overflow" in overflows.failure.listings[0].text


def test_registered_passes_reach_a_sanitizer_target_however_they_are_named():
    for name in PASSES.standard():
        PASSES.register(name, PASSES[name])
    assert verdict(case(), targets=("c -O0 -fsanitize=address",)).ok


def test_equal_targets_run_once():
    result = verdict(case(), targets=("c -O2", "c -O0", "c   -O2"), encodings=("unified",))
    assert result.ok
    assert [run.target for run in result.runs] == ["c -O2", "c -O0"]


@pytest.mark.parametrize(("count", "workers"), [(0, 2), (1, 4), (145, 2), (1001, 3)])
def test_batches_hold_each_case_once_and_are_level(count, workers):
    dealt = batches([Case(str(number), "x" * (number * 7 % 31)) for number in range(count)], range(count), workers)
    assert sorted(index for batch in dealt for index in batch) == list(range(count))
    assert all(0 < len(batch) <= min(200, len(min(dealt, key=len)) + 1) for batch in dealt)


@pytest.mark.parametrize(("count", "workers"), [(0, 2), (1, 4), (145, 1), (145, 2), (1001, 3)])
def test_groups_hold_each_case_once_and_leave_work_for_every_worker(count, workers):
    cases = [Case(str(number), "x" * (30 + (count - number) // 8)) for number in range(count)]
    dealt = list(groups(cases, range(count), workers))
    assert sorted(index for group in dealt for index in group) == list(range(count))
    assert workers == 1 or all(len(group) == 1 for group in dealt[-workers:])


def test_cases_that_a_worker_took_on_later_outlive_its_death():
    def after(name, *_):
        if name == "38":
            os.kill(os.getpid(), signal.SIGFPE)

    cases = [case(name=str(number)) for number in range(40)]
    results = run_cases(cases, Options(impl=implementation(after)), workers=2)
    assert [result.id for result in results if not result.ok] == ["38"]


@pytest.mark.parametrize("looks", range(1, 6))
def test_a_late_batch_finishes_the_cases_that_it_began_and_no_others(looks):
    cases = [case(f"B[i] = A[i] + {n}", name=str(n), outputs={"B": [5, 6, 0, 8]}) for n in range(4)]
    clock = itertools.count(1)
    with open_implementation(Options()) as impl:
        results = dict(judge_batch(cases, [range(4)], impl, lambda: next(clock) >= looks))
    assert sorted(results) == list(range(min(looks, 4)))
    assert [index for index, result in results.items() if result.ok] == [0]
