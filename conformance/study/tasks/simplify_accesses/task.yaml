format: 1
number: 15
kind: both-differ
returns: program
stands_for: StmtSimplifier
