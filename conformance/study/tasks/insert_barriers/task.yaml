format: 1
number: 9
kind: both-differ
returns: program
stands_for: StorageAccessVisitor
