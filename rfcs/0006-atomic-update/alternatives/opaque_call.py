"""Passes take the update for a call of which nothing is known."""

from extension import AtomicUpdate

from bufir import Extension, ir, seams

ANYTHING = ir.NodeEffects(reads=[ir.ANY_MEMORY], writes=[ir.ANY_MEMORY], may_stop=True)

EXTENSION = Extension("opaque-call")
EXTENSION.provide(seams.EFFECTS, AtomicUpdate, lambda node: ANYTHING)
