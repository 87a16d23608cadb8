"""Promises: what is reported, that the cheap look and the screen hide nothing, and that the cases catch faults."""

import random
import textwrap
from collections import defaultdict
from itertools import product

import numpy as np
import pytest

import bufir
from bufir import codes
from bufir.errors import IRError
from bufir.passes import PASSES
from irtrial import oracle, shipped
from irtrial.cases import CaseError, bind, dumps, load, loads
from irtrial.fuzz.generator import generated
from irtrial.oracle.promises import Plan, access_log, conflicts, declarations, plan, rules, screen
from irtrial.runner import Options, judge

EVALUATORS = {"scalar": None, "arrays": oracle.WHEREVER_POSSIBLE}
CASES = [
    case
    for case in load([shipped.CASES / "promises"])
    if case.expect.error in (None, *codes.PROMISES) and not case.passes
]
RACY = """\
id: racy
{}
program: |
  @T.prim_func
  def main(A: T.Buffer((4,), "int32"), B: T.Buffer((4,), "int32")):
      for i in T.parallel(3):
          A[i + 1] = i
          B[i] = A[i]
inputs: {{A: 0, B: 0}}
"""


def stop_of(module, arguments, **options):
    try:
        oracle.interpret(module, arguments, **options)
    except IRError as error:
        return error.code
    return None


def wrongly_judged(batches):
    modules = [(case, case.parse()) for case in CASES]
    return [
        case.id
        for case, module in modules
        if stop_of(module, bind(case, module).arguments(), allow=case.allow, batches=batches) != case.expect.error
    ]


def failure_of(text):
    (result,) = judge(loads(text), Options())
    return result.failure


@pytest.mark.parametrize("evaluator", EVALUATORS)
def test_both_evaluators_judge_the_cases_alike(evaluator):
    assert len(CASES) > 40
    assert wrongly_judged(EVALUATORS[evaluator]) == []


def test_a_race_names_both_iterations_and_both_lines_of_the_file():
    message = failure_of(RACY.format("tags: []")).message
    assert "i = 0 writes `A[1]` on line 7, and i = 1 reads `A[1]` on line 8" in message


def test_an_allowance_excuses_its_promise_and_survives_a_file():
    text = RACY.format("allow: [data-race]")
    assert failure_of(text) is None
    assert loads(dumps(loads(text)))[0].allow == ("data-race",)


def test_an_allowance_that_excuses_nothing_fails():
    failure = failure_of(RACY.format("allow: [data-race, undeclared-access]"))
    assert "allows `undeclared-access`, but" in failure.message and failure.place.line == 2


@pytest.mark.parametrize(
    "lines", ["allow: [index-out-of-bounds]", "allow: [data-race]\nexpect: {error: data-race}", "allow: {data-race: 1}"]
)
def test_only_a_promise_can_be_allowed(lines):
    with pytest.raises(CaseError):
        loads(RACY.format(lines))


def test_an_empty_list_prints_apart_from_an_absent_one():
    (case,) = [case for case in CASES if case.id.endswith("empty-list")]
    assert "T.reads()" in str(case.parse()) and bufir.parse(str(case.parse())) == case.parse()


def test_generated_programs_both_keep_and_break_promises():
    cases = [generated(5, index).case for index in range(40)]
    promising = [case for case in cases if "T.parallel" in case.program or "T.vectorized" in case.program]
    assert any(case.allow for case in promising) and not all(case.allow for case in promising)


# Random nests, whose answers Python works out by listing every access

NEST = """
@T.prim_func(s_tir=True)
def main(A: T.Buffer((64, 64), "int32")):
    for t in range({extents[0]}):
        for i in T.parallel({extents[1]}):
            for j in range({extents[2]}):
                with T.sblock("b"):
                    v = T.axis.spatial({domain}, {axis})
                    T.writes(A[{corner} : {corner} + {height}, 0:64])
                    A[{row}, {column}] = A[{source}, {column}] + 1
"""


