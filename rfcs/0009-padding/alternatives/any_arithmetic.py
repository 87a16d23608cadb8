"""Integer arithmetic is computed in the padding too."""

from extension import Overcomputer

from bufir import Extension, ir, seams
from bufir.passes import function_pass


class Bolder(Overcomputer):
    def cannot_fail(self, expr, i, stop):
        return self.is_input(expr, i, stop) if isinstance(expr, ir.Load) else True


EXTENSION = Extension("any-arithmetic")
EXTENSION.provide(seams.PASSES, "overcompute", function_pass(lambda each: Bolder(each).run()))
