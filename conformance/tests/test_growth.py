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
from bufir.passes import PASSES
from bufir.passes.pipeline import OPTIMISED_LOWERING, optional_passes
from irtrial.oracle import interpret

SHAPES = runpy.run_path(Path(__file__).parents[2] / "benchmarks/shapes.py")["SHAPES"]
LINES = 60
FRAMES = 200


def calls_by_stage(text):
    calls = Counter()

    def counted(stage, work, *arguments):
        with cProfile.Profile() as profile:
            value = work(*arguments)
        calls[stage] += sum(entry.callcount for entry in profile.getstats())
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
    assert {stage: long[stage] / short[stage] for stage in short if long[stage] > 15 * short[stage]} == {}
