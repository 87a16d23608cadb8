"""The case format."""
