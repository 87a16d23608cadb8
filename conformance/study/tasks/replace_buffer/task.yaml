format: 1
number: 1
kind: both-same
returns: program
stands_for: ReplaceBufferMutator
