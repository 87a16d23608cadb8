"""As in MLIR, the shift may be any number of bytes, and only the address that results must be aligned."""

from bufir import Extension, ir, seams

EXTENSION = Extension("any-shift")


@EXTENSION.provides(seams.STATEMENT_SYNTAX, "T.view")
def read(phrase):
    source, shift, shape, dtype = phrase.take("source byte_shift shape dtype")
    start = ir.Call("handle_add_byte_offset", (phrase.buffer(source).data, phrase.expr(shift)), dtype=ir.HANDLE)
    view = phrase.define_buffer(shape, dtype)
    return ir.Seq((ir.Bind(view.data, start), ir.DeclBuffer(view)))
