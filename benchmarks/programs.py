"""The benchmarks' programs. TVM builds them from its operator library, and prints them when a benchmark runs.

Each operator comes in three sizes, and in three forms: as defined, with a simple CPU schedule, and lowered.
Those in `ASIDE` are kept from guiding changes to the compiler, so their figures say what a new program can expect.
"""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import tvm
from tvm import s_tir, te, tirx, topi
from tvm.topi import nn

SIZES = ("tiny", "small", "large")
FORMS = ("plain", "scheduled", "lowered")


class Program(NamedTuple):
    name: str
    text: str
    is_aside: bool


class Inputs:
    """Makes the inputs of one operator. A tuple in a shape gives an extent for each size."""

    def __init__(self, size: str) -> None:
        self.level = SIZES.index(size)
        self.made: list[Any] = []

    def __call__(self, *shape: int | tuple[int, int, int], dtype: str = "float32") -> Any:
        extents = [each if isinstance(each, int) else each[self.level] for each in shape]
        self.made.append(te.placeholder(extents, dtype, "ABCDE"[len(self.made)]))
        return self.made[-1]


ROWS, COLUMNS = (3, 96, 512), (10, 200, 768)
SIDE, DEPTH = (4, 48, 256), (6, 64, 256)
IMAGE, CHANNELS = (5, 14, 56), (2, 8, 32)


def _stencil(x: Any) -> Any:
    rows, columns = x.shape
    return te.compute(
        (rows - 2, columns - 2), lambda i, j: (x[i, j + 1] + x[i + 2, j + 1] + x[i + 1, j] + x[i + 1, j + 2]) * 0.25
    )


def _pool(x: Any, kind: str, layout: str) -> Any:
    return nn.pool2d(x, (3, 3), (2, 2), (1, 1), (1, 1, 1, 1), kind, layout=layout)


Operators = dict[str, Callable[[Inputs], Any]]

