"""Kernels are kept in a `dict`."""

from lookup import OPTIONS

from bufir import Extension

EXTENSION = Extension("plain-dict")
EXTENSION.provide(OPTIONS, "map", dict)
