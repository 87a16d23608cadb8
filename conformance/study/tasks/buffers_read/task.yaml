format: 1
number: 12
kind: load-only
returns: answer
stands_for: BufferExtractor
