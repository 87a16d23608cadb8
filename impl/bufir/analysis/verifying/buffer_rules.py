"""What makes the definition of a buffer valid."""

from bufir import codes
from bufir.analysis.verifying.typing_rules import expect_scalar_integer, expect_type, mismatch
from bufir.errors import IRError
from bufir.ir import HANDLE, Buffer, IntImm, MatchBuffer, Region
from bufir.ir.build import is_const
from bufir.ir.layout import fits_layout
from bufir.limits import MAX_RANK


def check_buffer(buffer: Buffer, is_match_target: bool) -> None:
    name, rank, separators = buffer.name, len(buffer.shape), buffer.axis_separators
    expect_type(buffer.data, HANDLE, f"the data of `{name}`")
    if buffer.dtype is HANDLE:
        raise mismatch(f"`{name}` cannot hold handles")
    if rank > MAX_RANK:
        raise IRError(codes.LIMIT_EXCEEDED, f"`{name}` has {rank} axes, past the limit of {MAX_RANK}")
    if len(buffer.strides) not in (0, rank):
        raise IRError(codes.RANK_MISMATCH, f"`{name}` has {rank} axes, but {len(buffer.strides)} strides")
    for each in buffer.layout:
        expect_scalar_integer(each, f"an extent, stride or offset of `{name}`")
        if not fits_layout(each):
            raise IRError(codes.IMPURE_LAYOUT, f"the layout of `{name}` holds a load or a let", hint="bind it first")
    if not separators:
        return
    if [0, *separators, rank] != sorted([0, *separators, rank]):
        raise IRError(codes.INVALID_LAYOUT, f"axis separators {list(separators)} are not in order, from 0 to {rank}")
    if not is_const(buffer.elem_offset, 0) and not is_match_target:
        raise IRError(codes.INVALID_LAYOUT, f"`{name}` cannot have both axis separators and an element offset")


def check_parameter(buffer: Buffer) -> None:
    if any(isinstance(each, IntImm) and each.value < 0 for each in buffer.layout):
        raise IRError(codes.INVALID_LAYOUT, f"`{buffer.name}` has a negative extent, stride or offset")
    if buffer.strides and buffer.axis_separators:
        raise IRError(codes.INVALID_LAYOUT, f"parameter `{buffer.name}` cannot have both strides and axis separators")


def check_region(region: Region) -> None:
    name, rank = region.buffer.name, len(region.buffer.shape)
    if len(region.ranges) != rank:
        raise IRError(codes.RANK_MISMATCH, f"`{name}` has {rank} axes, but this region has {len(region.ranges)}")


def check_match(match: MatchBuffer) -> None:
    target, source = match.buffer, match.source.buffer
    if target.dtype is not source.dtype:
        raise IRError(codes.INVALID_MATCH, f"`{target.name}` is {target.dtype}, but `{source.name}` is {source.dtype}")
    if len(target.shape) > len(source.shape):
        raise IRError(codes.INVALID_MATCH, f"`{target.name}` has more axes than `{source.name}`")
    for var in match.binds:
        if var not in target.layout:
            raise IRError(codes.INVALID_MATCH, f"nothing in the layout of `{target.name}` gives `{var.name}` a value")
