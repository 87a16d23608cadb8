"""Passes on loads, stores and allocations."""
