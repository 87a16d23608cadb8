"""Plug-ins that ship with the harness. They are found by entry point, like any other package's."""
