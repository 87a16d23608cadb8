"""The encodings, by name. Other packages add theirs under the entry point group `bufir.encodings`."""

from bufir import seams
from bufir.ir import Encoding
from bufir.registry import Registry

ENCODINGS: Registry[Encoding] = Registry(
    "encoding",
    "bufir.encodings",
    {name: f"bufir.encodings.{name}:ENCODING" for name in ("explicit", "unified")},
    seams.ENCODINGS,
)
