"""Passes take the update for a store."""

from extension import AtomicUpdate

from bufir import Extension, ir, seams

EXTENSION = Extension("a-store")
EXTENSION.provide(seams.EFFECTS, AtomicUpdate, lambda node: ir.NodeEffects(writes=[node.buffer]))