TUNED: Operators = {
    "abs-float64": lambda x: topi.abs(x(ROWS, COLUMNS, dtype="float64")),
    "add-broadcast": lambda x: x(ROWS, COLUMNS) + x(COLUMNS),
    "add-float16": lambda x: x(ROWS, COLUMNS, dtype="float16") + x(ROWS, COLUMNS, dtype="float16"),
    "add-relu-int16": lambda x: nn.relu(x(ROWS, COLUMNS, dtype="int16") + x(ROWS, 1, dtype="int16")),
    "all-columns": lambda x: topi.all(x(ROWS, COLUMNS, dtype="bool"), axis=0),
    "any": lambda x: topi.any(x(ROWS, COLUMNS, dtype="bool"), axis=1),
    "argmax": lambda x: topi.argmax(x(ROWS, COLUMNS), axis=1),
    "argmin-columns": lambda x: topi.argmin(x(ROWS, COLUMNS), axis=0),
    "avg-pool": lambda x: _pool(x(1, CHANNELS, IMAGE, IMAGE), "avg", "NCHW"),
    "avg-pool-1d": lambda x: nn.pool1d(x(2, CHANNELS, COLUMNS), (4,), (4,), (1,), (0, 0), "avg"),
    "batch-matmul": lambda x: nn.batch_matmul(x(2, SIDE, DEPTH), x(2, SIDE, DEPTH)),
    "cast": lambda x: topi.cast(x(ROWS, COLUMNS), "int8"),
    "clip": lambda x: topi.clip(x(ROWS, COLUMNS), -1.0, 1.0),
    "concatenate": lambda x: topi.concatenate([x(ROWS, COLUMNS), x(ROWS, SIDE)], axis=1),
    "conv1d": lambda x: nn.conv1d_ncw(x(1, CHANNELS, COLUMNS), x(CHANNELS, CHANNELS, 5), 1, 2, 1),
    "conv2d-dilated": lambda x: nn.conv2d_nchw(x(1, CHANNELS, IMAGE, IMAGE), x(16, CHANNELS, 3, 3), 1, 2, 2),
    "conv2d-grouped": lambda x: nn.group_conv2d_nchw(
        x(1, CHANNELS, IMAGE, IMAGE), x(CHANNELS, (1, 4, 16), 3, 3), 1, 1, 1, 2
    ),
    "conv2d-nchw": lambda x: nn.conv2d_nchw(x(1, CHANNELS, IMAGE, IMAGE), x(CHANNELS, CHANNELS, 3, 3), 1, 1, 1),
    "conv2d-nhwc": lambda x: nn.conv2d_nhwc(x(1, IMAGE, IMAGE, CHANNELS), x(3, 3, CHANNELS, CHANNELS), 1, 1, 1),
    "conv2d-pointwise": lambda x: nn.conv2d_nchw(x(1, CHANNELS, IMAGE, IMAGE), x(CHANNELS, CHANNELS, 1, 1), 1, 0, 1),
    "conv2d-strided": lambda x: nn.conv2d_nchw(x(1, 3, IMAGE, IMAGE), x(CHANNELS, 3, 5, 5), 2, 2, 1),
    "conv3d": lambda x: nn.conv3d_ncdhw(
        x(1, 2, (3, 6, 16), (3, 8, 28), (3, 8, 28)), x(CHANNELS, 2, 2, 2, 2), 1, 0, 1, 1
    ),
    "dense-bias": lambda x: nn.relu(nn.dense(x(SIDE, DEPTH), x(DEPTH, DEPTH), x(DEPTH))),
    "dense-float64": lambda x: nn.dense(x(SIDE, DEPTH, dtype="float64"), x(SIDE, DEPTH, dtype="float64")),
    "dense-int8": lambda x: nn.dense(x(SIDE, DEPTH, dtype="int8"), x(SIDE, DEPTH, dtype="int8"), None, "int32"),
    "depth-to-space": lambda x: nn.depth_to_space(x(1, (4, 8, 32), IMAGE, IMAGE), 2),
    "depthwise": lambda x: nn.depthwise_conv2d_nchw(x(1, CHANNELS, IMAGE, IMAGE), x(CHANNELS, 1, 3, 3), 1, 1, 1),
    "depthwise-nhwc": lambda x: nn.depthwise_conv2d_nhwc(x(1, IMAGE, IMAGE, CHANNELS), x(3, 3, CHANNELS, 1), 2, 1, 1),
    "dilate": lambda x: nn.dilate(x(ROWS, SIDE), [2, 2]),
    "fast-exp": lambda x: topi.fast_exp(x(ROWS, COLUMNS)),
    "fast-tanh": lambda x: topi.fast_tanh(x(ROWS, COLUMNS)),
    "flip": lambda x: topi.flip(x(ROWS, COLUMNS), 1),
    "floor-divide": lambda x: topi.floor_divide(x(ROWS, COLUMNS, dtype="int32"), 7),
    "global-pool": lambda x: nn.global_pool(x(2, (2, 32, 64), IMAGE, IMAGE), "avg"),
    "group-norm": lambda x: nn.group_norm(x(2, CHANNELS, IMAGE, IMAGE), x(CHANNELS), x(CHANNELS), 2, 1, [2, 3]),
    "layer-norm": lambda x: nn.layer_norm(x(ROWS, COLUMNS), x(COLUMNS), x(COLUMNS), [1]),
    "leaky-relu": lambda x: nn.leaky_relu(x(ROWS, COLUMNS), 0.1),
    "less": lambda x: topi.less(x(ROWS, COLUMNS), x(ROWS, COLUMNS)),
    "log-softmax": lambda x: nn.log_softmax(x(ROWS, COLUMNS)),
    "matmul": lambda x: topi.matmul(x(SIDE, DEPTH), x(DEPTH, SIDE)),
    "matmul-int32": lambda x: topi.matmul(x(SIDE, DEPTH, dtype="int32"), x(DEPTH, SIDE, dtype="int32")),
    "matvec": lambda x: nn.dense(x(1, COLUMNS), x(ROWS, COLUMNS)),
    "max-all": lambda x: topi.max(x(ROWS, COLUMNS, dtype="int32")),
    "max-pool": lambda x: _pool(x(1, CHANNELS, IMAGE, IMAGE), "max", "NCHW"),
    "min-rows-uint8": lambda x: topi.min(x(ROWS, COLUMNS, dtype="uint8"), axis=1),
    "multiply-int8": lambda x: x(ROWS, COLUMNS, dtype="int8") * x(ROWS, COLUMNS, dtype="int8"),
    "one-hot": lambda x: topi.one_hot(x(ROWS, dtype="int32"), tirx.const(1.0), tirx.const(0.0), 100, 1, "float32"),
    "outer": lambda x: x(ROWS, 1) * x(1, COLUMNS),
    "pad": lambda x: nn.pad(x(ROWS, COLUMNS), [1, 2], [2, 1]),
    "pool-nhwc": lambda x: _pool(x(1, IMAGE, IMAGE, CHANNELS), "max", "NHWC"),
    "prelu": lambda x: nn.prelu(x(1, CHANNELS, IMAGE, IMAGE), x(CHANNELS)),
    "rms-norm": lambda x: nn.rms_norm(x(ROWS, COLUMNS), x(COLUMNS), [1]),
    "sigmoid": lambda x: topi.sigmoid(x(ROWS, COLUMNS)),
    "softmax": lambda x: nn.softmax(x(ROWS, COLUMNS)),
    "space-to-depth": lambda x: nn.space_to_depth(x(1, CHANNELS, (4, 14, 56), (4, 14, 56)), 2),
    "stencil-float64": lambda x: _stencil(x((5, 96, 512), COLUMNS, dtype="float64")),
    "strided-slice": lambda x: topi.strided_slice(x(ROWS, COLUMNS), [0, 1], [999, 999], [1, 2]),
    "sum-columns": lambda x: topi.sum(x(ROWS, COLUMNS), axis=0),
    "sum-middle": lambda x: topi.sum(x((2, 8, 16), (3, 12, 32), COLUMNS), axis=1),
    "sum-rows": lambda x: topi.sum(x(ROWS, COLUMNS), axis=1),
    "take": lambda x: topi.take(x(ROWS, COLUMNS), x(SIDE, dtype="int32"), axis=1, mode="clip"),
    "tanh": lambda x: topi.tanh(x(ROWS, COLUMNS)),
    "tile": lambda x: topi.tile(x(ROWS, SIDE), (2, 3)),
    "to-nhwc": lambda x: topi.transpose(x(1, CHANNELS, IMAGE, IMAGE), (0, 2, 3, 1)),
    "transpose": lambda x: topi.transpose(x(ROWS, COLUMNS)),
    "upsample": lambda x: nn.upsampling(x(1, CHANNELS, IMAGE, IMAGE), 2, 2),
    "where": lambda x: topi.where(topi.greater(x(ROWS, COLUMNS), 0.0), x(ROWS, COLUMNS), x(ROWS, COLUMNS)),
}

