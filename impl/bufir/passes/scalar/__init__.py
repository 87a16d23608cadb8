"""Passes on expressions, lets and branches."""
