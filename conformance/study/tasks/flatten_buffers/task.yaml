format: 1
number: 2
kind: both-same
returns: program
stands_for: BufferFlattener
