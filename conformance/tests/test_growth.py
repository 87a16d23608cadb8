"""Ten times the lines take about ten times the work, and no deeper a stack. Work is counted in calls, not timed."""

import cProfile
import inspect
import runpy
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import bufir
from bufir import recursion
from bufir.codegen import emit
from bufir.ir import Seq, bodies
from bufir.ir.walk import statements
from bufir.passes import PASSES
from bufir.passes.pipeline import OPTIMISED_LOWERING, optional_passes
from irtrial.oracle import interpret

SHAPES = runpy.run_path(Path(__file__).parents[2] / "benchmarks/shapes.py")["SHAPES"]
LINES = 60
FRAMES = 200


def length(module):
    return sum(len(statements(Seq(function.body.stmts))) for function in module.functions)


def forget_listings(module):
    """Or a stage would pay for them only where the one before has changed something."""
    for function in module.functions:
        for body in [function.body, *[each for stmt in statements(function.body) for each in bodies(stmt)]]:
            body.listings.clear()


def calls_by_stage(text):
    """For each statement that the stage is given: passes fuse the whole of a short program, and part of a long one."""
    calls = Counter()

    def counted(stage, work, *arguments):
        if isinstance(arguments[0], bufir.Module):
            forget_listings(arguments[0])
        with cProfile.Profile() as profile:
            value = work(*arguments)
        given = next(each for each in (*arguments, value) if isinstance(each, bufir.Module))
        calls[stage] += sum(entry.callcount for entry in profile.getstats()) / length(given)
        return value

    module = lowered = counted("parser", bufir.parse, text)
    counted("printer", str, module)
    counted("oracle", interpret, module, [np.arange(8, dtype=np.int32), np.zeros(8, np.int32)])
    for name in optional_passes():
        counted(name, PASSES[name], module)
    for name in OPTIMISED_LOWERING:
        lowered = counted(name, PASSES[name], lowered)
    counted("C", emit, lowered, "c -O3")
    return calls


@pytest.fixture
def short_stack(monkeypatch):
    monkeypatch.setattr(recursion, "FRAMES", 0)
    limit = sys.getrecursionlimit()
    yield lambda: sys.setrecursionlimit(len(inspect.stack(0)) + FRAMES)
    sys.setrecursionlimit(limit)


@pytest.mark.parametrize("shape", SHAPES)
def test_work_grows_with_the_length_of_a_program(shape, short_stack):
    calls_by_stage(SHAPES[shape](10))  # pays for the imports
    short = calls_by_stage(SHAPES[shape](LINES))
    short_stack()
    long = calls_by_stage(SHAPES[shape](10 * LINES))
    assert {stage: long[stage] / short[stage] for stage in short if long[stage] > 1.5 * short[stage]} == {}