ASIDE: Operators = {
    "adaptive-pool": lambda x: nn.adaptive_pool(x(1, CHANNELS, IMAGE, IMAGE), (2, 2), "avg"),
    "and-int32": lambda x: topi.bitwise_and(x(ROWS, COLUMNS, dtype="int32"), x(ROWS, COLUMNS, dtype="int32")),
    "argmax-int32": lambda x: topi.argmax(x(ROWS, COLUMNS, dtype="int32"), axis=1),
    "argmin-middle": lambda x: topi.argmin(x((2, 8, 16), (3, 12, 32), COLUMNS), axis=1),
    "batch-norm": lambda x: nn.batch_norm(
        x(2, CHANNELS, IMAGE, IMAGE), x(CHANNELS), x(CHANNELS), x(CHANNELS), topi.abs(x(CHANNELS))
    )[0],
    "bias-add-nchw": lambda x: x(2, CHANNELS, IMAGE, IMAGE) + x(CHANNELS, 1, 1),
    "broadcast": lambda x: (lambda a: topi.broadcast_to(a, (a.shape[1], a.shape[1])))(x(1, COLUMNS)),
    "ceil": lambda x: topi.ceil(x(ROWS, COLUMNS)),
    "conv1d-nwc": lambda x: nn.conv1d_nwc(x(1, COLUMNS, CHANNELS), x(3, CHANNELS, CHANNELS), 1, 1, 1),
    "conv2d-transposed": lambda x: nn.conv2d_transpose_nchw(
        x(1, (1, 4, 16), (3, 7, 28), (3, 7, 28)), x((1, 4, 16), (2, 4, 16), 3, 3), (2, 2), 1, "float32", (0, 0)
    ),
    "cos": lambda x: topi.cos(x(ROWS, COLUMNS)),
    "dequantize": lambda x: topi.cast(x(ROWS, COLUMNS, dtype="uint8"), "float32") * x(ROWS, 1),
    "embedding": lambda x: topi.take(x(ROWS, COLUMNS), x(SIDE, dtype="int32"), axis=0, mode="clip"),
    "equal": lambda x: topi.equal(x(ROWS, COLUMNS, dtype="int32"), x(ROWS, COLUMNS, dtype="int32")),
    "flatten": lambda x: nn.flatten(x(2, CHANNELS, IMAGE, IMAGE)),
    "gelu": lambda x: (lambda a: a * (topi.erf(a * 0.70710678) + 1.0) * 0.5)(x(ROWS, COLUMNS)),
    "global-max": lambda x: nn.global_pool(x(1, CHANNELS, IMAGE, IMAGE), "max"),
    "instance-norm": lambda x: nn.instance_norm(x(2, CHANNELS, IMAGE, IMAGE), x(CHANNELS), x(CHANNELS), 1, [2, 3]),
    "l2": lambda x: (lambda a: topi.sqrt(topi.sum(a * a, axis=1)))(x(ROWS, COLUMNS)),
    "log": lambda x: topi.log(topi.abs(x(ROWS, COLUMNS)) + 1.0),
    "matmul-float64": lambda x: topi.matmul(x(SIDE, DEPTH, dtype="float64"), x(DEPTH, SIDE, dtype="float64")),
    "matmul-transposed": lambda x: topi.matmul(x(DEPTH, SIDE), x(DEPTH, SIDE), transp_a=True),
    "max-columns": lambda x: topi.max(x(ROWS, COLUMNS), axis=0),
    "max-pool-2x2": lambda x: nn.pool2d(x(2, CHANNELS, IMAGE, IMAGE), (2, 2), (2, 2), (1, 1), (0, 0, 0, 0), "max"),
    "maximum": lambda x: topi.maximum(x(ROWS, COLUMNS), x(ROWS, 1)),
    "mean": lambda x: topi.sum(x(ROWS, COLUMNS), axis=1, keepdims=True) / 8.0,
    "minimum-int8": lambda x: topi.minimum(x(ROWS, COLUMNS, dtype="int8"), x(ROWS, COLUMNS, dtype="int8")),
    "mirror-pad": lambda x: nn.mirror_pad(x(ROWS, COLUMNS), (1, 2), (1, 2), "REFLECT"),
    "permute": lambda x: topi.transpose(x(CHANNELS, IMAGE, SIDE), (1, 0, 2)),
    "pool3d": lambda x: nn.pool3d(x(1, 2, (2, 6, 16), IMAGE, IMAGE), (2, 2, 2), (2, 2, 2), (1, 1, 1), (0,) * 6, "max"),
    "quantize": lambda x: topi.cast(topi.clip(topi.round(x(ROWS, COLUMNS) * 4.0), -128.0, 127.0), "int8"),
    "repeat": lambda x: topi.repeat(x(ROWS, SIDE), 3, 1),
    "resize-linear": lambda x: nn.upsampling(x(1, CHANNELS, (3, 7, 28), (3, 7, 28)), 2, 2, method="bilinear"),
    "scale-shift": lambda x: nn.scale_shift_nchw(x(1, CHANNELS, IMAGE, IMAGE), x(CHANNELS), x(CHANNELS)),
    "shift-int64": lambda x: topi.right_shift(x(ROWS, COLUMNS, dtype="int64"), 3),
    "sign": lambda x: topi.sign(x(ROWS, COLUMNS)),
    "silu": lambda x: (lambda a: a * topi.sigmoid(a))(x(ROWS, COLUMNS)),
    "softmax-columns": lambda x: nn.softmax(x(ROWS, COLUMNS), axis=0),
    "softplus": lambda x: topi.log(topi.exp(x(ROWS, COLUMNS)) + 1.0),
    "sqrt": lambda x: topi.sqrt(topi.abs(x(ROWS, COLUMNS))),
    "squared-error": lambda x: (lambda a: topi.sum(a * a))(x(ROWS, COLUMNS) - x(ROWS, COLUMNS)),
    "stack": lambda x: topi.stack([x(ROWS, SIDE), x(ROWS, SIDE)], 2),
    "sub-int32": lambda x: x(ROWS, COLUMNS, dtype="int32") - x(COLUMNS, dtype="int32"),
    "sum-int64": lambda x: topi.sum(x(ROWS, COLUMNS, dtype="int64"), axis=1),
    "triangle": lambda x: topi.trilu(x(ROWS, COLUMNS), tirx.const(0, "int32"), True),
    "vecmat": lambda x: topi.matmul(x(1, ROWS), x(ROWS, COLUMNS)),
}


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
