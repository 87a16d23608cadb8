"""The source of a view need not have the identity layout: the view starts at its first element."""

from bufir import Extension, ir, seams

EXTENSION = Extension("any-source")


@EXTENSION.provides(seams.STATEMENT_SYNTAX, "T.view")
def read(phrase):
    source, shift, shape, dtype = phrase.take("source byte_shift shape dtype")
    source = phrase.buffer(source)
    plain = ir.Buffer("bytes", source.data, source.dtype, source.shape, scope=source.scope)
    return ir.Seq((ir.DeclBuffer(plain), ir.View(phrase.define_buffer(shape, dtype), plain, phrase.expr(shift))))
