"""The features that are built as extensions, through the same seams as a plug-in."""

BUILT_IN: dict[str, str] = {
    "assume": "bufir.extensions.assume:EXTENSION",
    "small-floats": "bufir.extensions.small_floats:EXTENSION",
    "threads": "bufir.extensions.thread_names:EXTENSION",
    "views": "bufir.extensions.views:EXTENSION",
}
