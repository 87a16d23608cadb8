"""Lowering scales the shift by the size of the view's element."""

from bufir import Extension, ir, seams

EXTENSION = Extension("shift-in-elements")


@EXTENSION.provides(seams.LOWERING, ir.View)
def lower(view, encoding):
    size = ir.IntImm(view.buffer.dtype.size, dtype=view.byte_shift.dtype)
    return seams.LOWERING.original(ir.View)(ir.updated(view, byte_shift=ir.Mul(view.byte_shift, size)), encoding)
