"""Passes take the update for a load."""

from extension import AtomicUpdate

from bufir import Extension, ir, seams

EXTENSION = Extension("a-load")
EXTENSION.provide(seams.EFFECTS, AtomicUpdate, lambda node: ir.NodeEffects(reads=[node.buffer]))
