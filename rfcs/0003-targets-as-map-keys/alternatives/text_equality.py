"""Targets compare and hash by their text, so a `dict` will do."""

from lookup import OPTIONS

from bufir import Extension, Target


class EqualByText(Target):
    def __eq__(self, other):
        return isinstance(other, Target) and self.text == other.text

    def __hash__(self):
        return hash(self.text)


EXTENSION = Extension("text-equality")
EXTENSION.provide(OPTIONS, "target", EqualByText)
EXTENSION.provide(OPTIONS, "map", dict)
