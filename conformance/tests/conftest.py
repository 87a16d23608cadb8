# These are inputs of tests, and one of the stored cases fails on purpose.
collect_ignore = ["extensions", "format_1"]
