"""The operators from which the benchmarks' programs are made, each in three sizes.

Those in `ASIDE` are kept from guiding changes to the compiler, so their figures say what a new program can expect.
"""

from collections.abc import Callable
from typing import Any

from tvm import te, tirx, topi
from tvm.topi import nn

SIZES = ("tiny", "small", "large")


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
POINTS = (4, 4000, 100_000)


def _stencil(x: Any) -> Any:
    rows, columns = x.shape
    return te.compute(
        (rows - 2, columns - 2), lambda i, j: (x[i, j + 1] + x[i + 2, j + 1] + x[i + 1, j] + x[i + 1, j + 2]) * 0.25
    )


def _pool(x: Any, kind: str, layout: str) -> Any:
    return nn.pool2d(x, (3, 3), (2, 2), (1, 1), (1, 1, 1, 1), kind, layout=layout)


def _clamped_blur(x: Any) -> Any:
    steps = [te.reduce_axis((0, 3)) for _ in x.shape]

    def near(*place: Any) -> Any:
        moved = zip(place, steps, x.shape, strict=True)
        return x(*[tirx.max(tirx.min(at + step - 1, extent - 1), 0) for at, step, extent in moved])

    return te.compute(x.shape, lambda i, j: te.sum(near(i, j), axis=steps))


