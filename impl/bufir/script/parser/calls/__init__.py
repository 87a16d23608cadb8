"""The names that a program can call: those of `T`, and Python's own."""