def random_index(dice, names, depth=2):
    if depth == 0 or dice.random() < 0.3:
        return dice.choice(names)
    a, b, n = random_index(dice, names, depth - 1), dice.choice([*names, "1"]), dice.randint(2, 4)
    return dice.choice([f"({a} * {n} + {b})", f"({a} + {b})", f"({a} // {n})", f"({a} % {n})", f"T.min({a}, {n})"])


def random_nest(dice):
    row, column = random_index(dice, "tijvv"), random_index(dice, "tijvv")
    return {
        "extents": [dice.randint(1, 4) for _ in range(3)],
        "domain": dice.randint(2, 8),
        "axis": random_index(dice, "tij", 1),
        "corner": dice.choice([row, random_index(dice, "ijv", 1), "0"]),
        "height": dice.randint(1, 6),
        "row": row,
        "column": column,
        "source": dice.choice([row, row, f"{row} + 1", random_index(dice, "tijv")]),
    }


def really_broken(nest):
    broken, touched, written, instances = set(), defaultdict(set), set(), defaultdict(set)
    for t, i, j in product(*map(range, nest["extents"])):
        at = {"t": t, "i": i, "j": j}
        for name in ("axis", "corner", "row", "column", "source"):
            at["v" if name == "axis" else name] = eval(nest[name].replace("T.", ""), {}, at)
        if max(at["row"], at["column"], at["source"]) >= 64:
            return None
        if at["v"] >= nest["domain"]:
            broken.add(codes.AXIS_OUT_OF_DOMAIN)
        if not 0 <= at["row"] - at["corner"] < nest["height"]:
            broken.add(codes.UNDECLARED_ACCESS)
        instances[at["row"], at["column"]].add(at["v"])
        written.add((t, at["row"], at["column"]))
        touched[t, at["row"], at["column"]].add(i)
        touched[t, at["source"], at["column"]].add(i)
    if any(len(values) > 1 for values in instances.values()):
        broken.add(codes.SPATIAL_AXIS_CONFLICT)
    if any(len(touched[element]) > 1 for element in written):
        broken.add(codes.DATA_RACE)
    return broken


def wrong_nests(batches, count=120):
    dice, wrong, seen = random.Random(1), [], set()
    for nest in [random_nest(dice) for _ in range(count)]:
        if (broken := really_broken(nest)) is None:
            continue
        module = bufir.parse(NEST.format(**nest))
        for code in codes.PROMISES[:4]:
            # Elements start far apart, so that no two iterations store the same value.
            arguments = [np.arange(64 * 64, dtype=np.int32).reshape(64, 64) * 1000]
            stop = stop_of(module, arguments, allow=set(codes.PROMISES) - {code}, batches=batches)
            if code == codes.DATA_RACE and nest["source"] != nest["row"] and stop is None:
                if code in broken and not Plan(module).races:  # stores of one value are no race, but are not settled
                    wrong.append((code, nest))
            elif stop != (code if code in broken else None):
                wrong.append((code, nest))
            seen.add((code, stop))
    assert len(seen) == 8 or wrong
    return wrong


@pytest.mark.parametrize("evaluator", EVALUATORS)
def test_random_nests(evaluator):
    assert wrong_nests(EVALUATORS[evaluator]) == []


TILED = """
@T.prim_func(s_tir=True)
def main(A: T.Buffer((96, 64), "float32"), B: T.Buffer((96, 64), "float32")):
    for fused in T.parallel(24):
        with T.sblock("tile"):
            row = T.axis.spatial(6, fused // 4)
            column = T.axis.spatial(4, fused % 4)
            T.reads(A[row * 16 : row * 16 + 16, column * 16 : column * 16 + 16])
            T.writes(B[row * 16 : row * 16 + 16, column * 16 : column * 16 + 16])
            for i in range(16):
                for j in T.vectorized(16):
                    with T.sblock("copy"):
                        vi, vj = T.axis.remap("SS", [i, j])
                        B[row * 16 + vi, column * 16 + vj] = A[row * 16 + vi, column * 16 + vj]
"""
SCATTER = """
@T.prim_func(s_tir=True)
def main(Where: T.Buffer((200, 500), "int32"), B: T.Buffer((200, 500), "int32")):
    for t in range(200):
        for i in T.parallel(500):
            with T.sblock("scatter"):
                vt, vi = T.axis.remap("SS", [t, i])
                T.writes(B[vt, 0:499], B[vt, 499])
                B[vt, Where[vt, vi]] = vi
"""


