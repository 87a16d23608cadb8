"""The packages are guests in a user's process: they leave its settings alone, and still take deep programs."""

import runpy
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
import yaml

import bufir
from bufir import ir
from bufir.analysis.scopes import ScopedVisitor
from bufir.ir.walk import accesses
from bufir.passes import PASSES
from bufir.recursion import FRAMES, deep_recursion
from bufir.schedule import Schedule
from bufir.script import node_tree
from irtrial.cases import Case, bind
from irtrial.oracle import interpret
from irtrial.runner import Options, judge, run_cases

DEPTH = runpy.run_path(Path(__file__).with_name("test_depth.py"))
SHAPES, WITHIN = DEPTH["SHAPES"], DEPTH["WITHIN"]

IMPORT_ALL = """
import ast, gc, importlib, locale, logging, os, pathlib, random, signal, sys, threading, warnings
import numpy, yaml, bufir, irtrial

def state():
    return {
        "recursion": sys.getrecursionlimit(),
        "collector": (gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(), list(gc.callbacks)),
        "environment": (dict(os.environ), os.getcwd(), locale.setlocale(locale.LC_ALL)),
        "imports": (list(sys.path), list(sys.meta_path), sys.dont_write_bytecode),
        "signals": [signal.getsignal(each) for each in signal.valid_signals()],
        "threads": (threading.active_count(), threading.stack_size(), sys.getswitchinterval()),
        "hooks": (sys.excepthook, sys.gettrace(), list(warnings.filters), list(logging.root.handlers)),
        "numbers": (numpy.geterr(), numpy.get_printoptions(), sys.get_int_max_str_digits(), random.getstate()),
        "yaml": repr((yaml.SafeLoader.yaml_constructors, yaml.SafeLoader.yaml_implicit_resolvers)),
    }

ours, theirs = [], set()
for package in (bufir, irtrial):
    root = pathlib.Path(package.__file__).parent
    for path in sorted(root.rglob("*.py")):
        parts = path.relative_to(root.parent).with_suffix("").parts
        if not {"__main__", "tvm", "data", "instrument"} & set(parts):
            ours.append(".".join(parts).removesuffix(".__init__"))
            for node in ast.parse(path.read_text()).body:
                if isinstance(node, ast.Import | ast.ImportFrom):
                    theirs |= {node.module} if hasattr(node, "module") else {each.name for each in node.names}
for name in theirs:  # what a library does when it is imported is its own affair
    if not name.startswith(("bufir", "irtrial")):
        importlib.import_module(name)
before = state()
for name in ours:
    importlib.import_module(name)
print(len(ours) > 100, before["recursion"], [key for key, value in state().items() if value != before[key]])
"""


def test_no_import_changes_the_process():
    done = subprocess.run([sys.executable, "-c", IMPORT_ALL], capture_output=True, text=True)
    assert done.stdout == "True 1000 []\n", done.stderr


@pytest.mark.parametrize("shape", ["sum", "elif"])
def test_each_entry_point_takes_a_deep_program_and_puts_the_limit_back(shape, tmp_path, monkeypatch):
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path))
    limit = sys.getrecursionlimit()
    assert limit < FRAMES
    # A check would need an input for each arm of the `elif`.
    case = Case("deep", SHAPES[shape](WITHIN), inputs={"A": list(range(8))} if shape == "elif" else {})
    module = bufir.parse(case.program)
    body = module.entry.body
    bufir.verify(module)
    assert hash(module) == hash(bufir.parse(bufir.to_script(module)))
    assert min(len(repr(module)), len(node_tree(module)), len(accesses(body))) >= WITHIN
    ScopedVisitor().visit_function(module.entry)
    assert ir.Mutator().visit_stmt(body) is body
    assert ir.structural_equal(ir.instantiate(body, {}), body)
    PASSES["simplify"](module)
    Schedule(module)
    bind(case, module)
    for run in (bufir.build(module, "c -O0"), lambda *arrays: interpret(module, arrays)):
        a, b = np.arange(8, dtype=np.int32), np.zeros(8, np.int32)
        run(a, b)
        assert (b == a * (WITHIN if shape == "sum" else 1)).all()
    options = Options(targets=("c -O0",), encodings=("explicit",))
    assert [each.ok for each in (*judge([case], options), *run_cases([case], options))] == [True, True]
    with pytest.raises(bufir.IRError):
        bufir.parse("def")
    assert sys.getrecursionlimit() == limit


def test_schedule_steps_take_a_deep_program():
    total = " + ".join(["C[i]"] * (WITHIN - 8))
    body = f'  C = T.alloc_buffer((8,), "int32")\n  with T.sblock("b"):\n   C[i] = A[i]\n   B[i] = {total}\n'
    schedule = Schedule(bufir.parse(DEPTH["HEAD"] + body))
    schedule.transform_layout("b", "C", lambda i: (i // 2, i % 2))
    schedule.set_axis_separator("b", "C", [1])
    schedule.set_scope("b", 0, "local")
    scoped = [each for each in accesses(schedule.module.entry.body) if each.buffer.scope == "local"]
    assert [len(each.indices) for each in scoped] == [2] * (WITHIN - 7)


def test_the_limit_stays_up_until_the_last_thread_is_done():
    limit, inside, leave = sys.getrecursionlimit(), threading.Event(), threading.Event()
    other = threading.Thread(target=deep_recursion(lambda: (inside.set(), leave.wait(30))))

    @deep_recursion
    def start():
        other.start()
        inside.wait(30)

    start()
    during = sys.getrecursionlimit()
    leave.set()
    other.join()
    assert (during, sys.getrecursionlimit()) == (FRAMES, limit)


RUNAWAY = """
import pytest

class Endless:
    def __repr__(self):
        return repr([Endless()])

def test_runaway():
    with pytest.raises(RecursionError):
        repr(Endless())
"""


def test_a_deep_case_and_a_test_of_runaway_recursion_pass_side_by_side(tmp_path, monkeypatch):
    monkeypatch.setenv("IRTRIAL_CACHE", str(tmp_path / "cache"))
    (tmp_path / "deep.yaml").write_text(yaml.safe_dump({"cases": [{"id": "deep", "program": SHAPES["sum"](WITHIN)}]}))
    (tmp_path / "test_runaway.py").write_text(RUNAWAY)
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, "2 passed" in done.stdout) == (0, True), done.stdout
