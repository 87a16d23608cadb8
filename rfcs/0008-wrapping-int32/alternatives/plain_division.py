"""Division is compiled as it is today."""

from bufir import Extension, ir, seams

EXTENSION = Extension("plain-division")
EXTENSION.provides(seams.LOWERING, ir.Div, ir.FloorDiv)(lambda node, encoding: node)
