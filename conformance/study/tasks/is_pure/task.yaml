format: 1
number: 13
kind: store-only
returns: answer
stands_for: PurityChecker