def _decoded(words: Any, scales: Any) -> Any:
    """Weights of four bits, with a scale for each 32."""

    def weight(i: Any, j: Any) -> Any:
        bits = words[i, j // 8] >> (j % 8 * 4).astype("uint32") & tirx.const(15, "uint32")
        return (bits.astype("float16") - tirx.const(7, "float16")) * scales[i, j // 32]

    return te.compute((words.shape[0], words.shape[1] * 8), weight)


def _mapped(x: Any, function: Callable[[Any], Any]) -> Any:
    return te.compute(x.shape, lambda i, j: function(x[i, j]))


def _normalised(x: Any, mean: Any, variance: Any) -> Any:
    return te.compute(x.shape, lambda i, j: (x[i, j] - mean[j]) * (1.0 / te.sqrt(te.abs(variance[j]) + 1.0)))


def _rolled(x: Any) -> Any:
    return te.compute(x.shape, lambda i, j: x[i, (j + 3) % x.shape[1]])


def _rotated(x: Any) -> Any:
    def angle(position: Any, j: Any) -> Any:
        return position.astype("float32") / te.power(tirx.const(100, "float32"), j.astype("float32") / 32.0)

    return te.compute(x.shape, lambda position, head, j: x[position, head, j] * te.cos(angle(position, j)))


Operators = dict[str, Callable[[Inputs], Any]]

TUNED: Operators = {
    "abs-float64": lambda x: topi.abs(x(ROWS, COLUMNS, dtype="float64")),
    "adaptive-max-pool": lambda x: nn.adaptive_pool(x(1, CHANNELS, IMAGE, IMAGE), (3, 3), "max"),
    "adaptive-pool": lambda x: nn.adaptive_pool(x(1, CHANNELS, IMAGE, IMAGE), (2, 2), "avg"),
    "add-broadcast": lambda x: x(ROWS, COLUMNS) + x(COLUMNS),
    "add-float16": lambda x: x(ROWS, COLUMNS, dtype="float16") + x(ROWS, COLUMNS, dtype="float16"),
    "add-relu-int16": lambda x: nn.relu(x(ROWS, COLUMNS, dtype="int16") + x(ROWS, 1, dtype="int16")),
    "add-short-rows": lambda x: x(ROWS, SIDE, 3) + x(3),
    "all-columns": lambda x: topi.all(x(ROWS, COLUMNS, dtype="bool"), axis=0),
    "any": lambda x: topi.any(x(ROWS, COLUMNS, dtype="bool"), axis=1),
    "argmax": lambda x: topi.argmax(x(ROWS, COLUMNS), axis=1),
    "argmax-channels": lambda x: topi.argmax(x(1, CHANNELS, IMAGE, IMAGE), axis=1),
    "argmax-of-four": lambda x: topi.argmax(x(ROWS, SIDE, 4), axis=2),
    "argmin-columns": lambda x: topi.argmin(x(ROWS, COLUMNS), axis=0),
    "argmin-middle": lambda x: topi.argmin(x((2, 8, 16), (3, 12, 32), COLUMNS), axis=1),
    "avg-pool": lambda x: _pool(x(1, CHANNELS, IMAGE, IMAGE), "avg", "NCHW"),
    "avg-pool-1d": lambda x: nn.pool1d(x(2, CHANNELS, COLUMNS), (4,), (4,), (1,), (0, 0), "avg"),
    "batch-matmul": lambda x: nn.batch_matmul(x(2, SIDE, DEPTH), x(2, SIDE, DEPTH)),
    "blur-clamped": lambda x: _clamped_blur(x(ROWS, COLUMNS)),
    "blur-rgb": lambda x: nn.depthwise_conv2d_nhwc(x(1, IMAGE, IMAGE, 3), x(3, 3, 3, 1), 1, 1, 1),
    "cast": lambda x: topi.cast(x(ROWS, COLUMNS), "int8"),
    "clip": lambda x: topi.clip(x(ROWS, COLUMNS), -1.0, 1.0),
    "colour-matrix": lambda x: topi.matmul(x(POINTS, 3), x(3, 3)),
    "concatenate": lambda x: topi.concatenate([x(ROWS, COLUMNS), x(ROWS, SIDE)], axis=1),
    "conv1d": lambda x: nn.conv1d_ncw(x(1, CHANNELS, COLUMNS), x(CHANNELS, CHANNELS, 5), 1, 2, 1),
    "conv1d-strided": lambda x: nn.conv1d_ncw(x(1, CHANNELS, COLUMNS), x(CHANNELS, CHANNELS, 3), 2, 1, 1),
    "conv1d-transposed": lambda x: nn.conv1d_transpose_ncw(x(1, CHANNELS, SIDE), x(CHANNELS, 4, 4), 2, 1, "float32", 0),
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
    "decode-int4": lambda x: _decoded(x(ROWS, (4, 24, 96), dtype="uint32"), x(ROWS, (1, 6, 24), dtype="float16")),
    "dense-bias": lambda x: nn.relu(nn.dense(x(SIDE, DEPTH), x(DEPTH, DEPTH), x(DEPTH))),
    "dense-float64": lambda x: nn.dense(x(SIDE, DEPTH, dtype="float64"), x(SIDE, DEPTH, dtype="float64")),
    "dense-int16": lambda x: nn.dense(x(SIDE, DEPTH, dtype="int16"), x(IMAGE, DEPTH, dtype="int16"), None, "int32"),
    "dense-int8": lambda x: nn.dense(x(SIDE, DEPTH, dtype="int8"), x(SIDE, DEPTH, dtype="int8"), None, "int32"),
    "depth-to-space": lambda x: nn.depth_to_space(x(1, (4, 8, 32), IMAGE, IMAGE), 2),
    "depthwise": lambda x: nn.depthwise_conv2d_nchw(x(1, CHANNELS, IMAGE, IMAGE), x(CHANNELS, 1, 3, 3), 1, 1, 1),
    "depthwise-5x5": lambda x: nn.depthwise_conv2d_nchw(x(1, CHANNELS, IMAGE, IMAGE), x(CHANNELS, 1, 5, 5), 1, 2, 1),
    "depthwise-int8": lambda x: nn.depthwise_conv2d_nhwc(
        x(1, IMAGE, IMAGE, CHANNELS, dtype="int8"), x(3, 3, CHANNELS, 1, dtype="int8"), 1, 1, 1, out_dtype="int32"
    ),
    "depthwise-nhwc": lambda x: nn.depthwise_conv2d_nhwc(x(1, IMAGE, IMAGE, CHANNELS), x(3, 3, CHANNELS, 1), 2, 1, 1),
    "dilate": lambda x: nn.dilate(x(ROWS, SIDE), [2, 2]),
    "divide-uint8": lambda x: topi.floor_divide(x(ROWS, COLUMNS, dtype="uint8"), tirx.const(3, "uint8")),
    "embedding-short": lambda x: topi.take(x(ROWS, 4), x(POINTS, dtype="int32"), axis=0, mode="clip"),
    "equal": lambda x: topi.equal(x(ROWS, COLUMNS, dtype="int32"), x(ROWS, COLUMNS, dtype="int32")),
    "fast-exp": lambda x: topi.fast_exp(x(ROWS, COLUMNS)),
    "fast-tanh": lambda x: topi.fast_tanh(x(ROWS, COLUMNS)),
    "flatten": lambda x: nn.flatten(x(2, CHANNELS, IMAGE, IMAGE)),
    "flip": lambda x: topi.flip(x(ROWS, COLUMNS), 1),
    "floor-divide": lambda x: topi.floor_divide(x(ROWS, COLUMNS, dtype="int32"), 7),
    "fused-batch-norm": lambda x: _normalised(x(ROWS, DEPTH), x(DEPTH), x(DEPTH)),
    "gather": lambda x: topi.gather(x(ROWS, 100), 1, topi.abs(x(ROWS, SIDE, dtype="int32"))),
    "global-pool": lambda x: nn.global_pool(x(2, (2, 32, 64), IMAGE, IMAGE), "avg"),
    "greater-equal-int32": lambda x: topi.greater_equal(x(ROWS, COLUMNS, dtype="int32"), x(COLUMNS, dtype="int32")),
    "greater-float64": lambda x: topi.greater(x(ROWS, COLUMNS, dtype="float64"), x(COLUMNS, dtype="float64")),
    "group-norm": lambda x: nn.group_norm(x(2, CHANNELS, IMAGE, IMAGE), x(CHANNELS), x(CHANNELS), 2, 1, [2, 3]),
    "interleave-six": lambda x: topi.transpose(x(6, POINTS)),
    "is-inf": lambda x: topi.isinf(x(ROWS, COLUMNS)),
    "layer-norm": lambda x: nn.layer_norm(x(ROWS, COLUMNS), x(COLUMNS), x(COLUMNS), [1]),
    "leaky-relu": lambda x: nn.leaky_relu(x(ROWS, COLUMNS), 0.1),
    "less": lambda x: topi.less(x(ROWS, COLUMNS), x(ROWS, COLUMNS)),
    "log-softmax": lambda x: nn.log_softmax(x(ROWS, COLUMNS)),
    "lookup-int64": lambda x: topi.take(x(256), x(ROWS, SIDE, dtype="int64"), axis=0, mode="clip"),
    "matmul": lambda x: topi.matmul(x(SIDE, DEPTH), x(DEPTH, SIDE)),
    "matmul-int32": lambda x: topi.matmul(x(SIDE, DEPTH, dtype="int32"), x(DEPTH, SIDE, dtype="int32")),
    "matmul-tall": lambda x: topi.matmul(x(COLUMNS, 16), x(16, SIDE)),
    "matvec": lambda x: nn.dense(x(1, COLUMNS), x(ROWS, COLUMNS)),
    "matvec-transposed": lambda x: topi.matmul(x(ROWS, COLUMNS), x(ROWS, 1), transp_a=True),
    "max-all": lambda x: topi.max(x(ROWS, COLUMNS, dtype="int32")),
    "max-all-float": lambda x: topi.max(x(ROWS, COLUMNS)),
    "max-channels": lambda x: topi.max(x(2, CHANNELS, IMAGE, IMAGE), axis=1),
    "max-pool": lambda x: _pool(x(1, CHANNELS, IMAGE, IMAGE), "max", "NCHW"),
    "min-rows-uint8": lambda x: topi.min(x(ROWS, COLUMNS, dtype="uint8"), axis=1),
    "multiply-int8": lambda x: x(ROWS, COLUMNS, dtype="int8") * x(ROWS, COLUMNS, dtype="int8"),
    "one-hot": lambda x: topi.one_hot(x(ROWS, dtype="int32"), tirx.const(1.0), tirx.const(0.0), 100, 1, "float32"),
    "outer": lambda x: x(ROWS, 1) * x(1, COLUMNS),
    "pad": lambda x: nn.pad(x(ROWS, COLUMNS), [1, 2], [2, 1]),
    "pad-channels": lambda x: nn.pad(x(ROWS, SIDE, 3), [0, 0, 0], [0, 0, 1]),
    "planes-to-rgb": lambda x: topi.transpose(x(3, ROWS, SIDE), (1, 2, 0)),
    "pool-nhwc": lambda x: _pool(x(1, IMAGE, IMAGE, CHANNELS), "max", "NHWC"),
    "popcount": lambda x: _mapped(x(ROWS, COLUMNS, dtype="uint32"), tirx.popcount),
    "prelu": lambda x: nn.prelu(x(1, CHANNELS, IMAGE, IMAGE), x(CHANNELS)),
    "prod-columns": lambda x: topi.prod(x(8, ROWS, SIDE), axis=0),
    "project-points": lambda x: topi.matmul(x(POINTS, 3), x(3, 2)),
    "relu-float16": lambda x: nn.relu(x(ROWS, COLUMNS, dtype="float16")),
    "repeat-by-8": lambda x: topi.repeat(x(ROWS, SIDE), 8, 1),
    "reshape": lambda x: (lambda a: topi.reshape(a, (a.shape[1], a.shape[0])))(x(ROWS, COLUMNS)),
    "resize-linear-nhwc": lambda x: nn.upsampling(x(1, IMAGE, IMAGE, CHANNELS), 2, 2, "NHWC", "bilinear"),
    "reverse-sequence": lambda x: topi.reverse_sequence(x(SIDE, COLUMNS), topi.abs(x(SIDE, dtype="int32")), 1, 0),
    "rms-norm": lambda x: nn.rms_norm(x(ROWS, COLUMNS), x(COLUMNS), [1]),
    "roll": lambda x: _rolled(x(ROWS, COLUMNS)),
    "rotary-angles": lambda x: _rotated(x(SIDE, 8, (4, 32, 64))),
    "scale-shift": lambda x: nn.scale_shift_nchw(x(1, CHANNELS, IMAGE, IMAGE), x(CHANNELS), x(CHANNELS)),
    "sigmoid": lambda x: topi.sigmoid(x(ROWS, COLUMNS)),
    "softmax": lambda x: nn.softmax(x(ROWS, COLUMNS)),
    "softmax-short-rows": lambda x: nn.softmax(x(COLUMNS, 10)),
    "space-to-depth": lambda x: nn.space_to_depth(x(1, CHANNELS, (4, 14, 56), (4, 14, 56)), 2),
    "square-by-power": lambda x: topi.power(x(SIDE, COLUMNS), 2.0),
    "stencil-float64": lambda x: _stencil(x((5, 96, 512), COLUMNS, dtype="float64")),
    "strided-slice": lambda x: topi.strided_slice(x(ROWS, COLUMNS), [0, 1], [999, 999], [1, 2]),
    "sum-columns": lambda x: topi.sum(x(ROWS, COLUMNS), axis=0),
    "sum-eights": lambda x: topi.sum(x(ROWS, SIDE, 8), axis=2),
    "sum-middle": lambda x: topi.sum(x((2, 8, 16), (3, 12, 32), COLUMNS), axis=1),
    "sum-points": lambda x: topi.sum(x(ROWS, 12, 3), axis=1),
    "sum-rows": lambda x: topi.sum(x(ROWS, COLUMNS), axis=1),
    "sum-rows-float64": lambda x: topi.sum(x(ROWS, COLUMNS, dtype="float64"), axis=1),
    "sum-sixes": lambda x: topi.sum(x(ROWS, SIDE, 6), axis=2),
    "take": lambda x: topi.take(x(ROWS, COLUMNS), x(SIDE, dtype="int32"), axis=1, mode="clip"),
    "take-wrap": lambda x: topi.take(x(COLUMNS), x(ROWS, SIDE, dtype="int32"), axis=0, mode="wrap"),
    "tanh": lambda x: topi.tanh(x(ROWS, COLUMNS)),
    "tile": lambda x: topi.tile(x(ROWS, SIDE), (2, 3)),
    "to-int64": lambda x: topi.cast(x(ROWS, COLUMNS), "int64"),
    "to-nchw": lambda x: topi.transpose(x(2, IMAGE, IMAGE, CHANNELS), (0, 3, 1, 2)),
    "to-nhwc": lambda x: topi.transpose(x(1, CHANNELS, IMAGE, IMAGE), (0, 2, 3, 1)),
    "transpose": lambda x: topi.transpose(x(ROWS, COLUMNS)),
    "upsample": lambda x: nn.upsampling(x(1, CHANNELS, IMAGE, IMAGE), 2, 2),
    "upsample-by-3": lambda x: nn.upsampling(x(1, CHANNELS, IMAGE, IMAGE), 3, 3),
    "upsample-nhwc": lambda x: nn.upsampling(x(1, IMAGE, IMAGE, CHANNELS), 2, 2, "NHWC"),
    "where": lambda x: topi.where(topi.greater(x(ROWS, COLUMNS), 0.0), x(ROWS, COLUMNS), x(ROWS, COLUMNS)),
}

ASIDE: Operators = {
    "adaptive-pool-nhwc": lambda x: nn.adaptive_pool(x(1, IMAGE, IMAGE, CHANNELS), (3, 3), "avg", "NHWC"),
    "add-bias-nhwc": lambda x: x(2, IMAGE, IMAGE, CHANNELS) + x(CHANNELS),
    "add-bias-tokens": lambda x: x((2, 4, 8), (3, 24, 64), COLUMNS) + x(COLUMNS),
    "add-float64": lambda x: x(ROWS, COLUMNS, dtype="float64") + x(ROWS, 1, dtype="float64"),
    "add-odd-rows": lambda x: x(COLUMNS, 37) + x(37),
    "add-residual-relu": lambda x: nn.relu(x(2, CHANNELS, IMAGE, IMAGE) + x(2, CHANNELS, IMAGE, IMAGE)),
    "all-rows": lambda x: topi.all(topi.greater(x(ROWS, COLUMNS), -1.99), axis=1),
    "and-int32": lambda x: topi.bitwise_and(x(ROWS, COLUMNS, dtype="int32"), x(ROWS, COLUMNS, dtype="int32")),
    "any-columns": lambda x: topi.any(x(ROWS, COLUMNS, dtype="bool"), axis=0),
    "argmax-all": lambda x: topi.argmax(x(ROWS, COLUMNS)),
    "argmax-columns-int8": lambda x: topi.argmax(x(ROWS, COLUMNS, dtype="int8"), axis=0),
    "argmax-heads": lambda x: topi.argmax(x(4, SIDE, DEPTH), axis=2),
    "argmax-int32": lambda x: topi.argmax(x(ROWS, COLUMNS, dtype="int32"), axis=1),
    "argmin-int16": lambda x: topi.argmin(x(ROWS, COLUMNS, dtype="int16"), axis=1),
    "argmin-short-rows": lambda x: topi.argmin(x(ROWS, SIDE, 10), axis=2),
    "atan": lambda x: topi.atan(x(ROWS, COLUMNS)),
    "attention-scores": lambda x: nn.batch_matmul(x(4, IMAGE, 32), x(4, IMAGE, 32)) * 0.125,
    "attention-values": lambda x: nn.batch_matmul(x(4, IMAGE, IMAGE), x(4, IMAGE, 32), transpose_b=False),
    "avg-pool-2x2-nhwc": lambda x: nn.pool2d(
        x(2, IMAGE, IMAGE, CHANNELS), (2, 2), (2, 2), (1, 1), (0,) * 4, "avg", layout="NHWC"
    ),
    "avg-pool-5x5": lambda x: nn.pool2d(x(1, CHANNELS, IMAGE, IMAGE), (5, 5), (1, 1), (1, 1), (2, 2, 2, 2), "avg"),
    "avg-pool-nhwc": lambda x: _pool(x(2, IMAGE, IMAGE, CHANNELS), "avg", "NHWC"),
    "batch-norm": lambda x: nn.batch_norm(
        x(2, CHANNELS, IMAGE, IMAGE), x(CHANNELS), x(CHANNELS), x(CHANNELS), topi.abs(x(CHANNELS))
    )[0],
    "batch-norm-nhwc": lambda x: (x(2, IMAGE, IMAGE, CHANNELS) - x(CHANNELS)) * topi.rsqrt(topi.abs(x(CHANNELS)) + 1.0),
    "bias-add-nchw": lambda x: x(2, CHANNELS, IMAGE, IMAGE) + x(CHANNELS, 1, 1),
    "broadcast": lambda x: (lambda a: topi.broadcast_to(a, (a.shape[1], a.shape[1])))(x(1, COLUMNS)),
    "ceil": lambda x: topi.ceil(x(ROWS, COLUMNS)),
    "centre-columns": lambda x: (lambda a: a - topi.sum(a, axis=0, keepdims=True) * 0.125)(x(ROWS, COLUMNS)),
    "channel-shuffle": lambda x: topi.transpose(x(2, CHANNELS, IMAGE, IMAGE), (1, 0, 2, 3)),
    "clip-int16": lambda x: topi.clip(x(ROWS, COLUMNS, dtype="int16"), -20, 20),
    "concatenate-nchw": lambda x: topi.concatenate([x(2, CHANNELS, IMAGE, IMAGE), x(2, 4, IMAGE, IMAGE)], axis=1),
    "concatenate-rows": lambda x: topi.concatenate([x(ROWS, DEPTH), x(SIDE, DEPTH), x(4, DEPTH)], axis=0),
    "conv1d-7": lambda x: nn.conv1d_ncw(x(1, 4, COLUMNS), x(CHANNELS, 4, 7), 1, 3, 1),
    "conv1d-dilated": lambda x: nn.conv1d_ncw(x(1, CHANNELS, COLUMNS), x(16, CHANNELS, 3), 1, 4, 4),
    "conv1d-nwc": lambda x: nn.conv1d_nwc(x(1, COLUMNS, CHANNELS), x(3, CHANNELS, CHANNELS), 1, 1, 1),
    "conv2d-1x7": lambda x: nn.conv2d_nchw(x(1, CHANNELS, IMAGE, IMAGE), x(8, CHANNELS, 1, 7), 1, (0, 3), 1),
    "conv2d-2x2": lambda x: nn.conv2d_nchw(x(1, CHANNELS, IMAGE, IMAGE), x(CHANNELS, CHANNELS, 2, 2), 2, 0, 1),
    "conv2d-3x1": lambda x: nn.conv2d_nchw(x(1, CHANNELS, IMAGE, IMAGE), x(CHANNELS, CHANNELS, 3, 1), 1, (1, 0), 1),
    "conv2d-5x5": lambda x: nn.conv2d_nchw(x(1, 4, IMAGE, IMAGE), x(CHANNELS, 4, 5, 5), 1, 2, 1),
    "conv2d-7x7": lambda x: nn.conv2d_nchw(x(1, 3, IMAGE, IMAGE), x(CHANNELS, 3, 7, 7), 2, 3, 1),
    "conv2d-batched": lambda x: nn.conv2d_nchw(
        x(4, CHANNELS, (3, 7, 14), (3, 7, 14)), x(CHANNELS, CHANNELS, 3, 3), 1, 1, 1
    ),
    "conv2d-float64": lambda x: nn.conv2d_nchw(
        x(1, 4, IMAGE, IMAGE, dtype="float64"), x(8, 4, 3, 3, dtype="float64"), 1, 1, 1
    ),
    "conv2d-hwcn": lambda x: nn.conv2d_hwcn(x(IMAGE, IMAGE, 4, 4), x(3, 3, 4, CHANNELS), 1, 1, 1),
    "conv2d-int8": lambda x: nn.conv2d_nchw(
        x(1, CHANNELS, IMAGE, IMAGE, dtype="int8"), x(8, CHANNELS, 3, 3, dtype="int8"), 1, 1, 1, "int32"
    ),
    "conv2d-nhwc-1x1": lambda x: nn.conv2d_nhwc(x(1, IMAGE, IMAGE, CHANNELS), x(1, 1, CHANNELS, DEPTH), 1, 0, 1),
    "conv2d-nhwc-int8": lambda x: nn.conv2d_nhwc(
        x(1, IMAGE, IMAGE, CHANNELS, dtype="int8"), x(3, 3, CHANNELS, 16, dtype="int8"), 1, 1, 1, "int32"
    ),
    "conv2d-nhwc-strided": lambda x: nn.conv2d_nhwc(x(1, IMAGE, IMAGE, 3), x(3, 3, 3, CHANNELS), 2, 1, 1),
    "conv2d-patches": lambda x: nn.conv2d_nchw(x(1, 3, SIDE, SIDE), x(CHANNELS, 3, 4, 4), 4, 0, 1),
    "conv2d-relu": lambda x: nn.relu(
        nn.conv2d_nchw(x(1, 4, IMAGE, IMAGE), x(CHANNELS, 4, 3, 3), 1, 1, 1) + x(CHANNELS, 1, 1)
    ),
    "conv2d-stem": lambda x: nn.conv2d_nhwc(x(1, IMAGE, IMAGE, 3), x(3, 3, 3, 16), 2, 1, 1),
    "conv2d-transposed": lambda x: nn.conv2d_transpose_nchw(
        x(1, (1, 4, 16), (3, 7, 28), (3, 7, 28)), x((1, 4, 16), (2, 4, 16), 3, 3), (2, 2), 1, "float32", (0, 0)
    ),
    "cos": lambda x: topi.cos(x(ROWS, COLUMNS)),
    "cosine": lambda x: (lambda a, b: topi.sum(a * b, axis=1) / topi.sqrt(topi.sum(a * a, axis=1) + 1.0))(
        x(ROWS, COLUMNS), x(COLUMNS)
    ),
    "crop": lambda x: topi.strided_slice(x(CHANNELS, IMAGE, SIDE), [0, 1, 1], [999, -1, -1], [1, 1, 1]),
    "cross-entropy": lambda x: topi.sum(nn.log_softmax(x(ROWS, DEPTH)) * x(ROWS, DEPTH), axis=1),
    "dense-gelu": lambda x: (lambda a: a * topi.sigmoid(a * 1.702))(nn.dense(x(IMAGE, DEPTH), x(SIDE, DEPTH))),
    "dense-one-token": lambda x: nn.dense(x(1, COLUMNS), x(ROWS, COLUMNS)),
    "dense-relu": lambda x: nn.relu(nn.dense(x(SIDE, DEPTH), x(ROWS, DEPTH), x(ROWS))),
    "depthwise-dilated": lambda x: nn.depthwise_conv2d_nchw(
        x(1, CHANNELS, IMAGE, IMAGE), x(CHANNELS, 1, 3, 3), 1, 2, 2
    ),
    "depthwise-strided": lambda x: nn.depthwise_conv2d_nchw(
        x(1, CHANNELS, IMAGE, IMAGE), x(CHANNELS, 1, 3, 3), 2, 1, 1
    ),
    "dequantize": lambda x: topi.cast(x(ROWS, COLUMNS, dtype="uint8"), "float32") * x(ROWS, 1),
    "dequantize-columns": lambda x: topi.cast(x(ROWS, COLUMNS, dtype="int8"), "float32") * x(COLUMNS) + x(COLUMNS),
    "distance-l1": lambda x: topi.sum(topi.abs(x(ROWS, COLUMNS) - x(COLUMNS)), axis=1),
    "dot-rows": lambda x: topi.sum(x(ROWS, COLUMNS) * x(ROWS, COLUMNS), axis=1),
    "elu": lambda x: (lambda a: topi.where(topi.greater(a, 0.0), a, topi.exp(a) - 1.0))(x(ROWS, COLUMNS)),
    "embedding": lambda x: topi.take(x(ROWS, COLUMNS), x(SIDE, dtype="int32"), axis=0, mode="clip"),
    "exp-float64": lambda x: topi.exp(x(SIDE, COLUMNS, dtype="float64")),
    "expand-heads": lambda x: topi.repeat(x(2, SIDE, DEPTH), 4, 0),
    "fill": lambda x: topi.full_like(x(ROWS, COLUMNS), 1.5),
    "flip-rows": lambda x: topi.flip(x(ROWS, COLUMNS), 0),
    "float64-to-float32": lambda x: topi.cast(x(ROWS, COLUMNS, dtype="float64"), "float32"),
    "floor": lambda x: topi.floor(x(ROWS, COLUMNS)),
    "from-float16": lambda x: topi.cast(x(ROWS, COLUMNS, dtype="float16"), "float32"),
    "gated": lambda x: topi.tanh(x(ROWS, DEPTH)) * topi.sigmoid(x(ROWS, DEPTH)),
    "gelu": lambda x: (lambda a: a * (topi.erf(a * 0.70710678) + 1.0) * 0.5)(x(ROWS, COLUMNS)),
    "global-max": lambda x: nn.global_pool(x(1, CHANNELS, IMAGE, IMAGE), "max"),
    "global-max-nhwc": lambda x: nn.global_pool(x(2, IMAGE, IMAGE, CHANNELS), "max", "NHWC"),
    "gram": lambda x: (lambda a: topi.matmul(a, a, transp_b=True))(x(SIDE, COLUMNS)),
    "hard-sigmoid": lambda x: topi.clip(x(ROWS, COLUMNS) * 0.25 + 0.5, 0.0, 1.0),
    "hard-swish": lambda x: (lambda a: a * topi.clip(a + 3.0, 0.0, 6.0) / 6.0)(x(ROWS, COLUMNS)),
    "instance-norm": lambda x: nn.instance_norm(x(2, CHANNELS, IMAGE, IMAGE), x(CHANNELS), x(CHANNELS), 1, [2, 3]),
    "int8-to-int32": lambda x: topi.cast(x(ROWS, COLUMNS, dtype="int8"), "int32"),
    "l2": lambda x: (lambda a: topi.sqrt(topi.sum(a * a, axis=1)))(x(ROWS, COLUMNS)),
    "layer-norm-short": lambda x: nn.layer_norm(x(COLUMNS, 24), x(24), x(24), [1]),
    "lerp": lambda x: (lambda a, b, w: a + (b - a) * w)(x(ROWS, DEPTH), x(ROWS, DEPTH), x(ROWS, 1)),
    "log": lambda x: topi.log(topi.abs(x(ROWS, COLUMNS)) + 1.0),
    "log-sum-exp": lambda x: topi.log(topi.sum(topi.exp(x(ROWS, COLUMNS)), axis=1)),
    "log2": lambda x: topi.log2(topi.abs(x(SIDE, COLUMNS)) + 0.5),
    "logical-or": lambda x: topi.logical_or(x(ROWS, COLUMNS, dtype="bool"), x(ROWS, COLUMNS, dtype="bool")),
    "lrn": lambda x: nn.lrn(x(1, CHANNELS, IMAGE, IMAGE), 5),
    "masked-softmax": lambda x: nn.softmax(x(2, SIDE, SIDE) + x(SIDE, SIDE)),
    "matmul-float64": lambda x: topi.matmul(x(SIDE, DEPTH, dtype="float64"), x(DEPTH, SIDE, dtype="float64")),
    "matmul-int64": lambda x: topi.matmul(x(IMAGE, DEPTH, dtype="int64"), x(DEPTH, SIDE, dtype="int64")),
    "matmul-transposed": lambda x: topi.matmul(x(DEPTH, SIDE), x(DEPTH, SIDE), transp_a=True),
    "max-columns": lambda x: topi.max(x(ROWS, COLUMNS), axis=0),
    "max-pool-1d": lambda x: nn.pool1d(x(2, CHANNELS, COLUMNS), (3,), (2,), (1,), (1, 1), "max"),
    "max-pool-2x2": lambda x: nn.pool2d(x(2, CHANNELS, IMAGE, IMAGE), (2, 2), (2, 2), (1, 1), (0, 0, 0, 0), "max"),
    "max-pool-uint8-nhwc": lambda x: _pool(x(2, IMAGE, IMAGE, CHANNELS, dtype="uint8"), "max", "NHWC"),
    "max-rows-int32": lambda x: topi.max(x(ROWS, COLUMNS, dtype="int32"), axis=1),
    "maximum": lambda x: topi.maximum(x(ROWS, COLUMNS), x(ROWS, 1)),
    "mean": lambda x: topi.sum(x(ROWS, COLUMNS), axis=1, keepdims=True) / 8.0,
    "mean-tokens": lambda x: topi.sum(x(4, SIDE, DEPTH), axis=1) * 0.25,
    "merge-heads": lambda x: topi.transpose(x(2, 4, SIDE, 32), (0, 2, 1, 3)),
    "min-columns-int32": lambda x: topi.min(x(ROWS, COLUMNS, dtype="int32"), axis=0),
    "min-rows": lambda x: topi.min(x(ROWS, COLUMNS), axis=1),
    "minimum-int8": lambda x: topi.minimum(x(ROWS, COLUMNS, dtype="int8"), x(ROWS, COLUMNS, dtype="int8")),
    "mirror-pad": lambda x: nn.mirror_pad(x(ROWS, COLUMNS), (1, 2), (1, 2), "REFLECT"),
    "mish": lambda x: (lambda a: a * topi.tanh(topi.log(topi.exp(a) + 1.0)))(x(ROWS, COLUMNS)),
    "mod-int32": lambda x: topi.floor_mod(x(ROWS, COLUMNS, dtype="int32"), 10),
    "multiply-channels": lambda x: x(1, CHANNELS, IMAGE, IMAGE) * x(1, CHANNELS, 1, 1),
    "negative-int64": lambda x: topi.negative(x(ROWS, COLUMNS, dtype="int64")),
    "normalize-rows": lambda x: (lambda a: a / (topi.sum(topi.abs(a), axis=1, keepdims=True) + 1.0))(x(ROWS, COLUMNS)),
    "pad-int8": lambda x: nn.pad(x(ROWS, COLUMNS, dtype="int8"), [3, 3], [3, 3]),
    "pad-nchw": lambda x: nn.pad(x(2, CHANNELS, IMAGE, IMAGE), [0, 0, 1, 1], [0, 0, 1, 1]),
    "pad-nhwc": lambda x: nn.pad(x(2, IMAGE, IMAGE, CHANNELS), [0, 2, 2, 0], [0, 2, 2, 0]),
    "pad-rows": lambda x: nn.pad(x(ROWS, COLUMNS), (2, 0), (3, 0)),
    "permute": lambda x: topi.transpose(x(CHANNELS, IMAGE, SIDE), (1, 0, 2)),
    "pool3d": lambda x: nn.pool3d(x(1, 2, (2, 6, 16), IMAGE, IMAGE), (2, 2, 2), (2, 2, 2), (1, 1, 1), (0,) * 6, "max"),
    "power": lambda x: topi.power(topi.abs(x(SIDE, COLUMNS)) + 0.5, x(SIDE, COLUMNS)),
    "quantize": lambda x: topi.cast(topi.clip(topi.round(x(ROWS, COLUMNS) * 4.0), -128.0, 127.0), "int8"),
    "reciprocal": lambda x: 1.0 / (topi.abs(x(ROWS, COLUMNS)) + 1.0),
    "relu6": lambda x: topi.clip(x(2, CHANNELS, IMAGE, IMAGE) * x(CHANNELS, 1, 1), 0.0, 6.0),
    "repeat": lambda x: topi.repeat(x(ROWS, SIDE), 3, 1),
    "resize-linear": lambda x: nn.upsampling(x(1, CHANNELS, (3, 7, 28), (3, 7, 28)), 2, 2, method="bilinear"),
    "rgb-to-planes": lambda x: topi.transpose(x(ROWS, SIDE, 3, dtype="uint8"), (2, 0, 1)),
    "round-float64": lambda x: topi.round(x(ROWS, COLUMNS, dtype="float64")),
    "rsqrt": lambda x: topi.rsqrt(topi.abs(x(ROWS, COLUMNS)) + 0.5),
    "scale-pixels": lambda x: x(ROWS, SIDE, 4) * x(ROWS, SIDE, 1),
    "shift-int64": lambda x: topi.right_shift(x(ROWS, COLUMNS, dtype="int64"), 3),
    "sign": lambda x: topi.sign(x(ROWS, COLUMNS)),
    "silu": lambda x: (lambda a: a * topi.sigmoid(a))(x(ROWS, COLUMNS)),
    "sin": lambda x: topi.sin(x(ROWS, COLUMNS)),
    "slice-channels": lambda x: topi.strided_slice(x(2, IMAGE, IMAGE, DEPTH), [0, 0, 0, 1], [2, 99, 99, -1]),
    "softmax-columns": lambda x: nn.softmax(x(ROWS, COLUMNS), axis=0),
    "softmax-heads": lambda x: nn.softmax(x(4, IMAGE, SIDE) + x(IMAGE, SIDE)),
    "softplus": lambda x: topi.log(topi.exp(x(ROWS, COLUMNS)) + 1.0),
    "space-to-batch": lambda x: nn.space_to_batch_nd(x(1, (4, 14, 56), (4, 14, 56), CHANNELS), [2, 2], [0, 0], [0, 0]),
    "split-heads": lambda x: topi.transpose(x(2, SIDE, 4, DEPTH), (0, 2, 1, 3)),
    "sqrt": lambda x: topi.sqrt(topi.abs(x(ROWS, COLUMNS))),
    "squared-error": lambda x: (lambda a: topi.sum(a * a))(x(ROWS, COLUMNS) - x(ROWS, COLUMNS)),
    "squeeze-excite": lambda x: (lambda a: a * topi.sigmoid(nn.global_pool(a, "avg")))(x(1, CHANNELS, IMAGE, IMAGE)),
    "stack": lambda x: topi.stack([x(ROWS, SIDE), x(ROWS, SIDE)], 2),
    "stack-rows": lambda x: topi.stack([x(ROWS, SIDE), x(ROWS, SIDE), x(ROWS, SIDE)], 1),
    "sub-int32": lambda x: x(ROWS, COLUMNS, dtype="int32") - x(COLUMNS, dtype="int32"),
    "sum-batch": lambda x: topi.sum(x(8, SIDE, DEPTH), axis=0),
    "sum-int64": lambda x: topi.sum(x(ROWS, COLUMNS, dtype="int64"), axis=1),
    "sum-of-four": lambda x: topi.elemwise_sum([x(ROWS, DEPTH), x(ROWS, DEPTH), x(ROWS, DEPTH), x(ROWS, DEPTH)]),
    "sum-outer-axes": lambda x: topi.sum(x(4, CHANNELS, IMAGE, IMAGE), axis=(0, 2, 3)),
    "sum-triples": lambda x: topi.sum(x(ROWS, SIDE, 3), axis=2),
    "tile-rows": lambda x: topi.tile(x(SIDE, DEPTH), (3, 1)),
    "to-float16": lambda x: topi.cast(x(ROWS, COLUMNS), "float16"),
    "transpose-int16": lambda x: topi.transpose(x(ROWS, DEPTH, dtype="int16")),
    "transpose-int8": lambda x: topi.transpose(x(ROWS, COLUMNS, dtype="int8")),
    "triangle": lambda x: topi.trilu(x(ROWS, COLUMNS), tirx.const(0, "int32"), True),
    "variance-rows": lambda x: (lambda a: topi.sum(a * a, axis=1) - topi.sum(a, axis=1) * 0.5)(x(ROWS, COLUMNS)),
    "vecmat": lambda x: topi.matmul(x(1, ROWS), x(ROWS, COLUMNS)),
    "where-int8": lambda x: topi.where(
        x(ROWS, COLUMNS, dtype="bool"), x(ROWS, COLUMNS, dtype="int8"), x(ROWS, COLUMNS, dtype="int8")
    ),
    "xor-uint8": lambda x: topi.bitwise_xor(x(ROWS, COLUMNS, dtype="uint8"), x(COLUMNS, dtype="uint8")),
}
