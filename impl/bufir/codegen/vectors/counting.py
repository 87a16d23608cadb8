"""Counting the bits of each lane: by one instruction of AVX-512, or else by shifts and masks."""

from bufir.codegen.vectors.operations import Operations
from bufir.codegen.vectors.registers import LETTERS, Vector, unsigned


def popcount(ops: Operations, value: Vector) -> Vector:
    bits = ops.bits_as(value, unsigned(value.dtype))
    a, width = bits._replace(text="r"), bits.dtype.bits
    steps = []
    for field in _doublings(width):  # add the two halves of each field of twice this width
        low = ops.constant(bits.dtype.max_int // ((1 << field) + 1), a)
        steps.append(f"r = (r & {low.text}) + (r >> {field} & {low.text});")
    asm = f'"vpopcnt{LETTERS[bits.dtype.size]} %1, %0" : "=v"(r) : "v"(a)'
    needs = f" && IR_AVX == 64 && defined(__AVX512{'VPOPCNTDQ' if width >= 32 else 'BITALG'}__)"
    return ops.bits_as(ops.instruction("popcount", bits.dtype, [bits], asm, " ".join(steps), needs), value.dtype)


def leading_zeros(ops: Operations, value: Vector) -> Vector:
    bits = ops.bits_as(value, unsigned(value.dtype))
    width = bits.dtype.bits
    smeared = " ".join([f"r |= r >> {by};" for by in _doublings(width)])
    otherwise = f"{smeared} r = {popcount(ops, bits._replace(text='(~r)')).text};"
    asm = f'"vplzcnt{LETTERS[bits.dtype.size]} %1, %0" : "=v"(r) : "v"(a)'
    needs = " && IR_AVX == 64 && defined(__AVX512CD__)" if width >= 32 else " && 0"
    return ops.bits_as(ops.instruction("clz", bits.dtype, [bits], asm, otherwise, needs), value.dtype)


def _doublings(width: int) -> list[int]:
    return [1 << power for power in range(width.bit_length() - 1)]
