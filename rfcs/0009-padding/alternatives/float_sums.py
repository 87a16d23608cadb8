"""Zeros are added to a float sum too."""

from extension import Overcomputer

from bufir import Extension, seams
from bufir.passes import function_pass


class Bolder(Overcomputer):
    def zero_is_neutral(self, dtype):
        return True


EXTENSION = Extension("float-sums")
EXTENSION.provide(seams.PASSES, "overcompute", function_pass(lambda each: Bolder(each).run()))
