"""Printing TVMScript."""
