import pytest

import bufir
from bufir import seams
from bufir.schedule import ReplaceBuffer, Schedule

PROGRAM = """
@T.prim_func
def main(Out: T.Buffer((2,), "int32")):
    B = T.sblock_alloc_buffer((1,), "int32")
    with T.sblock("parent"):
        with T.sblock("writer"):
            B[0] = 1
    with T.sblock("reader"):
        Out[0] = B[0]
    with T.sblock("bystander"):
        Out[1] = 2
"""


@pytest.mark.parametrize("encoding", ["explicit", "unified"])
def test_only_blocks_that_changed_are_new(encoding):
    schedule = Schedule(bufir.parse(PROGRAM, encoding))
    handles = {name: schedule.get_block(name) for name in ("parent", "writer", "reader", "bystander")}
    before = {name: handle.block for name, handle in handles.items()}
    schedule.set_scope("writer", 0, "local")
    moved = [name for name, handle in handles.items() if handle.block is not before[name]]
    assert moved == ["parent", "writer", "reader"]


@pytest.mark.parametrize("step", ["set_scope", "set_axis_separator", "transform_layout"])
def test_the_step_is_built_on_the_mutator(step):
    assert issubclass(seams.SCHEDULE_STEPS[step], ReplaceBuffer)
