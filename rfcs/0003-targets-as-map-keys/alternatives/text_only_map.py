"""The map's key is the target's text, without its compiler."""

from lookup import OPTIONS

from bufir import Extension


class ByText:
    def __init__(self, pairs):
        self.entries = {target.text: value for target, value in pairs}

    def __getitem__(self, target):
        return self.entries[target.text]


EXTENSION = Extension("text-only-map")
EXTENSION.provide(OPTIONS, "map", ByText)
