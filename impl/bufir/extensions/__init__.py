"""The features that are built as extensions, through the same seams as a plug-in."""

BUILT_IN: dict[str, str] = {
    "small-floats": "bufir.extensions.small_floats:EXTENSION",
    "views": "bufir.extensions.views:EXTENSION",
}
