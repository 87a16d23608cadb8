format: 1
number: 8
kind: both-differ
returns: program
stands_for: DTypeMutator
