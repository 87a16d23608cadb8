"""Passes that replace high-level constructs with what the code generator accepts."""
