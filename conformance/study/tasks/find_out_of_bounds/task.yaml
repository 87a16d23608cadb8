format: 1
number: 4
kind: both-same
returns: answer
stands_for: OOBCheckerVisitor
