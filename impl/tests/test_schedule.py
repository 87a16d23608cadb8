"""Schedules from Python. The steps' results are cases in the suite."""

import numpy as np
import pytest

import bufir
from bufir.schedule import Schedule

PROGRAM = """
@T.prim_func
def main(A: T.Buffer((2, 3), "int32"), C: T.Buffer((2, 3), "int32"), D: T.Buffer((1,), "int32")):
    B = T.sblock_alloc_buffer((2, 3), "int32")
    with T.sblock("outer"):
        for i, j in T.grid(2, 3):
            with T.sblock("B"):
                B[i, j] = A[i, j] * 2
    for i, j in T.grid(2, 3):
        with T.sblock("C"):
            C[i, j] = B[i, j] + 1
    with T.sblock("D"):
        D[0] = 0
"""


@pytest.fixture(params=["explicit", "unified"])
def schedule(request):
    return Schedule(bufir.parse(PROGRAM, request.param))


def test_handles_follow_rebuilt_blocks_and_others_keep_their_identity(schedule):
    handles = {name: schedule.get_block(name) for name in ("outer", "B", "C", "D")}
    before = {name: handle.block for name, handle in handles.items()}
    schedule.set_scope(handles["B"], 0, "local")
    assert [name for name, handle in handles.items() if handle.block is before[name]] == ["D"]
    schedule.set_axis_separator(handles["C"], ("read", 0), [1])
    stored = handles["B"].block.body.stmts[0].buffer
    assert (stored.name, stored.scope, stored.axis_separators) == ("B_local", "local", (1,))


def test_transforming_a_parameter_changes_the_signature(schedule):
    schedule.transform_layout("B", "A", lambda i, j: (j, 1 - i))
    a = np.arange(6, dtype="int32").reshape(2, 3)
    c = np.zeros_like(a)
    bufir.build(schedule.module)(np.ascontiguousarray(a[::-1].T), c, np.zeros(1, "int32"))
    assert c.tolist() == (a * 2 + 1).tolist()


@pytest.mark.parametrize(
    ("step", "arguments", "reason"),
    [
        ("set_scope", ("C", 0, "local"), "parameter"),
        ("set_scope", ("Z", 0, "local"), "no blocks are named"),
        ("set_axis_separator", ("B", "B", "1"), "list of integers"),
        ("set_axis_separator", ("B", ("peek", 0), [1]), "choose a buffer"),
        ("transform_layout", ("B", "B", lambda i: i), "2 axes"),
        ("transform_layout", ("B", "B", lambda i, j: i), "two elements"),
        ("transform_layout", ("B", "B", "lambda i, j: (i, j // 0)"), "divides by zero"),
        ("transform_layout", ("B", "B", "lambda i, j: (i, j * 2147483647)"), "limit"),
        ("transform_layout", ("B", "B", "i, j"), "must be like"),
    ],
)
def test_an_illegal_step_gives_its_reason_and_changes_nothing(schedule, step, arguments, reason):
    module = schedule.module
    with pytest.raises(bufir.IRError, match=reason) as caught:
        getattr(schedule, step)(*arguments)
    assert caught.value.code == "illegal-schedule"
    assert schedule.module is module


def test_a_handle_of_another_schedule_is_refused(schedule):
    with pytest.raises(bufir.IRError, match="another schedule"):
        Schedule(schedule.module).set_scope(schedule.get_block("B"), 0, "local")
