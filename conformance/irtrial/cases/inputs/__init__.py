"""The arguments that a case gives its program."""
