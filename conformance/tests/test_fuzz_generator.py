import os
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import HealthCheck, given, settings

import bufir
from bufir import ir
from bufir.errors import IRError
from bufir.passes import PASSES, trace_passes
from bufir.schedule import apply_steps
from irtrial.cases import bind, dumps, loads
from irtrial.fuzz import generate, strategies
from irtrial.fuzz.generator import generated, treatment
from irtrial.fuzz.generator.state.dice import Dice
from irtrial.fuzz.generator.state.terms import Grade, Term, attempt, cast, fit
from irtrial.fuzz.reach import Reach, everything, traits_of
from irtrial.oracle import interpret

QUICK = settings(
    max_examples=25, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)


@pytest.fixture(scope="module")
def programs():
    return [generated(0, index) for index in range(2000)]


def ending(case, module):
    try:
        interpret(module, bind(case, module).arguments(), allow=case.allow)
    except IRError as error:
        return error.code
    return None


def test_programs_are_valid_and_defined(programs):
    for module, case in programs[:600]:
        bufir.verify(apply_steps(module, case.schedule))
        assert ending(case, module) == case.expect.error, case.id


def test_a_doubtful_step_is_kept_unless_the_schedule_refuses_it(programs, monkeypatch):
    def schedules_if(error):
        def fail(module, steps):
            raise error

        monkeypatch.setattr(treatment, "apply_steps", fail)
        return [generate(0, index).schedule for index in range(100)]

    certain = schedules_if(IRError("illegal-schedule", "refused"))
    tried = schedules_if(KeyError("a crash is no refusal"))
    assert any(certain)
    refused = 0
    for (module, case), least, most in zip(programs, certain, tried, strict=False):
        assert case.schedule[: len(least)] == least
        if case.schedule != most:
            refused += 1
            with pytest.raises(IRError) as caught:
                apply_steps(module, most)
            assert caught.value.code == "illegal-schedule"
    assert refused


def test_nearly_all_programs_differ(programs):
    assert len({case.program for _, case in programs}) >= 0.99 * len(programs)


def test_everything_is_reached(programs):
    assert Reach(Counter(trait for each in programs for trait in traits_of(*each))).missed() == []


def test_the_list_of_nodes_is_complete(programs):
    def leaves(cls):
        own = [each for each in cls.__subclasses__() if getattr(ir, each.__name__, None) is each]
        return [name for each in own for name in leaves(each)] or [cls.__name__]

    of_extensions = {"Assume", "ThreadLoop", "Launch", "AllReduce", "Operand", "WarpShuffle", "ActiveMask"}
    assert {*leaves(ir.Expr), *leaves(ir.Stmt), *of_extensions} - {"Seq"} == set(everything()["nodes"])


def test_every_pass_changes_some_program(programs):
    idle = set(PASSES.standard())
    for module, case in programs:
        if idle.intersection(case.passes):
            idle -= {step.name for step in trace_passes(module, case.passes) if step.after is not step.before}
    assert not idle


def test_a_program_is_the_same_in_another_process_and_order():
    code = "from irtrial.fuzz import generate; from irtrial.cases import dumps; "
    code += "print(dumps([generate(7, n) for n in range(59, -1, -1)][::-1]), end='')"
    environment = {**os.environ, "PYTHONHASHSEED": "12345"}
    other = subprocess.run([sys.executable, "-c", code], env=environment, capture_output=True, text=True, check=True)
    assert other.stdout == dumps([generate(7, index) for index in range(60)])
    assert generate(7, 0).program != generate(8, 0).program


@QUICK
@given(strategies.cases())
def test_a_drawn_case_is_defined_and_survives_a_file(case):
    (loaded,) = loads(dumps([case]))
    assert ending(loaded, loaded.parse()) == case.expect.error
    assert (loaded.program, loaded.passes, loaded.schedule) == (case.program, case.passes, case.schedule)


@QUICK
@given(strategies.modules("unified"))
def test_a_drawn_module_reads_back(module):
    assert module.encoding.name == "unified"
    assert bufir.parse(str(module), "unified") == module


def test_terms_refuse_what_could_be_undefined():
    def term(low, high, dtype=ir.INT32):
        return Term(ir.Var("x", dtype=dtype), low, high)

    assert attempt(ir.Add, term(0, 2**31 - 1), term(0, 1)) is None
    assert attempt(ir.FloorDiv, term(-(2**31), 0), term(-1, -1)) is None
    assert attempt(ir.Mod, term(1, 9), term(-1, 1)) is None
    assert attempt(ir.ShiftRight, term(1, 9), term(0, 32)) is None
    assert attempt(ir.Add, term(0, 255, ir.UINT8), term(1, 1, ir.UINT8))[1:3] == (0, 255)
    assert attempt(ir.FloorDiv, term(-7, 7), term(2, 3))[1:3] == (-4, 3)
    assert all(fit(Dice(seed), term(-(2**31), 2**31 - 1), 3, 9).within(3, 9) for seed in range(30))


def test_an_integer_past_a_format_with_no_infinity_may_be_a_nan():
    def grade(high, name):
        return cast(Term(ir.Var("x", dtype=ir.INT32), 0, high), ir.dtype(name)).grade

    assert grade(448, "float8_e4m3fn") is grade(10**6, "float8_e5m2") is Grade.BITS
    assert grade(1000, "float8_e4m3fn") is Grade.NUMBER
