"""Sizes past which a file is refused."""

MAX_FILE_BYTES = 64 << 20
"""Of a file as it is, and also as it would be with every alias written out."""

MAX_CASES = 100_000
MAX_NESTING = 64
MAX_VALUES = 4_000_000
MAX_STRUCTURES = 800_000
"""Lists, mappings and keys in one file. Each takes far more memory than the characters that spell it."""

MAX_ARGUMENT_BYTES = 2 << 30
"""Of all the buffers that one case passes to its program. The largest weight of a 7B model takes half of it."""
