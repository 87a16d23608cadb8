"""The sections that are made for one purpose serve it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import bufir
from bufir.codegen import emit
from bufir.passes import trace_passes
from bufir.passes.pipeline import OPTIMISED_LOWERING, lower
from bufir.target import Target
from irtrial.cases import bind, dumps
from irtrial.fuzz.generator import SIZE, generated, program
from irtrial.fuzz.generator.sections import groups, large
from irtrial.oracle import interpret

COUNT_THREADS = """
import os, sys
import bufir
from irtrial.cases import bind, loads

started = 0
for case in loads(sys.stdin.read()):
    module = case.parse()
    kernel, arguments = bufir.build(module, "c -O2 -threads=2"), bind(case, module).arguments()
    before = len(os.listdir("/proc/self/task"))
    kernel(*arguments)
    started += len(os.listdir("/proc/self/task")) > before
print(started)
"""


def programs_of(section, count, monkeypatch):
    monkeypatch.setattr(program, "_SECTIONS", {section: 1})
    return [generated(5, index, SIZE - 1) for index in range(count)]


@pytest.mark.parametrize("family", groups.FAMILIES)
def test_idioms_are_defined(family, monkeypatch):
    monkeypatch.setattr(groups, "FAMILIES", {family: 1})
    for module, case in programs_of(groups.idioms, 40, monkeypatch):
        bufir.verify(module)
        if not case.expect.error:
            interpret(module, bind(case, module).arguments(), allow=case.allow)


def test_long_products_are_packed_and_jammed_in_strips(monkeypatch):
    packed = stripped = 0
    for module, _ in programs_of(large.long_product, 12, monkeypatch):
        steps = {step.name: step for step in trace_passes(module, OPTIMISED_LOWERING)}
        packed += "_packed" in str(steps["pack-operands"].after)
        stripped += "_lane" in str(steps["jam-loops"].after)
    assert packed >= 2
    assert stripped >= 4


@pytest.mark.skipif(not Path("/proc/self/task").is_dir(), reason="threads are counted in /proc")
def test_heavy_rows_start_threads(monkeypatch, tmp_path):
    programs = [each for each in programs_of(large.heavy_rows, 20, monkeypatch) if not each.case.expect.error]
    cases = [case for module, case in programs if "ir_parallel" in emit(lower(module), Target("c -O2")).source]
    assert len(cases) >= 3
    cases = cases[:3]
    run = subprocess.run(
        [sys.executable, "-c", COUNT_THREADS],
        input=dumps(cases),
        env={**os.environ, "IRTRIAL_CACHE": str(tmp_path)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert int(run.stdout) == len(cases)