def test_a_tiled_kernel_needs_no_watching():
    assert not Plan(bufir.parse(TILED))


VECTORS = """
@T.prim_func
def main(A: T.Buffer((64,), "int32")):
    for i in T.parallel(4):
        A[T.Ramp(i * {step} + 8, {stride}, {lanes})] = A[T.Ramp(i * {step} + {start}, {stride}, {lanes})] + i + 1
"""


def test_the_plan_settles_a_race_of_vectors_only_if_there_is_none():
    settled = 0
    for step, stride, lanes, start in product([1, 3, 4, 8], [-2, 0, 1, 2, 4], [2, 4], [8, 9]):
        module = bufir.parse(VECTORS.format(step=step, stride=stride, lanes=lanes, start=start))
        stored, loaded = (
            [{i * step + first + lane * stride for lane in range(lanes)} for i in range(4)] for first in (8, start)
        )
        races = any(stored[i] & (stored[j] | loaded[j]) for i, j in product(range(4), repeat=2) if i != j)
        assert stop_of(module, [np.arange(64, dtype=np.int32) * 100]) == (codes.DATA_RACE if races else None)
        settled += not Plan(module)
    assert settled > 20


GUARDED = """
@T.prim_func
def main(A: T.Buffer((256,), "int32")):
    for i in T.parallel(6):
        for j in range(4):
            if {0}:
                A[{1} + 64] = i
        for k, j in T.grid(2, {extent}):
            if {2}:
                A[{3} + 64] = i + 8
            else:
                {otherwise}
"""


def test_the_plan_settles_a_race_under_a_guard_only_if_there_is_none():
    dice, settled = random.Random(2), 0

    def guarded_index():
        part, bound, step = dice.choice(["j", "i % 2 * 4 + j", "j * 2"]), dice.randint(2, 7), dice.randint(3, 8)
        guard = dice.choice([f"{part} < {bound}", f"{part} <= {bound}", f"{part} > 0 and {bound} > {part}", "j > 0"])
        return guard, f"{dice.choice(['i', 'i // 2'])} * {step} + ({part}) * {dice.choice([1, 1, 1, -1, 2])}"

    for _ in range(400):
        first, extent, has_else = guarded_index(), dice.choice([4, 4, 5]), dice.random() < 0.2
        second = dice.choice([first, first, guarded_index(), (guarded_index()[0], first[1])])
        otherwise = f"A[{second[1]} + 64] = i + 8" if has_else else "pass"
        writers = defaultdict(set)
        for (guard, index), count, always in ((first, 4, False), (second, extent, has_else)):
            for i, j in product(range(6), range(count)):
                if always or eval(guard, {"i": i, "j": j}):
                    writers[eval(index, {"i": i, "j": j})].add(i)
        module = bufir.parse(GUARDED.format(*first, *second, extent=extent, otherwise=otherwise))
        races = any(len(each) > 1 for each in writers.values())
        assert stop_of(module, [np.zeros(256, np.int32)]) == (codes.DATA_RACE if races else None), (first, second)
        settled += not Plan(module)
    assert settled > 30


def test_a_guard_on_memory_that_then_changes_settles_nothing():
    text = """
@T.prim_func
def main(A: T.Buffer((16,), "int32"), At: T.Buffer((4,), "int32")):
    for i in T.parallel(4):
        if T.max(At[i], 0) < 2:
            At[i] = 2 - i * 2
            A[i * 2 + T.max(At[i], 0)] = i
"""
    assert stop_of(bufir.parse(text), [np.zeros(16, np.int32), np.zeros(4, np.int32)]) == codes.DATA_RACE


