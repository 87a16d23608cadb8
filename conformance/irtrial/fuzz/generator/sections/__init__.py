"""Whole parts of a program, each made to tempt a pass or the C compiler."""
