"""The benchmarks' programs. TVM builds them from its operator library, and prints them when a benchmark runs.

Each operator comes in three forms: as defined, with a simple CPU schedule, and lowered.
"""

import contextlib
from collections.abc import Iterator
from typing import Any, NamedTuple

import tvm
from operators import ASIDE, TUNED, Inputs
from tvm import s_tir, te, tirx

FORMS = ("plain", "scheduled", "lowered")


class Program(NamedTuple):
    name: str
    text: str
    is_aside: bool


def programs(size: str, forms: tuple[str, ...] = FORMS, wanted: str = "") -> Iterator[Program]:
    """Those whose name holds `wanted`."""
    for name, operator in (TUNED | ASIDE).items():
        chosen = [form for form in forms if wanted in f"{name}/{form}"]
        if chosen:
            inputs = Inputs(size)
            output = operator(inputs)
            function = te.create_prim_func([*inputs.made, output])
        for form in chosen:
            shaped = function if form == "plain" else scheduled(function, 4 if size == "tiny" else 16)
            text = (lowered(shaped) if form == "lowered" else shaped).script()
            yield Program(f"{name}/{form}", str(text), name in ASIDE)


def scheduled(function: Any, lanes: int) -> Any:
    """In each block, the last spatial axis fills vectors, within any reduction, and the others go to threads."""
    schedule = s_tir.Schedule(function)
    for block in schedule.get_child_blocks(schedule.get_sblock("root")):
        is_spatial = [axis.iter_type == tirx.IterVar.DataPar for axis in schedule.get(block).iter_vars]
        loops = schedule.get_loops(block)
        if len(loops) != len(is_spatial) or not any(is_spatial):
            continue
        *outer, last = [loop for loop, spatial in zip(loops, is_spatial, strict=True) if spatial]
        reduced = [loop for loop, spatial in zip(loops, is_spatial, strict=True) if not spatial]
        with contextlib.suppress(s_tir.ScheduleError):
            tiles, lane = schedule.split(last, [None, lanes])
            schedule.reorder(*outer, tiles, *reduced, lane)
            schedule.parallel(schedule.fuse(*outer, tiles) if outer else tiles)
            schedule.vectorize(lane)
            if reduced:
                schedule.decompose_reduction(block, reduced[0])
    return schedule.mod["main"]


def lowered(function: Any) -> Any:
    blocks, loops = s_tir.transform, tirx.transform
    steps = [
        blocks.LowerInitBlock(),
        blocks.PlanAndUpdateBufferAllocationLocation(),
        blocks.ConvertBlocksToOpaque(),
        blocks.CompactBufferAllocation(),
        blocks.LowerOpaqueBlock(),
        loops.FlattenBuffer(),
        loops.NarrowDataType(32),
        loops.VectorizeLoop(),
        loops.StmtSimplify(),
    ]
    return tvm.transform.Sequential(steps)(tvm.IRModule({"main": function}))["main"]