REDUCTION = """
with T.sblock("outer"):
    T.reads(B[0:1])
    T.writes(A[0:2])
    for k in range(2):
        with T.sblock("inner"):
            v = T.axis.reduce(2, k)
            T.reads(B[0:1])
            T.writes(A[0:2])
            with T.init():
{}
            A[0] = A[1]
    A[1] = A[1] + 1
"""
IDLE_INITS = [
    "A[0] = A[0]",
    "A[0] = 1",
    "if T.bool(False):\n    A[0] = 1",
    "for z in T.unroll(0):\n    A[0] = 1",
    "x: T.let = 1",
    "T.assume(B[0] >= 0)",
]
FRAGILE = [
    *[REDUCTION.format(textwrap.indent(init, " " * 16)) for init in IDLE_INITS],
    REDUCTION.format(" " * 16 + "x: T.let = A[1]").replace("A[0] = A[1]", "for z in range(0): A[z] = 0"),
    REDUCTION.format(" " * 16 + "A[0] = 1").replace("with T.init():", "if v < 0:"),
    "for i in T.parallel(2):\n    while B[0] > 0:\n        B[0] = A[0]\n    A[i] = 0",
    """
for i in range(1):
    with T.sblock("b"):
        T.reads(B[0:1], A[1:2])
        T.writes(B[0:1])
        while B[0] > 0:
            B[0] = A[0]
""",
]


@pytest.mark.parametrize("body", FRAGILE)
def test_no_pass_breaks_a_promise_that_rests_on_idle_code(body):
    heading = '@T.prim_func(s_tir=True)\ndef main(A: T.Buffer((2,), "int32"), B: T.Buffer((1,), "int32")):\n'
    module = bufir.parse(heading + textwrap.indent('T.func_attr({"tirx.noalias": True})\n' + body, "    "))
    for name in PASSES.names():
        assert stop_of(PASSES[name](module), [np.zeros(2, np.int32), np.zeros(1, np.int32)]) is None, name


def test_a_large_scatter_is_checked_in_batches(monkeypatch):
    module, where = bufir.parse(SCATTER), np.tile(np.arange(500, dtype=np.int32)[::-1], (200, 1))
    with monkeypatch.context() as patch:
        patch.delattr(conflicts.ConflictMonitor, "_check_loops")
        # One by one, it would take two million steps.
        assert stop_of(module, [where, np.zeros_like(where)], max_steps=400_000) is None
    where[3, 400] = where[3, 7]
    assert stop_of(module, [where, np.zeros_like(where)]) == codes.DATA_RACE


COPIED = """
@T.prim_func(s_tir=True)
def main(B: T.Buffer(({size},), "int32")):
    X = T.sblock_alloc_buffer((1,), "int32")
    for i in T.parallel({size}):
        if i < {storing}:
            X[0] = 5
        B[i] = X[0]
"""


@pytest.mark.parametrize("size", [16, 1000, 20_000])
def test_an_iteration_that_reads_what_several_others_stored_in_a_copied_buffer_races(size):
    for storing in (1, 2, size - 1, size):
        stop = stop_of(bufir.parse(COPIED.format(size=size, storing=storing)), [np.zeros(size, np.int32)])
        assert stop == (None if storing == size else codes.DATA_RACE)


PLANTED = {
    "every index tells iterations apart": (plan, "determine", lambda *_: True),
    "every region covers": (plan._Survey, "covers", lambda *_: True),
    "every axis keeps its domain": (plan._Survey, "keeps_domain", lambda *_: True),
    "all stores are of one value": (access_log, "_same_value", lambda *_: True),
    "no stores are of one value": (access_log, "_same_value", lambda *_: False),
    "a copy is never stale": (access_log.AccessLog, "add_to_copy", lambda *_: None),
    "nothing sinks": (rules.Rules, "sunk", lambda _: {}),
    "no accumulator is exempt": (rules.Rules, "accumulators", lambda *_: set()),
    "a region never moves": (rules.Rules, "is_fixed", lambda *_: True),
    "an alias is always inside": (declarations._Box, "_holds_byte", lambda *_: True),
    "the screen sees nothing": (screen, "_mark", lambda *_: None),
}


@pytest.mark.parametrize("fault", PLANTED)
def test_the_cases_catch_a_planted_fault(fault, monkeypatch):
    monkeypatch.setattr(*PLANTED[fault])
    assert wrongly_judged(oracle.WHEREVER_POSSIBLE)
