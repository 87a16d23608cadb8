"""A view declares no handle, so passes take it for new memory."""

from bufir import Extension, ir, seams

EXTENSION = Extension("views-do-not-alias")
EXTENSION.provide(seams.EFFECTS, ir.View, lambda view: ir.NodeEffects())
