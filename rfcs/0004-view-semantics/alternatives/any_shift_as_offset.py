"""The shift may be any number of bytes, and is kept as the view's element offset."""

from bufir import Extension, ir, seams

EXTENSION = Extension("any-shift-as-offset")


@EXTENSION.provides(seams.STATEMENT_SYNTAX, "T.view")
def read(phrase):
    source, shift, shape, dtype = phrase.take("source byte_shift shape dtype")
    offset = ir.FloorDiv(phrase.expr(shift), ir.IntImm(phrase.dtype(dtype).size))
    view = phrase.define_buffer(shape, dtype, elem_offset=offset)
    return ir.Seq((ir.Bind(view.data, phrase.buffer(source).data), ir.DeclBuffer(view)))
